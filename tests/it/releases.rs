//! Which rules and kinds each release gets.

use serde_json::{Value, json};

use crate::sandbox::{SNAPSHOT, Sandbox};

#[test]
fn an_older_release_comes_from_the_snapshots_history() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --kubernetes-version 1.32.0 --flavor standalone-strict");
    let files = sandbox.tree("out/v1.32.0-standalone-strict");
    assert!(files.contains_key("resourceclaim-resource-v1alpha3.json"));
    assert_eq!(files.keys().find(|name| name.ends_with("-resource-v1.json")), None);
    let pod = sandbox.schema("out/v1.32.0-standalone-strict/pod-v1.json");
    pod.passes("spec: {containers: [{name: a, image: a}]}");
    pod.refuses("spec: {containers: [{name: a, image: a}], hostnameOverride: a}", "hostnameOverride");
}

#[test]
fn a_read_release_comes_from_the_snapshot_with_its_own_kinds_and_fields() {
    let sandbox = Sandbox::with(&[]);
    let built =
        sandbox.run("build --kubernetes-version 1.36.0 --flavor standalone-strict --only Pod MutatingAdmissionPolicy");
    assert_eq!(built.stderr, "");
    let pod = sandbox.schema("out/v1.36.0-standalone-strict/pod-v1.json");
    pod.passes("spec: {containers: [{name: a, image: a}], schedulingGroup: {podGroupName: a}}");
    pod.refuses("spec: {containers: [{name: a, image: a}], workloadRef: {}}", "workloadRef");
    let policy = sandbox.schema("out/v1.36.0-standalone-strict/mutatingadmissionpolicy-admissionregistration-v1.json");
    policy.refuses("spec: {failurePolicy: Sometimes}", "Ignore");
}

/// The schemas of a release after all known ones, whose spec is the snapshot's with this change.
fn future(only: &str, change: impl Fn(String) -> Value) -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[("spec.json", &change(SNAPSHOT.to_owned()).to_string())]);
    let built =
        sandbox.run(&format!("build spec.json --kubernetes-version 1.99.0 --flavor standalone-strict --only {only}"));
    (sandbox, built.stderr)
}

#[test]
fn a_new_field_excuses_only_one_of_lists() {
    let (sandbox, warnings) = future("Pod", |text| {
        let mut spec: Value = text.parse().unwrap();
        for name in ["Probe", "PodSpec"] {
            spec["definitions"][format!("io.k8s.api.core.v1.{name}")]["properties"]["novel"] =
                json!({"type": "string"});
        }
        spec
    });
    assert_eq!(warnings.lines().count(), 1, "{warnings}");
    let pod = |probe: &str| format!("spec: {{novel: a, containers: [{{name: a, image: a, livenessProbe: {probe}}}]}}");
    sandbox
        .schema("out/v1.99.0-standalone-strict/pod-v1.json")
        .passes(&pod("{novel: a}"))
        .refuses(&pod("{periodSeconds: 1}"), "httpGet")
        .refuses("spec: {novel: a}", "containers")
        .refuses("spec: {novel: a, dnsPolicy: None, containers: [{name: a, image: a}]}", "dnsConfig");
}

#[test]
fn a_promoted_kind_inherits_its_rules_unless_it_has_lost_a_field() {
    let promoted = |lost_field: &'static str| {
        let (sandbox, _) = future("PriorityClass", |text| {
            let renamed = text.replace("scheduling.v1.", "scheduling.v2.");
            let mut spec: Value = renamed
                .replace(r#""PriorityClass","version":"v1""#, r#""PriorityClass","version":"v2""#)
                .parse()
                .unwrap();
            spec["definitions"]["io.k8s.api.scheduling.v2.PriorityClass"]["properties"]
                .as_object_mut()
                .unwrap()
                .remove(lost_field);
            spec
        });
        sandbox.schema("out/v1.99.0-standalone-strict/priorityclass-scheduling-v2.json")
    };
    promoted("").passes("value: 1").refuses("value: 2000000000", "/value");
    promoted("globalDefault").passes("value: 2000000000");
}

#[test]
fn a_crds_int32_and_float_are_bounded_from_1_36() {
    let crd = crate::operator::crd("toys.example", "Kite", "size");
    let mut crd = crate::sandbox::yaml(&crd);
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = json!({"type": "object", "properties": {"size": {"type": "integer", "format": "int32", "minimum": 1},
 "weight": {"type": "number", "format": "float"}}});
    let sandbox = Sandbox::with(&[("kite.json", &crd.to_string())]);
    let built = |option: &str| {
        sandbox.run(&format!("build kite.json{option}"));
        sandbox.schema("out/crds/toys.example/kite_v1.json")
    };
    built("").passes("size: 2147483648");
    built(" --kubernetes-version 1.35.0").passes("size: 2147483648").passes("weight: 1.0e+39");
    built(" --kubernetes-version 1.36.0")
        .passes("size: 2147483647")
        .passes("weight: -3.4028235e+38")
        .refuses("weight: 1.0e+39", "/weight")
        .refuses("size: 2147483648", "/size")
        .refuses("size: 0", "/size");
}

#[test]
fn a_release_that_the_snapshot_cannot_give_is_refused() {
    for minor in ["1.25", "1.27", "1.99"] {
        let sandbox = Sandbox::with(&[]);
        sandbox.fails(
            &format!("build --kubernetes-version {minor}.0"),
            &["bundled snapshot", &format!("--release {minor}")],
        );
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_release_between_two_proven_ones_gets_what_holds_on_both() {
    let sandbox = Sandbox::with(&[("spec.json", SNAPSHOT)]);
    for minor in ["1.26", "1.27", "1.28"] {
        let built = sandbox.run(&format!("build spec.json --kubernetes-version {minor} --only core.v1.Pod"));
        assert!(built.stderr.contains(&format!("no API server has proven the rules on {minor}")));
        let pod =
            |container: &str| format!("spec: {{containers: [{{name: a, image: a}}], initContainers: [{container}]}}");
        sandbox
            .schema(&format!("out/v{minor}.0-standalone-strict/pod-v1.json"))
            .refuses(&pod("{name: b, image: b, ports: [{containerPort: 80, protocol: tcp}]}"), "TCP")
            // 1.25 has no sidecars, and refuses this probe. 1.29 takes it.
            .passes(&pod("{name: b, image: b, restartPolicy: Always, livenessProbe: {exec: {command: [a]}}}"))
            // 1.29 refuses this value, but a release that drops the field does not.
            .passes(&pod("{name: b, image: b, restartPolicy: Sometimes}"));
    }
}
