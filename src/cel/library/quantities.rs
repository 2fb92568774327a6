//! Quantities and semantic versions. Their order is among the operators.

use std::rc::Rc;

use semver::Version;

use super::{Call, Library};
use crate::cel::Function;
use crate::cel::value::{Outcome, Stop, Value, error};
use crate::go::quantity::{ONE, Quantity};

pub(super) const FUNCTIONS: Library = &[
    (Function::IsQuantity, |call| Ok(parsed(call)?.is_some().into())),
    (Function::Quantity, |call| parsed(call)?.map(Value::from).ok_or(error("a value is no quantity"))),
    (Function::ResourceAmount, |call| {
        resource_amount(call.arg(0)?)?.map(Value::from).ok_or(error("a value is no quantity"))
    }),
    (Function::Sign, |call| Ok((amount(call.arg(0)?)?.nanos.signum() as i64).into())),
    (Function::IsInteger, |call| Ok(integer(call)?.is_some().into())),
    (Function::AsInteger, |call| integer(call)?.map(Value::Int).ok_or(error("a quantity is no integer"))),
    (Function::AsApproximateFloat, |call| Ok(Value::Double(amount(call.arg(0)?)?.approximately()))),
    (Function::Add, |call| combine(call, i128::saturating_add)),
    (Function::Sub, |call| combine(call, i128::saturating_sub)),
    (Function::IsSemver, |call| Ok(parse_version(call)?.is_some().into())),
    (Function::Semver, |call| {
        parse_version(call)?.map(|version| Value::Version(Rc::new(version))).ok_or(error("a text is no version"))
    }),
    (Function::Major, |call| Ok(Value::Int(version(call)?.major as i64))),
    (Function::Minor, |call| Ok(Value::Int(version(call)?.minor as i64))),
    (Function::Patch, |call| Ok(Value::Int(version(call)?.patch as i64))),
];

fn parsed(call: &Call) -> Outcome<Option<Quantity>> {
    if call.host.dialect().is_the_servers() {
        Ok(Quantity::parse(call.text(0)?))
    } else {
        resource_amount(call.arg(0)?)
    }
}

/// A quantity in a built-in kind, which may be a number, as the server's validation sees it.
pub(super) fn resource_amount(value: &Value) -> Outcome<Option<Quantity>> {
    let decoded = match value {
        Value::Double(number) => Quantity::decode(&format!("{number:e}")),
        number if let Some(whole) = number.whole() => Quantity::decode(&whole.to_string()),
        other => Quantity::decode(other.text()?),
    };
    Ok(decoded.map(Quantity::rounded))
}

pub(super) fn amount(value: &Value) -> Outcome<Quantity> {
    match value {
        Value::Quantity(quantity) => Ok(**quantity),
        other => Ok(Quantity { nanos: i128::from(other.int()?) * ONE, is_plain: true }),
    }
}

fn integer(call: &Call) -> Outcome<Option<i64>> {
    let quantity = amount(call.arg(0)?)?;
    match i64::try_from(quantity.units()).ok().filter(|_| quantity.nanos % ONE == 0) {
        Some(_) if !quantity.is_plain && call.host.dialect().is_the_servers() => Err(Stop::Unknown),
        whole => Ok(whole),
    }
}

fn combine<'a>(call: &Call, operation: fn(i128, i128) -> i128) -> Outcome<Value<'a>> {
    let (a, b) = (amount(call.arg(0)?)?, amount(call.arg(1)?)?);
    Ok(Quantity { nanos: operation(a.nanos, b.nanos), is_plain: a.is_plain && b.is_plain }.into())
}

/// A second argument of `true` lets a `v`, leading zeros and missing numbers pass.
fn parse_version(call: &Call) -> Outcome<Option<Version>> {
    let text = call.text(0)?;
    if !call.args.get(1).map_or(Ok(false), Value::truth)? {
        return Ok(Version::parse(text).ok());
    }
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        rest if part.len() < 2 || rest.starts_with(|digit: char| digit.is_ascii_digit()) => {
            if part.len() < 2 { part } else { rest }.to_owned()
        }
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    parts.resize(3, "0".to_owned());
    Ok(Version::parse(&parts.join("."))
        .ok()
        .filter(|version| text.matches('.').count() > 1 || version.pre.is_empty() && version.build.is_empty()))
}

fn version<'c>(call: &Call<'c, '_>) -> Outcome<&'c Version> {
    if let Value::Version(version) = call.arg(0)? { Ok(version) } else { Err(call.arg(0)?.is_not("a version")) }
}
