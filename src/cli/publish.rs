//! `kubeschema publish` brings the schema repo of a kubeschema.yaml up to date.

use std::path::PathBuf;
use std::process::ExitCode;

use super::conclude;
use crate::error::Result;
use crate::publish::{self, Config, Options};
use crate::terminal::print_lines;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kubeschema publish                    Bring the tree in kubeschema.yaml up to date
  kubeschema publish --dry-run --prune  See what pruning would delete

A kubeschema.yaml to start from:
  out: out
  releases: [\">=1.32\"]
  catalog: [cert-manager, gateway-api]
  crds:
    widgets: [crds/widgets]")]
pub(super) struct Args {
    /// The config file; the paths in it are relative to its folder
    #[arg(long, short, value_name = "FILE", default_value = "kubeschema.yaml")]
    config: PathBuf,

    /// Build and check everything that changed, and print the summary, but write nothing
    #[arg(long)]
    dry_run: bool,

    /// Delete published files that the config no longer makes
    #[arg(long)]
    prune: bool,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let config = Config::read(&args.config)?;
    let options = Options { dry_run: args.dry_run, prune: args.prune };
    let summary = publish::run(&config, options)?;
    let status = conclude(&summary.errors);
    print_lines(summary.lines())?;
    Ok(status)
}
