//! What a decoder checks: integer ranges, quantities, times, base64, and keys in any letter case.

use super::builder::ShapeBuilder;
use crate::graph::node::Depth;
use crate::inventory::Syntax;
use crate::lower::cond::{Cond, Limit};
use crate::model::formats::{BASE64, MICRO_TIME, QUANTITY, TIME};
use crate::model::schema::Encoding;
use crate::model::types::Types;

pub(super) fn check_syntax(builder: &mut ShapeBuilder) {
    let (node, checks) = (builder.node, &mut builder.shape.checks);
    if node.depth < Depth::Decoding {
        return;
    }
    if node.schema.ignores_key_case {
        let names: Vec<&str> = node.schema.properties.keys().map(String::as_str).collect();
        let spellings: Vec<String> = names.iter().map(|name| name.chars().map(in_any_case).collect()).collect();
        let is_field = Cond::pattern(format!("^({})$", spellings.join("|")));
        checks.of_keys(is_field, &format!("one of the fields {}", names.join(", ")));
    }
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
        (Some(Encoding::Quantity), _) => checks.explained(Cond::pattern(QUANTITY), Syntax::Quantity.message()),
        (Some(Encoding::Time), _) => checks.explained(Cond::pattern(TIME), Syntax::Time.message()),
        (Some(Encoding::MicroTime), _) => {
            checks.explained(Cond::pattern(MICRO_TIME), Syntax::MicroTime.message());
        }
        (None, Some("byte")) if node.holds_bytes() => {
            checks.explained(Cond::pattern(BASE64), Syntax::Base64.message());
            builder.shape.takes_byte_list = true;
        }
        _ => {}
    }
}

/// A pattern for a letter or a digit. Go also folds the Kelvin sign and the long s.
fn in_any_case(letter: char) -> String {
    match letter.to_ascii_lowercase() {
        'k' => "[kK\u{212A}]".to_owned(),
        's' => "[sS\u{17F}]".to_owned(),
        lower => format!("[{lower}{}]", lower.to_ascii_uppercase()),
    }
}
