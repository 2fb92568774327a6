//! Helm charts as sources of CRDs.

use std::process::Command;

use crate::file_server::Server;
use crate::operator::{crd, has_program};
use crate::sandbox::Sandbox;

fn helm(sandbox: &Sandbox, arguments: &[&str]) {
    let output = Command::new("helm").current_dir(sandbox.path("")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[cfg(unix)]
fn stub_helm(sandbox: &Sandbox, script: &str) {
    sandbox.write("bin/helm", format!("#!/bin/sh\n{script}"));
    std::fs::set_permissions(sandbox.path("bin/helm"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
}

/// One CRD is in `crds/`, and another is a template that a value turns on.
fn write_chart(sandbox: &Sandbox, version: &str, field: &str) {
    sandbox.write("kites/Chart.yaml", format!("apiVersion: v2\nname: kites\nversion: {version}"));
    sandbox.write("kites/crds/kite.yaml", crd("toys.example", "Kite", field));
    let yoyo = crd("toys.example", "Yoyo", field);
    sandbox.write("kites/templates/yoyo.yaml", format!("{{{{ if .Values.yoyos }}}}\n{yoyo}\n{{{{ end }}}}"));
}

#[test]
fn a_repositorys_chart_is_pinned_by_version_and_rendered_with_values() {
    if !has_program("helm") {
        return;
    }
    let mut sandbox = Sandbox::with(&[]);
    sandbox.set("HELM_CACHE_HOME", sandbox.path("helm").display());
    let host = Server::start(sandbox.path("charts"));
    for (version, field) in [("1.0.0", "a"), ("1.1.0", "b"), ("1.2.0-rc.1", "c")] {
        write_chart(&sandbox, version, field);
        helm(&sandbox, &["package", "kites", "--destination", "charts"]);
    }
    helm(&sandbox, &["repo", "index", "charts"]);
    sandbox
        .write("kubeschema.yaml", format!("crds: {{kites: {{chart: '{}/kites', values: {{yoyos: true}}}}}}", host.url));
    sandbox.run("publish");
    let paths = ["out/crds/toys.example/yoyo_v1.json", "out/projects/kites/v1.0.0/toys.example/kite_v1.json"];
    assert_eq!(paths.map(|path| sandbox.field_of(path)), ["b", "a"]);
    sandbox.set("PATH", "");
    assert_eq!(sandbox.run("publish").stdout, "Nothing to publish\n");
}

#[test]
fn a_chart_in_a_folder_is_read_at_its_own_version() {
    if !has_program("helm") {
        return;
    }
    let sandbox = Sandbox::with(&[("kubeschema.yaml", "crds: {kites: {chart: kites}}")]);
    write_chart(&sandbox, "0.3.1", "a");
    sandbox.run("publish");
    assert_eq!(
        sandbox.tree("out/projects").into_keys().collect::<Vec<_>>(),
        ["kites/v0.3.1/toys.example/kite_v1.json"]
    );
}

#[cfg(unix)]
#[test]
fn an_oci_chart_goes_to_helm_as_it_is_written_and_a_missing_helm_is_named() {
    let config = "crds: {kites: {chart: 'oci://charts.example/kites', version: 1.20.3}}";
    let mut sandbox = Sandbox::with(&[("kubeschema.yaml", config)]);
    sandbox.set("PATH", sandbox.path("bin").display());
    sandbox.fails("publish", &["oci://charts.example/kites", "needs helm, which is not on PATH"]);

    let kite = crd("toys.example", "Kite", "a");
    stub_helm(&sandbox, &format!("echo \"$*\" >> calls\nprintf 'Pulled: a\\n---\\n%s\\n' '{kite}'"));
    sandbox.run("publish");
    assert_eq!(sandbox.field_of("out/projects/kites/v1.20.3/toys.example/kite_v1.json"), "a");
    assert_eq!(sandbox.run("publish").stdout, "Nothing to publish\n");
    let calls = std::fs::read_to_string(sandbox.path("calls")).unwrap();
    assert!(
        calls.lines().count() == 1 && calls.ends_with("--version=1.20.3 -- oci://charts.example/kites\n"),
        "{calls}"
    );
}

#[cfg(unix)]
#[test]
fn an_oci_version_with_a_plus_is_pinned_however_it_is_named_and_whatever_helm_prints_first() {
    // A registry whose only tag is 1.2.3_up4, behind a helm that talks about it on standard output.
    let script = format!(
        r#"case "$*" in *--version=1.2.3+up4\ *|*--version==1.2.3\ *|*--version=1.2.x\ *|*--version=\ *) ;; *) exit 1;; esac
        printf 'Pulled: a:1.2.3_up4\nDigest: sha256:0\na:1.2.3_up4 has an underscore.\n\nA note: see: [1\n'
        case $1 in show) printf 'name: kites\nversion: 1.2.3+up4\n';; *) printf -- '---\n%s\n' '{}';; esac"#,
        crd("toys.example", "Kite", "a")
    );
    for version in ["1.2.3+up4", "1.2.3_up4", "1.2.3", "'1.2'", "latest"] {
        let config = format!("crds: {{kites: {{chart: 'oci://charts.example/kites', version: {version}}}}}");
        let mut sandbox = Sandbox::with(&[("kubeschema.yaml", &config)]);
        sandbox.set("PATH", sandbox.path("bin").display());
        stub_helm(&sandbox, &script);
        assert_eq!(sandbox.run("publish").stderr, "", "{version}");
        assert_eq!(sandbox.field_of("out/projects/kites/v1.2.3/toys.example/kite_v1.json"), "a");
    }
}

#[cfg(unix)]
#[test]
fn a_helm_that_stalls_on_an_older_minor_is_a_failure_and_not_the_end_of_the_list() {
    let mut sandbox = Sandbox::with(&[("kubeschema.yaml", "crds: {kites: {chart: 'oci://charts.example/kites'}}")]);
    sandbox.set("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display()));
    sandbox.set("KUBESCHEMA_HTTP_TIMEOUT", "1");
    sandbox.set("KUBESCHEMA_HTTP_RETRIES", "0");
    stub_helm(&sandbox, r#"case "$*" in *\<*) sleep 600;; *) echo 'version: 1.2.3';; esac"#);
    sandbox.fails("publish", &["oci://charts.example/kites: helm timed out after 1 s"]);
}
