//! A value's keywords as JSON text, with the subschemas marked that a file need not repeat.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

use super::conditions::Members;
use crate::model::text::quoted;

/// A reference to anything shorter, in bytes, saves nothing.
const WORTH_MARKING: usize = 120;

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

    /// `are_schemas` is for a map from field names to schemas.
    fn members<'k>(
        &mut self,
        members: &'k Members,
        are_schemas: bool,
        path: &mut Vec<&'k str>,
        into: &mut PrintedKeywords,
    ) {
        for (index, (key, value)) in members.iter().enumerate() {
            into.text.extend([if index == 0 { "" } else { "," }, &quoted(key), ":"]);
            let start = into.text.len();
            let is_schema = are_schemas
                || ["if", "then", "else", "items", "additionalProperties", "propertyNames"].contains(&key.as_str());
            let is_condition = !are_schemas && key == "if";
            path.push(key);
            match value {
                Value::Object(inner)
                    if !is_condition && (is_schema || key == "dependencies" || key == "properties") =>
                {
                    into.text.push('{');
                    self.members(inner, !is_schema, path, into);
                    into.text.push('}');
                }
                other => into.text.push_str(&serde_json::to_string(other).unwrap_or_default()),
            }
            let text = &into.text[start..];
            if is_schema && value.is_object() && text.len() > WORTH_MARKING {
                let next = self.ids.len();
                let id =
                    self.ids.get(text).copied().unwrap_or_else(|| *self.ids.entry(text.to_owned()).or_insert(next));
                let path = path.iter().map(|step| (*step).to_owned()).collect();
                into.subschemas.push(Subschema { range: start..into.text.len(), id, path, is_condition });
            }
            path.pop();
        }
    }
}
