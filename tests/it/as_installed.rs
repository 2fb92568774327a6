//! A CRD means what it means once kubectl has installed it.

use crate::sandbox::{KITE, Sandbox, Schema};

const DRUM: &str = "out/crds/toys.example.com/drum_v1.json";

/// `spec` is the schema of the kind's spec, and `version` holds more keys of its one version.
pub fn drum(spec: &str, version: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: drums.toys.example.com}}
spec:
  group: toys.example.com
  names: {{kind: Drum, plural: drums}}
  versions:
    - {{name: v1, served: true, {version} schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {spec}}}}}}}}}
"
    )
}

/// The schema, and the warnings.
fn built(text: &str) -> (Schema, String) {
    let sandbox = Sandbox::with(&[("drum.yaml", text)]);
    let warnings = sandbox.run("build drum.yaml").stderr;
    (sandbox.schema(DRUM), warnings)
}

fn schema(spec: &str) -> Schema {
    built(&drum(spec, "")).0
}

#[test]
fn the_last_of_a_repeated_key_wins_with_a_warning() {
    let json = crate::sandbox::yaml(&drum("{type: integer}", "")).to_string();
    for text in [
        drum("{type: string, type: integer}", ""),
        json.replace(r#""type":"integer""#, r#""type":"string","type":"integer""#),
    ] {
        let (schema, warnings) = built(&text);
        schema.passes("spec: 1").refuses("spec: a", "/spec");
        assert!(warnings.contains("drum.yaml: line ") && warnings.contains("\"type\" is repeated"), "{warnings}");
    }
    assert_eq!(built(&format!("kind: Secret\ndata: {{a: 1, a: 2, on: 3}}\n---\n{}", drum("{}", ""))).1, "");
}

#[test]
fn a_missing_separator_is_named() {
    let sandbox = Sandbox::with(&[("both.yaml", &format!("{KITE}{}", drum("{}", "")))]);
    sandbox
        .fails("build both.yaml", &[&format!("both.yaml: line {}", KITE.lines().count() + 1), "`---` line is missing"]);
    assert!(sandbox.path(DRUM).exists());
}

#[test]
fn a_bare_y_is_the_key_true() {
    let (schema, warnings) = built(&drum("{type: object, properties: {y: {type: integer}}}", ""));
    schema.passes("spec: {'true': 1}").refuses("spec: {'y': 1}", "'y'");
    assert!(warnings.contains("reads the key y as \"true\""), "{warnings}");
}

#[test]
fn sizes_may_be_written_as_floats_or_below_zero() {
    schema("{type: string, minLength: 2.0, not: {minLength: 4e0}}")
        .passes("spec: ab")
        .refuses("spec: a", "/spec")
        .refuses("spec: abcd", "/spec");
    schema("{type: string, minLength: -1}").passes("spec: ''");
    schema("{type: string, maxLength: -1}").refuses("spec: ''", "/spec");
}

#[test]
fn a_null_keyword_is_an_absent_one() {
    let fields = "properties: {a: {type: string, default: ~}, b: {type: string}, c: ~}";
    schema(&format!("{{type: object, {fields}, oneOf: [{{required: [a], not: ~}}, {{required: [b], items: ~}}]}}"))
        .passes("spec: {a: s}")
        .refuses("spec: {a: s, b: s}", "exactly one of a, b")
        .refuses("spec: {a: s, c: s}", "'c'");
}

#[test]
fn an_enum_does_not_lift_the_type() {
    schema("{type: string, enum: [soft, on, 1]}")
        .passes("spec: soft")
        .refuses("spec: true", "/spec")
        .refuses("spec: 1", "/spec");
}

#[test]
fn an_open_list_opens_its_items_but_not_their_fields() {
    let items = "{type: array, items: {type: object, properties: {skin: {type: object}}}}";
    schema(&format!("{{type: array, x-kubernetes-preserve-unknown-fields: true, items: {items}}}"))
        .passes("spec: [[{any: 1}]]")
        .refuses("spec: [[{skin: {any: 1}}]]", "any");
}

#[test]
fn two_int_or_strings_may_be_equal_as_strings() {
    let fields = "properties: {a: {x-kubernetes-int-or-string: true}, b: {x-kubernetes-int-or-string: true}}";
    schema(&format!(
        "{{type: object, {fields}, x-kubernetes-validations: [{{rule: self.a == self.b, message: same}}]}}"
    ))
    .passes("spec: {a: http, b: http}")
    .passes("spec: {a: 1, b: 1}")
    .refuses("spec: {a: 1, b: 500}", "same");
}

#[test]
fn a_scale_subresource_bounds_its_field() {
    let scale = "subresources: {scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}},";
    for spec in [
        "{type: object, properties: {count: {x-kubernetes-int-or-string: true}}}",
        "{x-kubernetes-preserve-unknown-fields: true}",
    ] {
        let (schema, _) = built(&drum(spec, scale));
        schema.passes("spec: {}").passes("spec: {count: 0}");
        for count in ["-1", "2147483648", "many"] {
            schema.refuses(&format!("spec: {{count: {count}}}"), "/spec/count");
        }
    }
}

#[test]
fn a_version_is_served_only_if_it_says_so() {
    let sandbox = Sandbox::with(&[("drum.yaml", &drum("{}", "").replace("served: true,", ""))]);
    assert!(sandbox.run("build drum.yaml").stderr.contains("lacks `served: true`"));
    assert!(!sandbox.path(DRUM).exists());
}

#[test]
fn whole_values_are_compared_after_defaults() {
    let fields = "type: object, properties: {a: {type: integer, default: 1}, b: {type: integer}}";
    schema(&format!("{{{fields}, enum: [{{a: 1}}]}}"))
        .passes("spec: {}")
        .passes("spec: {a: null, b: null}")
        .refuses("spec: {a: 2}", "/spec")
        .refuses("spec: {b: 1}", "/spec");
    schema(&format!("{{{fields}, not: {{enum: [{{b: 1}}]}}}}")).passes("spec: {b: 1}");
    schema("{type: array, items: {type: integer, default: 1}, x-kubernetes-validations: [{rule: 'self == [1, 2]'}]}")
        .passes("spec: [null, 2]")
        .refuses("spec: [1, null]", "/spec");
}

#[test]
fn a_null_that_apply_removes_from_a_map_passes() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --only Pod PersistentVolumeClaim");
    let pod = |resources: &str| format!("spec: {{containers: [{{name: a, image: a, resources: {resources}}}]}}");
    sandbox
        .schema("out/*-standalone-strict/pod-v1.json")
        .passes(&pod("{requests: {cpu: 1, memory: 1Gi}, limits: {cpu: null, memory: null}}"))
        .passes(&pod("{requests: {example.com/gpu: null}, limits: {hugepages-2Mi: null}}"))
        .refuses(&pod("{requests: {cpu: 1}, limits: {cpu: 0, memory: null}}"), "requests/cpu")
        .refuses(&pod("{requests: {example.com/gpu: 1, cpu: null}}"), "must repeat");
    let claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: null}}}";
    sandbox.schema("out/*-standalone-strict/persistentvolumeclaim-v1.json").refuses(claim, "above zero");
}
