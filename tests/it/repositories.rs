//! `check` and `render` on whole repositories.
//!
//! Each file in `tests/fixtures/render/` has the files that its cases share, and then the cases:
//!
//! - `== TITLE` starts a case, and `-> PATH` a file, which replaces a shared one.
//! - `-> was PATH` is a file as git's HEAD has it, and is empty for one that HEAD lacks. It stands alone for one that is gone.
//! - `$ WORDS` are the arguments. `says: TEXT` must be in the output, and `hides: TEXT` must not.
//! - A line that ends in `#! error RULE` must have that finding. No other finding may come, but `kind/unknown`.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::Value;

use crate::file_server::Server;
use crate::operator::has_program;
use crate::sandbox::Sandbox;

const CHECK: &str = "check . --allow-unknown-kinds";
const CHECK_OF_CHANGE: &str = "check . --allow-unknown-kinds --base HEAD";
const MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";
const CHART: &str = "{apiVersion: v2, name: app, version: 1.2.0}";
const SERVICE: &str =
    "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: {{ .Values.port }} }]}}";

fn run(sandbox: &Sandbox, folder: &str, program: &str, words: &str) {
    let mut command = Command::new(program);
    let output = command.current_dir(sandbox.path(folder)).args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// None if a renderer is missing.
fn repository(files: &[(&str, &str)]) -> Option<Sandbox> {
    let mut sandbox = ["git", "kustomize", "helm"].into_iter().all(has_program).then(|| Sandbox::with(files))?;
    run(&sandbox, "", "git", "init --quiet");
    run(&sandbox, "", "git", "remote add origin https://git.invalid/team/platform.git");
    sandbox.set("HELM_CACHE_HOME", sandbox.path(".cache/helm").display());
    Some(sandbox)
}

fn with_history(files: &BTreeMap<&str, &str>) -> Option<Sandbox> {
    let earlier: BTreeMap<&str, &str> =
        files.iter().filter_map(|(path, text)| Some((path.strip_prefix("was ")?, *text))).collect();
    let present = files.iter().filter(|(path, _)| !path.starts_with("was ")).map(|(path, text)| (*path, *text));
    let mut first: BTreeMap<&str, &str> = present.clone().chain(earlier.clone()).collect();
    first.retain(|path, text| !text.is_empty() || !earlier.contains_key(path));
    let sandbox = repository(&Vec::from_iter(first))?;
    if !earlier.is_empty() {
        commit(&sandbox);
        earlier.keys().for_each(|path| _ = std::fs::remove_file(sandbox.path(path)));
        present.for_each(|(path, text)| sandbox.write(path, text));
    }
    Some(sandbox)
}

fn commit(sandbox: &Sandbox) {
    run(sandbox, "", "git", "add .");
    run(
        sandbox,
        "",
        "git",
        "-c user.name=a -c user.email=a@example.com -c maintenance.auto=false commit --quiet --message=a",
    );
}

/// The lines before the first file, and the files.
fn parts(text: &str) -> (&str, BTreeMap<&str, &str>) {
    let mut parts = text.split("\n-> ");
    (parts.next().unwrap(), parts.map(|file| file.split_once('\n').unwrap_or((file, ""))).collect())
}

fn findings(sandbox: &Sandbox, words: &str) -> BTreeSet<String> {
    let output = sandbox.command(&format!("{words} --output json")).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let text = |finding: &Value, key: &str| {
        finding[key].as_str().unwrap().trim_start_matches(['.', '/', '\\']).replace('\\', "/")
    };
    let brief =
        |one: &Value| format!("{}:{} {} {}", text(one, "file"), one["line"], text(one, "severity"), text(one, "rule"));
    report["findings"].as_array().unwrap().iter().filter(|one| one["rule"] != "kind/unknown").map(brief).collect()
}

fn holds(fixture: &str) {
    let fixture = fixture.replace('\r', "");
    let mut cases = fixture.split("\n\n== ");
    let (_, shared) = parts(cases.next().unwrap());
    let mut failures = Vec::new();
    for (head, own) in cases.map(parts) {
        let files: BTreeMap<&str, &str> = shared.clone().into_iter().chain(own).collect();
        let Some(sandbox) = with_history(&files) else { return };
        let lines = |start: &'static str| head.lines().filter_map(move |line| line.strip_prefix(start));
        let marks = files.iter().flat_map(|(path, text)| {
            let numbered = text.lines().zip(1..);
            numbered.filter_map(move |(line, number)| Some(format!("{path}:{number} {}", line.split_once(" #! ")?.1)))
        });
        let has_history = files.keys().any(|path| path.starts_with("was "));
        let usual = if has_history { CHECK_OF_CHANGE } else { CHECK };
        let (words, expected) = (lines("$ ").next().unwrap_or(usual), marks.collect::<BTreeSet<_>>());
        let (before, found) = (sandbox.tree(""), findings(&sandbox, words));
        let needs_text = found != expected || head.contains("\nsays: ") || head.contains("\nhides: ");
        let output = needs_text.then(|| sandbox.command(words).output().unwrap());
        let printed = output
            .map(|output| String::from_utf8([output.stdout, output.stderr].concat()).unwrap().replace('\\', "/"))
            .unwrap_or_default();
        let is_worded =
            lines("says: ").all(|text| printed.contains(text)) && !lines("hides: ").any(|text| printed.contains(text));
        if found != expected || !is_worded || sandbox.tree("") != before {
            failures.push(format!("== {head}\nexpected {expected:?}\n{printed}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn kustomizations_are_built_and_traced() {
    holds(include_str!("../fixtures/render/kustomize.txt"));
}

#[test]
fn charts_are_rendered_and_traced() {
    holds(include_str!("../fixtures/render/helm.txt"));
}

#[test]
fn flux_is_followed_from_its_roots() {
    holds(include_str!("../fixtures/render/flux.txt"));
}

#[test]
fn argo_cd_is_followed_from_its_roots() {
    holds(include_str!("../fixtures/render/argo.txt"));
}

#[test]
fn a_change_to_loose_files_is_an_update() {
    holds(include_str!("../fixtures/render/changed-files.txt"));
}

#[test]
fn a_change_to_a_target_is_an_update_by_its_method() {
    holds(include_str!("../fixtures/render/changed-targets.txt"));
}

#[test]
fn a_revision_that_is_not_here_comes_with_what_to_fetch() {
    let Some(sandbox) = repository(&[("a.yaml", MAP)]) else { return };
    commit(&sandbox);
    sandbox.fails("check . --base origin/main", &["git fetch origin main:refs/remotes/origin/main"]);
    sandbox.fails("check . --base=--output=a", &["no revision"]);
    run(&sandbox, "", "git", &format!("clone --quiet --depth=1 file://{} shallow", sandbox.path("").display()));
    sandbox.fails("check shallow --base HEAD~1", &["shallow clone", "git fetch --unshallow"]);
    Sandbox::with(&[("a.yaml", MAP)]).fails("check . --base main", &["no git repository"]);
}

#[test]
fn a_remote_chart_is_fetched_only_when_asked_and_then_cached_by_its_version() {
    let files =
        [(".git/app/Chart.yaml", CHART), (".git/app/values.yaml", "port: 80"), (".git/app/templates/a.yaml", SERVICE)];
    let Some(sandbox) = repository(&files) else { return };
    run(&sandbox, ".git", "helm", "package app --destination charts");
    run(&sandbox, ".git", "helm", "repo index charts");
    let host = Server::start(sandbox.path(".git/charts"));
    let release = |version: &str| {
        let source = format!(
            "{{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {{name: a}}, spec: {{url: '{}'}}}}",
            host.url
        );
        let chart =
            format!("{{spec: {{chart: app, version: '{version}', sourceRef: {{kind: HelmRepository, name: a}}}}}}");
        let head = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}";
        sandbox.write("a.yaml", format!("{head}\nspec:\n  chart: {chart}\n  values: {{port: 70000}}\n---\n{source}"));
    };
    let fetched = "render . --fetch";
    release("1.x");
    assert_eq!(findings(&sandbox, CHECK), ["a.yaml:5 warning render/skipped".to_owned()].into());
    assert!(sandbox.run(fetched).stdout.contains("# Source: app/templates/a.yaml"));

    std::fs::remove_dir_all(sandbox.path(".git/charts")).unwrap();
    release("1.2.0");
    assert!(sandbox.run(fetched).stdout.contains("port: 70000"));
    release("1.3.0");
    sandbox.fails(fetched, &["a.yaml:5", "helm failed"]);
}

#[test]
fn a_remote_base_is_fetched_through_git_and_a_path_on_this_machine_is_not() {
    let wrong = MAP.replace("name: a", "name: A");
    let files = [(".git/hub/b/c/kustomization.yaml", "resources: [a.yaml]"), (".git/hub/b/c/a.yaml", &*wrong)];
    let Some(mut sandbox) = repository(&files) else { return };
    for words in ["init --quiet", "add .", "-c user.name=a -c user.email=a@example.com commit --quiet -m a", "tag v1"] {
        run(&sandbox, ".git/hub/b", "git", words);
    }
    sandbox.set("GIT_CONFIG_COUNT", 1);
    sandbox.set("GIT_CONFIG_KEY_0", format!("url.{}/.insteadOf", sandbox.path(".git/hub").display()));
    sandbox.set("GIT_CONFIG_VALUE_0", "https://git.invalid/a/");
    sandbox.write("kustomization.yaml", "resources: ['https://git.invalid/a/b//c?ref=v1']");
    let printed = sandbox.exits(1, "check . --fetch", "").stdout;
    assert!(
        printed.contains("kustomization.yaml:1:1") && printed.contains("git.invalid/a/b@v1/c/a.yaml:1"),
        "{printed}"
    );

    sandbox.write("kustomization.yaml", format!("resources: ['file://{}//c']", sandbox.path(".git/hub/b").display()));
    assert_eq!(findings(&sandbox, "check . --fetch"), ["kustomization.yaml:1 error render/download".to_owned()].into());
}

#[test]
fn without_the_programs_there_is_one_warning_for_each_and_the_files_are_checked_as_far_as_they_can_be() {
    let patch = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {prots: []}}";
    let mut sandbox = Sandbox::with(&[
        ("a/kustomization.yaml", "{resources: [map.yaml, service.yaml], patches: [{path: ports.yaml}]}"),
        ("a/map.yaml", &MAP.replace("name: a", "name: A")),
        ("a/service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: a}}"),
        ("a/ports.yaml", patch),
        ("b/kustomization.yaml", "resources: []"),
        ("app/Chart.yaml", CHART),
        ("app/templates/a.yaml", SERVICE),
    ]);
    sandbox.set("PATH", "");
    let expected = [
        "a/kustomization.yaml:1 warning render/skipped",
        "a/map.yaml:1 error metadata/subdomain-name",
        "a/ports.yaml:1 error decode/unknown-field",
        "app/Chart.yaml:1 warning render/skipped",
    ];
    assert_eq!(findings(&sandbox, "check ."), expected.map(String::from).into());
    let summary = "Rendered 0 of 3 targets; not rendered: 2 without kustomize, 1 without helm.";
    assert!(sandbox.exits(1, "check .", "").stdout.contains(summary));
}

#[cfg(unix)]
#[test]
fn a_program_that_hangs_is_stopped_and_the_other_files_are_checked() {
    let mut sandbox = Sandbox::with(&[
        ("a/kustomization.yaml", "resources: []"),
        ("b.yaml", MAP),
        (".bin/kustomize", "#!/bin/sh\nsleep 600"),
    ]);
    std::fs::set_permissions(sandbox.path(".bin/kustomize"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    sandbox.set("PATH", format!("{}:/bin:/usr/bin", sandbox.path(".bin").display()));
    sandbox.set("KUBESCHEMA_HTTP_TIMEOUT", 1);
    sandbox.set("KUBESCHEMA_HTTP_RETRIES", 0);
    let printed = sandbox.exits(1, "check .", "").stdout;
    assert!(printed.contains("kustomize timed out") && printed.contains("2 objects"), "{printed}");
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_repository() {
    let outside = Sandbox::with(&[("secret.yaml", &MAP.replace("name: a", "name: HUNTER2"))]);
    let files =
        [("a/kustomization.yaml", "resources: [link.yaml]"), ("app/Chart.yaml", CHART), ("app/templates/a.txt", "")];
    let Some(sandbox) = repository(&files) else { return };
    for link in ["a/link.yaml", "app/templates/link.yaml"] {
        std::os::unix::fs::symlink(outside.path("secret.yaml"), sandbox.path(link)).unwrap();
    }
    for words in ["check .", "render ."] {
        let printed = sandbox.exits(1, words, "");
        let printed = printed.stdout + &printed.stderr;
        assert!(printed.contains("leads out of the repository") && !printed.contains("HUNTER2"), "{printed}");
    }
}

#[test]
fn piped_input_is_traced_to_its_template_or_its_resource() {
    let sandbox = Sandbox::with(&[(
        "charts/web/templates/a.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Values.name }}",
    )]);
    let wrong = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: A\n";
    let printed = sandbox.exits(1, "check -", &format!("---\n# Source: app/templates/a.yaml\n{wrong}")).stdout;
    assert!(
        printed.replace('\\', "/").contains("charts/web/templates/a.yaml:4:3")
            && printed.contains("via standard input:6"),
        "{printed}"
    );

    let piped = format!("{wrong}  annotations:\n    config.kubernetes.io/origin: 'path: ../base/b.yaml'");
    assert!(sandbox.exits(1, "check -", &piped).stdout.contains("via ../base/b.yaml"));
    sandbox.write("base/b.yaml", format!("# a map\n{wrong}"));
    assert!(sandbox.exits(1, "check -", &piped).stdout.contains("b.yaml:5:9"));
}

#[test]
fn the_config_is_found_from_above_and_its_entries_accept_findings() {
    let config = "check:\n  exclude: [/apps/skipped.yaml]\n  vars: {PORT: 80}\n  ignore:\n\
        \x20 - {rule: service/*, kind: Service, name: old, path: 'apps/**', reason: a webhook adds them}\n\
        \x20 - {group: '*.corp.example', reason: ours}\n  - {kind: Pod, reason: long gone}\n";
    let service = |name: &str| format!("{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}}}\n---\n");
    let with_variable = "{apiVersion: v1, kind: Service, metadata: {name: b}, spec: {ports: [{port: '${PORT}'}]}}";
    let sandbox = Sandbox::with(&[
        ("kubeschema.yaml", config),
        (".git/HEAD", ""),
        ("apps/a.yaml", &(service("old") + &service("new") + with_variable)),
        ("apps/skipped.yaml", &service("skipped")),
        ("apps/own.yaml", "{apiVersion: a.corp.example/v1, kind: Own, metadata: {name: a}}"),
    ]);
    let expected = ["apps/a.yaml:3 error service/ports-required", "kubeschema.yaml:7 warning config/unused-ignore"];
    assert_eq!(findings(&sandbox, "check ."), expected.map(String::from).into());
    let from_beneath = sandbox.command("check . --var PORT=0").current_dir(sandbox.path("apps")).output().unwrap();
    assert!(String::from_utf8(from_beneath.stdout).unwrap().contains("2 errors, 0 warnings, 2 ignored"));

    sandbox.write("kubeschema.yaml", "check:\n  ignore: [{rule: a}]");
    sandbox.fails("check .", &["kubeschema.yaml: line 2", "reason"]);
}

#[test]
fn an_unknown_kind_is_one_finding_with_its_count() {
    let own = "{apiVersion: corp.example/v1, kind: Own, metadata: {name: a}}\n---\n";
    let printed = Sandbox::with(&[]).exits(1, "check -", &own.repeat(3)).stdout;
    assert!(printed.contains("(and for 2 more objects)") && printed.contains("1 error,"), "{printed}");
}

#[test]
fn what_render_prints_reads_back_as_the_same_objects() {
    let texts = [
        "yes",
        "on",
        "0644",
        "1e3",
        "null",
        "~",
        "1_000",
        "0x1F",
        "",
        " a",
        "a: b",
        "a\n::notice::b\n",
        "\u{202E}",
        "a ##[b]",
        "=",
        "<<",
    ];
    let data: Value = texts
        .iter()
        .enumerate()
        .map(|(index, text)| (format!("k{index}"), *text))
        .chain([("y".to_owned(), "n")])
        .collect();
    let object = serde_json::json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": data});
    let sandbox = Sandbox::with(&[("a.json", &object.to_string())]);
    let printed = sandbox.run("render a.json").stdout;
    assert_eq!(crate::sandbox::yaml(&printed), object, "{printed}");
    assert!(sandbox.exits(0, "check -", &printed).stdout.contains("0 errors, 0 warnings"), "{printed}");
}

#[test]
fn build_takes_the_crds_that_a_chart_renders() {
    let crd = format!("{{{{ if true }}}}\n{}\n{{{{ end }}}}", crate::operator::crd("toys.example", "Kite", "a"));
    let Some(sandbox) = repository(&[("app/Chart.yaml", CHART), ("app/templates/a.yaml", &crd)]) else { return };
    sandbox.run("build --for . --only Kite");
    assert!(sandbox.path("out/crds/toys.example/kite_v1.json").is_file());
}
