//! Turns a question about a part of a string into one about the string. Each test in the question becomes a pattern that
//! first skips to the part: "the second part between slashes starts with `a`" becomes `^([^/]*/){1}(a[^/]*)(/|$)`.

use std::cell::Cell;

use serde_json::Value;

use crate::lower::cel::predicate::Predicate;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit};
use crate::lower::pattern::{self, Whole};
use crate::model::types::Types;

/// A computed string, by where it stands in the one that is written. The patterns must leave it only one place.
pub(super) struct Segment {
    /// A pattern from the start of the written string.
    pub before: String,
    /// What the computed string starts with, besides what follows `before`.
    pub head: String,
    /// The characters that end it. With none, it reaches the end.
    pub stops: Vec<char>,
}

impl Segment {
    pub(super) fn new(before: impl Into<String>, stops: &[char]) -> Self {
        Self { before: before.into(), head: String::new(), stops: stops.to_vec() }
    }

    /// For the strings that have this part.
    pub(super) fn test(&self, predicate: &Predicate) -> Option<Truth> {
        let Truth { yes, no, never_fails } = predicate.on_value(Types::STRING);
        Some(Truth { yes: self.lift(&yes)?, no: self.lift(&no)?, never_fails })
    }

    fn lift(&self, on_part: &Cond) -> Option<Cond> {
        let ends: Vec<String> = self.stops.iter().map(|stop| pattern::literal(&stop.to_string())).collect();
        let end = if ends.is_empty() { "$".to_owned() } else { format!("({}|$)", ends.join("|")) };
        replace_tests(&as_patterns(on_part)?, |test| {
            let Cond::Pattern(portable) = test else { return Some(test.clone()) };
            let part = Whole::of(portable, &self.stops)?.after(&self.head)?.print()?;
            matching(&format!("{}{part}{end}", self.before))
        })
    }
}

/// None if some validator would not compile the pattern, for its size.
pub(super) fn matching(re2: &str) -> Option<Cond> {
    pattern::portable(re2).ok().map(Cond::Pattern)
}

/// A condition on a string, with no other tests than patterns.
pub(super) fn as_patterns(cond: &Cond) -> Option<Cond> {
    let reaches = |length: u64| matching(&format!(r"^[\s\S]{{{length}}}"));
    replace_tests(cond, |test| match test {
        Cond::Pattern(_) => Some(test.clone()),
        Cond::In(values) => {
            let texts: Vec<String> = values.iter().filter_map(Value::as_str).map(pattern::literal).collect();
            if texts.is_empty() { Some(Cond::FALSE) } else { matching(&format!("^({})$", texts.join("|"))) }
        }
        Cond::Limit(Limit::MinLength, least) => reaches(least.as_u64()?),
        Cond::Limit(Limit::MaxLength, most) => reaches(most.as_u64()?.checked_add(1)?).map(|is_longer| !is_longer),
        // No other test tells one string from another.
        other => Some(Cond::Const(other.holds(&"".into()))),
    })
}

/// None if any test has no replacement.
fn replace_tests(cond: &Cond, replace: impl Fn(&Cond) -> Option<Cond>) -> Option<Cond> {
    let is_complete = Cell::new(true);
    let replaced = cond.rewrite(&|part| match part {
        Cond::All(_) | Cond::Any(_) | Cond::ExactlyOne(_) | Cond::Not(_) => None,
        test => {
            let replacement = replace(test);
            is_complete.set(is_complete.get() && replacement.is_some());
            replacement
        }
    });
    is_complete.get().then_some(replaced)
}
