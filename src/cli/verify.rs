//! `kubeschema verify` checks a published tree's checksums, schemas and references.

use std::path::PathBuf;
use std::process::ExitCode;

use super::conclude;
use crate::error::Result;
use crate::publish;
use crate::terminal::say;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kubeschema verify
  kubeschema verify /srv/schemas")]
pub(super) struct Args {
    /// A tree that `publish` or `build` wrote
    #[arg(value_name = "DIR", default_value = "out")]
    tree: PathBuf,
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let verification = publish::verify(&args.tree)?;
    let status = conclude(&verification.errors);
    say!("{verification}");
    Ok(status)
}
