//! Writes the schema that a field has only where another field has a certain value.

use crate::emit::tree::Applicator::*;
use crate::emit::tree::{Assertion, Keywords, Subschema};
use crate::model::schema::Case;

/// A part of `allOf`. `field` is the subschema under `properties`, still without its name.
pub(super) fn conditional(case: &Case, field: Subschema) -> Subschema {
    let value = Keywords::from(Assertion::constant(case.is.as_str()));
    let holds = Keywords::from(Assertion::required(&case.when)).with_named(Properties, &case.when, value);
    let mut then = Keywords::default();
    then.push(Subschema { name: Some(case.field.as_str().into()), ..field });
    Subschema::new(AllOf, None, Keywords::applying(If, holds).with(Then, then))
}
