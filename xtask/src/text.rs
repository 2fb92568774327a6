//! Shortens text for reports, and filters names by globs.

use globset::{GlobBuilder, GlobSet};
use serde_json::Value;

/// Selects the names that match one of some globs, in any letter case. With no glob it selects every name.
pub(crate) struct Filter(GlobSet);

impl Filter {
    pub(crate) fn new(globs: &[String]) -> anyhow::Result<Self> {
        // `[]` is a step of a field path here, and no character class.
        let glob = |text: &String| GlobBuilder::new(&text.replace("[]", r"\[\]")).case_insensitive(true).build();
        Ok(Self(GlobSet::new(globs.iter().map(glob).collect::<Result<Vec<_>, _>>()?)?))
    }

    pub(crate) fn selects(&self, name: &str) -> bool {
        self.0.is_empty() || self.0.is_match(name)
    }
}

/// One line of at most `limit` characters, and an ellipsis if there were more.
pub(crate) fn brief(text: &str, limit: usize) -> String {
    let line: String = text.chars().take(limit).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(limit).is_some() { line + "…" } else { line }
}

/// JSON on one line, with long strings and lists cut down to their start and their length.
pub(crate) fn abridged(value: &Value) -> String {
    let string = |text: &str| match text.chars().count() {
        length @ 60.. => format!("{}({length} long)", Value::from(brief(text, 24))),
        _ => Value::from(text).to_string(),
    };
    let list = |parts: Vec<String>, most: usize| match parts.len() {
        length if length > most => format!("{},…({length} in all)", parts[..2].join(",")),
        _ => parts.join(","),
    };
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => format!("[{}]", list(items.iter().map(abridged).collect(), 6)),
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{}:{}", string(key), abridged(value)));
            format!("{{{}}}", list(members.collect(), 15))
        }
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_long_values_are_cut() {
        let short = json!({"a": ["x\n", 1, null]});
        assert_eq!(abridged(&short), short.to_string());
        assert_eq!(abridged(&json!(vec![0; 9])), "[0,0,…(9 in all)]");
        assert!(abridged(&json!("é".repeat(64))).ends_with("é…\"(64 long)"));
    }
}
