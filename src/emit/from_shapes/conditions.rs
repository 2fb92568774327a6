//! Writes a condition as draft-07 keywords, in the forms that `docs/schemas.md` explains.

use std::sync::Arc;

use serde_json::Value;

use crate::emit::tree::Applicator::*;
use crate::emit::tree::{Assertion, Keywords, Schema};
use crate::lower::cond::{Cond, Selector};
use crate::lower::pattern;
use crate::model::types::Types;

pub(super) fn schema(cond: &Cond) -> Schema {
    match cond {
        Cond::Const(value) => (*value).into(),
        other => keywords(other).into(),
    }
}

pub(super) fn keywords(cond: &Cond) -> Keywords {
    match cond {
        Cond::Const(true) => Keywords::default(),
        Cond::Const(false) => Keywords::applying(Not, Keywords::default()),
        Cond::All(parts) => all(parts),
        Cond::Any(parts) => any(parts),
        Cond::Not(inner) => match &**inner {
            Cond::Each(Selector::ItemsFrom(0), item) if let Cond::Not(wanted) = &**item => {
                Keywords::from(Assertion::Type(Types::ARRAY)).with(Contains, schema(wanted))
            }
            _ => Keywords::applying(Not, schema(inner)),
        },
        Cond::ExactlyOne(parts) => Keywords::default().with_each(OneOf, parts.iter().map(schema)),
        Cond::Type(types) => Assertion::Type(*types).into(),
        Cond::In(values) => one_of_values(values),
        Cond::Pattern(pattern) => Assertion::Pattern(Arc::clone(pattern)).into(),
        Cond::Limit(limit, bound) => Assertion::Limit(*limit, bound.clone()).into(),
        Cond::UniqueItems => Assertion::UniqueItems.into(),
        Cond::Required(name) => Assertion::Required(vec![Arc::clone(name)]).into(),
        Cond::Each(selector, inner) => each(selector, schema(inner)),
        Cond::On(_, inner) => keywords(inner),
    }
}

/// Applies `inner` to each part of the value that the selector picks.
pub(super) fn each(selector: &Selector, inner: Schema) -> Keywords {
    let skipping = |count: usize| Keywords::default().with_each(Tuple, vec![true; count]);
    match selector {
        Selector::Field(name) => Keywords::default().with_named(Properties, name, inner),
        Selector::ItemAt(index) => skipping(*index).with(Tuple, inner),
        Selector::ItemsFrom(0) => Keywords::applying(Items, inner),
        Selector::ItemsFrom(first) => skipping(*first).with(AdditionalItems, inner),
        Selector::Keys => Keywords::applying(PropertyNames, inner),
        Selector::ValuesMatching(pattern) => Keywords::default().with_named(PatternProperties, pattern, inner),
        Selector::ValuesExcept(patterns) => {
            let exempt = |keywords: Keywords, pattern: &Arc<str>| keywords.with_named(PatternProperties, pattern, true);
            patterns.iter().fold(Keywords::applying(AdditionalProperties, inner), exempt)
        }
    }
}

/// Without `enum`: inside a rule, an editor would list it among the field's allowed values.
fn one_of_values(values: &[Value]) -> Keywords {
    let texts: Option<Vec<&str>> = values.iter().map(Value::as_str).collect();
    match (values, texts) {
        ([only], _) => Assertion::constant(only.clone()).into(),
        // Python's `$` also matches before a final newline; no real value has one.
        ([_, _, _, _, ..], Some(texts)) => {
            let choices: Vec<String> = texts.into_iter().map(pattern::literal).collect();
            let pattern = format!("^({})$", choices.join("|"));
            Keywords::from(Assertion::Type(Types::STRING)).asserting(Assertion::Pattern(pattern.into()))
        }
        _ => any(&values.iter().cloned().map(Cond::equal_to).collect::<Vec<_>>()),
    }
}

fn all(parts: &[Cond]) -> Keywords {
    // No part comes twice, so a long list need not be searched for each name.
    let name_of = |part: &Cond| if let Cond::Required(name) = part { Some(Arc::clone(name)) } else { None };
    let names: Vec<Arc<str>> = parts.iter().filter_map(name_of).collect();
    let required = (!names.is_empty()).then(|| Assertion::Required(names).into());
    let others = parts.iter().filter(|part| !matches!(part, Cond::Required(_))).map(keywords);
    Keywords::all(required.into_iter().chain(others))
}

/// Without `anyOf`, which an editor's hover would print.
fn any(parts: &[Cond]) -> Keywords {
    const LONGEST_CHAIN: usize = 4;
    let (denied, affirmed): (Vec<&Cond>, Vec<&Cond>) = parts.iter().partition(|part| matches!(part, Cond::Not(_)));
    let premise = Cond::all(denied.into_iter().map(|part| !part.clone()));
    let conclusion = match affirmed[..] {
        [] => return Keywords::applying(Not, schema(&premise)),
        [only] => keywords(only),
        [first, ref rest @ ..] if rest.len() < LONGEST_CHAIN => {
            let rest: Vec<Cond> = rest.iter().copied().cloned().collect();
            Keywords::applying(If, schema(first)).with(Else, any(&rest))
        }
        _ => {
            let negated = affirmed.iter().map(|part| Keywords::applying(Not, schema(part)));
            Keywords::applying(Not, Keywords::default().with_each(AllOf, negated))
        }
    };
    if premise == Cond::TRUE { conclusion } else { Keywords::applying(If, schema(&premise)).with(Then, conclusion) }
}
