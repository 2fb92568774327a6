//! What a run did, in the form of a commit message.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use crate::account::KindReport;
use crate::diff::{Diff, Section};
use crate::error::Error;
use crate::store::index::KindEntry;
use crate::words::count;

/// git's customary limit for a subject line.
const SUBJECT_WIDTH: usize = 72;

/// How many changes are listed under one line. The site has them all.
const CHANGES_SHOWN: usize = 5;

/// The weightiest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Add,
    Remove,
    Update,
    Mend,
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Add => "Add",
            Self::Remove => "Remove",
            Self::Update => "Update",
            Self::Mend => "Mend",
        })
    }
}

#[derive(Default)]
pub(crate) struct Summary {
    /// Each with its subject, and a detail.
    pub(super) changes: Vec<(Change, String, Option<String>)>,
    /// By subject: how it differs from what came before it, in a few words and then in a few lines.
    pub(super) differences: HashMap<String, (String, Vec<String>)>,
    /// Sources that the config no longer names.
    pub(super) kept: Vec<String>,
    /// How many pinned versions are no longer among the wanted ones.
    pub(super) kept_pins: usize,
    /// Pinned versions, each with the words for what has happened to its tag.
    pub(super) drifted: BTreeMap<String, &'static str>,
    /// Faulty sources that stay as they were, each with the kinds that it would have lost.
    pub(super) spared: Vec<(String, Vec<String>)>,
    pub(super) failed: Vec<String>,
    pub(super) leftovers: usize,
    pub(super) pruned: bool,
    pub(super) files_changed: bool,
    /// These name paths of the machine, so they are no part of the message.
    pub(crate) errors: Vec<Error>,
}

impl Summary {
    pub(super) fn fail(&mut self, name: impl fmt::Display, errors: impl IntoIterator<Item = Error>) {
        if !self.has_failed(&name) {
            self.failed.push(name.to_string());
        }
        self.errors.extend(errors);
    }

    pub(super) fn has_failed(&self, name: impl fmt::Display) -> bool {
        self.failed.contains(&name.to_string())
    }

    pub(super) fn has_added(&self, name: &str) -> bool {
        self.changes.iter().any(|(change, own, _)| *change == Change::Add && own == name)
    }

    /// Adds to the line about `name` how it differs from `earlier`. The first comparison counts.
    pub(super) fn compare(&mut self, name: &str, earlier: &str, diff: &Diff) {
        let line = |change: &crate::diff::Change| {
            format!("{}{}", if change.section() == Section::Breaking { "Breaking: " } else { "" }, change.sentence())
        };
        let mut lines: Vec<String> = diff.changes.iter().take(CHANGES_SHOWN).map(line).collect();
        let more = diff.changes.len() - lines.len();
        lines.extend((more > 0).then(|| format!("and {more} more")));
        self.differences.entry(name.to_owned()).or_insert((format!("; since {earlier}: {}", diff.tally()), lines));
    }

    /// Names as many of the weightiest changes as fit.
    fn subject(&self) -> String {
        let Some(weightiest) = self.changes.iter().map(|(change, ..)| *change).min() else {
            let subject = match (self.files_changed, self.failed.is_empty()) {
                (true, _) if self.pruned && self.leftovers > 0 => "Remove files that are no longer made",
                (true, _) => "Update the index and the site",
                (false, true) => "Nothing to publish",
                (false, false) => "Nothing was published",
            };
            return subject.to_owned();
        };
        let alike = self.changes.iter().filter(|(change, ..)| *change == weightiest);
        let names: Vec<&str> = alike.map(|(_, name, _)| name.as_str()).collect();
        let naming = |count: usize| match names.len() - count {
            0 => format!("{weightiest} {}", names.join(", ")),
            more => format!("{weightiest} {} and {more} more", names[..count].join(", ")),
        };
        (1..=names.len()).rev().map(naming).find(|subject| subject.len() <= SUBJECT_WIDTH).unwrap_or_else(|| naming(1))
    }

    /// The commit message.
    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        // A project's newest version has two lines, which need one list.
        let mut listed = HashSet::new();
        for (change, name, detail) in &self.changes {
            let detail = detail.as_ref().map_or(String::new(), |text| format!(": {text}"));
            let difference = self.differences.get(name).filter(|(_, list)| *change != Change::Mend && !list.is_empty());
            lines.push(format!("- {change} {name}{detail}{}", difference.map_or("", |(tally, _)| tally)));
            let list = difference.map(|(_, list)| list).filter(|list| listed.insert(*list));
            lines.extend(list.into_iter().flatten().map(|line| format!("  - {line}")));
        }
        lines.extend(self.kept.iter().map(|name| format!("- Keep {name}, which the config no longer names")));
        if self.kept_pins > 0 {
            lines.push(format!("- Keep {} that the config no longer takes", count(self.kept_pins, "pinned version")));
        }
        lines.extend(self.drifted.iter().map(|(name, what)| format!("- Keep {name}, whose tag {what}")));
        lines.extend(
            self.spared.iter().map(|(name, lost)| format!("- Keep {name}, which has lost {}", lost.join(", "))),
        );
        match (self.leftovers, self.pruned) {
            (0, _) => {}
            (number, true) => lines.push(format!("- Delete {}", count(number, "file"))),
            (number, false) => lines.push(format!("- Keep {} no longer made; see --prune", count(number, "file"))),
        }
        lines.extend(self.failed.iter().map(|name| format!("- FAILED: {name}")));
        let gap = (!lines.is_empty()).then(String::new);
        [self.subject()].into_iter().chain(gap).chain(lines).collect()
    }
}

/// The published kinds that are not defined any more.
pub(super) fn lost_kinds(published: &[KindEntry], defined: &[KindReport]) -> Vec<String> {
    let files: HashSet<&str> = defined.iter().map(|report| report.file.as_str()).collect();
    let lost = published.iter().filter(|kind| !kind.list && !files.contains(&*kind.file));
    lost.map(|kind| format!("{} {}", kind.api_version(), kind.kind)).collect()
}

pub(super) fn kinds_and_losses(kinds: usize, lost: &[String]) -> String {
    let kinds = count(kinds, "kind");
    if lost.is_empty() { kinds } else { format!("{kinds}; lost {}", lost.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subject_fits_a_commit_and_the_body_names_everything() {
        let mut changes: Vec<_> = (10..40).map(|minor| (Change::Add, format!("v1.{minor}.0"), None)).collect();
        changes.insert(0, (Change::Update, "CRDs widgets".to_owned(), Some("2 kinds".to_owned())));
        let lines = Summary { changes, ..Summary::default() }.lines();
        assert_eq!(lines[0], "Add v1.10.0, v1.11.0, v1.12.0, v1.13.0, v1.14.0, v1.15.0 and 24 more");
        assert_eq!(lines[1..3], ["", "- Update CRDs widgets: 2 kinds"]);
        assert_eq!(lines.len(), 33);
    }
}
