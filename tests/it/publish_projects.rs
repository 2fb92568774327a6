//! `publish` with projects in git repositories: `crds/` follows them, and `projects/` pins them.

use std::fs;

use crate::file_server::Server;
use crate::operator::crd;
use crate::sandbox::Sandbox;

const CONFIG: &str = "crds:\n  kites: {git: 'https://github.com/a/kites', tags: 'op/v*', paths: [crds, old/*.yaml], exclude: ['**/test-*']}\n";
const NEWEST: &str = "out/crds/toys.example/kite_v1.json";

fn pinned(version: &str) -> String {
    format!("out/projects/kites/{version}/toys.example/kite_v1.json")
}

fn release(sandbox: &Sandbox, version: &str, field: &str) {
    sandbox.release("a/kites", &format!("op/{version}"), &[("crds/kite.yaml", &crd("toys.example", "Kite", field))]);
}

fn published() -> Option<Sandbox> {
    let sandbox = Sandbox::with_git(&[("kubeschema.yaml", CONFIG)])?;
    release(&sandbox, "v1.0.0", "a");
    release(&sandbox, "v1.1.0", "b");
    sandbox.run("publish");
    Some(sandbox)
}

fn versions(sandbox: &Sandbox) -> Vec<String> {
    sandbox.tree("out/projects/kites").keys().map(|path| path.split('/').next().unwrap().to_owned()).collect()
}

#[test]
fn the_newest_patches_of_three_minors_are_pinned_wherever_their_files_were() {
    let Some(sandbox) = Sandbox::with_git(&[("kubeschema.yaml", CONFIG)]) else { return };
    let [old, other] = [("Kite", "old"), ("Yoyo", "a")].map(|(kind, field)| crd("toys.example", kind, field));
    release(&sandbox, "v1.7.0", "a");
    sandbox.release("a/kites", "op/v1.8.3", &[("old/kite.yaml", &old)]);
    release(&sandbox, "v1.9.1", "b");
    release(&sandbox, "v1.9.10", "c");
    let newest = crd("toys.example", "Kite", "d");
    let files = [
        ("crds/kite.yaml", &*newest),
        ("old/kite.yaml", &old),
        ("crds/test-a.yaml", &other),
        ("crds/notes.yaml", "a: ["),
    ];
    sandbox.release("a/kites", "op/v1.10.0", &files);
    release(&sandbox, "v2.0.0-rc.1", "e");
    assert!(sandbox.run("publish").stdout.contains("- Add kites v1.9.10: 1 kind"));
    assert_eq!(versions(&sandbox), ["v1.10.0", "v1.8.3", "v1.9.10"]);
    assert_eq!([NEWEST, &pinned("v1.10.0"), &pinned("v1.8.3")].map(|path| sandbox.field_of(path)), ["d", "d", "old"]);
    sandbox.run("verify");
}

#[test]
fn a_run_with_no_new_tag_only_lists_tags() {
    let Some(mut sandbox) = published() else { return };
    fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    sandbox.set("GIT_TRACE", sandbox.path("trace").display());
    assert_eq!(sandbox.run("publish").stdout, "Nothing to publish\n");
    let trace = fs::read_to_string(sandbox.path("trace")).unwrap();
    assert!(trace.contains("ls-remote") && !trace.contains("fetch"), "{trace}");
}

#[test]
fn a_pinned_version_stays_until_it_is_pruned() {
    let Some(sandbox) = published() else { return };
    release(&sandbox, "v1.1.1", "c");
    assert!(sandbox.run("publish").stdout.contains("Keep 1 pinned version"));
    assert_eq!([NEWEST, &pinned("v1.1.0")].map(|path| sandbox.field_of(path)), ["c", "b"]);
    assert!(sandbox.run("publish --prune").stdout.contains("Remove kites v1.1.0"));
    assert_eq!(versions(&sandbox), ["v1.0.0", "v1.1.1"]);
    sandbox.run("verify");
}

#[test]
fn a_moved_tag_is_reported_and_changes_nothing_even_in_a_rebuild() {
    let Some(sandbox) = published() else { return };
    release(&sandbox, "v1.1.0", "moved");
    let before = sandbox.tree("out");
    assert!(sandbox.run("publish").stderr.contains("the tag op/v1.1.0 has moved"));
    assert_eq!(sandbox.tree("out"), before);
    fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    sandbox.write("kubeschema.yaml", format!("{CONFIG}pretty: true"));
    assert!(sandbox.run("publish").stdout.contains("Keep kites v1.1.0, whose tag has moved"));
    assert_eq!([NEWEST, &pinned("v1.1.0")].map(|path| sandbox.field_of(path)), ["b", "b"]);
}

#[test]
fn a_failing_project_keeps_its_output_and_holds_back_no_other() {
    let Some(sandbox) = published() else { return };
    sandbox.release("a/kites", "op/v1.2.0", &[("elsewhere/kite.yaml", &crd("toys.example", "Kite", "c"))]);
    sandbox.release("a/yoyos", "1.0", &[("a.yaml", &crd("toys.example", "Yoyo", "a"))]);
    let others =
        "  absent: {git: 'https://me:secret@github.com/a/absent', paths: [.]}\n  yoyos: {git: hub/a/yoyos, paths: .}";
    sandbox.write("kubeschema.yaml", format!("{CONFIG}{others}"));
    let printed = sandbox.exits(1, "publish --prune", "");
    assert!(printed.stdout.contains("FAILED: CRDs kites") && printed.stdout.contains("FAILED: CRDs absent"));
    assert!(!printed.stderr.contains("secret"), "{}", printed.stderr);
    assert_eq!(
        [NEWEST, "out/projects/yoyos/v1.0/toys.example/yoyo_v1.json"].map(|path| sandbox.field_of(path)),
        ["b", "a"]
    );
}

#[test]
fn the_groups_owner_wins_a_crd_and_the_other_has_it_when_the_owner_goes() {
    let Some(sandbox) = published() else { return };
    sandbox.release("a/owner", "v1.0.0", &[("a.yaml", &crd("toys.example", "Kite", "owned"))]);
    let owner = "  toys: {git: 'https://github.com/a/owner', paths: [a.yaml], groups: ['*.example']}";
    sandbox.write("kubeschema.yaml", format!("{CONFIG}{owner}"));
    sandbox.run("publish");
    assert_eq!([NEWEST, &pinned("v1.1.0")].map(|path| sandbox.field_of(path)), ["owned", "b"]);
    assert_eq!(sandbox.run("publish").stdout, "Nothing to publish\n");

    let stepwise = sandbox.tree("out");
    fs::remove_dir_all(sandbox.path("out")).unwrap();
    sandbox.run("publish");
    assert!(sandbox.tree("out") == stepwise);

    sandbox.write("kubeschema.yaml", CONFIG);
    sandbox.run("publish --prune");
    assert_eq!(sandbox.field_of(NEWEST), "b");
    sandbox.run("verify");
}

#[test]
fn the_catalog_key_takes_names_and_versions() {
    let config = "catalog: [cert-manager, cert-manager@1.1]\npinnedMinors: 1";
    let Some(sandbox) = Sandbox::with_git(&[("kubeschema.yaml", config)]) else { return };
    for tag in ["v1.1.0", "v1.2.0", "v1.3.0"] {
        sandbox.release(
            "cert-manager/cert-manager",
            tag,
            &[("deploy/crds/a.yaml", &crd("cert-manager.io", "Issuer", "a"))],
        );
    }
    sandbox.run("publish");
    let index = sandbox.json("out/index.json");
    assert_eq!(index["projects"]["cert-manager"].as_object().unwrap().keys().collect::<Vec<_>>(), ["v1.1.0", "v1.3.0"]);
    assert_eq!(index["crds"]["cert-manager"]["version"], "v1.3.0");
}

#[test]
fn a_release_asset_is_pinned_by_its_crds() {
    let Some(sandbox) = Sandbox::with_git(&[]) else { return };
    let host = Server::start(sandbox.path("assets"));
    let config =
        format!("crds: {{kites: {{git: hub/a/kites, asset: '{}/{{tag}}/kites-{{version}}.yaml'}}}}\n", host.url);
    sandbox.write("kubeschema.yaml", &config);
    sandbox.release("a/kites", "v1.0.0", &[]);
    sandbox.write("assets/v1.0.0/kites-1.0.0.yaml", r#"{"message": "slow down"}"#);
    sandbox.fails("publish", &["holds no CRD"]);
    sandbox.write("assets/v1.0.0/kites-1.0.0.yaml", crd("toys.example", "Kite", "a"));
    sandbox.run("publish");

    sandbox.write("assets/v1.0.0/kites-1.0.0.yaml", crd("toys.example", "Kite", "replaced"));
    fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    sandbox.write("kubeschema.yaml", format!("{config}pretty: true"));
    assert!(sandbox.run("publish").stderr.contains("has moved"));
    assert_eq!(sandbox.field_of(&pinned("v1.0.0")), "a");
}

#[test]
fn a_branch_is_followed_and_not_pinned() {
    let config = "crds: {kites: {git: hub/a/kites, branches: release-*, paths: [crds]}}";
    let Some(sandbox) = Sandbox::with_git(&[("kubeschema.yaml", config)]) else { return };
    for field in ["a", "b"] {
        release(&sandbox, "v0.0.1", field);
        sandbox.git("a/kites", &["branch", "--force", "release-4.20"]);
        sandbox.run("publish");
        assert_eq!(sandbox.field_of(NEWEST), field);
    }
    assert!(!sandbox.path("out/projects").exists());
}

#[test]
fn a_project_without_releases_follows_one_branch() {
    let config = |keys: &str| format!("crds: {{kites: {{git: hub/a/kites, paths: [crds], {keys}}}}}");
    let Some(sandbox) = Sandbox::with_git(&[("kubeschema.yaml", &config("branch: stable"))]) else { return };
    for field in ["a", "b"] {
        release(&sandbox, "v0.0.1", field);
        sandbox.git("a/kites", &["branch", "--force", "stable"]);
        release(&sandbox, "v0.0.2", "ahead");
        sandbox.run("publish");
        assert_eq!(sandbox.field_of(NEWEST), field);
    }
    sandbox.run("verify");
    assert!(!sandbox.path("out/projects").exists());

    for (keys, said) in [
        ("branch: stabel", "has no branch `stabel`; did you mean `stable`?"),
        ("branch: stable, version: 0.0.1", "has no versions"),
        ("branch: stable, tags: v*", "only one of"),
        ("branch: stable, asset: 'https://a.example/{tag}'", "cannot go with `branch`"),
    ] {
        sandbox.write("kubeschema.yaml", config(keys));
        sandbox.fails("publish", &[said]);
        assert_eq!(sandbox.field_of(NEWEST), "b");
    }
}

#[cfg(unix)]
#[test]
fn links_and_odd_names_in_a_repository_reach_nothing_outside_it() {
    let Some(sandbox) = published() else { return };
    sandbox.write("outside.yaml", crd("toys.example", "Secretly", "a"));
    std::os::unix::fs::symlink(sandbox.path("outside.yaml"), sandbox.path("hub/a/kites/crds/link.yaml")).unwrap();
    sandbox.write("hub/a/kites/crds/--upload-pack=touch x\n.yaml", crd("toys.example", "Yoyo", "a"));
    sandbox.git("a/kites", &["add", "crds"]);
    sandbox.git("a/kites", &["commit", "--quiet", "--message", "odd"]);
    sandbox.git("a/kites", &["tag", "op/v1.2.0"]);
    sandbox.git("a/kites", &["update-ref", "refs/tags/--upload-pack=v9.9.9", "HEAD"]);
    sandbox.run("publish");
    let files: Vec<String> = sandbox.tree("out/crds").into_keys().collect();
    assert_eq!(files, ["toys.example/kite_v1.json", "toys.example/yoyo_v1.json"]);
}

#[test]
fn mistakes_in_an_entry_are_placed_and_explained() {
    for (config, said) in [
        ("catalog: [cert-manger]", ["line 1", "did you mean `cert-manager`?"]),
        ("crds:\n  a: {git: x, path: [b]}", ["line 2", "`paths`"]),
        ("crds:\n  a: {git: x, tags: v1, paths: [b]}", ["line 2", "needs one `*`"]),
        ("crds:\n  a: {git: --upload-pack=x, paths: [b]}", ["line 2", "not the address"]),
        ("crds:\n  a: https://a.example/b.yaml", ["line 2", "a list of files"]),
        ("crds:\n  a: {git: x}", ["crds: a", "`paths`"]),
        ("crds:\n  a: {git: x, paths: [../b]}", ["crds: a", "leads out"]),
        ("crds:\n  ../a: {git: x, paths: [b]}", ["crds: ../a", "folder"]),
        ("crds:\n  a: {chart: x, paths: [b]}", ["crds: a", "go with `git`"]),
    ] {
        Sandbox::with(&[("kubeschema.yaml", config)]).fails("publish", &[&["kubeschema.yaml"], &said[..]].concat());
    }
}

#[test]
fn a_field_that_varies_between_installations_keeps_only_its_type() {
    let config = "crds: {kites: {git: hub/a/kites, paths: [.], varies: ['Kite:*.size']}}";
    let Some(sandbox) = Sandbox::with_git(&[("kubeschema.yaml", config)]) else { return };
    let [kite, yoyo] = ["Kite", "Yoyo"]
        .map(|kind| crd("toys.example", kind, "size").replace(r#""integer""#, r#""integer","enum":[1]"#));
    sandbox.release("a/kites", "v1.0.0", &[("kite.yaml", &kite), ("yoyo.yaml", &yoyo)]);
    sandbox.run("publish");
    sandbox.schema(NEWEST).passes("spec: {size: 2}").refuses("spec: {size: a}", "integer");
    sandbox.schema("out/crds/toys.example/yoyo_v1.json").refuses("spec: {size: 2}", "size");
}

#[test]
fn a_group_without_pages_is_linked_to_its_schemas() {
    let files = [crd("toys.example", "Kite", "a"), crd("big.cloud.example", "Disk", "a")].join("\n---\n");
    let config = "crds: {both: [crds.yaml]}\ngroupsWithoutPages: ['*.cloud.example']";
    let sandbox = Sandbox::with(&[("kubeschema.yaml", config), ("crds.yaml", &files)]);
    sandbox.run("publish");
    assert_eq!(Vec::from_iter(sandbox.tree("out/site/crds").into_keys()), ["toys.example/kite_v1.html"]);
    let front = fs::read_to_string(sandbox.path("out/index.html")).unwrap().replace("&#x2F;", "/");
    assert!(front.contains(r#"href="crds/big.cloud.example/disk_v1.json""#));
    assert!(front.contains(r#"href="site/crds/toys.example/kite_v1.html""#));
}

#[test]
fn a_pinned_set_up_looks_for_the_projects_kinds_in_its_own_version_alone() {
    let config = format!("{CONFIG}  others: [top.yaml]\n");
    let top = crd("shared.example", "Top", "a");
    let Some(sandbox) = Sandbox::with_git(&[("kubeschema.yaml", &config), ("top.yaml", &top)]) else { return };
    let [kite, hoop, yoyo] = [("toys.example", "Kite"), ("shared.example", "Hoop"), ("shared.example", "Yoyo")]
        .map(|(group, kind)| crd(group, kind, "a"));
    sandbox.release("a/kites", "op/v1.0.0", &[("crds/kite.yaml", &kite), ("crds/other.yaml", &hoop)]);
    sandbox.release("a/kites", "op/v1.1.0", &[("crds/kite.yaml", &kite), ("crds/other.yaml", &yoyo)]);
    sandbox.run("publish");
    let page = fs::read_to_string(sandbox.path("out/site/projects/kites.html")).unwrap().replace("&quot;", "\"");
    let tests = r#"(eq .Group "toys.example") (and (eq .Group "shared.example") (eq .ResourceKind "hoop" "yoyo"))"#;
    let location = ["{{if or ", tests, "}}projects/kites/v1.0.0{{else}}crds{{end}}/{{.Group}}/"].concat();
    assert!(page.contains(&location), "{page}");
    assert!(!page.split("id=\"versions\"").nth(1).unwrap().contains("/crds/{{.Group}}"));
}

#[test]
fn openshifts_kinds_are_also_where_the_language_server_asks_for_them() {
    const COPY: &str = "crds/openshift/v4.15-strict/kite_toys.openshift.io_v1.json";
    let Some(sandbox) = Sandbox::with_git(&[("kubeschema.yaml", CONFIG)]) else { return };
    sandbox.release("a/kites", "op/v1.0.0", &[("crds/kite.yaml", &crd("toys.openshift.io", "Kite", "a"))]);
    sandbox.run("publish");
    assert_eq!(sandbox.field_of(&format!("out/{COPY}")), "a");
    assert_eq!(sandbox.tree("out/projects").len(), 1);

    // The copy goes with its kind to a source that outranks the project.
    sandbox.write("own.yaml", crd("toys.openshift.io", "Kite", "b"));
    sandbox.write("kubeschema.yaml", format!("{CONFIG}  own: [own.yaml]\n"));
    sandbox.run("publish");
    sandbox.run("verify out");
    sandbox.run("build own.yaml -o built");
    assert_eq!(["out", "built"].map(|tree| sandbox.field_of(&format!("{tree}/{COPY}"))), ["b", "b"]);
}
