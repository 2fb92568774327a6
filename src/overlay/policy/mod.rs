//! ValidatingAdmissionPolicies, translated into rules of a layer of their own.

pub(crate) mod admission;
mod files;
mod matching;
pub(super) mod rules;
mod written;
