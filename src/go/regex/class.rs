//! Sets of characters, with Go's meaning for the named ones.

use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

pub(crate) type Range = (char, char);

const ASCII: Range = ('\0', '\x7F');
const WORD: &[Range] = &[('0', '9'), ('A', 'Z'), ('a', 'z'), ('_', '_')];

pub(super) fn set(ranges: &[Range]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

fn ranges(set: &ClassUnicode) -> Vec<Range> {
    set.iter().map(|range| (range.start(), range.end())).collect()
}

pub(crate) fn complement(of: &[Range]) -> Vec<Range> {
    let mut set = set(of);
    set.negate();
    ranges(&set)
}

/// Adds each character's other cases. As in Go, `k` gains the Kelvin sign and `s` the long s.
pub(super) fn folded(of: &[Range]) -> Vec<Range> {
    let mut set = set(of);
    set.case_fold_simple();
    ranges(&set)
}

pub(crate) fn within_ascii(of: &[Range]) -> Vec<Range> {
    let mut set = set(of);
    set.intersect(&self::set(&[ASCII]));
    ranges(&set)
}

/// `\d`, `\s` and `\w`, by their lower-case letter.
pub(super) fn perl(letter: char) -> Option<&'static [Range]> {
    match letter {
        'd' => Some(&[('0', '9')]),
        's' => Some(&[('\t', '\t'), ('\n', '\n'), ('\x0C', '\x0C'), ('\r', '\r'), (' ', ' ')]),
        'w' => Some(WORD),
        _ => None,
    }
}

pub(super) fn posix(name: &str) -> Option<&'static [Range]> {
    Some(match name {
        "alnum" => &[('0', '9'), ('A', 'Z'), ('a', 'z')],
        "alpha" => &[('A', 'Z'), ('a', 'z')],
        "ascii" => &[ASCII],
        "blank" => &[('\t', '\t'), (' ', ' ')],
        "cntrl" => &[('\0', '\x1F'), ('\x7F', '\x7F')],
        "digit" => &[('0', '9')],
        "graph" => &[('!', '~')],
        "lower" => &[('a', 'z')],
        "print" => &[(' ', '~')],
        "punct" => &[('!', '/'), (':', '@'), ('[', '`'), ('{', '~')],
        "space" => &[('\t', '\r'), (' ', ' ')],
        "upper" => &[('A', 'Z')],
        "word" => WORD,
        "xdigit" => &[('0', '9'), ('A', 'F'), ('a', 'f')],
        _ => return None,
    })
}

/// The members of a Unicode category or script.
pub(super) fn unicode(name: &str) -> Option<Vec<Range>> {
    if name == "Any" {
        return Some(complement(&[]));
    }
    name.chars().all(|char| char.is_ascii_alphabetic() || char == '_').then_some(())?;
    let parsed = ["gc", "sc"].iter().find_map(|table| regex_syntax::parse(&format!(r"\p{{{table}={name}}}")).ok())?;
    match parsed.kind() {
        HirKind::Class(hir::Class::Unicode(set)) => Some(ranges(set)),
        // The line and paragraph separators are categories of one character.
        HirKind::Literal(only) => Some(str::from_utf8(&only.0).ok()?.chars().map(|char| (char, char)).collect()),
        _ => None,
    }
}
