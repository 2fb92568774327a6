//! Passes over a tree of schemas, which cut what a validator spends on it. Each keeps every verdict.
//!
//! `simplify` runs on each value's keywords as they are built. The others run on a whole file.

mod definitions;
mod hoisting;
mod sharing;
mod simplify;
#[cfg(test)]
mod tests;

pub(crate) use self::definitions::Definitions;
pub(crate) use self::sharing::size_exceeds;
pub(super) use self::sharing::{Position, Sharing};
pub(super) use self::simplify::Simplifier;
