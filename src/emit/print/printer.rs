//! Prints schemas as compact JSON, with a `$ref` in place of each one that is written elsewhere.

use std::collections::{HashMap, HashSet};

use crate::emit::flavor::Flavor;
use crate::emit::passes::{Definitions, Position};
use crate::emit::pointer::push_step;
use crate::emit::tree::{Cycles, Described, FastHash, Form, Schema, Subschema};
use crate::model::text::Text;

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub flavor: Flavor,
    /// Whether unknown fields are refused.
    pub is_strict: bool,
    pub has_descriptions: bool,
    pub is_pretty: bool,
}

/// One step from the root of the file. Few places are referred to, so a pointer is made only when it is needed.
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

pub(super) struct Printer<'a> {
    cycles: &'a Cycles,
    style: Style,
    definitions: &'a Definitions,
    /// Of the file with the definitions, or empty for this one.
    address: &'a str,
    /// See `Sharing::repeated`.
    repeated: &'a HashSet<&'a Schema, FastHash>,
    /// The pointer to the first copy of each repeated or recursive schema.
    first_copies: HashMap<&'a Schema, String, FastHash>,
    path: Vec<Step<'a>>,
    out: &'a mut Vec<u8>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(
        cycles: &'a Cycles,
        style: Style,
        definitions: &'a Definitions,
        address: &'a str,
        repeated: &'a HashSet<&'a Schema, FastHash>,
        out: &'a mut Vec<u8>,
    ) -> Self {
        Self { cycles, style, definitions, address, repeated, first_copies: HashMap::default(), path: Vec::new(), out }
    }

    /// With `own_definitions` the file holds the definitions, whose entries are at that position.
    pub(super) fn file(mut self, root: &'a Described, own_definitions: Option<Position>) {
        self.text(r#"{"$schema":"http://json-schema.org/draft-07/schema#""#);
        self.description(root.description.as_ref());
        self.members(&root.schema, Position::default());
        if let Some(position) = own_definitions {
            self.key("definitions");
            self.text("{");
            for (name, entry) in &self.definitions.entries {
                self.path = vec![Step::Key("definitions"), Step::Key(name)];
                self.key(name);
                self.text("{");
                self.description(entry.description.as_ref());
                self.members(&entry.schema, position);
                self.text("}");
            }
            self.text("}");
        }
        self.text("}");
    }

    /// The members of a schema's object, whatever else refers to it.
    fn members(&mut self, schema: &'a Schema, position: Position) {
        let Some(keywords) = self.cycles.resolve(schema).keywords() else { return };
        if !position.is_condition && (is_recursive(schema) || self.repeated.contains(schema)) {
            let path = &self.path;
            self.first_copies.entry(schema).or_insert_with(|| pointer_to(path));
        }
        let assertions = self.cycles.resolve(schema).text();
        if !assertions.is_empty() {
            self.member(assertions);
        }
        for group in keywords.subschemas().chunk_by(|a, b| a.keyword == b.keyword) {
            self.applicator(group, position);
        }
        if keywords.is_closed && self.style.is_strict {
            self.member(r#""additionalProperties":false"#);
        }
    }

    /// One keyword with all its subschemas.
    fn applicator(&mut self, group: &'a [Subschema], position: Position) {
        let keyword = group[0].keyword;
        let (open, close) = match (keyword.holds_a_map(), keyword.holds_a_list()) {
            (true, _) => ("\":{", "}"),
            (_, true) => ("\":[", "]"),
            _ => ("\":", ""),
        };
        self.member("\"");
        self.text(keyword.name());
        self.text(open);
        self.path.push(Step::Key(keyword.name()));
        let depth = self.path.len();
        for (index, part) in group.iter().enumerate() {
            if let Some(name) = &part.name {
                self.key(name);
                self.path.push(Step::Key(name));
            } else if keyword.holds_a_list() {
                self.text(if index == 0 { "" } else { "," });
                self.path.push(Step::Index(index));
            }
            self.subschema(part, position.of(part));
            self.path.truncate(depth);
        }
        self.path.pop();
        self.text(close);
    }

    fn subschema(&mut self, part: &'a Subschema, position: Position) {
        let schema = &part.schema;
        if let Form::Verbatim(_) = schema.form() {
            return self.text(schema.text());
        }
        self.text("{");
        self.description(part.description.as_ref());
        if !self.reference(schema, position) {
            self.members(schema, position);
        }
        self.text("}");
    }

    /// Prints a `$ref` if the schema is written elsewhere, and returns whether it is.
    fn reference(&mut self, schema: &Schema, position: Position) -> bool {
        let may_be_defined = position.is_condition || schema.is_named_type();
        let may_be_a_copy = !position.is_condition && (position.may_refer_back || is_recursive(schema));
        let else_branch;
        let (address, pointer) = if let Form::SameAsElse = schema.form() {
            else_branch = pointer_to(&self.path[..self.path.len() - 1]) + "/else";
            ("", else_branch.as_str())
        } else if may_be_defined && let Some(fragment) = self.definitions.fragment_of(schema) {
            (self.address, fragment)
        } else if may_be_a_copy && let Some(pointer) = self.first_copies.get(schema) {
            ("", pointer.as_str())
        } else {
            return false;
        };
        start_member(self.out, "\"$ref\":");
        if address.is_empty() {
            // A pointer has no character that JSON escapes.
            ["\"", pointer, "\""].iter().for_each(|text| self.out.extend_from_slice(text.as_bytes()));
        } else {
            push_quoted(self.out, &[address, pointer].concat());
        }
        true
    }

    fn description(&mut self, description: Option<&Text>) {
        if let Some(description) = description.filter(|_| self.style.has_descriptions) {
            self.member("\"description\":");
            self.text(description.json());
        }
    }

    fn key(&mut self, name: &str) {
        self.member("");
        push_quoted(self.out, name);
        self.text(":");
    }

    fn member(&mut self, start: &str) {
        start_member(self.out, start);
    }

    fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }
}

/// Starts a member of the object that is open.
fn start_member(out: &mut Vec<u8>, start: &str) {
    if out.last() != Some(&b'{') {
        out.push(b',');
    }
    out.extend_from_slice(start.as_bytes());
}

fn push_quoted(out: &mut Vec<u8>, text: &str) {
    // Writing a string to memory cannot fail.
    let _ = serde_json::to_writer(out, text);
}

fn is_recursive(schema: &Schema) -> bool {
    matches!(schema.form(), Form::Recursive(_))
}

fn pointer_to(path: &[Step]) -> String {
    let mut pointer = "#".to_owned();
    for step in path {
        match step {
            Step::Key(key) => push_step(&mut pointer, key),
            Step::Index(index) => push_step(&mut pointer, &index.to_string()),
        }
    }
    pointer
}
