//! What can still be said of a whole value that a policy sees otherwise than our rules do.

use serde_json::{Value, json};

use super::cases::{Cases, Leaf};
use super::state::{Reading, Rewriter};
use crate::cel::{Expr, Function};
use crate::go::quantity::Quantity;
use crate::model::types::Types;

/// Each field doubles the cases. This is enough for a selector or a container's resources.
const MOST_COUNTED_FIELDS: usize = 3;

impl Rewriter<'_, '_> {
    pub(super) fn is_small_struct(&self, leaf: &Leaf) -> bool {
        let is_small = |count: usize| (1..=MOST_COUNTED_FIELDS).contains(&count);
        matches!(self.reading, Reading::Policy(..))
            && self.node(leaf).is_some_and(|node| node.is_go() && node.is_struct() && is_small(node.fields.len()))
    }

    pub(super) fn count_fields(&mut self, object: &Leaf) -> Cases {
        let fields = self.node(object).into_iter().flat_map(|node| &node.fields);
        let tests: Vec<Cases> = fields.map(|(name, _)| self.has(object, &Leaf::constant(*name))).collect();
        self.then_all(&tests, &mut |_, outcomes| {
            Leaf::constant(outcomes.iter().filter(|outcome| **outcome == Leaf::constant(true)).count()).into()
        })
    }

    /// A policy sees a custom resource as plain JSON: `2` is an integer in any field, and every list has an order.
    pub(super) fn is_typed_otherwise(&self, function: Function, argument: &Leaf) -> bool {
        let is_policy = matches!(self.reading, Reading::Policy(..));
        self.node(argument).filter(|node| is_policy && !node.is_go()).is_some_and(|node| match function {
            Function::Type
            | Function::String
            | Function::Plus
            | Function::Minus
            | Function::Times
            | Function::Divide
            | Function::Remainder => node.types == Types::NUMBER,
            Function::Equal | Function::NotEqual => node.set_keys().is_some(),
            _ => false,
        })
    }

    /// None where plain equality will do, or nothing is known.
    pub(super) fn stored_equality(&mut self, first: &Leaf, second: &Leaf) -> Option<Expr> {
        if !matches!(self.reading, Reading::Policy(..)) {
            return None;
        }
        let is_empty_map = |leaf: &Leaf| *leaf == Leaf::Constant(json!({}));
        for (one, other) in [(first, second), (second, first)] {
            if self.is_small_struct(one) && is_empty_map(other) {
                let count = self.count_fields(one);
                let is_empty = self.then(&count, &mut |_, count| Leaf::constant(*count == Leaf::constant(0)).into());
                return Some(self.flatten(&is_empty));
            }
            if self.is_quantity(one) {
                return self.same_quantity_text(one, other);
            }
        }
        None
    }

    /// Two amounts never share a spelling, but one amount has several.
    fn same_quantity_text(&self, quantity: &Leaf, other: &Leaf) -> Option<Expr> {
        let amount = |leaf: &Leaf| match leaf {
            Leaf::Place(value, _) if self.is_quantity(leaf) => Some(value.clone().call(Function::ResourceAmount, [])),
            Leaf::Constant(Value::String(text)) => Some(Expr::literal(&**text).call(Function::ResourceAmount, [])),
            _ => None,
        };
        if matches!(other, Leaf::Constant(value) if value.as_str().and_then(Quantity::parse).is_none()) {
            return Some(Expr::FALSE);
        }
        let order = amount(quantity)?.call(Function::CompareTo, [amount(other)?]);
        Some(Expr::all([order.call(Function::Equal, [Expr::Literal(0.into())]), Expr::UNKNOWN]))
    }
}
