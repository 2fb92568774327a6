//! One shape's own keywords, without its children.

use serde_json::{Value, json};

use super::conditions::{self, Members, merge_into, object};
use super::messages;
use crate::lower::shape::{Allowed, Extra, Shape};

/// `guard` is the conditional schema of a guarded shape.
pub(super) fn standard(shape: &Shape, guard: Option<Members>) -> Members {
    let (mut keywords, enum_check) = allowed(&shape.allowed);
    if shape.takes_byte_list {
        keywords.insert("items".into(), json!({"type": ["integer", "null"], "minimum": 0, "maximum": 255}));
    }
    if !shape.required.is_empty() {
        keywords.insert("required".into(), json!(shape.required));
    }
    let of_keys = messages::keywords(&shape.key_checks, false, None);
    if !of_keys.is_empty() {
        keywords.insert("propertyNames".into(), of_keys.into());
    }
    keywords.extend(messages::keywords(&shape.checks, shape.is_struct, enum_check.or(guard)));
    shape.extras.iter().for_each(|extra| add_schema(&mut keywords, schema_of(extra)));
    keywords.extend(shape.notes.default.clone().map(|default| ("default".to_owned(), default)));
    keywords.extend(shape.notes.deprecated.as_ref().map(|_| ("deprecated".to_owned(), true.into())));
    keywords
}

/// `type` or `enum`. An enum that also takes "unset" is returned apart, to end the chain of checks.
fn allowed(allowed: &Allowed) -> (Members, Option<Members>) {
    match allowed {
        Allowed::Anything => (Members::new(), None),
        Allowed::Types(types) => (object([("type", types.to_keyword())]), None),
        Allowed::Choices { types: None, choices } => (object([("enum", json!(choices))]), None),
        Allowed::Choices { types: Some(types), choices } => {
            (object([("type", types.to_keyword()), ("enum", json!(choices))]), None)
        }
        Allowed::ChoicesOrUnset { choices, is_unset } => {
            // Completion does not look into `else`, and would offer "" and null if they were in the enum.
            let listed: Vec<&Value> = choices.iter().filter(|value| !value.is_null()).collect();
            let offer =
                if listed.is_empty() { Members::new() } else { object([("anyOf", json!([{"enum": listed}, {}]))]) };
            (offer, Some(object([("if", conditions::schema(is_unset)), ("else", json!({"enum": choices}))])))
        }
    }
}

fn schema_of(extra: &Extra) -> Members {
    match extra {
        Extra::NullOnly(message) => object([("if", json!({"type": "null"})), ("else", json!({"const": message}))]),
        Extra::Patch(patch) => Members::clone(patch),
    }
}

/// Beside the others where that changes the meaning of neither, and else under `allOf`.
fn add_schema(keywords: &mut Members, schema: Members) {
    const WRITTEN_LATER: [&str; 6] =
        ["properties", "patternProperties", "additionalProperties", "items", "additionalItems", "description"];
    let would_repeat = WRITTEN_LATER.iter().any(|keyword| schema.contains_key(*keyword));
    let apart = if would_repeat { Some(schema) } else { merge_into(keywords, schema) };
    if let Some(apart) = apart
        && let Value::Array(all) = keywords.entry("allOf").or_insert(json!([]))
    {
        all.push(apart.into());
    }
}
