//! Turns lowered shapes into JSON Schema files.
//!
//! `from_shapes` builds a `tree` of draft-07 schemas, `passes` make it cheaper for validators, and `print` writes it.

#![expect(clippy::mutable_key_type, reason = "a schema's cached text is no part of its hash")]

pub(crate) mod check;
pub(crate) mod dispatch;
mod flavor;
mod from_shapes;
pub(crate) mod names;
mod passes;
mod pointer;
mod print;
mod tree;

pub use self::flavor::Flavor;
pub(crate) use self::from_shapes::SchemaBuilder;
pub(crate) use self::passes::{Definitions, size_exceeds};
pub(crate) use self::pointer::fragment;
pub(crate) use self::print::{FileBody, Placement, Style, write};
pub(crate) use self::tree::{Cycles, Described};
