//! Reads `kubeschema.yaml`, the config file that says what to publish.

pub(super) mod profile;
mod release_range;
pub(super) mod sources;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;

use self::profile::{Profile, WrittenProfile};
use self::release_range::ReleaseRange;
use self::sources::{CrdSource, KnownProject, LocalName, NamedSource, WrittenCrds, crd_sources};
use crate::check::config::{CheckConfig, CheckSection};
use crate::emit::Flavor;
use crate::error::{Error, Result};
use crate::lower::SpotChecks;
use crate::model::gates::FeatureGates;
use crate::overlay::Layers;
use crate::pipeline::Settings;
use crate::read::config_values::{Many, Name, Scalar};
use crate::read::yaml::{self, Dialect};
use crate::source::{self, Source};
use crate::store::index::Index;
use crate::suggest::hint;
use crate::wildcard::Wildcard;

pub(crate) struct Config {
    pub(super) file: PathBuf,
    pub(super) out: PathBuf,
    pub(super) releases: Vec<ReleaseRange>,
    pub(super) specs: Vec<NamedSource>,
    /// With the catalog's projects.
    pub(super) crds: BTreeMap<String, CrdSource>,
    pub(super) layers: Layers,
    pub(super) settings: Settings,
    pub(super) groups_without_pages: Wildcard,
    pub(super) profiles: BTreeMap<String, Profile>,
}

/// The file as it is written. A key with no value is the same as no key.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Written {
    out: Option<Scalar<LocalName>>,
    base_url: Option<Scalar<BaseUrl>>,
    releases: Option<Vec<Scalar<ReleaseRange>>>,
    specs: Option<Vec<Scalar<NamedSource>>>,
    crds: Option<BTreeMap<Scalar<LocalName>, WrittenCrds>>,
    catalog: Option<Many<Scalar<KnownProject>>>,
    pinned_minors: Option<NonZeroUsize>,
    overlays: Option<Vec<Scalar<Name>>>,
    skip_rules: Option<Vec<Scalar<Name>>>,
    feature_gates: Option<FeatureGates>,
    profiles: Option<BTreeMap<Scalar<Name>, WrittenProfile>>,
    groups_without_pages: Option<Vec<Scalar<Name>>>,
    flavors: Option<Vec<Scalar<Flavors>>>,
    all_types: Option<bool>,
    descriptions: Option<bool>,
    pretty: Option<bool>,
    spot_checks: Option<SpotChecks>,
    check: Option<CheckSection>,
}

impl Written {
    fn parse(text: &str) -> Result<Self> {
        yaml::from_str(text, Dialect::Strict).map(Option::unwrap_or_default)
    }
}

fn text_of(file: &Path) -> Result<String> {
    if !file.is_file() {
        return Err(Error::new("no such config file; `kubeschema publish --help` shows one to start from"));
    }
    // An empty file has every default.
    let is_empty = file.metadata().is_ok_and(|about| about.len() == 0);
    Ok(if is_empty {
        String::new()
    } else {
        source::load_path(file)?.whole()?.pop().map(|one| one.text).unwrap_or_default()
    })
}

impl Config {
    pub(crate) fn read(file: &Path) -> Result<Self> {
        text_of(file).and_then(|text| Self::parse(&text, file)).map_err(|error| error.in_file(file.display()))
    }

    /// For `check` and `render`, which need no more of the rest than that it is well formed.
    pub(crate) fn read_check(file: PathBuf) -> Result<CheckConfig> {
        let written =
            text_of(&file).and_then(|text| Written::parse(&text)).map_err(|error| error.in_file(file.display()))?;
        Ok(CheckConfig { file, section: written.check.unwrap_or_default() })
    }

    fn parse(text: &str, file: &Path) -> Result<Self> {
        let written = Written::parse(text)?;
        let folder = file.parent().unwrap_or(Path::new(""));
        let mut flavors: Vec<Flavor> = values(written.flavors).flat_map(|Flavors(flavors)| flavors).collect();
        flavors.sort_unstable();
        flavors.dedup();
        let base_url = written.base_url.map(|Scalar(BaseUrl(url))| url);
        if flavors.contains(&Flavor::Remote) && base_url.is_none() {
            return Err(
                Error::new("the flavour `remote` refers to its definitions by URL, so set `baseUrl`").at("flavors")
            );
        }
        let defaults = Settings::default();
        let crds = crd_sources(written.catalog, written.crds, written.pinned_minors, folder)?;
        let groups_without_pages: Vec<String> = values(written.groups_without_pages).map(|Name(glob)| glob).collect();
        let mut config = Self {
            groups_without_pages: Wildcard::any_of(&groups_without_pages),
            profiles: BTreeMap::new(),
            file: file.to_owned(),
            out: folder.join(written.out.map_or("out".to_owned(), |Scalar(LocalName(out))| out)),
            releases: values(written.releases).collect(),
            specs: values(written.specs).map(|spec| spec.relative_to(folder)).collect(),
            crds,
            layers: Layers {
                users: values(written.overlays).map(|Name(path)| Source::Path(folder.join(path))).collect(),
                skip_rules: values(written.skip_rules).map(|Name(glob)| glob).collect(),
                feature_gates: written.feature_gates.unwrap_or_default(),
                ..Layers::builtin()
            },
            settings: Settings {
                flavors,
                base_url,
                groups_without_pages,
                all_types: written.all_types.unwrap_or(defaults.all_types),
                descriptions: written.descriptions.unwrap_or(defaults.descriptions),
                pretty: written.pretty.unwrap_or(defaults.pretty),
                spot_checks: written.spot_checks.unwrap_or(defaults.spot_checks),
                ..defaults
            },
        };
        for (Scalar(Name(name)), profile) in written.profiles.unwrap_or_default() {
            let profile =
                profile.into_profile(&name, &config, folder).map_err(|error| error.at(format!("profiles: {name}")))?;
            config.profiles.insert(name, profile);
        }
        Ok(config)
    }

    /// The profile, with the pins of the published tree if that is at hand, so that its verdict is the tree's.
    pub(crate) fn into_profile(mut self, name: &str) -> Result<Profile> {
        let Some(mut profile) = self.profiles.remove(name) else {
            let hint = hint(name, self.profiles.keys().map(String::as_str));
            return Err(Error::new(format!("has no profile `{name}`{hint}")).in_file(self.file.display()));
        };
        if !profile.cluster.projects.is_empty()
            && let Some(index) = Index::read(&self.out)?
        {
            for (project, _) in &mut profile.cluster.projects {
                project.pins = index.pins_of(&project.name);
            }
        }
        Ok(profile)
    }

    pub(super) fn names_no_source(&self) -> bool {
        self.releases.is_empty() && self.specs.is_empty() && self.crds.is_empty() && self.profiles.is_empty()
    }
}

fn values<T>(list: Option<Vec<Scalar<T>>>) -> impl Iterator<Item = T> {
    list.into_iter().flatten().map(|Scalar(value)| value)
}

struct BaseUrl(String);

impl FromStr for BaseUrl {
    type Err = String;

    /// The URL goes into references and into commands that people copy, so it holds nothing that they would read.
    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let url = text.trim().trim_end_matches('/');
        let has_scheme = ["https://", "http://", "file://"].iter().any(|scheme| url.starts_with(scheme));
        if has_scheme && url.chars().all(|c| c.is_ascii_alphanumeric() || "-._~:/%+[]".contains(c)) {
            return Ok(Self(url.to_owned()));
        }
        Err("baseUrl must be like https://schemas.example.com/path, with no user, query, space or quote".to_owned())
    }
}

/// One flavour, or `all`.
struct Flavors(Vec<Flavor>);

impl FromStr for Flavors {
    type Err = <Flavor as FromStr>::Err;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        Ok(Self(if text == "all" { Flavor::ALL.to_vec() } else { vec![text.parse()?] }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Config> {
        Config::parse(text, Path::new("repo/kubeschema.yaml"))
    }

    fn error(text: &str) -> String {
        parse(text).err().unwrap().to_string()
    }

    #[test]
    fn every_key_is_optional() {
        for text in ["", "# nothing yet\n", "{}", "releases:\ncrds:\nout:\n"] {
            let config = parse(text).unwrap();
            assert!(config.names_no_source() && config.settings.descriptions, "{text}");
            assert_eq!(config.out, Path::new("repo/out"));
        }
    }

    #[test]
    fn this_repository_has_a_valid_config() {
        assert!(!parse(include_str!("../../../kubeschema.yaml")).unwrap().names_no_source());
    }

    #[test]
    fn an_unquoted_minor_keeps_its_zero() {
        let config = parse("releases:\n  - 1.30\n  - 1.3\n").unwrap();
        assert_eq!(config.releases.iter().map(ToString::to_string).collect::<Vec<_>>(), ["1.30", "1.3"]);
    }

    #[test]
    fn options_reach_the_engine() {
        let text = "{flavors: [all, local], baseUrl: 'https://a.example/b/', allTypes: true, descriptions: false, pretty: true}";
        let settings = parse(text).unwrap().settings;
        assert_eq!(settings.flavors, Flavor::ALL);
        assert_eq!(settings.base_url.as_deref(), Some("https://a.example/b"));
        assert!(settings.all_types && settings.pretty && !settings.descriptions);
    }

    #[test]
    fn mistakes_are_placed_and_explained() {
        for (text, expected) in [
            ("out: a\nflavours: [local]", ["line 2", "`flavors`"]),
            ("baseURL: https://a.example", ["line 1", "`baseUrl`"]),
            ("releases:\n- 1.34\n- 1.x", ["line 3", "`1.x` is not a release"]),
            ("releases:\n- >=1.28", ["line 2", "quotes"]),
            ("out:\u{a0}a", ["line 1", "no-break space"]),
            ("releases: [>=1.28]", ["line 1", "quotes"]),
            ("out: a\nreleases: 1.30", ["line 2", "list"]),
            ("flavors: [strict]", ["line 1", "standalone-strict"]),
            ("out: a\nspotChecks: false", ["line 2", "none"]),
            ("flavors: [remote]", ["flavors", "baseUrl"]),
            ("baseUrl: https://a.example/'; id", ["line 1", "quote"]),
            ("specs: ['-']", ["line 1", "standard input"]),
        ] {
            assert!(expected.iter().all(|part| error(text).contains(part)), "{text}: {}", error(text));
        }
    }

    #[test]
    fn public_names_hold_no_machine_path_and_no_secret() {
        for (written, public) in [
            ("./specs/v1.34.0/", "specs/v1.34.0"),
            ("/home/me/specs/v1.34.0/swagger.json", "v1.34.0/swagger.json"),
            ("/home/me/widgets", "widgets"),
            ("https://me:secret@a.example/crds@2.yaml?token=secret", "https://a.example/crds@2.yaml"),
        ] {
            assert_eq!(written.parse::<NamedSource>().unwrap().public, public);
        }
    }
}
