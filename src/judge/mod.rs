//! The API server's verdict on one object, worked out from the graph that the schemas are made from. The object is
//! decoded, defaulted and validated in the server's order, and every rule is evaluated. No condition of `lower` takes
//! part, so each side tests the other.

mod bounds;
mod decoding;
mod defaults;
mod demands;
mod fault;
mod keywords;
mod limits;
mod patches;
mod reader;
mod repeats;
mod rules;
mod trail;
mod verdict;
mod walk;

pub(crate) use self::fault::{Fault, Severity, Step, path_text, without_echoes};
pub(crate) use self::verdict::Judge;
