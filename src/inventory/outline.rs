//! An outline is a copy of some of the inventory's kinds in which equal nodes and equal rules stand once.
//!
//! That makes it far smaller than their schemas. `publish` stores outlines, `diff` compares two, and a page holds one.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::{Author, Inventory, NodeId, Root, Slot};
use crate::model::text::without_enum_values;

impl Inventory {
    /// The outline of the wanted kinds, without descriptions. It leaves out lists, which no manifest is.
    pub(crate) fn outline(&self, is_wanted: impl Fn(&Root) -> bool) -> Self {
        let is_object = |root: &Root| root.definition.as_ref().is_some_and(|kind| kind.role.is_written());
        Outliner::default().copy(self, self.kinds.iter().filter(|root| is_object(root) && is_wanted(root)))
    }

    pub(crate) fn outline_with_descriptions(&self, root: &Root) -> Self {
        Outliner { keeps_descriptions: true, ..Outliner::default() }.copy(self, [root])
    }

    /// None for anything but a whole outline.
    pub(crate) fn parse_outline(bytes: &[u8]) -> Option<Self> {
        let outline: Self = serde_json::from_slice(bytes).ok()?;
        let inner = outline.nodes.iter().flat_map(|node| node.fields.iter().chain(&node.element));
        let mut slots = outline.kinds.iter().map(|root| &root.slot).chain(inner);
        let is_whole = slots.all(|slot| slot.node < outline.nodes.len())
            && outline.nodes.iter().flat_map(|node| &node.rules).all(|position| *position < outline.rules.len());
        is_whole.then_some(outline)
    }
}

#[derive(Default)]
struct Outliner {
    keeps_descriptions: bool,
    outline: Inventory,
    /// The copy of each node, which is None while the node's children are being copied.
    copies: HashMap<NodeId, Option<NodeId>>,
    /// The position of each node and each rule of the outline, by its JSON.
    positions: HashMap<String, usize>,
    texts: IndexSet<String>,
}

impl Outliner {
    fn copy<'r>(mut self, from: &Inventory, roots: impl IntoIterator<Item = &'r Root>) -> Inventory {
        for mut root in roots.into_iter().cloned() {
            self.copy_slot(from, &mut root.slot);
            self.outline.kinds.push(root);
        }
        Inventory { texts: self.texts.into_iter().collect(), ..self.outline }
    }

    fn copy_slot(&mut self, from: &Inventory, slot: &mut Slot) {
        let has_values = !from.nodes[slot.node].values.is_empty();
        slot.node = self.copy_node(from, slot.node);
        self.outline.has_descriptions |= slot.description.is_some();
        if let Some(text) = slot.description.take().filter(|_| self.keeps_descriptions).map(|text| text.plain()) {
            // A page lists the values apart.
            let text = if has_values { without_enum_values(&text).to_owned() } else { text };
            slot.text = Some(self.texts.insert_full(text).0);
        }
    }

    fn copy_node(&mut self, from: &Inventory, id: NodeId) -> NodeId {
        if let Some(copy) = self.copies.get_mut(&id) {
            // A node that contains itself needs its position before it is finished.
            return *copy.get_or_insert_with(|| {
                self.outline.nodes.push(Default::default());
                self.outline.nodes.len() - 1
            });
        }
        self.copies.insert(id, None);
        let mut node = from.nodes[id].clone();
        node.slots_mut().for_each(|slot| self.copy_slot(from, slot));
        node.values.retain(|_| self.keeps_descriptions);
        // `diff` needs the limits of each rule, even of one that repeats the words of another.
        let rules = match self.keeps_descriptions {
            true => from.distinct_rules_of(&node),
            false => from.rules_of(&node).cloned().collect(),
        };
        node.rules.clear();
        for mut rule in rules {
            if rule.author == Author::Crd {
                // Without the path in its id, the same rule at several places is one.
                rule.id = rule.id.rsplit('/').next().unwrap_or_default().to_owned();
            }
            node.rules.push(intern(&mut self.outline.rules, &mut self.positions, rule));
        }
        if let Some(reserved) = self.copies[&id] {
            self.outline.nodes[reserved] = node;
            return reserved;
        }
        let copy = intern(&mut self.outline.nodes, &mut self.positions, node);
        self.copies.insert(id, Some(copy));
        copy
    }
}

/// The position of an item in the list, to which it is added unless an item with the same JSON is there.
fn intern<T: Serialize>(list: &mut Vec<T>, positions: &mut HashMap<String, usize>, item: T) -> usize {
    *positions.entry(serde_json::to_string(&item).unwrap_or_default()).or_insert_with(|| {
        list.push(item);
        list.len() - 1
    })
}
