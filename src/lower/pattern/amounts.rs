//! Quantities, such as `1.5Gi` and `500m`, compared with a constant by patterns. Amounts are in thousandths.
//!
//! The server rounds some quantities up to thousandths before it compares them. So a quantity counts as below a
//! constant only if it is spelled in a way that this cannot change. Rare spellings, such as `1e3`, are on neither side.

use indexmap::IndexMap;
use serde_json::Number;

use super::digits;
use crate::lower::cond::{Cond, Limit};

/// Each prefix, with the thousandths in its decimal and its binary unit.
const PREFIXES: [(&str, &str, u128, u128); 4] = [
    ("k", "Ki", 1_000_000, 1000 << 10),
    ("M", "Mi", 1_000_000_000, 1000 << 20),
    ("G", "Gi", 1_000_000_000_000, 1000 << 30),
    ("T", "Ti", 1_000_000_000_000_000, 1000 << 40),
];
/// Past this the server may cap a quantity.
const LARGEST: u128 = 1000 << 62;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precision {
    Exact,
    /// For short patterns: two digits, one pattern for `M` and `Mi`, and no long numbers.
    Rough,
}

/// A quantity's text in thousandths, if it is a whole number of them.
pub(crate) fn parse(text: &str) -> Option<u128> {
    let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let unit = match suffix {
        "m" => 1,
        _ => units(Precision::Exact).find(|unit| unit.pattern == suffix)?.least,
    };
    let digits = format!("{whole}{fraction}");
    let scaled = digits.parse::<u128>().ok().filter(|_| !digits.starts_with('+'))?.checked_mul(unit)?;
    let scale = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    Some(scaled / scale).filter(|amount| scaled % scale == 0 && *amount < LARGEST)
}

/// An amount as a JSON number, if that keeps it exactly.
pub(crate) fn number(amount: u128) -> Option<Number> {
    match amount % 1000 {
        0 => Number::from_u128(amount / 1000),
        _ => Number::from_f64(amount as f64 / 1000.0).filter(|_| amount < 1 << 50),
    }
}

/// The other way round.
pub(crate) fn of_number(bound: &Number) -> Option<u128> {
    let amount =
        bound.as_u128().map_or_else(|| Some((bound.as_f64()? * 1000.0).round() as u128), |whole| Some(whole * 1000))?;
    (amount < LARGEST && number(amount)?.as_f64() == bound.as_f64()).then_some(amount)
}

/// Holds for no number or text that is as much as `amount`, which is above 0.
pub(crate) fn surely_below(amount: u128, precision: Precision) -> Cond {
    let in_unit = |unit: &Unit| {
        let bound = (amount * 1000).div_ceil(unit.most);
        let bound = match precision {
            Precision::Exact => bound,
            Precision::Rough if bound < 100 && unit.least > 1000 => return None,
            Precision::Rough => (bound - bound % last_of_two_digits(bound)).min(10_000_000),
        };
        Some(digits::decimal_below(bound))
    };
    let thousandths = digits::whole_below(if precision == Precision::Rough { amount.min(10_000) } else { amount });
    let most = number(amount - 1).or_else(|| number((amount - 1) / 1000 * 1000));
    let as_number = most.map_or(Cond::FALSE, |most| Limit::Maximum.of(most));
    Cond::all([as_number, spelled(precision, Some(thousandths), in_unit)])
}

/// Holds for no number or text that is less than `amount`, which is above 0.
pub(crate) fn surely_from(amount: u128, precision: Precision) -> Cond {
    let is_too_long = |whole: u128| precision == Precision::Rough && whole >= 100_000;
    let in_unit = |unit: &Unit| {
        let bound = (amount * 1000).div_ceil(unit.least);
        let bound = match precision {
            Precision::Exact => bound,
            Precision::Rough if bound < 100 && unit.least > 1000 => 1000,
            Precision::Rough => bound.next_multiple_of(last_of_two_digits(bound)),
        };
        (!is_too_long(bound / 1000)).then(|| digits::decimal_from(bound))
    };
    let thousandths = (!is_too_long(amount)).then(|| digits::whole_from(amount));
    let least = number(amount).or_else(|| number(amount.next_multiple_of(1000)));
    let as_number = least.map_or(Cond::FALSE, |least| Limit::Minimum.of(least));
    Cond::all([as_number, spelled(precision, thousandths, in_unit)])
}

/// A suffix, and the range of the thousandths that it stands for.
struct Unit {
    pattern: String,
    least: u128,
    most: u128,
}

fn units(precision: Precision) -> impl Iterator<Item = Unit> {
    let unit = |pattern: String, least, most| Unit { pattern, least, most };
    let prefixed = PREFIXES.into_iter().flat_map(move |(decimal, binary, least, most)| match precision {
        Precision::Exact => vec![unit(decimal.into(), least, least), unit(binary.into(), most, most)],
        Precision::Rough if decimal == "k" => vec![unit("k|Ki".into(), least, most)],
        Precision::Rough => vec![unit(format!("{binary}?"), least, most)],
    });
    std::iter::once(unit(String::new(), 1000, 1000)).chain(prefixed)
}

/// What a 1 in the second digit of the number is worth.
fn last_of_two_digits(number: u128) -> u128 {
    10_u128.pow(number.ilog10().saturating_sub(1))
}

/// One pattern, from those for the number before `m` and before each other suffix.
fn spelled(precision: Precision, thousandths: Option<String>, in_unit: impl Fn(&Unit) -> Option<String>) -> Cond {
    let mut suffixes: IndexMap<String, Vec<String>> = IndexMap::new();
    suffixes.extend(thousandths.map(|digits| (digits, vec!["m".to_owned()])));
    for unit in units(precision) {
        in_unit(&unit).into_iter().for_each(|digits| suffixes.entry(digits).or_default().push(unit.pattern.clone()));
    }
    let spelling = |(digits, suffixes): (String, Vec<String>)| {
        let suffixes = suffixes.join("|");
        if suffixes.contains('|') { format!("{digits}({suffixes})") } else { format!("{digits}{suffixes}") }
    };
    let spellings: Vec<String> = suffixes.into_iter().map(spelling).collect();
    Cond::pattern(format!("^({})$", spellings.join("|")))
}
