//! The command line, with a file for each command.

mod build;
mod catalog;
mod check;
mod convert;
mod diff;
mod hints;
mod options;
mod overlay;
mod publish;
mod render;
mod repository;
mod rules;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::{Error, Result};
use crate::terminal::{print_lines, report};

const EXAMPLES: &str = "\
Examples:
  kubeschema build                           schemas for the bundled release, offline
  kubeschema build --release latest          schemas for upstream's newest release
  kubeschema build --for manifests/          schemas for every kind in a GitOps repository
  helm template app | kubeschema build -     schemas for a chart's CRDs
  kubeschema check .                         every rule run on what a repository deploys, with file and line
  kubeschema rules Deployment                what is checked, and what is not
  kubeschema diff 1.32 1.36                  what an upgrade changes
  kubeschema publish                         bring a static schema repo up to date

Exit status: 0 done, 1 bad input or a failed check, 2 wrong usage.";

/// JSON Schemas for Kubernetes that agree with the API server
#[derive(Parser)]
#[command(name = "kubeschema", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Turn Kubernetes specs and CRDs into a tree of schemas
    Build(build::Args),
    /// Give the API server's verdict on manifests, offline, with every rule
    Check(check::Args),
    /// Print the objects that a repository deploys, as `check` sees them
    Render(render::Args),
    /// List the projects whose CRDs are known by name
    Catalog(catalog::Args),
    /// Bring the schema repo that kubeschema.yaml describes up to date
    Publish(publish::Args),
    /// Check that a tree's checksums match, its schemas compile and its references resolve
    Verify(verify::Args),
    /// Convert any OpenAPI document, with the arguments and the layout of openapi2jsonschema
    Convert(convert::Args),
    /// List what is enforced, and what is not and why
    Rules(rules::Args),
    /// Tell what changes between two releases, specs, CRD sources or versions of a project
    Diff(diff::Args),
    /// Work with overlays
    Overlay(overlay::Args),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  kubeschema completions bash > ~/.local/share/bash-completion/completions/kubeschema"
    )]
    Completions { shell: clap_complete::Shell },
}

/// Reads the command line, or exits. `--version` names `commit`, unless that is empty.
fn parse(commit: &str) -> Cli {
    let mut command = Cli::command();
    if !commit.is_empty() {
        command = command.version(&*format!("{} ({commit})", env!("CARGO_PKG_VERSION")).leak());
    }
    Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
}

/// The whole program, as built from `commit`.
pub fn main(commit: &str) -> ExitCode {
    let outcome: Result<ExitCode> = match parse(commit).command {
        Command::Build(args) => build::run(args),
        Command::Check(args) => check::run(args),
        Command::Render(args) => render::run(args),
        Command::Catalog(args) => catalog::run(args),
        Command::Publish(args) => publish::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Rules(args) => rules::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Overlay(args) => overlay::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kubeschema", &mut script);
            print_lines(String::from_utf8_lossy(&script).lines()).map(|()| ExitCode::SUCCESS)
        }
    };
    outcome.unwrap_or_else(|error| conclude(&[error]))
}

/// Reports each failure, and gives the exit status that they call for.
fn conclude(failures: &[Error]) -> ExitCode {
    failures.iter().for_each(report);
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
