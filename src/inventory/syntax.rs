//! The values that have a syntax of their own, such as quantities and times, each explained as a rule with examples.

use serde_json::{Value, json};

use super::{Author, Examples, Lead, Rule};
use crate::graph::node::Node;
use crate::model::schema::Encoding;

#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    IntOrString,
    Quantity,
    Time,
    MicroTime,
    Base64,
}

impl Syntax {
    pub(super) fn of(node: &Node) -> Option<Self> {
        match node.schema.encoding {
            Some(Encoding::IntOrString) => Some(Self::IntOrString),
            Some(Encoding::Quantity) => Some(Self::Quantity),
            Some(Encoding::Time) => Some(Self::Time),
            Some(Encoding::MicroTime) => Some(Self::MicroTime),
            None => node.holds_bytes().then_some(Self::Base64),
        }
    }

    /// The words that follow "must be".
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::IntOrString => "an integer or a string",
            Self::Quantity => "a quantity such as 500m, 1.5, 256Mi or 1G, with no B at the end",
            Self::Time => "a time, such as 2030-01-31T12:00:00Z",
            Self::MicroTime => "a time with six decimals, such as 2030-01-31T12:00:00.000000Z",
            Self::Base64 => "base64, with its = padding",
        }
    }

    pub(super) fn rule(self) -> Rule {
        let (id, explanation, fails, passes) = match self {
            Self::Quantity => (
                "quantity",
                "; its suffix is m for thousandths, k M G T P E for powers of 1000, or Ki Mi Gi Ti Pi Ei for powers of 1024",
                json!(["1GB", "512mi"]),
                json!(["256Mi", "500m", 1.5]),
            ),
            Self::IntOrString => (
                "int-or-string",
                "; a number goes without quotes, and a name or a percentage is text",
                json!([1.5]),
                json!([80, "http", "25%"]),
            ),
            Self::Time => (
                "time",
                "; it needs its zone",
                json!(["2030-01-31", "2030-01-31T12:00:00"]),
                json!(["2030-01-31T12:00:00Z", "2030-01-31T13:00:00+01:00"]),
            ),
            Self::MicroTime => {
                ("micro-time", "", json!(["2030-01-31T12:00:00Z"]), json!(["2030-01-31T12:00:00.000000Z"]))
            }
            Self::Base64 => ("base64", "", json!(["hello", "aGVsbG8"]), json!(["aGVsbG8="])),
        };
        let items = |list: Value| list.as_array().cloned().unwrap_or_default();
        Rule {
            id: id.to_owned(),
            author: Author::Decoder,
            message: Lead::MustBe.then(format!("{}{explanation}", self.message())),
            examples: Examples { fails: items(fails), passes: items(passes), beside: None },
            ..Rule::default()
        }
    }
}
