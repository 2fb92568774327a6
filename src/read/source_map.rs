//! Finds the line and column of each key and value. This is done only for a document that has a finding.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use serde_saphyr::granit_parser::{Event, Parser, Span, StrInput};

use super::manifests::Place;
use super::yaml::{self, Chunk};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spot {
    /// From 1.
    pub line: u64,
    /// From 1, in characters.
    pub column: u64,
    /// In characters. It may reach past the line.
    pub width: usize,
}

pub(crate) enum Key<'k> {
    Name(&'k str),
    Index(usize),
}

pub(crate) struct Outline {
    spot: Spot,
    is_scalar: bool,
    items: Vec<Rc<Outline>>,
    /// Each with the spot of its key.
    entries: HashMap<String, (Spot, Rc<Outline>)>,
}

impl Outline {
    /// Of the document that an object was read from, which is therefore within the limits. JSON is YAML too.
    pub(crate) fn of(stream: &str, place: &Place) -> Self {
        let text = &stream[place.bytes.clone()];
        let chunk = Chunk { text, lines_before: place.lines_before };
        let text = match text.starts_with('{') {
            // YAML has no surrogate pairs. The text keeps its length.
            true => Cow::Owned(text.replace("\\ud", "\\u0").replace("\\uD", "\\u0")),
            false => chunk.mended_text(),
        };
        let line_start = stream[..place.bytes.start].rfind('\n').map_or(0, |end| end + 1);
        let indent = stream[line_start..place.bytes.start].chars().count() as u64;
        let mut reader =
            Reader { parser: yaml::parser(&text), lines_before: place.lines_before, indent, anchors: HashMap::new() };
        let first = std::iter::from_fn(|| reader.next()).find(|(event, _)| event.is_node());
        let root = first.map(|(event, spot)| reader.node(&event, spot));
        drop(reader);
        root.and_then(Rc::into_inner).unwrap_or(Self::leaf(Spot { line: place.line, column: 1, width: 1 }))
    }

    fn leaf(spot: Spot) -> Self {
        Self { spot, is_scalar: true, items: Vec::new(), entries: HashMap::new() }
    }

    /// The object at these positions of nested Lists.
    pub(crate) fn item(&self, positions: &[usize]) -> &Self {
        positions.iter().fold(self, |outer, position| {
            let list = outer.entries.get("items").map_or(outer, |(_, list)| list);
            list.items.get(*position).map_or(outer, |item| item)
        })
    }

    /// A scalar is shown itself, and anything larger by its key. A path that leads nowhere stops at what is there.
    pub(crate) fn spot<'k>(&self, path: impl Iterator<Item = Key<'k>>, wants_key: bool) -> Spot {
        let (mut here, mut label) = (self, self.spot);
        for key in path {
            let next = match key {
                Key::Name(name) => here.entries.get(name).map(|(key, value)| (value, *key)),
                Key::Index(index) => here.items.get(index).map(|item| (item, item.spot)),
            };
            let Some(next) = next else { return label };
            (here, label) = (next.0, next.1);
        }
        if here.is_scalar && here.spot.width > 0 && here.spot.line == label.line && !wants_key {
            here.spot
        } else {
            label
        }
    }
}

struct Reader<'t> {
    parser: Parser<'t, StrInput<'t>>,
    lines_before: u64,
    /// A JSON document may start in the middle of a line.
    indent: u64,
    anchors: HashMap<usize, Rc<Outline>>,
}

impl<'t> Reader<'t> {
    /// At a fault the text ends, and what was read so far stands.
    fn next(&mut self) -> Option<(Event<'t>, Spot)> {
        let (event, Span { start, end, .. }) = self.parser.next_event()?.ok()?;
        let (line, indent) = (start.line() as u64, if start.line() == 1 { self.indent } else { 0 });
        let width = end.index().saturating_sub(start.index());
        Some((event, Spot { line: self.lines_before + line, column: indent + start.col() as u64 + 1, width }))
    }

    fn child(&mut self) -> Option<Rc<Outline>> {
        self.next().filter(|(event, _)| event.is_node()).map(|(event, spot)| self.node(&event, spot))
    }

    fn node(&mut self, event: &Event, spot: Spot) -> Rc<Outline> {
        let mut outline = Outline { is_scalar: matches!(event, Event::Scalar { .. }), ..Outline::leaf(spot) };
        match event {
            Event::Alias { anchor_id, .. } if let Some(anchored) = self.anchors.get(anchor_id) => {
                return Rc::clone(anchored);
            }
            Event::SequenceStart { .. } => outline.items.extend(std::iter::from_fn(|| self.child())),
            Event::MappingStart { .. } => self.entries(&mut outline),
            _ => {}
        }
        let outline = Rc::new(outline);
        self.anchors.extend(event.anchor_id().map(|anchor| (anchor, Rc::clone(&outline))));
        outline
    }

    /// As in the value, the last entry for a key wins, and of a list of maps to merge the first.
    fn entries(&mut self, map: &mut Outline) {
        while let Some((event, spot)) = self.next().filter(|(event, _)| event.is_node()) {
            self.node(&event, spot);
            let Some(value) = self.child() else { return };
            if map.entries.is_empty() {
                map.spot = spot;
            }
            if yaml::is_merge_key(&event) {
                let sources = value.items.iter().rev().chain([&value]);
                map.entries.extend(sources.flat_map(|source| source.entries.clone()));
            } else if let Some(key) = yaml::key_of(&event) {
                map.entries.insert(key, (spot, value));
            }
        }
    }
}
