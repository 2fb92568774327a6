//! Derives the types of Kubernetes' configuration files from upstream's Go types, since no OpenAPI document has them.
//!
//! It takes names and types, and nothing of the comments. A type gets the fields of all releases, because a node's
//! programs need not be of the API server's release, and a tree's `crds/` serves every release.

mod print;
mod sources;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use kubeschema::internals::strict_document;
use serde::Deserialize;
use serde_json::{Value, json};

use self::sources::{Packages, Source};
use super::go_types::{GoField, GoType};
use super::path_of;
use crate::workspace::{self, Mode};

pub(crate) const SPEC: &str = "catalog/kubernetes-config/openapi.json";
const PREFIX: &str = "io.k8s.config";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder with a clone of each repository in xtask/src/facts/config_types/sources.yaml, as OWNER/NAME
    clones: PathBuf,
    #[command(flatten)]
    mode: Mode,
}

/// See kinds.yaml.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Plan {
    areas: BTreeMap<String, String>,
    kinds: Vec<Kind>,
    cases: BTreeMap<String, Cases>,
    primitives: BTreeMap<String, Value>,
    decoders: BTreeMap<String, Decoder>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kind {
    area: String,
    group: String,
    kind: String,
    #[serde(rename = "type")]
    go_name: Option<String>,
    versions: Vec<String>,
    description: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cases {
    field: String,
    when: String,
    types: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Decoder {
    name: String,
    schema: Value,
}

/// The first and the last minor that something was seen in.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    last: u32,
}

struct Struct {
    go_name: String,
    span: Span,
    fields: IndexMap<String, Field>,
}

/// As the newest release has it.
struct Field {
    schema: Value,
    is_pointer: bool,
    span: Span,
}

/// By the names that the spec gives them.
type Structs = BTreeMap<String, Struct>;

pub(crate) fn run(args: &Args) -> Result<bool> {
    let plan: Plan = strict_document(include_str!("kinds.yaml"))?;
    let sources: Vec<Source> = strict_document(include_str!("sources.yaml"))?;
    let mut structs = Structs::new();
    for minor in sources::minors(&sources) {
        let packages = Packages::new(&sources, &args.clones, minor);
        Reader { plan: &plan, packages, structs: &mut structs }.take_kinds().with_context(|| format!("1.{minor}"))?;
    }
    let has_spec = args.mode.update(&workspace::root()?.join(SPEC), &print::spec(&plan, &structs)?)?;
    let has_overlay = args.mode.update(&path_of("config-types")?, &print::pointers(&structs))?;
    Ok(has_spec && has_overlay)
}

impl Kind {
    fn go_name(&self) -> &str {
        self.go_name.as_ref().unwrap_or(&self.kind)
    }
}

impl Plan {
    fn name_in_spec(&self, go_name: &str) -> String {
        let (package, name) = go_name.rsplit_once('.').unwrap_or_default();
        let (parent, version) = package.rsplit_once('/').unwrap_or_default();
        match self.areas.iter().find(|(_, known)| *known == parent) {
            Some((area, _)) => format!("{PREFIX}.{area}.{version}.{name}"),
            None => format!("{PREFIX}.shared.{name}"),
        }
    }
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

/// Adds one release's types to those of the earlier ones.
struct Reader<'a> {
    plan: &'a Plan,
    packages: Packages<'a>,
    structs: &'a mut Structs,
}

impl Reader<'_> {
    fn take_kinds(&mut self) -> Result<()> {
        for kind in &self.plan.kinds {
            let parent = self.plan.areas.get(&kind.area).with_context(|| format!("there is no area {}", kind.area))?;
            for version in &kind.versions {
                let go_name = format!("{parent}/{version}.{}", kind.go_name());
                if self.packages.has_struct(&go_name)? {
                    self.take_struct(&go_name)?;
                }
            }
        }
        Ok(())
    }

    /// Returns a reference to it.
    fn take_struct(&mut self, go_name: &str) -> Result<Value> {
        let (name, minor) = (self.plan.name_in_spec(go_name), self.packages.minor);
        let now = Span { first: minor, last: minor };
        if let Some(known) = self.structs.get_mut(&name) {
            ensure!(known.go_name == go_name, "{} and {go_name} would both be called {name}", known.go_name);
            if std::mem::replace(&mut known.span.last, minor) == minor {
                return Ok(reference(&name));
            }
        } else {
            self.structs
                .insert(name.clone(), Struct { go_name: go_name.to_owned(), span: now, fields: IndexMap::new() });
        }
        for field in self.fields_of(go_name)? {
            let schema = self.schema_of(&field.go_type).with_context(|| format!("{go_name}.{}", field.name))?;
            let fields = &mut self.structs.get_mut(&name).context("a struct is lost")?.fields;
            let first = fields.get(&field.name).map_or(minor, |older| older.span.first);
            if let Some(older) = fields.get(&field.name).filter(|older| older.schema != schema) {
                say!("note: in 1.{minor}, {name}.{} changes from {} to {schema}", field.name, older.schema);
            }
            fields.insert(
                field.name.clone(),
                Field { schema, is_pointer: field.is_pointer(), span: Span { first, ..now } },
            );
        }
        self.take_cases(go_name)?;
        Ok(reference(&name))
    }

    /// The types in other areas are kinds, which are taken anyway.
    fn take_cases(&mut self, go_name: &str) -> Result<()> {
        let (package, name) = go_name.rsplit_once('.').unwrap_or_default();
        let types = self.plan.cases.get(name).into_iter().flat_map(|cases| cases.types.values());
        for neighbour in types.filter(|name| !name.contains('.')).map(|name| format!("{package}.{name}")) {
            if self.packages.has_struct(&neighbour)? {
                self.take_struct(&neighbour)?;
            }
        }
        Ok(())
    }

    /// With those of inlined structs, which may be in other packages.
    fn fields_of(&mut self, go_name: &str) -> Result<Vec<GoField>> {
        let own =
            self.packages.with(go_name)?.own_fields(go_name).with_context(|| format!("{go_name} is no struct"))?;
        let (own, mut fields) = (own.to_vec(), Vec::new());
        for field in own {
            if field.name.is_empty() {
                fields.extend(self.fields_of(field.type_name())?);
            } else {
                fields.push(field);
            }
        }
        Ok(fields)
    }

    fn schema_of(&mut self, go_type: &GoType) -> Result<Value> {
        Ok(match go_type {
            GoType::Pointer(inner) => self.schema_of(inner)?,
            GoType::List(item) if **item == GoType::Named("byte".into()) => json!({"type": "string", "format": "byte"}),
            GoType::List(item) => json!({"type": "array", "items": self.schema_of(item)?}),
            GoType::Map(value) => json!({"type": "object", "additionalProperties": self.schema_of(value)?}),
            GoType::Named(go_name) => self.schema_of_named(go_name)?,
        })
    }

    fn schema_of_named(&mut self, go_name: &str) -> Result<Value> {
        if let Some(schema) = self.plan.primitives.get(go_name) {
            return Ok(schema.clone());
        }
        if let Some(decoder) = self.plan.decoders.get(go_name.rsplit('.').next().unwrap_or_default()) {
            return Ok(reference(&decoder.name));
        }
        let types = self.packages.with(go_name)?;
        if types.has_own_decoder(go_name) {
            bail!("{go_name} decodes itself; say what it takes under `decoders` in kinds.yaml");
        }
        match types.underlying(go_name).cloned() {
            Some(underlying) => self.schema_of(&underlying),
            None => self.take_struct(go_name),
        }
    }
}
