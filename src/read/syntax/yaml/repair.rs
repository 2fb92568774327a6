//! Rewrites the spellings that kubectl's parser takes and YAML 1.2 does not, as ones that mean the same.

use std::ops::Range;

use serde_saphyr::granit_parser::{ErrorKind, ScanError};

/// If kubectl would have taken what caused this error: the bytes to replace, and their replacement.
pub(super) fn repair(text: &str, error: &ScanError) -> Option<(Range<usize>, String)> {
    let at = text.char_indices().nth(error.marker().index()).map_or(text.len(), |(at, _)| at);
    let (before, rest) = text.split_at(at);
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
        _ => None,
    }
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
