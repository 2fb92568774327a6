//! Evaluates an expression's tree.
//!
//! Besides a value or an error, the outcome may be [`Stop::Unknown`], where it depends on something that cannot be known
//! offline. `&&`, `||`, `all` and `exists` treat that as CEL treats an error: an operand that decides them still does.

mod comprehension;
mod host;
mod lookup;

use std::cell::Cell;

pub(crate) use self::host::{Dialect, Host};
use self::lookup::Lookups;
use super::library::{self, Call};
use super::origin::Origin;
use super::syntax::{Access, Expr, Function, Name};
use super::value::{List, Map, MapKind, Outcome, Stop, Value, error, key_order};

/// The most steps that one expression may take. A step is an operation, an element, or 16 bytes of text.
pub(crate) const MAX_COST: u64 = 5_000_000;

pub(crate) struct Evaluation<'a> {
    pub value: Outcome<Value<'a>>,
    pub cost: u64,
    /// Only [`Expr::explain`] fills this in.
    pub trace: Trace<'a>,
}

/// Why an expression came out as it did.
#[derive(Default)]
pub(crate) struct Trace<'a> {
    /// If it is false: the elements that made it so, as far as they can be told.
    pub culprits: Vec<Culprit<'a>>,
    /// The part of the object that was read last, and so most likely decided it.
    pub last_read: Option<Origin<'a>>,
    /// If it is unknown: the innermost part of the expression that was.
    pub unknown: Option<&'a Expr>,
}

#[derive(Default)]
pub(crate) struct Culprit<'a> {
    pub origin: Option<Origin<'a>>,
    /// What a function has to add to the rule's message.
    pub detail: Option<String>,
}

impl Expr {
    pub(crate) fn evaluate<'a>(&'a self, variables: &[(&'a str, Value<'a>)], host: &'a dyn Host) -> Evaluation<'a> {
        Evaluator::new(variables, host, None).run(self)
    }

    /// Evaluates it with a trace, which is slower.
    pub(crate) fn explain<'a>(&'a self, variables: &[(&'a str, Value<'a>)], host: &'a dyn Host) -> Evaluation<'a> {
        Evaluator::new(variables, host, Some(Trace::default())).run(self)
    }
}

struct Binding<'a> {
    name: &'a str,
    value: Value<'a>,
    origin: Option<Origin<'a>>,
}

struct Evaluator<'a> {
    host: &'a dyn Host,
    dialect: Dialect,
    /// The caller's variables, and then those of the comprehensions that are running.
    bindings: Vec<Binding<'a>>,
    /// How many of them are the caller's.
    globals: usize,
    /// The arguments of the calls that are being prepared.
    arguments: Vec<Value<'a>>,
    cost: u64,
    trace: Option<Trace<'a>>,
    lookups: Lookups<'a>,
}

impl<'a> Evaluator<'a> {
    fn new(variables: &[(&'a str, Value<'a>)], host: &'a dyn Host, trace: Option<Trace<'a>>) -> Self {
        let bind = |(name, value): &(&'a str, Value<'a>)| Binding { name, value: value.clone(), origin: None };
        Self {
            host,
            dialect: host.dialect(),
            bindings: variables.iter().map(bind).collect(),
            globals: variables.len(),
            arguments: Vec::new(),
            cost: 0,
            trace,
            lookups: Lookups::default(),
        }
    }

    fn run(mut self, expr: &'a Expr) -> Evaluation<'a> {
        let value = match self.value(expr) {
            Err(Stop::Error(_)) if self.dialect == Dialect::UserOverlay => Ok(false.into()),
            other => other,
        };
        Evaluation { value, cost: self.cost, trace: self.trace.unwrap_or_default() }
    }

    fn spend(&mut self, steps: u64) -> Outcome<()> {
        self.cost = self.cost.saturating_add(steps);
        if self.cost > MAX_COST && self.dialect != Dialect::BuiltInOverlay { Err(Stop::TooCostly) } else { Ok(()) }
    }

    fn value(&mut self, expr: &'a Expr) -> Outcome<Value<'a>> {
        self.spend(1)?;
        let Some(trace) = &self.trace else { return self.untraced_value(expr) };
        let unknown_before = trace.unknown;
        let outcome = self.untraced_value(expr);
        if let Some(trace) = &mut self.trace {
            let is_unknown = matches!(outcome, Err(Stop::Unknown));
            trace.unknown = if is_unknown { trace.unknown.or(Some(expr)) } else { unknown_before };
        }
        outcome
    }

    fn untraced_value(&mut self, expr: &'a Expr) -> Outcome<Value<'a>> {
        match expr {
            Expr::Literal(json) if json.is_u64() && !json.is_i64() => Ok(Value::Uint(json.as_u64().unwrap_or(0))),
            Expr::Literal(json) => Ok(Value::of(json)),
            Expr::Bytes(bytes) => Ok(Value::Bytes(bytes[..].into())),
            Expr::Type(name) => Ok(Value::Type(name)),
            Expr::Variable(name) => self.variable(name),
            Expr::List(items) => self.list(items),
            Expr::Map(entries) => self.map(entries),
            Expr::Select(owner, name, access) => {
                let owner = self.value(owner)?;
                self.select(&owner, &(&**name).into(), Some(name), *access)
            }
            Expr::Not(operand) => Ok((!self.test(operand)?).into()),
            Expr::And(operands) => self.short_circuit(operands, false).map(Value::Bool),
            Expr::Or(operands) => self.short_circuit(operands, true).map(Value::Bool),
            Expr::Conditional(parts) => {
                let arm = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.value(arm).map(|value| self.after_conditional(value))
            }
            Expr::Call(function, args) => self.call(*function, args),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::OptionalElement(_) | Expr::UndefinedCall(..) | Expr::Unknown(_) => Err(Stop::Unknown),
        }
    }

    /// By a slip of the server's, an optional quantity, URL or the like that comes out of `?:`, `optMap` or
    /// `optFlatMap` holds an error. A release may mend that.
    fn after_conditional(&self, value: Value<'a>) -> Value<'a> {
        match &value {
            Value::Optional(Some(inner)) if inner.is_of_kubernetes() && self.dialect.is_the_servers() => {
                Value::optional(Some(Value::Unknown))
            }
            _ => value,
        }
    }

    /// The expression's value, and in a trace the part of the object that it comes from.
    fn value_with_origin(&mut self, expr: &'a Expr) -> Outcome<(Value<'a>, Option<Origin<'a>>)> {
        let before = self.trace.as_mut().and_then(|trace| trace.last_read.take());
        let value = self.value(expr);
        let origin = self.trace.as_ref().and_then(|trace| trace.last_read.clone());
        self.note_read(|| origin.clone().or(before));
        Ok((value?, origin))
    }

    fn note_read(&mut self, origin: impl FnOnce() -> Option<Origin<'a>>) {
        if let Some(trace) = &mut self.trace {
            trace.last_read = origin().or(trace.last_read.take());
        }
    }

    fn culprit_count(&self) -> usize {
        self.trace.as_ref().map_or(0, |trace| trace.culprits.len())
    }

    fn keep_culprits(&mut self, count: usize) {
        self.trace.iter_mut().for_each(|trace| trace.culprits.truncate(count));
    }

    /// A condition that should hold. Only if it is false does it keep its culprits.
    fn assertion(&mut self, expr: &'a Expr) -> Outcome<bool> {
        let earlier = self.culprit_count();
        let truth = self.value(expr).and_then(|value| value.truth());
        if truth != Ok(false) {
            self.keep_culprits(earlier);
        }
        match truth {
            Err(Stop::Error(_)) if self.dialect == Dialect::UserOverlay => Ok(false),
            other => other,
        }
    }

    /// A condition whose being false is no mistake in itself.
    fn test(&mut self, expr: &'a Expr) -> Outcome<bool> {
        let (earlier, truth) = (self.culprit_count(), self.assertion(expr));
        self.keep_culprits(earlier);
        truth
    }

    fn short_circuit(&mut self, operands: &'a [Expr], decided_by: bool) -> Outcome<bool> {
        let mut stop = None;
        for operand in operands {
            match self.assertion(operand) {
                Ok(truth) if truth == decided_by => return Ok(truth),
                Ok(_) => {}
                Err(next) => stop = Some(next.or_earlier(stop)),
            }
        }
        stop.map_or(Ok(!decided_by), Err)
    }

    fn variable(&mut self, name: &str) -> Outcome<Value<'a>> {
        let binding = self.bindings.iter().rfind(|binding| binding.name == name).ok_or(Stop::Unknown)?;
        let (value, origin) = (binding.value.known(), binding.origin.clone());
        self.note_read(|| origin);
        value
    }

    /// None for an optional element that has no value.
    fn element(&mut self, expr: &'a Expr) -> Outcome<Option<(Value<'a>, Option<Origin<'a>>)>> {
        let Expr::OptionalElement(inner) = expr else { return self.plain_element(expr).map(Some) };
        match self.value_with_origin(inner)? {
            (Value::Optional(value), origin) => Ok(value.map(|value| (Value::clone(&value), origin))),
            (other, _) => Err(other.is_not("an optional")),
        }
    }

    /// A list or a map may hold what is unknown. Only reading that is unknown too.
    fn plain_element(&mut self, expr: &'a Expr) -> Outcome<(Value<'a>, Option<Origin<'a>>)> {
        match self.value_with_origin(expr) {
            Err(Stop::Unknown) if !self.host.errors_admit() => Ok((Value::Unknown, None)),
            other => other,
        }
    }

    fn list(&mut self, written: &'a [Expr]) -> Outcome<Value<'a>> {
        let elements = written.iter().filter_map(|item| self.element(item).transpose());
        Ok(List::with_origins(elements.collect::<Outcome<_>>()?).into())
    }

    fn map(&mut self, written: &'a [[Expr; 2]]) -> Outcome<Value<'a>> {
        let mut entries = Vec::new();
        for [key, value] in written {
            let key = self.value(key)?;
            entries.extend(self.element(value)?.map(|(value, _)| (key, value)));
        }
        // The last entry for a key wins.
        entries.reverse();
        let mut map = Map::new(entries);
        map.entries.dedup_by(|(a, _), (b, _)| key_order(a, b).is_eq());
        Ok(map.into())
    }

    fn call(&mut self, function: Function, args: &'a [Expr]) -> Outcome<Value<'a>> {
        match (function, args) {
            _ if self.host.errors_admit() && function.may_get_wrong_overload(args) => Err(Stop::Unknown),
            (Function::Index | Function::OptionalIndex, [owner, key]) => {
                let (owner, key) = (self.value(owner)?, self.value(key)?);
                self.select(
                    &owner,
                    &key,
                    None,
                    if function == Function::Index { Access::Read } else { Access::Optional },
                )
            }
            (Function::Or | Function::OrValue, [optional, fallback]) => match self.value(optional)? {
                Value::Optional(Some(value)) if function == Function::OrValue => value.known(),
                Value::Optional(None) => self.value(fallback),
                // The server passes on a value that is no optional, which untyped expressions can give it.
                other => Ok(other),
            },
            _ => {
                let (first, culprits) = (self.arguments.len(), self.culprit_count());
                let evaluated = args.iter().try_for_each(|arg| self.value(arg).map(|value| self.arguments.push(value)));
                self.keep_culprits(culprits);
                let value = evaluated.and_then(|()| self.apply(function, first));
                self.arguments.truncate(first);
                value
            }
        }
    }

    /// Runs a function of the library on the arguments from this position on.
    fn apply(&mut self, function: Function, first_argument: usize) -> Outcome<Value<'a>> {
        if let (Function::In, [wanted, Value::List(list)]) = (function, &self.arguments[first_argument..])
            && let Some(is_found) = self.lookups.has_item(list, wanted)
        {
            return Ok(is_found.into());
        }
        self.spend(library::cost(function, &self.arguments[first_argument..]))?;
        let (args, is_traced) = (&self.arguments[first_argument..], self.trace.is_some());
        let call = Call { args, host: self.host, is_traced, culprit: Cell::new(None) };
        let value = library::run(function, &call)?;
        if let Some(trace) = &mut self.trace {
            trace.culprits.extend(call.culprit.take());
            // As in `size(containers.filter(c, isBad(c))) == 0`, where the first of those is to blame.
            if let (Function::Size, [Value::List(list)]) = (function, args) {
                trace.last_read = list.origins.first().cloned().flatten().or(trace.last_read.take());
            }
        }
        self.spend(if let Value::List(list) = &value { list.items.len() as u64 } else { value.own_weight() })?;
        Ok(value)
    }

    /// Reads a field, a map's value or a list's item. `name` is the key, where that is written after a dot.
    fn select(
        &mut self,
        owner: &Value<'a>,
        key: &Value<'a>,
        name: Option<&'a Name>,
        access: Access,
    ) -> Outcome<Value<'a>> {
        let nothing = || if access == Access::Has { false.into() } else { Value::Optional(None) };
        let mut key = key.clone();
        let (found, node, is_open) = match owner {
            Value::Optional(None) => return Ok(nothing()),
            Value::Optional(Some(inner)) => {
                return self.select(inner, &key, name, if access == Access::Has { access } else { Access::Optional });
            }
            Value::Map(_) if self.dialect.is_the_servers() && !can_be_key(&key) => return Err(key.is_not("a key")),
            Value::Map(map) => {
                if let Some(name) = name.filter(|_| map.kind != MapKind::Map && self.dialect != Dialect::Policy) {
                    key = Value::Text(name.unescaped().into());
                }
                self.note_read(|| map.origin_of(&key));
                (map.get(&key), map.node, map.is_open)
            }
            Value::List(list) if name.is_none() => {
                let index = usize::try_from(key.as_key().ok_or_else(|| key.is_not("int"))?).unwrap_or(usize::MAX);
                self.note_read(|| list.origin_of(index).filter(|_| index < list.items.len()));
                // What is not known of a computed list may stand anywhere in it.
                (list.items.get(index).filter(|_| !list.is_open || list.origin.is_some()), list.node, list.is_open)
            }
            Value::Unknown => return Err(Stop::Unknown),
            _ if !self.dialect.is_the_servers() || matches!(owner, Value::Absent) => (None, None, false),
            other if access == Access::Read => return Err(other.is_not("a map or an object")),
            _ => return Ok(nothing()),
        };
        let field = key.text().unwrap_or_default();
        match (found, access) {
            (Some(value), Access::Read) => value.known(),
            (Some(value), Access::Has) => value.is_set().map(Value::Bool),
            (Some(value), Access::Optional) => Ok(Value::optional(value.is_set()?.then(|| value.clone()))),
            (None, _) if is_open || node.is_some_and(|node| self.host.may_be_filled(node, field)) => Err(Stop::Unknown),
            (None, Access::Has | Access::Optional) => Ok(nothing()),
            (None, Access::Read) => match node.and_then(|node| self.host.zero(node, field)) {
                Some(zero) => zero.known(),
                None if !self.dialect.is_the_servers() || matches!(owner, Value::Absent) => Ok(Value::Absent),
                None if matches!(owner, Value::List(_)) => Err(error("the list has no item at that index")),
                None => Err(error(format!("there is no `{field}`"))),
            },
        }
    }
}

fn can_be_key(value: &Value) -> bool {
    value.number().is_some() || matches!(value, Value::Text(_) | Value::Bool(_))
}
