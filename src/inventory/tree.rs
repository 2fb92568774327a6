//! The inventory's kinds and fields, as plain data that can be read without the source.
//!
//! Published trees store these types as JSON, so a key that is written must keep its name and its meaning.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Restriction, Rule, sparse_json};
use crate::model::Kind;
use crate::model::text::Text;
use crate::model::types::Types;

pub(crate) type NodeId = usize;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Inventory {
    pub kinds: Vec<Root>,
    pub nodes: Vec<Node>,
    pub rules: Vec<Rule>,
    /// Whether the source has descriptions. Without them, a field may be deprecated and not say so.
    pub has_descriptions: bool,
    /// On a page: the descriptions, each once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<String>,
}

/// A kind.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Root {
    pub api_version: String,
    pub kind: String,
    /// Its schema's path within a flavour's folder.
    pub file: String,
    /// Whether it belongs to no release, and so goes to `crds/`.
    pub is_custom: bool,
    /// Known only for kinds that can be created.
    pub is_namespaced: Option<bool>,
    /// How to have it served, if a default server does not.
    pub off_by_default: Option<String>,
    #[serde(flatten)]
    pub slot: Slot,
    /// None in an outline that was read from a file.
    #[serde(skip)]
    pub definition: Option<Kind>,
}

sparse_json! {
    /// A place that holds a value: a kind, a field, the items of a list or the values of a map.
    #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
    pub(crate) struct Slot {
        /// Only a field has one.
        pub name: String,
        pub node: NodeId,
        pub required: bool,
        #[serde(skip)]
        pub description: Option<Text>,
        /// On a page: the position of the description in [`Inventory::texts`].
        pub text: Option<usize>,
        /// The release that introduced it.
        pub since: Option<String>,
        /// The words of its description that call it deprecated.
        pub called_deprecated: Option<String>,
        #[serde(rename = "fate")]
        pub treatment: Treatment,
        /// Whether the server may check more here than the rules say.
        #[serde(rename = "isDoubtful")]
        pub has_unknown_rules: bool,
        #[serde(skip)]
        pub why_unknown: Vec<String>,
    }
}

/// What the API server does with a field that is set.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Treatment {
    #[default]
    Kept,
    /// With the feature gates that would keep it.
    Dropped(Vec<String>),
    /// From here down, it checks only names and types.
    Unchecked,
    Unknown,
}

sparse_json! {
    /// A value: its type, its limits, its rules, and what it contains.
    #[derive(Clone, Default, Serialize, Deserialize)]
    pub(crate) struct Node {
        /// Its type in words, such as `list of Container`.
        pub label: String,
        /// The name of a type that several kinds can share.
        pub type_name: Option<String>,
        pub types: Types,
        pub takes_unknown_fields: bool,
        pub default: Option<Value>,
        pub deprecated: Option<String>,
        /// Its enum.
        pub choices: Option<Vec<Value>>,
        /// Its known values, each with its meaning.
        pub values: Vec<(String, Option<String>)>,
        /// Those that the CRD or the spec states. An overlay's are with their rules.
        pub limits: Vec<Restriction>,
        /// On a page: `limits` in words.
        pub demands: Vec<String>,
        /// On a page: for each of `demands`, the end of the id that `check` gives it, such as `minimum`.
        pub keywords: Vec<String>,
        /// Positions in [`Inventory::rules`].
        pub rules: Vec<usize>,
        pub fields: Vec<Slot>,
        /// The items of a list, or the values of a map.
        pub element: Option<Slot>,
        #[serde(skip)]
        pub(super) field_positions: OnceLock<HashMap<String, usize>>,
    }
}

impl Node {
    pub(crate) fn field(&self, name: &str) -> Option<&Slot> {
        let index = || self.fields.iter().map(|field| field.name.clone()).zip(0..).collect();
        self.field_positions.get_or_init(index).get(name).map(|position| &self.fields[*position])
    }

    pub(super) fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.fields.iter_mut().chain(&mut self.element)
    }
}

impl Inventory {
    pub(crate) fn rules_of<'i>(&'i self, node: &'i Node) -> impl Iterator<Item = &'i Rule> {
        node.rules.iter().map(|position| &self.rules[*position])
    }

    /// The node's rules as people are told of them: those that say the same stand once.
    pub(super) fn distinct_rules_of(&self, node: &Node) -> Vec<Rule> {
        let mut distinct: Vec<Rule> = Vec::new();
        for mut rule in self.rules_of(node).cloned() {
            let Some(kept) = distinct.iter_mut().find(|kept| kept.covers(&rule) || rule.covers(kept)) else {
                distinct.push(rule);
                continue;
            };
            if !kept.covers(&rule) {
                std::mem::swap(kept, &mut rule);
            }
            kept.weaken_to(&rule);
            for id in rule.same_as.into_iter().chain([rule.id]) {
                if id != kept.id && !kept.same_as.contains(&id) {
                    kept.same_as.push(id);
                }
            }
        }
        distinct
    }

    /// Takes over the kinds of another inventory, with all that they refer to.
    pub(crate) fn append(&mut self, mut other: Self) {
        for node in &mut other.nodes {
            node.slots_mut().for_each(|slot| slot.node += self.nodes.len());
            node.rules.iter_mut().for_each(|position| *position += self.rules.len());
        }
        other.kinds.iter_mut().for_each(|root| root.slot.node += self.nodes.len());
        self.kinds.append(&mut other.kinds);
        self.nodes.append(&mut other.nodes);
        self.rules.append(&mut other.rules);
    }
}

/// `spec.ports`, from `spec` and `ports`. Either may be empty.
pub(crate) fn join_path(path: &str, field: &str) -> String {
    if path.is_empty() || field.is_empty() { format!("{path}{field}") } else { format!("{path}.{field}") }
}
