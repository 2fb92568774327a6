//! The passes, each of which adds one sort of demand to a node's builder.

pub(crate) mod builder;
mod decoding;
mod locate;
mod overlays;
mod presence;
pub(super) mod reports;
mod source;

use self::builder::ShapeBuilder;
use crate::inventory::descriptions;

/// The order is that of the checks, and so decides which message a validator prints first. Those of `presence` ask
/// what the earlier ones refuse.
pub(super) const PASSES: [fn(&mut ShapeBuilder); 8] = [
    decoding::check_syntax,
    source::apply_constraints,
    overlays::apply_items,
    presence::require_fields,
    presence::refuse_zero,
    presence::state_types,
    reports::plan_reports,
    describe,
];

fn describe(builder: &mut ShapeBuilder) {
    let (node, shape) = (builder.node, &mut builder.shape);
    shape.notes.default = node.default.cloned();
    shape.notes.deprecated = node.deprecated.map(str::to_owned);
    shape.notes.values = descriptions::known_values(node);
    let extensions = [&node.schema.extensions, &node.declared.extensions];
    shape.extensions = extensions.into_iter().filter(|keywords| !keywords.is_empty()).collect();
}
