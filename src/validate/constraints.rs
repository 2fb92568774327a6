//! Tests one value against a [`Constraint`], whether a CRD, a spec or an overlay states it.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::net::Ipv6Addr;

use serde_json::{Number, Value as Json};

use super::KindSchema;
use super::host::RuleHost;
use super::message::Requirement;
use crate::cel::Expression;
use crate::cel::value::Value;
use crate::go::quantity::Quantity;
use crate::go::url::Url;
use crate::go::{regex, times};
use crate::graph::node::Node;
use crate::model::Semantics;
use crate::model::constraint::{Branch, Constraint, Junctor, Limit};
use crate::model::formats::crd_format;
use crate::model::types::Types;
use crate::overlay::Layer;
use crate::overlay::file::syntax::Keywords;
use crate::unknown;

/// Whether something holds. None where that cannot be told, which refuses nothing.
type Truth = Option<bool>;

#[derive(Clone, Copy)]
pub(super) struct Tester<'t> {
    schema: KindSchema<'t>,
    author: Author,
}

#[derive(Clone, Copy)]
enum Author {
    /// A CRD or a spec. Where its defaults are unknown, so is which fields an object has.
    Source { knows_fields: bool },
    /// On a quantity, an overlay's bounds are about the amount.
    Overlay { layer: Layer, is_quantity: bool },
}

impl<'t> Tester<'t> {
    pub(super) fn of_source(schema: KindSchema<'t>, node: &Node) -> Self {
        Self { schema, author: Author::Source { knows_fields: node.semantics == Semantics::Custom } }
    }

    pub(super) fn of_overlay(schema: KindSchema<'t>, layer: Layer, is_quantity: bool) -> Self {
        Self { schema, author: Author::Overlay { layer, is_quantity } }
    }

    /// What the constraint requires, if the value breaks it.
    pub(super) fn broken(self, constraint: &Constraint, json: &Json) -> Option<Requirement> {
        match (constraint, json, self.author) {
            (_, Json::String(text), _) if unknown::is_in(text) => None,
            (Constraint::NamedFormat(name), ..) => self.broken_format(name, json),
            _ if self.holds(constraint, json) == Some(false) => Some(Requirement::Constraint(constraint.clone())),
            _ => None,
        }
    }

    /// The same for the first that it breaks of some constraints of an overlay's, in that overlay's words if it has any.
    pub(super) fn first_broken<C: Borrow<Constraint>>(
        self,
        constraints: impl IntoIterator<Item = C>,
        keywords: &Keywords,
        json: &Json,
    ) -> Option<Requirement> {
        let broken = |constraint: C| {
            self.broken(constraint.borrow(), json).or_else(|| self.too_many_bytes(constraint.borrow(), json))
        };
        let requirement = constraints.into_iter().find_map(broken)?;
        Some(keywords.message.clone().map_or(requirement, Requirement::Described))
    }

    /// The server's Go code measures text in bytes.
    fn too_many_bytes(self, constraint: &Constraint, json: &Json) -> Option<Requirement> {
        let (Constraint::Limit(Limit::MaxLength, most), Author::Overlay { layer, .. }) = (constraint, self.author)
        else {
            return None;
        };
        let most = most.as_u64().filter(|_| layer.is_builtin())?;
        (json.as_str().filter(|text| !unknown::is_in(text))?.len() as u64 > most).then_some(Requirement::MaxBytes(most))
    }

    pub(super) fn broken_format(self, name: &str, json: &Json) -> Option<Requirement> {
        let Author::Overlay { layer, is_quantity } = self.author else { return None };
        let format = self.schema.overlays.format(name, layer).ok()?;
        // A format sees the formats of its own layer.
        let tester = Self::of_overlay(self.schema, format.layer, is_quantity);
        let host = RuleHost { schema: self.schema, layer: format.layer, dialect: RuleHost::on_go(format.layer) };
        let breaks_rule =
            |rule| matches!(Expression::evaluate(rule, &Value::of(json), &host).value, Ok(Value::Bool(false)));
        let is_broken =
            format.keywords.constraints_and_enum().any(|constraint| tester.broken(&constraint, json).is_some())
                || format.rule.as_ref().is_some_and(breaks_rule);
        is_broken.then(|| Requirement::Described(format.keywords.message.clone().unwrap_or_default()))
    }

    fn holds(self, constraint: &Constraint, json: &Json) -> Truth {
        let knows_fields = !matches!(self.author, Author::Source { knows_fields: false });
        match (constraint, json) {
            (_, Json::String(text)) if unknown::is_in(text) => None,
            (Constraint::Enum(_), _) if unknown::is_anywhere_in(json) => None,
            (Constraint::Required(_) | Constraint::Properties(_), _) if !knows_fields => None,
            (Constraint::Limit(limit, _), _) if limit.about() == Types::OBJECT && !knows_fields => None,
            (Constraint::Limit(limit, bound), _) => self.is_within(*limit, bound, json),
            (Constraint::Pattern(re2), Json::String(text)) => regex::search(re2, text).ok(),
            (Constraint::NotPattern(re2), Json::String(text)) => {
                regex::search(re2, text).ok().map(|is_found| !is_found)
            }
            (Constraint::Format(name), Json::String(text)) => has_crd_format(name, text),
            (Constraint::Enum(values), _) => Some(values.iter().any(|value| is_same(value, json))),
            (Constraint::Unique(keys), Json::Array(items)) if keys.is_empty() => {
                Some(items.iter().collect::<HashSet<_>>().len() == items.len())
            }
            (Constraint::Forbidden, _) => Some(false),
            (Constraint::Junctor(junctor, branches), _) => {
                let truths: Vec<Truth> = branches.iter().map(|branch| self.branch(branch, json)).collect();
                let sure = truths.iter().filter(|truth| **truth == Some(true)).count();
                match junctor {
                    Junctor::AllOf => all(truths),
                    Junctor::AnyOf => (sure > 0 || !truths.contains(&None)).then_some(sure > 0),
                    Junctor::OneOf => (sure > 1 || !truths.contains(&None)).then_some(sure == 1),
                    Junctor::Not => all(truths).map(|holds| !holds),
                }
            }
            (Constraint::Type(types), _) => Some(types.contains(Types::of(json))),
            (Constraint::Required(names), Json::Object(fields)) => {
                Some(names.iter().all(|name| fields.contains_key(name)))
            }
            (Constraint::Properties(branches), Json::Object(fields)) => {
                all(branches.iter().filter_map(|(name, branch)| Some(self.branch(branch, fields.get(name)?))))
            }
            (Constraint::Items(branch), Json::Array(items)) => all(items.iter().map(|item| self.branch(branch, item))),
            (Constraint::Other(..), _) => None,
            _ => Some(true),
        }
    }

    fn branch(self, branch: &Branch, json: &Json) -> Truth {
        if json.is_null() { None } else { all(branch.iter().map(|constraint| self.holds(constraint, json))) }
    }

    fn is_within(self, limit: Limit, bound: &Number, json: &Json) -> Truth {
        let is_amount = matches!(self.author, Author::Overlay { is_quantity: true, .. }) && !limit.is_size();
        let amount = json.as_str().filter(|_| is_amount).and_then(Quantity::decode).map(Quantity::approximately);
        let Some(measure) = amount.or_else(|| limit.measure(json)) else { return Some(true) };
        let stated = bound.as_f64()?;
        let allows = |bound: f64| match limit {
            // A double lacks the last digits of a large whole number.
            Limit::MultipleOf if let Some(whole) = json.as_i64().filter(|_| bound >= 1.0 && bound.fract() == 0.0) => {
                Some(whole % bound as i64 == 0)
            }
            Limit::MultipleOf => Some(bound > 0.0 && is_multiple(measure, bound)),
            _ => Some(limit.allows(&Number::from_f64(bound)?, measure)),
        };
        // In some places the server takes only the whole part of a CRD's bound for a whole number.
        let may_be_cut =
            matches!(self.author, Author::Source { .. }) && stated.fract() != 0.0 && measure.fract() == 0.0;
        allows(stated).filter(|holds| !may_be_cut || allows(stated.trunc()) == Some(*holds))
    }
}

fn all(truths: impl IntoIterator<Item = Truth>) -> Truth {
    let truths: Vec<Truth> = truths.into_iter().collect();
    if truths.contains(&Some(false)) { Some(false) } else { (!truths.contains(&None)).then_some(true) }
}

/// The server forgives the rounding of fractions.
fn is_multiple(number: f64, step: f64) -> bool {
    if number.fract() == 0.0 && step.fract() == 0.0 {
        return number % step == 0.0;
    }
    let times = number / step;
    (times - times.round()).abs() <= 2e-9 * times.abs()
}

/// JSON has one kind of number, so 1 is 1.0.
pub(super) fn is_same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b || (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64(),
    }
}

/// The schemas' pattern for a format matches at least what the server takes, and a parser settles the rest.
fn has_crd_format(name: &str, text: &str) -> Truth {
    let format = crd_format(name)?;
    if !regex::search(&format.pattern, text).ok()? {
        return Some(false);
    }
    match name.replace('-', "").as_str() {
        _ if format.exact => Some(true),
        "date" => Some(times::date(text).is_some()),
        "datetime" => Some(times::is_loose_timestamp(text)),
        "duration" => Some(times::loose_duration(text).is_some()),
        "uri" => Some(Url::is_request_target(text)),
        "ipv4" | "cidr" if !text.contains(':') => Some(true),
        "ipv6" if !text.contains('.') => Some(text.parse::<Ipv6Addr>().is_ok()),
        "hostname" if text.len() > 255 || text.split('.').any(|label| label.len() > 63) => Some(false),
        _ => None,
    }
}
