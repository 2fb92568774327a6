//! From Kubernetes' vocabulary to conditions. `passes` lists what is done to each node, in order.

mod amounts;
mod cel;
pub(crate) mod checks;
pub(crate) mod cond;
mod digits;
mod draft;
pub(crate) mod facts;
pub(crate) mod findings;
mod keywords;
mod known;
mod limits;
mod locate;
pub(crate) mod lowering;
pub(crate) mod notes;
mod operands;
mod passes;
pub(crate) mod pattern;
mod piece;
pub(crate) mod report;
mod rule;
mod scalars;
pub(crate) mod shape;
mod shrink;
mod truth;
mod unset;
mod usable;
mod whole;

pub(crate) use self::rule::{breaks_rule, falls_short};
pub(crate) use self::usable::unusable_parts;
