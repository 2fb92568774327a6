//! The value of an expression that reads no variable.

use serde_json::Value as Json;

use super::call::{Host, Meaning};
use super::evaluate::evaluate;
use super::program::Program;
use super::syntax::Expr;
use super::value::{Outcome, Shape, Stop, Value};

pub(super) struct NoObject;

impl Host for NoObject {
    fn meaning(&self) -> Meaning {
        Meaning::Server
    }

    fn unset(&self, _: Shape, _: &str) -> Option<Value<'_>> {
        None
    }

    fn is_vague(&self, _: Shape, _: &str) -> bool {
        false
    }

    fn has_format(&self, _: &Value, _: &str) -> Outcome<bool> {
        Err(Stop::Unknown)
    }

    fn satisfies(&self, _: &Json, _: Json) -> Outcome<bool> {
        Err(Stop::Unknown)
    }
}

impl Expr {
    /// It is unknown if it depends on a variable, or if JSON has no such value.
    pub(crate) fn constant(&self) -> Outcome<Json> {
        let program = Program::new(self, &[]);
        let value = evaluate(&program, &[], &NoObject).value?;
        as_json(&value).ok_or(Stop::Unknown)
    }

    /// A complaint for each function that is not defined, and each variable that is not one of these.
    pub(crate) fn unknown_names(&self, variables: &[&str]) -> Vec<String> {
        Program::new(self, variables).complaints
    }
}

fn as_json(value: &Value) -> Option<Json> {
    match value {
        Value::Null => Some(Json::Null),
        Value::Bool(truth) => Some((*truth).into()),
        Value::Int(number) => Some((*number).into()),
        Value::Double(number) => serde_json::Number::from_f64(*number).map(Json::Number),
        Value::Text(text) => Some((&**text).into()),
        Value::List(list) => list.items.iter().map(as_json).collect(),
        Value::Map(map) => map.entries.iter().map(|(key, value)| Some((key.text().ok()?, as_json(value)?))).collect(),
        _ => None,
    }
}
