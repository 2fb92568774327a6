//! Reads Go packages at their pinned commits, each when it is first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::facts::go_types::{GoTypes, git};

/// See sources.yaml.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Source {
    module: String,
    repository: String,
    #[serde(default)]
    folder: String,
    /// By the minor's number.
    commits: BTreeMap<String, String>,
}

/// One module at one release.
struct Pin<'s> {
    source: &'s Source,
    minor: u32,
    commit: &'s str,
}

fn pins(sources: &[Source]) -> impl Iterator<Item = Pin<'_>> {
    sources.iter().flat_map(|source| {
        source
            .commits
            .iter()
            .filter_map(move |(minor, commit)| Some(Pin { source, minor: minor.parse().ok()?, commit }))
    })
}

pub(super) fn minors(sources: &[Source]) -> BTreeSet<u32> {
    pins(sources).map(|pin| pin.minor).collect()
}

/// The packages of one release.
pub(super) struct Packages<'s> {
    pub minor: u32,
    sources: &'s [Source],
    clones: &'s Path,
    read: BTreeSet<String>,
    types: GoTypes,
}

impl<'s> Packages<'s> {
    pub(super) fn new(sources: &'s [Source], clones: &'s Path, minor: u32) -> Self {
        Self { minor, sources, clones, read: BTreeSet::new(), types: GoTypes::default() }
    }

    /// At this release, or else at the next one that is pinned.
    fn pin_of(&self, package: &str) -> Option<Pin<'s>> {
        let is_of_module = |pin: &Pin| package.starts_with(&format!("{}/", pin.source.module));
        pins(self.sources).filter(|pin| is_of_module(pin) && pin.minor >= self.minor).min_by_key(|pin| pin.minor)
    }

    /// Whether the release is pinned for the struct's module, and has the struct.
    pub(super) fn has_struct(&mut self, type_name: &str) -> Result<bool> {
        let is_pinned = self.pin_of(type_name).is_some_and(|pin| pin.minor == self.minor);
        Ok(is_pinned && self.with(type_name)?.own_fields(type_name).is_some())
    }

    /// The types so far, with those of this one's package.
    pub(super) fn with(&mut self, type_name: &str) -> Result<&GoTypes> {
        let package = type_name.rsplit_once('.').map_or("", |(package, _)| package);
        if self.read.insert(package.to_owned()) {
            let Pin { source, commit, .. } =
                self.pin_of(package).with_context(|| format!("no source has the type {type_name}"))?;
            let clone = self.clones.join(&source.repository);
            let folder = format!("{}{}/", source.folder, &package[source.module.len()..]);
            let listed = git(&clone, &["ls-tree", "--name-only", commit, folder.trim_start_matches('/')])
                .with_context(|| format!("{} must be a clone of {}", clone.display(), source.repository))?;
            let is_written =
                |path: &&str| path.ends_with(".go") && !path.ends_with("_test.go") && !path.contains("generated");
            for path in listed.lines().filter(is_written) {
                self.types.add_file(package, &git(&clone, &["show", &format!("{commit}:{path}")])?);
            }
        }
        Ok(&self.types)
    }
}
