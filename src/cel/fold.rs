//! Constant folding: expressions made as simple as their known parts allow.
//!
//! `has(self.a) && 1 + 1 == 2` folds to `has(self.a)`.

use serde_json::Value as Json;

use super::eval::Dialect;
use super::syntax::{Access, Comprehension, Expr, Function, Macro};
use super::value::{Outcome, Stop, Value};

impl Expr {
    /// Its value, which is unknown if it depends on a variable or if JSON has no such value.
    pub(crate) fn constant(&self) -> Outcome<Json> {
        as_json(&self.evaluate(&[], &Dialect::CustomResource).value?).ok_or(Stop::Unknown)
    }

    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Literal(Json::Bool(truth)) => Self::literal(!truth),
            Self::Not(operand) => *operand,
            other => Self::Not(Box::new(other)),
        }
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        joined(Self::And, false, parts)
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        joined(Self::Or, true, parts)
    }

    /// `self ? then : otherwise`
    pub(crate) fn choose(self, then: Self, otherwise: Self) -> Self {
        match self {
            Self::Literal(Json::Bool(true)) => then,
            Self::Literal(Json::Bool(false)) => otherwise,
            test if then == Self::TRUE && otherwise == Self::FALSE => test,
            test if then == Self::FALSE && otherwise == Self::TRUE => test.negated(),
            test => Self::Conditional(Box::new([test, then, otherwise])),
        }
    }

    /// Folds every part. The result has the same value wherever the expression has one, but may have one in place of an
    /// error: `self.a.all(x, true)` folds to `true`.
    pub(crate) fn folded(&self) -> Self {
        match self.map_parts(Self::folded) {
            Self::Not(operand) => operand.negated(),
            Self::And(parts) => Self::all(parts),
            Self::Or(parts) => Self::any(parts),
            Self::Conditional(parts) => match *parts {
                [_, then, otherwise] if then == otherwise => then,
                [test, then, otherwise] => test.choose(then, otherwise),
            },
            Self::Comprehension(comprehension) => fold_comprehension(*comprehension),
            Self::Select(owner, _, Access::Has) if owner.is_empty_collection() => Self::FALSE,
            call @ Self::Call(..) => fold_call(&call).unwrap_or(call),
            other => other,
        }
    }

    fn is_empty_collection(&self) -> bool {
        *self == Self::List(Vec::new()) || *self == Self::Map(Vec::new())
    }
}

fn joined(join: fn(Vec<Expr>) -> Expr, decided_by: bool, parts: impl IntoIterator<Item = Expr>) -> Expr {
    let [deciding, neutral] = [decided_by, !decided_by].map(Expr::literal);
    let mut parts: Vec<Expr> = parts.into_iter().filter(|part| *part != neutral).collect();
    parts.dedup();
    match parts.len() {
        _ if parts.contains(&deciding) => deciding,
        0 => neutral,
        1 => parts.swap_remove(0),
        _ => join(parts),
    }
}

fn fold_call(call: &Expr) -> Option<Expr> {
    match call.as_call()? {
        (Function::Plus, [other, zero] | [zero, other]) if *zero == Expr::literal(0) => Some(other.clone()),
        (Function::In, [_, collection]) if collection.is_empty_collection() => Some(Expr::FALSE),
        _ => call.constant().ok().map(|value| Expr::of(&value)),
    }
}

fn fold_comprehension(mut own: Comprehension) -> Expr {
    // `[has(self.a), has(self.b)].filter(x, x)` counts what is set, and a false item adds nothing to that.
    let counts_true_items = matches!(own.kind, Macro::Exists | Macro::ExistsOne | Macro::Filter)
        && own.key.is_none()
        && own.body.is_variable(&own.variable);
    if let (Expr::List(items), true) = (&mut own.range, counts_true_items) {
        items.retain(|item| *item != Expr::FALSE);
    }
    let is_empty = own.range.is_empty_collection();
    match own.kind {
        Macro::All if is_empty || own.body == Expr::TRUE => Expr::TRUE,
        Macro::Exists | Macro::ExistsOne if is_empty || own.body == Expr::FALSE => Expr::FALSE,
        Macro::Filter | Macro::Map if is_empty => Expr::List(Vec::new()),
        _ => Expr::Comprehension(Box::new(own)),
    }
}

fn as_json(value: &Value) -> Option<Json> {
    match value {
        Value::Null => Some(Json::Null),
        Value::Bool(truth) => Some((*truth).into()),
        Value::Int(number) => Some((*number).into()),
        Value::Double(number) => serde_json::Number::from_f64(*number).map(Json::Number),
        Value::Text(text) => Some((&**text).into()),
        Value::List(_) => value.items().ok()?.iter().map(as_json).collect(),
        _ => value.entries().ok()?.iter().map(|(key, value)| Some((key.text().ok()?, as_json(value)?))).collect(),
    }
}
