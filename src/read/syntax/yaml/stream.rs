//! A stream, cut into its documents.

use crate::error::Position;

/// One document of a stream.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    pub text: &'a str,
    pub lines_before: u64,
}

/// Splits a stream at its `---` lines, so that a broken document does not hide the others. YAML forbids such a line
/// inside a document. Documents that hold only comments are left out.
pub(crate) fn split(stream: &str) -> Vec<Chunk<'_>> {
    let mut chunks = Vec::new();
    let (mut start, mut lines_before, mut offset) = (0, 0, 0);
    let mut has_content = false;
    for (number, line) in (0..).zip(stream.split_inclusive('\n')) {
        if let Some(rest) = after_marker(line) {
            if has_content {
                chunks.push(Chunk { text: &stream[start..offset], lines_before });
            }
            has_content = !is_filler(rest);
            (start, lines_before) = if has_content { (offset, number) } else { (offset + line.len(), number + 1) };
        } else if !has_content {
            has_content = !is_filler(line);
        }
        offset += line.len();
    }
    if has_content {
        chunks.push(Chunk { text: &stream[start..], lines_before });
    }
    chunks
}

/// kubectl needs no space between the dashes and a comment.
fn after_marker(line: &str) -> Option<&str> {
    line.strip_prefix("---").filter(|rest| rest.chars().next().is_none_or(|next| next.is_whitespace() || next == '#'))
}

fn is_filler(line: &str) -> bool {
    let content = line.trim();
    content.is_empty() || content.starts_with(['#', '%']) || content == "..."
}

impl Chunk<'_> {
    /// The line of the stream on which the document's content starts.
    pub(crate) fn first_line(&self) -> u64 {
        self.lines_before + 1 + self.text.lines().take_while(|line| is_filler(line)).count() as u64
    }

    /// Names a place, given its line within this document.
    pub(crate) fn place(&self, line: u64, column: u64) -> Position {
        Position::new(self.lines_before + line, column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_documents_are_skipped_and_lines_are_counted() {
        let chunks = split("# note\n---\na: 1\n---\n\n--- # empty\n---#tight\nb: |\n  ---\n--- [c]\n");
        let found: Vec<_> = chunks.iter().map(|chunk| (chunk.first_line(), chunk.text)).collect();
        assert_eq!(found, [(3, "a: 1\n"), (8, "b: |\n  ---\n"), (10, "--- [c]\n")]);
    }
}
