//! Decodes an object, as the server does before it validates one. Unknown fields and values of the wrong type are
//! reported here, and a built-in kind gets its defaults and zero values.
//!
//! A value that cannot be decoded, or that is needed and missing, is unknown to the rules above it. So one slip gives one
//! diagnostic.

use serde_json::{Map as Fields, Value as Json};

use super::diagnostic::Diagnostic;
use super::host::RuleHost;
use super::message::{Fix, Message};
use super::{KindSchema, scalars};
use crate::cel::Origin;
use crate::cel::value::{List, Map, MapKind, Value};
use crate::field_path::Step;
use crate::graph::defaults::Null;
use crate::graph::node::{Depth, Guard, Need, Node, NodeId, Position};
use crate::model::schema::Encoding;
use crate::model::types::Types;
use crate::overlay::policy::Operation;
use crate::unknown;

/// An overlay may say that a recursive field is no pointer.
const MOST_UNWRITTEN_STRUCTS: usize = 150;

pub(super) struct Decoded<'v> {
    /// The manifest.
    pub written: &'v Json,
    /// The same with a custom resource's defaults.
    pub json: &'v Json,
    pub operation: Operation,
    /// The whole object, as rules see it.
    pub value: Value<'v>,
    /// Each comes after those inside it.
    pub places: Vec<Place<'v>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A place in the object that has something to be checked.
pub(super) struct Place<'v> {
    pub node: &'v Node<'v>,
    pub origin: Origin<'v>,
    pub content: Content<'v>,
}

pub(super) enum Content<'v> {
    Value(&'v Json, Value<'v>),
    /// A null that the server keeps.
    Null,
    /// A field that is needed, and not set.
    Missing,
}

pub(super) struct Decoder<'v> {
    schema: KindSchema<'v>,
    operation: Operation,
    places: Vec<Place<'v>>,
    diagnostics: Vec<Diagnostic>,
    /// How many structs around the present place were left out.
    unwritten_structs: usize,
}

impl<'v> Decoder<'v> {
    pub(super) fn new(schema: KindSchema<'v>, operation: Operation) -> Self {
        Self { schema, operation, places: Vec::new(), diagnostics: Vec::new(), unwritten_structs: 0 }
    }

    pub(super) fn object(mut self, written: &'v Json, json: &'v Json) -> Decoded<'v> {
        let value = self.value(self.schema.root, json, &Origin::default());
        Decoded { written, json, operation: self.operation, value, places: self.places, diagnostics: self.diagnostics }
    }

    fn note(&mut self, node: &'v Node<'v>, origin: &Origin<'v>, content: Content<'v>) {
        self.places.push(Place { node, origin: origin.clone(), content });
    }

    /// A guarded node has variants, with and without the checks that the server skips in some objects. Its value is
    /// decoded without them first, to see whether they apply.
    fn value(&mut self, id: NodeId, json: &'v Json, origin: &Origin<'v>) -> Value<'v> {
        let (schema, node) = (self.schema, self.schema.node(id));
        let (places, diagnostics) = (self.places.len(), self.diagnostics.len());
        let value = self.variant(id, json, origin);
        let Some(guard) = &node.guard else { return value };
        let is_checked = |guard: &&Guard| is_checked(schema, node, guard, &value);
        if is_checked(&guard) {
            self.places.truncate(places);
            self.diagnostics.truncate(diagnostics);
            return self.variant(guard.checked, json, origin);
        }
        for part in guard.parts.iter().filter(is_checked) {
            self.variant(part.checked, json, origin);
        }
        value
    }

    fn variant(&mut self, id: NodeId, json: &'v Json, origin: &Origin<'v>) -> Value<'v> {
        if json.as_str().is_some_and(unknown::is_in) {
            return Value::Unknown;
        }
        let node = self.schema.node(id);
        let has_only_names_checked = node.depth == Depth::FieldNames;
        let scalar = if has_only_names_checked { Ok(None) } else { scalars::decode(node, json) };
        let value = match (scalar, json) {
            (Err(mut diagnostic), _) => {
                diagnostic.path = origin.path();
                self.diagnostics.push(diagnostic);
                return Value::Unknown;
            }
            (Ok(Some(value)), _) => value,
            (_, Json::Array(items)) => self.list(id, items, origin),
            (_, Json::Object(fields)) => self.map(id, fields, origin),
            _ => Value::Unknown,
        };
        if !has_only_names_checked && !node.defaults.means_unset(json) {
            self.note(node, origin, Content::Value(json, value.clone()));
        }
        value
    }

    fn list(&mut self, id: NodeId, written: &'v [Json], origin: &Origin<'v>) -> Value<'v> {
        let node = self.schema.node(id);
        let item = |(index, json): (usize, &'v Json)| {
            let origin = origin.then(Step::<&str>::Item(index));
            match node.element.filter(|_| node.schema.items.is_some()) {
                Some(element) => self.element(element, json, &origin),
                None => Value::located(json, Some(origin)),
            }
        };
        let items = written.iter().enumerate().map(item).collect();
        List { node: Some(id), keys: node.set_keys(), origin: Some(origin.clone()), ..List::new(items) }.into()
    }

    /// A list's item or a map's value.
    fn element(&mut self, id: NodeId, json: &'v Json, origin: &Origin<'v>) -> Value<'v> {
        let node = self.schema.node(id);
        // The zero time is written as null, and in no other way.
        let is_time = matches!(node.schema.encoding, Some(Encoding::Time | Encoding::MicroTime));
        match node.defaults.null {
            _ if !json.is_null() => self.value(id, json, origin),
            Null::Zero if is_time || node.defaults.zero.is_null() => Value::Null,
            Null::Zero => self.value(id, node.defaults.zero, origin),
            Null::Kept => {
                self.note(node, origin, Content::Null);
                Value::Null
            }
            Null::Unknown => Value::Unknown,
            Null::Unset | Null::Invalid => self.value(id, json, origin),
        }
    }

    /// A struct, or a map.
    fn map(&mut self, id: NodeId, written: &'v Fields<String, Json>, origin: &Origin<'v>) -> Value<'v> {
        let node = self.schema.node(id);
        let (mut entries, mut is_given) = (Vec::with_capacity(written.len()), vec![false; node.fields.len()]);
        let (mut sets_a_field, is_open) = (false, written.keys().any(|key| unknown::is_in(key)));
        for (key, json) in written.iter().filter(|(key, _)| !is_open || !unknown::is_in(key)) {
            let Some(index) = field_index(node, node.schema.property_of(key, written)) else {
                entries.extend(self.undeclared(node, key, json, origin).map(|value| (key.as_str().into(), value)));
                continue;
            };
            let (name, field) = node.fields[index];
            let value;
            (value, is_given[index]) = self.field(field, json, &origin.then(Step::Field(key.as_str())));
            let has_default = self.schema.node(field).default.is_some();
            sets_a_field |= !has_default && value.as_ref().is_some_and(|value| value.is_set() != Ok(false));
            entries.extend(value.map(|value| (name.into(), value)));
        }
        for ((name, field), _) in node.fields.iter().zip(is_given).filter(|(_, is_given)| !is_given && !is_open) {
            entries.extend(self.unset_field(name, *field, origin).map(|value| ((*name).into(), value)));
        }
        // An update keeps the stored status, which a controller has written.
        let has_own_status = || node.field("status").is_some_and(|id| self.schema.node(id).is_dropped);
        if self.operation == Operation::Update && node.position == Position::Root && !node.is_go() && has_own_status() {
            entries.push(("status".into(), Value::Unknown));
        }
        let is_blank = node.is_value_struct() && node.position == Position::Field && !sets_a_field && !is_open;
        let kind = match node.is_struct() {
            true if is_blank && !node.fields.is_empty() => MapKind::Blank,
            true => MapKind::Object,
            false => MapKind::Map,
        };
        Map { node: Some(id), kind, is_open, origin: Some(origin.clone()), ..Map::new(entries) }.into()
    }

    /// What rules see of a field that is written, and whether it counts as given.
    fn field(&mut self, id: NodeId, json: &'v Json, origin: &Origin<'v>) -> (Option<Value<'v>>, bool) {
        let node = self.schema.node(id);
        if json.is_null() {
            if node.defaults.null == Null::Kept {
                self.note(node, origin, Content::Null);
            }
            return (None, node.is_nullable());
        }
        let (places, diagnostics) = (self.places.len(), self.diagnostics.len());
        let value = self.value(id, json, origin);
        // Where one of its own fields is needed, it is more use to say that.
        let lacks_a_field = self.places[places..].iter().any(|place| matches!(place.content, Content::Missing));
        let is_empty_struct =
            node.is_value_struct() && json.as_object().is_some_and(Fields::is_empty) && !lacks_a_field;
        let is_unset = node.defaults.means_unset(json) || is_empty_struct && node.need == Need::Set;
        if is_unset && self.diagnostics.len() == diagnostics {
            self.places.truncate(places);
            return (None, node.need == Need::Present);
        }
        if let Some(advice) = node.deprecated.filter(|_| node.depth == Depth::Everything || node.is_dropped) {
            let message = Message::Deprecated { kind: None, advice: advice.to_owned() };
            self.diagnostics.push_mut(Diagnostic::warning(origin.path().0, "deprecated/field", message)).is_about_key =
                true;
        }
        if !node.dropped_without.is_empty() {
            self.warn_of_gate(node, origin);
        }
        match value {
            _ if node.is_dropped => (None, true),
            _ if node.is_uncertain => (Some(Value::Unknown), true),
            value => (Some(value), true),
        }
    }

    fn warn_of_gate(&mut self, node: &Node, origin: &Origin) {
        let path = origin.path().0;
        // Nobody expects a status to be kept.
        if node.is_dropped && path.first().and_then(Step::name) != Some("status") {
            let message = Message::Dropped(node.dropped_without.clone());
            self.diagnostics.push(Diagnostic::warning(path, "gate/dropped-field", message).about_key());
        }
    }

    fn unset_field(&mut self, name: &'v str, id: NodeId, parent: &Origin<'v>) -> Option<Value<'v>> {
        let node = self.schema.node(id);
        if node.need != Need::Optional {
            self.note(node, &parent.then(Step::Field(name)), Content::Missing);
            return Some(Value::Unknown);
        }
        let is_validated = node.is_value_struct() && node.default.is_none() && !node.is_dropped;
        if !is_validated || self.unwritten_structs == MOST_UNWRITTEN_STRUCTS {
            return RuleHost::default_of(node);
        }
        // The server validates a struct that was left out as an empty one.
        self.unwritten_structs += 1;
        let value = self.value(id, node.defaults.zero, &parent.then(Step::Field(name)));
        self.unwritten_structs -= 1;
        Some(value)
    }

    /// A map's entry, or a field that the schema does not have.
    fn undeclared(
        &mut self,
        node: &'v Node<'v>,
        key: &'v str,
        json: &'v Json,
        parent: &Origin<'v>,
    ) -> Option<Value<'v>> {
        if let Some(element) = node.element.filter(|_| node.schema.items.is_none()) {
            return Some(self.element(element, json, &parent.then(Step::Key(key))));
        }
        let origin = parent.then(Step::Field(key));
        let has_fields = !node.fields.is_empty() || node.is_struct() && node.schema.types == Types::OBJECT;
        if !has_fields || node.takes_unknown_fields && !node.schema.ignores_key_case {
            return Some(Value::located(json, Some(origin)));
        }
        let message = Message::UnknownField(Some(key.to_owned()));
        let unknown = self.diagnostics.push_mut(Diagnostic::error(origin.path().0, "decode/unknown-field", message));
        (unknown.is_about_key, unknown.fix) = (true, Fix::rename(key, node.fields.iter().map(|(name, _)| *name)));
        None
    }
}

fn field_index(node: &Node, key: &str) -> Option<usize> {
    let exact = node.schema.properties.get_index_of(key).filter(|index| *index < node.fields.len());
    if exact.is_some() || !node.schema.ignores_key_case {
        return exact;
    }
    let folded = key.to_lowercase().to_uppercase();
    node.fields.iter().position(|(name, _)| name.eq_ignore_ascii_case(&folded))
}

/// Whether none of the `uncheckedIf` conditions on a value may hold.
pub(super) fn is_checked(schema: KindSchema, node: &Node, guard: &Guard, value: &Value) -> bool {
    guard.conditions.iter().all(|(route, condition)| {
        matches!(condition.evaluate(value, &RuleHost::new(schema, route.layer, node)).value, Ok(Value::Bool(false)))
    })
}
