//! Compares two outlines of the inventory, and tells which changes can break a manifest that was valid.
//!
//! The outlines only suggest a change. The validator then has to show it on an example, or it is listed apart.

mod accepted;
mod cel;
mod change;
mod confirm;
mod example;
pub(crate) mod input;
mod kinds;
mod limits;
mod object;
mod places;
mod rebuilt;
mod search;
mod side;
mod versions;
mod walk;
mod warnings;

pub(crate) use self::change::{Aspect, Change, Diff, Effect, Place, Section};
pub(crate) use self::kinds::compare;
pub(crate) use self::side::Side;

/// A changed rule or limit is compared with at most this many others, which keeps the time linear. One that finds no
/// partner among them counts as breaking.
const MOST_CANDIDATES: usize = 64;
