//! From Kubernetes' vocabulary to conditions. `passes` lists what is done to each node, in order.

mod cel;
pub(crate) mod checks;
pub(crate) mod cond;
mod constraints;
mod defaulting;
pub(crate) mod findings;
pub(crate) mod lowering;
pub(crate) mod notes;
mod passes;
pub(crate) mod pattern;
pub(crate) mod report;
pub(crate) mod shape;
pub(crate) mod unrendered;
mod walk;

pub(crate) use self::cel::{Environment, SpotChecks};
pub(crate) use self::constraints::lint::compile_errors;
