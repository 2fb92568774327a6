//! Where and when an overlay's entry applies: its types and kinds, its releases, its namespaces and its layer.

pub(crate) mod exemption;
pub(super) mod layer;
pub(crate) mod ranges;
pub(crate) mod target;
