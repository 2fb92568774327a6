//! One shape's own keywords, without its children.

use serde_json::{Value, json};

use super::conditions::{self, Members, merge_into, object};
use super::messages;
use crate::lower::checks::Check;
use crate::lower::report::Demand;
use crate::lower::shape::{Allowed, Extra, Shape};
use crate::model::types::Types;

const QUOTE_IT: &str = "text, so put a number, true or false in quotes";

/// `guard` is the conditional schema of a guarded shape.
pub(super) fn standard(shape: &Shape, guard: Option<Members>) -> Members {
    let mut keywords = beyond(shape, &Shape::default(), guard);
    keywords.extend(shape.notes.default.clone().map(|default| ("default".to_owned(), default)));
    keywords.extend(shape.notes.deprecated.as_ref().map(|_| ("deprecated".to_owned(), true.into())));
    keywords
}

/// What the shape demands and `said` does not.
pub(super) fn beyond(shape: &Shape, said: &Shape, guard: Option<Members>) -> Members {
    let own = if shape.allowed == said.allowed { &Allowed::Anything } else { &shape.allowed };
    let (mut keywords, last_check) = allowed(own);
    if shape.takes_byte_list && !said.takes_byte_list {
        keywords.insert("items".into(), json!({"type": ["integer", "null"], "minimum": 0, "maximum": 255}));
    }
    let required: Vec<&&str> = shape.required.iter().filter(|name| !said.required.contains(name)).collect();
    if !required.is_empty() {
        keywords.insert("required".into(), json!(required));
    }
    let simple = shape.checks.simple.iter().filter(|cond| !said.checks.simple.contains(cond));
    keywords.extend(simple.flat_map(conditions::keywords));
    let is_new = |check: &&Check| !said.checks.explained.iter().any(|other| other.says_the_same_as(check));
    let demands: Vec<&Demand> = shape.checks.explained.iter().filter(is_new).flat_map(|check| &check.demands).collect();
    let sure_fields = if shape.is_struct { &shape.required[..] } else { &[] };
    let checks = messages::keywords(&demands, sure_fields, last_check.or(guard));
    keywords.extend(if let Allowed::Text(types) = own { with_quoting(*types, checks) } else { checks });
    let extras = shape.extras.iter().filter(|extra| !said.extras.contains(extra));
    extras.for_each(|extra| add_schema(&mut keywords, schema_of(extra)));
    keywords
}

/// In place of `type`, after which kubeconform would say nothing more.
fn with_quoting(types: Types, checks: Members) -> Members {
    let mut keywords = object([("if", json!({"type": types.to_keyword()})), ("else", json!({"const": QUOTE_IT}))]);
    keywords.extend((!checks.is_empty()).then(|| ("then".to_owned(), checks.into())));
    keywords
}

/// `type` or `enum`. An enum that also takes "unset" is returned apart, to end the chain of checks.
fn allowed(allowed: &Allowed) -> (Members, Option<Members>) {
    match allowed {
        Allowed::Anything | Allowed::Text(_) => (Members::new(), None),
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
    messages::add_to_all(keywords, apart);
}
