//! Go's regular expressions, which CRDs, overlays and CEL all use. A pattern is parsed into one tree, from which it is
//! either run, here, or rewritten for other validators, in `lower/pattern`.
//!
//! The parser is our own because `regex-syntax` reads `[a&&b]`, `[+--]` and `\<` differently from Go.

pub(crate) mod class;
mod parse;
mod tree;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use regex::{Regex, RegexBuilder};

pub(crate) use self::parse::parse;
pub(crate) use self::tree::{Branches, Class, Node, may_be_empty};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unusable {
    /// Go refuses it too.
    #[error("it is not a Go regular expression: {0}")]
    Malformed(&'static str),
    /// Go may take it.
    #[error("{0}")]
    Unsupported(&'static str),
}

struct Pattern {
    tree: Branches,
    /// Compiling is slow, and many patterns only ever meet the empty text.
    regex: OnceCell<Result<Rc<Regex>, Unusable>>,
}

/// Remembered, since the same few patterns meet every manifest.
fn parsed(re2: &str) -> Result<Rc<Pattern>, Unusable> {
    const MOST_REMEMBERED: usize = 2000;
    thread_local! {
        static KNOWN: RefCell<HashMap<String, Result<Rc<Pattern>, Unusable>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| {
        if let Some(outcome) = known.get(re2) {
            return outcome.clone();
        }
        if known.len() == MOST_REMEMBERED {
            known.clear();
        }
        let outcome = parse(re2).map(|tree| Rc::new(Pattern { tree, regex: OnceCell::new() }));
        known.entry(re2.to_owned()).or_insert(outcome).clone()
    })
}

pub(crate) fn compiled(re2: &str) -> Result<Rc<Regex>, Unusable> {
    let pattern = parsed(re2)?;
    let compile = || {
        let regex = RegexBuilder::new(&tree::to_hir(&pattern.tree).to_string()).size_limit(1 << 26).build();
        regex.map(Rc::new).map_err(|_| Unusable::Unsupported("it is too large to compile"))
    };
    pattern.regex.get_or_init(compile).clone()
}

/// The same pattern, as the `regex` crates write it.
pub(crate) fn in_rust_syntax(re2: &str) -> Result<String, Unusable> {
    Ok(tree::to_hir(&parsed(re2)?.tree).to_string())
}

/// Whether the pattern is found anywhere in the text.
pub(crate) fn search(re2: &str, text: &str) -> Result<bool, Unusable> {
    Ok(if text.is_empty() { may_be_empty(&parsed(re2)?.tree) } else { compiled(re2)?.is_match(text) })
}

/// The same, for a pattern of our own.
pub(crate) fn is_match(re2: &'static str, text: &str) -> bool {
    search(re2, text) == Ok(true)
}

pub(crate) fn is_malformed(re2: &str) -> bool {
    matches!(parse(re2), Err(Unusable::Malformed(_)))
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
            assert_eq!(is_match(re2, ""), regex.is_match(""));
            assert!(regex.is_match(found) && !regex.is_match(not_found), "{re2}");
        }
    }

    #[test]
    fn what_go_refuses_is_malformed() {
        let refused = r"(a a) [a a** *a a{2,1} a{1001} (?=a) (?<!a) \1 \u0041 \ [b-a] [[:nope:]] (|+) \x{110000}";
        refused.split(' ').for_each(|re2| assert!(is_malformed(re2), "{re2}"));
    }
}
