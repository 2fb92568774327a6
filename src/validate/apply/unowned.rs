//! What server-side apply does with a merged list that is empty.
//!
//! A manifest owns such a list's items, and so owns nothing of an empty one. An update may then remove the list, and with
//! it each object around it of which nothing else is owned. Whether it does depends on the stored object's history.

use serde_json::Value as Json;

use crate::field_path::{Step, remove};
use crate::validate::diagnostic::{Diagnostic, has_error};
use crate::validate::update::pair::Pair;

/// Makes warnings of the errors, if `validate` finds none in the object without the values that may go.
pub(super) fn forgiving(
    root: Pair,
    merged: &Json,
    diagnostics: Vec<Diagnostic>,
    validate: impl FnOnce(&Json) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let paths = if has_error(&diagnostics) { that_may_go(root, &[]) } else { Vec::new() };
    if paths.is_empty() {
        return diagnostics;
    }
    let mut rest = merged.clone();
    paths.iter().for_each(|path| remove(&mut rest, path));
    if has_error(&validate(&rest)) {
        return diagnostics;
    }
    let comes_before_the_merge = |found: &Diagnostic| found.rule.starts_with("decode/");
    diagnostics
        .into_iter()
        .map(|found| if comes_before_the_merge(&found) { found } else { found.into_warning() })
        .collect()
}

/// Only what the earlier manifest had can be removed.
fn that_may_go(pair: Pair, path: &[Step]) -> Vec<Vec<Step>> {
    let is_field = matches!(path.last(), Some(Step::Field(_)));
    if pair.old.written.is_null() {
        return Vec::new();
    } else if is_field && is_hollow(pair) && has_empty_list(pair) {
        return vec![path.to_vec()];
    }
    let keys = pair.new.written.as_object().into_iter().flat_map(|entries| entries.keys());
    let fields = keys.filter_map(|key| Some((pair.step_to(key.clone()), pair.at(key)?)));
    let items = pair.items().into_iter().enumerate().map(|(index, item)| (Step::Item(index), item));
    fields.chain(items).flat_map(|(step, part)| that_may_go(part, &[path, &[step]].concat())).collect()
}

fn is_empty_merged_list(pair: Pair) -> bool {
    pair.new.json.as_array().is_some_and(Vec::is_empty) && pair.node.list_keys().is_some()
}

/// Whether the manifest has nothing here but such lists and empty objects.
fn is_hollow(pair: Pair) -> bool {
    match pair.new.written {
        Json::Object(entries) => entries.keys().all(|key| pair.at(key).is_some_and(is_hollow)),
        _ => is_empty_merged_list(pair),
    }
}

/// One that is a default has the same effect.
fn has_empty_list(pair: Pair) -> bool {
    match pair.new.json {
        Json::Object(entries) => entries.keys().any(|key| pair.at(key).is_some_and(has_empty_list)),
        _ => is_empty_merged_list(pair),
    }
}
