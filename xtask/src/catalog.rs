//! `cargo xtask catalog`: builds the catalog's entries from the real projects, which git's `insteadOf` may replace with
//! mirrors, and has kubeconform compile every schema.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::bench::measure::{Cost, once};
use crate::json::members;
use crate::peers;
use crate::tool::{Tool, output_of};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The projects to prove, marked `unproven` or not [default: all that are not]
    names: Vec<String>,
    /// Keep the config and the published tree in this new folder
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Leave out kubeconform, which must otherwise be on PATH
    #[arg(long)]
    no_kubeconform: bool,
    /// Also measure a build and a first publish from the warm cache, and a run with nothing new
    #[arg(long)]
    bench: bool,
}

#[derive(Deserialize)]
struct Catalog {
    projects: Vec<Project>,
}

#[derive(Deserialize)]
struct Project {
    name: String,
    unproven: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, scratch) = (Tool::find()?, TempDir::with_prefix("kubeschema-catalog-")?);
    let folder = args.keep.as_deref().unwrap_or(scratch.path());
    let kubeschema = |arguments: &[&str]| {
        let mut command = Command::new(&tool.binary);
        command.current_dir(folder).args(arguments);
        command
    };
    fs::create_dir_all(folder)?;
    let Catalog { projects } = serde_json::from_slice(&output_of(&mut kubeschema(&["catalog", "--json"]))?)?;
    let proven = projects.into_iter().filter(|project| project.unproven.is_none()).map(|project| project.name);
    let names: Vec<String> = if args.names.is_empty() { proven.collect() } else { args.names.clone() };
    fs::write(folder.join("kubeschema.yaml"), json!({"catalog": names}).to_string())?;

    let published = kubeschema(&["publish"]).output()?;
    let errors = String::from_utf8_lossy(&published.stderr);
    errors.lines().filter(|line| line.starts_with("error:")).for_each(|line| say!("{line}"));
    let index: Value =
        serde_json::from_slice(&fs::read(folder.join("out/index.json")).context("nothing was published")?)?;
    let kinds: Vec<&Value> =
        members(&index["crds"]).flat_map(|(_, entry)| entry["kinds"].as_array()).flatten().collect();
    let versions: usize = members(&index["projects"]).map(|(_, versions)| members(versions).count()).sum();
    let built = members(&index["crds"]).count();
    let groups: BTreeSet<&str> = kinds.iter().filter_map(|kind| kind["group"].as_str()).collect();
    say!(
        "{built} of {} projects built: {} API groups, {} kinds by API version, and {versions} pinned versions",
        names.len(),
        groups.len(),
        kinds.len()
    );
    let mut passed = published.status.success() && built == names.len();
    if !args.no_kubeconform {
        passed &= all_compile(folder, &kinds)?;
    }
    if args.bench {
        let build = ["build", "-o", "built", "--crds", &names.join(",")];
        let summary = String::from_utf8(output_of(&mut kubeschema(&build))?)?;
        summary.lines().filter(|line| line.starts_with("CEL rules")).for_each(|line| say!("{line}"));
        fs::remove_dir_all(folder.join("built"))?;
        report("build, each project's newest release", once(&mut kubeschema(&build), &[0])?);
        report("publish with nothing new, git included", once(&mut kubeschema(&["publish"]), &[0])?);
        fs::remove_dir_all(folder.join("out"))?;
        report("publish into an empty folder", once(&mut kubeschema(&["publish"]), &[0])?);
    }
    Ok(passed)
}

fn report(what: &str, Cost { seconds, processor_seconds, megabytes }: Cost) {
    say!("{what}: {seconds:.1} s, {processor_seconds:.1} s of processor time, {megabytes:.0} MB");
}

/// kubeconform takes a schema that it cannot compile for a missing one, which is an error and no verdict.
fn all_compile(folder: &Path, kinds: &[&Value]) -> Result<bool> {
    // It keeps every schema that it has compiled.
    const KINDS_AT_ONCE: usize = 300;
    let object = |kind: &&Value| {
        let [group, version] = ["group", "version"].map(|key| kind[key].as_str().unwrap_or_default());
        format!("---\n{}\n", json!({"apiVersion": format!("{group}/{version}"), "kind": kind["kind"]}))
    };
    let mut compiled = 0;
    for some in kinds.chunks(KINDS_AT_ONCE) {
        fs::write(folder.join("objects.yaml"), some.iter().map(object).collect::<String>())?;
        let mut command = Command::new(peers::kubeconform()?);
        command.current_dir(folder).args(["-output", "json", "-verbose", "-schema-location"]);
        command.args(["out/crds/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json", "objects.yaml"]);
        let results: Value =
            serde_json::from_slice(&command.output()?.stdout).context("kubeconform printed no JSON")?;
        for result in results["resources"].as_array().into_iter().flatten() {
            match result["status"].as_str() {
                Some("statusValid" | "statusInvalid") => compiled += 1,
                _ => say!("{} {}: {}", result["version"], result["kind"], result["msg"]),
            }
        }
    }
    say!("kubeconform compiled {compiled} of {} schemas", kinds.len());
    Ok(compiled == kinds.len())
}
