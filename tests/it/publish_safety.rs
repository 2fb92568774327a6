//! What `publish` and `verify` do when something is wrong.

use std::fs;
use std::process::Stdio;

use crate::publish_repo::{Repo, Run, SWAGGER, WIDGET};

const CONFIG: &str = "{specs: [specs/v1.33.0, specs/v1.34.0], crds: {gadgets: [gadget.yaml], widgets: [widget.yaml]}}";
const KITE: &str = "out/v1.34.0-standalone/kite-toys-v1.json";

#[test]
fn a_failing_source_keeps_its_last_good_output_and_the_others_go_on() {
    let repo = Repo::published(CONFIG);
    let before = repo.snapshot();
    repo.write("specs/v1.34.0/swagger.json", &SWAGGER[..300]);
    repo.remove("widget.yaml");
    repo.fails("publish --prune").says("FAILED: specs/v1.34.0").says("FAILED: CRDs widgets").complains("swagger.json");
    repo.assert_untouched(&before);

    repo.write("specs/v1.33.0/swagger.json", &SWAGGER.replace("tails", "strings"));
    repo.fails("publish").says("Update v1.33.0");
    repo.succeeds("verify");
}

#[test]
fn a_broken_crd_holds_back_its_source_only_if_a_published_kind_would_be_lost() {
    let repo = Repo::new("crds: {all: [widget.yaml, gadget.yaml]}");
    let gadget = repo.read("gadget.yaml");
    repo.write("gadget.yaml", "kind: [");
    repo.fails("publish").says("Add CRDs all: 1 kind").complains("gadget.yaml");
    repo.write("gadget.yaml", &gadget);
    repo.succeeds("publish").says("Update CRDs all: 2 kinds");

    let before = repo.snapshot();
    repo.write("widget.yaml", &WIDGET[..WIDGET.find("  versions").unwrap()]);
    repo.fails("publish").complains("widget.yaml");
    repo.assert_untouched(&before);
}

#[test]
fn verify_finds_a_changed_missing_or_empty_file_and_the_next_run_mends_it() {
    let repo = Repo::published(CONFIG);
    let whole = repo.contents();
    let modified = fs::metadata(repo.path(KITE)).unwrap().modified().unwrap();
    repo.write(KITE, &repo.read(KITE).replace("tails", "sails"));
    if cfg!(unix) {
        fs::File::open(repo.path(KITE)).unwrap().set_modified(modified).unwrap();
    }
    repo.remove("out/master-standalone/all.json");
    repo.write("out/crds/example.com/widget_v1.json", "");
    repo.remove("out/site/v1.33/index.html");
    repo.remove("out/index.html");
    repo.fails("verify")
        .complains("kite-toys-v1.json: has changed")
        .complains("all.json: is missing")
        .complains("widget_v1.json: is empty")
        .says("5 faults");
    repo.succeeds("publish").says("Mend v1.34.0");
    assert!(repo.contents() == whole);
}

#[test]
fn damage_that_cannot_be_mended_fails_every_run() {
    let repo = Repo::published(CONFIG);
    repo.write(KITE, "{}");
    repo.write("kubeschema.yaml", "specs: [specs/v1.34.1]");
    for _ in 0..2 {
        repo.fails("publish").complains("v1.34.0-standalone/kite-toys-v1.json is missing or has changed");
    }
    repo.succeeds("publish --prune");
}

#[test]
fn lost_checksums_are_noticed_and_made_again_even_for_what_is_only_kept() {
    let repo = Repo::published(CONFIG);
    let (whole, sums) = (repo.contents(), repo.read("out/SHA256SUMS"));
    repo.write("kubeschema.yaml", "specs: [specs/v1.33.0]");
    let without_a_line = sums.lines().skip(1).map(|line| format!("{line}\n")).collect::<String>();
    for damaged in [Some(""), Some(&sums[..sums.len() / 2]), Some(&without_a_line), None] {
        damaged.map_or_else(|| repo.remove("out/SHA256SUMS"), |text| repo.write("out/SHA256SUMS", text));
        repo.fails("verify").complains("SHA256SUMS");
        repo.succeeds("publish");
        assert!(repo.contents() == whole);
    }
}

#[test]
fn a_newer_or_damaged_index_stops_the_run_before_it_writes() {
    let repo = Repo::published(CONFIG);
    let (whole, index) = (repo.contents(), repo.read("out/index.json"));
    repo.write("kubeschema.yaml", "specs: [specs/v1.34.1]");
    let newer = index.replace("\"formatVersion\": 1", "\"formatVersion\": 2");
    for (text, cause) in [(newer.as_str(), "upgrade kubeschema"), (&index[..500], "is damaged"), ("", "is damaged")] {
        repo.write("out/index.json", text);
        let before = repo.snapshot();
        repo.fails("publish --prune").complains("index.json: ").complains(cause);
        repo.assert_untouched(&before);
    }
    repo.remove("out/index.json");
    repo.succeeds("publish");
    assert!(whole.keys().filter(|path| path.ends_with(".json")).all(|path| repo.has(&format!("out/{path}"))));
    repo.succeeds("verify");
}

#[test]
fn a_tree_in_format_1_is_read_kept_and_pruned() {
    let repo = Repo::new("crds: {gadgets: [gadget.yaml]}");
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/publish/format-1");
    for entry in walkdir::WalkDir::new(&stored).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let path = entry.path().strip_prefix(&stored).unwrap();
        repo.write(&format!("out/{}", path.display()), &fs::read_to_string(entry.path()).unwrap());
    }
    repo.succeeds("verify");
    repo.succeeds("publish").says("Keep v1.34.0").says("Keep CRDs widgets");
    repo.succeeds("verify");
    repo.succeeds("publish --prune");
    assert!(repo.contents() == Repo::published("crds: {gadgets: [gadget.yaml]}").contents());
}

#[test]
fn no_line_in_the_checksums_gets_a_foreign_file_deleted() {
    let repo = Repo::published(CONFIG);
    repo.write("out/CNAME", "mine");
    let victims = ["../gadget.yaml", "crds/../../gadget.yaml", "CNAME", repo.path("gadget.yaml").to_str().unwrap()]
        .map(String::from);
    let lines: String = victims.iter().map(|path| format!("{}  {path}\n", "0".repeat(64))).collect();
    repo.write("out/SHA256SUMS", &(repo.read("out/SHA256SUMS") + &lines));
    repo.fails("verify").complains("is not a path that publish writes").says("4 faults");
    repo.succeeds("publish --prune");
    assert!(repo.has("gadget.yaml") && repo.has("out/CNAME"));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_neither_written_nor_pruned_through() {
    let repo = Repo::published(CONFIG);
    fs::rename(repo.path("out/crds"), repo.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink(repo.path("elsewhere"), repo.path("out/crds")).unwrap();
    repo.write("widget.yaml", &WIDGET.replace("small", "tiny"));
    repo.fails("publish").complains("out/crds: is a link");
    repo.write("kubeschema.yaml", "specs: [specs/v1.33.0]");
    repo.fails("publish --prune").complains("out/crds: is a link");
    assert!(repo.read("elsewhere/example.com/widget_v1.json").contains("small"));
}

#[test]
fn a_file_that_publish_did_not_write_is_not_replaced() {
    let repo = Repo::new(CONFIG);
    let foreign = ["out/index.html", "out/crds/example.com/widget_v1.json"];
    foreign.iter().for_each(|path| repo.write(path, "mine"));
    repo.fails("publish").complains("widget_v1.json: was not written by publish").says("Add v1.33.0");
    assert!(foreign.iter().all(|path| repo.read(path) == "mine"));
}

#[test]
fn an_emptied_config_prunes_nothing() {
    let repo = Repo::published(CONFIG);
    let before = repo.snapshot();
    repo.write("kubeschema.yaml", "# releases: [latest]");
    repo.fails("publish --prune").complains("would delete everything");
    repo.assert_untouched(&before);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_tree_whole() {
    let repo = Repo::published(CONFIG);
    let before = repo.snapshot();
    repo.write("specs/v1.34.0/swagger.json", &SWAGGER.replace("A kite", &"A long kite".repeat(100_000)));
    // A limit on the size of files fails a write as a full disk does.
    let script = format!("trap '' XFSZ; ulimit -f 500; exec '{}' publish", env!("CARGO_BIN_EXE_kubeschema"));
    let limited = std::process::Command::new("sh").args(["-c", &script]).current_dir(repo.path("")).output().unwrap();
    Run::with_status(limited, 1).complains("cannot be written");
    repo.assert_untouched(&before);
    repo.succeeds("publish").says("Update v1.34.0");
}

#[test]
fn runs_at_the_same_time_take_turns() {
    let repo = Repo::new(CONFIG);
    let start = || repo.command("publish").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let runs = [start(), start(), start()].map(|child| Run::with_status(child.wait_with_output().unwrap(), 0));
    assert_eq!(runs.iter().filter(|run| run.stdout == "Nothing to publish\n").count(), 2);
    repo.succeeds("verify");
}

#[test]
fn verify_checks_what_it_can_in_a_tree_from_build() {
    let repo = Repo::new("");
    repo.fails("verify");
    repo.succeeds("build specs/v1.34.0 --flavor local");
    repo.succeeds("verify").complains("has no SHA256SUMS").says("no checksums: no faults");
    repo.write("out/v1.34.0-local/_definitions.json", r#"{"definitions": {"a": {"pattern": "("}}}"#);
    repo.fails("verify").complains("_definitions.json: does not compile").complains("kite-toys-v1.json: the reference");
}

#[cfg(target_os = "linux")]
#[test]
fn sha256sum_reads_the_checksums_and_they_cover_every_other_file() {
    let repo = Repo::published(CONFIG);
    let checked =
        std::process::Command::new("sha256sum").args(["-c", "SHA256SUMS"]).current_dir(repo.path("out")).output();
    assert_eq!(Run::with_status(checked.unwrap(), 0).stdout.lines().count(), repo.snapshot().len() - 1);
}
