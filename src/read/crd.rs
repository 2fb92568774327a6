//! CustomResourceDefinitions, each served version as a model of its own.

use std::sync::Arc;

use serde_json::Value;

use super::snapshot;
use crate::error::{Error, Result};
use crate::model::schema::{Schema, Treatment};
use crate::model::types::Types;
use crate::model::{Kind, KindName, Model, OBJECT_META, Origin, Role, Scope, Semantics, Type};

/// One version of one custom kind.
pub(crate) struct CustomKind {
    /// Holds that kind alone.
    pub model: Model,
    /// The file and line that define it.
    pub location: String,
}

#[derive(Default)]
pub(super) struct Found {
    pub kinds: Vec<CustomKind>,
    pub warnings: Vec<String>,
    pub failures: Vec<Error>,
    pub definitions: usize,
}

impl CustomKind {
    pub(crate) fn kind(&self) -> &Kind {
        &self.model.kinds[0]
    }

    fn new(kind: Kind, mut root: Type, location: String) -> Self {
        let schema = Arc::make_mut(&mut root.schema);
        schema.types = Types::OBJECT;
        schema.nullable = false;
        schema.is_embedded_resource = false;
        schema.children_mut().for_each(complete_embedded_resources);
        add_resource_fields(schema);
        let mut model = Model::default();
        model.types.insert(kind.type_name.clone(), root);
        model.adopt(snapshot::object_meta(), OBJECT_META);
        model.kinds.push(kind);
        Self { model, location }
    }

    /// A kind that a cluster's spec serves for a CRD.
    pub(super) fn from_spec(kind: &Kind, spec: &Model) -> Self {
        let mut root = spec.types[&kind.type_name].clone();
        let schema = Arc::make_mut(&mut root.schema);
        schema.preserves_unknown_fields |= schema.properties.keys().all(|field| RESOURCE_FIELDS.contains(&&**field));
        // The spec does not say whether the status is a subresource, and nearly every one is.
        discard_status(schema);
        let location = root.file.to_string();
        let mut custom = Self::new(kind.clone(), root, location);
        spec.types[&kind.type_name].schema.each_reference(&mut |name| custom.model.adopt(spec, name));
        custom
    }
}

const RESOURCE_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// The server gives every resource these fields, whether or not the CRD declares them.
fn add_resource_fields(schema: &mut Schema) {
    for (position, name) in RESOURCE_FIELDS.into_iter().enumerate() {
        if !schema.properties.contains_key(name) {
            let position = position.min(schema.properties.len());
            schema.properties.shift_insert(position, name.to_owned(), Schema::of(Types::STRING));
        }
    }
    let declared = &mut schema.properties["metadata"];
    // What the CRD says of the name stays beside the reference, and applies on top of ObjectMeta.
    *declared = Schema {
        description: declared.description.take(),
        properties: std::mem::take(&mut declared.properties),
        validations: std::mem::take(&mut declared.validations),
        ..Schema::referring_to(OBJECT_META)
    };
}

fn complete_embedded_resources(schema: &mut Schema) {
    schema.children_mut().for_each(complete_embedded_resources);
    if schema.is_embedded_resource {
        add_resource_fields(schema);
        for name in ["apiVersion", "kind"] {
            schema.properties[name].limits.entry("minLength").or_insert(1.into());
            schema.required.push(name.to_owned());
        }
    }
}

fn discard_status(root: &mut Schema) {
    root.required.retain(|field| field != "status");
    if let Some(status) = root.properties.get_mut("status") {
        status.treatment = Treatment::Discarded;
    }
}

fn preserve_unknown_fields(schema: &mut Schema) {
    schema.preserves_unknown_fields = true;
    schema.children_mut().for_each(preserve_unknown_fields);
}

impl Found {
    /// Takes the CRDs of a document, which may be a list of objects or something else altogether.
    pub(super) fn read(&mut self, mut document: Value, file: &str, place: &str) {
        let kind = document["kind"].as_str().unwrap_or_default();
        if kind == "CustomResourceDefinition" {
            return self.read_definition(document, file, place);
        }
        let is_typed_list = kind == "CustomResourceDefinitionList";
        let api_version = document["apiVersion"].clone();
        let items = if kind.ends_with("List") { document.get_mut("items") } else { Some(&mut document) };
        let Some(Value::Array(items)) = items.map(Value::take) else { return };
        for (index, mut item) in items.into_iter().enumerate() {
            // The server leaves these two out of the items of a typed list.
            if let Some(item) = item.as_object_mut().filter(|_| is_typed_list) {
                item.entry("kind").or_insert("CustomResourceDefinition".into());
                item.entry("apiVersion").or_insert(api_version.clone());
            }
            self.read(item, file, &format!("{place}, items[{index}]"));
        }
    }

    fn read_definition(&mut self, mut definition: Value, file: &str, place: &str) {
        self.definitions += 1;
        let name = definition["metadata"]["name"].as_str().unwrap_or("without a name").to_owned();
        let is_v1beta1 = definition["apiVersion"] == "apiextensions.k8s.io/v1beta1";
        let mut reader = Definition { spec: definition["spec"].take(), is_v1beta1, file, place, warnings: Vec::new() };
        match reader.versions() {
            Ok(kinds) => {
                self.kinds.extend(kinds);
                self.warnings.extend(reader.warnings.iter().map(|warning| format!("{file}: {place}: {warning}")));
            }
            Err(error) => self.failures.push(Error::new(format!("CRD {name}: {error}")).in_file(file).at(place)),
        }
    }
}

struct Definition<'a> {
    spec: Value,
    is_v1beta1: bool,
    file: &'a str,
    place: &'a str,
    warnings: Vec<String>,
}

impl Definition<'_> {
    fn versions(&mut self) -> Result<Vec<CustomKind>> {
        let versions = match (self.spec.get_mut("versions").map(Value::take), self.spec["version"].as_str()) {
            (Some(Value::Array(versions)), _) if !versions.is_empty() => versions,
            (_, Some(only)) => vec![serde_json::json!({"name": only})],
            _ => return Err(Error::new("spec.versions must list at least one version")),
        };
        let mut kinds = Vec::new();
        for (index, version) in versions.into_iter().enumerate() {
            let name = KindName {
                group: text(&self.spec["group"], "spec.group")?,
                version: text(&version["name"], &format!("spec.versions[{index}].name"))?,
                kind: text(&self.spec["names"]["kind"], "spec.names.kind")?,
            };
            name.check()?;
            if version["served"] == false {
                self.warnings.push(format!("{} {} is not served, so it gets no schema", name.kind, name.version));
            } else {
                kinds.push(self.version(name, version, index)?);
            }
        }
        Ok(kinds)
    }

    fn version(&mut self, name: KindName, mut version: Value, index: usize) -> Result<CustomKind> {
        let own = version.pointer_mut("/schema/openAPIV3Schema").map(Value::take).filter(|body| !body.is_null());
        let own = own.map(|body| (body, format!("/spec/versions/{index}/schema")));
        let shared = || Some((self.spec.pointer("/validation/openAPIV3Schema")?.clone(), "/spec/validation".into()));
        let mut schema = match own.or_else(shared) {
            Some((body, pointer)) => Schema::parse(body)
                .map_err(|fault| Error::new(fault.cause).at(format!("{pointer}/openAPIV3Schema{}", fault.pointer)))?,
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
        if version["deprecated"] == true {
            let fallback = || format!("{} {} is deprecated", name.api_version(), name.kind);
            schema.deprecated = Some(version["deprecationWarning"].as_str().map_or_else(fallback, str::to_owned));
        }
        let scope = if self.spec["scope"] == "Cluster" { Scope::Cluster } else { Scope::Namespaced };
        let type_name = name.custom_type_name();
        let kind = Kind { name, type_name, origin: Origin::Custom, role: Role::Object, scope: Some(scope) };
        let root = Type { schema: Arc::new(schema), file: self.file.into(), semantics: Semantics::Custom };
        Ok(CustomKind::new(kind, root, format!("{}: {}", self.file, self.place)))
    }
}

fn text(value: &Value, place: &str) -> Result<String> {
    let text = value.as_str().filter(|text| !text.is_empty());
    text.map(str::to_owned).ok_or_else(|| Error::new(format!("{place} is missing, or is not text")))
}
