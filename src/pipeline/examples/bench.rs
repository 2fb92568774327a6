//! A model made ready for examples: each item's go into its sample, and are put to the schema and to `check`.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::placing::Spot;
use super::trial::{Example, Expected, Trial, Unplaced};
use crate::emit::check::Validator;
use crate::example::derived;
use crate::graph::node::{Depth, Graph, NodeId};
use crate::lower::{Environment, SpotChecks};
use crate::model::constraint::Constraint;
use crate::model::release::Minor;
use crate::overlay::Overlays;
use crate::overlay::item::{Effect, Item, Route, RouteId, Setting};
use crate::validate::{Diagnostic, Earlier, KindSchema, Method, Request, Standing};

pub(super) struct Bench<'a> {
    pub overlays: &'a Overlays,
    pub graph: &'a Graph<'a>,
    pub release: Minor,
    /// By `apiVersion` and `kind`.
    pub kinds: HashMap<(String, String), (NodeId, Validator)>,
}

/// An object that is ready for one item's examples.
struct Stage<'a> {
    object: Value,
    spot: Spot,
    route: &'a Route,
    root: NodeId,
    validator: &'a Validator,
}

impl Stage<'_> {
    /// A rule's example is merged into its target, and a field's takes the field's place.
    fn changed_by(&self, change: &Value) -> Value {
        let mut object = self.object.clone();
        match self.route.rule() {
            Some(_) => self.spot.merge_into(&mut object, change),
            None => *self.spot.reach(&mut object) = change.clone(),
        }
        object
    }
}

pub(super) fn kind_of(sample: &Value) -> Option<(String, String)> {
    Some((sample["apiVersion"].as_str()?.to_owned(), sample["kind"].as_str()?.to_owned()))
}

/// That of the item's own entry. A set without a sample borrows that of the entry that uses it.
pub(super) fn setting<'a>(overlays: &'a Overlays, item: &'a Item, route: RouteId) -> &'a Setting {
    match overlays.routes[route].application().map(|application| &overlays.routes[application.anchor].effect) {
        Some(Effect::Anchor(users)) if item.setting.sample.is_none() => users,
        _ => &item.setting,
    }
}

impl Bench<'_> {
    /// `ids` are the item's routes. The first that can be placed is used, preferably one of this release.
    pub(super) fn trial(&self, item: &Item, ids: &[RouteId]) -> Trial {
        let applies = |id: RouteId| self.overlays.routes[id].reach.range.contains(self.release);
        let mut ids = ids.to_vec();
        ids.sort_by_key(|id| !applies(*id));
        let (id, stage) = match self.stage(item, ids[0]) {
            Ok(stage) => (ids[0], Ok(stage)),
            Err(reason) => {
                let other = ids[1..].iter().find_map(|id| Some((*id, Ok(self.stage(item, *id).ok()?))));
                other.unwrap_or((ids[0], Err(reason)))
            }
        };
        Trial {
            id: self.overlays.routes[id].id(),
            layer: self.overlays.routes[id].layer,
            location: item.location.clone(),
            has_typed_examples: item.has_typed_examples(),
            applies: applies(id),
            examples: stage.and_then(|stage| self.examples(item, &stage, applies(id))),
        }
    }

    fn stage(&self, item: &Item, id: RouteId) -> Result<Stage<'_>, Unplaced> {
        let (route, setting) = (&self.overlays.routes[id], setting(self.overlays, item, id));
        let sample = setting.sample.as_ref().ok_or("the entry has no `sample`")?;
        let name = kind_of(sample).ok_or("the sample needs an `apiVersion` and a `kind`")?;
        let no_kind = || Unplaced::lacking(route.layer, format!("the sample's kind, {} {}", name.0, name.1));
        let (root, validator) = self.kinds.get(&name).ok_or_else(no_kind)?;
        let (node, root) = (*root, Spot::root(self.graph, *root));
        let stage_at = |start: &Spot| {
            let (object, spot) = self.prepare(item, id, start, sample.clone())?;
            Ok(Stage { object, spot, route, root: node, validator })
        };
        if let Some(at) = &setting.at {
            let no_path = || Unplaced::lacking(route.layer, "the path in `at`");
            return stage_at(&root.follow(self.graph, at, sample).ok_or_else(no_path)?);
        }
        let mut first_reason = None;
        for start in root.ends_of(self.graph, self.anchor_of(id), sample) {
            match stage_at(&start) {
                Ok(stage) => return Ok(stage),
                Err(reason) => drop(first_reason.get_or_insert(reason)),
            }
        }
        Err(first_reason.unwrap_or("the entry does not apply anywhere in the sample's kind".into()))
    }

    /// The route to the target of the entry that holds the item, or that uses its set.
    fn anchor_of(&self, id: RouteId) -> &Route {
        let routes = &self.overlays.routes;
        &routes[routes[id].application().map_or(id, |application| application.anchor)]
    }

    /// Merges each `with` into the sample, and finds the item's place in it, starting from the entry's target.
    fn prepare(&self, item: &Item, id: RouteId, start: &Spot, mut object: Value) -> Result<(Value, Spot), Unplaced> {
        let (route, setting) = (&self.overlays.routes[id], setting(self.overlays, item, id));
        let is_own_setting = std::ptr::eq(setting, &*item.setting);
        if let Some(with) = setting.with.as_ref().filter(|_| !is_own_setting) {
            start.merge_into(&mut object, with);
        }
        // A set's own `at` leads to the set's target, and the entry's to the entry's.
        let to_target = match is_own_setting && setting.at.is_some() {
            true => &[],
            false => &route.path[self.anchor_of(id).path.len()..route.path.len() - item.path.len()],
        };
        let no_field = || Unplaced::lacking(route.layer, "the field");
        let target = start.follow(self.graph, to_target, &object).ok_or_else(no_field)?;
        if self.graph[target.node].is_struct() && target.get(&object).is_none_or(Value::is_null) {
            *target.reach(&mut object) = json!({});
        }
        for with in [&item.setting.with, &item.with].into_iter().flatten() {
            target.merge_into(&mut object, with);
        }
        let spot = target.follow(self.graph, &item.path, &object).ok_or_else(no_field)?;
        if self.graph[spot.node].arrivals.contains(&id) {
            Ok((object, spot))
        } else if self.graph[spot.node].is_dropped || self.graph[target.node].depth < Depth::Everything {
            Err(Unplaced::Retired("checks at that place".into()))
        } else {
            Err("the entry does not apply at that place of the sample".into())
        }
    }

    fn examples(&self, item: &Item, stage: &Stage, applies: bool) -> Result<Vec<Example>, Unplaced> {
        let is_warning = stage.route.rule().is_some_and(|rule| rule.is_warning);
        let is_for_check_alone = is_warning || item.from.is_some() || item.is_only_for_updates();
        let typed = |(change, expected)| match expected {
            _ if is_for_check_alone => self.for_check_alone(item, stage, change, expected),
            Expected::Invalid => self.typed_reject(stage, change),
            _ => self.example(stage, change, expected),
        };
        let accepted = item.accept.iter().map(|change| (change, Expected::Valid));
        let rejected = item.reject.iter().map(|change| (change, Expected::Invalid));
        let mut examples: Vec<Example> = accepted.chain(rejected).map(typed).collect();
        let Some(keywords) = stage.route.keywords().filter(|keywords| keywords.tightens()) else {
            return if examples.is_empty() { Err("the rule has no examples".into()) } else { Ok(examples) };
        };
        let present = stage.spot.get(&stage.object);
        let values =
            derived::for_field(self.overlays, stage.route.layer, keywords, &self.graph[stage.spot.node], present);
        let mut derived: Vec<Example> =
            values.refused.iter().map(|value| self.example(stage, value, Expected::Invalid)).collect();
        if item.accept.is_empty() && applies {
            derived.extend(values.passing.iter().chain(present).map(|value| self.derived_pass(stage, value)));
        }
        examples.extend(derived.into_iter().map(|example| Example { is_derived: true, ..example }));
        match stage.validator.first_error(&stage.object) {
            Some(error) if applies && !examples.iter().any(Example::is_for_acceptance) => {
                Err(Unplaced::Fault(format!("no example is valid; the sample is refused at {error}")))
            }
            _ => Ok(examples),
        }
    }

    fn example(&self, stage: &Stage, change: &Value, expected: Expected) -> Example {
        let (object, schema) = (stage.changed_by(change), self.schema(stage));
        Example {
            schema_error: stage.validator.first_error(&object),
            errors: schema.validate(&object).into_iter().filter(Diagnostic::is_error).collect(),
            object,
            earlier: None,
            is_for_warning: false,
            change: change.clone(),
            expected,
            is_derived: false,
            is_expressible: true,
            is_checkable: true,
            tests_its_rule: true,
        }
    }

    fn schema(&self, stage: &Stage) -> KindSchema<'_> {
        KindSchema { graph: self.graph, root: stage.root, overlays: self.overlays }
    }

    /// An example of an update or of a warning, of which a schema knows nothing.
    fn for_check_alone(&self, item: &Item, stage: &Stage, change: &Value, expected: Expected) -> Example {
        let (example, id) = (self.example(stage, change, expected), stage.route.id());
        let is_for_warning = stage.route.rule().is_some_and(|rule| rule.is_warning);
        let unchanged = || item.is_only_for_updates().then(|| stage.object.clone());
        let earlier = item.from.as_ref().map(|from| stage.changed_by(from)).or_else(unchanged);
        let request = earlier.as_ref().map_or(Request::CREATE, |object| Request {
            method: Some(Method::Server),
            earlier: Some(Earlier { object, standing: Standing::Stored }),
            ..Request::default()
        });
        let mut errors = self.schema(stage).validate_request(&example.object, request, self.release);
        errors.retain(|found| found.is_error() || is_for_warning && found.rule == id);
        // What only lets an update pass is tested by any error.
        let only_relaxes = stage.route.keywords().is_some_and(|keywords| !keywords.can_be_immutable());
        let tests_its_rule = match is_for_warning {
            true => errors.iter().all(|found| !found.is_error()),
            false => only_relaxes || errors.iter().any(|error| error.rule == id),
        };
        Example {
            errors,
            earlier,
            is_for_warning,
            tests_its_rule,
            schema_error: None,
            is_expressible: false,
            ..example
        }
    }

    fn typed_reject(&self, stage: &Stage, change: &Value) -> Example {
        let (mut example, route, node) = (self.example(stage, change, Expected::Invalid), stage.route, stage.spot.node);
        if let Some(rule) = route.rule() {
            // A built-in rule that compiles whole is marked for what the server checks besides, and no example shows.
            let environment = Environment::of_route(self.graph, self.overlays, node, route, SpotChecks::Default);
            let compiled = environment.compile(rule.expression.tree_or_unknown());
            example.is_expressible =
                rule.inexpressible.is_none() || route.layer.is_builtin() && compiled.shortfall.is_none();
            let value = stage.spot.get(&example.object).filter(|value| !value.is_null());
            example.is_checkable = !rule.expression.is_unknown();
            example.tests_its_rule = match example.is_expressible {
                true => value.is_none_or(|value| !compiled.valid.holds(value)),
                false => example.errors.iter().any(|error| error.rule == route.id()),
            };
        } else if let Some(keywords) = route.keywords() {
            let compares_keys = |one: &Constraint| matches!(one, Constraint::Unique(keys) if !keys.is_empty());
            example.is_expressible = !keywords.constraints.iter().any(compares_keys);
        }
        example
    }

    /// A value that the item passes may break another. If the validator finds that it breaks none, the schema must pass it.
    fn derived_pass(&self, stage: &Stage, value: &Value) -> Example {
        let example = self.example(stage, value, Expected::Undecided);
        let is_sure = example.errors.is_empty() && stage.validator.first_error(&stage.object).is_none();
        if is_sure { Example { expected: Expected::Valid, ..example } } else { example }
    }
}
