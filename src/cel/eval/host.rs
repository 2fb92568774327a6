//! What the evaluator needs from whoever runs it: the dialect of the rule, and the schema of the values.

use serde_json::Value as Json;

use crate::cel::value::{Outcome, Stop, Value};

/// CEL differs by who has written the rule, and for what.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// A rule on a custom resource, as the API server runs it. Reading a missing field is an error.
    CustomResource,
    /// An admission policy. It is the same, but that the names of fields have no escapes.
    Policy,
    /// A user's overlay on a built-in kind. An unset field reads as Go's zero value, and a test that fails is false.
    UserOverlay,
    /// A built-in overlay, which stands for the server's Go code. It reads zero values too, but an error stays an
    /// error, and there is no limit on cost.
    BuiltInOverlay,
}

impl Dialect {
    /// Whether the API server itself runs the expression.
    pub(crate) fn is_the_servers(self) -> bool {
        matches!(self, Self::CustomResource | Self::Policy)
    }
}

/// Knows the schemas of the values that it has decoded. A list or a map names its schema by a `node`.
pub(crate) trait Host {
    fn dialect(&self) -> Dialect;

    /// Whether an error lets the object pass, as under `failurePolicy: Ignore`. What is unknown may be an error, so it
    /// then makes the whole list or map around it unknown.
    fn errors_admit(&self) -> bool {
        false
    }

    /// What a missing field, key or item reads as, unless reading it is an error.
    fn zero(&self, _node: usize, _field: &str) -> Option<Value<'_>> {
        None
    }

    /// Whether the server may have filled in a field that is missing.
    fn may_be_filled(&self, _node: usize, _field: &str) -> bool {
        false
    }

    /// For a format that an overlay names.
    fn has_format(&self, _value: &Value, _name: &str) -> Outcome<bool> {
        Err(Stop::Unknown)
    }

    /// Whether a value will do as the default of a CRD's schema.
    fn satisfies(&self, _value: &Json, _schema: Json) -> Outcome<bool> {
        Err(Stop::Unknown)
    }
}

/// Values that have no schema need nothing else.
impl Host for Dialect {
    fn dialect(&self) -> Dialect {
        *self
    }
}
