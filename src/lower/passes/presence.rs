//! Which fields must be there, where null passes, and how an enum lets "unset" through.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::builder::{EmptyError, ShapeBuilder};
use crate::graph::defaults::Null;
use crate::graph::node::{Depth, Need, Node, Position};
use crate::lower::checks::Requirement;
use crate::lower::checks::{Check, Wording};
use crate::lower::cond::{Cond, Limit, Selector};
use crate::lower::defaulting::differs_from;
use crate::lower::defaulting::equality;
use crate::lower::shape::Allowed;
use crate::model::Semantics;
use crate::model::constraint::one_of;
use crate::model::schema::Encoding;
use crate::model::types::Types;

impl EmptyError {
    fn beneath(&self, field: &str) -> Self {
        let path = self.path.as_ref().map_or_else(|| field.to_owned(), |path| format!("{field}.{path}"));
        Self { path: Some(path), message: self.message.clone() }
    }

    fn in_words(&self) -> String {
        self.path.as_ref().map_or_else(|| self.message.clone(), |path| format!("{path}: {}", self.message))
    }
}

/// Also finds what is wrong with an empty object, if anything.
pub(super) fn require_fields(builder: &mut ShapeBuilder) {
    let node = builder.node;
    let is_pinned = node.root_kind().is_some() && node.depth >= Depth::Decoding;
    let pinned: &[&str] = if is_pinned { &["apiVersion", "kind"] } else { &[] };
    let (mut needed, mut fault) = (IndexSet::new(), None);
    for (name, id) in node.fields.iter().filter(|(name, _)| !pinned.contains(name)) {
        let field = &builder.graph[*id];
        let inner_fault = builder.empty_errors[*id].as_ref().filter(|_| !field.is_pointer && field.default.is_none());
        if field.need != Need::Optional {
            needed.insert(*name);
            let message = few_choices(field).map_or("needed".into(), |choices| format!("needed, as {choices}"));
            fault.get_or_insert_with(|| EmptyError { path: Some((*name).to_owned()), message });
        } else if let Some(inner) = inner_fault {
            require_struct(builder, name, inner);
            fault.get_or_insert_with(|| inner.beneath(name));
        }
    }
    // A CRD can require a key of a map, or a field that it keeps without declaring.
    if node.semantics == Semantics::Custom && node.depth == Depth::Everything {
        let names = node.schema.required.iter().map(String::as_str);
        needed.extend(names.filter(|name| node.field(name).is_none() && !pinned.contains(name)));
    }
    let shape = &mut builder.shape;
    shape.required = pinned.to_vec();
    for name in needed {
        match node.field(name).and_then(|id| few_choices(&builder.graph[id])) {
            Some(choices) => {
                shape.checks.add(Check::new(Cond::Required(name.into()), &choices, Some(name), Wording::Noun))
            }
            None => shape.required.push(name),
        }
    }
    if node.is_go() && node.is_struct() {
        let as_fault = |check: &Check| EmptyError { path: check.field.clone(), message: check.message.clone() };
        builder.empty_error = fault.or_else(|| shape.checks.broken_by(&json!({})).map(as_fault));
    }
}

/// What to tell someone who has left out a built-in field that is an enum.
fn few_choices(field: &Node) -> Option<String> {
    const MOST: usize = 8;
    field.choices.as_deref().filter(|choices| field.is_go() && (1..=MOST).contains(&choices.len())).map(one_of)
}

/// The server validates a struct that was left out as an empty one.
fn require_struct(builder: &mut ShapeBuilder, name: &str, fault: &EmptyError) {
    let is_object = Cond::each(Selector::Field(name.into()), Cond::Type(Types::OBJECT));
    let valid = Cond::all([Cond::Required(name.into()), is_object]);
    builder.shape.checks.add(Check::new(valid, &fault.in_words(), Some(name), Wording::Overlay));
}

/// A field that must be set cannot hold a value that means "unset".
pub(super) fn refuse_zero(builder: &mut ShapeBuilder) {
    let (node, checks) = (builder.node, &mut builder.shape.checks);
    if node.need != Need::Set {
        return;
    }
    let is_value_struct = node.is_value_struct() && node.schema.types == Types::OBJECT;
    if is_value_struct && !checks.refuses(&json!({})) && builder.shape.required.is_empty() {
        checks.plain(Limit::MinProperties.of(1), || "set".into());
    }
    for zero in node.defaults.same_as_unset {
        let is_refused = checks.refuses(zero) || node.choices.as_ref().is_some_and(|choices| !choices.contains(zero));
        if !is_refused {
            checks.plain(differs_from(node, zero), || format!("set, and not {zero}"));
        }
    }
}

pub(super) fn state_types(builder: &mut ShapeBuilder) {
    let (node, takes_null) = (builder.node, takes_null(builder));
    let types = if node.takes_list_for_text() { node.types | Types::ARRAY } else { node.types };
    builder.shape.allowed = match plain_choices(builder) {
        _ if node.depth == Depth::FieldNames => Allowed::Anything,
        Some(choices) if choices.is_empty() => {
            builder.shape.checks.explained(is_unset(node, takes_null), "left out here");
            Allowed::Anything
        }
        Some(choices) if takes_null => Allowed::ChoicesOrUnset { choices, is_unset: is_unset(node, true) },
        Some(choices) => Allowed::Choices { types: (types != Types::ANY).then_some(types), choices },
        None if types == Types::ANY && takes_null => Allowed::Anything,
        None if types == Types::STRING && is_free_text(builder) => {
            Allowed::Text(if takes_null { types | Types::NULL } else { types })
        }
        None if takes_null => Allowed::Types(types | Types::NULL),
        None => Allowed::Types(types),
    };
}

/// Whether a built-in string often holds something that YAML reads as a number or a boolean.
fn is_free_text(builder: &ShapeBuilder) -> bool {
    let is_named_so = matches!(builder.path, [.., "value"] | [.., "args" | "command" | "values", "[]"]);
    let node = builder.node;
    node.is_go() && node.depth >= Depth::Decoding && (node.position == Position::MapValue || is_named_so)
}

/// The enum, unless the server changes a value before it looks it up there. That takes a check.
fn plain_choices(builder: &mut ShapeBuilder) -> Option<Vec<Value>> {
    let choices = builder.node.choices.as_ref()?;
    if !equality::differs_from_written(builder.graph, builder.id, choices) {
        return Some(choices.clone());
    }
    match equality::is_one_of(builder.graph, builder.id, choices) {
        Some(valid) => builder.add(Requirement::new(valid, one_of(choices))),
        None => builder.warn_not_enforced(&builder.source_id("enum"), &format!("it {}", equality::UNKNOWN_DEFAULTS)),
    }
    None
}

fn takes_null(builder: &ShapeBuilder) -> bool {
    let node = builder.node;
    match node.position {
        Position::Root => node.kind.is_none() && node.is_go(),
        _ if node.is_nullable() => true,
        Position::Field => node.need == Need::Optional,
        // It is dropped from a custom resource, and `kubectl apply` drops it from any kind.
        Position::MapValue => true,
        // The zero time is written as null, and in no other way.
        _ if matches!(node.schema.encoding, Some(Encoding::Time | Encoding::MicroTime)) => true,
        Position::Item if node.defaults.null == Null::Zero => {
            let zero = node.defaults.zero;
            let is_listed = node.choices.as_ref().is_none_or(|choices| choices.contains(zero));
            zero.is_null() || builder.empty_error.is_none() && is_listed && !builder.shape.checks.refuses(zero)
        }
        Position::Item => node.defaults.null != Null::Invalid,
    }
}

fn is_unset(node: &Node, takes_null: bool) -> Cond {
    let null = if takes_null { Types::NULL } else { Types::NONE };
    match node.defaults.same_as_unset {
        [Value::String(_)] => Cond::all([Cond::Type(Types::STRING | null), Limit::MaxLength.of(0)]),
        zeros => Cond::any(zeros.iter().cloned().map(Cond::equal_to).chain(takes_null.then_some(Cond::Type(null)))),
    }
}
