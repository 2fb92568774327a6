//! Holds each decoded value to all that is demanded of it: by its enum, by its CRD or spec, and by the overlays.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::KindSchema;
use super::constraints::{Tester, is_same};
use super::decode::{Content, Decoded, Place, is_checked};
use super::diagnostic::{Diagnostic, Relaxation, Severity};
use super::message::{Fix, Message, Requirement};
use super::repeats::repeats;
use crate::cel::Subject;
use crate::cel::value::Value;
use crate::field_path::{Step, follow};
use crate::graph::node::{Depth, Need, Node};
use crate::model::constraint::Constraint;
use crate::model::schema::Encoding;
use crate::model::{Semantics, short_name};
use crate::overlay::file::syntax::Keywords;
use crate::overlay::item::Route;
use crate::overlay::policy::Operation;
use crate::unknown;

pub(super) struct Checker<'v> {
    pub schema: KindSchema<'v>,
    /// The object before any default.
    written: &'v Json,
    operation: Operation,
    pub diagnostics: Vec<Diagnostic>,
    /// The steps that the rules with a limit have taken.
    pub cost: u64,
}

/// Who demands something.
#[derive(Clone, Copy)]
pub(super) enum Demander<'d> {
    Overlay(&'d Route),
    /// The CRD or the spec, with the end of the id.
    Source(&'d str),
}

impl<'v> Checker<'v> {
    pub(super) fn new(schema: KindSchema<'v>, object: &Decoded<'v>) -> Self {
        Self { schema, written: object.written, operation: object.operation, diagnostics: Vec::new(), cost: 0 }
    }

    /// Of all that looks at one state of the object.
    pub(super) fn diagnostics_of(schema: KindSchema<'v>, object: &Decoded<'v>) -> Vec<Diagnostic> {
        let mut checker = Self::new(schema, object);
        object.places.iter().for_each(|place| checker.check(place));
        checker.diagnostics
    }

    fn check(&mut self, place: &Place<'v>) {
        match &place.content {
            Content::Value(json, value) => self.check_value(place, json, value),
            Content::Missing => self.report_missing(place),
            // Where null may stand, a CRD's enum must still list it.
            Content::Null => {
                let listed = &place.node.schema.enum_values;
                if place.node.depth == Depth::Everything && !listed.is_empty() && !listed.contains(&Json::Null) {
                    self.report(place, Demander::Source("enum"), must_be(Constraint::Enum(listed.clone())));
                }
            }
        }
    }

    /// Adds an error, to which the caller may add.
    pub(super) fn report(&mut self, place: &Place, demander: Demander, message: Message) -> &mut Diagnostic {
        let mut error = Diagnostic::error(place.origin.path().0, self.id_of(place, demander), message);
        match demander {
            Demander::Overlay(route) => {
                (error.part_of, error.layer) = (route.part_of().map(Into::into), route.layer);
                error.relaxation = route.application().map(|own| own.item.on_update.into()).unwrap_or_default();
                error.severity =
                    if route.rule().is_some_and(|rule| rule.is_warning) { Severity::Warning } else { Severity::Error };
            }
            Demander::Source(_) if matches!(*error.message, Message::Repeats { .. }) => {
                error.relaxation = Relaxation::IfStoredRepeats;
            }
            Demander::Source(_) => {
                // A field that is missing is a fault of the object that lacks it.
                let depth = error.path.0.len() - usize::from(matches!(place.content, Content::Missing));
                error.relaxation = Relaxation::IfUnchanged { depth: depth as u16 };
            }
        }
        self.diagnostics.push_mut(error)
    }

    /// As `rules` lists it. That of a source's constraint is like `Kite/spec.size/pattern`.
    pub(super) fn id_of(&self, place: &Place, demander: Demander) -> String {
        let what = match demander {
            Demander::Overlay(route) => return route.id(),
            Demander::Source(what) => what,
        };
        let path = place.origin.path();
        let steps: Vec<&str> =
            path.0.iter().map(|step| if let Step::Field(name) = step { name } else { "[]" }).collect();
        let root = short_name(self.schema.node(self.schema.root).type_name.unwrap_or_default());
        [root, &steps.join(".").replace(".[]", "[]"), what]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("/")
    }

    /// What the manifest has there, before any default.
    fn written_at(&self, place: &Place) -> Option<&'v Json> {
        follow(self.written, &place.origin.path().0)
    }

    fn report_missing(&mut self, place: &Place) {
        let node = place.node;
        let that_says =
            |wanted: fn(&Keywords) -> bool| node.in_force.iter().rfind(|route| route.keywords().is_some_and(wanted));
        let route =
            that_says(|keywords| keywords.required == Some(true)).or(that_says(|keywords| keywords.choices.is_some()));
        let demander = route
            .filter(|_| node.need == Need::Set)
            .map_or(Demander::Source("required"), |route| Demander::Overlay(route));
        let is_written_empty = self.written_at(place).is_some_and(|json| !json.is_null());
        self.report(
            place,
            demander,
            Message::Missing { is_written_empty, choices: node.choices.clone().unwrap_or_default() },
        );
    }

    fn check_value(&mut self, place: &Place<'v>, json: &Json, value: &Value<'v>) {
        let node = place.node;
        self.check_enum(place, json);
        self.check_undeclared_requirements(place, json);
        node.constraints().for_each(|constraint| self.check_source_constraint(place, constraint, json, value));
        for (index, validation) in node.checked_schemas().flat_map(|schema| schema.validations.iter().enumerate()) {
            // On an update, a rule that reads `oldSelf` runs with the other transition rules.
            let runs_here = match self.operation {
                Operation::Create => !validation.is_only_for_updates(),
                Operation::Update => !validation.rule.reads_old_self(),
            };
            if runs_here {
                self.run_crd_rule(place, &Subject::created(value), index, validation);
            }
        }
        // Such a place takes a list or a boolean too, and the struct's rules say nothing of those.
        let is_no_struct = node.is_go() && node.is_struct() && !json.is_object();
        for route in node.in_force.iter().chain(&node.warnings) {
            match (route.keywords(), route.rule()) {
                (Some(keywords), _) => self.check_keywords(place, route, keywords, json, value),
                // A field that no known release explains may be one more of those to choose from.
                (_, Some(rule))
                    if rule.is_choice && route.layer.is_builtin() && self.sets_unknown_field(node, json) => {}
                (_, Some(rule)) if !is_no_struct => self.run_overlay_rule(place, &Subject::created(value), route, rule),
                _ => {}
            }
        }
    }

    fn sets_unknown_field(&self, node: &Node, json: &Json) -> bool {
        node.fields
            .iter()
            .map(|(name, id)| (&json[name], self.schema.node(*id)))
            .any(|(written, field)| field.is_uncertain && !written.is_null() && !field.defaults.means_unset(written))
    }

    fn check_enum(&mut self, place: &Place, json: &Json) {
        let Some(choices) = place.node.choices.as_ref() else { return };
        if choices.iter().any(|choice| is_same(choice, json)) || unknown::is_anywhere_in(json) {
            return;
        }
        let refuses = |route: &&&Route| {
            let listed = route.keywords().and_then(Keywords::closed_choices);
            listed.is_some_and(|listed| !listed.iter().any(|(choice, _)| is_same(choice, json)))
        };
        let demander = place
            .node
            .in_force
            .iter()
            .rfind(refuses)
            .map_or(Demander::Source("enum"), |route| Demander::Overlay(route));
        let misspelt = json.as_str().filter(|_| choices.len() > 1);
        let fix = misspelt.and_then(|text| Fix::rename(text, choices.iter().filter_map(Json::as_str)));
        self.report(place, demander, must_be(Constraint::Enum(choices.clone()))).fix = fix;
    }

    /// A CRD can require a key of a map, or a field that it keeps without declaring.
    fn check_undeclared_requirements(&mut self, place: &Place<'v>, json: &Json) {
        let node = place.node;
        if node.semantics != Semantics::Custom || node.depth != Depth::Everything || !json.is_object() {
            return;
        }
        for name in node.schema.required.iter().filter(|name| node.field(name).is_none() && json.get(name).is_none()) {
            let field =
                Place { node, origin: place.origin.then(Step::Field(name.as_str())), content: Content::Missing };
            self.report(
                &field,
                Demander::Source("required"),
                Message::Missing { is_written_empty: false, choices: Vec::new() },
            );
        }
    }

    fn check_source_constraint(&mut self, place: &Place, constraint: &Constraint, json: &Json, value: &Value) {
        let broken = match constraint {
            // Times and durations are compared as they are written.
            Constraint::ListType(keys) => {
                return self.check_repeats(place, Demander::Source(constraint.id()), &Value::of(json), keys);
            }
            Constraint::Union(members) => {
                let set: Vec<String> =
                    members.iter().filter(|name| value.at(name).is_set() == Ok(true)).cloned().collect();
                (set.len() > 1).then_some(Requirement::Constraint(Constraint::Union(set)))
            }
            _ => Tester::of_source(self.schema, place.node)
                .broken(constraint, &self.without_dropped_fields(place.node, json)),
        };
        if let Some(requirement) = broken {
            self.report(place, Demander::Source(constraint.id()), Message::MustBe(requirement));
        }
    }

    /// The object without its status, where the server has thrown that away.
    fn without_dropped_fields<'j>(&self, node: &Node, json: &'j Json) -> Cow<'j, Json> {
        let is_dropped = |name: &String| node.field(name).is_some_and(|id| self.schema.node(id).is_dropped);
        match json.as_object().filter(|fields| fields.keys().any(is_dropped)) {
            Some(fields) => Cow::Owned(
                fields.iter().filter(|(name, _)| !is_dropped(name)).map(|(name, json)| (name, json.clone())).collect(),
            ),
            None => Cow::Borrowed(json),
        }
    }

    fn check_repeats<'l>(&mut self, place: &Place, demander: Demander, list: &Value<'l>, keys: &[String]) {
        // An item that the server may discard, as it does an image volume while its gate is off, repeats nothing.
        let (schema, written) = (self.schema, list.items().unwrap_or_default());
        let items = match schema.graph.discardable_items(place.node) {
            Some((node, guard)) => {
                let counted = |item: &Value<'l>| {
                    if is_checked(schema, node, guard, item) { item.clone() } else { Value::Unknown }
                };
                written.iter().map(counted).collect()
            }
            None => Cow::Borrowed(written),
        };
        for (path, first) in repeats(&items, keys) {
            let message = Message::Repeats { keys: keys.to_vec(), first };
            self.report(place, demander, message).path.0.extend(path);
        }
    }

    fn check_keywords(&mut self, place: &Place, route: &Route, keywords: &Keywords, json: &Json, value: &Value) {
        let demander = Demander::Overlay(route);
        if keywords.is_forbidden() && value.is_set() != Ok(true) {
            return;
        }
        let tester =
            Tester::of_overlay(self.schema, route.layer, place.node.schema.encoding == Some(Encoding::Quantity));
        let on_the_value =
            keywords.constraints.iter().filter(|constraint| !matches!(constraint, Constraint::Unique(_)));
        if let Some(requirement) = tester.first_broken(on_the_value, keywords, json) {
            self.report(place, demander, Message::MustBe(requirement)).is_about_key = keywords.is_forbidden();
        }
        for constraint in &keywords.constraints {
            if let Constraint::Unique(keys) = constraint {
                self.check_repeats(place, demander, value, keys);
            }
        }
        if let Some((keywords, entries)) = keywords.keys.as_deref().zip(json.as_object()) {
            let tester = Tester::of_overlay(self.schema, route.layer, false);
            for key in entries.keys() {
                let Some(requirement) =
                    tester.first_broken(keywords.constraints_and_enum(), keywords, &key.as_str().into())
                else {
                    continue;
                };
                let error = self.report(place, demander, Message::KeyMustBe(requirement));
                error.path.0.push(Step::Key(key.clone()));
                error.is_about_key = true;
            }
        }
        if let Some((patch, written)) = keywords.patch.as_ref().and_then(|patch| Some((patch, self.written_at(place)?)))
        {
            for (path, message) in patch.errors(written).into_iter().filter(|_| !unknown::is_anywhere_in(written)) {
                self.report(place, demander, message.into()).path.0.extend(path);
            }
        }
    }
}

fn must_be(constraint: Constraint) -> Message {
    Message::MustBe(Requirement::Constraint(constraint))
}
