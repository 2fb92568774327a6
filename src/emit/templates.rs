//! What `rules`, `diff` and the site read of a build's shapes, once those that are alike have been merged.

use std::collections::HashMap;
use std::sync::Arc;

use super::flavor::Flavor;
use super::from_shapes::SchemaBuilder;
use super::tree::Schema;
use crate::lower::notes::Notes;
use crate::lower::shape::{Children, Shape, ShapeId};

/// An `Edge` of a template leads to a template.
pub(crate) type TemplateId = usize;

#[derive(Default)]
pub(crate) struct Template {
    pub children: Children,
    pub takes_unknown_fields: bool,
    /// The named type with fields that this is a variant of.
    pub type_name: Option<Arc<str>>,
    pub notes: Notes,
    /// Where some checks are conditional: the template that has them all, and that people are told of.
    pub checked: Option<TemplateId>,
}

pub(crate) struct TemplateMaker<'s, 'a> {
    shapes: &'s [Shape<'a>],
    /// By shape.
    made: Vec<Option<TemplateId>>,
    /// By schema, children and the ids of the rules.
    known: HashMap<(Schema, Vec<TemplateId>, String), TemplateId>,
    pub templates: Vec<Template>,
}

impl<'s, 'a> TemplateMaker<'s, 'a> {
    pub(crate) fn new(shapes: &'s [Shape<'a>]) -> Self {
        Self { shapes, made: vec![None; shapes.len()], known: HashMap::new(), templates: Vec::new() }
    }

    pub(crate) fn template_of(&mut self, id: ShapeId, schemas: &mut SchemaBuilder) -> TemplateId {
        if let Some(made) = self.made[id] {
            return made;
        }
        let shape = &self.shapes[id];
        if shape.is_recursive {
            let promised = self.templates.len();
            self.templates.push(Template::default());
            self.made[id] = Some(promised);
            self.templates[promised] = self.make(shape, schemas);
            return promised;
        }
        let template = self.make(shape, schemas);
        let next = self.templates.len();
        let mut stored = next;
        if shape.is_builtin {
            let children = template.children.edges().map(|edge| edge.shape).collect();
            let rule_ids = shape.notes.rules.iter().map(|rule| rule.id.as_str()).collect();
            let identity = (schemas.schema_of(id, Flavor::StandaloneStrict), children, rule_ids);
            stored = *self.known.entry(identity).or_insert(next);
        }
        if stored == next {
            self.templates.push(template);
        }
        self.made[id] = Some(stored);
        stored
    }

    fn make(&mut self, shape: &Shape, schemas: &mut SchemaBuilder) -> Template {
        let mut children = shape.children.clone();
        children.edges_mut().for_each(|edge| edge.shape = self.template_of(edge.shape, schemas));
        Template {
            children,
            takes_unknown_fields: shape.takes_unknown_fields,
            type_name: shape.type_name.clone(),
            notes: shape.notes.clone(),
            checked: shape.guard.as_ref().map(|guard| self.template_of(guard.checked, schemas)),
        }
    }
}
