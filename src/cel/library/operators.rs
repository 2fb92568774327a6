//! Comparison, arithmetic, membership, and optionals.

use std::cmp::Ordering;

use indexmap::IndexMap;
use time::SignedDuration;

use super::{Call, Library};
use crate::cel::compare::{equals, identity, is_zero, order};
use crate::cel::value::{List, Outcome, Stop, Value, error};
use crate::cel::{Function, MAX_COST};
use crate::go::times;

pub(super) const FUNCTIONS: Library = &[
    (Function::Equal, equal),
    (Function::NotEqual, |call| Ok((!equals(call.arg(0)?, call.arg(1)?)?).into())),
    (Function::Less, |call| operator(call, Ordering::is_lt)),
    (Function::AtMost, |call| operator(call, Ordering::is_le)),
    (Function::Greater, |call| operator(call, Ordering::is_gt)),
    (Function::AtLeast, |call| operator(call, Ordering::is_ge)),
    (Function::IsLessThan, |call| ordered(call, Ordering::is_lt)),
    (Function::IsGreaterThan, |call| ordered(call, Ordering::is_gt)),
    (Function::CompareTo, |call| Ok((order(call.arg(0)?, call.arg(1)?)? as i64).into())),
    (Function::Plus, |call| match (call.arg(0)?, call.arg(1)?) {
        (Value::List(a), Value::List(b)) => join(a, b, call.is_traced),
        _ => operands(call).and_then(|(a, b)| add(a, b)),
    }),
    (Function::Minus, |call| operands(call).and_then(|(a, b)| subtract(a, b))),
    (Function::Negate, |call| match call.arg(0)? {
        Value::Double(number) => Ok(Value::Double(-number)),
        duration @ Value::Duration(_) => subtract(&Value::Duration(0), duration),
        unsigned @ Value::Uint(_) => Err(unsigned.is_not("a signed number")),
        other => subtract(&Value::Int(0), other),
    }),
    (Function::Times, |call| arithmetic(operands(call)?, i128::checked_mul, |a, b| Some(a * b))),
    (Function::Divide, |call| arithmetic(operands(call)?, i128::checked_div, |a, b| Some(a / b))),
    (Function::Remainder, |call| match operands(call)? {
        (Value::Int(i64::MIN), Value::Int(-1)) => Err(out_of_range()),
        operands => arithmetic(operands, i128::checked_rem, |_, _| None),
    }),
    (Function::In, |call| is_in(call.arg(0)?, call.arg(1)?).map(Value::Bool)),
    (Function::Size, |call| {
        Ok(match call.arg(0)? {
            Value::Text(text) => text.chars().count().into(),
            Value::Bytes(bytes) => bytes.len().into(),
            map @ Value::Map(_) => {
                // A field that is unknown may also be missing.
                map.entries()?.iter().try_fold(0_usize, |count, (_, value)| value.is_set().map(|_| count + 1))?.into()
            }
            other => other.items()?.len().into(),
        })
    }),
    (Function::OptionalNone, |_| Ok(Value::Optional(None))),
    (Function::OptionalOf, |call| Ok(Value::optional(Some(call.arg(0)?.clone())))),
    (Function::OptionalOfNonZeroValue, |call| {
        let is_kept = |value: &Value| matches!(value, Value::Optional(_)) || !is_zero(value);
        Ok(Value::optional(Some(call.arg(0)?.clone()).filter(is_kept)))
    }),
    (Function::OptionalUnwrap, unwrap),
    (Function::UnwrapOpt, unwrap),
    (Function::HasValue, |call| Ok(inside(call.arg(0)?)?.is_some().into())),
    (Function::Value, |call| inside(call.arg(0)?)?.ok_or(error("the optional has no value"))?.known()),
];

/// To compare one of Kubernetes' own types with another type is an error, though `!=` is then true.
fn equal<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (a, b) = (call.arg(0)?, call.arg(1)?);
    match a.is_of_kubernetes() && a.type_name() != b.type_name() && !matches!(b, Value::Null | Value::Absent) {
        true => Err(b.is_not(a.type_name())),
        false => equals(a, b).map(Value::Bool),
    }
}

/// Quantities and versions have methods for this, and the server has no operator for them.
fn operator<'a>(call: &Call<'_, 'a>, is_wanted: fn(Ordering) -> bool) -> Outcome<Value<'a>> {
    match call.arg(0)? {
        a if a.is_of_kubernetes() && call.host.dialect().is_the_servers() => Err(a.is_not("a type with an order")),
        _ => ordered(call, is_wanted),
    }
}

fn ordered<'a>(call: &Call<'_, 'a>, is_wanted: fn(Ordering) -> bool) -> Outcome<Value<'a>> {
    Ok(is_wanted(order(call.arg(0)?, call.arg(1)?)?).into())
}

fn inside<'v, 'a>(optional: &'v Value<'a>) -> Outcome<Option<&'v Value<'a>>> {
    if let Value::Optional(value) = optional { Ok(value.as_deref()) } else { Err(optional.is_not("an optional")) }
}

fn unwrap<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    call.items(0)?.iter().filter_map(|item| inside(item).map(Option::<&Value>::cloned).transpose()).collect()
}

fn is_in(wanted: &Value, collection: &Value) -> Outcome<bool> {
    if let Value::Map(map) = collection {
        return match map.get(wanted) {
            Some(value) => value.is_set().map(|_| true),
            None if map.is_open => Err(Stop::Unknown),
            None => Ok(false),
        };
    }
    let mut is_found = if collection.is_open() { Err(Stop::Unknown) } else { Ok(false) };
    let items = if let Value::List(list) = collection { &list.items[..] } else { collection.items()? };
    for item in items {
        match equals(wanted, item) {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            unknown => is_found = unknown,
        }
    }
    is_found
}

fn out_of_range() -> Stop {
    error("a result is out of range, or divides by zero")
}

/// The server has no arithmetic between two types of number. An overlay may mix them.
fn operands<'c, 'a>(call: &Call<'c, 'a>) -> Outcome<(&'c Value<'a>, &'c Value<'a>)> {
    let (a, b) = (call.arg(0)?, call.arg(1)?);
    let is_number = |value: &Value| matches!(value, Value::Int(_) | Value::Uint(_) | Value::Double(_));
    if is_number(a) && is_number(b) && a.type_name() != b.type_name() && call.host.dialect().is_the_servers() {
        return Err(b.is_not(a.type_name()));
    }
    Ok((a, b))
}

fn arithmetic<'a>(
    (a, b): (&Value, &Value),
    on_whole: fn(i128, i128) -> Option<i128>,
    on_doubles: fn(f64, f64) -> Option<f64>,
) -> Outcome<Value<'a>> {
    let result = if let Some((left, right)) = a.whole().zip(b.whole()) {
        let result = on_whole(left, right).ok_or_else(out_of_range)?;
        let is_unsigned = matches!(a, Value::Uint(_)) || matches!(b, Value::Uint(_));
        if is_unsigned { result.try_into().ok().map(Value::Uint) } else { result.try_into().ok().map(Value::Int) }
    } else {
        let number = |value: &Value| value.number().ok_or_else(|| value.is_not("a number"));
        on_doubles(number(a)?, number(b)?).map(Value::Double)
    };
    result.ok_or_else(out_of_range)
}

pub(super) fn add<'a>(a: &Value<'a>, b: &Value<'a>) -> Outcome<Value<'a>> {
    match (a, b) {
        (Value::Absent, other) | (other, Value::Absent) => other.known(),
        (Value::Text(a), Value::Text(b)) => Ok([&**a, &**b].concat().into()),
        (Value::Bytes(a), Value::Bytes(b)) => Ok(Value::Bytes([&**a, &**b].concat().into())),
        (Value::Duration(a), Value::Duration(b)) => a.checked_add(*b).map(Value::Duration).ok_or_else(out_of_range),
        (Value::Timestamp(time), Value::Duration(nanos)) | (Value::Duration(nanos), Value::Timestamp(time)) => {
            // In a zone east of UTC, the last hours of CEL's range are beyond ours.
            let beyond_range = if time.offset().is_positive() { Stop::Unknown } else { out_of_range() };
            let later = time.checked_add(SignedDuration::nanoseconds(*nanos)).ok_or(beyond_range)?;
            Some(later).filter(times::is_in_range).map(Value::Timestamp).ok_or_else(out_of_range)
        }
        _ => arithmetic((a, b), i128::checked_add, |a, b| Some(a + b)),
    }
}

fn subtract<'a>(a: &Value<'a>, b: &Value<'a>) -> Outcome<Value<'a>> {
    match (a, b) {
        (Value::Timestamp(a), Value::Timestamp(b)) => {
            (*a - *b).whole_nanoseconds().try_into().map(Value::Duration).map_err(|_| out_of_range())
        }
        (Value::Duration(a), Value::Duration(b)) => a.checked_sub(*b).map(Value::Duration).ok_or_else(out_of_range),
        (Value::Timestamp(_), Value::Duration(nanos)) => {
            add(a, &Value::Duration(nanos.checked_neg().ok_or_else(out_of_range)?))
        }
        _ => arithmetic((a, b), i128::checked_sub, |a, b| Some(a - b)),
    }
}

/// A set or a keyed list takes in the other's items, and holds each key once.
fn join<'a>(a: &List<'a>, b: &List<'a>, is_traced: bool) -> Outcome<Value<'a>> {
    let items = a.items.iter().chain(&b.items).cloned();
    let Some(keys) = a.keys else {
        let traced = [a, b].into_iter().filter(|_| is_traced);
        let origins = traced.flat_map(|list| (0..list.items.len()).map(|position| list.origin_of(position))).collect();
        return Ok(List { origins, is_open: a.is_open || b.is_open, ..List::new(items.collect()) }.into());
    };
    if a.weight.saturating_add(b.weight) > MAX_COST / 100 {
        return Err(Stop::TooCostly);
    }
    let key_of = |item: &Value| match keys.is_empty() {
        true => identity(item),
        false => identity(&keys.iter().map(|key| item.at(key).clone()).collect()),
    };
    let merged = items.map(|item| Ok((key_of(&item)?, item))).collect::<Outcome<IndexMap<_, _>>>()?;
    Ok(List { keys: a.keys, ..List::new(merged.into_values().collect()) }.into())
}
