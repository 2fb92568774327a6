//! Conditions as draft-07, in the forms that `docs/schemas.md` explains.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use crate::lower::cond::{Cond, Selector};
use crate::lower::pattern;

/// The members of a JSON object: a schema's keywords, or names with a schema for each.
pub(super) type Members = Map<String, Value>;

pub(super) fn schema(cond: &Cond) -> Value {
    match cond {
        Cond::Const(value) => (*value).into(),
        other => Value::Object(keywords(other)),
    }
}

pub(super) fn keywords(cond: &Cond) -> Members {
    let one = |keyword: &str, value: Value| Members::from_iter([(keyword.to_owned(), value)]);
    match cond {
        Cond::Const(true) => Members::new(),
        Cond::Const(false) => one("not", json!({})),
        Cond::All(parts) => all(parts),
        Cond::Any(parts) => any(parts),
        Cond::Not(inner) => match &**inner {
            Cond::Each(Selector::ItemsFrom(0), item) if let Cond::Not(wanted) = &**item => {
                object([("type", "array".into()), ("contains", schema(wanted))])
            }
            _ => one("not", schema(inner)),
        },
        Cond::ExactlyOne(parts) => one("oneOf", parts.iter().map(schema).collect()),
        Cond::Type(types) => one("type", types.to_keyword()),
        Cond::In(values) => one_of_values(values),
        Cond::Pattern(pattern) => one("pattern", (**pattern).into()),
        Cond::Limit(limit, bound) => one(limit.keyword(), bound.clone().into()),
        Cond::UniqueItems => one("uniqueItems", true.into()),
        Cond::Required(name) => one("required", json!([&**name])),
        Cond::Each(selector, inner) => each(selector, schema(inner)),
        Cond::On(_, inner) => keywords(inner),
    }
}

pub(super) fn object<const N: usize>(entries: [(&str, Value); N]) -> Members {
    entries.into_iter().map(|(keyword, value)| (keyword.to_owned(), value)).collect()
}

pub(super) fn each(selector: &Selector, inner: Value) -> Members {
    let anything = |count: usize| vec![Value::Bool(true); count];
    match selector {
        Selector::Field(name) => object([("properties", object([(name, inner)]).into())]),
        Selector::ItemAt(index) => object([("items", anything(*index).into_iter().chain([inner]).collect())]),
        Selector::ItemsFrom(0) => object([("items", inner)]),
        Selector::ItemsFrom(first) => object([("items", anything(*first).into()), ("additionalItems", inner)]),
        Selector::Keys => object([("propertyNames", inner)]),
        Selector::ValuesMatching(pattern) => object([("patternProperties", object([(pattern, inner)]).into())]),
        Selector::ValuesExcept(patterns) if patterns.is_empty() => object([("additionalProperties", inner)]),
        Selector::ValuesExcept(patterns) => {
            let exempt: Members = patterns.iter().map(|pattern| (pattern.to_string(), true.into())).collect();
            object([("patternProperties", exempt.into()), ("additionalProperties", inner)])
        }
    }
}

/// An editor would list an `enum` inside a rule among the field's allowed values.
fn one_of_values(values: &[Value]) -> Members {
    let texts: Option<Vec<&str>> = values.iter().map(Value::as_str).collect();
    match (values, texts) {
        ([only], _) => object([("const", only.clone())]),
        // Python's `$` also matches before a final newline; no real value has one.
        ([_, _, _, _, ..], Some(texts)) => {
            let choices: Vec<String> = texts.into_iter().map(pattern::literal).collect();
            object([("type", "string".into()), ("pattern", format!("^({})$", choices.join("|")).into())])
        }
        _ => any(&values.iter().cloned().map(Cond::equal_to).collect::<Vec<_>>()),
    }
}

fn all(parts: &[Cond]) -> Members {
    // No part comes twice, so a long list need not be searched for each name.
    let names: Vec<&str> =
        parts.iter().filter_map(|part| if let Cond::Required(name) = part { Some(&**name) } else { None }).collect();
    let required = (!names.is_empty()).then(|| object([("required", json!(names))]));
    merged(required.into_iter().chain(parts.iter().filter(|part| !matches!(part, Cond::Required(_))).map(keywords)))
}

/// One schema that holds where all of these do.
pub(super) fn merged(parts: impl Iterator<Item = Members>) -> Members {
    let mut merged = Members::new();
    let rest: Vec<Value> = parts.filter_map(|part| merge_into(&mut merged, part)).map(Value::Object).collect();
    if !rest.is_empty() {
        match merged.get_mut("allOf") {
            Some(Value::Array(nested)) => nested.extend(rest),
            _ => drop(merged.insert("allOf".into(), rest.into())),
        }
    }
    with_like_fields_joined(merged)
}

/// Fields with the same schema share one copy of it, under a pattern for their names.
pub(super) fn with_like_fields_joined(mut keywords: Members) -> Members {
    const MOST_NAMES: usize = 64;
    let has_patterns = keywords.contains_key("patternProperties");
    let Some(Value::Object(fields)) = keywords.get_mut("properties").filter(|_| !has_patterns) else { return keywords };
    let mut alike = IndexMap::<&Value, Vec<String>>::new();
    for (name, schema) in fields.iter().filter(|_| (2..=MOST_NAMES).contains(&fields.len())) {
        alike.entry(schema).or_default().push(name.clone());
    }
    // A pattern takes as long to compile as two plain schemas.
    let is_plain = |schema: &Value| schema.as_object().is_none_or(|own| !own.values().any(Value::is_object));
    alike.retain(|schema, names| names.len() > if is_plain(schema) { 3 } else { 1 });
    let mut patterns = Members::new();
    for names in alike.into_values().collect::<Vec<_>>() {
        let choices: Vec<String> = names.iter().map(|name| pattern::literal(name)).collect();
        patterns.extend(
            names.iter().filter_map(|name| Some((format!("^({})$", choices.join("|")), fields.shift_remove(name)?))),
        );
    }
    if fields.is_empty() {
        keywords.shift_remove("properties");
    }
    keywords.extend((!patterns.is_empty()).then(|| ("patternProperties".to_owned(), patterns.into())));
    keywords
}

/// Moves `part` into `merged` if no keyword of one would change the meaning of the other's. Else hands it back.
pub(super) fn merge_into(merged: &mut Members, part: Members) -> Option<Members> {
    let family = |keyword: &str| match keyword {
        "if" | "then" | "else" => 1,
        "items" | "additionalItems" => 2,
        "properties" | "patternProperties" | "additionalProperties" => 3,
        _ => 0,
    };
    let clashes = |(new, value): (&String, &Value)| {
        merged.iter().any(|(old, known)| match (old.as_str(), new.as_str()) {
            ("required", "required") => false,
            ("properties", "properties") => {
                value.as_object().into_iter().flatten().any(|(name, _)| known.get(name).is_some())
            }
            _ if old == new && known == value && family(old) == 0 => false,
            _ => old == new || (family(old) != 0 && family(old) == family(new)),
        })
    };
    if part.iter().any(clashes) {
        return Some(part);
    }
    for (keyword, value) in part {
        match (merged.get_mut(&keyword), value) {
            (Some(Value::Array(known)), Value::Array(mut more)) => {
                more.retain(|name| !known.contains(name));
                known.extend(more);
            }
            (Some(Value::Object(known)), Value::Object(more)) => known.extend(more),
            (_, value) => drop(merged.insert(keyword, value)),
        }
    }
    None
}

/// Without `anyOf`, which an editor's hover would print.
fn any(parts: &[Cond]) -> Members {
    const LONGEST_CHAIN: usize = 4;
    let (denied, affirmed): (Vec<&Cond>, Vec<&Cond>) = parts.iter().partition(|part| matches!(part, Cond::Not(_)));
    let premise = Cond::all(denied.into_iter().map(|part| !part.clone()));
    let otherwise = match affirmed[..] {
        [] => return object([("not", schema(&premise))]),
        [only] => keywords(only),
        [first, ref rest @ ..] if rest.len() < LONGEST_CHAIN => {
            let rest: Vec<Cond> = rest.iter().copied().cloned().collect();
            object([("if", schema(first)), ("else", any(&rest).into())])
        }
        _ => object([(
            "not",
            json!({"allOf": affirmed.iter().map(|part| json!({"not": schema(part)})).collect::<Vec<_>>()}),
        )]),
    };
    if premise == Cond::TRUE { otherwise } else { object([("if", schema(&premise)), ("then", otherwise.into())]) }
}
