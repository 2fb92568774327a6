//! Comparisons of two values. A schema cannot make one, but it can go through the cases where there are few,
//! and make spot checks.

use serde_json::Value;

use super::compiler::Compiler;
use super::predicate::{Comparison, Test};
use super::term::Term;
use crate::graph::node::Node;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, is_same};
use crate::model::types::Types;

const MOST_CASES: usize = 16;

impl Compiler<'_, '_> {
    pub(super) fn compare_values(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Truth {
        if let (Term::Value(first), Term::Value(second)) = (left, right)
            && first == second
        {
            let holds = matches!(comparison, Comparison::Equal | Comparison::AtMost | Comparison::AtLeast);
            return self.truth_at(first, Truth::constant(holds));
        }
        for (key, comparison, other) in [(left, comparison, right), (right, comparison.mirrored(), left)] {
            match self.assumed_key(key, other) {
                Some(Some(value)) => return self.compare(&Term::Literal(value), comparison, other),
                // This stands only for items whose key has none of its values, and so cannot be read.
                Some(None) => return Truth::unknown(Cond::all([self.defined(left), self.defined(right)])),
                None => {}
            }
        }
        let by_cases =
            self.by_cases(left, comparison, right).or_else(|| self.by_cases(right, comparison.mirrored(), left));
        by_cases.unwrap_or_else(|| self.compare_unknowns(left, comparison, right))
    }

    /// Where `few` has few possible values, compares `other` with each.
    fn by_cases(&mut self, few: &Term, comparison: Comparison, other: &Term) -> Option<Truth> {
        let with = |this: &mut Self, term: &Term| this.compare(term, comparison, other);
        let cases = match few {
            Term::Truth(truth) => {
                return Some(
                    truth
                        .clone()
                        .choose(with(self, &Term::Literal(true.into())), with(self, &Term::Literal(false.into()))),
                );
            }
            Term::Choice(choice) => return Some(choice.0.clone().choose(with(self, &choice.1), with(self, &choice.2))),
            Term::Optional(first) => {
                let (Term::Optional(second), Comparison::Equal) = (other, comparison) else { return None };
                let both =
                    second.0.clone().choose(self.compare(&first.1, comparison, &second.1), Truth::constant(false));
                return Some(first.0.clone().choose(both, !second.0.clone()));
            }
            Term::Value(place) => few_values(self.node(place)?)?,
            _ => return None,
        };
        let (mut yes, mut no) = (Vec::new(), Vec::new());
        for case in cases {
            let (is_case, outcome) = (self.test(few, &Test::is(case.clone())).yes, with(self, &Term::Literal(case)));
            yes.push(Cond::all([is_case.clone(), outcome.yes]));
            no.push(Cond::all([is_case, outcome.no]));
        }
        Some(Truth { yes: Cond::any(yes), no: Cond::any(no), never_fails: false })
    }

    /// Two values cannot be compared, except by spot checks, or while one of them has its default.
    fn compare_unknowns(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Truth {
        let unknown = self.opaque("compares two values", &[left, right]);
        let mut truth = self.test(&unknown, &Test::is(true.into()));
        if let Some(Truth { yes, no, .. }) = self.spot_check(left, comparison, right) {
            truth = Truth { yes: Cond::all([truth.yes, yes]), no: Cond::all([truth.no, no]), ..truth };
        }
        if self.spots.round.is_some() {
            return truth;
        }
        for (side, comparison, other) in [(left, comparison, right), (right, comparison.mirrored(), left)] {
            let Term::Value(place) = side else { continue };
            let Some(default) = self.node(place).and_then(|node| node.default).filter(|default| {
                !default.is_object()
                    && !default.is_array()
                    && !self.node(place).is_some_and(|node| node.is_parsed_by_cel())
            }) else {
                continue;
            };
            let differs = self.test(side, &Test::is(default.clone())).no;
            let outcome = self.compare(&Term::Literal(default.clone()), comparison, other);
            truth.yes = Cond::all([truth.yes, Cond::any([differs.clone(), outcome.yes])]);
            truth.no = Cond::all([truth.no, Cond::any([differs, outcome.no])]);
        }
        truth
    }
}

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
