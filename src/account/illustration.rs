//! A failing and a passing example of a rule, from those of its overlay.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::outline::Examples;
use crate::emit::templates::{Template, TemplateId};
use crate::lower::notes::RuleNote;
use crate::merge::merge;
use crate::model::constraint::{Constraint, Limit};
use crate::overlay::file::syntax::Keywords;
use crate::overlay::item::{Body, Item};
use crate::overlay::scope::target::Step;
use crate::overlay::{Layer, Overlays};
use crate::pipeline::Output;
use crate::pipeline::examples::derived::Values;

/// As JSON. A list of a thousand items shows nothing.
const LONGEST: usize = 700;

pub(super) struct Illustrator<'a> {
    output: &'a Output,
    overlays: &'a Overlays,
    made: HashMap<*const Item, Examples>,
}

impl<'a> Illustrator<'a> {
    pub(super) fn new(output: &'a Output, overlays: &'a Overlays) -> Self {
        Self { output, overlays, made: HashMap::new() }
    }

    pub(super) fn examples(&mut self, note: &RuleNote) -> Examples {
        let Some((item, layer)) = &note.basis.item else { return Examples::default() };
        let (output, overlays) = (self.output, self.overlays);
        let make = || match &item.body {
            Body::Rule(rule) => of_rule(item, &rule.expression.text, in_sample(output, item)),
            Body::Field(keywords) => of_field(item, keywords, (overlays, *layer), in_sample(output, item)),
        };
        self.made.entry(Arc::as_ptr(item)).or_insert_with(make).clone()
    }
}

/// The value that the item's sample has where the item applies.
fn in_sample<'i>(output: &Output, item: &'i Item) -> Option<&'i Value> {
    let sample = item.setting.sample.as_ref()?;
    if let Some(at) = &item.setting.at {
        return at.iter().chain(&item.path).try_fold(sample, |value, step| match step {
            Step::Field(name) => value.get(name),
            Step::Element => value.get(0),
        });
    }
    output.kinds.iter().find_map(|(unit, root, _)| {
        let (templates, root) = (&output.units[*unit].templates, &output.units[*unit].roots[*root]);
        let name = &root.kind.as_ref()?.name;
        let is_sampled = sample["kind"] == name.kind && sample["apiVersion"] == name.api_version();
        is_sampled.then(|| first_place(templates, root.with_rules.shape, sample, item))?
    })
}

fn first_place<'v>(templates: &[Template], id: TemplateId, value: &'v Value, item: &Item) -> Option<&'v Value> {
    let template = &templates[templates[id].checked.unwrap_or(id)];
    let mut items = template.notes.rules.iter().filter_map(|note| note.basis.item.as_ref());
    if items.any(|(own, _)| std::ptr::eq(&**own, item)) {
        return Some(value);
    }
    let fields = template.children.fields.iter().filter_map(|field| Some((&field.edge, value.get(&field.name)?)));
    let first_element = value.get(0).or_else(|| value.as_object()?.values().next());
    let mut children = fields.chain(template.children.element().zip(first_element));
    children.find_map(|(edge, inner)| first_place(templates, edge.shape, inner, item))
}

fn is_short(value: &Value) -> bool {
    value.to_string().len() <= LONGEST
}

/// A rule's examples are changes to its sample. Each is shown with what the rule reads of the sample.
fn of_rule(item: &Item, expression: &str, present: Option<&Value>) -> Examples {
    let is_read = |field: &str| expression.contains(&format!(".{field}")) || expression.contains(&format!("'{field}'"));
    let mut base = present.cloned().unwrap_or(json!({}));
    [&item.setting.with, &item.with].into_iter().flatten().for_each(|with| merge(&mut base, with));
    if let Value::Object(fields) = &mut base {
        fields.retain(|name, _| is_read(name) || !expression.contains("self."));
    }
    let changed = |change: &Value| {
        let mut value = base.clone();
        merge(&mut value, change);
        value
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|name, own| !own.is_null() || !is_read(name)));
        value
    };
    let first = |changes: &[Value]| changes.iter().map(changed).find(is_short).into_iter().collect();
    Examples { fails: first(&item.reject), passes: first(&item.accept), beside: None }
}

/// Null stands for a field that is left out.
fn of_field(
    item: &Item,
    keywords: &Keywords,
    (overlays, layer): (&Overlays, Layer),
    present: Option<&Value>,
) -> Examples {
    let Values { mut passing, refused } = Values::of(overlays, layer, keywords, present);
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
