//! How far real servers have proven the built-in rules of a release.

use crate::model::history::{self, FieldHistory};
use crate::model::release::Minor;
use crate::overlay::item::Route;
use crate::overlay::ranges::Range;

/// A release, and the proven ones on either side of it. Both are the release itself where it is proven.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Proof {
    pub release: Minor,
    pub before: Option<Minor>,
    pub after: Option<Minor>,
}

impl Proof {
    pub(crate) fn of(release: Minor) -> Self {
        let proven = history::proven_releases().iter().copied();
        Self {
            release,
            before: proven.clone().filter(|minor| *minor <= release).max(),
            after: proven.filter(|minor| *minor >= release).min(),
        }
    }

    pub(crate) fn is_proven(&self) -> bool {
        self.before == Some(self.release)
    }

    /// The newest proven release, if this one is later.
    pub(crate) fn past(&self) -> Option<Minor> {
        self.before.filter(|_| self.after.is_none())
    }

    pub(crate) fn neighbours(&self) -> impl Iterator<Item = Minor> {
        self.before.into_iter().chain(self.after)
    }

    /// Whether what a route lets pass, or says of a value, holds in this release.
    pub(super) fn relaxes(&self, route: &Route) -> bool {
        let range = &route.reach.range;
        if route.layer.is_builtin() { self.reaches(range) } else { range.contains(self.release) }
    }

    /// A relaxation is safe, so it reaches an unproven release from either side.
    fn reaches(&self, range: &Range) -> bool {
        range.contains(self.release) || self.after.is_some() && self.neighbours().any(|minor| range.contains(minor))
    }

    /// The feature gate that may have been set otherwise in this release than in the proven ones.
    pub(crate) fn doubtful_gate<'a>(&self, range: &'a Range) -> Option<&'a str> {
        let is_outside = match self.past() {
            Some(newest) => !range.reaches_past(newest),
            None => self.before.is_none(),
        };
        range.gate.as_deref().filter(|_| is_outside)
    }

    /// Whether every proven neighbour has the field. Any other may be behind a gate, or have rules of its own.
    pub(crate) fn vouches_for(&self, field: Option<&FieldHistory>) -> bool {
        field.is_some_and(|field| self.neighbours().all(|minor| field.spans(minor)))
    }
}
