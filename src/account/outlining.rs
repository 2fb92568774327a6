//! Makes outlines from the templates of a build.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::outline::{Author, Examples, Node, NodeId, Outline, Root, Rule, Slot};
use super::{deprecation, forms, sentence};
use crate::emit::templates::{Template, TemplateId};
use crate::lower::notes::{Enforced, RuleNote};
use crate::lower::restrictions::Stated;
use crate::lower::shape::Edge;
use crate::model::history;
use crate::model::release::Minor;
use crate::model::text::without_enum_values;
use crate::model::{Kind, Origin, Role, Scope};
use crate::overlay::item::Body;
use crate::pipeline::Output;

/// Gives the examples of a rule.
pub(super) type Illustrator<'a> = &'a mut dyn FnMut(&RuleNote) -> Examples;

#[derive(Clone, Copy)]
enum Progress {
    /// With the id that a recursion has been promised, if there has been one.
    Started(Option<NodeId>),
    Done(NodeId),
}

#[derive(Default)]
pub(super) struct Outliner<'a> {
    /// With it the outline is for a page, and has words in place of what `diff` compares.
    illustrator: Option<Illustrator<'a>>,
    outline: Outline,
    known: HashMap<Node, NodeId>,
    rules: IndexSet<Rule>,
    texts: IndexSet<String>,
    templates: &'a [Template],
    progress: HashMap<TemplateId, Progress>,
    is_crd: bool,
}

impl Output {
    /// Of the kinds that a manifest can be, if `is_wanted` takes them by whether they are custom.
    pub(crate) fn outline(&self, is_wanted: impl Fn(bool) -> bool) -> Outline {
        let mut outliner = Outliner::default();
        for (number, (unit, root, _)) in self.kinds.iter().enumerate() {
            let unit = &self.units[*unit];
            if is_wanted(unit.is_custom)
                && unit.roots[*root].kind.as_ref().is_some_and(|kind| kind.role == Role::Object)
            {
                outliner.add(self, number);
            }
        }
        outliner.finish().0
    }
}

impl<'a> Outliner<'a> {
    pub(super) fn for_page(illustrator: Illustrator<'a>) -> Self {
        Self { illustrator: Some(illustrator), ..Self::default() }
    }

    /// Adds one of `output.kinds`.
    pub(super) fn add(&mut self, output: &'a Output, number: usize) {
        let (unit, root, file) = &output.kinds[number];
        let (unit, root) = (&output.units[*unit], &output.units[*unit].roots[*root]);
        let Some(kind @ Kind { name, scope, origin, .. }) = &root.kind else { return };
        if !std::ptr::eq(self.templates, unit.templates.as_slice()) {
            (self.templates, self.progress) = (&unit.templates, HashMap::new());
        }
        self.is_crd = *origin == Origin::Custom;
        let since = first_release(&root.type_name).and_then(release_in_words);
        let slot = Slot { since, ..self.slot(&name.kind, &root.with_rules) };
        self.outline.kinds.push(Root {
            api_version: name.api_version(),
            kind: name.kind.clone(),
            file: file.clone(),
            is_custom: unit.is_custom,
            is_namespaced: scope.map(|scope| scope == Scope::Namespaced),
            off_by_default: output.release.and_then(|release| kind.off_by_default(release.minor)),
            slot,
        });
    }

    /// With the descriptions that its slots number.
    pub(super) fn finish(self) -> (Outline, Vec<String>) {
        (Outline { rules: self.rules.into_iter().collect(), ..self.outline }, self.texts.into_iter().collect())
    }

    /// `name` is how its description would call it.
    fn slot(&mut self, name: &str, edge: &Edge) -> Slot {
        let node = self.node(edge.shape);
        self.outline.has_descriptions |= edge.description.is_some();
        let description = edge.description.as_ref().filter(|_| self.illustrator.is_some()).map(|text| text.plain());
        let has_values = !self.templates[edge.shape].notes.values.is_empty();
        let shown = description.map(|text| if has_values { without_enum_values(&text).to_owned() } else { text });
        Slot {
            node,
            text: shown.map(|text| self.texts.insert_full(text).0),
            called_deprecated: deprecation::in_description(name, edge.description.as_ref()),
            fate: edge.fate.clone(),
            is_doubtful: !edge.unknowns.is_empty(),
            ..Slot::default()
        }
    }

    fn node(&mut self, id: TemplateId) -> NodeId {
        match self.progress.get(&id) {
            Some(Progress::Done(node) | Progress::Started(Some(node))) => return *node,
            Some(Progress::Started(None)) => {
                self.progress.insert(id, Progress::Started(Some(self.outline.nodes.len())));
                self.outline.nodes.push(Node::default());
                return self.outline.nodes.len() - 1;
            }
            None => drop(self.progress.insert(id, Progress::Started(None))),
        }
        let node = self.describe(&self.templates[self.templates[id].checked.unwrap_or(id)]);
        let nodes = &mut self.outline.nodes;
        let stored = match self.progress[&id] {
            Progress::Started(Some(promised)) => {
                nodes[promised] = node;
                promised
            }
            _ => *self.known.entry(node).or_insert_with_key(|node| {
                nodes.push(node.clone());
                nodes.len() - 1
            }),
        };
        self.progress.insert(id, Progress::Done(stored));
        stored
    }

    fn describe(&mut self, template: &Template) -> Node {
        let (notes, type_name) = (&template.notes, template.type_name.as_deref());
        let first = type_name.and_then(first_release);
        let mut fields = Vec::with_capacity(template.children.fields.len());
        for field in &template.children.fields {
            let own = type_name.and_then(|type_name| history::field_history(type_name, &field.name));
            let since = own.map(|own| own.first).filter(|own| Some(*own) > first).and_then(release_in_words);
            let (name, required) = (field.name.clone(), field.is_required);
            fields.push(Slot { name, required, since, ..self.slot(&field.name, &field.edge) });
        }
        let mut rules: Vec<Rule> = notes.restrictions.form.map(forms::rule_of).into_iter().collect();
        rules.extend(notes.rules.iter().map(|note| self.rule(note)));
        let mut node = Node {
            label: notes.type_label.clone(),
            default: notes.default.clone(),
            deprecated: notes.deprecated.clone(),
            rules: rules.into_iter().map(|rule| self.rules.insert_full(rule).0).collect(),
            element: template.children.element().map(|edge| self.slot("", edge)),
            fields,
            ..Node::default()
        };
        if self.illustrator.is_some() {
            node.values.clone_from(&notes.values);
            // A limit that is not enforced in full is among the rules too.
            let demands = notes.restrictions.limits.iter().map(demand_in_words);
            node.demands = demands.filter(|words| notes.rules.iter().all(|rule| rule.message != *words)).collect();
        } else {
            node.type_name = type_name.filter(|_| !self.is_crd).map(str::to_owned);
            node.takes_unknown_fields = template.takes_unknown_fields;
            (node.types, node.choices) = (notes.restrictions.types, notes.restrictions.choices.clone());
            node.limits.clone_from(&notes.restrictions.limits);
        }
        node
    }

    fn rule(&mut self, note: &RuleNote) -> Rule {
        let (author, id) = match &note.basis.item {
            Some((_, layer)) => (if layer.is_builtin() { Author::BuiltIn } else { Author::User }, &*note.id),
            None if self.is_crd => (Author::Crd, note.id.rsplit('/').next().unwrap_or_default()),
            None => (Author::Spec, &*note.id),
        };
        let is_rule = note.basis.item.as_ref().is_some_and(|(item, _)| matches!(item.body, Body::Rule(_)));
        let rule = Rule {
            id: id.to_owned(),
            author,
            field: note.field.clone(),
            text: sentence::predicate(&note.message, note.basis.item.is_some()),
            expression: note.expression.clone().or(is_rule.then(String::new)),
            gates: note.basis.gates.clone(),
            part_of: note.part_of.clone(),
            ..Rule::default()
        };
        match &mut self.illustrator {
            None => Rule { limits: limits_of(note), ..rule },
            Some(illustrator) => Rule {
                enforced: Some(note.enforced).filter(|enforced| *enforced != Enforced::Full),
                reason: note.reason.clone(),
                read: note.basis.read,
                examples: illustrator(note),
                ..rule
            },
        }
    }
}

fn limits_of(note: &RuleNote) -> Vec<Stated> {
    let Some(Body::Field(keywords)) = note.basis.item.as_ref().map(|(item, _)| &item.body) else { return Vec::new() };
    let patch = keywords.patch.as_ref().map(|_| Stated::new("patch", note.message.trim_start_matches("must be ")));
    Stated::by_overlay(keywords).into_iter().chain(patch).collect()
}

fn demand_in_words(limit: &Stated) -> String {
    if limit.keyword == "nullable" { "may be null".to_owned() } else { format!("must be {}", limit.in_words()) }
}

/// The first known release that has this built-in type.
fn first_release(type_name: &str) -> Option<Minor> {
    history::types().get(type_name)?.values().map(|field| field.first).min()
}

/// When something came that was first seen in this release: `1.31`, or `1.26 to 1.29` after a gap in the known ones.
fn release_in_words(first_seen: Minor) -> Option<String> {
    let before = history::known_releases().rfind(|known| *known < first_seen)?;
    let earliest = Minor { minor: before.minor + 1, ..before };
    Some(if earliest == first_seen { first_seen.to_string() } else { format!("{earliest} to {first_seen}") })
}
