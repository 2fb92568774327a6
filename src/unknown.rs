//! Marks the text that a repository does not show: a variable from a cluster's Secret, or an encrypted value.
//!
//! A string with a mark anywhere in it stands for any value, and the validator refuses nothing for it. The marks are
//! Unicode's noncharacters, which are meant for a program's own use, and which YAML carries as plain text.

use serde_json::Value;

const VARIABLE_START: char = '\u{FDD0}';
const VARIABLE_END: char = '\u{FDD1}';
const OTHER: char = '\u{FDD2}';

/// Stands in place of `${name}`.
pub(crate) fn variable(name: &str) -> String {
    format!("{VARIABLE_START}{name}{VARIABLE_END}")
}

/// Stands in place of this text, which is not the real one.
pub(crate) fn instead_of(text: &str) -> String {
    format!("{OTHER}{text}")
}

pub(crate) fn is_in(text: &str) -> bool {
    !text.is_ascii() && text.contains([VARIABLE_START, OTHER])
}

pub(crate) fn has_variable(text: &str) -> bool {
    text.contains(VARIABLE_START)
}

pub(crate) fn is_anywhere_in(value: &Value) -> bool {
    match value {
        Value::String(text) => is_in(text),
        Value::Array(items) => items.iter().any(is_anywhere_in),
        Value::Object(entries) => entries.iter().any(|(key, value)| is_in(key) || is_anywhere_in(value)),
        _ => false,
    }
}

/// Whether no part of it is known.
pub(crate) fn is_all_of(text: &str) -> bool {
    is_in(text) && filled_with(text, "").is_empty()
}

/// The text with `stand_in` for each part that is unknown.
pub(crate) fn filled_with(text: &str, stand_in: &str) -> String {
    if text.contains(OTHER) {
        return stand_in.to_owned();
    }
    let known_parts =
        text.split(VARIABLE_START).map(|part| part.split_once(VARIABLE_END).map_or(part, |(_, rest)| rest));
    known_parts.collect::<Vec<_>>().join(stand_in)
}

/// The text as it was written.
pub(crate) fn unmarked(text: &str) -> String {
    text.replace(VARIABLE_START, "${").replace(VARIABLE_END, "}").replace(OTHER, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marked_text_keeps_its_known_parts_and_its_spelling() {
        let host = format!("{}.é.{}", variable("APP"), variable("DOMAIN"));
        assert!(is_in(&host) && !is_all_of(&host) && !is_in("é${APP}"));
        assert_eq!((filled_with(&host, "x"), unmarked(&host)), ("x.é.x".into(), "${APP}.é.${DOMAIN}".into()));
        assert!(is_all_of(&variable("A")) && is_all_of(&instead_of("ENC[a]")));
    }
}
