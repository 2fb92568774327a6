//! Compiles Kubernetes' library for quantities: `quantity(a).isLessThan(quantity(b))` and its siblings.

use serde_json::Value;

use super::compiler::Compiler;
use super::predicate::{Comparison, Predicate};
use super::term::{Derivation, Term};
use super::testing::TRANSFORMS_A_VALUE;
use crate::cel::Function;
use crate::lower::cond::Limit;
use crate::lower::cond::truth::Truth;
use crate::lower::pattern::quantity;

impl Compiler<'_, '_> {
    pub(super) fn quantity_function(&mut self, function: Function, args: &[Term]) -> Option<Term> {
        Some(match (function, args) {
            // A CRD writes `quantity(string(x))` for an int-or-string, which is the same amount.
            (Function::Quantity, [Term::Derived(Derivation::AsString, value)]) => {
                return self.quantity_function(function, std::slice::from_ref(value));
            }
            (Function::Quantity, [value @ (Term::Value(_) | Term::Literal(_) | Term::Absent)]) => {
                value.derived(Derivation::Quantity)
            }
            (Function::Quantity, [Term::Derived(Derivation::Under(_), _)]) => {
                self.spot_checks.looks_up_amounts = true;
                return None;
            }
            _ if !args.iter().any(Term::is_quantity) => return None,
            (Function::IsLessThan, [left, right]) => Term::Truth(self.compare(left, Comparison::Less, right)),
            (Function::IsGreaterThan, [left, right]) => Term::Truth(self.compare(left, Comparison::Greater, right)),
            (Function::CompareTo, [_, _]) => Term::List(args.into()).derived(Derivation::Order),
            _ => return None,
        })
    }

    /// A test of what `compareTo` gives, as the comparison that it stands for.
    pub(super) fn test_order(&mut self, pair: &Term, predicate: &Predicate) -> Truth {
        let comparison = match [-1, 0, 1].map(|sign| predicate.on_constant(&sign.into()).as_constant() == Some(true)) {
            [true, false, false] => Comparison::Less,
            [true, true, false] => Comparison::AtMost,
            [false, true, false] => Comparison::Equal,
            [true, false, true] => Comparison::NotEqual,
            [false, true, true] => Comparison::AtLeast,
            [false, false, true] => Comparison::Greater,
            [alike, ..] => return Truth::constant(alike).given(self.defined(pair)),
        };
        let sides = pair.parts();
        self.compare(sides[0], comparison, sides[1])
    }

    pub(super) fn test_quantity(&mut self, written: &Term, predicate: &Predicate) -> Truth {
        let (path, truth) = match (written, predicate) {
            (Term::Absent, _) => return predicate.on_constant(&0.into()),
            (Term::Value(path), Predicate::Order(comparison, bound)) => {
                (path, quantity::within(comparison.limit(), bound))
            }
            (Term::Value(path), Predicate::In(values)) if let [Value::Number(amount)] = &values[..] => {
                (path, Truth::all([Limit::Minimum, Limit::Maximum].map(|limit| quantity::within(limit, amount))))
            }
            _ => return self.give_up(TRANSFORMS_A_VALUE, &[written]),
        };
        self.fall_short(quantity::RARE_SPELLINGS);
        self.truth_at(path, truth)
    }
}
