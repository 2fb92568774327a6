//! Finds a field of a patched object in a resource or a patch, where list items may stand at other positions.

use serde_json::Value;

use super::{Site, scalar_text};
use crate::field_path::Step;

/// How far a resource or a patch has a path.
pub(in crate::render) struct Reach {
    pub site: Site,
    /// The number of the path's steps that lead there.
    pub depth: usize,
    /// Whether what is written there can have given the rendered value.
    pub agrees: bool,
}

/// For a resource or a strategic merge patch, which has the shape of the object.
pub(in crate::render) fn reach(layer: &Site, rendered: &Value, path: &[Step]) -> Reach {
    descend(layer.clone(), rendered, path, 0)
}

/// For an operation of a JSON patch. None if it is about another part of the object.
pub(in crate::render) fn reach_of_operation(operation: &Site, mut rendered: &Value, path: &[Step]) -> Option<Reach> {
    let pointer = operation.get("path").to_text();
    let names: Vec<String> =
        pointer.split('/').skip(1).map(|name| name.replace("~1", "/").replace("~0", "~")).collect();
    let value = operation.get("value");
    for (depth, (name, step)) in names.iter().zip(path).enumerate() {
        let is_last = depth + 1 == names.len();
        let is_that_step = match step {
            // Later operations move items, so the last step is known by its value.
            Step::Item(_) if is_last && value.exists() => likeness(value.value(), step.of(rendered)?) > 0,
            Step::Item(index) => *name == index.to_string(),
            Step::Field(own) | Step::Key(own) => own == name,
        };
        if !is_that_step {
            return None;
        }
        rendered = step.of(rendered).unwrap_or(&Value::Null);
    }
    if names.len() > path.len() || !value.exists() {
        let depth = names.len().min(path.len());
        return Some(Reach { site: operation.get("path"), depth, agrees: !value.exists() });
    }
    Some(descend(value, rendered, path, names.len()))
}

fn descend(mut site: Site, mut rendered: &Value, path: &[Step], mut depth: usize) -> Reach {
    while let Some(step) = path.get(depth) {
        let part = step.of(rendered).unwrap_or(&Value::Null);
        let own_step = match (step, site.value()) {
            (Step::Item(index), Value::Array(items)) => same_item(items, part, *index).map(Step::Item),
            _ => step.of(site.value()).map(|_| step.clone()),
        };
        let Some(own_step) = own_step else { break };
        (site, rendered, depth) = (site.at(&[own_step]), part, depth + 1);
    }
    let agrees = likeness(site.value(), rendered) > 0
        || site.value().is_object() && rendered.is_object()
        || site.value().is_array() && rendered.is_array();
    Reach { site, depth, agrees }
}

fn same_item(written: &[Value], rendered: &Value, position: usize) -> Option<usize> {
    let ranked = written.iter().enumerate().map(|(index, item)| (likeness(item, rendered), index == position, index));
    ranked.max().filter(|(likeness, ..)| *likeness > 0).map(|(.., index)| index)
}

/// 0 if the rendered value has nothing of the written one.
fn likeness(written: &Value, rendered: &Value) -> usize {
    /// Items that differ in these are different items, however alike they are otherwise.
    const MERGE_KEYS: [&str; 4] = ["mountPath", "containerPort", "port", "name"];
    const SAME_KEY: usize = 1000;
    match (written, rendered) {
        (Value::Object(own), Value::Object(other)) => {
            let of_field = |key: &str| Some(likeness(own.get(key)?, other.get(key)?));
            let of_key = MERGE_KEYS.iter().find_map(|key| of_field(key));
            // kustomize adds prefixes and hashes to names.
            let is_renamed = || Some(other.get("name")?.as_str()?.contains(own.get("name")?.as_str()?));
            match of_key {
                Some(0) if is_renamed() != Some(true) => 0,
                _ => {
                    let of_fields: usize = own.keys().filter_map(|key| of_field(key)).sum();
                    of_key.unwrap_or(0) * SAME_KEY + of_fields + usize::from(own.is_empty() || of_key.is_some())
                }
            }
        }
        (Value::Array(own), Value::Array(other)) => {
            own.iter().zip(other).map(|(own, other)| likeness(own, other)).sum::<usize>() + usize::from(own.is_empty())
        }
        (Value::String(text), _) if text.contains("${") => 1,
        // A block of text gains a line end when it is written out again.
        (Value::String(own), Value::String(other)) => 2 * usize::from(own.trim_end() == other.trim_end()),
        _ => 2 * usize::from(scalar_text(written).is_some_and(|text| Some(text) == scalar_text(rendered))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_list_item_is_found_by_its_key_wherever_it_stands() {
        let written = [json!({"name": "log", "image": "a"}), json!({"name": "app"}), json!({"name": "${NAME}"})];
        assert_eq!(same_item(&written, &json!({"name": "app", "image": "a"}), 0), Some(1));
        assert_eq!(same_item(&written, &json!({"name": "web", "image": "a"}), 0), Some(2));
        assert_eq!(same_item(&written[..2], &json!({"name": "web", "image": "a"}), 0), None);
    }
}
