//! The source around a place.

use std::ops::Range;

use crate::read::source_map::Spot;

/// The most characters to show on each side of the column.
const BEFORE: usize = 80;
const AFTER: usize = 120;

/// Moves through a text without going back, so that many findings on one long line cost no more than the line.
pub(super) struct Cursor<'t> {
    text: &'t str,
    line: u64,
    line_start: usize,
    column: u64,
    offset: usize,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, line: 1, line_start: 0, column: 1, offset: 0 }
    }

    /// The snippet, and which of its characters are the spot's. Spots must come in order.
    pub(super) fn snippet(&mut self, spot: Spot) -> (String, Range<usize>) {
        while self.line < spot.line {
            let rest = &self.text[self.offset..];
            self.offset += rest.find('\n').map_or(rest.len(), |end| end + 1);
            (self.line, self.line_start, self.column) = (self.line + 1, self.offset, 1);
        }
        let on_line = |offset: usize| self.text[offset..].chars().take_while(|letter| *letter != '\n');
        let skipped: usize =
            on_line(self.offset).take(spot.column.saturating_sub(self.column) as usize).map(char::len_utf8).sum();
        let offset = self.offset + skipped;
        let before = &self.text[self.line_start..offset];
        let start = before.char_indices().rev().take(BEFORE).last().map_or(0, |(at, _)| at);
        let (before, after) = (&before[start..], on_line(offset).take(AFTER));
        let first = before.chars().count();
        let marked = first..first + spot.width.min(after.clone().count()).max(1);
        let snippet = before.chars().chain(after).collect();
        (self.column, self.offset) = (spot.column.max(self.column), offset);
        (snippet, marked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_around_the_column() {
        let text = format!("a: 1\n{}key{}\n", "é".repeat(500), "x".repeat(500));
        let mut cursor = Cursor::new(&text);
        assert_eq!(cursor.snippet(Spot { line: 1, column: 4, width: 9 }), ("a: 1".into(), 3..4));
        let (snippet, marked) = cursor.snippet(Spot { line: 2, column: 501, width: 3 });
        assert_eq!(snippet.chars().skip(marked.start).take(marked.len()).collect::<String>(), "key");
        assert_eq!(snippet.chars().count(), BEFORE + AFTER);
        assert_eq!(cursor.snippet(Spot { line: 9, column: 9, width: 1 }), (String::new(), 0..1));
    }
}
