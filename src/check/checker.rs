//! Takes each file through the three steps of a check: parse it, validate its objects, and locate the findings.
//!
//! Files are read a piece at a time, so memory does not grow with the size of the input.

use rayon::prelude::*;

use super::finding::{Finding, NotChecked, Reason, Report};
use super::kinds::Kinds;
use super::locate::Locator;
use super::validator::{Loaded, Validator};
use super::{rule_ids, type_meta};
use crate::error::{Position, Warn};
use crate::overlay::Overlays;
use crate::read::manifests::{self, ParsedDocument, kustomization};
use crate::read::{Problem, yaml};
use crate::source::stream::{Opened, Origin, Piece, Stream};
use crate::validate::Diagnostic;

impl Validator {
    pub(crate) fn check(&self, manifests: Opened, warn: Warn) -> Report {
        let Loaded { overlays, models, .. } = self.loaded();
        let mut report = self.with_kinds(|kinds| {
            manifests
                .streams
                .par_iter()
                .map(|stream| check_stream(kinds, stream))
                .reduce(Report::default, Report::followed_by)
        });
        report.fold_shared_causes();
        report.summary.release = models.release.to_string();
        report.summary.excluded_files = manifests.excluded.len();
        report
            .not_checked
            .extend(manifests.excluded.into_iter().map(|file| NotChecked { file, reason: Reason::Excluded }));
        report.rule_descriptions = rule_ids::describe(&report.findings, overlays);
        if report.summary.unknown_objects > 0 {
            models.unreadable_crds.iter().for_each(|error| warn(&error.to_string()));
        }
        if report.summary.objects == 0 && report.findings.is_empty() {
            warn("no object was found, so nothing was checked");
        }
        report
    }
}

const CR_SEPARATOR: &str = "lines end in CR alone, so kubectl does not see the `---` lines; save it with LF line ends";
const NO_OBJECTS: &str = "it holds no object; did the command that made it fail?";
const STRAY: &str =
    "this document has no apiVersion and kind, so kubectl refuses it; remove it, or the `---` before it";

/// What one document of a file has turned out to be.
enum Outcome {
    Checked(Box<Report>),
    /// Data that is no manifest, with its first line.
    Other(u64),
    Empty,
}

/// What is known of a file so far.
struct FileCheck<'c> {
    stream: &'c Stream,
    report: Report,
    has_manifest: bool,
    /// The first line of each document that is no manifest. Whether that is an error depends on the rest of the file.
    other_documents: Vec<u64>,
}

fn check_stream(kinds: &Kinds, stream: &Stream) -> Report {
    let mut file = FileCheck { stream, report: Report::default(), has_manifest: false, other_documents: Vec::new() };
    for piece in stream.pieces() {
        match piece {
            Ok(piece) => file.check_piece(kinds, &piece),
            Err(error) => file.add_error(error.position().map_or(1, |at| at.line), "input/unreadable", error.cause()),
        }
    }
    file.finish(kinds.overlays)
}

impl FileCheck<'_> {
    fn check_piece(&mut self, kinds: &Kinds, piece: &Piece) {
        let check = |parsed: ParsedDocument| check_document(kinds, self.stream, piece, &parsed);
        for outcome in manifests::documents(&piece.document, |_| true, check) {
            match outcome {
                Outcome::Checked(found) => {
                    self.report = std::mem::take(&mut self.report).followed_by(*found);
                    self.has_manifest = true;
                }
                Outcome::Other(line) => self.other_documents.push(piece.lines_before + line),
                Outcome::Empty => {}
            }
        }
        if self.report.summary.objects > 0 && hides_documents(piece) {
            self.add_error(piece.lines_before + 1, "input/syntax", CR_SEPARATOR);
        }
    }

    fn add_error(&mut self, line: u64, rule: &str, message: &str) {
        self.report.add(Finding::new(
            &self.stream.name,
            Position::line(line),
            Diagnostic::error(Vec::new(), rule, message),
        ));
    }

    fn finish(mut self, overlays: &Overlays) -> Report {
        let (has_objects, has_findings) = (self.report.summary.objects > 0, !self.report.findings.is_empty());
        // kustomize reads only the first document of its file.
        let may_hold_others = kustomization::has_its_name(&self.stream.name) || overlays.skips("kind/missing");
        if self.stream.origin == Origin::Piped && !has_objects && !has_findings && !overlays.skips("input/no-objects") {
            self.add_error(1, "input/no-objects", NO_OBJECTS);
        } else if !self.has_manifest && !has_findings {
            self.report.summary.other_files = 1;
            self.report.not_checked.push(NotChecked { file: self.stream.name.clone(), reason: Reason::NoManifest });
        } else if has_objects && !may_hold_others {
            for line in std::mem::take(&mut self.other_documents) {
                self.add_error(line, "kind/missing", STRAY);
            }
        } else {
            self.report.summary.other_documents = self.other_documents.len();
        }
        self.report.summary.files = 1;
        self.report.findings.sort_by_key(|finding| (finding.line, finding.column, finding.severity));
        self.report
    }
}

/// kubectl's YAML parser takes a CR for a line end, but the code that splits a file into documents does not.
fn hides_documents(Piece { document, has_separator_with_cr, .. }: &Piece) -> bool {
    *has_separator_with_cr && (document.text.starts_with("---") || yaml::split(&document.text).len() > 1)
}

fn check_document(kinds: &Kinds, stream: &Stream, piece: &Piece, parsed: &ParsedDocument) -> Outcome {
    // Dot-folders are full of other tools' settings, such as JSON with comments.
    let is_foreign = || stream.origin == Origin::Hidden && !parsed.text().to_lowercase().contains("apiversion");
    let has_error = parsed.errors().next().is_some();
    if parsed.objects.is_empty() && parsed.lists.is_empty() && !has_error {
        return Outcome::Empty;
    } else if !parsed.has_manifest() && (!has_error || is_foreign()) {
        return Outcome::Other(parsed.first_line());
    }

    let (mut report, mut diagnostics) = (Report::default(), Vec::new());
    // After a syntax error the objects are not what their author meant, and may be a mix of two.
    if !has_error {
        for list in &parsed.lists {
            let diagnostic = type_meta::check_list(list).filter(|diagnostic| !kinds.overlays.skips(&diagnostic.rule));
            diagnostics.extend(diagnostic.map(|diagnostic| (list, vec![diagnostic])));
        }
        for object in &parsed.objects {
            let verdict = kinds.validate(&object.value);
            report.summary.objects += 1;
            report.summary.unknown_objects += usize::from(!verdict.has_schema);
            diagnostics.extend((!verdict.diagnostics.is_empty()).then_some((object, verdict.diagnostics)));
        }
    }

    let is_shown = |problem: &Problem| !problem.is_warning() || !kinds.overlays.skips("input/key");
    let problems: Vec<_> = parsed.problems.iter().filter(|found| is_shown(&found.problem)).collect();
    if !diagnostics.is_empty() || !problems.is_empty() {
        let locator = Locator::new(&stream.name, piece.lines_before, parsed);
        let in_text =
            problems.iter().map(|found| locator.at_position(found.position, syntax_diagnostic(&found.problem)));
        let in_objects =
            diagnostics.into_iter().flat_map(|(object, diagnostics)| locator.in_object(object, diagnostics));
        in_text.chain(in_objects).for_each(|finding| report.add(finding));
    }
    Outcome::Checked(Box::new(report))
}

fn syntax_diagnostic(problem: &Problem) -> Diagnostic {
    match problem {
        Problem::Template => {
            let message = "this is a template; render it first, as in `helm template CHART | kubeschema check -`";
            Diagnostic::error(Vec::new(), "input/template", message)
        }
        _ if problem.is_warning() => Diagnostic::warning(Vec::new(), "input/key", problem.to_string()),
        _ => Diagnostic::error(Vec::new(), "input/syntax", problem.to_string()),
    }
}
