//! The functions, a file for each topic. `functions.rs` says which are the server's and which are for overlays.

pub(super) mod addresses;
pub(super) mod annotations;
pub(super) mod conversions;
pub(super) mod definitions;
pub(super) mod expressions;
pub(super) mod formats;
pub(super) mod lists;
pub(super) mod operators;
pub(super) mod pods;
mod printf;
pub(super) mod quantities;
pub(super) mod strings;
pub(super) mod times;
pub(super) mod workloads;
