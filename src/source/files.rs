//! Reads files, and finds the JSON and YAML files under a folder.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use ignore::{IncrementalIgnore, WalkBuilder};
use walkdir::{DirEntry, WalkDir};

use super::document::{Document, Loaded};
use super::text;
use super::work_tree::{Unreadable, WorkTree};
use crate::error::{Error, Result};
use crate::model::release::parse_version;
use crate::terminal::warn;

const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];
pub(crate) const KUSTOMIZATION_FILES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Loads a file of any name, or the JSON and YAML files under a folder, sorted and without hidden entries.
pub(crate) fn load_path(path: &Path) -> Result<Loaded> {
    if !path.is_dir() {
        return Document::named(path.display(), read(path)?).map(Loaded::from);
    }
    let mut loaded = Loaded::default();
    for listed in list_folder(path, Walk::Visible) {
        match listed.and_then(|file| found(&file)) {
            Ok(document) => loaded.documents.extend(document),
            Err(error) => loaded.failures.push(error),
        }
    }
    if loaded.documents.is_empty() && loaded.failures.is_empty() { Err(nothing_in(path)) } else { Ok(loaded) }
}

/// Which of a folder's entries are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Walk {
    /// For specs, CRDs and overlays: none whose name starts with a dot.
    Visible,
    /// Also those with a dot, as `kubectl -R` does, unless git ignores them. Other ignored files may well be the
    /// rendered manifests that are to be checked.
    Manifests,
    /// All that git does not ignore.
    Repository,
}

pub(super) fn list_folder(folder: &Path, walk: Walk) -> Vec<Result<PathBuf>> {
    let (mut git, mut repository, mut outside) = (None, None, Vec::new());
    let mut is_wanted = |entry: &DirEntry| {
        let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let name = entry.file_name().as_encoded_bytes();
        match walk {
            Walk::Visible => !name.starts_with(b"."),
            // macOS and Emacs leave such files beside the real ones.
            _ if name == b".git" || name.starts_with(b"._") || name.starts_with(b".#") => false,
            Walk::Manifests if !is_hidden(relative) => true,
            _ => !git
                .get_or_insert_with(|| git_ignores(folder))
                .matched(relative, entry.file_type().is_dir())
                .is_ignore(),
        }
    };
    // A pull request could otherwise have any file of the machine quoted in a finding.
    let is_wanted_and_inside = |entry: &DirEntry| {
        let mut leads_outside = || {
            let link = std::path::absolute(entry.path()).unwrap_or_default();
            repository.get_or_insert_with(|| WorkTree::around(folder)).resolve(link) == Err(Unreadable::Outside)
        };
        let is_wanted = is_wanted(entry);
        let is_outside = is_wanted && walk != Walk::Visible && entry.path_is_symlink() && leads_outside();
        outside.extend(is_outside.then(|| entry.path().to_owned()));
        is_wanted && !is_outside
    };
    let is_readable = |path: &Path| {
        has_known_extension(path)
            || (walk != Walk::Visible && KUSTOMIZATION_FILES.iter().any(|name| path.ends_with(name)))
    };
    let mut listed = Vec::new();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted_and_inside)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_readable(entry.path()) => listed.push(Ok(entry.into_path())),
            Ok(_) => {}
            Err(error) => match error.path().unwrap_or(folder) {
                path if !path.is_symlink() || path.exists() => {
                    listed.push(Err(Error::new(&error).in_file(path.display())))
                }
                link if has_known_extension(link) && !is_hidden(link.strip_prefix(folder).unwrap_or(link)) => {
                    warn(format_args!("{}: it is a link to nothing, and is left out", link.display()));
                }
                _ => {}
            },
        }
    }
    for link in outside {
        let error = Error::new("it is a link that leads out of the repository; name it, to have it read")
            .in_file(link.display());
        if is_readable(&link) {
            listed.push(Err(error));
        } else if link.is_dir() {
            warn(error);
        }
    }
    listed
}

/// Outside a repository, as in an unpacked archive, the folder's own `.gitignore` files still count.
fn git_ignores(folder: &Path) -> IncrementalIgnore {
    let is_in_repository =
        folder.canonicalize().is_ok_and(|path| path.ancestors().any(|above| above.join(".git").exists()));
    let mut rules = WalkBuilder::new(folder);
    rules.hidden(false).ignore(false).parents(is_in_repository).require_git(is_in_repository);
    rules.build_matchers().remove(0)
}

/// A killed run leaves a temporary folder behind, and what is in it may be private.
pub(super) fn private_folder(prefix: &str) -> Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir().map_err(Error::new)
}

pub(super) fn nothing_in(folder: &Path) -> Error {
    let cause = "this folder holds no .json, .yaml or .yml file; an archive must be unpacked first";
    Error::new(cause).in_file(folder.display())
}

/// Whether any part of a relative path starts with a dot.
pub(super) fn is_hidden(path: &Path) -> bool {
    path.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(crate) fn has_known_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// To kubectl an empty YAML file holds no object, and a chart's values often are one. Empty JSON was cut short.
fn found(path: &Path) -> Result<Option<Document>> {
    let bytes = read(path)?;
    if bytes.trim_ascii().is_empty() && !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
        warn(format_args!("{}: it is empty, and is left out", path.display()));
        return Ok(None);
    }
    Ok(Some(Document { named: false, ..Document::named(path.display(), bytes)? }))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        text::read(&file, Some(file.metadata()?.len()))
    };
    read().map_err(|error| failure(path, error))
}

pub(super) fn failure(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new("there is no such file or folder"),
        _ => Error::new(error),
    }
    .in_file(path.display())
}

/// A path as the index records it: the same on every machine.
pub(crate) fn public_path(written: &str) -> String {
    let mut parts: Vec<&str> = written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    if Path::new(written).has_root() {
        // A version in the path may be all that tells two specs apart.
        let is_versioned = |part: &&str| part.split(['-', '_']).any(|word| parse_version(word).is_some());
        parts.drain(..parts.iter().rposition(is_versioned).unwrap_or(parts.len().saturating_sub(1)));
    }
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
        let folder = tempfile::Builder::new().prefix(".hidden").tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    #[test]
    fn a_folder_loads_in_order_without_hidden_or_foreign_files() {
        let folder = folder(&[
            ("z.YML", "3"),
            ("b/c.json", "2"),
            ("a.yaml", "1"),
            (".git/d.json", "no"),
            ("._a.yaml", "no"),
            ("README.md", "no"),
        ]);
        let loaded = load_path(folder.path()).unwrap();
        let found: Vec<_> = loaded.documents.iter().map(|document| (&*document.text, document.named)).collect();
        assert_eq!(found, [("1", false), ("2", false), ("3", false)]);
        assert_eq!(loaded.failures, []);
    }

    #[test]
    fn one_bad_file_in_a_folder_is_named_and_the_rest_load() {
        let folder = folder(&[("a.json", "\0"), ("b.json", "{}"), ("values.yaml", "\n")]);
        let loaded = load_path(folder.path()).unwrap();
        assert_eq!((loaded.documents.len(), loaded.failures.len()), (1, 1));
        assert!(loaded.failures[0].to_string().contains("a.json: it is binary"));
    }

    #[test]
    fn missing_empty_and_oversized_sources_are_errors() {
        let folder = folder(&[("empty.json", " \n"), ("none/notes.txt", "x")]);
        File::create(folder.path().join("huge.json")).unwrap().set_len(513 << 20).unwrap();
        for (name, cause) in [
            ("absent.json", "absent.json: there is no such file"),
            ("empty.json", "empty.json: it is empty"),
            ("none", "none: this folder holds no"),
            ("huge.json", "huge.json: it is larger than the limit of 512 MB"),
        ] {
            let error = load_path(&folder.path().join(name)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_dangling_link_is_left_out() {
        let folder = folder(&[("a.yaml", "1")]);
        for (link, target) in [("b.yaml", "gone"), ("bazel-out", "gone"), (".#a.yaml", "gone"), ("c", "c")] {
            std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
        }
        let loaded = load_path(folder.path()).unwrap();
        assert_eq!((loaded.documents.len(), loaded.failures), (1, vec![]));
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_and_a_loop_is_a_failure() {
        let folder = folder(&[(".data/a.yaml", "1")]);
        std::os::unix::fs::symlink(".data/a.yaml", folder.path().join("a.yaml")).unwrap();
        std::os::unix::fs::symlink(".", folder.path().join("again")).unwrap();
        let loaded = load_path(folder.path()).unwrap();
        assert_eq!((loaded.documents.len(), loaded.failures.len()), (1, 1));
    }
}
