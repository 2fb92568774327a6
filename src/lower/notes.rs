//! What a schema tells people without changing any verdict.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cond::Cond;
use super::restrictions::Restrictions;
use crate::graph::node::{Graph, Node};
use crate::model::constraint::plain_text;
use crate::model::schema::Encoding;
use crate::model::short_name;
use crate::model::types::Types;
use crate::overlay::Layer;
use crate::overlay::item::{Item, Route};

/// What people are told of a value, in `rules` and on the site.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    pub type_label: String,
    pub default: Option<Value>,
    pub deprecated: Option<String>,
    /// On `apiVersion`, where an editor shows it.
    pub off_by_default: Option<String>,
    pub values: Vec<(String, Option<String>)>,
    pub rules: Vec<Arc<RuleNote>>,
    pub restrictions: Restrictions,
}

pub(crate) struct RuleNote {
    pub id: String,
    /// The id of the rule that this approximates.
    pub part_of: Option<String>,
    pub basis: Basis,
    /// The field that it points at, if any.
    pub field: Option<String>,
    pub message: String,
    pub expression: Option<String>,
    pub enforced: Enforced,
    pub reason: Option<String>,
}

/// What a rule's being in force rests on.
#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Basis {
    /// Such as `ImageVolume=true`.
    pub gates: Vec<String>,
    /// It was read from upstream's source, and no server has proven it.
    pub read: bool,
    /// The overlay's item, unless the source itself states the rule.
    #[serde(skip)]
    pub item: Option<(Arc<Item>, Layer)>,
}

impl Basis {
    pub(super) fn of(route: &Route) -> Self {
        let range = &route.reach.range;
        let gates = range.conditions.iter().map(ToString::to_string).collect();
        let item = route.application().map(|application| (Arc::clone(&application.item), route.layer));
        Self { gates, read: route.layer.is_builtin() && range.is_beyond_proof(), item }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Enforced {
    Full,
    Partial,
    No,
}

impl Enforced {
    pub(super) fn of(valid: &Cond, shortfall: Option<&String>) -> Self {
        match shortfall {
            None => Self::Full,
            Some(_) if *valid == Cond::TRUE => Self::No,
            Some(_) => Self::Partial,
        }
    }
}

pub(super) fn notes(graph: &Graph, node: &Node, rules: Vec<Arc<RuleNote>>) -> Notes {
    let values: Vec<String> = match &node.choices {
        Some(choices) => choices.iter().filter(|value| !value.is_null()).map(plain_text).collect(),
        None => {
            let distinct: IndexSet<&str> = node.meanings.iter().map(|(value, _)| *value).collect();
            distinct.into_iter().map(str::to_owned).collect()
        }
    };
    let with_meaning = |value: String| {
        let meaning = meaning(node, &value);
        (value, meaning)
    };
    Notes {
        type_label: type_label(graph, node, 0),
        default: node.default.cloned(),
        deprecated: node.deprecated.map(str::to_owned),
        off_by_default: None,
        values: values.into_iter().map(with_meaning).collect(),
        rules,
        restrictions: Restrictions::default(),
    }
}

pub(super) fn unknowns(node: &Node) -> Vec<String> {
    const UNCERTAIN: &str = "no known release tells what the server does with this field: only names and types are \
                             checked, and an object that sets it passes the one-of lists beside it";
    let lapsed = node.lapsed.iter().map(|(route, reason)| format!("{} is left out: {reason}", route.id()));
    node.is_uncertain.then(|| UNCERTAIN.to_owned()).into_iter().chain(lapsed).collect()
}

/// From an overlay, or else from the lines that a server adds to the field's description.
fn meaning(node: &Node, value: &str) -> Option<String> {
    if let Some((_, meaning)) = node.meanings.iter().rev().find(|(known, _)| *known == value) {
        return Some((*meaning).to_owned());
    }
    let description = node.description().filter(|text| text.json().contains("Possible enum values:"))?.plain();
    let start = format!(" - `\"{value}\"`");
    let line = description.lines().find_map(|line| line.strip_prefix(&start))?.trim_start_matches([' ', ':', '-']);
    (!line.is_empty()).then(|| line.to_owned())
}

fn type_label(graph: &Graph, node: &Node, nesting: usize) -> String {
    let element =
        || node.element.filter(|_| nesting < 4).map_or("any".into(), |id| type_label(graph, &graph[id], nesting + 1));
    match (node.schema.encoding, node.type_name) {
        (Some(Encoding::IntOrString), _) => "integer or string".into(),
        (Some(Encoding::Quantity), _) => "quantity".into(),
        (Some(Encoding::Time | Encoding::MicroTime), _) => "time".into(),
        (_, Some(name)) if node.is_struct() => short_name(name).into(),
        _ if node.is_list() => format!("list of {}", element()),
        _ if node.is_map() => format!("map of {}", element()),
        _ if node.types == Types::ANY => "any".into(),
        _ => node.types.names().join(" or "),
    }
}
