//! A schema cannot compare two values, but it can ask both the same question. Where equal texts would answer alike, or
//! ordered amounts could not answer as these do, the comparison is false. Each such question is a spot check.

mod across_loops;
mod probes;
mod thresholds;

use super::access::Key;
use super::compare::is_duration;
use super::compiler::{Compiler, Family};
use super::predicate::{Comparison, Test};
use super::term::{Derivation, Place, Reading, Term};
use crate::graph::node::Position;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Selector};
use crate::lower::pattern::amounts::{self, Precision};
use crate::model::types::Types;

const TEXTS_THAT_PASS: &str = "a few texts that differ pass, and more where one is looked up among many";
const NUMBERS_THAT_PASS: &str = "two pass in any order if no customary value lies between them";
const QUANTITIES_THAT_PASS: &str =
    "two pass in any order if no customary amount lies between them, or if their spelling or their key is rare";

fn possible(yes: Cond, no: Cond) -> Truth {
    Truth { yes, no, never_fails: true }
}

impl Compiler<'_, '_> {
    /// What spot checks reveal of a comparison, if anything.
    pub(super) fn spot_check(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Option<Truth> {
        if let Some(rungs) = self.rungs(left, right) {
            self.spots.what_passes = Some(if left.is_quantity() { QUANTITIES_THAT_PASS } else { NUMBERS_THAT_PASS });
            let chosen = self.chosen(Family::Rungs, rungs.len(), [left, right]);
            let (yes, no): (Vec<Cond>, Vec<Cond>) =
                chosen.map(|index| self.across(rungs[index], left, comparison, right)).unzip();
            let [yes, no] = [yes, no].map(|checks| self.unless_unset([left, right], Cond::all(checks)));
            return Some(possible(yes, no));
        }
        if comparison != Comparison::Equal {
            return None;
        }
        let may_be_equal = self
            .same_text(left, right)
            .or_else(|| self.same_entry(left, right))
            .or_else(|| self.same_entry(right, left))?;
        self.spots.what_passes.get_or_insert(TEXTS_THAT_PASS);
        Some(possible(may_be_equal, Cond::TRUE))
    }

    /// The spot checks to make now. A schema inside a list cannot look out of it, so across a loop each one needs a
    /// copy of that loop, and is made in a round of its own.
    fn chosen(&mut self, family: Family, count: usize, sides: [&Term; 2]) -> std::ops::Range<usize> {
        let count = count.min(self.spots.most);
        let [Some(first), Some(second)] = sides.map(|side| side.source().map(|place| place.variable)) else {
            return 0..0;
        };
        if first == second {
            return if self.spots.round.is_none() { 0..count } else { 0..0 };
        }
        self.spots.crossings += 1;
        let range_of = |variable| self.loops.iter().find(|(known, _)| *known == variable).map(|(_, range)| range);
        // Rules that compare a list's items with each other are about repeats, which spot checks cannot see.
        if self.spots.open_tallies > 0 || range_of(first).is_some_and(|range| Some(range) == range_of(second)) {
            return 0..0;
        }
        match self.spots.round {
            Some((current, index)) if current == family && index < count => return index..index + 1,
            Some(_) => {}
            None => self.spots.wanted.push((family, count)),
        }
        0..0
    }

    fn is_plain_text(&self, term: &Term) -> bool {
        matches!(term, Term::Value(place) if self.node(place).is_none_or(|node| !node.is_parsed_by_cel()))
            && self.is_text(term)
    }

    fn answer(&mut self, text: &Term, probe: &Cond) -> Truth {
        self.test(text, &Test::Satisfies(Truth::exactly(probe.clone())))
    }

    fn same_text(&mut self, left: &Term, right: &Term) -> Option<Cond> {
        if !self.is_plain_text(left) || !self.is_plain_text(right) {
            return None;
        }
        // The later variable is that of the inner loop, which searches for the other's value.
        let variables = [left.source()?.variable, right.source()?.variable];
        let (sought, searched) = if variables[0] <= variables[1] { (left, right) } else { (right, left) };
        let is_pair = variables[0] == variables[1];
        let count = if is_pair { probes::FOR_A_PAIR } else { probes::NAMES.len() };
        let mut checks = Vec::new();
        for index in self.chosen(Family::Names, count, [left, right]) {
            let matches = self.answer(sought, &probes::NAMES[index]).yes;
            self.spots.sought.extend((!is_pair).then(|| matches.clone()));
            checks.push(Cond::any([self.answer(searched, &probes::NAMES[index]).no, matches]));
        }
        if is_pair && !checks.is_empty() {
            let is_empty = Test::is("".into());
            checks.push(Cond::any([self.test(sought, &is_empty).no, self.test(searched, &is_empty).yes]));
        }
        Some(if is_pair { self.unless_unset([left, right], Cond::all(checks)) } else { Cond::all(checks) })
    }

    /// The server may fill in a built-in field from another, as it does `targetPort` from `port`.
    fn unless_unset(&mut self, sides: [&Term; 2], checks: Cond) -> Cond {
        let mut cases = Vec::new();
        for side in sides {
            if let Term::Value(place) = side
                && self
                    .node(place)
                    .is_some_and(|node| node.is_go() && node.position == Position::Field && node.default.is_none())
                && let Some(owner) = place.parent()
            {
                cases.push(self.has(&Term::Value(owner), Key::Text(place.name())).no);
            }
        }
        Cond::any(cases.into_iter().chain([checks]))
    }

    /// `other[k] == map[k]`, in a loop over the keys of `map`.
    fn same_entry(&mut self, entry: &Term, value: &Term) -> Option<Cond> {
        let (Term::Derived(Derivation::Under(key), other), Term::Value(own)) = (entry, value) else { return None };
        let other = other.source()?;
        let element = self.node(other)?.element?;
        let holds_text = self.is_plain_text(&Term::Value(Place::of_variable(own.variable, Some(element))));
        if own.variable != key + 1 || !holds_text || !self.is_plain_text(value) {
            return None;
        }
        let chosen = self.chosen(Family::Entries, probes::ENTRIES.len(), [entry, value]);
        let checks = probes::ENTRIES[chosen].iter().map(|(keys, probe)| {
            let surely_matches = !self.view.element(element, !probe.clone(), Some(false));
            let some_differ = self.at(other, !Cond::each(Selector::ValuesMatching(keys.clone()), surely_matches));
            Cond::any([some_differ, Cond::on(*key, !Cond::Pattern(keys.clone())), self.answer(value, probe).yes])
        });
        Some(Cond::all(checks))
    }

    /// The constants to compare two numbers, sizes, durations or quantities with.
    fn rungs(&self, left: &Term, right: &Term) -> Option<Vec<i64>> {
        let names = format!("{} {}", left.source()?.name(), right.source()?.name()).to_lowercase();
        let ladder = |term: &Term| match term {
            Term::Value(place) if is_duration(self.node(place)?) => Some(thresholds::for_durations()),
            Term::Value(place) => {
                let node = self.node(place)?;
                let is_number = Types::NUMBER.contains(node.types) || node.types == Types::INTEGER | Types::STRING;
                is_number.then(|| thresholds::for_numbers(&names))
            }
            Term::Derived(derivation, operand) if matches!(**operand, Term::Value(_)) => match derivation {
                Derivation::Size => Some(thresholds::for_sizes()),
                Derivation::Read(Reading::Duration) => Some(thresholds::for_durations()),
                Derivation::Quantity => Some(thresholds::for_quantities(&names)),
                _ => None,
            },
            _ => None,
        };
        let (first, second) = (ladder(left)?, ladder(right)?);
        (left.is_quantity() == right.is_quantity()).then(|| std::cmp::min_by_key(first, second, Vec::len))
    }

    /// When the comparison may be true, and when it may be false, as far as one rung tells.
    fn across(&mut self, rung: i64, left: &Term, comparison: Comparison, right: &Term) -> (Cond, Cond) {
        let mut unless_ordered = |low: &Term, high: &Term, is_strict| self.unless_ordered(rung, low, high, is_strict);
        match comparison {
            Comparison::AtMost => (unless_ordered(right, left, true), unless_ordered(left, right, false)),
            Comparison::Less => (unless_ordered(right, left, false), unless_ordered(left, right, true)),
            Comparison::AtLeast | Comparison::Greater => self.across(rung, right, comparison.mirrored(), left),
            _ => (Cond::all([unless_ordered(left, right, true), unless_ordered(right, left, true)]), Cond::TRUE),
        }
    }

    /// The second side is surely no lower than the first, or surely higher if `is_strict`, unless this holds.
    fn unless_ordered(&mut self, rung: i64, low: &Term, high: &Term, is_strict: bool) -> Cond {
        if let (Term::Derived(Derivation::Quantity, low), Term::Derived(_, high)) = (low, high) {
            let amount = rung.unsigned_abs().into();
            let is_low = self.answer(low, &amounts::surely_below(amount, Precision::Rough));
            let is_high = self.answer(high, &amounts::surely_from(amount, Precision::Rough));
            return Cond::any([is_low.no, is_high.no]);
        }
        let reaches = if is_strict { Comparison::Greater } else { Comparison::AtLeast };
        let is_low = self.test(low, &Test::Order(Comparison::AtMost, rung.into()));
        Cond::any([is_low.no, self.test(high, &Test::Order(reaches, rung.into())).no])
    }
}
