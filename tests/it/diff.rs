//! `kubeschema diff`: each sort of change in both directions, its operands, and its exit status.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::file_server::Server;
use crate::operator::crd;
use crate::publish_repo::SWAGGER;
use crate::sandbox::{Sandbox, yaml};

/// A CRD whose `spec` is this schema, with the type `object`.
fn kite(spec: &str) -> Value {
    let mut definition: Value = serde_json::from_str(&crd("toys.example", "Kite", "a")).unwrap();
    let schema = yaml(&format!("{{type: object, {spec}}}"));
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = schema;
    definition
}

fn changes(sandbox: &Sandbox, operands: &str) -> Vec<Value> {
    let printed: Value = serde_json::from_str(&sandbox.run(&format!("diff --json {operands}")).stdout).unwrap();
    printed["changes"].as_array().unwrap().clone()
}

/// Each as `aspect effect`, after a `!` if it is breaking.
fn brief(changes: &[Value]) -> String {
    let one = |change: &Value| {
        let mark = if change["breaking"] == true { "!" } else { "" };
        format!("{mark}{} {}", change["aspect"].as_str().unwrap(), change["effect"].as_str().unwrap())
    };
    changes.iter().map(one).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn both_ways(old: &Value, new: &Value, forwards: &str, backwards: &str) {
    let sandbox = Sandbox::with(&[("old.json", &old.to_string()), ("new.json", &new.to_string())]);
    let told = ["old.json new.json", "new.json old.json"]
        .map(|operands| brief(&changes(&sandbox, &format!("{operands} --no-builtin-overlays"))));
    assert_eq!(told, [forwards, backwards], "{old}\n{new}");
}

const TIGHTER_LIMIT: [&str; 2] = ["!limit tightened", "limit loosened"];

#[test]
fn each_change_to_a_value_is_told_in_both_directions() {
    let (text, number, list) = ("type: string", "type: integer", "type: array, items: {type: string}");
    let keyed = "type: array, x-kubernetes-list-type: map, items: {type: object, required: [a, b], properties: \
                 {a: {type: string}, b: {type: string}}}";
    let cases = [
        ("title: a", text, number, ["!type changed", "!type changed"]),
        ("title: a", "type: number", number, ["!type tightened", "type loosened"]),
        ("title: a", "x-kubernetes-int-or-string: true", text, ["!type tightened", "type loosened"]),
        ("type: array", "items: {type: string}", "items: {type: boolean}", ["!type changed", "!type changed"]),
        (text, "", "enum: [a]", ["!enum tightened", "enum loosened"]),
        (text, "enum: [a, b]", "enum: [a]", ["!enum tightened", "enum loosened"]),
        (text, "enum: [a, b]", "enum: [b, c]", ["!enum tightened, enum loosened"; 2]),
        (text, "enum: [a, b]", "enum: [b, a]", ["", ""]),
        (number, "", "maximum: 5", TIGHTER_LIMIT),
        (number, "maximum: 9", "maximum: 5", TIGHTER_LIMIT),
        (number, "minimum: -2", "minimum: 1", TIGHTER_LIMIT),
        (number, "minimum: 1", "minimum: 1, exclusiveMinimum: true", TIGHTER_LIMIT),
        (number, "minimum: 1", "minimum: 0, exclusiveMinimum: true", ["", ""]),
        (number, "multipleOf: 2", "multipleOf: 4", TIGHTER_LIMIT),
        (text, "maxLength: 9", "maxLength: 5", TIGHTER_LIMIT),
        (text, "", "minLength: 1", TIGHTER_LIMIT),
        (text, "", "minLength: 0", ["", ""]),
        (text, "", "pattern: ^a", TIGHTER_LIMIT),
        (text, "pattern: ^b", "pattern: ^a", ["!limit changed"; 2]),
        (text, "", "format: date-time", TIGHTER_LIMIT),
        (text, "nullable: true", "", TIGHTER_LIMIT),
        (list, "maxItems: 9", "maxItems: 5", TIGHTER_LIMIT),
        (list, "", "x-kubernetes-list-type: set", TIGHTER_LIMIT),
        (keyed, "x-kubernetes-list-map-keys: [a, b]", "x-kubernetes-list-map-keys: [a]", TIGHTER_LIMIT),
        ("type: object, additionalProperties: {type: string}", "", "maxProperties: 2", TIGHTER_LIMIT),
        (text, "", "default: a", ["default added", "!default removed"]),
        (text, "default: b", "default: a", ["!default changed"; 2]),
        (
            "type: object",
            "x-kubernetes-preserve-unknown-fields: true",
            "",
            ["!unknownFields tightened", "unknownFields loosened"],
        ),
        (text, "description: A.", "description: 'Deprecated: use b.'", ["field deprecated", "field undeprecated"]),
        (text, "description: A.", "description: B.", ["", ""]),
    ];
    let sandbox = Sandbox::with(&[]);
    for (side, file) in ["old.json", "new.json"].into_iter().enumerate() {
        let field = |(number, case): (usize, &(&str, &str, &str, _))| {
            format!("x{number}: {{{}, {}}}", case.0, [case.1, case.2][side])
        };
        let fields: Vec<String> = cases.iter().enumerate().map(field).collect();
        sandbox.write(file, kite(&format!("properties: {{{}}}", fields.join(", "))).to_string());
    }
    for (direction, operands) in ["old.json new.json", "new.json old.json"].into_iter().enumerate() {
        let all = changes(&sandbox, operands);
        for (number, case) in cases.iter().enumerate() {
            let is_own =
                |change: &&Value| change["field"].as_str().unwrap().trim_end_matches("[]") == format!("x{number}");
            assert_eq!(
                brief(&Vec::from_iter(all.iter().filter(is_own).cloned())),
                case.3[direction],
                "{operands}: {case:?}"
            );
        }
    }
}

const TWO: &str = "properties: {a: {type: integer}, b: {type: integer}}";
const THREE: &str = "properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}";

#[test]
fn each_change_to_an_object_is_told_in_both_directions() {
    let open = "x-kubernetes-preserve-unknown-fields: true";
    let one_of = "oneOf: [{required: [a]}, {required: [b]}";
    for (old, new, forwards, backwards) in [
        (TWO.into(), THREE.into(), "field added", "!field removed"),
        (TWO.into(), format!("{THREE}, required: [c]"), "!field added", "!field removed"),
        (format!("{TWO}, {open}"), format!("{THREE}, {open}"), "!field added", "field removed"),
        (TWO.into(), format!("{TWO}, required: [a]"), "!required tightened", "required loosened"),
        (TWO.into(), format!("{TWO}, {one_of}]"), "!limit tightened", "limit loosened"),
        (
            format!("{TWO}, {one_of}]"),
            format!("{THREE}, {one_of}, {{required: [c]}}]"),
            "field added, limit loosened",
            "!field removed, !limit changed",
        ),
    ] {
        let (old, new): (String, String) = (old, new);
        both_ways(&kite(&old), &kite(&new), forwards, backwards);
    }
}

#[test]
fn rules_are_compared_by_what_they_say() {
    let with_rules = |fields: &str, rules: &[&str]| {
        let rules: Vec<Value> = rules.iter().map(|rule| json!({"rule": rule})).collect();
        kite(&format!("{fields}, x-kubernetes-validations: {}", json!(rules)))
    };
    let tighter = ["!rule tightened", "rule loosened"];
    for (old, new, [forwards, backwards]) in [
        (&[][..], &["self.a < self.b"][..], tighter),
        (&[], &["self.a == oldSelf.a"], tighter),
        (&["self.a < 9"], &["self.a < 5"], tighter),
        (&["has(self.a) || has(self.b)"], &["has(self.a)"], tighter),
        (&["self.a < self.b"], &["self.a > self.b"], ["!rule tightened, rule loosened"; 2]),
        (&["self.a < 9", "self.b > 1"], &["self.b>1", "(self.a < 9)"], ["", ""]),
    ] {
        both_ways(&with_rules(TWO, old), &with_rules(TWO, new), forwards, backwards);
    }
    let named = |rule| kite(&format!("{TWO}, x-kubernetes-validations: [{{rule: '{rule}', message: ordered}}]"));
    both_ways(&named("self.a < self.b"), &named("self.a > self.b"), "!rule changed", "!rule changed");

    let old = with_rules(TWO, &["[has(self.a), has(self.b)].exists_one(x, x)"]);
    let new =
        with_rules(THREE, &["[has(self.a), has(self.b), has(self.c)].exists_one(x, x)", "!has(self.c) || self.c > 1"]);
    both_ways(
        &old,
        &new,
        "field added, rule added, rule loosened",
        "!field removed, !rule tightened, rule loosened, rule loosened",
    );
    let defaulted = THREE.replace("c: {", "c: {default: 1, ");
    let new = with_rules(&defaulted, &["!has(self.c) || has(self.a)"]);
    both_ways(&kite(TWO), &new, "!rule tightened, field added", "!field removed, rule loosened");
}

#[test]
fn each_change_to_a_kind_is_told_in_both_directions() {
    let old = kite(TWO);
    let changed = |pointer: &str, key: &str, value: Value| {
        let mut new = old.clone();
        new.pointer_mut(pointer).unwrap()[key] = value;
        new
    };
    let version = "/spec/versions/0";
    both_ways(&old, &changed(version, "deprecated", true.into()), "kind deprecated", "kind undeprecated");
    both_ways(&old, &changed("/spec", "scope", "Cluster".into()), "!scope changed", "!scope changed");
    let moved = "!apiVersion removed, !kind removed, apiVersion added, kind added";
    both_ways(&old, &changed(version, "name", "v2".into()), moved, moved);
    let both = json!({"apiVersion": "v1", "kind": "List", "items": [old, yaml(&crd("toys.example", "Yoyo", "a"))]});
    both_ways(&old, &both, "kind added", "!kind removed");

    let with_status =
        changed(&format!("{version}/schema/openAPIV3Schema/properties"), "status", json!({"type": "object"}));
    let mut discarding = with_status.clone();
    discarding["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    both_ways(&with_status, &discarding, "!treatment changed", "!treatment tightened");
}

#[test]
fn a_change_at_several_places_is_told_once_and_breaking_ones_come_first() {
    let spec = |inner: &str| {
        let object = format!("{{type: object, properties: {{{inner}}}}}");
        kite(&format!("properties: {{left: {object}, right: {{type: array, items: {object}}}}}")).to_string()
    };
    let (old, new) =
        (spec("size: {type: integer}"), spec("\"a\\e[2J\": {type: string}, size: {type: integer, maximum: 3}"));
    let sandbox = Sandbox::with(&[("old.json", &old), ("new.json", &new)]);
    let expected = "\
old.json to new.json: 1 breaking, 1 new

Can break a valid manifest
  toys.example/v1 Kite spec.left.size must now be at most 3
      at toys.example/v1 Kite spec.right[].size

New
  toys.example/v1 Kite spec.left.a\\x1b[2J is new (string)
      at toys.example/v1 Kite spec.right[].a\\x1b[2J
";
    assert_eq!(sandbox.run("diff old.json new.json").stdout, expected);
    assert!(sandbox.exits(1, "diff - new.json --fail-on-breaking", &old).stderr.contains("1 change can break"));
    assert_eq!(sandbox.run("diff new.json new.json --fail-on-breaking").stdout, "new.json to new.json: no changes\n");
}

#[test]
fn two_bundled_releases_are_compared_offline() {
    let all = changes(&Sandbox::with(&[]), "1.32 v1.36.0");
    let having = |aspect: &str, effect: &str| -> Vec<&Value> {
        all.iter().filter(|change| change["aspect"] == aspect && change["effect"] == effect).collect()
    };
    assert_eq!((having("kind", "removed").len(), having("kind", "added").len()), (9, 24));
    let about =
        |subject: &str| -> Vec<Value> { all.iter().filter(|change| change["subject"] == subject).cloned().collect() };
    let shared = about("Container.restartPolicyRules");
    assert_eq!(brief(&shared), "field added");
    let kinds: BTreeSet<&str> =
        shared[0]["places"].as_array().unwrap().iter().flat_map(|place| place["kind"].as_str()).collect();
    assert!(kinds.is_superset(&["Pod", "Deployment", "CronJob"].into()));
    assert_eq!(brief(&about("v1 Endpoints")), "kind deprecated");
    // It stands for some hundreds of rules.
    assert_eq!(brief(&about("apps/v1 StatefulSet spec.template.spec")), "!treatment tightened");
    assert!(
        about("resource.k8s.io/v1alpha3 DeviceClass")[0]["message"].as_str().unwrap().ends_with("resource.k8s.io/v1")
    );
}

#[test]
fn a_beta_that_a_server_stops_serving_by_default_is_told_in_both_directions() {
    let beta = SWAGGER.replace("\"version\": \"v1\"", "\"version\": \"v1beta1\"");
    let sandbox = Sandbox::with(&[("v1.24.0/swagger.json", &beta), ("v1.30.0/swagger.json", &beta)]);
    assert_eq!(brief(&changes(&sandbox, "v1.24.0 v1.30.0 --no-builtin-overlays")), "!serving tightened");
    assert_eq!(brief(&changes(&sandbox, "v1.30.0 v1.24.0 --no-builtin-overlays")), "serving loosened");
}

#[test]
fn a_release_that_is_not_bundled_is_downloaded_and_one_that_is_not_named_is_guessed() {
    let mut sandbox = Sandbox::with(&[
        ("upstream/v1.20.1/api/openapi-spec/swagger.json", SWAGGER),
        ("swagger.json", &SWAGGER.replace("\"tails\"", "\"strings\"")),
    ]);
    let upstream = Server::start(sandbox.path("upstream"));
    sandbox.set("KUBESCHEMA_UPSTREAM_FILES", &upstream.url);
    sandbox.set("KUBESCHEMA_UPSTREAM_API", &upstream.url);
    let printed = sandbox.run("diff 1.20.1 swagger.json");
    assert!(printed.stdout.starts_with("Kubernetes v1.20.1 to swagger.json: 1 breaking, 1 new"), "{}", printed.stdout);
    assert!(printed.stderr.contains("the spec names no release"), "{}", printed.stderr);
}

#[test]
fn versions_of_a_catalog_project_are_compared() {
    let Some(sandbox) = Sandbox::with_git(&[]) else { return };
    for (tag, field) in [("v1.1.0", "a"), ("v1.1.4", "b"), ("v1.2.0", "c")] {
        sandbox.release(
            "cert-manager/cert-manager",
            tag,
            &[("deploy/crds/a.yaml", &crd("cert-manager.io", "Issuer", field))],
        );
    }
    let told = sandbox.run("diff cert-manager@1.1 cert-manager").stdout;
    assert!(
        told.starts_with("cert-manager v1.1.4 to cert-manager v1.2.0") && told.contains("Issuer spec.b is gone"),
        "{told}"
    );
    sandbox.fails("diff cert-manager@1.3 cert-manager", &["has no release 1.3"]);
}

#[test]
fn an_operand_that_cannot_be_read_whole_is_an_error_and_no_change() {
    let good = crd("toys.example", "Kite", "a");
    let broken = crd("toys.example", "Yoyo", "a").replace("\"integer\"", "7");
    let sandbox = Sandbox::with(&[("old/a.json", &good), ("new/a.json", &good), ("new/b.json", &broken)]);
    let printed = sandbox.exits(1, "diff old new", "");
    assert!(printed.stdout.is_empty() && printed.stderr.contains("b.json"), "{}", printed.stderr);
    sandbox.fails("diff old absent.yaml", &["absent.yaml"]);
    sandbox.fails("diff old cert-manger", &["is no file, folder or release", "did you mean `cert-manager`?"]);
    sandbox.exits(2, "diff old", "");
    sandbox.exits(2, "diff - -", "");
}
