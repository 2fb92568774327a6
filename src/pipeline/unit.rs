//! One model, taken through overlays and lowering: a release, or one version of a custom kind.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::OnceLock;

use crate::emit::{self, Cycles, Definitions, Described, FileBody, Flavor, Placement, SchemaBuilder, Style};
use crate::error::{Error, Result};
use crate::graph::expansion::Expansion;
use crate::graph::expansion::Purpose;
use crate::graph::node::NodeId;
use crate::graph::proof::Proof;
use crate::inventory::Inventory;
use crate::lower::findings::Findings;
use crate::lower::lowering::Lowering;
use crate::lower::{SpotChecks, unrendered};
use crate::model::{Kind, Model, Origin, Role};
use crate::overlay::Overlays;

/// The largest real kind, a CRD with several pod templates, takes about 2 MB.
pub(super) const MAX_INLINED_SIZE: usize = 64 << 20;

pub(super) struct Request<'a> {
    pub kinds: Vec<&'a Kind>,
    /// The types that are wanted on their own, besides the kinds.
    pub helpers: Vec<&'a str>,
    pub flavors: &'a [Flavor],
    pub proof: Proof,
    pub spot_checks: SpotChecks,
}

pub(crate) struct Root {
    pub type_name: String,
    pub kind: Option<Kind>,
    /// For each flavour that is wanted and has a tree of its own.
    schemas: BTreeMap<Flavor, Described>,
}

pub(crate) struct Unit {
    /// The output takes it over.
    pub(super) inventory: Inventory,
    pub(super) cycles: Cycles,
    /// The kinds, and then the helper types.
    pub roots: Vec<Root>,
    pub findings: Findings,
    pub lapsed: BTreeMap<String, String>,
    /// By flavour, and then by whether they are for the kinds alone.
    definitions: [[OnceLock<Definitions>; 2]; Flavor::ALL.len()],
}

impl Root {
    pub(super) fn schema(&self, flavor: Flavor) -> &Described {
        &self.schemas[&flavor.of_tree()]
    }

    /// Every API version repeats the envelopes, and no manifest is one.
    pub(super) fn manifest_kind(&self) -> Option<&Kind> {
        self.kind.as_ref().filter(|kind| kind.role != Role::Envelope)
    }
}

impl Unit {
    pub(super) fn new(model: &Model, overlays: &Overlays, request: &Request) -> Result<Self> {
        let wants_structure = request.flavors.contains(&Flavor::Structural);
        let mut expansion = Expansion::new(model, overlays, request.proof);
        let mut nodes: Vec<(&str, Option<&Kind>, NodeId, Option<NodeId>)> = Vec::new();
        for kind in &request.kinds {
            let structure = wants_structure.then(|| expansion.kind(kind, Purpose::Structure)).transpose()?;
            nodes.push((&kind.type_name, Some(kind), expansion.kind(kind, Purpose::Verdict)?, structure));
        }
        // A helper type is not a place in any kind, so nothing is said to lapse in one.
        let lapsed = expansion.graph.lapsed();
        for name in &request.helpers {
            let structure = wants_structure.then(|| expansion.helper(name, Purpose::Structure)).transpose()?;
            nodes.push((name, None, expansion.helper(name, Purpose::Helper)?, structure));
        }
        let graph = &expansion.graph;
        let ids: Vec<NodeId> =
            nodes.iter().flat_map(|(.., id, structure)| [*id].into_iter().chain(*structure)).collect();
        let mut lowering = Lowering::of(graph, &ids, overlays, request.spot_checks);
        if let Some(error) = lowering.findings.errors.first() {
            return Err(error.clone());
        }
        let is_for_custom_kind = matches!(request.kinds[..], [kind] if kind.origin != Origin::BuiltIn);
        let (mut builder, mut roots) = (SchemaBuilder::new(&lowering.shapes, is_for_custom_kind), Vec::new());
        for &(type_name, kind, id, structure) in &nodes {
            let schema = |flavor: Flavor| {
                let id = structure.filter(|_| flavor == Flavor::Structural).unwrap_or(id);
                (flavor, builder.root(&lowering.edge_to(id), flavor))
            };
            let flavors = request.flavors.iter().map(|flavor| flavor.of_tree()).chain([Flavor::StandaloneStrict]);
            let schemas = flavors.filter(|flavor| *flavor != Flavor::Unrendered).map(schema).collect();
            let root = Root { type_name: type_name.to_owned(), kind: kind.cloned(), schemas };
            if emit::size_exceeds(&builder.cycles, root.schema(Flavor::StandaloneStrict), MAX_INLINED_SIZE) {
                let limit = MAX_INLINED_SIZE >> 20;
                let cause = format!("would take more than the limit of {limit} MB with its references inlined");
                return Err(Error::new(cause).in_file(&model.types[type_name].file).at(type_name));
            }
            roots.push(root);
        }
        let mut cycles = builder.cycles;
        // It comes last, since it changes the shapes.
        if request.flavors.contains(&Flavor::Unrendered) {
            unrendered::relax(graph, &mut lowering.shapes);
            let mut builder = SchemaBuilder::new(&lowering.shapes, is_for_custom_kind);
            builder.cycles = cycles;
            for (root, (_, _, id, _)) in roots.iter_mut().zip(&nodes) {
                root.schemas.insert(Flavor::Unrendered, builder.root(&lowering.edge_to(*id), Flavor::Unrendered));
            }
            cycles = builder.cycles;
        }
        let kinds: Vec<_> = nodes.iter().filter_map(|(_, kind, id, _)| Some(((*kind)?, *id))).collect();
        let rules: Vec<_> = lowering.shapes.iter_mut().map(|shape| take(&mut shape.notes.rules)).collect();
        // Freeing the conditions takes as long as the inventory does.
        let (inventory, ()) = rayon::join(|| Inventory::of_graph(graph, &kinds, rules), || drop(lowering.shapes));
        Ok(Self { inventory, cycles, roots, findings: lowering.findings, lapsed, definitions: Default::default() })
    }

    /// The strict schema of one root, compact and without descriptions.
    pub(super) fn verdict_schema(&self, root: usize) -> Vec<u8> {
        let flavor = Flavor::StandaloneStrict;
        let style = Style { flavor, is_strict: true, has_descriptions: false, is_pretty: false };
        let mut bytes = Vec::new();
        emit::write(
            &self.cycles,
            &FileBody::One(self.roots[root].schema(flavor)),
            Placement::Shared,
            style,
            &mut bytes,
        );
        bytes
    }

    pub(super) fn definitions(&self, flavor: Flavor, is_for_kinds_alone: bool) -> &Definitions {
        self.definitions[flavor.of_tree() as usize][usize::from(is_for_kinds_alone)].get_or_init(|| {
            let is_wanted =
                |root: &&Root| root.manifest_kind().is_some() || (root.kind.is_none() && !is_for_kinds_alone);
            let roots = self.roots.iter().filter(is_wanted).map(|root| (root.type_name.as_str(), root.schema(flavor)));
            Definitions::of_types(&self.cycles, roots)
        })
    }
}
