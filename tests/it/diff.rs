//! `kubeschema diff`: each sort of change in both directions, its inputs, and its exit status.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::file_server::Server;
use crate::operator::crd;
use crate::publish_repo::{Repo, SWAGGER};
use crate::sandbox::{Sandbox, yaml};

/// A CRD whose `spec` has these fields.
fn kite(fields: Value) -> Value {
    let mut definition: Value = serde_json::from_str(&crd("toys.example", "Kite", "a")).unwrap();
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"] = fields;
    definition
}

fn changes(sandbox: &Sandbox, sides: &str) -> Vec<Value> {
    let printed: Value = serde_json::from_str(&sandbox.run(&format!("diff --json {sides}")).stdout).unwrap();
    printed["changes"].as_array().unwrap().clone()
}

/// Each as `aspect effect`, after a `!` if it is breaking, and before a `?` if no example was found.
fn brief<'c>(changes: impl IntoIterator<Item = &'c Value>) -> String {
    let one = |change: &Value| {
        let mark = if change["breaking"] == true { "!" } else { "" };
        let doubt = if change["section"].as_str().unwrap().starts_with("may") { "?" } else { "" };
        format!("{mark}{} {}{doubt}", change["aspect"].as_str().unwrap(), change["effect"].as_str().unwrap())
    };
    changes.into_iter().map(one).collect::<Vec<_>>().join(", ")
}

/// `check`, with the options of each side, refuses just the examples that `diff` says it does.
fn assert_check_agrees(sandbox: &Sandbox, changes: &[Value], options: [&str; 2]) {
    let is_of_create = |change: &&Value| change["example"].is_object() && change["exampleUpdates"].is_null();
    let examples: Vec<&Value> = changes.iter().filter(is_of_create).collect();
    assert!(examples.len() > 20);
    let folder = sandbox.path("examples");
    std::fs::create_dir_all(&folder).unwrap();
    for (number, change) in examples.iter().enumerate() {
        std::fs::write(folder.join(format!("{number}.json")), change["example"].to_string()).unwrap();
    }
    for (side, options) in ["old", "new"].into_iter().zip(options) {
        let printed = sandbox.exits(1, &format!("check examples --apply create --output json {options}"), "").stdout;
        let findings = serde_json::from_str::<Value>(&printed).unwrap()["findings"].take();
        for (number, change) in examples.iter().enumerate() {
            let is_own = |finding: &&Value| finding["file"].as_str().unwrap().ends_with(&format!("/{number}.json"));
            let is_refused = findings.as_array().unwrap().iter().filter(is_own).any(|own| own["severity"] == "error");
            let outcome = &change["verdicts"][side]["outcome"];
            assert!(outcome == "unserved" || is_refused == (outcome == "refused"), "{side}: {change}");
        }
    }
}

/// A CRD with a field for each case of the fixture, in its old and its new version.
fn crds_of_cases(cases: &[Value]) -> [Value; 2] {
    ["old", "new"].map(|side| {
        let schema = |case: &Value| {
            Value::from_iter([&case["both"], &case[side]].into_iter().flat_map(Value::as_object).flat_map(Clone::clone))
        };
        kite(cases.iter().enumerate().map(|(number, case)| (format!("x{number}x"), schema(case))).collect())
    })
}

fn cases() -> Vec<Value> {
    yaml(include_str!("../fixtures/diff/cases.yaml")).as_array().unwrap().clone()
}

/// The changes forwards and backwards.
fn both_ways(old: &Value, new: &Value) -> [Vec<Value>; 2] {
    let sandbox = Sandbox::with(&[("old.json", &old.to_string()), ("new.json", &new.to_string())]);
    ["old.json new.json", "new.json old.json"].map(|sides| changes(&sandbox, &format!("{sides} --no-builtin-overlays")))
}

#[test]
fn each_change_to_a_field_is_told_in_both_directions() {
    let cases = cases();
    let [old, new] = crds_of_cases(&cases);
    let mut wrong = Vec::new();
    for (direction, all) in both_ways(&old, &new).iter().enumerate() {
        for (number, case) in cases.iter().enumerate() {
            let own = all.iter().filter(|change| change["places"].to_string().contains(&format!("x{number}x")));
            let told = brief(own);
            wrong.extend((told != case["changes"][direction]).then(|| format!("{direction}: {told} for {case}")));
        }
    }
    assert_eq!(wrong.join("\n"), "");
}

#[test]
fn the_examples_of_a_crd_get_their_verdicts_from_check_and_publish_finds_as_many_without_the_crd() {
    let [old, new] = crds_of_cases(&cases()).map(|crd| crd.to_string());
    let sandbox = Sandbox::with(&[("old.json", &old), ("new.json", &new)]);
    assert_check_agrees(&sandbox, &changes(&sandbox, "old.json new.json"), ["--spec old.json", "--spec new.json"]);

    let repo = Repo::new("crds: {kites: [kite.json]}");
    repo.write("kite.json", &old);
    repo.succeeds("publish");
    repo.write("kite.json", &new);
    let told = sandbox.run("diff old.json new.json").stdout;
    let tally = told.lines().next().unwrap().trim_start_matches("old.json to new.json: ");
    repo.succeeds("publish").says(&format!("since the last run: {tally}\n"));
}

#[test]
fn a_change_without_an_example_is_listed_apart_and_fails_the_gate() {
    let with = |rules: Value| {
        kite(json!({"a": {"type": "integer", "maximum": 3, "x-kubernetes-validations": rules}})).to_string()
    };
    let sandbox = Sandbox::with(&[("old.json", &with(json!([]))), ("new.json", &with(json!([{"rule": "self < 9"}])))]);
    let told = sandbox.exits(1, "diff old.json new.json --fail-on-breaking", "").stdout;
    assert!(told.contains(": 1 breaking (1 without an example)\n\nMay break: no example was found\n"), "{told}");
    assert_eq!(brief(&changes(&sandbox, "new.json old.json")), "rule loosened?");
}

#[test]
fn what_refuses_no_create_is_shown_by_an_update_or_by_what_is_stored() {
    let old = kite(json!({"a": {"type": "integer"}, "b": {"type": "string", "default": "x"}}));
    let fixed = json!({"type": "integer", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]});
    let [forwards, _] = both_ways(&old, &kite(json!({"a": fixed, "b": {"type": "string", "default": "y"}})));
    assert_eq!(brief(&forwards), "!default changed, !rule tightened");
    assert_eq!(forwards[0]["verdicts"]["new"], json!({"outcome": "stored", "pointer": "/spec/b", "value": "y"}));
    assert_eq!(
        [&forwards[1]["exampleUpdates"]["spec"], &forwards[1]["example"]["spec"]],
        [&json!({"a": 1}), &json!({"a": 2})]
    );
}

#[test]
fn many_changed_rules_find_their_partners_in_any_order() {
    let rules = |bound: u32, order: Vec<u32>| {
        let rules: Value = order.iter().map(|key| json!({"rule": format!("self.k{key} < {bound}")})).collect();
        let fields: Value = order.iter().map(|key| (format!("k{key}"), json!({"type": "integer"}))).collect();
        let required: Value = order.iter().map(|key| format!("k{key}")).collect();
        kite(
            json!({"a": {"type": "object", "properties": fields, "required": required, "x-kubernetes-validations": rules}}),
        )
    };
    let [old, new] = [rules(5, (0..100).collect()), rules(6, (0..100).rev().collect())].map(|crd| crd.to_string());
    let forwards =
        changes(&Sandbox::with(&[("old.json", &old), ("new.json", &new)]), "old.json new.json --no-builtin-overlays");
    assert_eq!(brief(&forwards), ["rule loosened"; 100].join(", "));
}

#[test]
fn an_outline_that_an_earlier_release_stored_is_compared_whole() {
    let publish = |change: &dyn Fn(String) -> String| {
        let repo = Repo::new("");
        let outputs = ["out/index.json", "out/SHA256SUMS", "out/outlines/crds/lamps.outline"];
        for path in ["kubeschema.yaml", "lamp.yaml", "house.yaml"].into_iter().chain(outputs) {
            let stored = format!("{}/tests/fixtures/publish/outline-1/{path}", env!("CARGO_MANIFEST_DIR"));
            let text = std::fs::read_to_string(stored).unwrap();
            repo.write(path, &if outputs.contains(&path) { text } else { change(text) });
        }
        repo.succeeds("publish")
    };
    assert!(!publish(&|text| text).stdout.contains("since the last run"));
    publish(&|text| text.replace("maximum: 60", "maximum: 40").replace(" < ", " > ").replace("pattern: ^team-, ", ""))
        .says("since the last run: 2 breaking")
        .says("spec.watts must now be at most 40, and had to be at most 60")
        .says("spec has a changed rule: must be efficient")
        .says("spec.owner no longer has to be a team's name");
}

#[test]
fn each_change_to_a_kind_is_told_in_both_directions() {
    let old = kite(json!({"a": {"type": "integer"}}));
    let assert_changes = |old: &Value, new: &Value, forwards: &str, backwards: &str| {
        assert_eq!(both_ways(old, new).each_ref().map(brief), [forwards, backwards]);
    };
    let changed = |pointer: &str, key: &str, value: Value| {
        let mut new = old.clone();
        new.pointer_mut(pointer).unwrap()[key] = value;
        new
    };
    let version = "/spec/versions/0";
    assert_changes(&old, &changed(version, "deprecated", true.into()), "kind deprecated", "kind undeprecated");
    assert_changes(&old, &changed("/spec", "scope", "Cluster".into()), "!scope changed", "!scope changed");
    let moved = "!apiVersion removed, !kind removed, apiVersion added, kind added";
    assert_changes(&old, &changed(version, "name", "v2".into()), moved, moved);
    let both = json!({"apiVersion": "v1", "kind": "List", "items": [old, yaml(&crd("toys.example", "Yoyo", "a"))]});
    assert_changes(&old, &both, "kind added", "!kind removed");

    let with_status =
        changed(&format!("{version}/schema/openAPIV3Schema/properties"), "status", json!({"type": "object"}));
    let mut discarding = with_status.clone();
    discarding["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    assert_changes(&with_status, &discarding, "!treatment changed", "!treatment tightened");
}

#[test]
fn a_change_at_several_places_is_told_once_and_breaking_ones_come_first() {
    let spec = |inner: &str| {
        let object = format!("{{type: object, properties: {{{inner}}}}}");
        kite(yaml(&format!("{{left: {object}, right: {{type: array, items: {object}}}}}"))).to_string()
    };
    let (old, new) =
        (spec("size: {type: integer}"), spec("\"a\\e[2J\": {type: string}, size: {type: integer, maximum: 3}"));
    let sandbox = Sandbox::with(&[("old.json", &old), ("new.json", &new)]);
    let expected = "\
old.json to new.json: 1 breaking, 1 new

Can break a valid manifest
  toys.example/v1 Kite spec.left.size must now be at most 3
      at toys.example/v1 Kite spec.right[].size
      accepted, then refused: {apiVersion: toys.example/v1, kind: Kite, metadata: {name: example}, spec: {left: {size: 4}}}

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
    let sandbox = Sandbox::with(&[]);
    let all = changes(&sandbox, "1.32 v1.36.0");
    assert_check_agrees(&sandbox, &all, ["--kubernetes-version 1.32", "--kubernetes-version 1.36"]);
    let sections = |words: &str| -> Vec<&str> {
        let is_about = |change: &&Value| format!("{} {}", change["subject"], change["message"]).contains(words);
        all.iter().filter(is_about).map(|change| change["section"].as_str().unwrap()).collect()
    };
    // The end of our list of zones, a rule that has moved, and an enum where nothing passed before.
    for words in ["time zone", "Bidirectional", r#"now takes only \"Always\", \"OnFailure"#] {
        assert_eq!(sections(words), [""; 0], "{words}");
    }
    assert_eq!(sections("searches[]"), ["loosened"]);
    assert_eq!(sections("of each fileKeyRef"), ["new"]);
    assert_eq!(sections("false or unset when hostUsers is false"), ["breaking"]);
    assert_eq!(sections("PreferClose"), ["deprecated"]);
    let host_network = all.iter().find(|change| change["rule"] == "user-namespace/no-host-network").unwrap();
    assert_eq!(host_network["kinds"].as_array().unwrap()[..3], ["Pod", "Deployment", "StatefulSet"]);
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
    assert_eq!(brief(&about("v1 Endpoints")), "kind deprecated, warning deprecated");
    // It stands for some hundreds of rules.
    assert_eq!(brief(&about("apps/v1 StatefulSet spec.template.spec")), "!treatment tightened");
    assert!(
        about("resource.k8s.io/v1alpha3 DeviceClass")[0]["message"].as_str().unwrap().ends_with("resource.k8s.io/v1")
    );
}

#[test]
fn a_required_field_whose_format_takes_more_is_only_loosened() {
    let all = changes(&Sandbox::with(&[]), "1.31 1.32");
    let of_name = all.iter().filter(|change| change["subject"] == "EnvVar.name");
    assert_eq!(Vec::from_iter(of_name.map(|change| &change["section"])), ["loosened"]);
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
fn a_side_that_cannot_be_read_whole_is_an_error_and_no_change() {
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
