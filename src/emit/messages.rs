//! Demands as keywords, placed so that validators print one useful error for each mistake.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::conditions::{self, Members, object};
use super::printed::SAME_AS_ELSE;
use crate::lower::cond::{Cond, Selector};
use crate::lower::pattern;
use crate::lower::report::{Complaint, Demand, Group, Report};

/// Chains report cleanly but nest, and JSON parsers limit nesting.
const LONGEST_CHAIN: usize = 12;

/// `required` are fields that a valid object has, and `last` ends the first chain.
pub(super) fn keywords(demands: &[&Demand], required: &[&str], last: Option<Members>) -> Members {
    let mut groups = IndexMap::<(Option<&str>, &Group), Vec<&Report>>::new();
    for demand in demands {
        groups.entry((demand.needs.as_deref(), &demand.group)).or_default().push(&demand.report);
    }
    // A schema has room for one `if`, and for one more under `dependencies` for each field that is there. A rule about
    // a field that is seldom there also costs nothing while it is absent.
    let (mut own, mut by_field) = (Vec::new(), IndexMap::<&str, Vec<Members>>::new());
    let mut sure_fields = required.iter().copied().cycle();
    for ((needs, group), reports) in groups {
        let has_room = own.is_empty() && last.is_none();
        match needs.or_else(|| if has_room { None } else { sure_fields.next() }) {
            Some(field) => by_field.entry(field).or_default().push(chains(&reports, None)),
            None => own.push((group, reports)),
        }
    }
    let mut keywords = without_fields(own, last);
    if !by_field.is_empty() {
        let nested = by_field.into_iter().map(|(field, groups)| (field.to_owned(), nested(field, groups).into()));
        keywords.insert("dependencies".into(), nested.collect::<Members>().into());
    }
    keywords
}

/// Groups with no field to hang from. Only `allOf` reports several, and kubeconform's JSON says no more than that it
/// failed, so the built-in ones and one other share a chain.
fn without_fields(groups: Vec<(&Group, Vec<&Report>)>, last: Option<Members>) -> Members {
    let (built_in, alone): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|(group, _)| matches!(group, Group::Field(_)));
    let mut alone = alone.into_iter().map(|(_, reports)| reports);
    let chained: Vec<&Report> =
        built_in.into_iter().map(|(_, reports)| reports).chain(alone.next()).flatten().collect();
    let mut keywords = apart_from_children(chains(&chained, last));
    add_to_all(&mut keywords, alone.map(|reports| chains(&reports, None)));
    keywords
}

fn nested(field: &str, mut groups: Vec<Members>) -> Members {
    let further = groups.split_off(groups.len().min(LONGEST_CHAIN));
    let nest = |inner: Members, mut outer: Members| {
        outer.insert("dependencies".into(), object([(field, inner.into())]).into());
        outer
    };
    let mut keywords = groups.into_iter().rev().reduce(nest).unwrap_or_default();
    add_to_all(&mut keywords, further);
    keywords
}

pub(super) fn add_to_all(keywords: &mut Members, schemas: impl IntoIterator<Item = Members>) {
    for schema in schemas {
        if let Value::Array(all) = keywords.entry("allOf").or_insert(json!([])) {
            all.push(schema.into());
        }
    }
}

/// Keywords about children must not meet others of their kind in one schema.
fn apart_from_children(keywords: Members) -> Members {
    let is_about_children =
        ["properties", "patternProperties", "items"].iter().any(|name| keywords.contains_key(*name));
    if is_about_children { object([("if", true.into()), ("then", keywords.into())]) } else { keywords }
}

fn chains(reports: &[&Report], last: Option<Members>) -> Members {
    let chain = |reports: &[&Report], last| {
        reports.iter().rev().fold(last, |next, report| Some(link(report, next))).unwrap_or_default()
    };
    let mut pieces = reports.chunks(LONGEST_CHAIN);
    let mut keywords = chain(pieces.next().unwrap_or_default(), last);
    add_to_all(&mut keywords, pieces.map(|piece| chain(piece, None)));
    keywords
}

/// The report, and `next` where there is nothing to report.
fn link(report: &Report, next: Option<Members>) -> Members {
    match (report, next) {
        (Report::Test { test, complains_if, complaint }, next) => {
            let (on_failure, on_success) = if *complains_if { ("then", "else") } else { ("else", "then") };
            let mut link = object([("if", conditions::schema(test)), (on_failure, say(complaint).into())]);
            link.extend(next.map(|next| (on_success.to_owned(), next.into())));
            link
        }
        (Report::Always(complaint), _) => say(complaint),
        (Report::Beneath(children), next) => {
            let children =
                children.iter().map(|(selector, child)| conditions::each(selector, link(child, None).into()));
            conditions::merged(children.chain(next.map(apart_from_children)))
        }
        (Report::Given(premise, inner), None) => {
            object([("if", conditions::schema(premise)), ("then", link(inner, None).into())])
        }
        (Report::First(reports), None) => first_of(reports),
        (report, Some(next)) => or_else(link(report, None), next),
    }
}

/// A tree, since a validator's time to compile grows with the depth.
fn first_of(reports: &[Report]) -> Members {
    match reports {
        [] => Members::new(),
        [only] => link(only, None),
        _ => {
            let (earlier, later) = reports.split_at(reports.len() / 2);
            or_else(first_of(earlier), first_of(later))
        }
    }
}

fn or_else(first: Members, next: Members) -> Members {
    object([("if", json!({"$ref": SAME_AS_ELSE})), ("else", first.into()), ("then", next.into())])
}

/// A schema that always fails, with the message where every validator prints it.
fn say(complaint: &Complaint) -> Members {
    // Under `properties`, an editor would offer the sentence as a value.
    let beneath = |inner: Members, name: &String| {
        conditions::each(
            &Selector::ValuesMatching(pattern::anchored(&pattern::literal(name), true, true).into()),
            inner.into(),
        )
    };
    let wrong = |path: &[String], text: &str| path.iter().rev().fold(object([("const", text.into())]), beneath);
    match complaint {
        Complaint::Wrong { path, text } => wrong(path, text),
        Complaint::Missing(text) => object([("required", json!([text]))]),
        Complaint::WrongOrMissing { path, wrong: text, missing } => {
            let mut keywords = wrong(path, text);
            let is_there = conditions::schema(&Cond::leads_somewhere(path));
            keywords.extend(object([("if", is_there), ("else", json!({"required": [missing]}))]));
            keywords
        }
    }
}
