//! The values that have a syntax of their own, such as quantities and times, each explained as a rule with examples.

use serde_json::{Value, json};

use super::{Author, Lead, Rule};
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
    pub(crate) fn of(node: &Node) -> Option<Self> {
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
        let (id, explanation) = match self {
            Self::Quantity => (
                "quantity",
                "; its suffix is m for thousandths, k M G T P E for powers of 1000, or Ki Mi Gi Ti Pi Ei for powers of 1024",
            ),
            Self::IntOrString => {
                ("int-or-string", "; a number goes without quotes, and a name or a percentage is text")
            }
            Self::Time => ("time", "; it needs its zone"),
            Self::MicroTime => ("micro-time", ""),
            Self::Base64 => ("base64", ""),
        };
        let message = Lead::MustBe.then(format!("{}{explanation}", self.message()));
        Rule { id: id.to_owned(), author: Author::Decoder, message, ..Rule::default() }
    }

    /// Values that have the syntax, or else common slips. The rules of a place may refuse some of the former.
    pub(crate) fn examples(self, are_valid: bool) -> Vec<Value> {
        let (valid, invalid) = match self {
            Self::Quantity => (vec![json!("1G"), json!("500m"), json!(1)], json!("1GB")),
            Self::IntOrString => (vec![json!(1), json!("25%"), json!("http")], json!(1.5)),
            Self::Time => (vec![json!("2030-01-31T12:00:00Z")], json!("2030-01-31T12:00:00")),
            Self::MicroTime => (vec![json!("2030-01-31T12:00:00.000000Z")], json!("2030-01-31T12:00:00Z")),
            Self::Base64 => (vec![json!("aGVsbG8=")], json!("hello")),
        };
        if are_valid { valid } else { vec![invalid] }
    }
}
