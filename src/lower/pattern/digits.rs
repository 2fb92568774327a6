//! Patterns for the numerals on one side of a bound, which is above 0.

fn any(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => "[0-9]".into(),
        _ => format!("[0-9]{{{count}}}"),
    }
}

fn up_to(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => "[0-9]?".into(),
        _ => format!("[0-9]{{0,{count}}}"),
    }
}

fn digit_in(lowest: u8, highest: u8) -> String {
    if lowest == highest { lowest.to_string() } else { format!("[{lowest}-{highest}]") }
}

fn either(choices: Vec<String>) -> String {
    if let [only] = &choices[..] { only.clone() } else { format!("({})", choices.join("|")) }
}

fn places(digits: &str) -> impl Iterator<Item = (&str, u8, usize)> {
    digits.bytes().enumerate().map(|(at, digit)| (&digits[..at], digit - b'0', digits.len() - at - 1))
}

/// The ways for digits to be no less than these: a start, and how many places are left.
fn starts_from(digits: &str) -> impl Iterator<Item = (String, usize)> {
    let zeros = digits.len() - digits.trim_end_matches('0').len();
    places(digits).filter(move |(.., left)| *left >= zeros).filter_map(move |(before, digit, left)| {
        let lowest = digit + u8::from(left > zeros);
        (lowest <= 9).then(|| (format!("{before}{}", digit_in(lowest, 9)), left))
    })
}

/// Without leading zeros.
pub(crate) fn whole_from(bound: u128) -> String {
    let digits = bound.to_string();
    let longer_than = |count: usize| match count {
        0 => "[1-9][0-9]*".to_owned(),
        1 => "[1-9][0-9]+".to_owned(),
        _ => format!("[1-9][0-9]{{{count},}}"),
    };
    if digits.trim_end_matches('0') == "1" {
        return longer_than(digits.len() - 1);
    }
    let as_long = starts_from(&digits).map(|(start, left)| format!("{start}{}", any(left)));
    either(as_long.chain([longer_than(digits.len())]).collect())
}

/// No digits at all count as 0.
pub(crate) fn whole_below(bound: u128) -> String {
    let digits = bound.to_string();
    let is_needed = |(before, digit, left): &(&str, u8, usize)| *digit > u8::from(before.is_empty() && *left > 0);
    let as_long = places(&digits).filter(is_needed);
    let as_long = as_long.map(|(before, digit, left)| format!("{before}{}{}", digit_in(0, digit - 1), any(left)));
    match digits.len() {
        1 => format!("{}?", digit_in(0, bound as u8 - 1)),
        length => either(as_long.chain([up_to(length - 1)]).collect()),
    }
}

/// The whole part as a number and as a pattern, and the three places of the fraction.
fn split(thousandths: u128) -> (u128, String, String) {
    let whole = thousandths / 1000;
    (whole, if whole == 0 { "0?".to_owned() } else { whole.to_string() }, format!("{:03}", thousandths % 1000))
}

pub(crate) fn decimal_from(thousandths: u128) -> String {
    let (whole, same_whole, fraction) = split(thousandths);
    let by_whole = format!(r"{}(\.[0-9]*)?", whole_from(thousandths.div_ceil(1000)));
    if whole * 1000 == thousandths {
        return by_whole;
    }
    let fractions = either(starts_from(&fraction).map(|(start, _)| start).collect());
    format!(r"({by_whole}|{same_whole}\.{fractions}[0-9]*)")
}

/// With at most three places in the fraction.
pub(crate) fn decimal_below(thousandths: u128) -> String {
    let (whole, same_whole, fraction) = split(thousandths);
    let by_whole = (whole > 0).then(|| format!(r"{}(\.[0-9]{{0,3}})?", whole_below(whole)));
    let lower = places(&fraction).filter(|(_, digit, _)| *digit > 0);
    let lower: Vec<String> =
        lower.map(|(before, digit, left)| format!("{before}({}{})?", digit_in(0, digit - 1), up_to(left))).collect();
    let by_fraction = (!lower.is_empty()).then(|| format!(r"{same_whole}(\.{})?", either(lower)));
    either(by_whole.into_iter().chain(by_fraction).collect())
}

#[cfg(test)]
mod tests {
    use regex::Regex;

    use super::*;

    fn whole_text(pattern: &str) -> Regex {
        Regex::new(&format!("^{pattern}$")).unwrap()
    }

    #[test]
    fn whole_numbers_are_on_their_side() {
        for bound in [1, 2, 9, 10, 20, 99, 100, 109, 190, 255, 1000] {
            let (from, below) = (whole_text(&whole_from(bound)), whole_text(&whole_below(bound)));
            for number in 0..1200 {
                let sides = (from.is_match(&number.to_string()), below.is_match(&number.to_string()));
                assert_eq!(sides, (number >= bound, number < bound), "{number} and {bound}");
            }
        }
    }

    #[test]
    fn decimals_are_on_their_side() {
        for bound in [1, 20, 100, 205, 250, 999, 1000, 1001, 1500, 9990, 10_000, 11_070] {
            let (from, below) = (whole_text(&decimal_from(bound)), whole_text(&decimal_below(bound)));
            for number in 0..12_000 {
                let long = format!("{}.{:03}", number / 1000, number % 1000);
                assert_eq!((from.is_match(&long), below.is_match(&long)), (number >= bound, number < bound), "{long}");
                let short = long.trim_end_matches('0').trim_end_matches('.');
                assert_eq!(from.is_match(short), number >= bound, "{short} and {bound}");
                assert!(number < bound || !below.is_match(short), "{short} and {bound}");
            }
        }
    }
}
