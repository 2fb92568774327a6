//! An overlay's keywords and named formats, tested on one value.

use serde_json::Number;

use super::bounds::{broken, is_multiple, one_of, side};
use crate::cel::value::Value;
use crate::cel::{Host, identity};
use crate::go::quantity::Quantity;
use crate::go::regex;
use crate::overlay::syntax::Keywords;
use crate::overlay::{Layer, Overlays};

/// Each message follows "must be".
pub(super) struct Tester<'t, H> {
    pub overlays: &'t Overlays,
    /// For the rule of a format, which sees the formats of its own layer.
    pub host_of: &'t dyn Fn(Layer) -> H,
    pub is_quantity: bool,
}

impl<H: Host> Tester<'_, H> {
    /// The first of a field's keywords that the value breaks, apart from `required`, `forbidden`, `enum`, `unique`,
    /// `keys` and `patch`. The server's Go code measures text in bytes.
    pub(super) fn breach(&self, keywords: &Keywords, layer: Layer, value: &Value) -> Option<String> {
        let message = self.first_breach(keywords, layer, value, layer.is_builtin())?;
        Some(keywords.message.clone().unwrap_or(message))
    }

    pub(super) fn format_breach(&self, name: &str, layer: Layer, value: &Value) -> Option<String> {
        let format = self.overlays.format(name, layer).ok()?;
        let breaks_rule = format.rule.as_ref().is_some_and(|rule| {
            matches!(rule.evaluate(value, &(self.host_of)(format.layer)).value, Ok(Value::Bool(false)))
        });
        let is_broken = breaks_rule
            || choice_breach(&format.keywords, value).is_some()
            || self.first_breach(&format.keywords, format.layer, value, false).is_some();
        is_broken.then(|| format.keywords.message.clone().unwrap_or_default())
    }

    fn first_breach(&self, keywords: &Keywords, layer: Layer, value: &Value, counts_bytes: bool) -> Option<String> {
        let size = |keyword: &str, bound: Option<u64>, size: &dyn Fn() -> usize| {
            broken(keyword, &bound?.into(), (size() as u64).cmp(&bound?))
        };
        let own = match value {
            Value::Text(text) => {
                let characters = || text.chars().count();
                let amount = self.is_quantity.then(|| Quantity::decode(text)).flatten();
                size("minLength", keywords.min_length, &characters)
                    .or_else(|| size("maxLength", keywords.max_length, &characters))
                    .or_else(|| size("maxBytes", keywords.max_length.filter(|_| counts_bytes), &|| text.len()))
                    .or_else(|| self.pattern_breach(keywords, layer, text))
                    .or_else(|| number_breach(keywords, amount?.approximately()))
            }
            Value::List(list) => size("minItems", keywords.min_items, &|| list.items.len())
                .or_else(|| size("maxItems", keywords.max_items, &|| list.items.len())),
            Value::Map(map) => size("minProperties", keywords.min_properties, &|| map.entries.len())
                .or_else(|| size("maxProperties", keywords.max_properties, &|| map.entries.len())),
            other => other.number().and_then(|number| number_breach(keywords, number)),
        };
        own.or_else(|| self.format_breach(keywords.format.as_ref()?, layer, value))
    }

    fn pattern_breach(&self, keywords: &Keywords, layer: Layer, text: &str) -> Option<String> {
        let breach = |written: &Option<String>, is_wanted: bool, verb: &str| {
            let written = written.as_ref()?;
            let expanded = if written.contains("(?&") { &self.overlays.pattern(written, layer).ok()? } else { written };
            (regex::compiled(expanded).ok()?.is_match(text) != is_wanted)
                .then(|| format!("text that {verb} {expanded}"))
        };
        breach(&keywords.pattern, true, "matches").or_else(|| breach(&keywords.not_pattern, false, "does not match"))
    }
}

fn number_breach(keywords: &Keywords, number: f64) -> Option<String> {
    let bound = |keyword: &str, bound: &Option<Number>| broken(keyword, bound.as_ref()?, side(number, bound.as_ref()?));
    let step = keywords.multiple_of.as_ref().filter(|step| !is_multiple(number, step.as_f64().unwrap_or(1.0)));
    bound("minimum", &keywords.minimum)
        .or_else(|| bound("exclusiveMinimum", &keywords.exclusive_minimum))
        .or_else(|| bound("maximum", &keywords.maximum))
        .or_else(|| Some(format!("a multiple of {}", step?)))
}

/// For the `enum` of a format or of a map's keys. The graph settles that of a field.
pub(super) fn choice_breach(keywords: &Keywords, value: &Value) -> Option<String> {
    let choices = keywords.closed_choices()?.iter().map(|(choice, _)| choice);
    let is_listed = choices.clone().any(|choice| identity(&Value::of(choice)) == identity(value));
    (!is_listed).then(|| keywords.message.clone().unwrap_or_else(|| one_of(choices)))
}
