//! Parses JSON and YAML text into values. Nothing here knows what the values mean.

pub(crate) mod config_values;
pub(crate) mod error;
pub(super) mod json;
pub(super) mod limits;
pub(super) mod parsed;
pub(crate) mod yaml;
