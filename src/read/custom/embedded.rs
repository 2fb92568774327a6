//! Marks the fields of a custom resource that hold a built-in type, such as a pod template, so that its rules apply.

use std::sync::Arc;

use super::custom_kind::CustomKind;
use crate::model::schema::{Encoding, Schema};
use crate::model::types::Types;
use crate::model::{Model, Semantics};
use crate::read::snapshot;
use crate::suggest::hint;

/// The full name of the built-in type whose name ends so.
pub(crate) fn builtin_type(ending: &str) -> Result<&'static str, String> {
    let names = || snapshot::newest().types.keys().map(String::as_str);
    let mut found =
        names().filter(|name| name.strip_suffix(ending).is_some_and(|start| start.is_empty() || start.ends_with('.')));
    match (found.next(), found.next()) {
        (Some(name), None) => Ok(name),
        (Some(first), Some(second)) => Err(format!("`{ending}` may be {first} or {second}; write more of its name")),
        (None, _) => {
            let endings = names().filter_map(|name| name.strip_prefix("io.k8s.api."));
            Err(format!("there is no built-in type `{ending}`{}", hint(ending, endings)))
        }
    }
}

impl CustomKind {
    /// Marks the place that `find` picks from the root, and the structs beneath it, with the types that they stand for.
    pub(crate) fn embed(&mut self, type_name: &str, find: impl FnOnce(&mut Schema) -> Option<&mut Schema>) {
        let (builtin, root) = (snapshot::newest(), self.kind().type_name.clone());
        let root = &mut self.model.types[&root];
        if root.semantics != Semantics::Go
            && let Some(place) = find(Arc::make_mut(&mut root.schema))
        {
            graft(place, &Schema::referring_to(type_name), builtin, &mut Vec::new());
            self.model.adopt(builtin, type_name);
        }
    }
}

/// Where the CRD keeps fields without declaring them, they get those of the type, since a rule needs a field to be on.
fn graft(own: &mut Schema, declared: &Schema, builtin: &Model, enclosing: &mut Vec<String>) {
    let (name, go) = (builtin.resolve(declared).map(|(name, _)| name.to_owned()), builtin.body(declared));
    if own.reference.is_some() || name.as_ref().is_some_and(|name| enclosing.contains(name)) {
        return;
    }
    let is_open = own.preserves_unknown_fields;
    if is_open && own.types == Types::ANY {
        own.types = if go.encoding == Some(Encoding::Quantity) { Types::STRING | Types::NUMBER } else { go.types };
    }
    let undeclared = || Schema { preserves_unknown_fields: true, nullable: true, ..Schema::default() };
    let depth = enclosing.len();
    if !go.properties.is_empty() {
        own.stands_for.clone_from(&name);
        enclosing.extend(name);
    }
    for (field, inner) in &go.properties {
        if is_open && own.values.is_none() {
            own.properties.entry(field.clone()).or_insert_with(undeclared);
        }
        own.properties.get_mut(field).into_iter().for_each(|own| graft(own, inner, builtin, enclosing));
    }
    let can_have_element = is_open && own.properties.is_empty();
    for (own, inner) in [(&mut own.items, &go.items), (&mut own.values, &go.values)] {
        let Some(inner) = inner else { continue };
        if can_have_element {
            own.get_or_insert_with(|| undeclared().into());
        }
        own.iter_mut().for_each(|own| graft(own, inner, builtin, enclosing));
    }
    enclosing.truncate(depth);
}
