//! The data that the stages share: releases, and the named types and kinds that every source is read into.

pub(crate) mod constraint;
pub(crate) mod formats;
pub(crate) mod gates;
pub(crate) mod history;
mod kind;
pub(crate) mod release;
pub(crate) mod schema;
mod served;
pub(crate) mod text;
mod type_names;
pub(crate) mod types;

use std::sync::Arc;

use indexmap::IndexMap;

use self::schema::Schema;

pub(crate) use self::kind::{GroupVersionKind, Kind, Origin, Role, Scope};
pub(crate) use self::type_names::{
    CONFIGURATION_TYPES, KUSTOMIZE_TYPES, OBJECT_META, is_builtin_type, is_safe_file_name, short_name, usual_name,
};

#[derive(Default, Clone)]
pub(crate) struct Model {
    pub types: IndexMap<String, Type>,
    pub kinds: Vec<Kind>,
}

#[derive(Clone)]
pub(crate) struct Type {
    pub schema: Arc<Schema>,
    pub file: Arc<str>,
    pub semantics: Semantics,
}

/// How the server decodes and validates a type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Semantics {
    /// A Go struct, where null and often zero mean "absent".
    Go,
    /// A custom resource.
    Custom,
    /// A custom resource as Swagger 2 shows it, without its defaults: an absent field may hold anything.
    CustomWithoutDefaults,
}

impl Model {
    /// Follows references to the type that has a body. The reader has left out the types with dangling or circular ones.
    pub(crate) fn resolve<'a>(&'a self, schema: &'a Schema) -> Option<(&'a str, &'a Type)> {
        let mut found = self.types.get_key_value(schema.reference.as_deref()?)?;
        while let Some(next) = &found.1.schema.reference {
            found = self.types.get_key_value(next)?;
        }
        Some((found.0, found.1))
    }

    pub(crate) fn body<'a>(&'a self, schema: &'a Schema) -> &'a Schema {
        self.resolve(schema).map_or(schema, |(_, target)| &target.schema)
    }

    /// Copies a type, and all that it refers to, from another model.
    pub(crate) fn adopt(&mut self, from: &Model, name: &str) {
        let mut pending = vec![name];
        while let Some(name) = pending.pop() {
            if let Some(found) = from.types.get(name).filter(|_| !self.types.contains_key(name)) {
                self.types.insert(name.to_owned(), found.clone());
                found.schema.each_reference(&mut |reference| pending.push(reference));
            }
        }
    }
}
