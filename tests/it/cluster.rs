//! `--cluster`, against a script in kubectl's place.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Output;

use assert_cmd::assert::Assert;
use serde_json::{Value, json};

use crate::check::{kite, object};
use crate::sandbox::{KITE, SNAPSHOT, Sandbox, yaml};

/// A cluster that has only OpenAPI 2.
const KUBECTL: &str = r#"case $3 in /version) cat version.json ;; /openapi/v2) cat v2.json ;; *) exit 1 ;; esac"#;

fn build(sandbox: &Sandbox, kubectl: &str, arguments: &[&str]) -> Assert {
    run(sandbox, kubectl, "build", arguments)
}

fn run(sandbox: &Sandbox, kubectl: &str, verb: &str, arguments: &[&str]) -> Assert {
    sandbox.write("bin/kubectl", format!("#!/bin/sh\n{kubectl}\n"));
    fs::set_permissions(sandbox.path("bin/kubectl"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubeschema"));
    let path = format!("{}:/usr/bin:/bin", sandbox.path("bin").display());
    command.current_dir(sandbox.path("")).env("PATH", path).args([verb, "--cluster"]).args(arguments).assert()
}

#[test]
fn a_context_stays_one_argument_and_a_login_plugins_reason_is_kept() {
    let kubectl = r#"printf '%s\n' "$1" 'token has expired' 'token has expired' 'Unable to connect' >&2; exit 1"#;
    let failed = build(&Sandbox::with(&[]), kubectl, &["--context", "a; $(b)  c"]).code(1);
    let stderr = String::from_utf8_lossy(&failed.get_output().stderr);
    assert!(stderr.contains("kubectl failed: --context=a; $(b)  c; token has expired; Unable to connect"), "{stderr}");
}

#[test]
fn an_emulated_version_names_the_release() {
    for (minor, release) in [("33", "v1.33.0"), ("33+", "v1.33.0"), ("34", "v1.34.3"), ("", "v1.34.3")] {
        let version = json!({"gitVersion": "v1.34.3", "emulationMajor": "1", "emulationMinor": minor});
        let sandbox = Sandbox::with(&[("version.json", &version.to_string()), ("v2.json", SNAPSHOT)]);
        build(&sandbox, KUBECTL, &["--only", "ConfigMap"]).success();
        assert!(sandbox.path(&format!("out/{release}-standalone/configmap-v1.json")).exists(), "{minor}");
    }
}

#[test]
fn a_clusters_apis_are_served_and_its_crds_give_way_to_the_manifests() {
    let class = object("resource.k8s.io/v1beta1", "DeviceClass", "spec: {}");
    let manifests = format!("{}{}{class}", KITE.replace("minimum: 1,", "minimum: 0,"), kite("{size: 0}"));
    let crds = json!({"apiVersion": "v1", "kind": "List", "items": [yaml(KITE)]}).to_string();
    let version = r#"{"gitVersion": "v1.34.3"}"#;
    let sandbox = Sandbox::with(&[
        ("version.json", version),
        ("v2.json", SNAPSHOT),
        ("crds.json", &crds),
        ("a.yaml", &manifests),
    ]);
    let checked = run(&sandbox, &KUBECTL.replace("*)", "-o) cat crds.json ;; *)"), "check", &["a.yaml"]).success();
    let Output { stdout, stderr, .. } = checked.get_output();
    assert!(!String::from_utf8_lossy(stdout).contains("off by default"));
    assert!(String::from_utf8_lossy(stderr).contains("and replaces it"));
}

#[test]
fn a_named_project_wins_over_the_cluster() {
    let Some(mut sandbox) = crate::catalog::with_cert_manager() else { return };
    let old = yaml(&crate::operator::crd("cert-manager.io", "Issuer", "old"));
    sandbox.write("crds.json", json!({"apiVersion": "v1", "kind": "List", "items": [old]}).to_string());
    sandbox.write("version.json", r#"{"gitVersion": "v1.34.3"}"#);
    sandbox.write("v2.json", SNAPSHOT);
    build(&sandbox, &KUBECTL.replace("*)", "-o) cat crds.json ;; *)"), &["--only", "Issuer"]).success();
    assert_eq!(sandbox.field_of("out/crds/cert-manager.io/issuer_v1.json"), "old");
    sandbox.set("PATH", format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap()));
    sandbox.run("build --cluster --crds cert-manager --only Issuer");
    assert_eq!(sandbox.field_of("out/crds/cert-manager.io/issuer_v1.json"), "d");
}

/// The schemas from a spec with an aggregated kind, whose copies of shared types have this suffix.
fn with_copies(suffix: &str) -> Sandbox {
    let mut spec: Value = serde_json::from_str(SNAPSHOT).unwrap();
    let mut copy = |name: &str| {
        let name = format!("io.k8s.apimachinery.pkg.{name}");
        let is_scalar = name.ends_with("Quantity") || name.ends_with("Time");
        let schema = if is_scalar { json!({"type": "string"}) } else { spec["definitions"][&name].clone() };
        spec["definitions"][format!("{name}{suffix}")] = schema;
        json!({"$ref": format!("#/definitions/{name}{suffix}")})
    };
    let properties = json!({
        "apiVersion": {"type": "string"}, "kind": {"type": "string"}, "metadata": copy("apis.meta.v1.ObjectMeta"),
        "usage": {"type": "object", "additionalProperties": copy("api.resource.Quantity")},
        "since": copy("apis.meta.v1.Time"), "outcome": copy("apis.meta.v1.Status"),
    });
    spec["definitions"]["com.example.meters.pkg.apis.v1.Meter"] = json!({
        "type": "object", "properties": properties,
        "x-kubernetes-group-version-kind": [{"group": "meters.example.com", "version": "v1", "kind": "Meter"}],
    });
    let sandbox = Sandbox::with(&[("version.json", r#"{"gitVersion": "v1.34.3"}"#), ("v2.json", &spec.to_string())]);
    build(&sandbox, KUBECTL, &["--only", "Meter", "--only", "Status"]).success();
    sandbox
}

#[test]
fn types_that_the_aggregator_renamed_mean_what_the_originals_do() {
    let renamed = with_copies("_v12");
    let meter = renamed.schema("out/v1.34.3-standalone-strict/meter-meters-v1.json");
    meter.passes("usage: {cpu: 0.5}").refuses("usage: {cpu: lots}", "a quantity");
    assert!(renamed.tree("out") == with_copies("").tree("out"));
}

#[test]
fn a_clusters_gates_come_from_its_metrics_and_the_flag_wins() {
    let kubectl = KUBECTL.replace("*)", "/metrics) cat metrics ;; *)");
    let sandbox = Sandbox::with(&[("version.json", r#"{"gitVersion": "v1.34.3"}"#), ("v2.json", SNAPSHOT)]);
    let numbered = "metadata: {name: 1a}, spec: {ports: [{port: 80}]}";
    let service = || sandbox.schema("out/v1.34.3-standalone-strict/service-v1.json");

    let unread = build(&sandbox, &kubectl, &["--only", "Service"]).success();
    assert!(String::from_utf8_lossy(&unread.get_output().stderr).contains("default feature gates are assumed"));
    service().refuses(numbered, "letter");

    let samples = ["RelaxedServiceNameValidation", "OfSomeVendor"]
        .map(|name| format!("kubernetes_feature_enabled{{name=\"{name}\",stage=\"ALPHA\"}} 1\n"));
    sandbox.write("metrics", samples.concat());
    build(&sandbox, &kubectl, &["--only", "Service"]).success();
    service().passes(numbered);
    build(&sandbox, &kubectl, &["--feature-gates=RelaxedServiceNameValidation=false", "--only", "Service"]).success();
    service().refuses(numbered, "letter");
}

#[test]
fn only_the_bound_policies_of_a_cluster_are_taken() {
    let group = "admissionregistration.k8s.io/v1";
    let policy = |name: &str| {
        let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": ["configmaps"]});
        let validation = json!({"expression": format!("!has(object.data) || !('{name}' in object.data)")});
        let spec = json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]});
        json!({"apiVersion": group, "kind": "ValidatingAdmissionPolicy", "metadata": {"name": name}, "spec": spec})
    };
    let binding = json!({
        "apiVersion": group, "kind": "ValidatingAdmissionPolicyBinding", "metadata": {"name": "a"},
        "spec": {"policyName": "bound", "validationActions": ["Deny"]},
    });
    let sandbox = Sandbox::with(&[
        ("version.json", r#"{"gitVersion": "v1.34.3"}"#),
        ("v2.json", SNAPSHOT),
        ("policies.json", &json!({"items": [policy("bound"), policy("idle")]}).to_string()),
        ("bindings.json", &json!({"items": [binding]}).to_string()),
    ]);
    let lists = r#"case "$*" in *policies*) exec cat policies.json ;; *bindings*) exec cat bindings.json ;; esac"#;
    build(&sandbox, &format!("{lists}\n{KUBECTL}"), &["--cluster-policies", "--only", "ConfigMap"]).success();
    let schema = sandbox.schema("out/v1.34.3-standalone-strict/configmap-v1.json");
    schema.passes("data: {idle: a}").refuses("data: {bound: a}", "admission policy bound");
}
