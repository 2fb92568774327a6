//! One demand on a value, with its words.

use serde_json::{Number, Value};

use super::cond::{Cond, Limit};

pub(super) struct Piece {
    pub valid: Cond,
    /// Follows "value must be".
    pub message: String,
    /// Whether a validator's own words for it are as good.
    pub is_plain: bool,
}

pub(super) fn limit_in_words(limit: Limit, bound: &Number) -> String {
    match limit {
        Limit::Minimum => format!("at least {bound}"),
        Limit::Maximum => format!("at most {bound}"),
        Limit::ExclusiveMinimum => format!("more than {bound}"),
        Limit::ExclusiveMaximum => format!("less than {bound}"),
        Limit::MultipleOf => format!("a multiple of {bound}"),
        Limit::MinLength => format!("at least {bound} characters long"),
        Limit::MaxLength => format!("at most {bound} characters long"),
        Limit::MinItems => format!("a list of at least {bound}"),
        Limit::MaxItems => format!("a list of at most {bound}"),
        Limit::MinProperties => format!("a map of at least {bound}"),
        Limit::MaxProperties => format!("a map of at most {bound}"),
    }
}

pub(super) fn choices_in_words(values: &[Value]) -> String {
    let words: Vec<String> = values.iter().map(plain_text).collect();
    if let [only] = &words[..] { only.clone() } else { format!("one of {}", words.join(", ")) }
}

/// A value as a person would write it in YAML.
pub(crate) fn plain_text(value: &Value) -> String {
    value.as_str().filter(|text| !text.is_empty()).map_or_else(|| value.to_string(), str::to_owned)
}
