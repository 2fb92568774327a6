//! The summary of a `publish` run, written as a commit message.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use crate::diff::{Diff, Section};
use crate::error::Error;
use crate::inventory::KindReport;
use crate::store::index::KindEntry;
use crate::store::tree::Change;
use crate::words::count;

/// git's customary limit for a subject line.
const SUBJECT_WIDTH: usize = 72;

/// How many changes are listed under one line. The site has them all.
const CHANGES_SHOWN: usize = 5;

fn verb(change: Change) -> &'static str {
    match change {
        Change::Add => "Add",
        Change::Remove => "Remove",
        Change::Update => "Update",
        Change::Mend => "Mend",
    }
}

/// One change in the summary.
struct Entry {
    change: Change,
    /// Such as `v1.34.3` or `CRDs widgets`.
    name: String,
    detail: Option<String>,
}

/// How a source differs from what came before it.
struct Comparison {
    tally: String,
    first_changes: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Summary {
    entries: Vec<Entry>,
    /// By an entry's name.
    comparisons: HashMap<String, Comparison>,
    /// Sources that the config no longer names.
    pub(super) kept: Vec<String>,
    /// How many pinned versions are no longer among the wanted ones.
    pub(super) kept_pins: usize,
    /// Pinned versions, each with the words for what has happened to its tag.
    pub(super) drifted: BTreeMap<String, &'static str>,
    /// Sources with errors that stay as they were, each with the kinds that it would have lost.
    pub(super) held_back: Vec<(String, Vec<String>)>,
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

    /// Adds a line, unless nothing has changed.
    pub(super) fn add(&mut self, change: Option<Change>, name: impl fmt::Display, detail: Option<String>) {
        self.entries.extend(change.map(|change| Entry { change, name: name.to_string(), detail }));
    }

    pub(super) fn has_added(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.change == Change::Add && entry.name == name)
    }

    /// Adds to the line about `name` how it differs from `earlier`. The first comparison counts.
    pub(super) fn compare(&mut self, name: &str, earlier: &str, diff: &Diff) {
        let line = |change: &crate::diff::Change| {
            let label = match change.section() {
                Section::Breaking => "Breaking: ",
                Section::MayBreak => "May break: ",
                Section::MayLoosen => "May be looser: ",
                _ => "",
            };
            format!("{label}{}", change.sentence())
        };
        let mut first_changes: Vec<String> = diff.changes.iter().take(CHANGES_SHOWN).map(line).collect();
        let more = diff.changes.len() - first_changes.len();
        first_changes.extend((more > 0).then(|| format!("and {more} more")));
        let tally = format!("since {earlier}: {}", diff.tally());
        self.comparisons.entry(name.to_owned()).or_insert(Comparison { tally, first_changes });
    }

    /// Names as many of the most important changes as fit.
    fn subject(&self) -> String {
        let Some(change) = self.entries.iter().map(|entry| entry.change).min() else {
            let subject = match (self.files_changed, self.failed.is_empty()) {
                (true, _) if self.pruned && self.leftovers > 0 => "Remove files that are no longer made",
                (true, _) => "Update the index and the site",
                (false, true) => "Nothing to publish",
                (false, false) => "Nothing was published",
            };
            return subject.to_owned();
        };
        let alike = self.entries.iter().filter(|entry| entry.change == change);
        let names: Vec<&str> = alike.map(|entry| entry.name.as_str()).collect();
        let naming = |count: usize| match names.len() - count {
            0 => format!("{} {}", verb(change), names.join(", ")),
            more => format!("{} {} and {more} more", verb(change), names[..count].join(", ")),
        };
        (1..=names.len()).rev().map(naming).find(|subject| subject.len() <= SUBJECT_WIDTH).unwrap_or_else(|| naming(1))
    }

    fn change_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        // A project's newest version has two entries, which need one list.
        let mut shown_lists = HashSet::new();
        for Entry { change, name, detail } in &self.entries {
            let detail = detail.as_ref().map_or(String::new(), |text| format!(": {text}"));
            let line = format!("- {} {name}{detail}", verb(*change));
            match self.comparisons.get(name) {
                Some(Comparison { tally, first_changes }) if *change != Change::Mend && !first_changes.is_empty() => {
                    lines.push(format!("{line}; {tally}"));
                    if shown_lists.insert(first_changes) {
                        lines.extend(first_changes.iter().map(|line| format!("  - {line}")));
                    }
                }
                _ => lines.push(line),
            }
        }
        lines
    }

    /// The commit message.
    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines = self.change_lines();
        lines.extend(self.kept.iter().map(|name| format!("- Keep {name}, which the config no longer names")));
        if self.kept_pins > 0 {
            lines.push(format!("- Keep {} that the config no longer takes", count(self.kept_pins, "pinned version")));
        }
        lines.extend(self.drifted.iter().map(|(name, what)| format!("- Keep {name}, whose tag {what}")));
        lines.extend(
            self.held_back.iter().map(|(name, lost)| format!("- Keep {name}, which has lost {}", lost.join(", "))),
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
    let files: HashSet<&str> = defined.iter().map(|report| report.root.file.as_str()).collect();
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
        let mut summary = Summary::default();
        summary.add(Some(Change::Update), "CRDs widgets", Some("2 kinds".to_owned()));
        (10..40).for_each(|minor| summary.add(Some(Change::Add), format!("v1.{minor}.0"), None));
        let lines = summary.lines();
        assert_eq!(lines[0], "Add v1.10.0, v1.11.0, v1.12.0, v1.13.0, v1.14.0, v1.15.0 and 24 more");
        assert_eq!(lines[1..3], ["", "- Update CRDs widgets: 2 kinds"]);
        assert_eq!(lines.len(), 33);
    }
}
