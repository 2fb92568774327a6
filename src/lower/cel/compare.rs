//! Compiles `==`, `<` and their siblings. JSON Schema can compare a value only with a constant, so two values are
//! compared case by case where one has few values, and else by spot checks.

use serde_json::Value;

use super::compiler::Compiler;
use super::predicate::{Comparison, Predicate};
use super::strings::TextFunction;
use super::term::{Derivation, Term};
use crate::graph::node::Node;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, is_same};
use crate::model::types::Types;

const MOST_CASES: usize = 16;

impl Compiler<'_, '_> {
    pub(super) fn compare(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Truth {
        if comparison == Comparison::NotEqual {
            return !self.compare(left, Comparison::Equal, right);
        }
        if self.is_exhausted() {
            return Truth::unknown(Cond::TRUE);
        }
        // Each way of comparing is tried with the sides in either order.
        let ways = [
            Self::compare_arms,
            Self::compare_in_policy,
            Self::compare_with_constant,
            Self::compare_keys,
            Self::compare_by_values,
        ];
        let truth = ways.into_iter().find_map(|way| {
            way(self, left, comparison, right).or_else(|| way(self, right, comparison.mirrored(), left))
        });
        let truth = truth.unwrap_or_else(|| self.compare_unknowns(left, comparison, right));
        self.bounded(truth)
    }

    /// Where the first side is a choice or an optional.
    fn compare_arms(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Option<Truth> {
        Some(match (left, right) {
            (Term::Choice(choice), _) => self.ask_arms(choice, &mut |this, arm| this.compare(arm, comparison, right)),
            (Term::Optional(Some(a)), Term::Optional(Some(b))) => self.compare(a, comparison, b),
            (Term::Optional(a), Term::Optional(b)) => Truth::constant(a.is_none() && b.is_none()),
            _ => return None,
        })
    }

    fn compare_with_constant(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Option<Truth> {
        Some(match (comparison, right.as_constant()?) {
            (Comparison::Equal, constant) => self.test(left, &Predicate::is(constant)),
            (_, Value::Number(bound)) => self.test(left, &Predicate::Order(comparison, bound)),
            _ => self.give_up("orders strings", &[left]),
        })
    }

    /// Where the first side has few possible values, compares the other with each.
    fn compare_by_values(&mut self, few: &Term, comparison: Comparison, other: &Term) -> Option<Truth> {
        let outcome_of = |this: &mut Self, case: Value| this.compare(&Term::Literal(case), comparison, other);
        let cases = match (few, other) {
            (Term::Value(first), Term::Value(second)) if first == second => {
                let holds = matches!(comparison, Comparison::Equal | Comparison::AtMost | Comparison::AtLeast);
                return Some(self.truth_at(first, Truth::constant(holds)));
            }
            (Term::Truth(truth), _) => {
                return Some(truth.choose(outcome_of(self, true.into()), outcome_of(self, false.into())));
            }
            (Term::Derived(Derivation::Text(TextFunction::Family(_)), _), _) => vec![4.into(), 6.into()],
            _ => few_values(self.node_of(few)?)?,
        };
        let in_case = |case: Value| {
            let (is_case, outcome) = (self.test(few, &Predicate::is(case.clone())).yes, outcome_of(self, case));
            (Cond::all([is_case.clone(), outcome.yes]), Cond::all([is_case, outcome.no]))
        };
        let (yes, no): (Vec<Cond>, Vec<Cond>) = cases.into_iter().map(in_case).unzip();
        Some(Truth { yes: Cond::any(yes), no: Cond::any(no), never_fails: false })
    }

    /// Two values cannot be compared, except by spot checks, or while one of them has its default.
    fn compare_unknowns(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Truth {
        let mut truth = self.give_up("compares two values", &[left, right]);
        if let Some(spot_checked) = self.spot_check(left, comparison, right) {
            truth = truth.narrowed(spot_checked);
        }
        for (side, comparison, other) in [(left, comparison, right), (right, comparison.mirrored(), left)] {
            let node = self.node_of(side).filter(|node| !node.is_parsed_by_cel() && !self.spot_checks.is_in_copy());
            let Some(default) =
                node.and_then(|node| node.default).filter(|value| !value.is_object() && !value.is_array())
            else {
                continue;
            };
            let differs = self.test(side, &Predicate::is(default.clone())).no;
            let Truth { yes, no, .. } = self.compare(&Term::Literal(default.clone()), comparison, other);
            truth = truth.narrowed(Truth::bounded_by(Cond::any([differs.clone(), yes]), Cond::any([differs, no])));
        }
        truth
    }
}

/// All that a rule may read at this node, if it is a boolean or a short enum.
pub(super) fn few_values(node: &Node) -> Option<Vec<Value>> {
    if node.types == Types::BOOLEAN {
        return Some(vec![true.into(), false.into()]);
    }
    let mut values =
        node.choices.clone().filter(|_| !node.is_parsed_by_cel() && !node.is_struct() && !node.is_list())?;
    let unset = node.defaults.unset_value().cloned();
    values.extend(unset.filter(|unset| !values.iter().any(|value| is_same(value, unset))));
    (values.len() <= MOST_CASES).then_some(values)
}
