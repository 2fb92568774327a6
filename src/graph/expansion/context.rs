//! All that a node depends on besides its schema. Places with one schema and one context share a node.

use super::cursors::Cursors;
use crate::graph::node::{Depth, Position};
use crate::model::Semantics;
use crate::overlay::item::{Effect, Route};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    /// A kind with all its rules.
    Verdict,
    /// A type on its own, with the field constraints that hold anywhere.
    Helper,
    /// Names and types only.
    Structure,
}

impl Purpose {
    pub(crate) fn wants(self, route: &Route) -> bool {
        match (&route.effect, self) {
            (Effect::Anchor(_), _) => false,
            (Effect::Enter(_), _) => self != Self::Helper,
            (Effect::Apply(_), Self::Verdict) => true,
            (Effect::Apply(_), Self::Helper) => {
                route.keywords().is_some_and(|keywords| keywords.unchecked_if.is_none())
                    && route.application().is_some_and(|applied| !applied.item.is_only_for_updates())
                    && route.reach.place_lists().next().is_none()
            }
            (Effect::Apply(_), Self::Structure) => route
                .keywords()
                .is_some_and(|keywords| keywords.open || keywords.deprecated.is_some() || !keywords.types.0.is_empty()),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    pub inherited: Inherited,
    pub slot: Slot,
    pub cursors: Cursors,
}

/// What a node hands down to its children.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Inherited {
    pub purpose: Purpose,
    pub semantics: Semantics,
    pub depth: Depth,
    pub is_open: bool,
    pub ignores_required: bool,
    pub ignores_enum: bool,
    /// A bit for each list of namespaces that the object is taken to be in.
    pub exempt: u32,
}

/// What a node's parent says of that node alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub position: Position,
    pub source_requires: bool,
    /// No known release tells what the server does with the field.
    pub is_uncertain: bool,
}

impl Slot {
    pub(crate) fn at(position: Position) -> Self {
        Self { position, source_requires: false, is_uncertain: false }
    }
}

impl Inherited {
    pub(crate) fn at_root(purpose: Purpose, semantics: Semantics) -> Self {
        let depth = if purpose == Purpose::Structure { Depth::JsonTypes } else { Depth::Everything };
        Self {
            purpose,
            semantics,
            depth,
            is_open: false,
            ignores_required: false,
            ignores_enum: false,
            exempt: if purpose == Purpose::Helper { u32::MAX } else { 0 },
        }
    }

    pub(crate) fn is_exempt_from(&self, route: &Route) -> bool {
        route.reach.exemption.as_ref().is_some_and(|exemption| self.exempt & 1 << exemption.number != 0)
    }

    pub(crate) fn limit_depth(&mut self, depth: Depth) {
        self.depth = self.depth.min(depth);
    }
}
