//! What is enforced, where, and what is not and why. `rules` and the site read this.

mod fields;
mod report;

pub(crate) use self::fields::FieldReport;
pub(crate) use self::report::{KindReport, RuleReport};
