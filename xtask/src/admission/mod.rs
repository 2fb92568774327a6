//! Compares the schemas and `check` with a server that enforces a Pod Security level or ValidatingAdmissionPolicies.

mod workloads;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use serde_json::Value;

use crate::compare::{Answers, Counts, Options, Side, Tally};
use crate::examples::{Expect, read_manifests, read_seeds};
use crate::lab::{Lab, NEWEST, Release, install};
use crate::oracle::{Oracle, Verdict};
use crate::setup::{Admission, KindRules, Setup};
use crate::tool::Tool;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files of policies, each tried by itself. With none, the Pod Security levels are tried
    #[arg(value_name = "POLICY")]
    policies: Vec<PathBuf>,
    /// Files with the policies' parameters, after any CRD of theirs
    #[arg(long, value_name = "FILE", num_args = 1..)]
    params: Vec<PathBuf>,
    /// Objects in place of the overlays' examples: JSON lines with an `object`
    #[arg(long = "seeds", value_name = "FILE", num_args = 1..)]
    seed_files: Vec<PathBuf>,
    /// How many hardened workloads to change one setting in
    #[arg(long, default_value_t = 700)]
    count: usize,
    /// The most objects to put to one policy, from those of the kinds that it is for
    #[arg(long, value_name = "N", default_value_t = 400)]
    sample: usize,
    #[command(flatten)]
    options: Options,
    /// The server's release
    #[arg(long, default_value_t = NEWEST)]
    release: Release,
    #[command(flatten)]
    lab: Lab,
}

struct Differ<'a> {
    setup: &'a Setup<'a>,
    oracle: &'a Oracle,
    tally: Tally<'a>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, server, rng) = (Tool::find()?, args.lab.server(args.release)?, &mut Rng::with_seed(args.options.seed));
    let setup = Setup::built_in(&tool, &server)?;
    let mut seeds = match args.seed_files.is_empty() {
        true => rng.choose_multiple(setup.examples()?.objects(Expect::Accept), args.count),
        false => read_seeds(&args.seed_files)?,
    };
    let kinds = setup.kinds();
    seeds.retain(|seed| kinds.iter().any(|kind| kind.is_kind_of(seed)) && seed["metadata"].is_object());
    // The request is for this namespace, and a policy may ask for it.
    seeds.iter_mut().for_each(|seed| seed["metadata"]["namespace"] = "default".into());

    // Only objects that a bare server takes count, so that admission alone can refuse them.
    let is_valid = |object: &Value| server.oracle.ask(object).is_ok_and(|verdict| verdict == Verdict::Accept);
    let mut objects = workloads::variants(&seeds, args.count, rng)?;
    let mut differ = Differ { setup: &setup, oracle: &server.oracle, tally: Tally::new(&args.options) };
    if args.policies.is_empty() {
        objects.retain(|object| workloads::pod_of(object).is_some_and(|pod| is_valid(object) && is_valid(&pod)));
        differ.try_levels(&objects)?;
    } else {
        objects.retain(is_valid);
        differ.try_policies(args, &objects, rng)?;
    }
    differ.tally.report()
}

impl Differ<'_> {
    fn try_levels(&mut self, objects: &[Value]) -> Result<()> {
        for level in ["baseline", "restricted"] {
            install::level(self.oracle, level)?;
            let admission = Admission { pod_security: Some(level), ..Admission::default() };
            say!("{level}: {}", self.compare(&admission, &[], objects.iter())?);
        }
        install::level(self.oracle, "privileged")
    }

    fn try_policies(&mut self, args: &Args, objects: &[Value], rng: &mut Rng) -> Result<()> {
        let params = read_manifests(&args.params)?;
        params.iter().try_for_each(|object| install::create(self.oracle, object))?;
        let mut files_by_level = BTreeMap::<&str, usize>::new();
        for file in &args.policies {
            let policies = read_manifests(std::slice::from_ref(file))?;
            install::policies(self.oracle, &policies, &params)?;
            let admission =
                Admission { pod_security: None, policies: args.params.iter().chain([file]).cloned().collect() };
            let (kinds, level) = reach(self.setup.rules(&admission)?);
            let is_matched = |object: &&Value| object["kind"].as_str().is_some_and(|kind| kinds.contains(kind));
            let (matched, others): (Vec<_>, Vec<_>) = objects.iter().partition(is_matched);
            let chosen = [rng.choose_multiple(matched, args.sample), rng.choose_multiple(others, args.sample / 10)];
            let counts = self.compare(&admission, &policies, chosen.into_iter().flatten())?;
            say!("{} ({level}): {counts}", file.display());
            *files_by_level.entry(level).or_default() += 1;
        }
        files_by_level.iter().for_each(|(level, files)| say!("{files} {level}"));
        Ok(())
    }

    fn compare<'o>(
        &mut self,
        admission: &Admission,
        policies: &[Value],
        objects: impl Iterator<Item = &'o Value>,
    ) -> Result<Counts> {
        let validators = self.setup.validators(admission, &[])?;
        let is_level = admission.pod_security.is_some();
        let compare = |object: &Value| -> Result<Answers> {
            // Pod Security only warns of a workload, so the server is asked about the workload's pod.
            let pod = workloads::pod_of(object).filter(|_| is_level);
            let mut answers = validators.answers(object, self.oracle.admits(pod.as_ref().unwrap_or(object))?)?;
            // A schema can say all that Pod Security does.
            for side in [Side::Schema, Side::Check] {
                answers.allow_miss(side, (!is_level).then_some("a policy may read what a manifest does not show"));
            }
            Ok(answers)
        };
        let mut counts = Counts::default();
        for object in objects {
            let answers = compare(object)?;
            counts.add(&answers);
            self.tally.add(object, policies, &answers);
        }
        self.tally.shrink(compare)?;
        Ok(counts)
    }
}

/// The kinds that the policies have a rule for, and how far the schemas enforce those rules.
fn reach(inventory: Vec<KindRules>) -> (BTreeSet<String>, &'static str) {
    let (mut kinds, mut levels) = (BTreeSet::new(), BTreeSet::new());
    for KindRules { kind, rules, .. } in &inventory {
        for rule in rules.iter().filter(|rule| rule.id.starts_with("policy/")) {
            kinds.insert(kind.clone());
            levels.insert(rule.enforced.as_str());
        }
    }
    let level = match Vec::from_iter(levels)[..] {
        [] => "for no built-in kind's creation",
        ["full"] => "enforced in full",
        ["no"] => "not enforced",
        _ => "enforced in part",
    };
    (kinds, level)
}
