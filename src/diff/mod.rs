//! Compares two outlines of the inventory, and tells which changes can break a manifest that was valid.

mod cel;
mod change;
pub(crate) mod input;
mod kinds;
mod limits;
mod object;
mod versions;
mod walk;

pub(crate) use self::change::{Aspect, Change, Diff, Effect, Place, Section};
pub(crate) use self::kinds::compare;

/// A changed rule or limit is compared with at most this many others, which keeps the time linear. One that finds no
/// partner among them counts as breaking.
const MOST_CANDIDATES: usize = 64;
