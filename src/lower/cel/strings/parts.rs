//! Values that CEL reads out of a string: a part of it, a position in it, or what it parses as.
//! A question about such a value becomes a pattern for the whole string.

use serde_json::Value;

use super::numerals;
use super::patterns::{in_any_case, leading_run, other_than};
use crate::cel::Function;
use crate::lower::cel::compare::is_duration;
use crate::lower::cel::compiler::Compiler;
use crate::lower::cel::predicate::Test;
use crate::lower::cel::term::{Derivation, Reading, Term};
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit};
use crate::lower::pattern;
use crate::model::formats;
use crate::model::types::Types;

/// Keeps the repeats that skip to a position well below Go's limit.
const LAST_POSITION: u64 = 300;
/// Unicode's White_Space, which `trim` removes.
const SPACES: &str = "[\\t-\\r \\x85\\xA0\u{1680}\u{2000}-\u{200A}\u{2028}\u{2029}\u{202F}\u{205F}\u{3000}]*";

impl Reading {
    /// Holds at least where reading is no error.
    fn needs(&self) -> Cond {
        let parsed = |test| formats::cel_function(test).map_or(Cond::TRUE, |format| Cond::pattern(format.pattern));
        match self {
            Self::Trimmed | Self::Found(_) | Self::Position(_) => Cond::TRUE,
            Self::Slice(from, to) => Limit::MinLength.of(to.unwrap_or(*from)),
            Self::Part(separator, index) => Cond::pattern(after_parts(*separator, *index)),
            Self::Integer => Cond::pattern(numerals::INTEGER),
            Self::Duration => Cond::pattern(numerals::DURATION),
            Self::Parsed(test) | Self::Family(test) => parsed(*test),
            Self::Scheme => parsed(Function::IsUrl),
            Self::PrefixLength => parsed(Function::IsCidr),
        }
    }

    fn shortfall(&self) -> Option<&'static str> {
        match self {
            Self::Duration => Some("a pattern cannot add up a duration of several parts, such as 1m30s"),
            Self::Scheme | Self::Family(_) | Self::PrefixLength => Some("a pattern can only approximate a parser"),
            _ => None,
        }
    }

    /// The test, for strings that meet `needs`.
    fn truth(&self, test: &Test) -> Option<Truth> {
        let exactly = |cond: Option<Cond>| cond.map(Truth::exactly);
        match (self, test) {
            (Self::Integer, _) => numerals::integer("^[-+]?", test),
            (Self::PrefixLength, _) => numerals::integer("/", test),
            (Self::Duration, _) => numerals::duration(test),
            (Self::Family(_), _) => {
                Some(Truth::exactly(Cond::pattern(":")).choose(test.on_literal(&6.into()), test.on_literal(&4.into())))
            }
            (Self::Position(text), _) => position(text, test),
            (Self::Slice(from, None), Test::Satisfies(truth @ Truth { yes: Cond::Pattern(portable), .. })) => {
                let moved = pattern::after_skipping(*from, portable).filter(|_| truth.is_two_valued());
                exactly(moved.map(Cond::pattern))
            }
            (_, Test::Has { text, at_start, at_end }) => exactly(self.holds_text(text, *at_start, *at_end)),
            (_, Test::In(values)) => {
                let each = values.iter().map(|value| self.holds_text(value.as_str()?, true, true));
                exactly(each.collect::<Option<Vec<_>>>().map(Cond::any))
            }
            _ => None,
        }
    }

    fn holds_text(&self, text: &str, at_start: bool, at_end: bool) -> Option<Cond> {
        let (literal, is_whole) = (pattern::literal(text), at_start && at_end);
        let unless = |anchored: bool, gap: &str| if anchored { String::new() } else { format!("{gap}*") };
        let (before, after) = (unless(at_start, r"[\s\S]"), unless(at_end, r"[\s\S]"));
        Some(Cond::pattern(match self {
            Self::Trimmed if text.trim() != text => return is_whole.then_some(Cond::FALSE),
            Self::Trimmed if text.is_empty() && is_whole => format!("^{SPACES}$"),
            Self::Trimmed => format!("^{SPACES}{before}{literal}{after}{SPACES}$"),
            Self::Slice(from, None) => format!(r"^[\s\S]{{{from}}}{before}{literal}{after}$"),
            Self::Slice(from, Some(to)) if is_whole && to - from != text.chars().count() => return Some(Cond::FALSE),
            Self::Slice(from, Some(_)) if is_whole => format!(r"^[\s\S]{{{from}}}{literal}"),
            Self::Part(separator, _) if text.contains(*separator) => return Some(Cond::FALSE),
            Self::Part(separator, index) => {
                let (gap, end) = (other_than(*separator), pattern::literal(&separator.to_string()));
                let (before, after) = (unless(at_start, &gap), unless(at_end, &gap));
                format!("{}{before}{literal}{after}({end}|$)", after_parts(*separator, *index))
            }
            Self::Found(portable) if is_whole && text.is_empty() => return Some(!Cond::pattern(&**portable)),
            Self::Scheme if is_whole && text.is_empty() => "^[*/]".into(),
            Self::Scheme if is_whole => {
                // The parser gives the scheme in lower case.
                let is_scheme = text.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '+' | '-' | '.'));
                return Some(if is_scheme { Cond::pattern(format!("^{}:", in_any_case(text))) } else { Cond::FALSE });
            }
            _ => return None,
        }))
    }

    /// A test of the length of what is read.
    fn size(&self, counts: &[(usize, usize)]) -> Option<Truth> {
        let at_least = |count: usize| match (self, count) {
            (_, 0) => Some(Cond::TRUE),
            (_, usize::MAX) => Some(Cond::FALSE),
            (Self::Slice(from, None), _) => Some(Limit::MinLength.of(from.checked_add(count)?)),
            (Self::Slice(from, Some(to)), _) => Some(Cond::Const(to - from >= count)),
            (Self::Part(separator, index), ..1000) => {
                Some(Cond::pattern(format!("{}{}{{{count}}}", after_parts(*separator, *index), other_than(*separator))))
            }
            (_, 1) => self.holds_text("", true, true).map(|is_empty| !is_empty),
            _ => None,
        };
        let range =
            |(least, most): &(usize, usize)| Some(Cond::all([at_least(*least)?, !at_least(most.saturating_add(1))?]));
        Some(Truth::exactly(Cond::any(counts.iter().map(range).collect::<Option<Vec<_>>>()?)))
    }
}

fn after_parts(separator: char, count: usize) -> String {
    format!("^({}*{}){{{count}}}", other_than(separator), pattern::literal(&separator.to_string()))
}

/// `indexOf` is -1, 0 or more. That is enough for a test that treats all later positions alike.
fn position(text: &str, test: &Test) -> Option<Truth> {
    let is_early = |bound: &serde_json::Number| bound.as_i64().is_some_and(|bound| bound <= 0);
    let treats_alike = match test {
        Test::In(values) => values.iter().all(|value| value.as_number().is_some_and(is_early)),
        Test::Order(_, bound) => is_early(bound),
        _ => false,
    };
    let [absent, first, later] = [-1, 0, 1].map(|position| test.on_literal(&position.into()));
    let holds = |anchor: &str| Truth::exactly(Cond::pattern(format!("{anchor}{}", pattern::literal(text))));
    treats_alike.then(|| holds("").choose(holds("^").choose(first, later), absent))
}

impl Compiler<'_, '_> {
    /// The term for a call, if it is one of the readings.
    pub(crate) fn reading(&mut self, function: Function, terms: &[Term]) -> Option<Term> {
        let (operand, arguments) = terms.split_first()?;
        let position = |term: &Term| match term {
            Term::Literal(number) => number.as_u64().filter(|at| *at <= LAST_POSITION).map(|at| at as usize),
            _ => None,
        };
        let node = if let Term::Value(place) = operand { self.node(place) } else { None };
        let reading = match (function, operand, arguments) {
            (Function::Duration, Term::Literal(Value::String(text)), []) => {
                return Some(Term::Literal(numerals::nanoseconds(text)?.into()));
            }
            (Function::Duration, ..) if node.is_some_and(is_duration) => return Some(operand.clone()),
            (Function::Int, ..) if node.is_some_and(|node| node.types == Types::INTEGER) => {
                return Some(operand.clone());
            }
            (Function::String, _, []) if self.is_text(operand) => return Some(operand.clone()),
            (_, Term::Derived(Derivation::Read(Reading::Parsed(test)), text), []) => {
                let reading = match (function, *test) {
                    (Function::GetScheme, Function::IsUrl) => Reading::Scheme,
                    (Function::Family, _) => Reading::Family(*test),
                    (Function::PrefixLength, Function::IsCidr) => Reading::PrefixLength,
                    // All that is asked of a range's address is its family, which is the range's.
                    (Function::Ip, Function::IsCidr) => Reading::Parsed(*test),
                    _ => return None,
                };
                return Some(Term::clone(text).derived(Derivation::Read(reading)));
            }
            (Function::Index, Term::Derived(Derivation::Split(separator), text), [index]) => {
                let reading = Reading::Part(*separator, position(index).filter(|index| *index > 0)?);
                return Some(Term::clone(text).derived(Derivation::Read(reading)));
            }
            _ if !self.is_text(operand) => return None,
            (Function::Trim, _, []) => Reading::Trimmed,
            (Function::Substring, _, [from]) => Reading::Slice(position(from)?, None),
            (Function::Substring, _, [from, to]) => {
                Reading::Slice(position(from)?, Some(position(to).filter(|to| Some(*to) >= position(from))?))
            }
            (Function::CharAt, _, [at]) => {
                // One past the end is no error, but the empty string.
                let at = position(at)?;
                let is_at_end = self.test(&operand.clone().derived(Derivation::Size), &Test::is(at.into()));
                let character = operand.clone().derived(Derivation::Read(Reading::Slice(at, Some(at + 1))));
                return Some(Term::choice(is_at_end, Term::Literal("".into()), character));
            }
            (Function::Find, _, [Term::Literal(Value::String(re2))]) if leading_run(re2).is_none() => Reading::Found(
                pattern::portable(re2).ok().filter(|portable| pattern::always_takes_text(portable))?.to_string(),
            ),
            (Function::IndexOf, _, [Term::Literal(Value::String(text))]) if !text.is_empty() => {
                Reading::Position(text.clone())
            }
            (Function::Int, _, []) => Reading::Integer,
            (Function::Duration, _, []) => Reading::Duration,
            (Function::Url, _, []) => Reading::Parsed(Function::IsUrl),
            (Function::Ip, _, []) => Reading::Parsed(Function::IsIp),
            (Function::Cidr, _, []) => Reading::Parsed(Function::IsCidr),
            _ => return None,
        };
        Some(operand.clone().derived(Derivation::Read(reading)))
    }

    /// Whether the term is a string wherever it is no error.
    pub(crate) fn is_text(&self, term: &Term) -> bool {
        match term {
            Term::Literal(value) => value.is_string(),
            Term::Value(place) => match self.node(place) {
                Some(node) => node.types == Types::STRING && !node.is_parsed_by_cel(),
                // The subject of a format may be a number.
                None => place.is_key(),
            },
            Term::Choice(choice) => self.is_text(&choice.1) && self.is_text(&choice.2),
            Term::Opaque(needs, _) => *needs == Cond::FALSE,
            _ => false,
        }
    }

    pub(crate) fn test_reading(&mut self, reading: &Reading, text: &Term, test: &Test) -> Truth {
        self.ask_of_text(reading, text, reading.truth(test))
    }

    pub(crate) fn test_size_of_reading(&mut self, reading: &Reading, text: &Term, counts: &[(usize, usize)]) -> Truth {
        self.ask_of_text(reading, text, reading.size(counts))
    }

    fn ask_of_text(&mut self, reading: &Reading, text: &Term, truth: Option<Truth>) -> Truth {
        let shortfall =
            if truth.is_some() { reading.shortfall() } else { Some("tests a value that it first transforms") };
        shortfall.into_iter().for_each(|reason| self.fall_short(reason));
        let mut truth = truth.unwrap_or(Truth::unknown(Cond::TRUE)).given(reading.needs());
        if !self.view.is_custom && !truth.never_fails {
            // A built-in kind has no errors: what cannot be read fails the test.
            truth = Truth { no: Cond::any([truth.no, !reading.needs()]), yes: truth.yes, never_fails: true };
        }
        self.test(text, &Test::Satisfies(truth))
    }
}
