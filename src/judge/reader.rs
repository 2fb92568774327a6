//! The graph, as the evaluator asks about it.

use serde_json::Value as Json;

use super::decoding::zero;
use super::keywords::Tester;
use crate::cel::value::{List, Map, MapKind, Outcome, Value};
use crate::cel::{Dialect, Host};
use crate::graph::node::{Graph, Node, NodeId, Position};
use crate::model::{OBJECT_META, Semantics};
use crate::overlay::{Layer, Overlays};

/// A value's shape is the id of its node.
#[derive(Clone, Copy)]
pub(super) struct Reader<'v> {
    pub graph: &'v Graph<'v>,
    pub overlays: &'v Overlays,
    pub layer: Layer,
    pub dialect: Dialect,
    /// Judges a default by its own schema.
    pub satisfies: &'v dyn Fn(&Json, Json) -> Outcome<bool>,
}

impl<'v> Reader<'v> {
    /// For a rule of this layer on this node. The built-in rules on a custom resource are Go code too.
    pub(super) fn for_rule(self, layer: Layer, subject: &Node) -> Self {
        let dialect = match subject.is_go() {
            _ if layer.is_builtin() => Dialect::BuiltInOverlay,
            true => Dialect::UserOverlay,
            false => Dialect::CustomResource,
        };
        Self { layer, dialect, ..self }
    }

    pub(super) fn with_tester<T>(self, is_quantity: bool, test: impl FnOnce(&Tester<Self>) -> T) -> T {
        let host_of = |layer: Layer| Self {
            layer,
            dialect: if layer.is_builtin() { Dialect::BuiltInOverlay } else { Dialect::UserOverlay },
            ..self
        };
        test(&Tester { overlays: self.overlays, host_of: &host_of, is_quantity })
    }

    /// The default of a Go field, unless it is one that leaves the field unset.
    pub(super) fn default_of(node: &Node<'v>) -> Option<Value<'v>> {
        node.default.filter(|default| !node.is_dropped && !super::decoding::means_unset(node, default)).map(Value::of)
    }

    fn zero_of(&self, id: NodeId) -> Value<'v> {
        let node = &self.graph[id];
        match zero(node) {
            Json::Object(_) => {
                let default =
                    |(name, id): &(&'v str, NodeId)| Some(((*name).into(), Self::default_of(&self.graph[*id])?));
                let kind = if node.is_map() { MapKind::Map } else { MapKind::Blank };
                Map { node: Some(id), kind, ..Map::new(node.fields.iter().filter_map(default).collect()) }.into()
            }
            Json::Array(_) => List { node: Some(id), ..List::new(Vec::new()) }.into(),
            scalar => Value::of(scalar),
        }
    }
}

impl Host for Reader<'_> {
    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn zero(&self, shape: NodeId, field: &str) -> Option<Value<'_>> {
        let parent = &self.graph[shape];
        parent.field(field).or(parent.element).filter(|id| self.graph[*id].is_go()).map(|id| self.zero_of(id))
    }

    fn may_be_filled(&self, shape: NodeId, field: &str) -> bool {
        let parent = &self.graph[shape];
        // The server makes the name from `generateName` before it runs a custom resource's rules.
        let is_generated =
            self.dialect == Dialect::CustomResource && field == "name" && parent.type_name == Some(OBJECT_META);
        let may_have_default = |id: NodeId| self.graph[id].position == Position::Field;
        is_generated
            || parent.semantics == Semantics::CustomWithoutDefaults
                && parent.field(field).is_some_and(|id| may_have_default(id) && !self.graph[id].is_go())
    }

    fn has_format(&self, value: &Value, name: &str) -> Outcome<bool> {
        value.is_set()?;
        Ok(self.with_tester(false, |tester| tester.format_breach(name, self.layer, value)).is_none())
    }

    fn satisfies(&self, value: &Json, schema: Json) -> Outcome<bool> {
        (self.satisfies)(value, schema)
    }
}
