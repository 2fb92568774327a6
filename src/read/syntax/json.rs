//! Parses JSON within our size limits, and notes repeated keys.

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::limits::{Size, too_deep};
use super::parsed::Parsed;
use super::yaml::Chunk;
use crate::error::{Error, Position};

pub(crate) fn json_failure(error: &serde_json::Error, lines_before: u64) -> Error {
    Error::new(json_cause(error)).at_position(Position::new(lines_before + error.line() as u64, error.column() as u64))
}

pub(crate) fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause) {
        "recursion limit exceeded" => too_deep(),
        cause if error.is_eof() => format!("the JSON ends too early, so the file may be truncated ({cause})"),
        cause => cause.to_owned(),
    }
}

/// The documents of a stream, as `jq` prints one.
pub(crate) fn split(text: &str) -> serde_json::Result<Vec<Chunk<'_>>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let (mut chunks, mut counted, mut lines_before) = (Vec::new(), 0, 0);
    while let Some(raw) = stream.next().transpose()? {
        let start = stream.byte_offset() - raw.get().len();
        lines_before += text[counted..start].matches('\n').count() as u64;
        counted = start;
        chunks.push(Chunk { text: raw.get(), lines_before });
    }
    Ok(chunks)
}

pub(crate) fn parse(chunk: Chunk) -> serde_json::Result<Parsed> {
    let (mut parsed, mut deserializer) = (Parsed::default(), serde_json::Deserializer::from_str(chunk.text));
    let reader = Reader { parsed: &mut parsed, size: &mut Size::default(), line: chunk.lines_before + 1, depth: 0 };
    parsed.value = reader.deserialize(&mut deserializer)?;
    deserializer.end()?;
    Ok(parsed)
}

/// Builds a value as serde_json does, but counts it and notes repeated keys.
struct Reader<'r> {
    parsed: &'r mut Parsed,
    size: &'r mut Size,
    line: u64,
    depth: usize,
}

impl Reader<'_> {
    fn inner(&mut self) -> Reader<'_> {
        Reader { parsed: self.parsed, size: self.size, line: self.line, depth: self.depth + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.size.grow(Size::ONE_VALUE).map_err(de::Error::custom)?;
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

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.size.grow(Size { values: 0, text: text.len() }).map_err(E::custom)?;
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
            self.size.text += key.len();
            let value = access.next_value_seed(self.inner())?;
            if let Some(earlier) = entries.get(&key) {
                self.parsed.note_repeated_key(&key, self.depth, *earlier != value, Position::line(self.line));
            }
            entries.insert(key, value);
        }
        Ok(entries.into())
    }
}
