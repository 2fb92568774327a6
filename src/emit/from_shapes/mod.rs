//! Builds the schema of each shape: its own keywords, and then its fields, items or map values.

mod cases;
mod conditions;
mod editor;
mod guards;
mod keywords;
mod messages;
mod unrendered;

use std::collections::HashMap;

pub(super) use self::unrendered::or_placeholder;
use super::flavor::Flavor;
use super::passes::Simplifier;
use super::tree::{Applicator, Cycles, Described, FastHash, Form, Keywords, Schema, Subschema};
use crate::lower::shape::{Edge, Shape, ShapeId};
use crate::lower::unrendered::PATCH_DIRECTIVES;

pub(crate) struct SchemaBuilder<'s, 'a> {
    shapes: &'s [Shape<'a>],
    /// By shape: its keywords without its children, which are the same in every flavour.
    own_keywords: Vec<Option<Schema>>,
    built: HashMap<(ShapeId, Flavor), Schema, FastHash>,
    simplifier: Simplifier,
    seldom_written: Vec<&'static str>,
    pub cycles: Cycles,
}

impl<'s, 'a> SchemaBuilder<'s, 'a> {
    pub(crate) fn new(shapes: &'s [Shape<'a>], is_for_custom_kind: bool) -> Self {
        let lines = include_str!("../../../overlays/seldom-written.txt").lines();
        Self {
            shapes,
            own_keywords: vec![None; shapes.len()],
            built: HashMap::default(),
            simplifier: Simplifier::new(is_for_custom_kind),
            seldom_written: lines.filter(|line| !line.starts_with('#')).collect(),
            cycles: Cycles::default(),
        }
    }

    /// The schema of one kind or type. The unrendered flavour needs shapes that have been relaxed, and no other takes those.
    pub(crate) fn root(&mut self, edge: &Edge, flavor: Flavor) -> Described {
        Described { schema: self.schema_of(edge.shape, flavor), description: edge.description.clone() }
    }

    pub(super) fn schema_of(&mut self, id: ShapeId, flavor: Flavor) -> Schema {
        if let Some(built) = self.built.get(&(id, flavor)) {
            return built.clone();
        }
        if self.shapes[id].is_recursive {
            // It is known before its children are built, since one of them leads back to it.
            let index = self.cycles.0.len();
            let schema = Schema::new(Form::Recursive(index));
            self.built.insert((id, flavor), schema.clone());
            self.cycles.0.push(schema.clone());
            self.cycles.0[index] = self.all_keywords(id, flavor).into();
            return schema;
        }
        let keywords = self.all_keywords(id, flavor);
        let schema = self.simplifier.interner.intern(keywords.into());
        self.built.insert((id, flavor), schema.clone());
        schema
    }

    fn all_keywords(&mut self, id: ShapeId, flavor: Flavor) -> Keywords {
        let shape = &self.shapes[id];
        let own = self.own_keywords[id]
            .get_or_insert_with(|| self.simplifier.simplify(guards::keywords_of(self.shapes, shape)));
        let mut keywords = own.keywords().cloned().unwrap_or_default();
        if flavor.is_annotated() {
            keywords = editor::annotate(keywords, shape);
        }
        for field in &shape.children.fields {
            let is_seldom_written = self.seldom_written.contains(&field.name.as_str());
            let child = self.child(Applicator::Properties, &field.edge, flavor);
            keywords.push(match shape.cases.iter().find(|case| case.property == field.name) {
                Some(case) => cases::conditional(case, child),
                None => Subschema { name: Some(field.name.as_str().into()), is_seldom_written, ..child },
            });
        }
        if let Some(items) = shape.children.items.as_ref().filter(|_| !shape.is_always_empty || flavor.is_annotated()) {
            keywords.push(self.child(Applicator::Items, items, flavor));
        }
        if let Some(values) = &shape.children.values {
            keywords.push(self.child(Applicator::AdditionalProperties, values, flavor));
        }
        keywords.type_name.clone_from(&shape.type_name);
        keywords.is_closed = shape.children.values.is_none() && !shape.takes_unknown_fields;
        if keywords.is_closed && flavor == Flavor::Structural {
            keywords = keywords.with_named(Applicator::PatternProperties, PATCH_DIRECTIVES, Keywords::default());
        }
        if flavor == Flavor::Unrendered { unrendered::with_extra_keys(keywords, shape) } else { keywords }
    }

    fn child(&mut self, keyword: Applicator, edge: &Edge, flavor: Flavor) -> Subschema {
        let schema = self.schema_of(edge.shape, flavor);
        let description = if flavor.is_annotated() { editor::hover(edge) } else { edge.description.clone() };
        Subschema { description, ..Subschema::new(keyword, None, schema) }
    }
}
