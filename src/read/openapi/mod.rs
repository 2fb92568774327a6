//! Merges the Swagger 2 and OpenAPI 3 documents of one release into a model.

pub(crate) mod broken_types;
mod endpoints;
pub(super) mod release;
mod renamed_types;
pub(super) mod unmarked_kinds;
mod well_known;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use self::broken_types::TypeErrors;
use self::endpoints::Endpoint;
use super::budget::Budget;
use super::manifests::is_spec_version;
use super::syntax::json;
use super::syntax::limits::map_by_size;
use super::yaml::Chunk;
use crate::error::{Error, Result};
use crate::model::schema::{Schema, Treatment};
use crate::model::{
    CONFIGURATION_TYPES, GroupVersionKind, KUSTOMIZE_TYPES, Kind, Model, OBJECT_META, Origin, Role, Scope, Semantics,
    Type, is_builtin_type, short_name, usual_name,
};

pub(crate) const KIND_MARK: &str = "x-kubernetes-group-version-kind";

/// The top level of a JSON document, with the schemas left unparsed: documents of one release repeat many.
#[derive(Deserialize)]
pub(crate) struct Envelope<'a> {
    swagger: Option<Value>,
    openapi: Option<Value>,
    #[serde(default)]
    info: Value,
    #[serde(borrow)]
    paths: Option<IndexMap<String, &'a RawValue>>,
    #[serde(borrow)]
    definitions: Option<IndexMap<String, &'a RawValue>>,
    #[serde(borrow)]
    components: Option<Components<'a>>,
}

#[derive(Deserialize)]
struct Components<'a> {
    #[serde(borrow)]
    schemas: Option<IndexMap<String, &'a RawValue>>,
}

pub(crate) struct Spec<'a> {
    pub file: &'a str,
    pub envelope: Envelope<'a>,
    /// Whether only the names and fields of its types tell which are kinds.
    has_unmarked_kinds: bool,
}

pub(crate) struct Merged {
    pub model: Model,
    /// Their types are in the model, but they belong to no release.
    pub unmarked_kinds: Vec<Kind>,
    /// One for each type that is left out for an error of its own.
    pub failures: Vec<Error>,
}

impl<'a> Spec<'a> {
    pub(crate) fn new(file: &'a str, envelope: Envelope<'a>) -> Self {
        let may_be_kind = |(name, raw): (&String, &&RawValue)| {
            unmarked_kinds::name_of(&usual_name(name)).is_some() && raw.get().contains("\"apiVersion\"")
        };
        let has_paths = envelope.paths.as_ref().is_some_and(|paths| !paths.is_empty());
        let has_unmarked_kinds = !has_paths && !envelope.has_marks() && envelope.schemas().any(may_be_kind);
        Self { file, envelope, has_unmarked_kinds }
    }

    /// Any application may serve `/api/v1/pets`, so that alone does not count.
    pub(crate) fn is_about_kubernetes(&self) -> bool {
        let is_of_a_group = |endpoint: &Endpoint| endpoint.kind.is_some() || endpoint.api.0.contains('.');
        self.has_unmarked_kinds
            || self.envelope.info["title"] == "Kubernetes"
            || self.envelope.has_marks()
            || self.envelope.endpoints().iter().any(is_of_a_group)
    }
}

impl<'a> Envelope<'a> {
    pub(crate) fn is_spec(&self) -> bool {
        self.swagger.iter().chain(&self.openapi).any(is_spec_version)
    }

    pub(crate) fn is_v3(&self) -> bool {
        self.openapi.is_some()
    }

    pub(crate) fn version(&self) -> Option<&str> {
        self.info["version"].as_str()
    }

    fn schemas(&self) -> impl Iterator<Item = (&String, &&'a RawValue)> {
        let components = self.components.as_ref().and_then(|components| components.schemas.as_ref());
        self.definitions.iter().chain(components).flatten()
    }

    fn has_marks(&self) -> bool {
        self.schemas().any(|(_, raw)| raw.get().contains(KIND_MARK))
    }

    fn endpoints(&self) -> Vec<Endpoint> {
        self.paths.as_ref().map(|paths| endpoints::read(paths, self.is_v3())).unwrap_or_default()
    }

    fn pointer_to(&self, name: &str) -> String {
        let container = if self.definitions.is_some() { "/definitions" } else { "/components/schemas" };
        format!("{container}/{}", name)
    }
}

/// Where several documents define a type, OpenAPI 3 wins, since Swagger 2 cannot say all of it, and then the first.
/// One that marks no kind comes last, or its copies of Kubernetes' types would hide theirs.
pub(crate) fn merge(specs: &[Spec], budget: &Budget) -> Result<Merged> {
    let mut ordered: Vec<&Spec> = specs.iter().collect();
    ordered.sort_by_key(|spec| (spec.has_unmarked_kinds, !spec.envelope.is_v3()));
    let mut chosen: IndexMap<Cow<str>, (&Spec, &RawValue)> = IndexMap::new();
    for spec in &ordered {
        for (name, raw) in spec.envelope.schemas() {
            chosen.entry(usual_name(name)).or_insert((spec, raw));
        }
    }
    chosen.sort_unstable_keys();
    let listed: Vec<_> = chosen.iter().collect();
    let (schemas, endpoints) = rayon::join(
        || {
            map_by_size(
                &listed,
                |(_, (_, raw))| raw.get().len(),
                |(name, (spec, raw))| parse_type(name, spec, raw, budget),
            )
        },
        || ordered.par_iter().flat_map_iter(|spec| spec.envelope.endpoints()).collect::<Vec<_>>(),
    );
    let mut model = Model::default();
    for ((name, (spec, _)), schema) in chosen.iter().zip(schemas) {
        let found = Type { schema: Arc::new(schema?), file: spec.file.into(), semantics: Semantics::Go };
        model.types.insert(name.to_string(), found);
    }
    renamed_types::fold_copies(&mut model);
    let endpoints = Endpoints::new(&endpoints);
    let locate =
        |error: Error, name: &str| error.in_file(chosen[name].0.file).at(chosen[name].0.envelope.pointer_to(name));
    let mut unmarked_kinds = Vec::new();
    for (name, (spec, _)) in &chosen {
        add_kinds(&mut model, name, &endpoints, spec.envelope.is_v3()).map_err(|error| locate(error, name))?;
        if spec.has_unmarked_kinds {
            let (type_name, origin) = (name.to_string(), Origin::Aggregated);
            let found = unmarked_kinds::kind_of(name, &model.types[&type_name].schema);
            unmarked_kinds.extend(found.map(|name| Kind {
                name,
                type_name,
                origin,
                role: Role::Object,
                scope: None,
                plural: None,
                short_names: Vec::new(),
            }));
        }
    }
    let mut merged = Merged { model, unmarked_kinds, failures: Vec::new() };
    merged.leave_out_broken_types(locate);
    Ok(merged)
}

impl Merged {
    fn leave_out_broken_types(&mut self, locate: impl Fn(Error, &str) -> Error) {
        let broken = check_references(&self.model).spread();
        let mut kinds_of: HashMap<&str, Vec<String>> = HashMap::new();
        for kind in self.model.kinds.iter().chain(&self.unmarked_kinds).filter(|_| !broken.is_empty()) {
            kinds_of.entry(&kind.type_name).or_default().push(format!(
                "{} {}",
                kind.name.api_version(),
                kind.name.kind
            ));
        }
        for found in &broken {
            let missed: Vec<String> = found.lost.iter().filter_map(|name| kinds_of.remove(&**name)).flatten().collect();
            self.failures.push(locate(Error::new(found.explain(&missed)), &found.name));
        }
        let lost: HashSet<&String> = broken.iter().flat_map(|found| &found.lost).collect();
        self.model.types.retain(|name, _| !lost.contains(name));
        self.model.kinds.retain(|kind| !lost.contains(&kind.type_name));
        self.unmarked_kinds.retain(|kind| !lost.contains(&kind.type_name));
    }
}

fn parse_type(name: &str, spec: &Spec, raw: &RawValue, budget: &Budget) -> Result<Schema> {
    let fail = |pointer: &str, cause: String| {
        Error::new(cause).in_file(spec.file).at(format!("{}{pointer}", spec.envelope.pointer_to(name)))
    };
    let parsed = json::parse(Chunk { text: raw.get(), lines_before: 0 });
    let value = parsed.map_err(|error| fail("", error.problem.to_string()))?.value;
    budget.spend_on_schema(&value)?;
    let mut schema = Schema::parse(value).map_err(|error| fail(&error.pointer, error.cause))?;
    well_known::correct(name, &mut schema);
    if schema.properties.contains_key("apiVersion") && schema.properties.contains_key("kind") {
        // The server fills in the status; some specs call it required because responses always have one.
        schema.required.retain(|field| field != "status");
    }
    Ok(schema)
}

fn check_references(model: &Model) -> TypeErrors<'_> {
    const MAX_ALIASES: usize = 32;
    let mut errors = TypeErrors::default();
    for (name, found) in &model.types {
        found.schema.each_reference(&mut |reference| match model.types.contains_key(reference) {
            true => errors.add_reference(name, reference),
            false => errors.add_error(name, format!("refers to {}, which is not defined", reference)),
        });
        let target = |alias: &&String| model.types.get(*alias).and_then(|found| found.schema.reference.as_ref());
        if let Some(alias) = std::iter::successors(found.schema.reference.as_ref(), target).nth(MAX_ALIASES) {
            let cause = format!("is a cycle of references, through {}, that reaches no schema", alias);
            errors.add_error(name, cause);
        }
    }
    errors
}

struct Endpoints<'a> {
    by_kind: HashMap<&'a GroupVersionKind, Scope>,
    by_body: HashMap<&'a str, &'a Endpoint>,
}

impl<'a> Endpoints<'a> {
    fn new(endpoints: &'a [Endpoint]) -> Self {
        Self {
            by_kind: endpoints.iter().filter_map(|endpoint| Some((endpoint.kind.as_ref()?, endpoint.scope))).collect(),
            by_body: endpoints
                .iter()
                .rev()
                .filter_map(|endpoint| Some((endpoint.body.as_deref()?, endpoint)))
                .collect(),
        }
    }

    /// The kind of a type that does not state one.
    fn kind_of(&self, type_name: &str) -> Option<GroupVersionKind> {
        let endpoint = self.by_body.get(type_name)?;
        let (group, version) = endpoint.api.clone();
        Some(endpoint.kind.clone().unwrap_or(GroupVersionKind {
            group,
            version,
            kind: short_name(type_name).to_owned(),
        }))
    }
}

fn add_kinds(model: &mut Model, type_name: &str, endpoints: &Endpoints, from_v3: bool) -> Result<()> {
    let schema = Arc::clone(&model.types[type_name].schema);
    let mut names: Vec<GroupVersionKind> = match schema.extensions.get(KIND_MARK) {
        Some(Value::Array(names)) => {
            names.iter().map(GroupVersionKind::deserialize).collect::<std::result::Result<_, _>>()
        }
        Some(name) => GroupVersionKind::deserialize(name).map(|name| vec![name]),
        None => Ok(endpoints.kind_of(type_name).into_iter().collect()),
    }
    .map_err(|error| Error::new(format!("x-kubernetes-group-version-kind is malformed: {error}")))?;
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    let is_envelope = names.len() > 1 && type_name.starts_with("io.k8s.apimachinery.");
    for name in names {
        name.check()?;
        let is_list = name.kind.ends_with("List") && schema.properties.get("items").is_some_and(|f| f.items.is_some());
        let role = if is_list {
            Role::List
        } else if is_envelope {
            Role::Envelope
        } else if [CONFIGURATION_TYPES, KUSTOMIZE_TYPES].iter().any(|start| type_name.starts_with(start)) {
            Role::Configuration
        } else {
            Role::Object
        };
        let scope =
            endpoints.by_kind.get(&name).copied().or(endpoints.by_body.get(type_name).map(|endpoint| endpoint.scope));
        let origin = origin(model, type_name, &name, scope);
        let found = &mut model.types[type_name];
        match origin {
            Origin::Custom if from_v3 => found.semantics = Semantics::Custom,
            Origin::Custom => found.semantics = Semantics::CustomWithoutDefaults,
            Origin::Aggregated => {
                if let Some(status) = Arc::make_mut(&mut found.schema).properties.get_mut("status") {
                    status.treatment = Treatment::Unchecked;
                }
            }
            Origin::BuiltIn => {}
        }
        model.kinds.push(Kind {
            name,
            type_name: type_name.to_owned(),
            origin,
            role,
            scope,
            plural: None,
            short_names: Vec::new(),
        });
    }
    Ok(())
}

/// A server names a CRD's type after its group, writes it out in one piece, and serves an endpoint and a list for it.
fn origin(model: &Model, type_name: &str, name: &GroupVersionKind, scope: Option<Scope>) -> Origin {
    if is_builtin_type(type_name) {
        return Origin::BuiltIn;
    }
    let item = type_name.strip_suffix("List").filter(|item| model.types.contains_key(*item));
    let mut in_one_piece = true;
    model.types[item.unwrap_or(type_name)].schema.each_reference(&mut |reference| {
        in_one_piece &= reference.starts_with("io.k8s.apimachinery.");
    });
    let is_served = scope.is_some()
        || item.is_some()
        || model.types.contains_key(&format!("{type_name}List"))
        || model.types.contains_key(OBJECT_META);
    if type_name == name.custom_type_name() && in_one_piece && is_served { Origin::Custom } else { Origin::Aggregated }
}
