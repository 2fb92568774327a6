//! The result of lowering: for each value, the conditions that it must meet, with its children apart.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::checks::Checks;
use super::cond::Cond;
use super::notes::Notes;
use super::unrendered::Place;
use crate::model::schema::Case;
use crate::model::text::Text;
use crate::model::types::Types;

pub(crate) type ShapeId = usize;

#[derive(Default)]
pub(crate) struct Shape<'a> {
    pub allowed: Allowed,
    /// Whether a list of bytes passes in place of a string.
    pub takes_byte_list: bool,
    pub required: Vec<&'a str>,
    pub checks: Checks,
    pub extras: Vec<Extra<'a>>,
    pub guard: Option<Guard>,
    /// Set once the shape has been relaxed for unrendered files.
    pub unrendered: Option<Place>,
    /// Whether it is an object with declared fields, unless it is null.
    pub is_struct: bool,
    /// Whether it is a list that may have no item, so that what its items are decides nothing.
    pub is_always_empty: bool,
    pub children: Children,
    pub cases: &'a [Case],
    pub takes_unknown_fields: bool,
    /// The named type with fields that this is a variant of.
    pub type_name: Option<Arc<str>>,
    /// Built-in types recur in many places. A custom resource's fields are each written out anyway.
    pub is_builtin: bool,
    /// Every cycle has one shape with this mark.
    pub is_recursive: bool,
    /// The source's `x-kubernetes-*` keywords.
    pub extensions: Vec<&'a Map<String, Value>>,
    pub notes: Notes,
}

/// The types or the values that pass.
#[derive(Default, PartialEq)]
pub(crate) enum Allowed {
    #[default]
    Anything,
    Types(Types),
    /// Strings, and perhaps null, where people are apt to write a number or a boolean without its quotes.
    Text(Types),
    /// `types` is `None` where the values may be of any type.
    Choices {
        types: Option<Types>,
        choices: Vec<Value>,
    },
    ChoicesOrUnset {
        choices: Vec<Value>,
        is_unset: Cond,
    },
}

/// A demand that is no condition with a message.
#[derive(PartialEq)]
pub(crate) enum Extra<'a> {
    /// The value is null, or else this is the message.
    NullOnly(String),
    /// An overlay's raw schema.
    Patch(&'a Map<String, Value>),
}

/// Checks that the server skips in some objects. The shape that holds this lacks them.
pub(crate) struct Guard {
    pub is_skipped: Cond,
    /// The same shape with every check.
    pub checked: ShapeId,
    /// Whether the skipped checks include some on the guarded object itself.
    pub skips_own_checks: bool,
    /// If there are any, they decide in this one's place.
    pub parts: Vec<Guard>,
}

#[derive(Default)]
pub(crate) struct Children {
    pub fields: Vec<Field>,
    pub items: Option<Edge>,
    pub values: Option<Edge>,
}

pub(crate) struct Edge {
    pub shape: ShapeId,
    pub description: Option<Text>,
    /// What an editor adds to the description, of a field that cannot be changed freely.
    pub on_update: Option<String>,
}

impl Edge {
    pub(crate) fn to(shape: ShapeId) -> Self {
        Self { shape, description: None, on_update: None }
    }
}

pub(crate) struct Field {
    pub name: String,
    pub edge: Edge,
}

impl Children {
    pub(crate) fn element(&self) -> Option<&Edge> {
        self.items.as_ref().or(self.values.as_ref())
    }
}
