//! `kubeschema overlay` lints overlays and runs their examples.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::conclude;
use super::options::GateArgs;
use crate::error::{Error, Result};
use crate::model::gates::FeatureGates;
use crate::model::release::Release;
use crate::overlay::pod_security::Level;
use crate::overlay::{Layers, builtin};
use crate::pipeline::examples::Review;
use crate::pipeline::{Builder, on_large_stacks};
use crate::read::{self, Input};
use crate::source::{self, Source};
use crate::terminal::{print_lines, say, warn};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Lint overlays and run their examples
    #[command(
        after_help = "Examples:\n  kubeschema overlay check policy/\n  kubeschema overlay check policy/kite.yaml --spec crds/"
    )]
    Check {
        /// Overlay files, or folders of them [default: the built-in overlays]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Specs or CRDs that the overlays are for, besides the built-in releases; repeatable
        #[arg(long, visible_alias = "source", value_name = "SOURCE")]
        spec: Vec<String>,
        /// A bundled release to run the examples on [default: the newest proven one]
        #[arg(long, value_name = "VERSION", value_parser = Release::from_user)]
        kubernetes_version: Option<Release>,
        #[command(flatten)]
        gates: GateArgs,
    },
    /// Print the built-in overlays' examples as JSON lines. For `cargo xtask`; it may change at any time
    #[command(hide = true)]
    Examples {
        spec: String,
        #[arg(long, value_parser = Release::from_user)]
        kubernetes_version: Option<Release>,
        /// Also those of entries whose releases leave this one out
        #[arg(long)]
        all_ranges: bool,
        /// Only those of files whose names hold this text
        #[arg(long)]
        file: Vec<String>,
        #[command(flatten)]
        gates: GateArgs,
    },
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    match args.command {
        Command::Check { paths, spec, kubernetes_version, gates } => {
            check(&paths, &spec, kubernetes_version, gates.chosen())
        }
        Command::Examples { spec, kubernetes_version, all_ranges, file, gates } => {
            let builder = Builder::for_examples(&Layers { feature_gates: gates.chosen(), ..Layers::builtin() })?;
            print_examples(&builder, spec, kubernetes_version, all_ranges, &file)
        }
    }
}

fn read_sources(sources: &[String]) -> Result<Input> {
    let mut documents = Vec::new();
    for source in sources {
        documents.extend(source.parse::<Source>()?.load()?.documents);
    }
    let input = on_large_stacks(|| read::read(&documents))?;
    input.failures.first().cloned().map_or(Ok(input), Err)
}

fn check(
    paths: &[PathBuf],
    sources: &[String],
    release: Option<Release>,
    feature_gates: FeatureGates,
) -> Result<ExitCode> {
    // A copy of a built-in file is checked as that file. Taken as a user's, it would apply a second time.
    let builtin = builtin::files()?;
    builtin::replacement_notice().into_iter().for_each(warn);
    let (mut users, mut wanted) = (Vec::new(), Vec::new());
    for document in source::load_whole(&paths.iter().cloned().map(Source::Path).collect::<Vec<_>>())? {
        match builtin.iter().find(|(name, text)| {
            *text == document.text && Path::new(&document.name).file_name() == Path::new(name).file_name()
        }) {
            Some((name, _)) => wanted.push(name.clone()),
            None => {
                wanted.push(document.name.clone());
                users.push(Source::Given(document));
            }
        }
    }
    let pod_security = wanted.iter().filter_map(|name| Level::of_file(name)).max();
    let builder = Builder::for_examples(&Layers { users, feature_gates, pod_security, ..Layers::builtin() })?;
    let mut input = (!sources.is_empty()).then(|| read_sources(sources)).transpose()?;
    input
        .iter_mut()
        .flat_map(|input| &mut input.custom_kinds)
        .for_each(|custom| builder.rules.prepare(custom, release.map(|release| release.minor)));
    let Review { faults, warnings, examples } =
        builder.check(input, release, |file| paths.is_empty() || wanted.iter().any(|name| name == file))?;
    warnings.into_iter().for_each(warn);
    let files = if paths.is_empty() {
        builtin.iter().filter_map(|(name, _)| Layers::default().of_builtin(name)).count()
    } else {
        wanted.len()
    };
    let status = conclude(&faults);
    say!("Overlay files: {files}. Examples run: {examples}. Faults: {}.", faults.len());
    Ok(status)
}

fn print_examples(
    builder: &Builder,
    spec: String,
    release: Option<Release>,
    all_ranges: bool,
    files: &[String],
) -> Result<ExitCode> {
    let input = read_sources(std::slice::from_ref(&spec))?;
    let release = release.map_or(input.release, Ok)?;
    let model = input.spec.ok_or_else(|| Error::new("holds no OpenAPI document").in_file(&spec))?;
    let is_wanted = |file: &str| files.is_empty() || files.iter().any(|part| file.contains(part));
    let (trials, _) = builder.trials(&model, release.minor, |route| is_wanted(&route.location.file))?;
    for trial in trials.iter().filter(|trial| trial.applies || all_ranges) {
        let (id, file, line) = (&trial.id, &*trial.location.file, trial.location.line);
        let unplaced = trial
            .examples
            .as_ref()
            .err()
            .map(|reason| json!({"id": id, "file": file, "line": line, "unplaced": reason.to_string()}));
        let placed = trial.examples.iter().flatten().map(|example| {
            json!({
                "id": id, "file": file, "line": line, "expect": if example.is_for_acceptance() { "accept" } else { "reject" },
                "derived": example.is_derived, "applies": trial.applies, "expressible": example.is_expressible,
                "checkable": example.is_checkable, "object": example.object, "earlier": example.earlier,
                "isForWarning": example.is_for_warning,
            })
        });
        print_lines(unplaced.into_iter().chain(placed).map(|record| record.to_string()))?;
    }
    Ok(ExitCode::SUCCESS)
}
