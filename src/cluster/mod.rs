//! The one description of a cluster, which the command line, a profile and the library all fill in.
//!
//! [`gather`] then reads the kinds that it serves, for the schema builder or for the validator.

mod build;
pub(crate) mod gather;
pub(crate) mod needs;
mod precedence;

use std::fmt;
use std::path::PathBuf;

pub use self::build::{Build, Summary};
use crate::catalog::builtin;
use crate::catalog::project::Project;
use crate::catalog::version::VersionChoice;
use crate::error::{Error, Result};
use crate::model::release::Release;
use crate::overlay::Layers;
use crate::source::Source;

/// What a cluster serves and enforces: its release, its CRDs, its feature gates and its policies.
///
/// Nothing is read until a [`Build`] or a [`Validator`](crate::Validator) is made of it. That is also when a mistake,
/// such as an unknown feature gate, is reported.
#[derive(Clone)]
#[must_use]
pub struct Cluster {
    /// Specs and CRDs. With none, the bundled snapshot is taken.
    pub(crate) sources: Vec<Source>,
    pub(crate) release: Option<Release>,
    /// Whether the snapshot is also taken if the sources have only CRDs.
    pub(crate) needs_release: bool,
    pub(crate) projects: Vec<(Project, VersionChoice)>,
    pub(crate) layers: Layers,
    first_mistake: Option<Error>,
}

impl Cluster {
    /// A default API server of the newest bundled release.
    pub fn new() -> Self {
        Self::with_layers(Layers::builtin())
    }

    /// With the kinds that need no download: those of kustomize, and of Kubernetes' configuration files.
    pub(crate) fn with_bundled_projects(mut self) -> Result<Self> {
        self.projects.extend(builtin::bundled()?.into_iter().map(|project| (project, VersionChoice::NEWEST)));
        Ok(self)
    }

    /// Names the release, such as `1.34`, for a spec that does not. With no spec, it picks a bundled release.
    pub fn kubernetes_version(self, version: impl Into<String>) -> Self {
        self.with(Release::from_user(&version.into()), |cluster, release| cluster.release = Some(release))
    }

    /// Adds a file, a folder or a URL with specs or CRDs.
    pub fn source(self, source: impl Into<String>) -> Self {
        self.with(source.into().parse(), |cluster, source| cluster.sources.push(source))
    }

    /// Turns a feature gate on, or off.
    pub fn feature_gate(mut self, name: impl Into<String>, is_on: bool) -> Self {
        let outcome = self.layers.feature_gates.set(&name.into(), is_on);
        self.with(outcome, |_, ()| {})
    }

    /// Holds Pods and pod templates to a level of the Pod Security Standards: `baseline` or `restricted`.
    pub fn pod_security(self, level: &str) -> Self {
        let level =
            serde_json::from_value(level.into()).map_err(|error| Error::new(error).at("the Pod Security level"));
        self.with(level, |cluster, level| cluster.layers.pod_security = Some(level))
    }

    /// Adds a file or a folder of ValidatingAdmissionPolicies, with their bindings and parameters.
    pub fn policy(mut self, path: impl Into<PathBuf>) -> Self {
        self.layers.policies.push(Source::Path(path.into()));
        self
    }

    /// Adds an overlay file, or a folder of them.
    pub fn overlay(mut self, path: impl Into<PathBuf>) -> Self {
        self.layers.users.push(Source::Path(path.into()));
        self
    }

    /// Leaves out the rules whose ids match this glob.
    pub fn skip_rule(mut self, glob: impl Into<String>) -> Self {
        self.layers.skip_rules.push(glob.into());
        self
    }

    fn with<T>(mut self, parsed: Result<T>, set: impl FnOnce(&mut Self, T)) -> Self {
        match parsed {
            Ok(value) => set(&mut self, value),
            Err(mistake) => _ = self.first_mistake.get_or_insert(mistake),
        }
        self
    }

    pub(crate) fn with_layers(layers: Layers) -> Self {
        Self {
            sources: Vec::new(),
            release: None,
            needs_release: false,
            projects: Vec::new(),
            layers,
            first_mistake: None,
        }
    }

    pub(crate) fn unless_mistaken(&self) -> Result<&Self> {
        self.first_mistake.clone().map_or(Ok(self), Err)
    }

    /// Whether its kinds are read from a running API server.
    pub(crate) fn is_live(&self) -> bool {
        self.sources.iter().any(|source| matches!(source, Source::Cluster { .. }))
    }
}

impl Default for Cluster {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Cluster")
            .field("release", &self.release)
            .field("sources", &self.sources)
            .finish_non_exhaustive()
    }
}
