//! Scalars that are written in more than one way: bytes, and quantities.

use serde_json::Number;

use super::cond::{Cond, Limit};
use super::formats::custom_resource;
use super::truth::Truth;
use crate::graph::node::Node;
use crate::model::types::Types;

const POSITIVE_QUANTITY: &str = "^[^eE1-9\\-]*[1-9]";
const NON_NEGATIVE_QUANTITY: &str = "^ *([^ \\-]|-[0.]*([^0-9.]|$))";

/// Go also reads a list of numbers into a field of bytes.
pub(super) fn takes_bytes(node: &Node) -> bool {
    node.is_go() && node.types == Types::STRING && node.schema.format.as_deref() == Some("byte")
}

/// Whether a list passes for a string. In a custom resource, the server lets one through wherever it knows the format.
pub(super) fn takes_list(node: &Node) -> bool {
    let is_known = |format: &str| format == "password" || custom_resource(format).is_some();
    takes_bytes(node)
        || !node.is_go() && node.types == Types::STRING && node.schema.format.as_deref().is_some_and(is_known)
}

/// A bound on a quantity. Of one written as a string, a pattern can tell only the sign.
pub(super) fn quantity_within(limit: Limit, bound: &Number) -> Truth {
    let positive = Cond::all([Limit::ExclusiveMinimum.of(0), Cond::pattern(POSITIVE_QUANTITY)]);
    let non_negative = Cond::all([Limit::Minimum.of(0), Cond::pattern(NON_NEGATIVE_QUANTITY)]);
    let (as_number, bound) = (Cond::Limit(limit, bound.clone()), bound.as_f64().unwrap_or_default());
    match limit {
        Limit::Minimum if bound == 0.0 => Truth::exactly(non_negative),
        Limit::ExclusiveMinimum if bound == 0.0 => Truth::exactly(positive),
        Limit::Maximum if bound == 0.0 => !Truth::exactly(positive),
        Limit::ExclusiveMaximum if bound == 0.0 => !Truth::exactly(non_negative),
        _ => {
            let sign = if limit.is_lower() && bound > 0.0 { Cond::pattern(POSITIVE_QUANTITY) } else { Cond::TRUE };
            let no = Cond::any([Cond::Type(Types::STRING), !as_number.clone()]);
            Truth { yes: Cond::all([as_number, sign]), no, never_fails: true }
        }
    }
}
