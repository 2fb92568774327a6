//! `kubeschema publish`, the scheduled job that keeps a tree of schemas up to date with the sources in its config.

mod config;
mod job;
mod outlines;
mod prune;
mod run;
mod schemas;
mod site;
mod summary;
mod verify;

pub(crate) use self::config::Config;
pub(crate) use self::run::{Options, run};
pub(crate) use self::verify::verify;
