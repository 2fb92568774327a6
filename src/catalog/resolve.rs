//! Resolves a choice such as `1.18` or `latest` to exact versions of a project, as a package manager does.
//!
//! A published version is pinned, as in a lock file. It keeps its commit even if its tag moves or vanishes.

use serde_json::json;

use super::listing::{self, Listing, RefNames, Refs};
use super::project::{Distribution, Project, definitions_in};
use super::version::{Version, VersionChoice};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::source::Document;
use crate::source::git::Commit;
use crate::store::index::Pin;

/// One exact version of a project.
#[derive(Clone, Default)]
pub(crate) struct ResolvedVersion {
    /// `None` for schemas that are part of the binary, and for a project that follows one branch.
    pub version: Option<Version>,
    /// The tag or the branch, or a chart's version as the chart spells it.
    pub label: String,
    /// Set where the commit decides the CRDs.
    pub commit: Option<Commit>,
    /// What has happened to its tag since it was pinned.
    pub drift: Option<Drift>,
    /// The revision that its documents must have.
    pub(super) pinned_revision: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Drift {
    Moved,
    Vanished,
}

impl Project {
    /// The newest version that the choice takes.
    pub(crate) fn resolve(&self, choice: &VersionChoice, listing: Listing) -> Result<ResolvedVersion> {
        Ok(self.resolve_all(std::slice::from_ref(choice), listing)?.swap_remove(0))
    }

    /// The chosen versions, newest first. There is at least one.
    pub(crate) fn resolve_all(&self, choices: &[VersionChoice], listing: Listing) -> Result<Vec<ResolvedVersion>> {
        let names_no_version = choices.iter().all(|choice| matches!(choice, VersionChoice::Recent(_)));
        let mut known = match &self.distribution {
            Distribution::Files { refs: refs @ Refs { names: RefNames::Branch(branch), .. }, .. } => {
                if !names_no_version {
                    let cause = format!("follows the branch `{branch}` and has no versions, so name none");
                    return Err(Error::new(cause).in_file(&self.name));
                }
                return Ok(vec![refs.tip(branch, listing)?]);
            }
            Distribution::Files { refs, .. } => refs.list(listing)?,
            // An asset can be replaced while its tag stays, so the commit says nothing about it.
            Distribution::Asset { refs, .. } => {
                refs.list(listing)?.into_iter().map(|resolved| ResolvedVersion { commit: None, ..resolved }).collect()
            }
            Distribution::Chart { chart, .. } => listing::chart_versions(chart, choices)?,
            Distribution::Bundled(_) if names_no_version => return Ok(vec![ResolvedVersion::default()]),
            Distribution::Bundled(_) => {
                return Err(Error::new("has one set of schemas for all its versions, so name none").in_file(&self.name));
            }
        };
        known.retain(|resolved| resolved.version.is_some());
        known.extend(self.vanished_from(&known));
        if known.is_empty() {
            let cause = format!("{} has no final release, or none whose tag fits `tags`", self.location);
            return Err(Error::new(cause).in_file(&self.name));
        }
        sort_newest_first(&mut known);

        let mut chosen = Vec::new();
        for choice in choices {
            let selected = choice.select(&known).map_err(|error| error.in_file(&self.name))?;
            chosen.extend(selected.into_iter().map(|resolved| self.apply_pin(resolved.clone())));
        }
        sort_newest_first(&mut chosen);
        chosen.dedup_by(|later, first| later.version == first.version);
        Ok(chosen)
    }

    /// The pinned versions that are no longer listed. One that the entry has stopped asking for has not vanished.
    fn vanished_from(&self, listed: &[ResolvedVersion]) -> Vec<ResolvedVersion> {
        let would_be_listed = |pin: &Pin| match &self.distribution {
            Distribution::Files { refs, .. } | Distribution::Asset { refs, .. } => {
                refs.patterns().iter().any(|pattern| pattern.version_in(&pin.tag).is_some())
            }
            Distribution::Chart { chart, .. } => chart.has_versions(),
            Distribution::Bundled(_) => false,
        };
        let mut vanished = Vec::new();
        for (version, pin) in &self.pins {
            let version = Version::parse(version);
            let is_listed = listed.iter().any(|resolved| resolved.version == version);
            if version.is_some() && !is_listed && self.can_be_pinned() && self.is_origin_of(pin) && would_be_listed(pin)
            {
                let commit =
                    Commit::parse(&pin.revision).filter(|_| matches!(self.distribution, Distribution::Files { .. }));
                let (label, drift) = (pin.tag.clone(), Some(Drift::Vanished));
                vanished.push(ResolvedVersion { version, label, commit, drift, pinned_revision: None });
            }
        }
        vanished
    }

    fn is_origin_of(&self, pin: &Pin) -> bool {
        pin.origin.is_none_or(|origin| origin == self.origin)
    }

    fn apply_pin(&self, mut resolved: ResolvedVersion) -> ResolvedVersion {
        let Some(pin) = self.pinned_name(&resolved).and_then(|name| self.pins.get(&name)) else { return resolved };
        match &resolved.commit {
            // A commit is the same in any mirror, so the origin does not matter. Another length means a chart's digest.
            Some(listed) if listed.id() != pin.revision && listed.id().len() == pin.revision.len() => {
                resolved.commit = Commit::parse(&pin.revision);
                resolved.drift = Some(Drift::Moved);
            }
            None if self.is_origin_of(pin) => {
                resolved.pinned_revision = Some(pin.revision.clone());
                let is_other_build = resolved.label != pin.tag && resolved.label.contains('+') && pin.tag.contains('+');
                if is_other_build {
                    resolved.label = pin.tag.clone();
                    resolved.drift = Some(Drift::Moved);
                }
            }
            _ => {}
        }
        resolved
    }

    /// The name that a version is pinned under, such as `v1.18.2`. A branch moves, so it has none.
    pub(crate) fn pinned_name(&self, resolved: &ResolvedVersion) -> Option<String> {
        resolved.version.as_ref().filter(|_| self.can_be_pinned()).map(Version::to_string)
    }

    /// What to record of a version that is published from these documents.
    pub(crate) fn pin(&self, resolved: &ResolvedVersion, documents: &[Document]) -> Pin {
        Pin { tag: resolved.label.clone(), revision: resolved.revision(documents), origin: Some(self.origin) }
    }

    /// A digest of all that decides a version's CRDs, as far as that is known without loading them.
    pub(crate) fn digest_of(&self, resolved: &ResolvedVersion) -> Digest {
        let commit = resolved.commit.as_ref().map_or("", Commit::id);
        Digest::combine([self.digest, Digest::of(format!("{} {commit}", self.title(resolved)))])
    }
}

/// The sort is stable, so of two tags for one version that of the first pattern stays first.
fn sort_newest_first(versions: &mut [ResolvedVersion]) {
    versions.sort_by(|a, b| b.version.cmp(&a.version));
}

impl ResolvedVersion {
    /// Whether an asset or a chart now holds other CRDs than when it was pinned.
    pub(crate) fn was_replaced(&self, documents: &[Document]) -> bool {
        self.pinned_revision.as_ref().is_some_and(|pinned| *pinned != self.revision(documents))
    }

    /// The commit, or else a digest of the CRDs alone, since a chart may render other things anew each time.
    fn revision(&self, documents: &[Document]) -> String {
        if let Some(commit) = &self.commit {
            return commit.id().to_owned();
        }
        let crds = documents.iter().flat_map(definitions_in);
        let digests = crds.map(|crd| Digest::of(json!([crd["metadata"]["name"], crd["spec"]["versions"]]).to_string()));
        Digest::combine(digests).to_string()
    }
}
