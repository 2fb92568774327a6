//! Cuts a manifest down to what it needs to make its point.

use serde_json::Value;

use super::Generator;
use super::edit::{Path, joined, remove};
use crate::field_path::{Step, follow};
use crate::graph::node::Need;

/// Each try validates the whole manifest, so a large one gets fewer.
const BYTES_TRIED: usize = 1_000_000;
const FEWEST_TRIES: usize = 30;
const MOST_TRIES: usize = 600;

/// Removes parts, the largest first, for as long as `persists` holds. What names the object stays.
#[cfg(any(test, feature = "internals"))]
pub(crate) fn shrink(manifest: Value, persists: impl FnMut(&Value) -> bool) -> Value {
    shrink_keeping(manifest, |_| false, persists)
}

impl Generator<'_> {
    /// The same for a manifest that has to stay valid, so that its required fields need not be tried.
    pub(crate) fn shrink(&self, manifest: Value, persists: impl FnMut(&Value) -> bool) -> Value {
        let is_required = |path: &[Step]| {
            self.node_at(path).is_some_and(|node| node.need != Need::Optional && node.default.is_none())
        };
        shrink_keeping(manifest, is_required, persists)
    }
}

fn shrink_keeping(
    mut manifest: Value,
    is_kept: impl Fn(&[Step]) -> bool,
    mut persists: impl FnMut(&Value) -> bool,
) -> Value {
    let mut tries = 0..(BYTES_TRIED / manifest.to_string().len()).clamp(FEWEST_TRIES, MOST_TRIES);
    loop {
        let mut has_shrunk = false;
        // Last item first, so that a removal does not move the ones still to be tried.
        let mut pending = vec![Path::new()];
        while let Some(path) = pending.pop() {
            // The whole list has been tried already.
            let is_only_item = matches!(path.split_last(), Some((Step::Item(0), list)) if follow(&manifest, list).is_some_and(|list| list.get(1).is_none()));
            if !is_only_item && !is_identity(&manifest, &path) && !is_kept(&path) {
                if tries.next().is_none() {
                    return manifest;
                }
                let mut smaller = manifest.clone();
                if remove(&mut smaller, &path).is_some() && persists(&smaller) {
                    (manifest, has_shrunk) = (smaller, true);
                    continue;
                }
            }
            match follow(&manifest, &path) {
                Some(Value::Object(fields)) => {
                    pending.extend(fields.keys().map(|name| joined(&path, Step::Field(name.clone()))))
                }
                Some(Value::Array(items)) => {
                    pending.extend((0..items.len()).map(|index| joined(&path, Step::Item(index))))
                }
                _ => {}
            }
        }
        if !has_shrunk {
            return manifest;
        }
    }
}

fn is_identity(manifest: &Value, path: &[Step]) -> bool {
    match path.iter().map(Step::name).collect::<Vec<_>>()[..] {
        [] | [Some("apiVersion" | "kind")] => true,
        [Some("metadata")] | [Some("metadata"), Some("name")] => manifest["metadata"]["name"].is_string(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_matters_is_left() {
        let manifest = json!({"kind": "K", "metadata": {"name": "n", "uid": "u"}, "a": [1, {"b": "bad", "c": 2}, 3]});
        let shrunk = shrink(manifest, |manifest| manifest.to_string().contains("bad"));
        assert_eq!(shrunk, json!({"kind": "K", "metadata": {"name": "n"}, "a": [{"b": "bad"}]}));
    }

    #[test]
    fn a_part_goes_once_nothing_needs_it() {
        let is_valid = |manifest: &Value| manifest.get("user").is_none() || manifest.get("used").is_some();
        assert_eq!(shrink(json!({"user": 1, "used": 2}), is_valid), json!({}));
    }
}
