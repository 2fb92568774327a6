//! Rewrites a CRD's schema as the API server stores it: without nulls, zero values and unknown keywords.

use serde_json::{Map, Value};

pub(crate) fn normalize(schema: &mut Value) {
    if schema.is_null() {
        *schema = Map::new().into();
    }
    let Value::Object(keywords) = schema else { return };
    keywords.retain(|keyword, value| is_kept(keyword, value));
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => {
                // `kubectl apply` removes a field whose schema is null, and a plain create refuses it.
                fields.retain(|_, field| !field.is_null());
                fields.values_mut().for_each(normalize);
            }
            ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => branches.iter_mut().for_each(normalize),
            ("items" | "additionalProperties" | "not", inner) => normalize(inner),
            ("required", Value::Array(names)) => {
                names.iter_mut().filter(|name| name.is_null()).for_each(|name| *name = "".into());
            }
            _ => {}
        }
    }
}

/// The server drops null, most zero values, and the keywords that it does not know.
fn is_kept(keyword: &str, value: &Value) -> bool {
    match keyword {
        _ if value.is_null() => false,
        "type" | "pattern" => value != "",
        "format" => value != "" && value != "int-or-string",
        "nullable" | "uniqueItems" | "exclusiveMinimum" | "exclusiveMaximum" => value != false,
        "allOf" | "anyOf" | "oneOf" | "enum" | "required" => value.as_array().is_none_or(|list| !list.is_empty()),
        "$ref" | "description" | "default" | "properties" | "items" | "additionalProperties" | "not" => true,
        "minimum" | "maximum" | "multipleOf" => true,
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => true,
        _ => keyword.starts_with("x-kubernetes-") && value != false,
    }
}
