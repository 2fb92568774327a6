//! Reads CustomResourceDefinitions. Each served version becomes a model of its own.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde_json::Value;

use super::custom_kind::{CustomKind, discard_status};
use super::definer::{DEFINITION_KINDS, Definer};
use super::{scale, stored_schema};
use crate::error::{Error, Result};
use crate::model::schema::Schema;
use crate::model::{GroupVersionKind, Kind, Origin, Role, Scope, Semantics, Type};
use crate::read::budget::Budget;
use crate::read::manifests::{Object, Place};
use crate::read::syntax::error::Problem;
use crate::source::Document;

#[derive(Default)]
pub(crate) struct Found {
    pub kinds: Vec<CustomKind>,
    pub crds: Vec<CrdSummary>,
    pub unserved: Vec<GroupVersionKind>,
    pub warnings: Vec<String>,
    pub failures: Vec<Error>,
    /// The name of each CRD that is more than a fragment.
    pub definitions: Vec<String>,
    pub fragments: Vec<Fragment>,
}

/// What is kept of a CRD when its schemas are not.
#[derive(Clone)]
pub(crate) struct CrdSummary {
    pub group: String,
    pub kind: String,
    pub served: Vec<String>,
    /// Of its served versions and their schemas. It is compared only within one run.
    pub digest: u64,
    /// Its file and line.
    pub location: String,
}

impl CrdSummary {
    pub(crate) fn group_kind(&self) -> (String, String) {
        (self.group.clone(), self.kind.clone())
    }
}

/// A CRD that says too little to be one, as a Kustomize patch does.
pub(crate) struct Fragment {
    name: String,
    error: Error,
    is_in_named_file: bool,
}

fn preserve_unknown_fields(schema: &mut Schema) {
    schema.preserves_unknown_fields = true;
    schema.children_mut().for_each(preserve_unknown_fields);
}

impl Found {
    /// Adds what an object defines, unless it is of another kind.
    pub(in crate::read) fn read(&mut self, Object { value, place }: Object, document: &Document, budget: &Budget) {
        let Some(definer) = Definer::of(&value) else { return };
        if let Some(lack) = definer.lack_in(&value) {
            let name = name_of(&value);
            let cause = format!("{} {name}: its spec lacks {lack}, as a patch's would", definer.noun());
            let error = place.locate(Error::new(cause)).in_file(&document.name);
            return self.fragments.push(Fragment { name, error, is_in_named_file: document.named });
        }
        for definition in definer.crds(value) {
            self.read_definition(definer, definition, &document.name, &place, budget);
        }
    }

    fn read_definition(&mut self, definer: Definer, mut definition: Value, file: &str, place: &Place, budget: &Budget) {
        let name = name_of(&definition);
        let is_v1beta1 = definition["apiVersion"] == "apiextensions.k8s.io/v1beta1";
        let spec = definition["spec"].take();
        let mut reader = Definition {
            definer,
            spec,
            is_v1beta1,
            file,
            place,
            budget,
            warnings: Vec::new(),
            unserved: Vec::new(),
            hasher: DefaultHasher::new(),
        };
        match reader.versions() {
            Ok(kinds) => {
                self.crds.push(reader.summary(&kinds));
                self.kinds.extend(kinds);
                self.unserved.append(&mut reader.unserved);
                self.warnings.extend(reader.warnings.iter().map(|warning| format!("{file}: {place}: {warning}")));
            }
            Err(error) => {
                let cause = format!("{} {name}: {error}", definer.noun());
                self.failures.push(place.locate(Error::new(cause)).in_file(file));
            }
        }
        self.definitions.push(name);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.definitions.is_empty() && self.failures.is_empty()
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.kinds.extend(other.kinds);
        self.crds.extend(other.crds);
        self.unserved.extend(other.unserved);
        self.warnings.extend(other.warnings);
        self.failures.extend(other.failures);
        self.definitions.extend(other.definitions);
        self.fragments.extend(other.fragments);
    }

    /// A patch for a CRD that has been read is passed over. Any other fragment may be a broken CRD.
    pub(crate) fn settle_fragments(&mut self) {
        let defined: HashSet<&String> = self.definitions.iter().collect();
        for fragment in self.fragments.drain(..).filter(|fragment| !defined.contains(&fragment.name)) {
            if fragment.is_in_named_file || defined.is_empty() {
                self.failures.push(fragment.error);
            } else {
                self.warnings.push(format!("{}; it is skipped", fragment.error));
            }
        }
    }
}

/// Whether an object defines custom kinds, and is no mere patch of one that does.
pub(crate) fn is_definition(object: &Value) -> bool {
    Definer::of(object).is_some_and(|definer| definer.lack_in(object).is_none())
}

/// A quick look at a text, which spares parsing most.
pub(crate) fn may_hold_definition(text: &str) -> bool {
    DEFINITION_KINDS.iter().any(|kind| text.contains(kind))
}

/// What one CRD defines, or why it defines nothing.
pub(crate) fn defined_by(object: Object, document: &Document) -> Found {
    let mut found = Found::default();
    found.read(object, document, &Budget::default());
    found
}

/// A part of a CRD's schema, on its own.
pub(crate) fn lone_schema(mut body: Value) -> Option<Schema> {
    stored_schema::normalize(&mut body);
    Schema::parse(body).ok()
}

fn name_of(definition: &Value) -> String {
    definition["metadata"]["name"].as_str().unwrap_or("without a name").to_owned()
}

struct Definition<'a> {
    definer: Definer,
    spec: Value,
    is_v1beta1: bool,
    file: &'a str,
    place: &'a Place,
    budget: &'a Budget,
    warnings: Vec<String>,
    unserved: Vec<GroupVersionKind>,
    hasher: DefaultHasher,
}

impl Definition<'_> {
    fn summary(&self, kinds: &[CustomKind]) -> CrdSummary {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        CrdSummary {
            group: text(&self.spec["group"]),
            kind: text(&self.spec["names"]["kind"]),
            served: kinds.iter().map(|custom| custom.kind().name.version.clone()).collect(),
            digest: self.hasher.finish(),
            location: format!("{}: {}", self.file, self.place),
        }
    }

    fn versions(&mut self) -> Result<Vec<CustomKind>> {
        let versions = match (self.spec.get_mut("versions").map(Value::take), self.spec["version"].as_str()) {
            (Some(Value::Array(versions)), _) if !versions.is_empty() => versions,
            (_, Some(only)) => vec![serde_json::json!({"name": only, "served": true})],
            _ => return Err(Error::new("spec.versions must list at least one version")),
        };
        let mut kinds = Vec::new();
        for (index, version) in versions.into_iter().enumerate() {
            let name = GroupVersionKind {
                group: text(&self.spec["group"], "spec.group")?,
                version: text(&version["name"], &format!("spec.versions[{index}].name"))?,
                kind: text(&self.spec["names"]["kind"], "spec.names.kind")?,
            };
            name.check()?;
            let mut skip = |why| {
                self.warnings.push(format!("{} {} {why}, so it gets no schema", name.kind, name.version));
                self.unserved.push(name.clone());
            };
            match version["served"] {
                Value::Bool(true) => kinds.push(self.version(name, version, index)?),
                Value::Bool(false) => skip("is not served"),
                Value::Null => skip("lacks `served: true` and is not served"),
                _ => return Err(Error::new(format!("spec.versions[{index}].served must be true or false"))),
            }
        }
        Ok(kinds)
    }

    fn version(&mut self, name: GroupVersionKind, mut version: Value, index: usize) -> Result<CustomKind> {
        let own = version.pointer_mut("/schema/openAPIV3Schema").map(Value::take).filter(|body| !body.is_null());
        let own = own.map(|body| (body, format!("/spec/versions/{index}/schema")));
        let shared = || {
            let body = self.spec.pointer("/validation/openAPIV3Schema").filter(|body| !body.is_null())?;
            Some((body.clone(), "/spec/validation".to_owned()))
        };
        self.budget.spend_on_kind()?;
        name.hash(&mut self.hasher);
        let mut schema = match own.or_else(shared) {
            Some((mut body, pointer)) => {
                stored_schema::normalize(&mut body);
                self.budget.spend_on_schema(&body)?;
                body.hash(&mut self.hasher);
                Schema::parse(body)
                    .map_err(|error| Error::new(error.cause).at(self.definer.place_of(&pointer, &error.pointer)))?
            }
            None => {
                self.warnings.push(format!("{} {} has no schema, so any field passes", name.kind, name.version));
                Schema { preserves_unknown_fields: true, ..Schema::default() }
            }
        };
        let mut reference = None;
        schema.each_reference(&mut |name| reference = Some(name));
        if let Some(reference) = reference {
            return Err(Error::new(format!("its schema refers to {reference}, but a CRD cannot use $ref")));
        }
        if self.spec["preserveUnknownFields"].as_bool().unwrap_or(self.is_v1beta1) {
            preserve_unknown_fields(&mut schema);
        }
        if [&version, &self.spec].iter().any(|owner| owner["subresources"]["status"].is_object()) {
            discard_status(&mut schema);
        }
        for owner in [&version, &self.spec] {
            scale::constrain(&mut schema, &owner["subresources"]["scale"]);
        }
        if version["deprecated"] == true {
            let fallback = || format!("{} {} is deprecated", name.api_version(), name.kind);
            schema.deprecated = Some(version["deprecationWarning"].as_str().map_or_else(fallback, str::to_owned));
        }
        let scope = if self.spec["scope"] == "Cluster" { Scope::Cluster } else { Scope::Namespaced };
        let type_name = name.custom_type_name();
        let names = &self.spec["names"];
        let plural = names["plural"].as_str().map(str::to_owned);
        let short_names = names["shortNames"].as_array().into_iter().flatten();
        let short_names = short_names.filter_map(Value::as_str).map(str::to_owned).collect();
        let (origin, role, scope) = (Origin::Custom, Role::Object, Some(scope));
        let kind = Kind { name, type_name, origin, role, scope, plural, short_names };
        let root = Type { schema: Arc::new(schema), file: self.file.into(), semantics: Semantics::Custom };
        Ok(CustomKind::new(kind, root, format!("{}: {}", self.file, self.place)))
    }
}

fn text(value: &Value, place: &str) -> Result<String> {
    let text = value.as_str().filter(|text| !text.is_empty());
    if text.is_some_and(|text| text.contains("{{")) {
        return Err(Error::new(Problem::Template).at(place));
    }
    text.map(str::to_owned).ok_or_else(|| Error::new(format!("{place} is missing, or is not text")))
}
