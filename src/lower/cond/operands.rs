//! Takes conditions apart: into their operands, their tests, and the fields that they are about.

use serde_json::Value;

use super::{Cond, Selector};
use crate::model::types::Types;

impl Cond {
    /// Rebuilds the logic above the tests, with the replacements that `replace` gives.
    pub(crate) fn rewrite(&self, replace: &dyn Fn(&Self) -> Option<Self>) -> Self {
        let rewrite = |part: &Self| part.rewrite(replace);
        replace(self).unwrap_or_else(|| match self {
            Self::All(parts) => Self::all(parts.iter().map(rewrite)),
            Self::Any(parts) => Self::any(parts.iter().map(rewrite)),
            Self::ExactlyOne(parts) => Self::exactly_one(parts.iter().map(rewrite).collect()),
            Self::Not(inner) => !rewrite(inner),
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

    /// What is left of the condition once `test`, which is a part of it, has this outcome.
    pub(crate) fn assuming(&self, test: &Self, outcome: bool) -> Self {
        let opposite = !test.clone();
        self.rewrite(&|part| (part == test || *part == opposite).then(|| Self::Const((part == test) == outcome)))
    }

    /// For a condition on one variable only: the condition on its value.
    pub(crate) fn without_variables(&self) -> Self {
        self.rewrite(&|part| if let Self::On(_, inner) = part { Some(Self::clone(inner)) } else { None })
    }

    /// Whether `other` holds wherever this does, as far as their forms show.
    pub(crate) fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::All(parts)) => parts.iter().all(|part| self.implies(part)),
            (Self::All(parts), _) => parts.iter().any(|part| part.implies(other)),
            (Self::On(a, own), Self::On(b, other)) => a == b && own.implies(other),
            (Self::Each(a, own), Self::Each(b, other)) => a == b && own.implies(other),
            _ => self == other,
        }
    }

    /// `(a || b) && (a || c)` as `a || b && c`.
    pub(crate) fn factored(&self) -> Self {
        let parts = match self {
            Self::On(variable, inner) => return Self::on(*variable, inner.factored()),
            Self::All(parts) => parts,
            other => return other.clone(),
        };
        let choices = |part: &Self| if let Self::Any(choices) = part { choices.to_vec() } else { vec![part.clone()] };
        let mut shared = choices(&parts[0]);
        shared.retain(|choice| parts.iter().all(|part| choices(part).contains(choice)));
        let own = |part| Self::any(choices(part).into_iter().filter(|choice| !shared.contains(choice)));
        let rest = Self::all(parts.iter().map(own));
        Self::any(shared.into_iter().chain([rest]))
    }

    /// The operands of an "all", however it is written.
    pub(crate) fn conjuncts(&self) -> Vec<Self> {
        match self {
            Self::Const(true) => Vec::new(),
            Self::All(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            Self::Not(inner) if let Self::Any(parts) = &**inner => {
                parts.iter().flat_map(|part| (!part.clone()).conjuncts()).collect()
            }
            other => vec![other.clone()],
        }
    }

    /// The field that this one test is about.
    pub(crate) fn field(&self) -> Option<&str> {
        match self {
            Self::Required(name) | Self::Each(Selector::Field(name), _) => Some(name),
            _ => None,
        }
    }

    /// Each of these fields is there, in the one before.
    pub(crate) fn leads_somewhere(path: &[String]) -> Self {
        let Some((name, rest)) = path.split_first() else { return Self::TRUE };
        let is_object = if rest.is_empty() { Self::TRUE } else { Self::Type(Types::OBJECT) };
        Self::on_field(name.as_str(), Self::all([is_object, Self::leads_somewhere(rest)]), false)
    }

    /// Whether it holds for every object in which this path of fields leads nowhere.
    pub(crate) fn holds_without(&self, path: &[&str]) -> bool {
        let Some((field, rest)) = path.split_first() else { return false };
        let absent = self.rewrite(&|part| match part {
            _ if part.field() != Some(field) => None,
            Self::Required(_) => rest.is_empty().then_some(Self::FALSE),
            Self::Each(_, inner) => {
                let holds_beneath = || inner.holds(&Value::Null) && inner.holds_without(rest);
                (rest.is_empty() || holds_beneath()).then_some(Self::TRUE)
            }
            _ => None,
        });
        absent == Self::TRUE
    }
}
