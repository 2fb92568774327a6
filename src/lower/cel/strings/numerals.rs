//! Patterns that compare a number written as text with a bound, for `int(self) > 80` and `duration(self) <= duration('1m')`.

use crate::lower::cel::predicate::{Comparison, Predicate};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::lower::pattern::digits;

pub(crate) const INTEGER: &str = "^[-+]?0*[0-9]{1,19}$";
pub(crate) const DURATION: &str = r"^[-+]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)([nuµμm]?s|m|h))+)$";

pub(crate) const SEVERAL_PARTS: &str = "a pattern cannot add up a duration of several parts, such as 1m30s";

/// Go's units: their spellings, their pattern and their nanoseconds. `ms` comes before `m`.
const UNITS: [(&[&str], &str, u64); 6] = [
    (&["ns"], "ns", 1),
    (&["us", "µs", "μs"], "[uµμ]s", 1_000),
    (&["ms"], "ms", 1_000_000),
    (&["s"], "s", 1_000_000_000),
    (&["m"], "m", 60_000_000_000),
    (&["h"], "h", 3_600_000_000_000),
];

/// A duration literal in nanoseconds, if its numbers are whole.
pub(crate) fn nanoseconds(text: &str) -> Option<i64> {
    let (sign, mut rest) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let mut total: u64 = 0;
    while text != "0" && !rest.is_empty() {
        let (digits, after) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
        let unit = |(names, _, size): &(&[&str], _, u64)| {
            Some((names.iter().find_map(|name| after.strip_prefix(name))?, *size))
        };
        let (after, size) = UNITS.iter().find_map(unit)?;
        total = total.checked_add(digits.parse::<u64>().ok()?.checked_mul(size)?)?;
        rest = after;
    }
    i64::try_from(total).ok().map(|total| sign * total)
}

/// A test of a signed whole number, given the truth of "its magnitude is at least this", which is asked for 1 and up.
fn signed(predicate: &Predicate, magnitude_at_least: impl Fn(u128) -> Truth) -> Option<Truth> {
    let is_negative = || Truth::exactly(Cond::pattern("^-"));
    let at_least = |bound: i128| match bound {
        1.. => Truth::all([!is_negative(), magnitude_at_least(bound.unsigned_abs())]),
        _ => !Truth::all([is_negative(), magnitude_at_least(bound.unsigned_abs() + 1)]),
    };
    Some(match predicate {
        Predicate::In(values) => {
            let values: Vec<i128> = values.iter().map(|value| value.as_number()?.as_i128()).collect::<Option<_>>()?;
            Truth::any(values.into_iter().map(|value| Truth::all([at_least(value), !at_least(value + 1)])))
        }
        Predicate::Order(Comparison::AtLeast, bound) => at_least(bound.as_i128()?),
        Predicate::Order(Comparison::Greater, bound) => at_least(bound.as_i128()? + 1),
        Predicate::Order(Comparison::Less, bound) => !at_least(bound.as_i128()?),
        Predicate::Order(Comparison::AtMost, bound) => !at_least(bound.as_i128()? + 1),
        _ => return None,
    })
}

/// A test of the whole number that ends the text and follows `before`.
pub(in crate::lower::cel) fn integer(before: &str, predicate: &Predicate) -> Option<Truth> {
    signed(predicate, |bound| Truth::exactly(Cond::pattern(format!("{before}{}$", digits_at_least(bound)))))
}

/// A pattern cannot add up `1m30s`, so it tells only where one part reaches the bound, or the only part does not.
pub(in crate::lower::cel) fn duration(predicate: &Predicate) -> Option<Truth> {
    signed(predicate, |bound| {
        let part = |(_, unit, size): &(_, &str, u64)| {
            let whole = digits_at_least(bound.div_ceil((*size).into()));
            // A millionth of a second or more is still a nanosecond, and so on.
            let fraction = if bound * 1_000_000 <= (*size).into() { r"|[0-9]*\.0{0,5}[1-9][0-9]*" } else { "" };
            format!(r"({whole}(\.[0-9]*)?{fraction}){unit}")
        };
        let parts: Vec<String> = UNITS.iter().map(part).collect();
        let reaches = Cond::pattern(format!(r"^[-+]?([0-9.]+[a-zµμ]+)*({})([0-9.]+[a-zµμ]+)*$", parts.join("|")));
        let dividing = UNITS.iter().filter(|(.., size)| bound % u128::from(*size) == 0).map(|(_, unit, _)| *unit);
        let dividing = dividing.collect::<Vec<_>>().join("|");
        let is_plain =
            format!(r"^[-+]?(0|(0+([nuµμm]?s|m|h))*([0-9]+([nuµμm]?s|m|h)|[0-9]*\.[0-9]{{0,6}}({dividing})))$");
        Truth { yes: Cond::any([reaches.clone(), !Cond::pattern(is_plain)]), no: !reaches, never_fails: true }
    })
}

/// Digits, perhaps with leading zeros, that stand for `bound` or more.
fn digits_at_least(bound: u128) -> String {
    format!("0*{}", digits::whole_from(bound))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_compared_as_numbers() {
        for bound in [1, 9, 10, 20, 99, 100, 109, 190, 255, 1000] {
            let pattern = regex::Regex::new(&format!("^{}$", digits_at_least(bound))).unwrap();
            for number in 0..1200 {
                assert_eq!(pattern.is_match(&format!("{number:02}")), number >= bound, "{number} and {bound}");
            }
        }
    }

    #[test]
    fn a_duration_is_never_put_on_the_wrong_side_of_a_bound() {
        let texts =
            ["0", "0s", "-1s", "1ns", "999us", "1ms", "59s", "60s", "1m", "0h1m", "30s30s", "59m61s", "2h", "61ms"];
        for (text, bound) in texts.iter().flat_map(|text| texts.map(|bound| (*text, nanoseconds(bound).unwrap()))) {
            let truth = duration(&Predicate::Order(Comparison::AtLeast, bound.into())).unwrap();
            let reaches = nanoseconds(text).unwrap() >= bound;
            let (right, wrong) = if reaches { (truth.yes, truth.no) } else { (truth.no, truth.yes) };
            assert!(right.holds(&text.into()), "{text} and {bound}");
            assert!(!wrong.holds(&text.into()) || ["30s30s", "59m61s"].contains(&text), "{text} and {bound}");
        }
    }
}
