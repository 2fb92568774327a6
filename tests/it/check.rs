//! `kubeschema check`.

use serde_json::{Value, json};

use crate::sandbox::{KITE, Sandbox};

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: nginx
";

pub fn object(api_version: &str, kind: &str, fields: &str) -> String {
    format!("---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: a}},\n{fields}}}\n")
}

pub fn kite(spec: &str) -> String {
    object("toys.example.com/v1", "Kite", &format!("spec: {spec}"))
}

/// Each as `line:column rule`.
#[track_caller]
pub fn findings(sandbox: &Sandbox, status: i32, words: &str, stdin: &str) -> Vec<String> {
    let printed = sandbox.exits(status, &format!("check -o json {words}"), stdin).stdout;
    let report: Value = serde_json::from_str(&printed).unwrap();
    let brief = |found: &Value| format!("{}:{} {}", found["line"], found["column"], found["rule"].as_str().unwrap());
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[track_caller]
pub fn errors(text: &str) -> Vec<String> {
    findings(&Sandbox::with(&[]), 1, "-", text)
}

#[test]
fn a_finding_shows_its_rule_its_place_and_its_line() {
    let sandbox = Sandbox::with(&[("app/good.yml", DEPLOYMENT), ("app/values.yaml", "replicas: 1")]);
    let summary = "not checked: app/values.yaml holds no manifest\n1 object in 2 files: 0 errors, 0 warnings. \
                   Checked against Kubernetes 1.34. Not checked: 1 file with no manifest.\n";
    assert_eq!(sandbox.run("check app --verbose --kubernetes-version 1.34").stdout, summary);
    sandbox.write("bad.yaml", format!("{DEPLOYMENT}          imagePullPolicy: always\n"));
    insta::assert_snapshot!(sandbox.exits(1, "check bad.yaml --kubernetes-version 1.34", "").stdout, @r"
    error[Container/imagePullPolicy]: spec.template.spec.containers[0].imagePullPolicy: must be one of Always, IfNotPresent, Never; did you mean `Always`?
      --> bad.yaml:12:28  Deployment web
    12 |           imagePullPolicy: always
       |                            ^^^^^^

    1 object in 1 file: 1 error, 0 warnings. Checked against Kubernetes 1.34.
    ");
    let github = sandbox.exits(1, "check bad.yaml -o github", "").stdout;
    let start = "::error file=bad.yaml,line=12,col=28,title=Container/imagePullPolicy,endColumn=33::";
    assert!(github.starts_with(&format!("{start}bad.yaml:12:28: Deployment web: spec.")), "{github}");
    let sarif: Value = serde_json::from_str(&sandbox.exits(1, "check bad.yaml -o sarif", "").stdout).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    let rule = &sarif["runs"][0]["tool"]["driver"]["rules"][0];
    assert_eq!(result["ruleId"], rule["id"]);
    assert!(rule["shortDescription"]["text"].as_str().unwrap().contains("Container.imagePullPolicy"));
    assert!(rule["help"]["text"].as_str().unwrap().contains("--skip-rule 'Container/imagePullPolicy'"));
    let region = json!({"startLine": 12, "startColumn": 28, "endLine": 12, "endColumn": 34});
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], region);
}

#[test]
fn an_exclusion_or_a_skip_that_matches_nothing_gets_a_warning() {
    let bad = format!("{DEPLOYMENT}          imagePullPolicy: always\n");
    let sandbox = Sandbox::with(&[
        ("a.yaml", &bad),
        ("crd.yaml", KITE),
        ("apps/patches/b.yaml", &object("velero.io/v1", "Backup", "")),
    ]);
    let skips =
        "Container/* servce/* Kite/spec.size/minimum Kite/spec.sise/minimum Kite/spec/rule-1 Kite/spec/rule-9 kind/*";
    let words = format!(
        "check . --for . --exclude patches/ --exclude tests/ --skip-rule {}",
        skips.replace(' ', " --skip-rule ")
    );
    insta::assert_snapshot!(sandbox.run(&words).stderr, @r"
    warning: --exclude `tests/` matches no file
    warning: no rule's id matches `servce/*`
    warning: no rule's id matches `Kite/spec.sise/minimum`
    warning: no rule's id matches `Kite/spec/rule-9`
    ");
}

#[test]
fn rules_over_two_values_are_evaluated() {
    let mount = format!("{DEPLOYMENT}          volumeMounts:\n            - {{name: config, mountPath: /etc/web}}\n");
    assert_eq!(errors(&mount), ["13:16 mount/names-a-volume"]);
    assert_eq!(errors(&DEPLOYMENT.replace("{labels: {app: web}}", "{labels: {app: www}}")).len(), 1);
    let resources = |request| {
        format!("{DEPLOYMENT}          resources: {{limits: {{memory: 1G}}, requests: {{memory: {request}}}}}")
    };
    assert_eq!(errors(&resources("954Mi")).len(), 1);
    Sandbox::with(&[]).exits(0, "check", &resources("953Mi"));
}

#[test]
fn one_slip_gives_one_finding() {
    assert_eq!(errors(&DEPLOYMENT.replace("image: nginx", "image: [nginx]")), ["11:11 decode/type"]);
    assert_eq!(errors(&format!("{DEPLOYMENT}  replica: 2")), ["12:3 decode/unknown-field"]);
}

#[test]
fn places_hold_in_lists_in_json_and_far_down_a_stream() {
    let item = r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "é"}}"#;
    let list =
        format!("{{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [\n{},\n{item}]}}", item.replace('é', "a"));
    assert!(errors(&list)[0].starts_with("3:64 "));
    let filler = object("v1", "ConfigMap", &format!("data: {{a: {}}}", "b".repeat(1000))).repeat(400);
    assert_eq!(errors(&(filler + &object("v1", "ConfigMap", "data: {a: yes}"))), ["1203:11 decode/type"]);
}

#[test]
fn a_crd_comes_from_a_source_or_from_among_the_manifests() {
    let (good, bad) = (kite("{size: 2}"), kite("{size: 5, tail: {length: 2}, tags: [a, a]}"));
    let sandbox = Sandbox::with(&[("crd.yaml", KITE), ("good.yaml", &good), ("bad.yaml", &bad)]);
    let expected = ["3:1 Kite/spec/rule-1", "3:46 Kite/spec.tags/list-type"];
    assert_eq!(findings(&sandbox, 1, "bad.yaml good.yaml --spec crd.yaml", ""), expected);
    assert_eq!(findings(&sandbox, 1, "-", &format!("{bad}---\n{KITE}")), expected);
    assert_eq!(findings(&sandbox, 1, "good.yaml", ""), ["2:41 kind/unknown"]);
    assert_eq!(findings(&sandbox, 0, "good.yaml --allow-unknown-kinds", ""), ["2:41 kind/unknown"]);
}

#[test]
fn the_release_the_gates_and_overlays_are_those_of_build() {
    let house = "version: 1\ntype: apps.v1.DeploymentSpec\nrules:\n\
                 - {id: house/spare, rule: self.replicas > self.minReadySeconds + 1, message: needs a spare}";
    let sandbox = Sandbox::with(&[("house.yaml", house)]);
    assert_eq!(findings(&sandbox, 1, "--overlay house.yaml", DEPLOYMENT), ["4:1 house/spare"]);
    let newer = format!("{DEPLOYMENT}          securityContext: {{appArmorProfile: {{type: Unconfined}}}}\n");
    sandbox.exits(0, "check", &newer);
    assert_eq!(findings(&sandbox, 1, "--kubernetes-version 1.29", &newer), ["12:29 decode/unknown-field"]);
    let overridden = format!("{DEPLOYMENT}      hostnameOverride: Not_A_Name\n");
    sandbox.exits(0, "check --kubernetes-version 1.34", &overridden);
    sandbox.exits(1, "check --kubernetes-version 1.34 --feature-gates HostnameOverride=true", &overridden);
}

#[test]
fn warnings_do_not_fail() {
    let old = format!("{DEPLOYMENT}      serviceAccount: web\n");
    assert_eq!(findings(&Sandbox::with(&[]), 0, "-", &old), ["12:7 deprecated/field"]);
}

#[test]
fn bad_input_is_a_finding_and_stops_nothing_else() {
    let bomb: String = (0..40).map(|level| format!("k{}: &a{0} [*a{level}, *a{level}]\n", level + 1)).collect();
    for (text, rule) in [
        ("a: [".to_owned(), "input/syntax"),
        ("kind: Pod\nmetadata:\n  name: {{ .Release.Name }}".to_owned(), "input/template"),
        ("kind: Pod\nmetadata: {name: a}".to_owned(), "kind/missing"),
        (format!("k0: &a0 [1]\n{bomb}"), "input/syntax"),
        (format!("a: {}{}", "[".repeat(100_000), "]".repeat(100_000)), "input/syntax"),
    ] {
        let found = errors(&format!("{text}\n---\n{DEPLOYMENT}  replica: 2"));
        assert!(matches!(&found[..], [first, last] if first.ends_with(rule) && last.ends_with("field")), "{found:?}");
    }
    let sandbox = Sandbox::with(&[]);
    assert_eq!(findings(&sandbox, 1, "nothing.yaml", ""), ["1:1 input/unreadable"]);
    assert_eq!(errors(""), ["1:1 input/unreadable"]);
    sandbox.exits(2, "check - --spec -", DEPLOYMENT);
}

#[test]
fn a_costly_rule_is_given_up_with_a_warning() {
    let rule = "lists.range(9000).all(x, lists.range(9000).all(y, self.size > 0))";
    let sandbox = Sandbox::with(&[("crd.yaml", &KITE.replace("self.size == oldSelf.size", rule))]);
    assert_eq!(findings(&sandbox, 0, "--spec crd.yaml", &kite("{size: 2}")), ["3:1 cel/cost"]);
}
