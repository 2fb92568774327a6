//! Projects whose CRDs come in versions: the built-in catalog of them, and builds that take what manifests need.

pub(crate) mod builtin;
pub(crate) mod entry;
pub(crate) mod gather;
mod listing;
pub(crate) mod needs;
mod precedence;
pub(crate) mod project;
pub(crate) mod resolve;
mod varying;
pub(crate) mod version;
pub(crate) mod wildcards;
