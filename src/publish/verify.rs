//! `kubeschema verify`: checks that a tree's checksums match, its schemas compile and their references resolve.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::{fmt, fs};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::store::compile::{self, Checker};
use crate::store::index::Index;
use crate::store::lock::{Access, Lock};
use crate::store::paths::{INDEX, SUMS, check_path, read_unchanged};
use crate::store::sums::Sums;
use crate::terminal::warn;
use crate::words::count;

pub(crate) struct Verification {
    pub errors: Vec<Error>,
    /// `None` for a tree without checksums.
    checksums: Option<usize>,
    schemas: usize,
}

pub(crate) fn verify(root: &Path) -> Result<Verification> {
    compile::on_workers(|| check_tree(root))
}

fn check_tree(root: &Path) -> Result<Verification> {
    fs::read_dir(root).map_err(|cause| Error::new(cause).in_file(root.display()))?;
    let _lock = Lock::acquire(root, Access::Read)?;
    let on_disk = schemas_on_disk(root)?;
    let has_index = root.join(INDEX).exists();
    let Some((sums, mut errors)) = Sums::read(root)? else {
        if on_disk.is_empty() && !has_index {
            return Err(Error::new("holds no schemas").in_file(root.display()));
        }
        let mut errors = Vec::new();
        if has_index {
            errors.push(Error::new("is missing").in_file(root.join(SUMS).display()));
        } else {
            warn(format_args!("{} has no {SUMS}, so a changed or missing file cannot be noticed", root.display()));
        }
        let read = |path: &str| {
            let file = root.join(path);
            fs::read(&file).map_err(|cause| Error::new(cause).in_file(file.display()))
        };
        let (broken, dangling) = check_files(root, &on_disk, read);
        errors.extend(broken.into_iter().chain(dangling.into_values()));
        return Ok(Verification { errors, checksums: None, schemas: on_disk.len() });
    };

    let paths: Vec<String> = sums.files.keys().cloned().collect();
    let (broken, dangling) = check_files(root, &paths, |path| read_unchanged(root, path, sums.files[path]));
    errors.extend(broken);
    let index = match Index::read(root) {
        Ok(index) => index.unwrap_or_default(),
        Err(error) => {
            errors.push(error);
            Index::default()
        }
    };
    for (path, error) in dangling {
        // The definitions beside a leftover have moved on, and only a deletion mends that.
        if index.leftovers.contains(path) {
            warn(format_args!("{error}; the file is no longer made, and `publish --prune` removes it"));
        } else {
            errors.push(error);
        }
    }
    errors.extend(omissions(&sums, &index).map(|cause| Error::new(cause).in_file(root.join(SUMS).display())));
    for path in on_disk.iter().filter(|path| !sums.files.contains_key(*path) && check_path(path).is_ok()) {
        warn(format_args!("{}: is not in {SUMS}, so it was not checked", root.join(path).display()));
    }
    Ok(Verification {
        errors,
        checksums: Some(paths.len()),
        schemas: paths.iter().filter(|path| is_schema(path)).count(),
    })
}

/// A list that has lost lines would pass by checking less.
fn omissions(sums: &Sums, index: &Index) -> impl Iterator<Item = String> {
    let disagreeing = index.parts().filter(|(_, part)| part.select(sums, &index.leftovers).digest() != part.sha256);
    let unlisted = (!sums.files.contains_key(INDEX)).then(|| format!("does not list {INDEX}"));
    unlisted.into_iter().chain(disagreeing.map(|(name, _)| format!("disagrees with {INDEX} about {name}")))
}

fn is_schema(path: &str) -> bool {
    path.ends_with(".json") && path != INDEX
}

/// The files that cannot be read or compiled, and those with a reference to nothing.
fn check_files<'a>(
    root: &Path,
    paths: &'a [String],
    read: impl Fn(&str) -> Result<Vec<u8>> + Sync,
) -> (Vec<Error>, BTreeMap<&'a str, Error>) {
    let checker = Checker::default();
    let check = |path: &String| {
        let bytes = read(path)?;
        let references = if is_schema(path) { checker.compile(&bytes, Digest::of(&bytes)) } else { Ok(Vec::new()) };
        references.map_err(|error| error.in_file(root.join(path).display()))
    };
    let outcomes: Vec<Result<Vec<String>>> = paths.par_iter().map(check).collect();
    let references =
        paths.iter().zip(&outcomes).filter_map(|(path, outcome)| Some((path.as_str(), outcome.as_deref().ok()?)));
    let listed: HashSet<&str> = paths.iter().map(String::as_str).collect();
    let is_listed = |target: &str| listed.contains(target);
    let read_listed = |target: &str| is_listed(target).then(|| read(target).ok()).flatten();
    let dangling = compile::dangling(references, is_listed, read_listed).into_iter();
    let dangling = dangling.map(|(path, error)| (path, error.in_file(root.join(path).display()))).collect();
    (outcomes.into_iter().filter_map(Result::err).collect(), dangling)
}

/// Hidden entries, such as `.git`, are passed over.
fn schemas_on_disk(root: &Path) -> Result<Vec<String>> {
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    let mut paths = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry.map_err(|cause| Error::new(cause).in_file(root.display()))?;
        let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter().map(|part| part.to_string_lossy());
        let path = parts.collect::<Vec<_>>().join("/");
        if is_schema(&path) && !entry.file_type().is_dir() {
            paths.push(path);
        }
    }
    Ok(paths)
}

impl fmt::Display for Verification {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let checksums = self.checksums.map_or("no checksums".to_owned(), |number| count(number, "checksum"));
        let errors = if self.errors.is_empty() { "no faults".to_owned() } else { count(self.errors.len(), "fault") };
        write!(formatter, "Checked {} and {checksums}: {errors}", count(self.schemas, "schema"))
    }
}
