//! The objects in the files of `--policy`, and the expressions in them.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::cel::{Expression, Undefined};
use crate::error::Result;
use crate::overlay::item::Location;
use crate::read::manifests;
use crate::source::Document;
use crate::suggest::hint;

pub(super) struct Found<'d> {
    pub value: Value,
    pub location: Location,
    text: &'d str,
}

pub(super) fn objects(documents: &[Document]) -> Result<Vec<Found<'_>>> {
    let mut all = Vec::new();
    for document in documents {
        let file: Arc<str> = document.name.as_str().into();
        for object in manifests::objects(document) {
            let manifests::Object { value, place } = object?;
            all.push(Found {
                value,
                location: Location { file: Arc::clone(&file), line: place.line },
                text: &document.text,
            });
        }
    }
    Ok(all)
}

/// To the server, a null is the same as nothing.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| (name, without_nulls(value)))
            .collect(),
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        other => other.clone(),
    }
}

impl Found<'_> {
    pub(super) fn is_a(&self, kind: &str) -> bool {
        self.value["kind"] == kind
            && self.value["apiVersion"]
                .as_str()
                .is_some_and(|version| version.starts_with("admissionregistration.k8s.io/"))
    }

    pub(super) fn metadata(&self, field: &str) -> &str {
        self.value["metadata"][field].as_str().unwrap_or_default()
    }

    /// Such as "the policy `no-latest`".
    pub(super) fn title(&self) -> String {
        let noun = if self.is_a("ValidatingAdmissionPolicy") { "policy" } else { "binding" };
        format!("the {noun} `{}`", self.metadata("name"))
    }

    pub(super) fn spec<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_value(without_nulls(&self.value["spec"])).map_err(|cause| {
            let cause = cause.to_string();
            let culprit = cause.split('`').nth(1).filter(|_| cause.starts_with("unknown")).unwrap_or_default();
            self.location_of(culprit).error(format!("{}: {}", self.title(), cause))
        })
    }

    /// The first line of the object that holds the start of this text, or else its first line.
    pub(super) fn location_of(&self, text: &str) -> Location {
        let start: String =
            text.trim_start().chars().take_while(|letter| !"\n\"'\\".contains(*letter)).take(40).collect();
        let mut lines = (1..).zip(self.text.lines()).skip(self.location.line.saturating_sub(1) as usize);
        let line =
            lines.find(|(_, line)| !start.is_empty() && line.contains(start.trim_end())).map(|(number, _)| number);
        Location { line: line.unwrap_or(self.location.line), ..self.location.clone() }
    }

    /// `variables` are the policy's own that it may read. A function that we lack is only a warning, since a newer
    /// server may have it.
    pub(super) fn expression(
        &self,
        text: &str,
        has_params: bool,
        variables: &[&str],
        warnings: &mut Vec<String>,
    ) -> Result<Expression> {
        let expression = Expression::new(text.trim().to_owned());
        let fault = |cause: &str| self.location_of(text).error(format!("{}: {}", self.title(), cause));
        let tree = expression.tree().map_err(|error| fault(&error.to_string()))?;
        let mut names = vec!["object", "oldObject", "request", "namespaceObject", "authorizer", "variables"];
        names.extend(has_params.then_some("params"));
        for undefined in tree.undefined_names(&names) {
            match undefined {
                Undefined::Variable(name, _) if name == "params" => {
                    return Err(fault("it reads `params`, but has no `paramKind`"));
                }
                Undefined::Variable(..) => return Err(fault(&undefined.to_string())),
                Undefined::Function(_) if tree.mentions("authorizer") => {}
                Undefined::Function(_) => {
                    warnings.push(fault(&format!("{undefined}; that part checks nothing")).to_string())
                }
            }
        }
        match tree.fields_of("variables").into_iter().find(|name| !variables.contains(&&***name)) {
            Some(name) => Err(fault(&format!(
                "no earlier entry of `variables` is named `{name}`{}",
                hint(name, variables.iter().copied())
            ))),
            None => Ok(expression),
        }
    }
}
