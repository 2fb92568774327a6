//! The scheduled job: what has changed since the last run, and the tree that follows from it.

mod aliases;
mod config;
mod crds;
mod guides;
mod job;
mod outlines;
mod pages;
pub(crate) mod profile;
mod profiles;
mod projects;
mod release_range;
mod releases;
mod run;
mod shared_folder;
mod sources;
mod summary;
mod verify;

pub(crate) use self::config::Config;
pub(crate) use self::run::{Options, run};
pub(crate) use self::verify::verify;
