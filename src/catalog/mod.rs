//! Projects whose CRDs come in versions: the built-in catalog of them, and how one of their versions is found and read.

pub(crate) mod builtin;
pub(crate) mod entry;
mod listing;
pub(crate) mod project;
pub(crate) mod resolve;
mod varying;
pub(crate) mod version;
