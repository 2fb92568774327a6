//! How much is known of a release's built-in rules.

use crate::model::history::{self, FieldHistory};
use crate::model::release::Minor;
use crate::overlay::item::Route;
use crate::overlay::scope::ranges::Range;

/// A release, and the known ones on either side of it. Both are the release itself where it is known.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Proof {
    pub release: Minor,
    pub before: Option<Minor>,
    pub after: Option<Minor>,
}

impl Proof {
    pub(crate) fn of(release: Minor) -> Self {
        Self {
            release,
            before: history::known_releases().rfind(|minor| *minor <= release),
            after: history::known_releases().find(|minor| *minor >= release),
        }
    }

    /// Whether it is proven on a server, or read from upstream's source.
    pub(crate) fn is_known(&self) -> bool {
        self.before == Some(self.release)
    }

    /// The newest known release, if this one is later.
    pub(crate) fn past(&self) -> Option<Minor> {
        self.before.filter(|_| self.after.is_none())
    }

    pub(crate) fn neighbours(&self) -> impl Iterator<Item = Minor> {
        self.before.into_iter().chain(self.after)
    }

    /// Whether what a route demands holds in this release, unless its gate is doubtful.
    pub(super) fn tightens(&self, route: &Route) -> bool {
        let range = &route.reach.range;
        match route.layer.is_builtin() {
            true if self.doubtful_gate(range).is_some() => range.spans(self.release),
            true => range.spans(self.release) && self.neighbours().all(|minor| range.has_its_gates(minor)),
            false => range.contains(self.release),
        }
    }

    /// Whether what a route lets pass, or says of a value, holds in this release.
    pub(super) fn relaxes(&self, route: &Route) -> bool {
        let range = &route.reach.range;
        if route.layer.is_builtin() { self.reaches(range) } else { range.contains(self.release) }
    }

    /// A relaxation is safe, so it reaches an unknown release from either side, and from either side of a gate.
    fn reaches(&self, range: &Range) -> bool {
        let holds_in =
            |minor| range.spans(minor) && (range.has_its_gates(minor) || self.doubtful_gate(range).is_some());
        holds_in(self.release) || self.after.is_some() && self.neighbours().any(holds_in)
    }

    /// A feature gate that may be set otherwise in this release than in the known ones.
    pub(crate) fn doubtful_gate(&self, range: &Range) -> Option<&'static str> {
        let mut conditions = range.conditions.iter();
        let doubtful = match (self.past(), self.before) {
            (Some(newest), _) if !range.reaches_past(newest) => {
                let can_hold = conditions.clone().all(|one| one.holds_in(newest) || one.may_change_after(newest));
                conditions.find(|condition| can_hold && condition.may_change_after(newest))
            }
            // A gate that came later is surely off.
            (_, None) if self.after.is_some_and(|oldest| range.has_its_gates(oldest)) => conditions.next(),
            _ => None,
        };
        doubtful.map(|condition| condition.gate.name)
    }

    /// Whether the server may keep a field that a route with this range drops.
    pub(super) fn may_keep(&self, range: &Range) -> bool {
        match self.past() {
            Some(_) => self.doubtful_gate(range).is_some(),
            None => !self.is_known(),
        }
    }

    /// Whether every known neighbour has the field. Any other may be behind a gate, or have rules of its own.
    pub(crate) fn vouches_for(&self, field: Option<&FieldHistory>) -> bool {
        field.is_some_and(|field| self.neighbours().all(|minor| field.spans(minor)))
    }
}
