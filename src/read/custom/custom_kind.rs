//! Completes a custom kind's schema with what the API server adds to it, such as ObjectMeta.

use std::sync::Arc;

use serde_json::Number;

use crate::model::constraint::Limit;
use crate::model::release::Minor;
use crate::model::schema::{Schema, Treatment};
use crate::model::types::Types;
use crate::model::{Kind, Model, OBJECT_META, Semantics, Type};
use crate::read::snapshot;

/// One version of one custom kind.
pub(crate) struct CustomKind {
    /// Holds that kind alone.
    pub model: Model,
    /// The file and line that define it.
    pub location: String,
}

impl CustomKind {
    pub(crate) fn kind(&self) -> &Kind {
        &self.model.kinds[0]
    }

    /// Adds what the server of this release checks, and older ones do not.
    pub(crate) fn serve_on(&mut self, release: Minor) {
        const FIRST_WITH_BOUNDS: Minor = Minor { major: 1, minor: 36 };
        let custom = self.model.types.values_mut().filter(|found| found.semantics != Semantics::Go);
        for found in custom.filter(|_| release >= FIRST_WITH_BOUNDS) {
            bound_numbers(Arc::make_mut(&mut found.schema));
        }
    }

    pub(crate) fn new(kind: Kind, mut root: Type, location: String) -> Self {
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
    pub(crate) fn from_spec(kind: &Kind, spec: &Model) -> Self {
        let mut root = spec.types[&kind.type_name].clone();
        let schema = Arc::make_mut(&mut root.schema);
        schema.preserves_unknown_fields |= schema.properties.keys().all(|field| RESOURCE_FIELDS.contains(&&**field));
        // The spec does not say whether the status is a subresource, and nearly every one is.
        discard_status(schema);
        Self::with_references(kind, root, spec)
    }

    /// A kind of an aggregated API, whose server decodes the status and then resets it.
    pub(crate) fn from_go_type(kind: &Kind, spec: &Model) -> Self {
        let mut root = spec.types[&kind.type_name].clone();
        if let Some(status) = Arc::make_mut(&mut root.schema).properties.get_mut("status") {
            status.treatment = Treatment::Unchecked;
        }
        Self::with_references(kind, root, spec)
    }

    fn with_references(kind: &Kind, root: Type, spec: &Model) -> Self {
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
            schema.properties[name].tighten(Limit::MinLength, 1);
            schema.required.push(name.to_owned());
        }
    }
}

/// Holds the numbers of the formats `int32` and `float` to 32 bits.
fn bound_numbers(schema: &mut Schema) {
    /// Anything less rounds to a float.
    const PAST_FLOATS: f64 = 3.402_823_567_797_336_6e38;
    schema.children_mut().for_each(bound_numbers);
    let bounds = match (schema.types, schema.format.as_deref()) {
        (Types::INTEGER, Some("int32")) => [i32::MIN, i32::MAX].map(|bound| Some(bound.into())),
        (Types::NUMBER, Some("float")) => [-PAST_FLOATS, PAST_FLOATS].map(Number::from_f64),
        _ => return,
    };
    for (limit, bound) in [Limit::Minimum, Limit::Maximum].into_iter().zip(bounds.into_iter().flatten()) {
        schema.tighten(limit, bound);
    }
}

pub(crate) fn discard_status(root: &mut Schema) {
    root.required.retain(|field| field != "status");
    if let Some(status) = root.properties.get_mut("status") {
        status.treatment = Treatment::Discarded;
    }
}
