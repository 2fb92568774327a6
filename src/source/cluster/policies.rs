//! Reads a cluster's admission policies, with all that their verdicts depend on.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{FILE_PREFIX, get_all, or_warn};
use crate::error::{Error, Result};
use crate::source::Document;

const GROUP: &str = "admissionregistration.k8s.io";

/// Nothing, if no policy is bound.
pub(crate) fn load(context: Option<&str>) -> Result<Vec<Document>> {
    let list = |resource: &str| get_all(context, resource, None);
    let policies = list(&format!("validatingadmissionpolicies.{GROUP}"))?;
    let bindings = list(&format!("validatingadmissionpolicybindings.{GROUP}"))?;
    let mut objects = Vec::new();
    for policy in policies {
        let own: Vec<&Value> =
            bindings.iter().filter(|binding| binding["spec"]["policyName"] == policy["metadata"]["name"]).collect();
        let left_out = format!("the policy {} is left out", policy["metadata"]["name"]);
        if let Some(params) = or_warn(params_of(context, &policy, &own), &left_out).filter(|_| !own.is_empty()) {
            objects.extend(own.into_iter().cloned().chain(params).chain([policy]));
        }
    }
    if objects.is_empty() {
        return Ok(Vec::new());
    }
    let mut surroundings = vec!["namespaces".to_owned(), "limitranges".to_owned()];
    if serves_mutating_policies(context) {
        surroundings.extend(["policies", "policybindings"].map(|end| format!("mutatingadmission{end}.{GROUP}")));
    }
    for resource in surroundings {
        objects.extend(or_warn(list(&resource), "the policies run without them").unwrap_or_default());
    }
    let mut seen = BTreeSet::new();
    objects.retain(|object| seen.insert(object.to_string()));
    let text = format!("{:#}", json!({"apiVersion": "v1", "kind": "List", "items": objects}));
    Ok(vec![Document::named(format!("{FILE_PREFIX}policies"), text.into())?])
}

fn params_of(context: Option<&str>, policy: &Value, bindings: &[&Value]) -> Result<Vec<Value>> {
    let Some(kind) = policy["spec"].get("paramKind") else { return Ok(Vec::new()) };
    let references = bindings.iter().filter_map(|binding| binding["spec"].get("paramRef"));
    let names: BTreeSet<Option<&str>> = references.map(|reference| reference["name"].as_str()).collect();
    let lists = names.into_iter().map(|name| get_all(context, &resource_of(kind)?, name));
    Ok(lists.collect::<Result<Vec<_>>>()?.concat())
}

/// `ConfigMap.v1.`, as kubectl takes a kind.
fn resource_of(param_kind: &Value) -> Result<String> {
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| param_kind[key].as_str().unwrap_or_default());
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    match kind.starts_with(|first: char| first.is_ascii_alphabetic()) {
        true => Ok(format!("{kind}.{version}.{group}")),
        false => Err(Error::new(format!("`{kind}` is not a kind")).in_file(format!("{FILE_PREFIX}policies"))),
    }
}

fn serves_mutating_policies(context: Option<&str>) -> bool {
    let listed = super::kubectl(context, &["api-resources", &format!("--api-group={GROUP}"), "--output=name"]);
    let wanted = format!("mutatingadmissionpolicies.{GROUP}");
    listed.is_ok_and(|names| names.split(u8::is_ascii_whitespace).any(|name| name == wanted.as_bytes()))
}
