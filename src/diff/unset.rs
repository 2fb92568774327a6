//! A new rule as it judges the manifests that were valid before: none of them sets a new field.

use std::sync::LazyLock;

use crate::account::outline::{Node, Outline};
use crate::cel::{Access, Comprehension, Expr, RULE_VARIABLES, Scope, Typed};
use crate::lower::restrictions::Fate;
use crate::model::types::Types;

/// One value, before and after.
#[derive(Clone, Copy)]
pub(super) struct Versions<'o> {
    pub old: (&'o Outline, &'o Node),
    pub new: (&'o Outline, &'o Node),
    /// In a custom resource it is an error to read an unset field. In a built-in kind that reads as zero.
    pub is_custom: bool,
}

impl<'o> Versions<'o> {
    /// A field that was discarded is told of by itself, so it counts as new.
    pub(super) fn is_surely_unset(self, name: &str) -> bool {
        let (old, (outline, new)) = (self.old.1, self.new);
        let was_unusable = match old.field(name) {
            Some(field) => matches!(field.fate, Fate::Dropped(_)),
            None => !old.takes_unknown_fields && old.element.is_none(),
        };
        was_unusable && new.field(name).is_some_and(|field| outline.nodes[field.node].default.is_none())
    }

    pub(super) fn without_new_fields(self, rule: &Expr) -> Expr {
        with_new_fields_unset(rule, &Scope(RULE_VARIABLES.map(|name| (name, Some(self))).into())).folded()
    }

    /// A field, or with `None` an item of a list.
    fn inner(self, name: Option<&str>) -> Option<Self> {
        let step = |(outline, node): (&'o Outline, &'o Node)| {
            let item = node.element.as_ref().filter(|_| node.types == Types::ARRAY);
            Some((outline, &outline.nodes[name.map_or(item, |name| node.field(name))?.node]))
        };
        // What was not there had no fields, so all of its own are new.
        static NOTHING: LazyLock<Node> = LazyLock::new(Node::default);
        let is_new = !self.is_custom && name.is_some_and(|name| self.is_surely_unset(name));
        Some(Self { old: if is_new { (self.old.0, &NOTHING) } else { step(self.old)? }, new: step(self.new)?, ..self })
    }

    /// What an unset field of a built-in kind reads as.
    fn zero_of(self, name: &str) -> Option<Expr> {
        let field = self.new.1.field(name).filter(|_| !self.is_custom && self.is_surely_unset(name))?;
        match self.new.0.nodes[field.node].types {
            Types::ARRAY => Some(Expr::List(Vec::new())),
            Types::OBJECT => Some(Expr::Map(Vec::new())),
            Types::STRING => Some(Expr::literal("")),
            Types::BOOLEAN => Some(Expr::literal(false)),
            Types::INTEGER => Some(Expr::literal(0)),
            _ => None,
        }
    }
}

impl Typed for Versions<'_> {
    fn field(self, name: &str) -> Option<Self> {
        self.inner(Some(name))
    }

    fn item(self) -> Option<Self> {
        self.inner(None)
    }

    fn map_value(self) -> Option<Self> {
        None
    }
}

/// With each test for a new field false, and each reading of one its zero value.
fn with_new_fields_unset<'e>(expr: &'e Expr, scope: &Scope<'e, Versions>) -> Expr {
    match expr {
        Expr::Select(owner, name, access) => {
            let (owner, name) = (scope.schema_of(owner), name.unescaped());
            let unset = match access {
                Access::Has => owner.filter(|owner| owner.is_surely_unset(&name)).map(|_| Expr::FALSE),
                Access::Read => owner.and_then(|owner| owner.zero_of(&name)),
                Access::Optional => None,
            };
            unset.unwrap_or_else(|| expr.clone())
        }
        Expr::Comprehension(own) => {
            let (range, body) =
                (with_new_fields_unset(&own.range, scope), with_new_fields_unset(&own.body, &scope.inside(own)));
            Expr::Comprehension(Box::new(Comprehension { range, body, ..(**own).clone() }))
        }
        _ => expr.map_parts(|part| with_new_fields_unset(part, scope)),
    }
}
