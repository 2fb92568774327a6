//! Compiles CEL's string functions to patterns. `self.lowerAscii().startsWith('a')` becomes `^[Aa]`.

mod functions;
pub(super) mod numerals;
mod segment;
mod split;
mod urls;

use serde_json::Value;

pub(super) use self::functions::TextFunction;
use self::functions::has_format;
use self::urls::UrlPart;
use super::compiler::Compiler;
use super::predicate::{Needle, Predicate};
use super::term::{Derivation, Term};
use super::testing::TRANSFORMS_A_VALUE;
use crate::cel::{Expr, Function};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::lower::pattern;
use crate::model::formats;
use crate::model::types::Types;

/// Keeps the repeats that skip to a position well below Go's limit.
const LAST_POSITION: u64 = 300;

impl Compiler<'_, '_> {
    /// A call that gives another value from a string.
    pub(super) fn text_function(&mut self, function: Function, args: &[Term]) -> Option<Term> {
        let (operand, others) = args.split_first()?;
        let node = self.node_of(operand);
        let applied = match (function, operand, others) {
            (Function::Duration, ..) if node.is_some_and(|node| node.holds_duration()) => return Some(operand.clone()),
            (Function::Int, ..) if node.is_some_and(|node| node.types == Types::INTEGER) => {
                return Some(operand.clone());
            }
            (Function::String, ..) if self.is_text(operand) => return Some(operand.clone()),
            (Function::String, ..) => return Some(operand.derived(Derivation::AsString)),
            (Function::LowerAscii, _, []) => TextFunction::LowerCase,
            (Function::UpperAscii, _, []) => TextFunction::UpperCase,
            (Function::Split, _, [Term::Literal(separator)]) => {
                TextFunction::Split(single_character(separator.as_str()?)?, None)
            }
            (Function::Split, _, [Term::Literal(separator), limit]) => {
                let limit = position(limit).filter(|limit| *limit > 0)?;
                TextFunction::Split(single_character(separator.as_str()?)?, Some(limit))
            }
            (Function::Find, _, [Term::Literal(re2)]) => finding(re2.as_str()?)?,
            (_, Term::Derived(Derivation::Text(TextFunction::Parsed(parser)), text), []) => {
                return Some(text.derived(Derivation::Text(method_of_parsed(*parser, function)?)));
            }
            _ if !self.is_text(operand) => return None,
            (Function::Trim, _, []) => TextFunction::Trimmed,
            (Function::Substring, _, [from]) => TextFunction::Slice(position(from)?, None),
            (Function::Substring, _, [from, to]) if position(from)? <= position(to)? => {
                TextFunction::Slice(position(from)?, position(to))
            }
            (Function::CharAt, _, [at]) => return Some(self.character(operand, position(at)?)),
            (Function::IndexOf, _, [Term::Literal(Value::String(text))]) if !text.is_empty() => {
                TextFunction::Position(text.clone())
            }
            (Function::Int, _, []) => TextFunction::Integer,
            (Function::Duration, _, []) => TextFunction::Duration,
            (Function::Url, _, []) => TextFunction::Parsed(Function::IsUrl),
            (Function::Ip, _, []) => TextFunction::Parsed(Function::IsIp),
            (Function::Cidr, _, []) => TextFunction::Parsed(Function::IsCidr),
            _ => return None,
        };
        Some(operand.derived(Derivation::Text(applied)))
    }

    /// `text.charAt(at)`. One past the end is no error, but the empty string.
    fn character(&mut self, text: &Term, at: usize) -> Term {
        let is_at_end = self.test(&text.derived(Derivation::Size), &Predicate::is(at));
        Term::choice(
            is_at_end,
            Term::literal(""),
            text.derived(Derivation::Text(TextFunction::Slice(at, Some(at + 1)))),
        )
    }

    /// `text.split(separator, limit)[index]`.
    pub(super) fn part_of_text(&mut self, text: &Term, separator: char, limit: Option<usize>, index: &Term) -> Term {
        match position(index) {
            Some(index) if limit.is_some_and(|limit| index >= limit) => Term::error(),
            Some(index) if limit == Some(index + 1) => {
                text.derived(Derivation::Text(TextFunction::Rest(separator, index)))
            }
            Some(index) => text.derived(Derivation::Text(TextFunction::Part(separator, index))),
            None => self.opaque(TRANSFORMS_A_VALUE, &[text, index]),
        }
    }

    /// A call that gives a boolean from a string.
    pub(super) fn text_test(&mut self, function: Function, args: &[Term]) -> Option<Term> {
        let (operand, argument) = match args {
            [operand] => return self.has_syntax(operand, function).map(Term::Truth),
            [operand, Term::Literal(Value::String(argument))] => (operand, argument),
            _ => return None,
        };
        let contains = |at_start, at_end| Predicate::Contains(Needle { text: argument.clone(), at_start, at_end });
        Some(Term::Truth(match function {
            Function::StartsWith => self.test(operand, &contains(true, false)),
            Function::EndsWith => self.test(operand, &contains(false, true)),
            Function::Contains => self.test(operand, &contains(false, false)),
            Function::Matches => {
                let (matches, reason) = Truth::matching(argument);
                reason
                    .into_iter()
                    .for_each(|reason| self.fall_short(format!("its pattern cannot be made portable: {reason}")));
                self.test_string(operand, matches)
            }
            Function::Is => match self.formats?.named(argument) {
                Ok(format) => {
                    self.format_shortfall = self.format_shortfall.take().or(format.shortfall);
                    self.test(operand, &Predicate::Satisfies(Truth::exactly(format.valid)))
                }
                Err(reason) => self.give_up(&reason, &[]),
            },
            _ => return None,
        }))
    }

    /// `format.dns1123Label().validate(x)`, which has a value where `x` is wrong.
    pub(super) fn format_errors(&mut self, args: &[Expr]) -> Option<Term> {
        let [Expr::Call(format, _), operand] = args else { return None };
        let operand = self.term(operand);
        let is_valid = self.has_syntax(&operand, *format)?;
        Some(Term::choice(!is_valid, self.opaque("reads a format's errors", &[]).some(), Term::NONE))
    }

    /// `isIP(x)` and its siblings.
    fn has_syntax(&mut self, operand: &Term, function: Function) -> Option<Truth> {
        let format = formats::cel_function(function)?;
        let (is_exact, mut truth) = (format.exact, Truth::exactly(has_format(format)));
        if !is_exact {
            self.fall_short(format!("a pattern can only approximate {}()", function.name().unwrap_or_default()));
            truth.no = formats::surely_taken(function).map_or(Cond::TRUE, |surely| !Cond::pattern(surely));
        }
        Some(self.test_string(operand, truth))
    }

    /// A pattern passes a number, on which CEL's string functions fail.
    fn test_string(&mut self, operand: &Term, truth: Truth) -> Truth {
        let may_be_other = self.node_of(operand).is_some_and(|node| node.types != Types::STRING);
        self.test(
            operand,
            &Predicate::Satisfies(if may_be_other { truth.given(Cond::Type(Types::STRING)) } else { truth }),
        )
    }

    /// Whether the term is a string that is compared as it is written.
    pub(super) fn is_text(&self, term: &Term) -> bool {
        match (term, self.node_of(term)) {
            (_, Some(node)) => node.types == Types::STRING && !node.is_parsed_by_cel(),
            (Term::Literal(value), _) => value.is_string(),
            // The subject of a format may be a number.
            (Term::Value(path), _) => path.is_key(),
            (Term::Derived(Derivation::Text(function), text), _) => function.gives_part() && self.is_text(text),
            (Term::Sum(parts), _) => self.as_prefixed(parts).is_some(),
            _ => false,
        }
    }

    /// `'https://' + text`, as a function of that text.
    pub(super) fn as_prefixed<'t>(&self, summands: &'t [Term]) -> Option<(TextFunction, &'t Term)> {
        let [Term::Literal(Value::String(head)), text] = summands else { return None };
        self.is_text(text).then(|| (TextFunction::Prefixed(head.clone()), text))
    }

    /// `answer` is what a question about the function's value comes to for the string, if a pattern can tell.
    pub(super) fn test_text(&mut self, function: &TextFunction, text: &Term, answer: Option<Truth>) -> Truth {
        let shortfall = if answer.is_some() { function.shortfall() } else { Some(TRANSFORMS_A_VALUE) };
        shortfall.into_iter().for_each(|reason| self.fall_short(reason));
        let mut truth = answer.unwrap_or(Truth::unknown(Cond::TRUE)).given(function.needs());
        if !self.view.is_custom && self.request.is_none() && !truth.never_fails {
            // A built-in kind has no errors: what cannot be read fails the test.
            truth = Truth::bounded_by(truth.yes, Cond::any([truth.no, !function.needs()]));
        }
        self.test(text, &Predicate::Satisfies(truth))
    }
}

fn position(term: &Term) -> Option<usize> {
    term.as_json()?.as_u64().filter(|at| *at <= LAST_POSITION).map(|at| at as usize)
}

fn single_character(text: &str) -> Option<char> {
    text.parse().ok().filter(char::is_ascii_graphic)
}

/// `find(re2)`. With `^[^/]+` it finds what precedes the first slash.
fn finding(re2: &str) -> Option<TextFunction> {
    let separator = || {
        let run = re2.strip_prefix('^')?;
        let run = run.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(run);
        single_character(run.strip_prefix("[^")?.strip_suffix(['+', '*'])?.strip_suffix(']')?)
    };
    match separator().filter(|separator| *separator != '\\') {
        Some(separator) => Some(TextFunction::Part(separator, 0)),
        None => {
            pattern::portable(re2).ok().filter(|portable| pattern::always_takes_text(portable)).map(TextFunction::Found)
        }
    }
}

/// `parser` is the function that tests for the URL, the address or the range.
fn method_of_parsed(parser: Function, method: Function) -> Option<TextFunction> {
    Some(match (parser, method) {
        (Function::IsUrl, Function::GetScheme) => TextFunction::Scheme,
        (Function::IsUrl, _) => TextFunction::OfUrl(UrlPart::of(method)?),
        (_, Function::Family) => TextFunction::Family(parser),
        (Function::IsCidr, Function::PrefixLength) => TextFunction::PrefixLength,
        // All that is asked of a range's address is its family, which is the range's.
        (Function::IsCidr, Function::Ip) => TextFunction::Parsed(parser),
        _ => return None,
    })
}
