//! For overlays: JSON and base64 inside strings, and the annotations that hold them.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::{Call, Library};
use crate::cel::Function;
use crate::cel::value::{Map, MapKind, Outcome, Stop, Value, error};
use crate::go::bytes;

const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

pub(super) const FUNCTIONS: Library = &[
    (Function::Base64Decode, |call| {
        bytes::decode(call.text(0)?).map(|bytes| Value::Bytes(bytes.into())).ok_or(error("a text is not base64"))
    }),
    (Function::IsJson, |call| match call.arg(0)? {
        Value::Bytes(bytes) => Ok(is_json(&String::from_utf8_lossy(bytes)).into()),
        other => Ok(is_json(other.text()?).into()),
    }),
    (Function::ParseJson, |call| parse(call.text(0)?)),
    (Function::Json, |call| Ok(call.arg(0)?.to_json()?.to_string().into())),
    (Function::IsTolerationList, |call| match call.text(0)? {
        "" => Ok(true.into()),
        text if !is_json(text) => Ok(false.into()),
        text => each_is(&parse(text)?, |toleration| is_toleration(call, toleration)),
    }),
    (Function::AreTaints, |call| {
        let mut seen = HashSet::new();
        each_is(call.arg(0)?, |taint| {
            let (key, effect) = (taint.at("key"), taint.at("effect").text()?);
            let is_new = seen.insert(format!("{effect} {}", key.text()?));
            Ok(is_new && EFFECTS.contains(&effect) && is_label(call, key, taint.at("value"))?)
        })
    }),
    // The server passes over these two annotations where it cannot decode them.
    (Function::ValidMetrics, |call| match parse(call.text(0)?) {
        Ok(metrics @ Value::List(_)) => all(metrics.items()?, has_its_source).map(Value::Bool),
        _ => Ok(true.into()),
    }),
    (Function::ValidBehavior, |call| match parse(call.text(0)?) {
        Ok(behavior) => Ok((scales(behavior.at("scaleUp"))? && scales(behavior.at("scaleDown"))?).into()),
        Err(_) => Ok(true.into()),
    }),
];

fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// As Go decodes into a struct: a field's name may have any case, and null is the same as nothing.
fn parse<'a>(text: &str) -> Outcome<Value<'a>> {
    fn decoded<'a>(json: Json) -> Value<'a> {
        match json {
            Json::Null => Value::Absent,
            Json::Bool(truth) => truth.into(),
            Json::Number(number) => number.as_i64().map_or(Value::Double(number.as_f64().unwrap_or(0.0)), Value::Int),
            Json::String(text) => text.into(),
            Json::Array(items) => items.into_iter().map(decoded).collect(),
            Json::Object(fields) => {
                let entries = fields.into_iter().map(|(name, value)| (name.into(), decoded(value)));
                Map { kind: MapKind::AnyCase, ..Map::new(entries.collect()) }.into()
            }
        }
    }
    let failure = |_| if is_json(text) { Stop::Unknown } else { error("a text is not JSON") };
    serde_json::from_str(text).map(decoded).map_err(failure)
}

fn all(items: &[Value], mut is_valid: impl FnMut(&Value) -> Outcome<bool>) -> Outcome<bool> {
    items.iter().try_fold(true, |so_far, item| Ok(so_far && is_valid(item)?))
}

/// A value of the wrong type does not decode, which is a fault here.
fn each_is<'a>(list: &Value, is_valid: impl FnMut(&Value) -> Outcome<bool>) -> Outcome<Value<'a>> {
    match list.items().and_then(|items| all(items, is_valid)) {
        Err(Stop::Error(_)) => Ok(false.into()),
        other => other.map(Value::Bool),
    }
}

fn is_label(call: &Call, key: &Value, value: &Value) -> Outcome<bool> {
    let has = |text: &Value, format: &str| call.host.has_format(&text.text()?.into(), format);
    Ok(has(key, "qualified-name")? && has(value, "label-value")?)
}

fn is_toleration(call: &Call, toleration: &Value) -> Outcome<bool> {
    let (key, value, effect) = (toleration.at("key"), toleration.at("value"), toleration.at("effect").text()?);
    let is_match = match toleration.at("operator").text()? {
        "Exists" => value.text()?.is_empty() && (key.text()?.is_empty() || is_label(call, key, value)?),
        "" | "Equal" => is_label(call, key, value)?,
        // A feature gate adds these.
        "Lt" | "Gt" => return Err(Stop::Unknown),
        _ => false,
    };
    let may_be_timed = effect == "NoExecute" || !toleration.at("tolerationSeconds").is_set()?;
    Ok(is_match && may_be_timed && (effect.is_empty() || EFFECTS.contains(&effect)))
}

fn has_its_source(metric: &Value) -> Outcome<bool> {
    metric.entries()?;
    let kind = metric.at("type").text()?;
    Ok(["Object", "Pods", "Resource", "ContainerResource", "External"].contains(&kind) && metric.at(kind).is_set()?)
}

fn scales(rules: &Value) -> Outcome<bool> {
    let is_policy = |policy: &Value| {
        let is_typed = ["Pods", "Percent"].contains(&policy.at("type").text()?);
        Ok(is_typed && policy.at("value").int()? > 0 && (1..=1800).contains(&policy.at("periodSeconds").int()?))
    };
    Ok((0..=3600).contains(&rules.at("stabilizationWindowSeconds").int()?)
        && ["", "Max", "Min", "Disabled"].contains(&rules.at("selectPolicy").text()?)
        && all(rules.at("policies").items()?, is_policy)?)
}
