//! `kubeschema check`.

use std::io;
use std::process::ExitCode;

use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::conclude;
use super::options::{OverlayArgs, SourceArgs};
use crate::check::output::Format;
use crate::check::{Options, Setup};
use crate::error::{Error, Result};
use crate::judge::path_text;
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

    let order = args.from.order(&args.spec)?;
    let builder = args.from.builder(Settings { models_only: true, ..args.overlays.settings()? })?;
    let options = Options { allows_unknown_kinds: args.allow_unknown_kinds };
    let setup = Setup::load(builder, order, &streams, options, &|warning| warn(warning))?;
    if args.each_line {
        return on_large_stacks(|| answer_lines(&setup));
    }
    let mut report = setup.check(&streams, &|warning| warn(warning));
    report.summary.excluded_files = excluded_files;
    report.print(args.output)?;
    let status = conclude(&setup.gathered.failures);
    // The process is about to end, which frees memory faster.
    std::mem::forget(setup);
    Ok(if report.summary.errors > 0 { ExitCode::FAILURE } else { status })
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

fn answer_lines(setup: &Setup) -> Result<ExitCode> {
    let kinds = setup.kinds();
    for line in io::stdin().lines() {
        let object: Value = serde_json::from_str(&line.map_err(Error::new)?).map_err(Error::new)?;
        let errors = kinds.validate(&object).faults.into_iter().filter(|fault| fault.is_error());
        let answer =
            errors.map(|fault| json!({"path": path_text(&fault.path), "rule": fault.rule, "message": fault.message}));
        say!("{}", answer.collect::<Value>());
    }
    Ok(ExitCode::SUCCESS)
}
