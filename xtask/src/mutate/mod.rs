//! The mutation engine: it makes random changes to an object, guided by its schema and by other valid objects.

mod corpus;
mod dictionary;
mod graft;
mod values;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::json::{children, members, remove};
use crate::schema::{Step, Type};
pub(crate) use corpus::{Corpus, seeds};
pub(crate) use graft::Site;
pub(crate) use values::Hints;

pub(crate) struct Mutator<'a> {
    corpus: &'a Corpus,
    pub rng: &'a mut Rng,
    /// Only for a custom resource, whose schema says what is valid. A built-in kind's does not.
    hints: Option<&'a Hints>,
}

impl<'a> Mutator<'a> {
    pub(crate) fn new(corpus: &'a Corpus, rng: &'a mut Rng) -> Self {
        Self { corpus, rng, hints: None }
    }

    pub(crate) fn for_custom_resources(corpus: &'a Corpus, rng: &'a mut Rng, hints: &'a Hints) -> Self {
        Self { corpus, rng, hints: Some(hints) }
    }

    /// Changes the value at the end of the trail. Rules tie neighbours together, so some of those may change too.
    pub(crate) fn mutate(&mut self, object: &mut Value, trail: &[Site]) {
        let Some((site, mut above)) = trail.split_last() else { return };
        self.change(object, site);
        while self.chance(0.35) {
            while above.len() > 1 && self.chance(0.3) {
                above = &above[..above.len() - 1];
            }
            if let Some(from) = above.last() {
                self.mutate_beneath(object, from, 0.5);
            }
        }
    }

    /// Changes something beneath a site. At each level, `onward` is the chance of going deeper.
    pub(crate) fn mutate_beneath(&mut self, object: &mut Value, from: &Site, onward: f32) {
        let Some(mut site) = self.random_step(object, from) else { return };
        while self.chance(onward)
            && let Some(next) = self.random_step(object, &site)
        {
            site = next;
        }
        self.change(object, &site);
    }

    /// Changes what a CEL rule at this site is likely to read, mostly within the schema.
    pub(crate) fn mutate_for_rule(&mut self, object: &mut Value, site: &Site) {
        let mut site = site.clone();
        while self.chance(if site.schema.type_ == Type::Struct { 0.85 } else { 0.5 })
            && let Some(next) = self.random_step(object, &site)
        {
            site = next;
        }
        match self.rng.u8(..10) {
            0..2 => drop(remove(object, &site.pointer)),
            2..7 => *object = site.with(object, self.generate(site.schema)),
            _ => self.change(object, &site),
        }
    }

    /// A step down, more often into a field that the hints mention or that is there.
    fn random_step<'s>(&mut self, object: &mut Value, from: &Site<'s>) -> Option<Site<'s>> {
        if from.schema.is_collection() {
            return self.step(object, from, Step::Each, None);
        }
        let here = object.pointer(&from.pointer)?;
        let is_identity = |field: &str| from.pointer.is_empty() && matches!(field, "apiVersion" | "kind");
        let mut fields: Vec<&str> = from.schema.fields().map(|(field, _)| field).collect();
        fields.retain(|field| !is_identity(field));
        if fields.iter().any(|field| self.is_hinted(field)) && self.chance(0.8) {
            fields.retain(|field| self.is_hinted(field));
        } else if members(here).next().is_some() && self.chance(0.6) {
            fields.retain(|field| here.get(field).is_some());
        }
        let field = self.rng.choice(fields)?;
        self.step(object, from, Step::Field(field), None)
    }

    fn change(&mut self, object: &mut Value, site: &Site) {
        let Some(current) = object.pointer(&site.pointer).cloned() else { return };
        let changed = match self.rng.u8(..100) {
            0..9 => return drop(remove(object, &site.pointer)),
            9..15 => Value::Null,
            15..25 => site.schema.zero(),
            25..38 => self.donated(site),
            38..40 => {
                self.pick([json!("1"), json!(1), json!(1.5), json!(true), json!([]), json!({}), json!([current])])
            }
            40..50 if let Some(past_bound) = self.past_bound(site.schema) => past_bound,
            _ => match (site.schema.type_, current) {
                (Type::Struct, _) if self.chance(0.97) => return self.mutate_beneath(object, site, 0.3),
                (Type::List, Value::Array(items)) => return self.change_list(object, site, items),
                (Type::Map | Type::Struct, current @ Value::Object(_)) => self.other_map(site, current),
                (_, current) => self.other_scalar(object, site, &current),
            },
        };
        if let Some(here) = object.pointer_mut(&site.pointer) {
            *here = changed;
        }
    }

    fn other_scalar(&mut self, object: &Value, site: &Site, current: &Value) -> Value {
        let listed = site.schema.enum_values();
        let group = match site.schema.type_ {
            Type::Boolean => return json!(current != true),
            Type::Number | Type::Quantity if self.chance(0.2) => {
                return self.pick([json!(0.5), json!(-0.5), json!(-1), json!(2)]);
            }
            Type::Integer | Type::Number => return dictionary::integer(current, self.rng),
            Type::IntOrString if self.rng.bool() => return dictionary::integer(current, self.rng),
            Type::String if !listed.is_empty() && self.chance(0.7) => return json!(self.rng.choice(listed)),
            Type::String if self.chance(0.1) => return self.string_from(object),
            Type::String if self.chance(0.4) => {
                return json!(dictionary::tweak(current.as_str().unwrap_or("a"), self.rng));
            }
            Type::Any => return self.pick([json!("a"), json!(1), json!([1]), json!({"a": null}), json!(false)]),
            Type::Quantity => "(quantity)",
            Type::IntOrString => "(int-or-string)",
            Type::Time => "(time)",
            Type::Bytes => "(bytes)",
            _ => site.field,
        };
        json!(dictionary::string(group, self.rng))
    }

    /// A string from elsewhere in the object, which makes references and clashes.
    fn string_from(&mut self, object: &Value) -> Value {
        let mut value = object;
        while let Some((_, child)) = self.rng.choice(children(value)) {
            value = child;
        }
        json!(value.as_str().unwrap_or("a"))
    }

    fn change_list(&mut self, object: &mut Value, site: &Site, mut items: Vec<Value>) {
        let Some(item) = self.step(object, site, Step::Each, None) else { return };
        let copy = object.pointer(&item.pointer).cloned().unwrap_or_default();
        let choice = self.rng.u8(..10);
        match choice {
            0..5 => items.push(copy),
            5..8 => items.insert(self.rng.usize(..=items.len()), self.donated(&item)),
            _ => items = (0..dictionary::size(self.rng)).map(|index| numbered(&copy, index)).collect(),
        }
        *object = site.with(object, items.into());
        // Two items that differ in one respect show what must be unique.
        if choice < 3 {
            self.change(object, &item);
        }
    }

    fn other_map(&mut self, site: &Site, mut map: Value) -> Value {
        let (key, value) = match self.rng.choice(children(&map)) {
            Some((key, value)) => (key, value.clone()),
            None => ("a".to_owned(), site.schema.item().plain()),
        };
        match self.rng.u8(..20) {
            0 => {
                return (0..dictionary::size(self.rng)).map(|index| (format!("{key}{index}"), value.clone())).collect();
            }
            1..8 => map = json!({}),
            _ => {}
        }
        let key = match self.rng.u8(..10) {
            0 => String::new(),
            1..4 => dictionary::tweak(&key, self.rng),
            4..6 => dictionary::string("key", self.rng),
            _ => dictionary::string(site.field, self.rng),
        };
        map[key] = value;
        map
    }

    fn is_hinted(&self, field: &str) -> bool {
        self.hints.is_some_and(|hints| hints.mention(field))
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.rng.f32() < probability
    }

    fn pick<const N: usize>(&mut self, values: [Value; N]) -> Value {
        self.rng.choice(values).unwrap_or_default()
    }
}

/// A copy that differs from its siblings in name, so that a long list fails for its length alone.
pub(crate) fn numbered(item: &Value, index: usize) -> Value {
    match item {
        Value::String(text) if index > 0 => json!(format!("{text}{index}")),
        Value::Number(_) => json!(index + 1),
        Value::Object(_) if item["name"].is_string() => {
            let mut item = item.clone();
            item["name"] = numbered(&item["name"], index);
            item
        }
        _ => item.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Place;
    use crate::schema::tests::tree;

    fn mutants(seed: u64) -> Vec<Value> {
        let (mut corpus, rng) = (Corpus::default(), &mut Rng::with_seed(seed));
        corpus.keep(tree(), &json!({"kind": "Tree", "branches": [{"side": "Left"}]}), rng);
        let mut mutator = Mutator::new(&corpus, rng);
        let mutant = |place: &Place| {
            let (mut object, trail) = mutator.graft(place).unwrap();
            mutator.mutate(&mut object, &trail);
            object
        };
        tree().places().iter().cycle().take(3000).map(mutant).collect()
    }

    #[test]
    fn a_seed_decides_the_mutants() {
        assert_eq!(mutants(1), mutants(1));
        assert_ne!(mutants(1), mutants(2));
    }

    #[test]
    fn every_sort_of_change_is_made_and_the_kind_is_kept() {
        let mutants = mutants(1);
        assert!(mutants.iter().all(|mutant| mutant["kind"] == "Tree"));
        for branches in [
            json!([]),
            json!([null]),
            json!([{}]),
            json!([{"side": ""}]),
            json!([{"side": null}]),
            json!([{"side": "Right"}]),
            json!([{"side": "Left", "age": -1}]),
            json!([{"side": "Left"}, {"side": "Left"}]),
        ] {
            assert!(mutants.iter().any(|mutant| mutant["branches"] == branches), "{branches}");
        }
    }
}
