//! Go's regular expressions, respelled for the `regex` crate. Unlike the portable patterns of a schema, they keep
//! all of their meaning: Unicode classes, word boundaries and laziness.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use regex::{Regex, RegexBuilder};

const MAX_REPEAT: u32 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unusable {
    /// Go refuses it too.
    Malformed,
    /// Go may take it.
    BeyondUs,
}

/// Remembered, since the same few patterns meet every manifest.
pub(crate) fn compiled(re2: &str) -> Result<Rc<Regex>, Unusable> {
    const MOST_REMEMBERED: usize = 2000;
    thread_local! {
        static KNOWN: RefCell<HashMap<String, Result<Rc<Regex>, Unusable>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        if let Some(outcome) = known.get(re2) {
            return outcome.clone();
        }
        if known.len() == MOST_REMEMBERED {
            known.clear();
        }
        let build = |respelled: String| RegexBuilder::new(&respelled).size_limit(1 << 26).build();
        let outcome = respelled(re2).and_then(|text| build(text).map(Rc::new).map_err(|_| Unusable::BeyondUs));
        known.entry(re2.to_owned()).or_insert(outcome).clone()
    })
}

/// For a pattern of our own.
pub(crate) fn is_match(re2: &'static str, text: &str) -> bool {
    compiled(re2).is_ok_and(|regex| regex.is_match(text))
}

pub(crate) fn is_malformed(re2: &str) -> bool {
    respelled(re2) == Err(Unusable::Malformed)
}

fn respelled(re2: &str) -> Result<String, Unusable> {
    let mut speller = Speller { rest: re2, out: String::new(), open_groups: 0, last: Last::Nothing };
    while !speller.rest.is_empty() {
        speller.piece().ok_or(Unusable::Malformed)?;
    }
    if speller.open_groups == 0 { Ok(speller.out) } else { Err(Unusable::Malformed) }
}

/// What a repeat would apply to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Nothing,
    Atom,
    Repeat,
}

/// Its methods give `None` where Go refuses the pattern.
struct Speller<'p> {
    rest: &'p str,
    out: String,
    open_groups: usize,
    last: Last,
}

impl Speller<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn copy(&mut self, length: usize) {
        let (copied, rest) = self.rest.split_at(length);
        self.out.push_str(copied);
        self.rest = rest;
    }

    fn literal(&mut self, letter: char) {
        match letter.is_ascii_alphanumeric() {
            true => self.out.push(letter),
            false => self.out.push_str(&format!(r"\x{{{:X}}}", u32::from(letter))),
        }
    }

    fn piece(&mut self) -> Option<()> {
        let before = std::mem::replace(&mut self.last, Last::Atom);
        if let Some(length) = self.repeat_length()? {
            (before == Last::Atom).then_some(())?;
            self.copy(length + usize::from(self.rest[length..].starts_with('?')));
            self.last = Last::Repeat;
        } else if self.eat(r"\Q") {
            let (text, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            text.chars().for_each(|letter| self.literal(letter));
            self.rest = rest;
        } else if let Some(boundary) = [r"\b", r"\B"].into_iter().find(|boundary| self.eat(boundary)) {
            self.out.push_str(&format!("(?-u:{boundary})"));
        } else if let Some(plain) = [r"\A", r"\z", "^", "$", "."].iter().find(|plain| self.rest.starts_with(**plain)) {
            self.copy(plain.len());
        } else if self.eat("(") {
            self.group()?;
        } else if self.rest.starts_with(')') {
            self.open_groups = self.open_groups.checked_sub(1)?;
            self.copy(1);
        } else if self.rest.starts_with('|') {
            self.last = Last::Nothing;
            self.copy(1);
        } else if self.eat("[") {
            self.class()?;
        } else if !self.named_class()? {
            let letter = self.letter()?;
            self.literal(letter);
        }
        Some(())
    }

    /// The length of the repeat that starts here, if one does. A `{` that starts no count is a literal.
    fn repeat_length(&self) -> Option<Option<usize>> {
        if self.rest.starts_with(['*', '+', '?']) {
            return Some(Some(1));
        }
        let Some(inner) = self.rest.strip_prefix('{') else { return Some(None) };
        let (counts, after) = inner.split_at(inner.bytes().take_while(|byte| b"0123456789,".contains(byte)).count());
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        let number = |digits: &str| {
            let is_plain = digits == "0" || !digits.is_empty() && !digits.starts_with('0') && !digits.contains(',');
            is_plain.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        match (number(least), number(if most.is_empty() { least } else { most })) {
            (Some(least), Some(most)) if after.starts_with('}') => {
                (least <= most && most <= MAX_REPEAT).then_some(Some(counts.len() + 2))
            }
            _ => Some(None),
        }
    }

    /// What follows a `(`.
    fn group(&mut self) -> Option<()> {
        if self.eat("?P<") || self.eat("?<") {
            let (name, rest) = self.rest.split_once('>')?;
            (!name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_'))
                .then_some(())?;
            self.rest = rest;
            self.out.push('(');
        } else if self.eat("?") {
            let length = self.rest.bytes().take_while(|flag| b"imsU-".contains(flag)).count();
            let (flags, end) = (&self.rest[..length], self.rest[length..].chars().next()?);
            (":)".contains(end) && !flags.ends_with('-') && flags.matches('-').count() < 2).then_some(())?;
            self.out.push_str("(?");
            self.copy(length + 1);
            if end == ')' {
                return Some(());
            }
        } else {
            self.out.push('(');
        }
        (self.open_groups, self.last) = (self.open_groups + 1, Last::Nothing);
        Some(())
    }

    /// What follows a `[`. A `]` is a literal in first place, and a `-` wherever it makes no range.
    fn class(&mut self) -> Option<()> {
        let start = if self.eat("^") { "[^" } else { "[" };
        self.out.push_str(start);
        loop {
            if let Some((name, _)) = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) {
                regex_syntax::ast::ClassAsciiKind::from_name(name.strip_prefix('^').unwrap_or(name))?;
                self.copy(name.len() + 4);
            } else if !self.named_class()? {
                let first = self.letter()?;
                self.literal(first);
                if !self.rest.starts_with("-]") && self.eat("-") {
                    let last = self.letter().filter(|last| *last >= first)?;
                    self.out.push('-');
                    self.literal(last);
                }
            }
            if self.rest.starts_with(']') {
                self.copy(1);
                return Some(());
            }
        }
    }

    /// Takes `\d`, `\W`, `\p{L}` and the like, and says whether there was one. Go's shorthands are ASCII.
    fn named_class(&mut self) -> Option<bool> {
        let Some(letter) = self.rest.strip_prefix('\\').and_then(|rest| rest.chars().next()) else {
            return Some(false);
        };
        let mut is_negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".to_owned(),
            's' => r"\t\n\f\r ".to_owned(),
            'w' => "0-9A-Za-z_".to_owned(),
            'p' => String::new(),
            _ => return Some(false),
        };
        self.rest = &self.rest[2..];
        let members = if members.is_empty() {
            let (name, rest) = if self.eat("{") { self.rest.split_once('}') } else { self.rest.split_at_checked(1) }?;
            self.rest = rest;
            is_negated ^= name.starts_with('^');
            format!(r"\p{{{}}}", name.trim_start_matches('^'))
        } else {
            members
        };
        self.out.push_str(&format!("[{}{members}]", if is_negated { "^" } else { "" }));
        Some(true)
    }

    /// One character, plain or escaped.
    fn letter(&mut self) -> Option<char> {
        let first = self.next()?;
        if first != '\\' {
            return Some(first);
        }
        let octal_digits = self.rest.bytes().take(3).take_while(|digit| (b'0'..=b'7').contains(digit)).count();
        // A lone `\1` would be a back-reference, which Go does not have.
        let ((digits, rest), radix) = if octal_digits > 1 || self.rest.starts_with('0') {
            (self.rest.split_at(octal_digits), 8)
        } else if self.eat("x{") {
            (self.rest.split_once('}')?, 16)
        } else if self.eat("x") {
            (self.rest.split_at_checked(2)?, 16)
        } else {
            let escaped = self.next()?;
            let control = "afnrtv".find(escaped).map(|at| b"\x07\x0C\n\r\t\x0B"[at].into());
            return control.or((escaped.is_ascii() && !escaped.is_ascii_alphanumeric()).then_some(escaped));
        };
        self.rest = rest;
        let code = u32::from_str_radix(digits, radix).ok().filter(|code| *code <= char::MAX.into())?;
        // Go takes half of a surrogate pair, which no text holds.
        Some(char::from_u32(code).unwrap_or('\u{D7FF}'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_mean_to_go() {
        for (re2, found, not_found) in [
            (r"^[\w-.]+$", "a-.", "é"),
            (r"^[a&&b[]+$", "a&[", "c"),
            (r"^[+--]$", ",", "."),
            (r"^\Q.(\E{a}\<\101$", ".({a}<A", "x({a}<A"),
            (r"^\d\pL\p{^Greek}$", "1éa", "٣éa"),
            (r"(?i)^(?P<x>on)\b", "ONé", "only"),
            (r"^[]a][[:^alpha:]]a{,2}$", "]1a{,2}", "]1aa"),
        ] {
            let regex = compiled(re2).unwrap();
            assert!(regex.is_match(found) && !regex.is_match(not_found), "{re2}");
        }
    }

    #[test]
    fn what_go_refuses_is_malformed() {
        let refused = r"(a a) [a a** *a a{2,1} a{1001} (?=a) (?<!a) \1 \u0041 \ [b-a] [[:nope:]] (|+) \x{110000}";
        refused.split(' ').for_each(|re2| assert!(is_malformed(re2), "{re2}"));
    }
}
