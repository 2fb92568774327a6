//! Reads the kinds that belong to no Kubernetes release: those of CRDs, of Crossplane and of aggregated APIs.

mod composite;
pub(super) mod crd;
pub(super) mod custom_kind;
pub(crate) mod embedded;
pub(super) mod from_spec;
mod scale;
mod stored_schema;
