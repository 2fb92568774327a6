//! Users' rules: their exemptions, their pitfalls, and their way into custom resources.

use crate::sandbox::Sandbox;
use crate::verdicts::{HARDENED, Verdicts, object, pod, with_metadata};

const PINNED: &str = r#"version: 1
type: core.v1.Container
rules:
  - {id: house/pinned, rule: "!self.image.endsWith(':latest')", field: image, message: a pinned tag}
"#;
const FLOATING: &str = "containers: [{name: a, image: 'nginx:latest'}]";
const EMBEDDING: &str = "---\nkind: Canary\nfields:\n  spec.template: {is: core.v1.PodTemplateSpec}\n";

fn canary_crd(template: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: canaries.birds.example}}
spec:
  group: birds.example
  scope: Namespaced
  names: {{kind: Canary, plural: canaries}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {{type: object, properties: {{spec: {{type: object, properties: {{template: {template}}}}}}}}}
"
    )
}

const OPEN: &str = "{type: object, x-kubernetes-preserve-unknown-fields: true}";
const DECLARED: &str = "{type: object, properties: {spec: {type: object, properties: {containers: {type: array, \
    items: {type: object, properties: {name: {type: string}, image: {type: string}}}}}}}}";

fn canary(pod_spec: &str) -> serde_json::Value {
    object("birds.example/v1", "Canary", &format!("spec: {{template: {{spec: {{{pod_spec}}}}}}}"))
}

#[test]
fn a_rule_on_a_built_in_type_reaches_a_place_that_is_said_to_hold_one() {
    for template in [OPEN, DECLARED] {
        let sandbox =
            Sandbox::with(&[("crds.yaml", &canary_crd(template)), ("house.yaml", &[PINNED, EMBEDDING].concat())]);
        Verdicts::new(sandbox, "--overlay house.yaml", "Canary")
            .refuse(&canary(FLOATING), "a pinned tag")
            // The server checks a custom resource by its CRD alone, so a name in capitals passes.
            .take(&canary("containers: [{name: A}]"));
    }
}

#[test]
fn pod_security_reaches_it_too() {
    let sandbox = Sandbox::with(&[("crds.yaml", &canary_crd(OPEN)), ("house.yaml", &[PINNED, EMBEDDING].concat())]);
    Verdicts::new(sandbox, "--overlay house.yaml --pod-security restricted", "Canary")
        .take(&canary(HARDENED))
        .refuse(&canary(&format!("hostPID: true, {HARDENED}")), "hostNamespaces")
        .refuse(&canary("containers: [{name: a}]"), "allowPrivilegeEscalation");
}

#[test]
fn a_misspelt_type_is_an_error_with_the_nearest() {
    let overlay = [PINNED, &EMBEDDING.replace("PodTemplateSpec", "PodTemplatSpec")].concat();
    let sandbox = Sandbox::with(&[("crds.yaml", &canary_crd(OPEN)), ("house.yaml", &overlay)]);
    sandbox.fails("build crds.yaml --overlay house.yaml", &["house.yaml", "core.v1.PodTemplateSpec"]);
}

#[test]
fn an_entry_does_not_apply_in_the_namespaces_that_it_exempts() {
    let sandbox = Sandbox::with(&[("house.yaml", &format!("{PINNED}exceptNamespaces: [kube-*, lab]\n"))]);
    let floating_in = |namespace: &str| with_metadata(pod(FLOATING), &format!("namespace: {namespace}"));
    Verdicts::new(sandbox, "--overlay house.yaml", "Pod")
        .take(&floating_in("kube-system"))
        .take(&floating_in("lab"))
        .refuse(&floating_in("laboratory"), "a pinned tag")
        .refuse(&pod(FLOATING), "a pinned tag")
        .refuse(&with_metadata(pod("containers: [{name: A, image: a}]"), "namespace: lab"), "lower-case");
}

#[test]
fn overlay_check_warns_of_a_rule_without_examples_and_of_one_that_an_unset_field_satisfies() {
    let warnings = |rule: &str| {
        let overlay =
            format!("version: 1\ntype: core.v1.Container\nrules:\n  - {{id: a/b, message: m, rule: {rule:?}}}\n");
        Sandbox::with(&[("house.yaml", &overlay)]).run("overlay check house.yaml").stderr
    };
    let careless = warnings("self.securityContext.allowPrivilegeEscalation == false");
    assert!(careless.contains("house.yaml") && careless.contains("has no examples"), "{careless}");
    assert!(careless.contains("passes where `allowPrivilegeEscalation` is unset"), "{careless}");
    let careful = warnings(
        "has(self.securityContext.allowPrivilegeEscalation) && !self.securityContext.allowPrivilegeEscalation",
    );
    assert!(!careful.contains("is unset"), "{careful}");
}
