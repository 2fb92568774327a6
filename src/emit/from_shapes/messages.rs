//! Writes checks with their messages, placed so that validators print one useful error for each mistake.

use indexmap::IndexMap;

use super::conditions;
use crate::emit::tree::Applicator::*;
use crate::emit::tree::{Assertion, Form, Keywords, Schema};
use crate::lower::cond::{Cond, Selector};
use crate::lower::pattern;
use crate::lower::report::{Demand, ErrorText, Group, Report};

/// Chains report cleanly but nest, and JSON parsers limit nesting.
const LONGEST_CHAIN: usize = 12;

/// `required` are fields that a valid object has, and `last` ends the first chain.
pub(super) fn keywords(demands: &[&Demand], required: &[&str], last: Option<Keywords>) -> Keywords {
    let mut groups = IndexMap::<(Option<&str>, &Group), Vec<&Report>>::new();
    for demand in demands {
        groups.entry((demand.needs.as_deref(), &demand.group)).or_default().push(&demand.report);
    }
    // A schema has room for one `if`, and for one more under `dependencies` for each field that is there. A rule about
    // a field that is seldom there also costs nothing while it is absent.
    let (mut own, mut by_field) = (Vec::new(), IndexMap::<&str, Vec<Keywords>>::new());
    let mut sure_fields = required.iter().copied().cycle();
    for ((needs, group), reports) in groups {
        let has_room = own.is_empty() && last.is_none();
        match needs.or_else(|| if has_room { None } else { sure_fields.next() }) {
            Some(field) => by_field.entry(field).or_default().push(chains(&reports, None)),
            None => own.push((group, reports)),
        }
    }
    let with_field =
        |keywords: Keywords, (field, groups)| keywords.with_named(Dependencies, field, nested(field, groups));
    by_field.into_iter().fold(without_fields(own, last), with_field)
}

/// Groups with no field to hang from. Only `allOf` reports several, and kubeconform's JSON says no more than that it
/// failed, so the built-in ones and one other share a chain.
fn without_fields(groups: Vec<(&Group, Vec<&Report>)>, last: Option<Keywords>) -> Keywords {
    let (built_in, alone): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|(group, _)| matches!(group, Group::Field(_)));
    let mut alone = alone.into_iter().map(|(_, reports)| reports);
    let chained: Vec<&Report> =
        built_in.into_iter().map(|(_, reports)| reports).chain(alone.next()).flatten().collect();
    apart_from_children(chains(&chained, last)).with_each(AllOf, alone.map(|reports| chains(&reports, None)))
}

/// Several groups under one field: each holds the next under `dependencies` again.
fn nested(field: &str, mut groups: Vec<Keywords>) -> Keywords {
    let further = groups.split_off(groups.len().min(LONGEST_CHAIN));
    let nest = |inner: Keywords, outer: Keywords| outer.with_named(Dependencies, field, inner);
    groups.into_iter().rev().reduce(nest).unwrap_or_default().with_each(AllOf, further)
}

pub(super) fn is_about_children(keywords: &Keywords) -> bool {
    keywords.has_any(&[Properties, PatternProperties, AdditionalProperties, Tuple, Items, AdditionalItems])
}

/// Keywords about children must not meet others of their kind in one schema.
fn apart_from_children(keywords: Keywords) -> Keywords {
    if is_about_children(&keywords) { Keywords::applying(If, true).with(Then, keywords) } else { keywords }
}

/// Reports the first of these that fails, or for very many, the first in each piece.
fn chains(reports: &[&Report], last: Option<Keywords>) -> Keywords {
    let chain = |reports: &[&Report], last| {
        reports.iter().rev().fold(last, |next, report| Some(link(report, next))).unwrap_or_default()
    };
    let mut pieces = reports.chunks(LONGEST_CHAIN);
    chain(pieces.next().unwrap_or_default(), last).with_each(AllOf, pieces.map(|piece| chain(piece, None)))
}

/// The report, and `next` where there is nothing to report.
fn link(report: &Report, next: Option<Keywords>) -> Keywords {
    match (report, next) {
        (Report::Test { test, fails_if, error }, next) => {
            let (on_failure, on_success) = if *fails_if { (Then, Else) } else { (Else, Then) };
            Keywords::applying(If, conditions::schema(test))
                .with(on_failure, fail_with(error))
                .with_each(on_success, next)
        }
        (Report::Always(error), _) => fail_with(error),
        (Report::Beneath(children), next) => {
            let children =
                children.iter().map(|(selector, child)| conditions::each(selector, link(child, None).into()));
            Keywords::all(children.chain(next.map(apart_from_children)))
        }
        (Report::Given(premise, inner), None) => {
            Keywords::applying(If, conditions::schema(premise)).with(Then, link(inner, None))
        }
        (Report::First(reports), None) => first_of(reports),
        (report, Some(next)) => or_else(link(report, None), next),
    }
}

/// A balanced tree, since a validator's time to compile grows with the depth.
fn first_of(reports: &[Report]) -> Keywords {
    match reports {
        [] => Keywords::default(),
        [only] => link(only, None),
        _ => {
            let (earlier, later) = reports.split_at(reports.len() / 2);
            or_else(first_of(earlier), first_of(later))
        }
    }
}

/// The errors of `first`, or if it has none, those of `next`.
fn or_else(first: Keywords, next: Keywords) -> Keywords {
    Keywords::applying(If, Schema::new(Form::SameAsElse)).with(Else, first).with(Then, next)
}

/// A schema that always fails, with the message where every validator prints it.
fn fail_with(error: &ErrorText) -> Keywords {
    // Under `properties`, an editor would offer the sentence as a value.
    let beneath = |inner: Keywords, name: &String| {
        let only_this_name = pattern::anchored(&pattern::literal(name), true, true);
        conditions::each(&Selector::ValuesMatching(only_this_name.into()), inner.into())
    };
    let wrong = |path: &[String], text: &str| path.iter().rev().fold(Assertion::constant(text).into(), beneath);
    match error {
        ErrorText::Wrong { path, text } => wrong(path, text),
        ErrorText::Missing(text) => Assertion::required(text).into(),
        ErrorText::WrongOrMissing { path, wrong: text, missing } => {
            let is_there = conditions::schema(&Cond::leads_somewhere(path));
            wrong(path, text).with(If, is_there).with(Else, Assertion::required(missing))
        }
    }
}
