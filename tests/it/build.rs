use serde_json::Value;

use crate::sandbox::{SNAPSHOT, Sandbox, Schema, TOYS, yaml};

const YOYO: &str = "out/v1.34.0-standalone-strict/yoyo-toys-v1.json";

#[test]
fn the_bundled_release_builds_offline_and_says_how_to_use_it() {
    let sandbox = Sandbox::with(&[]);
    let printed = sandbox.run("build").stdout;
    assert!(printed.contains("kubeconform -strict -kubernetes-version") && printed.contains("yaml-language-server"));
    sandbox
        .schema("out/*-standalone-strict/service-v1.json")
        .passes("spec: {ports: [{port: 80, targetPort: 8082, protocol: ''}]}")
        .passes("spec: {clusterIP: None, ports: null}")
        .refuses("spec: {}", "ports (needed unless type is ExternalName or clusterIP is None)")
        .refuses("", "ports: needed unless type is ExternalName")
        .refuses("spec: {ports: [{port: 80, protocol: tcp}]}", "TCP")
        .refuses("spec: {ports: [{port: 80}], prots: 1}", "prots")
        .refuses("kind: Pod, spec: {ports: [{port: 80}]}", "/kind");
    sandbox.schema("out/*-standalone/service-v1.json").passes("spec: {ports: [{port: 80}], prots: 1}");
    let container = |fields: &str| format!("spec: {{containers: [{{name: a, image: a, {fields}}}]}}");
    sandbox
        .schema("out/*-standalone-strict/pod-v1.json")
        .passes(&container("resources: {limits: {cpu: 0.5, memory: 500m}}"))
        .refuses(&container("resources: {limits: {memory: 1GB}}"), "a quantity")
        .refuses(&container("env: [{name: A, value: 80}]"), "/value")
        .refuses(
            "spec: {containers: [{name: a, image: a, volumeMounts: [{name: v}]}], volumes: [{name: v}]}",
            "mountPath",
        )
        .passes(
            "spec: {containers: [{name: a, image: a, volumeMounts: [{name: v}]}], volumes: [{name: v, image: {}}]}",
        );
    sandbox
        .schema("out/*-standalone-strict/all.json")
        .passes("apiVersion: toys.example.com/v1, kind: Kite")
        .refuses("apiVersion: v1, kind: Service, metadata: {name: a}, spec: {}", "ports");

    let mut definitions = sandbox.json("out/*-standalone-strict/_definitions.json");
    definitions["properties"] = yaml("{probe: {$ref: '#/definitions/io.k8s.api.core.v1.Probe'}}");
    Schema::new(&definitions).passes("probe: {}").refuses("probe: {periodSeconds: -1}", "periodSeconds");

    sandbox.write("again/swagger.json", SNAPSHOT);
    sandbox.run("build again -o second");
    assert!(sandbox.tree("out") == sandbox.tree("second"));
}

#[test]
fn vendor_extensions_become_plain_draft_07() {
    let sandbox = Sandbox::with(&[("toys.yaml", TOYS)]);
    sandbox.run("build toys.yaml");
    insta::assert_snapshot!(format!("{:#}", sandbox.json(YOYO)));
    sandbox
        .schema(YOYO)
        .passes("spec: {turns: 0, reach: 50%, weight: 0.5, made: '2030-01-31T12:00:00Z', logo: YQ==, axle: null}")
        .passes(
            "spec: {turns: 1, axle: '', wood: oak, metal: '', knot: {inner: [{inner: [null]}]}}, status: {spin: Any}",
        )
        .refuses("spec: {}", "turns")
        .refuses("spec: {turns: 2147483648}", "/spec/turns")
        .refuses("spec: {turns: 1, reach: 0.5}", "/spec/reach")
        .refuses("spec: {turns: 1, made: today}", "a time")
        .refuses("spec: {turns: 1, logo: YQ}", "base64")
        .refuses("spec: {turns: 1, axle: fixed}", "Fixed")
        .refuses("spec: {turns: 1, wood: oak, metal: tin}", "at most one of")
        .refuses("spec: {turns: 1, knot: {inner: [{inner: [{name: 1}]}]}}", "/spec/knot/inner/0/inner/0/name");
}

#[test]
fn every_spelling_of_a_spec_gives_the_same_bytes() {
    let json = yaml(TOYS).to_string();
    let mut v3: Value = serde_json::from_str(&json.replace("#/definitions/", "#/components/schemas/")).unwrap();
    let post = yaml(
        "{responses: {}, requestBody: {content: {'*/*': {schema: {$ref: '#/components/schemas/com.example.toys.api.v1.Yoyo'}}}}}",
    );
    let spec = &mut v3["definitions"]["com.example.toys.api.v1.Yoyo"]["properties"]["spec"];
    *spec = serde_json::json!({"allOf": [spec.take()], "default": {}});
    let v3 = serde_json::json!({
        "openapi": "3.0.0", "info": v3["info"], "components": {"schemas": v3["definitions"]},
        "paths": {"/apis/toys.example.com/v1/namespaces/{namespace}/yoyos": {"post": post}},
    });
    let windows = format!("\u{feff}{}", TOYS.replace('\n', "\r\n"));
    let sandbox = Sandbox::with(&[
        ("clean.yaml", TOYS),
        ("a.json", &json),
        ("v3/a.json", &v3.to_string()),
        ("bom.yaml", &windows),
    ]);
    sandbox.write("utf16.yaml", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.run("build clean.yaml");
    for (index, source) in ["a.json", "v3", "bom.yaml", "utf16.yaml", "-"].into_iter().enumerate() {
        sandbox.exits(0, &format!("build {source} -o {index}"), TOYS);
        assert!(sandbox.tree(&index.to_string()) == sandbox.tree("out"), "{source}");
    }
}

#[test]
fn the_release_comes_from_the_flag_the_spec_or_the_path() {
    let unversioned = TOYS.replace("version: v1.34.0", "version: unversioned");
    let sandbox = Sandbox::with(&[("toys.yaml", &unversioned), ("v1.31.2/toys.yaml", &unversioned)]);
    sandbox.fails("build toys.yaml", &["toys.yaml", "--kubernetes-version"]);
    assert!(sandbox.run("build v1.31.2").stdout.contains("v1.31.2-standalone"));
    assert!(sandbox.run("build v1.31.2 --kubernetes-version 1.30").stdout.contains("v1.30.0-standalone"));
    sandbox.exits(2, "build --kubernetes-version newest", "");
}

#[test]
fn two_kinds_that_want_one_name_are_reported_and_both_kept() {
    let kind = |group: &str| {
        format!("{{type: object, x-kubernetes-group-version-kind: [{{group: {group}, version: v1, kind: Top}}]}}")
    };
    let spec = format!(
        "{{swagger: '2.0', definitions: {{a.Top: {}, io.k8s.api.b.Top: {}}}}}",
        kind("toys.a.example"),
        kind("toys.k8s.io")
    );
    let sandbox = Sandbox::with(&[("v1.34.0.yaml", &spec)]);
    assert!(sandbox.run("build v1.34.0.yaml").stderr.contains("both want top-toys-v1.json"));
    sandbox.schema("out/v1.34.0-standalone/top-toys-v1.json").passes("apiVersion: toys.k8s.io/v1, anything: 1");
    sandbox.schema("out/v1.34.0-standalone/top-toys.a.example-v1.json").passes("apiVersion: toys.a.example/v1");
}

#[test]
fn the_other_flavours_differ_as_documented() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --only Service HorizontalPodAutoscaler --flavor all --all-types --pretty --base-url https://example.com/k/");
    sandbox
        .schema("out/*-structural/service-v1.json")
        .passes("metadata: {name: '${NAME}'}, spec: {ports: [{protocol: tcp, $patch: delete}]}")
        .refuses("spec: {prots: []}", "prots")
        .refuses("spec: {ports: 80}", "/spec/ports");
    let reference =
        |folder: &str| sandbox.json(&format!("out/{folder}/service-v1.json"))["properties"]["spec"]["$ref"].to_string();
    assert!(reference("*-local").starts_with("\"_definitions.json#/definitions/"));
    assert!(reference("*").starts_with("\"https://example.com/k/v1."));
    let has = |folder: &str, keyword: &str| {
        sandbox.json(&format!("out/{folder}/service-v1.json")).to_string().contains(keyword)
    };
    for keyword in ["enumDescriptions", "x-kubernetes-list-type", "deprecationMessage"] {
        assert!(has("*-editor", keyword) && !has("*-standalone-strict", keyword), "{keyword}");
    }
    sandbox.schema("out/*-standalone/serviceport.json").passes("port: 80").refuses("port: 0", "port");
    let autoscaler = |version: &str| {
        format!(
            "apiVersion: autoscaling/{version}, kind: HorizontalPodAutoscaler, metadata: {{name: a}}, spec: {{maxReplicas: 1, scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: a}}}}"
        )
    };
    sandbox
        .schema("out/*-standalone/horizontalpodautoscaler.json")
        .passes(&autoscaler("v1"))
        .passes(&autoscaler("v2"))
        .refuses(&autoscaler("v9"), "v9");
    assert!(sandbox.tree("out").keys().all(|name| !name.contains("deployment")));
    sandbox.fails("build --only Servise", &["did you mean `Service`"]);
}

#[test]
fn a_later_release_keeps_its_rules_except_where_it_has_changed() {
    let mut spec: Value = serde_json::from_str(SNAPSHOT).unwrap();
    spec["definitions"]["io.k8s.api.core.v1.Probe"]["properties"]["smoke"] = yaml("{type: object}");
    spec["definitions"]["io.k8s.api.core.v1.ContainerPort"]["properties"]["protocol"]["enum"] =
        yaml("[TCP, UDP, SCTP, QUIC]");
    spec["definitions"]["io.k8s.api.core.v1.PodSpec"]["properties"]["dnsPolicy"]["description"] = "New words.".into();
    let sandbox = Sandbox::with(&[("next.json", &spec.to_string())]);
    sandbox.run("build next.json --kubernetes-version 1.99.0 --only core.v1.Pod");
    let account = sandbox.run("rules Pod next.json --kubernetes-version 1.99.0").stdout;
    assert!(account.contains("dnsPolicy is left out") && account.contains("livenessProbe.smoke"), "{account}");
    let container = |fields: &str| format!("spec: {{dnsPolicy: Novel, containers: [{{name: a, image: a, {fields}}}]}}");
    sandbox
        .schema("out/v1.99.0-standalone-strict/pod-v1.json")
        .passes(&container("livenessProbe: {smoke: {}}, ports: [{containerPort: 1, protocol: QUIC}]"))
        .refuses(&container("livenessProbe: {}"), "livenessProbe")
        .refuses(&container("ports: [{containerPort: 1, protocol: tcp}]"), "/protocol");
}

#[test]
fn rules_lists_what_is_not_enforced_and_why() {
    let sandbox = Sandbox::with(&[]);
    let printed = sandbox.run("rules service").stdout;
    assert!(
        ["proven", "Not enforced", "why not:", "service/ports-required"].iter().all(|words| printed.contains(words)),
        "{printed}"
    );
    let listed: Value = serde_json::from_str(&sandbox.run("rules apps/v1/Deployment --json").stdout).unwrap();
    let rules = listed["kinds"][0]["rules"].as_array().unwrap();
    assert!(rules.len() > 100 && rules.iter().all(|rule| (rule["enforced"] == "full") == rule["reason"].is_null()));
    sandbox.fails("rules Deploymnet", &["did you mean `Deployment`"]);
    assert!(sandbox.run("completions zsh").stdout.contains("#compdef kubeschema"));
}
