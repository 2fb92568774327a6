//! `rules`, and the other places that say what is checked, claim no more than is so.

use serde_json::Value;

use crate::sandbox::{SNAPSHOT, Sandbox};

fn listing(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("rules --json {arguments}")).stdout).unwrap()
}

fn rule<'a>(listing: &'a Value, id: &str) -> Option<&'a Value> {
    listing["kinds"][0]["rules"].as_array().unwrap().iter().find(|rule| rule["id"] == id)
}

#[test]
fn an_approximation_is_part_of_its_rule_and_is_skipped_with_it() {
    const PART: &str = "resources/hugepages-plainly-whole";
    let sandbox = Sandbox::with(&[]);
    let pod = listing(&sandbox, "Pod");
    let whole = rule(&pod, "resources/hugepages-whole").unwrap();
    assert!(whole["enforced"] == "partial" && whole["parts"].to_string().contains(PART), "{whole}");
    assert_eq!(rule(&pod, PART), None);

    let odd = "spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1, hugepages-2Mi: 3Mi}}}]}";
    sandbox.run("build --only core.v1.Pod");
    sandbox.schema("out/*-standalone/pod-v1.json").refuses(odd, "whole pages");
    for id in [PART, "resources/hugepages-whole"] {
        assert_eq!(sandbox.run(&format!("build --only core.v1.Pod --skip-rule {id}")).stderr, "");
        sandbox.schema("out/*-standalone/pod-v1.json").passes(odd);
    }
}

#[test]
fn a_spot_checked_rule_says_what_passes_and_answers_to_its_former_ids() {
    let sandbox = Sandbox::with(&[]);
    let pod = listing(&sandbox, "Pod");
    for (id, passes) in
        [("resources/request-within-limit", "no customary amount"), ("mount/names-a-volume", "a few texts")]
    {
        let rule = rule(&pod, id).unwrap();
        assert!(rule["enforced"] == "partial" && rule["reason"].to_string().contains(passes), "{rule}");
    }
    let build = sandbox.run("build --only core.v1.Pod --skip-rule resources/memory-plainly-within-limit");
    assert_eq!(build.stderr, "");
    let too_much =
        "spec: {containers: [{name: a, image: a, resources: {requests: {memory: 1Gi}, limits: {memory: 1Mi}}}]}";
    sandbox.schema("out/*-standalone/pod-v1.json").passes(too_much);
}

#[test]
fn a_bound_on_a_quantity_and_a_loose_format_are_enforced_in_part() {
    let overlay = "version: 1\n\
        formats: {loose: {pattern: a, message: a word, inexpressible: any a will do}}\n\
        kind: ResourceQuota\n\
        fields:\n  spec.hard: [{id: mine/most, values: {maximum: 8}}, {id: mine/sign, values: {minimum: 0}}]\n  \
        metadata.name: {id: mine/name, format: loose}\n\
        rules: [{id: mine/rule, rule: \"self.metadata.namespace.is('loose')\", message: a word}]";
    let quota = listing(&Sandbox::with(&[("a.yaml", overlay)]), "ResourceQuota --overlay a.yaml");
    let levels = ["most", "sign", "name", "rule"].map(|id| &rule(&quota, &format!("mine/{id}")).unwrap()["enforced"]);
    assert_eq!(levels, ["partial", "full", "partial", "partial"]);
}

#[test]
fn new_kinds_and_fields_of_an_unproven_release_are_said_to_be_unknown() {
    let later = SNAPSHOT.replace("apps.v1.DeploymentSpec", "apps.v1.NewSpec").replace("minReadySeconds", "newSeconds");
    let sandbox = Sandbox::with(&[("later.json", &later)]);
    let unknown = |kind: &str| {
        let listing = listing(&sandbox, &format!("{kind} --spec later.json --kubernetes-version 1.99"));
        assert_eq!(listing["proven"], false);
        listing["kinds"][0]["unknown"].to_string()
    };
    assert!(unknown("Deployment").contains(r#""spec.replicas""#));
    assert!(unknown("DaemonSet").contains(r#""spec.newSeconds""#));
    assert_eq!(unknown("ConfigMap"), "[]");
    assert!(sandbox.run("rules Scale").stdout.contains("no rule is known for its fields"));
}

#[test]
fn the_editor_flavour_offers_no_overlay_rule_as_a_servers() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --only core.v1.Pod --flavor editor");
    let pod = sandbox.json("out/*-editor/pod-v1.json").to_string();
    assert!(!pod.contains("x-kubernetes-validations") && pod.contains("resources/request-within-limit"));
}

#[test]
fn an_unknown_name_fails_the_check_and_makes_a_build_warn_even_if_marked() {
    for (rule, error) in
        [("has(object.metadata.name)", "no variable `object`"), ("isNice(self)", "no function `isNice`")]
    {
        for mark in ["", ", inexpressible: too hard"] {
            let overlay = format!("version: 1\nkind: Secret\nrules: [{{id: a/b, rule: '{rule}', message: m{mark}}}]");
            let sandbox = Sandbox::with(&[("a.yaml", &overlay)]);
            sandbox.fails("overlay check a.yaml", &["a.yaml: line 3", error]);
            let warnings = sandbox.run("build --only core.v1.Secret --overlay a.yaml").stderr;
            assert!(warnings.contains(error) && !warnings.contains("mark it"), "{warnings}");
        }
    }
}

#[test]
fn a_definition_that_is_used_for_keys_is_said_to_check_nothing() {
    let overlay = "version: 1\nkind: Secret\nfields:\n  data: {keys: {use: short}}\n---\n\
        define: short\nrules: [{id: a/b, rule: size(self) < 3, message: short}]";
    let sandbox = Sandbox::with(&[("a.yaml", overlay)]);
    sandbox.fails("overlay check a.yaml", &["a.yaml: line 4", "`keys` takes no `use`"]);
    assert!(sandbox.run("build --only core.v1.Secret --overlay a.yaml").stderr.contains("checks nothing"));
}

#[test]
fn a_rule_that_the_schemas_leave_out_says_whether_check_runs_it() {
    let overlay = "version: 1\nkind: Secret\nrules:\n\
        - {id: a/run, rule: self.type < self.metadata.name, inexpressible: too hard, message: m}\n\
        - {id: a/left, leftToServer: needs a cluster, message: m}";
    let printed = Sandbox::with(&[("a.yaml", overlay)]).run("rules Secret --overlay a.yaml").stdout;
    assert!(printed.contains("too hard\n        `check` runs it\n"), "{printed}");
    assert!(printed.contains("needs a cluster\n        `check` cannot run all of it either\n"), "{printed}");
}

#[test]
fn a_topic_reaches_derived_ids() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --only Service --skip-rule service/*");
    let service = sandbox.schema("out/*-standalone/service-v1.json");
    service.passes("spec: {type: Nodeport, ports: [{port: 1, protocol: tcp}]}").refuses("metadata: {name: A_}", "name");
}

#[test]
fn a_build_says_when_the_built_in_rules_are_replaced() {
    let mut sandbox = Sandbox::with(&[("mine/a.yaml", "version: 1")]);
    sandbox.set("KUBESCHEMA_BUILTIN_OVERLAYS", "mine");
    assert!(
        sandbox.run("build --only Service").stderr.contains("KUBESCHEMA_BUILTIN_OVERLAYS is set, so mine replaces")
    );
}

#[test]
fn without_spot_checks_a_comparison_is_neither_enforced_nor_said_to_be() {
    let (sandbox, id) = (Sandbox::with(&[]), "autoscaler/min-within-max");
    let said = ["default", "none"].map(|spot_checks| {
        let rules =
            sandbox.run(&format!("rules autoscaling/v2/HorizontalPodAutoscaler --json --spot-checks {spot_checks}"));
        let rules: Value = serde_json::from_str(&rules.stdout).unwrap();
        rules["kinds"][0]["rules"].as_array().unwrap().iter().find(|rule| rule["id"] == id).unwrap()["reason"].clone()
    });
    assert!(said[0].as_str().unwrap().contains("no customary value lies between them"), "{said:?}");
    assert_eq!(said[1], "compares two numbers");

    let swapped = "metadata: {name: a}, spec: {minReplicas: 5, maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}";
    let errors = ["default", "none"].map(|spot_checks| {
        sandbox.run(&format!("build --only HorizontalPodAutoscaler --spot-checks {spot_checks}"));
        sandbox.schema("out/*-standalone-strict/horizontalpodautoscaler-autoscaling-v2.json").errors(swapped).len()
    });
    assert_eq!(errors, [1, 0]);
}
