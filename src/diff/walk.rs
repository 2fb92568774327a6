//! Walks the objects that two versions of a kind share. Each pair of them is compared once, and a change that is found
//! at several places is told once.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::change::{Change, Finding, Place};
use super::values::{Comparison, Pair, Sides};
use crate::account::outline::{Root, beneath};

/// One pair is followed to this many places in a kind. References can multiply places without bound.
const MOST_VISITS: usize = 32;

/// The named type, the path from it, and what has happened there. Without a type, the field's name must do.
type Identity = (Option<String>, String, Finding);

pub(super) struct Walk<'o> {
    sides: Sides<'o>,
    pairs: IndexSet<Pair>,
    /// By pair: its changes and its children, each after its path.
    compared: Vec<Compared>,
    changes: IndexMap<Identity, Vec<Place>>,
}

struct Compared {
    changes: Vec<(String, usize)>,
    children: Vec<(String, usize)>,
    /// Whether there is a change at or beneath it.
    leads_to_change: bool,
}

/// The way down to a pair.
struct Trail<'r> {
    root: &'r Root,
    ancestors: Vec<usize>,
    visits: HashMap<usize, usize>,
}

impl<'o> Walk<'o> {
    pub(super) fn new(sides: Sides<'o>) -> Self {
        Self { sides, pairs: IndexSet::new(), compared: Vec::new(), changes: IndexMap::new() }
    }

    pub(super) fn add_kind(&mut self, old: &Root, new: &Root) {
        let (known, top) = (self.pairs.len(), self.pairs.insert_full(Pair::of_kinds(old, new)).0);
        while let Some(pair) = self.pairs.get_index(self.compared.len()).copied() {
            self.compare(pair);
        }
        self.mark_ways_to_changes(known);
        self.visit(top, "", &mut Trail { root: new, ancestors: Vec::new(), visits: HashMap::new() });
    }

    fn compare(&mut self, pair: Pair) {
        let Comparison { findings, children, .. } = Comparison::of(self.sides, pair);
        let type_name = &self.sides.new.nodes[pair.new].type_name;
        let number = |(path, finding): (String, Finding)| {
            let entry = self.changes.entry((type_name.clone(), path.clone(), finding));
            let number = entry.index();
            entry.or_default();
            (path, number)
        };
        let changes: Vec<_> = findings.into_iter().map(number).collect();
        let children = children.into_iter().map(|(path, child)| (path, self.pairs.insert_full(child).0)).collect();
        self.compared.push(Compared { leads_to_change: !changes.is_empty(), changes, children });
    }

    /// Of the pairs from `first` on. Children mostly come after their parents, so few rounds are needed.
    fn mark_ways_to_changes(&mut self, first: usize) {
        let mut has_marked = true;
        while std::mem::take(&mut has_marked) {
            for number in (first..self.compared.len()).rev() {
                let Compared { children, leads_to_change, .. } = &self.compared[number];
                if !leads_to_change && children.iter().any(|(_, child)| self.compared[*child].leads_to_change) {
                    (self.compared[number].leads_to_change, has_marked) = (true, true);
                }
            }
        }
    }

    fn visit(&mut self, number: usize, path: &str, trail: &mut Trail) {
        let visits = trail.visits.entry(number).or_default();
        if !self.compared[number].leads_to_change || *visits == MOST_VISITS || trail.ancestors.contains(&number) {
            return;
        }
        *visits += 1;
        for (field, change) in &self.compared[number].changes {
            let place = Place::in_kind(trail.root, beneath(path, field));
            if self.changes[*change].last() != Some(&place) {
                self.changes[*change].push(place);
            }
        }
        trail.ancestors.push(number);
        for (field, child) in self.compared[number].children.clone() {
            self.visit(child, &beneath(path, &field), trail);
        }
        trail.ancestors.pop();
    }

    pub(super) fn into_changes(self) -> Vec<Change> {
        let change = |((type_name, field, finding), places)| Change::new(finding, type_name, field, places);
        let mut changes: Vec<Change> = self.changes.into_iter().map(change).collect();
        changes.sort_by(|a, b| a.subject.cmp(&b.subject));
        changes
    }
}
