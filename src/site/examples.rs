//! Chooses a failing and a passing example of a rule for its page, from the examples in its overlay.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::cel::Expr;
use crate::example::derived::Values;
use crate::inventory::{Examples, Inventory, NodeId};
use crate::merge::merge;
use crate::model::constraint::{Constraint, Limit};
use crate::overlay::file::syntax::Keywords;
use crate::overlay::item::{Body, Item};
use crate::overlay::scope::target::Step;
use crate::overlay::{Layer, Overlays};

/// In bytes of JSON. A list of a thousand items shows nothing.
const LONGEST: usize = 700;

pub(super) fn of_item(item: &Item, layer: Layer, inventory: &Inventory, overlays: &Overlays) -> Examples {
    let present = in_sample(inventory, item);
    match &item.body {
        Body::Rule(rule) => of_rule(item, rule.expression.tree_or_unknown(), present),
        Body::Field(keywords) => of_field(item, keywords, Values::of(overlays, layer, keywords, present), present),
    }
}

/// The value that the item's sample has where the item applies.
fn in_sample<'i>(inventory: &Inventory, item: &'i Item) -> Option<&'i Value> {
    let sample = item.setting.sample.as_ref()?;
    if let Some(at) = &item.setting.at {
        return at.iter().chain(&item.path).try_fold(sample, |value, step| match step {
            Step::Field(name) => value.get(name),
            Step::Element => value.get(0),
        });
    }
    let mut kinds = inventory.kinds.iter();
    let root = kinds.find(|root| sample["kind"] == root.kind && sample["apiVersion"] == root.api_version)?;
    first_place(inventory, root.slot.node, sample, item)
}

fn first_place<'v>(inventory: &Inventory, id: NodeId, value: &'v Value, item: &Item) -> Option<&'v Value> {
    let node = &inventory.nodes[id];
    if inventory.rules_of(node).flat_map(|rule| &rule.item).any(|(own, _)| Arc::as_ptr(own) == item) {
        return Some(value);
    }
    let fields = node.fields.iter().filter_map(|field| Some((field, value.get(&field.name)?)));
    let first_element = value.get(0).or_else(|| value.as_object()?.values().next());
    let mut children = fields.chain(node.element.as_ref().zip(first_element));
    children.find_map(|(slot, inner)| first_place(inventory, slot.node, inner, item))
}

fn is_short(value: &Value) -> bool {
    value.to_string().len() <= LONGEST
}

/// A rule's examples are changes to its sample. Each is shown with what the rule reads of the sample.
fn of_rule(item: &Item, rule: &Expr, present: Option<&Value>) -> Examples {
    let selected = rule.fields_of("self");
    let is_read = |field: &str| {
        selected.iter().any(|name| name.unescaped() == field) || rule.contains(&|part| part.as_text() == Some(field))
    };
    let mut base = present.cloned().unwrap_or(json!({}));
    [&item.setting.with, &item.with].into_iter().flatten().for_each(|with| merge(&mut base, with));
    if let Value::Object(fields) = &mut base {
        fields.retain(|name, _| selected.is_empty() || is_read(name));
    }
    let changed = |change: &Value| {
        let mut value = base.clone();
        merge(&mut value, change);
        if let Value::Object(fields) = &mut value {
            fields.retain(|name, own| !own.is_null() || !is_read(name));
        }
        value
    };
    let first = |changes: &[Value]| changes.iter().map(changed).find(is_short).into_iter().collect();
    Examples { fails: first(&item.reject), passes: first(&item.accept), beside: None }
}

/// Null stands for a field that is left out.
fn of_field(item: &Item, keywords: &Keywords, derived: Values, present: Option<&Value>) -> Examples {
    let Values { mut passing, refused } = derived;
    // A run of letters has the right length, and may break anything else.
    let is_filler = |value: &Value| value.as_str().is_some_and(|text| text.bytes().all(|letter| letter == b'a'));
    let has_pattern = keywords.constraints.iter().any(|constraint| matches!(constraint, Constraint::Pattern(_)));
    passing.retain(|value| !has_pattern || !is_filler(value));
    passing.sort_by_key(is_filler);
    let sampled = present.filter(|_| !keywords.is_forbidden()).cloned();
    let left_out = |applies: bool| applies.then_some(Value::Null);
    let mut passes = item.accept.iter().cloned().chain(sampled).chain(passing).chain(left_out(keywords.is_forbidden()));

    // A zero may count as unset, and then passes.
    let refused = refused.into_iter().filter(|value| *value != "" && *value != json!([]));
    let is_negative_maximum =
        |one: &Constraint| matches!(one, Constraint::Limit(Limit::Maximum, most) if !most.is_u64());
    let refused = refused.map(|value| {
        if value == 0 && !keywords.constraints.iter().any(is_negative_maximum) { json!(-1) } else { value }
    });
    let mut fails = item.reject.iter().cloned().chain(refused).chain(left_out(keywords.required == Some(true)));

    let mut beside = item.with.clone().filter(|_| item.path.len() == 1);
    if let (Some(Value::Object(fields)), [Step::Field(own)]) = (&mut beside, &item.path[..]) {
        fields.shift_remove(own);
    }
    Examples { fails: Vec::from_iter(fails.find(is_short)), passes: Vec::from_iter(passes.find(is_short)), beside }
}
