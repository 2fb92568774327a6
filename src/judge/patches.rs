//! An overlay's raw JSON Schema, run by a validator.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value as Json;

use super::fault::Step;

/// Each is compiled when it is first needed, and known by its address.
#[derive(Default)]
pub(super) struct Patches(Mutex<HashMap<usize, Option<Arc<Validator>>>>);

impl Patches {
    /// Each with its path from the value.
    pub(super) fn breaches(&self, patch: &Json, json: &Json) -> Vec<(Vec<Step>, String)> {
        let compile = || jsonschema::draft7::new(patch).ok().map(Arc::new);
        let address = std::ptr::from_ref(patch).addr();
        let validator =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(address).or_insert_with(compile).clone();
        let Some(validator) = validator.filter(|validator| !validator.is_valid(json)) else { return Vec::new() };
        validator.iter_errors(json).map(|error| (path(error.instance_path().as_str(), json), words(&error))).collect()
    }
}

fn path(pointer: &str, mut json: &Json) -> Vec<Step> {
    let step = |part: &str| match part.parse().ok().filter(|_| json.is_array()) {
        Some(index) => {
            json = &json[index];
            Step::Item(index)
        }
        None => {
            let name = part.replace("~1", "/").replace("~0", "~");
            json = &json[&name];
            Step::Field(name)
        }
    };
    pointer.split('/').skip(1).map(step).collect()
}

/// A patch words its message as a constant that no value is.
fn words(error: &ValidationError) -> String {
    match error.kind() {
        ValidationErrorKind::Constant { expected_value } if let Some(wanted) = expected_value.as_str() => {
            format!("must be {wanted}")
        }
        _ => format!("{:.300}", error.masked_with("the value").to_string()),
    }
}
