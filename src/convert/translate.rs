//! Translates one OpenAPI schema into JSON Schema draft-07.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::conversion::{Conversion, References};
use crate::error::{Error, Result};

const MAX_NESTING: usize = 400;
/// The most schemas that one file may hold once references are inlined.
const MAX_SCHEMAS: usize = 500_000;

pub(super) struct Translator<'a> {
    conversion: &'a Conversion<'a>,
    references: References<'a>,
    /// The recursive types that the file refers to.
    needed: IndexSet<&'a str>,
    /// Why references could not be followed.
    dangling: Vec<String>,
    is_recursive: HashMap<&'a str, bool>,
    schemas: usize,
    nesting: usize,
}

impl<'a> Translator<'a> {
    pub(super) fn new(conversion: &'a Conversion, references: References<'a>) -> Self {
        Self {
            conversion,
            references,
            needed: IndexSet::new(),
            dangling: Vec::new(),
            is_recursive: HashMap::new(),
            schemas: 0,
            nesting: 0,
        }
    }

    fn source(&self, name: &str) -> &'a Value {
        self.conversion.document.pointer(self.conversion.container).map_or(&Value::Null, |schemas| &schemas[name])
    }

    pub(super) fn named(&mut self, name: &str) -> Result<Value> {
        let schema = self
            .schema(self.source(name), false)
            .map_err(|error| error.at(format!("{}/{name}", self.conversion.container)))?;
        // Draft-07 ignores whatever stands beside a reference, `definitions` included.
        Ok(if schema.get("$ref").is_some() || !schema.is_object() { json!({"allOf": [schema]}) } else { schema })
    }

    /// The types that this one refers to, and why its other references cannot be followed.
    pub(super) fn references_of(mut self, name: &str) -> Result<(IndexSet<&'a str>, Vec<String>)> {
        self.named(name)?;
        Ok((self.needed, self.dangling))
    }

    pub(super) fn stand_alone(&mut self, name: &str) -> Result<Value> {
        let mut schema = self.named(name)?;
        let mut done = 0;
        while let Some(name) = self.needed.get_index(done).copied() {
            schema["definitions"][name] = self.named(name)?;
            done += 1;
        }
        Ok(schema)
    }

    /// What a reference points at, and its name if it is one of the document's types.
    fn resolve(&self, reference: &str) -> Result<(Option<&'a str>, &'a Value)> {
        let elsewhere = || Error::new(format!("refers to {reference}, in another document; bundle them first"));
        let pointer = percent_decode_str(reference.strip_prefix('#').ok_or_else(elsewhere)?).decode_utf8_lossy();
        let target = self.conversion.document.pointer(&pointer);
        let target = target.ok_or_else(|| Error::new(format!("refers to {reference}, which is not defined")))?;
        let name = pointer.strip_prefix(self.conversion.container).and_then(|rest| rest.strip_prefix('/'));
        Ok((name.and_then(|name| self.conversion.files.get_key_value(name)).map(|(name, _)| name.as_str()), target))
    }

    fn is_recursive(&mut self, name: &'a str) -> bool {
        if let Some(known) = self.is_recursive.get(name) {
            return *known;
        }
        let (mut pending, mut seen) = (vec![self.source(name)], HashSet::new());
        let mut found = false;
        while let Some(value) = pending.pop().filter(|_| !found) {
            let reference = value["$ref"].as_str().filter(|reference| seen.insert(*reference));
            if let Some(Ok((target_name, target))) = reference.map(|reference| self.resolve(reference)) {
                found = target_name == Some(name);
                pending.push(target);
            }
            pending.extend(value.as_object().into_iter().flat_map(Map::values));
            pending.extend(value.as_array().into_iter().flatten());
        }
        *self.is_recursive.entry(name).or_insert(found)
    }

    /// A schema that `is_part` of another describes only some of the fields, so it is never closed.
    fn schema(&mut self, source: &'a Value, is_part: bool) -> Result<Value> {
        self.schemas += 1;
        if self.nesting > MAX_NESTING {
            return Err(Error::new(format!(
                "its references form a cycle, or nest deeper than the limit of {MAX_NESTING}"
            )));
        }
        if self.schemas > MAX_SCHEMAS && self.references == References::Inlined {
            return Err(Error::new(format!(
                "would hold more than the limit of {MAX_SCHEMAS} schemas with its references inlined"
            )));
        }
        self.nesting += 1;
        let translated = match (source.as_object(), source["$ref"].as_str()) {
            (_, Some(reference)) => self.reference(reference, is_part),
            (Some(keywords), _) => self.keywords(keywords, is_part),
            _ if source.is_boolean() => Ok(source.clone()),
            _ => Ok(json!({})),
        };
        self.nesting -= 1;
        translated
    }

    fn reference(&mut self, reference: &str, is_part: bool) -> Result<Value> {
        if !reference.starts_with('#') && !self.conversion.is_stand_alone {
            return Ok(json!({"$ref": reference}));
        }
        let (name, target) = match self.follow(reference) {
            Ok(found) => found,
            Err(error) => {
                self.dangling.push(error.to_string());
                return Ok(json!({"$ref": reference}));
            }
        };
        let Some(name) = name else { return self.schema(target, is_part) };
        // The type's own schema is closed, and would refuse the other parts' fields.
        let must_be_open = is_part && self.conversion.options.is_strict && !self.is_part_of_itself(name);
        if must_be_open || (self.references == References::Inlined && !self.is_recursive(name)) {
            return self.schema(target, is_part);
        }
        self.needed.insert(name);
        Ok(json!({"$ref": self.conversion.address(name, self.references)}))
    }

    fn follow(&self, reference: &str) -> Result<(Option<&'a str>, &'a Value)> {
        let (name, target) = self.resolve(reference)?;
        let aliases = std::iter::successors(Some(target), |alias| Some(self.resolve(alias["$ref"].as_str()?).ok()?.1));
        if aliases.take(MAX_NESTING).count() == MAX_NESTING {
            return Err(Error::new(format!("{reference} is a cycle of references that reaches no schema")));
        }
        Ok((name, target))
    }

    /// Whether inlining the type as a part has already gone on for too long to be anything but a cycle.
    fn is_part_of_itself(&mut self, name: &'a str) -> bool {
        const DEEPEST_PART: usize = 12;
        self.nesting > DEEPEST_PART && self.is_recursive(name)
    }

    fn keywords(&mut self, source: &'a Map<String, Value>, is_part: bool) -> Result<Value> {
        let describes_fields = source.contains_key("properties");
        let mut keywords = Map::new();
        for (keyword, value) in source {
            let translated = match (keyword.as_str(), value) {
                ("properties" | "patternProperties" | "definitions", Value::Object(schemas)) => {
                    let each = schemas.iter().map(|(name, schema)| Ok((name.clone(), self.schema(schema, false)?)));
                    Value::Object(each.collect::<Result<_>>()?)
                }
                ("allOf" | "anyOf" | "oneOf" | "items", Value::Array(schemas)) => {
                    let are_parts = keyword != "items"
                        && (is_part || describes_fields || (keyword == "allOf" && schemas.len() > 1));
                    Value::Array(schemas.iter().map(|schema| self.schema(schema, are_parts)).collect::<Result<_>>()?)
                }
                ("items" | "additionalProperties" | "additionalItems" | "not", _) => {
                    self.schema(value, keyword == "not")?
                }
                // Draft-03's flag, which Swagger documents often have.
                ("required", Value::Bool(_)) | ("$schema" | "id", _) => continue,
                ("type", _) if value == "file" => continue,
                _ => value.clone(),
            };
            keywords.insert(keyword.clone(), translated);
        }
        modernize(&mut keywords);
        if self.conversion.options.is_strict && !is_part {
            self.close(source, &mut keywords);
        }
        let is_nullable =
            ["nullable", "x-nullable"].map(|flag| keywords.shift_remove(flag)).contains(&Some(true.into()));
        Ok(if is_nullable { with_null(keywords) } else { keywords.into() })
    }

    /// Refuses the fields that neither the schema nor any of its parts lists.
    fn close(&self, source: &'a Map<String, Value>, keywords: &mut Map<String, Value>) {
        let is_composed = source.get("allOf").and_then(Value::as_array).is_some_and(|parts| parts.len() > 1);
        if !source.contains_key("properties") && !is_composed {
            return;
        }
        let (mut pending, mut seen, mut fields) = (vec![source], HashSet::new(), Vec::new());
        while let Some(part) = pending.pop() {
            if part.contains_key("additionalProperties") || part.contains_key("x-kubernetes-preserve-unknown-fields") {
                return;
            }
            fields.extend(part.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys));
            let reference = part.get("$ref").and_then(Value::as_str).filter(|reference| seen.insert(*reference));
            let referred = reference.and_then(|reference| self.resolve(reference).ok()).map(|(_, target)| target);
            let listed =
                ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|keyword| part.get(keyword)?.as_array()).flatten();
            pending.extend(listed.chain(referred).filter_map(Value::as_object));
        }
        if let Some(Value::Object(listed)) =
            (!fields.is_empty()).then(|| keywords.entry("properties").or_insert(json!({})))
        {
            fields.into_iter().for_each(|field| _ = listed.entry(field).or_insert(json!({})));
            keywords.insert("additionalProperties".into(), false.into());
        }
    }
}

fn modernize(keywords: &mut Map<String, Value>) {
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(is_exclusive) = keywords.get(flag).and_then(Value::as_bool) {
            keywords.shift_remove(flag);
            let bound = if is_exclusive { keywords.shift_remove(bound) } else { None };
            keywords.extend(bound.map(|bound| (flag.to_owned(), bound)));
        }
    }
    if keywords.get("format").is_some_and(|format| format == "int-or-string") {
        keywords.shift_remove("format");
        keywords.insert("type".into(), json!(["string", "integer"]));
    }
    if keywords.contains_key("properties") {
        keywords.entry("type").or_insert("object".into());
    }
}

fn with_null(mut keywords: Map<String, Value>) -> Value {
    if ["allOf", "anyOf", "oneOf", "not"].iter().any(|junctor| keywords.contains_key(*junctor)) {
        return json!({"anyOf": [{"type": "null"}, keywords]});
    }
    if let Some(name) = keywords.get_mut("type").filter(|name| name.is_string()) {
        *name = json!([name.take(), "null"]);
    }
    if let Some(Value::Array(values)) = keywords.get_mut("enum") {
        values.extend((!values.contains(&Value::Null)).then_some(Value::Null));
    }
    keywords.into()
}
