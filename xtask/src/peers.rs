//! Installs the validators and other programs that tasks compare with, under target/, from npm, PyPI and conda-forge.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::tool::output_of;
use crate::workspace;

/// A folder that `install` has filled. Its marker holds the packages, so a change of version installs again.
fn installed(name: &str, packages: &[&str], install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = workspace::root()?.join("target/peers").join(name);
    let (marker, wanted) = (folder.join("installed.txt"), packages.join("\n"));
    if fs::read_to_string(&marker).ok().as_ref() != Some(&wanted) {
        eprintln!("installing {}", packages.join(", "));
        install(&folder)?;
        fs::write(marker, wanted)?;
    }
    Ok(folder)
}

/// The `node_modules` folder with these packages.
pub(crate) fn from_npm(packages: &[&str]) -> Result<PathBuf> {
    let first = packages.first().and_then(|package| package.split('@').next()).unwrap_or_default();
    let folder = installed(&format!("npm-{first}"), packages, |folder| {
        fs::create_dir_all(folder)?;
        output_of(
            Command::new("npm").args(["install", "--no-audit", "--no-fund", "--prefix"]).arg(folder).args(packages),
        )
        .map(drop)
    })?;
    Ok(folder.join("node_modules"))
}

/// A program in a virtual environment of its own. Each list of arguments is one `pip install`.
pub(crate) fn from_pypi(program: &str, installs: &[&[&str]]) -> Result<PathBuf> {
    let folder = installed(program, &installs.concat(), |folder| {
        output_of(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
        let pip = |arguments: &&[&str]| {
            output_of(Command::new(folder.join("bin/pip")).arg("install").args(*arguments)).map(drop)
        };
        installs.iter().try_for_each(pip)
    })?;
    Ok(folder.join("bin").join(program))
}

pub(crate) fn from_conda(program: &str, package: &str) -> Result<PathBuf> {
    let folder = installed(program, &[package], |folder| crate::lab::install_package(package, folder))?;
    Ok(folder.join("bin").join(program))
}

/// kubeconform is in none of those registries, so it must be installed already.
pub(crate) fn kubeconform() -> Result<&'static str> {
    Command::new("kubeconform").arg("-v").output().context("kubeconform is not on PATH")?;
    Ok("kubeconform")
}
