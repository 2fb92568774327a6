//! Feature gates: their defaults by release, and the ways to choose others.

use crate::sandbox::{Sandbox, Schema};
use crate::verdicts::{Verdicts, pod};

const NUMBERED: &str = "metadata: {name: 1a}, spec: {ports: [{port: 80}]}";

fn service(release: &str, options: &str) -> (Schema, String) {
    let sandbox = Sandbox::with(&[]);
    let built = sandbox
        .run(format!("build --kubernetes-version {release} {options} --only Service").replace("  ", " ").as_str());
    (sandbox.schema(&format!("out/v{release}-standalone-strict/service-v1.json")), built.stderr)
}

#[test]
fn a_releases_rules_follow_its_defaults_or_the_flag() {
    service("1.35.0", "").0.refuses(NUMBERED, "letter");
    service("1.36.0", "").0.passes(NUMBERED);
    service("1.34.0", "--feature-gates RelaxedServiceNameValidation=true").0.passes(NUMBERED);
    service("1.34.0", "--feature-gates AllAlpha=true").0.passes(NUMBERED);
    let twice = "--feature-gates RelaxedServiceNameValidation=true --feature-gates RelaxedServiceNameValidation=false";
    service("1.36.0", twice).0.refuses(NUMBERED, "letter");
}

#[test]
fn a_choice_that_the_release_cannot_follow_is_named_and_one_without_rules_is_not() {
    let (schema, warnings) = service("1.33.0", "--feature-gates RelaxedServiceNameValidation=true");
    schema.refuses(NUMBERED, "letter");
    assert!(warnings.contains("has no effect on 1.33: it came in 1.34"), "{warnings}");
    assert!(service("1.37.0", "--feature-gates RelaxedServiceNameValidation=false").1.contains("always on"));
    assert_eq!(service("1.34.0", "--feature-gates WatchList=false").1, "");
}

#[test]
fn a_misspelt_gate_is_refused_wherever_it_is_written() {
    let overlay = "version: 1\nkind: Pod\nfields:\n  spec.nodeName: {required: true, gateOn: ImageVolumes}";
    let config = "catalog: [kustomize]\nfeatureGates: {ImageVolumes: true}";
    let sandbox = Sandbox::with(&[("own.yaml", overlay), ("kubeschema.yaml", config)]);
    let hint = "did you mean `ImageVolume`?";
    assert!(sandbox.exits(2, "build --feature-gates ImageVolumes=true", "").stderr.contains(hint));
    assert!(sandbox.exits(2, "build --feature-gates ImageVolume", "").stderr.contains("=true or =false"));
    sandbox.fails("build --overlay own.yaml", &["own.yaml", "line 4", hint]);
    sandbox.fails("publish", &["kubeschema.yaml", "line 2", hint]);
}

#[test]
fn the_config_chooses_gates_and_a_change_rebuilds() {
    // The pages of the other kinds would take most of the time.
    let mut spec: serde_json::Value = serde_json::from_str(crate::sandbox::SNAPSHOT).unwrap();
    spec["paths"].as_object_mut().unwrap().retain(|path, _| path.ends_with("/services"));
    for (_, other) in
        spec["definitions"].as_object_mut().unwrap().iter_mut().filter(|(name, _)| !name.ends_with(".Service"))
    {
        other.as_object_mut().unwrap().remove("x-kubernetes-group-version-kind");
    }
    let sandbox = Sandbox::with(&[("v1.34.0/spec.json", &spec.to_string())]);
    let published = |gates: &str| {
        let config = format!("specs: [v1.34.0]\nflavors: [standalone-strict]\nfeatureGates: {gates}");
        sandbox.write("kubeschema.yaml", config);
        sandbox.run("publish");
        sandbox.schema("out/master-standalone-strict/service-v1.json")
    };
    published("{}").refuses(NUMBERED, "letter");
    published("{RelaxedServiceNameValidation: true}").passes(NUMBERED);
}

#[test]
fn a_users_item_follows_its_gate_and_the_old_key_stays_a_note() {
    let overlay = "version: 1\nkind: Service\nfields:\n  spec.type: {enum: [NodePort], gateOn: ImageVolume}\n  \
                   spec.externalName: {forbidden: true, gate: OurOwnSwitch}";
    let sandbox = Sandbox::with(&[("own.yaml", overlay)]);
    let built = |gate: &str| {
        sandbox.run(&format!("build --overlay own.yaml --feature-gates ImageVolume={gate} --only Service"));
        sandbox.schema("out/v1.34.3-standalone-strict/service-v1.json")
    };
    let balanced = "spec: {type: LoadBalancer, ports: [{port: 80}]}";
    built("true").refuses(balanced, "NodePort");
    built("false").passes(balanced).refuses("spec: {type: ExternalName, externalName: a}", "externalName");
}

#[test]
fn rules_names_an_items_gate_and_what_was_only_read() {
    let sandbox = Sandbox::with(&[]);
    assert!(sandbox.run("rules Service").stdout.contains("with the feature gate RelaxedServiceNameValidation=false"));
    let read = "read from upstream's source, and not proven";
    assert!(sandbox.run("rules v1beta1/Workload --kubernetes-version 1.37.0").stdout.contains(read));
    assert!(!sandbox.run("rules ConfigMap --kubernetes-version 1.37.0").stdout.contains(read));
}

#[test]
fn an_api_that_is_off_by_default_says_so() {
    let sandbox = Sandbox::with(&[]);
    let advice = "Off by default: served only with --runtime-config=resource.k8s.io/v1beta1=true";
    assert!(sandbox.run("rules v1beta1/DeviceClass").stdout.contains(advice));
    assert!(!sandbox.run("rules v1/DeviceClass").stdout.contains("Off by default"));
    sandbox.run("build --flavor editor --only DeviceClass");
    let schema = sandbox.json("out/v1.34.3-editor/deviceclass-resource-v1beta1.json");
    assert!(schema["properties"]["apiVersion"]["title"].as_str().unwrap().starts_with(advice));
}

#[test]
fn the_examples_of_gated_and_read_items_hold() {
    for release in ["1.34.0", "1.35.0", "1.36.0", "1.37.0"] {
        Sandbox::with(&[])
            .run(&format!("overlay check --kubernetes-version {release} --feature-gates AllAlpha=true,AllBeta=true"));
    }
}

#[test]
fn a_volume_that_the_server_discards_repeats_no_name() {
    let with = |volumes: &str| pod(&format!("containers: [{{name: a, image: a}}], volumes: [{volumes}]"));
    let (image, plain) = ("{name: a, image: {reference: a}}", "{name: a, emptyDir: {}}");
    Verdicts::new(Sandbox::with(&[]), "--feature-gates ImageVolume=false", "Pod")
        .take(&with(&format!("{image}, {image}")))
        .take(&with(&format!("{image}, {plain}")))
        .refuse(&with(&format!("{plain}, {plain}")), "volumes")
        .only_check_refuses(&with(&format!("{image}, {plain}, {plain}")), "volumes[2]")
        .refuse(&pod("containers: [{name: a, image: a}, {name: a, image: a}]"), "containers");
}
