//! Names for the templates that `_definitions.json` and `all.json` hold.

use std::collections::{HashSet, VecDeque};

use super::pointer::fragment;
use super::templates::{Template, TemplateId};
use crate::lower::shape::Edge;

pub(crate) struct Definitions {
    /// Sorted by name.
    pub(super) entries: Vec<(String, Edge)>,
    /// By template: the fragment that refers to it.
    fragments: Vec<Option<String>>,
}

impl Definitions {
    /// Each root keeps its type's name. A variant that is made for a place is named after the first such place,
    /// such as `apps.v1.Deployment.spec.template`.
    pub(crate) fn new<'a>(templates: &[Template], roots: impl Iterator<Item = (&'a str, &'a Edge)>) -> Self {
        let mut definitions = Self { entries: Vec::new(), fragments: vec![None; templates.len()] };
        let mut taken = HashSet::new();
        let mut pending = VecDeque::new();
        for (name, edge) in roots.filter(|(name, _)| taken.insert((*name).to_owned())).collect::<Vec<_>>() {
            definitions.add(templates, name.to_owned(), edge.clone());
            let last_three = name.rmatch_indices('.').nth(2).map_or(name, |(dot, _)| &name[dot + 1..]);
            pending.push_back((last_three.to_owned(), edge.shape));
        }
        let mut seen: HashSet<TemplateId> = pending.iter().map(|(_, template)| *template).collect();
        while let Some((place, id)) = pending.pop_front() {
            let template = &templates[id];
            let fields = template.children.fields.iter().map(|field| (Some(&field.name), field.edge.shape));
            let elements = template.children.element().into_iter().map(|edge| (None, edge.shape));
            for (field, child) in fields
                .chain(elements)
                .filter(|(_, child)| templates[*child].children.edges().next().is_some() && seen.insert(*child))
            {
                let place = field.map_or_else(|| place.clone(), |field| format!("{place}.{field}"));
                if is_referred_to(&templates[child]) {
                    let numbered = (2..).map(|number| format!("{place}-{number}"));
                    let name = std::iter::once(place.clone())
                        .chain(numbered)
                        .find(|name| !taken.contains(name))
                        .unwrap_or_default();
                    taken.insert(name.clone());
                    definitions.add(templates, name, Edge::to(child));
                }
                pending.push_back((place, child));
            }
        }
        definitions.entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        definitions
    }

    fn add(&mut self, templates: &[Template], name: String, edge: Edge) {
        if is_referred_to(&templates[edge.shape]) {
            self.fragments[edge.shape].get_or_insert_with(|| fragment(&name));
        }
        self.entries.push((name, edge));
    }

    /// `address` is that of the file with the definitions, or empty from inside it.
    pub(super) fn reference(&self, template: TemplateId, address: &str) -> Option<String> {
        self.fragments[template].as_ref().map(|fragment| format!("{address}{fragment}"))
    }
}

fn is_referred_to(template: &Template) -> bool {
    template.type_name.is_some() || template.is_recursive
}
