//! The passes, each of which adds one sort of demand to a node's draft.

mod decoding;
mod overlays;
mod presence;
mod reports;
mod source;

use super::draft::Draft;
use super::facts::Facts;
use super::notes;

/// The order is that of the checks, and so decides which message a validator prints first. Those of `presence` ask
/// what the earlier ones refuse.
pub(super) const PASSES: [fn(&mut Draft); 8] = [
    decoding::check_syntax,
    source::apply_constraints,
    overlays::apply_items,
    presence::require_fields,
    presence::refuse_zero,
    presence::state_types,
    reports::plan_reports,
    describe,
];

fn describe(draft: &mut Draft) {
    let (node, shape) = (draft.node, &mut draft.shape);
    shape.notes = notes::notes(draft.graph, node, std::mem::take(&mut shape.notes.rules));
    shape.notes.facts = Facts::of(node);
    let extensions = [&node.schema.extensions, &node.declared.extensions];
    shape.extensions = extensions.into_iter().filter(|keywords| !keywords.is_empty()).collect();
}
