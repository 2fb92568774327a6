//! Turns what is wrong with a document into findings, each with its line, its column and a snippet of the source.
//!
//! This is the only place that copies source text into a finding. A snippet is cut to the text of the object that
//! the finding is about, and an object that may be a Secret has none.

use std::ops::Range;
use std::rc::Rc;

use super::finding::{Finding, Snippet, Subject};
use crate::error::Position;
use crate::read::manifests::secrets::may_be_secret;
use crate::read::manifests::source_map::{SourceMap, Span};
use crate::read::manifests::{Object, ParsedDocument};
use crate::render::{Certainty, Place, Query, piped};
use crate::validate::Diagnostic;

/// The most characters to show on each side of the column.
const BEFORE: usize = 80;
const AFTER: usize = 120;

pub(super) struct Locator<'d> {
    file: &'d str,
    /// The lines of the file before the piece that the document was parsed from.
    lines_before: u64,
    document: &'d ParsedDocument<'d>,
    map: Option<Rc<SourceMap>>,
}

/// The object that a finding is about.
#[derive(Default)]
struct Owner {
    subject: Subject,
    /// The bytes of the document that a snippet may show.
    quotable: Range<usize>,
}

impl<'d> Locator<'d> {
    pub(super) fn new(file: &'d str, lines_before: u64, document: &'d ParsedDocument<'d>) -> Self {
        Self { file, lines_before, document, map: document.source_map() }
    }

    /// For what the validator has found in an object.
    pub(super) fn in_object(&self, object: &Object, diagnostics: Vec<Diagnostic>, is_piped: bool) -> Vec<Finding> {
        let (node, owner) = (self.node_of(object), self.owner(object));
        let locate = |diagnostic: Diagnostic| {
            let query = Query { path: &diagnostic.path.0, is_about_key: diagnostic.is_about_key, ..Query::default() };
            let traced = is_piped.then(|| piped::trace(self.document.text(), &object.value, query)).flatten();
            let span = match node {
                Some(node) => node.span(&diagnostic.path.0, diagnostic.is_about_key),
                None => self.document.span_at(Position::line(object.place.line)),
            };
            let in_text = self.finding(diagnostic.clone(), &span, &owner);
            let mut finding = match traced {
                Some((_, Some(place))) => {
                    // What the rendered object keeps secret, so must its source.
                    let place = if owner.quotable.is_empty() { Place { quotable: 0..0, ..place } } else { place };
                    Finding { via: vec![format!("{}:{}", self.file, in_text.line)], ..at_place(&place, diagnostic) }
                }
                Some((source, None)) => Finding { via: vec![source], ..in_text },
                None => in_text,
            };
            finding.name_subject(owner.subject.clone());
            finding
        };
        diagnostics.into_iter().map(locate).collect()
    }

    /// For what the parser has found in the text.
    pub(super) fn at_position(&self, position: Position, diagnostic: Diagnostic) -> Finding {
        let span = self.document.span_at(position);
        let holds_it = |object: &&Object| {
            object.place.items.is_empty()
                || self.node_of(object).is_some_and(|node| node.extent.contains(&span.bytes.start))
        };
        let owner = match self.document.objects.iter().find(holds_it) {
            Some(object) if !diagnostic.is_error() => self.owner(object),
            _ if self.document.may_hold_secret() => Owner::default(),
            _ => Owner { subject: Subject::default(), quotable: 0..self.document.text().len() },
        };
        self.finding(diagnostic, &span, &owner)
    }

    fn node_of(&self, object: &Object) -> Option<&SourceMap> {
        self.map.as_ref()?.item(&object.place.items)
    }

    fn owner(&self, object: &Object) -> Owner {
        let (text, value) = (self.document.text(), &object.value);
        let extent = match self.node_of(object) {
            _ if object.place.items.is_empty() => 0..text.len(),
            node => node.map_or(0..0, |node| node.extent.clone()),
        };
        let quotable = if may_be_secret(value, &text[extent.clone()]) { 0..0 } else { extent };
        Owner { subject: Subject::of(value), quotable }
    }

    fn finding(&self, diagnostic: Diagnostic, span: &Span, owner: &Owner) -> Finding {
        let text = self.document.text();
        let marked = text[span.bytes.clone()].lines().next().unwrap_or_default();
        let mut finding =
            Finding::new(self.file, Position::new(span.line + self.lines_before, span.column), diagnostic);
        finding.end_column = span.column + marked.chars().count().max(1) as u64;
        finding.name_subject(owner.subject.clone());
        quote(&mut finding, text, &owner.quotable, span.bytes.start);
        if marked.contains("{{") && !finding.snippet.text.is_empty() {
            finding.message.push_str("; if this is a template, render it first");
        }
        finding
    }
}

/// For what has been traced from a rendered object, or found while rendering.
pub(super) fn at_place(place: &Place, diagnostic: Diagnostic) -> Finding {
    let text = &place.file.text;
    let mut finding = Finding::new(&place.file.name, Position::new(place.line, place.column), diagnostic);
    finding.end_column = place.column + place.width as u64;
    finding.is_at_cause = place.certainty == Certainty::Written;
    let line_start: usize = text.split_inclusive('\n').take(place.line as usize - 1).map(str::len).sum();
    let before = text[line_start..].chars().take(place.column as usize - 1).take_while(|letter| *letter != '\n');
    quote(&mut finding, text, &place.quotable, line_start + before.map(char::len_utf8).sum::<usize>());
    finding
}

fn quote(finding: &mut Finding, text: &str, quotable: &Range<usize>, offset: usize) {
    if quotable.contains(&offset) {
        finding.snippet = snippet(text, quotable, offset, (finding.end_column - finding.column) as usize);
    }
}

/// The line around an offset. It reads no more than it shows, so many findings on one long line stay cheap.
fn snippet(text: &str, quotable: &Range<usize>, offset: usize, width: usize) -> Snippet {
    // The indentation and the dash before a List's item are nobody's secret.
    let is_shown = |(at, letter): &(usize, char)| *letter != '\n' && (*at >= quotable.start || " -".contains(*letter));
    let first = text[..offset].char_indices().rev().take(BEFORE).take_while(is_shown).last();
    let before = &text[first.map_or(offset, |(at, _)| at)..offset];
    let after: String = text[offset..quotable.end].chars().take(AFTER).take_while(|letter| *letter != '\n').collect();
    let start = before.chars().count();
    Snippet { marked: start..start + width.min(after.chars().count()).max(1), text: format!("{before}{after}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_around_the_column_and_to_the_object() {
        let text = format!("a: 1\n{}key{}\n", "é".repeat(500), "x".repeat(500));
        let cut = snippet(&text, &(0..text.len()), 1005, 3);
        assert_eq!((cut.text.chars().count(), cut.marked), (BEFORE + AFTER, BEFORE..BEFORE + 3));
        assert_eq!(snippet(&text, &(1003..1009), 1005, 3).text, "ékeyx");
    }
}
