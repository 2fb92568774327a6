//! The fields and loop variables that a generated expression can read, each with its CEL type.

use crate::schema::{Schema, Type};

/// Where an expression runs, which decides how it sees an object.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Typing {
    /// A CRD's rule: formats have their own types, and odd field names are escaped.
    Rule,
    /// An admission policy, which sees plain JSON.
    Policy,
}

#[derive(Clone)]
pub(crate) struct Variable<'s> {
    /// As CEL reads it: `self.ports[0].name`.
    pub(super) path: String,
    /// The same in optional syntax, unless it is a bare name.
    pub(super) optional: Option<String>,
    /// What the grammar selects it by.
    pub(super) tags: Vec<String>,
    pub(super) schema: Option<Schema<'s>>,
}

impl Variable<'_> {
    pub(super) fn of_type(name: &str, type_name: &str) -> Self {
        Self { path: name.into(), optional: None, tags: vec![type_name.into()], schema: None }
    }
}

impl Typing {
    /// The variable `name`, and all that is within `depth` steps beneath it.
    pub(crate) fn variables<'s>(self, name: &str, schema: Schema<'s>, depth: u32) -> Vec<Variable<'s>> {
        let mut found = Vec::new();
        let root = Variable { schema: Some(schema), ..Variable::of_type(name, name) };
        self.gather(root, schema, depth, &mut found);
        found
    }

    fn gather<'s>(self, mut variable: Variable<'s>, schema: Schema<'s>, depth: u32, found: &mut Vec<Variable<'s>>) {
        let Some(type_name) = self.type_name(schema) else { return };
        if schema.is_collection() {
            variable
                .tags
                .extend(["collection", if schema.type_ == Type::List { "list" } else { "map" }].map(Into::into));
        }
        variable.tags.push(type_name);
        let mut descend = |step: String, optional_step: String, tags: &[&str], schema: Schema<'s>| {
            let optional = variable.optional.as_ref().unwrap_or(&variable.path).clone() + &optional_step;
            let (path, tags) = (variable.path.clone() + &step, tags.iter().map(|&tag| tag.into()).collect());
            if depth > 0 {
                self.gather(
                    Variable { path, optional: Some(optional), tags, schema: Some(schema) },
                    schema,
                    depth - 1,
                    found,
                );
            }
        };
        for (name, field) in schema.fields() {
            let escaped = self.escaped(name);
            descend(format!(".{escaped}"), format!(".?{escaped}"), &["field", name], field);
        }
        if schema.type_ == Type::List {
            descend("[0]".into(), "[?0]".into(), &["item"], schema.item());
        } else if schema.type_ == Type::Map {
            let key = if schema.item().type_ == Type::Quantity { "cpu" } else { "a" };
            descend(format!(".{key}"), format!(".?{key}"), &["field", key], schema.item());
            descend("['a.b']".into(), "[?'a.b']".into(), &[], schema.item());
        }
        found.push(variable);
    }

    /// CEL cannot see a field that has no type.
    fn type_name(self, schema: Schema) -> Option<String> {
        let format = schema.keywords["format"].as_str().filter(|_| self == Self::Rule);
        let name = match (schema.type_, format) {
            (Type::Any, _) => return None,
            (Type::List, _) => return Some(format!("list({})", self.type_name(schema.item())?)),
            (Type::Map, _) => return Some(format!("map({})", self.type_name(schema.item())?)),
            (Type::Struct, _) => "struct",
            (Type::Integer, _) => "int",
            (Type::Number, _) => "double",
            (Type::Boolean, _) => "bool",
            (Type::IntOrString, _) => "dyn",
            (_, Some("byte")) => "bytes",
            (_, Some("duration")) => "duration",
            (_, Some("date" | "date-time")) => "timestamp",
            _ => "string",
        };
        Some(name.into())
    }

    fn escaped(self, name: &str) -> String {
        match name {
            _ if self == Self::Policy => name.into(),
            "namespace" => "__namespace__".into(),
            _ => name.replace("__", "__underscores__").replace('.', "__dot__").replace('-', "__dash__"),
        }
    }
}
