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
//!
//! [`Validator`] does what `kubeschema check` does, for one object at a time:
//!
//! ```
//! use kubeschema::{Cluster, Validator};
//! use serde_json::json;
//!
//! let validator = Validator::new(&Cluster::new().kubernetes_version("1.34"))?;
//! let service = json!({
//!     "apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
//!     "spec": {"ports": [{"port": 80, "protocol": "tcp"}]},
//! });
//!
//! let diagnostics = validator.validate(&service);
//! assert!(diagnostics[0].is_error());
//! assert_eq!(diagnostics[0].path(), "spec.ports[0].protocol");
//! assert!(diagnostics[0].message().ends_with("did you mean `TCP`?"));
//! # Ok::<(), kubeschema::Error>(())
//! ```
//!
//! Both take a [`Cluster`], which names a release, CRDs, feature gates, overlays and admission policies.

#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod catalog;
mod cel;
mod check;
/// The program behind the binary. It is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod convert;
mod credentials;
mod diff;
mod digest;
mod emit;
mod error;
mod example;
mod field_path;
mod go;
mod graph;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod inventory;
mod lower;
mod merge;
mod model;
mod overlay;
mod pipeline;
mod publish;
mod read;
mod render;
mod site;
mod source;
mod store;
mod suggest;
mod terminal;
mod unknown;
mod validate;
mod wildcard;
mod words;

pub use check::Validator;
pub use cluster::{Build, Cluster, Summary};
pub use emit::Flavor;
pub use error::Error;
pub use validate::{Diagnostic, Method, Severity};
