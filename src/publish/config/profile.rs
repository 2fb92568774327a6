//! Reads an entry of `profiles` in `kubeschema.yaml`, which describes one cluster: its release, policies and CRDs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::sources::{CrdSource, NamedSource};
use crate::catalog::builtin;
use crate::catalog::entry::texts;
use crate::catalog::gather::Order;
use crate::catalog::project::Project;
use crate::catalog::version::{ProjectChoice, VersionChoice};
use crate::error::{Error, Result};
use crate::model::gates::FeatureGates;
use crate::model::is_safe_file_name;
use crate::model::release::{Minor, Release, parse_version};
use crate::overlay::pod_security::Level;
use crate::pipeline::{Settings, load_overlays};
use crate::read::config_values::{Many, Name, Scalar};
use crate::read::snapshot;
use crate::source::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct WrittenProfile {
    release: Scalar<Name>,
    feature_gates: Option<FeatureGates>,
    pod_security: Option<Level>,
    policies: Option<Many<Scalar<Name>>>,
    overlays: Option<Many<Scalar<Name>>>,
    skip_rules: Option<Many<Scalar<Name>>>,
    crds: Option<Many<Scalar<ProjectChoice>>>,
}

pub(crate) struct Profile {
    minor: Minor,
    patch: Option<u32>,
    /// The config's own, and then the profile's. Their files are not read yet.
    settings: Settings,
    overlays: Vec<PathBuf>,
    policies: Vec<PathBuf>,
    /// Each with its name in the config.
    pub(crate) listed: Vec<(String, Vec<NamedSource>)>,
    pub(crate) projects: Vec<(Project, VersionChoice)>,
}

/// What the config says outside its profiles.
pub(crate) struct Common<'c> {
    pub folder: &'c Path,
    pub settings: &'c Settings,
    pub overlays: &'c [PathBuf],
    pub crds: &'c BTreeMap<String, CrdSource>,
}

impl WrittenProfile {
    pub(crate) fn into_profile(self, name: &str, common: &Common) -> Result<Profile> {
        if !is_safe_file_name(name) {
            return Err(Error::new("a profile's name is a folder's: use letters, digits, and inner dashes and dots"));
        }
        let Scalar(Name(release)) = self.release;
        Release::from_user(&release)?;
        let (minor, patch) = parse_version(&release).ok_or_else(|| Error::new("`release` is like 1.34, or 1.34.3"))?;
        let paths = |written| texts(written).into_iter().map(|path| common.folder.join(path));
        let mut settings = Settings { pod_security: self.pod_security, ..common.settings.clone() };
        settings.feature_gates = settings.feature_gates.overridden_by(self.feature_gates.unwrap_or_default());
        settings.skip_rules.extend(texts(self.skip_rules));
        let mut profile = Profile {
            minor,
            patch,
            settings,
            overlays: common.overlays.iter().cloned().chain(paths(self.overlays)).collect(),
            policies: paths(self.policies).collect(),
            listed: Vec::new(),
            projects: Vec::new(),
        };
        for Scalar(choice) in self.crds.unwrap_or_default().0 {
            profile.add(choice, common.crds)?;
        }
        Ok(profile)
    }
}

impl Profile {
    /// A name under the config's `crds` takes the place of the catalog's.
    fn add(&mut self, ProjectChoice { name, version }: ProjectChoice, own: &BTreeMap<String, CrdSource>) -> Result<()> {
        let projects = match own.get(&name) {
            Some(CrdSource::Listed(_)) if version.is_some() => {
                return Err(Error::new(format!("`{name}` is a list of files, so it has no versions")));
            }
            Some(CrdSource::Listed(sources)) => {
                self.listed.push((name, sources.clone()));
                return Ok(());
            }
            Some(CrdSource::Project(project, _)) => vec![(**project).clone()],
            None => builtin::find(&name)?,
        };
        for project in projects {
            if self.projects.iter().any(|(known, _)| known.name == project.name) {
                return Err(Error::new(format!(
                    "`{}` is named twice, but a cluster has one version of it",
                    project.name
                )));
            }
            let choice = version.clone().or(project.version.clone()).unwrap_or(VersionChoice::NEWEST);
            self.projects.push((project, choice));
        }
        Ok(())
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            overlays: load_overlays(&self.overlays)?,
            policies: load_overlays(&self.policies)?,
            ..self.settings.clone()
        })
    }

    /// `specs` are those at hand, which have descriptions. Failing them it takes the snapshot, and failing that upstream.
    pub(crate) fn order<'s>(&self, specs: impl DoubleEndedIterator<Item = (Release, &'s Source)>) -> Order {
        let own = Release { minor: self.minor, patch: self.patch.unwrap_or(0) };
        let fits =
            |release: &Release| release.minor == self.minor && self.patch.is_none_or(|patch| patch == release.patch);
        let (release, spec) = match specs.rev().find(|(release, _)| fits(release)) {
            Some((release, spec)) => (release, Some(spec.clone())),
            None => (own, (!snapshot::has(self.minor)).then(|| NamedSource::upstream(own).source)),
        };
        let listed = self.listed.iter().flat_map(|(_, sources)| sources).map(|listed| listed.source.clone());
        Order {
            sources: spec.into_iter().chain(listed).collect(),
            release: Some(release),
            needs_release: true,
            projects: self.projects.clone(),
            manifests: Vec::new(),
        }
    }
}
