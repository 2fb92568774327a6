//! Decides which parts of a self-contained file are written once and referred to with `$ref`.
//!
//! kubeconform's JSON output says only "validation failed" for an error that is reached through a `$ref`. So a schema
//! that reports errors is shared only where that costs people little. Conditions are left to `hoisting`.

use std::collections::HashSet;

use super::definitions::Definitions;
use super::hoisting::Conditions;
use crate::emit::tree::{Applicator, Cycles, Described, FastHash, Form, Schema, Subschema};

/// A file of fewer bytes shares only conditions.
const LARGE_FILE: usize = 100_000;
/// A part of fewer bytes, such as one check with a short message, is not worth a vaguer error.
const WORTH_A_VAGUER_ERROR: usize = 175;

/// Where in a file a schema stands.
#[derive(Clone, Copy, Default)]
pub(in crate::emit) struct Position {
    /// Inside an `if`.
    pub is_condition: bool,
    /// Beneath a field that people seldom write, or under `allOf`, whose errors kubeconform's JSON leaves out anyway.
    pub may_refer_back: bool,
    /// The number of steps in the pointer to it.
    depth: usize,
}

impl Position {
    pub const CONDITION: Self = Self { is_condition: true, may_refer_back: false, depth: 0 };

    pub fn of(self, subschema: &Subschema) -> Self {
        let keyword = subschema.keyword;
        Self {
            is_condition: self.is_condition || keyword == Applicator::If,
            may_refer_back: self.may_refer_back || subschema.is_seldom_written || keyword == Applicator::AllOf,
            depth: self.depth + if keyword.holds_a_map() || keyword.holds_a_list() { 2 } else { 1 },
        }
    }
}

#[derive(Default)]
pub(in crate::emit) struct Sharing<'a> {
    /// The conditions that go under `definitions`.
    pub conditions: Definitions,
    /// The schemas whose first copy is referred to from each later position that may refer back.
    pub repeated: HashSet<&'a Schema, FastHash>,
}

impl<'a> Sharing<'a> {
    pub fn of(cycles: &'a Cycles, root: &'a Described) -> Self {
        let Walk { conditions, repeated, .. } = Walk::of(cycles, root, usize::MAX);
        Self { conditions: conditions.hoist(), repeated }
    }
}

/// Whether a file would take more than `limit` bytes even with its parts shared. It is found without printing.
pub(crate) fn size_exceeds(cycles: &Cycles, root: &Described, limit: usize) -> bool {
    root.inlined_size(cycles) > limit && Walk::of(cycles, root, limit).size > limit
}

/// Visits the schemas of a file in the order in which they will be printed.
struct Walk<'a> {
    cycles: &'a Cycles,
    is_large: bool,
    conditions: Conditions<'a>,
    /// The schemas that a later copy could refer to.
    written: HashSet<&'a Schema, FastHash>,
    repeated: HashSet<&'a Schema, FastHash>,
    /// The bytes so far, as if no condition were shared. The walk stops once they pass the limit.
    size: usize,
    limit: usize,
}

impl<'a> Walk<'a> {
    fn of(cycles: &'a Cycles, root: &'a Described, limit: usize) -> Self {
        let is_large = cycles.resolve(&root.schema).inlined_size() > LARGE_FILE;
        let (conditions, written, repeated) = Default::default();
        let mut walk = Self { cycles, is_large, conditions, written, repeated, size: 0, limit };
        walk.visit(&root.schema, Position::default());
        walk
    }

    fn visit(&mut self, schema: &'a Schema, position: Position) {
        if position.is_condition {
            self.conditions.add(schema, position.depth);
            self.size = self.size.saturating_add(schema.inlined_size());
        } else if self.is_later_copy(schema, position) {
            self.repeated.insert(schema);
        } else if self.size <= self.limit {
            let schema = self.cycles.resolve(schema);
            self.size = self.size.saturating_add(schema.text().len());
            for part in schema.subschemas() {
                self.size = self.size.saturating_add(part.own_size());
                self.visit(&part.schema, position.of(part));
            }
        }
    }

    /// Whether a reference to the first copy takes the place of this one.
    fn is_later_copy(&mut self, schema: &'a Schema, position: Position) -> bool {
        let is_recursive = matches!(schema.form(), Form::Recursive(_));
        let saves_much = !schema.subschemas().is_empty() && schema.inlined_size() >= WORTH_A_VAGUER_ERROR;
        let is_worth_it = is_recursive || (self.is_large && saves_much);
        is_worth_it && !self.written.insert(schema) && (is_recursive || position.may_refer_back)
    }
}
