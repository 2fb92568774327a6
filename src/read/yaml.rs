//! YAML, with its options set in one place.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

/// The most nodes, aliases included, that one document may expand to. A 100 MB spec has about 3 million.
const MAX_NODES: usize = 20_000_000;
const MAX_ALIAS_EVENTS: usize = 1_000_000;
const MAX_DEPTH: usize = 127;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `yes` and `on` are booleans, as they are to kubectl.
    Kubectl,
    /// Only `true` and `false` are.
    Strict,
}

/// One document of a stream.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    pub text: &'a str,
    pub lines_before: u64,
}

/// Splits a stream at its `---` lines, so that a broken document does not hide the others. YAML forbids such a line
/// inside a document.
pub(crate) fn split(stream: &str) -> Vec<Chunk<'_>> {
    let mut chunks = Vec::new();
    let (mut start, mut lines_before, mut offset) = (0, 0, 0);
    let mut has_content = false;
    for (number, line) in (0..).zip(stream.split_inclusive('\n')) {
        let is_marker =
            line.strip_prefix("---").is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace));
        if is_marker {
            if has_content {
                chunks.push(Chunk { text: &stream[start..offset], lines_before });
            }
            (start, lines_before, has_content) = (offset, number, false);
        }
        if !has_content {
            let content = if is_marker { line[3..].trim() } else { line.trim() };
            has_content = !(content.is_empty() || content.starts_with(['#', '%']) || content == "...");
        }
        offset += line.len();
    }
    if has_content {
        chunks.push(Chunk { text: &stream[start..], lines_before });
    }
    chunks
}

pub(crate) fn from_str<T: DeserializeOwned>(text: &str, dialect: Dialect) -> Result<T> {
    Chunk { text, lines_before: 0 }.parse(dialect)
}

impl Chunk<'_> {
    /// The line of the stream on which the document's content starts.
    pub(crate) fn first_line(&self) -> u64 {
        let is_filler = |line: &&str| matches!(line.trim(), "" | "---") || line.trim_start().starts_with('#');
        self.lines_before + 1 + self.text.lines().take_while(is_filler).count() as u64
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self, dialect: Dialect) -> Result<T> {
        let mut options = serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_nodes: MAX_NODES,
                max_events: 2 * MAX_NODES,
                max_depth: MAX_DEPTH,
                max_total_scalar_bytes: self.text.len().saturating_mul(2).max(64 << 20),
                enforce_alias_anchor_ratio: false,
            },
            legacy_octal_numbers: true,
            reject_unsupported_tags: true,
            strict_booleans: dialect == Dialect::Strict,
            with_snippet: false,
        };
        options.alias_limits.max_total_replayed_events = MAX_ALIAS_EVENTS;
        serde_saphyr::from_str_with_options(self.text, options).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &serde_saphyr::Error) -> Error {
        let message = error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let explained = Error::new(with_suggestion(cause));
        match error.location() {
            Some(at) => explained.at(format!("line {}, column {}", self.lines_before + at.line(), at.column())),
            None => explained.at(format!("line {}", self.first_line())),
        }
    }
}

/// Turns serde's "unknown field `x`, expected one of …" into a suggestion where one is close.
fn with_suggestion(cause: &str) -> String {
    let suggested = || {
        let (unknown, known) = cause.strip_prefix("unknown field `")?.split_once('`')?;
        let known = known.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let hint = crate::suggest::hint(unknown, known.filter(|word| !["expected", "one", "of", "or"].contains(word)));
        (!hint.is_empty()).then(|| format!("unknown key `{unknown}`{hint}"))
    };
    suggested().unwrap_or_else(|| match cause {
        "invalid u32" | "invalid u64" => "expected a whole number, without quotes".to_owned(),
        _ => cause.replacen("unknown field", "unknown key", 1),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn blank_documents_are_skipped_and_lines_are_counted() {
        let chunks = split("# note\n---\na: 1\n---\n\n--- # empty\n---\nb: |\n  ---\nc: [\n");
        assert_eq!(chunks.iter().map(Chunk::first_line).collect::<Vec<_>>(), [3, 8]);
        assert_eq!(chunks[0].parse::<Value>(Dialect::Kubectl).unwrap(), json!({"a": 1}));
        assert!(chunks[1].parse::<Value>(Dialect::Kubectl).unwrap_err().to_string().starts_with("line 1"));
    }

    #[test]
    fn scalars_read_as_kubectl_reads_them() {
        let value: Value = from_str("{mode: 0644, flag: yes, sign: =}", Dialect::Kubectl).unwrap();
        assert_eq!(value, json!({"mode": 420, "flag": true, "sign": "="}));
        assert_eq!(from_str::<Value>("yes", Dialect::Strict).unwrap(), "yes");
    }
}
