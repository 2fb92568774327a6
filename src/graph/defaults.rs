//! What the API server makes of a value that is left out, null or zero, before it validates an object.
//!
//! That differs between a built-in kind, which is a Go struct, and a custom resource; and between a field, a list's item
//! and a map's value. It is worked out here, once for each node. The validator and the schema compiler only read it.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::node::{Node, Position};
use crate::model::Semantics;
use crate::model::types::Types;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Defaults<'a> {
    pub unset: Unset<'a>,
    pub null: Null,
    /// Go's zero value of the node's type.
    pub zero: &'static Value,
    /// The values that, written here, mean the same as leaving the field out.
    pub same_as_unset: &'static [Value],
}

/// What a rule reads where nothing is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unset<'a> {
    Default(&'a Value),
    Zero,
    /// Reading it is an error.
    Missing,
    /// It may have a default that the source does not show.
    Unknown,
}

/// What a written null becomes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Null {
    /// The same as if nothing were written: the default, or else no field or entry at all.
    Unset,
    /// The zero value, which is then validated.
    Zero,
    Kept,
    /// A value of the wrong type.
    Invalid,
    Unknown,
}

/// The empty string comes after the number, so that the two make a slice.
static ZEROS: LazyLock<[Value; 6]> =
    LazyLock::new(|| [json!({}), json!([]), json!(false), json!(0), json!(""), Value::Null]);

impl<'a> Defaults<'a> {
    /// Those of a node that the overlays have not been applied to yet.
    pub(super) const NONE: Self =
        Self { unset: Unset::Missing, null: Null::Unset, zero: &Value::Null, same_as_unset: &[] };

    pub(super) fn of(node: &Node<'a>) -> Self {
        let default = node.default.filter(|default| !node.is_dropped && !default.is_null());
        let unset = match (default, node.semantics) {
            (Some(default), _) => Unset::Default(default),
            (None, Semantics::Go) => Unset::Zero,
            (None, Semantics::Custom) => Unset::Missing,
            (None, Semantics::CustomWithoutDefaults) => Unset::Unknown,
        };
        let is_element = matches!(node.position, Position::Item | Position::MapValue);
        let null = match node.semantics {
            Semantics::Go if is_element => Null::Zero,
            Semantics::Go => Null::Unset,
            _ if node.schema.nullable => Null::Kept,
            Semantics::CustomWithoutDefaults if is_element => Null::Unknown,
            _ if node.position != Position::Item || default.is_some() => Null::Unset,
            _ if node.types == Types::ANY => Null::Kept,
            _ => Null::Invalid,
        };
        let zero = match node.schema.types {
            _ if node.is_struct() || node.is_map() => 0,
            Types::ARRAY => 1,
            Types::BOOLEAN => 2,
            Types::STRING => 4,
            Types::ANY => 5,
            _ => 3,
        };
        // Go cannot tell a zero from nothing, but behind a pointer.
        let hides_zero = node.is_go() && !node.is_pointer && node.position == Position::Field && !node.is_struct();
        let same_as_unset = match node.schema.types {
            types if !hides_zero || types == Types::ANY => &[],
            types if types == Types::STRING | Types::INTEGER => &ZEROS[3..=4],
            _ => &ZEROS[zero..=zero],
        };
        Self { unset, null, zero: &ZEROS[zero], same_as_unset }
    }

    /// The default, if there is one.
    pub(crate) fn default(&self) -> Option<&'a Value> {
        if let Unset::Default(default) = self.unset { Some(default) } else { None }
    }

    /// What a rule reads where nothing is written, if that is one known value.
    pub(crate) fn unset_value(&self) -> Option<&'a Value> {
        self.default().or((self.unset == Unset::Zero).then_some(self.zero))
    }

    /// Whether writing this is the same as leaving the field out.
    pub(crate) fn means_unset(&self, written: &Value) -> bool {
        self.same_as_unset.contains(written)
    }
}
