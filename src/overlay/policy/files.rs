//! The objects in the files of `--policy`, and the expressions in them.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use super::metadata;
use crate::cel::{Expression, Undefined};
use crate::error::Result;
use crate::overlay::item::Location;
use crate::read::manifests;
use crate::source::Document;
use crate::suggest::hint;

pub(super) const POLICY: &str = "ValidatingAdmissionPolicy";
pub(super) const BINDING: &str = "ValidatingAdmissionPolicyBinding";
const GROUP: &str = "admissionregistration.k8s.io";
const KINDS_OF_GROUP: [&str; 6] = [
    POLICY,
    BINDING,
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
    "MutatingWebhookConfiguration",
];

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
            let found =
                Found { value, location: Location { file: Arc::clone(&file), line: place.line }, text: &document.text };
            found.check_type()?;
            all.push(found);
        }
    }
    Ok(all)
}

pub(super) fn is_admission_kind(object: &Value, kind: &str) -> bool {
    let version = object["apiVersion"].as_str().and_then(|written| written.strip_prefix(GROUP));
    object["kind"] == kind && matches!(version, Some("/v1" | "/v1beta1" | "/v1alpha1"))
}

pub(super) fn parse<T: DeserializeOwned>(
    value: &Value,
) -> std::result::Result<T, serde_path_to_error::Error<serde_json::Error>> {
    serde_path_to_error::deserialize(without_nulls(value))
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
        is_admission_kind(&self.value, kind)
    }

    /// Other objects are passed over, so a policy with a misspelt `kind` or `apiVersion` would be too.
    fn check_type(&self) -> Result<()> {
        let [api_version, kind] = ["apiVersion", "kind"].map(|field| self.value[field].as_str().unwrap_or_default());
        let is_near =
            |known: &&str| strsim::osa_distance(&format!("{kind:.50}").to_lowercase(), &known.to_lowercase()) <= 3;
        match KINDS_OF_GROUP.into_iter().find(|known| *known == kind).or(KINDS_OF_GROUP.into_iter().find(is_near)) {
            Some(known) if self.is_a(known) => Ok(()),
            Some(known) if known == kind => {
                Err(self.location_of("apiVersion").error(format!("the apiVersion of a {kind} is {GROUP}/v1")))
            }
            None if !api_version.starts_with(GROUP) => Ok(()),
            _ => Err(self
                .location_of("kind:")
                .error(format!("{GROUP} has no kind `{kind}`{}", hint(kind, KINDS_OF_GROUP)))),
        }
    }

    /// Such as "the policy `no-latest`".
    pub(super) fn title(&self) -> String {
        let noun = if self.is_a(POLICY) { "policy" } else { "binding" };
        format!("the {noun} `{}`", metadata(&self.value, "name"))
    }

    pub(super) fn spec<T: DeserializeOwned>(&self) -> Result<T> {
        parse(&self.value["spec"]).map_err(|error| {
            let last_key =
                error.path().iter().rfind(|step| matches!(step, Segment::Map { .. })).map(|key| format!("{key}:"));
            self.location_of(&last_key.unwrap_or_default()).error(format!("{}: {}", self.title(), error.inner()))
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
        let at_expression = |cause: &str| self.location_of(text).error(format!("{}: {}", self.title(), cause));
        let tree = match expression.tree() {
            Ok(tree) => tree,
            Err(error) if error.is_past_a_limit() => {
                warnings.push(at_expression(&format!("an expression is {error}; it checks nothing")).to_string());
                return Ok(Expression::unknown());
            }
            Err(error) => return Err(at_expression(&error.to_string())),
        };
        let mut names = vec!["object", "oldObject", "request", "namespaceObject", "authorizer", "variables"];
        names.extend(has_params.then_some("params"));
        for undefined in tree.undefined_names(&names) {
            match undefined {
                Undefined::Variable(name, _) if name == "params" => {
                    return Err(at_expression("it reads `params`, but has no `paramKind`"));
                }
                Undefined::Variable(..) => return Err(at_expression(&undefined.to_string())),
                Undefined::Function(_) if tree.mentions("authorizer") => {}
                Undefined::Function(_) => {
                    warnings.push(at_expression(&format!("{undefined}; that part checks nothing")).to_string())
                }
            }
        }
        match tree.fields_of("variables").into_iter().find(|name| !variables.contains(&&***name)) {
            Some(name) => Err(at_expression(&format!(
                "no earlier entry of `variables` is named `{name}`{}",
                hint(name, variables.iter().copied())
            ))),
            None => Ok(expression),
        }
    }
}
