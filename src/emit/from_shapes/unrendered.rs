//! Writes what the unrendered flavour takes besides a rendered object: placeholders, patch directives and SOPS's metadata.
//!
//! A value's checks go under the `else` of a test for a placeholder. Its fields, its `type` and the values to offer stay
//! outside, where an editor's completion finds them.

use serde_json::Value;

use super::conditions;
use super::keywords::{completions, offered_values};
use crate::emit::tree::Applicator::*;
use crate::emit::tree::{Assertion, Keywords};
use crate::lower::shape::{Allowed, Shape};
use crate::lower::unrendered::{PLACEHOLDER, Place, is_placeholder};
use crate::model::types::Types;

/// The directives other than `$patch`, which hold lists.
const LIST_DIRECTIVES: &str = r"^\$(retainKeys$|setElementOrder/|deleteFromPrimitiveList/)";

/// `demands` are the keywords of a value that is `allowed`.
pub(super) fn unless_stand_in(mut demands: Keywords, allowed: &Allowed, place: Place) -> Keywords {
    if place == Place::Root {
        return demands;
    }
    let mut outside = take_offers(&mut demands, allowed);
    let passes_strings = |assertion: &mut Assertion| matches!(assertion, Assertion::Limit(limit, _) if !limit.about().contains(Types::STRING));
    outside.assertions.extend(demands.assertions.extract_if(.., passes_strings));

    if let Allowed::Types(types) = allowed
        && place != Place::OtherItem
    {
        remove_type(&mut demands);
        outside = outside.asserting(widened_type(*types, place.stand_in_types()));
        if !types.contains(Types::STRING) {
            // Only a string can miss the pattern, so a value of the wrong type gets one error, which names the right one.
            let checks = unless(Assertion::Type(place.stand_in_types()).into(), demands);
            return outside
                .with(If, Assertion::Pattern(PLACEHOLDER.into()))
                .with_each(Then, (!checks.is_empty()).then_some(checks))
                .with(Else, Assertion::Type(*types));
        }
    }
    outside.and(unless(conditions::keywords(&place.is_stand_in()), demands))
}

/// The keywords that make completion offer an enum's values.
fn take_offers(demands: &mut Keywords, allowed: &Allowed) -> Keywords {
    let choices = match allowed {
        Allowed::Choices { choices, .. } => {
            // The enum says as much.
            remove_type(demands);
            offered_values(choices)
        }
        Allowed::ChoicesOrUnset { choices, .. } => {
            demands.remove(AnyOf);
            offered_values(choices)
        }
        _ => Vec::new(),
    };
    if choices.is_empty() { Keywords::default() } else { completions(Assertion::Enum(choices).into()) }
}

fn remove_type(keywords: &mut Keywords) {
    keywords.assertions.retain(|assertion| !matches!(assertion, Assertion::Type(_)));
}

/// The value's own types come first, since an editor lays out a completed field by the first.
fn widened_type(own: Types, added: Types) -> Assertion {
    let mut names = (own | added).names();
    names.sort_by_key(|name| *name == "null" || !own.names().contains(name));
    Assertion::other("type", names)
}

pub(in crate::emit) fn or_placeholder(demands: Keywords) -> Keywords {
    unless(conditions::keywords(&is_placeholder()), demands)
}

fn unless(is_excused: Keywords, demands: Keywords) -> Keywords {
    if demands.is_empty() { demands } else { Keywords::applying(If, is_excused).with(Else, demands) }
}

/// Adds the keys that are no fields. They are patterns, so that completion does not offer them in every object.
pub(super) fn with_extra_keys(keywords: Keywords, shape: &Shape) -> Keywords {
    if !keywords.is_closed && shape.children.values.is_none() {
        return keywords;
    }
    let actions = Assertion::Enum(["delete", "replace", "merge"].map(Value::from).to_vec());
    let keywords = keywords.with_named(PatternProperties, r"^\$patch$", or_placeholder(actions.into()));
    let keywords = keywords.with_named(PatternProperties, LIST_DIRECTIVES, Keywords::default());
    match shape.unrendered {
        Some(Place::Root) => keywords.with_named(PatternProperties, "^sops$", Keywords::default()),
        _ => keywords,
    }
}
