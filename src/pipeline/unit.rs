//! One model, taken through overlays and lowering: a release, or one version of a custom kind.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::emit::templates::{Template, TemplateMaker};
use crate::emit::{self, Definitions, FileBody, Flavor, Placement, Style, exceeds};
use crate::error::{Error, Result};
use crate::graph::context::Purpose;
use crate::graph::expansion::Expansion;
use crate::graph::node::NodeId;
use crate::graph::proof::Proof;
use crate::lower::findings::Findings;
use crate::lower::lowering::Lowering;
use crate::lower::shape::Edge;
use crate::model::{Kind, Model, Role};
use crate::overlay::Overlays;

/// The largest real kind, a CRD with several pod templates, takes about 2 MB.
pub(super) const MAX_INLINED_SIZE: usize = 64 << 20;

pub(super) struct Request<'a> {
    pub kinds: Vec<&'a Kind>,
    /// The types that are wanted on their own, besides the kinds.
    pub helpers: Vec<&'a str>,
    pub flavors: &'a [Flavor],
    pub proof: Proof,
}

pub(crate) struct Root {
    pub type_name: String,
    pub kind: Option<Kind>,
    pub with_rules: Edge,
    structure: Option<Edge>,
}

pub(crate) struct Unit {
    pub templates: Vec<Template>,
    /// The kinds, and then the helper types.
    pub roots: Vec<Root>,
    /// Whether this is one custom kind, and no release.
    pub is_custom: bool,
    pub findings: Findings,
    pub lapsed: BTreeMap<String, String>,
    /// By whether they are structural, and then by whether they are for the kinds alone.
    definitions: [[OnceLock<Definitions>; 2]; 2],
}

impl Root {
    pub(super) fn edge(&self, flavor: Flavor) -> &Edge {
        self.structure.as_ref().filter(|_| flavor == Flavor::Structural).unwrap_or(&self.with_rules)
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
        let mut lowering = Lowering::new(&expansion.graph, overlays);
        let lower = |(type_name, kind, with_rules, structure): (&str, Option<&Kind>, NodeId, Option<NodeId>)| Root {
            type_name: type_name.to_owned(),
            kind: kind.cloned(),
            with_rules: lowering.root(with_rules),
            structure: structure.map(|id| lowering.root(id)),
        };
        let mut roots: Vec<Root> = nodes.into_iter().map(lower).collect();
        if let Some(fault) = lowering.findings.faults.first() {
            return Err(fault.clone());
        }
        let mut maker = TemplateMaker::new(&lowering.shapes, request.flavors.contains(&Flavor::Editor));
        for root in &mut roots {
            for edge in std::iter::once(&mut root.with_rules).chain(&mut root.structure) {
                edge.shape = maker.template_of(edge.shape);
            }
            if exceeds(&maker.templates, root.with_rules.shape, MAX_INLINED_SIZE) {
                let limit = MAX_INLINED_SIZE >> 20;
                let cause = format!("would take more than the limit of {limit} MB with its references inlined");
                return Err(Error::new(cause).in_file(&model.types[&root.type_name].file).at(&root.type_name));
            }
        }
        let (templates, findings) = (maker.templates, lowering.findings);
        Ok(Self { templates, roots, is_custom: false, findings, lapsed, definitions: Default::default() })
    }

    /// The strict schema of one root, compact and without descriptions.
    pub(super) fn verdict_schema(&self, root: usize) -> Vec<u8> {
        let style = Style { flavor: Flavor::StandaloneStrict, is_strict: true, has_descriptions: false };
        let mut bytes = Vec::new();
        emit::write(
            &self.templates,
            style,
            &FileBody::One(&self.roots[root].with_rules, Placement::Shared),
            &mut bytes,
        );
        bytes
    }

    pub(super) fn definitions(&self, flavor: Flavor, is_for_kinds_alone: bool) -> &Definitions {
        self.definitions[usize::from(flavor == Flavor::Structural)][usize::from(is_for_kinds_alone)].get_or_init(|| {
            let is_wanted =
                |root: &&Root| root.manifest_kind().is_some() || (root.kind.is_none() && !is_for_kinds_alone);
            Definitions::new(
                &self.templates,
                self.roots.iter().filter(is_wanted).map(|root| (root.type_name.as_str(), root.edge(flavor))),
            )
        })
    }
}
