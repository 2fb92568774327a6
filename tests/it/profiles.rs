//! Profiles: one cluster's verdict at one address.

use serde_json::Value;

use crate::operator::crd;
use crate::sandbox::Sandbox;
use crate::verdicts::{HARDENED, object, pod};

const CONFIG: &str = "\
crds:
  kites: {git: 'https://github.com/toys/kites', paths: [crd.json]}
profiles:
  prod: {release: '1.32', podSecurity: restricted, policies: [policy.yaml], crds: [kites@1.0]}
  lab:
    release: 1.34
    featureGates: {RelaxedServiceNameValidation: true}
    crds: [kites@2.0.0]
";
const POLICY: &str = "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: short-tails}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [toys.example], apiVersions: [v1], operations: [CREATE], resources: [kites]}]
  validations: [{expression: object.spec.tail < 10}]
";

fn two_clusters() -> Option<Sandbox> {
    let sandbox = Sandbox::with_git(&[("kubeschema.yaml", CONFIG), ("policy.yaml", POLICY)])?;
    for (tag, field) in [("v1.0.0", "tail"), ("v2.0.0", "ribbon")] {
        sandbox.release("toys/kites", tag, &[("crd.json", &crd("toys.example", "Kite", field))]);
    }
    Some(sandbox)
}

/// Each with whether `prod` and `lab` take it.
fn manifests() -> [(Value, [bool; 2]); 6] {
    let kite = |spec: &str| object("toys.example/v1", "Kite", &format!("spec: {{{spec}}}"));
    let mut numbered = object("v1", "Service", "spec: {ports: [{port: 80}]}");
    numbered["metadata"]["name"] = "1a".into();
    [
        (pod(HARDENED), [true, true]),
        (pod("containers: [{name: a, image: a}]"), [false, true]),
        (numbered, [false, true]),
        (kite("tail: 1"), [true, false]),
        (kite("tail: 10"), [false, false]),
        (kite("ribbon: 1"), [false, true]),
    ]
}

#[test]
fn each_profile_gives_its_own_verdict_on_built_in_and_custom_kinds() {
    let Some(sandbox) = two_clusters() else { return };
    assert!(sandbox.run("publish").stdout.contains("Add profile prod: v1.32.0"));
    for (position, profile) in ["prod", "lab"].into_iter().enumerate() {
        for (manifest, verdicts) in manifests() {
            // As kubeconform fills in {{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json.
            let group = manifest["apiVersion"].as_str().unwrap().split('/').next().unwrap();
            let kind = manifest["kind"].as_str().unwrap().to_lowercase();
            let schema = sandbox.json(&format!("out/profiles/{profile}/{group}/{kind}_v1.json"));
            assert_eq!(jsonschema::draft7::is_valid(&schema, &manifest), verdicts[position], "{profile}: {manifest}");
            sandbox.exits(
                i32::from(!verdicts[position]),
                &format!("check - --profile {profile}"),
                &manifest.to_string(),
            );
        }
    }
    assert_eq!(sandbox.json("out/profiles/lab/core/pod_v1.json"), sandbox.json("out/profiles/lab/v1/pod_v1.json"));
    assert!(sandbox.json("out/profiles/lab/all.json").to_string().contains("toys.example/kite_v1.json"));
    assert_eq!(sandbox.run("publish").stdout, "Nothing to publish\n");

    sandbox.write("policy.yaml", POLICY.replace("< 10", "<"));
    let before = sandbox.tree("out/profiles");
    sandbox.fails("publish", &["policy.yaml", "line 7"]);
    assert!(sandbox.tree("out/profiles") == before);

    sandbox.write("kubeschema.yaml", CONFIG.replace("  prod:", "  # prod:"));
    assert!(sandbox.run("publish").stdout.contains("Keep profile prod"));
    sandbox.run("publish --prune");
    assert!(!sandbox.path("out/profiles/prod").exists() && sandbox.path("out/profiles/lab/all.json").exists());
}

#[test]
fn a_faulty_profile_is_named() {
    for (profile, cause) in [
        ("'../up': {release: '1.34'}", "a profile's name"),
        ("prod: {podSecurity: baseline}", "release"),
        ("prod: {release: '1.34', podSecurity: strict}", "restricted"),
        ("prod: {release: '1.34', crds: [cert-manger]}", "cert-manager"),
        ("prod: {release: '1.34', crds: [keda@2.16, keda@2.17]}", "named twice"),
        ("prods: {release: '1.34'}", "did you mean `prods`"),
    ] {
        let sandbox = Sandbox::with(&[("kubeschema.yaml", &format!("profiles:\n  {profile}\n"))]);
        sandbox.fails("check kubeschema.yaml --profile prod", &["kubeschema.yaml", cause]);
    }
}
