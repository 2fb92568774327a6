//! Reads a project's entry, from a file in `catalog/` or from under `crds` in `kubeschema.yaml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::listing::{RefNames, Refs};
use super::project::{Distribution, Embedded, Project};
use super::varying::VaryingField;
use super::version::{RefPattern, VersionChoice};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::model::is_safe_file_name;
use crate::read::config_values::{Many, Name, Scalar};
use crate::source::chart::Chart;
use crate::source::git::{RefKind, Repository};
use crate::source::{Address, Document, PathFilter, public_path};
use crate::store::index::Pins;
use crate::wildcard::Wildcard;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct ProjectEntry {
    git: Option<Scalar<Repository>>,
    tags: Option<Many<Scalar<RefPattern>>>,
    branches: Option<Many<Scalar<RefPattern>>>,
    branch: Option<Scalar<Name>>,
    paths: Option<Many<Scalar<Name>>>,
    exclude: Option<Many<Scalar<Name>>>,
    asset: Option<Scalar<Name>>,
    chart: Option<Scalar<Name>>,
    values: Option<Map<String, Value>>,
    version: Option<Scalar<VersionChoice>>,
    groups: Option<Many<Scalar<Name>>>,
    varies: Option<Many<Scalar<VaryingField>>>,
    embeds: Option<BTreeMap<String, String>>,
    unproven: Option<String>,
}

/// The values of a key that takes one or a list.
pub(crate) fn texts(written: Option<Many<Scalar<Name>>>) -> Vec<String> {
    written.unwrap_or_default().0.into_iter().map(|Scalar(Name(text))| text).collect()
}

impl ProjectEntry {
    /// A path in the entry starts at `folder`. With `bundled` documents, `git` only says whose kinds they are.
    pub(crate) fn into_project(mut self, name: &str, folder: &Path, bundled: Vec<Document>) -> Result<Project> {
        if !is_safe_file_name(name) {
            return Err(Error::new("a project's name is a folder's: use letters, digits, and inner dashes and dots"));
        }
        let groups = texts(self.groups.take());
        let varies = self.varies.take().unwrap_or_default();
        let varying: Vec<String> = varies.0.into_iter().map(|Scalar(VaryingField(field))| field).collect();
        let embeds = self.embeds.take().unwrap_or_default();
        let version = self.version.take().map(|Scalar(version)| version);
        let unproven = self.unproven.take();
        let (location, distribution) = self.into_distribution(folder, bundled)?;

        let details = match &distribution {
            Distribution::Files { filter, .. } => filter.key.clone(),
            Distribution::Asset { template, .. } => template.parse::<Address>()?.to_string(),
            Distribution::Chart { values, .. } => values.clone(),
            Distribution::Bundled(documents) => Document::digest_of(documents).to_string(),
        };
        // Other paths in a repository leave its commits as they are.
        let origin_details = if matches!(distribution, Distribution::Files { .. }) { "" } else { &details };
        Ok(Project {
            name: name.to_owned(),
            digest: Digest::of(json!([location, details, groups, varying, embeds]).to_string()),
            origin: Digest::of(json!([location, origin_details]).to_string()),
            owned_groups: Wildcard::any_of(&groups),
            varying: Wildcard::any_of(&varying),
            embedded: embeds.iter().map(|(place, type_name)| Embedded::new(place, type_name)).collect::<Result<_>>()?,
            pins: Pins::new(),
            location,
            groups,
            version,
            unproven,
            distribution,
        })
    }

    /// With the project's location, as others may see it.
    fn into_distribution(mut self, folder: &Path, bundled: Vec<Document>) -> Result<(String, Distribution)> {
        match (self.git.take(), self.chart.take()) {
            (Some(Scalar(repository)), None) if !bundled.is_empty() => {
                Ok((repository.to_string(), Distribution::Bundled(bundled)))
            }
            (Some(Scalar(repository)), None) => {
                let location = repository.path().map_or_else(|| repository.to_string(), public_path);
                Ok((location, self.in_git(repository.relative_to(folder))?))
            }
            (None, Some(Scalar(Name(written)))) => {
                let chart = Chart::parse(&written)?;
                let location = if matches!(chart, Chart::Named(_)) { public_path(&written) } else { chart.to_string() };
                Ok((location, self.in_chart(chart.relative_to(folder))?))
            }
            _ => Err(Error::new("a project has either `git` or `chart`; files and URLs go in a list")),
        }
    }

    fn in_git(self, repository: Repository) -> Result<Distribution> {
        if self.values.is_some() {
            return Err(Error::new("`values` is for a `chart`"));
        }
        if self.branch.is_some() && self.asset.is_some() {
            return Err(Error::new("an `asset` comes with a release, so it cannot go with `branch`"));
        }
        let versions = |Many(patterns): Many<Scalar<RefPattern>>| {
            RefNames::Versions(patterns.into_iter().map(|Scalar(pattern)| pattern).collect())
        };
        let (kind, names) = match (self.tags, self.branches, self.branch) {
            (None, None, None) => (RefKind::Tag, RefNames::Versions(vec!["*".parse()?])),
            (Some(tags), None, None) => (RefKind::Tag, versions(tags)),
            (None, Some(branches), None) => (RefKind::Branch, versions(branches)),
            (None, None, Some(Scalar(Name(branch)))) => (RefKind::Branch, RefNames::Branch(branch)),
            _ => return Err(Error::new("a project has only one of `tags`, `branches` and `branch`")),
        };
        let refs = Refs { repository, kind, names, listed: Arc::default() };
        let (paths, exclude) = (texts(self.paths), texts(self.exclude));
        match self.asset {
            None if !paths.is_empty() => {
                Ok(Distribution::Files { refs, filter: PathFilter::new(&paths, &exclude)?.into() })
            }
            Some(Scalar(Name(template))) if paths.is_empty() && exclude.is_empty() => {
                if !template.contains("{tag}") && !template.contains("{version}") {
                    return Err(Error::new("`asset` is a URL with {tag} or {version} in it"));
                }
                Ok(Distribution::Asset { refs, template })
            }
            _ => Err(Error::new("with `git`, give either `paths` in the repository or the URL of an `asset`")),
        }
    }

    fn in_chart(self, chart: Chart) -> Result<Distribution> {
        let has_refs = self.tags.is_some() || self.branches.is_some() || self.branch.is_some();
        if has_refs || self.paths.is_some() || self.exclude.is_some() || self.asset.is_some() {
            return Err(Error::new(
                "`tags`, `branches`, `branch`, `paths`, `exclude` and `asset` go with `git`, not with `chart`",
            ));
        }
        Ok(Distribution::Chart { chart, values: Value::Object(self.values.unwrap_or_default()).to_string() })
    }
}
