//! No command prints a Secret's value, or lets its input start a line of output.

use serde_json::Value;

use crate::check::object;
use crate::sandbox::{KITE, Sandbox};

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n";
const IN_FLOW: &str = "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: &data {p: HUNTER22}}";
const BAD: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: Bad}}";

#[test]
fn a_secret_is_never_quoted_whatever_is_wrong_with_it() {
    let list = |items: &str| format!("apiVersion: v1\nkind: List\nitems: [{items}]");
    let texts = [
        format!("{SECRET}data: {{p: HUNTER2!}}"),
        format!("{SECRET}stringData: {{p: !!binary HUNTER2!}}"),
        format!("{SECRET}stringData: {{HUNTER2: a, HUNTER2: b}}"),
        format!("{SECRET}stringData: {{p: \"HUNTER2}}"),
        format!("{SECRET}data:\n---\n  p: HUNTER2"),
        format!("{SECRET}data: {{p: HUNTER2}}\napiVersion: v1\nkind: ConfigMap"),
        "{apiVersion: v1, kind: secret, data: {p: HUNTER2}}".to_owned(),
        "{apiVersion: v1, kind: Secert, data: {p: HUNTER2}}".to_owned(),
        "{apiVersion: v1, Kind: Secret, data: {p: HUNTER2}}".to_owned(),
        "apiVersion: v1\ndata:\n  p: 'HUNTER2".to_owned(),
        list(&format!("{IN_FLOW}, {BAD}, {IN_FLOW}")),
        list(&format!("{IN_FLOW}, {{apiVersion: v1, kind: Namespace, metadata: {{name: a}}, spec: *data}}")),
        list(&format!(
            "{}, {{kind: Secret, apiVersion: v1, data: {{HUNTER2: YQ==, HUNTER2: Yg==}}}}",
            crate::sandbox::yaml(KITE)
        )),
        list(&format!("{IN_FLOW}, [")),
        format!("{{apiVersion: a.example/v1, kind: Template, objects: [{IN_FLOW}]}}"),
        "{kind: Kustomization, secretGenerator: [{literals: [p=HUNTER2]}], resources: 1}".to_owned(),
    ];
    let sandbox = Sandbox::with(&[]);
    texts.iter().zip(10..).for_each(|(text, number)| sandbox.write(&format!("in/{number}.yaml"), text));
    let printed = sandbox.exits(1, "check in -o json", "").stdout;
    let report: Value = serde_json::from_str(&printed).unwrap();
    let mut files: Vec<_> = report["findings"].as_array().unwrap().iter().map(|finding| &finding["file"]).collect();
    files.dedup();
    assert_eq!(files.len(), texts.len(), "{printed}");
    assert!(!printed.contains("HUNTER2") && printed.contains(BAD), "{printed}");
    let named: Vec<String> = (10..).take(texts.len()).map(|number| format!("in/{number}.yaml")).collect();
    for words in [format!("build --only Kite --for in {}", named.join(" ")), "check in/10.yaml --policy in".to_owned()]
    {
        let printed = sandbox.exits(1, &words, "");
        assert!(!(printed.stdout + &printed.stderr).contains("HUNTER2"), "{words}");
    }
}

#[test]
fn input_starts_no_line_and_steers_no_terminal() {
    let steering = r#""::notice::a\n::notice::b\e[2J\u202E##[c]""#;
    let crd = KITE.replace("a box kite has no tail", steering).replace("colour:", &format!("{steering}:"));
    let manifest = object("v1", "ConfigMap", &format!("{steering}: 1")) + &object(steering, "Kite", "");
    let sandbox = Sandbox::with(&[("old.yaml", KITE), ("new.yaml", &crd), ("a.yaml", &manifest)]);
    for (status, words) in [
        (1, "check a.yaml"),
        (1, "check a.yaml -o github"),
        (1, "check a.yaml -o sarif"),
        (0, "rules new.yaml"),
        (0, "rules new.yaml --json"),
        (0, "diff old.yaml new.yaml"),
        (0, "build new.yaml --only Kite --for a.yaml"),
    ] {
        let printed = sandbox.exits(status, words, "");
        let all = printed.stdout + &printed.stderr;
        let starts_line = all.lines().any(|line| line.trim_start().starts_with("::notice"));
        assert!(
            all.contains("notice") && !starts_line && !all.contains(['\x1b', '\u{202E}']) && !all.contains("##["),
            "{all}"
        );
    }
}
