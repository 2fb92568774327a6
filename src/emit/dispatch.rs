//! `all.json`, which picks a schema by `apiVersion` and `kind`. Unlike `oneOf`, `if` is never ambiguous, and it passes
//! the API versions that it does not know.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::flavor::Flavor;
use super::pointer::fragment;
use crate::lower::unrendered::PLACEHOLDER;
use crate::model::{Kind, Origin};

/// kubectl reads a `List` of API version `v1` as its items.
const LIST: (&str, &str) = ("v1", "List");
/// Marks a tree's own `all.json`, which a build may replace.
pub(crate) const COMMENT: &str = "Every kind of this tree. kubeschema writes this file.";

/// A custom kind's schema, by its path from the root of the tree.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CustomFile {
    pub api_version: String,
    pub kind: String,
    pub path: String,
}

fn when(fields: &[(&str, &str)], then: Value) -> Value {
    let names: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
    let pinned: Value = fields.iter().map(|(name, value)| (*name, json!({"const": value}))).collect();
    json!({"if": {"type": "object", "required": names, "properties": pinned}, "then": then})
}

fn when_kind((api_version, kind): (&str, &str), then: Value) -> Value {
    when(&[("apiVersion", api_version), ("kind", kind)], then)
}

/// The schema of a field, for which the unrendered flavour also takes a placeholder.
fn in_flavor(schema: Value, flavor: Flavor) -> Value {
    if flavor != Flavor::Unrendered {
        return schema;
    }
    let mut relaxed = json!({"if": {"type": "string", "pattern": PLACEHOLDER}, "else": schema});
    if let Some(values) = schema.get("enum") {
        // Completion does not look into `else`.
        relaxed["anyOf"] = json!([{"enum": values}, {}]);
    }
    relaxed
}

fn for_items_of_a_list(reference: &str, flavor: Flavor) -> Value {
    let items = in_flavor(json!({"type": ["array", "null"], "items": {"$ref": reference}}), flavor);
    when_kind(LIST, json!({"type": "object", "properties": {"items": items}}))
}

/// The branches for a release's kinds, whose definitions are at `address`.
pub(super) fn within_release(kinds: &[&Kind], address: &str, flavor: Flavor) -> Value {
    let of_kind = |kind: &&Kind| {
        let schema = json!({"$ref": format!("{address}{}", fragment(&kind.type_name))});
        when_kind((&kind.name.api_version(), &kind.name.kind), schema)
    };
    // A part of a spec also carries a few kinds of other API versions, such as Scale, but none that can be created.
    let creatable = kinds.iter().filter(|kind| kind.origin == Origin::BuiltIn && kind.scope.is_some());
    let whole_versions: BTreeSet<String> = creatable.map(|kind| kind.name.api_version()).collect();
    let no_other_kind = |api_version: &String| {
        let own = kinds.iter().filter(|kind| kind.name.api_version() == *api_version);
        let names: BTreeSet<&str> =
            own.map(|kind| &*kind.name.kind).chain((api_version == LIST.0).then_some(LIST.1)).collect();
        let kind = in_flavor(json!({"enum": names}), flavor);
        when(&[("apiVersion", api_version)], json!({"type": "object", "properties": {"kind": kind}}))
    };
    kinds
        .iter()
        .map(of_kind)
        .chain(whole_versions.iter().map(no_other_kind))
        .chain([for_items_of_a_list("#", flavor)])
        .collect()
}

/// The file at the root of a tree, which refers to a release's `all.json` and to each custom kind's file.
pub(crate) fn of_tree(release: Option<&str>, mut custom: Vec<CustomFile>, flavor: Flavor) -> Vec<u8> {
    const CUSTOM: &str = "#/definitions/custom";
    custom.sort();
    let mut by_version: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for CustomFile { api_version, kind, path } in &custom {
        by_version.entry(api_version).or_default().push(when(&[("kind", kind)], json!({"$ref": path})));
    }
    let of_version = |(api_version, kinds)| when(&[("apiVersion", api_version)], json!({"allOf": kinds}));
    let branches: Value = by_version.into_iter().map(of_version).chain([for_items_of_a_list(CUSTOM, flavor)]).collect();
    let parts: Value = release.into_iter().chain([CUSTOM]).map(|reference| json!({"$ref": reference})).collect();
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "$comment": COMMENT,
        "allOf": parts,
        "definitions": {"custom": {"allOf": branches}},
    });
    format!("{schema}\n").into_bytes()
}
