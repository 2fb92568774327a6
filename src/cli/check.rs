//! `kubeschema check` reads the options, runs the check and prints its report.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;

use super::conclude;
use super::options::{OverlayArgs, SourceArgs, needing_projects};
use super::repository::find_config;
use crate::check::output::Format;
use crate::check::{Checked, Context, Validator};
use crate::cluster::gather::OwnSources;
use crate::error::Result;
use crate::render::Survey;
use crate::terminal::warn;

const EXAMPLES: &str = "\
Examples:
  kubeschema check .                                a repository: kustomize, Flux, Argo CD and charts, offline
  kubeschema check . --fetch                        with its remote charts and bases, and the CRDs that it needs
  helm template app | kubeschema check -
  kubeschema check app.yaml --kubernetes-version 1.32
  kubeschema check apps/ --crds cert-manager@1.18   with a catalog project's CRDs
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
    /// Only warn of custom kinds whose CRDs are not known. A kind that surely does not exist stays an error
    #[arg(long, alias = "ignore-missing-schemas")]
    allow_unknown_kinds: bool,
    /// Also take the CRDs under this folder, and the targets there that use a checked file. What git ignores is left out
    #[arg(long, value_name = "DIR")]
    find_crds: Option<PathBuf>,
    /// The namespace of the objects that name none
    #[arg(short, long, value_name = "NAME", value_parser = namespace_name)]
    namespace: Option<String>,
    /// Name each file that was not checked
    #[arg(short, long)]
    verbose: bool,
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

pub(super) fn run(mut args: Args) -> Result<ExitCode> {
    let (paths, config) = (manifest_paths(&args), find_config(args.from.config.as_deref())?);
    args.from.default_to(&config);
    let (mut opener, options) = (args.from.repository.opener(&config)?, args.from.repository.options(&config));
    let checked = opener.open(&paths)?;
    let nearby = args.find_crds.as_ref().map(|folder| opener.open_repository(folder)).transpose()?.unwrap_or_default();
    let cluster = args.from.cluster(args.overlays, &args.spec)?;
    // `--for` mostly names the very paths that are checked, and those are rendered only once.
    let is_for_all = paths.iter().all(|path| args.from.manifests.contains(path));
    args.from.manifests.retain(|path| !is_for_all || !paths.contains(path));
    let others = opener.open(&args.from.manifests)?.streams;
    opener.warnings().for_each(warn);

    let (own, survey) =
        rayon::join(|| OwnSources::read(&cluster, true), || Survey::of(&checked.streams, &nearby, &options));
    let own = own?;
    let rendering = survey.render(&own.capabilities()?);
    let mut context = Context {
        manifests: rendering.checked_streams(),
        needing_projects: needing_projects(&others, &options, &own)?,
        namespace: args.namespace,
        allows_unknown_kinds: args.allow_unknown_kinds,
    };
    if is_for_all || options.may_fetch {
        context.needing_projects.extend_from_slice(&context.manifests);
    }
    context.manifests.extend(rendering.nearby_streams());
    let validator = Validator::load(cluster, own, context)?;
    validator.warnings().iter().for_each(warn);
    let checked = Checked { paths: &paths, rendering: &rendering, excluded: checked.excluded, opener, config: &config };
    let report = validator.check(checked, &|warning| warn(warning));
    report.print(args.output, args.verbose)?;
    let status = conclude(&validator.loaded().failures);
    // The process is about to end, which frees memory faster.
    std::mem::forget((validator, rendering));
    Ok(if report.summary.errors > 0 { ExitCode::FAILURE } else { status })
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
        [] if io::stdin().is_terminal() => usage("name the manifests to check, as in `kubeschema check manifests/`"),
        [] => vec!["-".to_owned()],
        paths => paths.to_vec(),
    }
}
