//! What is stated of a value, as data: `diff` compares it, and the site shows it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::graph::node::{Depth, Node};
use crate::model::constraint::Constraint;
use crate::model::schema::Encoding;
use crate::model::types::Types;
use crate::overlay::Overlays;
use crate::overlay::file::syntax::Keywords;

#[derive(Clone, Default)]
pub(crate) struct Restrictions {
    pub types: Types,
    pub choices: Option<Vec<Value>>,
    pub form: Option<Form>,
    /// The source's own. Those of overlays are with their rules.
    pub limits: Vec<Stated>,
}

/// A syntax that has a decoder of its own.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    IntOrString,
    Quantity,
    Time,
    MicroTime,
    Base64,
}

impl Form {
    /// Follows "must be".
    pub(crate) fn message(self) -> &'static str {
        match self {
            Self::IntOrString => "an integer or a string",
            Self::Quantity => "a quantity such as 500m, 1.5, 256Mi or 1G, with no B at the end",
            Self::Time => "a time, such as 2030-01-31T12:00:00Z",
            Self::MicroTime => "a time with six decimals, such as 2030-01-31T12:00:00.000000Z",
            Self::Base64 => "base64, with its = padding",
        }
    }
}

/// One limit on a value, under its keyword in a CRD or an overlay.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stated {
    pub keyword: String,
    pub value: Value,
}

/// What the server does with a field that is set.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fate {
    #[default]
    Kept,
    /// With the feature gates that would keep it.
    Dropped(Vec<String>),
    /// From here down, it checks only names and types.
    Unchecked,
    Unknown,
}

impl Fate {
    pub(super) fn of(node: &Node, parent: &Node, overlays: &Overlays) -> Self {
        match (node.is_dropped, node.is_uncertain) {
            (false, true) => return Self::Unknown,
            (false, false) => return if node.depth < parent.depth { Self::Unchecked } else { Self::Kept },
            (true, _) => {}
        }
        let routes = node.arrivals.iter().map(|id| &overlays.routes[*id]);
        let dropping = routes.filter(|route| route.keywords().is_some_and(|keywords| keywords.dropped));
        let off = dropping.flat_map(|route| &route.reach.range.conditions).filter(|condition| !condition.wants_on);
        let mut gates: Vec<String> = off.map(|condition| condition.gate.name.to_owned()).collect();
        gates.sort();
        gates.dedup();
        Self::Dropped(gates)
    }
}

impl Restrictions {
    pub(super) fn of(node: &Node) -> Self {
        let stated = node.constraints().filter(|constraint| !matches!(constraint, Constraint::Union(_)));
        let is_nullable = !node.is_go() && node.checked_schemas().any(|schema| schema.nullable);
        Self {
            types: if node.depth == Depth::FieldNames { Types::ANY } else { node.types },
            choices: node.choices.clone(),
            form: match node.schema.encoding {
                Some(Encoding::IntOrString) => Some(Form::IntOrString),
                Some(Encoding::Quantity) => Some(Form::Quantity),
                Some(Encoding::Time) => Some(Form::Time),
                Some(Encoding::MicroTime) => Some(Form::MicroTime),
                None => node.holds_bytes().then_some(Form::Base64),
            },
            limits: stated.map(Stated::of).chain(is_nullable.then(|| Stated::new("nullable", true))).collect(),
        }
    }
}

impl Stated {
    pub(crate) fn new(keyword: &str, value: impl Into<Value>) -> Self {
        Self { keyword: keyword.to_owned(), value: value.into() }
    }

    fn of(constraint: &Constraint) -> Self {
        let (keyword, value) = constraint.to_keyword();
        Self::new(keyword, value)
    }

    /// Without `required` and `enum`, which a node has settled, and without `patch`.
    pub(crate) fn by_overlay(keywords: &Keywords) -> Vec<Self> {
        let own = keywords.constraints.iter().map(Self::of);
        let of_keys = keywords.keys.iter().flat_map(|keys| Self::by_overlay(keys));
        own.chain(of_keys.map(|limit| Self { keyword: format!("keys.{}", limit.keyword), ..limit })).collect()
    }

    /// Follows "must be".
    pub(crate) fn in_words(&self) -> String {
        match (self.keyword.as_str(), &self.value) {
            (keyword, _) if let Some(inner) = keyword.strip_prefix("keys.") => {
                format!("a map whose keys are each {}", Self::new(inner, self.value.clone()).in_words())
            }
            ("patch", Value::String(words)) => words.clone(),
            (keyword, value) => Constraint::from_keyword(keyword, value).map(|own| own.to_string()).unwrap_or_default(),
        }
    }
}
