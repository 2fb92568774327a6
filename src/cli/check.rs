//! `kubeschema check`.

use std::io;
use std::process::ExitCode;

use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::conclude;
use super::options::{OverlayArgs, SourceArgs};
use crate::catalog::gather::{chosen_projects, gather};
use crate::check::output::Format;
use crate::check::{Checker, Definitions, Kinds, Models};
use crate::error::{Error, Result};
use crate::judge::path_text;
use crate::model::history;
use crate::pipeline::{Settings, on_large_stacks};
use crate::source::stream::Stream;
use crate::source::{self, Source};
use crate::terminal::{say, warn};

const EXAMPLES: &str = "\
Examples:
  kubeschema check manifests/                       offline, on the bundled release
  helm template app | kubeschema check -
  kubeschema check app.yaml --kubernetes-version 1.32
  kubeschema check apps/ --crds cert-manager@1.18   with a catalog project's CRDs
  kubeschema check apps/ --for apps/                with every project that they need
  kubeschema check apps/ --spec crds/ --overlay house-rules/ --output github

Exit status: 0 no error, 1 an error or bad input, 2 wrong usage. Warnings do not count.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files, folders or URLs with manifests, or - for standard input [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// A file, folder or URL with specs or CRDs; repeatable [default: the bundled snapshot]
    #[arg(long, visible_alias = "source", value_name = "SOURCE")]
    spec: Vec<String>,
    #[command(flatten)]
    from: SourceArgs,
    #[command(flatten)]
    overlays: OverlayArgs,
    /// Only warn of custom kinds whose CRDs are not known
    #[arg(long, alias = "ignore-missing-schemas")]
    allow_unknown_kinds: bool,
    /// Leave out the files whose paths match, such as '*/patches/*'; repeatable
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Answer each line of JSON on standard input with a line of its faults. For `cargo xtask`; it may change at any time
    #[arg(long, hide = true, conflicts_with = "paths")]
    each_line: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let sources = manifest_sources(&args)?;
    let mut streams: Vec<Stream> = sources.iter().flat_map(Stream::all_of).collect();
    let globs: Vec<WildMatch> = args.exclude.iter().map(|glob| WildMatch::new(glob)).collect();
    let is_excluded = |stream: &mut Stream| globs.iter().any(|glob| glob.matches(stream.name.trim_start_matches("./")));
    let excluded_files = streams.extract_if(.., is_excluded).count();

    let mut order = args.from.order(&args.spec)?;
    let builder = args.from.builder(Settings { models_only: true, ..args.overlays.settings()? })?;
    let mut definitions = on_large_stacks(|| Definitions::among(&streams))?;
    builder.admit(&definitions.kinds);
    let bundled = definitions.bundled_projects.iter().map(|name| name.parse()).collect::<Result<Vec<_>>>()?;
    order.projects.extend(chosen_projects(&bundled)?);
    let mut models = Models::default();
    let gathered = gather(&builder, &order, &mut |output| {
        output.warnings.iter().for_each(warn);
        models.take(output);
        Ok(())
    })?;
    if models.release.is_none() {
        models.take(builder.load_and_run(&[], order.release)?);
    }
    let minor = models.release.as_ref().map(|(minor, _)| *minor);
    definitions.kinds.iter_mut().for_each(|custom| builder.prepare(custom, minor));
    models.take_definitions(definitions.kinds);

    let release = models.release.as_ref().ok_or_else(|| Error::new("no source has the built-in kinds"))?;
    if builder.overlays().has_builtin && !history::known_releases().any(|known| known == release.0) {
        warn(format!("no API server has proven the rules on {}, so doubtful ones are left out", release.0));
    }
    let kinds = Kinds::new(&models, release, builder.overlays());
    let checker = Checker { kinds, allows_unknown_kinds: args.allow_unknown_kinds };
    if args.each_line {
        return on_large_stacks(|| answer_lines(&checker));
    }
    let mut report = on_large_stacks(|| checker.check(&streams));
    report.summary.excluded_files = excluded_files;
    definitions.failures.iter().filter(|_| report.summary.unknown_objects > 0).for_each(warn);
    report.print(args.output)?;
    let status = if report.summary.errors > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS };
    let status = Some(conclude(&gathered.failures)).filter(|_| !gathered.failures.is_empty()).unwrap_or(status);
    // The process is about to end, which frees memory faster.
    std::mem::forget(checker);
    std::mem::forget((models, builder));
    Ok(status)
}

fn manifest_sources(args: &Args) -> Result<Vec<Source>> {
    use io::IsTerminal;

    let usage =
        |message: &str| clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit();
    let reads_input = args.paths.is_empty() || args.paths.iter().any(|path| path == "-");
    match &args.paths[..] {
        _ if reads_input && args.spec.iter().any(|source| source == "-") => {
            usage("standard input can be read only once")
        }
        [] if args.each_line => Ok(Vec::new()),
        [] if io::stdin().is_terminal() => usage("name the manifests to check, as in `kubeschema check manifests/`"),
        [] => Ok(vec![Source::StandardInput]),
        paths => source::parse_all(paths),
    }
}

fn answer_lines(checker: &Checker) -> Result<ExitCode> {
    for line in io::stdin().lines() {
        let object: Value = serde_json::from_str(&line.map_err(Error::new)?).map_err(Error::new)?;
        let errors = checker.faults(&object).into_iter().flatten().filter(|fault| fault.is_error());
        let answer =
            errors.map(|fault| json!({"path": path_text(&fault.path), "rule": fault.rule, "message": fault.message}));
        say!("{}", answer.collect::<Value>());
    }
    Ok(ExitCode::SUCCESS)
}
