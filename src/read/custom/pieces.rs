//! Pieces of schema for the CRDs that a controller would generate.

use serde_json::{Value, json};

pub(super) fn object(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required})
}

/// An object whose fields are all text.
pub(super) fn texts(required: &[&str], optional: &[&str]) -> Value {
    object(required.iter().chain(optional).map(|name| (*name, json!({"type": "string"}))).collect(), required)
}

pub(super) fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

pub(super) fn text_map() -> Value {
    json!({"type": "object", "additionalProperties": {"type": "string"}})
}
