//! The annotations that the flavours for editors add. None changes a verdict.

use serde_json::{Value, json};

use super::keywords::{completions, offered_values};
use crate::emit::tree::{Applicator, Assertion, Keywords};
use crate::inventory::Enforced;
use crate::lower::shape::{Allowed, Edge, Shape};
use crate::model::text::Text;

pub(super) fn annotate(keywords: Keywords, shape: &Shape) -> Keywords {
    let notes = &shape.notes;
    let deprecation = notes.deprecated.as_deref().map(|message| Assertion::other("deprecationMessage", message));
    let title =
        notes.off_by_default.as_ref().map(|advice| Assertion::other("title", format!("Off by default: {advice}")));
    let extensions =
        shape.extensions.iter().copied().flatten().map(|(name, value)| Assertion::other(name, value.clone()));
    // No editor shows these. They tell tools what a schema leaves of the server's verdict, which an unrendered one does not give.
    let for_tools = extensions.chain(unchecked_rules(shape)).filter(|_| shape.unrendered.is_none());
    let annotations = deprecation.into_iter().chain(title).chain(for_tools);
    annotations.fold(with_meanings(keywords, shape), Keywords::asserting)
}

/// A field's description, after what no schema can enforce: that it cannot be changed.
pub(super) fn hover(Edge { description, on_update, .. }: &Edge) -> Option<Text> {
    let Some(on_update) = on_update else { return description.clone() };
    Some(Text::new(&description.iter().fold(on_update.clone(), |first, rest| format!("{first}\n\n{}", rest.plain()))))
}

/// Not under `x-kubernetes-validations`: to a server an unset field is an error, and to an overlay it is zero.
fn unchecked_rules(shape: &Shape) -> Option<Assertion> {
    let unchecked = shape.notes.rules.iter().filter(|rule| rule.enforced != Enforced::Full && rule.cel().is_some());
    let rules: Vec<Value> = unchecked.map(|rule| json!({"id": rule.id, "message": rule.message.to_string()})).collect();
    (shape.is_builtin && !rules.is_empty()).then(|| Assertion::other("x-kubeschema-unchecked", rules))
}

/// Puts the meaning of each value beside the `enum` that completion reads.
fn with_meanings(mut keywords: Keywords, shape: &Shape) -> Keywords {
    let values = &shape.notes.values;
    if values.iter().all(|(_, meaning)| meaning.is_none()) {
        return keywords;
    }
    let meanings: Value = values.iter().map(|(_, meaning)| meaning.clone().unwrap_or_default()).collect();
    let meanings = Assertion::other("enumDescriptions", meanings);
    let offered = match &shape.allowed {
        Allowed::Choices { .. } if shape.unrendered.is_none() => return keywords.asserting(meanings),
        Allowed::Choices { choices, .. } | Allowed::ChoicesOrUnset { choices, .. } => {
            keywords.remove(Applicator::AnyOf);
            offered_values(choices)
        }
        _ => values.iter().map(|(value, _)| value.as_str().into()).collect(),
    };
    keywords.and(completions(Keywords::from(Assertion::Enum(offered)).asserting(meanings)))
}
