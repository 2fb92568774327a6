//! Decides which parts of a self-contained file are written once and referred to with `$ref`.
//!
//! A validator's time to compile a file grows with the number of its subschemas and with their depth. But kubeconform's
//! JSON output says only "validation failed" for an error that is reached through a `$ref`. So conditions, which report
//! no error, are shared freely, and other parts only beneath fields that people seldom write.

use std::collections::HashSet;

use super::definitions::Definitions;
use crate::emit::tree::{Applicator, Assertion, Cycles, Described, FastHash, Form, Schema, Subschema};

/// Files smaller than this, in bytes, share only conditions.
const LARGE_FILE: usize = 100_000;
/// A reference to a place in the file is about this long, in bytes.
const WORTH_A_POINTER: usize = 120;
/// A condition of more bytes goes under `definitions` even if it is used once.
const LONG_CONDITION: usize = 700;

/// Where in a file a schema stands.
#[derive(Clone, Copy, Default)]
pub(in crate::emit) struct Position {
    /// Inside an `if`.
    pub is_condition: bool,
    /// Beneath a field that people seldom write.
    pub is_seldom_written: bool,
}

impl Position {
    pub const CONDITION: Self = Self { is_condition: true, is_seldom_written: false };

    pub fn of(self, subschema: &Subschema) -> Self {
        Self {
            is_condition: self.is_condition || subschema.keyword == Applicator::If,
            is_seldom_written: self.is_seldom_written || subschema.is_seldom_written,
        }
    }
}

#[derive(Default)]
pub(in crate::emit) struct Sharing<'a> {
    /// The conditions that go under `definitions`.
    pub conditions: Definitions,
    /// The schemas whose first copy is referred to from beneath a field that people seldom write.
    pub repeated: HashSet<&'a Schema, FastHash>,
}

impl<'a> Sharing<'a> {
    pub fn of(cycles: &'a Cycles, root: &'a Described) -> Self {
        Walk::of(cycles, root, usize::MAX).sharing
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
    /// Each with whether it was in a condition.
    seen: HashSet<(&'a Schema, bool), FastHash>,
    sharing: Sharing<'a>,
    /// The bytes so far. The walk stops once they pass the limit.
    size: usize,
    limit: usize,
}

impl<'a> Walk<'a> {
    fn of(cycles: &'a Cycles, root: &'a Described, limit: usize) -> Self {
        let is_large = cycles.resolve(&root.schema).inlined_size() > LARGE_FILE;
        let mut walk = Self { cycles, is_large, seen: HashSet::default(), sharing: Sharing::default(), size: 0, limit };
        walk.visit(&root.schema, Position::default(), false);
        walk
    }

    fn visit(&mut self, schema: &'a Schema, position: Position, is_whole_condition: bool) {
        let is_referred_to = if position.is_condition {
            self.hoist_condition(schema, is_whole_condition)
        } else {
            self.refer_to_first_copy(schema, position)
        };
        if is_referred_to || self.size > self.limit {
            return;
        }
        let schema = self.cycles.resolve(schema);
        self.size += schema.text().len();
        for part in schema.subschemas() {
            self.size += part.own_size();
            self.visit(&part.schema, position.of(part), !position.is_condition);
        }
    }

    /// Moves a repeated or long condition to `definitions`. Returns whether it has been visited before.
    fn hoist_condition(&mut self, condition: &'a Schema, is_whole: bool) -> bool {
        if !is_slow_to_compile(condition) {
            return false;
        }
        let is_repeated = !self.seen.insert((condition, true));
        let conditions = &mut self.sharing.conditions;
        let is_long = is_whole && condition.inlined_size() > LONG_CONDITION;
        if (is_repeated || is_long) && conditions.fragment_of(condition).is_none() {
            let name = format!("if{}", conditions.entries.len());
            conditions.add(name, Described { schema: condition.clone(), description: None });
        }
        is_repeated
    }

    /// Returns whether a reference takes the place of this copy.
    fn refer_to_first_copy(&mut self, schema: &'a Schema, position: Position) -> bool {
        if matches!(schema.form(), Form::Recursive(_)) {
            return !self.seen.insert((schema, false));
        }
        let is_worth_it = self.is_large && schema.keywords().is_some() && schema.inlined_size() > WORTH_A_POINTER;
        let is_referred_to = is_worth_it && !self.seen.insert((schema, false)) && position.is_seldom_written;
        if is_referred_to {
            self.sharing.repeated.insert(schema);
        }
        is_referred_to
    }
}

/// Whether a reference to it is quicker than a copy: it holds a long pattern, or at least two further schemas.
fn is_slow_to_compile(condition: &Schema) -> bool {
    let Some(keywords) = condition.keywords() else { return false };
    let has_pattern = keywords.assertions.iter().any(|assertion| matches!(assertion, Assertion::Pattern(_)));
    match keywords.subschemas() {
        [] => has_pattern && condition.text().len() > 28,
        [only] => {
            has_pattern
                || only.keyword == Applicator::PatternProperties
                || is_slow_to_compile(&only.schema)
                || !only.schema.subschemas().is_empty()
        }
        _ => true,
    }
}
