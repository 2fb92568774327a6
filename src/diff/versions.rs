//! The old and the new version of one value, which is what each comparison works on.

use std::sync::LazyLock;

use crate::inventory::{Inventory, Node, Slot, Treatment};
use crate::model::types::Types;

#[derive(Clone, Copy)]
pub(super) struct Outlines<'o> {
    pub old: &'o Inventory,
    pub new: &'o Inventory,
}

#[derive(Clone, Copy)]
pub(super) struct Versions<'o> {
    pub outlines: Outlines<'o>,
    pub old: &'o Node,
    pub new: &'o Node,
    /// In a custom resource it is an error to read an unset field. In a built-in kind that reads as zero.
    pub is_custom: bool,
}

impl<'o> Versions<'o> {
    /// Whether the new version sees this field unset in every manifest that was valid before. One that used to be
    /// discarded does not count, since a valid manifest could have it, unless it is discarded still.
    pub(super) fn is_surely_unset(self, name: &str) -> bool {
        let was_unusable =
            self.old.field(name).is_none() && !self.old.takes_unknown_fields && self.old.element.is_none();
        let is_unset = |field: &Slot| {
            was_unusable && self.outlines.new.nodes[field.node].default.is_none()
                || matches!(field.treatment, Treatment::Dropped(_))
        };
        // An overlay's rule may serve several versions of a type, and read a field that this one never has.
        self.new
            .field(name)
            .map_or(!self.is_custom && self.new.element.is_none() && !self.new.takes_unknown_fields, is_unset)
    }

    /// As for a downgrade.
    pub(super) fn reversed(self) -> Self {
        let outlines = Outlines { old: self.outlines.new, new: self.outlines.old };
        Self { outlines, old: self.new, new: self.old, ..self }
    }

    /// The versions of a map's values.
    pub(super) fn map_values(self) -> Option<Self> {
        let values = |outline: &'o Inventory, node: &Node| {
            Some(&outline.nodes[node.element.as_ref().filter(|_| node.types == Types::OBJECT)?.node])
        };
        Some(Self { old: values(self.outlines.old, self.old)?, new: values(self.outlines.new, self.new)?, ..self })
    }

    /// The versions of a field, or with `None` of a list's item.
    pub(super) fn child(self, name: Option<&str>) -> Option<Self> {
        let step = |outline: &'o Inventory, node: &Node| {
            let item = node.element.as_ref().filter(|_| node.types == Types::ARRAY);
            Some(&outline.nodes[name.map_or(item, |name| node.field(name))?.node])
        };
        // What was not there had no fields, so all of its own are new.
        static NOTHING: LazyLock<Node> = LazyLock::new(Node::default);
        let is_new = !self.is_custom && name.is_some_and(|name| self.is_surely_unset(name));
        let old = if is_new { &NOTHING } else { step(self.outlines.old, self.old)? };
        Some(Self { old, new: step(self.outlines.new, self.new).or(is_new.then_some(&NOTHING))?, ..self })
    }
}
