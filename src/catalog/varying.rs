//! Fields whose `enum` or `pattern` differs between installations of one release, as when an installer patches a CRD.

use std::str::FromStr;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::model::constraint::Constraint;
use crate::model::schema::Schema;
use crate::read::CustomKind;
use crate::wildcard::Wildcard;

/// `Kind:path`, with wildcards in both.
pub(super) struct VaryingField(pub String);

impl FromStr for VaryingField {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains(':') {
            return Err(Error::new("write a kind and a path, as in `Alert:spec.eventSources[].kind`"));
        }
        Ok(Self(text.to_owned()))
    }
}

/// Leaves those fields with their types and their other limits.
pub(super) fn loosen(custom: &mut CustomKind, fields: &Wildcard) {
    if fields.is_empty() {
        return;
    }
    let (kind, type_name) = (custom.kind().name.kind.clone(), custom.kind().type_name.clone());
    for (name, field) in &mut Arc::make_mut(&mut custom.model.types[&type_name].schema).properties {
        visit(field, &format!("{kind}:{name}"), fields);
    }
}

fn visit(schema: &mut Schema, place: &str, fields: &Wildcard) {
    if fields.matches(place) {
        schema.enum_values.clear();
        schema.constraints.retain(|constraint| !matches!(constraint, Constraint::Pattern(_)));
    }
    for (name, field) in &mut schema.properties {
        visit(field, &format!("{place}.{name}"), fields);
    }
    for element in schema.items.iter_mut().chain(&mut schema.values) {
        visit(element, &format!("{place}[]"), fields);
    }
}
