//! A project as it is written, in `catalog/` or under `crds` in `kubeschema.yaml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::listing::Refs;
use super::project::{Embedded, Project, Supply};
use super::varying::VaryingField;
use super::version::{RefPattern, VersionChoice};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::model::is_safe_file_name;
use crate::read::config_values::{Many, Name, Scalar};
use crate::source::chart::Chart;
use crate::source::git::{RefKind, Repository};
use crate::source::{Address, Document, PathFilter, public_path};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct ProjectEntry {
    git: Option<Scalar<Repository>>,
    tags: Option<Many<Scalar<RefPattern>>>,
    branches: Option<Many<Scalar<RefPattern>>>,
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

fn texts(written: Option<Many<Scalar<Name>>>) -> Vec<String> {
    written.unwrap_or_default().0.into_iter().map(|Scalar(Name(text))| text).collect()
}

impl ProjectEntry {
    /// A path in the entry starts at `folder`. With `bundled` documents, `git` only says whose kinds they are.
    pub(crate) fn into_project(mut self, name: &str, folder: &Path, bundled: Vec<Document>) -> Result<Project> {
        if !is_safe_file_name(name) {
            return Err(Error::new("a project's name is a folder's: use letters, digits, and inner dashes and dots"));
        }
        let (groups, unproven) = (texts(self.groups.take()), self.unproven.take());
        let varying: Vec<VaryingField> =
            self.varies.take().unwrap_or_default().0.into_iter().map(|Scalar(field)| field).collect();
        let embeds = self.embeds.take().unwrap_or_default();
        let embedded =
            embeds.iter().map(|(place, type_name)| Embedded::new(place, type_name)).collect::<Result<_>>()?;
        let version = self.version.take().map(|Scalar(version)| version);
        let (location, supply) = match (self.git.take(), self.chart.take()) {
            (Some(Scalar(repository)), None) if !bundled.is_empty() => {
                (repository.to_string(), Supply::Bundled(bundled))
            }
            (Some(Scalar(repository)), None) => {
                let location = repository.path().map_or_else(|| repository.to_string(), public_path);
                (location, self.in_git(repository.relative_to(folder))?)
            }
            (None, Some(Scalar(Name(written)))) => {
                let chart = Chart::parse(&written)?;
                let location = if matches!(chart, Chart::Named(_)) { public_path(&written) } else { chart.to_string() };
                (location, self.in_chart(chart.relative_to(folder))?)
            }
            _ => return Err(Error::new("a project has either `git` or `chart`; files and URLs go in a list")),
        };
        let particulars = match &supply {
            Supply::Files { filter, .. } => filter.key.clone(),
            Supply::Asset { template, .. } => template.parse::<Address>()?.to_string(),
            Supply::Chart { values, .. } => values.clone(),
            Supply::Bundled(documents) => Document::digest_of(documents).to_string(),
        };
        let places: Vec<String> = varying.iter().map(|VaryingField(place)| place.to_string()).collect();
        let digest = Digest::of(json!([location, particulars, groups, places, embeds]).to_string());
        // Other paths in a repository leave its commits as they are.
        let is_by_commit = matches!(supply, Supply::Files { .. });
        let origin = Digest::of(json!([location, if is_by_commit { "" } else { &particulars }]).to_string());
        let (name, pins) = (name.to_owned(), BTreeMap::new());
        Ok(Project { name, location, groups, version, unproven, digest, pins, origin, supply, varying, embedded })
    }

    fn in_git(self, repository: Repository) -> Result<Supply> {
        if self.values.is_some() {
            return Err(Error::new("`values` is for a `chart`"));
        }
        let (kind, patterns) = match (self.tags, self.branches) {
            (None, None) => (RefKind::Tag, vec![Scalar("*".parse()?)]),
            (Some(Many(tags)), None) => (RefKind::Tag, tags),
            (None, Some(Many(branches))) => (RefKind::Branch, branches),
            (Some(_), Some(_)) => return Err(Error::new("a project has either `tags` or `branches`")),
        };
        let patterns = patterns.into_iter().map(|Scalar(pattern)| pattern).collect();
        let refs = Refs { repository, kind, patterns, listed: Arc::default() };
        let (paths, exclude) = (texts(self.paths), texts(self.exclude));
        match self.asset {
            None if !paths.is_empty() => Ok(Supply::Files { refs, filter: PathFilter::new(&paths, &exclude)?.into() }),
            Some(Scalar(Name(template))) if paths.is_empty() && exclude.is_empty() => {
                if !template.contains("{tag}") && !template.contains("{version}") {
                    return Err(Error::new("`asset` is a URL with {tag} or {version} in it"));
                }
                Ok(Supply::Asset { refs, template })
            }
            _ => Err(Error::new("with `git`, give either `paths` in the repository or the URL of an `asset`")),
        }
    }

    fn in_chart(self, chart: Chart) -> Result<Supply> {
        let has_refs = self.tags.is_some() || self.branches.is_some();
        if has_refs || self.paths.is_some() || self.exclude.is_some() || self.asset.is_some() {
            return Err(Error::new(
                "`tags`, `branches`, `paths`, `exclude` and `asset` go with `git`, not with `chart`",
            ));
        }
        Ok(Supply::Chart { chart, values: Value::Object(self.values.unwrap_or_default()).to_string() })
    }
}
