//! Resolves a choice such as `1.18` or `latest` to exact versions of a project, as a package manager does.
//!
//! A published version is pinned, as in a lock file. It keeps its commit even if its tag moves or vanishes.

use serde_json::json;

use super::listing::{self, Listing};
use super::project::{Project, Supply, definitions_in};
use super::version::{Version, VersionChoice};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::source::Document;
use crate::source::git::Commit;
use crate::store::index::Pin;

/// One exact version of a project.
#[derive(Clone, Default)]
pub(crate) struct Edition {
    /// `None` for schemas that are part of the binary.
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
    /// The chosen versions, newest first. There is at least one.
    pub(crate) fn editions(&self, choices: &[VersionChoice], listing: Listing) -> Result<Vec<Edition>> {
        let mut known = match &self.supply {
            Supply::Files { refs, .. } => refs.list(listing)?,
            // An asset can be replaced while its tag stays, so the commit says nothing about it.
            Supply::Asset { refs, .. } => {
                refs.list(listing)?.into_iter().map(|edition| Edition { commit: None, ..edition }).collect()
            }
            Supply::Chart { chart, .. } => listing::chart_versions(chart, choices)?,
            Supply::Bundled(_) if choices.iter().all(|choice| matches!(choice, VersionChoice::Recent(_))) => {
                return Ok(vec![Edition::default()]);
            }
            Supply::Bundled(_) => {
                return Err(Error::new("has one set of schemas for all its versions, so name none").in_file(&self.name));
            }
        };
        known.retain(|edition| edition.version.is_some());
        known.extend(self.vanished_from(&known));
        if known.is_empty() {
            let cause = format!("{} has no final release, or none whose tag fits `tags`", self.location);
            return Err(Error::new(cause).in_file(&self.name));
        }
        sort_newest_first(&mut known);

        let mut chosen = Vec::new();
        for choice in choices {
            let selected = choice.select(&known).map_err(|error| error.in_file(&self.name))?;
            chosen.extend(selected.into_iter().map(|edition| self.apply_pin(edition.clone())));
        }
        sort_newest_first(&mut chosen);
        chosen.dedup_by(|later, first| later.version == first.version);
        Ok(chosen)
    }

    /// The pinned versions that are no longer listed. One that the entry has stopped asking for has not vanished.
    fn vanished_from(&self, listed: &[Edition]) -> Vec<Edition> {
        let would_be_listed = |pin: &Pin| match &self.supply {
            Supply::Files { refs, .. } | Supply::Asset { refs, .. } => {
                refs.patterns.iter().any(|pattern| pattern.version_in(&pin.tag).is_some())
            }
            Supply::Chart { chart, .. } => chart.has_versions(),
            Supply::Bundled(_) => false,
        };
        let mut vanished = Vec::new();
        for (version, pin) in &self.pins {
            let version = Version::parse(version);
            let is_listed = listed.iter().any(|edition| edition.version == version);
            if version.is_some() && !is_listed && self.can_be_pinned() && self.is_origin_of(pin) && would_be_listed(pin)
            {
                let commit = Commit::parse(&pin.revision).filter(|_| matches!(self.supply, Supply::Files { .. }));
                let (label, drift) = (pin.tag.clone(), Some(Drift::Vanished));
                vanished.push(Edition { version, label, commit, drift, pinned_revision: None });
            }
        }
        vanished
    }

    fn is_origin_of(&self, pin: &Pin) -> bool {
        pin.origin.is_none_or(|origin| origin == self.origin)
    }

    fn apply_pin(&self, mut edition: Edition) -> Edition {
        let Some(pin) = self.pinned_name(&edition).and_then(|name| self.pins.get(&name)) else { return edition };
        match &edition.commit {
            // A commit is the same in any mirror, so the origin does not matter. Another length means a chart's digest.
            Some(listed) if listed.id() != pin.revision && listed.id().len() == pin.revision.len() => {
                edition.commit = Commit::parse(&pin.revision);
                edition.drift = Some(Drift::Moved);
            }
            None if self.is_origin_of(pin) => {
                edition.pinned_revision = Some(pin.revision.clone());
                let is_other_build = edition.label != pin.tag && edition.label.contains('+') && pin.tag.contains('+');
                if is_other_build {
                    edition.label = pin.tag.clone();
                    edition.drift = Some(Drift::Moved);
                }
            }
            _ => {}
        }
        edition
    }

    /// The name that a version is pinned under, such as `v1.18.2`. A branch moves, so it has none.
    pub(crate) fn pinned_name(&self, edition: &Edition) -> Option<String> {
        edition.version.as_ref().filter(|_| self.can_be_pinned()).map(Version::to_string)
    }

    /// What to record of a version that is published from these documents.
    pub(crate) fn pin(&self, edition: &Edition, documents: &[Document]) -> Pin {
        Pin { tag: edition.label.clone(), revision: edition.revision(documents), origin: Some(self.origin) }
    }

    /// A digest of all that decides a version's CRDs, as far as that is known without loading them.
    pub(crate) fn digest_of(&self, edition: &Edition) -> Digest {
        let commit = edition.commit.as_ref().map_or("", Commit::id);
        Digest::combine([self.digest, Digest::of(format!("{} {commit}", self.title(edition)))])
    }
}

/// The sort is stable, so of two tags for one version that of the first pattern stays first.
fn sort_newest_first(editions: &mut [Edition]) {
    editions.sort_by(|a, b| b.version.cmp(&a.version));
}

impl Edition {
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
