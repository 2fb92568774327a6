//! Bounds on a quantity, which may be a number or text.

use serde_json::Number;

use super::amounts::{self, Precision};
use crate::lower::cond::{Cond, Limit};

use crate::lower::cond::truth::Truth;

use crate::model::types::Types;

pub(crate) const RARE_SPELLINGS: &str = "compares a quantity, whose rare spellings, such as 1e3, pass";

const POSITIVE_QUANTITY: &str = "^[^eE1-9\\-]*[1-9]";
const NON_NEGATIVE_QUANTITY: &str = "^ *([^ \\-]|-[0.]*([^0-9.]|$))";

/// A bound on a quantity. Of one that is spelled in a rare way, a pattern can tell only the sign.
pub(crate) fn within(limit: Limit, bound: &Number) -> Truth {
    let positive = Cond::all([Limit::ExclusiveMinimum.of(0), Cond::pattern(POSITIVE_QUANTITY)]);
    let non_negative = Cond::all([Limit::Minimum.of(0), Cond::pattern(NON_NEGATIVE_QUANTITY)]);
    let amount = amounts::of_number(bound).filter(|amount| *amount > 0);
    let (as_number, bound) = (Cond::Limit(limit, bound.clone()), bound.as_f64().unwrap_or_default());
    match limit {
        Limit::Minimum if bound == 0.0 => Truth::exactly(non_negative),
        Limit::ExclusiveMinimum if bound == 0.0 => Truth::exactly(positive),
        Limit::Maximum if bound == 0.0 => !Truth::exactly(positive),
        Limit::ExclusiveMaximum if bound == 0.0 => !Truth::exactly(non_negative),
        _ => {
            let sign = if limit.is_lower() && bound > 0.0 { Cond::pattern(POSITIVE_QUANTITY) } else { Cond::TRUE };
            let no = Cond::any([Cond::Type(Types::STRING), !as_number.clone()]);
            let is_inclusive_above = matches!(limit, Limit::Minimum | Limit::ExclusiveMaximum);
            let first_above = amount.map(|amount| amount + u128::from(!is_inclusive_above));
            let [is_below, is_above] = [amounts::surely_below, amounts::surely_from].map(|side| {
                first_above
                    .map_or(Cond::FALSE, |first| Cond::all([Cond::Type(Types::STRING), side(first, Precision::Exact)]))
            });
            let (is_within, is_beyond) = if limit.is_lower() { (is_above, is_below) } else { (is_below, is_above) };
            Truth { yes: Cond::all([as_number, sign, !is_beyond]), no: Cond::all([no, !is_within]), never_fails: true }
        }
    }
}
