//! Takes back what a create refuses and an update does not.
//!
//! An object that is stored must stay editable when the rules get tighter. So the server lets it keep some faults, which
//! Kubernetes calls ratcheting. Those become warnings, since the earlier manifest may never have been stored at all.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::Update;
use crate::field_path::Step;
use crate::model::Origin;
use crate::overlay::file::syntax::Keywords;
use crate::overlay::item::Route;
use crate::validate::checks::Checker;
use crate::validate::diagnostic::{Diagnostic, Relaxation, Severity};
use crate::validate::remark::Remark;

/// What a create would refuse of the stored object.
#[derive(Default)]
struct StoredFaults {
    rules: HashSet<String>,
    /// Each path that has a fault at or beneath it.
    places: HashSet<Vec<Step>>,
    /// Whether it breaks one of its CRD's list types.
    has_repeats: bool,
}

impl StoredFaults {
    fn of(diagnostics: Vec<Diagnostic>) -> Self {
        let mut faults = Self::default();
        for error in diagnostics.into_iter().filter(Diagnostic::is_error) {
            faults.places.extend((0..=error.path.0.len()).map(|depth| error.path.0[..depth].to_vec()));
            faults.has_repeats |= error.relaxation == Relaxation::IfStoredRepeats;
            faults.rules.insert(error.rule);
        }
        faults
    }
}

impl Update<'_> {
    pub(in crate::validate) fn relax(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.retain(|found| found.relaxation != Relaxation::Always && !self.is_unchecked(found));
        let stored = LazyCell::new(|| StoredFaults::of(Checker::diagnostics_of(self.schema, self.old)));
        let is_custom = self.root().node.kind.is_some_and(|kind| kind.origin == Origin::Custom);
        for error in diagnostics.iter_mut().filter(|found| found.is_error()) {
            let is_ratcheted = match error.relaxation {
                Relaxation::Never | Relaxation::Always => false,
                Relaxation::IfStoredBreaksRule => stored.rules.contains(&error.rule),
                Relaxation::IfStoredRepeats => stored.has_repeats,
                Relaxation::IfUnchanged { depth } => {
                    is_custom && self.ratchets && self.is_unchanged(error, depth.into())
                }
            };
            if is_ratcheted || self.ratcheting_fields(error).any(|field| stored.places.contains(field)) {
                error.severity = Severity::Warning;
                error.add_remark(Remark::Ratcheted);
            }
        }
        diagnostics
    }

    /// A value without a counterpart is judged by the nearest one above it that has one.
    fn is_unchanged(&self, error: &Diagnostic, depth: usize) -> bool {
        let trail = self.trail(error.path.0.get(..depth).unwrap_or(&error.path.0));
        let paired = trail.iter().enumerate().take_while(|(at, pair)| {
            let is_kept_null = *at > 0 && pair.new.json.is_null();
            !pair.old.json.is_null() || is_kept_null && trail[at - 1].old.json.is_object()
        });
        // To the server the whole object has always changed, since no schema describes its metadata.
        paired.skip(1).last().is_some_and(|(_, pair)| pair.is_unchanged())
    }

    /// The paths at or above it of the fields that ratchet as a whole.
    fn ratcheting_fields<'d>(&self, error: &'d Diagnostic) -> impl Iterator<Item = &'d [Step]> {
        let ratchets = move |route: &&Route| {
            route.layer >= error.layer && route.keywords().is_some_and(Keywords::ratchets_beneath)
        };
        let trail = self.trail(&error.path.0).into_iter().enumerate();
        trail
            .filter(move |(_, pair)| pair.node.update_exemptions.iter().any(ratchets))
            .map(|(depth, _)| &error.path.0[..depth])
    }

    /// Whether an `uncheckedOnUpdate` at or above it may hold.
    fn is_unchecked(&self, diagnostic: &Diagnostic) -> bool {
        let trail = self.trail(&diagnostic.path.0);
        trail.iter().enumerate().any(|(depth, pair)| {
            pair.node.update_exemptions.iter().filter(|route| route.layer >= diagnostic.layer).any(|route| {
                let condition = route.keywords().and_then(|keywords| keywords.unchecked_on_update.as_ref());
                condition.is_some_and(|condition| self.holds(condition, route, &trail[..depth], *pair) != Some(false))
            })
        })
    }
}
