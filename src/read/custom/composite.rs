//! Turns a Crossplane CompositeResourceDefinition into the CRDs that Crossplane would make from it.
//!
//! The fields are those of Crossplane 1 and 2 together, since a definition does not say which one serves it.

use serde_json::{Map, Value, json};

use super::pieces::{list, object, text_map, texts};

pub(crate) const KIND: &str = "CompositeResourceDefinition";
/// A composite's name goes into label values.
const LONGEST_NAME: u64 = 63;

/// Where a kind has Crossplane's own fields, and which.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Directly in `spec`.
    LegacyComposite,
    Claim,
    /// Under `spec.crossplane`.
    Composite {
        is_namespaced: bool,
    },
}

/// The composite's CRD, and the claim's if there is one.
pub(crate) fn definitions(xrd: &Value) -> Vec<Value> {
    let spec = &xrd["spec"];
    let default_scope =
        if xrd["apiVersion"] == "apiextensions.crossplane.io/v1" { "LegacyCluster" } else { "Namespaced" };
    let role = match spec["scope"].as_str().unwrap_or(default_scope) {
        "LegacyCluster" => Role::LegacyComposite,
        scope => Role::Composite { is_namespaced: scope == "Namespaced" },
    };
    let has_claim = role == Role::LegacyComposite && spec["claimNames"].is_object();
    let claim = has_claim.then(|| definition(xrd, &spec["claimNames"], Role::Claim));
    [definition(xrd, &spec["names"], role)].into_iter().chain(claim).collect()
}

fn definition(xrd: &Value, names: &Value, role: Role) -> Value {
    let is_namespaced = matches!(role, Role::Claim | Role::Composite { is_namespaced: true });
    let version = |written: &Value| {
        let mut version = kept(written, &["name", "served", "deprecated", "deprecationWarning"]);
        let schema = root_schema(&written["schema"]["openAPIV3Schema"], &xrd["spec"], role);
        version["schema"] = json!({"openAPIV3Schema": schema});
        version["subresources"] = json!({"status": {}});
        version
    };
    let versions: Value = xrd["spec"]["versions"].as_array().into_iter().flatten().map(version).collect();
    let scope = if is_namespaced { "Namespaced" } else { "Cluster" };
    json!({
        "metadata": {"name": xrd["metadata"]["name"]},
        "spec": {"group": xrd["spec"]["group"], "names": names, "scope": scope, "versions": versions},
    })
}

fn kept(written: &Value, keys: &[&str]) -> Value {
    keys.iter().filter_map(|key| Some((*key, written.get(key)?.clone()))).collect()
}

/// Crossplane takes only parts of the author's schema.
fn root_schema(written: &Value, xrd_spec: &Value, role: Role) -> Value {
    const TAKEN: [&str; 5] =
        ["description", "required", "oneOf", "x-kubernetes-validations", "x-kubernetes-preserve-unknown-fields"];
    let with_fields = |name: &str, added: Value| {
        let written = &written["properties"][name];
        let fields = [&written["properties"], &added].into_iter().filter_map(Value::as_object).flatten();
        let mut schema = kept(written, &TAKEN);
        schema["type"] = "object".into();
        schema["properties"] = fields.map(|(name, field)| (name.clone(), field.clone())).collect::<Map<_, _>>().into();
        schema
    };
    let stated = written.pointer("/properties/metadata/properties/name/maxLength").and_then(Value::as_u64);
    let name = json!({"type": "string", "maxLength": stated.unwrap_or(LONGEST_NAME).min(LONGEST_NAME)});
    let mut root = object(
        json!({
            "metadata": object(json!({"name": name}), &[]),
            "spec": with_fields("spec", spec_fields(xrd_spec, role)),
            "status": with_fields("status", status_fields()),
        }),
        &["spec"],
    );
    root["description"] = written["description"].clone();
    root
}

fn spec_fields(xrd_spec: &Value, role: Role) -> Value {
    let choice = |values: [&str; 2], default: &Value| json!({"type": "string", "enum": values, "default": default});
    let (by_name, by_labels) = (texts(&["name"], &[]), object(json!({"matchLabels": text_map()}), &["matchLabels"]));
    let update_policy = if role == Role::Claim { &Value::Null } else { &xrd_spec["defaultCompositionUpdatePolicy"] };
    let mut fields = json!({
        "compositionRef": by_name,
        "compositionSelector": by_labels,
        "compositionRevisionRef": by_name,
        "compositionRevisionSelector": by_labels,
        "compositionUpdatePolicy": choice(["Automatic", "Manual"], update_policy),
    });
    let references = |optional: &[&str]| list(texts(&["apiVersion", "kind"], optional));
    let secret_metadata =
        object(json!({"labels": text_map(), "annotations": text_map(), "type": {"type": "string"}}), &[]);
    let mut config = texts(&[], &["name"]);
    config["default"] = json!({"name": "default"});
    let published =
        object(json!({"name": {"type": "string"}, "configRef": config, "metadata": secret_metadata}), &["name"]);
    match role {
        Role::Composite { is_namespaced } => {
            fields["resourceRefs"] = references(if is_namespaced { &["name"] } else { &["name", "namespace"] });
            return json!({"crossplane": object(fields, &[])});
        }
        Role::LegacyComposite => {
            fields["resourceRefs"] = references(&["name", "namespace"]);
            fields["environmentConfigRefs"] = references(&["name"]);
            fields["claimRef"] = texts(&["apiVersion", "kind", "namespace", "name"], &[]);
            fields["writeConnectionSecretToRef"] = texts(&["name", "namespace"], &[]);
        }
        Role::Claim => {
            fields["compositeDeletePolicy"] =
                choice(["Background", "Foreground"], &xrd_spec["defaultCompositeDeletePolicy"]);
            fields["resourceRef"] = texts(&["apiVersion", "kind", "name"], &[]);
            fields["writeConnectionSecretToRef"] = by_name;
        }
    }
    fields["publishConnectionDetailsTo"] = published;
    fields
}

/// A create discards the status, so only the names in it matter.
fn status_fields() -> Value {
    let mut condition = texts(&[], &["type", "status", "reason", "message", "lastTransitionTime"]);
    condition["properties"]["observedGeneration"] = json!({"type": "integer"});
    json!({
        "conditions": list(condition),
        "connectionDetails": texts(&[], &["lastPublishedTime"]),
        "claimConditionTypes": list(json!({"type": "string"})),
    })
}
