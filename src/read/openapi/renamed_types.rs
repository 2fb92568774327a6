//! Where an aggregated API's copy of a type differs from the server's, Swagger 2 has both: `Quantity` and `Quantity_v2`.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use crate::model::schema::Schema;
use crate::model::{Model, is_builtin_type};

/// The name before any renaming.
pub(crate) fn original_name(name: &str) -> &str {
    match name.rsplit_once("_v") {
        Some((original, number)) if number.parse::<u32>().is_ok() => original,
        _ => name,
    }
}

/// A copy of a built-in type is no kind of its own, and a copy of metadata gives way to the original, which has rules.
/// Other copies stay in use, since they may have more fields.
pub(crate) fn fold_copies(model: &mut Model) {
    let is_copy = |name: &&String| {
        let original = original_name(name);
        original != *name && is_builtin_type(name) && model.types.contains_key(original)
    };
    let copies: Vec<String> = model.types.keys().filter(is_copy).cloned().collect();
    for copy in &copies {
        let schema = Arc::make_mut(&mut model.types[copy].schema);
        schema.extensions.insert("x-kubernetes-group-version-kind".to_owned(), Value::Array(Vec::new()));
    }
    let shared = copies.iter().filter(|copy| copy.starts_with("io.k8s.apimachinery."));
    let originals: HashMap<&str, &str> = shared.map(|copy| (copy.as_str(), original_name(copy))).collect();
    if !originals.is_empty() {
        model.types.values_mut().for_each(|found| redirect(Arc::make_mut(&mut found.schema), &originals));
    }
}

fn redirect(schema: &mut Schema, originals: &HashMap<&str, &str>) {
    if let Some(original) = schema.reference.as_deref().and_then(|reference| originals.get(reference)) {
        schema.reference = Some((*original).to_owned());
    }
    schema.children_mut().for_each(|child| redirect(child, originals));
}
