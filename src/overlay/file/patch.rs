//! An overlay's `patch`: raw JSON Schema, for what its other keywords cannot say.

use std::fmt;
use std::sync::OnceLock;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::field_path::Step;
use crate::model::constraint::Constraint;

#[derive(Debug, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct Patch {
    pub keywords: Map<String, Value>,
    compiled: OnceLock<Result<Validator, String>>,
}

impl TryFrom<Value> for Patch {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let Value::Object(keywords) = value else { return Err("`patch` takes a map of JSON Schema keywords") };
        Ok(Self { keywords, compiled: OnceLock::new() })
    }
}

impl Patch {
    /// One bad keyword would make a validator refuse, or skip, every file that holds it.
    pub(crate) fn compiled(&self) -> Result<&Validator, &String> {
        let compile = || match Value::Object(self.keywords.clone()) {
            schema if has_reference(&schema) => {
                Err("a `patch` cannot use $ref, since it is copied into many files".into())
            }
            schema => {
                jsonschema::draft7::new(&schema).map_err(|error| format!("the `patch` is not valid draft-07: {error}"))
            }
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    /// What is wrong with a value, each with its path from there.
    pub(crate) fn errors(&self, value: &Value) -> Vec<(Vec<Step>, String)> {
        let Some(validator) = self.compiled().ok().filter(|validator| !validator.is_valid(value)) else {
            return Vec::new();
        };
        validator
            .iter_errors(value)
            .map(|error| (path(error.instance_path().as_str(), value), in_words(&error)))
            .collect()
    }
}

/// The words that follow "must be": the sentence that it makes validators print, if it has one.
impl fmt::Display for Patch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn sentence(schema: &Map<String, Value>) -> Option<&str> {
            let own = schema.get("const").and_then(Value::as_str).filter(|text| text.contains(' '));
            let inner = schema.iter().filter(|(keyword, _)| !["if", "not"].contains(&keyword.as_str()));
            own.or_else(|| inner.filter_map(|(_, inner)| inner.as_object()).find_map(sentence))
        }
        let demands =
            || Constraint::read_all(&self.keywords).iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        formatter.write_str(&sentence(&self.keywords).map_or_else(demands, str::to_owned))
    }
}

fn has_reference(schema: &Value) -> bool {
    match schema {
        Value::Object(keywords) => schema["$ref"].is_string() || keywords.values().any(has_reference),
        Value::Array(schemas) => schemas.iter().any(has_reference),
        _ => false,
    }
}

fn path(pointer: &str, mut value: &Value) -> Vec<Step> {
    let step = |part: &str| match part.parse().ok().filter(|_| value.is_array()) {
        Some(index) => {
            value = &value[index];
            Step::Item(index)
        }
        None => {
            let name = part.replace("~1", "/").replace("~0", "~");
            value = &value[&name];
            Step::Field(name)
        }
    };
    pointer.split('/').skip(1).map(step).collect()
}

/// A patch words its message as a constant that no value is.
fn in_words(error: &ValidationError) -> String {
    let sentence = match error.kind() {
        ValidationErrorKind::Constant { expected_value } => expected_value.as_str(),
        _ => None,
    };
    sentence.map_or_else(
        || format!("{:.300}", error.masked_with("the value").to_string()),
        |wanted| format!("must be {wanted}"),
    )
}
