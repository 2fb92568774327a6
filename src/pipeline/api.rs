//! The library's public face.

use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::built_tree::BuiltTree;
use super::settings::{Settings, load_overlays};
use crate::emit::{Flavor, names};
use crate::error::Error;
use crate::model::gates::FeatureGates;
use crate::model::release::Release;
use crate::source;

/// One run of the converter, as `kubeschema build` makes it. See the [crate's example](crate).
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Build {
    sources: Vec<String>,
    overlays: Vec<PathBuf>,
    skip_rules: Vec<String>,
    feature_gates: Vec<(String, bool)>,
    flavors: Vec<Flavor>,
    kubernetes_version: Option<String>,
}

/// What a build has done.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Summary {
    /// The files written, relative to the output folder.
    pub files: Vec<PathBuf>,
    /// What was left out or guessed.
    pub warnings: Vec<String>,
    /// The CRDs that could not be converted. The others were written.
    pub failures: Vec<Error>,
}

impl Build {
    /// A build of the bundled snapshot, in the two standalone flavours, with the built-in overlays.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, a folder or a URL with specs or CRDs. Sources replace the bundled snapshot.
    pub fn source(mut self, source: impl Into<String>) -> Self {
        self.sources.push(source.into());
        self
    }

    /// Adds an overlay file, or a folder of them.
    pub fn overlay(mut self, path: impl Into<PathBuf>) -> Self {
        self.overlays.push(path.into());
        self
    }

    /// Leaves out the rules whose ids match this glob.
    pub fn skip_rule(mut self, glob: impl Into<String>) -> Self {
        self.skip_rules.push(glob.into());
        self
    }

    /// Gives the rules of a server that has this feature gate on, or off.
    pub fn feature_gate(mut self, name: impl Into<String>, is_on: bool) -> Self {
        self.feature_gates.push((name.into(), is_on));
        self
    }

    /// Adds a flavour. Flavours replace the default two.
    pub fn flavor(mut self, flavor: Flavor) -> Self {
        self.flavors.push(flavor);
        self
    }

    /// Names the release, such as `v1.34.0`, for a spec that does not. With no source, it picks a release of the
    /// bundled snapshot.
    pub fn kubernetes_version(mut self, version: impl Into<String>) -> Self {
        self.kubernetes_version = Some(version.into());
        self
    }

    /// Writes the tree into `out`.
    ///
    /// # Errors
    ///
    /// If a spec or an overlay cannot be read, or `out` cannot be written. An earlier tree then stays whole.
    pub fn write(&self, out: impl AsRef<Path>) -> Result<Summary, Error> {
        let release = self.kubernetes_version.as_deref().map(Release::from_user).transpose()?;
        let overlays = load_overlays(&self.overlays)?;
        let mut feature_gates = FeatureGates::default();
        self.feature_gates.iter().try_for_each(|(name, is_on)| feature_gates.set(name, *is_on))?;
        let builder = Builder::new(Settings {
            feature_gates,
            flavors: self.flavors.clone(),
            overlays,
            skip_rules: self.skip_rules.clone(),
            ..Settings::default()
        })?;
        let mut output = builder.run_sources(&source::parse_all(&self.sources)?, release)?;
        let mut tree = BuiltTree::new(out.as_ref());
        tree.add(&output)?;
        output.warnings.extend(tree.stale_files());
        let all_kinds = tree.write_all_kinds()?.then_some(names::ALL);
        let files = output.files.iter().map(|file| file.path.as_str()).chain(all_kinds).map(PathBuf::from).collect();
        Ok(Summary { files, warnings: output.warnings, failures: output.failures })
    }
}
