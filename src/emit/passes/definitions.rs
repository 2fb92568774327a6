//! The schemas that a file keeps under `definitions`, and the names of those in `_definitions.json` and `all.json`.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::emit::pointer::fragment;
use crate::emit::tree::{Applicator, Cycles, Described, FastHash, Schema, Subschema};

#[derive(Default)]
pub(crate) struct Definitions {
    pub(in crate::emit) entries: Vec<(String, Described)>,
    fragments: HashMap<Schema, String, FastHash>,
}

impl Definitions {
    /// Each root keeps its type's name. A variant that is made for a place is named after the first such place,
    /// such as `apps.v1.Deployment.spec.template`.
    pub(crate) fn of_types<'a>(cycles: &'a Cycles, roots: impl Iterator<Item = (&'a str, &'a Described)>) -> Self {
        let mut definitions = Self::default();
        let mut taken = HashSet::new();
        let mut pending = VecDeque::new();
        for (name, root) in roots.filter(|(name, _)| taken.insert((*name).to_owned())) {
            definitions.add(name.to_owned(), root.clone());
            let last_three = name.rmatch_indices('.').nth(2).map_or(name, |(dot, _)| &name[dot + 1..]);
            pending.push_back((last_three.to_owned(), &root.schema));
        }
        // Any other type is written in place, also where it has an entry.
        definitions.fragments.retain(|schema, _| schema.is_named_type());

        let mut seen: HashSet<&Schema, FastHash> = pending.iter().map(|(_, schema)| *schema).collect();
        while let Some((place, schema)) = pending.pop_front() {
            let has_children = |child: &&Subschema| children(cycles, &child.schema).next().is_some();
            for child in children(cycles, schema).filter(has_children).filter(|child| seen.insert(&child.schema)) {
                let place = child.name.as_ref().map_or_else(|| place.clone(), |field| format!("{place}.{field}"));
                if child.schema.is_named_type() {
                    let mut names =
                        std::iter::once(place.clone()).chain((2..).map(|number| format!("{place}-{number}")));
                    let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
                    definitions.add(name, Described { schema: child.schema.clone(), description: None });
                }
                pending.push_back((place, &child.schema));
            }
        }
        definitions.entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        definitions
    }

    pub(super) fn add(&mut self, name: String, entry: Described) {
        self.fragments.entry(entry.schema.clone()).or_insert_with(|| fragment(&name));
        self.entries.push((name, entry));
    }

    /// The fragment of a `$ref` to this schema, if it has an entry.
    pub(in crate::emit) fn fragment_of(&self, schema: &Schema) -> Option<&str> {
        self.fragments.get(schema).map(String::as_str)
    }
}

/// The schemas of a value's fields, items or map values.
fn children<'a>(cycles: &'a Cycles, schema: &'a Schema) -> impl Iterator<Item = &'a Subschema> {
    let subschemas = cycles.resolve(schema).subschemas().iter();
    subschemas.filter(|part| {
        matches!(part.keyword, Applicator::Properties | Applicator::Items | Applicator::AdditionalProperties)
    })
}
