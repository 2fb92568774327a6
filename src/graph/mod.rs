//! Overlays applied to a model, layer by layer. The result has a node for each field in each distinct context.

mod choices;
pub(crate) mod context;
pub(crate) mod defaults;
mod effects;
pub(crate) mod expansion;
mod lineage;
pub(crate) mod node;
pub(crate) mod proof;
mod rewriting;
mod specialise;
mod starts;
mod under_way;
