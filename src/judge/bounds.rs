//! Bounds on numbers and sizes, and the words for what overlays and CRDs both demand.

use std::cmp::Ordering;

use serde_json::{Number, Value as Json};

/// What the keyword demands, if a number or a size that lies on this side of its bound breaks it.
pub(super) fn broken(keyword: &str, bound: &Number, side: Ordering) -> Option<String> {
    let (holds, before, after) = match keyword {
        "minimum" => (side.is_ge(), "at least", ""),
        "maximum" => (side.is_le(), "at most", ""),
        "exclusiveMinimum" => (side.is_gt(), "more than", ""),
        "exclusiveMaximum" => (side.is_lt(), "less than", ""),
        "minLength" => (side.is_ge(), "text of at least", " character"),
        "maxLength" => (side.is_le(), "text of at most", " character"),
        "maxBytes" => (side.is_le(), "text of at most", " byte"),
        "minItems" => (side.is_ge(), "a list of at least", " item"),
        "maxItems" => (side.is_le(), "a list of at most", " item"),
        "minProperties" => (side.is_ge(), "a map of at least", " key"),
        "maxProperties" => (side.is_le(), "a map of at most", " key"),
        _ => return None,
    };
    let plural = if after.is_empty() || bound.as_u64() == Some(1) { "" } else { "s" };
    (!holds).then(|| format!("{before} {bound}{after}{plural}"))
}

pub(super) fn side(number: f64, bound: &Number) -> Ordering {
    number.partial_cmp(&bound.as_f64().unwrap_or_default()).unwrap_or(Ordering::Equal)
}

/// The server forgives the rounding of fractions.
pub(super) fn is_multiple(number: f64, step: f64) -> bool {
    if number.fract() == 0.0 && step.fract() == 0.0 {
        return number % step == 0.0;
    }
    let times = number / step;
    (times - times.round()).abs() <= 2e-9 * times.abs()
}

/// JSON has one kind of number, so 1 is 1.0.
pub(super) fn is_same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b || (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64(),
    }
}

pub(super) fn one_of<'j>(choices: impl IntoIterator<Item = &'j Json>) -> String {
    let word =
        |choice: &Json| choice.as_str().filter(|text| !text.is_empty()).map_or(choice.to_string(), str::to_owned);
    match &choices.into_iter().map(word).collect::<Vec<_>>()[..] {
        [] => "left out here".to_owned(),
        [only] => only.clone(),
        several => format!("one of {}", several.join(", ")),
    }
}
