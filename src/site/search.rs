//! Builds the search index of one Kubernetes minor, or of all CRDs. It says which kinds have a field or a rule, and
//! the kind's page then finds the places.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::page::{Files, data_script, stem};
use crate::inventory::{Author, Inventory};

/// A search for a field loads only the part that has its name.
const PART_BYTES: usize = 250_000;

/// Each list of kinds holds positions in `pages`, in rising order.
#[derive(Default)]
pub(crate) struct SearchIndex {
    pages: Vec<String>,
    /// By the name in lower case, the name, that of the field above, and whether it is deprecated.
    fields: BTreeMap<(String, String, String, bool), Vec<usize>>,
    /// By the id, unless it is a CRD's, and the text. With the names of its fields.
    rules: BTreeMap<(String, String), (IndexSet<String>, Vec<usize>)>,
}

pub(super) fn index_path(section: &str) -> String {
    format!("site/search/{section}/index.js")
}

fn add_once(kinds: &mut Vec<usize>, kind: usize) {
    if kinds.last() != Some(&kind) {
        kinds.push(kind);
    }
}

/// Each number as its distance from the one before, which is shorter.
fn gaps(numbers: &[usize]) -> Vec<usize> {
    numbers.iter().zip([&0].into_iter().chain(numbers)).map(|(number, before)| number - before).collect()
}

fn in_parts(entries: impl Iterator<Item = Value>) -> Vec<Vec<Value>> {
    let (mut parts, mut bytes) = (Vec::<Vec<Value>>::new(), PART_BYTES);
    for entry in entries {
        if bytes >= PART_BYTES {
            parts.push(Vec::new());
            bytes = 0;
        }
        bytes += entry.to_string().len();
        parts.last_mut().into_iter().for_each(|part| part.push(entry.clone()));
    }
    parts
}

impl SearchIndex {
    pub(crate) fn add(&mut self, outline: &Inventory, has_page: impl Fn(&str) -> bool) {
        for root in outline.kinds.iter().filter(|root| has_page(&root.file)) {
            let kind = self.pages.len();
            self.pages.push(stem(&root.file).to_owned());
            let (mut pending, mut seen) = (vec![("", root.slot.node)], HashSet::new());
            while let Some((holder, id)) = pending.pop() {
                if !seen.insert((holder, id)) {
                    continue;
                }
                let node = &outline.nodes[id];
                for rule in outline.rules_of(node) {
                    let id = if rule.author == Author::Crd { "" } else { &rule.id };
                    let place = rule.field.as_deref().unwrap_or(holder);
                    let (places, kinds) = self.rules.entry((id.to_owned(), rule.message.clone().into())).or_default();
                    places.insert(place.to_owned());
                    add_once(kinds, kind);
                }
                for field in &node.fields {
                    let is_deprecated =
                        field.called_deprecated.is_some() || outline.nodes[field.node].deprecated.is_some();
                    let key = (field.name.to_lowercase(), field.name.clone(), holder.to_owned(), is_deprecated);
                    add_once(self.fields.entry(key).or_default(), kind);
                    pending.push((&field.name, field.node));
                }
                pending.extend(node.element.as_ref().map(|element| (holder, element.node)));
            }
        }
    }

    pub(crate) fn into_scripts(self, section: &str) -> Files {
        let fields = self.fields.iter().map(|((_, name, above, is_deprecated), kinds)| {
            json!([name, above, u8::from(*is_deprecated), gaps(kinds)])
        });
        let rules = self.rules.iter().map(|((id, text), (places, kinds))| {
            json!([id, text, Vec::from_iter(places.iter().map(String::as_str)).join(" "), gaps(kinds)])
        });
        let (fields, rules) = (in_parts(fields), in_parts(rules));
        let first_names: Vec<String> =
            fields.iter().filter_map(|part| part[0][0].as_str()).map(str::to_lowercase).collect();
        let index = json!({"pages": self.pages, "firstFields": first_names, "ruleParts": rules.len()});
        let mut files = vec![data_script(index_path(section), &index)];
        for (name, parts) in [("fields", fields), ("rules", rules)] {
            let script = |(number, part)| data_script(format!("site/search/{section}/{name}-{number}.js"), part);
            files.extend(parts.iter().enumerate().map(script));
        }
        files
    }
}
