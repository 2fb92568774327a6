//! A new rule as it judges the manifests that were valid before: none of them sets a new field.

use std::sync::LazyLock;

use serde_json::Value;

use super::implication::operands;
use crate::account::outline::{Node, Outline};
use crate::cel::{Expr, Loop, unescape_field};
use crate::lower::facts::Fate;
use crate::model::types::Types;

/// One value, before and after.
#[derive(Clone, Copy)]
pub(super) struct Versions<'o> {
    pub old: (&'o Outline, &'o Node),
    pub new: (&'o Outline, &'o Node),
    /// In a custom resource it is an error to read an unset field. In a built-in kind that reads as zero.
    pub is_custom: bool,
}

/// What the names of a rule stand for, where that is known. A later one hides an earlier.
type Scope<'e, 'o> = Vec<(&'e str, Option<Versions<'o>>)>;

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
        reduce(rule, &mut vec![("self", Some(self)), ("oldSelf", Some(self))])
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
            Types::OBJECT => Some(Expr::Table(Vec::new())),
            Types::STRING => Some(literal("")),
            Types::BOOLEAN => Some(literal(false)),
            Types::INTEGER => Some(literal(0)),
            _ => None,
        }
    }
}

fn literal(value: impl Into<Value>) -> Expr {
    Expr::Literal(value.into())
}

fn value_of<'o>(expr: &Expr, scope: &Scope<'_, 'o>) -> Option<Versions<'o>> {
    match expr {
        Expr::Name(name) => scope.iter().rfind(|(known, _)| known == name)?.1,
        Expr::Select(owner, field) => value_of(owner, scope)?.inner(Some(&unescape_field(field))),
        _ => None,
    }
}

fn reduce<'e>(expr: &'e Expr, scope: &mut Scope<'e, '_>) -> Expr {
    match expr {
        Expr::Has(owner, field) => {
            let is_unset = value_of(owner, scope).is_some_and(|owner| owner.is_surely_unset(&unescape_field(field)));
            if is_unset || is_empty(&reduce(owner, scope)) { literal(false) } else { expr.clone() }
        }
        Expr::Select(owner, field) => {
            value_of(owner, scope).and_then(|owner| owner.zero_of(&unescape_field(field))).unwrap_or(expr.clone())
        }
        Expr::List(items) => Expr::List(items.iter().map(|item| reduce(item, scope)).collect()),
        Expr::Call { function, is_method, args } => {
            let args: Vec<Expr> = args.iter().map(|arg| reduce(arg, scope)).collect();
            fold_call(function, &args).unwrap_or(Expr::Call { function: function.clone(), is_method: *is_method, args })
        }
        Expr::Loop { kind, range, variable, body } => {
            scope.push((variable, value_of(range, scope).and_then(|list| list.inner(None))));
            let body = reduce(body, scope);
            scope.pop();
            fold_loop(*kind, reduce(range, scope), variable, body)
        }
        _ => expr.clone(),
    }
}

fn is_empty(expr: &Expr) -> bool {
    *expr == Expr::List(Vec::new()) || *expr == Expr::Table(Vec::new())
}

fn fold_call(function: &str, args: &[Expr]) -> Option<Expr> {
    let (yes, no) = (literal(true), literal(false));
    match (function, args) {
        ("!_", [Expr::Literal(Value::Bool(value))]) => Some(literal(!value)),
        ("_||_", _) if args.contains(&yes) => Some(yes),
        ("_&&_", _) if args.contains(&no) => Some(no),
        ("_||_", [other, neutral] | [neutral, other]) if *neutral == no => Some(other.clone()),
        ("_&&_", [other, neutral] | [neutral, other]) if *neutral == yes => Some(other.clone()),
        ("_+_", [other, neutral] | [neutral, other]) if *neutral == literal(0) => Some(other.clone()),
        ("_?_:_", [Expr::Literal(Value::Bool(test)), then, otherwise]) => {
            Some(if *test { then } else { otherwise }.clone())
        }
        ("_?_:_", [test, then, otherwise]) if *then == yes && *otherwise == yes && is_presence(test) => Some(yes),
        ("@in", [_, empty]) if is_empty(empty) => Some(no),
        ("size", [empty]) if is_empty(empty) || *empty == literal("") => Some(literal(0)),
        ("_==_", [Expr::Literal(a), Expr::Literal(b)]) if Types::of(a) == Types::of(b) => Some(literal(a == b)),
        ("_!=_", [Expr::Literal(a), Expr::Literal(b)]) if Types::of(a) == Types::of(b) => Some(literal(a != b)),
        ("_<_" | "_>=_", [Expr::Literal(a), Expr::Literal(b)]) => {
            Some(literal((a.as_i64()? < b.as_i64()?) == (function == "_<_")))
        }
        ("_>_" | "_<=_", [Expr::Literal(a), Expr::Literal(b)]) => {
            Some(literal((a.as_i64()? > b.as_i64()?) == (function == "_>_")))
        }
        _ => None,
    }
}

/// Whether it only asks which fields of `self` are set, and so cannot fail.
fn is_presence(test: &Expr) -> bool {
    let parts = ["!_", "_&&_", "_||_"].into_iter().find_map(|operator| operands(test, operator));
    parts.map_or(matches!(test, Expr::Has(owner, _) if matches!(**owner, Expr::Name(_))), |parts| {
        parts.iter().all(is_presence)
    })
}

fn fold_loop(kind: Loop, mut range: Expr, variable: &str, body: Expr) -> Expr {
    // `[has(self.a), has(self.b)].filter(x, x)` counts what is set.
    let counts_true_items = kind != Loop::All && kind != Loop::Map && body == Expr::Name(variable.to_owned());
    if let Expr::List(items) = &mut range {
        items.retain(|item| !counts_true_items || *item != literal(false));
    }
    match kind {
        Loop::All if is_empty(&range) || body == literal(true) => literal(true),
        Loop::Exists | Loop::ExistsOne if is_empty(&range) || body == literal(false) => literal(false),
        Loop::Filter | Loop::Map if is_empty(&range) => Expr::List(Vec::new()),
        _ => Expr::Loop { kind, range: range.into(), variable: variable.to_owned(), body: body.into() },
    }
}
