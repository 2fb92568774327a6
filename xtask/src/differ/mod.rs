//! A seeded differential tester: it mutates valid objects at every field and compares the schema and `check`
//! with the server.

mod dictionary;
mod findings;
mod leniency;
mod mutate;
mod outcome;
pub(crate) mod shrink;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::Value;
use wildmatch::WildMatch;

use crate::corpus::{self, Corpus, Site};
use crate::lab::{Lab, NEWEST, Release};
use crate::spec::{Place, Spec, Step, path_text};
use crate::tool::{Expect, Tool};
use crate::workspace;
use dictionary::Dictionary;
use findings::Findings;
use leniency::Leniencies;
use mutate::Mutator;
use outcome::{Excuses, Shortfalls};

/// A larger mutant is tested but not built on, or objects would only ever grow.
const LARGEST_BASE: usize = 3000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The minor to test; the default is the newest proven one, or the newest of --server
    #[arg(long, value_name = "MINOR")]
    release: Option<Release>,
    /// Decides every choice; the default is a fresh one, which is printed
    #[arg(long)]
    seed: Option<u64>,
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
    /// The most groups of disagreements to shrink and print
    #[arg(long, value_name = "N", default_value_t = 40)]
    show: usize,
    /// Also print how many misses each leniency excused
    #[arg(long)]
    leniencies: bool,
    #[command(flatten)]
    lab: Lab,
}

/// A kind under test.
struct Target<'s> {
    kind: usize,
    /// Visited in turn, so that each is reached before any is reached twice.
    places: Vec<Place<'s>>,
    visits: usize,
    /// The overlays' invalid examples. A second change to one finds the exceptions that a rule forgot.
    invalid: Vec<Value>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let leniencies = Leniencies::load(&workspace::root()?.join("xtask/leniencies"))?;
    let from_files = args.seed_files.iter().map(|path| read_seeds(path)).collect::<Result<Vec<_>>>()?;
    let tool = Tool::find()?;
    let server = args.lab.server(args.lab.releases(args.release.as_slice())?.pop().unwrap_or(NEWEST))?;
    let subject = tool.on(&server)?;
    let (spec, excuses) = (&subject.spec, Excuses { leniencies, shortfalls: Shortfalls::of(&subject)? });
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    say!("--release {} --seed {seed}", server.release);

    let rng = &mut Rng::with_seed(seed);
    let mut targets = targets(args, spec, rng);
    let mut valid = Vec::new();
    for example in subject.examples()?.placed.into_iter().filter(|example| example.applies) {
        let kind = spec.kind_of(&example.object);
        match (example.expect, targets.iter_mut().find(|target| Some(target.kind) == kind)) {
            (Expect::Accept, _) => valid.push(example.object),
            (Expect::Reject, Some(target)) => target.invalid.push(example.object),
            (Expect::Reject, None) => {}
        }
    }
    let (mut corpus, mut findings) = (Corpus::new(spec), Findings::new(&server.oracle, &subject, excuses)?);
    for (kind, object) in corpus::seeds(spec, valid.into_iter().chain(from_files.into_iter().flatten())) {
        if targets.iter().any(|target| target.kind == kind) && corpus.is_novel(kind, &object) {
            if !findings.test(&object)? {
                continue;
            }
            corpus.keep(kind, &object, rng);
        }
        corpus.donate(kind, &object, rng);
    }
    for target in targets.extract_if(.., |target| corpus.base(target.kind, &[], rng).is_none()) {
        let kind = &spec.kinds[target.kind];
        say!("untested: {}/{} has no object that all sides accept", kind.api_version, kind.name);
    }
    ensure!(!targets.is_empty(), "there is nothing to test: check --kind and --path");
    explore(args.count, &mut targets, &mut corpus, &mut findings, rng)?;

    if args.leniencies {
        findings.report_leniencies();
    }
    let reached: usize = targets.iter().map(|target| target.visits.min(target.places.len())).sum();
    let places: usize = targets.iter().map(|target| target.places.len()).sum();
    say!("aimed at {reached} of {places} places in {} kinds", targets.len());
    findings.report(args.show)
}

fn targets<'s>(args: &Args, spec: &'s Spec, rng: &mut Rng) -> Vec<Target<'s>> {
    let selects = |globs: &[String], text: &str| {
        globs.is_empty() || globs.iter().any(|glob| WildMatch::new_case_insensitive(glob).matches(text))
    };
    let mut targets = Vec::new();
    for (index, kind) in spec.kinds.iter().enumerate() {
        if selects(&args.kinds, &kind.name) || selects(&args.kinds, &format!("{}/{}", kind.api_version, kind.name)) {
            let mut places = spec.places(kind);
            places.retain(|place| selects(&args.paths, &path_text(&place.steps)));
            rng.shuffle(&mut places);
            targets.push(Target { kind: index, places, visits: 0, invalid: Vec::new() });
        }
    }
    targets.retain(|target| !target.places.is_empty());
    targets
}

fn explore<'s>(
    count: usize,
    targets: &mut [Target<'s>],
    corpus: &mut Corpus<'s>,
    findings: &mut Findings,
    rng: &mut Rng,
) -> Result<()> {
    let dictionary = Dictionary::new()?;
    // Kinds with a pod template have most of the places. The root keeps them from crowding out the rest.
    let shares = targets.iter().enumerate().map(|(index, target)| vec![index; target.places.len().isqrt()]);
    let lots: Vec<usize> = shares.flatten().collect();
    let mut tested = 0;
    while tested < count {
        let target = &mut targets[lots[rng.usize(..lots.len())]];
        let Some(mutant) = target.mutant(&mut Mutator { corpus, dictionary: &dictionary, rng }) else { continue };
        tested += 1;
        if findings.test(&mutant)? && corpus.is_novel(target.kind, &mutant) && mutant.to_string().len() <= LARGEST_BASE
        {
            corpus.keep(target.kind, &mutant, rng);
            corpus.donate(target.kind, &mutant, rng);
        }
    }
    Ok(())
}

impl<'s> Target<'s> {
    fn mutant(&mut self, mutator: &mut Mutator<'_, 's>) -> Option<Value> {
        let corpus = mutator.corpus;
        let root = Site::root(&corpus.spec.kinds[self.kind]);
        let mut object = match mutator.rng.u8(..10) {
            0 => mutator.rng.choice(&self.invalid)?.clone(),
            1 => corpus.base(self.kind, &mutator.rng.choice(&self.places)?.steps, mutator.rng)?.clone(),
            _ => {
                let (steps, again) =
                    (&self.places[self.visits % self.places.len()].steps, self.visits >= self.places.len());
                self.visits += 1;
                // These have few rules of their own, and the same ones in every kind.
                if again && matches!(steps[0], Step::Field("status" | "metadata")) && mutator.rng.f32() < 0.6 {
                    return None;
                }
                let (mut object, trail) = corpus.graft(self.kind, steps, mutator.rng)?;
                mutator.mutate(&mut object, &trail);
                return Some(object);
            }
        };
        mutator.mutate_beneath(&mut object, &root, 0.9);
        Some(object)
    }
}

pub(crate) fn read_seeds(path: &Path) -> Result<Vec<Value>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut objects = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let place = || format!("{}:{number}", path.display());
        let mut case: Value = serde_json::from_str(line).with_context(place)?;
        ensure!(case["object"].is_object(), "{}: the line has no `object`", place());
        if case.get("verdict").is_none_or(|verdict| verdict == "accept") {
            objects.push(case["object"].take());
        }
    }
    Ok(objects)
}
