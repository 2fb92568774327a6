//! Overlays applied to a model, layer by layer. The result has a node for each field in each distinct context.

pub(crate) mod defaults;
mod embedded;
pub(crate) mod expansion;
pub(crate) mod node;
pub(crate) mod proof;
