//! What is enforced, where, and what is not and why. `rules`, `diff` and the site read this.

mod deprecation;
mod fields;
mod forms;
pub(crate) mod outline;
mod outlining;
mod report;
mod sentence;

pub(crate) use self::fields::FieldReport;
pub(crate) use self::report::{KindReport, RuleReport};
