//! No kind leaves a tree in silence.

use crate::file_server::Server;
use crate::operator::crd;
use crate::sandbox::Sandbox;

const YOYO: &str = "out/crds/toys.example/yoyo_v1.json";

fn toys() -> Sandbox {
    let [kite, yoyo] = ["Kite", "Yoyo"].map(|kind| crd("toys.example", kind, "a"));
    Sandbox::with(&[("host/kite.yaml", &kite), ("host/yoyo.yaml", &yoyo)])
}

#[test]
fn a_location_that_yields_nothing_fails_its_source_which_keeps_its_output() {
    let sandbox = toys();
    let host = Server::start(sandbox.path("host"));
    sandbox.write("kubeschema.yaml", format!("crds: {{toys: ['{0}/kite.yaml', '{0}/yoyo.yaml']}}", host.url));
    sandbox.run("publish");
    let before = sandbox.tree("out");
    for answer in
        [r#"{"message": "API rate limit exceeded"}"#, "[]", "<html><p>Sign in</p></html>", "# moved", "Not Found"]
    {
        sandbox.write("host/yoyo.yaml", answer);
        let printed = sandbox.exits(1, "publish --prune", "");
        assert!(printed.stderr.contains("error: http") && printed.stderr.contains("/yoyo.yaml"), "{}", printed.stderr);
        assert!(printed.stdout.contains("Keep CRDs toys, which has lost toys.example/v1 Yoyo"), "{}", printed.stdout);
        assert!(sandbox.tree("out") == before, "{answer}");
    }
}

#[test]
fn the_summary_names_a_kind_that_a_source_no_longer_has() {
    let sandbox = toys();
    sandbox.write("kubeschema.yaml", "crds: {toys: [host]}");
    sandbox.run("publish");
    std::fs::remove_file(sandbox.path("host/yoyo.yaml")).unwrap();
    assert!(sandbox.run("publish").stdout.contains("Update CRDs toys: 1 kind; lost toys.example/v1 Yoyo"));
    assert!(sandbox.path(YOYO).exists());
}

#[test]
fn two_sources_can_swap_their_kinds_in_one_run() {
    let sandbox = toys();
    sandbox.write("kubeschema.yaml", "crds: {a: [host/kite.yaml], b: [host/yoyo.yaml]}");
    sandbox.run("publish");
    sandbox.write("kubeschema.yaml", "crds: {a: [host/yoyo.yaml], b: [host/kite.yaml]}");
    sandbox.run("publish --prune");
    assert_eq!(sandbox.json("out/index.json")["crds"]["a"]["kinds"][0]["kind"], "Yoyo");
    assert_eq!(sandbox.tree("out/crds").len(), 2);
    sandbox.run("verify");
}

#[test]
fn a_build_names_the_schemas_that_it_finds_of_versions_no_longer_served() {
    let sandbox = toys();
    assert_eq!(sandbox.run("build host").stderr, "");
    assert_eq!(sandbox.run("build host/kite.yaml").stderr, "");
    let yoyo = crd("toys.example", "Yoyo", "a");
    for changed in
        [yoyo.replace(r#""name":"v1""#, r#""name":"v2""#), yoyo.replace(r#""served":true"#, r#""served":false"#)]
    {
        sandbox.write("host/yoyo.yaml", changed);
        let warnings = sandbox.run("build host").stderr;
        assert!(warnings.contains("crds/toys.example/yoyo_v1.json") && !warnings.contains("kite_v1"), "{warnings}");
    }
    assert!(sandbox.path(YOYO).exists());
}
