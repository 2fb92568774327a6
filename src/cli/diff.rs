//! `kubeschema diff` prints what changes between two releases or sets of CRDs.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind;
use serde_json::{Map, json};

use super::conclude;
use super::options::OverlayArgs;
use super::repository::{RepositoryArgs, find_config};
use crate::check::output::Format;
use crate::check::{Checked, Context, Report, Validator};
use crate::cluster::gather::OwnSources;
use crate::credentials::without_credentials;
use crate::diff::input::{Input, cluster_of};
use crate::diff::{self, Section};
use crate::error::{Error, Result, Warn};
use crate::pipeline::Builder;
use crate::render::{self, Survey};
use crate::terminal::{print_json, print_lines, say, warn};
use crate::words::count;

const EXAMPLES: &str = "\
Examples:
  kubeschema diff 1.32 1.36                            two releases, offline where they are bundled
  kubeschema diff cert-manager@1.17 cert-manager@1.18  two versions of a catalog project
  kubeschema diff old/swagger.json new/swagger.json    two specs
  kubeschema diff 1.32 1.36 --for apps/                only what the upgrade does to these manifests
  git show main:crds.yaml | kubeschema diff - crds.yaml --fail-on-breaking";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A release, a project as NAME@VERSION, or a file, folder or URL with a spec or CRDs, or - for standard input
    old: String,
    /// The same, after the upgrade
    new: String,
    /// Print only the findings that the upgrade adds to the manifests under PATH, and what it deprecates there; repeatable
    #[arg(long = "for", value_name = "PATH")]
    manifests: Vec<String>,
    #[command(flatten)]
    repository: RepositoryArgs,
    /// Exit with 1 if a change can or may break a valid manifest, or with --for if it breaks one of those
    #[arg(long)]
    fail_on_breaking: bool,
    /// Download releases even if they are bundled, for the deprecations that only descriptions tell of
    #[arg(long)]
    download: bool,
    #[command(flatten)]
    overlays: OverlayArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    if [&args.old, &args.new].into_iter().chain(&args.manifests).filter(|name| *name == "-").count() > 1 {
        clap::Error::raw(ErrorKind::ArgumentConflict, "only one of OLD, NEW and --for can be standard input\n").exit();
    }
    if !args.manifests.is_empty() {
        return run_for_manifests(args);
    }
    let mut builder = Builder::new(&args.overlays.added_to(Default::default()), Default::default())?;
    builder.keeps_models = true;
    let load = |written| Input::load(&builder, written, args.download);
    let (old, new) = (load(&args.old)?, load(&args.new)?);
    for input in [&old, &new] {
        input.warnings.iter().for_each(|warning| warn(format!("{}: {warning}", input.name)));
    }
    let mut failures = [old.failures, new.failures].concat();
    if !failures.is_empty() {
        return Ok(conclude(&failures));
    }
    builder.conclude(true)?.into_iter().for_each(warn);
    let diff = diff::compare(&old.side, &new.side, builder.overlays());
    if args.json {
        let counts = Section::ALL.map(|section| (section.name().to_owned(), diff.count(section).into()));
        let counts = Map::from_iter(counts);
        let with_section = |change: &diff::Change| {
            let mut printed = json!(change);
            printed["section"] = change.section().name().into();
            printed
        };
        let changes: Vec<_> = diff.changes.iter().map(with_section).collect();
        print_json(&json!({"old": old.name, "new": new.name, "counts": counts, "changes": changes}))?;
    } else {
        say!("{} to {}: {}", old.name, new.name, diff.tally());
        print_lines(diff.lines())?;
    }
    let breaking = diff.count(Section::Breaking);
    if args.fail_on_breaking && breaking > 0 {
        failures.push(Error::new(format!("{} can break a valid manifest", count(breaking, "change"))));
    }
    Ok(conclude(&failures))
}

/// Checks the manifests against both sides. A chart may render otherwise for each.
fn run_for_manifests(args: Args) -> Result<ExitCode> {
    let (config, layers) = (find_config(None)?, args.overlays.added_to(Default::default()));
    let options = render::Options { outputs: Some(Default::default()), ..args.repository.options(&config) };
    let mut opener = args.repository.opener(&config)?;
    let opened = opener.open(&args.manifests)?;
    opener.warnings().for_each(warn);
    let mut failures = Vec::new();
    let mut check_against = |side: &str, warn: Warn| -> Result<Report> {
        let cluster = cluster_of(side, &layers, args.download)?;
        let own = OwnSources::read(&cluster, true)?;
        let rendering = Survey::of(&opened.streams, &[], &options).render(&own.capabilities()?);
        let manifests = rendering.checked_streams();
        let needing_projects = if options.may_fetch { manifests.clone() } else { Vec::new() };
        let context = Context { manifests, needing_projects, tells_described_deprecations: true, ..Context::default() };
        let validator = Validator::load(cluster, own, context)?;
        validator.warnings().iter().for_each(|warning| warn(warning));
        failures.extend_from_slice(&validator.loaded().failures);
        let checked = Checked {
            paths: &[],
            rendering: &rendering,
            excluded: opened.excluded.clone(),
            opener: args.repository.opener(&config)?,
            config: &config,
            method: config.section.apply,
            base: None,
        };
        Ok(validator.check(checked, warn))
    };
    let before = check_against(&args.old, &|_| {})?;
    let mut added = check_against(&args.new, &|warning| warn(warning))?;
    // What cannot be read is the same on both sides, and must not pass for what the upgrade leaves alone.
    let unread = before.findings.iter().filter(|finding| finding.leaves_objects_unchecked());
    let unread: BTreeSet<&str> = unread.map(|finding| &*finding.file).collect();
    unread.into_iter().for_each(|file| match Path::new(file).exists() {
        true => warn(format_args!("{file} could not be read or rendered in full; `kubeschema check` says why")),
        false => failures.push(Error::new("it cannot be read, or holds no object").in_file(file)),
    });
    added.keep_those_not_in(&before);
    added.conclude();
    let [old, new] = [&args.old, &args.new].map(|name| without_credentials(name));
    if args.json {
        print_json(&json!({"old": old, "new": new, "findings": added.findings, "summary": added.summary}))?;
    } else {
        say!("What {old} to {new} adds:\n");
        added.print(Format::Text, false)?;
    }
    if args.fail_on_breaking && added.summary.errors > 0 {
        failures.push(Error::new(format!("the upgrade adds {}", count(added.summary.errors, "error"))));
    }
    Ok(conclude(&failures))
}
