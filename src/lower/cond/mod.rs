//! Conditions on a JSON value: JSON Schema's logic, in a form that can be simplified and evaluated.
//!
//! `{"required": ["a"], "properties": {"a": {"minimum": 1}}}` is `All[Required(a), Each(Field(a), Limit(Minimum, 1))]`.
//! The parts of a condition are shared, so a clone is cheap.

pub(crate) mod assumptions;
mod join;
mod operands;
pub(crate) mod simplify;
pub(crate) mod truth;

use std::sync::Arc;

use serde_json::{Number, Value};

use crate::go::regex;
pub(crate) use crate::model::constraint::Limit;
use crate::model::types::Types;

/// Like its keyword, each test passes values of a type that it is not about: `Pattern` holds for a number.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Cond {
    Const(bool),
    All(Arc<[Cond]>),
    Any(Arc<[Cond]>),
    Not(Arc<Cond>),
    ExactlyOne(Arc<[Cond]>),
    Type(Types),
    In(Arc<[Value]>),
    /// Always in the portable subset.
    Pattern(Arc<str>),
    Limit(Limit, Number),
    UniqueItems,
    Required(Arc<str>),
    /// Holds for every part of the value that the selector picks.
    Each(Selector, Arc<Cond>),
    /// A condition on a CEL variable. None is left once a rule is compiled.
    On(Variable, Arc<Cond>),
}

pub(crate) type Variable = usize;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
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
        let is_always_met = self.is_size() && self.is_lower() && bound.as_u64() == Some(0);
        if is_always_met { Cond::TRUE } else { Cond::Limit(self, bound) }
    }
}

impl std::ops::Not for Cond {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Const(value) => Self::Const(!value),
            Self::Not(inner) => Arc::unwrap_or_clone(inner),
            Self::On(variable, inner) => Self::on(variable, !Arc::unwrap_or_clone(inner)),
            other => Self::Not(Arc::new(other)),
        }
    }
}

impl Cond {
    pub(crate) const TRUE: Self = Self::Const(true);
    pub(crate) const FALSE: Self = Self::Const(false);

    pub(super) fn each(selector: Selector, cond: Self) -> Self {
        match (selector, cond) {
            (_, Self::Const(true)) => Self::TRUE,
            (Selector::ItemsFrom(first), Self::Const(false)) => Limit::MaxItems.of(first),
            (selector, cond) => Self::Each(selector, Arc::new(cond)),
        }
    }

    /// A condition on an object's field, which gives `if_absent` where the object lacks it.
    pub(super) fn on_field(name: impl Into<Arc<str>>, cond: Self, if_absent: bool) -> Self {
        let name = name.into();
        let is_there = if if_absent { Self::TRUE } else { Self::Required(Arc::clone(&name)) };
        Self::all([is_there, Self::each(Selector::Field(name), cond)])
    }

    pub(super) fn on(variable: Variable, cond: Self) -> Self {
        if matches!(cond, Self::Const(_)) { cond } else { Self::On(variable, Arc::new(cond)) }
    }

    pub(crate) fn equal_to(value: impl Into<Value>) -> Self {
        Self::In([value.into()].into())
    }

    pub(super) fn pattern(portable: impl Into<Arc<str>>) -> Self {
        Self::Pattern(portable.into())
    }

    /// Holds for a map with a null among its values.
    pub(super) fn has_null_value() -> Self {
        !Self::each(Selector::VALUES, !Self::Type(Types::NULL))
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
            Self::In(values) => values.iter().any(|listed| is_same(listed, value)),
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
                entries.all(|(key, value)| patterns.iter().any(|pattern| is_match(pattern, key)) || holds(value))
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
