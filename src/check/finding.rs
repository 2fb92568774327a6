//! The results of a check. Their JSON keys are part of the documented output.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::error::Position;
use crate::validate::{Diagnostic, Severity};
use crate::words::count;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Finding {
    pub file: String,
    /// From 1.
    pub line: u64,
    /// From 1, in characters.
    pub column: u64,
    /// The column after the last character that is meant, on the same line.
    pub end_column: u64,
    pub severity: Severity,
    /// Within the object.
    pub path: String,
    pub rule: String,
    pub message: String,
    /// Such as `Deployment web`, unless the text could not be read as an object.
    pub object: Option<String>,
    #[serde(flatten)]
    pub snippet: Snippet,
    /// Of the findings that have the same, only the first is shown.
    #[serde(skip)]
    shared_cause: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Snippet {
    /// The line, or the part of a long one around the column. It is empty where a Secret may be.
    #[serde(rename = "snippet")]
    pub text: String,
    /// Which of its characters are meant.
    #[serde(skip)]
    pub marked: std::ops::Range<usize>,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    /// In the order of the input.
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    pub summary: Summary,
    /// By rule id.
    #[serde(skip)]
    pub rule_descriptions: BTreeMap<String, String>,
}

/// A file that was passed over.
#[derive(Debug, Serialize)]
pub(crate) struct NotChecked {
    pub file: String,
    pub reason: Reason,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reason {
    NoManifest,
    Excluded,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    /// The Kubernetes release that the objects were checked against, such as 1.34.
    pub release: String,
    pub files: usize,
    pub objects: usize,
    pub errors: usize,
    pub warnings: usize,
    /// Objects that could not be checked, for want of a schema.
    pub unknown_objects: usize,
    /// Files that hold no manifest.
    pub other_files: usize,
    /// Documents that are no manifests, in files that hold some, where that is no error.
    pub other_documents: usize,
    pub excluded_files: usize,
}

impl Finding {
    pub(super) fn new(file: &str, position: Position, diagnostic: Diagnostic) -> Self {
        let column = position.column.unwrap_or(1);
        Self {
            file: file.to_owned(),
            line: position.line,
            column,
            end_column: column + 1,
            severity: diagnostic.severity,
            path: diagnostic.path(),
            shared_cause: diagnostic.shared_cause(),
            message: diagnostic.message(),
            rule: diagnostic.rule,
            object: None,
            snippet: Snippet::default(),
        }
    }

    pub(super) fn level(&self) -> &'static str {
        if self.severity == Severity::Error { "error" } else { "warning" }
    }

    /// The message, after the path that it is about.
    pub(super) fn statement(&self) -> String {
        if self.path.is_empty() { self.message.clone() } else { format!("{}: {}", self.path, self.message) }
    }

    pub(super) fn statement_with_object(&self) -> String {
        self.object.iter().cloned().chain([self.statement()]).collect::<Vec<_>>().join(": ")
    }
}

impl Report {
    pub(super) fn add(&mut self, finding: Finding) {
        match finding.severity {
            Severity::Error => self.summary.errors += 1,
            Severity::Warning => self.summary.warnings += 1,
        }
        self.findings.push(finding);
    }

    /// Keeps the first warning of each shared cause, which then counts the others.
    pub(super) fn fold_shared_causes(&mut self) {
        let mut repeats: HashMap<String, usize> = HashMap::new();
        self.findings.retain(|finding| {
            finding
                .shared_cause
                .clone()
                .is_none_or(|cause| *repeats.entry(cause).and_modify(|count| *count += 1).or_default() == 0)
        });
        for finding in &mut self.findings {
            if let Some(others) = finding.shared_cause.as_ref().map(|cause| repeats[cause]).filter(|others| *others > 0)
            {
                finding.message.push_str(&format!(" (and for {})", count(others, "more object")));
                self.summary.warnings -= others;
            }
        }
    }

    pub(super) fn followed_by(mut self, later: Self) -> Self {
        later.findings.into_iter().for_each(|finding| self.add(finding));
        self.not_checked.extend(later.not_checked);
        let (sum, more) = (&mut self.summary, later.summary);
        sum.files += more.files;
        sum.objects += more.objects;
        sum.unknown_objects += more.unknown_objects;
        sum.other_files += more.other_files;
        sum.other_documents += more.other_documents;
        self
    }
}
