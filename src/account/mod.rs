//! What is enforced, where, and what is not and why. `rules`, `diff` and the site read this.

mod deprecation;
mod forms;
mod illustration;
mod manual;
pub(crate) mod outline;
mod outlining;
mod report;
mod sentence;

pub(crate) use self::manual::Manual;
pub(crate) use self::report::{KindReport, RuleReport};
