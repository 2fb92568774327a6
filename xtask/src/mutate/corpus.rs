//! Valid objects, indexed so that one can be found or put together for any field of any kind.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use fastrand::Rng;
use kubeschema::internals::merge;
use serde_json::{Value, json};

use crate::json::{children, members};
use crate::schema::{Kind, Place, Schema, Step, Type};

/// A larger mutant is tested but not built on, or objects would only ever grow.
const LARGEST_BASE: usize = 3000;

/// How many values to keep for one place or field.
const SAMPLE_SIZE: usize = 24;

/// A uniform sample of the distinct values offered to it.
#[derive(Default)]
struct Sample {
    kept: Vec<Rc<Value>>,
    seen: HashSet<u64>,
}

impl Sample {
    fn offer(&mut self, identity: u64, value: impl FnOnce() -> Rc<Value>, rng: &mut Rng) {
        if !self.seen.insert(identity) {
            return;
        }
        if self.kept.len() < SAMPLE_SIZE {
            self.kept.push(value());
        } else if let Some(loser) = self.kept.get_mut(rng.usize(..self.seen.len())) {
            *loser = value();
        }
    }
}

#[derive(Default)]
pub(crate) struct Corpus {
    /// Whole objects, by the digest of a kind and a place that they fill.
    bases: HashMap<u64, Sample>,
    /// Structs, by the digest of their schema and a field that they set.
    holders: HashMap<u64, Sample>,
    /// Digests of each place together with the sorts of value that some base has there.
    features: HashSet<u64>,
}

impl Corpus {
    /// Lends the parts of a valid object to others.
    pub(crate) fn donate(&mut self, kind: Kind, object: &Value, rng: &mut Rng) {
        for (_, schema, value) in nodes(kind, object) {
            let mut shared = None;
            let is_set = |(field, member): &(&String, &Value)| !member.is_null() && schema.field(field).is_some();
            for (field, member) in members(value).filter(is_set) {
                let holder = || Rc::clone(shared.get_or_insert_with(|| Rc::new(value.clone())));
                self.holders.entry(field_digest(schema, field)).or_default().offer(digest(member), holder, rng);
            }
        }
    }

    /// Whether an object has a sort of value in a place where no base has it.
    pub(crate) fn is_novel(&self, kind: Kind, object: &Value) -> bool {
        nodes(kind, object).into_iter().any(|node| !self.features.contains(&feature(node)))
    }

    /// Keeps a valid object as a base for others, and donates its parts.
    pub(crate) fn keep(&mut self, kind: Kind, object: &Value, rng: &mut Rng) {
        let (identity, shared) = (digest(object), Rc::new(object.clone()));
        for node @ (place, _, value) in nodes(kind, object) {
            self.features.insert(feature(node));
            if !value.is_null() {
                self.bases.entry(place).or_default().offer(identity, || Rc::clone(&shared), rng);
            }
        }
        self.donate(kind, object, rng);
    }

    /// Keeps a valid mutant if it shows something new.
    pub(crate) fn learn(&mut self, kind: Kind, mutant: &Value, rng: &mut Rng) {
        if self.is_novel(kind, mutant) && mutant.to_string().len() <= LARGEST_BASE {
            self.keep(kind, mutant, rng);
        }
    }

    /// A base that has as much of the path to this place as any.
    pub(crate) fn base(&self, Place { kind, steps, .. }: &Place, rng: &mut Rng) -> Option<&Value> {
        let place = |depth| steps[..depth].iter().fold(kind_digest(*kind), |place, step| digest((place, step)));
        let sample = (0..=steps.len()).rev().find_map(|depth| self.bases.get(&place(depth)))?;
        rng.choice(&sample.kept).map(Rc::as_ref)
    }

    /// A struct of this schema that sets the field.
    pub(super) fn holder(&self, schema: Schema, field: &str, rng: &mut Rng) -> Option<&Value> {
        rng.choice(&self.holders.get(&field_digest(schema, field))?.kept).map(Rc::as_ref)
    }
}

/// Objects to start from: a plain one of every kind, then the given ones in each version of their kind.
pub(crate) fn seeds<'s>(kinds: &[Kind<'s>], objects: impl IntoIterator<Item = Value>) -> Vec<(Kind<'s>, Value)> {
    let mut seeds = Vec::new();
    for &kind in kinds {
        let mut object = kind.schema.plain();
        merge(&mut object, &kind.bare());
        seeds.push((kind, object));
    }
    for mut object in objects {
        let group_and_version = object["apiVersion"].as_str().and_then(|text| text.split_once('/'));
        let group = group_and_version.unwrap_or_default().0.to_owned();
        for &kind in kinds {
            if object["kind"] == kind.name && group == kind.group {
                object["apiVersion"] = json!(kind.api_version());
                if has_only_known_fields(kind, &object) {
                    seeds.push((kind, object.clone()));
                }
            }
        }
    }
    seeds
}

fn has_only_known_fields(kind: Kind, object: &Value) -> bool {
    let mut structs = nodes(kind, object).into_iter().filter(|(_, schema, _)| schema.type_ == Type::Struct);
    structs.all(|(_, schema, value)| members(value).all(|(field, _)| schema.field(field).is_some()))
}

/// A value in an object, with the digest of its place and its schema.
type Node<'a> = (u64, Schema<'a>, &'a Value);

fn nodes<'a>(kind: Kind<'a>, object: &'a Value) -> Vec<Node<'a>> {
    let mut nodes = vec![(kind_digest(kind), kind.schema, object)];
    let mut next = 0;
    while let Some(&(place, schema, value)) = nodes.get(next) {
        next += 1;
        if schema.is_collection() {
            let (place, schema) = (digest((place, Step::Each)), schema.item());
            nodes.extend(children(value).into_iter().map(|(_, item)| (place, schema, item)));
        } else {
            nodes.extend(members(value).filter_map(|(field, member)| {
                Some((digest((place, Step::Field(field))), schema.field(field)?.1, member))
            }));
        }
    }
    nodes
}

/// Tells apart the values that validation is likely to branch on, and no others.
fn feature((place, schema, value): Node) -> u64 {
    // Values of enums are capitalised words, whether or not the spec lists them.
    let is_word =
        |text: &str| text.len() < 40 && text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric);
    let word = value.as_str().filter(|text| match schema.enum_values() {
        [] => is_word(text),
        listed => listed.contains(value),
    });
    let size = value.as_array().map(|items| items.len().min(2));
    digest((place, std::mem::discriminant(value), *value == schema.zero(), word, size))
}

fn kind_digest(kind: Kind) -> u64 {
    digest((kind.group, kind.version, kind.name))
}

/// A CRD's structs have no names, so a schema is known by its address.
fn field_digest(schema: Schema, field: &str) -> u64 {
    digest((std::ptr::from_ref(schema.keywords), field))
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::tests::tree;

    #[test]
    fn only_a_new_sort_of_value_is_novel() {
        let mut corpus = Corpus::default();
        let with_branch = |side: &str, age: u32| json!({"branches": [{"side": side, "age": age}]});
        corpus.keep(tree(), &with_branch("Left", 1), &mut Rng::with_seed(1));
        assert!(!corpus.is_novel(tree(), &with_branch("Left", 2)));
        assert!(corpus.is_novel(tree(), &with_branch("Left", 0)));
        assert!(corpus.is_novel(tree(), &with_branch("Right", 1)));
    }

    #[test]
    fn a_seed_moves_to_the_served_version_unless_it_has_other_fields() {
        let fits = json!({"apiVersion": "v0", "kind": "Tree", "sizes": {}});
        let other = json!({"apiVersion": "v1", "kind": "Tree", "leaves": 1});
        let objects: Vec<Value> = seeds(&[tree()], [fits, other]).into_iter().map(|(_, object)| object).collect();
        assert_eq!(objects[1..], [json!({"apiVersion": "v1", "kind": "Tree", "sizes": {}})]);
    }
}
