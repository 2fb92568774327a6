//! `kubeschema convert`: writes any OpenAPI document as JSON Schemas, in openapi2jsonschema's layout.
//!
//! Unlike `build`, it knows nothing of Kubernetes' rules, and keeps every keyword that it need not change.

mod conversion;
mod translate;

pub(crate) use self::conversion::Conversion;
