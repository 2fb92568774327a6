//! What a decoder checks: integer ranges, quantities, times and base64.

use crate::graph::node::Depth;
use crate::lower::cond::{Cond, Limit};
use crate::lower::draft::Draft;
use crate::lower::formats::{BASE64, MICRO_TIME, QUANTITY, TIME};
use crate::lower::scalars::takes_bytes;
use crate::model::schema::Encoding;
use crate::model::types::Types;

pub(super) fn check_syntax(draft: &mut Draft) {
    let (node, checks) = (draft.node, &mut draft.shape.checks);
    if node.depth < Depth::Decoding {
        return;
    }
    draft.shape.encoding = node.schema.encoding;
    let mut within = |least: i64, most: i64| {
        checks.plain(Limit::Minimum.of(least), || format!("at least {least}"));
        checks.plain(Limit::Maximum.of(most), || format!("at most {most}"));
    };
    match (node.schema.encoding, node.schema.format.as_deref()) {
        (Some(Encoding::IntOrString), _) if node.is_go() => within(i32::MIN.into(), i32::MAX.into()),
        (None, Some("int32")) if node.is_go() && node.schema.types == Types::INTEGER => {
            within(i32::MIN.into(), i32::MAX.into())
        }
        // The server does not hold a custom resource to 32 bits, but past 64 a number is no integer to it.
        (None, Some("int32" | "int64")) if node.schema.types == Types::INTEGER => within(i64::MIN, i64::MAX),
        (Some(Encoding::Quantity), _) => checks.plain(Cond::pattern(QUANTITY), || "a quantity".into()),
        (Some(Encoding::Time), _) => checks.explained(Cond::pattern(TIME), "a time, such as 2030-01-31T12:00:00Z"),
        (Some(Encoding::MicroTime), _) => {
            checks
                .explained(Cond::pattern(MICRO_TIME), "a time with six decimals, such as 2030-01-31T12:00:00.000000Z");
        }
        (None, Some("byte")) if takes_bytes(node) => {
            checks.explained(Cond::pattern(BASE64), "base64, with its = padding");
            draft.shape.takes_byte_list = true;
        }
        _ => {}
    }
}
