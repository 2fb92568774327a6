//! Takes each file through the three steps of a check: parse it, validate its objects, and locate the findings.
//!
//! Files are read a piece at a time, so memory does not grow with the size of the input.

use rayon::prelude::*;

use super::finding::{Finding, NotChecked, Reason, Report};
use super::kinds::Kinds;
use super::locate::Locator;
use super::type_meta;
use crate::error::Position;
use crate::read::manifests::{self, ParsedDocument, kustomization};
use crate::read::{Problem, yaml};
use crate::source::stream::{Origin, Piece, Stream};
use crate::validate::Diagnostic;

pub(super) fn check(kinds: &Kinds, streams: &[Stream]) -> Report {
    streams.par_iter().map(|stream| check_stream(kinds, stream)).reduce(Report::default, Report::followed_by)
}

/// What one document of a file has turned out to be.
enum Outcome {
    Checked(Box<Report>),
    /// Data that is no manifest, with its first line.
    Other(u64),
    Empty,
}

fn check_stream(kinds: &Kinds, stream: &Stream) -> Report {
    let about_file = |position, rule, message: &str| {
        Finding::new(&stream.name, position, Diagnostic::error(Vec::new(), rule, message))
    };
    let (mut report, mut has_manifest, mut other_documents) = (Report::default(), false, Vec::new());
    for piece in stream.pieces() {
        let piece = match piece {
            Ok(piece) => piece,
            Err(error) => {
                report.add(about_file(
                    error.position().unwrap_or(Position::line(1)),
                    "input/unreadable",
                    error.cause(),
                ));
                continue;
            }
        };
        for outcome in
            manifests::documents(&piece.document, |_| true, |parsed| check_document(kinds, stream, &piece, &parsed))
        {
            match outcome {
                Outcome::Checked(found) => (report, has_manifest) = (report.followed_by(*found), true),
                Outcome::Other(line) => other_documents.push(piece.lines_before + line),
                Outcome::Empty => {}
            }
        }
        if report.summary.objects > 0 && hides_documents(&piece) {
            let message =
                "lines end in CR alone, so kubectl does not see the `---` lines; save the file with LF line ends";
            report.add(about_file(Position::line(piece.lines_before + 1), "input/syntax", message));
        }
    }

    if stream.origin == Origin::Piped
        && report.summary.objects == 0
        && report.findings.is_empty()
        && !kinds.overlays.skips("input/no-objects")
    {
        report.add(about_file(
            Position::line(1),
            "input/no-objects",
            "it holds no object; did the command that made it fail?",
        ));
    } else if !has_manifest && report.findings.is_empty() {
        report.summary.other_files = 1;
        report.not_checked.push(NotChecked { file: stream.name.clone(), reason: Reason::NoManifest });
    } else if report.summary.objects == 0
        || kustomization::has_its_name(&stream.name)
        || kinds.overlays.skips("kind/missing")
    {
        // kustomize reads only the first document of its file.
        report.summary.other_documents = other_documents.len();
    } else {
        let message =
            "this document has no apiVersion and kind, so kubectl refuses it; remove it, or the `---` before it";
        other_documents
            .into_iter()
            .for_each(|line| report.add(about_file(Position::line(line), "kind/missing", message)));
    }
    report.summary.files = 1;
    report.findings.sort_by_key(|finding| (finding.line, finding.column, finding.severity));
    report
}

/// kubectl's YAML parser takes a CR for a line end, but the code that splits a file into documents does not.
fn hides_documents(Piece { document, has_separator_with_cr, .. }: &Piece) -> bool {
    *has_separator_with_cr && (document.text.starts_with("---") || yaml::split(&document.text).len() > 1)
}

fn check_document(kinds: &Kinds, stream: &Stream, piece: &Piece, parsed: &ParsedDocument) -> Outcome {
    // Dot-folders are full of other tools' settings, such as JSON with comments.
    let is_foreign = || stream.origin == Origin::Hidden && !parsed.text().to_lowercase().contains("apiversion");
    let has_error = parsed.errors().next().is_some();
    if !parsed.has_manifest() && (!has_error || is_foreign()) {
        return parsed
            .objects
            .first()
            .or(parsed.lists.first())
            .map_or(Outcome::Empty, |other| Outcome::Other(other.place.line));
    }

    let (mut report, mut diagnostics) = (Report::default(), Vec::new());
    // After a syntax error the objects are not what their author meant, and may be a mix of two.
    if !has_error {
        for list in &parsed.lists {
            diagnostics.extend(
                type_meta::check_list(list)
                    .filter(|diagnostic| !kinds.overlays.skips(&diagnostic.rule))
                    .map(|diagnostic| (list, vec![diagnostic])),
            );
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
