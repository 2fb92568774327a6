//! `index.json`: what is published, for readers, and what it was made from, for the next run.
//!
//! Users store this file. A change that an older version would misread needs a new [`FORMAT_VERSION`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::paths::{INDEX, PROJECTS, check_path, read_if_present};
use super::sums::Sums;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::inventory::{KindReport, Phase, Rule, RuleCounts};
use crate::model::release::Release;

const FORMAT_VERSION: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Index {
    format_version: u64,
    generator: String,
    pub releases: BTreeMap<Release, ReleaseEntry>,
    /// By folder prefix: `v1.34` or `master`.
    pub aliases: BTreeMap<String, Derived>,
    /// By the source's name in the config.
    pub crds: BTreeMap<String, CrdEntry>,
    /// By the project's name, and then by its version's folder, such as `v1.18.2`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub projects: BTreeMap<String, BTreeMap<String, PinnedEntry>>,
    /// By name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub profiles: BTreeMap<String, ProfileEntry>,
    /// The site's pages for a minor, such as `v1.34`.
    pub pages: BTreeMap<String, Derived>,
    /// What the site makes of several outlines, by what it is about: changes, a project's page, a search index.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub guides: BTreeMap<String, Part>,
    /// The front page and its assets.
    pub site: Option<Part>,
    /// Files that were published once and are no longer made. They stay until `--prune`.
    pub leftovers: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ReleaseEntry {
    pub source: SourceEntry,
    pub flavors: Vec<String>,
    pub kinds: Vec<KindEntry>,
    pub output: Part,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct CrdEntry {
    pub sources: Vec<SourceEntry>,
    /// A project's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub kinds: Vec<KindEntry>,
    /// The files that it defines too, and that another source holds.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub yielded: BTreeSet<String>,
    pub output: Part,
}

/// One version of a project.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PinnedEntry {
    #[serde(flatten)]
    pub pin: Pin,
    pub kinds: usize,
    pub output: Part,
}

/// What a version of a project was when it was first published.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pin {
    pub tag: String,
    /// The tag's commit, or a digest of the CRDs in an asset or a chart.
    pub revision: String,
    /// A digest of where it came from: the repository, the asset's URL, or the chart and its values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Digest>,
}

/// By version, such as `v1.18.2`.
pub(crate) type Pins = BTreeMap<String, Pin>;

/// One cluster's built-in and custom kinds, at one address.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ProfileEntry {
    pub release: Release,
    pub feature_gates: BTreeMap<String, bool>,
    pub pod_security: Option<String>,
    pub policies: Vec<String>,
    /// Such as `cert-manager v1.18.2`.
    pub crds: Vec<String>,
    /// By project.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pins: BTreeMap<String, Pins>,
    pub kinds: usize,
    pub rules: Vec<AddedRule>,
    pub output: Part,
}

/// A rule of a profile's level, policies or overlays.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AddedRule {
    pub id: String,
    /// With `text`, a sentence.
    pub place: String,
    pub text: String,
    /// Why the schemas do not enforce it in full.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<String>,
    /// Where there is a shortfall: whether `check` evaluates all of the rule, if that can be told.
    #[serde(default, rename = "runByCheck", skip_serializing_if = "Option::is_none")]
    pub is_run_by_check: Option<bool>,
    #[serde(default)]
    pub places: Vec<RulePlaces>,
}

/// The kinds that have a rule at the same paths.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RulePlaces {
    pub kinds: BTreeSet<String>,
    pub paths: Vec<String>,
}

impl AddedRule {
    /// `path` is one of those that it applies at.
    pub(crate) fn new(rule: &Rule, path: &str) -> Self {
        let place = path.rsplit('.').next().filter(|name| !name.is_empty()).unwrap_or("The object").to_owned();
        let (id, text) = (rule.id.clone(), rule.message.clone().into());
        Self { id, place, text, shortfall: None, is_run_by_check: None, places: Vec::new() }
    }

    /// Notes that one more kind has it, in this variant.
    pub(crate) fn add_kind(&mut self, kind: &str, rule: &Rule, paths: Vec<String>) {
        let shortfall = match rule.phase {
            Phase::Create => rule.reason.as_deref(),
            Phase::Update => Some("it is about an update, which only check --base sees"),
            Phase::Warning => Some("it only warns, which only check does"),
        };
        if let Some(shortfall) = shortfall.filter(|_| self.shortfall.is_none()) {
            (self.shortfall, self.is_run_by_check) = (Some(shortfall.to_owned()), rule.is_run_by_check);
        }
        match self.places.iter_mut().find(|places| places.paths == paths) {
            Some(places) => places.kinds.extend([kind.to_owned()]),
            None => self.places.push(RulePlaces { kinds: [kind.to_owned()].into(), paths }),
        }
    }
}

impl From<&KindReport> for KindEntry {
    fn from(report @ KindReport { kind, root, .. }: &KindReport) -> Self {
        let plain_plural = format!("{}s", root.kind.to_lowercase());
        Self {
            group: kind.name.group.clone(),
            version: kind.name.version.clone(),
            kind: root.kind.clone(),
            file: root.file.clone(),
            list: report.is_list(),
            pageless: false,
            names: kind.short_names.iter().chain(&kind.plural).filter(|name| **name != plain_plural).cloned().collect(),
            deprecated: report.deprecated.is_some() || root.slot.called_deprecated.is_some(),
            off_by_default: root.off_by_default.is_some(),
            rules: report.rule_counts(),
        }
    }
}

impl KindEntry {
    pub(crate) fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { format!("{}/{}", self.group, self.version) }
    }
}

/// Files made from one published release.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Derived {
    pub release: Release,
    pub output: Part,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SourceEntry {
    /// `None` for a release from upstream.
    pub location: Option<String>,
    pub sha256: Digest,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KindEntry {
    pub group: String,
    pub version: String,
    pub kind: String,
    /// The schema's path inside a flavour's folder.
    pub file: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub list: bool,
    /// The site links to its schema, in place of a page.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pageless: bool,
    /// A CRD's short names, and its plural unless that only adds an s.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    #[serde(default, rename = "offByDefault", skip_serializing_if = "std::ops::Not::not")]
    pub off_by_default: bool,
    pub rules: RuleCounts,
}

/// Files that are made together: all in `folders`, and those in `files`.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Part {
    /// The digest of all that they were made from. `None` makes the next run build them again.
    pub inputs: Option<Digest>,
    /// The digest of their lines in `SHA256SUMS`.
    pub sha256: Digest,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub folders: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub files: BTreeSet<String>,
}

impl Index {
    /// `None` if the tree has no index.
    pub(crate) fn read(root: &Path) -> Result<Option<Self>> {
        let path = root.join(INDEX);
        let index = read_if_present(&path)?.map(|bytes| Self::parse(&bytes));
        index.transpose().map_err(|error| error.in_file(path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Header {
            format_version: u64,
        }
        let damaged = |cause: String| {
            Error::new(format!(
                "is damaged, or was not written by kubeschema: {cause}. Restore it, or move it away and publish \
                 will make a new one from the configured sources without deleting any schema"
            ))
        };
        let Header { format_version } = serde_json::from_slice(bytes).map_err(|cause| damaged(cause.to_string()))?;
        if format_version > FORMAT_VERSION {
            return Err(Error::new(format!(
                "has format {format_version}, but this kubeschema reads only up to {FORMAT_VERSION}; upgrade kubeschema"
            )));
        }
        let index: Self = serde_json::from_slice(bytes).map_err(|cause| damaged(cause.to_string()))?;
        index.check_paths().map_err(damaged)?;
        Ok(index)
    }

    fn check_paths(&self) -> std::result::Result<(), String> {
        let files = self.parts().flat_map(|(_, part)| &part.files).chain(&self.leftovers).cloned();
        let folders = self.parts().flat_map(|(_, part)| &part.folders).map(|folder| format!("{folder}/*"));
        // A kind's file becomes a link on the site.
        let kinds =
            self.releases.values().map(|entry| &entry.kinds).chain(self.crds.values().map(|entry| &entry.kinds));
        let pages = kinds.flatten().map(|kind| format!("site/{}", kind.file));
        let names = self.aliases.keys().chain(self.pages.keys()).map(|name| format!("{name}/*"));
        let pins = self.pinned().map(|(name, version, _)| format!("{PROJECTS}/{name}/{version}"));
        files.chain(folders).chain(pages).chain(names).chain(pins).try_for_each(|path| check_path(&path))
    }

    /// The bytes to store, in this version's format.
    pub(crate) fn text(&mut self) -> Result<String> {
        self.format_version = FORMAT_VERSION;
        self.generator = concat!("kubeschema ", env!("CARGO_PKG_VERSION")).to_owned();
        Ok(serde_json::to_string_pretty(self).map_err(Error::new)? + "\n")
    }

    /// Every part, with its name for messages.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (String, &Part)> {
        let releases = self.releases.iter().map(|(release, entry)| (release.to_string(), &entry.output));
        let aliases = self.aliases.iter().map(|(name, alias)| (format!("alias {name}"), &alias.output));
        let crds = self.crds.iter().map(|(name, entry)| (crds_name(name), &entry.output));
        let pages = self.pages.iter().map(|(name, pages)| (format!("pages of {name}"), &pages.output));
        let pinned = self.pinned().map(|(name, version, entry)| (format!("{name} {version}"), &entry.output));
        let site = self.site.iter().map(|part| ("site".to_owned(), part));
        let profiles = self.profiles.iter().map(|(name, entry)| (profile_name(name), &entry.output));
        let guides = self.guides.iter().map(|(name, part)| (name.clone(), part));
        releases.chain(aliases).chain(crds).chain(pinned).chain(profiles).chain(pages).chain(guides).chain(site)
    }

    /// Each with its project's name and its version.
    pub(crate) fn pinned(&self) -> impl Iterator<Item = (&str, &str, &PinnedEntry)> {
        let projects = self.projects.iter();
        projects.flat_map(|(name, all)| all.iter().map(move |(version, entry)| (&**name, &**version, entry)))
    }

    /// Every published version of a project, whether it has a folder of its own or only a profile holds it.
    pub(crate) fn pins_of(&self, project: &str) -> Pins {
        let of_profiles = self.profiles.values().filter_map(|profile| profile.pins.get(project));
        let mut pins: Pins = of_profiles.flat_map(Pins::clone).collect();
        for (version, entry) in self.projects.get(project).into_iter().flatten() {
            pins.insert(version.clone(), entry.pin.clone());
        }
        pins
    }

    /// The newest patch of each minor, oldest first, by the name of its alias.
    pub(crate) fn newest_patches(&self) -> Vec<(String, Release)> {
        let newest: BTreeMap<_, _> = self.releases.keys().map(|release| (release.minor, *release)).collect();
        newest.into_iter().map(|(minor, release)| (format!("v{minor}"), release)).collect()
    }
}

impl Part {
    /// The lines of `sums` that are this part's.
    pub(crate) fn select(&self, sums: &Sums, leftovers: &BTreeSet<String>) -> Sums {
        let in_folders = self.folders.iter().flat_map(|folder| sums.in_folder(folder));
        let named = self.files.iter().filter_map(|path| sums.files.get_key_value(path));
        let files = in_folders.filter(|(path, _)| !leftovers.contains(*path)).chain(named);
        Sums { files: files.map(|(path, digest)| (path.clone(), *digest)).collect() }
    }
}

/// What messages call a source of CRDs.
pub(crate) fn crds_name(source: &str) -> String {
    format!("CRDs {source}")
}

pub(crate) fn profile_name(profile: &str) -> String {
    format!("profile {profile}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORED: &str = include_str!("../../tests/fixtures/publish/format-1/index.json");

    fn error(text: &str) -> String {
        Index::parse(text.as_bytes()).err().unwrap().to_string()
    }

    #[test]
    fn format_1_reads_back_without_loss() {
        let index = Index::parse(STORED.as_bytes()).unwrap();
        assert_eq!(serde_json::to_string_pretty(&index).unwrap() + "\n", STORED);
    }

    #[test]
    fn a_newer_format_asks_for_an_upgrade_whatever_its_shape() {
        assert!(error(r#"{"releases": 7, "formatVersion": 2}"#).contains("upgrade kubeschema"));
    }

    #[test]
    fn damage_is_named() {
        assert!(error(&STORED[..STORED.len() / 2]).contains("at line"));
        assert!(error("{}").contains("formatVersion"));
        assert!(error(&STORED.replace("\"crds/", "\"../")).contains("not a path that publish writes"));
        assert!(error(&STORED.replace("\"master-standalone-strict\"", "\".git\"")).contains(".git"));
    }
}
