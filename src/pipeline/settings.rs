//! Which files a build writes for a cluster, and in what form.

use serde::{Serialize, Serializer};

use crate::digest::Digest;
use crate::emit::Flavor;
use crate::error::{Error, Result};
use crate::lower::SpotChecks;
use crate::overlay::Layers;

#[derive(Clone, Serialize)]
pub(crate) struct Settings {
    /// With none, a release gets the default two.
    #[serde(serialize_with = "by_name")]
    pub flavors: Vec<Flavor>,
    pub all_types: bool,
    pub only: Vec<String>,
    pub descriptions: bool,
    pub pretty: bool,
    pub spot_checks: SpotChecks,
    pub base_url: Option<String>,
    /// Globs of the API groups whose custom kinds get no page on the site.
    pub groups_without_pages: Vec<String>,
    pub flat: Option<Flat>,
}

/// openapi2jsonschema's layout: one folder, one flavour, and a file for each type.
#[derive(Clone, Serialize)]
pub(crate) struct Flat {
    pub is_strict: bool,
    /// Whether names hold the group and the version.
    pub is_expanded: bool,
    /// The address of `_definitions.json`.
    pub prefix: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            flavors: Vec::new(),
            all_types: false,
            only: Vec::new(),
            descriptions: true,
            pretty: false,
            spot_checks: SpotChecks::Default,
            base_url: None,
            groups_without_pages: Vec::new(),
            flat: None,
        }
    }
}

impl Settings {
    /// The digest of everything besides a source that decides the output: every setting, and this binary.
    pub(crate) fn digest(&self, layers: &Layers) -> Result<Digest> {
        let settings = serde_json::to_string(self).map_err(Error::new)?;
        let texts = [env!("CARGO_PKG_VERSION"), env!("KUBESCHEMA_SOURCE_DIGEST"), &settings];
        Ok(Digest::combine(texts.map(Digest::of).into_iter().chain([layers.digest()?])))
    }

    pub(super) fn release_flavors(&self) -> &[Flavor] {
        if self.flavors.is_empty() { &Flavor::DEFAULT } else { &self.flavors }
    }

    /// A custom kind has no definitions to refer into.
    pub(super) fn custom_flavors(&self) -> Vec<Flavor> {
        let others = self
            .flavors
            .iter()
            .copied()
            .filter(|flavor| flavor.is_self_contained() && *flavor != Flavor::StandaloneStrict);
        std::iter::once(Flavor::StandaloneStrict).chain(others).collect()
    }
}

fn by_name<S: Serializer>(flavors: &[Flavor], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(flavors.iter().map(|flavor| flavor.name()))
}
