//! The values that have a syntax of their own, each explained as a rule with examples.

use serde_json::{Value, json};

use super::outline::{Author, Examples, Rule};
use crate::lower::restrictions::Form;

pub(super) fn rule_of(form: Form) -> Rule {
    let (id, explanation, fails, passes) = match form {
        Form::Quantity => (
            "quantity",
            "; its suffix is m for thousandths, k M G T P E for powers of 1000, or Ki Mi Gi Ti Pi Ei for powers of 1024",
            json!(["1GB", "512mi"]),
            json!(["256Mi", "500m", 1.5]),
        ),
        Form::IntOrString => (
            "int-or-string",
            "; a number goes without quotes, and a name or a percentage is text",
            json!([1.5]),
            json!([80, "http", "25%"]),
        ),
        Form::Time => (
            "time",
            "; it needs its zone",
            json!(["2030-01-31", "2030-01-31T12:00:00"]),
            json!(["2030-01-31T12:00:00Z", "2030-01-31T13:00:00+01:00"]),
        ),
        Form::MicroTime => ("micro-time", "", json!(["2030-01-31T12:00:00Z"]), json!(["2030-01-31T12:00:00.000000Z"])),
        Form::Base64 => ("base64", "", json!(["hello", "aGVsbG8"]), json!(["aGVsbG8="])),
    };
    let items = |list: Value| list.as_array().cloned().unwrap_or_default();
    Rule {
        id: id.to_owned(),
        author: Author::Form,
        text: format!(" must be {}{explanation}", form.message()),
        examples: Examples { fails: items(fails), passes: items(passes), beside: None },
        ..Rule::default()
    }
}
