//! What the site's files say, as far as that can be told without a browser. `cargo xtask browser` has the rest.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::operator::crd;
use crate::publish_repo::Repo;
use crate::sandbox::Sandbox;

/// The folders whose code makes findings.
const FOLDERS: [&str; 4] = ["check", "read", "render", "validate"];
/// Texts in them that look like an id and are none.
const OTHER_TEXTS: [&str; 4] = ["apis/", "apps/", "docker/", "runtime/"];

/// Each string literal of the form `word/some-words`, outside tests and the table of ids itself.
fn ids_in_the_code() -> BTreeSet<String> {
    let is_word =
        |text: &str| text.len() > 2 && text.bytes().all(|byte| byte.is_ascii_lowercase() || b"-46".contains(&byte));
    let mut ids = BTreeSet::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in FOLDERS.iter().flat_map(|folder| walkdir::WalkDir::new(root.join(folder))) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("rule_ids.rs") {
            let text = std::fs::read_to_string(path).unwrap();
            let literals = text.split("#[cfg(test)]\nmod tests {").next().unwrap().split('"');
            let like_ids = literals.filter(|text| text.split_once('/').is_some_and(|(a, b)| is_word(a) && is_word(b)));
            ids.extend(
                like_ids.filter(|text| !OTHER_TEXTS.iter().any(|start| text.starts_with(start))).map(Into::into),
            );
        }
    }
    ids
}

#[test]
fn the_ids_that_check_can_print_are_those_that_have_an_entry() {
    let page = Repo::published("crds: {widgets: [widget.yaml]}").read("out/site/ids.html");
    let entries = page.split("<li id=\"").skip(1).map(|rest| rest.split('"').next().unwrap().replace("&#x2F;", "/"));
    let entries: BTreeSet<String> = entries.filter(|id| !id.ends_with('*')).collect();
    assert_eq!(entries, ids_in_the_code());
}

fn rules_of(kind: &str) -> Vec<Value> {
    let listing: Value = serde_json::from_str(&Sandbox::with(&[]).run(&format!("rules --json {kind}")).stdout).unwrap();
    listing["kinds"][0]["rules"].as_array().unwrap().clone()
}

#[test]
fn rules_that_say_the_same_stand_once_and_are_skipped_by_all_their_ids() {
    let rules = rules_of("PersistentVolumeClaim");
    let [rule, other] = &Vec::from_iter(rules.iter().filter(|rule| rule["place"] == "spec.accessModes[]"))[..] else {
        panic!("{rules:?}")
    };
    let (id, twin) = (rule["id"].as_str().unwrap(), other["id"].as_str().unwrap());
    assert_eq!([&rule["sameAs"], &other["sameAs"]], [&json!([twin]), &json!([id])]);
    let printed = Sandbox::with(&[]).run("rules PersistentVolumeClaim").stdout;
    assert_eq!(printed.matches(rule["message"].as_str().unwrap()).count(), 1, "{printed}");
    let claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, \
                 spec: {accessModes: [Write], resources: {requests: {storage: 1Gi}}}}";
    let sandbox = Sandbox::with(&[]);
    sandbox.exits(1, &format!("check - --skip-rule {id}"), claim);
    sandbox.exits(0, &format!("check - --skip-rule {id} --skip-rule {twin}"), claim);
}

#[test]
fn check_is_said_to_run_keywords_only_where_it_goes_further_than_the_schemas() {
    let rules = rules_of("Service");
    let is_run =
        |id: &str| &rules.iter().find(|rule| rule["id"] == id && rule["enforced"] != "full").unwrap()["runByCheck"];
    assert_eq!([is_run("service/port-names-unique"), is_run("ServiceSpec/externalIPs[]")], [true, false]);

    let service = |spec: &str| format!("{{apiVersion: v1, kind: Service, metadata: {{name: a}}, spec: {spec}}}");
    let sandbox = Sandbox::with(&[]);
    sandbox.exits(1, "check -", &service("{ports: [{name: a, port: 1}, {name: a, port: 2}]}"));
    sandbox.exits(0, "check -", &service("{ports: [{port: 1}], externalIPs: ['::ffff:7f00:1']}"));
}

#[test]
fn a_profile_has_its_rules_kinds_and_paths_and_a_pinned_version_a_schema_for_editors() {
    let config = "crds: {kites: {git: 'https://github.com/toys/kites', paths: [crd.json]}}\n\
                  profiles: {prod: {release: '1.34', podSecurity: restricted}}";
    let Some(sandbox) = Sandbox::with_git(&[("kubeschema.yaml", config)]) else { return };
    sandbox.release("toys/kites", "v1.0.0", &[("crd.json", &crd("toys.example", "Kite", "tail"))]);
    sandbox.run("publish");

    let index = sandbox.json("out/index.json");
    let rules = index["profiles"]["prod"]["rules"].as_array().unwrap();
    let places =
        rules.iter().find(|rule| rule["id"] == "pod-security/init-user").unwrap()["places"].as_array().unwrap();
    assert!(places.contains(&json!({"kinds": ["Pod"], "paths": ["spec.initContainers[]"]})), "{places:?}");
    let sentences: BTreeSet<String> = rules.iter().map(|rule| format!("{}{}", rule["place"], rule["text"])).collect();
    assert_eq!(sentences.len(), rules.len());

    let for_editors = sandbox.json("out/site/projects/kites/v1.0.0.json").to_string();
    assert!(for_editors.contains("\"../../../projects/kites/v1.0.0/toys.example/kite_v1.json\""), "{for_editors}");
}
