//! Quantities and semantic versions. Their order is among the operators.

use std::rc::Rc;

use semver::Version;

use super::{Call, Library};
use crate::cel::Function;
use crate::cel::value::{Outcome, Stop, Value, error};
use crate::go::quantity::{ONE, Quantity};

pub(super) const FUNCTIONS: Library = &[
    (Function::IsQuantity, |call| Ok(parsed(call)?.is_some().into())),
    (Function::Quantity, |call| exact(call, parsed(call)?.ok_or(error("a value is no quantity"))?)),
    (Function::Sign, |call| Ok((amount(call.arg(0)?)?.nanos.signum() as i64).into())),
    (Function::IsInteger, |call| Ok(integer(call)?.is_some().into())),
    (Function::AsInteger, |call| integer(call)?.map(Value::Int).ok_or(error("a quantity is no integer"))),
    (Function::AsApproximateFloat, |call| {
        let (quantity, is_the_servers) = (amount(call.arg(0)?)?, call.host.dialect().is_the_servers());
        Ok(Value::Double(if is_the_servers { quantity.as_servers_float() } else { quantity.approximately() }))
    }),
    (Function::Add, |call| exact(call, amount(call.arg(0)?)?.plus(amount(call.arg(1)?)?))),
    (Function::Sub, |call| exact(call, amount(call.arg(0)?)?.plus(amount(call.arg(1)?)?.negated()))),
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
        other => other.int().map(Quantity::of_integer),
    }
}

fn integer(call: &Call) -> Outcome<Option<i64>> {
    let quantity = amount(call.arg(0)?)?;
    let may_be_one = quantity.is_kept_as_integer() || !call.host.dialect().is_the_servers();
    Ok(i64::try_from(quantity.units()).ok().filter(|_| may_be_one && quantity.nanos % ONE == 0))
}

/// The server's own expressions have any precision. An overlay's stand for Go code, which has none of CEL's oddities.
fn exact<'a>(call: &Call, mut quantity: Quantity) -> Outcome<Value<'a>> {
    match call.host.dialect().is_the_servers() {
        true if !quantity.is_exact => return Err(Stop::Unknown),
        true => {}
        false => quantity.is_sum = false,
    }
    Ok(quantity.into())
}

/// A second argument of `true` lets a `v`, leading zeros and missing numbers pass.
fn parse_version(call: &Call) -> Outcome<Option<Version>> {
    let text = call.text(0)?;
    if !call.args.get(1).map_or(Ok(false), Value::truth)? {
        return Ok(strict_version(text));
    }
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        rest if part.len() < 2 || rest.starts_with(|digit: char| digit.is_ascii_digit()) => {
            if part.len() < 2 { part } else { rest }.to_owned()
        }
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    parts.resize(3, "0".to_owned());
    Ok(strict_version(&parts.join("."))
        .filter(|version| text.matches('.').count() > 1 || version.pre.is_empty() && version.build.is_empty()))
}

/// The numbers of a prerelease must fit 64 bits too.
fn strict_version(text: &str) -> Option<Version> {
    let is_too_large = |part: &str| part.parse::<u64>().is_err() && part.bytes().all(|digit| digit.is_ascii_digit());
    Version::parse(text).ok().filter(|version| version.pre.is_empty() || !version.pre.split('.').any(is_too_large))
}

fn version<'c>(call: &Call<'c, '_>) -> Outcome<&'c Version> {
    if let Value::Version(version) = call.arg(0)? { Ok(version) } else { Err(call.arg(0)?.is_not("a version")) }
}
