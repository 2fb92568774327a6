//! Passes over a tree of schemas. Each keeps every verdict.

mod definitions;
mod sharing;

pub(crate) use self::definitions::Definitions;
pub(crate) use self::sharing::size_exceeds;
pub(super) use self::sharing::{Position, Sharing};
