//! Boundary values for a field's constraints, so that they are proven without being typed.

use serde_json::{Number, Value, json};

use crate::graph::node::{Need, Node, Position};
use crate::model::types::Types;
use crate::overlay::syntax::Keywords;
use crate::overlay::{Layer, Overlays};

/// Lists and strings are not built past this length.
const LONGEST: u64 = 5000;

/// Values that this constraint passes, though another may not, and values that it must refuse.
#[derive(Default)]
pub(crate) struct Values {
    pub passing: Vec<Value>,
    pub refused: Vec<Value>,
}

/// `present` is the value that the sample has there.
pub(super) fn for_field(
    overlays: &Overlays,
    layer: Layer,
    keywords: &Keywords,
    node: &Node,
    present: Option<&Value>,
) -> Values {
    let mut values = Values::of(overlays, layer, keywords, present);
    if keywords.forbidden {
        values.refused.extend(present.cloned().into_iter().chain([json!("a"), json!(1), json!(true), json!(["a"])]));
        values.refused.retain(|value| !node.is_list() || present == Some(value));
    }
    let unset = node.unset_values();
    values.passing.retain(|value| node.types.contains(Types::of(value)));
    values.refused.retain(|value| node.types.contains(Types::of(value)) && !unset.contains(value));
    if node.position == Position::Field {
        let is_needed = keywords.required == Some(true) && node.need == Need::Set;
        let zero = (node.is_go() && node.is_pointer && !node.is_struct()).then(|| node.zero());
        values.passing.extend(zero.filter(|zero| !values.refused.contains(zero)));
        (if is_needed { &mut values.refused } else { &mut values.passing })
            .extend(unset.into_iter().chain([Value::Null]));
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
        let whole = |bound: &Option<Number>| bound.as_ref().and_then(Number::as_i64);
        let least =
            whole(&keywords.minimum).or(whole(&keywords.exclusive_minimum).and_then(|bound| bound.checked_add(1)));
        for (bound, step) in [(least, -1), (whole(&keywords.maximum), 1)] {
            self.passing.extend(bound.map(Value::from));
            self.refused.extend(bound.and_then(|bound| bound.checked_add(step)).map(Value::from));
        }
        let text = |length: u64| Value::from("a".repeat(length as usize));
        if let Some(longest) = keywords.max_length.filter(|longest| *longest < LONGEST) {
            self.passing.push(text(longest));
            self.refused.push(text(longest + 1));
        }
        if let Some(shortest) = keywords.min_length.filter(|shortest| (1..LONGEST).contains(shortest)) {
            self.passing.push(text(shortest));
            self.refused.push(text(shortest - 1));
        }
        if let Some(choices) = keywords.closed_choices() {
            self.passing.extend(choices.iter().map(|(value, _)| value.clone()));
            let wrong = [choices[0].0.as_str().map(str::to_lowercase), Some("NoSuchValue".into())];
            self.refused.extend(
                wrong
                    .into_iter()
                    .flatten()
                    .map(Value::from)
                    .filter(|wrong| choices.iter().all(|(value, _)| value != wrong)),
            );
        }
        if let Some(Ok(format)) =
            keywords.format.as_ref().filter(|_| nesting < 8).map(|name| overlays.format(name, layer))
        {
            self.passing.extend(format.keywords.accept.iter().cloned());
            self.refused.extend(format.keywords.reject.iter().cloned());
            self.add_scalars(overlays, format.layer, &format.keywords, nesting + 1);
        }
    }

    fn add_collections(&mut self, overlays: &Overlays, layer: Layer, keywords: &Keywords, present: Option<&Value>) {
        if let Some(item) = present.and_then(|list| list.get(0)) {
            let copies = |count: u64| Value::Array(vec![item.clone(); count as usize]);
            self.refused.extend(keywords.max_items.filter(|most| *most < LONGEST).map(|most| copies(most + 1)));
            self.refused
                .extend(keywords.min_items.filter(|least| (1..LONGEST).contains(least)).map(|least| copies(least - 1)));
            self.refused.extend(keywords.unique.as_ref().map(|_| copies(2)));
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
