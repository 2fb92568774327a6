//! Puts each change that claims to break or to loosen to the validator, which gives it an example or shows it to be none.
//!
//! Outlines tell how rules are written. That a rule is written otherwise does not mean that any verdict differs.

use std::cell::Cell;
use std::collections::HashSet;

use super::accepted;
use super::change::{Aspect, Change, Effect, Place};
use super::example::Example;
use super::search::Search;
use super::side::{Graphs, Judges, Models, Side};
use crate::overlay::Overlays;

/// An example is looked for at this many of a change's places.
const MOST_PLACES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    /// The old side accepts, and the new one refuses.
    Breaks,
    Loosens,
}

struct Confirmer<'c, 'g> {
    old: &'c Judges<'g>,
    new: &'c Judges<'g>,
    overlays: &'g Overlays,
    /// The ids of the overlays' items that come at one place and go at another.
    moved: HashSet<String>,
}

/// What looking for an example has given.
#[derive(Default)]
struct Finding {
    example: Option<Example>,
    /// Manifests were found that break the demand, and the other side has refused each of them too.
    is_refused_anyway: bool,
}

pub(super) fn confirm(changes: Vec<Change>, old: &Side, new: &Side, overlays: &Overlays) -> Vec<Change> {
    let models = [old, new].map(Models::new);
    let graphs = models.each_ref().map(|models| Graphs::new(models, overlays));
    let [old, new] = graphs.each_ref().map(Judges::new);
    let ids = |effect: Effect| -> HashSet<String> {
        let alike = changes.iter().filter(|change| change.difference.effect == effect);
        alike.filter_map(|change| change.difference.rule.clone()).collect()
    };
    let moved = &ids(Effect::Tightened) & &ids(Effect::Loosened);
    let confirmer = Confirmer { old: &old, new: &new, overlays, moved };
    changes.into_iter().filter_map(|change| confirmer.confirm(change)).collect()
}

impl<'g> Confirmer<'_, 'g> {
    /// None if it is no change after all.
    fn confirm(&self, mut change: Change) -> Option<Change> {
        let difference = &change.difference;
        if difference.rule.as_ref().is_some_and(|id| self.is_only_what_we_know(id)) {
            return None;
        }
        let direction = match difference.effect {
            Effect::Deprecated if difference.aspect == Aspect::Warning => Direction::Breaks,
            _ if difference.breaking => Direction::Breaks,
            Effect::Added | Effect::Deprecated => return Some(change),
            _ => Direction::Loosens,
        };
        let Finding { example, is_refused_anyway } = self.find(&change, direction);
        change.example = example;
        if change.example.is_some() {
            return Some(change);
        }
        match (difference.aspect, difference.effect) {
            // The old side warns of it too, or refuses it, as it does a new field.
            (Aspect::Warning, _) => (!is_refused_anyway).then_some(change),
            (_, Effect::Changed) if self.is_ruled_out(&change, Direction::Breaks) => {
                change.example = self.find(&change, Direction::Loosens).example;
                (change.difference.effect, change.difference.breaking) = (Effect::Loosened, false);
                (change.example.is_some() || !self.is_ruled_out(&change, Direction::Loosens)).then_some(change)
            }
            _ if self.is_ruled_out(&change, direction) => None,
            _ if is_refused_anyway
                && self.has_current_overlays()
                && difference.rule.as_ref().is_some_and(|id| self.moved.contains(id)) =>
            {
                None
            }
            // The built-in overlays often hand a check over to another item, as when a feature gate turns on.
            (_, Effect::Loosened) if is_refused_anyway && difference.rule.is_some() && self.has_current_overlays() => {
                None
            }
            _ => Some(change),
        }
    }

    /// Whether the releases of an overlay's item are those that we can vouch for, and not those that have it.
    fn is_only_what_we_know(&self, id: &str) -> bool {
        let mut routes = self.overlays.routes.iter();
        routes.any(|route| route.keywords().is_some_and(|keywords| keywords.unknown_elsewhere) && route.id() == id)
    }

    fn has_current_overlays(&self) -> bool {
        !self.old.side.is_from_earlier_run
    }

    fn search<'s>(&'s self, change: &'s Change, place: &Place, direction: Direction) -> Option<Search<'s, 'g>> {
        let (old, new, difference) = (self.old.of(place)?, self.new.of(place)?, &change.difference);
        let (lenient, strict, stated) = match direction {
            Direction::Breaks => (old, new, &difference.new),
            Direction::Loosens => (new, old, &difference.old),
        };
        let path = lenient.generator.path(&place.path).or_else(|| strict.generator.path(&place.path))?;
        Some(Search { lenient, strict, difference, stated, path, has_broken_it: Cell::new(false) })
    }

    fn find(&self, change: &Change, direction: Direction) -> Finding {
        let (difference, mut finding) = (&change.difference, Finding::default());
        for place in places_to_try(change) {
            let is_about_values = !matches!(
                difference.aspect,
                Aspect::ApiVersion | Aspect::Kind | Aspect::Scope | Aspect::Serving | Aspect::Default
            ) && difference.effect != Effect::Undeprecated;
            if let Some(search) = self.search(change, place, direction).filter(|_| is_about_values) {
                finding.example = search
                    .example()
                    .map(|found| if direction == Direction::Loosens { found.reversed() } else { found });
                finding.is_refused_anyway |= search.has_broken_it.get() && search.lenient.is_known();
            }
            finding.example = finding.example.or_else(|| match (self.old.of(place)?, self.new.of(place)) {
                (_, Some(_)) if difference.aspect == Aspect::Warning => None,
                (old, Some(new)) => accepted::example(old, new, difference, place),
                (old, None) if difference.aspect <= Aspect::Kind && difference.effect == Effect::Removed => {
                    accepted::of_removed_kind(old)
                }
                _ => None,
            });
            if finding.example.is_some() {
                break;
            }
        }
        finding
    }

    fn is_ruled_out(&self, change: &Change, direction: Direction) -> bool {
        let is_safe = |place| self.search(change, place, direction).is_some_and(|search| search.is_ruled_out());
        // Where an overlay may have changed, the old side's graph already has the new one.
        let may_be_an_overlays = change.difference.rule.is_some() || change.difference.aspect == Aspect::Enum;
        (self.has_current_overlays() || !may_be_an_overlays) && change.places.iter().all(is_safe)
    }
}

/// The best known place, and then places that are as unlike it as can be: the first in each other kind, and the rest.
fn places_to_try(change: &Change) -> Vec<&Place> {
    let mut seen = HashSet::new();
    let (firsts, others): (Vec<&Place>, Vec<&Place>) = change.places.iter().partition(|place| seen.insert(&place.kind));
    let (first_kinds, other_kinds) = firsts.split_at(firsts.len().min(MOST_PLACES / 2));
    let most = if change.difference.aspect == Aspect::ApiVersion { usize::MAX } else { MOST_PLACES };
    first_kinds
        .iter()
        .chain(others.iter().take(1))
        .chain(other_kinds)
        .chain(others.iter().skip(1))
        .copied()
        .take(most)
        .collect()
}
