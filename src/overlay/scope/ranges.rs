//! The releases and the feature gates with which an entry holds.

use std::fmt;

use crate::model::gates::{Choice, Gate};
use crate::model::history;
use crate::model::release::Minor;

#[derive(Debug, Clone, Default)]
pub(crate) struct Range {
    pub since: Option<Minor>,
    pub until: Option<Minor>,
    /// All of them must hold.
    pub conditions: Vec<GateCondition>,
}

/// That one gate is on, or that it is off.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GateCondition {
    pub gate: &'static Gate,
    pub wants_on: bool,
    pub choice: Choice,
}

impl GateCondition {
    pub(crate) fn holds_in(&self, release: Minor) -> bool {
        self.gate.is_on(release, self.choice) == self.wants_on
    }

    pub(crate) fn may_change_after(&self, release: Minor) -> bool {
        self.gate.may_turn_on_after(release, self.choice)
    }
}

/// As `--feature-gates` takes it.
impl fmt::Display for GateCondition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.gate.name, self.wants_on)
    }
}

impl Range {
    pub(crate) fn contains(&self, release: Minor) -> bool {
        self.spans(release) && self.has_its_gates(release)
    }

    /// Whatever the gates are.
    pub(crate) fn spans(&self, release: Minor) -> bool {
        self.since.is_none_or(|since| since <= release) && self.until.is_none_or(|until| release <= until)
    }

    pub(crate) fn has_its_gates(&self, release: Minor) -> bool {
        self.conditions.iter().all(|condition| condition.holds_in(release))
    }

    pub(crate) fn is_unlimited(&self) -> bool {
        self.since.or(self.until).is_none() && self.conditions.is_empty()
    }

    pub(crate) fn narrowed(&self, other: &Self) -> Self {
        let is_new = |new: &&GateCondition| !self.conditions.iter().any(|old| old.to_string() == new.to_string());
        Self {
            since: self.since.max(other.since),
            until: [self.until, other.until].into_iter().flatten().min(),
            conditions: self.conditions.iter().chain(other.conditions.iter().filter(is_new)).copied().collect(),
        }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let both = self.narrowed(other);
        both.since.zip(both.until).is_none_or(|(since, until)| since <= until) && both.contradiction().is_none()
    }

    /// A gate that would have to be both on and off.
    pub(crate) fn contradiction(&self) -> Option<&'static str> {
        let names =
            |wants_on| self.conditions.iter().filter(move |one| one.wants_on == wants_on).map(|one| one.gate.name);
        names(true).find(|name| names(false).any(|other| other == *name))
    }

    /// Whether a bound names a release after `newest`, which vouches for the entry there.
    pub(crate) fn reaches_past(&self, newest: Minor) -> bool {
        self.since.max(self.until).is_some_and(|bound| bound > newest)
    }

    /// Whether it holds on no proven release, with any gates.
    pub(crate) fn is_beyond_proof(&self) -> bool {
        let needed = self.conditions.iter().filter(|condition| condition.wants_on);
        needed
            .map(|condition| condition.gate.first_release())
            .chain(self.since)
            .any(|first| first > history::newest_release())
    }
}
