//! Finds the parts of overlays that cannot be compiled for any field: CEL that does not parse, patterns that have no
//! portable form, and formats that are unknown or refuse their own examples.

use serde_json::Value;

use super::overlay::{Formats, matching};
use crate::cel::{Expr, Function};
use crate::error::Error;
use crate::overlay::item::{Format, Location, Route, in_order};
use crate::overlay::{Layer, Overlays};

pub(crate) fn compile_errors(overlays: &Overlays, is_wanted: impl Fn(Layer) -> bool) -> Vec<Error> {
    let mut errors: Vec<(&Location, String)> = Vec::new();
    for (name, format) in overlays.formats().into_iter().filter(|(_, format)| is_wanted(format.layer)) {
        errors.extend(errors_of_format(overlays, name, format).into_iter().map(|cause| (&format.location, cause)));
    }
    for route in overlays.routes.iter().filter(|route| is_wanted(route.layer)) {
        errors.extend(check_item(overlays, route).err().map(|cause| (&route.location, cause)));
    }
    in_order(errors)
}

fn errors_of_format(overlays: &Overlays, name: &str, format: &Format) -> Vec<String> {
    let valid = match Formats::new(overlays, format.layer).named(name) {
        Ok(compiled) => compiled.valid,
        Err(cause) => return vec![cause],
    };
    let refused = format.keywords.accept.iter().filter(|value| !valid.holds(value)).map(|value| ("refuses", value));
    let taken = format.keywords.reject.iter().filter(|value| valid.holds(value)).map(|value| ("takes", value));
    refused.chain(taken).map(|(verb, value)| format!("the format `{name}` {verb} its example {value}")).collect()
}

fn check_item(overlays: &Overlays, route: &Route) -> Result<(), String> {
    if let Some(rule) = route.rule() {
        check_calls(rule.expression.tree().map_err(ToString::to_string)?, overlays, route.layer)?;
    }
    let (Some(keywords), formats) = (route.keywords(), Formats::new(overlays, route.layer)) else { return Ok(()) };
    formats.of_value(keywords)?;
    formats.of_keys(keywords)?;
    keywords.conditions().try_for_each(|condition| condition.tree().map(drop)).map_err(ToString::to_string)?;
    keywords.patch.as_ref().map(|patch| patch.compiled()).transpose()?;
    Ok(())
}

fn check_calls(expr: &Expr, overlays: &Overlays, layer: Layer) -> Result<(), String> {
    match expr.as_call() {
        Some((Function::Is, [_, Expr::Literal(Value::String(name))])) => _ = overlays.format(name, layer)?,
        Some((Function::Matches, [_, Expr::Literal(Value::String(re2))])) => _ = matching(re2)?,
        _ => {}
    }
    expr.parts().try_for_each(|part| check_calls(part, overlays, layer))
}
