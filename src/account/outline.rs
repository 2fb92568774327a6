//! Kinds, their fields and their rules as plain data, which needs no source to be read again. `diff` compares two
//! outlines, `publish` stores them, and a kind's page holds one.
//!
//! Equal values share a node, so an outline of CRDs is far smaller than their schemas.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::lower::notes::Enforced;
use crate::lower::restrictions::{Fate, Stated};
use crate::model::types::Types;

pub(crate) type NodeId = usize;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Outline {
    pub kinds: Vec<Root>,
    pub nodes: Vec<Node>,
    pub rules: Vec<Rule>,
    /// Whether the source has any, so that a field which is not called deprecated is known not to be.
    pub has_descriptions: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Root {
    pub api_version: String,
    pub kind: String,
    /// Within a flavour's folder.
    pub file: String,
    pub is_custom: bool,
    /// Known only for kinds that can be created.
    pub is_namespaced: Option<bool>,
    pub off_by_default: Option<String>,
    #[serde(flatten)]
    pub slot: Slot,
}

/// A place that holds a value.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Slot {
    /// Empty for a kind, and for the items of a list or the values of a map.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    pub node: NodeId,
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    /// On a page: the number of its description.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<usize>,
    /// The release that brought it.
    #[serde(skip_serializing_if = "is_default")]
    pub since: Option<String>,
    /// The words of its description that call it deprecated.
    #[serde(skip_serializing_if = "is_default")]
    pub called_deprecated: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub fate: Fate,
    /// Whether the server may check more here than the rules say.
    #[serde(skip_serializing_if = "is_default")]
    pub is_doubtful: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Node {
    pub label: String,
    /// That of a type which kinds can share.
    #[serde(skip_serializing_if = "is_default")]
    pub type_name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub types: Types,
    #[serde(skip_serializing_if = "is_default")]
    pub takes_unknown_fields: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub choices: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "is_default")]
    pub limits: Vec<Stated>,
    /// On a page, in place of `choices`: the known values, with their meanings.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<(String, Option<String>)>,
    /// On a page, in place of `limits`.
    #[serde(skip_serializing_if = "is_default")]
    pub demands: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub rules: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<Slot>,
    /// The items of a list, or the values of a map.
    #[serde(skip_serializing_if = "is_default")]
    pub element: Option<Slot>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Author {
    #[default]
    BuiltIn,
    /// An overlay on top of the built-in ones.
    User,
    /// A spec. A CRD is apart, because its ids follow from their places.
    Spec,
    Crd,
    /// A decoder, such as that of quantities.
    Form,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Rule {
    /// Of a CRD's, only the last part, such as `rule-0`: the kind and the path come before it.
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub author: Author,
    /// The field of the node that it points at.
    #[serde(skip_serializing_if = "is_default")]
    pub field: Option<String>,
    /// Completes a sentence that starts with the name of its place.
    pub text: String,
    /// Empty for a rule that only the server can state.
    #[serde(skip_serializing_if = "is_default")]
    pub expression: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub limits: Vec<Stated>,
    /// Unless it is enforced in full.
    #[serde(skip_serializing_if = "is_default")]
    pub enforced: Option<Enforced>,
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub gates: Vec<String>,
    /// It was read from upstream's source, and no server has proven it.
    #[serde(skip_serializing_if = "is_default")]
    pub read: bool,
    /// The id of the rule that this approximates.
    #[serde(skip_serializing_if = "is_default")]
    pub part_of: Option<String>,
    /// On a page.
    #[serde(skip_serializing_if = "is_default")]
    pub examples: Examples,
}

/// Values of the node that has the rule.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Examples {
    #[serde(skip_serializing_if = "is_default")]
    pub fails: Vec<Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub passes: Vec<Value>,
    /// The fields beside it that the examples rely on.
    #[serde(skip_serializing_if = "is_default")]
    pub beside: Option<Value>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Node {
    pub(crate) fn field(&self, name: &str) -> Option<&Slot> {
        self.fields.iter().find(|field| field.name == name)
    }
}

impl Rule {
    /// What it says, for a reader who is told its place apart.
    pub(crate) fn statement(&self) -> &str {
        self.text.trim_start_matches([':', ' '])
    }
}

impl Outline {
    pub(crate) fn rules_of<'o>(&'o self, node: &'o Node) -> impl Iterator<Item = &'o Rule> {
        node.rules.iter().map(|number| &self.rules[*number])
    }

    /// `None` for anything but a whole outline in this version's form.
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let outline: Self = serde_json::from_slice(bytes).ok()?;
        let inner = outline.nodes.iter().flat_map(|node| node.fields.iter().chain(&node.element));
        let mut slots = outline.kinds.iter().map(|root| &root.slot).chain(inner);
        let is_whole = slots.all(|slot| slot.node < outline.nodes.len())
            && outline.nodes.iter().flat_map(|node| &node.rules).all(|number| *number < outline.rules.len());
        is_whole.then_some(outline)
    }
}

pub(crate) fn beneath(path: &str, field: &str) -> String {
    if path.is_empty() || field.is_empty() { format!("{path}{field}") } else { format!("{path}.{field}") }
}
