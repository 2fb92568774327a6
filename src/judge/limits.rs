//! The value validations that a source states: bounds, patterns, formats, and logic over them.

use std::net::Ipv6Addr;

use serde_json::{Map, Number, Value as Json};

use super::bounds::{broken, is_multiple, is_same, side};
use crate::go::url::Url;
use crate::go::{regex, times};
use crate::lower::formats;
use crate::model::types::Types;

/// Whether something holds, where that can be told.
type Truth = Option<bool>;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Whether the value has the fields that the server's has, which is not so where its defaults are unknown.
    pub knows_fields: bool,
}

impl Limits {
    /// What the keyword demands, if the value breaks it.
    pub(super) fn breach(self, keyword: &str, siblings: &Map<String, Json>, json: &Json) -> Option<String> {
        let stated = &siblings[keyword];
        (self.holds(keyword, siblings, json) == Some(false)).then(|| match stated {
            Json::Number(step) if keyword == "multipleOf" => format!("a multiple of {step}"),
            Json::Number(bound) => bound_breach(keyword, bound, siblings, json).unwrap_or_default(),
            Json::String(pattern) => format!("text that matches {pattern}"),
            Json::Bool(_) => "a list with no item twice".to_owned(),
            _ => junctor_in_words(keyword, stated),
        })
    }

    fn branch(self, schema: &Json, json: &Json) -> Truth {
        let keywords = schema.as_object().filter(|_| !json.is_null())?;
        all(keywords.keys().map(|keyword| self.holds(keyword, keywords, json)))
    }

    fn holds(self, keyword: &str, siblings: &Map<String, Json>, json: &Json) -> Truth {
        let stated = &siblings[keyword];
        let list = stated.as_array().map_or(&[][..], Vec::as_slice);
        let branches = || list.iter().map(|schema| self.branch(schema, json));
        match (keyword, stated, json) {
            ("allOf", ..) => all(branches()),
            ("anyOf" | "oneOf" | "enum", ..) if list.is_empty() => Some(true),
            ("anyOf", ..) => all(branches().map(|truth| truth.map(|holds| !holds))).map(|none| !none),
            ("oneOf", ..) => {
                let truths: Vec<Truth> = branches().collect();
                let sure = truths.iter().filter(|truth| **truth == Some(true)).count();
                (sure > 1 || !truths.contains(&None)).then_some(sure == 1)
            }
            ("not", ..) => self.branch(stated, json).map(|holds| !holds),
            ("required" | "properties" | "minProperties" | "maxProperties", ..) if !self.knows_fields => None,
            ("required", _, Json::Object(fields)) => {
                Some(list.iter().filter_map(Json::as_str).all(|name| fields.contains_key(name)))
            }
            ("properties", Json::Object(schemas), Json::Object(fields)) => {
                all(schemas.iter().filter_map(|(name, schema)| Some(self.branch(schema, fields.get(name)?))))
            }
            ("items", _, Json::Array(items)) => all(items.iter().map(|item| self.branch(stated, item))),
            ("enum", ..) => Some(list.iter().any(|choice| is_same(choice, json))),
            ("type", Json::String(name), _) => Some(Types::named(name)?.contains(Types::of(json))),
            ("uniqueItems", Json::Bool(true), Json::Array(items)) => {
                let mut seen = std::collections::HashSet::new();
                Some(items.iter().all(|item| seen.insert(item)))
            }
            ("pattern", Json::String(re2), Json::String(text)) => Some(regex::compiled(re2).ok()?.is_match(text)),
            ("format", Json::String(name), Json::String(text)) => has_format(name, text),
            ("format" | "additionalProperties" | "x-kubernetes-validations", ..) => None,
            ("multipleOf", Json::Number(step), Json::Number(number)) => {
                let (step, number) = (step.as_f64()?, number.as_f64()?);
                // The server divides a whole number by the step's whole part, at least where the field is an integer.
                let by_whole_part = number.fract() == 0.0 && step >= 1.0 && number % step.trunc() == 0.0;
                let is_multiple = step > 0.0 && is_multiple(number, step);
                (step.fract() == 0.0 || number.fract() != 0.0 || is_multiple == by_whole_part).then_some(is_multiple)
            }
            (_, Json::Number(bound), _) => {
                let holds = bound_breach(keyword, bound, siblings, json).is_none();
                // In some places the server compares a whole number with the bound's whole part.
                let whole_part = bound.as_f64().filter(|bound| bound.fract() != 0.0).map(f64::trunc);
                (whole_part.is_none() || whole_part != json.as_f64()).then_some(holds)
            }
            _ => Some(true),
        }
    }
}

fn all(truths: impl Iterator<Item = Truth>) -> Truth {
    truths.min_by_key(|truth| truth.map_or(1, |holds| 2 * u8::from(holds))).unwrap_or(Some(true))
}

fn bound_breach(keyword: &str, bound: &Number, siblings: &Map<String, Json>, json: &Json) -> Option<String> {
    let is_exclusive = |flag: &str| siblings.get(flag).is_some_and(|flag| flag == true);
    let (keyword, measure) = match (keyword, json) {
        ("minLength" | "maxLength", Json::String(text)) => (keyword, text.chars().count() as f64),
        ("minItems" | "maxItems", Json::Array(items)) => (keyword, items.len() as f64),
        ("minProperties" | "maxProperties", Json::Object(fields)) => (keyword, fields.len() as f64),
        ("minimum", _) if is_exclusive("exclusiveMinimum") => ("exclusiveMinimum", json.as_f64()?),
        ("maximum", _) if is_exclusive("exclusiveMaximum") => ("exclusiveMaximum", json.as_f64()?),
        ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", _) => (keyword, json.as_f64()?),
        _ => return None,
    };
    broken(keyword, bound, side(measure, bound))
}

/// What a CRD's `format` demands, if the text breaks it.
pub(super) fn format_breach(name: &str, text: &str) -> Option<&'static str> {
    formats::custom_resource(name).filter(|_| has_format(name, text) == Some(false)).map(|format| format.message)
}

/// The schemas' pattern for a format matches at least what the server takes, and a parser settles the rest.
fn has_format(name: &str, text: &str) -> Truth {
    let Some(format) = formats::custom_resource(name) else { return Some(true) };
    if !regex::compiled(&format.pattern).ok()?.is_match(text) {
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

fn junctor_in_words(keyword: &str, stated: &Json) -> String {
    let needed_fields = |branch: &Json| {
        let names = branch["required"].as_array().filter(|_| branch.as_object().is_some_and(|all| all.len() == 1))?;
        Some(names.iter().filter_map(Json::as_str).collect::<Vec<_>>().join(" with "))
    };
    let branches = stated.as_array().map_or(std::slice::from_ref(stated), Vec::as_slice);
    let amount = match keyword {
        "oneOf" => "exactly one",
        "anyOf" => "at least one",
        "allOf" => "all",
        _ => "none",
    };
    match branches.iter().map(needed_fields).collect::<Option<Vec<_>>>() {
        Some(fields) => format!("an object with {amount} of {}", fields.join(", ")),
        None => format!("a match for {amount} of {:.200}", Json::from(branches).to_string().replace('"', "")),
    }
}
