//! Projects whose CRDs come in versions: the built-in catalog of them, and builds that take what manifests need.

pub(crate) mod builtin;
pub(crate) mod entry;
pub(crate) mod gather;
pub(crate) mod needs;
pub(crate) mod project;
mod varying;
pub(crate) mod version;
