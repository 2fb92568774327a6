//! Evaluates the macros: loops over lists and maps, and the other forms that declare variables.

use std::rc::Rc;

use super::{Binding, Culprit, Evaluator, Trace};
use crate::cel::compare::sorted;
use crate::cel::origin::Origin;
use crate::cel::syntax::{Comprehension, Expr, Macro};
use crate::cel::value::{List, Map, Outcome, Stop, Value, error, key_order};

/// How many of the elements that break one `all` a trace looks for.
const MOST_CULPRITS: usize = 20;

/// One step of a loop.
pub(super) struct Element<'a> {
    /// A list's index, or a map's key.
    key: Value<'a>,
    /// What a single variable stands for: a list's item, or a map's key.
    item: Value<'a>,
    origin: Option<Origin<'a>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn comprehension(&mut self, own: &'a Comprehension) -> Outcome<Value<'a>> {
        let outer = self.bindings.len();
        let value = match own.kind {
            Macro::Bind => self.bind(own),
            Macro::OptMap | Macro::OptFlatMap => self.map_optional(own).map(|value| self.after_conditional(value)),
            _ => self.range(&own.range).and_then(|range| self.run_loop(own, &range)),
        };
        self.bindings.truncate(outer);
        value
    }

    fn bind(&mut self, own: &'a Comprehension) -> Outcome<Value<'a>> {
        // The server evaluates the value only where it is used, so its error may be none.
        let value = Value::deferred(self.value(&own.range));
        self.bindings.push(Binding { name: &own.variable, value, origin: None });
        self.value(&own.body)
    }

    fn map_optional(&mut self, own: &'a Comprehension) -> Outcome<Value<'a>> {
        match self.value_with_origin(&own.range)? {
            (Value::Optional(None), _) => Ok(Value::Optional(None)),
            (Value::Optional(Some(inner)), origin) => {
                self.bindings.push(Binding { name: &own.variable, value: Rc::unwrap_or_clone(inner), origin });
                let mapped = self.value(&own.body)?;
                Ok(if own.kind == Macro::OptMap { Value::optional(Some(mapped)) } else { mapped })
            }
            (other, _) => Err(other.is_not("an optional")),
        }
    }

    fn run_loop(&mut self, own: &'a Comprehension, range: &Value<'a>) -> Outcome<Value<'a>> {
        let length = match range {
            Value::Map(map) => map.entries.len(),
            Value::List(list) => list.items.len(),
            other => other.items()?.len(),
        };
        // Where the body searches for one value, the other items cannot change the outcome.
        let (looked_up, everything) = match self.candidates(own, range)? {
            Some(positions) => (positions, 0..0),
            None => (Vec::new(), 0..length),
        };
        let positions = looked_up.into_iter().chain(everything);
        match own.kind {
            Macro::All => self.all(own, range, positions).map(Value::Bool),
            Macro::Exists => self.exists(own, range, positions).map(Value::Bool),
            _ => self.collect(own, range, positions),
        }
    }

    /// Runs a job with the variables bound to the element at this position of a list or a map.
    pub(super) fn at_element<T>(
        &mut self,
        own: &'a Comprehension,
        (range, position): (&Value<'a>, usize),
        job: impl FnOnce(&mut Self, Element<'a>) -> T,
    ) -> T {
        let is_traced = self.trace.is_some();
        let (element, value) = match range {
            Value::Map(map) => {
                let (key, value) = &map.entries[position];
                let origin = is_traced.then(|| map.origin_of(key)).flatten();
                (Element { key: key.clone(), item: key.clone(), origin }, value)
            }
            Value::List(list) => {
                let (item, origin) = (&list.items[position], is_traced.then(|| list.origin_of(position)).flatten());
                (Element { key: position.into(), item: item.clone(), origin }, item)
            }
            _ => unreachable!("only a list or a map has positions"),
        };
        let outer = self.bindings.len();
        self.bindings.extend(own.key.as_ref().map(|name| Binding { name, value: element.key.clone(), origin: None }));
        let value = if own.key.is_some() { value } else { &element.item };
        self.bindings.push(Binding { name: &own.variable, value: value.clone(), origin: element.origin.clone() });
        let outcome = job(self, element);
        self.bindings.truncate(outer);
        outcome
    }

    fn all(
        &mut self,
        own: &'a Comprehension,
        range: &Value<'a>,
        positions: impl Iterator<Item = usize>,
    ) -> Outcome<bool> {
        let wanted_culprits = if self.trace.is_some() { MOST_CULPRITS } else { 1 };
        let (mut stop, mut broken) = (range.is_open().then_some(Stop::Unknown), 0);
        for position in positions {
            let earlier = self.culprit_count();
            match self.at_element(own, (range, position), |this, element| (this.assertion(&own.body), element.origin)) {
                (Ok(true), _) => {}
                (Ok(false), origin) => {
                    broken += 1;
                    self.blame(earlier, origin);
                }
                (Err(next), _) => stop = Some(next.or_earlier(stop)),
            }
            if broken == wanted_culprits || stop == Some(Stop::TooCostly) {
                break;
            }
        }
        stop.filter(|_| broken == 0).map_or(Ok(broken == 0), Err)
    }

    /// Blames an element, unless the body has found a more exact culprit since there were `earlier` ones.
    fn blame(&mut self, earlier: usize, origin: Option<Origin<'a>>) {
        let Some(Trace { culprits, .. }) = &mut self.trace else { return };
        if culprits.len() == earlier && origin.is_some() {
            culprits.push(Culprit::default());
        }
        for culprit in culprits[earlier..].iter_mut().filter(|culprit| culprit.origin.is_none()) {
            culprit.origin.clone_from(&origin);
        }
    }

    fn exists(
        &mut self,
        own: &'a Comprehension,
        range: &Value<'a>,
        positions: impl Iterator<Item = usize>,
    ) -> Outcome<bool> {
        let mut stop = range.is_open().then_some(Stop::Unknown);
        for position in positions {
            match self.at_element(own, (range, position), |this, _| this.test(&own.body)) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(Stop::TooCostly) => return Err(Stop::TooCostly),
                Err(next) => stop = Some(next.or_earlier(stop)),
            }
        }
        stop.map_or(Ok(false), Err)
    }

    /// The loops that visit every element, and that any error ends.
    fn collect(
        &mut self,
        own: &'a Comprehension,
        range: &Value<'a>,
        positions: impl Iterator<Item = usize>,
    ) -> Outcome<Value<'a>> {
        let body_is_the_test = matches!(own.kind, Macro::Filter | Macro::ExistsOne);
        let test = if body_is_the_test { Some(&own.body) } else { own.filter.as_ref() };
        // An element that may or may not be kept leaves the result open, and the rest of it known.
        let (mut kept, mut is_open) = (Vec::new(), range.is_open());
        for position in positions {
            self.at_element(own, (range, position), |this, element| {
                match test.map_or(Ok(true), |test| this.test(test)) {
                    Ok(true) if body_is_the_test => kept.push((element.item.clone(), element)),
                    Ok(true) => {
                        let (result, origin) = this.plain_element(&own.body)?;
                        // What is made of several fields stands for the whole element.
                        let origin = origin.filter(|_| !matches!(own.body, Expr::Call(..) | Expr::List(_)));
                        kept.push((result, Element { origin: origin.or(element.origin), ..element }));
                    }
                    Ok(false) => {}
                    Err(Stop::Unknown) if !self.host.errors_admit() => is_open = true,
                    Err(stop) => return Err(stop),
                }
                Ok(())
            })?;
        }
        let results = kept.into_iter();
        match own.kind {
            Macro::Filter | Macro::Map => {
                let items = results.map(|(result, element)| (result, element.origin));
                Ok(List { is_open, ..List::with_origins(items.collect()) }.into())
            }
            Macro::ExistsOne if results.len() > 1 || !is_open => Ok((results.len() == 1).into()),
            _ if is_open => Err(Stop::Unknown),
            Macro::SortBy => sorted(results.map(|(result, element)| (result, element.item)).collect()),
            Macro::TransformMap => distinct_keys(results.map(|(result, element)| (element.key, result)).collect()),
            _ => {
                let mut entries = Vec::new();
                for (result, _) in results {
                    self.spend(result.entries()?.len() as u64)?;
                    entries.extend_from_slice(result.entries()?);
                }
                distinct_keys(entries)
            }
        }
    }
}

fn distinct_keys<'a>(entries: Vec<(Value<'a>, Value<'a>)>) -> Outcome<Value<'a>> {
    let map = Map::new(entries);
    let is_repeat = |pair: &[(Value, Value)]| key_order(&pair[0].0, &pair[1].0).is_eq();
    if map.entries.windows(2).any(is_repeat) { Err(error("a key is inserted twice")) } else { Ok(map.into()) }
}
