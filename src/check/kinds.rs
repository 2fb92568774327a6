//! Validates an object against the schema and the rules of its kind.
//!
//! A kind's graph is built when its first object comes, so a check pays only for the kinds that it meets.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::{OnceLock, PoisonError, RwLock};

use indexmap::IndexMap;
use serde_json::Value;

use super::type_meta;
use super::unknown::UnknownKinds;
use super::validator::Loaded;
use crate::error::{Error, Result};
use crate::field_path::follow;
use crate::graph::expansion::Expansion;
use crate::graph::expansion::Purpose;
use crate::graph::node::{Graph, NodeId};
use crate::graph::proof::Proof;
use crate::model::release::Minor;
use crate::model::{GroupVersionKind, Kind, Model, Role, Scope, history};
use crate::overlay::Overlays;
use crate::read::{CrdSummary, CustomKind, Input};
use crate::unknown;
use crate::validate::{Diagnostic, Fix, KindSchema, without_echoes};

/// What the sources and the manifests define.
pub(crate) struct Models {
    pub release: Minor,
    spec: Model,
    /// A cluster's spec lists only what it serves. Any other also has the APIs that are off by default.
    is_from_cluster: bool,
    /// A repository may hold several versions of one CRD, for different clusters.
    custom: IndexMap<GroupVersionKind, Vec<CustomKind>>,
    /// Every CRD that was read, even if its kinds are not here.
    pub crds: Vec<CrdSummary>,
    /// Of those among the manifests.
    pub unreadable_crds: Vec<Error>,
}

impl Models {
    /// A kind that comes again has the better definition. One of the inputs must have a spec.
    pub(super) fn new(inputs: Vec<Input>, is_from_cluster: bool) -> Option<Self> {
        let (mut builtin, mut custom) = (None, IndexMap::new());
        for input in inputs {
            builtin = input.release.ok().zip(input.spec).or(builtin);
            custom.extend(input.custom_kinds.into_iter().map(|one| (one.kind().name.clone(), vec![one])));
        }
        let (release, spec) = builtin?;
        Some(Self {
            release: release.minor,
            spec,
            is_from_cluster,
            custom,
            crds: Vec::new(),
            unreadable_crds: Vec::new(),
        })
    }

    /// Each of these kinds loses all the versions that it had.
    pub(super) fn replace_custom_kinds(&mut self, kinds: Vec<CustomKind>) {
        let replaced: HashSet<_> = kinds.iter().map(|one| (&one.kind().name.group, &one.kind().name.kind)).collect();
        self.custom.retain(|name, _| !replaced.contains(&(&name.group, &name.kind)));
        kinds.into_iter().for_each(|one| self.custom.entry(one.kind().name.clone()).or_default().push(one));
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Model> {
        std::iter::once(&self.spec).chain(self.custom_kinds())
    }

    pub(super) fn custom_kinds(&self) -> impl Iterator<Item = &Model> {
        self.custom.values().flatten().map(|custom| &custom.model)
    }

    pub(super) fn custom_kinds_mut(&mut self) -> impl Iterator<Item = &mut CustomKind> {
        self.custom.values_mut().flatten()
    }
}

pub(crate) struct Kinds<'m> {
    models: &'m Models,
    pub(super) overlays: &'m Overlays,

    /// Of the objects that name none.
    namespace: Option<&'m str>,
    known: HashMap<&'m GroupVersionKind, Known<'m>>,
    unknown: UnknownKinds<'m>,
    /// The kinds of the release share most of their nodes, so they have one graph.
    of_release: RwLock<Expansion<'m>>,
}

enum Known<'m> {
    OfRelease(&'m Kind, OnceLock<Result<NodeId>>),
    Custom(Vec<Definition<'m>>),
}

struct Definition<'m> {
    model: &'m Model,
    graph: OnceLock<Result<(Graph<'m>, NodeId)>>,
}

pub(crate) struct Verdict {
    pub diagnostics: Vec<Diagnostic>,
    /// If not, the object could not be checked.
    pub has_schema: bool,
}

impl<'m> Kinds<'m> {
    pub(super) fn new(Loaded { models, overlays, tried, namespace, .. }: &'m Loaded) -> Self {
        let custom = models.custom.iter().map(|(name, kinds)| {
            let definitions = kinds.iter().map(|custom| Definition { model: &custom.model, graph: OnceLock::new() });
            (name, Known::Custom(definitions.collect()))
        });
        let of_release = models.spec.kinds.iter().map(|kind| (&kind.name, Known::OfRelease(kind, OnceLock::new())));
        let known: HashMap<_, _> = custom.chain(of_release).collect();
        let names = known.iter().map(|(name, known)| (*name, matches!(known, Known::OfRelease(..))));
        Self {
            models,
            overlays,
            namespace: namespace.as_deref(),

            unknown: UnknownKinds::new(names, &models.crds, models.release, overlays, tried),
            known,
            of_release: RwLock::new(Expansion::new(&models.spec, overlays, Proof::of(models.release))),
        }
    }

    /// A List must have been unpacked into its items.
    pub(crate) fn validate(&self, object: &Value) -> Verdict {
        self.validate_in(object, None)
    }

    /// `namespace` is where a target puts the objects that name none.
    pub(super) fn validate_in(&self, object: &Value, namespace: Option<&str>) -> Verdict {
        if ["apiVersion", "kind"].iter().any(|field| unknown::is_anywhere_in(&object[field])) {
            return Verdict { diagnostics: Vec::new(), has_schema: false };
        }
        let namespace = namespace.or(self.namespace);
        let checked = type_meta::read(object).and_then(|name| {
            let validated = match self.known.get(&name) {
                None if name.kind == "List" => return Err(type_meta::without_items(object)),
                None => return Err(self.unknown.explain(&name)),
                Some(Known::OfRelease(kind, _)) if kind.role == Role::List => {
                    return Err(type_meta::without_items(object));
                }
                Some(Known::OfRelease(kind, root)) => {
                    self.builtin_diagnostics(kind, root, &in_namespace(kind, object, namespace))
                }
                Some(Known::Custom(definitions)) => self
                    .mildest_diagnostics(definitions, &in_namespace(&definitions[0].model.kinds[0], object, namespace)),
            };
            validated.map_err(|cause| {
                Diagnostic::error(Vec::new(), "kind/unusable", format!("its schema cannot be used: {cause}"))
            })
        });
        let has_schema = checked.is_ok();
        let mut diagnostics = checked.unwrap_or_else(|diagnostic| vec![diagnostic]);
        diagnostics.retain(|diagnostic| !self.overlays.skips(&diagnostic.rule));
        for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
            if follow(object, &diagnostic.path.0).and_then(Value::as_str).is_some_and(|text| text.contains("${")) {
                diagnostic.fix = Some(Fix::Substitute);
            }
        }
        Verdict { diagnostics, has_schema }
    }

    fn builtin_diagnostics(
        &self,
        kind: &'m Kind,
        root: &OnceLock<Result<NodeId>>,
        object: &Value,
    ) -> Result<Vec<Diagnostic>> {
        let expand = || self.of_release.write().unwrap_or_else(PoisonError::into_inner).kind(kind, Purpose::Verdict);
        let root = root.get_or_init(expand).clone()?;
        let expansion = self.of_release.read().unwrap_or_else(PoisonError::into_inner);
        let mut diagnostics =
            without_echoes(KindSchema { graph: &expansion.graph, root, overlays: self.overlays }.validate(object));
        if let Some(advice) = kind.off_by_default(self.models.release).filter(|_| !self.models.is_from_cluster) {
            let message = format!("{} is off by default, and {advice}", kind.name.api_version());
            diagnostics.push(type_meta::error_at("apiVersion", "kind/off-by-default", message).into_warning());
        }
        Ok(diagnostics)
    }

    /// An object needs to pass one of its kind's CRDs. Which verdict is shown does not depend on their order.
    fn mildest_diagnostics(&self, definitions: &[Definition<'m>], object: &Value) -> Result<Vec<Diagnostic>> {
        let harshness = |diagnostics: &Vec<Diagnostic>| {
            let said: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
            (diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count(), said)
        };
        let verdicts = definitions.iter().map(|definition| self.custom_diagnostics(definition, object));
        verdicts
            .min_by_key(|verdict| verdict.as_ref().map(harshness).map_err(ToString::to_string))
            .unwrap_or(Ok(Vec::new()))
    }

    fn custom_diagnostics(&self, definition: &Definition<'m>, object: &Value) -> Result<Vec<Diagnostic>> {
        let expand = || {
            let mut expansion = Expansion::new(definition.model, self.overlays, Proof::of(history::newest_release()));
            expansion.kind(&definition.model.kinds[0], Purpose::Verdict).map(|root| (expansion.graph, root))
        };
        let (graph, root) = definition.graph.get_or_init(expand).as_ref().map_err(Clone::clone)?;
        Ok(without_echoes(KindSchema { graph, root: *root, overlays: self.overlays }.validate(object)))
    }
}

fn in_namespace<'o>(kind: &Kind, object: &'o Value, namespace: Option<&str>) -> Cow<'o, Value> {
    let mut object = Cow::Borrowed(object);
    let names_none =
        object["metadata"].is_object() && [Value::Null, "".into()].contains(&object["metadata"]["namespace"]);
    if let Some(namespace) = namespace.filter(|_| names_none && kind.scope != Some(Scope::Cluster)) {
        object.to_mut()["metadata"]["namespace"] = namespace.into();
    }
    object
}
