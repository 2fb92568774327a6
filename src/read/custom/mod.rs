//! Reads the kinds that belong to no Kubernetes release: those of CRDs, Crossplane, Gatekeeper and aggregated APIs.

mod composite;
pub(super) mod constraint_template;
pub(super) mod crd;
pub(super) mod custom_kind;
pub(super) mod definer;
pub(crate) mod embedded;
pub(super) mod from_spec;
mod pieces;
mod scale;
mod stored_schema;
