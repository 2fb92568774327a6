//! Finds the parts of overlays that cannot be lowered anywhere: bad CEL, bad patterns, unknown formats.

use serde_json::Value;

use super::overlay::{Formats, Subject};
use crate::cel::{Expr, Function};
use crate::error::Error;
use crate::graph::node::Graph;
use crate::lower::defaulting::View;
use crate::lower::pattern;
use crate::overlay::item::{Location, in_order};
use crate::overlay::{Layer, Overlays};

pub(crate) fn unusable_parts(overlays: &Overlays, is_wanted: impl Fn(Layer) -> bool) -> Vec<Error> {
    let graph = Graph::default();
    let view = View { graph: &graph, is_custom: false };
    let mut faults: Vec<(&Location, String)> = Vec::new();
    for (name, format) in overlays.formats().into_iter().filter(|(_, format)| is_wanted(format.layer)) {
        match Formats::new(overlays, format.layer).condition(view, name) {
            Err(cause) => faults.push((&format.location, cause)),
            Ok(valid) => {
                let examples = [(&format.keywords.accept, true, "refuses"), (&format.keywords.reject, false, "takes")];
                for (values, expected, verb) in examples {
                    let wrong = values.iter().filter(|value| valid.holds(value) != expected);
                    faults
                        .extend(wrong.map(|value| {
                            (&format.location, format!("the format `{name}` {verb} its example {value}"))
                        }));
                }
            }
        }
    }
    for route in overlays.routes.iter().filter(|route| is_wanted(route.layer)) {
        let formats = Formats::new(overlays, route.layer);
        let outcome = match (route.keywords(), route.rule()) {
            (Some(keywords), _) => {
                let mut maps = [Some(keywords), keywords.keys.as_deref()].into_iter().flatten();
                let lowered =
                    maps.try_for_each(|keywords| formats.requirements(view, keywords, Subject::ANYTHING).map(drop));
                let condition = keywords
                    .unchecked_if
                    .as_deref()
                    .map_or(Ok(()), |condition| condition.tree().map(drop).map_err(ToString::to_string));
                lowered.and(condition).and_then(|()| {
                    keywords.patch.iter().try_for_each(|patch| patch.compiled().map(drop).map_err(String::clone))
                })
            }
            (_, Some(rule)) => rule
                .expression
                .tree()
                .map_err(ToString::to_string)
                .and_then(|tree| check_calls(tree, overlays, route.layer)),
            _ => Ok(()),
        };
        faults.extend(outcome.err().map(|cause| (&route.location, cause)));
    }
    in_order(faults)
}

fn check_calls(expr: &Expr, overlays: &Overlays, layer: Layer) -> Result<(), String> {
    match expr.as_call() {
        Some((Function::Is, [_, Expr::Literal(Value::String(name))])) => _ = overlays.format(name, layer)?,
        Some((Function::Matches, [_, Expr::Literal(Value::String(re2))])) => {
            pattern::portable(re2).map_err(|reason| format!("the pattern `{re2}` cannot be used: {reason}"))?;
        }
        _ => {}
    }
    expr.parts().try_for_each(|part| check_calls(part, overlays, layer))
}
