//! A report, printed for people or for CI. Whatever a manifest holds stays text in each format.

mod github;
mod sarif;
mod text;

use std::io::{self, Write};

use super::finding::Report;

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
    pub(crate) fn print(&self, format: Format, out: &mut impl Write) -> io::Result<()> {
        match format {
            Format::Text => self.findings.iter().try_for_each(|finding| text::print(finding, out))?,
            Format::Github => self.findings.iter().try_for_each(|finding| github::print(finding, out))?,
            Format::Json => serde_json::to_writer_pretty(&mut *out, self)?,
            Format::Sarif => serde_json::to_writer_pretty(&mut *out, &sarif::log(self))?,
        }
        match format {
            Format::Text | Format::Github => writeln!(out, "{}", text::summary(&self.summary)),
            Format::Json | Format::Sarif => writeln!(out),
        }
    }
}
