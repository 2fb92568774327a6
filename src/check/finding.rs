//! The results of a check. Their JSON keys are part of the documented output.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;
use serde_json::Value;

use crate::error::Position;
use crate::read::manifests::kustomization;
use crate::render::Cause;
use crate::unknown;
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
    /// The files that have led to it, such as a Flux Kustomization's and then a template.
    pub via: Vec<String>,
    #[serde(skip)]
    pub subject: Subject,
    /// Whether what is written at its place is the cause, whichever fields that has gone into.
    #[serde(skip)]
    pub is_at_cause: bool,
    /// Of the findings that have the same, only the first is shown.
    #[serde(skip)]
    pub shared_cause: Option<String>,
}

/// The object that a finding is about.
#[derive(Debug, Clone, Default)]
pub(crate) struct Subject {
    pub group: String,
    pub kind: String,
    pub name: String,
}

impl Subject {
    pub(super) fn of(object: &Value) -> Self {
        let text = |value: &Value| unknown::unmarked(value.as_str().unwrap_or_default());
        let name = ["name", "generateName"]
            .into_iter()
            .find_map(|field| object["metadata"].get(field).filter(|name| name.is_string()));
        let group = text(&object["apiVersion"]).split_once('/').map(|(group, _)| group.to_owned()).unwrap_or_default();
        Self { group, kind: text(&object["kind"]), name: name.map(text).unwrap_or_default() }
    }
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
    /// Findings that the config's `ignore` has accepted.
    pub ignored: usize,
    pub rendered_targets: usize,
    /// The targets that were not rendered, or only in part, by the cause.
    pub unrendered_targets: BTreeMap<Cause, usize>,
    /// The earlier state, as the user has named it.
    pub base: Option<String>,
    /// Objects that differ from their partners there.
    pub changed_objects: usize,
    /// Objects that have no partner there. Without an earlier state, all are.
    pub new_objects: usize,
}

impl Summary {
    pub(super) fn count_change(&mut self, object: &Value, earlier: Option<&Value>) {
        // A kustomization, for one, has no metadata, and is never created.
        self.new_objects += usize::from(earlier.is_none() && object["metadata"].is_object());
        self.changed_objects +=
            usize::from(earlier.is_some_and(|earlier| !std::ptr::eq(earlier, object) && earlier != object));
    }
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
            path: unknown::unmarked(&diagnostic.path()),
            shared_cause: diagnostic.shared_cause(),
            message: diagnostic.message(),
            rule: diagnostic.rule,
            object: None,
            snippet: Snippet::default(),
            via: Vec::new(),
            subject: Subject::default(),
            is_at_cause: false,
        }
    }

    pub(super) fn name_subject(&mut self, subject: Subject) {
        let name = format!("{:.100} {:.260}", subject.kind, subject.name);
        (self.object, self.subject) = (Some(name.trim().to_owned()).filter(|name| !name.is_empty()), subject);
    }

    /// Whether kustomize or helm cannot read a file with this finding either.
    pub(super) fn stops_renderers(&self) -> bool {
        let is_about_identity =
            ["input/", "kind/missing", "kind/list"].iter().any(|start| self.rule.starts_with(start))
                || self.path == "metadata.name";
        self.severity == Severity::Error && (is_about_identity || self.subject.group == kustomization::GROUP)
    }

    pub(crate) fn leaves_objects_unchecked(&self) -> bool {
        self.severity == Severity::Error && ["input/", "render/"].iter().any(|start| self.rule.starts_with(start))
    }

    pub(super) fn level(&self) -> &'static str {
        if self.severity == Severity::Error { "error" } else { "warning" }
    }

    /// The message, after the path that it is about.
    pub(super) fn statement(&self) -> String {
        if self.path.is_empty() { self.message.clone() } else { format!("{}: {}", self.path, self.message) }
    }

    /// With the object and the way to it, for a format that has no other room for them.
    pub(super) fn statement_in_full(&self) -> String {
        let via = if self.via.is_empty() { String::new() } else { format!(" (via {})", self.via.join(" > ")) };
        self.object.iter().cloned().chain([self.statement()]).collect::<Vec<_>>().join(": ") + &via
    }
}

impl Report {
    /// One cause is one finding, however many targets and objects share it.
    pub(super) fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        self.findings.retain(|Finding { file, line, column, rule, message, path, is_at_cause, .. }| {
            seen.insert(format!("{file}:{line}:{column} {rule} {message} {}", if *is_at_cause { "" } else { path }))
        });
    }

    /// Keeps the findings that another report of the same files does not have. A rule of a CRD may have another number
    /// there, or other words.
    pub(crate) fn keep_those_not_in(&mut self, other: &Self) {
        fn keys(finding: &Finding) -> [(&str, u64, u64, &str, Severity, &str); 2] {
            let Finding { file, line, column, path, severity, .. } = finding;
            [&finding.rule, &finding.message].map(|what| (&**file, *line, *column, &**path, *severity, &**what))
        }

        let known: HashSet<_> = other.findings.iter().flat_map(keys).collect();
        self.findings.retain(|finding| !keys(finding).iter().any(|key| known.contains(key)));
    }

    /// Keeps the first finding of each shared cause, which then counts the others, and counts what is left.
    pub(crate) fn conclude(&mut self) {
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
            }
        }
        self.summary.errors = self.findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        self.summary.warnings = self.findings.len() - self.summary.errors;
    }

    pub(super) fn followed_by(mut self, later: Self) -> Self {
        self.findings.extend(later.findings);
        self.not_checked.extend(later.not_checked);
        let (sum, more) = (&mut self.summary, later.summary);
        sum.files += more.files;
        sum.objects += more.objects;
        sum.unknown_objects += more.unknown_objects;
        sum.changed_objects += more.changed_objects;
        sum.new_objects += more.new_objects;
        sum.other_files += more.other_files;
        sum.other_documents += more.other_documents;
        self
    }
}
