//! A project: which versions it has, and the source of each one's CRDs.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::varying::{self, VaryingField};
use super::version::{RefPattern, Version, VersionChoice, dotted};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::model::KindName;
use crate::model::release::Release;
use crate::overlay::target::{Step, parse_path};
use crate::pipeline::{Builder, Output};
use crate::read;
use crate::read::embedded::builtin_type;
use crate::read::manifests::{self, Object};
use crate::read::yaml::{self, Dialect};
use crate::source::chart::Chart;
use crate::source::git::{Commit, RefKind, Repository};
use crate::source::{Document, Loaded, PathFilter, Source};

#[derive(Clone)]
pub(crate) struct Project {
    pub name: String,
    /// Its repository or chart, as the index and `kubeschema catalog` show it.
    pub location: String,
    /// The API groups that it owns. `*` is a wildcard.
    pub groups: Vec<String>,
    /// The one version that the entry is for, if it names one.
    pub version: Option<VersionChoice>,
    /// Why the entry has not been built from the real project.
    pub unproven: Option<String>,
    /// Of what decides a version's CRDs.
    pub digest: Digest,
    pub(super) supply: Supply,
    pub(super) varying: Vec<VaryingField>,
    pub(super) embedded: Vec<Embedded>,
}

/// A place in one of its kinds that holds a built-in type.
#[derive(Clone)]
pub(super) struct Embedded {
    kind: String,
    path: Vec<Step>,
    type_name: &'static str,
}

impl Embedded {
    pub(super) fn new(place: &str, type_name: &str) -> Result<Self> {
        let (kind, path) = place
            .split_once(':')
            .ok_or_else(|| Error::new("`embeds` takes a kind and a path, as in `Rollout:spec.template`"))?;
        Ok(Self {
            kind: kind.to_owned(),
            path: parse_path(path)?,
            type_name: builtin_type(type_name).map_err(Error::new)?,
        })
    }
}

#[derive(Clone)]
pub(super) enum Supply {
    Files {
        refs: Refs,
        filter: Box<PathFilter>,
    },
    /// A URL with `{tag}` or `{version}` in it.
    Asset {
        refs: Refs,
        template: String,
    },
    Chart {
        chart: Chart,
        values: String,
    },
    /// Schemas that are written in this repository, and have no versions.
    Bundled(Vec<Document>),
}

#[derive(Clone)]
pub(super) struct Refs {
    pub repository: Repository,
    pub kind: RefKind,
    pub patterns: Vec<RefPattern>,
}

/// One version of a project.
#[derive(Clone, Default)]
pub(crate) struct Edition {
    pub version: Option<Version>,
    /// The tag or the branch, or a chart's version as the chart spells it.
    pub label: String,
    /// Where the commit decides the CRDs.
    pub commit: Option<Commit>,
}

/// Whether the versions that were last listed will do when the repository cannot be reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listing {
    Fresh,
    FreshOrCached,
}

#[derive(Deserialize)]
struct ChartVersion {
    #[serde(default)]
    version: String,
}

impl Project {
    pub(crate) fn owns(&self, group: &str) -> bool {
        self.groups.iter().any(|owned| WildMatch::new(owned).matches(group))
    }

    /// Whether a version's CRDs never change, as those on a branch do.
    pub(crate) fn can_be_pinned(&self) -> bool {
        match &self.supply {
            Supply::Files { refs, .. } | Supply::Asset { refs, .. } => refs.kind == RefKind::Tag,
            Supply::Chart { .. } => true,
            Supply::Bundled(_) => false,
        }
    }

    /// The chosen versions, newest first. There is at least one.
    pub(crate) fn editions(&self, choices: &[VersionChoice], listing: Listing) -> Result<Vec<Edition>> {
        let known = match &self.supply {
            Supply::Files { refs, .. } => refs.editions(listing)?,
            Supply::Asset { refs, .. } => {
                refs.editions(listing)?.into_iter().map(|one| Edition { commit: None, ..one }).collect()
            }
            Supply::Chart { chart, .. } => chart_editions(chart, choices)?,
            Supply::Bundled(_) if choices.iter().any(|choice| matches!(choice, VersionChoice::Prefix(_))) => {
                return Err(Error::new("has one set of schemas for all its versions, so name none").in_file(&self.name));
            }
            Supply::Bundled(_) => return Ok(vec![Edition::default()]),
        };
        let by_version: BTreeMap<&Version, &Edition> =
            known.iter().rev().filter_map(|edition| Some((edition.version.as_ref()?, edition))).collect();
        if by_version.is_empty() {
            let cause = format!("{} has no final release, or none whose tag fits `tags`", self.location);
            return Err(Error::new(cause).in_file(&self.name));
        }
        let newest_first: Vec<&Version> = by_version.keys().rev().copied().collect();
        let mut chosen = Vec::new();
        for choice in choices {
            chosen.extend(choice.select(&newest_first).map_err(|error| error.in_file(&self.name))?);
        }
        Ok(newest_first
            .iter()
            .filter(|version| chosen.contains(version))
            .map(|version| by_version[version].clone())
            .collect())
    }

    pub(crate) fn load(&self, edition: &Edition) -> Result<Loaded> {
        let label = edition.label.clone();
        let source = match &self.supply {
            Supply::Files { refs, filter } => {
                let commit =
                    edition.commit.clone().ok_or_else(|| Error::new("no commit is known").in_file(&self.name))?;
                Source::Git { repository: refs.repository.clone(), commit, label, filter: filter.clone() }
            }
            Supply::Asset { template, .. } => {
                let version = edition.version.as_ref().map_or("", Version::bare);
                let address = template.replace("{tag}", &label).replace("{version}", version).parse()?;
                Source::Asset { address, holds_content: |document| !definitions_in(document).is_empty() }
            }
            Supply::Chart { chart, values } => {
                Source::Chart { chart: chart.clone(), version: label, values: values.clone() }
            }
            Supply::Bundled(documents) => return Ok(Loaded { documents: documents.clone(), ..Loaded::default() }),
        };
        source.load()
    }

    /// The wanted kinds that the documents of one version define.
    pub(crate) fn build(
        &self,
        builder: &Builder,
        documents: &[Document],
        release: Option<Release>,
        is_wanted: impl Fn(&KindName) -> bool + Sync,
    ) -> Output {
        builder.run_definitions(documents, release, |custom| {
            varying::loosen(custom, &self.varying);
            let kind = custom.kind().name.kind.clone();
            self.embedded
                .iter()
                .filter(|place| place.kind == kind)
                .for_each(|place| builder.embed(custom, place.type_name, &place.path));
            is_wanted(&custom.kind().name)
        })
    }

    /// Such as `cert-manager v1.18.2`.
    pub(crate) fn title(&self, edition: &Edition) -> String {
        edition.version.as_ref().map_or(self.name.clone(), |version| format!("{} {version}", self.name))
    }
}

impl Edition {
    /// What tells whether a version still has the CRDs that it had. A chart may render other things anew each time.
    pub(crate) fn revision(&self, documents: &[Document]) -> String {
        if let Some(commit) = &self.commit {
            return commit.id().to_owned();
        }
        let definitions = documents.iter().flat_map(definitions_in);
        let essence = |crd: Value| Digest::of(json!([crd["metadata"]["name"], crd["spec"]["versions"]]).to_string());
        Digest::combine(definitions.map(essence)).to_string()
    }
}

fn definitions_in(document: &Document) -> Vec<Value> {
    let definition = |object: Object| Some(object.value).filter(read::is_definition);
    manifests::objects(document, |object| object.ok().and_then(definition)).into_iter().flatten().collect()
}

impl Refs {
    /// In the order of the patterns.
    fn editions(&self, listing: Listing) -> Result<Vec<Edition>> {
        let refs = match listing {
            Listing::Fresh => self.repository.refs(self.kind)?,
            Listing::FreshOrCached => self.repository.refs_or_cached(self.kind)?,
        };
        let mut editions = Vec::new();
        for pattern in &self.patterns {
            for (name, commit) in &refs {
                let edition =
                    |version| Edition { version: Some(version), label: name.clone(), commit: Some(commit.clone()) };
                editions.extend(pattern.version_in(name).map(edition));
            }
        }
        Ok(editions)
    }
}

fn chart_edition(label: String) -> Edition {
    // Unlike a tag's, a chart's build metadata marks no other kind of release.
    Edition { version: Version::parse(label.split('+').next().unwrap_or_default()), label, commit: None }
}

/// At least the versions that the choices take.
fn chart_editions(chart: &Chart, choices: &[VersionChoice]) -> Result<Vec<Edition>> {
    #[derive(Deserialize)]
    struct Index {
        entries: BTreeMap<String, Vec<ChartVersion>>,
    }
    if let Some((address, name)) = chart.index() {
        let documents = Source::Url(address.clone()).load()?.whole()?;
        let mut index: Index =
            yaml::from_str(&documents[0].text, Dialect::Strict).map_err(|error| error.in_file(&address))?;
        let hint = crate::suggest::hint(name, index.entries.keys().map(String::as_str));
        let listed = index
            .entries
            .remove(name)
            .ok_or_else(|| Error::new(format!("has no chart `{name}`{hint}")).in_file(&address))?;
        return Ok(listed.into_iter().map(|listed| chart_edition(listed.version)).collect());
    }
    let mut editions = Vec::new();
    for choice in choices {
        match choice {
            VersionChoice::Prefix(numbers) if numbers.len() > 2 => editions.push(chart_edition(dotted(numbers))),
            VersionChoice::Prefix(numbers) => editions.push(newest_within(chart, &(dotted(numbers) + ".x"))?),
            VersionChoice::Recent(minors) => editions.extend(recent_minors(chart, *minors)?),
        }
    }
    Ok(editions)
}

/// helm cannot list an OCI chart's versions, but it finds the newest below a bound, and fails where there is none.
fn recent_minors(chart: &Chart, minors: usize) -> Result<Vec<Edition>> {
    let older = |newer: &Edition| {
        let older = newest_within(chart, &newer.version.as_ref()?.constraint_below_minor()).ok()?;
        (older.version < newer.version).then_some(older)
    };
    let mut editions = vec![newest_within(chart, "")?];
    while editions.len() < minors
        && let Some(next) = editions.last().and_then(older)
    {
        editions.push(next);
    }
    Ok(editions)
}

fn newest_within(chart: &Chart, constraint: &str) -> Result<Edition> {
    let described = chart.describe(constraint)?;
    let parsed: Result<ChartVersion> = yaml::from_str(&described.text, Dialect::Strict);
    Ok(chart_edition(parsed.map_err(|error| error.in_file(chart))?.version))
}
