//! JSON Schemas for Kubernetes that agree with the API server.
//!
//! [`Build`] does what `kubeschema build` does. With no source it converts the bundled snapshot, offline:
//!
//! ```
//! use kubeschema::{Build, Flavor};
//!
//! let out = tempfile::tempdir()?;
//! let summary = Build::new().flavor(Flavor::StandaloneStrict).skip_rule("service/*").write(out.path())?;
//!
//! let deployment = summary.files.iter().find(|file| file.ends_with("deployment-apps-v1.json"));
//! assert!(out.path().join(deployment.unwrap()).is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod account;
mod catalog;
mod cel;
mod check;
/// The program behind the binary. It is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod convert;
mod credentials;
mod diff;
mod digest;
mod emit;
mod error;
mod field_path;
mod go;
mod graph;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod lower;
mod merge;
mod model;
mod overlay;
mod pipeline;
mod publish;
mod read;
mod site;
mod source;
mod store;
mod suggest;
mod terminal;
mod validate;
mod wildcard;
mod words;

pub use emit::Flavor;
pub use error::Error;
pub use pipeline::{Build, Summary};
