//! Conditions taken apart: their operands, and the fields that they are about.

use serde_json::Value;

use super::{Cond, Selector};
use crate::model::types::Types;

impl Cond {
    /// `(a || b) && (a || c)` as `a || b && c`.
    pub(crate) fn factored(self) -> Self {
        let parts = match self {
            Self::On(variable, inner) => return Self::on(variable, inner.factored()),
            Self::All(parts) => parts,
            other => return other,
        };
        let choices = |part: &Self| if let Self::Any(choices) = part { choices.clone() } else { vec![part.clone()] };
        let mut shared = choices(&parts[0]);
        shared.retain(|choice| parts.iter().all(|part| choices(part).contains(choice)));
        let own = |part| Self::any(choices(part).into_iter().filter(|choice| !shared.contains(choice)));
        let rest = Self::all(parts.iter().map(own));
        Self::any(shared.into_iter().chain([rest]))
    }

    /// The operands of an "all", however it is written.
    pub(crate) fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::Const(true) => Vec::new(),
            Self::All(parts) => parts.into_iter().flat_map(Self::conjuncts).collect(),
            Self::Not(inner) => match *inner {
                Self::Any(parts) => parts.into_iter().flat_map(|part| (!part).conjuncts()).collect(),
                other => vec![!other],
            },
            other => vec![other],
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
        let inner = Self::all([is_object, Self::leads_somewhere(rest)]);
        Self::all([Self::Required(name.as_str().into()), Self::each(Selector::Field(name.as_str().into()), inner)])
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
