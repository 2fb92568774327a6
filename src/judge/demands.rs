//! All that is demanded of one value that is set: by its enum, by the source, and by the overlays.

use serde_json::Value as Json;

use super::bounds::{is_same, one_of};
use super::fault::Step;
use super::keywords::choice_breach;
use super::limits::{Limits, format_breach};
use super::patches::Patches;
use super::reader::Reader;
use super::repeats::repeats;
use super::rules::Subject;
use super::trail::Trail;
use crate::cel::value::Value;
use crate::graph::node::{Depth, Need, Node};
use crate::model::Semantics;
use crate::model::schema::{Encoding, Schema};
use crate::overlay::item::Route;
use crate::overlay::syntax::Keywords;
use crate::suggest::hint;

pub(super) struct Demands<'d, 'v> {
    pub trail: &'d mut Trail<'v>,
    pub reader: Reader<'v>,
    pub patches: &'d Patches,
    pub node: &'v Node<'v>,
    pub subject: Subject<'d, 'v>,
}

impl Demands<'_, '_> {
    /// `extra` is what a CRD says of this field of ObjectMeta. A waived object is excused from the built-in one-of lists.
    pub(super) fn check(mut self, extra: Option<&Schema>, is_waived: bool) {
        let (node, earlier) = (self.node, self.trail.faults.len());
        self.check_choices(extra);
        if node.depth == Depth::Everything {
            [Some(node.schema), node.beside_reference(), extra]
                .into_iter()
                .flatten()
                .for_each(|one| self.check_source(one));
            self.check_unions();
        }
        // Such a place takes a list or a boolean too, and the struct's rules say nothing of those.
        let is_beside_its_struct = node.is_go() && node.is_struct() && !self.subject.json.is_object();
        for route in &node.in_force {
            match (route.keywords(), route.rule()) {
                (Some(keywords), _) => self.check_keywords(route, keywords),
                _ if is_beside_its_struct => {}
                (_, Some(rule)) if is_waived && rule.is_choice && route.layer.is_builtin() => {}
                (_, Some(rule)) => self.subject.run_rule(self.trail, self.reader, route, rule),
                _ => {}
            }
        }
        if node.depth == Depth::Everything && node.is_list() {
            self.check_list_type(self.trail.faults.len() > earlier);
        }
    }

    fn check_choices(&mut self, extra: Option<&Schema>) {
        let json = self.subject.json;
        let of_extra = extra.map(|extra| &extra.enum_values).filter(|choices| !choices.is_empty());
        let lacks_it = |choices: &&Vec<Json>| !choices.iter().any(|choice| is_same(choice, json));
        let Some(choices) = self.node.choices.iter().chain(of_extra).find(lacks_it) else { return };
        let hint = json
            .as_str()
            .filter(|text| text.len() < 100 && choices.len() > 1)
            .map(|text| hint(text, choices.iter().filter_map(Json::as_str)));
        let message = format!("must be {}{}", one_of(choices), hint.unwrap_or_default());
        let refuses = |route: &&&Route| {
            let listed = route.keywords().and_then(Keywords::closed_choices);
            listed.is_some_and(|listed| !listed.iter().any(|(choice, _)| is_same(choice, json)))
        };
        match self.node.in_force.iter().rev().find(refuses) {
            Some(route) => self.trail.breach(route, message),
            None => self.trail.source_breach("enum", message),
        };
    }

    fn check_source(&mut self, schema: &Schema) {
        let (node, json) = (self.node, self.subject.json);
        if !schema.limits.is_empty() {
            let (limits, kept) =
                (Limits { knows_fields: node.semantics == Semantics::Custom }, self.without_dropped_fields());
            for keyword in schema.limits.keys() {
                if let Some(demand) = limits.breach(keyword, &schema.limits, kept.as_ref().unwrap_or(json)) {
                    self.trail.source_breach(keyword, format!("must be {demand}"));
                }
            }
        }
        let format = schema.format.as_deref().zip(json.as_str()).filter(|_| !node.is_go());
        if let Some(demand) = format.and_then(|(name, text)| format_breach(name, text)) {
            self.trail.source_breach("format", format!("must be {demand}"));
        }
        for numbered in schema.validations.iter().enumerate() {
            self.subject.run_validation(self.trail, self.reader, numbered);
        }
    }

    /// The object without its status, where the server has thrown that away.
    fn without_dropped_fields(&self) -> Option<Json> {
        let is_dropped = |name: &String| self.node.field(name).is_some_and(|id| self.reader.graph[id].is_dropped);
        let fields = self.subject.json.as_object().filter(|fields| fields.keys().any(is_dropped))?;
        Some(fields.iter().filter(|(name, _)| !is_dropped(name)).map(|(name, json)| (name, json.clone())).collect())
    }

    fn check_unions(&mut self) {
        let unions = self.node.schema.extensions.get("x-kubernetes-unions").filter(|_| self.node.is_go());
        for union in unions.and_then(Json::as_array).into_iter().flatten() {
            let members = union["fields-to-discriminateBy"].as_object().into_iter().flat_map(|members| members.keys());
            let set: Vec<&str> =
                members.map(String::as_str).filter(|name| self.subject.value.at(name).is_set() == Ok(true)).collect();
            if set.len() > 1 {
                self.trail.source_breach("union", format!("must have at most one of {}", set.join(", ")));
            }
        }
    }

    /// A create holds only a custom resource to its list types, but server-side apply holds every kind to them.
    fn check_list_type(&mut self, has_other_fault: bool) {
        let (Ok(items @ [_, _, ..]), Some(keys)) = (self.subject.value.items(), self.node.list_keys()) else { return };
        // Times and durations are compared as they are written.
        let written: Vec<Value>;
        let items = match self.subject.json.as_array().filter(|_| !self.node.is_go()) {
            Some(stored) => {
                written = stored.iter().map(Value::of).collect();
                &written
            }
            None if has_other_fault => return,
            None => items,
        };
        for repeat in repeats(items, keys) {
            let fault = match self.node.is_go() {
                true => self
                    .trail
                    .warning("apply/repeated-key", format!("{}, which server-side apply refuses", repeat.message)),
                false => self
                    .trail
                    .source_breach(if keys.is_empty() { "list-type" } else { "list-map-keys" }, repeat.message),
            };
            fault.path.extend(repeat.path);
        }
    }

    fn check_keywords(&mut self, route: &Route, keywords: &Keywords) {
        let Subject { json, value, .. } = self.subject;
        let stated_or = |own: String| keywords.message.as_ref().map_or(own, |message| format!("must be {message}"));
        if keywords.forbidden && value.is_set() == Ok(true) {
            self.trail.breach(route, stated_or("must be left out here".to_owned())).is_about_key = true;
            return;
        }
        // Keywords are about text, even where rules see a time.
        let plain = if json.is_string() { &Value::of(json) } else { value };
        let is_quantity = self.node.schema.encoding == Some(Encoding::Quantity);
        if let Some(demand) = self.reader.with_tester(is_quantity, |tester| tester.breach(keywords, route.layer, plain))
        {
            self.trail.breach(route, format!("must be {demand}"));
        }
        if let Some(unique) = &keywords.unique {
            for repeat in repeats(value.items().unwrap_or_default(), &unique.0) {
                self.trail.breach(route, repeat.message).path.extend(repeat.path);
            }
        }
        if let Some((keys, entries)) = keywords.keys.as_deref().zip(json.as_object()) {
            entries.keys().for_each(|key| self.check_key(route, keys, key));
        }
        if let Some((patch, written)) =
            keywords.patch.as_deref().and_then(|patch| Some((patch, self.trail.as_written()?)))
        {
            for (path, message) in self.patches.breaches(patch, written) {
                self.trail.breach(route, message).path.extend(path);
            }
        }
    }

    fn check_key(&mut self, route: &Route, keywords: &Keywords, key: &str) {
        let value = key.into();
        let breach = self.reader.with_tester(false, |tester| tester.breach(keywords, route.layer, &value));
        if let Some(demand) = breach.or_else(|| choice_breach(keywords, &value)) {
            let fault = self.trail.breach(route, format!("the key must be {demand}"));
            fault.path.push(Step::Key(key.to_owned()));
            fault.is_about_key = true;
        }
    }
}

/// The fault of a field that is needed and missing, at the present place.
pub(super) fn report_missing(trail: &mut Trail, field: &Node) {
    let says =
        |wanted: fn(&Keywords) -> bool| field.in_force.iter().rev().find(|route| route.keywords().is_some_and(wanted));
    let route = says(|keywords| keywords.required == Some(true)).or(says(|keywords| keywords.choices.is_some()));
    let state = if trail.as_written().is_some_and(|json| !json.is_null()) { "may not be empty" } else { "is missing" };
    let message = match field.choices.as_ref().filter(|choices| !choices.is_empty()) {
        Some(choices) => format!("{state}; it must be {}", one_of(choices)),
        None => state.to_owned(),
    };
    match route.filter(|_| field.need == Need::Set) {
        Some(route) => trail.breach(route, message),
        None => trail.source_breach("required", message),
    };
}
