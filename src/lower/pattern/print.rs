//! Prints a parsed pattern in the portable subset.

use regex_syntax::hir::Look;

use crate::go::regex::class::{self, Range};
use crate::go::regex::{Branches, Class, Node};

const FIRST_ASTRAL: char = '\u{10000}';

/// What to do with a construct that has no portable equal, such as `\p{L}` or `\b`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Exact,
    Wider,
    Narrower,
}

/// Its methods give the size of what they have printed: roughly the states of an automaton over UTF-8 bytes.
pub(super) struct Printer {
    fit: Fit,
    out: String,
}

type Size = Result<u64, &'static str>;

impl Printer {
    pub(super) fn print(branches: &Branches, fit: Fit) -> Result<(String, u64), &'static str> {
        let mut printer = Self { fit, out: String::new() };
        let size = printer.branches(branches, true)?;
        Ok((printer.out, size))
    }

    fn branches(&mut self, branches: &Branches, is_whole_pattern: bool) -> Size {
        let mut size = 0;
        for (index, nodes) in branches.iter().enumerate() {
            self.out.extend((index > 0).then_some('|'));
            for (position, node) in nodes.iter().enumerate() {
                // At the very edge of a pattern, taking the line break is as good as looking at it.
                size += match node {
                    Node::Assertion(Look::StartLF) if is_whole_pattern && position == 0 => self.text(r"(^|\n)"),
                    Node::Assertion(Look::EndLF) if is_whole_pattern && position + 1 == nodes.len() => {
                        self.text(r"($|\n)")
                    }
                    _ => self.node(node),
                }?;
            }
        }
        Ok(size)
    }

    fn text(&mut self, text: &str) -> Size {
        self.out.push_str(text);
        Ok(1)
    }

    fn node(&mut self, node: &Node) -> Size {
        match node {
            Node::Char(own) => {
                char(*own, &mut self.out);
                Ok(own.len_utf8() as u64)
            }
            Node::Class(own) => {
                let (negated, ranges) = self.members(own)?;
                print_class(negated, &ranges, &mut self.out);
                let beyond_ascii = ranges.iter().filter(|(_, last)| !last.is_ascii()).count() + usize::from(negated);
                Ok((1 + 10 * beyond_ascii + ranges.len() / 4) as u64)
            }
            Node::Assertion(look) => match (look, self.fit) {
                (Look::Start, _) => self.text("^"),
                (Look::End, _) => self.text("$"),
                (_, Fit::Wider) => self.text("()"),
                (_, Fit::Narrower) => self.text(r"[^\s\S]"),
                (Look::StartLF | Look::EndLF, _) => Err("a line anchor inside a pattern has no portable form"),
                _ => Err("validators disagree on what a word boundary is"),
            },
            Node::Group { branches, capturing } => {
                self.text(if *capturing || !takes_text(node) { "(" } else { "(?:" })?;
                Ok(self.branches(branches, false)? + self.text(")")?)
            }
            // Laziness is dropped: it cannot change whether there is a match.
            Node::Repeat { node, min, max, .. } => self.repeat(node, *min, *max),
        }
    }

    fn repeat(&mut self, inner: &Node, min: u32, max: Option<u32>) -> Size {
        let needs_group = matches!(inner, Node::Assertion(_) | Node::Char(FIRST_ASTRAL..));
        self.out.extend(needs_group.then_some('('));
        let size = self.node(inner)?;
        self.out.extend(needs_group.then_some(')'));
        self.out.push_str(&match (min, max) {
            (0, None) => "*".to_owned(),
            (1, None) => "+".to_owned(),
            (0, Some(1)) => "?".to_owned(),
            (min, None) => format!("{{{min},}}"),
            (min, Some(max)) if min == max => format!("{{{min}}}"),
            (min, Some(max)) => format!("{{{min},{max}}}"),
        });
        Ok((1 + size) * u64::from(max.unwrap_or(min).max(1)))
    }

    /// Whether the portable class is negated, and its ranges.
    fn members(&self, Class { negated, ranges, from_unicode }: &Class) -> Result<(bool, Vec<Range>), &'static str> {
        let (is_exact, is_wider) = (self.fit == Fit::Exact, self.fit == Fit::Wider);
        // Only on ASCII is a Unicode class the same in every version of Unicode.
        let mut members = class::within_ascii(from_unicode);
        match from_unicode.is_empty() {
            false if is_exact => return Err(r"a Unicode class (\p) has no portable form"),
            false if is_wider != *negated => members.push(('\u{80}', char::MAX)),
            _ => {}
        }
        members.extend(ranges);
        // Without its `u` flag, ECMA-262 splits a character above U+FFFF in two, so no class may name one. A class that
        // holds all of them is written as its complement, and one that holds some is made to hold all or none.
        let is_basic = |ranges: &[Range]| ranges.iter().all(|&(_, last)| last < FIRST_ASTRAL);
        if is_basic(&members) {
            return Ok((*negated, members));
        }
        match class::complement(&members) {
            others if is_basic(&others) => Ok((!negated, others)),
            _ if is_exact => Err("a class of characters above U+FFFF has no portable form"),
            others => {
                let listed = if is_wider == *negated { members } else { others };
                let basic = listed.into_iter().filter(|&(first, _)| first < FIRST_ASTRAL);
                Ok((is_wider, basic.map(|(first, last)| (first, last.min('\u{FFFF}'))).collect()))
            }
        }
    }
}

/// Some engines refuse to repeat `(?:)` or `(?:^)`, but take the same in a capturing group.
fn takes_text(node: &Node) -> bool {
    matches!(node, Node::Char(_) | Node::Class(_)) || node.parts().any(takes_text)
}

fn print_class(negated: bool, ranges: &[Range], out: &mut String) {
    if ranges.is_empty() {
        // Engines disagree on `\s`, but not on its union with `\S`.
        return out.push_str(if negated { r"[\s\S]" } else { r"[^\s\S]" });
    }
    out.push_str(if negated { "[^" } else { "[" });
    for (index, &(first, last)) in ranges.iter().enumerate() {
        let at_edge = index == 0 || index + 1 == ranges.len() && !out.ends_with('-');
        if (first, last) == ('-', '-') && at_edge {
            out.push('-');
            continue;
        }
        member(first, out);
        if last != first {
            // `\t\n` reads better than `\t-\n`.
            let is_pair = last.is_ascii_control() && last as u32 == first as u32 + 1;
            out.extend((!is_pair).then_some('-'));
            member(last, out);
        }
    }
    out.push(']');
}

fn member(char: char, out: &mut String) {
    match char {
        '\\' | '[' | ']' | '-' => out.extend(['\\', char]),
        '^' if out.ends_with('[') => out.push_str(r"\^"),
        // Doubled, these are set operators in Rust and draw a warning in Python. `[:` opens a POSIX class.
        '&' | '~' | '|' if out.ends_with(char) => hexadecimal(char, out),
        ':' if out.ends_with('[') => hexadecimal(char, out),
        _ => plain(char, out),
    }
}

/// ECMA-262 with its `u` flag refuses a backslash before anything but these.
pub(super) fn char(char: char, out: &mut String) {
    if r"\^$.|?*+()[]{}".contains(char) {
        out.push('\\');
    }
    plain(char, out);
}

fn plain(char: char, out: &mut String) {
    match char {
        '\t' => out.push_str(r"\t"),
        '\n' => out.push_str(r"\n"),
        '\x0C' => out.push_str(r"\f"),
        '\r' => out.push_str(r"\r"),
        '\0'..='\x1F' | '\x7F'..='\u{A0}' => hexadecimal(char, out),
        _ => out.push(char),
    }
}

fn hexadecimal(char: char, out: &mut String) {
    out.push_str(&format!(r"\x{:02X}", u32::from(char)));
}
