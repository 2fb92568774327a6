//! Prints templates as JSON, inlining each one or referring to it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use super::definitions::Definitions;
use super::flavor::Flavor;
use super::hoisted::Hoisted;
use super::pointer::{fragment, push_step};
use super::printed::{PrintedKeywords, Role, Subschema};
use super::templates::{Template, TemplateId};
use crate::lower::shape::Edge;
use crate::model::text::quoted;

pub(super) const DIALECT: &str = r#""$schema":"http://json-schema.org/draft-07/schema#""#;

/// Where the types that a schema uses are written.
#[derive(Clone, Copy)]
pub(crate) enum Placement<'a> {
    /// In place, but for recursion.
    Inlined,
    /// The same, except that no condition is repeated, and that a large kind refers to its own earlier parts where
    /// people seldom write.
    Shared,
    /// In the definitions at this address.
    Named(&'a Definitions, &'a str),
}

/// Kinds smaller than this, in bytes, are inlined whole.
const LARGE_KIND: usize = 100_000;
/// A reference to anything smaller saves nothing.
const WORTH_SHARING: usize = 130;

/// What kustomize and `kubectl patch` take besides a type's fields.
const PATCH_DIRECTIVES: &str =
    r#""patternProperties":{"^\\$(patch|retainKeys|setElementOrder/|deleteFromPrimitiveList/)":{}}"#;

#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub flavor: Flavor,
    pub is_strict: bool,
    pub has_descriptions: bool,
}

pub(super) enum References<'a> {
    /// To where a schema was first written in this file.
    Earlier { shares: bool, written: HashMap<Written, String> },
    /// To named definitions, in the file with this address.
    Named(&'a Definitions, &'a str),
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Written {
    Template(TemplateId),
    Subschema(usize),
}

impl<'a> References<'a> {
    pub(super) fn new(placement: Placement<'a>, root: &Template) -> Self {
        let earlier = |shares| Self::Earlier { shares, written: HashMap::new() };
        match placement {
            Placement::Inlined => earlier(false),
            Placement::Shared => earlier(root.size > LARGE_KIND),
            Placement::Named(definitions, address) => Self::Named(definitions, address),
        }
    }
}

/// Whether writing the template out would take more than `limit` bytes. It is found without writing.
pub(crate) fn exceeds(templates: &[Template], root: TemplateId, limit: usize) -> bool {
    let (mut total, mut shared) = (0, HashSet::new());
    let mut pending = vec![(root, false)];
    while let Some((id, is_seldom)) = pending.pop().filter(|_| templates[root].size > limit && total <= limit) {
        let template = &templates[id];
        if !shared.insert(id) && (template.is_recursive || is_seldom) {
            continue;
        }
        let descriptions =
            template.children.edges().filter_map(|edge| edge.description.as_ref()).map(|text| text.json().len());
        total += 64 + template.keywords.text.len() + descriptions.sum::<usize>();
        let fields = template.children.fields.iter().map(|field| (&field.edge, is_seldom_written(&field.name)));
        let elements = template.children.element().into_iter().map(|edge| (edge, false));
        pending.extend(fields.chain(elements).map(|(edge, is_rare)| (edge.shape, is_seldom || is_rare)));
    }
    total > limit
}

pub(super) struct Writer<'a> {
    pub templates: &'a [Template],
    pub style: Style,
    pub references: References<'a>,
    pub hoisted: Option<Hoisted<'a>>,
    /// The pointer to the schema that `steps` start from.
    pub base: String,
    pub steps: Vec<&'a str>,
    pub out: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub(super) fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    /// Starts a member of the object that is open.
    pub(super) fn member(&mut self, start: &str) {
        if self.out.last() != Some(&b'{') {
            self.out.push(b',');
        }
        self.text(start);
    }

    fn description(&mut self, edge: &Edge) {
        if let Some(description) = edge.description.as_ref().filter(|_| self.style.has_descriptions) {
            self.member("\"description\":");
            self.text(description.json());
        }
    }

    /// The members of a schema that is written out, whatever else refers to it.
    pub(super) fn whole(&mut self, edge: &Edge) {
        self.description(edge);
        self.body(edge.shape, false);
    }

    fn child(&mut self, edge: &Edge, steps: &[&'a str], is_seldom: bool) {
        self.out.push(b'{');
        self.description(edge);
        let reference = match &self.references {
            References::Named(definitions, address) => definitions.reference(edge.shape, address),
            References::Earlier { shares, written }
                if self.templates[edge.shape].is_recursive || (*shares && is_seldom) =>
            {
                written.get(&Written::Template(edge.shape)).cloned()
            }
            References::Earlier { .. } => None,
        };
        if let Some(reference) = reference {
            self.member("\"$ref\":");
            self.text(&quoted(&reference));
        } else {
            self.steps.extend(steps);
            self.body(edge.shape, is_seldom);
            self.steps.truncate(self.steps.len() - steps.len());
        }
        self.out.push(b'}');
    }

    /// The pointer to here, or to these further steps on.
    fn pointer(&self, further: &[String]) -> String {
        let mut pointer = self.base.clone();
        let steps = self.steps.iter().copied().chain(further.iter().map(String::as_str));
        steps.for_each(|step| push_step(&mut pointer, step));
        pointer
    }

    /// Notes that this is written here, or these further steps on, unless it has been written before.
    fn remember(&mut self, what: Written, further: &[String]) {
        if matches!(&self.references, References::Earlier { written, .. } if !written.contains_key(&what)) {
            let pointer = self.pointer(further);
            if let References::Earlier { written, .. } = &mut self.references {
                written.insert(what, pointer);
            }
        }
    }

    /// A part of some keywords, with references in place of the subschemas that are written elsewhere.
    fn keywords(&mut self, printed: &'a PrintedKeywords, part: Range<usize>, is_seldom: bool) {
        let mut done = part.start;
        let first = printed.subschemas.partition_point(|subschema| subschema.range.start < part.start);
        for subschema in printed.subschemas[first..].iter().take_while(|subschema| subschema.range.start < part.end) {
            if subschema.range.start >= done
                && subschema.range != part
                && let Some(pointer) = self.elsewhere(printed, subschema, is_seldom)
            {
                // A pointer has no character that JSON escapes.
                let texts = [&printed.text[done..subschema.range.start], "{\"$ref\":\"", &pointer, "\"}"];
                texts.iter().for_each(|text| self.text(text));
                done = subschema.range.end;
            }
        }
        self.text(&printed.text[done..part.end]);
    }

    /// Where to refer for a subschema, unless it is to be written here.
    fn elsewhere(&mut self, printed: &'a PrintedKeywords, subschema: &'a Subschema, is_seldom: bool) -> Option<String> {
        match (&subschema.role, &self.references) {
            (Role::SameAs { path }, _) => Some(self.pointer(path)),
            (Role::Condition { is_whole }, _) => {
                self.hoisted.as_mut()?.name(printed, subschema, *is_whole).map(|name| fragment(&name))
            }
            (Role::Reporting { path }, References::Earlier { shares: true, written }) => {
                let earlier = written.get(&Written::Subschema(subschema.id)).filter(|_| is_seldom).cloned();
                self.remember(Written::Subschema(subschema.id), path);
                earlier
            }
            (Role::Reporting { .. }, _) => None,
        }
    }

    pub(super) fn hoisted_conditions(&mut self) {
        let mut count = 0;
        while let Some((name, printed, condition)) = self.hoisted.as_ref().and_then(|hoisted| hoisted.get(count)) {
            if count == 0 {
                self.member("\"definitions\":{");
            }
            self.member(&format!("\"{name}\":"));
            self.keywords(printed, condition.range.clone(), false);
            count += 1;
        }
        self.text(if count > 0 { "}" } else { "" });
    }

    fn body(&mut self, id: TemplateId, is_seldom: bool) {
        let (template, flavor) = (&self.templates[id], self.style.flavor);
        if template.is_recursive
            || (matches!(self.references, References::Earlier { shares: true, .. }) && template.size > WORTH_SHARING)
        {
            self.remember(Written::Template(id), &[]);
        }
        let for_editors = flavor == Flavor::Editor && !template.editor_keywords.text.is_empty();
        let keywords = if for_editors { &template.editor_keywords } else { &template.keywords };
        if !keywords.text.is_empty() {
            self.member("");
            self.keywords(keywords, 0..keywords.text.len(), is_seldom);
        }
        if !template.children.fields.is_empty() {
            self.member("\"properties\":{");
            for (field, key) in template.children.fields.iter().zip(&template.keys) {
                self.member(key);
                self.out.push(b':');
                self.child(&field.edge, &["properties", &field.name], is_seldom || is_seldom_written(&field.name));
            }
            self.out.push(b'}');
        }
        if let Some(items) =
            template.children.items.as_ref().filter(|_| !template.is_always_empty || flavor == Flavor::Editor)
        {
            self.member("\"items\":");
            self.child(items, &["items"], is_seldom);
        }
        if let Some(values) = &template.children.values {
            self.member("\"additionalProperties\":");
            self.child(values, &["additionalProperties"], is_seldom);
        } else if self.style.is_strict && !template.takes_unknown_fields {
            if flavor == Flavor::Structural {
                self.member(PATCH_DIRECTIVES);
            }
            self.member("\"additionalProperties\":false");
        }
    }
}

fn is_seldom_written(field: &str) -> bool {
    static FIELDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        include_str!("../../overlays/seldom-written.txt").lines().filter(|line| !line.starts_with('#')).collect()
    });
    FIELDS.contains(&field)
}
