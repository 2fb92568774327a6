//! Reads the sources that `kubeschema.yaml` names under `specs`, `catalog` and `crds`.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

use crate::catalog::builtin;
use crate::catalog::entry::ProjectEntry;
use crate::catalog::project::Project;
use crate::catalog::version::{ProjectChoice, VersionChoice};
use crate::credentials::without_credentials;
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::read::config_values::{Many, Name, Scalar};
use crate::source::upstream::ReleaseChoice;
use crate::source::{Source, public_path};

#[derive(Clone)]
pub(crate) struct NamedSource {
    pub source: Source,
    /// Its name in the index: the same on every machine, and without a URL's password or query.
    pub public: String,
}

impl NamedSource {
    pub(crate) fn upstream(release: Release) -> Self {
        Self { source: Source::Upstream(ReleaseChoice::Exact(release)), public: release.to_string() }
    }

    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        Self { source: self.source.relative_to(folder), ..self }
    }
}

impl FromStr for NamedSource {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Name(written) = text.parse().map_err(Error::new)?;
        let source = written.parse()?;
        let public = match &source {
            Source::StandardInput => return Err(Error::new("a scheduled job has no standard input; name a file")),
            Source::Url(address) => address.to_string(),
            _ => public_path(&without_credentials(&written)),
        };
        Ok(Self { source, public })
    }
}

/// A name that ends up in paths and in the index, where a URL would take its password along.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LocalName(pub String);

impl FromStr for LocalName {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let Name(name) = text.parse()?;
        if name.contains("://") { Err("a URL cannot stand here") } else { Ok(Self(name)) }
    }
}

pub(crate) enum CrdSource {
    Listed(Vec<NamedSource>),
    Project(Box<Project>, Vec<VersionChoice>),
}

/// How many of a project's minors are pinned, unless `pinnedMinors` says otherwise.
const PINNED_MINORS: usize = 3;

/// A name under `crds` takes the place of the catalog's project of that name.
pub(crate) fn crd_sources(
    catalog: Option<Many<Scalar<KnownProject>>>,
    crds: Option<BTreeMap<Scalar<LocalName>, WrittenCrds>>,
    minors: Option<NonZeroUsize>,
    folder: &Path,
) -> Result<BTreeMap<String, CrdSource>> {
    let recent = VersionChoice::Recent(minors.map_or(PINNED_MINORS, NonZeroUsize::get));
    let mut sources = catalog_sources(catalog.unwrap_or_default(), &recent);
    for (Scalar(LocalName(name)), written) in crds.unwrap_or_default() {
        let source = match written {
            WrittenCrds::Listed(list) => {
                CrdSource::Listed(list.into_iter().map(|Scalar(one)| one.relative_to(folder)).collect())
            }
            WrittenCrds::Project(entry) => {
                let project =
                    entry.into_project(&name, folder, Vec::new()).map_err(|error| error.at(format!("crds: {name}")))?;
                let choice = project.version.clone().unwrap_or(recent.clone());
                CrdSource::Project(project.into(), vec![choice])
            }
        };
        sources.insert(name, source);
    }
    Ok(sources)
}

/// A project that is named more than once gets the versions of each mention.
fn catalog_sources(written: Many<Scalar<KnownProject>>, recent: &VersionChoice) -> BTreeMap<String, CrdSource> {
    let mut chosen: BTreeMap<String, (Project, Vec<VersionChoice>)> = BTreeMap::new();
    for Scalar(KnownProject { projects, version }) in written.0 {
        for project in projects {
            let (_, choices) = chosen.entry(project.name.clone()).or_insert((project, Vec::new()));
            choices.push(version.clone().unwrap_or(recent.clone()));
        }
    }
    chosen.into_iter().map(|(name, (project, choices))| (name, CrdSource::Project(project.into(), choices))).collect()
}

/// An item of `catalog`.
pub(crate) struct KnownProject {
    projects: Vec<Project>,
    version: Option<VersionChoice>,
}

impl FromStr for KnownProject {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let ProjectChoice { name, version } = text.parse()?;
        Ok(Self { projects: builtin::find(&name)?, version })
    }
}

/// A value of `crds`.
pub(crate) enum WrittenCrds {
    Listed(Vec<Scalar<NamedSource>>),
    Project(Box<ProjectEntry>),
}

impl<'de> Deserialize<'de> for WrittenCrds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        struct ListOrMap;

        impl<'de> de::Visitor<'de> for ListOrMap {
            type Value = WrittenCrds;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a list of files, folders and URLs, or a map with `git` or `chart`")
            }

            /// A name with no value is an empty list.
            fn visit_unit<E: de::Error>(self) -> std::result::Result<WrittenCrds, E> {
                Ok(WrittenCrds::Listed(Vec::new()))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> std::result::Result<WrittenCrds, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(WrittenCrds::Listed)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> std::result::Result<WrittenCrds, A::Error> {
                Box::deserialize(de::value::MapAccessDeserializer::new(map)).map(WrittenCrds::Project)
            }
        }

        deserializer.deserialize_any(ListOrMap)
    }
}
