//! Reads a pattern as Go's `regexp` does, and resolves its flags and shorthands on the way.

use regex_syntax::hir::Look;

use super::Unusable;
use super::class::{self, Range};
use super::tree::{Branches, Class, Node};

/// Go's limit on a repeat, and on the product of nested repeats.
const MAX_REPEAT: u32 = 1000;
const MAX_DEPTH: usize = 100;
/// Folding visits every character of a range, so a pattern has a budget for it.
const MAX_FOLDED_CHARS: u32 = 300_000;

type Parsed<T> = Result<T, Unusable>;

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    swaps_laziness: bool,
}

struct Parser<'a> {
    rest: &'a str,
    flags: Flags,
    depth: usize,
    folded_chars: u32,
}

pub(crate) fn parse(re2: &str) -> Parsed<Branches> {
    let mut parser = Parser { rest: re2, flags: Flags::default(), depth: 0, folded_chars: 0 };
    let branches = parser.branches()?;
    if parser.rest.is_empty() { Ok(branches) } else { invalid("a ) closes nothing") }
}

fn invalid<T>(why: &'static str) -> Parsed<T> {
    Err(Unusable::Malformed(why))
}

impl Parser<'_> {
    fn next(&mut self) -> Option<char> {
        let char = self.rest.chars().next()?;
        self.rest = &self.rest[char.len_utf8()..];
        Some(char)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Reads up to the `)` that closes the current group, or to the end.
    fn branches(&mut self) -> Parsed<Branches> {
        let (mut branches, mut nodes) = (Vec::new(), Vec::new());
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            if self.eat("|") {
                branches.push(std::mem::take(&mut nodes));
            } else if let Some((min, max)) = self.repeat()? {
                let Some(node) = nodes.pop() else { return invalid("a repeat follows nothing") };
                let is_lazy = self.eat("?") != self.flags.swaps_laziness;
                if self.repeat()?.is_some() {
                    return invalid("a repeat follows a repeat");
                }
                nodes.push(repeated(node, min, max, is_lazy)?);
            } else {
                self.atom(&mut nodes)?;
            }
        }
        branches.push(nodes);
        Ok(branches)
    }

    /// A `{` that starts no count is a literal.
    fn repeat(&mut self) -> Parsed<Option<(u32, Option<u32>)>> {
        let (bounds, length) = match self.rest.as_bytes().first() {
            Some(b'*') => ((0, None), 1),
            Some(b'+') => ((1, None), 1),
            Some(b'?') => ((0, Some(1)), 1),
            Some(b'{') => match counts(&self.rest[1..]) {
                Some((bounds, length)) => (bounds, length + 2),
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        if bounds.1.is_some_and(|max| max < bounds.0) {
            return invalid("a repeat's maximum is below its minimum");
        }
        self.rest = &self.rest[length..];
        Ok(Some(bounds))
    }

    fn atom(&mut self, nodes: &mut Vec<Node>) -> Parsed<()> {
        if self.eat(r"\Q") {
            let (text, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.rest = rest;
            for char in text.chars() {
                nodes.push(self.literal(char)?);
            }
        } else if self.eat("(") {
            nodes.extend(self.group()?);
        } else if let Some(look) = self.assertion() {
            nodes.push(Node::Assertion(look));
        } else if self.eat("[") {
            nodes.push(self.bracketed()?);
        } else if self.eat(".") {
            let ranges = if self.flags.dot_matches_newline { Vec::new() } else { vec![('\n', '\n')] };
            nodes.push(Node::Class(Class { negated: true, ranges, ..Class::default() }));
        } else if let Some(class) = self.shorthand()? {
            nodes.push(Node::Class(class));
        } else {
            let char = self.char()?;
            nodes.push(self.literal(char)?);
        }
        Ok(())
    }

    fn assertion(&mut self) -> Option<Look> {
        let (start, end) = if self.flags.multi_line { (Look::StartLF, Look::EndLF) } else { (Look::Start, Look::End) };
        let spellings = [
            ("^", start),
            ("$", end),
            (r"\A", Look::Start),
            (r"\z", Look::End),
            (r"\b", Look::WordAscii),
            (r"\B", Look::WordAsciiNegate),
        ];
        spellings.into_iter().find(|(spelling, _)| self.eat(spelling)).map(|(_, look)| look)
    }

    /// Reads what follows a `(`. A bare `(?i)` gives no node, and holds until the enclosing group ends.
    fn group(&mut self) -> Parsed<Option<Node>> {
        let outer_flags = self.flags;
        let mut capturing = true;
        if self.eat("?P<") || self.eat("?<") {
            let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            match self.rest.split_once('>') {
                Some((name, rest)) if is_name(name) => self.rest = rest,
                _ => return invalid("it has a look-behind or a malformed group name"),
            }
        } else if self.eat("?") {
            capturing = false;
            if self.flags()? == ')' {
                return Ok(None);
            }
        }
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Unusable::Unsupported("its groups nest too deep"));
        }
        let branches = self.branches()?;
        if !self.eat(")") {
            return invalid("a ( is never closed");
        }
        self.depth -= 1;
        self.flags = outer_flags;
        Ok(Some(Node::Group { branches, capturing }))
    }

    /// Applies flags such as `i-s`, and returns the `:` or `)` after them.
    fn flags(&mut self) -> Parsed<char> {
        let mut on = true;
        loop {
            match self.next() {
                Some('i') => self.flags.ignore_case = on,
                Some('m') => self.flags.multi_line = on,
                Some('s') => self.flags.dot_matches_newline = on,
                Some('U') => self.flags.swaps_laziness = on,
                Some('-') if on && !self.rest.starts_with([':', ')']) => on = false,
                Some(end @ (':' | ')')) => return Ok(end),
                _ => return invalid("it has a look-ahead or an unknown flag"),
            }
        }
    }

    /// Reads what follows a `[`. A `]` is a literal in first place, and a `-` wherever it makes no range.
    fn bracketed(&mut self) -> Parsed<Node> {
        let (negated, mut ranges, mut from_unicode) = (self.eat("^"), Vec::new(), Vec::new());
        loop {
            if let Some(named) = self.posix()? {
                ranges.extend(named);
            } else if let Some(named) = self.shorthand()? {
                ranges.extend(named.ranges);
                from_unicode.extend(named.from_unicode);
            } else {
                let first = self.char()?;
                let last = if !self.rest.starts_with("-]") && self.eat("-") { self.char()? } else { first };
                if last < first {
                    return invalid("a range runs backwards");
                }
                ranges.extend(self.cased(&[(first, last)])?);
            }
            if self.eat("]") {
                return Ok(Node::Class(Class { negated, ranges, from_unicode }));
            }
        }
    }

    fn posix(&mut self) -> Parsed<Option<Vec<Range>>> {
        let Some((name, rest)) = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) else {
            return Ok(None);
        };
        let Some(ranges) = class::posix(name.strip_prefix('^').unwrap_or(name)) else {
            return invalid("it has an unknown POSIX class");
        };
        self.rest = rest;
        self.named(ranges, name.starts_with('^')).map(Some)
    }

    /// `\d`, `\W`, `\p{L}` and the like.
    fn shorthand(&mut self) -> Parsed<Option<Class>> {
        let Some(letter) = self.rest.strip_prefix('\\').and_then(|rest| rest.chars().next()) else { return Ok(None) };
        let (lower, negated) = (letter.to_ascii_lowercase(), letter.is_ascii_uppercase());
        if let Some(ranges) = class::perl(lower) {
            self.rest = &self.rest[2..];
            return Ok(Some(Class { ranges: self.named(ranges, negated)?, ..Class::default() }));
        }
        if lower != 'p' {
            return Ok(None);
        }
        self.rest = &self.rest[2..];
        Ok(Some(Class { from_unicode: self.unicode(negated)?, ..Class::default() }))
    }

    fn unicode(&mut self, negated: bool) -> Parsed<Vec<Range>> {
        let split = if self.eat("{") { self.rest.split_once('}') } else { self.rest.split_at_checked(1) };
        let Some((name, rest)) = split else { return invalid("a Unicode class has no name") };
        self.rest = rest;
        let members = class::unicode(name.strip_prefix('^').unwrap_or(name));
        self.named(
            &members.ok_or(Unusable::Unsupported("it has an unknown Unicode class"))?,
            negated != name.starts_with('^'),
        )
    }

    /// Go folds a named class before it negates it.
    fn named(&mut self, ranges: &[Range], negated: bool) -> Parsed<Vec<Range>> {
        let ranges = self.cased(ranges)?;
        Ok(if negated { class::complement(&ranges) } else { ranges })
    }

    fn cased(&mut self, ranges: &[Range]) -> Parsed<Vec<Range>> {
        if !self.flags.ignore_case {
            return Ok(ranges.to_vec());
        }
        self.folded_chars += ranges.iter().map(|&(first, last)| last as u32 - first as u32).sum::<u32>();
        if self.folded_chars > MAX_FOLDED_CHARS {
            return Err(Unusable::Unsupported("it ignores case over too many characters"));
        }
        Ok(class::folded(ranges))
    }

    fn literal(&mut self, char: char) -> Parsed<Node> {
        let cases = self.cased(&[(char, char)])?;
        Ok(if cases == [(char, char)] {
            Node::Char(char)
        } else {
            Node::Class(Class { ranges: cases, ..Class::default() })
        })
    }

    /// One character, plain or escaped.
    fn char(&mut self) -> Parsed<char> {
        if !self.eat("\\") {
            return self.next().map_or_else(|| invalid("a [ is never closed"), Ok);
        }
        let code = match self.next() {
            Some('a') => Some(7),
            Some('t') => Some(9),
            Some('n') => Some(10),
            Some('v') => Some(11),
            Some('f') => Some(12),
            Some('r') => Some(13),
            Some('x') => self.hexadecimal(),
            Some(first @ '0'..='7') => self.octal(first),
            Some(other) if other.is_ascii() && !other.is_ascii_alphanumeric() => Some(other.into()),
            _ => None,
        };
        let Some(code) = code.filter(|code| *code <= char::MAX.into()) else {
            return invalid("it has an unknown escape");
        };
        char::from_u32(code).ok_or(Unusable::Unsupported("it names a code point that is no character"))
    }

    fn hexadecimal(&mut self) -> Option<u32> {
        let (digits, rest) = if self.eat("{") { self.rest.split_once('}') } else { self.rest.split_at_checked(2) }?;
        self.rest = rest;
        u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    }

    /// A lone `\1` would be a back-reference, which Go does not have.
    fn octal(&mut self, first: char) -> Option<u32> {
        let more = self.rest.bytes().take(2).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        let (digits, rest) = self.rest.split_at(more);
        self.rest = rest;
        u32::from_str_radix(&format!("{first}{digits}"), 8).ok().filter(|_| first == '0' || more > 0)
    }
}

/// Reads `2}`, `2,}` or `2,5}`, and gives the length before the `}`.
fn counts(text: &str) -> Option<((u32, Option<u32>), usize)> {
    let length = text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b',').count();
    text[length..].strip_prefix('}')?;
    let number = |digits: &str| {
        let plain = digits == "0" || !digits.is_empty() && !digits.starts_with('0') && !digits.contains(',');
        plain.then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let bounds = match text[..length].split_once(',') {
        None => number(&text[..length]).map(|count| (count, Some(count)))?,
        Some((min, "")) => (number(min)?, None),
        Some((min, max)) => (number(min)?, Some(number(max)?)),
    };
    Some((bounds, length))
}

fn repeated(node: Node, min: u32, max: Option<u32>, is_lazy: bool) -> Parsed<Node> {
    // Go lets `a*(?i)*` repeat a repeat, which would nest without any group to count.
    if matches!(node, Node::Repeat { .. }) {
        return Err(Unusable::Unsupported("it repeats a repeat"));
    }
    let repeat = Node::Repeat { node: Box::new(node), min, max, is_lazy };
    if repeat.repeats() > MAX_REPEAT {
        return invalid("it repeats more than 1000 times");
    }
    Ok(repeat)
}
