//! The macros: loops over lists and maps, and the other forms that declare variables.

use super::compare::sorted;
use super::machine::{Runner, graver};
use super::program::{Scope, ScopeKind};
use super::syntax::Loop;
use super::value::{Map, Outcome, Value, error, key_order};

/// How many elements that break one `all` are looked for.
const MOST_CULPRITS: usize = 20;

pub(super) fn run_scope<'a>(runner: &mut impl Runner<'a>, scope: &'a Scope) -> Outcome<Value<'a>> {
    let subject = runner.value(&scope.subject);
    let outer = runner.machine().variables.len();
    let value = Run { runner, scope, outer }.on(subject);
    runner.machine().variables.truncate(outer);
    value
}

struct Run<'r, 'a, R> {
    runner: &'r mut R,
    scope: &'a Scope,
    /// How many variables there are outside it.
    outer: usize,
}

impl<'a, R: Runner<'a>> Run<'_, 'a, R> {
    fn on(&mut self, subject: Outcome<Value<'a>>) -> Outcome<Value<'a>> {
        let Scope { kind, body, .. } = self.scope;
        match (kind, subject) {
            // The server evaluates a bound value only where it is used, so its error may be none.
            (ScopeKind::Bind, subject) => {
                self.runner.machine().variables.push(subject.clone().unwrap_or(Value::Unknown));
                self.runner.value(body).map_err(|stop| subject.err().unwrap_or(stop))
            }
            (_, Err(stop)) => Err(stop),
            (ScopeKind::OptMap | ScopeKind::OptFlatMap, Ok(Value::Optional(None))) => Ok(Value::Optional(None)),
            (ScopeKind::OptMap | ScopeKind::OptFlatMap, Ok(Value::Optional(Some(inner)))) => {
                self.runner.machine().variables.push(Value::clone(&inner));
                let mapped = self.runner.value(body)?;
                Ok(if *kind == ScopeKind::OptMap { Value::optional(Some(mapped)) } else { mapped })
            }
            (ScopeKind::OptMap | ScopeKind::OptFlatMap, Ok(other)) => Err(other.is_not("an optional")),
            (ScopeKind::Loop(Loop::All), Ok(range)) => self.all(&range).map(Value::Bool),
            (ScopeKind::Loop(Loop::Exists), Ok(range)) => self.exists(&range).map(Value::Bool),
            (_, Ok(range)) => self.collect(&range),
        }
    }

    /// Binds the variables to the element at this position. Gives its key or index, and what one variable stands for.
    fn enter(&mut self, range: &Value<'a>, position: usize) -> Outcome<Option<(Value<'a>, Value<'a>)>> {
        let (key, value, element) = match range {
            Value::Map(map) => match map.entries.get(position) {
                Some((key, value)) => (key.clone(), value, key),
                None => return Ok(None),
            },
            list => match list.items()?.get(position) {
                Some(item) => (position.into(), item, item),
                None => return Ok(None),
            },
        };
        let variables = &mut self.runner.machine().variables;
        variables.truncate(self.outer);
        if self.scope.has_two_variables {
            variables.extend([key.clone(), value.clone()]);
        } else {
            variables.push(element.clone());
        }
        Ok(Some((key, element.clone())))
    }

    fn all(&mut self, range: &Value<'a>) -> Outcome<bool> {
        let (mut stop, mut broken, mut position) = (None, 0, 0);
        while broken < MOST_CULPRITS
            && let Some((_, element)) = self.enter(range, position)?
        {
            let earlier = self.runner.machine().culprits.len();
            match self.runner.truth(&self.scope.body) {
                Ok(true) => {}
                Ok(false) => {
                    broken += 1;
                    // An inner loop has the more exact culprit.
                    let culprits = &mut self.runner.machine().culprits;
                    culprits.extend(element.origin().filter(|_| culprits.len() == earlier));
                }
                Err(next) => stop = Some(graver(stop, next)),
            }
            if let Err(too_costly) = self.runner.machine().spend(0) {
                stop = Some(too_costly);
                break;
            }
            position += 1;
        }
        stop.filter(|_| broken == 0).map_or(Ok(broken == 0), Err)
    }

    fn exists(&mut self, range: &Value<'a>) -> Outcome<bool> {
        let (mut stop, mut position) = (None, 0);
        while self.enter(range, position)?.is_some() {
            match self.runner.blameless_truth(&self.scope.body) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(next) => stop = Some(graver(stop, next)),
            }
            self.runner.machine().spend(0)?;
            position += 1;
        }
        stop.map_or(Ok(false), Err)
    }

    /// The loops that visit every element, and that any error ends.
    fn collect(&mut self, range: &Value<'a>) -> Outcome<Value<'a>> {
        let Scope { kind, filter, body, .. } = self.scope;
        let is_test = matches!(kind, ScopeKind::Loop(Loop::Filter | Loop::ExistsOne));
        let test = if is_test { Some(body) } else { filter.as_ref() };
        let (mut pairs, mut position) = (Vec::new(), 0);
        while let Some((key, element)) = self.enter(range, position)? {
            position += 1;
            if test.map_or(Ok(true), |test| self.runner.blameless_truth(test))? {
                match kind {
                    _ if is_test => pairs.push((key, element)),
                    ScopeKind::SortBy => pairs.push((self.runner.value(body)?, element)),
                    ScopeKind::TransformEntries => {
                        let more = self.runner.value(body)?;
                        self.runner.machine().spend(more.entries()?.len() as u64)?;
                        pairs.extend_from_slice(more.entries()?);
                    }
                    _ => pairs.push((key, self.runner.value(body)?)),
                }
            }
        }
        match kind {
            ScopeKind::Loop(Loop::ExistsOne) => Ok((pairs.len() == 1).into()),
            ScopeKind::TransformValues | ScopeKind::TransformEntries => {
                let map = Map::new(pairs);
                let is_repeat = |pair: &[(Value, Value)]| key_order(&pair[0].0, &pair[1].0).is_eq();
                if map.entries.windows(2).any(is_repeat) {
                    Err(error("a key is inserted twice"))
                } else {
                    Ok(map.into())
                }
            }
            ScopeKind::SortBy => sorted(pairs),
            _ => Ok(pairs.into_iter().map(|(_, value)| value).collect()),
        }
    }
}
