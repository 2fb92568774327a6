use serde_json::json;

use super::*;
use crate::graph::expansion::{Expansion, Purpose};
use crate::graph::proof::Proof;
use crate::model::{Model, history};
use crate::overlay::{Layers, Overlays};
use crate::pipeline::on_large_stacks;
use crate::read::{self, snapshot};
use crate::source::Document;

/// Makes a failing and a passing example of each demand at these paths, and gives the ids of those that lack one.
fn without_examples(model: &Model, kind: &str, paths: &[&str]) -> Vec<String> {
    let overlays = Overlays::load_without_lines(&Layers::builtin()).unwrap();
    let mut expansion = Expansion::new(model, &overlays, Proof::of(history::newest_release()));
    let root = expansion.kind(model.kinds.iter().find(|own| own.name.kind == kind).unwrap(), Purpose::Verdict).unwrap();
    let generator = Generator::new(KindSchema { graph: &expansion.graph, root, overlays: &overlays });
    let mut lacking = Vec::new();
    for path in paths.iter().map(|text| generator.path(text).unwrap()) {
        let demands = generator.demands(&path);
        assert!(!demands.is_empty(), "{path:?}");
        for demand in demands.iter().filter(|demand| demand.route.is_none_or(|route| route.rule().is_some())) {
            let [Some(failing), Some(passing)] =
                [false, true].map(|is_met| generator.example(&generator.approaching(&path), &path, demand, is_met))
            else {
                lacking.push(demand.id.clone());
                continue;
            };
            assert!(generator.schema.validate(&failing).iter().any(|found| found.rule == demand.id), "{failing}");
            assert!(generator.errors(&failing).iter().all(|error| error.rule == demand.id), "{failing}");
            assert!(generator.errors(&passing).is_empty() && follow(&passing, &path).is_some(), "{passing}");
        }
    }
    lacking
}

#[test]
fn rules_of_a_built_in_type_get_examples_in_another_kind_than_their_sample() {
    let paths = ["spec.jobTemplate.spec.template.spec.containers[].lifecycle.preStop"];
    assert_eq!(on_large_stacks(|| without_examples(snapshot::newest(), "CronJob", &paths)), [""; 0]);
}

#[test]
fn rules_and_constraints_of_a_crd_get_examples() {
    let rules = [
        "self.mode != 'Fixed' || has(self.size)",
        "!has(self.low) || !has(self.high) || self.low <= self.high",
        "!has(self.ports) || self.ports.all(a, self.ports.exists_one(b, a.port == b.port))",
        "!has(self.ports) || self.ports.filter(p, p.?main.orValue(false)).size() <= 1",
        "(has(self.file) ? 1 : 0) + (has(self.url) ? 1 : 0) == 1",
        "!has(self.wait) || duration(self.wait) >= duration('5s')",
        "!has(self.tags) || self.tags.all(k, !k.startsWith('x-'))",
    ];
    let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
    let port = json!({"type": "object", "required": ["name", "port"], "properties": {"name": text, "port": number, "main": {"type": "boolean"}}});
    let spec = json!({
        "type": "object",
        "required": ["mode", "id"],
        "x-kubernetes-validations": rules.map(|rule| json!({"rule": rule})),
        "properties": {
            "mode": {"type": "string", "enum": ["Fixed", "Free"]},
            "id": {"type": "string", "pattern": "^k-[0-9]{3,}$", "maxLength": 20},
            "size": {"type": "integer", "minimum": 10, "multipleOf": 5},
            "low": number, "high": number, "file": text, "url": text, "wait": text,
            "tags": {"type": "object", "additionalProperties": text, "maxProperties": 3},
            "ports": {"type": "array", "items": port, "maxItems": 4, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
            "a.b": {"type": "object", "properties": {"c": text, "d": text}, "oneOf": [{"required": ["c"]}, {"required": ["d"]}]},
        },
    });
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "kites.toys.example"},
        "spec": {"group": "toys.example", "scope": "Namespaced", "names": {"kind": "Kite", "plural": "kites"}, "versions": [version]},
    });
    let lacking = on_large_stacks(|| {
        let input = read::read(&[Document { name: "kite.json".into(), text: crd.to_string(), named: true }]).unwrap();
        let paths = ["spec", "spec.mode", "spec.id", "spec.size", "spec.tags", "spec.ports", "spec.a.b"];
        without_examples(&input.custom_kinds[0].model, "Kite", &paths)
    });
    assert_eq!(lacking, [""; 0]);
}
