//! String functions, as patterns.

pub(crate) mod numerals;
mod parts;
pub(crate) mod patterns;

use serde_json::Value;

use self::patterns::{leading_run, single_character};
use super::compiler::Compiler;
use super::predicate::Test;
use super::term::{Derivation, Term};
use crate::cel::{Expr, Function};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::lower::pattern;
use crate::model::formats::{self, StringFormat};
use crate::model::types::Types;

impl Compiler<'_, '_> {
    pub(super) fn string_function(&mut self, function: Function, terms: &[Term]) -> Option<Term> {
        let (operand, argument) = match terms {
            [operand] => (operand, None),
            [operand, Term::Literal(Value::String(argument))] => (operand, Some(argument.as_str())),
            _ => return None,
        };
        let has = |text: &str, at_start, at_end| Test::Has { text: text.to_owned(), at_start, at_end };
        let test = match (function, argument) {
            (Function::LowerAscii, None) => return Some(operand.clone().derived(Derivation::LowerCase)),
            (Function::UpperAscii, None) => return Some(operand.clone().derived(Derivation::UpperCase)),
            (Function::Split, Some(separator)) => {
                return Some(operand.clone().derived(Derivation::Split(single_character(separator)?)));
            }
            (Function::Find, Some(regex)) => {
                return Some(operand.clone().derived(Derivation::Head(leading_run(regex)?)));
            }
            (Function::StartsWith, Some(text)) => has(text, true, false),
            (Function::EndsWith, Some(text)) => has(text, false, true),
            (Function::Contains, Some(text)) => has(text, false, false),
            (Function::Matches, Some(regex)) => match pattern::portable(regex) {
                Ok(portable) => self.string_test(operand, Truth::exactly(Cond::pattern(portable))),
                Err(reason) => {
                    self.fall_short(format!("its pattern cannot be made portable: {reason}"));
                    self.string_test(operand, Truth::roughly_matching(regex))
                }
            },
            (Function::Is, Some(name)) => match self.formats?(name) {
                Ok(cond) => Test::Satisfies(Truth::exactly(cond)),
                Err(reason) => return Some(self.opaque(reason, &[])),
            },
            (name, None) => self.format_test(operand, name, formats::cel_function(name)?),
            _ => return None,
        };
        Some(Term::Truth(self.test(operand, &test)))
    }

    /// `format.dns1123Label().validate(x)`, which has a value where `x` is wrong.
    pub(super) fn format_library(&mut self, function: Function, args: &[Expr]) -> Option<Term> {
        let (Function::Validate, [Expr::Call(name, _), operand]) = (function, args) else { return None };
        let format = formats::cel_function(*name)?;
        let operand = self.term(operand);
        let test = self.format_test(&operand, *name, format);
        let is_wrong = !self.test(&operand, &test);
        Some(Term::Optional((is_wrong, self.opaque("reads a format's complaints", &[])).into()))
    }

    fn format_test(&mut self, operand: &Term, name: Function, format: StringFormat) -> Test {
        let mut truth = Truth::exactly(Cond::pattern(format.pattern));
        if !format.exact {
            self.fall_short(format!("a pattern can only approximate {}()", name.name().unwrap_or_default()));
            truth.no = formats::surely_taken(name).map_or(Cond::TRUE, |surely| !Cond::pattern(surely));
        }
        self.string_test(operand, truth)
    }

    /// A pattern passes a number, on which CEL's string functions fail.
    fn string_test(&self, operand: &Term, truth: Truth) -> Test {
        let may_be_other =
            matches!(operand, Term::Value(place) if self.node(place).is_some_and(|node| node.types != Types::STRING));
        Test::Satisfies(if may_be_other { truth.given(Cond::Type(Types::STRING)) } else { truth })
    }
}
