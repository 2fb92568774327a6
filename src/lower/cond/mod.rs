//! Conditions on a JSON value: JSON Schema's logic in a form that can be simplified and evaluated.

pub(crate) mod assumptions;
mod operands;
pub(crate) mod simplify;
pub(crate) mod truth;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde_json::{Number, Value};

use crate::go::regex;
pub(crate) use crate::model::constraint::Limit;
use crate::model::types::Types;

/// Like its keyword, each test passes values of a type that it is not about: `Pattern` holds for a number.
#[derive(Debug, Clone, PartialEq, Hash)]
pub(crate) enum Cond {
    Const(bool),
    All(Vec<Cond>),
    Any(Vec<Cond>),
    Not(Box<Cond>),
    ExactlyOne(Vec<Cond>),
    Type(Types),
    In(Vec<Value>),
    /// Always in the portable subset.
    Pattern(Arc<str>),
    Limit(Limit, Number),
    UniqueItems,
    Required(Arc<str>),
    /// Holds for every part of the value that the selector picks.
    Each(Selector, Box<Cond>),
    /// A condition on a CEL variable. None is left once a rule is compiled.
    On(Variable, Box<Cond>),
}

pub(crate) type Variable = usize;

#[derive(Debug, Clone, PartialEq, Hash)]
pub(crate) enum Selector {
    Field(Arc<str>),
    ItemAt(usize),
    ItemsFrom(usize),
    Keys,
    ValuesMatching(Arc<str>),
    /// The values whose keys match none of these patterns.
    ValuesExcept(Vec<Arc<str>>),
}

impl Limit {
    pub(super) fn of(self, bound: impl Into<Number>) -> Cond {
        let bound = bound.into();
        if self.is_size() && self.is_lower() && bound.as_u64() == Some(0) {
            Cond::TRUE
        } else {
            Cond::Limit(self, bound)
        }
    }
}

impl std::ops::Not for Cond {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Const(value) => Self::Const(!value),
            Self::Not(inner) => *inner,
            Self::On(variable, inner) => Self::On(variable, Box::new(!*inner)),
            other => Self::Not(Box::new(other)),
        }
    }
}

impl Cond {
    pub(crate) const TRUE: Self = Self::Const(true);
    pub(crate) const FALSE: Self = Self::Const(false);

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true)
    }

    pub(super) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false)
    }

    /// `neutral` is the constant that leaves the result as it is: true for "all", false for "any".
    fn join(parts: impl IntoIterator<Item = Self>, neutral: bool) -> Self {
        let mut kept = Operands::default();
        for part in parts {
            let is_open = match part {
                Self::All(inner) if neutral => inner.into_iter().all(|part| Self::add(&mut kept, part, neutral)),
                Self::Any(inner) if !neutral => inner.into_iter().all(|part| Self::add(&mut kept, part, neutral)),
                single => Self::add(&mut kept, single, neutral),
            };
            if !is_open {
                return Self::Const(!neutral);
            }
        }
        let mut kept = kept.parts;
        kept.retain(|part| *part != Self::Const(neutral));
        match kept.len() {
            0 => Self::Const(neutral),
            1 => kept.swap_remove(0),
            _ if neutral => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    /// Adds one operand, folding it into a like one. Returns false where it decides the whole.
    fn add(operands: &mut Operands, part: Self, neutral: bool) -> bool {
        if let Self::Const(value) = part {
            return value == neutral;
        }
        let is_opposite = |a: &Self, b: &Self| matches!(a, Self::Not(inner) if **inner == *b);
        let (mut near, kept) = operands.near(&part);
        if near.clone().any(|at| is_opposite(&kept[at], &part) || is_opposite(&part, &kept[at])) {
            return false;
        }
        let like = near.find(|at| match (&kept[*at], &part) {
            (Self::On(a, _), Self::On(b, _)) => a == b,
            (Self::Each(a, _), Self::Each(b, _)) => a == b && (neutral || matches!(a, Selector::Field(_))),
            (Self::In(_), Self::In(_)) => !neutral,
            (other, _) => *other == part,
        });
        drop(near);
        let Some(position) = like else {
            kept.push(part);
            return true;
        };
        kept[position] = match (std::mem::replace(&mut kept[position], Self::TRUE), part) {
            (Self::On(variable, a), Self::On(_, b)) => Self::on(variable, Self::join([*a, *b], neutral)),
            (Self::Each(selector, a), Self::Each(_, b)) if a != b => {
                Self::each(selector, Self::join([*a, *b], neutral))
            }
            (Self::In(mut values), Self::In(more)) => {
                values.extend(more.into_iter().filter(|value| !values.contains(value)).collect::<Vec<_>>());
                Self::In(values)
            }
            (same, _) => same,
        };
        kept[position] != Self::Const(!neutral)
    }

    pub(super) fn exactly_one(mut parts: Vec<Self>) -> Self {
        parts.retain(|part| *part != Self::FALSE);
        if let Some(position) = parts.iter().position(|part| *part == Self::TRUE) {
            parts.remove(position);
            return !Self::any(parts);
        }
        match parts.first() {
            None => Self::FALSE,
            Some(_) if parts.len() == 1 => parts.swap_remove(0),
            Some(&Self::On(variable, _))
                if parts.iter().all(|part| matches!(part, Self::On(other, _) if *other == variable)) =>
            {
                Self::on(variable, Self::ExactlyOne(parts.into_iter().map(Self::without_variables).collect()))
            }
            Some(_) => Self::ExactlyOne(parts),
        }
    }

    pub(super) fn each(selector: Selector, cond: Self) -> Self {
        match (selector, cond) {
            (_, Self::Const(true)) => Self::TRUE,
            (Selector::ItemsFrom(first), Self::Const(false)) => Limit::MaxItems.of(first),
            (selector, cond) => Self::Each(selector, Box::new(cond)),
        }
    }

    pub(super) fn on(variable: Variable, cond: Self) -> Self {
        if matches!(cond, Self::Const(_)) { cond } else { Self::On(variable, Box::new(cond)) }
    }

    pub(crate) fn equal_to(value: impl Into<Value>) -> Self {
        Self::In(vec![value.into()])
    }

    pub(super) fn pattern(portable: impl Into<Arc<str>>) -> Self {
        Self::Pattern(portable.into())
    }

    /// Rebuilds the logic above the tests, with the replacements that `replace` gives.
    pub(super) fn rewrite(&self, replace: &impl Fn(&Self) -> Option<Self>) -> Self {
        let each = |parts: &[Self]| parts.iter().map(|part| part.rewrite(replace)).collect::<Vec<_>>();
        replace(self).unwrap_or_else(|| match self {
            Self::All(parts) => Self::all(each(parts)),
            Self::Any(parts) => Self::any(each(parts)),
            Self::ExactlyOne(parts) => Self::exactly_one(each(parts)),
            Self::Not(inner) => !inner.rewrite(replace),
            test => test.clone(),
        })
    }

    /// The first test, beneath the logic, that is wanted.
    pub(crate) fn find(&self, is_wanted: &mut impl FnMut(&Self) -> bool) -> Option<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) | Self::ExactlyOne(parts) => {
                parts.iter().find_map(|part| part.find(is_wanted))
            }
            Self::Not(inner) => inner.find(is_wanted),
            test => is_wanted(test).then_some(test),
        }
    }

    /// For a condition on one variable only: the condition on its value.
    pub(super) fn without_variables(self) -> Self {
        match self {
            Self::On(_, inner) => *inner,
            other => other.rewrite(&|part| match part {
                Self::On(_, inner) => Some(Self::clone(inner)),
                _ => None,
            }),
        }
    }

    pub(super) fn size(&self) -> usize {
        1 + match self {
            Self::All(parts) | Self::Any(parts) | Self::ExactlyOne(parts) => parts.iter().map(Self::size).sum(),
            Self::Not(inner) | Self::Each(_, inner) | Self::On(_, inner) => inner.size(),
            _ => 0,
        }
    }

    pub(crate) fn holds(&self, value: &Value) -> bool {
        match self {
            Self::Const(truth) => *truth,
            Self::All(parts) => parts.iter().all(|part| part.holds(value)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(value)),
            Self::Not(inner) => !inner.holds(value),
            Self::ExactlyOne(parts) => parts.iter().filter(|part| part.holds(value)).count() == 1,
            Self::Type(types) => types.contains(Types::of(value)),
            Self::In(values) => values.iter().any(|known| is_same(known, value)),
            Self::Pattern(pattern) => value.as_str().is_none_or(|text| is_match(pattern, text)),
            Self::Limit(limit, bound) => limit.measure(value).is_none_or(|measure| limit.allows(bound, measure)),
            Self::UniqueItems => {
                value.as_array().is_none_or(|items| (0..items.len()).all(|at| !items[..at].contains(&items[at])))
            }
            Self::Required(name) => value.as_object().is_none_or(|fields| fields.contains_key(&**name)),
            Self::Each(selector, inner) => selector.all(value, |part| inner.holds(part)),
            Self::On(_, inner) => inner.holds(value),
        }
    }
}

/// The operands of one `all` or `any`. A long run of them is indexed, or joining it would take quadratic time.
#[derive(Default)]
struct Operands {
    parts: Vec<Cond>,
    positions: HashMap<u64, Vec<usize>>,
    indexed: usize,
}

impl Operands {
    /// The positions of all that may fold with this part or contradict it, and the operands themselves.
    fn near(&mut self, part: &Cond) -> (impl Iterator<Item = usize> + Clone, &mut Vec<Cond>) {
        const UNINDEXED: usize = 32;
        for at in self.indexed.max(UNINDEXED)..self.parts.len() {
            self.positions.entry(Self::family(&self.parts[at])).or_default().push(at);
        }
        self.indexed = self.parts.len();
        let later = (self.indexed > UNINDEXED).then(|| self.positions.get(&Self::family(part))).flatten();
        ((0..self.indexed.min(UNINDEXED)).chain(later.into_iter().flatten().copied()), &mut self.parts)
    }

    fn family(part: &Cond) -> u64 {
        let mut hasher = DefaultHasher::new();
        match part {
            Cond::Not(inner) => return Self::family(inner),
            Cond::On(variable, _) => variable.hash(&mut hasher),
            Cond::Each(selector, _) => selector.hash(&mut hasher),
            Cond::In(_) => {}
            other => other.hash(&mut hasher),
        }
        hasher.finish()
    }
}

impl Selector {
    pub(super) const ITEMS: Self = Self::ItemsFrom(0);
    pub(super) const VALUES: Self = Self::ValuesExcept(Vec::new());

    fn all(&self, value: &Value, holds: impl Fn(&Value) -> bool) -> bool {
        let mut entries = value.as_object().into_iter().flatten();
        match self {
            Self::Field(name) => value.get(&**name).is_none_or(holds),
            Self::ItemAt(index) => value.get(index).is_none_or(holds),
            Self::ItemsFrom(first) => value.as_array().into_iter().flatten().skip(*first).all(holds),
            Self::Keys => entries.all(|(key, _)| holds(&key.as_str().into())),
            Self::ValuesMatching(pattern) => entries.all(|(key, value)| !is_match(pattern, key) || holds(value)),
            Self::ValuesExcept(patterns) => {
                entries.all(|(key, value)| patterns.iter().any(|known| is_match(known, key)) || holds(value))
            }
        }
    }
}

/// JSON Schema counts 1 and 1.0 as one value.
pub(super) fn is_same(a: &Value, b: &Value) -> bool {
    a == b || (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64()
}

/// A pattern that cannot be run holds.
fn is_match(pattern: &str, text: &str) -> bool {
    regex::search(pattern, text).unwrap_or(true)
}
