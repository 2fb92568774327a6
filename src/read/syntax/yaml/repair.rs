//! Spellings that kubectl's parser takes and YAML 1.2 does not, rewritten as ones that mean the same.

use serde_saphyr::granit_parser::{ErrorKind, ScanError};

/// The text with the spelling that caused this error replaced, if kubectl would have taken it.
pub(super) fn repaired(text: &str, error: &ScanError) -> Option<String> {
    let at = text.char_indices().nth(error.marker().index()).map_or(text.len(), |(at, _)| at);
    let (before, rest) = text.split_at(at);
    let replace = |start: usize, length: usize, with: &str| {
        format!("{before}{}{with}{}", &rest[..start], &rest[start + length..])
    };
    match error.kind() {
        ErrorKind::UnknownQuotedScalarEscape => {
            let mended = without_escaped_apostrophes(rest);
            (mended.len() < rest.len()).then(|| format!("{before}{mended}"))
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
        ErrorKind::InvalidMappingValueWhitespace => {
            let tab = rest.lines().next()?.find('\t').map(|tab| replace(tab, 1, " "));
            before.strip_suffix('\t').map(|before| format!("{before} {rest}")).or(tab)
        }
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
