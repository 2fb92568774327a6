//! Writes the checks that the server skips in some objects.
//!
//! A schema cannot take back what an inner keyword says. So the fields are written without those checks, and the checks
//! follow under the condition.

use super::{conditions, keywords};
use crate::emit::tree::Applicator::*;
use crate::emit::tree::Keywords;
use crate::lower::shape::{Edge, Guard, Shape};
use crate::lower::unrendered::PATCH_DIRECTIVES;

/// A shape's own keywords, with those that its guard adds.
pub(super) fn keywords_of(shapes: &[Shape], shape: &Shape) -> Keywords {
    keywords::of_shape(shape, conditional_checks(shapes, shape))
}

fn conditional_checks(shapes: &[Shape], shape: &Shape) -> Option<Keywords> {
    checks_under(shapes, shape, shape.guard.as_ref()?)
}

fn checks_under(shapes: &[Shape], shape: &Shape, guard: &Guard) -> Option<Keywords> {
    if !guard.parts.is_empty() {
        let parts = guard.parts.iter().filter_map(|part| checks_under(shapes, shape, part));
        let all = Keywords::default().with_each(AllOf, parts);
        return (!all.is_empty()).then(|| Keywords::applying(If, false).with(Else, all));
    }
    let checked = &shapes[guard.checked];
    let own = if guard.skips_own_checks { keywords::beyond(checked, shape, None) } else { Keywords::default() };
    let checks = with_checks_of_children(own, shapes, checked, shape);
    (!checks.is_empty()).then(|| Keywords::applying(If, conditions::schema(&guard.is_skipped)).with(Else, checks))
}

/// Adds what the children of `checked` demand beyond those of `unchecked`.
fn with_checks_of_children(mut checks: Keywords, shapes: &[Shape], checked: &Shape, unchecked: &Shape) -> Keywords {
    let takes_directives = checked.unrendered.is_some() && checked.children.values.is_some();
    let (checked, unchecked) = (&checked.children, &unchecked.children);
    for (field, unchecked_field) in checked.fields.iter().zip(&unchecked.fields) {
        if let Some(more) = difference(shapes, &field.edge, &unchecked_field.edge) {
            checks = checks.with_named(Properties, &field.name, more);
        }
    }
    let elements = checked.element().zip(unchecked.element());
    let more = elements.and_then(|(element, unchecked_element)| difference(shapes, element, unchecked_element));
    if takes_directives && more.is_some() {
        checks = checks.with_named(PatternProperties, PATCH_DIRECTIVES, true);
    }
    checks.with_each(if checked.items.is_some() { Items } else { AdditionalProperties }, more)
}

fn difference(shapes: &[Shape], checked: &Edge, unchecked: &Edge) -> Option<Keywords> {
    if checked.shape == unchecked.shape || shapes[checked.shape].is_recursive {
        return None;
    }
    let (checked, unchecked) = (&shapes[checked.shape], &shapes[unchecked.shape]);
    let guard = conditional_checks(shapes, checked);
    let guard = guard.filter(|own| Some(own) != conditional_checks(shapes, unchecked).as_ref());
    let checks = with_checks_of_children(keywords::beyond(checked, unchecked, guard), shapes, checked, unchecked);
    (!checks.is_empty()).then_some(checks)
}
