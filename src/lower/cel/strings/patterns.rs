//! Questions about a string that was changed or split, as patterns for the whole string.

use crate::lower::cel::predicate::Test;
use crate::lower::cel::term::Derivation;
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::lower::pattern;

/// Go refuses a larger repeat.
const LARGEST_REPEAT: usize = 1000;

pub(crate) fn single_character(text: &str) -> Option<char> {
    let mut characters = text.chars();
    characters.next().filter(|first| first.is_ascii_graphic() && characters.next().is_none())
}

/// The character of `^[^/]+`, which finds what precedes the first one.
pub(crate) fn leading_run(regex: &str) -> Option<char> {
    let run = regex.strip_prefix('^')?;
    let run = run.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(run);
    single_character(run.strip_prefix("[^")?.strip_suffix(['+', '*'])?.strip_suffix(']')?)
        .filter(|found| *found != '\\')
}

pub(crate) fn other_than(separator: char) -> String {
    if matches!(separator, '\\' | ']' | '[' | '^' | '-') {
        format!("[^\\{separator}]")
    } else {
        format!("[^{separator}]")
    }
}

/// A test of a string with its case changed, or of its first part, as a pattern for the whole string.
pub(crate) fn derived_pattern(derivation: &Derivation, test: &Test) -> Option<Cond> {
    let one = |text: &str, at_start: bool, at_end: bool| match derivation {
        Derivation::LowerCase if text.contains(|letter: char| letter.is_ascii_uppercase()) => Some(Cond::FALSE),
        Derivation::UpperCase if text.contains(|letter: char| letter.is_ascii_lowercase()) => Some(Cond::FALSE),
        Derivation::LowerCase | Derivation::UpperCase => {
            Some(Cond::pattern(pattern::anchored(&in_any_case(text), at_start, at_end)))
        }
        Derivation::Head(separator) if text.contains(*separator) => Some(Cond::FALSE),
        Derivation::Head(separator) => {
            let before = if at_start { String::new() } else { format!("{}*", other_than(*separator)) };
            let after =
                if at_end { format!("({}|$)", pattern::literal(&separator.to_string())) } else { String::new() };
            Some(Cond::pattern(format!("^{before}{}{after}", pattern::literal(text))))
        }
        _ => None,
    };
    match test {
        Test::Has { text, at_start, at_end } => one(text, *at_start, *at_end),
        Test::In(values) => {
            values.iter().map(|value| one(value.as_str()?, true, true)).collect::<Option<Vec<_>>>().map(Cond::any)
        }
        _ => None,
    }
}

pub(crate) fn in_any_case(text: &str) -> String {
    let either = |letter: char| match letter {
        'a'..='z' | 'A'..='Z' => format!("[{}{}]", letter.to_ascii_uppercase(), letter.to_ascii_lowercase()),
        other => pattern::literal(&other.to_string()),
    };
    text.chars().map(either).collect()
}

/// A test of the number of a string's parts, or of the length of its first one.
pub(crate) fn size_test(derivation: &Derivation, counts: &[(usize, usize)]) -> Option<Test> {
    let at_least = |count: usize| match derivation {
        _ if count == usize::MAX => Some(Cond::FALSE),
        _ if count > LARGEST_REPEAT => None,
        Derivation::Head(separator) => Some(Cond::pattern(format!("^{}{{{count}}}", other_than(*separator)))),
        Derivation::Split(separator) => {
            let part = format!("{}*{}", other_than(*separator), pattern::literal(&separator.to_string()));
            Some(Cond::pattern(format!("^({part}){{{}}}", count.saturating_sub(1))))
        }
        _ => None,
    };
    let range = |(least, most): &(usize, usize)| {
        let long_enough = if *least == 0 { Cond::TRUE } else { at_least(*least)? };
        Some(Cond::all([long_enough, !at_least(most.saturating_add(1))?]))
    };
    Some(Test::Satisfies(Truth::exactly(Cond::any(counts.iter().map(range).collect::<Option<Vec<_>>>()?))))
}
