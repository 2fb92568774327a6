//! Lists the versions that a project has now: its git tags or branches, or the versions of its chart.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::resolve::ResolvedVersion;
use super::version::{RefPattern, Version, VersionChoice, dotted};
use crate::error::{Error, Result};
use crate::read::yaml::{self, Dialect};
use crate::source::chart::Chart;
use crate::source::git::{RefKind, RefList, Repository};
use crate::source::{Address, Source};
use crate::suggest::hint;

/// Whether the versions that were last listed will do when the repository cannot be reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    Fresh,
    FreshOrCached,
}

/// The tags or branches of a repository that a project is taken from.
#[derive(Clone)]
pub(super) struct Refs {
    pub repository: Repository,
    pub kind: RefKind,
    pub names: RefNames,
    /// Clones share it, so that all of a run sees the same tags, and waits for a stalled host once.
    pub listed: Arc<OnceLock<Result<RefList>>>,
}

#[derive(Clone)]
pub(super) enum RefNames {
    /// Each ref that fits one of these is a version.
    Versions(Vec<RefPattern>),
    /// The one branch of a project without releases, such as the API of a hosted service.
    Branch(String),
}

impl Refs {
    pub(super) fn patterns(&self) -> &[RefPattern] {
        match &self.names {
            RefNames::Versions(patterns) => patterns,
            RefNames::Branch(_) => &[],
        }
    }

    fn commits(&self, listing: Listing) -> Result<RefList> {
        match self.listed.get_or_init(|| self.repository.list_refs(self.kind)).clone() {
            Err(error) if listing == Listing::FreshOrCached => self.repository.cached_refs(self.kind, error),
            fresh => fresh,
        }
    }

    /// Where a branch is now. It has no version.
    pub(super) fn tip(&self, branch: &str, listing: Listing) -> Result<ResolvedVersion> {
        let mut branches = self.commits(listing)?;
        let Some(commit) = branches.remove(branch) else {
            let hint = hint(branch, branches.keys().map(String::as_str));
            return Err(Error::new(format!("has no branch `{branch}`{hint}")).in_file(&self.repository));
        };
        Ok(ResolvedVersion { label: branch.to_owned(), commit: Some(commit), ..ResolvedVersion::default() })
    }

    /// In the order of the patterns.
    pub(super) fn list(&self, listing: Listing) -> Result<Vec<ResolvedVersion>> {
        let refs = self.commits(listing)?;
        let mut versions = Vec::new();
        for pattern in self.patterns() {
            for (name, commit) in &refs {
                if let version @ Some(_) = pattern.version_in(name) {
                    versions.push(ResolvedVersion {
                        version,
                        label: name.clone(),
                        commit: Some(commit.clone()),
                        ..ResolvedVersion::default()
                    });
                }
            }
        }
        Ok(versions)
    }
}

/// At least the versions that the choices take.
pub(super) fn chart_versions(chart: &Chart, choices: &[VersionChoice]) -> Result<Vec<ResolvedVersion>> {
    if let Some((index, name)) = chart.index() {
        return versions_in_index(&index, name).map_err(|error| error.in_file(&index));
    }
    let mut versions = Vec::new();
    for choice in choices {
        match choice {
            VersionChoice::Recent(minors) => versions.extend(recent_minors(chart, *minors)?),
            VersionChoice::Prefix(numbers) if numbers.len() <= 2 => {
                versions.push(chart_version(chart.newest_version(&format!("{}.x", dotted(numbers)))?));
            }
            VersionChoice::Prefix(numbers) => versions.push(chart_version(dotted(numbers))),
            VersionChoice::Build(numbers, build) => {
                versions.push(chart_version(format!("{}+{build}", dotted(numbers))))
            }
        }
    }
    Ok(versions)
}

/// Unlike a tag's, a chart's build metadata marks no other kind of release.
fn chart_version(label: String) -> ResolvedVersion {
    let version = Version::parse(label.split('+').next().unwrap_or_default());
    ResolvedVersion { version, label, ..ResolvedVersion::default() }
}

/// Reads the `index.yaml` of a chart repository.
fn versions_in_index(address: &Address, chart_name: &str) -> Result<Vec<ResolvedVersion>> {
    #[derive(Deserialize)]
    struct Index {
        entries: BTreeMap<String, Vec<Entry>>,
    }
    #[derive(Deserialize)]
    struct Entry {
        #[serde(default)]
        version: String,
    }
    let documents = Source::Url(address.clone()).load()?.whole()?;
    let mut index: Index = yaml::from_str(&documents[0].text, Dialect::Strict)?;
    let Some(entries) = index.entries.remove(chart_name) else {
        let hint = hint(chart_name, index.entries.keys().map(String::as_str));
        return Err(Error::new(format!("has no chart `{chart_name}`{hint}")));
    };
    Ok(entries.into_iter().map(|entry| chart_version(entry.version)).collect())
}

/// helm cannot list an OCI chart's versions, but it finds the newest below a bound.
fn recent_minors(chart: &Chart, minors: usize) -> Result<Vec<ResolvedVersion>> {
    let mut versions = vec![chart_version(chart.newest_version("")?)];
    while versions.len() < minors
        && let Some(oldest) = versions.last().and_then(|resolved| resolved.version.clone())
    {
        match chart.find_version(&oldest.constraint_below_minor())?.map(chart_version) {
            Some(older) if older.version.as_ref() < Some(&oldest) => versions.push(older),
            _ => break,
        }
    }
    Ok(versions)
}
