//! Kubernetes' library for quantities: `quantity(a).isLessThan(quantity(b))` and its siblings.

use serde_json::Value;

use super::compiler::Compiler;
use super::predicate::{Comparison, Test};
use super::term::{Derivation, Term};
use crate::cel::{Expr, Function};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;
use crate::lower::pattern::{amounts, quantity};

impl Compiler<'_, '_> {
    /// `quantity(x)`. A CRD writes `quantity(string(x))` for an int-or-string, which is the same amount.
    pub(super) fn quantity(&mut self, operand: &Expr) -> Term {
        let operand = if let Some((Function::String, [inner])) = operand.as_call() { inner } else { operand };
        match self.term(operand) {
            Term::Literal(Value::String(text))
                if let Some(amount) = amounts::parse(&text).and_then(amounts::number) =>
            {
                Term::Literal(amount.into())
            }
            value @ (Term::Value(_) | Term::Absent) => value.derived(Derivation::Quantity),
            other => {
                self.spots.looks_up_amounts |= matches!(other, Term::Derived(Derivation::Under(_), _));
                self.opaque("calls quantity()", &[&other])
            }
        }
    }

    pub(super) fn quantity_method(&mut self, function: Function, terms: &[Term]) -> Option<Term> {
        Some(match (function, terms) {
            _ if !terms.iter().any(Term::is_quantity) => return None,
            (Function::IsLessThan, [left, right]) => Term::Truth(self.compare(left, Comparison::Less, right)),
            (Function::IsGreaterThan, [left, right]) => Term::Truth(self.compare(left, Comparison::Greater, right)),
            (Function::CompareTo, [_, _]) => Term::List(terms.to_vec()).derived(Derivation::Order),
            _ => return None,
        })
    }

    /// A test of what `compareTo` gives, as the comparison that it stands for.
    pub(super) fn test_order(&mut self, pair: &Term, test: &Test) -> Truth {
        let Term::List(sides) = pair else { return self.give_up("calls compareTo()", &[pair]) };
        let comparison = match [-1, 0, 1].map(|sign| test.on_literal(&sign.into()).yes == Cond::TRUE) {
            [true, false, false] => Comparison::Less,
            [true, true, false] => Comparison::AtMost,
            [false, true, false] => Comparison::Equal,
            [true, false, true] => Comparison::NotEqual,
            [false, true, true] => Comparison::AtLeast,
            [false, false, true] => Comparison::Greater,
            [alike, ..] => return Truth::constant(alike).given(self.defined(pair)),
        };
        self.compare(&sides[0], comparison, &sides[1])
    }

    pub(super) fn test_quantity(&mut self, written: &Term, test: &Test) -> Truth {
        let truth = match test {
            Test::Order(comparison, bound) => quantity::quantity_within(comparison.limit(), bound),
            Test::In(values) if let [Value::Number(amount)] = &values[..] => Truth::all(
                [Comparison::AtLeast, Comparison::AtMost].map(|side| quantity::quantity_within(side.limit(), amount)),
            ),
            _ => return self.give_up("tests a value that it first transforms", &[written]),
        };
        self.fall_short(quantity::RARE_SPELLINGS);
        match written {
            Term::Absent => test.on_literal(&0.into()),
            _ => self.test(written, &Test::Satisfies(truth)),
        }
    }
}
