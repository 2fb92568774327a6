//! The differ for updates: it stores objects on a server, applies changed copies as dry runs, and compares `check`.

mod custom;
mod sender;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use kubeschema::{Diagnostic, Method, Validator};
use serde_json::{Value, json};

use crate::compare::{Answers, Options, Rejection, Side, Tally};
use crate::differ::leniency::{self, Leniency};
use crate::examples::{Expect, read_seeds};
use crate::json::{children, members};
use crate::lab::{Lab, NEWEST, Release, Server};
use crate::mutate::{self, Corpus, Mutator, Site};
use crate::oracle::Verdict;
use crate::schema::{Kind, Place, Step};
use crate::setup::{Admission, Setup};
use crate::text::Filter;
use crate::tool::Tool;
use crate::workspace;
use sender::Sender;

/// How many objects are stored at a time, and how many updates each one gets.
const STORED_IN_A_ROUND: usize = 200;
const UPDATES_OF_AN_OBJECT: usize = 6;
/// Of the invalid updates. What the server has filled in has too many effects for a list of leniencies to name them all.
const MOST_MISSED_PERCENT: usize = 1;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The minor to test
    #[arg(long, default_value_t = NEWEST)]
    release: Release,
    /// How to send the objects [default: both kinds of apply]
    #[arg(long, value_name = "METHOD", value_parser = ["server", "client"])]
    apply: Option<String>,
    /// How many updates of built-in kinds to get a verdict on, for each method
    #[arg(long, default_value_t = 5000)]
    count: usize,
    /// Only kinds whose name matches
    #[arg(long = "kind", value_name = "GLOB", value_delimiter = ',')]
    kinds: Vec<String>,
    /// More objects to start from, as for `differ`
    #[arg(long = "seeds", value_name = "FILE", num_args = 1..)]
    seed_files: Vec<PathBuf>,
    /// How many random CRDs with transition rules to try too
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    generated: usize,
    /// Files or folders of CRDs to try too
    #[arg(long, value_name = "PATH", num_args = 1..)]
    crds: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    lab: Lab,
}

/// An earlier state, and the new ones to try over it.
struct Case {
    old: Value,
    /// The same in the version through which it is stored, which for a custom resource has no limits.
    to_store: Value,
    news: Vec<Value>,
}

struct Differ<'d> {
    sender: Sender<'d>,
    leniencies: &'d [Leniency],
    tally: Tally<'d>,
    /// The number in the next object's name.
    names: &'d mut usize,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, server) = (Tool::find()?, args.lab.server(args.release)?);
    let (setup, folder) = (Setup::built_in(&tool, &server)?, workspace::root()?.join("xtask/leniencies"));
    let leniencies: Vec<Leniency> = [leniency::read(&folder, "check.yaml")?, leniency::read(&folder, "updates.yaml")?]
        .into_iter()
        .flatten()
        .collect();
    let (check, rng) = (setup.check(&Admission::default())?, &mut Rng::with_seed(args.options.seed));
    let definitions = custom::definitions(args, &server, rng)?;
    let with_loose_versions: Vec<Value> = definitions.iter().map(custom::with_loose_version).collect();
    let installed = custom::install(&server, &with_loose_versions)?;
    let mut built_in = BuiltIn::new(args, &setup, &server, &check, rng)?;

    let (mut has_passed, mut names) = (true, 0);
    for (name, method) in [("server", Method::Server), ("client", Method::Client)] {
        if args.apply.as_ref().is_some_and(|wanted| wanted != name) {
            continue;
        }
        say!("--apply {name}");
        let (sender, tally) = (Sender::new(&server, method)?, Tally::new(&args.options));
        let mut differ = Differ { sender, leniencies: &leniencies, tally, names: &mut names };
        let mut tested = 0;
        while tested < args.count {
            let size = STORED_IN_A_ROUND.min((args.count - tested).div_ceil(2));
            let cases = (0..size.max(20)).filter_map(|_| built_in.case(rng)).collect();
            let in_round = differ.try_cases(cases, &check, &[])?;
            ensure!(in_round > 0, "the server stores none of the objects");
            tested += in_round;
        }
        for (definition, _) in definitions.iter().zip(&installed).filter(|(_, installed)| installed.is_some()) {
            custom::try_definition(definition, &mut differ, &tool, &server, rng)?;
        }
        has_passed &= differ.tally.report_missing_at_most(MOST_MISSED_PERCENT)?;
    }
    Ok(has_passed)
}

struct BuiltIn<'s> {
    corpus: Corpus,
    /// For each kind, its places and how many of them have had their turn.
    kinds: Vec<(Vec<Place<'s>>, usize)>,
    /// Positions in `kinds`. The square root keeps the kinds with a pod template from crowding out the rest.
    lots: Vec<usize>,
}

impl<'s> BuiltIn<'s> {
    fn new(args: &Args, setup: &'s Setup, server: &Server, check: &Validator, rng: &mut Rng) -> Result<Self> {
        let (all, examples, wanted) = (setup.kinds(), setup.examples()?, Filter::new(&args.kinds)?);
        let of_updates =
            examples.for_check_alone.iter().flat_map(|own| own.earlier.iter().chain([&own.object])).cloned();
        let objects =
            examples.objects(Expect::Accept).into_iter().chain(of_updates).chain(read_seeds(&args.seed_files)?);
        let mut corpus = Corpus::default();
        for (kind, object) in mutate::seeds(&all, objects) {
            if corpus.is_novel(kind, &object) && !check.validate(&object).iter().any(Diagnostic::is_error) {
                corpus.keep(kind, &object, rng);
            }
        }
        // A stored APIService changes what the server serves, and a webhook whom it calls.
        let can_be_stored = |kind: &Kind| {
            !kind.name.ends_with("Review")
                && !["APIService", "Binding"].contains(&kind.name)
                && (server.is_ours() || !kind.name.ends_with("WebhookConfiguration"))
        };
        let mut kinds = Vec::new();
        for kind in all.iter().filter(|kind| wanted.selects(kind.name) && can_be_stored(kind)) {
            let mut places = kind.places();
            places.retain(|place| match place.steps[0] {
                Step::Field("status") => rng.u8(..20) == 0,
                Step::Field("metadata") => rng.u8(..4) == 0,
                _ => true,
            });
            rng.shuffle(&mut places);
            kinds.extend((!places.is_empty() && corpus.base(&kind.root(), rng).is_some()).then_some((places, 0)));
        }
        ensure!(!kinds.is_empty(), "there is nothing to test: check --kind");
        let lots =
            kinds.iter().enumerate().flat_map(|(index, (places, _))| vec![index; places.len().isqrt()]).collect();
        Ok(Self { corpus, kinds, lots })
    }

    fn case(&mut self, rng: &mut Rng) -> Option<Case> {
        let (places, visits) = &mut self.kinds[*rng.choice(&self.lots)?];
        let place = &places[*visits % places.len()];
        *visits += 1;
        let mut mutator = Mutator::new(&self.corpus, rng);
        let (grafted, trail) = mutator.graft(place)?;
        let mutant = |mutator: &mut Mutator| {
            let mut object = grafted.clone();
            match mutator.rng.u8(..10) {
                0..5 => mutator.mutate(&mut object, &trail),
                5..9 => mutator.mutate_beneath(&mut object, &Site::root(place.kind), 0.75),
                _ => object = self.corpus.base(place, mutator.rng).cloned().unwrap_or(object),
            }
            object
        };
        let mut states: Vec<Value> = (0..UPDATES_OF_AN_OBJECT).map(|_| mutant(&mut mutator)).collect();
        // Half of the time the change goes the other way, which adds a field or spells out a default.
        let old = if rng.bool() { std::mem::replace(&mut states[0], grafted) } else { grafted };
        Some(Case { to_store: old.clone(), old, news: states })
    }
}

impl Case {
    fn states(&mut self) -> impl Iterator<Item = &mut Value> {
        [&mut self.old, &mut self.to_store].into_iter().chain(&mut self.news)
    }

    /// Gives all states one identity, with a name of its own unless the kind has a say in it.
    fn name(&mut self, number: usize, check: &Validator) {
        let errors = |object: &Value| check.validate(object).iter().filter(|found| found.is_error()).count();
        let mut identity =
            json!({"name": format!("u{number}"), "namespace": self.old["metadata"]["namespace"].as_str()});
        let mut renamed = self.old.clone();
        kubeschema::internals::merge(&mut renamed, &json!({"metadata": identity}));
        if errors(&renamed) > errors(&self.old) {
            identity["name"] = self.old["metadata"]["name"].clone();
        }
        for state in self.states() {
            kubeschema::internals::merge(state, &json!({"metadata": identity}));
            // These ask for a version of the object that the server does not have.
            let metadata = state["metadata"].as_object_mut().into_iter();
            metadata.for_each(|own| {
                own.retain(|key, value| {
                    !["resourceVersion", "uid"].contains(&&**key) && (key != "namespace" || !value.is_null())
                })
            });
        }
    }
}

impl Differ<'_> {
    /// Returns how many updates got a verdict. `context` is the CRD, if there is one.
    fn try_cases(&mut self, mut cases: Vec<Case>, check: &Validator, context: &[Value]) -> Result<usize> {
        for case in &mut cases {
            *self.names += 1;
            case.name(*self.names, check);
        }
        let mut names = HashSet::new();
        cases.retain(|case| names.insert(case.old["metadata"]["name"].to_string()));
        let stored = self.sender.store(&cases.iter().map(|case| &case.to_store).collect::<Vec<_>>())?;
        let cases: Vec<&Case> =
            cases.iter().zip(&stored).filter_map(|(case, stored)| stored.as_ref().map(|_| case)).collect();
        let mut tested = 0;
        for turn in 0..UPDATES_OF_AN_OBJECT {
            let news: Vec<&Value> = cases.iter().map(|case| &case.news[turn]).collect();
            for ((case, new), verdict) in cases.iter().zip(&news).zip(self.sender.ask(&news)?) {
                tested += usize::from(!matches!(verdict, Verdict::Unknown(_)));
                let answers = self.answers(check, &case.old, new, verdict);
                let shown = json!({"kind": new["kind"], "old": only_changed(&case.old, new), "new": only_changed(new, &case.old)});
                self.tally.add(&shown, &[context, &[case.old.clone(), (*new).clone()]].concat(), &answers);
            }
        }
        Ok(tested)
    }

    fn answers(&self, check: &Validator, old: &Value, new: &Value, verdict: Verdict) -> Answers {
        let errors = |object, earlier| {
            let diagnostics = check.validate_apply(object, earlier, Some(self.sender.method));
            diagnostics.iter().filter(|found| found.is_error()).map(Rejection::from).collect::<Vec<_>>()
        };
        let mut answers = Answers::new(verdict, [(Side::Check, errors(new, Some(old)))]);
        if let Some(causes) = answers.missed_by(Side::Check) {
            let listed =
                leniency::reason_for_all(self.leniencies.iter(), new["kind"].as_str().unwrap_or_default(), causes);
            let of_faulty_state = match (errors(old, None).is_empty(), errors(new, None).is_empty()) {
                (true, _) => None,
                (false, true) => Some("a create refuses the earlier state, so it may never have been stored"),
                (false, false) => causes
                    .iter()
                    .all(|cause| cause.message.contains("rule"))
                    .then_some("a rule reads a faulty value that is stored"),
            };
            let repeats_a_key = |object| {
                let refusals = check.validate_apply(object, None, Some(Method::Server));
                refusals.iter().map(Rejection::from).any(|found| found.rule == "apply/repeated-key")
            };
            let of_merge = (self.sender.method == Method::Client && (repeats_a_key(old) || repeats_a_key(new)))
                .then_some("kubectl runs together the items that share a key, in ways that depend on their order");
            answers.allow_miss(Side::Check, listed.or(of_faulty_state).or(of_merge));
        }
        answers
    }
}

/// A value without the maps and lists in it that the other has too. Scalars stay, since they tell items apart.
fn only_changed(own: &Value, other: &Value) -> Value {
    let part = |own: &Value, other: &Value| match children(own).is_empty() {
        false if own == other => json!("="),
        _ => only_changed(own, other),
    };
    match own {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| part(item, &other[index])).collect(),
        Value::Object(_) => members(own).map(|(key, value)| (key.clone(), part(value, &other[key]))).collect(),
        scalar => scalar.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_both_states_have_is_left_out() {
        let [old, new] =
            [1, 2].map(|size| json!({"same": {"a": 1}, "items": [{"name": "a", "size": size}, {"name": "b"}]}));
        assert_eq!(only_changed(&old, &new), json!({"same": "=", "items": [{"name": "a", "size": 1}, "="]}));
    }
}
