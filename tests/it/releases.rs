//! Which rules and kinds each release gets.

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
