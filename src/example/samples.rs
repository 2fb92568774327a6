//! Values that most likely fit a node: from its enum, its formats' examples, its bounds and its patterns.

use std::rc::Rc;

use serde_json::{Value, json};

use super::Generator;
use super::demand::flattened;
use super::derived::Values;
use super::text::Wanted;
use crate::field_path::Step;
use crate::graph::node::{Need, Node, NodeId};
use crate::model::constraint::{Constraint, Limit};
use crate::model::formats::crd_format;
use crate::model::schema::Encoding;
use crate::model::types::Types;
use crate::overlay::item::Route;

/// No list or map is built with more entries, and no text with more characters.
pub(super) const MOST_ITEMS: usize = 1100;
pub(super) const LONGEST_TEXT: usize = 70_000;
/// A type may require a field of its own type.
const DEEPEST: usize = 12;

const OF_FORMATS: [(&str, &str); 12] = [
    ("uri", "https://example.com/a"),
    ("email", "a@example.com"),
    ("hostname", "example.com"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("cidr", "192.0.2.0/24"),
    ("mac", "00:00:5e:00:53:01"),
    ("uuid", "123e4567-e89b-42d3-a456-426614174000"),
    ("byte", "YQ=="),
    ("date", "2030-01-31"),
    ("datetime", "2030-01-31T12:00:00Z"),
    ("duration", "1m"),
];

impl Generator<'_> {
    /// A value with its required fields. Values with different numbers differ, where the node lets them.
    pub(super) fn sample(&self, id: NodeId, number: usize) -> Value {
        self.sample_at_depth(id, number, 0)
    }

    fn sample_at_depth(&self, id: NodeId, number: usize, depth: usize) -> Value {
        let node = self.node(id);
        let size = |limit| self.bound(id, limit).unwrap_or(1.0).clamp(1.0, MOST_ITEMS as f64) as usize;
        match node.element.filter(|_| depth < DEEPEST && node.choices.is_none()) {
            Some(item) if node.is_list() => {
                (0..size(Limit::MinItems)).map(|own| self.sample_at_depth(item, number + own, depth + 1)).collect()
            }
            Some(value) if node.is_map() => {
                let entry = |own| (self.key(id, number + own), self.sample_at_depth(value, 0, depth + 1));
                (0..size(Limit::MinProperties)).map(entry).collect()
            }
            _ if node.choices.is_some() => self.scalar(id, number),
            _ if node.is_list() => json!([]),
            _ if node.is_struct() || node.is_map() => {
                let mut object = json!({});
                self.fill_at_depth(id, &mut object, number, depth + 1);
                object
            }
            _ => self.scalar(id, number),
        }
    }

    /// Adds the required fields that are absent, at any depth. A null stands for a field that is meant to be unset.
    pub(super) fn fill(&self, id: NodeId, value: &mut Value, number: usize) {
        self.fill_at_depth(id, value, number, 0);
    }

    fn fill_at_depth(&self, id: NodeId, value: &mut Value, number: usize, depth: usize) {
        let node = self.node(id);
        match (value, node.element) {
            (Value::Array(items), Some(element)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    match item {
                        Value::Null if !self.node(element).is_nullable() => *item = self.sample(element, index),
                        _ => self.fill_at_depth(element, item, index, depth),
                    }
                }
            }
            (Value::Object(fields), _) => {
                for (name, inner) in fields.iter_mut() {
                    node.field(name)
                        .or(node.element)
                        .into_iter()
                        .for_each(|id| self.fill_at_depth(id, inner, number, depth));
                }
                if node.schema.is_embedded_resource {
                    fields.entry("apiVersion").or_insert("example.com/v1".into());
                    fields.entry("kind").or_insert("Example".into());
                }
                let is_needed = |field: &Node| field.need != Need::Optional && field.default.is_none();
                for (name, id) in node.fields.iter().filter(|(_, id)| depth < DEEPEST && is_needed(self.node(*id))) {
                    fields.entry(*name).or_insert_with(|| self.sample_at_depth(*id, number, depth));
                }
            }
            _ => {}
        }
    }

    /// A list of items that differ, and are like `first` if there is one.
    pub(super) fn list(&self, id: NodeId, length: usize, first: Option<&Value>) -> Value {
        let Some(element) = self.node(id).element else { return (0..length).collect() };
        let first = first.cloned().unwrap_or_else(|| self.sample(element, 0));
        let constraints = self.constraints(id);
        let keys = constraints.iter().find_map(|constraint| match constraint {
            Constraint::Unique(keys) | Constraint::ListType(keys) => Some(&keys[..]),
            _ => None,
        });
        (0..length).map(|number| self.varied(element, &first, number, keys.unwrap_or_default())).collect()
    }

    /// In a built-in type the `keys` vary, or else the name. Elsewhere all does that is not a choice, since a rule may
    /// want any field to be unique.
    fn varied(&self, id: NodeId, value: &Value, number: usize, keys: &[String]) -> Value {
        let node = self.node(id);
        match value {
            _ if number == 0 => value.clone(),
            Value::Object(fields) => {
                let mut fields = fields.clone();
                let varies_all = !node.is_go() || keys.is_empty() && node.field("name").is_none();
                for (name, field) in node.fields.iter().copied() {
                    let is_key = if keys.is_empty() { name == "name" } else { keys.iter().any(|key| key == name) };
                    match fields.get_mut(name) {
                        None if is_key && self.node(field).default.is_none() => {
                            drop(fields.insert(name.into(), self.sample(field, number)))
                        }
                        Some(inner)
                            if is_key || varies_all && !inner.is_boolean() && self.node(field).choices.is_none() =>
                        {
                            *inner = self.varied(field, inner, number, &[]);
                        }
                        _ => {}
                    }
                }
                fields.into()
            }
            Value::Array(_) => value.clone(),
            _ => self.near(id, value, number).unwrap_or_else(|| self.scalar(id, number)),
        }
    }

    fn scalar(&self, id: NodeId, number: usize) -> Value {
        let known = self.scalars(id);
        let near = known.first().filter(|_| number > 0).and_then(|first| self.near(id, first, number));
        near.or_else(|| known.get(number % known.len().max(1)).cloned()).unwrap_or_else(|| "example".into())
    }

    /// A value like this one with the number worked into it.
    fn near(&self, id: NodeId, value: &Value, number: usize) -> Option<Value> {
        let candidates: Vec<Value> = match value {
            Value::Number(first) => vec![first.as_i64()?.checked_add(number as i64)?.into()],
            Value::String(text) => numbered(text, number).into_iter().map(Value::from).collect(),
            _ => Vec::new(),
        };
        candidates.into_iter().find(|candidate| self.fits(id, candidate))
    }

    /// The step to a list's first item, or to a map's entry whose key most likely fits.
    pub(super) fn first_element(&self, id: NodeId) -> Step {
        if self.node(id).is_list() { Step::Item(0) } else { Step::Key(self.key(id, 0)) }
    }

    pub(super) fn key(&self, id: NodeId, number: usize) -> String {
        let node = self.node(id);
        let of_route = |route: &&Route| {
            let derived = route.keywords().map(|own| Values::of(self.schema.overlays, route.layer, own, None).passing);
            let mut accepted = route.application()?.item.accept.iter().chain(derived.iter().flatten());
            accepted.find_map(|map| map.as_object()?.keys().next().cloned())
        };
        let holds_amounts = node.element.is_some_and(|id| self.node(id).schema.encoding == Some(Encoding::Quantity));
        let first = node.in_force.iter().find_map(of_route);
        let first = first.unwrap_or_else(|| if holds_amounts { "cpu" } else { "key" }.to_owned());
        if number == 0 { first } else { format!("{first}{number}") }
    }

    /// Those that fit, the most natural first.
    pub(super) fn scalars(&self, id: NodeId) -> Rc<[Value]> {
        if let Some(known) = self.scalars.borrow().get(&id) {
            return Rc::clone(known);
        }
        let node = self.node(id);
        let mut values = node.choices.clone().unwrap_or_else(|| self.likely_scalars(id));
        values.retain(|value| self.fits(id, value) && !node.defaults.means_unset(value));
        if values.is_empty() && node.types.contains(Types::STRING) {
            let wanted = self.wanted_text(id);
            values.extend(Wanted { shortest: wanted.shortest.max(1), ..wanted }.text().map(Value::from));
        }
        let values: Rc<[Value]> = distinct(values).into();
        self.scalars.borrow_mut().insert(id, Rc::clone(&values));
        values
    }

    fn likely_scalars(&self, id: NodeId) -> Vec<Value> {
        let node = self.node(id);
        let items = node.in_force.iter().filter_map(|route| Some(&route.application()?.item));
        let mut values: Vec<Value> = items.flat_map(|item| item.accept.clone()).collect();
        let format = node.schema.format.as_deref().unwrap_or_default().replace('-', "");
        let typed: Vec<&str> = match node.schema.encoding {
            Some(Encoding::Quantity) => vec!["1", "2", "1Gi"],
            Some(Encoding::Time) => vec!["2030-01-31T12:00:00Z"],
            Some(Encoding::MicroTime) => vec!["2030-01-31T12:00:00.000000Z"],
            _ => OF_FORMATS.iter().filter(|(name, _)| *name == format).map(|(_, text)| *text).collect(),
        };
        if !typed.is_empty() {
            values.extend(typed.into_iter().map(Value::from));
            return values;
        }
        values.extend([json!(1), json!("example"), json!(true), json!(2), json!(false)]);
        values.extend(node.default.cloned());
        for route in &node.in_force {
            let derived = route.keywords().map(|own| Values::of(self.schema.overlays, route.layer, own, None));
            values.extend(derived.into_iter().flat_map(|derived| derived.passing));
        }
        let step = self.bound(id, Limit::MultipleOf).filter(|step| *step > 0.0);
        let bounds = [Limit::Minimum, Limit::Maximum].map(|limit| self.bound(id, limit));
        for bound in bounds.into_iter().flatten().chain(step) {
            let nearest = step.map_or(bound.round(), |step| (bound / step).round() * step);
            values.extend([0.0, 1.0, -1.0].map(|steps| number(nearest + steps * step.unwrap_or(1.0))));
        }
        values.extend(bounds[0].zip(bounds[1]).map(|(least, most)| number(least.midpoint(most))));
        values
    }

    /// All that the source and the overlays state of the value itself, with named formats spelt out.
    pub(super) fn constraints(&self, id: NodeId) -> Rc<[Constraint]> {
        Rc::clone(self.constraints.borrow_mut().entry(id).or_insert_with(|| self.stated_constraints(id)))
    }

    fn stated_constraints(&self, id: NodeId) -> Rc<[Constraint]> {
        let node = self.node(id);
        let of_overlays = node.in_force.iter().flat_map(|route| {
            let stated = route.keywords().into_iter().flat_map(|keywords| &keywords.constraints);
            stated.flat_map(|constraint| flattened(self.schema.overlays, route.layer, constraint))
        });
        node.constraints().cloned().chain(of_overlays).collect()
    }

    fn bound(&self, id: NodeId, wanted: Limit) -> Option<f64> {
        let constraints = self.constraints(id);
        let bounds = constraints.iter().filter_map(|constraint| match constraint {
            Constraint::Limit(limit, bound) if limit.inclusive() == wanted => bound.as_f64(),
            _ => None,
        });
        bounds.reduce(if wanted.is_lower() { f64::max } else { f64::min })
    }

    pub(super) fn wanted_text(&self, id: NodeId) -> Wanted {
        let pattern = |constraint: Constraint| match constraint {
            Constraint::Pattern(pattern) => Some((pattern, true)),
            Constraint::NotPattern(pattern) => Some((pattern, false)),
            Constraint::Format(name) => Some((crd_format(&name)?.pattern.into_owned(), true)),
            _ => None,
        };
        Wanted {
            patterns: self.constraints(id).iter().cloned().filter_map(pattern).collect(),
            shortest: self.bound(id, Limit::MinLength).map_or(0, |bound| (bound as usize).min(LONGEST_TEXT)),
            longest: self.bound(id, Limit::MaxLength).map(|bound| bound as usize),
        }
    }

    /// Whether a value has the node's type, and keeps to its enum, bounds and patterns. Rules are not looked at.
    pub(super) fn fits(&self, id: NodeId, value: &Value) -> bool {
        let node = self.node(id);
        let is_within = |constraint: &Constraint| match constraint {
            Constraint::Limit(limit, bound) => limit.measure(value).is_none_or(|measure| limit.allows(bound, measure)),
            _ => true,
        };
        node.types.contains(Types::of(value))
            && node.choices.as_ref().is_none_or(|choices| choices.contains(value))
            && self.constraints(id).iter().all(is_within)
            && value.as_str().is_none_or(|text| self.wanted_text(id).allows(text))
    }
}

/// Ways to work a number into a text, of which its pattern may allow one.
fn numbered(text: &str, number: usize) -> Vec<String> {
    let letters: String = number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
    let stem = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let counted_on = text[stem.len()..].parse::<usize>().ok().and_then(|last| last.checked_add(number));
    let with_suffix =
        [format!("{text}{number}"), format!("{text}{letters}"), format!("{letters}{text}"), format!("{number}{text}")];
    counted_on.map(|last| format!("{stem}{last}")).into_iter().chain(with_suffix).collect()
}

/// A whole number prints without a point.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < i64::MAX as f64 { (value as i64).into() } else { value.into() }
}

pub(super) fn distinct<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for value in values {
        if !kept.contains(&value) {
            kept.push(value);
        }
    }
    kept
}
