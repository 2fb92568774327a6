//! What must hold for one value.

use serde_json::Value;

use super::cond::{Cond, Limit, Selector};
use super::report::Demand;

#[derive(Default)]
pub(crate) struct Checks {
    /// Single keywords, whose own errors are clear.
    pub simple: Vec<Cond>,
    pub explained: Vec<Check>,
}

/// One thing that a value must satisfy, with its words.
pub(crate) struct Requirement {
    pub valid: Cond,
    /// Follows "value must be".
    pub message: String,
    /// Whether a validator's own words for it are as good.
    pub is_plain: bool,
    /// Why `valid` lets through more than it should.
    pub shortfall: Option<String>,
}

impl Requirement {
    pub(super) fn new(valid: Cond, message: impl Into<String>) -> Self {
        Self { valid, message: message.into(), is_plain: false, shortfall: None }
    }
}

pub(crate) struct Check {
    pub valid: Cond,
    pub message: String,
    pub field: Option<String>,
    pub(super) wording: Wording,
    /// The id of a rule that is reported whatever else is wrong, or of the rule that it approximates.
    pub(super) alone: Option<String>,
    /// The last pass fills these in.
    pub demands: Vec<Demand>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wording {
    /// It follows "must be".
    Noun,
    /// The same, said of each key of the value.
    Key,
    /// It may be a whole sentence.
    Overlay,
    Source,
}

impl Check {
    pub(super) fn new(valid: Cond, message: &str, field: Option<&str>, wording: Wording) -> Self {
        let field = field.map(str::to_owned);
        Self { valid, message: message.to_owned(), field, wording, alone: None, demands: Vec::new() }
    }

    pub(crate) fn says_the_same_as(&self, other: &Self) -> bool {
        self.valid == other.valid && self.message == other.message
    }
}

impl Checks {
    /// Uses the keyword itself where the condition is one, and the message otherwise.
    pub(super) fn plain(&mut self, valid: Cond, message: impl FnOnce() -> String) {
        let same_keyword = self.simple.iter_mut().find(|known| match (&**known, &valid) {
            (Cond::Limit(a, _), Cond::Limit(b, _)) => a == b,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        });
        match (same_keyword, &valid) {
            (Some(known), _) if *known == valid => {}
            (None, Cond::Limit(..) | Cond::Pattern(_) | Cond::UniqueItems) => self.simple.push(valid),
            (Some(Cond::Limit(limit, known)), Cond::Limit(_, bound)) if *limit != Limit::MultipleOf => {
                if (bound.as_f64() > known.as_f64()) == limit.is_lower() {
                    *known = bound.clone();
                }
            }
            _ => self.explained(valid, &message()),
        }
    }

    pub(super) fn add_requirement(&mut self, requirement: Requirement) {
        if requirement.is_plain {
            self.plain(requirement.valid, || requirement.message)
        } else {
            self.explained(requirement.valid, &requirement.message)
        }
    }

    pub(super) fn explained(&mut self, valid: Cond, message: &str) {
        self.add(Check::new(valid, message, None, Wording::Noun));
    }

    pub(super) fn of_keys(&mut self, valid: Cond, message: &str) {
        self.add(Check::new(Cond::each(Selector::Keys, valid), message, None, Wording::Key));
    }

    pub(super) fn add(&mut self, check: Check) {
        // A repeated check only wastes space, and to look through thousands of them would take quadratic time.
        const MOST_COMPARED: usize = 256;
        let is_new = self.explained.iter().rev().take(MOST_COMPARED).all(|known| known.valid != check.valid);
        if check.valid != Cond::TRUE && is_new {
            self.explained.push(check);
        }
    }

    pub(super) fn refuses(&self, value: &Value) -> bool {
        self.simple.iter().chain(self.explained.iter().map(|check| &check.valid)).any(|valid| !valid.holds(value))
    }

    /// The first rule that the value breaks.
    pub(super) fn broken_by(&self, value: &Value) -> Option<&Check> {
        self.explained.iter().find(|check| !check.valid.holds(value))
    }
}
