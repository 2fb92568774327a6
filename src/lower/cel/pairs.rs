//! Comparisons of two values. A schema cannot make one, but it can go through the cases where there are few,
//! and look for a constant that lies between the two.

use serde_json::Value;

use super::compare::{is_duration, is_parsed_by_cel};
use super::compiler::Compiler;
use super::question::{Comparison, Test};
use super::term::{Derivation, Place, Reading, Term};
use crate::graph::node::Node;
use crate::lower::cond::{Cond, is_same};
use crate::lower::truth::Truth;
use crate::model::types::Types;

const MOST_CASES: usize = 16;
/// Two numbers are seen to be in the wrong order if one of these lies between them. People mostly write such numbers.
const RUNGS: [i64; 19] = [0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 80, 100, 500, 1000, 10_000, 100_000];
const RUNGS_IN_SECONDS: [i64; 5] = [1, 5, 10, 30, 60];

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

    /// Two values cannot be compared, except across a rung, or while one of them has its default.
    fn compare_unknowns(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Truth {
        if !self.has_spot_checks {
            return Truth::unknown(Cond::TRUE);
        }
        let unknown = self.opaque("compares two values", &[left, right]);
        let mut truth = self.test(&unknown, &Test::is(true.into()));
        if let Some(Truth { yes, no, .. }) = self.by_rungs(left, comparison, right) {
            truth = Truth { yes: Cond::all([truth.yes, yes]), no: Cond::all([truth.no, no]), never_fails: false };
        }
        for (side, comparison, other) in [(left, comparison, right), (right, comparison.mirrored(), left)] {
            let Term::Value(place) = side else { continue };
            let Some(default) = self.node(place).and_then(|node| node.default).filter(|default| {
                !default.is_object() && !default.is_array() && !self.node(place).is_some_and(is_parsed_by_cel)
            }) else {
                continue;
            };
            let differs = self.test(side, &Test::is(default.clone())).no;
            let outcome = self.compare(&Term::Literal(default.clone()), comparison, other);
            truth.yes = Cond::all([truth.yes, Cond::any([differs.clone(), outcome.yes])]);
            truth.no = Cond::all([truth.no, Cond::any([differs, outcome.no])]);
            truth.never_fails = false;
        }
        truth
    }

    /// The place that a number, a size or a duration is read from, and the constants to compare it with.
    fn rungs<'t>(&self, term: &'t Term) -> Option<(&'t Place, Vec<i64>)> {
        let durations = || RUNGS_IN_SECONDS.map(|seconds| seconds * 1_000_000_000).to_vec();
        match term {
            Term::Value(place) if is_duration(self.node(place)?) => Some((place, durations())),
            Term::Value(place) if Types::NUMBER.contains(self.node(place)?.types) => Some((place, RUNGS.to_vec())),
            Term::Derived(derivation, operand) => match (derivation, &**operand) {
                (Derivation::Size, Term::Value(place)) => Some((place, RUNGS[..8].to_vec())),
                (Derivation::Read(Reading::Duration), Term::Value(place)) => Some((place, durations())),
                _ => None,
            },
            _ => None,
        }
    }

    /// What constants between the two sides reveal. Across a loop, each constant would double the schema.
    fn by_rungs(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Option<Truth> {
        let ((first, mut rungs), (second, other_rungs)) = (self.rungs(left)?, self.rungs(right)?);
        if first.variable != second.variable || !self.view.is_custom {
            return None;
        }
        rungs.truncate(other_rungs.len());
        // The second side is surely no lower than the first, or surely higher if `is_strict`, unless this holds.
        let mut unless_ordered = |low: &Term, high: &Term, is_strict: bool| {
            let each = rungs.iter().map(|rung| {
                let reaches = if is_strict { Comparison::Greater } else { Comparison::AtLeast };
                let low = self.test(low, &Test::Order(Comparison::AtMost, (*rung).into()));
                Cond::any([low.no, self.test(high, &Test::Order(reaches, (*rung).into())).no])
            });
            Cond::all(each.collect::<Vec<_>>())
        };
        let (yes, no) = match comparison {
            Comparison::AtMost => (unless_ordered(right, left, true), unless_ordered(left, right, false)),
            Comparison::Less => (unless_ordered(right, left, false), unless_ordered(left, right, true)),
            Comparison::AtLeast | Comparison::Greater => return self.by_rungs(right, comparison.mirrored(), left),
            _ => (Cond::all([unless_ordered(left, right, true), unless_ordered(right, left, true)]), Cond::TRUE),
        };
        Some(Truth { yes, no, never_fails: false })
    }
}

pub(super) fn few_values(node: &Node) -> Option<Vec<Value>> {
    if node.types == Types::BOOLEAN {
        return Some(vec![true.into(), false.into()]);
    }
    let mut values =
        node.choices.clone().filter(|_| !is_parsed_by_cel(node) && !node.is_struct() && !node.is_list())?;
    let unset = node.default.cloned().or_else(|| node.is_go().then(|| node.zero()));
    values.extend(unset.filter(|unset| !values.iter().any(|value| is_same(value, unset))));
    (values.len() <= MOST_CASES).then_some(values)
}
