//! Puts a declared rule to a server that has its field, and to the schema that the other overlays make.

use anyhow::Result;
use serde_json::{Value, json};

use crate::corpus::remove;
use crate::facts::probe::{Prober, Setting};
use crate::oracle::Verdict;
use crate::spec::{Place, Step, members};
use crate::tool::Schemas;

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
    pub schemas: &'b Schemas,
}

impl Bench<'_> {
    /// `change` gives the value that breaks the rule, from a valid one. Null leaves the field out.
    pub(super) fn judge(
        &self,
        places: &[(usize, Place)],
        change: impl Fn(&Value) -> Value,
        bound: Option<Value>,
    ) -> Result<Finding> {
        const MOST_PLACES: usize = 6;
        let mut findings = Vec::new();
        let fields = places.iter().filter(|(_, place)| place.steps.last() != Some(&Step::Each));
        for (kind, place) in fields.filter(|(_, place)| place.steps[0] != Step::Field("status")).take(MOST_PLACES) {
            for setting in self.prober.settings(*kind, place, 1)?.iter().filter(|one| one.verdict == Verdict::Accept) {
                findings.push(self.judge_in(setting, &change, bound.as_ref())?);
            }
        }
        Ok(findings.into_iter().max().unwrap_or(Finding::Untried))
    }

    fn judge_in(&self, setting: &Setting, change: impl Fn(&Value) -> Value, bound: Option<&Value>) -> Result<Finding> {
        let Setting { object, site, .. } = setting;
        let verdicts = |object: &Value| -> Result<(bool, bool)> {
            Ok((self.prober.oracle.ask(object)? == Verdict::Accept, self.schemas.objection(object)?.is_none()))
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
pub(super) fn breach(keywords: &Value, valid: &Value) -> Value {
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
        "minItems" => (1..number).map(|index| distinct(&valid[0], index)).collect(),
        "maxItems" => (0..=number).map(|index| distinct(&valid[0], index)).collect(),
        "minProperties" => (1..number).map(|index| (format!("{first_key}{index}"), first_value.clone())).collect(),
        "maxProperties" => (0..=number).map(|index| (format!("{first_key}{index}"), first_value.clone())).collect(),
        "format" | "enum" => json!("-No /such% value"),
        "unique" => json!([valid[0], valid[0]]),
        "items" => json!([breach(argument, &valid[0])]),
        "values" => json!({first_key: breach(argument, first_value)}),
        "keys" => json!({breach(argument, &json!(first_key)).as_str().unwrap_or_default(): first_value}),
        _ => valid.clone(),
    }
}

/// So that a long list is not refused for its repeats.
fn distinct(item: &Value, index: i64) -> Value {
    let mut item = item.clone();
    let named = if item.get("name").is_some() { &mut item["name"] } else { &mut item };
    if let Value::String(text) = named {
        text.push_str(&index.to_string());
    }
    item
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_breach_breaks_only_its_keyword() {
        assert_eq!(breach(&json!({"maxItems": 1}), &json!([{"name": "a"}])), json!([{"name": "a0"}, {"name": "a1"}]));
        assert_eq!(breach(&json!({"values": {"maxLength": 1}}), &json!({"k": "v"})), json!({"k": "aa"}));
        assert_eq!(breach(&json!({"minimum": 1}), &json!(5)), json!(-1));
    }
}
