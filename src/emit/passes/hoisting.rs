//! Moves the conditions of a file that are repeated, or large and deep, to its `definitions`.
//!
//! A validator's time to compile a file grows with the number of its subschemas and with their depth. No error is
//! reported from inside an `if`, so a `$ref` there makes no message vaguer.

use indexmap::IndexMap;

use super::definitions::Definitions;
use crate::emit::tree::{Described, FastHash, SUBSCHEMA_COST, Schema};

/// A `$ref` is a subschema with an address to parse, and one more step for each value that is validated.
const REFERENCE_COST: usize = SUBSCHEMA_COST + 4;
/// A subschema costs twice as much this many steps further from the root of the file.
const STEPS_THAT_DOUBLE_THE_COST: usize = 40;
/// `/definitions/NAME`.
const DEPTH_OF_A_DEFINITION: usize = 2;

/// The conditions of one file and their parts, each after its own parts.
#[derive(Default)]
pub(super) struct Conditions<'a>(IndexMap<&'a Schema, Uses, FastHash>);

#[derive(Default)]
struct Uses {
    count: usize,
    /// The greatest depth at which it is a whole `if`.
    depth: usize,
}

impl<'a> Conditions<'a> {
    /// Counts one use. Its parts are counted for the first use only, as if every later one were a reference.
    pub(super) fn add(&mut self, condition: &'a Schema, depth: usize) {
        if condition.cost() <= REFERENCE_COST {
            return;
        }
        if !self.0.contains_key(condition) {
            condition.subschemas().iter().for_each(|part| self.add(&part.schema, 0));
        }
        let uses = self.0.entry(condition).or_default();
        uses.count += 1;
        uses.depth = uses.depth.max(depth);
    }

    pub(super) fn hoist(self) -> Definitions {
        let mut definitions = Definitions::default();
        // What one use of each condition costs: a reference, or a copy with references in it.
        let mut costs = Vec::with_capacity(self.0.len());
        for (&condition, uses) in &self.0 {
            let cost_of = |part: &Schema| self.0.get_index_of(part).map_or(part.cost(), |index| costs[index]);
            let parts = condition.subschemas().iter().map(|part| cost_of(&part.schema)).sum::<usize>();
            let cost = condition.own_cost() + parts;
            let saved_by_sharing = (uses.count - 1) * cost;
            let saved_by_depth = parts * uses.depth.saturating_sub(DEPTH_OF_A_DEFINITION) / STEPS_THAT_DOUBLE_THE_COST;
            let is_hoisted = saved_by_sharing + saved_by_depth > uses.count * REFERENCE_COST;
            costs.push(if is_hoisted { REFERENCE_COST } else { cost });
            if is_hoisted {
                let name = format!("if{}", definitions.entries.len());
                definitions.add(name, Described { schema: condition.clone(), description: None });
            }
        }
        definitions
    }
}
