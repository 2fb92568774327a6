//! Reads an object's `apiVersion` and `kind`, which kubectl needs before it can send anything.

use serde_json::Value;

use crate::judge::{Fault, Step};
use crate::model::KindName;

pub(super) fn read(object: &Value) -> Result<KindName, Fault> {
    let (api_version, kind) = (name_in(object, "apiVersion")?, name_in(object, "kind")?);
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    Ok(KindName { group: group.into(), version: version.into(), kind: kind.into() })
}

fn name_in<'o>(object: &'o Value, field: &str) -> Result<&'o str, Fault> {
    match object.get(field) {
        Some(Value::String(name)) if !name.is_empty() => Ok(name),
        Some(_) => Err(error_at(field, "kind/missing", "must be a name")),
        None => Err(error_at(field, "kind/missing", "is missing")),
    }
}

pub(super) fn error_at(field: &str, rule: &str, message: impl Into<String>) -> Fault {
    Fault::error(vec![Step::Field(field.to_owned())], rule, message)
}
