//! The rule inventory: every kind of a build with its fields and rules, and how far the schemas enforce each rule.
//!
//! It is made once, from the graph. `kubeschema rules` lists it, `diff` compares two, and the site draws it.

mod beyond_schemas;
pub(crate) mod descriptions;
mod from_graph;
mod outline;
mod places;
mod report;
mod restriction;
mod rule;
mod syntax;
mod tree;

pub(crate) use self::beyond_schemas::immutability_in_words;
pub(crate) use self::report::{KindReport, ListedRule, RuleCounts};
pub(crate) use self::restriction::Restriction;
pub(crate) use self::rule::{Author, Enforced, Lead, Message, Phase, Rule};
pub(crate) use self::syntax::Syntax;
pub(crate) use self::tree::{Inventory, Node, NodeId, Root, Slot, Treatment, join_path};

/// Declares a struct whose JSON leaves out each field that has its default value, which keeps outlines small.
macro_rules! sparse_json {
    ($(#[$outer:meta])* pub(crate) struct $name:ident { $($(#[$own:meta])* $vis:vis $field:ident: $type:ty,)+ }) => {
        $(#[$outer])*
        #[serde(default, rename_all = "camelCase")]
        pub(crate) struct $name {
            $($(#[$own])* #[serde(skip_serializing_if = "super::is_default")] $vis $field: $type,)+
        }
    };
}
use sparse_json;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
