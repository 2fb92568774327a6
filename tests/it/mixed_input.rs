//! Inputs of which only a part is ours to read, or can be read.

use crate::as_installed::drum;
use crate::sandbox::{KITE, Sandbox, TOYS};

const UNMARKED: &str = include_str!("../fixtures/specs/unmarked.yaml");
const TOP: &str = "out/crds/toys.example.com/top_v1.json";
const BROKEN_TYPES: &str = "
  com.example.api.toys.v1.Hoop:
    properties: {apiVersion: {}, kind: {}, spec: {$ref: '#/definitions/com.example.api.toys.v1.HoopSpec'}}
  com.example.api.toys.v1.HoopSpec:
    properties: {a: {$ref: '#/definitions/Rim'}, b: {items: {$ref: '#/definitions/Stick'}}}
";

#[test]
fn what_lies_beside_the_crds_in_a_folder_does_no_harm() {
    let patch =
        "kind: CustomResourceDefinition\nmetadata: {name: drums.toys.example.com}\nspec: {versions: [{name: v1}]}";
    let pets =
        "{openapi: 3.0.0, paths: {/api/v1/pets: {post: {responses: {}}}}, components: {schemas: {Pet: {$ref: '#/x'}}}}";
    let sandbox = Sandbox::with(&[
        ("repo/crd.yaml", &drum("{}", "")),
        ("repo/patches/versions.yaml", patch),
        ("repo/patches/ops.yaml", "- {op: remove, path: /spec}"),
        ("repo/kustomization.yaml", "patches: [{target: {kind: CustomResourceDefinition}}]"),
        ("repo/chart/values.yaml", "swagger: {enabled: true}\nopenapi: false"),
        (
            "repo/chart/templates/role.yaml",
            "{{- if .Values.a }}\nkind: Role\nrules:\n- kind: CustomResourceDefinition\n{{- end }}",
        ),
        ("repo/chart/templates/all.yaml", "{{ include \"all\" . }}"),
        ("repo/tsconfig.json", "{\"a\": [1 /* note */}"),
        ("repo/pets.yaml", pets),
    ]);
    assert_eq!(sandbox.run("build repo").stderr, "");
    assert_eq!(sandbox.tree("out/crds").len(), 1);
    sandbox.write("repo/patches/other.yaml", patch.replace("drums", "bells"));
    assert!(sandbox.run("build repo").stderr.contains("bells.toys.example.com: its spec lacks"));
    sandbox.fails("build repo/patches/other.yaml", &["other.yaml: line 1", "its spec lacks"]);
}

#[test]
fn a_crd_that_is_a_helm_template_is_named_as_one() {
    for template in [
        format!("{{{{- if .Values.crds }}}}\n{KITE}{{{{- end }}}}\n"),
        KITE.replace("group: toys.example.com", "group: {{ .Values.group }}"),
        KITE.replace("group: toys.example.com", "group: '{{ .Values.group }}'"),
        KITE.replacen("\nspec:", "\n  {{- include \"labels\" . | nindent 2 }}\nspec:", 1),
    ] {
        let sandbox = Sandbox::with(&[("chart/templates/crd.yaml", &template)]);
        sandbox.fails("build chart", &["crd.yaml: line ", "Helm template", "helm template CHART"]);
    }
}

#[test]
fn a_spec_without_kind_marks_needs_no_release() {
    let sandbox = Sandbox::with(&[("spec.yaml", UNMARKED)]);
    sandbox.run("build spec.yaml");
    sandbox
        .schema(TOP)
        .passes("metadata: {name: 'system:Top'}")
        .passes("spec: {tip: 1, weight: 0.5, 'y': 1, colour: null}")
        .refuses("spec: {weight: heavy}", "/spec/weight")
        .refuses("spec: {color: red}", "color");
    sandbox.run("build spec.yaml --all-types --kubernetes-version v1.34.0");
    assert!(sandbox.path("out/v1.34.0-standalone/topspec.json").exists());
}

#[test]
fn a_dangling_reference_costs_only_what_reaches_it() {
    let marked = BROKEN_TYPES.replacen(
        "    properties",
        "    x-kubernetes-group-version-kind: [{version: v1, kind: Hoop}]\n    properties",
        1,
    );
    let sandbox = Sandbox::with(&[
        ("spec.yaml", &format!("{UNMARKED}{BROKEN_TYPES}")),
        ("toys.yaml", &format!("{TOYS}{marked}")),
    ]);
    for (command, kept) in [
        ("build spec.yaml", "top_v1"),
        ("build toys.yaml", "yoyo"),
        ("convert spec.yaml", "top"),
        ("convert spec.yaml --stand-alone --strict", "top"),
        ("convert spec.yaml --kubernetes", "top"),
    ] {
        let out = command.replace([' ', '.'], "");
        sandbox.fails(&format!("{command} -o {out}"), &["v1.HoopSpec: ", "Rim, which", "Stick, which", "Hoop\n"]);
        let tree = sandbox.tree(&out);
        assert!(tree.keys().any(|name| name.contains(kept)), "{command}");
        assert!(tree.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("Hoop")), "{command}");
    }
}

#[test]
fn messages_spell_out_control_characters() {
    let sandbox = Sandbox::with(&[("drum.yaml", &drum(r#"{properties: {"a\nb": {type: "c\e"}}}"#, ""))]);
    sandbox.fails("build drum.yaml", &["a\\nb/type: \"c\\x1b\" is not"]);
}

#[test]
fn an_input_past_the_limit_on_fields_is_refused_whole() {
    let versions = "{name: v1, served: true},".repeat(21_000);
    let many =
        format!("{{kind: CustomResourceDefinition, spec: {{group: a.b, names: {{kind: A}}, versions: [{versions}]}}}}");
    let sandbox = Sandbox::with(&[("kite.yaml", KITE), ("many.yaml", &many)]);
    sandbox.fails("build kite.yaml many.yaml", &["limit of about", "in parts"]);
    assert!(!sandbox.path("out").exists());
}
