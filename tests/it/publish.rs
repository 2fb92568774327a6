//! What `publish` writes, and when.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::file_server::Server;
use crate::publish_repo::{Repo, SWAGGER, WIDGET};

const BOTH: &str = "{specs: [specs/v1.33.0, specs/v1.34.0], crds: {widgets: [widget.yaml]}}";

const TAGS: &str = "upstream/repos/kubernetes/kubernetes/git/matching-refs/tags/v";

fn list_upstream(repo: &Repo, releases: &[&str]) {
    let tags: Vec<Value> = releases.iter().map(|release| json!({"ref": format!("refs/tags/{release}")})).collect();
    repo.write(TAGS, &json!(tags).to_string());
}

fn with_upstream(config: &str, releases: &[&str]) -> (Repo, Server) {
    let mut repo = Repo::new(config);
    for release in releases {
        repo.write(&format!("upstream/{release}/api/openapi-spec/swagger.json"), SWAGGER);
    }
    list_upstream(&repo, releases);
    let server = Server::start(repo.path("upstream"));
    repo.upstream = server.url.clone();
    (repo, server)
}

#[test]
fn a_new_upstream_release_changes_only_itself_its_aliases_and_the_indexes() {
    let config = "{releases: ['>=1.33'], crds: {widgets: [widget.yaml]}}";
    let (repo, _upstream) = with_upstream(config, &["v1.32.0", "v1.33.0", "v1.34.0"]);
    repo.succeeds("publish").says("Add v1.34.0, v1.33.0, CRDs widgets\n\n");
    let host = Server::start(repo.path("out"));
    let accepts = |folder: &str, spec: Value| {
        let schema = host.get(&format!("{folder}-standalone-strict/kite-toys-v1.json"));
        jsonschema::is_valid(&schema, &json!({"apiVersion": "toys.k8s.io/v1", "kind": "Kite", "spec": spec}))
    };
    assert!(accepts("v1.34.0", json!({"tails": 2})));
    assert!(!accepts("v1.34.0", json!({"tails": "two"})));
    assert!(!accepts("master", json!({"strings": 2})));

    let before = repo.snapshot();
    repo.write("upstream/v1.35.0/api/openapi-spec/swagger.json", &SWAGGER.replace("\"tails\"", "\"strings\""));
    list_upstream(&repo, &["v1.32.0", "v1.33.0", "v1.34.0", "v1.35.0", "v1.36.0-rc.1"]);
    // What is published already is not downloaded again.
    repo.remove("upstream/v1.34.0/api/openapi-spec/swagger.json");
    repo.succeeds("publish").says("Add v1.35.0\n\n").says("alias master: v1.35.0");

    let touched = repo.touched_since(&before);
    let places: BTreeSet<&str> = touched.iter().map(|path| path.split("-standalone").next().unwrap()).collect();
    // A project's page says which release `master` is.
    let pages = ["site/changes/index.html", "site/kinds.html", "site/projects/widgets.html", "site/releases.js"];
    let indexes = [&["SHA256SUMS", "index.html", "index.json"][..], &pages].concat();
    let others: Vec<&str> =
        places.iter().copied().filter(|place| !place.contains("v1.35") && *place != "master").collect();
    assert_eq!(others, indexes);
    for own in ["v1.35.0", "v1.35", "master", "site/v1.35/kite-toys-v1.html", "site/changes/v1.33-v1.35.html"] {
        assert!(places.contains(own), "{own}");
    }
    assert!(accepts("master", json!({"strings": 2})));
    repo.succeeds("verify");
}

#[test]
fn trouble_upstream_loses_nothing_and_holds_back_nothing_else() {
    let (repo, _upstream) = with_upstream("releases: [1.34]", &["v1.34.0"]);
    repo.succeeds("publish");
    repo.write("upstream/v1.34.1/api/openapi-spec/swagger.json", SWAGGER);
    repo.write("upstream/v1.34.2/api/openapi-spec/swagger.json", &SWAGGER[..200]);
    list_upstream(&repo, &["v1.34.1", "v1.34.2"]);
    repo.fails("publish").says("Add v1.34.1").says("FAILED: v1.34.2");
    assert_eq!(repo.index()["aliases"]["master"]["release"], "v1.34.1");

    let before = repo.snapshot();
    list_upstream(&repo, &["v1.34.1"]);
    repo.succeeds("publish --prune").says("Nothing to publish");
    repo.remove(TAGS);
    repo.fails("publish --prune").says("FAILED: the list of upstream releases");
    repo.assert_untouched(&before);
}

#[test]
fn a_run_with_nothing_new_touches_no_file() {
    let repo = Repo::published(BOTH);
    let before = repo.snapshot();
    repo.write("widget.yaml", WIDGET);
    assert_eq!(repo.succeeds("publish").stdout, "Nothing to publish\n");
    repo.assert_untouched(&before);
}

#[test]
fn the_same_input_gives_the_same_bytes_wherever_it_is_and_however_it_got_there() {
    let stepwise = Repo::published("specs: [specs/v1.33.0]");
    stepwise.write("kubeschema.yaml", BOTH);
    stepwise.succeeds("publish");
    assert!(stepwise.contents() == Repo::published(BOTH).contents());
}

#[test]
fn patches_with_one_spec_and_their_aliases_are_identical_real_files() {
    let repo = Repo::published("specs: [specs/v1.34.0, specs/v1.34.1]");
    let files = repo.contents();
    let originals: Vec<_> =
        files.iter().filter_map(|(path, text)| Some((path.strip_prefix("v1.34.0")?, text))).collect();
    assert!(originals.len() >= 6);
    for (rest, text) in originals {
        assert!(["v1.34.1", "v1.34", "master"].iter().all(|copy| files[&format!("{copy}{rest}")] == *text), "{rest}");
    }
    let pages: Vec<&String> = files.keys().filter(|path| path.starts_with("site/v")).collect();
    assert_eq!(pages, ["site/v1.34/index.html", "site/v1.34/kite-toys-v1.html"]);
}

#[test]
fn an_alias_of_the_remote_flavour_refers_to_its_own_definitions() {
    let config = "{specs: [specs/v1.34.0], crds: {w: [widget.yaml]}, flavors: [all], allTypes: true, baseUrl: 'https://s.example/k8s'}";
    let repo = Repo::published(config);
    for folder in ["v1.34.0", "v1.34", "master"] {
        let schema = repo.read(&format!("out/{folder}/kite-toys-v1.json"));
        assert!(schema.contains(&format!("\"https://s.example/k8s/{folder}/_definitions.json#")), "{schema}");
    }
    assert_eq!(repo.index()["releases"]["v1.34.0"]["flavors"].as_array().unwrap().len(), 7);
    repo.succeeds("verify");
}

const POLICY: &str = "version: 1\ntype: io.k8s.api.toys.v1.KiteSpec\nfields:\n  tails: {maximum: 3}\n";

#[test]
fn a_change_to_an_overlay_or_an_option_rebuilds() {
    let repo = Repo::new("{specs: [specs/v1.34.0], overlays: [policy]}");
    let schema = || repo.read("out/master-standalone/kite-toys-v1.json");
    repo.write("policy/kite.yaml", POLICY);
    repo.succeeds("publish");
    repo.write("policy/kite.yaml", &POLICY.replace('3', "77"));
    repo.succeeds("publish").says("Update v1.34.0");
    assert!(schema().contains("\"maximum\":77") && schema().contains("How many"));
    repo.write("kubeschema.yaml", "{specs: [specs/v1.34.0], overlays: [policy], descriptions: false}");
    repo.succeeds("publish");
    assert!(!schema().contains("How many"));
}

#[test]
fn an_overlay_that_matches_nothing_fails_every_run() {
    let repo = Repo::new("{specs: [specs/v1.34.0], overlays: [policy]}");
    repo.write("policy/kite.yaml", &POLICY.replace("KiteSpec", "KyteSpec"));
    repo.fails("publish").complains("KyteSpec");
    repo.fails("publish").complains("KyteSpec");
}

#[test]
fn a_dry_run_prints_the_summary_of_the_real_one_and_writes_nothing() {
    let repo = Repo::new(BOTH);
    let foretold = repo.succeeds("publish --dry-run").stdout;
    assert!(!repo.has("out"));
    assert_eq!(foretold, repo.succeeds("publish").stdout);

    repo.write("kubeschema.yaml", "specs: [specs/v1.34.1]");
    let before = repo.snapshot();
    let foretold = repo.succeeds("publish --dry-run --prune").stdout;
    repo.assert_untouched(&before);
    assert_eq!(foretold, repo.succeeds("publish --prune").stdout);
}

#[test]
fn what_the_config_drops_stays_published_and_indexed_until_it_is_pruned() {
    let repo = Repo::published(BOTH);
    let (before, smaller) = (repo.snapshot(), "specs: [specs/v1.33.0]");
    repo.write("kubeschema.yaml", smaller);
    repo.succeeds("publish").says("Keep v1.34.0").says("Keep CRDs widgets");
    repo.assert_untouched(&before);

    let mut expected = Repo::published(smaller).contents();
    for foreign in ["CNAME", ".git/config", "v1.34.0-standalone/notes.txt", "crds/mine.example/own_v1.json"] {
        repo.write(&format!("out/{foreign}"), "mine");
        expected.insert(foreign.to_owned(), "mine".to_owned());
    }
    repo.succeeds("publish --prune").says("Remove v1.34.0").says("alias master: v1.33.0");
    assert!(repo.contents() == expected);
    assert!(!repo.has("out/v1.34.0-standalone-strict"));
}

#[test]
fn a_kind_that_a_newer_release_lacks_is_left_in_the_alias_until_it_is_pruned() {
    let repo = Repo::published("{specs: [specs/v1.33.0], flavors: [local]}");
    repo.write("specs/v1.34.0/swagger.json", &SWAGGER.replace("Kite", "Yoyo"));
    repo.write("kubeschema.yaml", "{specs: [specs/v1.33.0, specs/v1.34.0], flavors: [local]}");
    repo.succeeds("publish").says("Keep 2 files no longer made");
    repo.succeeds("verify").complains("master-local/kite-toys-v1.json");
    repo.succeeds("publish").says("Nothing to publish");
    repo.succeeds("publish --prune").says("Delete 2 files");
    assert!(!repo.has("out/master-local/kite-toys-v1.json") && repo.has("out/v1.33-local/kite-toys-v1.json"));
}

#[test]
fn two_sources_that_define_one_file_are_reported_and_the_first_to_publish_it_keeps_it() {
    let repo = Repo::published("crds: {old: [widget.yaml]}");
    let schema = repo.read("out/crds/example.com/widget_v1.json");
    repo.write("fork.yaml", &WIDGET.replace("small", "tiny"));
    repo.write("kubeschema.yaml", "crds: {new: [fork.yaml, gadget.yaml], old: [widget.yaml]}");
    for _ in 0..2 {
        repo.fails("publish").complains("`old` and `new` both define example.com/widget_v1.json");
    }
    assert_eq!(repo.read("out/crds/example.com/widget_v1.json"), schema);
    assert!(repo.has("out/crds/example.com/gadget_v1.json"));
    repo.succeeds("verify");
}

#[test]
fn a_crd_may_move_to_another_source_and_a_source_may_be_renamed() {
    let repo = Repo::published("crds: {z: [widget.yaml, gadget.yaml]}");
    repo.write("kubeschema.yaml", "crds: {a: [widget.yaml], z: [gadget.yaml]}");
    repo.succeeds("publish");
    let renamed = "crds: {a: [widget.yaml], b: [gadget.yaml]}";
    repo.write("kubeschema.yaml", renamed);
    repo.succeeds("publish");
    assert!(repo.contents() == Repo::published(renamed).contents());
}

#[test]
fn a_crds_text_reaches_its_page_as_text() {
    let page = Repo::published("crds: {widgets: [widget.yaml]}").read("out/site/crds/example.com/widget_v1.html");
    for markup in ["<script>alert", "<img src", "<b>large", "<i onclick", "<hr>", "<u>high"] {
        let (in_markup, in_data) = (markup.replace('<', "&lt;").replace('>', "&gt;"), markup.replace('<', "\\u003c"));
        assert!((page.contains(&in_markup) || page.contains(&in_data)) && !page.contains(markup), "{markup}");
    }
}

#[test]
fn every_link_of_the_site_is_relative_and_leads_to_a_file() {
    let repo = Repo::published(BOTH);
    let link = regex::Regex::new(r##"(?:href|src)="([^"#]+)"##).unwrap();
    let mut links = 0;
    for (path, page) in repo.contents().iter().filter(|(path, _)| path.ends_with(".html")) {
        for target in link.captures_iter(page).map(|found| found[1].to_owned()).filter(|target| target != "data:,") {
            let file = repo.path("out").join(path).parent().unwrap().join(&target);
            assert!(!target.starts_with('/') && file.is_file(), "{path}: {target}");
            links += 1;
        }
    }
    assert!(links > 40);
}
