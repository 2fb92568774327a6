//! An item's examples, each with what is expected of it and what the schema and `check` said.

use std::fmt::Display;

use serde_json::Value;

use crate::error::Error;
use crate::overlay::Layer;
use crate::overlay::item::Location;
use crate::validate::Diagnostic;

/// One rule or field constraint, and its examples.
pub(crate) struct Trial {
    pub id: String,
    pub layer: Layer,
    pub location: Location,
    pub has_typed_examples: bool,
    /// Whether the release is within its `since` and `until`.
    pub applies: bool,
    pub examples: Result<Vec<Example>, Unplaced>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Expected {
    Valid,
    Invalid,
    /// The item passes it, but another constraint may not. Only a real server can judge the schema's verdict.
    Undecided,
}

pub(crate) struct Example {
    pub object: Value,
    /// The state that it is applied over, for an example of an update.
    pub earlier: Option<Value>,
    /// Whether it is invalid only in that its rule warns of it.
    pub is_for_warning: bool,
    /// The part that was written or derived.
    pub change: Value,
    pub expected: Expected,
    pub is_derived: bool,
    pub is_expressible: bool,
    /// False for a rule that is left to the server.
    pub is_checkable: bool,
    pub schema_error: Option<String>,
    /// What `check` finds.
    pub errors: Vec<Diagnostic>,
    /// False for a rule's invalid example that the rule itself lets through.
    pub tests_its_rule: bool,
}

/// Why an item has no examples in one model.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unplaced {
    /// A built-in item for another release or API version. It is left to a real server of that release.
    #[error("this release lacks {0}")]
    Retired(String),
    #[error("{0}")]
    Fault(String),
}

impl Unplaced {
    pub(super) fn lacking(layer: Layer, what: impl Display) -> Self {
        if layer.is_builtin() { Self::Retired(what.to_string()) } else { Self::Fault(format!("no source has {what}")) }
    }
}

impl From<&str> for Unplaced {
    fn from(cause: &str) -> Self {
        Self::Fault(cause.to_owned())
    }
}

impl Example {
    /// The verdict that a real server must give.
    pub(crate) fn is_for_acceptance(&self) -> bool {
        self.expected == Expected::Valid || (self.expected == Expected::Undecided && self.objection().is_none())
    }

    /// Of the schema, or else of `check`.
    fn objection(&self) -> Option<String> {
        let in_words = |error: &Diagnostic| format!("{error} ({})", error.rule);
        self.schema_error.clone().or_else(|| self.errors.first().map(in_words))
    }
}

impl Trial {
    /// The examples that can fail without a server.
    pub(super) fn decided(&self) -> usize {
        self.examples.iter().flatten().filter(|example| example.expected != Expected::Undecided).count()
    }

    /// A user's sample was written to pass the schema, so another rule that only `check` runs may not fail it.
    fn is_doubtful(&self, example: &Example) -> bool {
        self.layer == Layer::User
            && example.expected == Expected::Valid
            && example.schema_error.is_none()
            && example.errors.iter().all(|error| error.rule != self.id)
    }

    pub(super) fn doubt(&self) -> Option<Error> {
        let mut doubtful = self.examples.iter().flatten().filter(|example| self.is_doubtful(example));
        let objection = doubtful.find_map(Example::objection)?;
        Some(
            self.location
                .error(format!("{}: a valid example passes the schema, but not `check`, at {objection}", self.id)),
        )
    }

    pub(super) fn faults(&self) -> Vec<Error> {
        let fault = |example: &Example| {
            let change = example.change.to_string().chars().take(200).collect::<String>();
            Some(match (example.expected, example.objection()) {
                (Expected::Valid, _) if self.is_doubtful(example) => return None,
                (Expected::Valid, Some(error)) => format!("the valid example {change} is refused at {error}"),
                (Expected::Invalid, _) if !example.is_checkable => return None,
                (Expected::Invalid, None) => format!("the invalid example {change} passes"),
                (Expected::Invalid, _) if example.is_expressible && example.schema_error.is_none() => {
                    format!("the invalid example {change} passes the schema")
                }
                (Expected::Invalid, _) if example.errors.is_empty() => {
                    format!("the invalid example {change} passes `check`")
                }
                (Expected::Invalid, Some(error)) if !example.tests_its_rule => {
                    format!("the invalid example {change} passes this rule, and is refused at {error}")
                }
                _ => return None,
            })
        };
        let causes: Vec<String> = match &self.examples {
            Ok(examples) => examples.iter().filter_map(fault).collect(),
            Err(reason) => {
                self.has_typed_examples.then(|| format!("its examples cannot run: {reason}")).into_iter().collect()
            }
        };
        causes.into_iter().map(|cause| self.location.error(format!("{}: {cause}", self.id))).collect()
    }
}
