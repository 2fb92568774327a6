//! Which files and documents `check` reads, and that it passes over none in silence.

use serde_json::{Value, json};

use crate::check::{errors, findings, kite, object};
use crate::sandbox::{KITE, Sandbox};

const GOOD: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";
const BAD: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: 1}";

/// Checks a folder with these files. Gives each finding as `file rule`, and the files that were not checked.
fn in_folder(files: &[(&str, &str)], status: i32) -> (Vec<String>, Value) {
    let printed = Sandbox::with(files).exits(status, "check . -o json", "").stdout;
    let mut report: Value = serde_json::from_str(&printed).unwrap();
    let brief =
        |found: &Value| format!("{} {}", &found["file"].as_str().unwrap()[2..], found["rule"].as_str().unwrap());
    (report["findings"].as_array().unwrap().iter().map(brief).collect(), report["notChecked"].take())
}

#[test]
fn what_kubectl_refuses_is_an_error() {
    let list = "apiVersion: v1\nkind: List\n";
    let cases = [
        (format!("{list}item: [{GOOD}]"), "kind/list"),
        (format!("{list}items:"), "kind/list"),
        ("apiVersion: v1\nkind: ConfigMapList".to_owned(), "kind/list"),
        (format!("{list}items: [{{apiVersion: v1, kind: List, items: [{GOOD}]}}]"), "kind/list"),
        (format!("- {GOOD}"), "kind/list"),
        (format!("kind: List\nitems: [{GOOD}]"), "kind/missing"),
        (format!("{list}items: [{GOOD}, {{a: b}}]"), "kind/missing"),
        (format!("apiVersion: v1\nitems: [{GOOD}]"), "kind/missing"),
        ("ApiVersion: v1\nKind: ConfigMap".to_owned(), "kind/missing"),
        (format!("{GOOD}\n---\nnote: later"), "kind/missing"),
        (format!("Pulled chart\n---\n{GOOD}"), "kind/missing"),
        (format!("# note\r{BAD}\r"), "decode/type"),
        (format!("{GOOD}\r---\r{GOOD}\r"), "input/syntax"),
        (format!("%YAML 1.2\n---\n{GOOD}"), "input/syntax"),
    ];
    let names: Vec<String> = (10..).take(cases.len()).map(|number| format!("{number}.yaml")).collect();
    let files: Vec<_> = names.iter().zip(&cases).map(|(name, (text, _))| (name.as_str(), text.as_str())).collect();
    let expected: Vec<_> = names.iter().zip(&cases).map(|(name, (_, rule))| format!("{name} {rule}")).collect();
    assert_eq!(in_folder(&files, 1).0, expected);
}

#[test]
fn what_kubectl_or_kustomize_takes_passes_and_other_files_are_named() {
    let json = r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"a": "\/\ud83d"}}"#;
    let files = [
        ("blanks.yaml", &*format!("---\n# none\n---\nnull\n---\n{GOOD}\n...\n")),
        ("mixed.yaml", &format!("{json}\n---\n{GOOD}")),
        ("list.yaml", "apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}}]"),
        ("a/a.yaml", GOOD),
        ("a/kustomization.yaml", "resources: [a.yaml]\n---\nunread: true"),
        ("b/a.yaml", GOOD),
        ("b/kustomization.yml", "Kind: Component\napiVersion: ''\nresources: [a.yaml]"),
        ("c/Kustomization", "kind: Kustomization\nmetadata: {name: a}"),
        ("compose.yaml", "command: [serve, :8080]"),
    ];
    let other = json!([{"file": format!(".{}compose.yaml", std::path::MAIN_SEPARATOR), "reason": "no-manifest"}]);
    assert_eq!(in_folder(&files, 0), (vec![], other));
    assert_eq!(
        in_folder(&[("kustomization.yaml", "resource: [a.yaml]")], 1).0,
        ["kustomization.yaml decode/unknown-field"]
    );
}

#[cfg(unix)]
#[test]
fn dot_folders_are_read_unless_git_ignores_them() {
    let files = [
        (".git/a.yaml", BAD),
        (".gitignore", ".venv/\nrendered/"),
        (".k8s/a.yaml", BAD),
        (".k8s/b.yaml", &format!("{GOOD}\n---\na: [")),
        (".venv/lib/a.yaml", BAD),
        (".vscode/settings.json", "{\n  // A comment\n  \"a\": [1}"),
        ("rendered/a.yaml", BAD),
    ];
    assert_eq!(
        in_folder(&files, 1).0,
        [".k8s/a.yaml decode/type", ".k8s/b.yaml kind/missing", "rendered/a.yaml decode/type"]
    );
}

#[test]
fn a_pipe_must_give_an_object() {
    for text in ["\n", "Error: chart not found", "apiVersion: v1\nkind: List\nitems: []"] {
        assert_eq!(errors(text), ["1:1 input/no-objects"], "{text}");
    }
    let sandbox = Sandbox::with(&[("values.yaml", "a: 1")]);
    sandbox.exits(0, "check - --skip-rule input/no-objects", "\n");
    assert!(sandbox.run("check values.yaml").stderr.contains("nothing was checked"));
}

#[test]
fn the_pre_commit_hook_finds_a_crd_that_it_was_not_given() {
    let hooks = crate::sandbox::yaml(include_str!("../../.pre-commit-hooks.yaml"));
    let options = hooks[0]["entry"].as_str().unwrap().strip_prefix("kubeschema check ").unwrap();
    let lenient = KITE.replace("minimum: 1,", "minimum: 0,");
    let sandbox = Sandbox::with(&[
        ("crds/kite.yaml", KITE),
        ("kite.yaml", &kite("{size: 0}")),
        ("other.yaml", &object("v1", "Misspelt", "")),
        (".gitignore", "build/"),
        ("build/kite.yaml", &lenient),
    ]);
    assert_eq!(findings(&sandbox, 1, &format!("{options} kite.yaml"), ""), ["3:14 Kite/spec.size/minimum"]);
}
