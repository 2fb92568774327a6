//! A value's keywords as JSON text, with the subschemas marked that a file need not repeat.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

use super::conditions::Members;
use crate::model::text::quoted;

/// The target of a `$ref` under `if` that stands for the `else` beside it. Only a file's writer knows where that is.
pub(super) const SAME_AS_ELSE: &str = "#else";

/// A reference to a place in the file is about this long, in bytes.
const WORTH_A_POINTER: usize = 120;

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
    pub role: Role,
}

/// A path is the steps from the value's schema.
pub(crate) enum Role {
    /// An `if`, or a part of one. No error is ever reported from there, so a reference blurs none.
    Condition {
        is_whole: bool,
    },
    Reporting {
        path: Vec<String>,
    },
    SameAs {
        path: Vec<String>,
    },
}

#[derive(Default)]
pub(super) struct KeywordPrinter {
    ids: HashMap<String, usize>,
}

struct Printing<'p, 'k> {
    ids: &'p mut HashMap<String, usize>,
    path: Vec<Cow<'k, str>>,
    /// The length of the path to the `if` that is being printed.
    condition: Option<usize>,
    printed: PrintedKeywords,
}

impl KeywordPrinter {
    pub(super) fn print(&mut self, keywords: &Members) -> PrintedKeywords {
        let mut printing =
            Printing { ids: &mut self.ids, path: Vec::new(), condition: None, printed: PrintedKeywords::default() };
        printing.members(keywords, Printing::keyword);
        printing.printed.subschemas.sort_by_key(|subschema| subschema.range.start);
        printing.printed
    }
}

impl<'k> Printing<'_, 'k> {
    fn text(&mut self, text: &str) {
        self.printed.text.push_str(text);
    }

    fn members(&mut self, members: &'k Members, print: fn(&mut Self, &str, &'k Value)) {
        for (index, (key, value)) in members.iter().enumerate() {
            self.printed.text.extend([if index == 0 { "" } else { "," }, &quoted(key), ":"]);
            self.path.push(key.into());
            print(self, key, value);
            self.path.pop();
        }
    }

    fn keyword(&mut self, keyword: &str, value: &'k Value) {
        match (keyword, value) {
            ("if", _) if self.condition.is_none() => {
                self.condition = Some(self.path.len());
                self.schema(value);
                self.condition = None;
            }
            ("allOf" | "oneOf" | "items", Value::Array(schemas)) => {
                self.text("[");
                for (index, schema) in schemas.iter().enumerate() {
                    self.text(if index == 0 { "" } else { "," });
                    self.path.push(index.to_string().into());
                    self.schema(schema);
                    self.path.pop();
                }
                self.text("]");
            }
            ("dependencies" | "properties" | "patternProperties", Value::Object(schemas)) => {
                self.text("{");
                self.members(schemas, |this, _, schema| this.schema(schema));
                self.text("}");
            }
            ("if" | "then" | "else" | "not" | "items" | "additionalItems" | "contains", _)
            | ("additionalProperties" | "propertyNames", _) => self.schema(value),
            _ => self.text(&value.to_string()),
        }
    }

    fn schema(&mut self, schema: &'k Value) {
        let Value::Object(keywords) = schema else { return self.text(&schema.to_string()) };
        let start = self.printed.text.len();
        self.text("{");
        self.members(keywords, Self::keyword);
        self.text("}");
        let text = &self.printed.text[start..];
        let path = || self.path.iter().map(|step| step.to_string());
        let role = match self.condition {
            _ if schema["$ref"] == SAME_AS_ELSE => {
                Role::SameAs { path: path().take(self.path.len() - 1).chain(["else".to_owned()]).collect() }
            }
            Some(length) if is_slow_to_compile(text) => Role::Condition { is_whole: length == self.path.len() },
            None if text.len() > WORTH_A_POINTER => Role::Reporting { path: path().collect() },
            _ => return,
        };
        let next = self.ids.len();
        let id = self.ids.get(text).copied().unwrap_or_else(|| *self.ids.entry(text.to_owned()).or_insert(next));
        self.printed.subschemas.push(Subschema { range: start..self.printed.text.len(), id, role });
    }
}

/// Whether a reference to it is quicker than a copy: it holds a long pattern, or at least two further schemas.
fn is_slow_to_compile(text: &str) -> bool {
    text.len() > 30 && (text.contains("\"pattern") || text.matches(":{").nth(2).is_some())
}
