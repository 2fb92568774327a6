//! Rewrites the spellings that kubectl's parser takes and YAML 1.2 does not, as ones that mean the same.

use std::ops::Range;

use serde_saphyr::granit_parser::{ErrorKind, ScanError};

use super::builder::parser;
use super::differences::{UNKNOWN_TAG, kubectl_tag};

/// If kubectl would have taken what caused this error: the bytes to replace, and their replacement.
pub(super) fn repair(text: &str, error: &ScanError) -> Option<(Range<usize>, String)> {
    let at = text.char_indices().nth(error.marker().index()).map_or(text.len(), |(at, _)| at);
    let (before, rest) = text.split_at(at);
    let line_start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let indentation = line_start..line_start + line.len() - line.trim_start().len();
    let replace = |start: usize, length: usize, new: &str| (at + start..at + start + length, new.to_owned());
    match error.kind() {
        ErrorKind::UnknownQuotedScalarEscape => {
            let respelled = without_escaped_apostrophes(rest);
            (respelled.len() < rest.len()).then_some((at..text.len(), respelled))
        }
        ErrorKind::CommentNotSeparated | ErrorKind::InvalidBlockScalarHeader => {
            let comment = rest.lines().next()?.find('#')?;
            (!text[..at + comment].ends_with(' ')).then(|| replace(comment, 0, " "))
        }
        ErrorKind::PlainScalarStartsWithDashFlowIndicator if rest.starts_with('-') => Some(replace(0, 1, "'-'")),
        // To kubectl a colon ends the name of an alias.
        ErrorKind::UnknownAnchor | ErrorKind::SimpleKeyExpected if rest.starts_with('*') => {
            let name = rest.split(char::is_whitespace).next()?.strip_suffix(':')?;
            Some(replace(name.len(), 0, " "))
        }
        ErrorKind::InvalidMappingValueWhitespace if before.ends_with('\t') => Some((at - 1..at, " ".to_owned())),
        ErrorKind::InvalidMappingValueWhitespace => rest.lines().next()?.find('\t').map(|tab| replace(tab, 1, " ")),
        ErrorKind::TabInBlockIndentation
            if text[indentation.clone()].contains('\t') && is_between_flow_items(&text[..line_start]) =>
        {
            Some((indentation.clone(), " ".repeat(indentation.len())))
        }
        // A block scalar's header may stand right under its key.
        ErrorKind::SimpleKeyExpected
            if rest.starts_with(['|', '>']) && at == indentation.end && before.trim_end().ends_with(':') =>
        {
            Some(replace(0, 0, " "))
        }
        // A comment may follow an empty block scalar whose blank lines are longer.
        ErrorKind::InvalidBlockScalarIndent if line.trim_start().starts_with('#') => {
            Some((line_start..line_start + line.len(), String::new()))
        }
        ErrorKind::InvalidTagTerminator | ErrorKind::MissingTagUri => {
            kubectl_tag(rest).filter(|tag| tag.len() > UNKNOWN_TAG.len()).map(|tag| replace(0, tag.len(), UNKNOWN_TAG))
        }
        _ => None,
    }
}

/// Whether the text ends inside brackets, and not after a plain scalar, which the next line could continue.
fn is_between_flow_items(text: &str) -> bool {
    let is_unclosed = |error: ScanError| matches!(error.kind(), ErrorKind::UnclosedFlowCollection { .. });
    text.trim_end().ends_with([',', ':', '[', ']', '{', '}', '"', '\''])
        && parser(text).find_map(Result::err).is_some_and(is_unclosed)
}

/// `text` starts at or inside a scalar in double quotes, and only that scalar is changed.
fn without_escaped_apostrophes(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        let escaped = if letter == '\\' { letters.next() } else { None };
        mended.extend((escaped != Some('\'')).then_some(letter).into_iter().chain(escaped));
        if letter == '"' && mended.len() > 1 {
            break;
        }
    }
    mended + letters.as_str()
}
