//! Takes streams through reading and judging, a piece at a time, and gives each fault its place in the text.

use rayon::prelude::*;
use serde_json::Value;

use super::finding::{Finding, Report};
use super::kinds::Kinds;
use super::snippet::Cursor;
use crate::error::Error;
use crate::judge::{Fault, Severity, Step, path_text};
use crate::model::KindName;
use crate::read::manifests::{self, Object, Place, TEMPLATE, Unreadable};
use crate::read::source_map::{Key, Outline, Spot};
use crate::source::stream::{Piece, Stream};

pub(crate) struct Checker<'m> {
    pub kinds: Kinds<'m>,
    pub allows_unknown_kinds: bool,
}

/// What one document, or one item of a list, has given.
#[derive(Default)]
struct Judged {
    /// Unless it is no manifest.
    name: Option<String>,
    is_unknown: bool,
    /// Its source is not shown, since findings end up in the logs of CI.
    is_secret: bool,
    place: Option<Place>,
    faults: Vec<Fault>,
    /// The reader's complaints, which know their own places.
    complaints: Vec<(Spot, Fault)>,
}

impl Checker<'_> {
    pub(crate) fn check(&self, streams: &[Stream]) -> Report {
        streams.par_iter().map(|stream| self.check_stream(stream)).reduce(Report::default, Report::followed_by)
    }

    /// Nothing, if the value is no manifest.
    pub(crate) fn faults(&self, object: &Value) -> Option<Vec<Fault>> {
        let has = |field: &str| object.get(field).is_some();
        // A chart's values may have a `kind`, and its Chart.yaml has an `apiVersion`.
        if usize::from(has("apiVersion")) + usize::from(has("kind")) + usize::from(object["metadata"].is_object()) < 2 {
            return None;
        }
        let text = |field: &str| object[field].as_str().filter(|text| !text.is_empty());
        let Some((api_version, kind)) = text("apiVersion").zip(text("kind")) else {
            let field = if text("apiVersion").is_none() { "apiVersion" } else { "kind" };
            let message = if has(field) { "must be a name" } else { "is missing" };
            return Some(vec![Fault::error(vec![Step::Field(field.into())], "kind/missing", message)]);
        };
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let name = KindName { group: group.into(), version: version.into(), kind: kind.into() };
        Some(match self.kinds.faults(&name, object) {
            Some(Ok(faults)) => faults,
            Some(Err(unusable)) => {
                vec![Fault::error(Vec::new(), "kind/unusable", format!("its schema cannot be used: {unusable}"))]
            }
            None if kind == "List" && object["items"].is_null() => Vec::new(),
            None => vec![self.kinds.unknown(&name, self.allows_unknown_kinds)],
        })
    }

    fn check_stream(&self, stream: &Stream) -> Report {
        let of_piece = |piece: Result<Piece, Error>| match piece {
            Ok(piece) => self.check_piece(&piece),
            Err(error) => {
                let (mut report, (spot, fault)) =
                    (Report::default(), complaint(&error, "input/unreadable", Severity::Error));
                report.add(finding(&stream.name, spot, fault, None));
                report
            }
        };
        let mut report = stream.pieces().map(of_piece).fold(Report::default(), Report::followed_by);
        report.summary.files = 1;
        if report.summary.objects == 0 && report.findings.is_empty() {
            (report.summary.other_files, report.summary.other_documents) = (1, 0);
        }
        report
    }

    fn check_piece(&self, Piece { document, lines_before }: &Piece) -> Report {
        let all = manifests::objects(document, |object| object.map_or_else(unreadable, |object| self.judge(object)));
        let (mut report, mut placed) = (Report::default(), Vec::new());
        // The items of a list share one outline.
        let mut outline: Option<(usize, Outline)> = None;
        for judged in &all {
            report.summary.objects += usize::from(judged.name.is_some());
            report.summary.unknown_objects += usize::from(judged.is_unknown);
            report.summary.other_documents += usize::from(judged.name.is_none() && judged.complaints.is_empty());
            placed.extend(judged.complaints.iter().map(|(spot, fault)| (*spot, fault, judged)));
            let Some(place) = judged.place.as_ref().filter(|_| !judged.faults.is_empty()) else { continue };
            outline.take_if(|(start, _)| *start != place.bytes.start);
            let (_, outline) = outline.get_or_insert_with(|| (place.bytes.start, Outline::of(&document.text, place)));
            let spot_of =
                |fault: &Fault| outline.item(&place.items).spot(fault.path.iter().map(key), fault.is_about_key);
            placed.extend(judged.faults.iter().map(|fault| (spot_of(fault), fault, judged)));
        }
        placed.sort_by_key(|(spot, fault, _)| (spot.line, spot.column, fault.severity));
        let mut cursor = Cursor::new(&document.text);
        for (spot, fault, judged) in placed {
            let (snippet, marked) = if judged.is_secret { Default::default() } else { cursor.snippet(spot) };
            let spot = Spot { line: spot.line + lines_before, ..spot };
            let mut found =
                Finding { snippet, marked, ..finding(&document.name, spot, fault.clone(), judged.name.clone()) };
            if found
                .snippet
                .chars()
                .skip(found.marked.start)
                .take(found.marked.len())
                .collect::<String>()
                .contains("{{")
            {
                found.message.push_str("; if this is a template, render it first");
            }
            report.add(found);
        }
        report
    }

    fn judge(&self, Object { value, place, warnings }: Object) -> Judged {
        let Some(faults) = self.faults(&value) else { return Judged::default() };
        let name = [&value["metadata"]["name"], &value["metadata"]["generateName"]].into_iter().find_map(Value::as_str);
        let name = format!("{:.100} {:.260}", value["kind"].as_str().unwrap_or_default(), name.unwrap_or_default());
        let kept = warnings.iter().filter(|_| !self.kinds.overlays.skips("input/key"));
        Judged {
            name: Some(name.trim().to_owned()),
            is_unknown: faults.iter().any(|fault| fault.rule.starts_with("kind/")),
            is_secret: value["kind"] == "Secret",
            place: Some(place),
            faults,
            complaints: kept.map(|warning| complaint(warning, "input/key", Severity::Warning)).collect(),
        }
    }
}

fn unreadable(Unreadable { error, text }: Unreadable) -> Judged {
    let complaint = match complaint(&error, "input/syntax", Severity::Error) {
        (spot, fault) if fault.message == TEMPLATE => {
            let message = "this is a template; render it first, as in `helm template CHART | kubeschema check -`";
            (spot, Fault::error(Vec::new(), "input/template", message))
        }
        other => other,
    };
    let is_secret = text.lines().any(|line| line.contains("kind") && line.contains("Secret"));
    Judged { is_secret, complaints: vec![complaint], ..Judged::default() }
}

fn complaint(error: &Error, rule: &str, severity: Severity) -> (Spot, Fault) {
    let (line, column) = error.position().map_or((1, 1), |at| (at.line.max(1), at.column.unwrap_or(1).max(1)));
    (Spot { line, column, width: 1 }, Fault { severity, ..Fault::error(Vec::new(), rule, error.cause()) })
}

fn key(step: &Step) -> Key<'_> {
    match step {
        Step::Field(name) | Step::Key(name) => Key::Name(name),
        Step::Item(index) => Key::Index(*index),
    }
}

fn finding(file: &str, Spot { line, column, .. }: Spot, fault: Fault, object: Option<String>) -> Finding {
    let Fault { severity, path, rule, message, .. } = fault;
    let (file, path) = (file.to_owned(), path_text(&path));
    Finding { file, line, column, severity, path, rule, message, object, snippet: String::new(), marked: 0..0 }
}
