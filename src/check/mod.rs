//! `kubeschema check`: gives the API server's verdict on manifests, as findings with their files and lines.
//!
//! [`Validator::load`] reads the specs and CRDs, and [`Validator::check`] then runs the manifests past them.

mod base;
mod checker;
pub(crate) mod config;
mod controllers;
mod delivery;
mod finding;
mod first_pass;
mod kinds;
mod locate;
pub(crate) mod output;
mod program_files;
mod rendered;
pub(crate) mod rule_ids;
mod type_meta;
mod unknown;
mod validator;

pub(crate) use self::base::{Base, Named};
pub(crate) use self::checker::Checked;
pub(crate) use self::finding::Report;
pub(crate) use self::validator::Context;
pub use self::validator::Validator;
