//! Walks the objects that the two versions of each kind have in common.
//!
//! Each pair of objects is compared once, and a difference that is found at several places becomes one change.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::change::{Change, Difference, Place};
use super::object::{Comparison, Pair};
use super::versions::Outlines;
use crate::inventory::{Root, join_path};

/// One pair is followed to this many places in a kind. References can multiply places without bound.
const MOST_VISITS: usize = 32;

/// `kinds` has the old and the new version of each.
pub(super) fn changes(outlines: Outlines, kinds: &[(&Root, &Root)]) -> Vec<Change> {
    let tops: Vec<Pair> = kinds.iter().map(|(old, new)| Pair::of_kinds(old, new)).collect();
    let comparisons = compare_all(outlines, &tops);
    let mut walk = Walk { comparisons: &comparisons, places: IndexMap::new(), ancestors: Vec::new() };
    for (top, (_, root)) in tops.into_iter().zip(kinds) {
        walk.visit(root, top, "", &mut HashMap::new());
    }
    let change = |((type_name, field, difference), places): (Identity, _)| {
        Change::new(difference.clone(), type_name.map(str::to_owned), field.to_owned(), places)
    };
    let mut changes: Vec<Change> = walk.places.into_iter().map(change).collect();
    changes.sort_by(|a, b| a.subject.cmp(&b.subject));
    changes
}

/// Compares every pair at or beneath these, and keeps those that have a difference or lead to one.
fn compare_all<'o>(outlines: Outlines<'o>, tops: &[Pair]) -> HashMap<Pair, Comparison<'o>> {
    let (mut comparisons, mut parents) = (HashMap::new(), HashMap::<Pair, Vec<Pair>>::new());
    let (mut pending, mut changed) = (tops.to_vec(), Vec::new());
    while let Some(pair) = pending.pop() {
        comparisons.entry(pair).or_insert_with(|| {
            let comparison = Comparison::of(outlines, pair);
            changed.extend((!comparison.differences.is_empty()).then_some(pair));
            for (_, child) in &comparison.children {
                parents.entry(*child).or_default().push(pair);
                pending.push(*child);
            }
            comparison
        });
    }
    let mut kept = HashMap::new();
    while let Some(pair) = changed.pop() {
        kept.extend(comparisons.remove_entry(&pair));
        changed.extend(parents.remove(&pair).unwrap_or_default());
    }
    kept
}

/// What makes two differences one change: the named type if there is one, the path from it, and the difference itself.
type Identity<'c> = (Option<&'c str>, &'c str, &'c Difference);

struct Walk<'c> {
    comparisons: &'c HashMap<Pair, Comparison<'c>>,
    places: IndexMap<Identity<'c>, Vec<Place>>,
    ancestors: Vec<Pair>,
}

impl Walk<'_> {
    fn visit(&mut self, root: &Root, pair: Pair, path: &str, visits: &mut HashMap<Pair, usize>) {
        let Some(comparison) = self.comparisons.get(&pair) else { return };
        let count = visits.entry(pair).or_default();
        if *count == MOST_VISITS || self.ancestors.contains(&pair) {
            return;
        }
        *count += 1;
        for (field, difference) in &comparison.differences {
            let places = self.places.entry((comparison.type_name, field, difference)).or_default();
            let place = Place::in_kind(root, join_path(path, field));
            if places.last() != Some(&place) {
                places.push(place);
            }
        }
        self.ancestors.push(pair);
        for (field, child) in &comparison.children {
            self.visit(root, *child, &join_path(path, field), visits);
        }
        self.ancestors.pop();
    }
}
