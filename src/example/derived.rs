//! Boundary values for a field's constraints, so that they are proven without being typed.

use serde_json::{Number, Value, json};

use crate::graph::node::{Need, Node, Position};
use crate::model::constraint::{Constraint, Limit};
use crate::model::types::Types;
use crate::overlay::file::syntax::Keywords;
use crate::overlay::{Layer, Overlays};

/// Lists and strings are not built past this length.
const LONGEST: i64 = 5000;

/// Values that this constraint passes, though another may not, and values that it must refuse.
#[derive(Default)]
pub(crate) struct Values {
    pub passing: Vec<Value>,
    pub refused: Vec<Value>,
}

/// `present` is the value that the sample has there.
pub(crate) fn for_field(
    overlays: &Overlays,
    layer: Layer,
    keywords: &Keywords,
    node: &Node,
    present: Option<&Value>,
) -> Values {
    let mut values = Values::of(overlays, layer, keywords, present);
    if keywords.is_forbidden() {
        values.refused.extend(present.cloned().into_iter().chain([json!("a"), json!(1), json!(true), json!(["a"])]));
        values.refused.retain(|value| !node.is_list() || present == Some(value));
    }
    let unset = node.defaults.same_as_unset;
    values.passing.retain(|value| node.types.contains(Types::of(value)));
    values.refused.retain(|value| node.types.contains(Types::of(value)) && !unset.contains(value));
    if node.position == Position::Field {
        let is_needed = keywords.required == Some(true) && node.need == Need::Set;
        let zero = (node.is_go() && node.is_pointer && !node.is_struct()).then_some(node.defaults.zero);
        values.passing.extend(zero.filter(|zero| !values.refused.contains(zero)).cloned());
        (if is_needed { &mut values.refused } else { &mut values.passing })
            .extend(unset.iter().cloned().chain([Value::Null]));
    }
    values
}

impl Values {
    /// Whatever the field's type is.
    pub(crate) fn of(overlays: &Overlays, layer: Layer, keywords: &Keywords, present: Option<&Value>) -> Self {
        let mut values = Self::default();
        values.add_scalars(overlays, layer, keywords, 0);
        values.add_collections(overlays, layer, keywords, present);
        values
    }

    fn add_scalars(&mut self, overlays: &Overlays, layer: Layer, keywords: &Keywords, nesting: usize) {
        for constraint in keywords.constraints_and_enum() {
            match &*constraint {
                Constraint::Limit(limit, bound) => {
                    let make = |measure: i64| match limit.about() {
                        Types::STRING if (0..=LONGEST).contains(&measure) => Some("a".repeat(measure as usize).into()),
                        Types::NUMBER if *limit != Limit::MultipleOf => Some(Value::from(measure)),
                        _ => None,
                    };
                    if let Some([Some(inside), Some(outside)]) = edge(*limit, bound).map(|sides| sides.map(make)) {
                        self.passing.push(inside);
                        self.refused.push(outside);
                    }
                }
                Constraint::Enum(choices) => {
                    self.passing.extend(choices.iter().cloned());
                    let wrong = [choices[0].as_str().map(str::to_lowercase), Some("NoSuchValue".into())];
                    self.refused
                        .extend(wrong.into_iter().flatten().map(Value::from).filter(|wrong| !choices.contains(wrong)));
                }
                Constraint::NamedFormat(name)
                    if nesting < 8
                        && let Ok(format) = overlays.format(name, layer) =>
                {
                    self.passing.extend(format.keywords.accept.iter().cloned());
                    self.refused.extend(format.keywords.reject.iter().cloned());
                    self.add_scalars(overlays, format.layer, &format.keywords, nesting + 1);
                }
                _ => {}
            }
        }
    }

    fn add_collections(&mut self, overlays: &Overlays, layer: Layer, keywords: &Keywords, present: Option<&Value>) {
        if let Some(item) = present.and_then(|list| list.get(0)) {
            let refused_length = |constraint: &Constraint| match constraint {
                Constraint::Limit(limit, bound) if limit.about() == Types::ARRAY => Some(edge(*limit, bound)?[1]),
                Constraint::Unique(_) => Some(2),
                _ => None,
            };
            let lengths =
                keywords.constraints.iter().filter_map(refused_length).filter(|length| (0..=LONGEST).contains(length));
            self.refused.extend(lengths.map(|length| Value::Array(vec![item.clone(); length as usize])));
        }
        let entry = present.and_then(Value::as_object).and_then(|map| map.values().next());
        if let Some(keys) = &keywords.keys {
            let mut names = Self::default();
            names.add_scalars(overlays, layer, keys, 0);
            // Fits a string, a quantity and base64 alike.
            let value = entry.cloned().unwrap_or_else(|| "1000".into());
            let map = |name: &Value| Some(json!({name.as_str()?: value}));
            self.passing.extend(names.passing.iter().chain(&keys.accept).filter_map(map));
            self.refused.extend(names.refused.iter().chain(&keys.reject).filter_map(map));
        }
    }
}

/// The last whole number that a bound allows, and the first that it does not.
fn edge(limit: Limit, bound: &Number) -> Option<[i64; 2]> {
    let outwards = if limit.is_lower() { -1 } else { 1 };
    let inside = bound.as_i64()?.checked_sub(if limit == limit.inclusive() { 0 } else { outwards })?;
    Some([inside, inside.checked_add(outwards)?])
}
