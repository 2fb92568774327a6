//! Builds the JSON that kubectl would send from the YAML parser's events.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{ErrorKind, Event, Marker, Options, Parser, ScalarStyle, ScanError, StrInput};

use super::Dialect;
use super::differences::{self, Difference, Follower, UNICODE_LINE_BREAKS};
use super::hints::{stray_text, syntax_hint};
use super::repair::repair;
use super::scalars::Scalar;
use super::stream::{Chunk, is_filler};
use crate::error::Position;
use crate::read::syntax::error::{Problem, Refusal, SyntaxError};
use crate::read::syntax::limits::{MAX_ALIASED_VALUES, MAX_DEPTH, Size};
use crate::read::syntax::parsed::Parsed;

/// Each repair parses the document again, so their number falls as it grows.
const MAX_REPARSED_BYTES: usize = 256 << 20;

enum Stop {
    Parser(ScanError),
    /// Start again, with this text in place of these bytes.
    Respell(Range<usize>, String),
    Other(SyntaxError),
}

type Outcome<T> = Result<T, Stop>;

struct Anchored {
    value: Value,
    size: Size,
    depth: usize,
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    chunk: Chunk<'a>,
    dialect: Dialect,
    /// Until it has found something that kubectl refuses.
    follower: Option<Follower<'a>>,
    /// Where the latest event starts.
    at: Marker,
    anchors: HashMap<usize, Anchored>,
    size: Size,
    copied_values: usize,
    parsed: Parsed,
}

impl Chunk<'_> {
    pub(crate) fn to_json(self, dialect: Dialect) -> Result<Parsed, SyntaxError> {
        let as_written = self.parse_respelling(dialect);
        let may_have_breaks = dialect == Dialect::Kubectl && !self.text.is_ascii();
        let Some(at) = may_have_breaks.then(|| self.text.find(UNICODE_LINE_BREAKS)).flatten() else {
            return as_written;
        };
        // To kubectl these characters end a line. That changes little but whether the text parses.
        let text = &self.text.replace(UNICODE_LINE_BREAKS, "\n");
        match (as_written, Chunk { text, ..self }.parse_respelling(dialect)) {
            (Ok(parsed), Ok(with_breaks)) if with_breaks.refusal.is_none() => {
                Ok(if parsed.refusal.is_none() && parsed.loss.is_none() { parsed } else { with_breaks })
            }
            (Ok(mut parsed), _) => {
                parsed.refusal.get_or_insert(Problem::Refused(Refusal::UnicodeLineBreak).at(self.position_of(at)));
                Ok(parsed)
            }
            (Err(error), with_breaks) => with_breaks.or(Err(error)),
        }
    }

    fn parse_respelling(self, dialect: Dialect) -> Result<Parsed, SyntaxError> {
        let (mut respelled, mut parsed_bytes) = (None, 0);
        loop {
            let chunk = Chunk { text: respelled.as_deref().unwrap_or(self.text), ..self };
            parsed_bytes += chunk.text.len();
            let (bytes, new) = match Builder::new(chunk, dialect).document() {
                Ok(mut parsed) => {
                    parsed.respelled = respelled;
                    return Ok(parsed);
                }
                Err(Stop::Other(error)) => return Err(error),
                Err(Stop::Respell(bytes, new)) => (bytes, new),
                Err(Stop::Parser(error)) => repair(chunk.text, &error).ok_or_else(|| chunk.explain(&error, dialect))?,
            };
            if parsed_bytes > MAX_REPARSED_BYTES {
                return Err(Problem::TooManyRespellings.at(chunk.position_of(bytes.start)));
            }
            respelled = Some([&chunk.text[..bytes.start], &new, &chunk.text[bytes.end..]].concat());
        }
    }

    /// A control character or a row of dashes says more than what the parser stumbles over after it.
    fn explain(&self, error: &ScanError, dialect: Dialect) -> SyntaxError {
        let position = self.position(error.marker());
        match differences::in_lines(self.text) {
            Some((refusal, offset))
                if dialect == Dialect::Kubectl && self.position_of(offset).line <= position.line =>
            {
                Problem::Refused(refusal).at(self.position_of(offset))
            }
            _ => {
                let hint = stray_text(self, error.marker().line() as u64).or(syntax_hint(error.kind()));
                Problem::Yaml(error.kind().clone(), hint).at(position)
            }
        }
    }

    fn position(&self, at: &Marker) -> Position {
        Position::new(self.lines_before + at.line() as u64, at.col() as u64 + 1)
    }
}

pub(in crate::read) fn parser(text: &str) -> Parser<'_, StrInput<'_>> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    options.bom_inside_document_as_content = true;
    options.block_scalar_indent_at_least_one = true;
    Parser::new_from_str_with_options(text, options)
}

impl<'a> Builder<'a> {
    fn new(chunk: Chunk<'a>, dialect: Dialect) -> Self {
        Self {
            parser: parser(chunk.text),
            chunk,
            dialect,
            follower: (dialect == Dialect::Kubectl).then(|| Follower::new(chunk.text)),
            at: Marker::default(),
            anchors: HashMap::new(),
            size: Size::default(),
            copied_values: 0,
            parsed: Parsed::default(),
        }
    }

    fn stop(&self, problem: Problem) -> Stop {
        Stop::Other(problem.at(self.chunk.position(&self.at)))
    }

    fn next(&mut self) -> Outcome<Event<'a>> {
        let next = self.parser.next_event().ok_or_else(|| self.stop(Problem::Yaml(ErrorKind::UnexpectedEof, None)))?;
        let (mut event, span) = next.map_err(Stop::Parser)?;
        if let Some(Err(difference)) = self.follower.as_mut().map(|follower| follower.follow(&event, &span)) {
            self.note(difference)?;
        }
        // The parser writes a value that is left out as `~`, which a tag would turn into text.
        if let Event::Scalar { value, style: ScalarStyle::Plain { implicit: true, .. }, .. } = &mut event {
            *value = Cow::Borrowed("");
        }
        self.at = span.start;
        Ok(event)
    }

    /// A refusal does not end the parsing, since the document may turn out to be meant for another program.
    fn note(&mut self, difference: Difference) -> Outcome<()> {
        match difference {
            Difference::Respell(bytes, new) => return Err(Stop::Respell(bytes, new)),
            Difference::Refused(refusal, offset) => {
                self.parsed.refusal = Some(Problem::Refused(refusal).at(self.chunk.position_of(offset)));
            }
        }
        self.follower = None;
        Ok(())
    }

    fn document(mut self) -> Outcome<Parsed> {
        if let Some((refusal, offset)) = self.follower.as_ref().and_then(|_| differences::in_lines(self.chunk.text)) {
            self.note(Difference::Refused(refusal, offset))?;
        }
        let mut event = self.next()?;
        while !event.is_node() {
            if matches!(event, Event::StreamEnd { .. }) {
                return Ok(self.parsed);
            }
            event = self.next()?;
        }
        self.parsed.value = self.node(event, 0)?;
        let is_over = match self.next().and_then(|_document_end| self.next()) {
            // A first line that is no `key: value` is a whole document of text, and the next key is the error.
            Err(stop) if self.parsed.value.is_string() => return Err(stop),
            Ok(Event::StreamEnd { .. }) => true,
            _ => self.chunk.text[self.at.byte_offset().unwrap_or_default()..].lines().all(is_filler),
        };
        if !is_over {
            self.parsed.loss = Some(Problem::IgnoredRest.at(self.chunk.position(&self.at)));
        }
        Ok(self.parsed)
    }

    fn node(&mut self, event: Event<'a>, depth: usize) -> Outcome<Value> {
        if depth > MAX_DEPTH {
            return Err(self.stop(Problem::TooDeep));
        }
        let (anchor, before) = (event.anchor_id(), self.size);
        let value = match event {
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, depth),
            Event::Scalar { value, style, tag, .. } => {
                self.size.text += value.len();
                let scalar = Scalar::read(&value, is_plain(style), tag.as_deref());
                scalar.and_then(|scalar| scalar.into_value(value.into_owned())).map_err(|problem| self.stop(problem))?
            }
            Event::SequenceStart { .. } => self.sequence(depth)?,
            _ => self.mapping(depth)?,
        };
        self.grow(Size::ONE_VALUE)?;
        if let Some(anchor) = anchor {
            self.remember(anchor, value.clone(), self.size.since(before))?;
        }
        Ok(value)
    }

    fn grow(&mut self, by: Size) -> Outcome<()> {
        self.size.grow(by).map_err(|problem| self.stop(problem))
    }

    /// Anchors and aliases both make copies, which a short text can multiply.
    fn count_copy(&mut self, size: Size) -> Outcome<()> {
        self.copied_values += size.values;
        if self.copied_values > MAX_ALIASED_VALUES {
            return Err(self.stop(Problem::TooManyCopies));
        }
        self.grow(size)
    }

    fn remember(&mut self, anchor: usize, value: Value, size: Size) -> Outcome<()> {
        self.count_copy(size)?;
        self.anchors.insert(anchor, Anchored { depth: depth_of(&value), value, size });
        Ok(())
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Outcome<Value> {
        let anchored = self.anchors.get(&anchor).ok_or_else(|| self.stop(Problem::RecursiveAlias))?;
        if depth + anchored.depth > MAX_DEPTH {
            return Err(self.stop(Problem::TooDeep));
        }
        self.count_copy(anchored.size)?;
        Ok(self.anchors[&anchor].value.clone())
    }

    fn sequence(&mut self, depth: usize) -> Outcome<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd { .. } => return Ok(items.into()),
                event => items.push(self.node(event, depth + 1)?),
            }
        }
    }

    /// The last entry for a key wins, even one that a merge brings in.
    fn mapping(&mut self, depth: usize) -> Outcome<Value> {
        let (mut entries, mut merged) = (Map::new(), HashSet::new());
        loop {
            let event = self.next()?;
            let at = self.at;
            if matches!(event, Event::MappingEnd { .. }) {
                return Ok(entries.into());
            }
            if is_merge_key(&event) {
                for (key, value) in self.merged_entries(depth)? {
                    merged.insert(key.clone());
                    entries.insert(key, value);
                }
                continue;
            }
            let key = self.key(event, depth)?;
            let overrides_merge = !merged.is_empty() && merged.remove(&key);
            let event = self.next()?;
            let value = self.node(event, depth + 1)?;
            match entries.entry(key) {
                serde_json::map::Entry::Vacant(entry) => _ = entry.insert(value),
                serde_json::map::Entry::Occupied(mut entry) => {
                    if !overrides_merge {
                        let is_change = *entry.get() != value;
                        self.parsed.note_repeated_key(entry.key(), depth, is_change, self.chunk.position(&at));
                    }
                    entry.insert(value);
                }
            }
        }
    }

    /// In a list of maps to merge, the first to have a key wins.
    fn merged_entries(&mut self, depth: usize) -> Outcome<Map<String, Value>> {
        let event = self.next()?;
        let is_alias = matches!(event, Event::Alias { .. });
        let sources = match self.node(event, depth + 1)? {
            Value::Array(sources) if !is_alias => sources,
            source => vec![source],
        };
        let mut entries = Map::new();
        for source in sources {
            let Value::Object(source) = source else { return Err(self.stop(Problem::BadMerge)) };
            source.into_iter().for_each(|(key, value)| _ = entries.entry(key).or_insert(value));
        }
        Ok(entries)
    }

    fn key(&mut self, event: Event<'a>, depth: usize) -> Outcome<String> {
        let (text, is_bare, tag) = match event {
            Event::Scalar { value, style, tag, anchor_id: 0, .. } => (value, is_plain(style), tag),
            other => match self.node(other, depth + 1)? {
                Value::String(text) => (text.into(), false, None),
                Value::Array(_) | Value::Object(_) => return Err(self.stop(Problem::CollectionAsKey)),
                scalar => (scalar.to_string().into(), true, None),
            },
        };
        self.size.text += text.len();
        if self.dialect != Dialect::Kubectl {
            return Ok(text.into_owned());
        }
        let read = Scalar::read(&text, is_bare, tag.as_deref()).and_then(Scalar::into_key);
        let Some(key) = read.map_err(|problem| self.stop(problem))? else { return Ok(text.into_owned()) };
        if key != text {
            self.parsed
                .warn(Problem::MisreadKey(Some((text.into_owned(), key.clone()))), self.chunk.position(&self.at));
        }
        Ok(key)
    }
}

fn is_plain(style: ScalarStyle) -> bool {
    matches!(style, ScalarStyle::Plain { .. })
}

/// The key that kubectl makes of a scalar.
pub(in crate::read) fn key_of(event: &Event) -> Option<String> {
    let (text, style) = event.scalar()?;
    let respelled = Scalar::read(text, is_plain(style), event.tag()).and_then(Scalar::into_key).ok()?;
    Some(respelled.unwrap_or_else(|| text.to_owned()))
}

pub(in crate::read) fn is_merge_key(event: &Event) -> bool {
    match (event.scalar(), event.tag()) {
        (Some(("<<", style)), None) => is_plain(style),
        (Some(("<<", _)), Some(tag)) => tag.suffix() == "merge",
        _ => false,
    }
}

fn depth_of(value: &Value) -> usize {
    let items = value.as_array().into_iter().flatten();
    let children = items.chain(value.as_object().into_iter().flat_map(Map::values));
    children.map(|child| 1 + depth_of(child)).max().unwrap_or(0)
}
