//! Equality and order.

use std::cmp::Ordering;
use std::fmt::Write;

use super::value::{Outcome, Stop, Value, error};
use crate::go::times;

pub(super) fn equals(a: &Value, b: &Value) -> Outcome<bool> {
    let is_unordered = |value: &Value| matches!(value, Value::List(list) if list.keys.is_some());
    Ok(match (a, b) {
        (Value::Unknown | Value::EmptySum, _) | (_, Value::Unknown | Value::EmptySum) => return Err(Stop::Unknown),
        (Value::Text(a), Value::Text(b)) => **a == **b,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Type(a), Value::Type(b)) => a == b,
        (Value::Absent, other) | (other, Value::Absent) => is_zero(other),
        _ if a.number().is_some() && b.number().is_some() => order(a, b) == Ok(Ordering::Equal),
        _ if a.type_name() != b.type_name() => false,
        _ if a.is_open() || b.is_open() => return Err(Stop::Unknown),
        // The left side decides whether order counts.
        (Value::List(left), Value::List(right)) if is_unordered(a) => {
            sorted_identities(&left.items)? == sorted_identities(&right.items)?
        }
        (Value::List(left), Value::List(right)) => {
            left.items.len() == right.items.len() && all_equal(left.items.iter().zip(&right.items))?
        }
        (Value::Map(left), Value::Map(right)) => {
            // A field that is unknown may also be missing.
            left.entries.iter().chain(&right.entries).try_for_each(|(_, value)| value.is_set().map(drop))?;
            let pairs = left.entries.iter().zip(&right.entries).flat_map(|(a, b)| [(&a.0, &b.0), (&a.1, &b.1)]);
            left.entries.len() == right.entries.len() && all_equal(pairs)?
        }
        (Value::Optional(Some(a)), Value::Optional(Some(b))) => equals(a, b)?,
        (Value::Optional(a), Value::Optional(b)) => a.is_none() && b.is_none(),
        // By a slip of the server's, nothing equals a sum that stands on the right. A release may mend that.
        (Value::Quantity(a), Value::Quantity(b)) if !b.is_sum => a.nanos == b.nanos,
        _ => identity(a)? == identity(b)?,
    })
}

fn all_equal<'v>(pairs: impl Iterator<Item = (&'v Value<'v>, &'v Value<'v>)>) -> Outcome<bool> {
    pairs.map(|(a, b)| equals(a, b)).find(|is_equal| *is_equal != Ok(true)).unwrap_or(Ok(true))
}

pub(super) fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::Absent | Value::Bool(false) | Value::Duration(0) | Value::Optional(None) => true,
        Value::Text(text) => text.is_empty(),
        Value::Bytes(bytes) => bytes.is_empty(),
        Value::Timestamp(time) => time.unix_timestamp() == times::YEAR_ONE && time.nanosecond() == 0,
        Value::List(list) => list.items.is_empty(),
        Value::Map(map) => map.entries.is_empty(),
        other => other.number() == Some(0.0),
    }
}

pub(super) fn order(a: &Value, b: &Value) -> Outcome<Ordering> {
    Ok(match (a, b) {
        (Value::Unknown | Value::EmptySum, _) | (_, Value::Unknown | Value::EmptySum) => return Err(Stop::Unknown),
        _ if let Some((a, b)) = a.whole().zip(b.whole()) => a.cmp(&b),
        _ if let Some((a, b)) = a.number().zip(b.number()) => a.partial_cmp(&b).ok_or(error("NaN has no order"))?,
        (Value::Text(a), Value::Text(b)) => str::cmp(a, b),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Bytes(a), Value::Bytes(b)) => a.cmp(b),
        (Value::Duration(a), Value::Duration(b)) => a.cmp(b),
        (Value::Timestamp(a), Value::Timestamp(b)) => a.cmp(b),
        (Value::Quantity(a), Value::Quantity(b)) => a.nanos.cmp(&b.nanos),
        (Value::Version(a), Value::Version(b)) => a.cmp_precedence(b),
        _ => return Err(b.is_not(a.type_name())),
    })
}

/// The second of each pair, in the order of the first.
pub(super) fn sorted<'a>(mut pairs: Vec<(Value<'a>, Value<'a>)>) -> Outcome<Value<'a>> {
    for (key, _) in &pairs {
        if key.type_name() != pairs[0].0.type_name() {
            return Err(key.is_not(pairs[0].0.type_name()));
        }
        order(key, key)?;
    }
    pairs.sort_by(|(a, _), (b, _)| order(a, b).unwrap_or(Ordering::Equal));
    Ok(pairs.into_iter().map(|(_, value)| value).collect())
}

/// Text that is the same for equal values, so that repeats are found without comparing each pair.
pub(crate) fn identity(value: &Value) -> Outcome<String> {
    let mut text = String::new();
    write_identity(value, &mut text)?;
    Ok(text)
}

fn sorted_identities(items: &[Value]) -> Outcome<Vec<String>> {
    let mut identities = items.iter().map(identity).collect::<Outcome<Vec<_>>>()?;
    identities.sort_unstable();
    Ok(identities)
}

fn write_identity(value: &Value, out: &mut String) -> Outcome<()> {
    // Writing to a string cannot fail.
    let _ = match value {
        Value::Unknown | Value::EmptySum => return Err(Stop::Unknown),
        _ if value.is_open() => return Err(Stop::Unknown),
        Value::Text(text) => write!(out, "'{}:{}", text.len(), &**text),
        Value::Int(number) => write!(out, "{number};"),
        Value::Uint(number) => write!(out, "{number};"),
        Value::Double(number) if number.is_nan() => return Err(Stop::Unknown),
        Value::Double(number) => write!(out, "{};", number + 0.0),
        Value::Timestamp(time) => write!(out, "Timestamp({})", time.unix_timestamp_nanos()),
        Value::Url(url) => write!(out, "Url({:?})", url.canonical_text.as_ref().ok_or(Stop::Unknown)?),
        Value::Quantity(quantity) if quantity.is_sum => return Err(Stop::Unknown),
        Value::Quantity(quantity) => write!(out, "Quantity({})", quantity.nanos),
        Value::Version(own) => write!(out, "Version({}.{}.{}-{})", own.major, own.minor, own.patch, own.pre),
        Value::List(list) if list.keys.is_some() => write!(out, "[{}]", sorted_identities(&list.items)?.concat()),
        Value::List(list) => {
            out.push('[');
            list.items.iter().try_for_each(|item| write_identity(item, out))?;
            out.write_char(']')
        }
        Value::Map(map) => {
            out.push('{');
            // A blank struct is the same as one that is left out.
            let set = map.entries.iter().filter(|(_, value)| !is_blank(value));
            set.flat_map(|(key, value)| [key, value]).try_for_each(|part| write_identity(part, out))?;
            out.write_char('}')
        }
        Value::Optional(Some(inner)) => write!(out, "?{}", identity(inner)?),
        other => write!(out, "{other:?};"),
    };
    Ok(())
}

fn is_blank(value: &Value) -> bool {
    value.is_set() == Ok(false) && is_zero(value)
}
