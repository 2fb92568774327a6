//! Explains the YAML parser's errors, with a hint for the mistakes that are easy to make.

use serde::de::Unexpected;
use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{Error as SerdeError, ExternalMessageSource, MessageFormatter, UserMessageFormatter};

use super::stream::Chunk;
use crate::error::{Error, Position};

/// For one of our own files, which serde reads.
pub(super) fn explain(chunk: &Chunk, error: &SerdeError) -> Error {
    let error = error.without_snippet();
    let cause = own_words(error).unwrap_or_else(|| UserMessageFormatter.format_message(error).into_owned());
    let hint = error.location().and_then(|at| stray_text(chunk, at.line())).or(hint(error));
    let position = match error.location() {
        Some(at) => Position::new(chunk.lines_before + at.line(), at.column()),
        None => Position::line(chunk.first_line()),
    };
    Error::new(hint.map(|hint| format!("{cause}; {hint}")).unwrap_or(cause)).at_position(position)
}

/// What text picks up from chats and web pages. The parser may notice it only some lines later.
pub(super) fn stray_text(chunk: &Chunk, line: u64) -> Option<&'static str> {
    let mut near = chunk.text.lines().take(line as usize).skip((line as usize).saturating_sub(2));
    if chunk.text.starts_with("```") {
        Some("remove the Markdown fence around the text")
    } else if chunk.text.starts_with("//") {
        Some("neither JSON nor YAML has `//` comments")
    } else {
        near.any(|line| line.contains('\u{a0}'))
            .then_some("there is a no-break space here, which YAML reads as a letter")
    }
}

pub(super) fn syntax_hint(kind: &ErrorKind) -> Option<&'static str> {
    match kind {
        ErrorKind::InvalidBlockScalarHeader | ErrorKind::UnexpectedCharacter { character: '>' | '|' } => {
            Some("text that starts with > or | needs quotes, as in \">=1.28\"")
        }
        ErrorKind::FlowMappingValueAdjacentCollection => Some("put a space after the colon"),
        ErrorKind::UnknownQuotedScalarEscape => Some("a backslash stands for itself only in single quotes"),
        _ => None,
    }
}

fn hint(error: &SerdeError) -> Option<&'static str> {
    match error {
        SerdeError::ExternalMessage { source, .. } => match &**source {
            ExternalMessageSource::Parser(error) => syntax_hint(error.kind()),
            _ => None,
        },
        // The parser names what it expected in no other way.
        SerdeError::Unexpected { expected: "sequence start", .. } => {
            Some("write a list, as in [a, b], even for one item")
        }
        SerdeError::Unexpected { expected: "mapping start", .. } => Some("write `name: value` pairs"),
        _ => None,
    }
}

fn own_words(error: &SerdeError) -> Option<String> {
    match error {
        SerdeError::SerdeUnknownField { field, expected, .. } => {
            let hint = crate::suggest::hint(field, expected.iter().copied());
            let hint = if hint.is_empty() { format!(", expected one of {}", expected.join(", ")) } else { hint };
            Some(format!("unknown key `{}`{hint}", field))
        }
        SerdeError::SerdeInvalidType { unexpected, expected, .. } if *unexpected == Unexpected::Unit.to_string() => {
            Some(format!("the value is missing; expected {expected}"))
        }
        SerdeError::InvalidScalar { ty: "u32" | "u64", .. } => {
            Some("expected a whole number, without quotes".to_owned())
        }
        _ => None,
    }
}
