//! Which definition of a kind `check` takes, and what it says where there is none.

use serde_json::Value;

use crate::check::{findings, kite, object};
use crate::sandbox::{KITE, Sandbox};

#[test]
fn a_kind_that_surely_does_not_exist_is_an_error_even_where_unknown_ones_are_allowed() {
    let cases = [
        ("batch/v1beta1", "CronJob", "error", "no longer serves batch/v1beta1 CronJob: use batch/v1"),
        ("v1", "Deployment", "error", "its apiVersion is apps/v1"),
        ("apps.k8s.io/v1", "Deployment", "error", "its apiVersion is apps/v1"),
        ("rbac.authorisation.k8s.io/v1", "Role", "error", "its apiVersion is rbac.authorization.k8s.io/v1"),
        ("apps/v1", "Deploymnt", "error", "did you mean `Deployment`?"),
        ("toys.example.com/v2", "Kite", "error", "its apiVersion is toys.example.com/v1"),
        ("toys.example.com/v1", "Kitee", "error", "did you mean `Kite`?"),
        ("toys.example.com/v1", "Yoyo", "warning", "pass its CRD with --spec to check it"),
        ("apps.kruise.example/v1", "StatefulSet", "warning", "no CRD defines"),
        ("cert-manager.io/v1", "Certificate", "warning", "pass --crds cert-manager"),
        ("resource.k8s.io/v1beta1", "DeviceClass", "warning", "--runtime-config=resource.k8s.io/v1beta1=true"),
    ];
    let stream: String = cases.iter().map(|(api_version, kind, ..)| object(api_version, kind, "spec: {}")).collect();
    let words = "check --allow-unknown-kinds --kubernetes-version 1.34 --skip-rule deprecated/api -o json";
    let printed = Sandbox::with(&[]).exits(1, words, &format!("{KITE}{stream}")).stdout;
    let report: Value = serde_json::from_str(&printed).unwrap();
    let found = report["findings"].as_array().unwrap();
    assert_eq!(found.len(), cases.len(), "{printed}");
    for (finding, (_, _, severity, advice)) in found.iter().zip(cases) {
        assert!(finding["severity"] == severity && finding["message"].as_str().unwrap().contains(advice), "{finding}");
    }
}

#[test]
fn a_named_crd_wins_as_a_whole_over_one_among_the_manifests() {
    let stale = KITE.replace("minimum: 1,", "minimum: 0,").replace("name: v1\n", "name: v1beta1\n");
    let kites = kite("{size: 0}") + &kite("{size: 1}").replace("/v1", "/v1beta1");
    let sandbox = Sandbox::with(&[("crds/kite.yaml", KITE), ("old/kite.yaml", &stale), ("a.yaml", &kites)]);
    assert_eq!(findings(&sandbox, 1, ". --spec crds", ""), ["3:14 Kite/spec.size/minimum", "5:14 kind/unknown"]);
    let warnings = sandbox.exits(1, "check . --for . --spec crds", "").stderr;
    assert!(warnings.lines().count() == 1 && warnings.contains("which is used instead"), "{warnings}");
}
