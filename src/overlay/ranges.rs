//! The releases for which an entry holds.

use crate::model::release::Minor;

#[derive(Debug, Clone, Default)]
pub(crate) struct Range {
    pub since: Option<Minor>,
    pub until: Option<Minor>,
    pub gate: Option<String>,
}

impl Range {
    pub(crate) fn contains(&self, release: Minor) -> bool {
        self.since.is_none_or(|since| since <= release) && self.until.is_none_or(|until| release <= until)
    }

    pub(crate) fn narrowed(&self, other: &Self) -> Self {
        Self {
            since: self.since.max(other.since),
            until: [self.until, other.until].into_iter().flatten().min(),
            gate: other.gate.clone().or_else(|| self.gate.clone()),
        }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let both = self.narrowed(other);
        both.since.zip(both.until).is_none_or(|(since, until)| since <= until)
    }

    /// Whether a bound names a release after `newest`, which vouches for the entry there.
    pub(crate) fn reaches_past(&self, newest: Minor) -> bool {
        self.since.max(self.until).is_some_and(|bound| bound > newest)
    }
}
