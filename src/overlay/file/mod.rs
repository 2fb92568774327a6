//! Reads one overlay file: its YAML keys, and the checks that need no other file.

pub(crate) mod message;
pub(super) mod parse;
pub(crate) mod patch;
pub(super) mod patterns;
pub(crate) mod syntax;
