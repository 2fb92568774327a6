//! Puts a declared rule to a server that has its field, and to the schema that the other overlays make.

use anyhow::Result;
use serde_json::{Value, json};

use crate::facts::probe::{Prober, Setting};
use crate::json::{members, remove};
use crate::mutate::numbered;
use crate::oracle::Verdict;
use crate::schema::Place;
use crate::setup::Schemas;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finding {
    /// The server and the schema both refuse what breaks it.
    Known,
    /// Only the server does.
    Missing,
    /// The server takes what breaks it, in some place.
    NotOnServer,
    /// The server takes a value at its bound, and the schema does not.
    Contradicts,
    /// No valid object with the field could be made.
    Untried,
}

pub(super) struct Bench<'b> {
    pub prober: &'b Prober<'b>,
    pub schemas: &'b Schemas<'b>,
}

impl<'b> Bench<'b> {
    /// `change` gives the value that breaks the rule, from a valid one. Null leaves the field out.
    pub(super) fn try_rule(
        &self,
        places: &[Place<'b>],
        change: impl Fn(&Value) -> Value,
        bound: Option<Value>,
    ) -> Result<Finding> {
        const MOST_PLACES: usize = 6;
        let mut findings = Vec::new();
        for place in places.iter().filter(|place| !place.is_item() && !place.is_in_status()).take(MOST_PLACES) {
            for setting in self.prober.settings(place, 1)?.iter().filter(|one| one.verdict == Verdict::Accept) {
                findings.push(self.try_in(setting, &change, bound.as_ref())?);
            }
        }
        Ok(findings.into_iter().max().unwrap_or(Finding::Untried))
    }

    fn try_in(&self, setting: &Setting, change: impl Fn(&Value) -> Value, bound: Option<&Value>) -> Result<Finding> {
        let Setting { object, site, .. } = setting;
        let verdicts = |object: &Value| -> Result<(bool, bool)> {
            Ok((self.prober.oracle.ask(object)? == Verdict::Accept, self.schemas.rejections(object)?.is_empty()))
        };
        if bound.map(|bound| verdicts(&site.with(object, bound.clone()))).transpose()? == Some((true, false)) {
            return Ok(Finding::Contradicts);
        }
        let value = change(object.pointer(&site.pointer).unwrap_or(&Value::Null));
        let mut broken = site.with(object, value.clone());
        if value.is_null() {
            remove(&mut broken, &site.pointer);
        }
        Ok(match verdicts(&broken)? {
            (true, true) => Finding::NotOnServer,
            (true, false) => Finding::Contradicts,
            (false, true) => Finding::Missing,
            (false, false) => Finding::Known,
        })
    }
}

/// The value that just passes, for the keywords that have one whatever the field holds.
pub(super) fn bound(keywords: &Value) -> Option<Value> {
    let longest = keywords["maxLength"].as_u64().map(|length| json!("a".repeat(length as usize)));
    keywords.get("minimum").or(keywords.get("maximum")).cloned().or(longest)
}

/// A value like `valid` that breaks the first of these keywords.
pub(super) fn violation(keywords: &Value, valid: &Value) -> Value {
    let Some((keyword, argument)) = members(keywords).next() else { return valid.clone() };
    let number = argument.as_i64().unwrap_or_default();
    let (first_key, first_value) = members(valid).next().map_or(("a", &Value::Null), |(key, value)| (key, value));
    match keyword.as_str() {
        "required" => Value::Null,
        // Zero would mean "unset".
        "minimum" => json!(if number == 1 { -1 } else { number - 1 }),
        "maximum" => json!(number + 1),
        "minLength" => json!("a".repeat(number as usize - 1)),
        "maxLength" => json!("a".repeat(number as usize + 1)),
        "minItems" => (1..number).map(|index| numbered(&valid[0], index as usize)).collect(),
        "maxItems" => (0..=number).map(|index| numbered(&valid[0], index as usize)).collect(),
        "minProperties" => (1..number).map(|index| (format!("{first_key}{index}"), first_value.clone())).collect(),
        "maxProperties" => (0..=number).map(|index| (format!("{first_key}{index}"), first_value.clone())).collect(),
        "format" | "enum" => json!("-No /such% value"),
        "unique" => json!([valid[0], valid[0]]),
        "items" => json!([violation(argument, &valid[0])]),
        "values" => json!({first_key: violation(argument, first_value)}),
        "keys" => json!({violation(argument, &json!(first_key)).as_str().unwrap_or_default(): first_value}),
        _ => valid.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_violation_breaks_only_its_keyword() {
        assert_eq!(violation(&json!({"maxItems": 1}), &json!([{"name": "a"}])), json!([{"name": "a"}, {"name": "a1"}]));
        assert_eq!(violation(&json!({"values": {"maxLength": 1}}), &json!({"k": "v"})), json!({"k": "aa"}));
        assert_eq!(violation(&json!({"minimum": 1}), &json!(5)), json!(-1));
    }
}
