//! `kubeschema check` reads the options, runs the check and prints its report.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;

use super::conclude;
use super::options::{OverlayArgs, SourceArgs, needing_projects};
use super::repository::find_config;
use crate::check::output::Format;
use crate::check::{Base, Checked, Context, Named, Validator};
use crate::cluster::gather::OwnSources;
use crate::error::Result;
use crate::render::Survey;
use crate::terminal::warn;
use crate::validate::Method;

const EXAMPLES: &str = "\
Examples:
  kubeschema check .                                a repository: kustomize, Flux, Argo CD and charts, offline
  kubeschema check . --fetch                        with its remote charts and bases, and the CRDs that it needs
  kubeschema check . --base origin/main             what has changed is checked as an update
  helm template app | kubeschema check -
  kubeschema check app.yaml --kubernetes-version 1.32
  kubeschema check apps/ --crds cert-manager@1.18   with a catalog project's CRDs
  kubeschema check apps/ --spec crds/ --overlay house-rules/ --output github

Exit status: 0 no error, 1 an error or bad input, 2 wrong usage. Warnings count only with --fail-on warning.";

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
    /// Only warn of custom kinds whose CRDs are not known. A kind that surely does not exist stays an error
    #[arg(long, alias = "ignore-missing-schemas")]
    allow_unknown_kinds: bool,
    /// Also take the CRDs under this folder, and the targets there that use a checked file. What git ignores is left out
    #[arg(long, value_name = "DIR")]
    find_crds: Option<PathBuf>,
    /// The namespace of the objects that name none
    #[arg(short, long, value_name = "NAME", value_parser = namespace_name)]
    namespace: Option<String>,
    /// The earlier state, as a git revision, a file, a folder or -. An object that it has too is checked as an update
    #[arg(long, value_name = "REF|PATH")]
    base: Option<String>,
    /// How the objects are sent [default: as Flux or Argo CD sends them; otherwise only what every method refuses is an error]
    #[arg(long, value_name = "METHOD")]
    apply: Option<Method>,
    /// The mildest finding that makes the run fail
    #[arg(long, value_name = "LEVEL", default_value = "error")]
    fail_on: FailOn,
    /// Name each file that was not checked
    #[arg(short, long)]
    verbose: bool,
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum FailOn {
    Error,
    Warning,
}

pub(super) fn run(mut args: Args) -> Result<ExitCode> {
    let (paths, config) = (manifest_paths(&args), find_config(args.from.config.as_deref())?);
    args.from.default_to(&config);
    let (mut opener, mut options) = (args.from.repository.opener(&config)?, args.from.repository.options(&config));
    let mut checked = opener.open(&paths)?;
    let mut nearby =
        args.find_crds.as_ref().map(|folder| opener.open_repository(folder)).transpose()?.unwrap_or_default();
    let mut cluster = args.from.cluster(args.overlays, &args.spec)?;
    let named = args.base.as_deref().map(|base| Named { base, paths: &paths, nearby: args.find_crds.as_deref() });
    if let Some(named) = named {
        [&mut checked.streams, &mut nearby].into_iter().for_each(|streams| named.drop_own_files(streams));
        (cluster.layers.has_updates, options.outputs) = (true, Some(Default::default()));
    }
    // `--for` mostly names the very paths that are checked, and those are rendered only once.
    let is_for_all = paths.iter().all(|path| args.from.manifests.contains(path));
    args.from.manifests.retain(|path| !is_for_all || !paths.contains(path));
    let others = opener.open(&args.from.manifests)?.streams;
    opener.warnings().for_each(warn);

    let (own, survey) =
        rayon::join(|| OwnSources::read(&cluster, true), || Survey::of(&checked.streams, &nearby, &options));
    let own = own?;
    let capabilities = own.capabilities()?;
    let rendering = survey.render(&capabilities);
    let mut context = Context {
        manifests: rendering.checked_streams(),
        needing_projects: needing_projects(&others, &options, &own)?,
        namespace: args.namespace,
        allows_unknown_kinds: args.allow_unknown_kinds,
        ..Context::default()
    };
    if is_for_all || options.may_fetch {
        context.needing_projects.extend_from_slice(&context.manifests);
    }
    context.manifests.extend(rendering.nearby_streams());
    let read_base = || named.map(|named| Base::read(named, &rendering, &mut opener, &options, &capabilities));
    let (validator, base) = rayon::join(|| Validator::load(cluster, own, context), read_base);
    let (validator, base) = (validator?, base.transpose()?);
    validator.warnings().iter().for_each(warn);
    let checked = Checked {
        paths: &paths,
        rendering: &rendering,
        excluded: checked.excluded,
        opener,
        config: &config,
        method: args.apply.or(config.section.apply),
        base: base.as_ref(),
    };
    let mut report = validator.check(checked, &|warning| warn(warning));
    report.conclude();
    report.print(args.output, args.verbose)?;
    let status = conclude(&validator.loaded().failures);
    // The process is about to end, which frees memory faster.
    std::mem::forget((validator, rendering));
    let fails = report.summary.errors > 0 || args.fail_on == FailOn::Warning && report.summary.warnings > 0;
    Ok(if fails { ExitCode::FAILURE } else { status })
}

fn namespace_name(text: &str) -> std::result::Result<String, &'static str> {
    let is_valid = crate::go::regex::is_match("^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$", text);
    is_valid
        .then(|| text.to_owned())
        .ok_or("a namespace's name has at most 63 lower-case letters, digits and inner dashes")
}

fn manifest_paths(args: &Args) -> Vec<String> {
    let usage = |message: &str| clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).exit();
    let has_dash = |paths: &[String]| paths.iter().any(|path| path == "-");
    let reads_input = args.paths.is_empty() || has_dash(&args.paths) || has_dash(&args.from.manifests);
    match &args.paths[..] {
        _ if reads_input && has_dash(&args.spec) => usage("standard input cannot hold both the manifests and --spec"),
        _ if args.base.as_deref() == Some("-") && (reads_input || has_dash(&args.spec)) => {
            usage("standard input cannot hold both --base and something else")
        }
        [] if io::stdin().is_terminal() => usage("name the manifests to check, as in `kubeschema check manifests/`"),
        [] => vec!["-".to_owned()],
        paths => paths.to_vec(),
    }
}
