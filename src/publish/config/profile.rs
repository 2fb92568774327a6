//! Reads an entry of `profiles` in `kubeschema.yaml`, which describes one cluster: its release, policies and CRDs.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::Config;
use super::sources::{CrdSource, NamedSource};
use crate::catalog::builtin;
use crate::catalog::entry::texts;
use crate::catalog::version::{ProjectChoice, VersionChoice};
use crate::cluster::Cluster;
use crate::error::{Error, Result};
use crate::model::gates::FeatureGates;
use crate::model::is_safe_file_name;
use crate::model::release::{Minor, Release, parse_version};
use crate::overlay::Layers;
use crate::overlay::pod_security::Level;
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
    /// With the config's own overlays and gates, and still without the spec of its release.
    pub(super) cluster: Cluster,
    /// The names of its lists of files under the config's `crds`.
    pub(crate) listed: Vec<String>,
}

impl WrittenProfile {
    pub(super) fn into_profile(self, name: &str, config: &Config, folder: &Path) -> Result<Profile> {
        if !is_safe_file_name(name) {
            return Err(Error::new("a profile's name is a folder's: use letters, digits, and inner dashes and dots"));
        }
        let Scalar(Name(release)) = self.release;
        Release::from_user(&release)?;
        let (minor, patch) = parse_version(&release).ok_or_else(|| Error::new("`release` is like 1.34, or 1.34.3"))?;
        let paths = |written| texts(written).into_iter().map(|path| Source::Path(folder.join(path)));
        let mut layers = Layers {
            pod_security: self.pod_security,
            policies: paths(self.policies).collect(),
            ..config.layers.clone()
        };
        layers.feature_gates = layers.feature_gates.overridden_by(self.feature_gates.unwrap_or_default());
        layers.users.extend(paths(self.overlays));
        layers.skip_rules.extend(texts(self.skip_rules));
        let mut profile = Profile { minor, patch, cluster: Cluster::with_layers(layers), listed: Vec::new() };
        for Scalar(choice) in self.crds.unwrap_or_default().0 {
            profile.add(choice, &config.crds)?;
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
                self.listed.push(name);
                self.cluster.sources.extend(sources.iter().map(|listed| listed.source.clone()));
                return Ok(());
            }
            Some(CrdSource::Project(project, _)) => vec![(**project).clone()],
            None => builtin::find(&name)?,
        };
        for project in projects {
            if self.cluster.projects.iter().any(|(known, _)| known.name == project.name) {
                return Err(Error::new(format!(
                    "`{}` is named twice, but a cluster has one version of it",
                    project.name
                )));
            }
            let choice = version.clone().or(project.version.clone()).unwrap_or(VersionChoice::NEWEST);
            self.cluster.projects.push((project, choice));
        }
        Ok(())
    }

    /// `specs` are those at hand, which have descriptions. Failing them it takes the snapshot, and failing that upstream.
    pub(crate) fn cluster<'s>(&self, specs: impl DoubleEndedIterator<Item = (Release, &'s Source)>) -> Cluster {
        let own = Release { minor: self.minor, patch: self.patch.unwrap_or(0) };
        let fits =
            |release: &Release| release.minor == self.minor && self.patch.is_none_or(|patch| patch == release.patch);
        let (release, spec) = match specs.rev().find(|(release, _)| fits(release)) {
            Some((release, spec)) => (release, Some(spec.clone())),
            None => (own, (!snapshot::has(self.minor)).then(|| NamedSource::upstream(own).source)),
        };
        let mut cluster = self.cluster.clone();
        cluster.sources.splice(..0, spec);
        (cluster.release, cluster.needs_release) = (Some(release), true);
        cluster
    }
}
