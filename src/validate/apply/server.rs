//! What server-side apply refuses and a create takes.
//!
//! It reads the manifest by the kind's list types, so a list may not hold a key twice. And it skips the step that drops
//! a custom resource's nulls, so those are left to fail the check of their type.

use std::collections::HashSet;

use serde_json::Value as Json;

use crate::cel::Origin;
use crate::cel::value::{Map, Value};
use crate::field_path::{Step, follow, set};
use crate::graph::defaults::Null;
use crate::graph::node::{Node, NodeId};
use crate::model::Semantics;
use crate::model::types::Types;
use crate::validate::KindSchema;
use crate::validate::diagnostic::Diagnostic;
use crate::validate::message::Message;
use crate::validate::repeats::repeats;

const REPEATED_KEY: &str = "apply/repeated-key";

/// `merged` is the manifest with what it keeps of the stored object, and `known` is what validating that has found.
pub(super) fn refusals(schema: KindSchema, written: &Json, merged: &Json, known: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // The server overlooks a list that it cannot read as entries.
    if written["metadata"]["managedFields"].as_array().is_some_and(|entries| entries.iter().all(Json::is_object)) {
        let path = ["metadata", "managedFields"].map(|name| Step::Field(name.into()));
        found.push(
            Diagnostic::error(path.into(), "apply/managed-fields", "must be left out of an object that is applied")
                .about_key(),
        );
    }
    visit(schema, schema.root, merged, &Origin::default(), &mut found);
    if !found.is_empty() {
        let errors = known.iter().filter(|diagnostic| diagnostic.is_error());
        let faulty: HashSet<&[Step]> = errors.flat_map(|error| [&error.path.0[..], last_item(&error.path.0)]).collect();
        found.retain(|refusal| match last_item(&refusal.path.0) {
            item @ [list @ .., _] if refusal.rule == REPEATED_KEY => !faulty.contains(item) && !faulty.contains(list),
            _ => !faulty.contains(&refusal.path.0[..]),
        });
    }
    found
}

/// A number too large for Go's 32 bits is not refused here, but loses its upper bits. `validate` runs on the result.
pub(super) fn with_wrapped_numbers(
    schema: KindSchema,
    written: &Json,
    diagnostics: Vec<Diagnostic>,
    validate: impl FnOnce(&Json) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let wrap = |error: &Diagnostic| {
        let path = Some(&error.path.0).filter(|_| error.rule == "decode/range")?;
        let node = node_at(schema, path)?;
        let wrapped = follow(written, path)?.as_i64().filter(|_| node.schema.encoding.is_none())? as i32;
        Some((path.clone(), wrapped))
    };
    let wrapped: Vec<(Vec<Step>, i32)> = diagnostics.iter().filter_map(wrap).collect();
    if wrapped.is_empty() {
        return diagnostics;
    }
    let mut sent = written.clone();
    wrapped.iter().for_each(|(path, number)| set(&mut sent, path, (*number).into()));
    let mut of_sent = validate(&sent);
    for (path, _) in wrapped {
        // Whatever is wrong with the wrapped number, the mistake is its size.
        let is_refused = of_sent.extract_if(.., |found| found.path.0 == path).filter(Diagnostic::is_error).count() > 0;
        let original = diagnostics.iter().find(|found| found.path.0 == path).cloned();
        of_sent.extend(original.map(|error| if is_refused { error } else { error.into_warning() }));
    }
    of_sent
}

fn node_at<'s>(schema: KindSchema<'s>, path: &[Step]) -> Option<&'s Node<'s>> {
    path.iter().try_fold(schema.node(schema.root), |node, step| {
        Some(schema.node(step.name().and_then(|name| node.field(name)).or(node.element)?))
    })
}

/// A Go struct without fields has the schema of a free map, so any field in it is dropped in silence.
pub(super) fn forgiving_empty_structs(schema: KindSchema, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let is_dropped = |found: &Diagnostic| match &found.path.0[..] {
        [parent @ .., _] if matches!(*found.message, Message::UnknownField(_)) => {
            node_at(schema, parent).is_some_and(|node| node.is_go() && node.fields.is_empty())
        }
        _ => false,
    };
    diagnostics.into_iter().map(|found| if is_dropped(&found) { found.into_warning() } else { found }).collect()
}

/// Whether it only forbids an empty list, which an update may turn into none at all.
pub(super) fn is_lost_in_merge(found: &Diagnostic, written: &Json) -> bool {
    let is_empty_list = || follow(written, &found.path.0).and_then(Json::as_array).is_some_and(Vec::is_empty);
    found.is_about_key && matches!(*found.message, Message::MustBe(_)) && is_empty_list()
}

/// The server also warns of some repeats, which is no news beside this.
pub(super) fn drop_echoes_of_repeats(diagnostics: &mut Vec<Diagnostic>) {
    let repeats = diagnostics.iter().filter(|diagnostic| diagnostic.rule == REPEATED_KEY);
    let items: HashSet<Vec<Step>> = repeats.map(|repeat| last_item(&repeat.path.0).to_vec()).collect();
    diagnostics.retain(|diagnostic| {
        let is_warning_rule = !diagnostic.is_error() && matches!(*diagnostic.message, Message::Rule { .. });
        let (path, is_at_list) = (&diagnostic.path.0, |item: &Vec<Step>| item[..item.len() - 1] == diagnostic.path.0);
        !is_warning_rule || !items.contains(last_item(path)) && !items.iter().any(is_at_list)
    });
}

/// The path up to its last list item.
fn last_item(path: &[Step]) -> &[Step] {
    &path[..path.iter().rposition(|step| matches!(step, Step::Item(_))).map_or(0, |at| at + 1)]
}

fn visit<'j>(schema: KindSchema<'j>, id: NodeId, json: &'j Json, origin: &Origin<'j>, found: &mut Vec<Diagnostic>) {
    let node = schema.node(id);
    match (json, node.element) {
        (Json::Null, _) if refuses_null(node) => {
            found.push(Diagnostic::error(origin.path().0, "apply/null", "is null; leave it out").about_key());
        }
        (Json::Array(items), Some(element)) => {
            check_keys(schema, node, items, origin, found);
            for (index, item) in items.iter().enumerate() {
                visit(schema, element, item, &origin.then(Step::<&str>::Item(index)), found);
            }
        }
        (Json::Object(entries), element) => {
            // A scalar has nothing to find.
            for (key, value) in
                entries.iter().filter(|(_, value)| value.is_null() || value.is_array() || value.is_object())
            {
                match (node.field(key), element) {
                    (Some(field), _) => visit(schema, field, value, &origin.then(Step::Field(key.as_str())), found),
                    (None, Some(element)) => {
                        visit(schema, element, value, &origin.then(Step::Key(key.as_str())), found)
                    }
                    (None, None) => {}
                }
            }
        }
        _ => {}
    }
}

/// A default still takes the place of a null.
pub(super) fn refuses_null(node: &Node) -> bool {
    let is_validated = node.semantics == Semantics::Custom && node.checked_schemas().next().is_some();
    let is_limited = node.types != Types::ANY || node.choices.is_some();
    is_validated && is_limited && node.defaults.null == Null::Unset && node.defaults.default().is_none()
}

fn check_keys(schema: KindSchema, list: &Node, items: &[Json], origin: &Origin, found: &mut Vec<Diagnostic>) {
    let null = items.iter().position(Json::is_null);
    let Some(keys) = (items.len() > 1 || null.is_some()).then(|| list.list_keys()).flatten() else { return };
    let beneath = |steps: Vec<Step>| [origin.path().0, steps].concat();
    if let Some(index) = null {
        return found.push(Diagnostic::error(beneath(vec![Step::Item(index)]), "apply/null", "is null; leave it out"));
    }
    // A key counts as it is written, and only one that is left out takes its default.
    let default_of = |key: &str| schema.node(schema.node(list.element?).field(key)?).defaults.unset_value();
    let keys_of = |item| {
        let entry = |key: &String| {
            (key.clone().into(), Json::get(item, key).or_else(|| default_of(key)).map_or(Value::Null, Value::of))
        };
        if keys.is_empty() { Value::of(item) } else { Map::new(keys.iter().map(entry).collect()).into() }
    };
    for (steps, first) in repeats(&items.iter().map(keys_of).collect::<Vec<_>>(), &keys) {
        found.push(Diagnostic::error(beneath(steps), REPEATED_KEY, Message::Repeats { keys: keys.to_vec(), first }));
    }
}
