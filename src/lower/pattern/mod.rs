//! Rewrites Go's regular expressions into the subset that Go, ECMA-262, Python and Rust all read alike:
//! literals, explicit classes, groups, `|`, `^`, `$` and repeats. One pattern that a validator cannot compile
//! makes it refuse the whole file, so a pattern in doubt is refused here, with the reason.

pub(crate) mod amounts;
pub(crate) mod digits;
mod print;
pub(crate) mod quantity;
#[cfg(test)]
mod tests;
mod whole;

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use self::print::{Fit, Printer};
pub(crate) use self::whole::Whole;
use crate::go::regex::{self, Node};

const MAX_BYTES: usize = 32 * 1024;
const MAX_DEPTH: usize = 32;
/// Keeps the automaton within what Rust's `regex` compiles by default.
const MAX_SIZE: u64 = 50_000;

/// A portable pattern that finds a match in exactly the strings where `re2` does, or why there is none.
pub(crate) fn portable(re2: &str) -> Result<Arc<str>, String> {
    // The same few patterns recur in every kind.
    thread_local! {
        static KNOWN: RefCell<HashMap<String, Result<Arc<str>, String>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|known| match known.get(re2) {
        Some(outcome) => outcome.clone(),
        None => known.entry(re2.to_owned()).or_insert(rewrite(re2, Fit::Exact).map(Into::into)).clone(),
    })
}

/// A portable pattern that matches at least what `re2` does. Unicode classes stay exact on ASCII.
pub(crate) fn wider(re2: &str) -> Result<String, String> {
    rewrite(re2, Fit::Wider)
}

/// A portable pattern that matches at most what `re2` does. Unicode classes stay exact on ASCII.
pub(crate) fn narrower(re2: &str) -> Result<String, String> {
    rewrite(re2, Fit::Narrower)
}

fn rewrite(re2: &str, fit: Fit) -> Result<String, String> {
    fn depth(node: &Node) -> usize {
        usize::from(matches!(node, Node::Group { .. })) + node.parts().map(depth).max().unwrap_or(0)
    }
    if re2.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    let branches = regex::parse(re2).map_err(|error| error.to_string())?;
    if branches.iter().flatten().any(|node| depth(node) > MAX_DEPTH) {
        return Err(format!("its groups nest more than {MAX_DEPTH} deep"));
    }
    match Printer::print(&branches, fit)? {
        (_, size) if size > MAX_SIZE => Err("its repeats unfold to more than some validators compile".into()),
        (pattern, _) => Ok(pattern),
    }
}

/// A portable, unanchored pattern for exactly this text.
pub(crate) fn literal(text: &str) -> String {
    let mut pattern = String::with_capacity(text.len());
    text.chars().for_each(|char| print::char(char, &mut pattern));
    pattern
}

pub(crate) fn anchored(pattern: &str, at_start: bool, at_end: bool) -> String {
    format!("{}{pattern}{}", if at_start { "^" } else { "" }, if at_end { "$" } else { "" })
}

/// Whether no match of a portable pattern is empty.
pub(crate) fn always_takes_text(portable: &str) -> bool {
    regex::parse(portable).is_ok_and(|branches| !regex::may_be_empty(&branches))
}
