//! Updates, the ways of applying, and what goes wrong a step later. `cargo xtask differ-updates` compares them with a server.

use serde_json::Value;

use crate::sandbox::Sandbox;

const FIELDS: &str = "
colour: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]},
label: {type: string, maxLength: 3},
tails: {type: integer},
frame: {type: object, properties: {width: {type: integer}}},
wind: {type: integer, x-kubernetes-validations: [{rule: 'oldSelf.hasValue() || self < 5', optionalOldSelf: true, message: starts low}]},
bows: {type: array, items: {type: string, maxLength: 3}},
lines: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {type: object, required: [name], properties: {
  name: {type: string}, length: {type: integer, maximum: 9, x-kubernetes-validations: [{rule: self >= oldSelf, message: may only grow}]}}}}";

fn crd(fields: &str) -> String {
    let schema = format!(
        "{{openAPIV3Schema: {{type: object, properties: {{spec: {{type: object, properties: {{{fields}}}}}}}}}}}"
    );
    let version = format!("{{name: v1, served: true, storage: true, schema: {schema}}}");
    let spec = format!(
        "{{group: toys.example, scope: Namespaced, names: {{kind: Kite, plural: kites}}, versions: [{version}]}}"
    );
    format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: kites.toys.example}}, spec: {spec}}}"
    )
}

fn kite(spec: &str) -> String {
    format!("{{apiVersion: toys.example/v1, kind: Kite, metadata: {{name: a}}, spec: {{{spec}}}}}")
}

fn workload(kind: &str, name: &str, spec: &str, container: &str) -> String {
    let template = format!("{{metadata: {{labels: {{app: a}}}}, spec: {{containers: [{{name: a, {container}}}]}}}}");
    let spec = format!("{{selector: {{matchLabels: {{app: a}}}}, template: {template}, {spec}}}");
    format!("{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: {name}}}, spec: {spec}}}")
}

/// Each as `severity path: message`, for an object that is applied over `old`, unless that is empty.
fn findings(sandbox: &Sandbox, options: &str, old: &str, new: &str) -> Vec<String> {
    sandbox.write("old.yaml", old);
    sandbox.write("new.yaml", new);
    let base = if old.is_empty() { "" } else { "--base old.yaml" };
    let words = format!("check new.yaml --output json {base} {options}");
    let output = sandbox.command(&words.split_whitespace().collect::<Vec<_>>().join(" ")).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let line = |one: &Value| ["severity", "path", "message"].map(|key| one[key].as_str().unwrap().to_owned());
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .map(|[severity, path, message]| format!("{severity} {path}: {message}"))
        .collect()
}

#[track_caller]
fn assert_only(found: Vec<String>, start: &str) {
    assert!(
        found.len() == usize::from(!start.is_empty()) && found.iter().all(|line| line.starts_with(start)),
        "{start}\n{found:#?}"
    );
}

#[test]
fn a_custom_resource_has_transition_rules_and_keeps_its_stored_faults() {
    let sandbox = Sandbox::with(&[("crd.yaml", &crd(FIELDS))]);
    for (old, new, start) in [
        ("colour: red", "colour: blue", "error spec.colour: is fixed (from `red` to `blue`)"),
        ("tails: 1", "colour: blue", ""),
        ("tails: 1", "wind: 7", "error spec.wind: starts low"),
        ("wind: 1", "wind: 7", ""),
        (
            "lines: [{name: a, length: 5}, {name: b, length: 1}]",
            "lines: [{name: b, length: 2}, {name: a, length: 4}]",
            "error spec.lines[1].length: may only grow",
        ),
        (
            "label: long, tails: 1",
            "label: long, tails: 2",
            "warning spec.label: must be text of at most 3 characters; this passes only if",
        ),
        ("label: long", "label: longer", "error spec.label"),
        ("lines: [{name: a, length: 50}]", "lines: [{name: b}, {name: a, length: 50}]", "warning spec.lines[1].length"),
        // A list without keys is unchanged only as a whole.
        ("bows: [long], tails: 1", "bows: [long], tails: 2", "warning spec.bows[0]"),
        ("bows: [long]", "bows: [long, a]", "error spec.bows[0]"),
    ] {
        assert_only(findings(&sandbox, "--spec crd.yaml --apply client", &kite(old), &kite(new)), start);
    }
    let before_ratcheting = "--spec crd.yaml --kubernetes-version 1.29";
    assert_only(
        findings(&sandbox, before_ratcheting, &kite("label: long"), &kite("label: long, tails: 2")),
        "error spec.label",
    );
}

#[test]
fn each_method_refuses_something_else() {
    let sandbox = Sandbox::with(&[("crd.yaml", &crd(FIELDS))]);
    let null_limit = workload("Deployment", "a", "", "image: a, resources: {limits: {cpu: null}, requests: {cpu: 1}}");
    let twice = workload("Deployment", "a", "", "image: a, env: [{name: A}, {name: A}]");
    let large =
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}, data: {{a: '{}'}}}}", "<".repeat(50_000));
    let unnamed = "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a}}".to_owned();
    for (object, refusing, words) in [
        (
            null_limit,
            &["create", "server"][..],
            "remove the null at spec.template.spec.containers[0].resources.limits.cpu",
        ),
        (kite("frame: null"), &["server"], "spec.frame: is null"),
        (
            workload("Deployment", "a", "replicas: 4294967297", "image: a"),
            &["create", "client"],
            "spec.replicas: must be a whole number",
        ),
        (twice, &["server"], "repeats the name of item 0"),
        (large, &["client"], "pass the limit of 256 KiB"),
        (unnamed, &["client", "server"], "needs a name"),
    ] {
        for method in ["create", "client", "server"] {
            let found = findings(&sandbox, &format!("--spec crd.yaml --apply {method}"), "", &object);
            let is_refused = found.iter().any(|line| line.starts_with("error") && line.contains(words));
            assert_eq!(is_refused, refusing.contains(&method), "{method} {found:?}");
        }
        let found = findings(&sandbox, "--spec crd.yaml", "", &object);
        assert!(found[0].contains(words) && found[0].contains("(refused by "), "{found:?}");
        assert_only(found, "warning");
        sandbox.exits(1, "check new.yaml --spec crd.yaml --fail-on warning", "");
    }
    let slip = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {key:value}}";
    assert_only(findings(&sandbox, "", "", slip), "error data[key:value]");
    let emptied = findings(&sandbox, "--spec crd.yaml --apply server", &kite("frame: {width: 1}"), &kite("frame: {}"));
    assert_only(emptied, "error spec.frame: becomes null");
}

#[test]
fn server_side_apply_keeps_only_what_the_server_has_filled_in() {
    let set = |strategy: &str| workload("StatefulSet", "a", &format!("updateStrategy: {{{strategy}}}"), "image: a");
    let profile = |fields: &str| {
        workload("Deployment", "a", "", &format!("image: a, securityContext: {{appArmorProfile: {{{fields}}}}}"))
    };
    let node =
        |range: &str| format!("{{apiVersion: v1, kind: Node, metadata: {{name: a}}, spec: {{podCIDRs: [{range}]}}}}");
    for (old, new, start) in [
        (set(""), set("type: OnDelete"), "error spec.updateStrategy.rollingUpdate"),
        (set("type: RollingUpdate"), set("type: OnDelete"), ""),
        (profile("type: Unconfined"), profile(""), ""),
        (node("10.0.0.0/24"), node("10.0.1.0/24"), ""),
    ] {
        assert_only(findings(&Sandbox::with(&[]), "--apply server", &old, &new), start);
    }
}

#[test]
fn kubectl_sends_a_null_in_a_replaced_list_and_may_lose_the_annotations_beside_one() {
    let range = |annotations: &str, least: &str| {
        format!(
            "{{apiVersion: v1, kind: LimitRange, metadata: {{name: a, annotations: {{{annotations}}}}}, \
             spec: {{limits: [{{type: PersistentVolumeClaim, min: {{{least}}}}}]}}}}"
        )
    };
    for (new, start) in [
        (range("", "storage: null"), ""),
        (range("", "cpu: null"), "error spec.limits[0].max"),
        (range("a: null, b c: d", "storage: 1Gi"), "warning metadata.annotations"),
        (range("b c: d", "storage: 1Gi"), "error metadata.annotations"),
    ] {
        assert_only(findings(&Sandbox::with(&[]), "--apply client", &range("", "storage: 1Gi"), &new), start);
    }
}

#[test]
fn server_side_apply_removes_a_merged_list_that_it_empties() {
    let list = "type: array, minItems: 1, items: {type: string}";
    let set = format!("{{{list}, x-kubernetes-list-type: set}}");
    let fields = format!(
        "tails: {{type: integer}}, bows: {{{list}}}, lines: {set},
        frame: {{type: object, required: [rods], properties: {{rods: {set}, width: {{type: integer}}}}}}"
    );
    let sandbox = Sandbox::with(&[("crd.yaml", &crd(&fields))]);
    for (old, new, start) in [
        ("bows: [a]", "bows: []", "error spec.bows"),
        ("lines: [a]", "lines: []", ""),
        ("frame: {rods: [a], width: 1}", "frame: {rods: [], width: 1}", "error spec.frame.rods"),
        ("frame: {rods: [a]}", "frame: {rods: []}", "warning spec.frame.rods"),
    ] {
        let [old, new] = [old, new].map(|spec| kite(&format!("tails: 1, {spec}")));
        assert_only(findings(&sandbox, "--spec crd.yaml --apply server", &old, &new), start);
    }
}

#[test]
fn both_kinds_of_patch_wrap_a_large_number() {
    let [old, new] =
        ["1", "4294967297"].map(|count| workload("Deployment", "a", &format!("replicas: {count}"), "image: a"));
    for (method, start) in
        [("client", "warning spec.replicas"), ("server", "warning spec.replicas"), ("create", "error")]
    {
        assert_only(findings(&Sandbox::with(&[]), &format!("--apply {method}"), &old, &new), start);
    }
}

#[test]
fn an_overlay_can_limit_updates_and_warn() {
    let overlay = "version: 1
kind: ConfigMap
sample: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {team: a}}, data: {a: b}}
fields:
  metadata.labels: {immutable: true, reject: [{team: b}]}
  data[]: {maxLength: 3, onUpdate: ratchet}
rules:
  - {id: house/keys, rule: 'oldSelf.data.all(key, key in self.data)', message: keys may not be removed, from: {data: {c: d}}, reject: [{}]}
  - {id: house/few, rule: 'size(self.data) < 3', severity: warning, message: has many keys, reject: [{data: {c: d, e: f}}]}";
    let sandbox = Sandbox::with(&[("house.yaml", overlay)]);
    assert!(sandbox.run("overlay check house.yaml").stdout.contains("Faults: 0"));
    let map = |team: &str, data: &str| {
        format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a, labels: {{team: {team}}}}}, data: {{{data}}}}}"
        )
    };
    for (old, new, start) in [
        (
            map("a", "a: b"),
            map("b", "a: b"),
            "error metadata.labels[team]: this part of metadata.labels cannot be changed (from `a` to `b`)",
        ),
        (map("a", "a: b, c: d"), map("a", "a: b"), "error data[c]: keys may not be removed (from `d` to nothing)"),
        (map("a", "a: long"), map("a", "a: long, c: d"), "warning data[a]"),
        (String::new(), map("a", "a: b, c: d, e: f"), "warning : has many keys"),
    ] {
        assert_only(findings(&sandbox, "--overlay house.yaml", &old, &new), start);
    }
    sandbox.write("house.yaml", overlay.replace("reject: [{team: b}]", "reject: [{team: a}]"));
    sandbox.fails("overlay check house.yaml", &["ConfigMap/metadata.labels/immutable: the invalid example"]);
}

#[test]
fn a_policy_on_updates_sees_the_old_object_with_its_defaults() {
    let policy = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: grow}, spec: {
        matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [deployments]}]},
        validations: [{expression: \"request.operation == 'UPDATE' && object.spec.replicas >= oldObject.spec.replicas\", message: may not shrink}]}}";
    let sandbox = Sandbox::with(&[("policy.yaml", policy)]);
    let [one, none, two] = ["", "replicas: 0", "replicas: 2"].map(|spec| workload("Deployment", "a", spec, "image: a"));
    assert_only(findings(&sandbox, "--policy policy.yaml", &one, &none), "error spec.replicas: may not shrink");
    assert_only(findings(&sandbox, "--policy policy.yaml", &one, &two), "");
    assert_only(findings(&sandbox, "--policy policy.yaml", "", &none), "");
}

#[test]
fn what_a_controller_cannot_create_is_a_warning_at_its_source() {
    let claim = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]";
    let mount = |name: &str| format!("image: a, volumeMounts: [{{name: {name}, mountPath: /a}}]");
    for (object, start) in [
        (
            workload("Deployment", "a", "", "image: 'a '"),
            "warning spec.template.spec.containers[0].image: the server will refuse its pods",
        ),
        (
            workload("StatefulSet", &"a".repeat(53), "", "image: a"),
            "warning metadata.name: the server will refuse its pods",
        ),
        (workload("StatefulSet", &"a".repeat(52), claim, &mount("data")), ""),
        (
            workload("StatefulSet", "a", claim, &mount("date")),
            "warning spec.template.spec.containers[0].volumeMounts[0]",
        ),
        (
            workload("StatefulSet", "a", &claim.replace("ReadWriteOnce", "Any"), "image: a"),
            "warning spec.volumeClaimTemplates[0].spec.accessModes[0]: the server will refuse its claims",
        ),
    ] {
        assert_only(findings(&Sandbox::with(&[]), "--kubernetes-version 1.33", "", &object), start);
    }
}

#[test]
fn a_field_that_its_gate_drops_is_a_warning() {
    let driver = "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {nodeAllocatableUpdatePeriodSeconds: 30}}";
    let found = |options: &str| findings(&Sandbox::with(&[]), options, "", driver);
    assert_only(
        found("--kubernetes-version 1.33"),
        "warning spec.nodeAllocatableUpdatePeriodSeconds: the server discards this field, since the feature gate Mutable",
    );
    assert_only(found("--feature-gates MutableCSINodeAllocatableCount=true"), "");
}

#[test]
fn diff_for_manifests_tells_only_what_the_upgrade_adds() {
    let sandbox = Sandbox::with(&[
        ("old.yaml", &crd("tails: {type: integer, maximum: 9}, label: {type: string}")),
        (
            "new.yaml",
            &crd("tails: {type: integer, maximum: 3}, label: {type: string, description: 'Deprecated: use a tag.'}"),
        ),
        ("apps/big.yaml", &kite("tails: 5")),
        ("apps/broken.yaml", &kite("tails: 50")),
        ("apps/labelled.yaml", &kite("label: a")),
    ]);
    let printed = sandbox.run("diff old.yaml new.yaml --for apps").stdout;
    assert!(printed.contains("big.yaml:1") && printed.contains("spec.label: is deprecated: use a tag"), "{printed}");
    assert!(!printed.contains("broken.yaml") && printed.contains("1 error, 1 warning"), "{printed}");
    sandbox.fails("diff old.yaml new.yaml --for apps --fail-on-breaking", &["adds 1 error"]);
    sandbox.run("diff old.yaml new.yaml --for apps/labelled.yaml --fail-on-breaking");
    sandbox.fails("diff old.yaml new.yaml --for nowhere", &["nowhere"]);
}

#[test]
fn what_cannot_change_is_listed_and_shown_on_hover() {
    let sandbox = Sandbox::with(&[]);
    let printed = sandbox.run("rules RoleBinding").stdout;
    assert!(printed.split_once("On an update").is_some_and(|(_, rest)| rest.contains("at roleRef")), "{printed}");
    sandbox.run("build --only RoleBinding --flavor editor,standalone-strict");
    let role = |flavor: &str| {
        sandbox.json(&format!("out/*-{flavor}/rolebinding-rbac-v1.json"))["properties"]["roleRef"].take()
    };
    assert_eq!(role("editor")["description"], "On an update: cannot be changed.");
    assert_eq!(role("standalone-strict")["description"], Value::Null);
}
