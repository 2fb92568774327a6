//! Checks that the server skips in some objects. A schema cannot take back what an inner keyword says, so the fields
//! are written unchecked, and their checks follow under the condition.

use serde_json::{Value, json};

use super::conditions::{self, Members, object};
use super::keywords;
use crate::lower::shape::{Edge, Guard, Shape};

/// A shape's keywords, with those that its guard adds.
pub(super) fn keywords_of(shapes: &[Shape], shape: &Shape) -> Members {
    keywords::standard(shape, conditional(shapes, shape))
}

fn conditional(shapes: &[Shape], shape: &Shape) -> Option<Members> {
    guarded(shapes, shape, shape.guard.as_ref()?)
}

fn guarded(shapes: &[Shape], shape: &Shape, guard: &Guard) -> Option<Members> {
    if !guard.parts.is_empty() {
        let parts: Vec<Members> = guard.parts.iter().filter_map(|part| guarded(shapes, shape, part)).collect();
        return (!parts.is_empty()).then(|| object([("if", json!({"not": {}})), ("else", json!({"allOf": parts}))]));
    }
    let checked = &shapes[guard.checked];
    let own = if guard.skips_own_checks { keywords::beyond(checked, shape, None) } else { Members::new() };
    let checks = with_further_checks(own, shapes, checked, shape);
    (!checks.is_empty()).then(|| object([("if", conditions::schema(&guard.is_skipped)), ("else", checks.into())]))
}

/// Adds what the children of `checked` say beyond those of `unchecked`.
fn with_further_checks(mut checks: Members, shapes: &[Shape], checked: &Shape, unchecked: &Shape) -> Members {
    let (checked, unchecked) = (&checked.children, &unchecked.children);
    let pairs = checked.fields.iter().zip(&unchecked.fields);
    let properties: Members = pairs
        .filter_map(|(field, other)| Some((field.name.clone(), difference(shapes, &field.edge, &other.edge)?)))
        .collect();
    if !properties.is_empty() {
        checks.extend(conditions::with_like_fields_joined(object([("properties", properties.into())])));
    }
    if let Some((edge, other)) = checked.element().zip(unchecked.element()) {
        let keyword = if checked.items.is_some() { "items" } else { "additionalProperties" };
        checks.extend(difference(shapes, edge, other).map(|schema| (keyword.to_owned(), schema)));
    }
    checks
}

fn difference(shapes: &[Shape], checked: &Edge, unchecked: &Edge) -> Option<Value> {
    if checked.shape == unchecked.shape || shapes[checked.shape].is_recursive {
        return None;
    }
    let (checked, unchecked) = (&shapes[checked.shape], &shapes[unchecked.shape]);
    let guard = conditional(shapes, checked).filter(|own| Some(own) != conditional(shapes, unchecked).as_ref());
    let checks = with_further_checks(keywords::beyond(checked, unchecked, guard), shapes, checked, unchecked);
    (!checks.is_empty()).then(|| checks.into())
}
