//! What is stated of a value, as data: `diff` compares it, and the site shows it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cond::Limit;
use super::formats::custom_resource;
use super::limits::{junctor_in_words, states_only_a_type};
use super::piece::limit_in_words;
use super::scalars::takes_bytes;
use crate::graph::node::{Depth, Node};
use crate::model::schema::{Encoding, Schema};
use crate::model::types::Types;
use crate::overlay::Overlays;
use crate::overlay::syntax::Keywords;

#[derive(Clone, Default)]
pub(crate) struct Facts {
    pub types: Types,
    pub choices: Option<Vec<Value>>,
    pub form: Option<Form>,
    /// The source's own. Those of overlays are with their rules.
    pub limits: Vec<Stated>,
}

/// A syntax that has a decoder of its own.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    IntOrString,
    Quantity,
    Time,
    MicroTime,
    Base64,
}

impl Form {
    /// Follows "must be".
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::IntOrString => "an integer or a string",
            Self::Quantity => "a quantity such as 500m, 1.5, 256Mi or 1G, with no B at the end",
            Self::Time => "a time, such as 2030-01-31T12:00:00Z",
            Self::MicroTime => "a time with six decimals, such as 2030-01-31T12:00:00.000000Z",
            Self::Base64 => "base64, with its = padding",
        }
    }
}

/// One limit on a value, under its keyword in a CRD or an overlay.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stated {
    pub keyword: String,
    pub value: Value,
}

/// What the server does with a field that is set.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fate {
    #[default]
    Kept,
    /// With the feature gates that would keep it.
    Dropped(Vec<String>),
    /// From here down, it checks only names and types.
    Unchecked,
    Unknown,
}

impl Fate {
    pub(super) fn of(node: &Node, parent: &Node, overlays: &Overlays) -> Self {
        match (node.is_dropped, node.is_uncertain) {
            (false, true) => return Self::Unknown,
            (false, false) => return if node.depth < parent.depth { Self::Unchecked } else { Self::Kept },
            (true, _) => {}
        }
        let routes = node.arrivals.iter().map(|id| &overlays.routes[*id]);
        let dropping = routes.filter(|route| route.keywords().is_some_and(|keywords| keywords.dropped));
        let off = dropping.flat_map(|route| &route.reach.range.conditions).filter(|condition| !condition.wants_on);
        let mut gates: Vec<String> = off.map(|condition| condition.gate.name.to_owned()).collect();
        gates.sort();
        gates.dedup();
        Self::Dropped(gates)
    }
}

impl Facts {
    /// `extra` is what a CRD says of a field of ObjectMeta.
    pub(super) fn of(node: &Node, extra: Option<&Schema>) -> Self {
        let is_checked = node.depth == Depth::Everything;
        let schemas = [Some(node.schema), node.beside_reference(), extra].into_iter().flatten().filter(|_| is_checked);
        let extra_choices = extra.map(|extra| &extra.enum_values).filter(|values| !values.is_empty());
        Self {
            types: if node.depth == Depth::FieldNames { Types::ANY } else { node.types },
            choices: node.choices.as_ref().or(extra_choices).cloned(),
            form: match node.schema.encoding {
                Some(Encoding::IntOrString) => Some(Form::IntOrString),
                Some(Encoding::Quantity) => Some(Form::Quantity),
                Some(Encoding::Time) => Some(Form::Time),
                Some(Encoding::MicroTime) => Some(Form::MicroTime),
                None => takes_bytes(node).then_some(Form::Base64),
            },
            limits: schemas.flat_map(|schema| Stated::by_source(schema, node.is_go())).collect(),
        }
    }
}

impl Stated {
    pub(crate) fn new(keyword: &str, value: impl Into<Value>) -> Self {
        Self { keyword: keyword.to_owned(), value: value.into() }
    }

    fn by_source(schema: &Schema, is_go: bool) -> Vec<Self> {
        let is_set = |flag: &str| schema.limits.get(flag).is_some_and(|flag| flag == true);
        let limit = |(keyword, value): (&String, &Value)| match (keyword.as_str(), value) {
            ("uniqueItems", Value::Bool(true)) => Some(Self::new("unique", json!([]))),
            (_, Value::Bool(_)) => None,
            (_, Value::Array(branches)) if branches.iter().all(states_only_a_type) => None,
            ("minimum", _) if is_set("exclusiveMinimum") => Some(Self::new("exclusiveMinimum", value.clone())),
            ("maximum", _) if is_set("exclusiveMaximum") => Some(Self::new("exclusiveMaximum", value.clone())),
            _ => Some(Self::new(keyword, value.clone())),
        };
        let mut limits: Vec<Self> = schema.limits.iter().filter_map(limit).collect();
        if is_go {
            return limits;
        }
        let format = schema.format.as_deref().filter(|_| schema.types.contains(Types::STRING));
        limits.extend(format.filter(|name| custom_resource(name).is_some()).map(|name| Self::new("format", name)));
        let keys = schema.extensions.get("x-kubernetes-list-map-keys").cloned();
        let is_keyed = schema.extensions.get("x-kubernetes-list-type").is_some_and(|list_type| list_type != "atomic");
        limits.extend(is_keyed.then(|| Self::new("unique", keys.unwrap_or(json!([])))));
        limits.extend(schema.nullable.then(|| Self::new("nullable", true)));
        limits
    }

    /// Without `required` and `enum`, which a node has settled, and without `patch`.
    pub(crate) fn by_overlay(keywords: &Keywords) -> Vec<Self> {
        let all = [
            ("forbidden", json!(keywords.forbidden.then_some(true))),
            ("namedFormat", json!(keywords.format)),
            ("pattern", json!(keywords.pattern)),
            ("notPattern", json!(keywords.not_pattern)),
            ("minLength", json!(keywords.min_length)),
            ("maxLength", json!(keywords.max_length)),
            ("minimum", json!(keywords.minimum)),
            ("maximum", json!(keywords.maximum)),
            ("exclusiveMinimum", json!(keywords.exclusive_minimum)),
            ("multipleOf", json!(keywords.multiple_of)),
            ("minItems", json!(keywords.min_items)),
            ("maxItems", json!(keywords.max_items)),
            ("minProperties", json!(keywords.min_properties)),
            ("maxProperties", json!(keywords.max_properties)),
            ("unique", json!(keywords.unique.as_ref().map(|unique| &unique.0))),
        ];
        let own = all.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| Self::new(name, value));
        let of_keys = keywords.keys.iter().flat_map(|keys| Self::by_overlay(keys));
        own.chain(of_keys.map(|limit| Self { keyword: format!("keys.{}", limit.keyword), ..limit })).collect()
    }

    /// Follows "must be".
    pub(crate) fn in_words(&self) -> String {
        match (self.keyword.as_str(), &self.value) {
            (keyword, _) if let Some(inner) = keyword.strip_prefix("keys.") => {
                format!("a map whose keys are each {}", Self::new(inner, self.value.clone()).in_words())
            }
            (keyword, Value::Number(bound)) if let Some(limit) = Limit::named(keyword) => limit_in_words(limit, bound),
            ("format", Value::String(name)) if let Some(format) = custom_resource(name) => format.message.to_owned(),
            ("namedFormat", Value::String(name)) => format!("in the format {name}"),
            ("pattern", Value::String(pattern)) => format!("text that matches {pattern}"),
            ("notPattern", Value::String(pattern)) => format!("text that does not match {pattern}"),
            ("patch", Value::String(words)) => words.clone(),
            ("forbidden", _) => "left out".to_owned(),
            ("unique", Value::Array(keys)) => {
                let keys: Vec<&str> = keys.iter().filter_map(Value::as_str).collect();
                format!("a list with no {} twice", if keys.is_empty() { "item".into() } else { keys.join(" and ") })
            }
            (keyword, value) => junctor_in_words(keyword, value),
        }
    }
}

/// What an overlay's raw schema demands, to follow "must be": the sentence that it makes validators print, if any.
pub(super) fn patch_in_words(patch: &Value) -> String {
    fn sentence(schema: &Value) -> Option<&str> {
        let own = schema["const"].as_str().filter(|text| text.contains(' '));
        let inner = schema.as_object().into_iter().flatten().filter(|(key, _)| !["if", "not"].contains(&key.as_str()));
        own.or_else(|| inner.map(|(_, inner)| inner).find_map(sentence))
    }
    let names = |value: &Value| -> Vec<String> {
        let all = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        all.iter().filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let demand = |(keyword, value): (&String, &Value)| match keyword.as_str() {
        "type" => format!("of the type {}", names(value).join(" or ")),
        "required" => format!("an object with {}", names(value).join(" and ")),
        _ => Stated::new(keyword, value.clone()).in_words(),
    };
    let demands = || patch.as_object().into_iter().flatten().map(demand).collect::<Vec<_>>().join("; ");
    sentence(patch).map_or_else(demands, str::to_owned)
}
