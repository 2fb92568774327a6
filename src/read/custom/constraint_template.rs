//! Turns a Gatekeeper ConstraintTemplate into the CRD that Gatekeeper would make from it.
//!
//! The template gives only the kind's name and the schema of `spec.parameters`. The rest is the same for every constraint.

use serde_json::{Value, json};

use super::pieces::{list, object, text_map, texts};

pub(crate) const KIND: &str = "ConstraintTemplate";
pub(crate) const CONSTRAINTS_GROUP: &str = "constraints.gatekeeper.sh";
const SERVED_VERSIONS: [&str; 2] = ["v1beta1", "v1alpha1"];
/// A constraint's name goes into label values.
const LONGEST_NAME: u64 = 63;

/// Other projects have a kind of the same name.
pub(super) fn is_gatekeepers(template: &Value) -> bool {
    template["apiVersion"].as_str().is_some_and(|version| version.starts_with("templates.gatekeeper.sh/"))
}

/// A patch of a template may well name the kind or hold the policy, but seldom does both.
pub(super) fn is_whole(template: &Value) -> bool {
    !template["spec"]["crd"]["spec"]["names"]["kind"].is_null() && !template["spec"]["targets"].is_null()
}

pub(super) fn definition(template: &Value) -> Value {
    let written = &template["spec"]["crd"]["spec"]["names"];
    let plural = written["kind"].as_str().map(str::to_lowercase);
    let names = json!({"kind": written["kind"], "plural": plural, "shortNames": written["shortNames"]});
    let schema = json!({"openAPIV3Schema": root_schema(template)});
    let version = |name| json!({"name": name, "served": true, "schema": schema, "subresources": {"status": {}}});
    let versions = SERVED_VERSIONS.map(version);
    json!({
        "metadata": {"name": template["metadata"]["name"]},
        "spec": {"group": CONSTRAINTS_GROUP, "names": names, "scope": "Cluster", "versions": versions},
    })
}

fn root_schema(template: &Value) -> Value {
    let scoped_action =
        object(json!({"action": {"type": "string"}, "enforcementPoints": list(texts(&[], &["name"]))}), &[]);
    let fields = json!({
        "match": match_schema(),
        // Gatekeeper's webhook knows the four, but a flag lets others pass. So there is no enum.
        "enforcementAction": {"type": "string", "default": "deny", "description": "deny, dryrun, warn or scoped."},
        "scopedEnforcementActions": list(scoped_action),
        // A null is no field, so a template without a schema takes no parameters.
        "parameters": parameters_schema(template),
    });
    let name = json!({"type": "string", "maxLength": LONGEST_NAME});
    let status = json!({"x-kubernetes-preserve-unknown-fields": true});
    let metadata = object(json!({"name": name}), &[]);
    let mut root = object(json!({"metadata": metadata, "spec": object(fields, &[]), "status": status}), &[]);
    // Gatekeeper's own library describes each template in this annotation.
    root["description"] = template["metadata"]["annotations"]["description"].as_str().into();
    root
}

/// Which objects a constraint is about.
fn match_schema() -> Value {
    let words = || list(json!({"type": "string"}));
    let glob = json!({"type": "string", "pattern": r"^\*?[-:a-z0-9]*\*?$"});
    let mut requirement = texts(&["key", "operator"], &[]);
    requirement["properties"]["values"] = words();
    let selector = object(json!({"matchLabels": text_map(), "matchExpressions": list(requirement)}), &[]);
    let fields = json!({
        "kinds": list(object(json!({"apiGroups": words(), "kinds": words()}), &[])),
        "scope": {"type": "string", "description": "Cluster, Namespaced or *."},
        "name": glob,
        "namespaces": list(glob.clone()),
        "excludedNamespaces": list(glob.clone()),
        "labelSelector": selector,
        "namespaceSelector": selector,
        "source": {"type": "string", "enum": ["All", "Generated", "Original"]},
    });
    object(fields, &[])
}

fn parameters_schema(template: &Value) -> Value {
    let validation = &template["spec"]["crd"]["spec"]["validation"];
    let is_legacy_by_default = template["apiVersion"] != "templates.gatekeeper.sh/v1";
    let mut schema = validation["openAPIV3Schema"].clone();
    if validation["legacySchema"].as_bool().unwrap_or(is_legacy_by_default) {
        open_objects(&mut schema);
    }
    schema
}

/// A legacy schema need not be structural. Gatekeeper makes it so by letting each object keep unknown fields.
fn open_objects(schema: &mut Value) {
    if schema.is_null() {
        *schema = json!({});
    }
    let Value::Object(keywords) = schema else { return };
    match keywords.get("type").and_then(Value::as_str).unwrap_or_default() {
        "" | "object" => _ = keywords.insert("x-kubernetes-preserve-unknown-fields".into(), true.into()),
        "array" => _ = keywords.entry("items").or_insert(Value::Null),
        _ => {}
    }
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(open_objects),
            ("items" | "additionalProperties", inner @ Value::Object(_)) => open_objects(inner),
            // Old templates say `items: string`, which Go reads as no schema at all.
            ("items", other) => *other = json!({"x-kubernetes-preserve-unknown-fields": true}),
            _ => {}
        }
    }
}
