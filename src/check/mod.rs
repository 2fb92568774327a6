//! `kubeschema check`: gives the API server's verdict on manifests, as findings with their files and lines.
//!
//! [`Setup::load`] fetches the specs and CRDs, and [`Setup::check`] then runs the manifests past them.

mod checker;
mod finding;
mod first_pass;
mod kinds;
mod locate;
pub(crate) mod output;
mod rule_ids;
mod setup;
mod type_meta;
mod unknown;

pub(crate) use self::setup::{Manifests, Setup};
