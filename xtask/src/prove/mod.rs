//! Compares four answers for every overlay example: the declared one, a server's, the schema's and that of `check`.

mod memory;
mod trial;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use kubeschema::{Diagnostic, Method};

use crate::compare::{Rejection, Side};
use crate::examples::{Example, Expect, Item};
use crate::lab::{Lab, Release, Server};
use crate::oracle::Verdict;
use crate::setup::{Admission, Setup, Validators};
use crate::text::{Filter, abridged, brief};
use crate::tool::Tool;
use crate::workspace;
use memory::Memory;
use trial::{Problem, Trial};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A minor to prove; the default is every proven one, or those of --server
    #[arg(long = "release", value_name = "MINOR", value_delimiter = ',')]
    releases: Vec<Release>,
    /// Only overlay files whose path holds this text
    #[arg(long = "file", value_name = "SUBSTRING")]
    files: Vec<String>,
    /// Only items whose id matches
    #[arg(long = "id", value_name = "GLOB")]
    ids: Vec<String>,
    /// The most examples to print for one item
    #[arg(long, value_name = "N", default_value_t = 2)]
    show: usize,
    /// Keep the servers' verdicts under target/, and ask only about new examples
    #[arg(long)]
    remember: bool,
    #[command(flatten)]
    lab: Lab,
}

#[derive(Default)]
struct Record {
    /// Oldest release first.
    trials: BTreeMap<Item, Vec<Trial>>,
    unplaced: BTreeMap<Item, String>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let tool = Tool::find()?;
    let mut record = Record::default();
    for release in args.lab.releases(&args.releases)? {
        try_release(args, &tool, release, &mut record)?;
    }
    let has_examples = !record.trials.is_empty();
    let passed = report(record, args.show);
    ensure!(has_examples, "no example was checked: see --file, --id and --release");
    Ok(passed)
}

fn try_release(args: &Args, tool: &Tool, release: Release, record: &mut Record) -> Result<()> {
    let server = args.lab.server(release)?;
    let (setup, ids) = (Setup::built_in(tool, &server)?, Filter::new(&args.ids)?);
    let (mut examples, validators) = (setup.examples()?, setup.validators(&Admission::default(), &[])?);
    let is_selected = |item: &Item| {
        let is_in_files = args.files.is_empty() || args.files.iter().any(|part| item.file.contains(part));
        !item.is_generated() && is_in_files && ids.selects(&item.id)
    };
    record.unplaced.extend(examples.unplaced.into_iter().filter(|(item, _)| is_selected(item)));
    examples.placed.retain(|example| is_selected(&example.item));
    examples.for_check_alone.retain(|example| is_selected(&example.item));
    eprintln!("{release}: {} examples", examples.placed.len() + examples.for_check_alone.len());

    let gates = kubeschema::internals::digest(server.feature_gates.as_deref().unwrap_or_default().as_bytes());
    let path = workspace::root()?.join(format!("target/xtask/verdicts-{}-{}.json", release.version(), &gates[..8]));
    let mut memory = if args.remember { Memory::load(&path) } else { Memory::default() };
    let objects: Vec<_> = examples.placed.iter().map(|example| &example.object).collect();
    let verdicts = memory.verdicts(&objects, |object| server.oracle.ask(object))?;
    if args.remember {
        memory.save(&path)?;
    }
    for (example, server) in examples.placed.into_iter().zip(verdicts) {
        // A kind that the server does not serve has no schema.
        let has_verdict = !matches!(server, Verdict::Unknown(_));
        let answers = has_verdict.then(|| validators.answers(&example.object, server.clone())).transpose()?;
        let [schema, check] =
            [Side::Schema, Side::Check].map(|side| answers.as_ref()?.rejections(side).first().cloned());
        record.trials.entry(example.item.clone()).or_default().push(Trial { release, example, server, schema, check });
    }
    for example in examples.for_check_alone {
        record.trials.entry(example.item.clone()).or_default().push(try_with_check_alone(
            example,
            &server,
            &validators,
        )?);
    }
    Ok(())
}

/// For an example of an update or of a warning. They are asked one at a time, since they share their names.
fn try_with_check_alone(example: Example, server: &Server, validators: &Validators) -> Result<Trial> {
    let (object, oracle) = (&example.object, &server.oracle);
    let verdict = match &example.earlier {
        Some(earlier) => oracle.ask_to_update(earlier, object)?,
        None if example.expect == Expect::Reject => oracle.warns(object)?,
        None => oracle.ask(object)?,
    };
    let method = if example.earlier.is_some() { Method::Server } else { Method::Create };
    let diagnostics = validators.check.validate_apply(object, example.earlier.as_ref(), Some(method));
    let counts = |found: &&Diagnostic| found.is_error() || example.is_for_warning && found.rule() == example.item.id;
    let check = diagnostics.iter().find(counts).map(Rejection::from);
    // The schema only tells whether the release lacks one of the example's fields.
    let by_schema = matches!(verdict, Verdict::Reject(_)).then(|| validators.schemas.rejections(object)).transpose()?;
    let schema = by_schema.into_iter().flatten().next();
    Ok(Trial { release: server.release, example, server: verdict, schema, check })
}

/// Prints the notes, then the disagreements, and returns whether there were none of those.
fn report(Record { trials, mut unplaced }: Record, show: usize) -> bool {
    for (item, trials) in &trials {
        if trials.iter().all(Trial::is_void) {
            unplaced.insert(item.clone(), "each example has a field that these releases lack".to_owned());
        } else {
            unplaced.remove(item);
        }
    }
    for run in unplaced.iter().collect::<Vec<_>>().chunk_by(|a, b| (&a.0.file, a.1) == (&b.0.file, b.1)) {
        let (Item { file, line, .. }, reason) = run[0];
        let ids: Vec<&str> = run.iter().map(|(item, _)| item.id.as_str()).collect();
        say!("unplaced: {file}:{line}: {}: {}", brief(reason, 160), brief(&ids.join(" "), 300));
    }
    let fails = |trials: &&Vec<Trial>| trials.iter().filter_map(Trial::problem).any(Problem::fails);
    let (failed, passed): (Vec<_>, Vec<_>) = trials.iter().partition(|(_, trials)| fails(trials));
    let noted = passed.iter().filter(|(item, trials)| print_item(item, trials, show)).count();
    for (item, trials) in &failed {
        print_item(item, trials, show);
    }
    let checks = trials.values().flatten().filter(|trial| trial.example.applies && !trial.is_void()).count();
    let (items, disagree, unplaced) = (trials.len(), failed.len(), unplaced.len());
    say!("{checks} checks of {items} items: {disagree} disagree, {noted} have notes; {unplaced} items are unplaced");
    failed.is_empty()
}

/// Returns whether there was anything to say.
fn print_item(Item { file, line, id }: &Item, trials: &[Trial], show: usize) -> bool {
    let mut problems: IndexMap<(Problem, String), Vec<&Trial>> = IndexMap::new();
    for trial in trials {
        if let Some(problem) = trial.problem() {
            problems.entry((problem, abridged(&trial.example.object))).or_default().push(trial);
        }
    }
    problems.sort_by_key(|(problem, _), _| *problem);
    let uncovered = trial::uncovered(trials);
    if problems.is_empty() && uncovered.is_empty() {
        return false;
    }
    say!("\n{id}  {file}:{line}");
    for ((problem, object), trials) in problems.iter().take(show) {
        say!("  [{}] {}", list(trials.iter().map(|trial| trial.release).collect()), problem.text());
        say!("    object: {}", brief(object, 900));
        let newest = trials[trials.len() - 1];
        newest.example.earlier.iter().for_each(|earlier| say!("    from: {}", brief(&abridged(earlier), 900)));
        match &newest.server {
            Verdict::Reject(causes) => {
                causes.iter().take(2).for_each(|cause| say!("    server: {}", brief(&cause.general(), 240)))
            }
            Verdict::Unknown(answer) => say!("    server: {}", brief(answer, 240)),
            Verdict::Accept => {}
        }
        newest.schema.iter().for_each(|rejection| say!("    schema: {}", brief(&rejection.to_string(), 240)));
        newest.check.iter().for_each(|it| say!("    check: {} ({})", brief(&it.to_string(), 240), it.rule));
    }
    if problems.len() > show {
        say!("  and {} more examples (--show)", problems.len() - show);
    }
    if !uncovered.is_empty() {
        say!("  [{}] note: the range is too narrow; the item holds here too", list(uncovered));
    }
    if let Some(range) = trial::fitting_range(trials) {
        say!("  fits: {range}");
    }
    true
}

fn list(mut releases: Vec<Release>) -> String {
    releases.dedup();
    releases.iter().map(Release::to_string).collect::<Vec<_>>().join(" ")
}
