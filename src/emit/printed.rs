//! A value's keywords as JSON text, with the subschemas marked that a file need not repeat.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

use super::conditions::Members;
use crate::model::text::quoted;

/// A reference to anything shorter, in bytes, saves nothing.
const WORTH_MARKING: usize = 120;

/// The target of a `$ref` under `if` that stands for the `else` beside it. Only a file's writer knows where that is.
pub(super) const SAME_AS_ELSE: &str = "#else";

#[derive(Default)]
pub(crate) struct PrintedKeywords {
    /// Without the braces.
    pub text: String,
    /// In order of their starts, an outer one before those inside it.
    pub subschemas: Vec<Subschema>,
}

/// A schema inside the keywords.
pub(crate) struct Subschema {
    pub range: Range<usize>,
    /// The same for those with the same text.
    pub id: usize,
    /// The steps to it from the value's schema.
    pub path: Vec<String>,
    /// No error is ever reported from inside an `if`, so a reference there blurs none.
    pub is_condition: bool,
    pub is_same_as_else: bool,
}

#[derive(Default)]
pub(super) struct KeywordPrinter {
    ids: HashMap<String, usize>,
}

impl KeywordPrinter {
    pub(super) fn print(&mut self, keywords: &Members) -> PrintedKeywords {
        let mut printed = PrintedKeywords::default();
        self.members(keywords, false, &mut Vec::new(), &mut printed);
        printed.subschemas.sort_by_key(|subschema| subschema.range.start);
        printed
    }

    fn object<'k>(
        &mut self,
        members: &'k Members,
        are_schemas: bool,
        path: &mut Vec<Cow<'k, str>>,
        into: &mut PrintedKeywords,
    ) {
        into.text.push('{');
        self.members(members, are_schemas, path, into);
        into.text.push('}');
    }

    /// `are_schemas` is for a map from field names to schemas.
    fn members<'k>(
        &mut self,
        members: &'k Members,
        are_schemas: bool,
        path: &mut Vec<Cow<'k, str>>,
        into: &mut PrintedKeywords,
    ) {
        for (index, (key, value)) in members.iter().enumerate() {
            into.text.extend([if index == 0 { "" } else { "," }, &quoted(key), ":"]);
            let start = into.text.len();
            let is_schema = are_schemas
                || ["if", "then", "else", "items", "additionalProperties", "propertyNames"].contains(&key.as_str());
            let is_condition = !are_schemas && key == "if";
            path.push(key.into());
            match value {
                Value::Object(inner)
                    if !is_condition
                        && (is_schema
                            || ["dependencies", "properties", "patternProperties"].contains(&key.as_str())) =>
                {
                    self.object(inner, !is_schema, path, into);
                }
                Value::Array(schemas) if !are_schemas && key == "allOf" => {
                    for (index, schema) in schemas.iter().enumerate() {
                        into.text.push(if index == 0 { '[' } else { ',' });
                        path.push(index.to_string().into());
                        match schema {
                            Value::Object(inner) => self.object(inner, false, path, into),
                            other => into.text.push_str(&other.to_string()),
                        }
                        path.pop();
                    }
                    into.text.push_str(if schemas.is_empty() { "[]" } else { "]" });
                }
                other => into.text.push_str(&serde_json::to_string(other).unwrap_or_default()),
            }
            let text = &into.text[start..];
            let is_same_as_else = is_condition && value["$ref"] == SAME_AS_ELSE;
            if is_schema && value.is_object() && text.len() > WORTH_MARKING || is_same_as_else {
                let next = self.ids.len();
                let id =
                    self.ids.get(text).copied().unwrap_or_else(|| *self.ids.entry(text.to_owned()).or_insert(next));
                let path = path.iter().map(|step| step.to_string()).collect();
                into.subschemas.push(Subschema {
                    range: start..into.text.len(),
                    id,
                    path,
                    is_condition,
                    is_same_as_else,
                });
            }
            path.pop();
        }
    }
}
