//! `cargo xtask browser`: a published site is used in Chromium, and the set-ups that it offers run in the real tools.

mod faults;
mod host;
mod setups;
mod tree;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::tool::{Tool, output_of};
use crate::{peers, workspace};

const NPM_PACKAGES: [&str; 2] = ["playwright-core@1.64.1", "typescript@5.9.3"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The browser's program
    #[arg(long, env = "CHROMIUM", default_value = "chromium")]
    chromium: String,
    /// More CRDs to publish, such as those of the objects in `--cases`; repeatable
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    #[command(flatten)]
    faults: faults::Args,
    /// Leave the published tree and the gathered messages on the disk
    #[arg(long)]
    keep: bool,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (root, modules) = (workspace::root()?, peers::from_npm(&NPM_PACKAGES)?);
    let mut candidates = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>().into_iter();
    let chromium = candidates.find_map(|folder| Some(folder.join(&args.chromium)).filter(|path| path.is_file()));
    let chromium = chromium.with_context(|| format!("{} is not on PATH", args.chromium))?;

    let scripts = fs::read_dir(root.join("src/site/assets"))?.flatten().map(|entry| entry.path());
    let mut type_check = Command::new(modules.join(".bin/tsc"));
    type_check.args(["--noEmit", "--checkJs", "--strict", "--target", "es2023"]);
    type_check.args(scripts.filter(|path| path.extension().is_some_and(|extension| extension == "js")));
    let has_sound_types = type_check.status()?.success();

    let mut scratch = TempDir::with_prefix("kubeschema-site-")?;
    if args.keep {
        scratch.disable_cleanup(true);
        say!("The tree and the messages stay in {}", scratch.path().display());
    }
    let crds = args.crds.iter().map(|path| fs::canonicalize(path).with_context(|| path.display().to_string()));
    let (tool, crds) = (Tool::find()?, crds.collect::<Result<Vec<_>>>()?);
    let out = tree::publish(&tool, scratch.path(), &crds)?;
    let faults = faults::Gatherer { tool: &tool, folder: scratch.path(), crds: &crds }.gather(&args.faults)?;
    let faults_file = scratch.path().join("faults.json");
    fs::write(&faults_file, serde_json::to_vec(&faults)?)?;
    let address = host::serve(out.clone())?;
    let node = |script: &str| {
        let mut node = Command::new("node");
        node.arg(root.join("xtask/src/browser").join(script)).env("NODE_PATH", &modules);
        node.env("CHROMIUM", &chromium).env("SITE_FOLDER", &out).env("SITE_URL", &address);
        node
    };
    let pages_work = node("visits.test.cjs").status()?.success() & node("changes.test.cjs").status()?.success();
    let counts_agree = node("counts.cjs").status()?.success();
    let sections = serde_json::to_string(&tree::sections(scratch.path(), &crds))?;
    let examples_hold = node("examples.cjs").arg(tool.command().get_program()).arg(sections).status()?.success();
    let errors_are_explained = node("pastes.cjs").arg(faults_file).status()?.success();
    let copied: Vec<setups::Copied> = serde_json::from_slice(&output_of(node("copy.cjs").args(setups::PAGES))?)?;
    Ok(setups::all_work(&copied, scratch.path())?
        && pages_work
        && counts_agree
        && examples_hold
        && errors_are_explained
        && has_sound_types)
}
