//! Runs a program.

use std::cell::Cell;

use super::call::{Call, Host, Meaning, Run};
use super::loops::run_scope;
use super::machine::{Evaluation, Machine, Runner, graver};
use super::program::{Access, Code, Element, Program, Reads};
use super::value::{Form, List, Map, Outcome, Stop, Value, error};

pub(super) fn evaluate<'a>(program: &'a Program, variables: &[Value<'a>], host: &'a dyn Host) -> Evaluation<'a> {
    let (variables, meaning) = (variables.to_vec(), host.meaning());
    let mut machine = Machine { host, meaning, variables, arguments: Vec::new(), culprits: Vec::new(), cost: 0 };
    let value = match machine.value(&program.code) {
        Err(Stop::Error(_)) if meaning == Meaning::Go => Ok(false.into()),
        other => other,
    };
    Evaluation { value, culprits: machine.culprits, cost: machine.cost }
}

impl<'a> Runner<'a> for Machine<'a> {
    fn machine(&mut self) -> &mut Self {
        self
    }

    fn value(&mut self, code: &'a Code) -> Outcome<Value<'a>> {
        self.spend(1)?;
        match code {
            Code::Constant(json) if json.is_u64() && !json.is_i64() => Ok(Value::Uint(json.as_u64().unwrap_or(0))),
            Code::Constant(json) => Ok(Value::of(json)),
            Code::Bytes(bytes) => Ok(Value::Bytes(bytes[..].into())),
            Code::Type(name) => Ok(Value::Type(name)),
            Code::Variable(slot) => self.variables[*slot].known(),
            Code::Unknown => Err(Stop::Unknown),
            Code::List(items) => items.iter().filter_map(|item| self.element(item).transpose()).collect(),
            Code::Map(entries) => self.map(entries),
            Code::Field(operand, access, written, field) => {
                let operand = self.value(operand)?;
                self.access(&operand, *access, &written.as_str().into(), Some(field))
            }
            Code::Index(operands, access) => {
                let (operand, index) = (self.value(&operands[0])?, self.value(&operands[1])?);
                self.access(&operand, *access, &index, None)
            }
            Code::Not(operand) => Ok((!self.blameless_truth(operand)?).into()),
            Code::Either { decided_by, operands } => self.either(*decided_by, operands).map(Value::Bool),
            Code::Choice(parts) => {
                let branch = if self.blameless_truth(&parts[0])? { &parts[1] } else { &parts[2] };
                self.value(branch)
            }
            Code::Fallback { unwraps, operands } => match self.value(&operands[0])? {
                Value::Optional(Some(value)) if *unwraps => value.known(),
                Value::Optional(None) => self.value(&operands[1]),
                // The server passes on a value that is no optional, which untyped expressions can give it.
                other => Ok(other),
            },
            Code::Scope(scope) => run_scope(self, scope),
            Code::Call(run, reads, args) => {
                let (first, culprits) = (self.arguments.len(), self.culprits.len());
                let evaluated = args.iter().try_for_each(|arg| self.value(arg).map(|value| self.arguments.push(value)));
                self.culprits.truncate(culprits);
                let value = evaluated.and_then(|()| self.call(*run, *reads, first));
                self.arguments.truncate(first);
                value
            }
        }
    }
}

impl<'a> Machine<'a> {
    fn either(&mut self, decided_by: bool, operands: &'a [Code; 2]) -> Outcome<bool> {
        let mut stop = None;
        for operand in operands {
            match self.truth(operand) {
                Ok(truth) if truth == decided_by => return Ok(truth),
                Ok(_) => {}
                Err(next) => stop = Some(graver(stop, next)),
            }
        }
        stop.map_or(Ok(!decided_by), Err)
    }

    fn element(&mut self, element: &'a Element) -> Outcome<Option<Value<'a>>> {
        match (self.value(&element.value)?, element.is_optional) {
            (Value::Optional(value), true) => Ok(value.as_deref().cloned()),
            (other, true) => Err(other.is_not("an optional")),
            (value, false) => Ok(Some(value)),
        }
    }

    fn map(&mut self, written: &'a [(Code, Element)]) -> Outcome<Value<'a>> {
        let mut entries = Vec::new();
        for (key, value) in written {
            let key = self.value(key)?;
            entries.extend(self.element(value)?.map(|value| (key, value)));
        }
        // The last entry for a key wins.
        entries.reverse();
        let mut map = Map::new(entries);
        map.entries.dedup_by(|(a, _), (b, _)| super::value::key_order(a, b).is_eq());
        Ok(map.into())
    }

    fn call(&mut self, run: Run, reads: Reads, first_argument: usize) -> Outcome<Value<'a>> {
        let surface = |value: &Value| if matches!(value, Value::List(_) | Value::Map(_)) { 1 } else { value.weight() };
        let args = self.arguments[first_argument..].iter();
        let steps = match reads {
            Reads::Smaller => args.map(Value::weight).min().unwrap_or(0),
            Reads::Surface => args.map(surface).sum(),
            Reads::Members if matches!(self.arguments.last(), Some(Value::Map(_))) => args.map(surface).sum(),
            Reads::Members | Reads::Everything => args.map(Value::weight).fold(0, u64::saturating_add),
        };
        self.spend(steps)?;
        let call = Call { args: &self.arguments[first_argument..], host: self.host, culprit: Cell::new(None) };
        let value = run(&call)?;
        self.culprits.extend(call.culprit.get());
        self.spend(if let Value::List(list) = &value { list.items.len() as u64 } else { surface(&value) })?;
        Ok(value)
    }

    /// `field` is the key where it was written as a name, and the operand turns out to be an object.
    fn access(&self, operand: &Value<'a>, access: Access, key: &Value, field: Option<&str>) -> Outcome<Value<'a>> {
        let nothing = || match access {
            Access::Test => false.into(),
            _ => Value::Optional(None),
        };
        let (found, shape, key) = match operand {
            Value::Optional(None) => return Ok(nothing()),
            Value::Optional(Some(inner)) => {
                return self.access(inner, if access == Access::Test { access } else { Access::Optional }, key, field);
            }
            Value::Map(map) => {
                let key = field.filter(|_| map.form != Form::Map).map_or_else(|| key.clone(), Value::from);
                (map.get(&key), map.shape, key)
            }
            Value::List(list) if field.is_none() => (item(list, key)?, list.shape, key.clone()),
            Value::Unknown => return Err(Stop::Unknown),
            _ if self.meaning != Meaning::Server => (None, None, key.clone()),
            Value::Absent => (None, None, key.clone()),
            other if access == Access::Read => return Err(other.is_not("a map or an object")),
            _ => return Ok(nothing()),
        };
        let name = if let Value::Text(name) = &key { name } else { "" };
        match (found, access) {
            (Some(value), Access::Read) => value.known(),
            (Some(value), Access::Test) => value.is_set().map(Value::Bool),
            (Some(value), Access::Optional) => Ok(Value::optional(value.is_set()?.then(|| value.clone()))),
            (None, _) if shape.is_some_and(|shape| self.host.is_vague(shape, name)) => Err(Stop::Unknown),
            (None, Access::Test | Access::Optional) => Ok(nothing()),
            (None, Access::Read) => match shape.and_then(|shape| self.host.unset(shape, name)) {
                Some(zero) => Ok(zero),
                None if self.meaning != Meaning::Server || matches!(operand, Value::Absent) => Ok(Value::Absent),
                None if matches!(operand, Value::List(_)) => Err(error("the list has no item at that index")),
                None => Err(error(format!("there is no `{name}`"))),
            },
        }
    }
}

fn item<'l, 'a>(list: &'l List<'a>, index: &Value) -> Outcome<Option<&'l Value<'a>>> {
    Ok(usize::try_from(index.int()?).ok().and_then(|index| list.items.get(index)))
}
