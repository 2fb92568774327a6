//! Answers what the CEL evaluator asks about the schema while it runs a rule.

use std::sync::Arc;

use serde_json::Value as Json;

use super::KindSchema;
use super::constraints::Tester;
use crate::cel::value::{List, Map, MapKind, Outcome, Stop, Value};
use crate::cel::{Dialect, Host};
use crate::graph::defaults::Unset;
use crate::graph::expansion::Expansion;
use crate::graph::expansion::Purpose;
use crate::graph::node::{Node, NodeId, Position};
use crate::graph::proof::Proof;
use crate::model::constraint::Constraint;
use crate::model::schema::Schema;
use crate::model::{Model, OBJECT_META, Semantics, Type, history};
use crate::overlay::Layer;
use crate::read;

#[derive(Clone, Copy)]
pub(super) struct RuleHost<'v> {
    pub schema: KindSchema<'v>,
    /// Whose named formats the rule sees.
    pub layer: Layer,
    pub dialect: Dialect,
}

impl<'v> RuleHost<'v> {
    /// For an overlay's rule on this node. The built-in rules on a custom resource stand for Go code too.
    pub(super) fn new(schema: KindSchema<'v>, layer: Layer, subject: &Node) -> Self {
        let dialect = if layer.is_builtin() || subject.is_go() { Self::on_go(layer) } else { Dialect::CustomResource };
        Self { schema, layer, dialect }
    }

    pub(super) fn on_go(layer: Layer) -> Dialect {
        if layer.is_builtin() { Dialect::BuiltInOverlay } else { Dialect::UserOverlay }
    }

    /// The default of a Go field, unless it is one that leaves the field unset.
    pub(super) fn default_of(node: &Node<'v>) -> Option<Value<'v>> {
        node.defaults.default().filter(|default| node.is_go() && !node.defaults.means_unset(default)).map(Value::of)
    }

    fn zero_of(&self, id: NodeId) -> Value<'v> {
        let node = self.schema.node(id);
        let default = |(name, id): &(&'v str, NodeId)| Some(((*name).into(), Self::default_of(self.schema.node(*id))?));
        match node.defaults.zero {
            Json::Object(_) => {
                let kind = if node.is_map() { MapKind::Map } else { MapKind::Blank };
                Map { node: Some(id), kind, ..Map::new(node.fields.iter().filter_map(default).collect()) }.into()
            }
            Json::Array(_) => List { node: Some(id), ..List::new(Vec::new()) }.into(),
            scalar => Value::of(scalar),
        }
    }
}

impl Host for RuleHost<'_> {
    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn zero(&self, parent: NodeId, field: &str) -> Option<Value<'_>> {
        let parent = self.schema.node(parent);
        parent.field(field).or(parent.element).filter(|id| self.schema.node(*id).is_go()).map(|id| self.zero_of(id))
    }

    fn may_be_filled(&self, parent: NodeId, field: &str) -> bool {
        let parent = self.schema.node(parent);
        // The server makes the name from `generateName` before it runs a custom resource's rules.
        let is_generated = self.dialect.is_the_servers() && field == "name" && parent.type_name == Some(OBJECT_META);
        let may_have_default = |node: &Node| node.position == Position::Field && node.defaults.unset == Unset::Unknown;
        is_generated || parent.field(field).is_some_and(|id| may_have_default(self.schema.node(id)))
    }

    fn has_format(&self, value: &Value, name: &str) -> Outcome<bool> {
        let tester = Tester::of_overlay(self.schema, self.layer, false);
        Ok(tester.broken_format(name, &value.to_json()?).is_none())
    }

    /// The server holds a default to its schema without the defaults beneath, and without the list types.
    fn satisfies(&self, default: &Json, schema: Json) -> Outcome<bool> {
        const NAME: &str = "default";
        let mut schema = read::lone_schema(schema).ok_or(Stop::Unknown)?;
        // A whole resource has fields that no schema declares.
        if !prepare_for_default(&mut schema) || default.get("kind").is_some() && default.get("apiVersion").is_some() {
            return Err(Stop::Unknown);
        }
        let (mut model, overlays) = (Model::default(), self.schema.overlays);
        model
            .types
            .insert(NAME.into(), Type { schema: Arc::new(schema), file: NAME.into(), semantics: Semantics::Custom });
        let mut expansion = Expansion::new(&model, overlays, Proof::of(history::newest_release()));
        let root = expansion.helper(NAME, Purpose::Verdict).map_err(|_| Stop::Unknown)?;
        let diagnostics = KindSchema { graph: &expansion.graph, root, overlays }.validate(default);
        Ok(!diagnostics.iter().any(|diagnostic| diagnostic.is_error()))
    }
}

/// Returns false if the schema holds an embedded resource.
fn prepare_for_default(schema: &mut Schema) -> bool {
    schema.default = None;
    schema.constraints.retain(|constraint| !matches!(constraint, Constraint::ListType(_)));
    !schema.is_embedded_resource && schema.children_mut().all(prepare_for_default)
}
