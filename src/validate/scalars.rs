//! What a decoder checks of one value: its JSON type, the range of an integer, and the texts that it parses.

use serde_json::Value as Json;

use super::diagnostic::Diagnostic;
use super::message::{Fix, Message, Requirement};
use crate::cel::value::Value;
use crate::go::quantity::Quantity;
use crate::go::{bytes, regex, times};
use crate::graph::node::Node;
use crate::model::formats::crd_format;
use crate::model::schema::Encoding;
use crate::model::types::Types;

/// A diagnostic whose path is still to be filled in.
type Decoded<T> = Result<T, Diagnostic>;

fn must_be(rule: &str, requirement: Requirement) -> Diagnostic {
    Diagnostic::error(Vec::new(), rule, Message::MustBe(requirement))
}

/// The value as rules see it. None for a list or a map, whose parts are still to be decoded.
pub(super) fn decode<'v>(node: &Node, json: &'v Json) -> Decoded<Option<Value<'v>>> {
    if !node.types.contains(Types::of(json)) {
        return of_another_type(node, json).map(Some).ok_or_else(|| wrong_type(node, json));
    }
    Ok(Some(match json {
        Json::Array(_) | Json::Object(_) => return Ok(None),
        Json::String(text) if node.is_go() => check_text(node, text).map(|()| text.as_str().into())?,
        Json::String(text) => parsed_by_cel(node, text),
        Json::Number(number) if !node.is_go() && node.types == Types::NUMBER => {
            Value::Double(number.as_f64().unwrap_or_default())
        }
        Json::Number(_) => check_range(node, json).map(|()| Value::of(json))?,
        other => Value::of(other),
    }))
}

/// The two quirks by which a value passes for a type that it is not.
fn of_another_type<'v>(node: &Node, json: &Json) -> Option<Value<'v>> {
    let format = node.schema.format.as_deref()?;
    if node.is_go() {
        // Go also reads a list of numbers into a field of bytes.
        let byte = |item: &Json| if item.is_null() { Some(0) } else { u8::try_from(item.as_u64()?).ok() };
        let list = json.as_array().filter(|_| node.holds_bytes())?.iter().map(byte).collect::<Option<Vec<u8>>>()?;
        return Some(bytes::encode(&list).into());
    }
    let is_known = format == "password" || crd_format(format).is_some();
    let is_let_through = is_known && !node.types.overlaps(Types::NUMBER) && (json.is_array() || json.is_string());
    is_let_through.then_some(Value::Unknown)
}

fn wrong_type(node: &Node, json: &Json) -> Diagnostic {
    let fits_unquoted = |text: &str| serde_json::from_str(text).is_ok_and(|bare| node.types.contains(Types::of(&bare)));
    let message = Message::WrongType { expected: node.types, found: Types::of(json) };
    let mut diagnostic = Diagnostic::error(Vec::new(), "decode/type", message);
    diagnostic.fix = match json {
        Json::Bool(_) if node.types.contains(Types::STRING) => Some(Fix::Quote),
        Json::Number(_) if node.types == Types::STRING => Some(Fix::Quote),
        Json::String(text) if !text.starts_with(['[', '{']) && fits_unquoted(text) => Some(Fix::Unquote),
        Json::Object(_) if node.is_list() => Some(Fix::AddDashes),
        _ => None,
    };
    diagnostic
}

fn check_range(node: &Node, json: &Json) -> Decoded<()> {
    let format = node.schema.format.as_deref();
    let is_32_bits = node.schema.encoding == Some(Encoding::IntOrString) || format == Some("int32");
    // The server does not hold a custom resource to 32 bits, but past 64 a number is no integer to it.
    let (least, most) = match node.is_go() {
        _ if node.types.contains(Types::NUMBER) => return Ok(()),
        true if is_32_bits => (i32::MIN.into(), i32::MAX.into()),
        true if format != Some("int64") => return Ok(()),
        _ => (i64::MIN, i64::MAX),
    };
    let is_within = match json.as_i64() {
        Some(whole) => (least..=most).contains(&whole),
        None => json.as_f64().is_some_and(|whole| whole.abs() < most as f64),
    };
    if is_within { Ok(()) } else { Err(must_be("decode/range", Requirement::Range(least, most))) }
}

fn check_text(node: &Node, text: &str) -> Decoded<()> {
    let (rule, wanted) = match node.schema.encoding {
        Some(Encoding::Quantity) if Quantity::decode(text).is_none() => {
            ("decode/quantity", "a quantity, such as 500m, 2, 128M or 1.5Gi; a suffix has no B, and kilo is k or Ki")
        }
        Some(Encoding::Time) if !times::is_timestamp(text) => ("decode/time", "a time, such as 2030-01-31T12:00:00Z"),
        Some(Encoding::MicroTime) if !is_micro_time(text) => {
            ("decode/time", "a time with six decimals, such as 2030-01-31T12:00:00.000000Z")
        }
        None if node.holds_bytes() && bytes::decode(text).is_none() => ("decode/base64", "base64, with its = padding"),
        _ => return Ok(()),
    };
    Err(must_be(rule, Requirement::Described(wanted.to_owned())))
}

/// Go reads the six places of the fraction as a number that may have a sign.
fn is_micro_time(text: &str) -> bool {
    text.split_once(['.', ',']).is_some_and(|(seconds, rest)| {
        regex::is_match(r"^[-+\d]\d{5}[-+Z]", rest) && times::is_timestamp(&format!("{seconds}{}", &rest[6..]))
    })
}

/// To a custom resource's rules, text of these formats is a value of another type.
fn parsed_by_cel<'v>(node: &Node, text: &'v str) -> Value<'v> {
    let parsed = match node.schema.format.as_deref().filter(|_| node.types == Types::STRING) {
        Some("duration") => times::loose_duration(text).map(Value::Duration),
        Some("date") => times::date(text).map(|date| Value::Timestamp(date.midnight().assume_utc())),
        Some("date-time") => times::timestamp(text).map(Value::Timestamp),
        // The server's decoder for these has differed on the last two letters of the alphabet.
        Some("byte") => {
            bytes::decode(text).filter(|_| !text.contains(['+', '/'])).map(|bytes| Value::Bytes(bytes.into()))
        }
        _ => return text.into(),
    };
    parsed.unwrap_or(Value::Unknown)
}
