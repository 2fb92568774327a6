//! Cuts a YAML stream into its documents, so that a broken one does not hide the others.

use crate::error::Position;

/// One document of a stream.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    pub text: &'a str,
    pub lines_before: u64,
}

/// The documents that hold more than comments.
pub(crate) fn split(stream: &str) -> Vec<Chunk<'_>> {
    let mut chunks = Chunk { text: stream, lines_before: 0 }.documents();
    chunks.retain(Chunk::has_content);
    chunks
}

/// What follows the dashes of a `---` line. kubectl needs no space between them and a comment.
fn after_dashes(line: &str) -> Option<&str> {
    line.strip_prefix("---").filter(|rest| rest.chars().next().is_none_or(|next| next.is_whitespace() || next == '#'))
}

fn is_comment_or_blank(text: &str) -> bool {
    text.trim_start().chars().next().is_none_or(|first| first == '#')
}

pub(super) fn is_separator(line: &str) -> bool {
    after_dashes(line).is_some_and(is_comment_or_blank)
}

pub(super) fn is_filler(line: &str) -> bool {
    is_comment_or_blank(line.strip_prefix("...").unwrap_or(line)) || line.starts_with('%') || is_separator(line)
}

impl<'a> Chunk<'a> {
    /// Splits at `---` lines, which YAML forbids inside a document. As in kubectl, such a line belongs to neither
    /// side, unless nothing stands before it.
    pub(crate) fn documents(self) -> Vec<Self> {
        let mut chunks = Vec::new();
        let (mut start, mut lines_before, mut offset) = (0, self.lines_before, 0);
        // Directives belong to the document whose `---` follows them.
        let (mut has_content, mut has_directive) = (false, false);
        for (number, line) in (self.lines_before..).zip(self.text.split_inclusive('\n')) {
            if after_dashes(line).is_some() && offset > start && (has_content || !has_directive) {
                chunks.push(Self { text: &self.text[start..offset], lines_before });
                has_content = !is_separator(line);
                has_directive = false;
                (start, lines_before) = if has_content { (offset, number) } else { (offset + line.len(), number + 1) };
            } else if !has_content {
                has_content = !is_filler(line);
                has_directive = (has_directive || line.starts_with('%')) && !is_separator(line);
            }
            offset += line.len();
        }
        chunks.push(Self { text: &self.text[start..], lines_before });
        chunks
    }

    pub(crate) fn has_content(&self) -> bool {
        !self.text.lines().all(is_filler)
    }

    /// The line of the stream on which the document's content starts.
    pub(crate) fn first_line(&self) -> u64 {
        self.lines_before + 1 + self.text.lines().take_while(|line| is_filler(line)).count() as u64
    }

    /// The position in the stream of one of this document's bytes.
    pub(crate) fn position_of(&self, offset: usize) -> Position {
        let before = &self.text[..offset];
        let column = before.chars().rev().take_while(|letter| *letter != '\n').count() + 1;
        Position::new(self.lines_before + 1 + before.matches('\n').count() as u64, column as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_documents_are_skipped_and_lines_are_counted() {
        let chunks = split("# note\n---\na: 1\n---\n\n--- # empty\n\n---#tight\nb: |\n  ---\n--- [c]\n");
        let found: Vec<_> = chunks.iter().map(|chunk| (chunk.first_line(), chunk.text)).collect();
        assert_eq!(found, [(3, "a: 1\n"), (9, "b: |\n  ---\n"), (11, "--- [c]\n")]);
    }
}
