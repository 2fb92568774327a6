//! For overlays: named formats, repeats, selectors, a Job's indexes, and a webhook's resources.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::lists::{numbers, rises};
use super::{Call, Library};
use crate::cel::Function;
use crate::cel::compare::identity;
use crate::cel::value::{Outcome, Value, error};

pub(super) const FUNCTIONS: Library = &[
    (Function::Is, |call| call.host.has_format(call.arg(0)?, call.text(1)?).map(Value::Bool)),
    (Function::IsDistinct, |call| {
        let mut seen = HashSet::new();
        for (position, item) in call.items(0)?.iter().enumerate() {
            if !seen.insert(identity(item)?) {
                return call.blame(call.arg(0)?.origin_of(position));
            }
        }
        Ok(true.into())
    }),
    (Function::Selects, selects),
    (Function::SelectorUses, |call| {
        let (selector, key) = (call.arg(0)?, call.text(1)?);
        let in_expressions =
            selector.at("matchExpressions").items()?.iter().filter(|one| one.at("key").text() == Ok(key));
        Ok((usize::from(selector.at("matchLabels").at(key).is_set()?) + in_expressions.count()).into())
    }),
    (Function::Indexes, |call| numbers(index_ranges(call)?.iter().map(|bounds| (bounds[0], bounds[bounds.len() - 1])))),
    (Function::IndexBounds, |call| Ok(index_ranges(call)?.into_iter().flatten().collect())),
    (Function::StrictlyRising, |call| rises(call.items(0)?, Ordering::is_lt).map(Value::Bool)),
    (Function::IsDualStack, |call| {
        let [a, b] = call.items(0)? else { return Ok(false.into()) };
        let has = |range: &Value, format: &str| call.host.has_format(range, format);
        Ok((has(a, "cidr")? && has(b, "cidr")? && has(a, "ipv4-family")? != has(b, "ipv4-family")?).into())
    }),
    (Function::CoveredByEarlierWildcard, |call| {
        let resources = call.items(0)?.iter().map(Value::text).collect::<Outcome<Vec<_>>>()?;
        Ok(is_any_covered(&resources).into())
    }),
];

fn selects<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (selector, labels) = (call.arg(0)?, call.arg(1)?);
    let label = |key: &Value| {
        let value = labels.at(key.text()?);
        value.is_set()?.then(|| value.text()).transpose()
    };
    for (key, wanted) in selector.at("matchLabels").entries()? {
        if label(key)? != Some(wanted.text()?) {
            return call.blame(selector.at("matchLabels").origin_of(key.clone()));
        }
    }
    for expression in selector.at("matchExpressions").items()? {
        let value = label(expression.at("key"))?;
        let values = expression.at("values").items()?.iter().map(Value::text).collect::<Outcome<Vec<_>>>()?;
        let is_listed = value.is_some_and(|value| values.contains(&value));
        let holds = match expression.at("operator").text()? {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            _ => return Err(error("a selector has an unknown operator")),
        };
        if !holds {
            return call.blame(expression.origin().cloned());
        }
    }
    Ok(true.into())
}

/// `1,3-5` has the ranges `[1]` and `[3, 5]`.
fn index_ranges(call: &Call) -> Outcome<Vec<Vec<i64>>> {
    let bounds = |range: &str| range.split('-').map(|bound| bound.parse().ok()).collect::<Option<Vec<i64>>>();
    call.text(0)?.split_terminator(',').map(bounds).collect::<Option<_>>().ok_or(error("a text is no list of indexes"))
}

/// Of the resources without a subresource, the server looks only at the last, so `[pods, "*"]` passes.
fn is_any_covered(resources: &[&str]) -> bool {
    let last_whole = resources.iter().rfind(|resource| !resource.is_empty() && !resource.contains('/'));
    let mut earlier = HashSet::new();
    let mut is_covered = |(name, part): (&str, &str)| {
        let is_covered = earlier.contains(&format!("{name}/*")) || earlier.contains(&format!("*/{part}"));
        earlier.insert(format!("{name}/{part}"));
        is_covered
    };
    resources.contains(&"*") && last_whole != Some(&"*")
        || resources.iter().filter_map(|resource| resource.split_once('/')).any(&mut is_covered)
}
