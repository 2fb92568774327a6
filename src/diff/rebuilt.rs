//! Rebuilds a custom kind from its outline, since `publish` compares versions whose CRDs it no longer has.

use std::sync::Arc;

use crate::cel::{Access, Expr, Expression, Function, Macro};
use crate::inventory::{Author, Inventory, Node, Restriction, Root, Slot, Treatment};
use crate::model::constraint::Constraint;
use crate::model::schema::{self, Encoding, Schema, Validation};
use crate::model::types::Types;
use crate::model::{GroupVersionKind, Kind, Model, Origin, Role, Scope, Semantics, Type};
use crate::read::CustomKind;

/// An outline is read from a file, and may have been made to refer to itself.
const DEEPEST: usize = 100;
const MOST_SCHEMAS: usize = 250_000;

/// None for the kind of an aggregated API, of whose Go types an outline says too little.
pub(super) fn model(outline: &Inventory, root: &Root) -> Option<Model> {
    let (group, version) = root.api_version.rsplit_once('/')?;
    let name = GroupVersionKind { group: group.into(), version: version.into(), kind: root.kind.clone() };
    let scope = root.is_namespaced.map(|is_namespaced| if is_namespaced { Scope::Namespaced } else { Scope::Cluster });
    let (type_name, origin, role) = (name.custom_type_name(), Origin::Custom, Role::Object);
    let kind = Kind { name, type_name, origin, role, scope, plural: None, short_names: Vec::new() };
    let schema = Arc::new(Rebuilder { outline, schemas: 0 }.schema(&root.slot, 0)?);
    let root = Type { schema, file: root.file.as_str().into(), semantics: Semantics::Custom };
    Some(CustomKind::new(kind, root, String::new()).model)
}

struct Rebuilder<'o> {
    outline: &'o Inventory,
    schemas: usize,
}

impl Rebuilder<'_> {
    fn schema(&mut self, slot: &Slot, depth: usize) -> Option<Schema> {
        let node = &self.outline.nodes[slot.node];
        self.schemas += 1;
        let is_go_type = depth > 0 && node.label.starts_with(char::is_uppercase);
        if depth > DEEPEST || self.schemas > MOST_SCHEMAS || is_go_type {
            return None;
        }
        let mut schema = self.without_children(node);
        if matches!(slot.treatment, Treatment::Dropped(_)) {
            schema.treatment = schema::Treatment::Discarded;
        }
        for field in &node.fields {
            let is_metadata = self.outline.nodes[field.node].label == "ObjectMeta";
            let own = if is_metadata { self.metadata(field) } else { self.schema(field, depth + 1)? };
            schema.is_embedded_resource |= is_metadata;
            schema.properties.insert(field.name.clone(), own);
            // Only the built-in rules require the metadata.
            schema.required.extend((field.required && !is_metadata).then(|| field.name.clone()));
        }
        if let Some(element) = &node.element {
            let place = if node.label.starts_with("list of") { &mut schema.items } else { &mut schema.values };
            *place = Some(Box::new(self.schema(element, depth + 1)?));
        }
        Some(schema)
    }

    /// All that a CRD can add to ObjectMeta.
    fn metadata(&self, slot: &Slot) -> Schema {
        let node = &self.outline.nodes[slot.node];
        let refined = ["name", "generateName"].into_iter().filter_map(|name| node.field(name));
        let refinement = |field: &Slot| (field.name.clone(), self.without_children(&self.outline.nodes[field.node]));
        Schema { properties: refined.map(refinement).collect(), ..self.without_children(node) }
    }

    fn without_children(&self, node: &Node) -> Schema {
        let constraint = |limit: &Restriction| match limit {
            Restriction::Value(Constraint::Unique(keys)) => Some(Constraint::ListType(keys.clone())),
            Restriction::Value(constraint) => Some(constraint.clone()),
            _ => None,
        };
        let constraints: Vec<Constraint> = node.limits.iter().filter_map(constraint).collect();
        let format =
            |constraint: &Constraint| if let Constraint::Format(name) = constraint { Some(name.clone()) } else { None };
        let rules = self.outline.rules_of(node).filter(|rule| rule.author == Author::Crd);
        Schema {
            // Of a discarded value, only the label has the type.
            types: match node.label.split(' ').next() {
                Some("list") => Types::ARRAY,
                Some("map" | "object") => Types::OBJECT,
                _ => node.types,
            },
            format: constraints.iter().find_map(format),
            encoding: (node.label == "integer or string").then_some(Encoding::IntOrString),
            default: node.default.clone().map(Box::new),
            enum_values: node.choices.clone().unwrap_or_default(),
            validations: rules.filter_map(|rule| Some(validation(rule.cel()?, rule.message.to_string()))).collect(),
            nullable: node.limits.contains(&Restriction::Nullable),
            preserves_unknown_fields: node.takes_unknown_fields,
            constraints,
            ..Schema::default()
        }
    }
}

/// An outline does not say `optionalOldSelf`, but a rule compiles only if it uses `oldSelf` accordingly.
fn validation(text: &str, message: String) -> Validation {
    let rule = Expression::new(text);
    let is_old = |expr: &Expr| {
        let mut owner = expr;
        while let Expr::Select(inner, _, Access::Read) = owner {
            owner = inner;
        }
        owner.is_variable("oldSelf")
    };
    let unwraps_it = |part: &Expr| match part {
        Expr::Call(Function::HasValue | Function::Value | Function::OrValue | Function::Or, args) => {
            args.first().is_some_and(is_old)
        }
        Expr::Comprehension(own) => matches!(own.kind, Macro::OptMap | Macro::OptFlatMap) && is_old(&own.range),
        _ => false,
    };
    let optional_old_self = Some(rule.reads_old_self() && rule.tree_or_unknown().contains(&unwraps_it));
    Validation { rule, message: Some(message), message_expression: None, field_path: None, optional_old_self }
}
