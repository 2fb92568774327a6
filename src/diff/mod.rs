//! What changes between two outlines, and which of it can break a manifest that was valid.

mod change;
mod implication;
mod kinds;
mod limits;
pub(crate) mod operand;
mod rules;
mod unset;
mod values;
mod walk;

pub(crate) use self::change::{Aspect, Change, Diff, Effect, Place, Section};
pub(crate) use self::kinds::compare;
