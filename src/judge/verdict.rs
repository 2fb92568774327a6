//! Where a verdict starts.

use std::sync::Arc;

use serde_json::Value as Json;

use super::defaults::stored;
use super::fault::{Fault, Step};
use super::patches::Patches;
use super::reader::Reader;

use super::trail::Trail;
use super::walk::Walk;
use crate::cel::Dialect;
use crate::cel::value::{Outcome, Stop};
use crate::graph::context::Purpose;
use crate::graph::expansion::Expansion;
use crate::graph::node::{Graph, NodeId};
use crate::graph::proof::Proof;
use crate::model::schema::Schema;
use crate::model::{Model, Semantics, Type, history, short_name};
use crate::overlay::{Layer, Overlays};
use crate::read;

/// Judges objects on any graph that was made with these overlays, on any thread.
pub(crate) struct Judge<'a> {
    overlays: &'a Overlays,
    patches: Patches,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(overlays: &'a Overlays) -> Self {
        Self { overlays, patches: Patches::default() }
    }

    /// Every fault, also those that only echo another.
    pub(crate) fn faults(&self, graph: &Graph, root: NodeId, written: &Json) -> Vec<Fault> {
        let node = &graph[root];
        let stored = (!node.is_go()).then(|| stored(graph, root, written));
        let satisfies = |value: &Json, schema: Json| self.satisfies(value, schema);
        let (overlays, root_name) = (self.overlays, short_name(node.type_name.unwrap_or_default()));
        let mut walk = Walk {
            trail: Trail { written, root: root_name, path: Vec::new(), faults: Vec::new(), cost: 0 },
            reader: Reader {
                graph,
                overlays,
                layer: Layer::BuiltIn,
                dialect: Dialect::BuiltInOverlay,
                satisfies: &satisfies,
            },
            patches: &self.patches,
        };
        if let Some((kind, advice)) = node.kind.zip(node.deprecated) {
            let message = format!("{} {} is deprecated", kind.name.api_version(), kind.name.kind);
            let message =
                if advice.contains("deprecated") { advice.to_owned() } else { format!("{message}: {advice}") };
            walk.trail.warning("deprecated/api", message).path.push(Step::Field("apiVersion".into()));
        }
        walk.visit(root, stored.as_ref().unwrap_or(written), None);
        walk.trail.faults.retain(|fault| !overlays.skips(&fault.rule));
        walk.trail.faults
    }

    /// The server holds a default to its schema without the defaults beneath, and without the list types.
    fn satisfies(&self, default: &Json, schema: Json) -> Outcome<bool> {
        const NAME: &str = "default";
        let mut schema = read::lone_schema(schema).ok_or(Stop::Unknown)?;
        // A whole resource has fields that no schema declares.
        if !without_defaults(&mut schema) || default.get("kind").is_some() && default.get("apiVersion").is_some() {
            return Err(Stop::Unknown);
        }
        let mut model = Model::default();
        model
            .types
            .insert(NAME.into(), Type { schema: Arc::new(schema), file: NAME.into(), semantics: Semantics::Custom });
        let mut expansion = Expansion::new(&model, self.overlays, Proof::of(history::newest_release()));
        let root = expansion.helper(NAME, Purpose::Verdict).map_err(|_| Stop::Unknown)?;
        let is_of_the_schema = |id: &str| id.starts_with("decode/") || id.starts_with(NAME) && !id.contains("/list-");
        Ok(!self
            .faults(&expansion.graph, root, default)
            .iter()
            .any(|fault| fault.is_error() && is_of_the_schema(&fault.rule)))
    }
}

/// Returns false if the schema holds an embedded resource.
fn without_defaults(schema: &mut Schema) -> bool {
    schema.default = None;
    !schema.is_embedded_resource && schema.children_mut().all(without_defaults)
}
