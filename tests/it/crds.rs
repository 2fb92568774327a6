use serde_json::json;

use crate::sandbox::{KITE, Sandbox, yaml};

const V1: &str = "out/crds/toys.example.com/kite_v1.json";

#[test]
fn a_custom_resource_is_judged_as_the_server_judges_it() {
    let sandbox = Sandbox::with(&[("kite.yaml", KITE)]);
    assert!(sandbox.run("build kite.yaml").stdout.contains("1 enforced in full, 1 in part, 1 not at all"));
    sandbox
        .schema(V1)
        .passes("spec: {size: 1, shape: null, colour: RED, owner: null, line: 5%, airtime: 3w, tail: {length: 1}}")
        .passes("metadata: {generateName: a-, namespace: b, labels: {c: d}}, spec: {size: 1}, status: {height: tall}")
        .passes(
            "spec: {size: 1, extras: {any: 1, properties: {required: true}}, payload: {apiVersion: v1, kind: A, b: c}}",
        )
        .refuses("spec: {size: null}", "/spec/size")
        .refuses("spec: {size: 1, shape: box, tail: {length: 1}}", "a box kite has no tail")
        .refuses("spec: {size: 1, colour: green}", "/spec/colour")
        .refuses("spec: {size: 1, line: 0.5}", "/spec/line")
        .refuses("spec: {size: 1, tags: [a, a]}", "/spec/tags")
        .refuses("spec: {size: 1, extras: {properties: {other: 1}}}", "other")
        .refuses("spec: {size: 1, payload: {kind: A}}", "apiVersion")
        .refuses("spec: {size: 1}, status: {hieght: 1}", "hieght")
        .refuses("spec: {size: 1}, spce: {}", "spce")
        .refuses("metadata: {name: longer-than-ten}, spec: {size: 1}", "/metadata/name")
        .refuses("metadata: {name: Red}, spec: {size: 1}", "/metadata/name")
        .refuses("metadata: {}, spec: {size: 1}", "generateName");
    assert_eq!(sandbox.json("out/crds/toys.example.com/kite_v1alpha1.json")["deprecated"], true);
    let listed = sandbox.run("rules Kite --spec kite.yaml").stdout;
    assert!(listed.contains("compares two values") && listed.contains("On an update"), "{listed}");
}

#[test]
fn streams_and_lists_give_the_same_files() {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [yaml(KITE), yaml(KITE)]});
    let sandbox = Sandbox::with(&[("kite.yaml", KITE), ("list.json", &list.to_string())]);
    sandbox.run("build kite.yaml");
    sandbox.run("build list.json -o list");
    sandbox.exits(0, "build - -o stream", &format!("---\n# nothing\n---\nkind: ConfigMap\n---\n{KITE}---\n"));
    assert!(sandbox.tree("list") == sandbox.tree("out") && sandbox.tree("stream") == sandbox.tree("out"));
}

#[test]
fn a_broken_or_conflicting_definition_is_named_and_the_rest_is_written() {
    let other = |from: &str, to: &str| KITE.replace("Kite", "Other").replace(from, to);
    let faults = [
        (other("minimum: 1", "minimum: one"), "properties/size/minimum"),
        (other("group: toys.example.com", "group: ../up"), "cannot be part of a file name"),
        (other("scope: Namespaced", "scope: [Namespaced"), "column"),
        (KITE.replace("minimum: 1", "minimum: 2"), "differently"),
    ];
    for (broken, cause) in faults {
        let sandbox = Sandbox::with(&[("all.yaml", &format!("{KITE}---\n{broken}"))]);
        sandbox.fails("build all.yaml", &["all.yaml: line ", cause]);
        sandbox.schema(V1).passes("spec: {size: 1}");
    }
}

#[test]
fn an_old_definition_without_a_schema_is_open_and_warned_of() {
    let old = "{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, spec: {group: toys.example.com, version: v1, names: {kind: Kite}}}";
    let sandbox = Sandbox::with(&[("old.yaml", old)]);
    assert!(sandbox.run("build old.yaml").stderr.contains("has no schema"));
    sandbox.schema(V1).passes("anything: {at: all}").refuses("metadata: {name: a, lables: {}}", "lables");
}

#[test]
fn a_clusters_spec_sends_its_custom_kinds_to_the_catalog() {
    let mut kite = yaml(KITE)["spec"]["versions"][0]["schema"]["openAPIV3Schema"].take();
    kite["x-kubernetes-group-version-kind"] = yaml("[{group: toys.example.com, version: v1, kind: Kite}]");
    kite["properties"]["spec"]["properties"]["shape"].as_object_mut().unwrap().remove("default");
    let mut spec: serde_json::Value = serde_json::from_str(crate::sandbox::SNAPSHOT).unwrap();
    spec["definitions"]["com.example.toys.v1.Kite"] = kite;
    let sandbox = Sandbox::with(&[("cluster.json", &spec.to_string())]);
    sandbox.run("build cluster.json --only Kite Service");
    // Swagger 2 hides the default of `shape`, so its `required` cannot be believed.
    sandbox.schema(V1).passes("spec: {size: 1}").refuses("spec: {size: 0}", "/spec/size");
    assert_eq!(sandbox.tree("out").keys().filter(|name| name.contains("kite")).count(), 1);
}

#[test]
fn a_composite_resource_definition_gives_its_kinds_with_crossplanes_fields() {
    let xrd = |version: &str, more: &str| {
        let spec = "{type: object, required: [size], properties: {size: {type: integer}}}";
        let schema = format!("{{openAPIV3Schema: {{type: object, properties: {{spec: {spec}}}}}}}");
        format!(
            "apiVersion: apiextensions.crossplane.io/{version}\nkind: CompositeResourceDefinition\n\
             spec: {{group: toys.example, names: {{kind: XKite}}, {more} versions: [{{name: v1, served: true, schema: {schema}}}]}}"
        )
    };
    let sandbox = Sandbox::with(&[("v1.yaml", &xrd("v1", "claimNames: {kind: Kite},")), ("v2.yaml", &xrd("v2", ""))]);
    sandbox.run("build v1.yaml");
    sandbox
        .schema("out/crds/toys.example/xkite_v1.json")
        .passes("spec: {size: 1, compositionRef: {name: a}, writeConnectionSecretToRef: {name: a, namespace: b}}")
        .refuses("spec: {size: 1, writeConnectionSecretToRef: {name: a}}", "namespace")
        .refuses(&format!("metadata: {{name: {}}}, spec: {{size: 1}}", "a".repeat(64)), "63")
        .refuses("", "spec");
    sandbox
        .schema("out/crds/toys.example/kite_v1.json")
        .passes("spec: {size: 1, compositeDeletePolicy: Foreground, writeConnectionSecretToRef: {name: a}}")
        .refuses("spec: {size: 1, compositionUpdatePolicy: manual}", "Manual")
        .refuses("spec: {}", "size");
    sandbox.run("build v2.yaml -o v2");
    assert_eq!(sandbox.tree("v2").len(), 1);
    sandbox
        .schema("v2/crds/toys.example/xkite_v1.json")
        .passes("spec: {size: 1, crossplane: {compositionSelector: {matchLabels: {a: b}}}}")
        .refuses("spec: {size: 1, compositionRef: {name: a}}", "compositionRef");
}

fn constraint_template(version: &str, validation: &str) -> String {
    format!(
        "apiVersion: templates.gatekeeper.sh/{version}\nkind: ConstraintTemplate\nmetadata: {{name: k8skites}}\n\
         spec: {{crd: {{spec: {{names: {{kind: K8sKites}}, validation: {validation}}}}}, targets: [{{rego: a}}]}}\n"
    )
}

const SIZES: &str = "openAPIV3Schema: {type: object, properties: {sizes: {type: array, items: {type: integer}}}}";

#[test]
fn a_constraint_template_gives_its_kind_with_gatekeepers_fields() {
    let sandbox = Sandbox::with(&[("a.yaml", &constraint_template("v1", &format!("{{{SIZES}}}")))]);
    sandbox.run("build a.yaml");
    for version in ["v1beta1", "v1alpha1"] {
        sandbox
            .schema(&format!("out/crds/constraints.gatekeeper.sh/k8skites_{version}.json"))
            .passes("")
            .passes("spec: {parameters: {sizes: [1]}, match: {namespaces: [kube-*], kinds: [{kinds: [Pod]}]}}")
            .passes("spec: {scopedEnforcementActions: [{action: warn, enforcementPoints: [{name: '*'}]}]}")
            .refuses("spec: {parameters: {sizes: [a]}}", "/spec/parameters/sizes/0")
            .refuses("spec: {parameters: {size: 1}}", "size")
            .refuses("spec: {match: {namespaces: [a*b]}}", "/spec/match/namespaces/0")
            .refuses("spec: {match: {source: all}}", "Generated")
            .refuses(&format!("metadata: {{name: {}}}", "a".repeat(64)), "63");
    }
}

#[test]
fn a_legacy_schema_lets_unknown_parameters_pass() {
    let cases = [
        ("v1", "null".to_owned(), false),
        ("v1", "{legacySchema: true}".to_owned(), true),
        ("v1beta1", "null".to_owned(), true),
        ("v1beta1", format!("{{{SIZES}}}"), true),
        ("v1beta1", "{openAPIV3Schema: {properties: {other: {type: array, items: string}}}}".to_owned(), true),
        ("v1beta1", format!("{{legacySchema: false, {SIZES}}}"), false),
    ];
    for (version, validation, passes) in cases {
        let sandbox = Sandbox::with(&[("a.yaml", &constraint_template(version, &validation))]);
        sandbox.run("build a.yaml");
        let schema = sandbox.schema("out/crds/constraints.gatekeeper.sh/k8skites_v1beta1.json");
        assert_eq!(schema.errors("spec: {parameters: {other: [a]}}").is_empty(), passes, "{version} {validation}");
    }
}

#[test]
fn a_constraint_is_checked_by_the_template_among_the_manifests() {
    let constraint = "apiVersion: constraints.gatekeeper.sh/v1beta1\nkind: K8sKites\nmetadata: {name: a}\n\
                      spec: {parameters: {sizes: [a]}}\n";
    let template = constraint_template("v1", &format!("{{{SIZES}}}"));
    let patch = "apiVersion: templates.gatekeeper.sh/v1\nkind: ConstraintTemplate\nmetadata: {name: k8skites}\nspec: {targets: []}";
    let sandbox =
        Sandbox::with(&[("a/kites.yaml", constraint), ("a/template.yaml", &template), ("a/patch.yaml", patch)]);
    let printed = sandbox.exits(1, "check a --allow-unknown-kinds", "").stdout;
    assert!(printed.contains("spec.parameters.sizes[0]") && printed.contains("1 error"), "{printed}");
    assert!(sandbox.exits(1, "check a/kites.yaml", "").stdout.contains("pass its ConstraintTemplate"));
    assert_eq!(sandbox.run("build a").stderr, "");
}

#[test]
fn only_a_whole_template_of_gatekeepers_defines_a_kind() {
    let broken = constraint_template("v1", "{openAPIV3Schema: {properties: {size: {type: whole}}}}");
    let foreign = constraint_template("v1", "null").replace("templates.gatekeeper.sh", "toys.example");
    let nameless = constraint_template("v1", "null").replace("kind: K8sKites", "");
    let sandbox = Sandbox::with(&[("broken.yaml", &broken), ("foreign.yaml", &foreign), ("nameless.yaml", &nameless)]);
    let place = "/spec/crd/spec/validation/openAPIV3Schema/properties/size/type";
    sandbox.fails("build broken.yaml", &["broken.yaml", "ConstraintTemplate k8skites", place]);
    sandbox.fails("build foreign.yaml", &["found neither"]);
    sandbox.fails("build nameless.yaml", &["lacks crd.spec.names.kind"]);
}
