//! The paths that a published tree may hold, and how its files are read.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::digest::Digest;
use crate::emit::names;
use crate::error::{Error, Result};

pub(crate) const INDEX: &str = "index.json";
pub(crate) const SUMS: &str = "SHA256SUMS";
pub(crate) const PROJECTS: &str = "projects";
pub(crate) const PROFILES: &str = "profiles";
pub(crate) const OUTLINES: &str = "outlines";
pub(crate) const FRONT_PAGE: &str = "index.html";

/// Only such paths are ever written or deleted, whatever an index or a list of checksums says.
pub(crate) fn check_path(path: &str) -> std::result::Result<(), String> {
    let published = match path.split_once('/') {
        None => [INDEX, FRONT_PAGE, names::ALL, names::ALL_UNRENDERED].contains(&path),
        Some((top, _)) => match top.split('-').next().unwrap_or(top) {
            "crds" | "master" => true,
            name => {
                ["site", PROJECTS, PROFILES, OUTLINES].contains(&top)
                    || (name.starts_with('v') && crate::model::release::parse_version(name).is_some())
            }
        },
    };
    let plain = |part: &str| {
        !part.is_empty() && !part.starts_with('.') && !part.contains(|c: char| c.is_control() || c == '\\' || c == ':')
    };
    if published && path.split('/').all(plain) {
        Ok(())
    } else {
        Err(format!("`{path}` is not a path that publish writes"))
    }
}

/// Whether a file only tells of other files, so that it goes as soon as it is no longer made.
pub(crate) fn is_disposable(path: &str) -> bool {
    let folders = [OUTLINES, "site/changes", "site/profiles", "site/projects", "site/search"];
    folders.iter().any(|folder| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')))
}

/// Where a checked path is on disk. A link on the way could lead out of the tree, so it is refused.
pub(crate) fn locate(root: &Path, path: &str) -> Result<PathBuf> {
    check_path(path).map_err(|cause| Error::new(cause).in_file(root.display()))?;
    match path.match_indices('/').map(|(end, _)| root.join(&path[..end])).find(|folder| folder.is_symlink()) {
        Some(link) => Err(Error::new("is a link, but the tree holds only real folders").in_file(link.display())),
        None => Ok(root.join(path)),
    }
}

/// The bytes of a published file, which is never a link.
pub(crate) fn read_published(root: &Path, path: &str) -> Result<Vec<u8>> {
    let file = locate(root, path)?;
    let read = match fs::symlink_metadata(&file) {
        Ok(found) if found.is_file() => fs::read(&file).map_err(Error::new),
        Ok(_) => Err(Error::new("is not a plain file")),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(Error::new("is missing")),
        Err(cause) => Err(Error::new(cause)),
    };
    read.map_err(|error| error.in_file(file.display()))
}

/// The bytes of a published file, if they still have this digest.
pub(crate) fn read_unchanged(root: &Path, path: &str, digest: Digest) -> Result<Vec<u8>> {
    let bytes = read_published(root, path)?;
    if Digest::of(&bytes) == digest {
        return Ok(bytes);
    }
    let cause = if bytes.is_empty() { "is empty" } else { "has changed since it was published" };
    Err(Error::new(cause).in_file(root.join(path).display()))
}

pub(crate) fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|cause| Error::new(cause).in_file(path.display())),
    }
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_of_the_published_tree_pass() {
        for path in ["index.json", "v1.34/all.json", "v1.34.0-local/_definitions.json", "crds-editor/a.io/b_v1.json"] {
            assert_eq!(check_path(path), Ok(()));
        }
        let outside = ["../x", "/etc/x", "crds/../../x", "crds/a\\..\\x", "C:/x", "crds//x", "crds/", "site/a\nb"];
        let foreign = ["CNAME", ".git/config", "crds/.git/config", "vendor/a.json", "SHA256SUMS", ""];
        for path in outside.into_iter().chain(foreign) {
            assert!(check_path(path).is_err(), "{path}");
        }
    }
}
