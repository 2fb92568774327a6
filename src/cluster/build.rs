//! The library's way to build a tree of schemas.

use std::path::{Path, PathBuf};

use super::Cluster;
use super::gather::{self, OwnSources};
use crate::emit::Flavor;
use crate::error::Error;
use crate::pipeline::{Builder, BuiltTree, Settings};

/// One run of the converter, as `kubeschema build` makes it. See the [crate's example](crate).
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Build {
    cluster: Cluster,
    flavors: Vec<Flavor>,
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

    /// A build for this cluster.
    pub fn of(cluster: Cluster) -> Self {
        Self { cluster, flavors: Vec::new() }
    }

    /// Adds a file, a folder or a URL with specs or CRDs. Sources replace the bundled snapshot.
    pub fn source(self, source: impl Into<String>) -> Self {
        Self { cluster: self.cluster.source(source), ..self }
    }

    /// Adds an overlay file, or a folder of them.
    pub fn overlay(self, path: impl Into<PathBuf>) -> Self {
        Self { cluster: self.cluster.overlay(path), ..self }
    }

    /// Leaves out the rules whose ids match this glob.
    pub fn skip_rule(self, glob: impl Into<String>) -> Self {
        Self { cluster: self.cluster.skip_rule(glob), ..self }
    }

    /// Gives the rules of a server that has this feature gate on, or off.
    pub fn feature_gate(self, name: impl Into<String>, is_on: bool) -> Self {
        Self { cluster: self.cluster.feature_gate(name, is_on), ..self }
    }

    /// Adds a flavour. Flavours replace the default two.
    pub fn flavor(mut self, flavor: Flavor) -> Self {
        self.flavors.push(flavor);
        self
    }

    /// Names the release, such as `v1.34.0`, for a spec that does not. With no source, it picks a release of the
    /// bundled snapshot.
    pub fn kubernetes_version(self, version: impl Into<String>) -> Self {
        Self { cluster: self.cluster.kubernetes_version(version), ..self }
    }

    /// Writes the tree into `out`.
    ///
    /// # Errors
    ///
    /// If a spec or an overlay cannot be read, or `out` cannot be written. An earlier tree then stays whole.
    pub fn write(&self, out: impl AsRef<Path>) -> Result<Summary, Error> {
        let settings = Settings { flavors: self.flavors.clone(), ..Settings::default() };
        let builder = Builder::new(&self.cluster.unless_mistaken()?.layers, settings)?;
        let (mut tree, mut files, mut warnings) = (BuiltTree::new(out.as_ref()), Vec::new(), Vec::new());
        let gathered =
            gather::build(&self.cluster, OwnSources::read(&self.cluster, false)?, &[], &builder, &mut |mut output| {
                files.extend(output.files.iter().map(|file| PathBuf::from(&file.path)));
                warnings.append(&mut output.warnings);
                tree.add(&output)
            })?;
        warnings.extend(tree.stale_files());
        files.extend(tree.write_all_kinds()?.into_iter().map(PathBuf::from));
        Ok(Summary { files, warnings, failures: gathered.failures })
    }
}
