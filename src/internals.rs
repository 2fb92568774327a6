//! What `xtask` shares with the library, so that each convention has one copy.
//!
//! This is no part of the promised API: anything here may change or go in any release.

use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::emit::names;
use crate::error::Error;
use crate::model::gates::{Gate, Stage};
use crate::model::{self, GroupVersionKind, history, release};
use crate::read::snapshot;
use crate::read::yaml::{self, Dialect};

/// SHA-256, in hex.
pub fn digest(bytes: &[u8]) -> String {
    Digest::of(bytes).to_string()
}

/// What `snapshot/history.json` keeps of a description.
pub fn description_digest(description: &str) -> String {
    history::description_digest(description)
}

pub fn is_builtin_type(name: &str) -> bool {
    model::is_builtin_type(name)
}

/// The name of a kind's schema in a release's folder.
pub fn kind_file_name(api_version: &str, kind: &str) -> String {
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    names::of_kind(&GroupVersionKind { group: group.to_owned(), version: version.to_owned(), kind: kind.to_owned() })
}

/// A custom kind's path under `crds/`.
pub fn custom_kind_file_name(group: &str, version: &str, kind: &str) -> String {
    names::of_custom_kind(&GroupVersionKind {
        group: group.to_owned(),
        version: version.to_owned(),
        kind: kind.to_owned(),
    })
}

/// `1.34`, for `1.34`, `v1.34.3` or `v1.34.1-gke.100`.
pub fn minor_of(version: &str) -> Option<String> {
    release::parse_version(version).map(|(minor, _)| minor.to_string())
}

/// The minors whose rules were read from upstream's source, oldest first.
pub fn read_releases() -> Vec<String> {
    history::read_releases().iter().map(ToString::to_string).collect()
}

/// The Swagger 2 document that the snapshot gives for a release.
pub fn bundled_spec(version: &str) -> Result<serde_json::Value, Error> {
    serde_json::from_str(&snapshot::document(Some(release::Release::from_user(version)?))?.text).map_err(Error::new)
}

/// The gates that a release has, each with its stage (alpha, beta or stable) and its default.
pub fn default_gates(version: &str) -> Vec<(&'static str, &'static str, bool)> {
    let in_release = |gate: &Gate| {
        let phase = gate.phase(release::parse_version(version)?.0)?;
        let stage = match phase.stage {
            Stage::Alpha => "alpha",
            Stage::Beta => "beta",
            Stage::Stable | Stage::Locked => "stable",
            Stage::Gone => return None,
        };
        Some((gate.name, stage, phase.is_on))
    };
    Gate::all().iter().filter_map(in_release).collect()
}

/// Maps merge key by key, and anything else replaces.
pub fn merge(target: &mut serde_json::Value, change: &serde_json::Value) {
    crate::merge::merge(target, change);
}

/// Removes parts of an object, the largest first, for as long as `persists` holds.
pub fn shrink(object: serde_json::Value, persists: impl FnMut(&serde_json::Value) -> bool) -> serde_json::Value {
    crate::example::shrink(object, persists)
}

/// One YAML document, read as an overlay is.
pub fn strict_document<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    yaml::from_str(text, Dialect::Strict)
}

/// All documents of a YAML stream, read as overlays are.
pub fn strict_documents<T: DeserializeOwned>(stream: &str) -> Result<Vec<T>, Error> {
    documents(stream, Dialect::Strict)
}

/// All documents of a YAML stream, as kubectl reads them.
pub fn kubectl_documents(stream: &str) -> Result<Vec<serde_json::Value>, Error> {
    documents(stream, Dialect::Kubectl)
}

fn documents<T: DeserializeOwned>(stream: &str, dialect: Dialect) -> Result<Vec<T>, Error> {
    yaml::split(stream).iter().map(|chunk| chunk.parse(dialect)).collect()
}
