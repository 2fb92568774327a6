//! Simplifies a new rule for the manifests that were valid before, none of which sets a new field.
//!
//! If `colour` is new, `!has(self.colour) || self.size > 1` folds to `true`, so that rule breaks nothing.

use crate::cel::{Access, Comprehension, Expr, Macro, RULE_VARIABLES, Scope, Typed};
use crate::diff::versions::Versions;
use crate::model::types::Types;

pub(super) fn without_new_fields(rule: &Expr, versions: Versions) -> Expr {
    with_new_fields_unset(rule, &Scope(RULE_VARIABLES.map(|name| (name, Some(versions))).into())).folded()
}

/// With each test for a new field false, and each reading of one its zero value.
fn with_new_fields_unset<'e>(expr: &'e Expr, scope: &Scope<'e, Versions>) -> Expr {
    match expr {
        Expr::Select(owner, name, access) => {
            let name = name.unescaped();
            let owner = scope.schema_of(owner).filter(|owner| owner.is_surely_unset(&name));
            let unset = match access {
                Access::Has => owner.map(|_| Expr::FALSE),
                Access::Read => owner.filter(|owner| !owner.is_custom).and_then(|owner| zero_of(owner.field(&name)?)),
                Access::Optional => None,
            };
            unset.unwrap_or_else(|| expr.clone())
        }
        // `[self.a, self.b].all(list, …)` says the same of each.
        Expr::Comprehension(own) if let (Macro::All, Expr::List(items), None) = (own.kind, &own.range, &own.key) => {
            let of_item = |item: &Expr| {
                let mut inner = scope.clone();
                inner.0.push((&own.variable, scope.schema_of(item)));
                with_new_fields_unset(&own.body, &inner).folded() == Expr::TRUE
            };
            if items.iter().all(of_item) { Expr::TRUE } else { expr.clone() }
        }
        Expr::Comprehension(own) => {
            let range = with_new_fields_unset(&own.range, scope);
            let body = with_new_fields_unset(&own.body, &scope.inside(own));
            Expr::Comprehension(Box::new(Comprehension { range, body, ..(**own).clone() }))
        }
        _ => expr.map_parts(|part| with_new_fields_unset(part, scope)),
    }
}

/// What an unset field of a built-in kind reads as.
fn zero_of(field: Versions) -> Option<Expr> {
    match field.new.types {
        Types::ARRAY => Some(Expr::List(Vec::new())),
        Types::OBJECT => Some(Expr::Map(Vec::new())),
        Types::STRING => Some(Expr::literal("")),
        Types::BOOLEAN => Some(Expr::FALSE),
        Types::INTEGER => Some(Expr::literal(0)),
        _ => None,
    }
}

impl Typed for Versions<'_> {
    fn field(self, name: &str) -> Option<Self> {
        self.child(Some(name))
    }

    fn item(self) -> Option<Self> {
        self.child(None)
    }

    fn map_value(self) -> Option<Self> {
        self.map_values()
    }
}
