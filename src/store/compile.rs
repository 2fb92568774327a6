//! Checks that schemas compile and that their references resolve.
//!
//! kubeconform takes a schema that does not compile for a missing one, and may skip the resource in silence.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Map, Value, json};

use crate::digest::Digest;
use crate::emit::check::compiles;
use crate::emit::names::DEFINITIONS;
use crate::error::{Error, Result};

/// Each worker holds a whole compiled schema, so their number bounds the memory on a large machine.
const MAX_WORKERS: usize = 8;
/// The validator recurses as deep as a schema nests.
const STACK_SIZE: usize = 256 << 20;

/// Runs a job that compiles schemas in parallel.
pub(crate) fn on_workers<T: Send>(job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let workers = rayon::current_num_threads().min(MAX_WORKERS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).stack_size(STACK_SIZE).build();
    pool.map_err(|cause| Error::new(format!("cannot start threads: {cause}")))?.install(job)
}

/// A schema's references into other files, or why it does not compile.
type Outcome = std::result::Result<Vec<String>, String>;

/// Compiles each distinct content once, since patch releases and aliases repeat the same bytes.
#[derive(Default)]
pub(crate) struct Checker {
    outcomes: Mutex<HashMap<Digest, Arc<OnceLock<Outcome>>>>,
}

impl Checker {
    /// Gives the references that are left for [`dangling`] to follow.
    pub(crate) fn compile(&self, bytes: &[u8], digest: Digest) -> Result<Vec<String>> {
        let slot = self.outcomes.lock().unwrap_or_else(PoisonError::into_inner).entry(digest).or_default().clone();
        slot.get_or_init(|| compile(bytes)).clone().map_err(Error::new)
    }
}

/// Whether a schema of ours may be broken by a change to another file.
pub(crate) fn may_refer_elsewhere(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_ok_and(|text| text.contains(DEFINITIONS))
}

fn parse(bytes: &[u8]) -> std::result::Result<Value, String> {
    if bytes.is_empty() {
        return Err("is empty".to_owned());
    }
    serde_json::from_slice(bytes).map_err(|cause| format!("is not JSON: {cause}"))
}

fn compile(bytes: &[u8]) -> Outcome {
    let mut schema = parse(bytes)?;
    let mut references = Vec::new();
    take_outside_references(&mut schema, &mut references);
    if let Value::Object(root) = &mut schema {
        use_every_definition(root);
    }
    compiles(&schema).map_err(|cause| format!("does not compile: {cause}"))?;
    references.sort_unstable();
    references.dedup();
    Ok(references)
}

/// Leaves a schema that stands alone. It descends by keyword, since a default value may hold a `$ref` that is data.
fn take_outside_references(schema: &mut Value, references: &mut Vec<String>) {
    let schema = match schema {
        Value::Object(schema) => schema,
        Value::Array(schemas) => return schemas.iter_mut().for_each(|item| take_outside_references(item, references)),
        _ => return,
    };
    if let Some(reference) = schema.get("$ref").and_then(Value::as_str).filter(|text| !text.starts_with('#')) {
        references.push(reference.to_owned());
        schema.remove("$ref");
    }
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "definitions" | "dependencies", Value::Object(named)) => {
                named.values_mut().for_each(|inner| take_outside_references(inner, references));
            }
            (
                "items"
                | "additionalItems"
                | "contains"
                | "additionalProperties"
                | "propertyNames"
                | "allOf"
                | "anyOf"
                | "oneOf"
                | "not"
                | "if"
                | "then"
                | "else",
                inner,
            ) => take_outside_references(inner, references),
            _ => {}
        }
    }
}

/// A validator compiles only what the root uses, but other files may use any definition.
fn use_every_definition(root: &mut Map<String, Value>) {
    let Some(Value::Object(definitions)) = root.get("definitions") else { return };
    let use_of = |name: &String| {
        let step = name.replace('~', "~0").replace('/', "~1");
        json!({"$ref": format!("#/definitions/{}", utf8_percent_encode(&step, NON_ALPHANUMERIC))})
    };
    let uses: Vec<Value> = definitions.keys().map(use_of).collect();
    if !uses.is_empty()
        && let Value::Array(all) = root.entry("allOf").or_insert_with(|| json!([]))
    {
        all.extend(uses);
    }
}

/// Each file that holds a reference to nothing, with the first such reference. `read` gives a file of the tree,
/// and `exists` spares reading one that is only referred to as a whole.
pub(crate) fn dangling<'a, 'b>(
    references: impl IntoIterator<Item = (&'a str, &'b [String])>,
    exists: impl Fn(&str) -> bool,
    read: impl Fn(&str) -> Option<Vec<u8>>,
) -> BTreeMap<&'a str, Error> {
    let mut by_target: BTreeMap<Option<String>, Vec<(&str, &str, &str)>> = BTreeMap::new();
    for (path, references) in references {
        for reference in references {
            let (document, pointer) = reference.split_once('#').unwrap_or((reference, ""));
            by_target.entry(target(path, document)).or_default().push((path, reference, pointer));
        }
    }
    let mut errors = BTreeMap::new();
    for (target, uses) in by_target {
        if uses.iter().all(|(.., pointer)| pointer.is_empty()) && target.as_deref().is_some_and(&exists) {
            continue;
        }
        let document = target.and_then(|target| parse(&read(&target)?).ok());
        for (path, reference, pointer) in uses {
            let pointer = percent_decode_str(pointer).decode_utf8_lossy();
            if document.as_ref().and_then(|document| document.pointer(&pointer)).is_none() {
                errors.entry(path).or_insert_with(|| Error::new(format!("the reference {reference} does not resolve")));
            }
        }
    }
    errors
}

/// The file that `document` means when `from` names it, or `None` if that is outside the tree.
///
/// A tree does not know the URL that serves it, so a URL stands for the file of that name beside `from`.
fn target(from: &str, document: &str) -> Option<String> {
    let relative = if document.contains("://") { document.rsplit('/').next()? } else { document };
    let relative = percent_decode_str(relative).decode_utf8_lossy();
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "" => return None,
            "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(schema: &Value) -> Outcome {
        compile(schema.to_string().as_bytes())
    }

    #[test]
    fn a_bad_pattern_is_found_even_in_a_definition_that_the_root_does_not_use() {
        let defining = |pattern: &str| outcome(&json!({"definitions": {"a.b": {}, "List<a/b>": {"pattern": pattern}}}));
        assert!(defining("a").is_ok());
        assert!(defining("(").unwrap_err().contains("does not compile"));
        assert!(outcome(&json!({"items": {"$ref": "#/definitions/none"}})).is_err());
    }

    #[test]
    fn only_references_in_schema_position_count() {
        let schema = json!({
            "properties": {"$ref": {"type": "string"}, "a": {"$ref": "b.json#/c"}},
            "default": {"$ref": "data.json"},
        });
        assert_eq!(outcome(&schema).unwrap(), ["b.json#/c"]);
    }

    #[test]
    fn references_resolve_only_to_what_the_tree_holds() {
        let read =
            |path: &str| (path == "v1/d.json").then(|| br#"{"definitions": {"a": {}, "List<a/b>": {}}}"#.to_vec());
        let resolves =
            |reference: &str| dangling([("v1/pod.json", &[reference.to_owned()][..])], |_| false, read).is_empty();
        for reference in ["d.json#/definitions/a", "../v1/d.json", "https://schemas.example/v1/d.json#/definitions/a"] {
            assert!(resolves(reference), "{reference}");
        }
        assert!(resolves("d.json#/definitions/List%3Ca~1b%3E"));
        for reference in ["d.json#/definitions/b", "e.json", "../../v1/d.json", "/v1/d.json"] {
            assert!(!resolves(reference), "{reference}");
        }
    }
}
