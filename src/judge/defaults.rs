//! A custom resource as the server holds it when it starts to validate: nulls are dropped, and defaults filled in.

use serde_json::{Map, Value as Json};

use crate::graph::node::{Graph, Node, NodeId};

pub(super) fn stored(graph: &Graph, id: NodeId, written: &Json) -> Json {
    let node = &graph[id];
    match (written, node.element) {
        _ if node.is_go() || node.is_dropped => written.clone(),
        (Json::Array(items), Some(item)) => {
            items.iter().map(|json| stored(graph, item, or_default(&graph[item], json).unwrap_or(json))).collect()
        }
        (Json::Object(entries), element) => {
            let mut kept = Map::with_capacity(entries.len());
            for (key, json) in entries {
                let value = match node.field(key).or(element.filter(|_| !node.is_list())) {
                    Some(child) => or_default(&graph[child], json).map(|json| stored(graph, child, json)),
                    None => Some(json.clone()),
                };
                kept.extend(value.map(|value| (key.clone(), value)));
            }
            for (name, child) in node.fields.iter().filter(|(name, _)| !entries.contains_key(*name)) {
                let default = graph[*child].default.filter(|default| !default.is_null());
                kept.extend(default.map(|default| ((*name).to_owned(), stored(graph, *child, default))));
            }
            kept.into()
        }
        _ => written.clone(),
    }
}

/// Nothing, for a null that is dropped.
fn or_default<'j>(node: &Node<'j>, json: &'j Json) -> Option<&'j Json> {
    if json.is_null() && !node.schema.nullable { node.default.filter(|default| !default.is_null()) } else { Some(json) }
}
