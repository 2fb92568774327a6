//! Finds overlay entries that match nothing, and keywords that do not fit their fields.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::file::syntax::Keywords;
use super::item::{Effect, Location, Route, RouteId, in_order};
use super::loaded::Overlays;
use super::scope::layer::Layer;
use super::scope::target::{Aim, Step, path_text};
use crate::cel::{Expression, RULE_VARIABLES, Scope, Typed};
use crate::error::Error;
use crate::model::constraint::Constraint;
use crate::model::schema::Schema;
use crate::model::types::Types;
use crate::model::{Model, history};
use crate::suggest::hint;

/// The best that each route has done in any model so far. One match anywhere is enough.
#[derive(Default)]
pub(crate) struct Lint {
    outcomes: HashMap<RouteId, Outcome>,
    /// For each rule that reached a place, the fields that it names and no such place has, with hints.
    unknown_fields: HashMap<RouteId, BTreeMap<String, String>>,
    names: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    NoField(String),
    WrongType(String),
    Fits,
}

impl Lint {
    pub(crate) fn visit(&mut self, overlays: &Overlays, model: &Model, is_wanted: impl Fn(&Route) -> bool) {
        let types = model.types.iter().map(|(name, found)| (name, found, overlays.routes_from_type(name)));
        let kinds = model
            .kinds
            .iter()
            .map(|kind| (&kind.name.kind, &model.types[&kind.type_name], overlays.routes_from_kind(kind)));
        for (name, found, ids) in types.chain(kinds) {
            self.names.push(name.clone());
            for id in ids.into_iter().filter(|id| is_wanted(&overlays.routes[*id])) {
                let outcome = self.follow(id, &overlays.routes[id], model, &found.schema, name);
                if self.outcomes.get(&id).is_none_or(|best| *best < outcome) {
                    self.outcomes.insert(id, outcome);
                }
            }
        }
    }

    fn follow(&mut self, id: RouteId, route: &Route, model: &Model, start: &Schema, name: &str) -> Outcome {
        let mut schema = model.body(start);
        for (taken, step) in route.path.iter().enumerate() {
            let owner = || {
                if taken == 0 { name.to_owned() } else { format!("`{}` of {name}", path_text(&route.path[..taken])) }
            };
            schema = model.body(match step {
                Step::Field(field) => match schema.properties.get(field) {
                    Some(next) => next,
                    None => {
                        return Outcome::NoField(format!(
                            "{} has no field `{field}`{}",
                            owner(),
                            field_hint(field, schema)
                        ));
                    }
                },
                Step::Element => match schema.element() {
                    Some(next) => next,
                    None => return Outcome::NoField(format!("{} is not a list or a map", owner())),
                },
            });
        }
        if let Some(rule) = route.rule() {
            let subject = Modelled { model, schema };
            let selections = Scope(RULE_VARIABLES.map(|name| (name, Some(subject))).into())
                .selections(rule.expression.tree_or_unknown());
            let read = selections.into_iter().map(|(owner, name)| (owner, name.unescaped()));
            let pointed_at = rule.field.iter().filter_map(|path| path.split(['.', '[']).next());
            let unknown: BTreeMap<String, String> = read
                .chain(pointed_at.map(|field| (subject, field.into())))
                .filter(|(owner, field)| owner.field(field).is_none() && !owner.schema.properties.is_empty())
                .map(|(owner, field)| (field.to_string(), field_hint(&field, owner.schema)))
                .collect();
            self.unknown_fields
                .entry(id)
                .and_modify(|known| known.retain(|field, _| unknown.contains_key(field)))
                .or_insert(unknown);
        }
        route
            .keywords()
            .and_then(|keywords| type_mismatch(keywords, schema, model))
            .map_or(Outcome::Fits, Outcome::WrongType)
    }

    pub(crate) fn findings(&self, overlays: &Overlays, is_wanted: impl Fn(&Route) -> bool) -> Vec<Error> {
        let mut errors: Vec<(&Location, String)> = Vec::new();
        // An item of a set, or of an entry with several targets, need only fit one of its places.
        let mut by_item: HashMap<_, Vec<RouteId>> = HashMap::new();
        for (id, route) in
            overlays.routes.iter().enumerate().filter(|(_, route)| is_wanted(route) && can_be_checked(route))
        {
            match (&route.effect, self.outcomes.get(&id)) {
                (Effect::Apply(application), _) => by_item.entry(Arc::as_ptr(&application.item)).or_default().push(id),
                (_, Some(Outcome::NoField(cause))) => errors.push((&route.location, cause.clone())),
                (_, None) if !matches!(route.target.aim, Aim::Class(_)) => {
                    errors.push((&route.location, self.no_target(route)))
                }
                _ => {}
            }
        }
        for ids in by_item.into_values() {
            let location = &overlays.routes[ids[0]].location;
            let anchor_fits = |id: &&RouteId| {
                overlays.routes[**id]
                    .application()
                    .is_some_and(|application| self.outcomes.get(&application.anchor) == Some(&Outcome::Fits))
            };
            if let Some(Outcome::NoField(cause) | Outcome::WrongType(cause)) =
                ids.iter().filter(anchor_fits).filter_map(|id| self.outcomes.get(id)).max()
            {
                errors.push((location, cause.clone()));
            }
            let reached: Vec<_> = ids.iter().filter_map(|id| self.unknown_fields.get(id)).collect();
            let unknown = reached.first().into_iter().copied().flatten();
            let everywhere = unknown.filter(|(field, _)| reached.iter().all(|others| others.contains_key(*field)));
            errors
                .extend(everywhere.map(|(field, hint)| (location, format!("there is no field `{field}` here{hint}"))));
        }
        errors.extend(repeated_ids(overlays));
        errors.extend(parts_without_a_whole(overlays, is_wanted));
        in_order(errors)
    }

    fn no_target(&self, route: &Route) -> String {
        let text = route.target.text.as_str();
        let (what, hint) = match route.target.aim {
            Aim::Type(_) => {
                let segments = text.split('.').count();
                let ending =
                    |name: &'_ String| name.rmatch_indices('.').nth(segments - 1).map_or(0, |(dot, _)| dot + 1);
                ("type", hint(text, self.names.iter().map(|name| &name[ending(name)..])))
            }
            _ => (
                "kind",
                hint(
                    route.target.name(),
                    self.names.iter().map(String::as_str).filter(|name| *name != route.target.name()),
                ),
            ),
        };
        format!("no {what} matches `{text}` in these sources or in a built-in release{hint}")
    }
}

/// The binary knows nothing of an entry's types if all its releases are unknown.
fn can_be_checked(route: &Route) -> bool {
    history::known_releases().any(|release| route.reach.range.spans(release))
}

fn repeated_ids(overlays: &Overlays) -> Vec<(&Location, String)> {
    let mut seen: HashMap<String, Vec<&Route>> = HashMap::new();
    let mut errors = Vec::new();
    for route in overlays.routes.iter().filter(|route| route.layer == Layer::User && route.rule().is_some()) {
        let earlier = seen.entry(route.id()).or_default();
        let item = |route: &Route| route.application().map(|application| Arc::as_ptr(&application.item));
        if let Some(first) =
            earlier.iter().find(|first| item(first) != item(route) && first.reach.range.overlaps(&route.reach.range))
        {
            let Location { file, line } = &first.location;
            errors.push((&route.location, format!("the id `{}` is already used in {file}, line {line}", route.id())));
        }
        earlier.push(route);
    }
    errors
}

fn parts_without_a_whole(overlays: &Overlays, is_wanted: impl Fn(&Route) -> bool) -> Vec<(&Location, String)> {
    let ids: HashSet<String> = overlays.routes.iter().filter(|route| route.rule().is_some()).map(Route::id).collect();
    let mut errors = Vec::new();
    for route in overlays.routes.iter().filter(|route| is_wanted(route)) {
        if let Some(whole) = route.part_of().filter(|whole| !ids.contains(*whole)) {
            let hint = hint(whole, ids.iter().map(String::as_str));
            errors.push((&route.location, format!("`partOf` names `{whole}`, which is no rule's id{hint}")));
        }
    }
    errors
}

/// What these layers say that would check nothing: CEL with a variable or a function that nothing defines, and keywords
/// that a map's keys cannot have.
pub(crate) fn without_effect(overlays: &Overlays, is_wanted: impl Fn(Layer) -> bool) -> Vec<Error> {
    let mut expressions: Vec<(&Location, &Expression)> = Vec::new();
    for route in overlays.routes.iter().filter(|route| is_wanted(route.layer)) {
        // A policy has other names, and its own were checked as it was read.
        let of_rule = route.rule().filter(|rule| rule.admission.is_none()).map(|rule| &rule.expression);
        let of_field = route.keywords().into_iter().flat_map(Keywords::conditions);
        expressions.extend(of_rule.into_iter().chain(of_field).map(|expression| (&route.location, expression)));
    }
    for (_, format) in overlays.formats().into_iter().filter(|(_, format)| is_wanted(format.layer)) {
        expressions.extend(format.rule.as_ref().map(|rule| (&format.location, rule)));
    }
    let mut errors = Vec::new();
    for (location, expression) in expressions {
        let undefined = expression.tree_or_unknown().undefined_names(&RULE_VARIABLES);
        errors.extend(undefined.iter().map(|name| (location, name.to_string())));
    }
    for route in overlays.routes.iter().filter(|route| is_wanted(route.layer)) {
        let keys = route.keywords().and_then(|keywords| keywords.keys.as_deref());
        if keys.is_some_and(|keys| !keys.uses.0.is_empty() || keys.patch.is_some()) {
            errors.push((&route.location, "`keys` takes no `use` or `patch`, but it takes a `format`".to_owned()));
        }
    }
    in_order(errors)
}

fn field_hint(field: &str, schema: &Schema) -> String {
    hint(field, schema.properties.keys().map(String::as_str))
}

fn type_mismatch<'k>(keywords: &'k Keywords, schema: &Schema, model: &Model) -> Option<String> {
    let about = |constraint: &'k Constraint| match constraint {
        Constraint::Limit(limit, _) => (limit.keyword(), limit.about()),
        Constraint::NamedFormat(_) => ("format", Types::STRING | Types::NUMBER),
        Constraint::Unique(_) => ("unique", Types::ARRAY),
        Constraint::Forbidden => ("forbidden", Types::ANY),
        pattern => (pattern.to_keyword().0, Types::STRING),
    };
    let mut wanted =
        keywords.constraints.iter().map(about).chain(keywords.keys.as_ref().map(|_| ("keys", Types::OBJECT)));
    let types = keywords.types.0.iter().filter_map(|name| Types::named(name)).fold(schema.types, |all, one| all | one);
    let actual = || types.names().join(" or ");
    if let Some((keyword, _)) = wanted.find(|(_, fits)| !fits.overlaps(types)) {
        let element = schema.element().map(|_| "; to reach its elements, end the path with `[]`");
        return Some(format!("`{keyword}` does not fit a field of type {}{}", actual(), element.unwrap_or_default()));
    }
    let choices = keywords.closed_choices().into_iter().flatten().map(|(value, _)| ("enum", value));
    let added = keywords.enum_also.iter().map(|value| ("enumAlso", value));
    let mut values = choices.chain(added).chain(keywords.default.as_deref().map(|value| ("default", value)));
    if let Some((keyword, value)) = values.find(|(_, value)| !types.contains(Types::of(value))) {
        return Some(format!("the `{keyword}` value {value} does not fit a field of type {}", actual()));
    }
    let item = model.body(schema.items.as_deref()?);
    let mut keys =
        keywords.constraints.iter().flat_map(|one| if let Constraint::Unique(keys) = one { &keys[..] } else { &[] });
    let key = keys.find(|key| !item.properties.contains_key(key.split('.').next().unwrap_or_default()))?;
    Some(format!("the items have no field `{key}`{}", field_hint(key, item)))
}

/// A schema with its references followed. A misspelt field in a rule would otherwise read as "never set".
#[derive(Clone, Copy)]
struct Modelled<'a> {
    model: &'a Model,
    schema: &'a Schema,
}

impl<'a> Modelled<'a> {
    fn at(self, schema: Option<&'a Schema>) -> Option<Self> {
        Some(Self { schema: self.model.body(schema?), ..self })
    }
}

impl Typed for Modelled<'_> {
    fn field(self, name: &str) -> Option<Self> {
        self.at(self.schema.properties.get(name)).or(self.map_value())
    }

    fn item(self) -> Option<Self> {
        self.at(self.schema.items.as_deref())
    }

    fn map_value(self) -> Option<Self> {
        self.at(self.schema.values.as_deref())
    }
}
