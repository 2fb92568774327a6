//! A project whose CRDs come in versions: where they are, and how one version's are loaded and built.

use serde_json::Value;

use super::listing::Refs;
use super::resolve::ResolvedVersion;
use super::varying;
use super::version::{Version, VersionChoice};
use crate::digest::Digest;
use crate::error::{Error, Result};

use crate::overlay::scope::target::{Step, parse_path};
use crate::pipeline::{Builder, Output, Rules, on_large_stacks};
use crate::read;
use crate::read::Input;
use crate::read::embedded::builtin_type;
use crate::read::manifests::{self, Object};
use crate::source::chart::Chart;
use crate::source::git::RefKind;
use crate::source::{Document, Loaded, PathFilter, load_asset};
use crate::store::index::Pins;
use crate::wildcard::Wildcard;

pub(crate) use super::listing::Listing;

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
    /// A digest of all in its entry that decides a version's schemas.
    pub(super) digest: Digest,
    /// Its versions that are already published, which stay what they were.
    pub pins: Pins,
    /// See [`Pin::origin`](crate::store::index::Pin::origin).
    pub(super) origin: Digest,
    pub(super) distribution: Distribution,
    pub(super) owned_groups: Wildcard,
    pub(super) varying: Wildcard,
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

/// How a project ships its CRDs.
#[derive(Clone)]
pub(super) enum Distribution {
    /// Files in its repository.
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

impl Project {
    pub(crate) fn owns(&self, group: &str) -> bool {
        self.owned_groups.matches(group)
    }

    /// Whether a version's CRDs never change, as those on a branch do.
    pub(crate) fn can_be_pinned(&self) -> bool {
        match &self.distribution {
            Distribution::Files { refs, .. } | Distribution::Asset { refs, .. } => refs.kind == RefKind::Tag,
            Distribution::Chart { .. } => true,
            Distribution::Bundled(_) => false,
        }
    }

    /// The documents of a version. It is an error if they are not those that the version is pinned to.
    pub(crate) fn load(&self, resolved: &ResolvedVersion) -> Result<Loaded> {
        let loaded = self.fetch(resolved)?;
        if resolved.was_replaced(&loaded.documents) {
            let cause = "its CRDs have changed since this version was published; give the new ones a new version";
            return Err(Error::new(cause).in_file(self.title(resolved)));
        }
        Ok(loaded)
    }

    /// The documents of a version, as they are now.
    pub(crate) fn fetch(&self, resolved: &ResolvedVersion) -> Result<Loaded> {
        match &self.distribution {
            Distribution::Files { refs, filter } => {
                let commit =
                    resolved.commit.as_ref().ok_or_else(|| Error::new("no commit is known").in_file(&self.name))?;
                refs.repository.load(refs.kind, &resolved.label, commit, filter)
            }
            Distribution::Asset { template, .. } => {
                let version = resolved.version.as_ref().map_or("", Version::bare);
                let address = template.replace("{tag}", &resolved.label).replace("{version}", version).parse()?;
                load_asset(&address, |document| !definitions_in(document).is_empty())
            }
            Distribution::Chart { chart, values } => chart.render(&resolved.label, values),
            Distribution::Bundled(documents) => Ok(Loaded { documents: documents.clone(), ..Loaded::default() }),
        }
    }

    /// The kinds that the documents of one version define.
    pub(crate) fn read(&self, documents: &[Document], rules: &Rules) -> Input {
        on_large_stacks(|| {
            let mut input = read::definitions(documents);
            for custom in &mut input.custom_kinds {
                varying::loosen(custom, &self.varying);
                let kind = custom.kind().name.kind.clone();
                for embedded in self.embedded.iter().filter(|embedded| embedded.kind == kind) {
                    rules.embed(custom, embedded.type_name, &embedded.path);
                }
            }
            input
        })
    }

    pub(crate) fn build(&self, documents: &[Document], builder: &Builder) -> Result<Output> {
        builder.build(self.read(documents, &builder.rules))
    }

    /// Such as `cert-manager v1.18.2`.
    pub(crate) fn title(&self, resolved: &ResolvedVersion) -> String {
        resolved.version.as_ref().map_or(self.name.clone(), |version| format!("{} {version}", self.name))
    }
}

pub(super) fn definitions_in(document: &Document) -> Vec<Value> {
    let definition = |object: Object| Some(object.value).filter(read::is_definition);
    manifests::objects(document).into_iter().flatten().filter_map(definition).collect()
}
