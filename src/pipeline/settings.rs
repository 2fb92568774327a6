//! What decides the output of a build, besides its sources.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::digest::Digest;
use crate::emit::Flavor;
use crate::error::{Error, Result};
use crate::model::gates::FeatureGates;
use crate::overlay::pod_security::Level;
use crate::overlay::{Layers, builtin};
use crate::source::{Document, load_path};

#[derive(Clone, Serialize)]
pub(crate) struct Settings {
    /// With none, a release gets the default two.
    #[serde(serialize_with = "by_name")]
    pub flavors: Vec<Flavor>,
    pub all_types: bool,
    pub only: Vec<String>,
    pub descriptions: bool,
    pub pretty: bool,
    pub base_url: Option<String>,
    /// Globs of the API groups whose custom kinds get no page on the site.
    pub groups_without_pages: Vec<String>,
    #[serde(serialize_with = "by_content")]
    pub overlays: Vec<Document>,
    pub pod_security: Option<Level>,
    #[serde(serialize_with = "by_content")]
    pub policies: Vec<Document>,
    pub skip_rules: Vec<String>,
    pub feature_gates: FeatureGates,
    pub builtin_overlays: bool,
    pub flat: Option<Flat>,
    /// For `check`: an output holds the models as they were read, and no files.
    #[serde(skip)]
    pub models_only: bool,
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
            base_url: None,
            groups_without_pages: Vec::new(),
            overlays: Vec::new(),
            pod_security: None,
            policies: Vec::new(),
            skip_rules: Vec::new(),
            feature_gates: FeatureGates::default(),
            builtin_overlays: true,
            flat: None,
            models_only: false,
        }
    }
}

impl Settings {
    /// The digest of everything besides a source that decides the output: every setting, and this binary.
    pub(crate) fn digest(&self) -> Result<Digest> {
        let settings = serde_json::to_string(self).map_err(Error::new)?;
        let own = [env!("CARGO_PKG_VERSION"), env!("KUBESCHEMA_SOURCE_DIGEST")];
        let builtin = builtin::files()?;
        let texts = own.into_iter().chain(builtin.iter().map(|(_, text)| &**text)).chain([settings.as_str()]);
        Ok(Digest::combine(texts.map(Digest::of)))
    }

    pub(crate) fn layers(&self) -> Layers<'_> {
        Layers {
            has_builtin: self.builtin_overlays,
            pod_security: self.pod_security,
            policies: &self.policies,
            users: &self.overlays,
            skip_rules: &self.skip_rules,
        }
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

fn by_content<S: Serializer>(documents: &[Document], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    Document::digest_of(documents).serialize(serializer)
}

/// An unreadable file is an error: schemas without some of their rules must not replace those with them.
pub(crate) fn load_overlays(paths: &[PathBuf]) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for path in paths {
        documents.extend(load_path(path)?.whole()?);
    }
    Ok(documents)
}
