//! The tree that the browser visits: the oldest and the newest proven release, two versions of a project, and two profiles.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::lab::{NEWEST, PROVEN, Server, Switches};
use crate::tool::{Tool, output_of};
use crate::workspace;

const CONFIG: &str = "\
specs: [old/swagger.json, new/swagger.json]
flavors: [standalone-strict, unrendered]
crds:
  kites: {git: ./kites, paths: [crd.yaml]}
profiles:
  prod: {release: NEWEST, podSecurity: restricted, crds: [kites@1.0]}
  lab: {release: NEWEST, crds: [kites@2.0]}
";

/// From the first version of the CRD to the second.
const EDITS: [(&str, &str); 2] = [
    ("minimum: 1,", "minimum: 1, maximum: 9,"),
    (
        "owner: {type: string, nullable: true}",
        "maker: {type: string, description: '<img src=x onerror=alert(1)></script>'}",
    ),
];

pub(super) fn publish(tool: &Tool, folder: &Path, more_crds: &[PathBuf]) -> Result<PathBuf> {
    for (name, release) in [("old", PROVEN[0]), ("new", NEWEST)] {
        let mut swagger = Server::start(release, &Switches { feature_gates: None, has_all_apis: true })?.swagger()?;
        swagger["info"]["version"] = format!("v{}", release.version()).into();
        fs::create_dir(folder.join(name))?;
        fs::write(folder.join(name).join("swagger.json"), swagger.to_string())?;
    }
    let first = workspace::read(&workspace::root()?.join("tests/fixtures/crds/kite.yaml"))?;
    let second = EDITS.iter().fold(first.clone(), |text, (old, new)| text.replace(old, new));
    // The second version also brings a kind.
    let second = format!("{second}---\n{}", first.replace("Kite", "Yoyo").replace("kite", "yoyo"));
    commit_versions(&folder.join("kites"), [("v1.0.0", first), ("v2.0.0", second)])?;
    let mut config = CONFIG.replace("NEWEST", &NEWEST.to_string());
    if !more_crds.is_empty() {
        config = config.replacen("crds:\n", &format!("crds:\n  more: {}\n", serde_json::to_string(more_crds)?), 1);
    }
    fs::write(folder.join("kubeschema.yaml"), config)?;
    output_of(tool.command().arg("publish").current_dir(folder).env("KUBESCHEMA_CACHE", folder.join("cache")))?;
    Ok(folder.join("out"))
}

/// Each folder of kinds' pages, with the options that make `check` know those kinds.
pub(super) fn sections(folder: &Path, more_crds: &[PathBuf]) -> BTreeMap<String, Vec<String>> {
    let option = |path: &Path| format!("--spec={}", path.display());
    let of_release = |(name, release)| (format!("v{release}"), vec![option(&folder.join(name).join("swagger.json"))]);
    let crds = [folder.join("kites/crd.yaml")].iter().chain(more_crds).map(|path| option(path)).collect();
    [("old", PROVEN[0]), ("new", NEWEST)].map(of_release).into_iter().chain([("crds".into(), crds)]).collect()
}

fn commit_versions(repository: &Path, versions: [(&str, String); 2]) -> Result<()> {
    let git = |arguments: &[&str]| {
        let identity = ["-c", "user.name=kubeschema", "-c", "user.email=kubeschema@example.com"];
        output_of(Command::new("git").current_dir(repository).args(identity).args(arguments)).map(drop)
    };
    fs::create_dir(repository)?;
    git(&["init"])?;
    for (tag, crd) in versions {
        fs::write(repository.join("crd.yaml"), crd)?;
        [&["add", "."][..], &["commit", "--message", tag], &["tag", tag]].into_iter().try_for_each(git)?;
    }
    Ok(())
}
