//! `kubeschema diff` prints what changes between two releases or sets of CRDs.

use std::process::ExitCode;

use clap::error::ErrorKind;
use serde_json::{Map, json};

use super::conclude;
use super::options::OverlayArgs;
use crate::diff::input::Input;
use crate::diff::{self, Section};
use crate::error::{Error, Result};
use crate::pipeline::Builder;
use crate::terminal::{print_json, print_lines, say, warn};
use crate::words::count;

const EXAMPLES: &str = "\
Examples:
  kubeschema diff 1.32 1.36                            two releases, offline where they are bundled
  kubeschema diff cert-manager@1.17 cert-manager@1.18  two versions of a catalog project
  kubeschema diff old/swagger.json new/swagger.json    two specs
  git show main:crds.yaml | kubeschema diff - crds.yaml --fail-on-breaking";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A release, a project as NAME@VERSION, or a file, folder or URL with a spec or CRDs, or - for standard input
    old: String,
    /// The same, after the upgrade
    new: String,
    /// Exit with 1 if a change can break a valid manifest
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
    if args.old == "-" && args.new == "-" {
        clap::Error::raw(ErrorKind::ArgumentConflict, "only one of OLD and NEW can be standard input\n").exit();
    }
    let builder = Builder::new(&args.overlays.added_to(Default::default()), Default::default())?;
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
    let diff = diff::compare(&old.outline, &new.outline);
    if args.json {
        let counts = Section::ALL.map(|section| (section.name().to_owned(), diff.section(section).count().into()));
        let counts = Map::from_iter(counts);
        print_json(&json!({"old": old.name, "new": new.name, "counts": counts, "changes": diff.changes}))?;
    } else {
        say!("{} to {}: {}", old.name, new.name, diff.tally());
        print_lines(diff.lines())?;
    }
    let breaking = diff.section(Section::Breaking).count();
    if args.fail_on_breaking && breaking > 0 {
        failures.push(Error::new(format!("{} can break a valid manifest", count(breaking, "change"))));
    }
    Ok(conclude(&failures))
}
