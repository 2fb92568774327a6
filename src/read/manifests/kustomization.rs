//! Gives a kustomization the `apiVersion` and `kind` that kustomize assumes where it has none.

use std::path::Path;

use serde_json::Value;

use crate::source::{Document, KUSTOMIZATION_FILES};

pub(crate) const GROUP: &str = "kustomize.config.k8s.io";

/// Whether kustomize would read the file for its name.
pub(crate) fn has_its_name(file: &str) -> bool {
    Path::new(file).file_name().is_some_and(|name| KUSTOMIZATION_FILES.iter().any(|known| name == *known))
}

/// A quick look, which spares parsing most files.
pub(crate) fn may_be_in(file: &Document) -> bool {
    has_its_name(&file.name) || file.text.contains("Kustomization")
}

/// `is_named_so` says that it is the first document of a file with such a name.
pub(super) fn complete(value: &mut Value, is_named_so: bool) {
    // Flux has a kind of the same name, which needs its apiVersion.
    let says_so = value["kind"] == "Kustomization" && value.get("spec").is_none();
    let Some(fields) = value.as_object_mut().filter(|_| is_named_so || says_so) else { return };
    // To kustomize a key may be in any letter case, and an empty value is as good as none.
    let mut take = |field: &str| {
        let key = fields.keys().find(|key| key.eq_ignore_ascii_case(field))?.clone();
        fields.shift_remove(&key).filter(|value| !value.is_null() && value != "")
    };
    let kind = take("kind").unwrap_or("Kustomization".into());
    let version = if kind == "Component" { "v1alpha1" } else { "v1beta1" };
    let api_version = take("apiVersion").unwrap_or(format!("{GROUP}/{version}").into());
    fields.extend([("apiVersion".to_owned(), api_version), ("kind".to_owned(), kind)]);
}
