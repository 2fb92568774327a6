//! Prints a parsed pattern in the portable subset.

use super::class::Class;
use super::tree::{Branches, Node};

pub(super) fn branches(branches: &Branches, out: &mut String) {
    for (index, nodes) in branches.iter().enumerate() {
        if index > 0 {
            out.push('|');
        }
        nodes.iter().for_each(|each| node(each, out));
    }
}

fn node(node: &Node, out: &mut String) {
    match node {
        Node::Char(each) => char(*each, out),
        Node::Class(each) => class(each, out),
        Node::Start => out.push('^'),
        Node::End => out.push('$'),
        Node::Group { branches: inner, capturing } => {
            out.push_str(if *capturing || !takes_text(node) { "(" } else { "(?:" });
            branches(inner, out);
            out.push(')');
        }
        Node::Repeat { node, min, max } => repeat(node, *min, *max, out),
    }
}

/// Some engines refuse to repeat `(?:)` or `(?:^)`, but take the same in a capturing group.
fn takes_text(node: &Node) -> bool {
    match node {
        Node::Char(_) | Node::Class(_) => true,
        Node::Start | Node::End => false,
        Node::Group { branches, .. } => branches.iter().flatten().any(takes_text),
        Node::Repeat { node, .. } => takes_text(node),
    }
}

fn repeat(inner: &Node, min: u32, max: Option<u32>, out: &mut String) {
    let needs_group = matches!(inner, Node::Start | Node::End | Node::Char('\u{10000}'..));
    out.extend(needs_group.then_some('('));
    node(inner, out);
    out.extend(needs_group.then_some(')'));
    match (min, max) {
        (0, None) => out.push('*'),
        (1, None) => out.push('+'),
        (0, Some(1)) => out.push('?'),
        (min, None) => out.push_str(&format!("{{{min},}}")),
        (min, Some(max)) if min == max => out.push_str(&format!("{{{min}}}")),
        (min, Some(max)) => out.push_str(&format!("{{{min},{max}}}")),
    }
}

fn class(class: &Class, out: &mut String) {
    if class.ranges.is_empty() {
        // Engines disagree on `\s`, but not on its union with `\S`.
        return out.push_str(if class.negated { r"[\s\S]" } else { r"[^\s\S]" });
    }
    out.push_str(if class.negated { "[^" } else { "[" });
    for (index, &(first, last)) in class.ranges.iter().enumerate() {
        let at_edge = index == 0 || index + 1 == class.ranges.len() && !out.ends_with('-');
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
