//! What each function does, with a file for each topic. `cel/syntax/function.rs` has their names.

mod addresses;
mod annotations;
mod conversions;
mod definitions;
mod expressions;
mod formats;
mod lists;
mod operators;
mod pods;
mod printf;
mod quantities;
mod strings;
mod times;
mod workloads;

use std::cell::Cell;
use std::sync::LazyLock;

use super::eval::{Culprit, Dialect, Host};
use super::origin::Origin;
use super::syntax::Function;
use super::value::{Outcome, Stop, Value, error};

type Run = for<'c, 'a> fn(&Call<'c, 'a>) -> Outcome<Value<'a>>;
type Library = &'static [(Function, Run)];

/// Those of the API server.
const OF_THE_SERVER: [Library; 8] = [
    operators::FUNCTIONS,
    conversions::FUNCTIONS,
    strings::FUNCTIONS,
    lists::FUNCTIONS,
    times::FUNCTIONS,
    addresses::FUNCTIONS,
    quantities::FUNCTIONS,
    formats::FUNCTIONS,
];

/// For what the server does in Go. Only overlays call these.
const OF_OVERLAYS: [Library; 5] =
    [annotations::FUNCTIONS, definitions::FUNCTIONS, expressions::FUNCTIONS, pods::FUNCTIONS, workloads::FUNCTIONS];

fn all() -> impl Iterator<Item = &'static (Function, Run)> {
    OF_THE_SERVER.into_iter().chain(OF_OVERLAYS).flatten()
}

pub(super) fn run<'a>(function: Function, call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    static BY_FUNCTION: LazyLock<Vec<Option<Run>>> = LazyLock::new(|| {
        let mut table = vec![None; Function::ALL.len()];
        all().for_each(|(function, run)| table[*function as usize] = Some(*run));
        table
    });
    // The evaluator runs the others itself, if they have the arguments that they need.
    let run = BY_FUNCTION[function as usize].ok_or(error("a function is given the wrong number of arguments"))?;
    if !call.args.iter().any(|arg| matches!(arg, Value::EmptySum)) {
        return run(call);
    }
    let zero = zero_for(function, call).ok_or(Stop::Unknown)?;
    let typed = |arg: &Value<'a>| if matches!(arg, Value::EmptySum) { zero.clone() } else { arg.clone() };
    run(&Call { args: &call.args.iter().map(typed).collect::<Vec<_>>(), culprit: Cell::new(None), ..*call })
}

/// The sum of an empty list is the zero of its items' type. The server has checked the types, so its use tells which.
fn zero_for<'a>(function: Function, call: &Call) -> Option<Value<'a>> {
    use Function::{AtLeast, AtMost, Divide, Equal, Greater, Less, Minus, NotEqual, Plus, Remainder, Times};
    let is_comparison = matches!(function, Equal | NotEqual | Less | AtMost | Greater | AtLeast);
    let is_arithmetic = matches!(function, Plus | Minus | Times | Divide | Remainder);
    // A policy's lists have no type, and there the sum of an empty one is an int whatever follows.
    let is_typed = call.host.dialect() != Dialect::Policy;
    Some(match (function, call.args.iter().find(|arg| !matches!(arg, Value::EmptySum))) {
        (Function::Int | Function::Uint | Function::Double, _) => Value::Int(0),
        (Function::GetHours | Function::GetMinutes | Function::GetSeconds, None) => Value::Duration(0),
        (_, Some(Value::Duration(_) | Value::Timestamp(_))) if is_comparison || is_arithmetic => Value::Duration(0),
        (_, None | Some(Value::Int(_) | Value::Uint(_) | Value::Double(_))) if is_comparison => Value::Int(0),
        (_, Some(Value::Int(_))) if is_arithmetic => Value::Int(0),
        (_, Some(Value::Uint(_))) if is_arithmetic && is_typed => Value::Uint(0),
        (_, Some(Value::Double(_))) if is_arithmetic && is_typed => Value::Double(0.0),
        _ => return None,
    })
}

/// The steps that it takes to read as much of the arguments as the function does.
pub(super) fn cost(function: Function, args: &[Value]) -> u64 {
    use Function::{
        Dyn, EndsWith, Equal, First, HasValue, In, Last, NotEqual, OptionalOf, Plus, Size, StartsWith, Type,
    };
    let weights = args.iter().map(Value::weight);
    let without_elements = || args.iter().map(Value::own_weight).sum();
    match function {
        Plus | Size | Type | Dyn | First | Last | HasValue | Function::Value | OptionalOf => without_elements(),
        In if args.last().is_some_and(|collection| collection.entries().is_ok()) => without_elements(),
        Equal | NotEqual | StartsWith | EndsWith => weights.min().unwrap_or(0),
        _ => weights.fold(0, u64::saturating_add),
    }
}

/// What a function is given. A method's receiver is its first argument.
pub(super) struct Call<'c, 'a> {
    pub args: &'c [Value<'a>],
    pub host: &'a dyn Host,
    /// Whether the origins of values are wanted.
    pub is_traced: bool,
    /// What made a test false, where the function can tell.
    pub culprit: Cell<Option<Culprit<'a>>>,
}

impl<'c, 'a> Call<'c, 'a> {
    fn arg(&self, position: usize) -> Outcome<&'c Value<'a>> {
        self.args.get(position).ok_or(error("a function is given too few arguments"))
    }

    fn text(&self, position: usize) -> Outcome<&'c str> {
        self.arg(position)?.text()
    }

    fn items(&self, position: usize) -> Outcome<&'c [Value<'a>]> {
        self.arg(position)?.items()
    }

    fn int(&self, position: usize) -> Outcome<i64> {
        self.arg(position)?.int()
    }

    fn int_or(&self, position: usize, default: i64) -> Outcome<i64> {
        self.args.get(position).map_or(Ok(default), Value::int)
    }

    /// False, on account of the value that stands there.
    fn blame(&self, origin: Option<Origin<'a>>) -> Outcome<Value<'a>> {
        self.culprit.set(origin.map(|origin| Culprit { origin: Some(origin), detail: None }));
        Ok(false.into())
    }

    /// False, for this reason.
    fn refuse(&self, detail: String) -> Outcome<Value<'a>> {
        self.culprit.set(Some(Culprit { origin: None, detail: Some(detail) }));
        Ok(false.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_is_implemented_once() {
        let of_the_evaluator = [Function::Index, Function::OptionalIndex, Function::Or, Function::OrValue];
        for function in Function::ALL.iter().filter(|function| !of_the_evaluator.contains(function)) {
            assert_eq!(all().filter(|(own, _)| own == function).count(), 1, "{function:?}");
        }
    }
}
