//! Writes one shape's own keywords, without its fields, items or map values.

use std::sync::Arc;

use serde_json::Value;

use super::{conditions, messages, unrendered};
use crate::emit::tree::Applicator::*;
use crate::emit::tree::{Assertion, Keywords};
use crate::lower::checks::Check;
use crate::lower::cond::Limit;
use crate::lower::report::Demand;
use crate::lower::shape::{Allowed, Extra, Shape};
use crate::lower::unrendered::Place;
use crate::model::types::Types;

const QUOTE_IT: &str = "text, so put a number, true or false in quotes";

/// `guard` holds the checks that the server skips in some objects.
pub(super) fn of_shape(shape: &Shape, guard: Option<Keywords>) -> Keywords {
    let default = shape.notes.default.clone().map(|default| Assertion::other("default", default));
    let deprecated = shape.notes.deprecated.as_ref().map(|_| Assertion::other("deprecated", true));
    default.into_iter().chain(deprecated).fold(beyond(shape, &Shape::default(), guard), Keywords::asserting)
}

/// What the shape demands and `base` does not.
pub(super) fn beyond(shape: &Shape, base: &Shape, guard: Option<Keywords>) -> Keywords {
    let allowed = if shape.allowed == base.allowed { &Allowed::Anything } else { &shape.allowed };
    let (mut keywords, last_check) = type_and_enum(allowed);
    if shape.takes_byte_list && !base.takes_byte_list {
        let relaxed =
            shape.unrendered.map(|_| unrendered::unless_stand_in(byte(), &Allowed::Anything, Place::OtherItem));
        keywords = keywords.with(Items, relaxed.unwrap_or_else(byte));
    }
    let required = shape.required.iter().filter(|name| !base.required.contains(name));
    let required: Vec<Arc<str>> = required.map(|name| Arc::from(*name)).collect();
    if !required.is_empty() {
        keywords = keywords.asserting(Assertion::Required(required));
    }
    let simple = shape.checks.simple.iter().filter(|cond| !base.checks.simple.contains(cond));
    let keywords = simple.map(conditions::keywords).fold(keywords, Keywords::and);

    let is_new = |check: &&Check| !base.checks.explained.iter().any(|other| other.says_the_same_as(check));
    let demands: Vec<&Demand> = shape.checks.explained.iter().filter(is_new).flat_map(|check| &check.demands).collect();
    let sure_fields = if shape.is_struct { &shape.required[..] } else { &[] };
    let checks = messages::keywords(&demands, sure_fields, last_check.or(guard));
    let keywords = keywords.and(if let Allowed::Text(types) = allowed { with_quoting(*types, checks) } else { checks });
    let keywords = shape.extras.iter().filter(|extra| !base.extras.contains(extra)).fold(keywords, with_extra);
    match shape.unrendered {
        Some(place) => unrendered::unless_stand_in(keywords, allowed, place),
        None => keywords,
    }
}

fn byte() -> Keywords {
    Keywords::from(Assertion::Type(Types::INTEGER | Types::NULL))
        .asserting(Assertion::Limit(Limit::Minimum, 0.into()))
        .asserting(Assertion::Limit(Limit::Maximum, 255.into()))
}

/// In place of `type`, after which kubeconform would say nothing more.
fn with_quoting(types: Types, checks: Keywords) -> Keywords {
    Keywords::applying(If, Assertion::Type(types))
        .with_each(Then, (!checks.is_empty()).then_some(checks))
        .with(Else, Assertion::constant(QUOTE_IT))
}

/// An enum that also takes "unset" needs an `if`. It is returned apart, to end the chain of checks.
fn type_and_enum(allowed: &Allowed) -> (Keywords, Option<Keywords>) {
    match allowed {
        Allowed::Anything | Allowed::Text(_) => (Keywords::default(), None),
        Allowed::Types(types) => (Assertion::Type(*types).into(), None),
        Allowed::Choices { types, choices } => {
            let types: Keywords = types.map(|types| Assertion::Type(types).into()).unwrap_or_default();
            (types.asserting(Assertion::Enum(choices.clone())), None)
        }
        Allowed::ChoicesOrUnset { choices, is_unset } => {
            let offered = offered_values(choices);
            let offer =
                if offered.is_empty() { Keywords::default() } else { completions(Assertion::Enum(offered).into()) };
            let check =
                Keywords::applying(If, conditions::schema(is_unset)).with(Else, Assertion::Enum(choices.clone()));
            (offer, Some(check))
        }
    }
}

pub(super) fn offered_values(choices: &[Value]) -> Vec<Value> {
    choices.iter().filter(|value| !value.is_null()).cloned().collect()
}

/// Passes every value. Completion does not look into `else`, but it offers the `enum` of a branch of `anyOf`.
pub(super) fn completions(offer: Keywords) -> Keywords {
    Keywords::default().with_each(AnyOf, [offer, Keywords::default()])
}

fn with_extra(keywords: Keywords, extra: &Extra) -> Keywords {
    match extra {
        Extra::NullOnly(message) => {
            let is_null = Keywords::applying(If, Assertion::Type(Types::NULL));
            keywords.and(is_null.with(Else, Assertion::constant(message.as_str())))
        }
        Extra::Patch(raw) => {
            // The shape's children and description are added later, and would meet the patch's.
            let patch = Keywords::of_raw(raw);
            let must_stand_apart = messages::is_about_children(&patch) || raw.contains_key("description");
            if must_stand_apart { keywords.with(AllOf, patch) } else { keywords.and(patch) }
        }
    }
}
