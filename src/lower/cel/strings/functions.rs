//! The values that CEL computes from a string: a part of it, a position in it, or what it parses as. A question about
//! such a value becomes a pattern for the string itself: `self.split('/')[1] == 'a'` becomes `^([^/]*/){1}(a)(/|$)`.

use std::sync::Arc;

use super::numerals;
use super::segment::Segment;
use super::urls::{self, UrlPart};
use crate::cel::Function;
use crate::lower::cel::predicate::{Needle, Predicate};
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit};
use crate::lower::pattern;
use crate::model::formats::{self, StringFormat};

/// Go refuses a larger repeat.
const LARGEST_REPEAT: usize = 1000;
/// Unicode's White_Space, which `trim` removes.
const SPACES: &str = "[\\t-\\r \\x85\\xA0\u{1680}\u{2000}-\u{200A}\u{2028}\u{2029}\u{202F}\u{205F}\u{3000}]*";

#[derive(Debug, Clone, PartialEq)]
pub(in crate::lower::cel) enum TextFunction {
    LowerCase,
    UpperCase,
    Trimmed,
    /// The characters from one position up to another, or to the end.
    Slice(usize, Option<usize>),
    /// The parts between occurrences of a character, perhaps up to a number of parts.
    Split(char, Option<usize>),
    /// One of those parts.
    Part(char, usize),
    /// That part and all after it, which is the last part where their number is limited.
    Rest(char, usize),
    /// The string after a constant one.
    Prefixed(String),
    /// The first match of a pattern that cannot match nothing.
    Found(Arc<str>),
    Position(String),
    Integer,
    Duration,
    /// A URL, an address or a range, by the function that tests for one.
    Parsed(Function),
    Scheme,
    OfUrl(UrlPart),
    Family(Function),
    PrefixLength,
}

impl TextFunction {
    /// Holds at least where the function is no error.
    pub(super) fn needs(&self) -> Cond {
        let parsed = |parser| formats::cel_function(parser).map_or(Cond::TRUE, has_format);
        match self {
            Self::Slice(from, to) => Limit::MinLength.of(to.unwrap_or(*from)),
            Self::Part(separator, index @ 1..) | Self::Rest(separator, index @ 1..) => {
                Cond::pattern(after_parts(*separator, *index))
            }
            Self::Integer => Cond::pattern(numerals::INTEGER),
            Self::Duration => Cond::pattern(numerals::DURATION),
            Self::Parsed(parser) | Self::Family(parser) => parsed(*parser),
            Self::Scheme | Self::OfUrl(_) => parsed(Function::IsUrl),
            Self::PrefixLength => parsed(Function::IsCidr),
            _ => Cond::TRUE,
        }
    }

    pub(super) fn shortfall(&self) -> Option<&'static str> {
        match self {
            Self::Duration => Some(numerals::SEVERAL_PARTS),
            Self::Scheme | Self::OfUrl(_) => Some("a pattern can only approximate a parser"),
            _ => None,
        }
    }

    pub(crate) fn keeps_size(&self) -> bool {
        matches!(self, Self::LowerCase | Self::UpperCase)
    }

    /// Whether its value is a string of which any test can be made a test of the written one.
    pub(crate) fn gives_part(&self) -> bool {
        self.segment().is_some() || matches!(self, Self::OfUrl(part) if *part != UrlPart::Query)
    }

    fn segment(&self) -> Option<Segment> {
        Some(match self {
            Self::Slice(from, None) => Segment::new(format!(r"^[\s\S]{{{from}}}"), &[]),
            Self::Part(separator, index) => Segment::new(after_parts(*separator, *index), &[*separator]),
            Self::Rest(separator, index) => Segment::new(after_parts(*separator, *index), &[]),
            Self::Prefixed(head) => Segment { head: head.clone(), ..Segment::new("^", &[]) },
            _ => return None,
        })
    }

    /// The predicate on the function's value, as a truth about the strings that meet `needs`.
    pub(in crate::lower::cel) fn test(&self, predicate: &Predicate) -> Option<Truth> {
        let on_number = |number: i64| predicate.on_constant(&number.into());
        let cond = match (self, predicate) {
            _ if let Some(segment) = self.segment() => return segment.test(predicate),
            (Self::OfUrl(part), _) => return part.test(predicate),
            (Self::Integer, _) => return numerals::integer("^[-+]?", predicate),
            (Self::PrefixLength, _) => return numerals::integer("/", predicate),
            (Self::Duration, _) => return numerals::duration(predicate),
            (Self::Family(_), _) => return Some(Truth::exactly(Cond::pattern(":")).choose(on_number(6), on_number(4))),
            (Self::Position(text), _) if predicate.treats_positive_numbers_alike() => {
                let is_found =
                    |anchor: &str| Truth::exactly(Cond::pattern(format!("{anchor}{}", pattern::literal(text))));
                return Some(is_found("").choose(is_found("^").choose(on_number(0), on_number(1)), on_number(-1)));
            }
            (_, Predicate::Contains(needle)) => self.contains(needle)?,
            (_, Predicate::In(values)) => {
                Cond::any(values.iter().map(|value| self.equals(value.as_str()?)).collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        };
        Some(Truth::exactly(cond))
    }

    fn equals(&self, text: &str) -> Option<Cond> {
        let is_scheme = || text.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '+' | '-' | '.'));
        Some(match self {
            Self::Trimmed if text.trim() != text => Cond::FALSE,
            Self::Trimmed if text.is_empty() => Cond::pattern(format!("^{SPACES}$")),
            Self::Slice(from, Some(to)) if to - from != text.chars().count() => Cond::FALSE,
            Self::Slice(from, Some(_)) => Cond::pattern(format!(r"^[\s\S]{{{from}}}{}", pattern::literal(text))),
            Self::Found(portable) if text.is_empty() => !Cond::Pattern(Arc::clone(portable)),
            Self::Scheme if text.is_empty() => Cond::pattern("^[*/]"),
            // The parser gives the scheme in lower case.
            Self::Scheme if !is_scheme() => Cond::FALSE,
            Self::Scheme => Cond::pattern(format!("^{}:", in_any_case(text))),
            _ => return self.contains(&Needle { text: text.to_owned(), at_start: true, at_end: true }),
        })
    }

    fn contains(&self, Needle { text, at_start, at_end }: &Needle) -> Option<Cond> {
        Some(Cond::pattern(match self {
            Self::LowerCase if text.contains(|letter: char| letter.is_ascii_uppercase()) => return Some(Cond::FALSE),
            Self::UpperCase if text.contains(|letter: char| letter.is_ascii_lowercase()) => return Some(Cond::FALSE),
            Self::LowerCase | Self::UpperCase => pattern::anchored(&in_any_case(text), *at_start, *at_end),
            Self::Trimmed if text.trim() == text => {
                let [before, after] = [at_start, at_end].map(|is_anchored| if *is_anchored { "" } else { r"[\s\S]*" });
                format!("^{SPACES}{before}{}{after}{SPACES}$", pattern::literal(text))
            }
            _ => return None,
        }))
    }

    /// Whether the size of the function's value is in one of these ranges.
    pub(crate) fn test_size(&self, counts: &[(usize, usize)]) -> Option<Truth> {
        if *self == Self::OfUrl(UrlPart::Query) {
            return Some(urls::query_size(counts));
        }
        let within = |(least, most): &(usize, usize)| {
            Some(Cond::all([self.size_reaches(*least)?, !self.size_reaches(most.saturating_add(1))?]))
        };
        Some(Truth::exactly(Cond::any(counts.iter().map(within).collect::<Option<Vec<_>>>()?)))
    }

    fn size_reaches(&self, count: usize) -> Option<Cond> {
        Some(match (self, count) {
            (_, 0) | (Self::Split(..), 1) => Cond::TRUE,
            (_, usize::MAX) => Cond::FALSE,
            (Self::Split(_, Some(limit)), _) if count > *limit => Cond::FALSE,
            (Self::Slice(from, Some(to)), _) => Cond::Const(to - from >= count),
            (Self::Split(separator, _), ..=LARGEST_REPEAT) => Cond::pattern(after_parts(*separator, count - 1)),
            (_, 1) => !self.equals("")?,
            _ => return None,
        })
    }
}

pub(super) fn has_format(format: StringFormat) -> Cond {
    Cond::all([Cond::pattern(format.pattern)].into_iter().chain(format.except.map(|except| !Cond::pattern(except))))
}

/// The start of a string, up to and with this many separators.
fn after_parts(separator: char, count: usize) -> String {
    let part = format!("{}*{}", other_than(separator), pattern::literal(&separator.to_string()));
    if count == 0 { "^".to_owned() } else { format!("^({part}){{{count}}}") }
}

fn other_than(separator: char) -> String {
    format!("[^{}{separator}]", if r"\][^-".contains(separator) { r"\" } else { "" })
}

fn in_any_case(text: &str) -> String {
    let either = |letter: char| match letter {
        'a'..='z' | 'A'..='Z' => format!("[{}{}]", letter.to_ascii_uppercase(), letter.to_ascii_lowercase()),
        other => pattern::literal(&other.to_string()),
    };
    text.chars().map(either).collect()
}
