//! From Kubernetes' vocabulary to conditions. `passes` lists what is done to each node, in order.

mod cel;
pub(crate) mod checks;
pub(crate) mod cond;
mod draft;
pub(crate) mod findings;
pub(crate) mod formats;
mod keywords;
mod limits;
pub(crate) mod lowering;
pub(crate) mod notes;
mod passes;
pub(crate) mod pattern;
mod piece;
mod rule;
mod scalars;
pub(crate) mod shape;
mod truth;
mod unset;
mod usable;
mod whole;

pub(crate) use self::rule::{breaks_rule, falls_short};
pub(crate) use self::usable::unusable_parts;
