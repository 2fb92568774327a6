//! A published version keeps its commit in `crds/`, `projects/` and every profile, whatever happens to its tag.

use std::fs;

use crate::file_server::Server;
use crate::operator::crd;
use crate::sandbox::Sandbox;

const CONFIG: &str = "\
crds: {kites: {git: hub/a/kites, paths: [kite.yaml]}}
pinnedMinors: 1
descriptions: false
";
const NEWEST: &str = "out/crds/toys.example/kite_v1.json";
const PROFILE: &str = "out/profiles/prod/toys.example/kite_v1.json";

fn release(sandbox: &Sandbox, tag: &str, field: &str) {
    sandbox.release("a/kites", tag, &[("kite.yaml", &crd("toys.example", "Kite", field))]);
}

fn published(config: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::with_git(&[("kubeschema.yaml", config)])?;
    release(&sandbox, "v1.0.0", "a");
    release(&sandbox, "v1.1.0", "b");
    sandbox.run("publish");
    Some(sandbox)
}

fn kite(field: &str) -> String {
    format!("{{apiVersion: toys.example/v1, kind: Kite, metadata: {{name: a}}, spec: {{{field}: 1}}}}")
}

#[test]
fn a_profile_keeps_a_moved_tag_with_or_without_a_pinned_folder() {
    // v1.0.0 is older than `pinnedMinors` takes, so only the profile knows its commit.
    let config = format!("{CONFIG}profiles: {{prod: {{release: '1.34', crds: [kites@1.0.0]}}}}\n");
    let Some(sandbox) = published(&config) else { return };
    release(&sandbox, "v1.0.0", "moved");
    release(&sandbox, "v1.1.0", "moved");
    let said = sandbox.run("publish").stdout;
    assert!(said.starts_with("Nothing to publish") && said.contains("kites v1.0.0, whose tag has moved"), "{said}");
    sandbox.exits(0, "check - --profile prod", &kite("a"));

    // The folder takes its commit from the profile, and the profile from the other folder.
    let config = config.replace("pinnedMinors: 1", "pinnedMinors: 2").replace("@1.0.0", "@1.1.0");
    sandbox.write("kubeschema.yaml", config);
    sandbox.run("publish");
    assert_eq!(sandbox.field_of("out/projects/kites/v1.0.0/toys.example/kite_v1.json"), "a");
    assert_eq!(sandbox.field_of(PROFILE), "b");
}

#[test]
fn a_vanished_tag_is_reported_and_neither_rolled_back_nor_pruned() {
    let Some(sandbox) = published(CONFIG) else { return };
    sandbox.git("a/kites", &["tag", "--delete", "v1.1.0"]);
    let before = sandbox.tree("out");
    let printed = sandbox.run("publish --prune");
    assert!(printed.stderr.contains("the tag v1.1.0 has vanished"), "{}", printed.stderr);
    assert!(printed.stdout.contains("Keep kites v1.1.0, whose tag has vanished") && sandbox.tree("out") == before);

    fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    sandbox.write("kubeschema.yaml", format!("{CONFIG}pretty: true"));
    sandbox.run("publish --prune");
    assert_eq!(sandbox.field_of(NEWEST), "b");

    // Naming another version is the way to let it go.
    sandbox.write("kubeschema.yaml", CONFIG.replace("paths:", "version: '1.0', paths:"));
    sandbox.run("publish --prune");
    sandbox.write("kubeschema.yaml", CONFIG);
    assert_eq!((sandbox.run("publish").stderr, sandbox.field_of(NEWEST)), (String::new(), "a".into()));
}

#[test]
fn the_tags_of_an_earlier_repository_have_not_vanished() {
    let Some(sandbox) = published(CONFIG) else { return };
    sandbox.release("b/kites", "v0.1.0", &[("kite.yaml", &crd("toys.example", "Kite", "other"))]);
    sandbox.write("kubeschema.yaml", CONFIG.replace("hub/a", "hub/b"));
    assert_eq!((sandbox.run("publish").stderr, sandbox.field_of(NEWEST)), (String::new(), "other".into()));
}

#[test]
fn a_profile_does_not_follow_a_replaced_asset() {
    let Some(sandbox) = Sandbox::with_git(&[]) else { return };
    let host = Server::start(sandbox.path("assets"));
    let config = format!(
        "crds: {{kites: {{git: hub/a/kites, asset: '{}/{{tag}}.yaml'}}}}\ndescriptions: false\n\
         profiles: {{prod: {{release: '1.34', crds: [kites]}}}}\n",
        host.url
    );
    sandbox.write("kubeschema.yaml", &config);
    sandbox.release("a/kites", "v1.0.0", &[]);
    sandbox.write("assets/v1.0.0.yaml", crd("toys.example", "Kite", "a"));
    sandbox.run("publish");

    sandbox.write("assets/v1.0.0.yaml", crd("toys.example", "Kite", "replaced"));
    fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    sandbox.write("kubeschema.yaml", format!("{config}pretty: true"));
    sandbox.fails("publish", &["kites v1.0.0: its CRDs have changed"]);
    assert_eq!(sandbox.field_of(PROFILE), "a");
}
