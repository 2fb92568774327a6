//! Finds the line and column of each key and value. This is done only for a document that has a finding.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use serde_saphyr::granit_parser::{Event, Parser, StrInput};

use super::ParsedDocument;
use crate::error::Position;
use crate::field_path::Step;
use crate::read::yaml;

/// A stretch of a document's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Span {
    /// In the file, from 1.
    pub line: u64,
    /// From 1, in characters.
    pub column: u64,
    /// Within `ParsedDocument::text`.
    pub bytes: Range<usize>,
}

/// Where a value stands, and the values inside it.
pub(crate) struct SourceMap {
    /// Of a scalar, or else of a list's first token or a map's first key.
    span: Span,
    /// All of its text.
    pub extent: Range<usize>,
    is_scalar: bool,
    items: Vec<Rc<SourceMap>>,
    /// Each with the span of its key.
    entries: HashMap<String, (Span, Rc<SourceMap>)>,
}

impl ParsedDocument<'_> {
    /// A document with objects has parsed, and so is within the limits. JSON is YAML too.
    pub(crate) fn source_map(&self) -> Option<Rc<SourceMap>> {
        self.objects.first().or(self.lists.first())?;
        // YAML has no lone surrogates. The text keeps its length.
        let text = self.text().replace("\\ud", "\\u0").replace("\\uD", "\\u0");
        let (lines_before, indent) = (self.chunk.lines_before, self.indent());
        let mut reader = Reader { parser: yaml::parser(&text), lines_before, indent, anchors: HashMap::new(), end: 0 };
        let (event, span) = std::iter::from_fn(|| reader.next()).find(|(event, _)| event.is_node())?;
        Some(reader.node(&event, span))
    }

    /// The one character at a position of the file.
    pub(crate) fn span_at(&self, position: Position) -> Span {
        let (line, column) = (position.line.max(1), position.column.unwrap_or(1).max(1));
        let lines_above = line.saturating_sub(self.chunk.lines_before + 1) as usize;
        let line_start: usize = self.text().split_inclusive('\n').take(lines_above).map(str::len).sum();
        let skipped = (column - 1).saturating_sub(if lines_above == 0 { self.indent() } else { 0 });
        let letters = self.text()[line_start..].chars().take_while(|letter| *letter != '\n');
        let start = line_start + letters.take(skipped as usize).map(char::len_utf8).sum::<usize>();
        Span { line, column, bytes: start..self.text().ceil_char_boundary(start + 1) }
    }

    /// A JSON document may start in the middle of a line.
    fn indent(&self) -> u64 {
        self.before.rsplit('\n').next().unwrap_or_default().chars().count() as u64
    }
}

impl SourceMap {
    /// The object at these positions of nested Lists.
    pub(crate) fn item(&self, positions: &[usize]) -> Option<&Self> {
        positions.iter().try_fold(self, |outer, position| {
            let list = outer.entries.get("items").map_or(outer, |(_, list)| list);
            list.items.get(*position).map(|item| &**item)
        })
    }

    /// A scalar is shown itself, and anything larger by its key. A path that leads nowhere stops at what is there.
    pub(crate) fn span(&self, path: &[Step], wants_key: bool) -> Span {
        let (mut here, mut label) = (self, &self.span);
        for key in path {
            let next = match key {
                Step::Field(name) | Step::Key(name) => here.entries.get(name).map(|(key, value)| (value, key)),
                Step::Item(index) => here.items.get(*index).map(|item| (item, &item.span)),
            };
            let Some(next) = next else { return label.clone() };
            (here, label) = (next.0, next.1);
        }
        let shows_value = here.is_scalar && !here.span.bytes.is_empty() && here.span.line == label.line && !wants_key;
        if shows_value { here.span.clone() } else { label.clone() }
    }
}

struct Reader<'t> {
    parser: Parser<'t, StrInput<'t>>,
    lines_before: u64,
    indent: u64,
    anchors: HashMap<usize, Rc<SourceMap>>,
    /// Where the latest event ends.
    end: usize,
}

impl<'t> Reader<'t> {
    /// At an error the text ends, and what was read so far stands.
    fn next(&mut self) -> Option<(Event<'t>, Span)> {
        let (event, span) = self.parser.next_event()?.ok()?;
        let (line, indent) = (span.start.line() as u64, if span.start.line() == 1 { self.indent } else { 0 });
        let bytes = span.start.byte_offset()?..span.end.byte_offset()?;
        self.end = bytes.end;
        Some((event, Span { line: self.lines_before + line, column: indent + span.start.col() as u64 + 1, bytes }))
    }

    fn child(&mut self) -> Option<Rc<SourceMap>> {
        self.next().filter(|(event, _)| event.is_node()).map(|(event, span)| self.node(&event, span))
    }

    fn node(&mut self, event: &Event, span: Span) -> Rc<SourceMap> {
        let (extent, is_scalar) = (span.bytes.clone(), matches!(event, Event::Scalar { .. }));
        let mut node = SourceMap { span, extent, is_scalar, items: Vec::new(), entries: HashMap::new() };
        match event {
            Event::Alias { anchor_id, .. } if let Some(anchored) = self.anchors.get(anchor_id) => {
                return Rc::clone(anchored);
            }
            Event::SequenceStart { .. } => node.items.extend(std::iter::from_fn(|| self.child())),
            Event::MappingStart { .. } => self.entries(&mut node),
            _ => {}
        }
        node.extent.end = self.end.max(node.extent.start);
        let node = Rc::new(node);
        self.anchors.extend(event.anchor_id().map(|anchor| (anchor, Rc::clone(&node))));
        node
    }

    /// As in the value, the last entry for a key wins, and of a list of maps to merge the first.
    fn entries(&mut self, map: &mut SourceMap) {
        while let Some((event, span)) = self.next().filter(|(event, _)| event.is_node()) {
            self.node(&event, span.clone());
            let Some(value) = self.child() else { return };
            if map.entries.is_empty() {
                map.span = span.clone();
            }
            if yaml::is_merge_key(&event) {
                let sources = value.items.iter().rev().chain([&value]);
                map.entries.extend(sources.flat_map(|source| source.entries.clone()));
            } else if let Some(key) = yaml::key_of(&event) {
                map.entries.insert(key, (span, value));
            }
        }
    }
}
