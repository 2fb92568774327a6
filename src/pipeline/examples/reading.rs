//! Whether a value is sure to pass, read from the overlays' words alone. A derived example must not take its expected
//! verdict from the schema that it tests, so this shares no code with lowering.

use serde_json::{Number, Value};

use crate::graph::node::{Need, Node, Position};
use crate::model::schema::Schema;
use crate::overlay::item::Route;
use crate::overlay::syntax::Keywords;
use crate::overlay::{Layer, Overlays};

/// False where the value is refused, and also where the keywords do not tell.
pub(super) fn surely_passes(overlays: &Overlays, node: &Node, value: &Value) -> bool {
    if node.is_struct() || has_source_constraints(node) {
        return false;
    }
    if value.is_null() || (node.schema.encoding.is_none() && node.unset_values().contains(value)) {
        return node.need == Need::Optional && node.position == Position::Field;
    }
    let is_plain =
        !value.is_array() && !value.is_object() && node.schema.encoding.is_none() && !has_own_syntax(node, value);
    let passes = |route: &&Route| route.keywords().is_some_and(|own| allows(overlays, route.layer, own, value, 0));
    is_plain && node.choices.as_ref().is_none_or(|choices| choices.contains(value)) && node.in_force.iter().all(passes)
}

/// Whether the source, or a raw schema, says something that may refuse a value at or beneath the node.
pub(super) fn has_source_constraints(node: &Node) -> bool {
    let constrains = |schema: &Schema| {
        !schema.limits.is_empty()
            || !schema.validations.is_empty()
            || schema.extensions.contains_key("x-kubernetes-unions")
    };
    let has_patch = node.in_force.iter().any(|route| route.keywords().is_some_and(|own| own.patch.is_some()));
    let refines_fields = node.beside_reference().is_some_and(|declared| !declared.properties.is_empty());
    constrains(node.schema) || constrains(node.declared) || has_patch || refines_fields
}

fn has_own_syntax(node: &Node, value: &Value) -> bool {
    match value.as_i64() {
        Some(number) => node.schema.format.as_deref() == Some("int32") && i32::try_from(number).is_err(),
        None => node.schema.format.is_some(),
    }
}

fn allows(overlays: &Overlays, layer: Layer, keywords: &Keywords, value: &Value, nesting: usize) -> bool {
    const DEEPEST_FORMAT: usize = 8;
    let allowed_by_format = |name: &String| {
        overlays.format(name, layer).is_ok_and(|format| {
            let is_listed = format.keywords.closed_choices().is_none_or(|all| all.iter().any(|(own, _)| own == value));
            let is_read =
                || format.rule.is_none() && allows(overlays, format.layer, &format.keywords, value, nesting + 1);
            format.keywords.accept.contains(value) || (nesting < DEEPEST_FORMAT && is_listed && is_read())
        })
    };
    let finds = |re2: &String, text: &str| crate::go::regex::search(&overlays.pattern(re2, layer).ok()?, text).ok();
    let text_passes = |text: &str| {
        let length = text.chars().count() as u64;
        (keywords.min_length.unwrap_or(0)..=keywords.max_length.unwrap_or(u64::MAX)).contains(&length)
            && keywords.pattern.as_ref().is_none_or(|re2| finds(re2, text) == Some(true))
            && keywords.not_pattern.as_ref().is_none_or(|re2| finds(re2, text) == Some(false))
    };
    let number_passes = |number: f64| {
        let bound = |bound: &Option<Number>| bound.as_ref().and_then(Number::as_f64);
        bound(&keywords.minimum).is_none_or(|least| number >= least)
            && bound(&keywords.exclusive_minimum).is_none_or(|least| number > least)
            && bound(&keywords.maximum).is_none_or(|most| number <= most)
            && bound(&keywords.multiple_of).is_none_or(|step| number % step == 0.0)
    };
    !keywords.forbidden
        && value.as_str().is_none_or(text_passes)
        && value.as_f64().is_none_or(number_passes)
        && keywords.format.as_ref().is_none_or(allowed_by_format)
}
