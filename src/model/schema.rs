//! A schema in Kubernetes' own vocabulary.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Number, Value};

use super::constraint::{Constraint, Limit};
use super::text::Text;
use super::types::Types;
use crate::cel::Expression;

#[derive(Debug, Default, Clone)]
pub(crate) struct Schema {
    pub description: Option<Text>,
    /// The name of the type that this stands for.
    pub reference: Option<String>,
    pub types: Types,
    pub format: Option<String>,
    pub encoding: Option<Encoding>,
    pub properties: IndexMap<String, Schema>,
    /// For the fields whose type depends on another field.
    pub cases: Vec<Case>,
    pub items: Option<Box<Schema>>,
    pub values: Option<Box<Schema>>,
    pub required: Vec<String>,
    pub default: Option<Box<Value>>,
    pub enum_values: Vec<Value>,
    /// All that the source states, whether or not the server enforces it for this sort of type.
    pub constraints: Vec<Constraint>,
    pub validations: Vec<Validation>,

    /// The `x-kubernetes-*` keywords as they are written, for the editor flavour to repeat.
    pub extensions: Map<String, Value>,
    pub nullable: bool,
    pub preserves_unknown_fields: bool,
    /// Whether the decoder takes a field's name in any letter case, and refuses every other key.
    pub ignores_key_case: bool,
    pub is_embedded_resource: bool,
    /// The built-in type that this part of a custom resource holds.
    pub stands_for: Option<String>,
    pub deprecated: Option<String>,
    pub treatment: Treatment,
}

/// A field's schema in the objects where another field has a certain value, as a scheduler plugin's `args` by its `name`.
///
/// The schema is one more of the object's properties, under a name that nobody writes. So it gets its node and its
/// overlays as any field does, and only those who match keys to fields need to know of it.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Case {
    pub field: String,
    pub when: String,
    pub is: String,
    pub property: String,
}

/// Scalars that have a decoder of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    IntOrString,
    Quantity,
    Time,
    MicroTime,
}

/// What the server does to a value that the schema alone does not show.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Treatment {
    #[default]
    Validated,
    /// Decoded, but not validated.
    Unchecked,
    /// Searched for unknown fields, and then thrown away: a custom resource's status.
    Discarded,
    /// Decoded by code of its own, which takes these types and ignores unknown fields.
    Loose(Types),
}

/// One entry of `x-kubernetes-validations`.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Validation {
    pub rule: Expression,
    pub message: Option<String>,
    pub message_expression: Option<Expression>,
    pub field_path: Option<String>,
    pub optional_old_self: Option<bool>,
}

impl Validation {
    /// Whether it is a transition rule that does not run where there is no old value.
    pub(crate) fn is_only_for_updates(&self) -> bool {
        self.optional_old_self != Some(true) && self.rule.reads_old_self()
    }
}

impl Schema {
    pub(crate) fn of(types: Types) -> Self {
        Self { types, ..Self::default() }
    }

    pub(crate) fn referring_to(name: &str) -> Self {
        Self { reference: Some(name.to_owned()), ..Self::default() }
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = &Schema> {
        self.properties.values().chain(self.items.as_deref()).chain(self.values.as_deref())
    }

    pub(crate) fn children_mut(&mut self) -> impl Iterator<Item = &mut Schema> {
        self.properties.values_mut().chain(self.items.as_deref_mut()).chain(self.values.as_deref_mut())
    }

    /// The key that stands in a file for one of the properties.
    pub(crate) fn key_of<'s>(&'s self, property: &'s str) -> &'s str {
        self.cases.iter().find(|case| case.property == property).map_or(property, |case| &case.field)
    }

    /// The property that governs one of the keys of an object.
    pub(crate) fn property_of<'s>(&'s self, key: &'s str, object: &Map<String, Value>) -> &'s str {
        let holds = |case: &&Case| case.field == key && object.get(&case.when).is_some_and(|value| *value == case.is);
        self.cases.iter().find(holds).map_or(key, |case| &case.property)
    }

    /// The schema of a list's items or a map's values.
    pub(crate) fn element(&self) -> Option<&Schema> {
        self.items.as_deref().or(self.values.as_deref())
    }

    pub(crate) fn limit(&self, wanted: Limit) -> Option<&Number> {
        self.constraints.iter().find_map(|constraint| match constraint {
            Constraint::Limit(limit, bound) if limit.inclusive() == wanted => Some(bound),
            _ => None,
        })
    }

    /// Adds a bound, unless the schema has one of that sort which is as tight.
    pub(crate) fn tighten(&mut self, limit: Limit, bound: impl Into<Number>) {
        let bound = bound.into();
        if self.limit(limit).and_then(Number::as_f64).is_none_or(|stated| !limit.allows(&bound, stated)) {
            self.constraints.retain(|old| !matches!(old, Constraint::Limit(own, _) if own.inclusive() == limit));
            self.constraints.push(Constraint::Limit(limit, bound));
        }
    }

    /// For a set or a keyed list: the fields that tell its items apart, if any.
    pub(crate) fn list_keys(&self) -> Option<&[String]> {
        self.constraints
            .iter()
            .find_map(|one| if let Constraint::ListType(keys) = one { Some(&keys[..]) } else { None })
    }

    pub(crate) fn field_count(&self) -> usize {
        self.children().map(|child| 1 + child.field_count()).sum()
    }

    pub(crate) fn each_reference<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        if let Some(reference) = &self.reference {
            visit(reference);
        }
        for child in self.children() {
            child.each_reference(visit);
        }
    }
}
