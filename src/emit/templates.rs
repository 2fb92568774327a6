//! Shapes with their keywords printed once, to be copied into many files. Shapes that print alike share a template.

use std::collections::HashMap;
use std::sync::Arc;

use super::printed::{KeywordPrinter, PrintedKeywords};
use super::{editor, guards};
use crate::lower::notes::Notes;
use crate::lower::shape::{Children, Edge, Shape, ShapeId};
use crate::model::text::{Text, quoted};

/// An `Edge` of a template leads to a template.
pub(crate) type TemplateId = usize;

#[derive(Default)]
pub(crate) struct Template {
    pub(super) keywords: PrintedKeywords,
    /// Those of the editor flavour, where they differ.
    pub(super) editor_keywords: PrintedKeywords,
    pub children: Children,
    /// The names of the fields, as JSON strings.
    pub(super) keys: Vec<String>,
    pub takes_unknown_fields: bool,
    pub(super) is_always_empty: bool,
    /// The named type with fields that this is a variant of.
    pub type_name: Option<Arc<str>>,
    /// About how many bytes it takes with everything inlined, a recursion counting for nothing.
    pub size: usize,
    /// Every cycle has one template with this mark.
    pub(super) is_recursive: bool,
    pub notes: Notes,
    /// Where some checks are conditional: the template that has them all, and that people are told of.
    pub checked: Option<TemplateId>,
}

/// Equal for templates that print alike and carry the same rules.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    text: String,
    /// Each with the address of its description.
    edges: Vec<(TemplateId, Option<usize>)>,
    is_list: bool,
    takes_unknown_fields: bool,
}

pub(crate) struct TemplateMaker<'s, 'a> {
    shapes: &'s [Shape<'a>],
    wants_editor: bool,
    /// By shape.
    made: Vec<Option<TemplateId>>,
    known: HashMap<Identity, TemplateId>,
    printer: KeywordPrinter,
    pub templates: Vec<Template>,
}

impl<'s, 'a> TemplateMaker<'s, 'a> {
    pub(crate) fn new(shapes: &'s [Shape<'a>], wants_editor: bool) -> Self {
        let (made, printer) = (vec![None; shapes.len()], KeywordPrinter::default());
        Self { shapes, wants_editor, made, known: HashMap::new(), printer, templates: Vec::new() }
    }

    pub(crate) fn template_of(&mut self, id: ShapeId) -> TemplateId {
        if let Some(made) = self.made[id] {
            return made;
        }
        let shape = &self.shapes[id];
        if shape.is_recursive {
            let promised = self.templates.len();
            self.templates.push(Template::default());
            self.made[id] = Some(promised);
            self.templates[promised] = self.make(shape);
            return promised;
        }
        let template = self.make(shape);
        let next = self.templates.len();
        let stored = if shape.is_builtin { *self.known.entry(template.identity()).or_insert(next) } else { next };
        if stored == next {
            self.templates.push(template);
        }
        self.made[id] = Some(stored);
        stored
    }

    fn make(&mut self, shape: &Shape) -> Template {
        let mut children = shape.children.clone();
        children.edges_mut().for_each(|edge| edge.shape = self.template_of(edge.shape));
        let checked = shape.guard.as_ref().map(|guard| self.template_of(guard.checked));
        let mut members = guards::keywords_of(self.shapes, shape);
        let keywords = self.printer.print(&members);
        let mut editor_keywords = PrintedKeywords::default();
        if let Some(additions) = self.wants_editor.then(|| editor::additions(shape, &members))
            && !additions.is_empty()
        {
            members.extend(additions);
            editor_keywords = self.printer.print(&members);
        }
        let size_of = |edge: &Edge| {
            let description = edge.description.as_ref().map_or(0, |text| text.json().len());
            self.templates[edge.shape].size.saturating_add(32 + description)
        };
        Template {
            size: children.edges().map(size_of).fold(keywords.text.len(), usize::saturating_add),
            keywords,
            editor_keywords,
            keys: children.fields.iter().map(|field| quoted(&field.name)).collect(),
            children,
            takes_unknown_fields: shape.takes_unknown_fields,
            is_always_empty: shape.is_always_empty,
            type_name: shape.type_name.clone(),
            is_recursive: shape.is_recursive,
            notes: shape.notes.clone(),
            checked,
        }
    }
}

impl Template {
    fn identity(&self) -> Identity {
        let type_name = self.type_name.as_deref().unwrap_or_default();
        let mut text = [type_name, &self.keywords.text, &self.editor_keywords.text].join("\n");
        text.extend(self.keys.iter().map(String::as_str));
        text.extend(self.notes.rules.iter().map(|rule| rule.id.as_str()));
        let edges = self.children.edges().map(|edge| (edge.shape, edge.description.as_ref().map(Text::identity)));
        let is_list = self.children.items.is_some();
        Identity { text, edges: edges.collect(), is_list, takes_unknown_fields: self.takes_unknown_fields }
    }
}
