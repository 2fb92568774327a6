//! One limit on a value, such as a bound, a pattern or a list's keys. `diff` compares these, and the site shows them.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::constraint::Constraint;
use crate::overlay::file::syntax::Keywords;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) enum Restriction {
    Value(Constraint),
    /// On each key of a map.
    Keys(Constraint),
    /// The only one that lets more values pass.
    Nullable,
    /// An overlay's raw schema, which is known here only by its message.
    Patch(String),
}

/// A restriction in an outline's file.
#[derive(Serialize, Deserialize)]
struct Stored {
    keyword: String,
    value: Value,
}

impl Restriction {
    /// Two constraints that differ only in how they are written give the same restriction.
    pub(crate) fn of(constraint: &Constraint) -> Self {
        match constraint {
            Constraint::ListType(keys) => Self::Value(Constraint::Unique(keys.clone())),
            // The stored form has the keywords of each branch in one order.
            Constraint::Junctor(..) => Stored::from(Self::Value(constraint.clone())).into(),
            other => Self::Value(other.clone()),
        }
    }

    /// Without `required` and `enum`, which the node has, and without `patch`.
    pub(crate) fn of_overlay(keywords: &Keywords) -> Vec<Self> {
        let on_keys = keywords.keys.iter().flat_map(|keys| &keys.constraints).cloned().map(Self::Keys);
        keywords.constraints.iter().map(Self::of).chain(on_keys).collect()
    }

    pub(crate) fn constraint(&self) -> Option<&Constraint> {
        if let Self::Value(constraint) | Self::Keys(constraint) = self { Some(constraint) } else { None }
    }

    pub(crate) fn to_keyword(&self) -> (String, Value) {
        let (prefix, (keyword, value)) = match self {
            Self::Value(constraint) => ("", constraint.to_keyword()),
            Self::Keys(constraint) => ("keys.", constraint.to_keyword()),
            Self::Nullable => ("", ("nullable", true.into())),
            Self::Patch(words) => ("", ("patch", words.as_str().into())),
        };
        (format!("{prefix}{keyword}"), value)
    }
}

impl From<Restriction> for Stored {
    fn from(restriction: Restriction) -> Self {
        let (keyword, value) = restriction.to_keyword();
        Self { keyword, value }
    }
}

impl From<Stored> for Restriction {
    fn from(Stored { keyword, mut value }: Stored) -> Self {
        value.sort_all_objects();
        let read = |keyword: &str| {
            Constraint::from_keyword(keyword, &value)
                .unwrap_or_else(|| Constraint::Other(keyword.into(), value.clone()))
        };
        match (keyword.as_str(), &value) {
            ("nullable", _) => Self::Nullable,
            // A stored one may start with what its rule says of `required`.
            ("patch", Value::String(words)) => Self::Patch(words.trim_start_matches("set; ").to_owned()),
            _ => keyword.strip_prefix("keys.").map_or_else(|| Self::Value(read(&keyword)), |own| Self::Keys(read(own))),
        }
    }
}

/// The words that follow "must be", or for `Nullable` "may be".
impl fmt::Display for Restriction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(constraint) => constraint.fmt(formatter),
            Self::Keys(constraint) => write!(formatter, "a map whose keys are each {constraint}"),
            Self::Nullable => formatter.write_str("null"),
            Self::Patch(words) => formatter.write_str(words),
        }
    }
}
