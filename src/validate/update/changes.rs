//! Finds the first difference between two values, as the server compares them: a quantity by its amount, and an empty
//! list or map as the same as none. What is unknown is never a difference.

use std::cell::Cell;

use serde_json::Value as Json;

use crate::cel::identity;
use crate::cel::value::Value;
use crate::field_path::Step;
use crate::go::quantity::Quantity;
use crate::graph::node::{Graph, Node, NodeId};
use crate::model::schema::Encoding;
use crate::overlay::item::Route;
use crate::unknown;
use crate::validate::stored::to_json;

pub(super) struct Change {
    /// From the values that were compared.
    pub path: Vec<Step>,
    pub old: Json,
    pub new: Json,
}

pub(super) struct Comparison<'c> {
    graph: &'c Graph<'c>,
    /// The `immutable` that asks. It has no say in the fields that have one of their own.
    asker: Option<&'c Route>,
    /// How many parts were passed over, for that reason or because they are unknown.
    passed_over: Cell<usize>,
}

impl Change {
    fn of(old: &Value, new: &Value) -> Self {
        Self { path: Vec::new(), old: to_json(old), new: to_json(new) }
    }

    pub(super) fn beneath(mut self, step: Step) -> Self {
        self.path.insert(0, step);
        self
    }
}

fn is_absent(value: &Value) -> bool {
    matches!(value, Value::Absent | Value::Null)
}

impl<'c> Comparison<'c> {
    pub(super) fn new(graph: &'c Graph<'c>, asker: Option<&'c Route>) -> Self {
        Self { graph, asker, passed_over: Cell::new(0) }
    }

    /// `node` is None where no schema describes the values.
    pub(super) fn first_change(&self, node: Option<&Node>, old: &Value, new: &Value) -> Option<Change> {
        match (old, new) {
            (Value::Unknown, _) | (_, Value::Unknown) => self.pass_over(),
            (Value::Map(_), Value::Map(_)) => self.in_maps(node, old, new),
            (Value::Map(_), none) | (none, Value::Map(_)) if is_absent(none) => self.of_whole_map(node, old, new),
            (Value::List(_), other) | (other, Value::List(_))
                if is_absent(other) || matches!(other, Value::List(_)) =>
            {
                self.in_lists(node, old, new)
            }
            _ => (!is_same_scalar(node, old, new)).then(|| Change::of(old, new)),
        }
    }

    fn pass_over(&self) -> Option<Change> {
        self.passed_over.update(|count| count + 1);
        None
    }

    fn in_part(&self, id: Option<NodeId>, old: &Value, new: &Value) -> Option<Change> {
        let node = id.map(|id| &self.graph[self.graph.checked(id)]);
        match node.zip(self.asker) {
            Some((node, asker)) if node.has_own_immutability(asker) => self.pass_over(),
            _ => self.first_change(node, old, new),
        }
    }

    fn in_maps(&self, node: Option<&Node>, old: &Value, new: &Value) -> Option<Change> {
        let (old_keys, new_keys) = (keys_of(old), keys_of(new));
        let has_unknown_key = old_keys.iter().chain(&new_keys).any(|key| unknown::is_in(key));
        let may_have_more = matches!(old, Value::Map(map) if map.is_open);
        let removed = old_keys.iter().filter(|key| matches!(new.at(key), Value::Absent));
        new_keys.iter().chain(removed).find_map(|key| {
            let (old, new) = (old.at(key), new.at(key));
            if has_unknown_key && (is_absent(old) || is_absent(new)) || may_have_more && is_absent(old) {
                return self.pass_over();
            }
            let (field, key) = (node.and_then(|node| node.field(key)), (*key).to_owned());
            let change = self.in_part(field.or(node.and_then(|node| node.element)), old, new)?;
            Some(change.beneath(if field.is_some() { Step::Field(key) } else { Step::Key(key) }))
        })
    }

    /// For a map or a struct that only one state has.
    fn of_whole_map(&self, node: Option<&Node>, old: &Value, new: &Value) -> Option<Change> {
        let passed_over = self.passed_over.get();
        let has_content = self.in_maps(node, old, new).is_some();
        // A pointer to an empty struct is not nil, unless the struct is only there for a field that may change.
        let is_itself_a_value = node.is_none_or(|node| !node.is_go() || node.is_struct() && node.is_pointer);
        (has_content || is_itself_a_value && self.passed_over.get() == passed_over).then(|| Change::of(old, new))
    }

    fn in_lists(&self, node: Option<&Node>, old: &Value, new: &Value) -> Option<Change> {
        let ((old_items, old_is_open), (new_items, new_is_open)) = (items_of(old), items_of(new));
        let may_lose_items =
            (old_is_open || new_is_open) && node.is_some_and(|node| self.graph.discardable_items(node).is_some());
        // The new manifest may only spell out what the server has added.
        if may_lose_items || old_is_open && new_items.len() > old_items.len() {
            return self.pass_over();
        }
        if old_items.len() != new_items.len() {
            let [old, new] = [old_items, new_items].map(|items| items.iter().map(to_json).collect());
            return Some(Change { path: Vec::new(), old, new });
        }
        if node.is_some_and(|node| node.set_keys().is_some()) && in_any_order(old_items) == in_any_order(new_items) {
            return None;
        }
        old_items.iter().zip(new_items).enumerate().find_map(|(index, (old, new))| {
            Some(self.in_part(node.and_then(|node| node.element), old, new)?.beneath(Step::Item(index)))
        })
    }
}

fn keys_of<'v>(value: &'v Value) -> Vec<&'v str> {
    let Value::Map(map) = value else { return Vec::new() };
    map.entries.iter().filter_map(|(key, _)| key.text().ok()).collect()
}

/// The items that are known, and whether there may be more.
fn items_of<'v>(value: &'v Value<'v>) -> (&'v [Value<'v>], bool) {
    if let Value::List(list) = value { (&list.items, list.is_open) } else { (&[], false) }
}

fn in_any_order(items: &[Value]) -> Vec<Option<String>> {
    let mut identities: Vec<_> = items.iter().map(|item| identity(item).ok()).collect();
    identities.sort_unstable();
    identities
}

fn is_same_scalar(node: Option<&Node>, old: &Value, new: &Value) -> bool {
    let is_quantity = node.is_some_and(|node| node.is_go() && node.schema.encoding == Some(Encoding::Quantity));
    let amount = |value: &Value| {
        let text = value.text().map(str::to_owned).ok().or_else(|| Some(value.number()?.to_string()))?;
        // The server rounds a list of resources up to thousandths.
        Some(Quantity::decode(&text)?.rounded().nanos)
    };
    match (is_absent(old), is_absent(new)) {
        (false, false) if is_quantity && let Some((old, new)) = amount(old).zip(amount(new)) => old == new,
        (false, false) => identity(old) == identity(new),
        (old_is_absent, new_is_absent) => old_is_absent == new_is_absent,
    }
}
