//! Parses JSON as kubectl does, within our size limits, and notes repeated keys.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::error::{Problem, SyntaxError};
use super::limits::{MAX_DEPTH, Size};
use super::parsed::Parsed;
use super::yaml::Chunk;
use crate::error::Position;

pub(crate) fn syntax_error(error: &serde_json::Error, lines_before: u64) -> SyntaxError {
    // serde_json has no way to print an error without its place.
    let cause = error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
    let problem = if error.is_eof() { Problem::TruncatedJson } else { Problem::Json(cause) };
    problem.at(Position::new(lines_before + error.line() as u64, error.column() as u64))
}

/// The documents at the start of a stream such as `jq` prints. If the rest is no JSON, it comes with the reason.
pub(crate) fn split(text: &str) -> (Vec<Chunk<'_>>, Option<(Chunk<'_>, SyntaxError)>) {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let (mut chunks, mut end, mut lines) = (Vec::new(), 0, 0);
    while let Some(next) = stream.next() {
        let raw = match next {
            Ok(raw) => raw.get(),
            Err(error) => {
                return (chunks, Some((Chunk { text: &text[end..], lines_before: lines }, syntax_error(&error, 0))));
            }
        };
        let start = stream.byte_offset() - raw.len();
        let lines_before = lines + text[end..start].matches('\n').count() as u64;
        chunks.push(Chunk { text: raw, lines_before });
        (end, lines) = (stream.byte_offset(), lines_before + raw.matches('\n').count() as u64);
    }
    (chunks, None)
}

pub(crate) fn parse(chunk: Chunk) -> Result<Parsed, SyntaxError> {
    let text = without_lone_surrogates(chunk.text);
    let mut state = State { line: chunk.lines_before + 1, ..State::default() };
    match (Reader { state: &mut state, depth: 0 }).deserialize(&mut serde_json::Deserializer::from_str(&text)) {
        Ok(value) => {
            state.parsed.value = value;
            Ok(state.parsed)
        }
        Err(error) => {
            let error = syntax_error(&error, chunk.lines_before);
            Err(SyntaxError { problem: state.exceeded_limit.unwrap_or(error.problem), ..error })
        }
    }
}

/// Go reads half a surrogate pair as U+FFFD, where serde_json refuses it.
fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    const ESCAPES: &str = r"(?-u)\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)";
    static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(ESCAPES).expect("the pattern is valid"));
    if !text.contains(r"\ud") && !text.contains(r"\uD") {
        return text.into();
    }
    REGEX.replace_all(text, |found: &Captures| found.get(1).map_or(&found[0], |_| r"\ufffd").to_owned())
}

#[derive(Default)]
struct State {
    parsed: Parsed,
    size: Size,
    /// The document's first line. serde_json does not tell a visitor where it is.
    line: u64,
    /// serde's errors can carry only text.
    exceeded_limit: Option<Problem>,
}

/// Builds a value as serde_json does, but counts it and notes repeated keys.
struct Reader<'r> {
    state: &'r mut State,
    depth: usize,
}

impl Reader<'_> {
    fn inner(&mut self) -> Reader<'_> {
        Reader { state: self.state, depth: self.depth + 1 }
    }

    fn grow<E: de::Error>(&mut self, by: Size) -> Result<(), E> {
        let within_limits = if self.depth < MAX_DEPTH { self.state.size.grow(by) } else { Err(Problem::TooDeep) };
        within_limits.map_err(|problem| E::custom(self.state.exceeded_limit.insert(problem)))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(mut self, deserializer: D) -> Result<Value, D::Error> {
        self.grow(Size::ONE_VALUE)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Value, E> {
        Ok(truth.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E: de::Error>(mut self, text: &str) -> Result<Value, E> {
        self.grow(Size { values: 0, text: text.len() })?;
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.inner())? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        let mut entries = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            self.state.size.text += key.len();
            let value = access.next_value_seed(self.inner())?;
            if let Some(earlier) = entries.get(&key) {
                self.state.parsed.note_repeated_key(
                    &key,
                    self.depth,
                    *earlier != value,
                    Position::line(self.state.line),
                );
            }
            entries.insert(key, value);
        }
        Ok(entries.into())
    }
}
