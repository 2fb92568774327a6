//! Writes CRDs, and keeps them on a server while they are tested.

use anyhow::Result;
use regex::Regex;
use serde_json::{Value, json};

use super::wait_until;
use crate::oracle::{Oracle, Verdict};
use crate::schema::{Kind, RULES};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/// A namespaced kind with the one version `v1`.
pub(crate) fn definition(group: &str, kind: &str, schema: &Value) -> Value {
    let plural = kind.to_lowercase() + "s";
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {"group": group, "scope": "Namespaced", "names": {"plural": plural, "kind": kind}, "versions": [version]},
    })
}

/// Takes out the rules that the server does not compile, or finds too costly.
pub(crate) fn without_refused_rules(oracle: &Oracle, mut definition: Value) -> Result<Value> {
    let step = Regex::new(r"properties\[([^\]]+)\]|items|additionalProperties")?;
    // Where the rules cost too much together, the server names only the dearest few.
    while let Verdict::Reject(causes) = oracle.ask(&definition)? {
        let mut remove_rules = |place: &str| {
            let steps: String = step.find_iter(place).map(|step| format!("/{}", step.as_str())).collect();
            let pointer =
                format!("/spec/versions/0/schema/openAPIV3Schema{}", steps.replace('[', "/").replace(']', ""));
            definition.pointer_mut(&pointer)?.as_object_mut()?.shift_remove(RULES)
        };
        if causes.iter().filter_map(|cause| remove_rules(cause.field.split_once(RULES)?.0)).count() == 0 {
            break;
        }
    }
    Ok(definition)
}

/// A CRD on a server, for as long as the value lives.
pub(crate) struct Installed<'a> {
    oracle: &'a Oracle,
    definition: &'a Value,
}

impl<'a> Installed<'a> {
    /// The inner error is the server's reason to refuse the CRD. One that it already has is never replaced.
    pub(crate) fn new(oracle: &'a Oracle, definition: &'a Value) -> Result<Result<Self, String>> {
        let mut sent = definition.clone();
        // There is no webhook here to convert between versions.
        sent["spec"]["conversion"] = Value::Null;
        let (status, answer) = oracle.request("POST", DEFINITIONS, Some(&sent))?;
        if status != 201 {
            return Ok(Err(answer["message"].as_str().unwrap_or_default().to_owned()));
        }
        let installed = Self { oracle, definition };
        for kind in installed.kinds() {
            let is_served = || Ok(!matches!(oracle.ask(&kind.bare())?, Verdict::Unknown(_)));
            wait_until(&format!("serve {}", kind.name), is_served)?;
        }
        Ok(Ok(installed))
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind<'a>> {
        Kind::all_in(self.definition).into_iter()
    }
}

impl Drop for Installed<'_> {
    fn drop(&mut self) {
        let name = self.definition["metadata"]["name"].as_str().unwrap_or_default();
        if let Err(error) = self.oracle.request("DELETE", &format!("{DEFINITIONS}/{name}"), None) {
            eprintln!("{name} is left on the server: {error:#}");
        }
    }
}
