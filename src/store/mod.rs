//! A tree on disk: atomic writes, checksums, and the index of what was published.

pub(crate) mod batch;
pub(crate) mod compile;
pub(crate) mod index;
pub(crate) mod lock;
pub(crate) mod paths;
pub(crate) mod plan;
pub(crate) mod sums;
pub(crate) mod tree;
