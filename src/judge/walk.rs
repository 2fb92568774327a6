//! Decodes an object from its leaves up, and checks each value once its parts are known.

use serde_json::{Map as Fields, Value as Json};

use super::bounds::one_of;
use super::decoding::{self, means_unset, zero};
use super::demands::{Demands, report_missing};
use super::fault::Step;
use super::patches::Patches;
use super::reader::Reader;
use super::rules::Subject;
use super::trail::Trail;
use crate::cel::Expression;
use crate::cel::value::{List, Map, MapKind, Value};
use crate::graph::node::{Depth, Guard, Need, Node, NodeId, Position};
use crate::model::Semantics;
use crate::model::schema::{Encoding, Schema};
use crate::model::types::Types;
use crate::overlay::item::Route;
use crate::suggest::hint;

/// A value that could not be decoded, or that is needed and missing, is unknown to the rules above it. So one slip
/// gives one fault.
pub(super) struct Walk<'v> {
    pub trail: Trail<'v>,
    pub reader: Reader<'v>,
    pub patches: &'v Patches,
}

type Entries<'v> = Vec<(Value<'v>, Value<'v>)>;

impl<'v> Walk<'v> {
    fn node(&self, id: NodeId) -> &'v Node<'v> {
        &self.reader.graph[id]
    }

    fn beneath<T>(&mut self, step: Step<&'v str>, job: impl FnOnce(&mut Self) -> T) -> T {
        self.trail.path.push(step);
        let outcome = job(self);
        self.trail.path.pop();
        outcome
    }

    /// `extra` is what a CRD says of this field of ObjectMeta.
    pub(super) fn visit(&mut self, id: NodeId, json: &'v Json, extra: Option<&'v Schema>) -> Value<'v> {
        let (node, earlier) = (self.node(id), self.trail.faults.len());
        let value = self.visit_variant(id, json, extra);
        let Some(guard) = &node.guard else { return value };
        let reader = self.reader;
        let is_checked = |guard: &&Guard| {
            let is_false = |(route, condition): &(&Route, &Expression)| {
                matches!(condition.evaluate(&value, &reader.for_rule(route.layer, node)).value, Ok(Value::Bool(false)))
            };
            guard.conditions.iter().all(is_false)
        };
        if is_checked(&guard) {
            self.trail.faults.truncate(earlier);
            return self.visit_variant(guard.checked, json, extra);
        }
        for part in guard.parts.iter().filter(is_checked) {
            self.visit_variant(part.checked, json, extra);
        }
        value
    }

    fn visit_variant(&mut self, id: NodeId, json: &'v Json, extra: Option<&'v Schema>) -> Value<'v> {
        let (node, mut is_waived) = (self.node(id), false);
        let has_only_names_checked = node.depth == Depth::FieldNames;
        let decoded = if has_only_names_checked { Ok(None) } else { decoding::scalar(node, json) };
        let value = match (decoded, json) {
            (Err((rule, message)), _) => {
                self.trail.error(rule, message);
                return Value::Unknown;
            }
            (Ok(Some(value)), _) => value,
            (_, Json::Array(items)) => self.list(id, items),
            (_, Json::Object(fields)) => {
                is_waived = self.is_waived(node, fields);
                self.object(id, fields)
            }
            _ => Value::Unknown,
        };
        if !has_only_names_checked && !means_unset(node, json) {
            let (trail, subject) = (&mut self.trail, Subject { id, json, value: &value });
            Demands { trail, reader: self.reader, patches: self.patches, node, subject }.check(extra, is_waived);
        }
        value
    }

    /// Whether it sets a field of a built-in type that no known release explains.
    fn is_waived(&self, node: &Node, fields: &Fields<String, Json>) -> bool {
        let is_set = |(name, id): &(&str, NodeId)| {
            let field = self.node(*id);
            field.is_uncertain && fields.get(*name).is_some_and(|json| !json.is_null() && !means_unset(field, json))
        };
        node.fields.iter().any(is_set)
    }

    fn list(&mut self, id: NodeId, items: &'v [Json]) -> Value<'v> {
        let node = self.node(id);
        let item = |(index, json): (usize, &'v Json)| match node.element.filter(|_| node.schema.items.is_some()) {
            Some(element) => self.beneath(Step::Item(index), |walk| walk.element(element, json)),
            None => Value::of(json),
        };
        let keys = if node.is_go() { None } else { node.list_keys() };
        let items = items.iter().enumerate().map(item).collect();
        List { node: Some(id), keys, origin: self.trail.origin(), ..List::new(items) }.into()
    }

    /// A list's item or a map's value.
    fn element(&mut self, id: NodeId, json: &'v Json) -> Value<'v> {
        let node = self.node(id);
        match json {
            // The zero time is written as null, and in no other way.
            Json::Null if matches!(node.schema.encoding, Some(Encoding::Time | Encoding::MicroTime)) => Value::Null,
            Json::Null if node.is_go() && !zero(node).is_null() => self.visit(id, zero(node), None),
            Json::Null if node.semantics == Semantics::CustomWithoutDefaults => Value::Unknown,
            Json::Null if node.schema.nullable || node.types == Types::ANY => self.null(node),
            _ => self.visit(id, json, None),
        }
    }

    /// Where null may stand, a CRD's enum must still list it.
    fn null(&mut self, node: &Node) -> Value<'v> {
        let listed = &node.schema.enum_values;
        if !node.is_go() && node.depth == Depth::Everything && !listed.is_empty() && !listed.contains(&Json::Null) {
            self.trail.source_breach("enum", format!("must be {}", one_of(listed)));
        }
        Value::Null
    }

    fn object(&mut self, id: NodeId, fields: &'v Fields<String, Json>) -> Value<'v> {
        let node = self.node(id);
        let (mut entries, mut is_given) = (Entries::with_capacity(fields.len()), vec![false; node.fields.len()]);
        let mut has_own_field = false;
        for (key, json) in fields {
            let Some(index) = field_index(node, key) else {
                entries.extend(self.undeclared(node, key, json).map(|value| (key.as_str().into(), value)));
                continue;
            };
            let (name, field) = node.fields[index];
            let extra = node.beside_reference().and_then(|declared| declared.properties.get(name));
            let value;
            (value, is_given[index]) = self.beneath(Step::Field(key), |walk| walk.field(field, json, extra));
            has_own_field |=
                self.node(field).default.is_none() && value.as_ref().is_some_and(|value| value.is_set() != Ok(false));
            entries.extend(value.map(|value| (name.into(), value)));
        }
        for ((name, field), _) in node.fields.iter().zip(is_given).filter(|(_, is_given)| !is_given) {
            entries.extend(self.unset_field(name, *field).map(|value| ((*name).into(), value)));
        }
        self.require_undeclared(node, fields);
        let kind = match node.is_go() && !node.is_pointer && node.position == Position::Field {
            _ if !node.is_struct() => MapKind::Map,
            true if !has_own_field && !node.fields.is_empty() => MapKind::Blank,
            _ => MapKind::Object,
        };
        Map { node: Some(id), kind, origin: self.trail.origin(), ..Map::new(entries) }.into()
    }

    /// What rules see of a field that is written, and whether it counts as given.
    fn field(&mut self, id: NodeId, json: &'v Json, extra: Option<&'v Schema>) -> (Option<Value<'v>>, bool) {
        let node = self.node(id);
        if json.is_null() {
            if node.schema.nullable {
                self.null(node);
            }
            return (None, node.schema.nullable || node.declared.nullable);
        }
        let is_empty_struct = node.is_go() && !node.is_pointer && json.as_object().is_some_and(Fields::is_empty);
        let earlier = self.trail.faults.len();
        let value = self.visit(id, json, extra);
        let is_faultless = self.trail.faults.len() == earlier;
        if is_faultless && (means_unset(node, json) || is_empty_struct && node.need == Need::Set) {
            return (None, node.need == Need::Present);
        }
        if let Some(advice) = node.deprecated.filter(|_| node.depth == Depth::Everything || node.is_dropped) {
            self.trail.warning("deprecated/field", format!("is deprecated: {advice}")).is_about_key = true;
        }
        match value {
            _ if node.is_dropped => (None, true),
            _ if node.is_uncertain => (Some(Value::Unknown), true),
            value => (Some(value), true),
        }
    }

    fn unset_field(&mut self, name: &'v str, id: NodeId) -> Option<Value<'v>> {
        /// An overlay may say that a recursive field is no pointer.
        const DEEPEST_STRUCT: usize = 150;
        let node = self.node(id);
        if node.need != Need::Optional {
            self.beneath(Step::Field(name), |walk| report_missing(&mut walk.trail, node));
            return Some(Value::Unknown);
        }
        if !node.is_go() {
            return None;
        }
        let is_validated = !node.is_pointer && node.default.is_none() && !node.is_dropped;
        if is_validated && node.is_struct() && self.trail.path.len() < DEEPEST_STRUCT {
            // The server validates a struct that was left out as an empty one.
            return Some(self.beneath(Step::Field(name), |walk| walk.visit(id, zero(node), None)));
        }
        Reader::default_of(node)
    }

    /// A map's entry, or a field that the schema does not have.
    fn undeclared(&mut self, node: &'v Node<'v>, key: &'v str, json: &'v Json) -> Option<Value<'v>> {
        if let Some(element) = node.element.filter(|_| node.schema.items.is_none()) {
            return Some(self.beneath(Step::Key(key), |walk| walk.element(element, json)));
        }
        let has_fields = !node.fields.is_empty() || node.is_struct() && node.schema.types == Types::OBJECT;
        if !has_fields || node.takes_unknown_fields && !node.schema.ignores_key_case {
            return Some(Value::of(json));
        }
        let names = node.fields.iter().map(|(name, _)| *name);
        let hint = if key.len() < 100 { hint(key, names) } else { String::new() };
        let fault = self.trail.error("decode/unknown-field", format!("unknown field `{key:.100}`{hint}"));
        fault.path.push(Step::Field(key.to_owned()));
        fault.is_about_key = true;
        None
    }

    /// A CRD can require a key of a map, or a field that it keeps without declaring.
    fn require_undeclared(&mut self, node: &'v Node<'v>, fields: &Fields<String, Json>) {
        if node.semantics == Semantics::Custom && node.depth == Depth::Everything {
            for name in
                node.schema.required.iter().filter(|name| node.field(name).is_none() && !fields.contains_key(*name))
            {
                self.beneath(Step::Field(name), |walk| _ = walk.trail.source_breach("required", "is missing"));
            }
        }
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
