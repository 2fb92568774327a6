//! Grows an object until it has a value at a given place, from parts of other valid objects.

use serde_json::{Value, json};

use super::Mutator;
use crate::json::{child, children, replaced};
use crate::schema::{Kind, Place, Schema, Step};

/// One value inside an object, with its schema.
#[derive(Clone)]
pub(crate) struct Site<'s> {
    /// A JSON pointer.
    pub pointer: String,
    pub schema: Schema<'s>,
    /// The last field on the way here, and the struct that has it.
    pub(super) field: &'s str,
    owner: Schema<'s>,
    /// Whether this is an item or a map value of that field, and not the field itself.
    is_item: bool,
}

impl<'s> Site<'s> {
    pub(crate) fn root(kind: Kind<'s>) -> Self {
        Self { pointer: String::new(), schema: kind.schema, field: "", owner: kind.schema, is_item: false }
    }

    fn field(&self, name: &str) -> Option<Self> {
        let (field, schema) = self.schema.field(name)?;
        Some(Self { pointer: child(&self.pointer, field), schema, field, owner: self.schema, is_item: false })
    }

    fn item(&self, key: &str) -> Self {
        Self { pointer: child(&self.pointer, key), schema: self.schema.item(), is_item: true, ..*self }
    }

    /// Follows a field path that the server has printed, as far as the object goes. A missing field is made null.
    pub(crate) fn follow(mut self, object: &mut Value, path: &str) -> Self {
        for key in path.split(['.', '[', ']']).filter(|key| !key.is_empty()) {
            match (object.pointer_mut(&self.pointer), self.field(key)) {
                (Some(Value::Object(members)), Some(field)) => {
                    members.entry(key).or_insert(Value::Null);
                    self = field;
                }
                (Some(here), None) if self.schema.is_collection() && here.pointer(&child("", key)).is_some() => {
                    self = self.item(key);
                }
                _ => break,
            }
        }
        self
    }

    /// A copy of the object with another value here.
    pub(crate) fn with(&self, object: &Value, value: Value) -> Value {
        replaced(object, &self.pointer, value)
    }
}

impl Mutator<'_> {
    /// An object with a value at this place, and the sites from its root down to that value. It may be invalid.
    pub(crate) fn graft<'s>(&mut self, place: &Place<'s>) -> Option<(Value, Vec<Site<'s>>)> {
        let mut object = self.corpus.base(place, self.rng)?.clone();
        let trail = self.reach(&mut object, place)?;
        Some((object, trail))
    }

    /// The sites from an object's root down to a place. What is missing on the way is made.
    pub(crate) fn reach<'s>(&mut self, object: &mut Value, place: &Place<'s>) -> Option<Vec<Site<'s>>> {
        let mut trail = vec![Site::root(place.kind)];
        for (depth, &step) in place.steps.iter().enumerate() {
            let next = self.step(object, &trail[depth], step, place.steps.get(depth + 1).copied())?;
            trail.push(next);
        }
        Some(trail)
    }

    /// Takes one step down, and makes the value there if it is missing. `then` is the step after, if it is known.
    pub(super) fn step<'s>(
        &mut self,
        object: &mut Value,
        from: &Site<'s>,
        step: Step,
        then: Option<Step>,
    ) -> Option<Site<'s>> {
        let here = object.pointer_mut(&from.pointer)?;
        if std::mem::discriminant(here) != std::mem::discriminant(&from.schema.zero()) {
            *here = from.schema.zero();
        }
        if let Step::Field(field) = step {
            let site = from.field(field)?;
            // A field often needs or excludes its neighbours, so a whole struct that has it is likelier to be valid.
            let odds = if from.is_item { 0.7 } else { 0.35 };
            if here[field].is_null() && !from.pointer.is_empty() && self.chance(odds) {
                *here = self.corpus.holder(from.schema, field, self.rng).unwrap_or(here).clone();
            }
            if here[field].is_null() {
                here[field] = self.donated(&site);
            }
            return Some(site);
        }
        if children(here).is_empty() {
            let item = self.donated(&from.item(""));
            *here = if here.is_array() { json!([item]) } else { json!({"a": item}) };
        }
        let mut items = children(here);
        self.rng.shuffle(&mut items);
        let leads_on = |item: &Value| matches!(then, Some(Step::Field(field)) if !item[field].is_null());
        let (key, _) = items.iter().find(|(_, item)| leads_on(item)).or(items.first())?;
        Some(from.item(key))
    }

    /// What some valid object has in the same field, or else a new value.
    pub(super) fn donated(&mut self, site: &Site) -> Value {
        let mut value = self.corpus.holder(site.owner, site.field, self.rng).map(|holder| &holder[site.field]);
        if site.is_item {
            value = value.and_then(|field| Some(self.rng.choice(children(field))?.1));
        }
        // Donated values repeat themselves, and the rules that the hints come from need variety.
        match (value, self.hints.is_some()) {
            (Some(value), false) => value.clone(),
            (Some(value), true) if self.rng.bool() => value.clone(),
            (_, true) => self.generate(site.schema),
            (None, false) => site.schema.plain(),
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::mutate::Corpus;
    use crate::schema::tests::tree;

    #[test]
    fn a_graft_reaches_every_place_and_prefers_donated_values() {
        let (mut corpus, rng) = (Corpus::default(), &mut Rng::with_seed(1));
        corpus.keep(tree(), &json!({"kind": "Tree", "branches": null}), rng);
        corpus.donate(tree(), &json!({"branches": [{"fork": {"age": 77}}]}), rng);
        for place in tree().places() {
            let (object, trail) = Mutator::new(&corpus, rng).graft(&place).unwrap();
            let site = trail.last().unwrap();
            assert_eq!((site.field, site.schema.type_), (place.field.1, place.schema.type_));
            let value = object.pointer(&site.pointer).unwrap();
            assert!(!value.is_null() && (site.field != "age" || value == 77), "{object}");
        }
    }
}
