//! What a function is given, and what the evaluator needs from the one who runs it.

use std::cell::Cell;

use serde_json::Value as Json;

use super::value::{Outcome, Shape, Value, error};

/// The most steps that one expression may take. A step is an operation, an element, or 16 bytes of text.
pub(crate) const MAX_COST: u64 = 5_000_000;

/// Whose rule is evaluated, on what.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// The API server's own CEL, as on a custom resource.
    Server,
    /// A user's rule on a Go struct: unset fields are zero values, and a test of what cannot be read is false.
    Go,
    /// A built-in rule: the same zero values, but an error stays one, for the caller to be in doubt about.
    BuiltIn,
}

/// Knows the schema of the values that it has made.
pub(crate) trait Host {
    fn meaning(&self) -> Meaning;

    /// What a missing field, key or item reads as, unless reading it is an error.
    fn unset(&self, shape: Shape, field: &str) -> Option<Value<'_>>;

    /// Whether the server may have filled in a field that is missing.
    fn is_vague(&self, shape: Shape, field: &str) -> bool;

    /// For a format that an overlay names.
    fn has_format(&self, value: &Value, name: &str) -> Outcome<bool>;

    /// Whether a value will do as the default of a CRD's schema.
    fn satisfies(&self, value: &Json, schema: Json) -> Outcome<bool>;
}

pub(super) type Run = for<'c, 'a> fn(&Call<'c, 'a>) -> Outcome<Value<'a>>;

/// Each function by its name. One of a namespace is listed with it, and a method's receiver is its first argument.
pub(super) type Library = &'static [(&'static str, Run)];

pub(super) struct Call<'c, 'a> {
    pub args: &'c [Value<'a>],
    pub host: &'a dyn Host,
    /// The origin of the value that made a test false, where the function can tell.
    pub culprit: Cell<Option<usize>>,
}

impl<'c, 'a> Call<'c, 'a> {
    pub(super) fn arg(&self, position: usize) -> Outcome<&'c Value<'a>> {
        self.args.get(position).ok_or(error("a function is given too few arguments"))
    }

    pub(super) fn text(&self, position: usize) -> Outcome<&'c str> {
        self.arg(position)?.text()
    }

    pub(super) fn items(&self, position: usize) -> Outcome<&'c [Value<'a>]> {
        self.arg(position)?.items()
    }

    pub(super) fn int(&self, position: usize) -> Outcome<i64> {
        self.arg(position)?.int()
    }

    pub(super) fn int_or(&self, position: usize, default: i64) -> Outcome<i64> {
        self.args.get(position).map_or(Ok(default), Value::int)
    }

    /// False, on account of this value.
    pub(super) fn blame(&self, culprit: &Value) -> Outcome<Value<'a>> {
        self.culprit.set(culprit.origin());
        Ok(false.into())
    }
}
