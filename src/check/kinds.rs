//! Validates an object against the schema and the rules of its kind.
//!
//! A kind's graph is built when its first object comes, so a check pays only for the kinds that it meets.

use std::collections::HashMap;
use std::sync::{OnceLock, PoisonError, RwLock};

use indexmap::IndexMap;
use serde_json::Value;

use super::type_meta;
use crate::error::Result;
use crate::graph::context::Purpose;
use crate::graph::expansion::Expansion;
use crate::graph::node::{Graph, NodeId};
use crate::graph::proof::Proof;
use crate::judge::{Fault, Judge, path_text, without_echoes};
use crate::model::release::Minor;
use crate::model::{Kind, KindName, Model, history};
use crate::overlay::Overlays;
use crate::pipeline::Output;
use crate::read::CustomKind;

/// What the sources and the manifests define.
#[derive(Default)]
pub(crate) struct Models {
    pub release: Option<(Minor, Model)>,
    custom: IndexMap<KindName, Vec<Model>>,
}

impl Models {
    /// A kind that comes again has the better definition.
    pub(crate) fn take(&mut self, output: Output) {
        self.release = output.release.map(|release| release.minor).zip(output.spec).or(self.release.take());
        self.custom
            .extend(output.custom_kinds.into_iter().map(|custom| (custom.kind().name.clone(), vec![custom.model])));
    }

    /// The CRDs among the manifests are about to be applied, so they replace those of any source.
    pub(crate) fn take_definitions(&mut self, kinds: Vec<CustomKind>) {
        let mut defined: IndexMap<KindName, Vec<Model>> = IndexMap::new();
        kinds.into_iter().for_each(|custom| defined.entry(custom.kind().name.clone()).or_default().push(custom.model));
        self.custom.extend(defined);
    }
}

pub(crate) struct Kinds<'m> {
    pub(super) overlays: &'m Overlays,
    pub(super) release: Minor,
    pub(super) allows_unknown_kinds: bool,
    judge: Judge<'m>,
    pub(super) known: HashMap<KindName, Known<'m>>,
    /// The kinds of the release share most of their nodes, so they have one graph.
    of_release: RwLock<Expansion<'m>>,
}

pub(super) enum Known<'m> {
    OfRelease(&'m Kind, OnceLock<Result<NodeId>>),
    /// A repository may hold several versions of one CRD, for different clusters.
    Custom(Vec<Definition<'m>>),
}

pub(super) struct Definition<'m> {
    model: &'m Model,
    graph: OnceLock<Result<(Graph<'m>, NodeId)>>,
}

pub(crate) struct Verdict {
    pub faults: Vec<Fault>,
    /// If not, the object could not be checked, and a fault says why.
    pub has_schema: bool,
}

impl<'m> Kinds<'m> {
    pub(crate) fn new(
        models: &'m Models,
        (release, spec): &'m (Minor, Model),
        overlays: &'m Overlays,
        allows_unknown_kinds: bool,
    ) -> Self {
        let custom = models.custom.iter().map(|(name, models)| {
            let definitions = models.iter().map(|model| Definition { model, graph: OnceLock::new() });
            (name.clone(), Known::Custom(definitions.collect()))
        });
        let of_release = spec.kinds.iter().map(|kind| (kind.name.clone(), Known::OfRelease(kind, OnceLock::new())));
        Self {
            overlays,
            release: *release,
            allows_unknown_kinds,
            judge: Judge::new(overlays),
            known: custom.chain(of_release).collect(),
            of_release: RwLock::new(Expansion::new(spec, overlays, Proof::of(*release))),
        }
    }

    pub(crate) fn validate(&self, object: &Value) -> Verdict {
        let checked = type_meta::read(object).and_then(|name| match self.faults(&name, object) {
            Some(Ok(faults)) => Ok(faults),
            Some(Err(cause)) => {
                Err(Fault::error(Vec::new(), "kind/unusable", format!("its schema cannot be used: {cause}")))
            }
            None if name.kind == "List" && object["items"].is_null() => Ok(Vec::new()),
            None => Err(self.unknown(&name, self.allows_unknown_kinds)),
        });
        Verdict { has_schema: checked.is_ok(), faults: checked.unwrap_or_else(|fault| vec![fault]) }
    }

    /// Nothing, if the kind is unknown. An error says why its schema cannot be used.
    fn faults(&self, name: &KindName, object: &Value) -> Option<Result<Vec<Fault>>> {
        Some(match self.known.get(name)? {
            Known::OfRelease(kind, root) => {
                let expand =
                    || self.of_release.write().unwrap_or_else(PoisonError::into_inner).kind(kind, Purpose::Verdict);
                root.get_or_init(expand).clone().map(|root| {
                    let expansion = self.of_release.read().unwrap_or_else(PoisonError::into_inner);
                    without_echoes(self.judge.faults(&expansion.graph, root, object))
                })
            }
            Known::Custom(definitions) => {
                let verdicts = definitions.iter().map(|definition| self.custom_faults(definition, object));
                // The mildest verdict counts, and which that is does not depend on the order of the definitions.
                let harshness = |faults: &Vec<Fault>| {
                    let said: Vec<_> =
                        faults.iter().map(|fault| (path_text(&fault.path), fault.message.clone())).collect();
                    (faults.iter().filter(|fault| fault.is_error()).count(), said)
                };
                verdicts.min_by_key(|verdict| verdict.as_ref().map(harshness).map_err(ToString::to_string))?
            }
        })
    }

    fn custom_faults(&self, definition: &Definition<'m>, object: &Value) -> Result<Vec<Fault>> {
        let expand = || {
            let mut expansion = Expansion::new(definition.model, self.overlays, Proof::of(history::newest_release()));
            expansion.kind(&definition.model.kinds[0], Purpose::Verdict).map(|root| (expansion.graph, root))
        };
        let (graph, root) = definition.graph.get_or_init(expand).as_ref().map_err(Clone::clone)?;
        Ok(without_echoes(self.judge.faults(graph, *root, object)))
    }
}
