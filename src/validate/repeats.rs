//! Finds the items of a list that are the same as an earlier one, or that share its keys.

use std::collections::HashMap;

use crate::cel::identity;
use crate::cel::value::{Outcome, Value};
use crate::field_path::Step;

/// For each repeat: the path from the list to it or to its one key, and the position of the item that it repeats.
/// With no keys, whole items are compared. A key may be a path with dots.
pub(super) fn repeats(items: &[Value], keys: &[String]) -> Vec<(Vec<Step>, usize)> {
    if items.len() < 2 {
        return Vec::new();
    }
    let (mut firsts, mut found) = (HashMap::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        let Ok(identity) = key_of(item, keys) else { continue };
        let first = *firsts.entry(identity).or_insert(index);
        if first != index {
            let only_key = if let [key] = keys { Some(Step::Field(key.clone())) } else { None };
            found.push(([Step::Item(index)].into_iter().chain(only_key).collect(), first));
        }
    }
    found
}

/// A text that is the same for the items that agree on these keys, or with no keys for equal items.
pub(super) fn key_of(item: &Value, keys: &[String]) -> Outcome<String> {
    let read = |key: &String| match item.at(key) {
        Value::Absent => identity(key.split('.').fold(item, Value::at)),
        found => identity(found),
    };
    if keys.is_empty() { identity(item) } else { keys.iter().map(read).collect() }
}
