//! A custom resource as the server holds it when it starts to validate: nulls are dropped, and defaults filled in.
//!
//! A built-in kind is left as it is written. Go gives it its zero values and defaults while it is decoded.

use std::borrow::Cow;

use serde_json::{Map, Value as Json};

use crate::graph::defaults::Null;
use crate::graph::node::{Graph, Node, NodeId};

pub(super) fn apply<'j>(graph: &Graph, id: NodeId, written: &'j Json) -> Cow<'j, Json> {
    let node = &graph[id];
    let child = |id: NodeId, json: &Json| Some(apply(graph, id, unless_dropped(&graph[id], json)?).into_owned());
    match (written, node.element) {
        _ if node.is_go() || node.is_dropped => Cow::Borrowed(written),
        (Json::Array(items), Some(item)) => {
            Cow::Owned(items.iter().map(|json| child(item, json).unwrap_or_default()).collect())
        }
        (Json::Object(entries), element) => {
            let mut kept = Map::with_capacity(entries.len());
            for (key, json) in entries {
                let declared = node.field(key).or(element.filter(|_| !node.is_list()));
                let value = declared.map_or_else(|| Some(json.clone()), |id| child(id, json));
                kept.extend(value.map(|value| (key.clone(), value)));
            }
            for (name, id) in node.fields.iter().filter(|(name, _)| !entries.contains_key(*name)) {
                let default = graph[*id].defaults.default().and_then(|default| child(*id, default));
                kept.extend(default.map(|default| ((*name).to_owned(), default)));
            }
            Cow::Owned(kept.into())
        }
        _ => Cow::Borrowed(written),
    }
}

/// The value, or the default in place of a null. None for a null that is dropped.
fn unless_dropped<'j>(node: &Node<'j>, json: &'j Json) -> Option<&'j Json> {
    if json.is_null() && node.defaults.null != Null::Kept { node.defaults.default() } else { Some(json) }
}
