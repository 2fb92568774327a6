//! Spot checks. A schema cannot compare two values, but it can ask both the same question. If `min` is above 5 and
//! `max` is not, `min <= max` is false. If one name matches a pattern and another does not, they differ.

mod across_loops;
mod probes;
mod thresholds;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::compiler::Compiler;
use super::predicate::{Comparison, Predicate};
use super::strings::TextFunction;
use super::term::{Derivation, Path, Term};
use crate::graph::node::Position;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Selector};
use crate::lower::pattern::amounts::{self, Precision};
use crate::model::types::Types;

const TEXTS_THAT_PASS: &str = "a few texts that differ pass, and more where one is looked up among many";
const NUMBERS_THAT_PASS: &str = "two pass in any order if no customary value lies between them";
const QUANTITIES_THAT_PASS: &str =
    "two pass in any order if no customary amount lies between them, or if their spelling or their key is rare";

/// Whether schemas spot-check the rules that compare two values.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum SpotChecks {
    /// Catch most slips between two values, such as a mount that names no volume
    #[default]
    Default,
    /// Leave those to `check` or the server, for schemas that validators load sooner
    None,
}

impl SpotChecks {
    /// The most for one comparison. `own` is the rule's `spotChecks`.
    pub(crate) fn limit(self, own: Option<usize>) -> usize {
        if self == Self::None { 0 } else { own.unwrap_or(usize::MAX) }
    }
}

/// The list that a spot check's question comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Questions {
    Entries,
    Names,
    Thresholds,
}

/// The spot checks of the rule that is being compiled.
#[derive(Default)]
pub(super) struct State {
    /// The most for one comparison.
    limit: usize,
    loops: across_loops::State,
    /// Whether a quantity has been read under the key of another map.
    pub looks_up_amounts: bool,
    what_passes: Option<&'static str>,
}

impl State {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// What slips through, if the rule has a comparison that spot checks can help with.
    pub(super) fn what_passes(&self) -> Option<&'static str> {
        self.what_passes.or(self.looks_up_amounts.then_some(QUANTITIES_THAT_PASS))
    }
}

impl Compiler<'_, '_> {
    /// What spot checks reveal of a comparison, if anything.
    pub(super) fn spot_check(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Option<Truth> {
        if let Some(thresholds) = self.thresholds(left, right) {
            self.spot_checks.what_passes =
                Some(if left.is_quantity() { QUANTITIES_THAT_PASS } else { NUMBERS_THAT_PASS });
            let asked = self.ask_now(Questions::Thresholds, thresholds.len(), [left.source()?, right.source()?]);
            let (yes, no): (Vec<Cond>, Vec<Cond>) = thresholds[asked]
                .iter()
                .map(|threshold| self.compare_across(*threshold, left, comparison, right))
                .unzip();
            // A threshold tells nothing of an int-or-string that is a string, which may still be equal to another.
            let has_text = Cond::any([self.may_be_text(left), self.may_be_text(right)]);
            let [yes, no] = [yes, no]
                .map(|checks| self.unless_unset([left, right], Cond::any([has_text.clone(), Cond::all(checks)])));
            return Some(Truth::bounded_by(yes, no));
        }
        if comparison != Comparison::Equal {
            return None;
        }
        let may_be_equal = self
            .same_text(left, right)
            .or_else(|| self.same_entry(left, right))
            .or_else(|| self.same_entry(right, left))?;
        self.spot_checks.what_passes.get_or_insert(TEXTS_THAT_PASS);
        Some(Truth::bounded_by(may_be_equal, Cond::TRUE))
    }

    /// Which of `count` questions to ask of these two values now.
    fn ask_now(&mut self, questions: Questions, count: usize, [first, second]: [&Path; 2]) -> Range<usize> {
        let count = count.min(self.spot_checks.limit);
        match first.variable == second.variable {
            true if self.spot_checks.is_in_copy() => 0..0,
            true => 0..count,
            false => self.ask_across_loops(questions, count, [first.variable, second.variable]),
        }
    }

    fn answer(&self, path: &Path, question: &Cond) -> Truth {
        self.truth_at(path, Truth::exactly(question.clone()))
    }

    fn may_be_text(&self, side: &Term) -> Cond {
        match (side, self.node_of(side)) {
            (Term::Value(path), Some(node)) if node.types == Types::INTEGER | Types::STRING => {
                self.answer(path, &Cond::Type(Types::STRING)).yes
            }
            _ => Cond::FALSE,
        }
    }

    /// The path of a string that rules see as it is written.
    fn plain_text<'t>(&self, term: &'t Term) -> Option<&'t Path> {
        term.source().filter(|path| self.is_text(term) && path.node.is_none_or(|id| self.is_seen_as_written(id)))
    }

    fn same_text(&mut self, left: &Term, right: &Term) -> Option<Cond> {
        let mut sides = [self.plain_text(left)?, self.plain_text(right)?];
        // The later variable is that of the inner loop, which searches for the other's value.
        sides.sort_by_key(|path| path.variable);
        let ([sought, searched], is_pair) = (sides, sides[0].variable == sides[1].variable);
        let count = if is_pair { probes::FOR_A_PAIR } else { probes::NAMES.len() };
        let mut checks = Vec::new();
        for probe in &probes::NAMES[self.ask_now(Questions::Names, count, sides)] {
            let matches = self.answer(sought, probe).yes;
            self.spot_checks.loops.sought.extend((!is_pair).then(|| matches.clone()));
            checks.push(Cond::any([self.answer(searched, probe).no, matches]));
        }
        if !is_pair || checks.is_empty() {
            return Some(Cond::all(checks));
        }
        let is_empty = Cond::equal_to("");
        checks.push(Cond::any([self.answer(sought, &is_empty).no, self.answer(searched, &is_empty).yes]));
        Some(self.unless_unset([left, right], Cond::all(checks)))
    }

    /// The server may fill in a built-in field from another, as it does `targetPort` from `port`.
    fn unless_unset(&mut self, sides: [&Term; 2], checks: Cond) -> Cond {
        let mut cases = Vec::new();
        for side in sides {
            if let (Term::Value(path), Some(node)) = (side, self.node_of(side))
                && node.is_go()
                && node.position == Position::Field
                && node.default.is_none()
                && path.last_step.is_some()
            {
                cases.push(self.is_set(path).no);
            }
        }
        Cond::any(cases.into_iter().chain([checks]))
    }

    /// `other[k] == map[k]`, in a loop over the keys of `map`.
    fn same_entry(&mut self, entry: &Term, value: &Term) -> Option<Cond> {
        let Term::Derived(Derivation::Under(key), other) = entry else { return None };
        let (other, own) = (other.source()?, self.plain_text(value).filter(|own| own.variable == key + 1)?);
        let element = self.node(other)?.element?;
        self.plain_text(&Term::Value(Path::of_variable(own.variable, Some(element))))?;
        let asked = self.ask_now(Questions::Entries, probes::ENTRIES.len(), [other, own]);
        let checks = probes::ENTRIES[asked].iter().map(|(keys, probe)| {
            let surely_matches = !self.view.element(element, !probe.clone(), Some(false));
            let some_differ = self.at(other, !Cond::each(Selector::ValuesMatching(keys.clone()), surely_matches));
            Cond::any([some_differ, Cond::on(*key, !Cond::Pattern(keys.clone())), self.answer(own, probe).yes])
        });
        Some(Cond::all(checks))
    }

    /// The constants to compare two numbers, sizes, durations or quantities with.
    fn thresholds(&self, left: &Term, right: &Term) -> Option<Vec<i64>> {
        let names = format!("{} {}", left.source()?.name(), right.source()?.name()).to_lowercase();
        let is_number = |types: Types| Types::NUMBER.contains(types) || types == Types::INTEGER | Types::STRING;
        let of_side = |side: &Term| match (side, self.node_of(side)) {
            (_, Some(node)) if node.holds_duration() => Some(thresholds::for_durations()),
            (_, Some(node)) if is_number(node.types) => Some(thresholds::for_numbers(&names)),
            (Term::Derived(derivation, operand), _) if matches!(**operand, Term::Value(_)) => match derivation {
                Derivation::Size => Some(thresholds::SIZES.to_vec()),
                Derivation::Text(TextFunction::Duration) => Some(thresholds::for_durations()),
                Derivation::Quantity => Some(thresholds::for_quantities(&names)),
                _ => None,
            },
            _ => None,
        };
        let (first, second) = (of_side(left)?, of_side(right)?);
        (left.is_quantity() == right.is_quantity()).then(|| std::cmp::min_by_key(first, second, Vec::len))
    }

    /// When the comparison may be true, and when it may be false, as far as one threshold tells.
    fn compare_across(&mut self, threshold: i64, left: &Term, comparison: Comparison, right: &Term) -> (Cond, Cond) {
        let mut unless_apart = |low: &Term, high: &Term, is_strict| self.unless_apart(threshold, low, high, is_strict);
        match comparison {
            Comparison::AtMost => (unless_apart(right, left, true), unless_apart(left, right, false)),
            Comparison::Less => (unless_apart(right, left, false), unless_apart(left, right, true)),
            Comparison::AtLeast | Comparison::Greater => {
                self.compare_across(threshold, right, comparison.mirrored(), left)
            }
            _ => (Cond::all([unless_apart(left, right, true), unless_apart(right, left, true)]), Cond::TRUE),
        }
    }

    /// Holds unless the threshold shows that `high` is no lower than `low`, or that it is higher if `is_strict`.
    fn unless_apart(&mut self, threshold: i64, low: &Term, high: &Term, is_strict: bool) -> Cond {
        if let (true, Some(low), Some(high)) = (low.is_quantity(), low.source(), high.source()) {
            let amount = threshold.unsigned_abs().into();
            let is_low = self.answer(low, &amounts::surely_below(amount, Precision::Rough));
            return Cond::any([is_low.no, self.answer(high, &amounts::surely_from(amount, Precision::Rough)).no]);
        }
        let reaches = if is_strict { Comparison::Greater } else { Comparison::AtLeast };
        let is_low = self.test(low, &Predicate::Order(Comparison::AtMost, threshold.into()));
        Cond::any([is_low.no, self.test(high, &Predicate::Order(reaches, threshold.into())).no])
    }
}
