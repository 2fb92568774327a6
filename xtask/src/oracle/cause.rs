//! The server's reasons for a rejection, and their forms for matching and grouping.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One entry of a `Status` object's causes. A decoding error has no field.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cause {
    pub field: String,
    pub message: String,
}

/// The kinds of cause that go on to print the offending value.
const WITH_VALUE: [&str; 5] = ["Invalid value", "Unsupported value", "Duplicate value", "Not found", "Too many"];

static SUBSCRIPT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)\[.*?\]+").expect("a valid pattern"));
static PARTICULARS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(\\.|[^"\\])*"|'[^']*'|`[^`]*`|-?[0-9][0-9A-Za-z.]*"#).expect("a valid pattern"));

impl Cause {
    /// Reads a `Status` object. There is always at least one cause.
    pub(super) fn all_of(status: &Value) -> Vec<Self> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        match status["details"]["causes"].as_array() {
            Some(causes) if !causes.is_empty() => causes
                .iter()
                .map(|cause| Self { field: text(&cause["field"]), message: text(&cause["message"]) })
                .collect(),
            _ => vec![Self { field: String::new(), message: text(&status["message"]) }],
        }
    }

    /// The field and the message, without list indexes, map keys and the offending value.
    pub(crate) fn general(&self) -> String {
        joined(&SUBSCRIPT.replace_all(&self.field, "[]"), &self.without_value())
    }

    /// The same for one check of the server's, whatever the kind, the place and the values it quotes.
    pub(crate) fn signature(&self) -> String {
        let field = SUBSCRIPT.replace_all(&self.field, "[]");
        let steps: Vec<&str> = field.split('.').collect();
        let message = self.without_value();
        // A decoding error opens with the kind's name.
        let message = message.split_once(": ").filter(|_| field.is_empty()).map_or(&*message, |(_, rest)| rest);
        // Clauses after the second are a parser's details.
        let clauses = PARTICULARS.replace_all(message, "_").split(": ").take(2).collect::<Vec<_>>().join(": ");
        let message: String = clauses.chars().take(80).collect();
        joined(&steps[steps.len().saturating_sub(2)..].join("."), &message)
    }

    fn without_value(&self) -> String {
        match self.message.split_once(": ") {
            Some((kind, rest)) if WITH_VALUE.contains(&kind) => match after_value(rest) {
                Some(detail) => format!("{kind}: {detail}"),
                None => kind.to_owned(),
            },
            _ => self.message.clone(),
        }
    }
}

impl std::fmt::Display for Cause {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&joined(&self.field, &self.message))
    }
}

fn joined(field: &str, message: &str) -> String {
    if field.is_empty() { message.to_owned() } else { format!("{field}: {message}") }
}

/// What follows a value, printed as JSON or as Go, and the `: ` after it.
fn after_value(text: &str) -> Option<&str> {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    for (at, character) in text.char_indices() {
        match character {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            _ if quoted => {}
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' => depth -= 1,
            ':' if depth == 0 && text[at..].starts_with(": ") => return Some(&text[at + 2..]),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn cause(field: &str, message: &str) -> Cause {
        Cause { field: field.into(), message: message.into() }
    }

    #[test]
    fn the_general_form_drops_subscripts_and_the_value() {
        for value in [r#""a: \"b""#, "5", r#"pkg.Thing{Name:"x: y", Next:(*pkg.Thing)(nil)}"#, r#"{"a": [1]}"#] {
            let cause = cause("spec.items[3].limits[a.b/c]", &format!("Invalid value: {value}: too odd: by far"));
            assert_eq!(cause.general(), "spec.items[].limits[]: Invalid value: too odd: by far");
        }
        assert_eq!(cause("a", r#"Not found: "x: y""#).general(), "a: Not found");
        assert_eq!(cause("a", "Forbidden: not here: or there").general(), "a: Forbidden: not here: or there");
    }

    #[test]
    fn one_check_has_one_signature_wherever_it_fires() {
        let first = cause("spec.items[0].size", r#"Invalid value: "2": over 1Gi for "a""#);
        let second = cause("spec.template.spec.items[1].size", r#"Invalid value: "9": over 5 for "b""#);
        assert_eq!(first.signature(), second.signature());
        assert_ne!(first.signature(), cause("spec.items[0].size", "Required value").signature());
        assert_eq!(
            cause("", "Pod unreadable: bad size").signature(),
            cause("", "Job unreadable: bad size").signature()
        );
    }

    #[test]
    fn a_status_without_causes_is_one_cause() {
        assert_eq!(Cause::all_of(&json!({"message": "unreadable"})), [cause("", "unreadable")]);
    }
}
