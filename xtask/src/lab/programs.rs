//! Finds kube-apiserver and etcd: on PATH, in the cache, or by installing them there.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Release;

pub(super) fn api_server(release: Release) -> Result<PathBuf> {
    let version = release.version();
    let folder = format!("k{}", release.to_string().replace('.', ""));
    let fits = |printed: &str| printed.trim().ends_with(&format!(" v{version}"));
    find("kube-apiserver", &folder, &format!("kubernetes-server={version}"), fits)
}

/// Where the release's other programs are, such as the kubelet. They come in one package with its API server.
pub(crate) fn programs_folder(release: Release) -> Result<PathBuf> {
    Ok(api_server(release)?.parent().map(Path::to_owned).unwrap_or_default())
}

pub(super) fn etcd() -> Result<PathBuf> {
    find("etcd", "etcd", "etcd", |printed| printed.starts_with("etcd Version: 3."))
}

fn find(program: &str, folder: &str, package: &str, fits: impl Fn(&str) -> bool) -> Result<PathBuf> {
    let is_usable = |path: &Path| {
        let output = Command::new(path).arg("--version").output();
        output.is_ok_and(|output| fits(&String::from_utf8_lossy(&output.stdout)))
    };
    if is_usable(Path::new(program)) {
        return Ok(program.into());
    }
    let prefix = cache()?.join(folder);
    let cached = prefix.join("bin").join(program);
    if !cached.exists() {
        install_package(package, &prefix)?;
    }
    ensure!(
        is_usable(&cached),
        "{} is not {package}; remove {} to install it again",
        cached.display(),
        prefix.display()
    );
    Ok(cached)
}

fn cache() -> Result<PathBuf> {
    if let Some(folder) = env::var_os("KUBESCHEMA_LAB") {
        return Ok(std::path::absolute(folder)?);
    }
    let home = env::home_dir().context("there is no home folder to keep servers in; set KUBESCHEMA_LAB")?;
    Ok(home.join(".cache/kube-lab"))
}

pub(crate) fn install_package(package: &str, prefix: &Path) -> Result<()> {
    eprintln!("installing {package} into {}", prefix.display());
    let status = Command::new("micromamba")
        .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .arg(package)
        .stdout(Stdio::null())
        .status()
        .with_context(|| format!("{package} is not on PATH, and micromamba could not be run to install it"))?;
    ensure!(status.success(), "micromamba could not install {package}");
    Ok(())
}
