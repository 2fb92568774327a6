//! Rewrites Go's regular expressions into the subset that Go, ECMA-262, Python and Rust all read alike:
//! literals, explicit classes, groups, `|`, `^`, `$` and repeats. One pattern that a validator cannot compile
//! makes it refuse the whole file, so a pattern in doubt is refused here, with the reason.
//!
//! The parser is our own because `regex-syntax` reads `[a&&b]`, `[+--]` and `\<` differently from Go.

mod class;
mod parse;
mod print;
#[cfg(test)]
mod tests;
mod tree;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use self::class::Class;
use self::tree::{Fit, Node, may_be_empty, size};

const MAX_BYTES: usize = 32 * 1024;
/// Keeps the automaton within what Rust's `regex` compiles by default. See [`Node::size`].
const MAX_SIZE: u64 = 50_000;

/// A portable pattern that finds a match in exactly the strings where `re2` does, or why there is none.
pub(crate) fn portable(re2: &str) -> Result<String, String> {
    rewrite(re2, Fit::Exact)
}

/// A portable pattern that matches at least what `re2` does. Unicode classes stay exact on ASCII.
pub(crate) fn wider(re2: &str) -> Result<String, String> {
    rewrite(re2, Fit::Wider)
}

/// A portable pattern that matches at most what `re2` does. Unicode classes stay exact on ASCII.
pub(crate) fn narrower(re2: &str) -> Result<String, String> {
    rewrite(re2, Fit::Narrower)
}

/// A portable, unanchored pattern for exactly this text.
pub(crate) fn literal(text: &str) -> String {
    let mut pattern = String::with_capacity(text.len());
    text.chars().for_each(|char| print::char(char, &mut pattern));
    pattern
}

/// Whether no match of a portable pattern is empty.
pub(crate) fn always_takes_text(portable: &str) -> bool {
    parse::parse(portable, Fit::Exact).is_ok_and(|branches| !may_be_empty(&branches))
}

/// A pattern for the strings in which `portable` matches what follows the first `count` characters.
pub(crate) fn after_skipping(count: usize, portable: &str) -> Option<String> {
    let mut branches = parse::parse(portable, Fit::Exact).ok()?;
    for nodes in &mut branches {
        let anything = Box::new(Node::Class(Class { negated: true, ranges: Vec::new() }));
        match nodes.first() {
            Some(Node::Start) => drop(nodes.remove(0)),
            _ => nodes.insert(0, Node::Repeat { node: anything, min: 0, max: None }),
        }
    }
    let mut rest = String::new();
    print::branches(&branches, &mut rest);
    (!branches.iter().flatten().any(Node::has_start)).then(|| format!(r"^[\s\S]{{{count}}}({rest})"))
}

fn rewrite(re2: &str, fit: Fit) -> Result<String, String> {
    if re2.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    let branches = parse::parse(re2, fit)?;
    if size(&branches) > MAX_SIZE {
        return Err("its repeats unfold to more than some validators compile".into());
    }
    let mut pattern = String::with_capacity(re2.len());
    print::branches(&branches, &mut pattern);
    // Defaults and examples are matched with this engine, which has the tightest limit on nesting.
    regex_lite::Regex::new(&pattern).map_err(|error| format!("some validators cannot compile it: {error}"))?;
    Ok(pattern)
}

/// `portable`, remembered: the same few patterns recur in every kind.
pub(crate) fn portable_shared(re2: &str) -> Result<Arc<str>, String> {
    thread_local! {
        static KNOWN: RefCell<HashMap<String, Result<Arc<str>, String>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| match known.get(re2) {
        Some(outcome) => outcome.clone(),
        None => known.entry(re2.to_owned()).or_insert(portable(re2).map(Into::into)).clone(),
    })
}

pub(crate) fn anchored(pattern: &str, at_start: bool, at_end: bool) -> String {
    format!("{}{pattern}{}", if at_start { "^" } else { "" }, if at_end { "$" } else { "" })
}
