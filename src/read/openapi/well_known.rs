//! Corrects the types that have a JSON decoder of their own, such as Quantity, which specs describe wrongly.

use super::renamed_types::original_name;
use crate::model::schema::{Encoding, Schema, Treatment};
use crate::model::types::Types;
use crate::model::{KUSTOMIZE_TYPES, is_builtin_type, short_name};

/// What the specs of KubeVirt and CDI call such types of apimachinery.
const OTHER_NAMES: [&str; 4] = [
    "k8s.io.apimachinery.pkg.api.resource.Quantity",
    "k8s.io.apimachinery.pkg.runtime.RawExtension",
    "resource.Quantity",
    "runtime.RawExtension",
];

/// KubeVirt's CRDs keep unknown fields in these, and its spec does not say so.
const OPEN_IN_KUBEVIRT: [&str; 2] = ["k8s.io.apimachinery.pkg.apis.meta.v1.ObjectMeta", "v1.Clock"];

pub(crate) fn correct(name: &str, schema: &mut Schema) {
    if name.starts_with(KUSTOMIZE_TYPES) {
        return ignore_key_case(schema);
    }
    schema.preserves_unknown_fields |= OPEN_IN_KUBEVIRT.contains(&name);
    let in_apimachinery = name.starts_with("io.k8s.apimachinery.") || OTHER_NAMES.contains(&name);
    if !is_builtin_type(name) && !in_apimachinery {
        return;
    }
    let scalar = |types, encoding| Schema { types, encoding: Some(encoding), ..Schema::default() };
    let corrected = match short_name(original_name(name)) {
        "Quantity" if in_apimachinery => scalar(Types::STRING | Types::NUMBER, Encoding::Quantity),
        "IntOrString" if in_apimachinery => scalar(Types::STRING | Types::INTEGER, Encoding::IntOrString),
        "Time" if in_apimachinery => scalar(Types::STRING, Encoding::Time),
        "MicroTime" if in_apimachinery => scalar(Types::STRING, Encoding::MicroTime),
        "RawExtension" | "FieldsV1" | "JSON" | "Patch" => {
            Schema { preserves_unknown_fields: true, ..Schema::default() }
        }
        _ => return nest_schemas(schema),
    };
    *schema = Schema { description: schema.description.take(), ..corrected };
}

/// kustomize decodes with Go's own JSON package, which the API server does not.
fn ignore_key_case(schema: &mut Schema) {
    if !schema.properties.is_empty() {
        schema.ignores_key_case = true;
        schema.preserves_unknown_fields = true;
    }
    schema.children_mut().for_each(ignore_key_case);
}

/// The spec leaves the "schema or something else" types of a CRD empty, which would hide every nested schema.
fn nest_schemas(schema: &mut Schema) {
    for field in schema.properties.values_mut() {
        let Some(reference) = &mut field.reference else { continue };
        for (suffix, types) in [("OrArray", Types::ANY), ("OrBool", Types::OBJECT | Types::BOOLEAN)] {
            let stem = original_name(reference).strip_suffix(suffix);
            if let Some(stem) = stem.filter(|stem| stem.ends_with(".JSONSchemaProps")) {
                *reference = stem.to_owned();
                field.treatment = Treatment::Loose(types);
            }
        }
    }
}
