//! `cargo xtask browser`: a published site is used in Chromium, and the set-ups that it offers run in the real tools.

mod host;
mod setups;
mod tree;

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

    let scratch = TempDir::with_prefix("kubeschema-site-")?;
    let out = tree::publish(&Tool::find()?, scratch.path())?;
    let address = host::serve(out.clone())?;
    let node = |script: &str| {
        let mut node = Command::new("node");
        node.arg(root.join("xtask/src/browser").join(script)).env("NODE_PATH", &modules);
        node.env("CHROMIUM", &chromium).env("SITE_FOLDER", &out).env("SITE_URL", &address);
        node
    };
    let pages_work = node("visits.test.cjs").status()?.success();
    let copied: Vec<setups::Copied> = serde_json::from_slice(&output_of(node("copy.cjs").args(setups::PAGES))?)?;
    Ok(setups::all_work(&copied, scratch.path())? && pages_work && has_sound_types)
}
