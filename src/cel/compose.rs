//! Expressions that are put together by code. Each is as simple as its parts allow.

use serde_json::Value as Json;

use super::syntax::{Expr, MAP, OPTIONAL_ELEMENT};

impl Expr {
    pub(crate) const TRUE: Self = Self::Literal(Json::Bool(true));
    pub(crate) const FALSE: Self = Self::Literal(Json::Bool(false));
    /// It may have any value.
    pub(crate) const UNKNOWN: Self = Self::Other(Vec::new());

    /// CEL has no literal for an error.
    pub(crate) fn error() -> Self {
        Self::name("optional").method("none", []).method("value", [])
    }

    pub(crate) fn name(name: &str) -> Self {
        Self::Name(name.to_owned())
    }

    pub(crate) fn of(value: &Json) -> Self {
        let is_scalar = |value: &Json| !value.is_array() && !value.is_object();
        match value {
            Json::Array(items) => Self::List(items.iter().map(Self::of).collect()),
            Json::Object(entries) if entries.values().all(is_scalar) => {
                Self::Table(entries.iter().map(|(key, value)| (key.as_str().into(), value.clone())).collect())
            }
            other => Self::Literal(other.clone()),
        }
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::Literal(text.into())
    }

    pub(crate) fn field(self, name: &str) -> Self {
        Self::Select(Box::new(self), name.to_owned())
    }

    pub(crate) fn has(self, name: &str) -> Self {
        Self::Has(Box::new(self), name.to_owned())
    }

    pub(crate) fn method<const COUNT: usize>(self, function: &str, args: [Self; COUNT]) -> Self {
        Self::Call { function: function.to_owned(), is_method: true, args: std::iter::once(self).chain(args).collect() }
    }

    /// `operator` is as the parser names it, such as `_==_` or `@in`.
    pub(crate) fn operate(self, operator: &str, right: Self) -> Self {
        Self::call(operator, vec![self, right])
    }

    /// The arguments, if this calls that function.
    pub(crate) fn arguments_of(&self, wanted: &str) -> Option<&[Self]> {
        match self {
            Self::Call { function, args, .. } if function == wanted => Some(args),
            _ => None,
        }
    }

    /// The keys and values of a map that is written out with plain keys.
    pub(crate) fn written_entries(&self) -> Option<Vec<(&Self, &Self)>> {
        let is_plain =
            |entry: &[Self]| matches!(entry[0], Self::Literal(_)) && entry[1].arguments_of(OPTIONAL_ELEMENT).is_none();
        self.arguments_of(MAP)?.chunks_exact(2).map(|entry| is_plain(entry).then(|| (&entry[0], &entry[1]))).collect()
    }

    pub(crate) fn negated(self) -> Self {
        match (&self, self.arguments_of("!_")) {
            (Self::Literal(Json::Bool(truth)), _) => Self::Literal((!truth).into()),
            (_, Some([operand])) => operand.clone(),
            _ => Self::call("!_", vec![self]),
        }
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined("_&&_", false, parts)
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined("_||_", true, parts)
    }

    fn joined(operator: &str, decided_by: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        fn balanced(operator: &str, mut parts: Vec<Expr>) -> Option<Expr> {
            if parts.len() < 2 {
                return parts.pop();
            }
            let later = parts.split_off(parts.len() / 2);
            Some(balanced(operator, parts)?.operate(operator, balanced(operator, later)?))
        }
        let [deciding, neutral] = [decided_by, !decided_by].map(|truth| Self::Literal(truth.into()));
        let mut parts: Vec<Self> = parts.into_iter().filter(|part| *part != neutral).collect();
        parts.dedup();
        if parts.contains(&deciding) { deciding } else { balanced(operator, parts).unwrap_or(neutral) }
    }

    pub(crate) fn choose(self, then: Self, otherwise: Self) -> Self {
        match self {
            Self::Literal(Json::Bool(truth)) => {
                if truth {
                    then
                } else {
                    otherwise
                }
            }
            test if then == Self::TRUE && otherwise == Self::FALSE => test,
            test if then == Self::FALSE && otherwise == Self::TRUE => test.negated(),
            test => Self::call("_?_:_", vec![test, then, otherwise]),
        }
    }

    /// With `new` in the place of each `old`.
    pub(crate) fn with(&self, old: &Self, new: &Self) -> Self {
        let one = |part: &Self| Box::new(part.with(old, new));
        let each = |parts: &[Self]| parts.iter().map(|part| part.with(old, new)).collect();
        match self {
            _ if self == old => new.clone(),
            Self::Literal(_) | Self::Name(_) | Self::Table(_) => self.clone(),
            Self::List(items) => Self::List(each(items)),
            Self::Other(parts) => Self::Other(each(parts)),
            Self::Select(owner, name) => Self::Select(one(owner), name.clone()),
            Self::Has(owner, name) => Self::Has(one(owner), name.clone()),
            Self::Call { function, is_method, args } => {
                Self::Call { function: function.clone(), is_method: *is_method, args: each(args) }
            }
            Self::Loop { kind, range, variable, body } => {
                Self::Loop { kind: *kind, range: one(range), variable: variable.clone(), body: one(body) }
            }
        }
    }

    pub(crate) fn has_unknown_part(&self) -> bool {
        matches!(self, Self::Other(_)) || self.parts().any(Self::has_unknown_part)
    }
}
