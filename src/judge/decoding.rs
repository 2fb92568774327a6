//! What a decoder checks of one value: its JSON type, the range of an integer, and the texts that it parses.

use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use crate::cel::value::Value;
use crate::go::quantity::Quantity;
use crate::go::{bytes, regex, times};
use crate::graph::node::Node;
use crate::lower::formats;
use crate::model::schema::Encoding;
use crate::model::types::Types;

/// A rule's id and a message.
pub(super) type Misfit = (&'static str, String);

/// The value as rules see it, unless it is a list or a map whose parts are still to be decoded.
pub(super) fn scalar<'v>(node: &Node, json: &'v Json) -> Result<Option<Value<'v>>, Misfit> {
    if !node.types.contains(Types::of(json)) {
        return of_another_type(node, json).map(Some).ok_or_else(|| ("decode/type", wrong_type(node, json)));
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
        let list = json.as_array().filter(|_| format == "byte")?.iter().map(byte).collect::<Option<Vec<u8>>>()?;
        return Some(bytes::encode(&list).into());
    }
    let is_known = format == "password" || formats::custom_resource(format).is_some();
    let is_let_through = is_known && !node.types.overlaps(Types::NUMBER) && (json.is_array() || json.is_string());
    is_let_through.then_some(Value::Unknown)
}

fn wrong_type(node: &Node, json: &Json) -> String {
    let in_words = |types: Types| {
        let words = types.names().into_iter().map(|name| match name {
            "object" => "a map",
            "array" => "a list",
            "string" => "a string",
            "number" => "a number",
            "integer" => "a whole number",
            "boolean" => "true or false",
            _ => "null",
        });
        words.collect::<Vec<_>>().join(" or ")
    };
    let is_bare = |text: &str| serde_json::from_str(text).is_ok_and(|bare| node.types.contains(Types::of(&bare)));
    let (found, advice) = match json {
        Json::Bool(_) if node.types.contains(Types::STRING) => ("a boolean".into(), "; put it in quotes"),
        Json::Bool(_) => ("a boolean".into(), ""),
        Json::Number(_) if node.types == Types::STRING => ("a number".into(), "; put it in quotes"),
        Json::Number(_) if node.types.contains(Types::INTEGER) => ("a fraction".into(), ""),
        Json::Number(_) => ("a number".into(), ""),
        Json::String(text) if !text.starts_with(['[', '{']) && is_bare(text) => {
            ("a string".into(), "; remove the quotes")
        }
        Json::Object(_) if node.is_list() => ("a map".into(), "; start each item with a dash"),
        other => (in_words(Types::of(other)), ""),
    };
    format!("must be {}, not {found}{advice}", in_words(node.types))
}

fn check_range(node: &Node, json: &Json) -> Result<(), Misfit> {
    let is_32_bits =
        node.schema.encoding == Some(Encoding::IntOrString) || node.schema.format.as_deref() == Some("int32");
    // The server does not hold a custom resource to 32 bits, but past 64 a number is no integer to it.
    let (least, most) = match node.is_go() {
        _ if node.types.contains(Types::NUMBER) => return Ok(()),
        true if is_32_bits => (i32::MIN.into(), i32::MAX.into()),
        true if node.schema.format.as_deref() != Some("int64") => return Ok(()),
        _ => (i64::MIN, i64::MAX),
    };
    let is_within = json
        .as_i64()
        .map_or(json.as_f64().is_some_and(|whole| whole.abs() < most as f64), |whole| (least..=most).contains(&whole));
    if is_within { Ok(()) } else { Err(("decode/range", format!("must be a whole number from {least} to {most}"))) }
}

fn check_text(node: &Node, text: &str) -> Result<(), Misfit> {
    let (rule, wanted) = match (node.schema.encoding, node.schema.format.as_deref()) {
        (Some(Encoding::Quantity), _) if Quantity::decode(text).is_none() => {
            ("decode/quantity", "a quantity, such as 500m, 2, 128M or 1.5Gi; a suffix has no B, and kilo is k or Ki")
        }
        (Some(Encoding::Time), _) if !times::is_timestamp(text) => {
            ("decode/time", "a time, such as 2030-01-31T12:00:00Z")
        }
        (Some(Encoding::MicroTime), _) if !is_micro_time(text) => {
            ("decode/time", "a time with six decimals, such as 2030-01-31T12:00:00.000000Z")
        }
        (None, Some("byte")) if bytes::decode(text).is_none() => ("decode/base64", "base64, with its = padding"),
        _ => return Ok(()),
    };
    Err((rule, format!("must be {wanted}")))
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

/// What Go reads where nothing, or null, was written.
pub(super) fn zero(node: &Node) -> &'static Json {
    static ZEROS: LazyLock<[Json; 5]> = LazyLock::new(|| [json!({}), json!([]), json!(""), json!(0), json!(false)]);
    let types = Types::of(&node.zero());
    ZEROS.iter().find(|zero| Types::of(zero) == types).unwrap_or(&Json::Null)
}

/// Whether writing this in the field is the same as leaving it out.
pub(super) fn means_unset(node: &Node, json: &Json) -> bool {
    let may_be_zero = match json {
        Json::String(text) => text.is_empty(),
        Json::Array(items) => items.is_empty(),
        Json::Object(entries) => entries.is_empty(),
        other => *other == 0 || *other == false,
    };
    may_be_zero && node.unset_values().contains(json)
}
