//! The unrendered flavour takes patches, variables and SOPS files, and still checks each value.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::operator::crd;
use crate::sandbox::{KITE, SNAPSHOT, Sandbox, Schema, TOYS};

const PLACEHOLDERS: [&str; 5] = ["${A}", "${A:=1}", "Not_a-${NAME}!", "$(A)", "ENC[AES256_GCM,data:YQ==,type:int]"];

fn pointers(value: &Value, pointer: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.replace('~', "~0").replace('/', "~1"), field)).collect()
        }
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        _ => Vec::new(),
    };
    let beneath = |(step, child): (String, &Value)| {
        let pointer = format!("{pointer}/{step}");
        pointers(child, &pointer).into_iter().chain([pointer])
    };
    children.into_iter().flat_map(beneath).collect()
}

#[test]
fn any_value_of_a_valid_example_may_be_a_placeholder_which_excuses_no_unknown_field() {
    let sandbox = Sandbox::with(&[("swagger.json", SNAPSHOT)]);
    sandbox.run("build --flavor unrendered");
    let printed = sandbox.run("overlay examples swagger.json").stdout;
    let examples = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    // An example of an update need not be valid as a create.
    let is_valid = |example: &Value| {
        example["expect"] == "accept" && example["object"].is_object() && example["earlier"].is_null()
    };
    let mut valid: Vec<Value> = examples.filter(is_valid).collect();
    assert!(valid.len() > 1000);

    let (mut rng, mut validators) = (Rng::with_seed(1), HashMap::new());
    for example in &mut valid {
        let object = &mut example["object"];
        let [api_version, kind] = ["apiVersion", "kind"].map(|field| object[field].as_str().unwrap());
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let file = [kind, group.split('.').next().unwrap(), version].join("-").replace("--", "-").to_lowercase();
        let validator = validators.entry(file).or_insert_with_key(|file| {
            jsonschema::draft7::new(&sandbox.json(&format!("out/*-unrendered/{file}.json"))).unwrap()
        });
        assert!(validator.is_valid(object), "{object}");
        for pointer in rng.choose_multiple(pointers(object, ""), 6) {
            let mut object = object.clone();
            *object.pointer_mut(&pointer).unwrap() = rng.choice(PLACEHOLDERS).unwrap().into();
            assert!(validator.is_valid(&object), "{pointer} in {object}");
            object["unknown"] = "${A}".into();
            assert!(!validator.is_valid(&object), "{object}");
        }
    }
}

#[test]
fn patches_and_sops_files_pass_and_each_value_is_still_checked() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("build --only Deployment Secret --flavor unrendered");
    let pod = |fields: &str| format!("spec: {{template: {{spec: {{{fields}}}}}}}");
    sandbox
        .schema("out/*-unrendered/deployment-apps-v1.json")
        .passes("$patch: delete, metadata: {name: _}")
        .refuses("metadata: {name: a_b}", "/metadata/name")
        .passes("spec: {replicas: null, selector: null, strategy: {$retainKeys: [type], type: Recreate}}")
        .passes("metadata: {labels: {$patch: replace, a: null, '${DOMAIN}/b': c}, $deleteFromPrimitiveList/finalizers: [a]}")
        .passes(&pod("$setElementOrder/containers: [{name: a}], containers: [{name: a, $patch: delete}, {$patch: replace}]"))
        .passes(&pod("containers: [{args: [{$patch: replace}, a], resources: {limits: {$patch: replace, cpu: '${CPU}'}}}]"))
        .passes(&pod("containers: ['ENC[AES256_GCM,data:YQ==,type:comment]', {volumeMounts: [{name: elsewhere}]}]"))
        .passes(&pod("hostPID: '${A:=false}', tolerations: '${LIST}', nodeSelector: '${MAP}'"))
        .refuses("spec: {$patch: remove}", "/spec/$patch")
        .refuses("spec: {sops: {}}", "sops")
        .refuses("spec: {replicas: '3'}", "integer")
        .refuses("spec: {replicas: '${UNCLOSED'}", "integer")
        .refuses("spec: {replicas: -1}", "/spec/replicas")
        .refuses("spec: {replicas: '${A}', replcas: '${A}'}", "replcas")
        .refuses("metadata: {labels: {'a b': '${A}'}}", "its key must be")
        .refuses("metadata: {labels: {'${A}': 'a b'}}", "/metadata/labels")
        .refuses(&pod("containers: [{args: [{a: b}]}]"), "/args/0")
        .refuses(&pod("containers: [{ports: [{containerPort: '${A}', protocol: tcp}]}]"), "/protocol")
        .refuses(&pod("containers: [{resources: {limits: {memory: 1GB}}}]"), "/memory")
        .refuses(&pod("volumes: [{hostPath: {type: directory}}]"), "/hostPath/type");
    sandbox
        .schema("out/*-unrendered/secret-v1.json")
        .passes("data: {a: 'ENC[AES256_GCM,data:YQ==,type:str]'}, sops: {age: [{recipient: a}], version: 3.9.0}")
        .refuses("data: {a: 'not base64'}, sops: {}", "/data/a");
}

#[test]
fn a_custom_kind_keeps_its_rules_on_one_value_and_no_others() {
    let spec = json!({
        "type": "object",
        "required": ["low"],
        "x-kubernetes-validations": [{"rule": "self.low < self.high && self.high < 10", "message": "out of order"}],
        "properties": {
            "low": {"type": "integer", "minimum": 1},
            "high": {"type": "integer"},
            "host": {"type": "string", "x-kubernetes-validations": [{"rule": "isIP(self)", "message": "an address"}]},
            "tags": {"type": "array", "minItems": 1, "maxItems": 2, "items": {"type": "string", "enum": ["a", "b"]}},
        },
    });
    let mut definition = crate::sandbox::yaml(KITE);
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = spec;
    let sandbox = Sandbox::with(&[("kite.json", &definition.to_string())]);
    sandbox.run("build kite.json --flavor unrendered");
    Schema::new(&sandbox.json("out/crds-unrendered/toys.example.com/kite_v1.json"))
        .passes("spec: {tags: []}")
        .passes("spec: {low: 5, high: 2}")
        .passes("spec: {low: null, high: '${A}', host: '10.0.0.${B}', tags: [a, 'ENC[a,type:comment]', b]}")
        .refuses("spec: {low: 0}", "/spec/low")
        .refuses("spec: {high: 10}", "out of order")
        .refuses("spec: {host: a}", "an address")
        .refuses("spec: {tags: [c]}", "/spec/tags/0")
        .refuses("spec: {tags: [a, b, a]}", "at most 2");
}

#[test]
fn it_has_a_file_for_all_kinds_and_changes_no_other_flavour() {
    let sandbox = Sandbox::with(&[("toys.yaml", TOYS), ("kite.yaml", KITE)]);
    for (out, flavors) in [("without", "editor,structural"), ("with", "editor,structural,unrendered")] {
        let hints = sandbox
            .run(&format!("build toys.yaml kite.yaml --kubernetes-version 1.34.0 --flavor {flavors} -o {out}"))
            .stdout;
        assert_eq!(hints.contains("all-unrendered.json"), out == "with");
    }
    let mut others = sandbox.tree("with");
    others.retain(|path, _| !path.contains("unrendered"));
    assert!(others == sandbox.tree("without"));
    let all = sandbox.json("with/all-unrendered.json").to_string();
    assert!(all.contains("-unrendered/all.json") && all.contains("crds-unrendered/toys.example.com/kite_v1.json"));
    sandbox.run("verify with");
}

#[test]
fn it_is_published_with_a_set_up() {
    let config = "flavors: [standalone-strict, unrendered]\ncrds: {kites: [kite.yaml]}\n";
    let sandbox = Sandbox::with(&[("kubeschema.yaml", config), ("kite.yaml", &crd("toys.example", "Kite", "a"))]);
    sandbox.run("publish");
    sandbox.run("verify out");
    assert!(sandbox.json("out/all-unrendered.json").to_string().contains("crds-unrendered/toys.example/kite_v1.json"));
    assert!(String::from_utf8_lossy(&sandbox.tree("out")["index.html"]).contains("all-unrendered.json"));
}
