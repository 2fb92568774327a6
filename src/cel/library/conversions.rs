//! From one type to another.

use super::Library;
use crate::cel::Function;
use crate::cel::value::{Outcome, Stop, Value, error};
use crate::go::regex;
use crate::go::times::{self, SECOND};

pub(super) const FUNCTIONS: Library = &[
    (Function::Type, |call| Ok(Value::Type(call.arg(0)?.type_name()))),
    (Function::Dyn, |call| Ok(call.arg(0)?.clone())),
    (Function::String, |call| match call.arg(0)? {
        text @ Value::Text(_) => Ok(text.clone()),
        other => to_text(other).map(Value::from),
    }),
    (Function::Int, |call| match call.arg(0)? {
        Value::Double(number) if *number == i64::MIN as f64 => Err(unfit("int")),
        other => whole(other)?.try_into().map(Value::Int).map_err(|_| unfit("int")),
    }),
    (Function::Uint, |call| match call.arg(0)? {
        Value::Text(text) if text.starts_with(['+', '-']) => Err(unfit("uint")),
        Value::Double(number) if *number < 0.0 => Err(unfit("uint")),
        Value::Timestamp(_) | Value::Duration(_) => Err(unfit("uint")),
        other => whole(other)?.try_into().map(Value::Uint).map_err(|_| unfit("uint")),
    }),
    (Function::Double, |call| match call.arg(0)? {
        // Go also reads hexadecimal fractions, and underscores between digits.
        Value::Text(text) if regex::is_match(r"(?i)^[-+]?0x.*p|\d_\d", text) => Err(Stop::Unknown),
        Value::Text(text) => {
            let is_taken = |number: &f64| match number.is_nan() {
                true => !text.starts_with(['+', '-']),
                false => number.is_finite() || !text.contains(|digit: char| digit.is_ascii_digit()),
            };
            text.parse().ok().filter(is_taken).map(Value::Double).ok_or_else(|| unfit("double"))
        }
        other => other.number().map(Value::Double).ok_or_else(|| other.is_not("a number")),
    }),
    (Function::Bool, |call| match call.arg(0)? {
        Value::Text(text) if ["1", "t", "T", "true", "True", "TRUE"].contains(&&**text) => Ok(true.into()),
        Value::Text(text) if ["0", "f", "F", "false", "False", "FALSE"].contains(&&**text) => Ok(false.into()),
        other => other.truth().map(Value::Bool),
    }),
    (Function::Bytes, |call| match call.arg(0)? {
        bytes @ Value::Bytes(_) => Ok(bytes.clone()),
        other => Ok(Value::Bytes(other.text()?.as_bytes().into())),
    }),
];

fn unfit(type_name: &str) -> Stop {
    error(format!("a value does not convert to {type_name}"))
}

fn whole(value: &Value) -> Outcome<i128> {
    match value {
        Value::Text(text) => text.parse().map_err(|_| unfit("a whole number")),
        Value::Double(number) if number.is_finite() => Ok(*number as i128),
        Value::Timestamp(time) => Ok(time.unix_timestamp().into()),
        Value::Duration(nanos) => Ok((*nanos).into()),
        other => other.whole().ok_or_else(|| other.is_not("a number")),
    }
}

pub(super) fn to_text(value: &Value) -> Outcome<String> {
    Ok(match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Uint(number) => number.to_string(),
        // Go writes the others with an exponent, in a way that differs between releases.
        Value::Double(number) if *number == 0.0 || (1e-4..1e6).contains(&number.abs()) => number.to_string(),
        Value::Double(_) => return Err(Stop::Unknown),
        Value::Bytes(bytes) => String::from_utf8(bytes.to_vec()).map_err(|_| unfit("string"))?,
        Value::Duration(nanos) => format!("{}s", (nanos / SECOND) as f64 + (nanos % SECOND) as f64 / SECOND as f64),
        Value::Timestamp(time) => times::timestamp_text(*time),
        Value::Ip(address) => address.to_string(),
        Value::Cidr(address, prefix) => format!("{address}/{prefix}"),
        other => other.text()?.to_owned(),
    })
}
