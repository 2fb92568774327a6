//! The differ for built-in kinds: it mutates valid objects at every field, and compares the schemas and `check` with
//! the server.

pub(crate) mod leniency;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::Value;

use crate::compare::{Answers, Options, Tally};
use crate::examples::{Expect, read_seeds};
use crate::lab::{Lab, NEWEST, Release};
use crate::mutate::{self, Corpus, Mutator, Site};
use crate::schema::{Kind, Place, Step, path_text};
use crate::setup::{Admission, Setup};
use crate::text::Filter;
use crate::tool::Tool;
use crate::workspace;
use leniency::Leniencies;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The minor to test; the default is the newest proven one, or the newest of --server
    #[arg(long, value_name = "MINOR")]
    release: Option<Release>,
    /// How many mutants to test
    #[arg(long, default_value_t = 10_000)]
    count: usize,
    /// Only kinds whose name, or `apiVersion/Kind`, matches
    #[arg(long = "kind", value_name = "GLOB", value_delimiter = ',')]
    kinds: Vec<String>,
    /// Only aim at fields whose path matches, such as '*volumes*'
    #[arg(long = "path", value_name = "GLOB")]
    paths: Vec<String>,
    /// More objects to start from: JSON lines with an `object`, skipped if they have a `verdict` other than accept
    #[arg(long = "seeds", value_name = "FILE", num_args = 1..)]
    seed_files: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    lab: Lab,
}

/// A kind under test.
struct Target<'s> {
    kind: Kind<'s>,
    /// Visited in turn, so that each is reached before any is reached twice.
    places: Vec<Place<'s>>,
    visits: usize,
    /// The overlays' invalid examples. A second change to one finds the exceptions that a rule forgot.
    invalid: Vec<Value>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, from_files) = (Tool::find()?, read_seeds(&args.seed_files)?);
    let server = args.lab.server(args.lab.releases(args.release.as_slice())?.pop().unwrap_or(NEWEST))?;
    let setup = Setup::built_in(&tool, &server)?;
    let (kinds, examples, validators) =
        (setup.kinds(), setup.examples()?, setup.validators(&Admission::default(), &[])?);
    let leniencies =
        Leniencies::load(&workspace::root()?.join("xtask/leniencies"), setup.rules(&Admission::default())?)?;
    let compare = |object: &Value| -> Result<Answers> {
        let mut answers = validators.answers(object, server.oracle.ask(object)?)?;
        leniencies.apply(object, &mut answers, |other| server.oracle.ask(other))?;
        Ok(answers)
    };
    let mut tally = Tally::new(&args.options);
    let mut all_accept = |object: &Value| -> Result<bool> {
        let answers = compare(object)?;
        tally.add(object, &[], &answers);
        Ok(answers.all_accept())
    };

    let (mut corpus, rng) = (Corpus::default(), &mut Rng::with_seed(args.options.seed));
    let mut targets = targets(args, &kinds, &examples.objects(Expect::Reject), rng)?;
    for (kind, object) in mutate::seeds(&kinds, examples.objects(Expect::Accept).into_iter().chain(from_files)) {
        if !targets.iter().any(|target| target.kind.is_kind_of(&object)) || !corpus.is_novel(kind, &object) {
            corpus.donate(kind, &object, rng);
        } else if all_accept(&object)? {
            corpus.keep(kind, &object, rng);
        }
    }
    for Target { kind, .. } in targets.extract_if(.., |target| corpus.base(&target.kind.root(), rng).is_none()) {
        say!("untested: {}/{} has no object that all sides accept", kind.api_version(), kind.name);
    }
    ensure!(!targets.is_empty(), "there is nothing to test: check --kind and --path");

    // Kinds with a pod template have most of the places. The square root keeps them from crowding out the rest.
    let shares = targets.iter().enumerate().map(|(index, target)| vec![index; target.places.len().isqrt()]);
    let lots: Vec<usize> = shares.flatten().collect();
    let mut tested = 0;
    while tested < args.count {
        let target = &mut targets[lots[rng.usize(..lots.len())]];
        let Some(mutant) = target.mutant(&corpus, rng) else { continue };
        tested += 1;
        if all_accept(&mutant)? {
            corpus.learn(target.kind, &mutant, rng);
        }
    }

    let reached: usize = targets.iter().map(|target| target.visits.min(target.places.len())).sum();
    let places: usize = targets.iter().map(|target| target.places.len()).sum();
    say!("aimed at {reached} of {places} places in {} kinds of {}", targets.len(), server.release);
    tally.shrink(compare)?;
    tally.report()
}

fn targets<'s>(args: &Args, kinds: &[Kind<'s>], invalid: &[Value], rng: &mut Rng) -> Result<Vec<Target<'s>>> {
    let (wanted_kinds, wanted_paths) = (Filter::new(&args.kinds)?, Filter::new(&args.paths)?);
    let mut targets = Vec::new();
    for &kind in kinds {
        if wanted_kinds.selects(kind.name) || wanted_kinds.selects(&format!("{}/{}", kind.api_version(), kind.name)) {
            let mut places = kind.places();
            places.retain(|place| wanted_paths.selects(&path_text(&place.steps)));
            rng.shuffle(&mut places);
            let invalid = invalid.iter().filter(|object| kind.is_kind_of(object)).cloned().collect();
            targets.push(Target { kind, places, visits: 0, invalid });
        }
    }
    targets.retain(|target| !target.places.is_empty());
    Ok(targets)
}

impl Target<'_> {
    fn mutant(&mut self, corpus: &Corpus, rng: &mut Rng) -> Option<Value> {
        let mut object = match rng.u8(..10) {
            0 => rng.choice(&self.invalid)?.clone(),
            1 => corpus.base(rng.choice(&self.places)?, rng)?.clone(),
            _ => return self.mutant_at_next_place(corpus, rng),
        };
        Mutator::new(corpus, rng).mutate_beneath(&mut object, &Site::root(self.kind), 0.9);
        Some(object)
    }

    fn mutant_at_next_place(&mut self, corpus: &Corpus, rng: &mut Rng) -> Option<Value> {
        let (place, is_revisit) = (&self.places[self.visits % self.places.len()], self.visits >= self.places.len());
        self.visits += 1;
        // These have few rules of their own, and the same ones in every kind.
        if is_revisit && matches!(place.steps[0], Step::Field("status" | "metadata")) && rng.f32() < 0.6 {
            return None;
        }
        let mut mutator = Mutator::new(corpus, rng);
        let (mut object, trail) = mutator.graft(place)?;
        mutator.mutate(&mut object, &trail);
        Some(object)
    }
}
