//! Validates an object against the schema and the rules of its kind.
//!
//! A kind's graph is built when its first object comes, so a check pays only for the kinds that it meets.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::{OnceLock, PoisonError, RwLock};

use indexmap::IndexMap;
use serde_json::Value;

use super::unknown::UnknownKinds;
use super::validator::Loaded;
use super::{controllers, program_files, type_meta};
use crate::error::{Error, Result};
use crate::field_path::follow;
use crate::graph::expansion::Expansion;
use crate::graph::expansion::Purpose;
use crate::graph::node::{Graph, NodeId};
use crate::graph::proof::Proof;
use crate::model::release::Minor;
use crate::model::{GroupVersionKind, Kind, Model, Role, Scope, history};
use crate::overlay::Overlays;
use crate::read::manifests::secrets::may_be_secret;
use crate::read::{CrdSummary, CustomKind, Input};
use crate::unknown;
use crate::validate::{Diagnostic, Earlier, Fix, KindSchema, Request, without_echoes};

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
    tells_described_deprecations: bool,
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

/// What tells one object of a cluster from the others: its group, kind, namespace and name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Identity([String; 4]);

pub(crate) struct Verdict {
    pub diagnostics: Vec<Diagnostic>,
    /// If not, the object could not be checked.
    pub has_schema: bool,
}

impl<'m> Kinds<'m> {
    pub(super) fn new(
        Loaded { models, overlays, tried, namespace, tells_described_deprecations, .. }: &'m Loaded,
    ) -> Self {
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
            tells_described_deprecations: *tells_described_deprecations,
            unknown: UnknownKinds::new(names, &models.crds, models.release, overlays, tried),
            known,
            of_release: RwLock::new(Expansion::new(&models.spec, overlays, Proof::of(models.release))),
        }
    }

    /// None for an object without a name, and for a file that is never applied. `namespace` is where a target puts the
    /// objects that name none.
    pub(super) fn identity(&self, object: &Value, namespace: Option<&str>) -> Option<Identity> {
        let (name, metadata) = (type_meta::read(object).ok()?, &object["metadata"]);
        let kind = self.known.get(&name).map(Known::kind);
        if kind.is_some_and(|kind| kind.role == Role::Configuration) {
            return None;
        }
        let scope = kind.and_then(|kind| kind.scope);
        let own = metadata["namespace"].as_str().filter(|own| !own.is_empty());
        let namespace = own.or(namespace).or(self.namespace).filter(|_| scope != Some(Scope::Cluster));
        let own_name = metadata["name"].as_str().filter(|own| !own.is_empty())?;
        Some(Identity([name.group, name.kind, namespace.unwrap_or_default().to_owned(), own_name.to_owned()]))
    }

    /// The verdict, and a warning for what goes wrong only in the objects that a controller then makes.
    pub(super) fn check(&self, object: &Value, namespace: Option<&str>, request: Request) -> Verdict {
        let mut verdict = self.validate(object, namespace, request);
        if verdict.has_schema
            && !verdict.diagnostics.iter().any(Diagnostic::is_error)
            && !self.overlays.skips("controller/refused")
        {
            // A fault that a plain create finds in the template itself has been told, or the way of applying removes it.
            let as_written = LazyCell::new(|| self.validate(object, namespace, Request::CREATE).diagnostics);
            for made in controllers::made_from(object) {
                let of_made = self.validate(&made.object, namespace, Request::CREATE).diagnostics;
                let warnings = of_made.iter().filter_map(|diagnostic| made.warning(diagnostic));
                let is_news = |new: &Diagnostic| {
                    verdict.diagnostics.iter().all(|old| old.path != new.path || old.rule.starts_with("warning/"))
                        && as_written.iter().all(|own| own.path != new.path || !own.is_error())
                };
                let news: Vec<Diagnostic> = warnings.filter(is_news).collect();
                verdict.diagnostics.extend(news);
            }
        }
        verdict
    }

    /// A List must have been unpacked into its items.
    pub(super) fn validate(&self, object: &Value, namespace: Option<&str>, request: Request) -> Verdict {
        if ["apiVersion", "kind"].iter().any(|field| unknown::is_anywhere_in(&object[field])) {
            return Verdict { diagnostics: Vec::new(), has_schema: false };
        }
        let namespace = namespace.or(self.namespace);
        let checked = type_meta::read(object).and_then(|name| {
            let known = match self.known.get(&name) {
                None if name.kind == "List" => return Err(type_meta::without_items(object)),
                None => return Err(self.unknown.explain(&name)),
                Some(known) if known.kind().role == Role::List => return Err(type_meta::without_items(object)),
                Some(known) => known,
            };
            let new = in_namespace(known.kind(), object, namespace);
            let old = request.earlier.map(|earlier| like(&new, earlier.object));
            let earlier = request.earlier.zip(old.as_deref()).map(|(earlier, object)| Earlier { object, ..earlier });
            let validated = match known {
                Known::OfRelease(kind, root) => {
                    self.builtin_diagnostics(kind, root, &new, Request { earlier, ..request })
                }
                // No server gets it, so it matters neither how objects are sent nor what was there before.
                Known::Custom(definitions) if known.kind().role == Role::Configuration => self
                    .mildest_diagnostics(definitions, object, Request::CREATE)
                    .map(|found| program_files::as_the_program_sees(found, &name, self.models.release)),
                Known::Custom(definitions) => {
                    self.mildest_diagnostics(definitions, &new, Request { earlier, ..request })
                }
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
        let holds_secret = |object: &Value| may_be_secret(object, &object.to_string());
        if diagnostics.iter().any(Diagnostic::is_about_a_change)
            && request.earlier.is_some_and(|earlier| holds_secret(earlier.object) || holds_secret(object))
        {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.withhold_values_if(|_| true));
        }
        Verdict { diagnostics, has_schema }
    }

    fn builtin_diagnostics(
        &self,
        kind: &'m Kind,
        root: &OnceLock<Result<NodeId>>,
        object: &Value,
        request: Request,
    ) -> Result<Vec<Diagnostic>> {
        let expand = || self.of_release.write().unwrap_or_else(PoisonError::into_inner).kind(kind, Purpose::Verdict);
        let root = root.get_or_init(expand).clone()?;
        let expansion = self.of_release.read().unwrap_or_else(PoisonError::into_inner);
        let mut diagnostics = self.diagnostics(&expansion.graph, root, object, request);
        if let Some(advice) = kind.off_by_default(self.models.release).filter(|_| !self.models.is_from_cluster) {
            let message = format!("{} is off by default, and {advice}", kind.name.api_version());
            diagnostics.push(type_meta::error_at("apiVersion", "kind/off-by-default", message).into_warning());
        }
        Ok(diagnostics)
    }

    /// An object needs to pass one of its kind's CRDs. Which verdict is shown does not depend on their order.
    fn mildest_diagnostics(
        &self,
        definitions: &[Definition<'m>],
        object: &Value,
        request: Request,
    ) -> Result<Vec<Diagnostic>> {
        let harshness = |diagnostics: &Vec<Diagnostic>| {
            let said: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
            (diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count(), said)
        };
        let verdicts = definitions.iter().map(|definition| self.custom_diagnostics(definition, object, request));
        verdicts
            .min_by_key(|verdict| verdict.as_ref().map(harshness).map_err(ToString::to_string))
            .unwrap_or(Ok(Vec::new()))
    }

    fn custom_diagnostics(
        &self,
        definition: &Definition<'m>,
        object: &Value,
        request: Request,
    ) -> Result<Vec<Diagnostic>> {
        let expand = || {
            let mut expansion = Expansion::new(definition.model, self.overlays, Proof::of(history::newest_release()));
            expansion.kind(&definition.model.kinds[0], Purpose::Verdict).map(|root| (expansion.graph, root))
        };
        let (graph, root) = definition.graph.get_or_init(expand).as_ref().map_err(Clone::clone)?;
        Ok(self.diagnostics(graph, *root, object, request))
    }

    fn diagnostics(&self, graph: &Graph, root: NodeId, object: &Value, request: Request) -> Vec<Diagnostic> {
        let schema = KindSchema { graph, root, overlays: self.overlays };
        let mut diagnostics = schema.validate_request(object, request, self.models.release);
        if self.tells_described_deprecations {
            diagnostics.extend(schema.described_deprecations(object));
        }
        without_echoes(diagnostics)
    }
}

impl Known<'_> {
    fn kind(&self) -> &Kind {
        match self {
            Self::OfRelease(kind, _) => kind,
            Self::Custom(definitions) => &definitions[0].model.kinds[0],
        }
    }
}

/// The earlier object in the new one's API version and namespace. The server converts between versions, which mostly
/// changes nothing else. Where it would, the earlier object is invalid, and so counts as one that may not be stored.
fn like<'o>(new: &Value, old: &'o Value) -> Cow<'o, Value> {
    let mut old = Cow::Borrowed(old);
    if old["apiVersion"] != new["apiVersion"] && old.is_object() {
        old.to_mut()["apiVersion"] = new["apiVersion"].clone();
    }
    if old["metadata"]["namespace"] != new["metadata"]["namespace"] && old["metadata"].is_object() {
        old.to_mut()["metadata"]["namespace"] = new["metadata"]["namespace"].clone();
    }
    old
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
