//! Compiles a comparison of a custom resource's list or object with a constant. The server makes it after it has dropped
//! nulls and filled in defaults, so `{}` may equal `{"size": 1}`.

use serde_json::{Map, Value};

use crate::graph::defaults::Null;
use crate::graph::node::{Graph, Node, NodeId};
use crate::lower::cond::{Cond, Limit, Selector};
use crate::lower::pattern;
use crate::model::Semantics;
use crate::model::types::Types;

pub(crate) const UNKNOWN_DEFAULTS: &str = "compares a list or an object whose defaults are not known";

/// Whether something that is written otherwise may become one of these values, or the other way round.
pub(crate) fn differs_from_written(graph: &Graph, id: NodeId, values: &[Value]) -> bool {
    let node = &graph[id];
    let differs = |value: &Value| match (value, node.element) {
        (Value::Object(_), element) => !node.fields.is_empty() || element.is_some(),
        (Value::Array(items), Some(item)) => graph[item].default.is_some() || differs_from_written(graph, item, items),
        _ => false,
    };
    !node.is_go() && values.iter().any(differs)
}

/// Holds for exactly what becomes one of these values, if that can be told.
pub(crate) fn is_one_of(graph: &Graph, id: NodeId, values: &[Value]) -> Option<Cond> {
    if !differs_from_written(graph, id, values) {
        return Some(Cond::In(values.into()));
    }
    values.iter().map(|value| becomes(graph, id, value)).collect::<Option<Vec<_>>>().map(Cond::any)
}

fn becomes(graph: &Graph, id: NodeId, value: &Value) -> Option<Cond> {
    let node = &graph[id];
    match (value, node.element) {
        _ if node.semantics != Semantics::Custom => None,
        _ if !differs_from_written(graph, id, std::slice::from_ref(value)) => Some(Cond::equal_to(value.clone())),
        (Value::Object(entries), _) => becomes_object(graph, node, entries),
        (Value::Array(items), Some(item)) => {
            let mut parts =
                vec![Cond::Type(Types::ARRAY), Limit::MinItems.of(items.len()), Limit::MaxItems.of(items.len())];
            for (index, wanted) in items.iter().enumerate() {
                parts.push(Cond::each(Selector::ItemAt(index), child_becomes(graph, item, Some(wanted))?));
            }
            Some(Cond::all(parts))
        }
        _ => None,
    }
}

fn becomes_object(graph: &Graph, node: &Node, entries: &Map<String, Value>) -> Option<Cond> {
    let mut parts = vec![Cond::Type(Types::OBJECT)];
    let undeclared = entries.keys().map(String::as_str).filter(|name| node.field(name).is_none());
    let names: Vec<&str> = node.fields.iter().map(|(name, _)| *name).chain(undeclared).collect();
    for name in &names {
        let wanted = entries.get(*name);
        let written = match node.field(name).or(node.element) {
            Some(child) => child_becomes(graph, child, wanted)?,
            None => Cond::equal_to(wanted?.clone()),
        };
        let default = node.field(name).and_then(|field| graph[field].default);
        let if_absent = default.map_or(wanted.is_none(), |default| written.holds(default));
        parts.push(Cond::on_field(*name, written, if_absent));
    }
    let named = names.iter().map(|name| pattern::anchored(&pattern::literal(name), true, true).into());
    let other = node.element.map_or(Some(Cond::FALSE), |value| child_becomes(graph, value, None))?;
    parts.push(Cond::each(Selector::ValuesExcept(named.collect()), other));
    Some(Cond::all(parts))
}

/// What may be written, null included, for a field, an item or a map's value to end as `wanted`, or to vanish.
fn child_becomes(graph: &Graph, id: NodeId, wanted: Option<&Value>) -> Option<Cond> {
    let node = &graph[id];
    if node.semantics != Semantics::Custom || node.is_dropped {
        return None;
    }
    let written = wanted.map_or(Some(Cond::FALSE), |wanted| becomes(graph, id, wanted))?;
    let null_will_do = match (node.defaults.null, node.defaults.default()) {
        (Null::Unset, Some(default)) => written.holds(default),
        (Null::Unset, None) => wanted.is_none(),
        _ => return Some(written),
    };
    let null = Cond::Type(Types::NULL);
    Some(match written {
        _ if null_will_do => Cond::any([null, written]),
        _ if written.holds(&Value::Null) => Cond::FALSE,
        _ => written,
    })
}
