//! Prints a report for people or for CI. Whatever a manifest holds stays text in each format.

mod github;
mod sarif;
mod text;

use super::finding::Report;
use crate::error::Result;
use crate::terminal::{print_json, print_lines, print_workflow_commands};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    /// For people
    Text,
    /// `findings` and a `summary`
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations in GitHub Actions
    Github,
}

impl Report {
    pub(crate) fn print(&self, format: Format, is_verbose: bool) -> Result<()> {
        match format {
            Format::Json => return print_json(self),
            Format::Sarif => return print_json(&sarif::log(self)),
            Format::Text => print_lines(self.findings.iter().flat_map(text::lines))?,
            Format::Github => print_workflow_commands(self.findings.iter().map(github::command))?,
        }
        let not_checked = self.not_checked.iter().filter(|_| is_verbose).map(text::not_checked);
        print_lines(not_checked.chain([text::summary(&self.summary)]))
    }
}
