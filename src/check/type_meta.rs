//! Checks what kubectl needs before it can send anything: an `apiVersion`, a `kind`, and a List that it can unpack.

use serde_json::Value;

use crate::field_path::Step;
use crate::model::GroupVersionKind;
use crate::read::manifests::Object;
use crate::validate::Diagnostic;

pub(super) fn read(object: &Value) -> Result<GroupVersionKind, Diagnostic> {
    let (api_version, kind) = (name_in(object, "apiVersion")?, name_in(object, "kind")?);
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    Ok(GroupVersionKind { group: group.into(), version: version.into(), kind: kind.into() })
}

fn name_in<'o>(object: &'o Value, field: &str) -> Result<&'o str, Diagnostic> {
    match object.get(field) {
        Some(Value::String(name)) if !name.is_empty() => Ok(name),
        Some(_) => Err(error_at(field, "kind/missing", "must be a name")),
        None => Err(missing(object, field, "kind/missing")),
    }
}

/// For a list that was not unpacked.
pub(super) fn without_items(list: &Value) -> Diagnostic {
    match list.get("items") {
        Some(_) => error_at("items", "kind/list", "must be a list, even if it is an empty one: []"),
        None => missing(list, "items", "kind/list"),
    }
}

/// For a list whose items were taken out of it.
pub(super) fn check_list(Object { value, place }: &Object) -> Option<Diagnostic> {
    let of_whole = |message| Some(Diagnostic::error(Vec::new(), "kind/list", message));
    if value.is_array() {
        return of_whole(
            "kubectl takes no bare list of objects; put a `---` line between them, or make them a List's items",
        );
    }
    match name_in(value, "apiVersion") {
        _ if !place.items.is_empty() => of_whole("kubectl takes no List inside a List"),
        Ok(version) if value["kind"] == "List" && version != "v1" => {
            Some(error_at("apiVersion", "kind/list", "must be v1"))
        }
        named => named.err(),
    }
}

/// Points at the key that was probably meant to be this one.
fn missing(object: &Value, field: &str, rule: &str) -> Diagnostic {
    let is_similar =
        |key: &&String| strsim::osa_distance(&format!("{key:.20}").to_lowercase(), &field.to_lowercase()) <= 1;
    match object.as_object().and_then(|fields| fields.keys().find(is_similar)) {
        Some(key) => error_at(key, rule, format!("`{field}` is missing; did you mean it here?")).about_key(),
        None => error_at(field, rule, "is missing"),
    }
}

pub(super) fn error_at(field: &str, rule: &str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(vec![Step::Field(field.to_owned())], rule, message.into())
}
