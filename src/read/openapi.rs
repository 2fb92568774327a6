//! Swagger 2 and OpenAPI 3 documents, merged into one model.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::endpoints::{self, Endpoint};
use super::json::json_cause;
use super::well_known;
use crate::error::{Error, Result};
use crate::model::schema::{Schema, Treatment};
use crate::model::{
    Kind, KindName, Model, OBJECT_META, Origin, Role, Scope, Semantics, Type, is_builtin_type, short_name,
};

/// The top level of a JSON document, with the schemas left unparsed: documents of one release repeat many.
#[derive(Deserialize)]
pub(super) struct Envelope<'a> {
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

pub(super) struct Spec<'a> {
    pub file: &'a str,
    pub envelope: Envelope<'a>,
}

impl<'a> Envelope<'a> {
    pub(super) fn is_spec(&self) -> bool {
        self.swagger.is_some() || self.openapi.is_some()
    }

    pub(super) fn is_v3(&self) -> bool {
        self.openapi.is_some()
    }

    pub(super) fn version(&self) -> Option<&str> {
        self.info["version"].as_str()
    }

    fn schemas(&self) -> impl Iterator<Item = (&String, &&'a RawValue)> {
        let components = self.components.as_ref().and_then(|components| components.schemas.as_ref());
        self.definitions.iter().chain(components).flatten()
    }

    fn pointer_to(&self, name: &str) -> String {
        format!("{}/{name}", if self.definitions.is_some() { "/definitions" } else { "/components/schemas" })
    }
}

/// Where several documents define a type, OpenAPI 3 wins, since Swagger 2 cannot say all of it, and then the first.
pub(super) fn merge(specs: &[Spec]) -> Result<Model> {
    let mut ordered: Vec<&Spec> = specs.iter().collect();
    ordered.sort_by_key(|spec| !spec.envelope.is_v3());
    let mut chosen: IndexMap<&str, (&Spec, &RawValue)> = IndexMap::new();
    for spec in &ordered {
        for (name, raw) in spec.envelope.schemas() {
            chosen.entry(name).or_insert((spec, raw));
        }
    }
    chosen.sort_unstable_keys();
    let chosen: Vec<_> = chosen.into_iter().collect();
    let (schemas, endpoints) = rayon::join(
        || chosen.par_iter().map(|(name, (spec, raw))| parse_type(name, spec, raw)).collect::<Vec<_>>(),
        || ordered.par_iter().flat_map_iter(|spec| read_endpoints(spec)).collect::<Vec<_>>(),
    );
    let mut model = Model::default();
    for ((name, (spec, _)), schema) in chosen.iter().zip(schemas) {
        let found = Type { schema: Arc::new(schema?), file: spec.file.into(), semantics: Semantics::Go };
        model.types.insert((*name).to_owned(), found);
    }
    super::renamed::fold_copies(&mut model);
    let endpoints = Endpoints::new(&endpoints);
    for (name, (spec, _)) in &chosen {
        let locate = |error: Error| error.in_file(spec.file).at(spec.envelope.pointer_to(name));
        check_references(&model, name).map_err(locate)?;
        add_kinds(&mut model, name, &endpoints, spec.envelope.is_v3()).map_err(locate)?;
    }
    Ok(model)
}

fn read_endpoints(spec: &Spec) -> Vec<Endpoint> {
    spec.envelope.paths.as_ref().map(|paths| endpoints::read(paths, spec.envelope.is_v3())).unwrap_or_default()
}

fn parse_type(name: &str, spec: &Spec, raw: &RawValue) -> Result<Schema> {
    let fail = |pointer: &str, cause: String| {
        Error::new(cause).in_file(spec.file).at(format!("{}{pointer}", spec.envelope.pointer_to(name)))
    };
    let value = serde_json::from_str(raw.get()).map_err(|error| fail("", json_cause(&error)))?;
    let mut schema = Schema::parse(value).map_err(|fault| fail(&fault.pointer, fault.cause))?;
    well_known::correct(name, &mut schema);
    if schema.properties.contains_key("apiVersion") && schema.properties.contains_key("kind") {
        // The server fills in the status; some specs call it required because responses always have one.
        schema.required.retain(|field| field != "status");
    }
    Ok(schema)
}

fn check_references(model: &Model, name: &str) -> Result<()> {
    let schema = &model.types[name].schema;
    let mut dangling = None;
    schema.each_reference(&mut |reference| {
        if !model.types.contains_key(reference) {
            dangling.get_or_insert(reference);
        }
    });
    if let Some(reference) = dangling {
        return Err(Error::new(format!("refers to {reference}, which is not defined")));
    }
    const MAX_ALIASES: usize = 32;
    let target = |alias: &&String| model.types.get(*alias).and_then(|found| found.schema.reference.as_ref());
    match std::iter::successors(schema.reference.as_ref(), target).nth(MAX_ALIASES) {
        Some(alias) => Err(Error::new(format!("is a cycle of references, through {alias}, that reaches no schema"))),
        None => Ok(()),
    }
}

struct Endpoints<'a> {
    by_kind: HashMap<&'a KindName, Scope>,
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
    fn kind_of(&self, type_name: &str) -> Option<KindName> {
        let endpoint = self.by_body.get(type_name)?;
        let (group, version) = endpoint.api.clone();
        Some(endpoint.kind.clone().unwrap_or(KindName { group, version, kind: short_name(type_name).to_owned() }))
    }
}

fn add_kinds(model: &mut Model, type_name: &str, endpoints: &Endpoints, from_v3: bool) -> Result<()> {
    let schema = Arc::clone(&model.types[type_name].schema);
    let mut names: Vec<KindName> = match schema.extensions.get("x-kubernetes-group-version-kind") {
        Some(Value::Array(names)) => names.iter().map(KindName::deserialize).collect::<std::result::Result<_, _>>(),
        Some(name) => KindName::deserialize(name).map(|name| vec![name]),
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
        model.kinds.push(Kind { name, type_name: type_name.to_owned(), origin, role, scope });
    }
    Ok(())
}

/// A server names a CRD's type after its group, writes it out in one piece, and serves an endpoint and a list for it.
fn origin(model: &Model, type_name: &str, name: &KindName, scope: Option<Scope>) -> Origin {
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
