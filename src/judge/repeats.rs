//! Items of a list that are the same, or that share their keys.

use std::collections::HashMap;

use super::fault::Step;
use crate::cel::identity;
use crate::cel::value::Value;

pub(super) struct Repeat {
    /// From the list to the later item, or to its one key.
    pub path: Vec<Step>,
    /// Such as `has the same name as item 0`.
    pub message: String,
}

/// With no keys, whole items are compared. A key may be a path with dots.
pub(super) fn repeats(items: &[Value], keys: &[impl AsRef<str>]) -> Vec<Repeat> {
    if items.len() < 2 {
        return Vec::new();
    }
    let keys: Vec<&str> = keys.iter().map(AsRef::as_ref).collect();
    let identify = |item: &Value| {
        let read = |key: &&str| match item.at(key) {
            Value::Absent => identity(key.split('.').fold(item, Value::at)),
            found => identity(found),
        };
        if keys.is_empty() { identity(item) } else { keys.iter().map(read).collect() }
    };
    let (mut firsts, mut found) = (HashMap::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        let Ok(identity) = identify(item) else { continue };
        let first = *firsts.entry(identity).or_insert(index);
        if first != index {
            let only_key = if let [key] = keys[..] { Some(Step::Field(key.to_owned())) } else { None };
            let message = match keys.join(" and ") {
                whole if whole.is_empty() => format!("repeats item {first} of the list"),
                fields => format!("repeats the {fields} of item {first} of the list"),
            };
            found.push(Repeat { path: [Step::Item(index)].into_iter().chain(only_key).collect(), message });
        }
    }
    found
}
