//! `kubeschema check`: manifests in, findings with their lines out.

mod checker;
mod definitions;
mod finding;
mod kinds;
pub(crate) mod output;
mod snippet;
mod unknown;

pub(crate) use self::checker::Checker;
pub(crate) use self::definitions::Definitions;
pub(crate) use self::kinds::{Kinds, Models};
