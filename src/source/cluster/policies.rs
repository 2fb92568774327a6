//! A cluster's admission policies, with their bindings and parameters.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::get_all;
use crate::error::{Error, Result};
use crate::source::Document;

const GROUP: &str = "admissionregistration.k8s.io";

/// Nothing, if no policy is bound.
pub(crate) fn load(context: Option<&str>) -> Result<Vec<Document>> {
    let mut policies = get_all(context, &format!("validatingadmissionpolicies.{GROUP}"), None)?;
    let bindings = get_all(context, &format!("validatingadmissionpolicybindings.{GROUP}"), None)?;
    let bindings_of = |policy: &Value| -> Vec<&Value> {
        bindings.iter().filter(|binding| binding["spec"]["policyName"] == policy["metadata"]["name"]).collect()
    };
    // Unlike one in a file, a cluster's policy does nothing without a binding.
    policies.retain(|policy| !bindings_of(policy).is_empty());
    let mut wanted = BTreeSet::new();
    for policy in policies.iter().filter(|policy| policy["spec"]["paramKind"].is_object()) {
        let references = bindings_of(policy).into_iter().filter_map(|binding| binding["spec"].get("paramRef"));
        let resource = resource_of(&policy["spec"]["paramKind"])?;
        wanted.extend(references.map(|reference| (resource.clone(), reference["name"].as_str())));
    }
    let mut objects: Vec<Value> = policies.iter().flat_map(bindings_of).cloned().collect();
    for (resource, name) in wanted {
        objects.extend(get_all(context, &resource, name)?);
    }
    let document = |items: Vec<Value>| {
        Document::named(
            "cluster:policies",
            format!("{:#}", json!({"apiVersion": "v1", "kind": "List", "items": items})).into(),
        )
    };
    if policies.is_empty() { Ok(Vec::new()) } else { Ok(vec![document([policies, objects].concat())?]) }
}

/// `ConfigMap.v1.`, as kubectl takes a kind.
fn resource_of(param_kind: &Value) -> Result<String> {
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| param_kind[key].as_str().unwrap_or_default());
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    match kind.starts_with(|first: char| first.is_ascii_alphabetic()) {
        true => Ok(format!("{kind}.{version}.{group}")),
        false => Err(Error::new(format!("`{}` is not a kind", kind)).in_file("cluster:policies")),
    }
}
