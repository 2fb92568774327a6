//! A schema, read from JSON.

use serde::Deserialize;
use serde_json::Value;

use crate::model::constraint::{Constraint, Junctor};
use crate::model::formats::crd_format;
use crate::model::schema::{Encoding, Schema};
use crate::model::text::Text;
use crate::model::types::Types;
use crate::model::usual_name;

/// A malformed schema: the JSON pointer to the fault, from where reading began, and its cause.
#[derive(Debug)]
pub(super) struct Fault {
    pub pointer: String,
    pub cause: String,
}

type Outcome<T> = std::result::Result<T, Fault>;

impl Fault {
    fn new(cause: impl Into<String>) -> Self {
        Self { pointer: String::new(), cause: cause.into() }
    }

    fn beneath(mut self, key: &str) -> Self {
        self.pointer = format!("/{}{}", key, self.pointer);
        self
    }
}

impl Schema {
    pub(super) fn parse(value: Value) -> Outcome<Self> {
        let keywords = match value {
            Value::Object(keywords) => keywords,
            Value::Bool(true) | Value::Null => return Ok(Self { preserves_unknown_fields: true, ..Self::default() }),
            other => return Err(expected("a schema", &other)),
        };
        let mut schema = Self::default();
        for (keyword, value) in keywords.iter().filter(|(_, value)| !value.is_null()) {
            let constraint = Constraint::read(keyword, value, &keywords);
            schema.constraints.extend(constraint.map_err(|wanted| expected(wanted, value).beneath(keyword))?);
        }
        for (keyword, value) in keywords.into_iter().filter(|(_, value)| !value.is_null()) {
            schema.read_keyword(&keyword, value).map_err(|fault| fault.beneath(&keyword))?;
        }
        if schema.format.as_deref() == Some("int-or-string") || schema.flag("x-kubernetes-int-or-string") {
            schema.encoding = Some(Encoding::IntOrString);
            schema.types = Types::STRING | Types::INTEGER;
        }
        schema.preserves_unknown_fields |= schema.flag("x-kubernetes-preserve-unknown-fields");
        // On a list it reaches the items, and theirs.
        let mut items = schema.items.as_deref_mut().filter(|_| schema.preserves_unknown_fields);
        while let Some(item) = items {
            item.preserves_unknown_fields = true;
            items = item.items.as_deref_mut();
        }
        schema.add_implied_constraints();
        schema.is_embedded_resource = schema.flag("x-kubernetes-embedded-resource");
        Ok(schema)
    }

    fn read_keyword(&mut self, keyword: &str, value: Value) -> Outcome<()> {
        match keyword {
            "description" => self.description = Some(Text::new(&typed::<String>(value, "text")?)),
            "$ref" => self.reference = Some(referenced_name(&typed::<String>(value, "text")?)),
            "type" => self.read_types(value)?,
            "format" => self.format = Some(typed(value, "text")?),
            "properties" => {
                let Value::Object(properties) = value else { return Err(expected("a map of schemas", &value)) };
                self.properties.reserve(properties.len());
                for (name, property) in properties {
                    let property = Self::parse(property).map_err(|fault| fault.beneath(&name))?;
                    self.properties.insert(name, property);
                }
            }
            // Kubernetes never serves a tuple, so one is left unchecked.
            "items" if value.is_array() => {}
            "items" => self.items = Some(Box::new(Self::parse(value)?)),
            "additionalProperties" if value == false => {}
            "additionalProperties" => self.values = Some(Box::new(Self::parse(value)?)),
            "required" => self.required = typed(value, "a list of field names")?,
            "default" => self.default = Some(Box::new(value)),
            "enum" => self.enum_values = typed(value, "a list")?,
            "nullable" | "x-nullable" => self.nullable = typed(value, "true or false")?,
            "allOf" if value.as_array().is_some_and(|all| all.len() == 1) && value[0]["$ref"].is_string() => {
                self.reference = Some(referenced_name(value[0]["$ref"].as_str().unwrap_or_default()));
                self.constraints.retain(|constraint| !matches!(constraint, Constraint::Junctor(Junctor::AllOf, _)));
            }
            "x-kubernetes-validations" => {
                self.validations = typed(value.clone(), "a list of rules, each with a `rule`")?;
                self.extensions.insert(keyword.to_owned(), value);
            }
            "x-kubeschema-cases" => self.cases = typed(value, "a list of cases")?,
            _ if keyword.starts_with("x-kubernetes-") => drop(self.extensions.insert(keyword.to_owned(), value)),
            _ => {}
        }
        Ok(())
    }

    fn read_types(&mut self, value: Value) -> Outcome<()> {
        let names: Vec<String> = match value {
            Value::String(name) if name.is_empty() => return Ok(()),
            Value::String(name) => vec![name],
            list => typed(list, "a type's name")?,
        };
        self.types = Types::NONE;
        for name in names {
            match Types::named(&name).ok_or_else(|| Fault::new(format!("\"{}\" is not a JSON type", name)))? {
                Types::NULL => self.nullable = true,
                types => self.types = self.types | types,
            }
        }
        if self.types == Types::NONE {
            self.types = Types::ANY;
        }
        Ok(())
    }

    /// Those that a format and the `x-kubernetes-*` keywords stand for.
    fn add_implied_constraints(&mut self) {
        let is_checked = |name: &String| self.types.contains(Types::STRING) && crd_format(name).is_some();
        self.constraints.extend(self.format.clone().filter(is_checked).map(Constraint::Format));
        let extension = |name: &str| self.extensions.get(name).unwrap_or(&Value::Null);
        // The server refuses a CRD with any other list type, or with a keyed list that names no keys.
        let keys = match extension("x-kubernetes-list-type").as_str() {
            Some("set") => Some(Vec::new()),
            Some("map") => Vec::deserialize(extension("x-kubernetes-list-map-keys")).ok(),
            _ => None,
        };
        self.constraints.extend(keys.map(Constraint::ListType));
        for union in extension("x-kubernetes-unions").as_array().into_iter().flatten() {
            let members =
                union["fields-to-discriminateBy"].as_object().map(|members| members.keys().cloned().collect());
            self.constraints.extend(members.map(Constraint::Union));
        }
    }

    fn flag(&self, extension: &str) -> bool {
        self.extensions.get(extension).is_some_and(|value| value == true)
    }
}

/// A reference to anything but a type of this document stays as it is, and is found to dangle.
fn referenced_name(reference: &str) -> String {
    let name = reference.strip_prefix("#/definitions/").or_else(|| reference.strip_prefix("#/components/schemas/"));
    name.map_or(reference.to_owned(), |name| usual_name(&name.replace("~1", "/").replace("~0", "~")).into_owned())
}

fn typed<T: serde::de::DeserializeOwned>(value: Value, wanted: &str) -> Outcome<T> {
    serde_json::from_value(value).map_err(|_| Fault::new(format!("expected {wanted}")))
}

fn expected(wanted: &str, found: &Value) -> Fault {
    Fault::new(format!("expected {wanted}, found {}", Types::of(found).names().join(" ")))
}
