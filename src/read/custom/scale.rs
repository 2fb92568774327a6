//! Adds the limits that a CRD's scale subresource puts on the fields that it names.

use serde_json::Value;

use crate::model::constraint::Limit;
use crate::model::schema::{Schema, Treatment};
use crate::model::types::Types;

pub(crate) fn constrain(root: &mut Schema, scale: &Value) {
    for path in ["specReplicasPath", "statusReplicasPath"] {
        if let Some(replicas) = narrow(root, &scale[path], Types::INTEGER) {
            replicas.tighten(Limit::Minimum, 0);
            replicas.tighten(Limit::Maximum, i32::MAX);
        }
    }
    narrow(root, &scale["labelSelectorPath"], Types::STRING);
}

/// Gives the field at a path such as `.spec.replicas` these types, and declares it where an open object keeps it.
fn narrow<'s>(root: &'s mut Schema, path: &Value, types: Types) -> Option<&'s mut Schema> {
    let mut schema = root;
    for step in path.as_str()?.strip_prefix('.')?.split('.') {
        if schema.preserves_unknown_fields && schema.values.is_none() && schema.types.contains(Types::OBJECT) {
            schema.types = Types::OBJECT;
            let open = || Schema { preserves_unknown_fields: true, ..Schema::default() };
            schema.properties.entry(step.to_owned()).or_insert_with(open);
        }
        schema = schema.properties.get_mut(step).filter(|field| field.treatment != Treatment::Discarded)?;
    }
    schema.types.contains(types).then(|| {
        (schema.types, schema.encoding) = (types, None);
        schema
    })
}
