//! Takes each file through the three steps of a check: parse it, validate its objects, and locate the findings.
//!
//! Files are read a piece at a time, so memory does not grow with the size of the input.

use rayon::prelude::*;

use super::finding::{Finding, Report};
use super::kinds::Kinds;
use super::locate::Locator;
use crate::error::{Error, Position};
use crate::judge::{Fault, Severity};
use crate::read::Problem;
use crate::read::manifests::{self, ParsedDocument, is_manifest};
use crate::source::stream::{Piece, Stream};

pub(super) fn check(kinds: &Kinds, streams: &[Stream]) -> Report {
    streams.par_iter().map(|stream| check_stream(kinds, stream)).reduce(Report::default, Report::followed_by)
}

fn check_stream(kinds: &Kinds, stream: &Stream) -> Report {
    let mut report = Report::default();
    for piece in stream.pieces() {
        match piece {
            Ok(piece) => {
                let parts =
                    manifests::documents(&piece.document, |_| true, |parsed| check_document(kinds, &piece, &parsed));
                report = parts.into_iter().fold(report, Report::followed_by);
            }
            Err(error) => report.add(unreadable(stream, &error)),
        }
    }
    report.findings.sort_by_key(|finding| (finding.line, finding.column, finding.severity));
    report.summary.files = 1;
    if report.summary.objects == 0 && report.findings.is_empty() {
        (report.summary.other_files, report.summary.other_documents) = (1, 0);
    }
    report
}

fn check_document(kinds: &Kinds, piece: &Piece, parsed: &ParsedDocument) -> Report {
    let mut report = Report::default();
    let mut faults = Vec::new();
    // After a syntax error the objects are not what their author meant, and may be a mix of two.
    for object in parsed.objects.iter().filter(|_| parsed.errors().next().is_none()) {
        if !is_manifest(&object.value) {
            report.summary.other_documents += 1;
            continue;
        }
        let verdict = kinds.validate(&object.value);
        report.summary.objects += 1;
        report.summary.unknown_objects += usize::from(!verdict.has_schema);
        faults.extend((!verdict.faults.is_empty()).then_some((object, verdict.faults)));
    }
    let shows_warnings = parsed.has_manifest() && !kinds.overlays.skips("input/key");
    let problems: Vec<_> =
        parsed.problems.iter().filter(|found| shows_warnings || !found.problem.is_warning()).collect();
    if !faults.is_empty() || !problems.is_empty() {
        let locator = Locator::new(&piece.document.name, piece.lines_before, parsed);
        let in_text = problems.iter().map(|found| locator.at_position(found.position, syntax_fault(&found.problem)));
        let in_objects = faults.into_iter().flat_map(|(object, faults)| locator.in_object(object, faults));
        in_text.chain(in_objects).for_each(|finding| report.add(finding));
    }
    report
}

fn syntax_fault(problem: &Problem) -> Fault {
    match problem {
        Problem::Template => {
            let message = "this is a template; render it first, as in `helm template CHART | kubeschema check -`";
            Fault::error(Vec::new(), "input/template", message)
        }
        _ if problem.is_warning() => {
            Fault { severity: Severity::Warning, ..Fault::error(Vec::new(), "input/key", problem.to_string()) }
        }
        _ => Fault::error(Vec::new(), "input/syntax", problem.to_string()),
    }
}

fn unreadable(stream: &Stream, error: &Error) -> Finding {
    let position = error.position().unwrap_or(Position::line(1));
    Finding::new(&stream.name, position, Fault::error(Vec::new(), "input/unreadable", error.cause()))
}
