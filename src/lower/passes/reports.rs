//! Plans the error that a JSON Schema validator prints for each check. One mistake should give one error, at its
//! field, and only a field that is absent should be called missing.

use super::builder::ShapeBuilder;
use super::locate::{enters_a_list, located};
use crate::graph::node::{Graph, Node};
use crate::lower::checks::{Check, Wording};
use crate::lower::cond::assumptions::Assumptions;
use crate::lower::cond::simplify::simplify;
use crate::lower::cond::{Cond, Limit, Selector};
use crate::lower::defaulting::View;
use crate::lower::report::{Demand, ErrorText, Group, Report};
use crate::lower::shape::Allowed;
use crate::model::types::Types;

pub(super) fn plan_reports(builder: &mut ShapeBuilder) {
    let mut checks = std::mem::take(&mut builder.shape.checks.explained);
    if !checks.is_empty() {
        let has_type = !matches!(builder.shape.allowed, Allowed::Anything);
        let assumed = Assumptions::of(builder.graph, has_type.then_some(builder.id));
        let subject = Subject { graph: builder.graph, node: builder.node, is_struct: builder.shape.is_struct };
        checks.iter_mut().for_each(|check| check.demands = subject.demands(check, &assumed));
    }
    // Where a check with words refuses the empty text, the keyword would only add a second error.
    if checks.iter().any(|check| !check.valid.holds(&"".into())) && builder.node.types == Types::STRING {
        builder.shape.checks.simple.retain(|cond| *cond != Limit::MinLength.of(1));
    }
    builder.shape.checks.explained = checks;
}

/// The value that checks are about.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Subject<'g, 'a> {
    pub graph: &'g Graph<'a>,
    pub node: &'g Node<'a>,
    pub is_struct: bool,
}

impl Subject<'_, '_> {
    pub(in crate::lower) fn demands(self, check: &Check, assumed: &Assumptions) -> Vec<Demand> {
        let group = check.alone.clone().map_or(Group::Field(None), Group::Rule);
        let of_value = |report| Demand { report, needs: None, group: group.clone() };
        match &check.valid {
            Cond::Each(Selector::Keys, valid) if check.wording == Wording::Key => {
                of_keys(valid, &check.message, assumed).into_iter().map(of_value).collect()
            }
            valid if !self.is_struct => vec![of_value(Report::test(valid, assumed, wrong(&[], &check.message)))],
            _ => of_object(self, check, assumed),
        }
    }
}

fn wrong(path: &[&str], text: &str) -> ErrorText {
    ErrorText::Wrong { path: owned(path), text: text.to_owned() }
}

fn owned(path: &[&str]) -> Vec<String> {
    path.iter().map(|name| (*name).to_owned()).collect()
}

/// Lets any message follow "value must be".
fn as_change(message: &str) -> String {
    format!("changed: {message}")
}

/// kubeconform gives no place for an error in a key. So a key that misses the main pattern is reported at its value.
fn of_keys(valid: &Cond, message: &str, assumed: &Assumptions) -> Vec<Report> {
    let mut parts = valid.conjuncts();
    let main = parts.iter().position(|part| matches!(part, Cond::Pattern(_))).map(|position| parts.remove(position));
    let rest = Cond::each(Selector::Keys, Cond::all(parts));
    let at_map = (rest != Cond::TRUE)
        .then(|| Report::test(&rest, assumed, wrong(&[], &format!("a map whose keys are each {message}"))));
    let at_value = main.and_then(|main| {
        let Cond::Pattern(pattern) = main else { return None };
        let error = wrong(&[], &format!("renamed: its key must be {message}"));
        Some(Report::Beneath(vec![(Selector::ValuesExcept(vec![pattern]), Report::Always(error))]))
    });
    at_map.into_iter().chain(at_value).collect()
}

fn of_object(subject: Subject, check: &Check, assumed: &Assumptions) -> Vec<Demand> {
    let needs = needed_field(check);
    let object = needs.iter().fold(assumed.as_object(), |assumed, name| assumed.with_field(name));
    let demand = |report, field: Option<String>| Demand {
        report,
        needs: needs.clone(),
        group: check.alone.clone().map_or(Group::Field(field), Group::Rule),
    };
    let Some(field) = &check.field else {
        let inside = (check.wording == Wording::Overlay && enters_a_list(&check.valid))
            .then(|| located(&check.valid, &object, &as_change(&check.message)));
        return vec![match inside {
            Some(report) => Demand { group: Group::Rule(check.message.clone()), ..demand(report, None) },
            None => demand(at_object(check, assumed, &object), None),
        }];
    };
    let path: Vec<&str> = if subject.node.field(field).is_some() { vec![field] } else { field.split('.').collect() };
    let is_map = subject.node.field(field).is_some_and(|id| subject.graph[id].is_map());
    match is_map.then(|| by_key(&check.valid, field)).flatten() {
        Some(parts) => {
            let at_key = |(key, valid): (String, Cond)| {
                demand(
                    Report::test(&valid, &object, wrong(&[field, &key], &check.message)),
                    Some(format!("{field}.{key}")),
                )
            };
            parts.into_iter().map(at_key).collect()
        }
        None => vec![demand(
            Report::test(&check.valid, &object, at_field(subject, check, &path, &object)),
            Some(field.clone()),
        )],
    }
}

/// `object` is what is `assumed` once the value is taken to be an object.
fn at_object(check: &Check, assumed: &Assumptions, object: &Assumptions) -> Report {
    if only_asks_for_fields(&check.valid) {
        return Report::test(&check.valid, object, ErrorText::Missing(check.message.clone()));
    }
    let text = if check.wording == Wording::Noun { check.message.clone() } else { as_change(&check.message) };
    // This error, unlike the others, would also refuse null.
    let valid = Cond::any([!Cond::Type(Types::OBJECT), check.valid.clone()]);
    Report::test(&valid, assumed, wrong(&[], &text))
}

fn at_field(subject: Subject, check: &Check, path: &[&str], object: &Assumptions) -> ErrorText {
    if check.valid.holds_without(path) {
        return wrong(path, &check.message);
    }
    let missing = format!("{} ({})", path.join("."), check.message);
    let is_set = |id| View { graph: subject.graph, is_custom: !subject.node.is_go() }.is_set(path[0], id);
    let holds_once_set = |id| {
        let is_written = Cond::all([Cond::Required(path[0].into()), is_set(id)]);
        simplify(&Cond::any([!is_written, check.valid.clone()]), object).holds == Cond::TRUE
    };
    match subject.node.field(path[0]) {
        Some(id) if path.len() > 1 || !holds_once_set(id) => {
            ErrorText::WrongOrMissing { path: owned(path), wrong: as_change(&check.message), missing }
        }
        _ => ErrorText::Missing(missing),
    }
}

/// A field without which the check cannot fail.
fn needed_field(check: &Check) -> Option<String> {
    if let Some(field) = check.field.as_ref().filter(|field| check.valid.holds_without(&[field])) {
        return Some(field.clone());
    }
    // Each try reads the whole check, which may name thousands of fields.
    const MOST_TRIES: usize = 64;
    let mut tried: Vec<String> = Vec::new();
    let found = check.valid.find(&mut |test| match test {
        Cond::Required(name) | Cond::Each(Selector::Field(name), _)
            if tried.len() < MOST_TRIES && !tried.iter().any(|known| **known == **name) =>
        {
            tried.push(name.to_string());
            check.valid.holds_without(&[name])
        }
        _ => false,
    });
    found.and(tried.pop())
}

/// The parts of a condition, if each is about one key of this map.
fn by_key(valid: &Cond, map: &str) -> Option<Vec<(String, Cond)>> {
    let key_of = |part: &Cond| {
        let Cond::Each(_, entries) =
            part.find(&mut |test| test.field() == Some(map) && matches!(test, Cond::Each(..)))?
        else {
            return None;
        };
        let key = entries.find(&mut |test| test.field().is_some())?.field()?;
        part.holds_without(&[map, key]).then(|| key.to_owned())
    };
    valid.conjuncts().into_iter().map(|part| Some((key_of(&part)?, part))).collect()
}

/// Whether all that can break it is something left out or empty.
fn only_asks_for_fields(valid: &Cond) -> bool {
    match valid {
        Cond::All(parts) | Cond::Any(parts) => parts.iter().all(only_asks_for_fields),
        Cond::Each(Selector::Field(_), inner) => only_asks_for_fields(inner),
        Cond::Required(_) => true,
        Cond::Type(types) => *types != Types::NULL,
        Cond::Limit(Limit::MinLength | Limit::MinItems | Limit::MinProperties, least) => least.as_u64() == Some(1),
        _ => false,
    }
}
