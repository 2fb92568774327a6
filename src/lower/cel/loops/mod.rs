//! Loops over lists and maps, and membership.

mod counting;
pub(crate) mod maps;
mod uniqueness;

use std::rc::Rc;

use serde_json::Value;

use super::access::Key;
use super::compiler::{Compiler, Family};
use super::predicate::{Comparison, Test};
use super::term::{Derivation, Place, Sequence, Term, literal_of};
use crate::cel::{Expr, Function, Macro};
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Selector};

/// Compiles a loop's body for an element and, for a map's key, its value.
pub(super) type Body<'b, 'c, 'a> = dyn FnMut(&mut Compiler<'c, 'a>, Term, Option<Term>) -> Term + 'b;

impl<'c, 'a> Compiler<'c, 'a> {
    fn sequence(&mut self, term: &Term) -> Option<Sequence> {
        let place = match term {
            Term::Sequence(sequence) => return Some(Sequence::clone(sequence)),
            Term::Value(place) => place,
            _ => return None,
        };
        let node = self.node(place).filter(|node| node.is_list() || node.is_map())?;
        let (element_node, is_map, variable) = (node.element?, node.is_map(), self.variables);
        self.variables += 2;
        self.loops.push((variable, place.clone()));
        let element = Term::Value(Place::of_variable(variable, (!is_map).then_some(element_node)));
        Some(Sequence {
            place: place.clone(),
            collection: place.node()?,
            element_node,
            variable,
            is_kept: Truth::constant(true),
            element,
        })
    }

    pub(super) fn run_loop(&mut self, kind: Macro, range: &Term, name: &str, body: &Expr) -> Term {
        self.iterate(kind, range, &mut |this, element, _| this.with_name(name, element, |this| this.term(body)))
    }

    /// `all(key, value, …)` and its siblings.
    pub(super) fn run_pair_loop(&mut self, kind: Macro, range: &Term, (key, value): (&str, &str), body: &Expr) -> Term {
        self.iterate(kind, range, &mut |this, element, map_value| {
            let (first, second) = match map_value {
                Some(map_value) => (element, map_value),
                None => (this.opaque("uses an item's position", &[]), element),
            };
            this.with_name(key, first, |this| this.with_name(value, second, |this| this.term(body)))
        })
    }

    pub(super) fn iterate_once(&mut self, kind: Macro, range: &Term, body: &mut Body<'_, 'c, 'a>) -> Term {
        if let Some(term) = self.count_repeated_item(kind, range, body) {
            return term;
        }
        let mut sequence = match (range, self.sequence(range)) {
            (_, Some(sequence)) => sequence,
            (Term::Absent, _) => return self.iterate_written(kind, &[], body),
            (Term::List(items), _) => return self.iterate_written(kind, items, body),
            (Term::Table(entries), _) if entries.is_empty() => return self.iterate_written(kind, &[], body),
            (Term::Sum(lists), _) if let Some(truth) = self.iterate_joined(kind, lists, body) => {
                return Term::Truth(truth);
            }
            (Term::Choice(choice), _) if !self.is_exhausted() => {
                return Term::choice(
                    choice.0.clone(),
                    self.iterate(kind, &choice.1, body),
                    self.iterate(kind, &choice.2, body),
                );
            }
            _ => return self.opaque("loops over a computed value", &[range]),
        };
        let is_plain_map = matches!(range, Term::Value(_)) && self.view.graph[sequence.collection].is_map();
        let value =
            is_plain_map.then(|| Term::Value(Place::of_variable(sequence.variable + 1, Some(sequence.element_node))));
        if kind == Macro::All && self.view.is_custom && !is_plain_map && matches!(range, Term::Value(_)) {
            return Term::Truth(self.for_all_items(&sequence, body));
        }
        let is_count = usize::from(kind == Macro::ExistsOne && self.view.is_custom);
        self.open_counts += is_count;
        let (crossings, sought) = (self.spots.crossings, self.spots.sought.len());
        let result = body(self, sequence.element.clone(), value);
        self.open_counts -= is_count;
        if kind == Macro::Map {
            return Term::Sequence(Rc::new(Sequence { element: result, ..sequence }));
        }
        let (is_kept, passes) = (sequence.is_kept.clone(), self.as_truth(result));
        if kind == Macro::All {
            let mut truth = self.for_all(&sequence, is_kept.choose(passes, Truth::constant(true)));
            if is_plain_map {
                truth.yes = Cond::all([truth.yes, self.for_customary_keys(range, body)]);
            }
            return Term::Truth(truth);
        }
        sequence.is_kept = is_kept.choose(passes, Truth::constant(false));
        match kind {
            Macro::Exists
                if matches!(self.spots.round, Some((Family::Names | Family::Entries, _)))
                    && self.spots.crossings > crossings =>
            {
                let sought = self.spots.sought.split_off(sought);
                Term::Truth(self.search_in_round(&sequence, sought))
            }
            Macro::Exists => Term::Truth(!self.for_all(&sequence, !sequence.is_kept.clone())),
            Macro::ExistsOne => Term::Truth(self.count_within(&sequence, 1, 1)),
            _ => Term::Sequence(Rc::new(sequence)),
        }
    }

    /// `sets.contains(a, b)` and its siblings, as the loops that they stand for.
    pub(super) fn sets_library(&mut self, function: Function, args: &[Expr]) -> Option<Term> {
        let (Function::SetsContains | Function::SetsIntersects | Function::SetsEquivalent, [first, second]) =
            (function, args)
        else {
            return None;
        };
        let [first, second] = [first, second].map(|list| self.term(list));
        let mut within = |kind: Macro, items: &Term, others: &Term| {
            let found = self.iterate(kind, items, &mut |this, item, _| Term::Truth(this.is_in(&item, others)));
            self.as_truth(found).given(self.defined(others))
        };
        Some(Term::Truth(match function {
            Function::SetsContains => within(Macro::All, &second, &first),
            Function::SetsIntersects => within(Macro::Exists, &first, &second),
            _ => Truth::all([within(Macro::All, &second, &first), within(Macro::All, &first, &second)]),
        }))
    }

    /// `(a + b).all(…)` or `exists`. Lists with keys are left out, since one's items replace the other's.
    fn iterate_joined(&mut self, kind: Macro, lists: &[Term], body: &mut Body<'_, 'c, 'a>) -> Option<Truth> {
        let is_joined_whole = |list: &Term| match list {
            Term::Value(place) => self.node(place).is_some_and(|node| {
                node.is_list() && (!self.view.is_custom || node.schema.list_keys().is_none_or(<[String]>::is_empty))
            }),
            other => matches!(other, Term::Absent),
        };
        if !matches!(kind, Macro::All | Macro::Exists) || !lists.iter().all(is_joined_whole) {
            return None;
        }
        let mut truths = Vec::new();
        for list in lists {
            let term = self.iterate(kind, list, body);
            truths.push(self.as_truth(term));
        }
        let truth = if kind == Macro::All { Truth::all(truths) } else { Truth::any(truths) };
        let defined = Cond::all(lists.iter().map(|list| self.defined(list)));
        Some(Truth { yes: truth.yes.factored(), ..truth }.given(defined))
    }

    /// A loop over a list that the rule itself writes out.
    fn iterate_written(&mut self, kind: Macro, items: &[Term], body: &mut Body<'_, 'c, 'a>) -> Term {
        let results: Vec<Term> = items.iter().map(|item| body(self, item.clone(), None)).collect();
        if kind == Macro::Map {
            return Term::List(results);
        }
        let truths: Vec<Truth> = results.into_iter().map(|result| self.as_truth(result)).collect();
        let ones =
            truths.iter().map(|truth| Term::choice(truth.clone(), Term::Literal(1.into()), Term::Literal(0.into())));
        let count = Term::Sum(ones.collect());
        let defined = Cond::all(items.iter().map(|item| self.defined(item)));
        match kind {
            Macro::All => Term::Truth(Truth::all(truths).given(defined)),
            Macro::Exists => Term::Truth(Truth::any(truths).given(defined)),
            Macro::ExistsOne => Term::Truth(self.test(&count, &Test::is(1.into())).given(defined)),
            _ => count.derived(Derivation::ListOfSize),
        }
    }

    pub(super) fn for_all(&mut self, sequence: &Sequence, body: Truth) -> Truth {
        let yes = self.lift(sequence, &body.yes, &mut |this, inner| this.every(sequence, inner, true));
        let no = self.lift(sequence, &body.no, &mut |this, inner| !this.every(sequence, !inner, false));
        Truth {
            yes,
            no,
            never_fails: body.never_fails && self.defined(&Term::Value(sequence.place.clone())) == Cond::TRUE,
        }
    }

    /// Every element satisfies `body`. Where that cannot be said exactly, it errs towards holding if `is_lenient`.
    pub(super) fn every(&mut self, sequence: &Sequence, body: Cond, is_lenient: bool) -> Cond {
        let element = |this: &Self, cond: Cond| match is_lenient {
            true => this.view.element(sequence.element_node, cond, Some(true)),
            false => !this.view.element(sequence.element_node, !cond, Some(false)),
        };
        if !self.view.graph[sequence.collection].is_map() {
            return Cond::each(Selector::ITEMS, element(self, body.without_variables()));
        }
        let reads_keys =
            body.find(&mut |part| matches!(part, Cond::On(variable, _) if *variable == sequence.variable)).is_some();
        let Some(cases) = maps::cases(&body, sequence.variable) else {
            self.fall_short("has too many cases for a map's keys");
            return Cond::Const(is_lenient);
        };
        let mut parts = Vec::new();
        for (keys, values) in cases {
            let values = if values == Cond::FALSE && reads_keys { values } else { element(self, values) };
            let as_applied = self.view.sparing_nulls(sequence.element_node, &values).filter(|_| is_lenient);
            let (mut cond, is_exact) = maps::values_under(&keys, values, is_lenient);
            if let Some(values) = as_applied {
                let (spared, says_it_all) = maps::values_under(&keys, values, false);
                cond = if says_it_all { spared } else { Cond::any([cond, spared]) };
            }
            if !is_exact && is_lenient {
                self.fall_short("ties a map's values to more of their keys than one pattern can say");
            }
            parts.push(cond);
        }
        match (reads_keys, is_lenient) {
            (false, _) => Cond::all(parts),
            (true, true) => self.view.unless_pruned(sequence.collection, Cond::all(parts)),
            (true, false) => !self.view.unless_pruned(sequence.collection, !Cond::all(parts)),
        }
    }

    /// Turns a condition on the elements into one on the variable that the sequence hangs from. A schema inside a list
    /// cannot look out of it, so each test of an outer variable is decided first, both ways.
    pub(super) fn lift(
        &mut self,
        sequence: &Sequence,
        body: &Cond,
        over_elements: &mut dyn FnMut(&mut Self, Cond) -> Cond,
    ) -> Cond {
        let own = sequence.variable..=sequence.variable + 1;
        let Some(outer) = body.find(&mut |part| matches!(part, Cond::On(variable, _) if !own.contains(variable)))
        else {
            let on_collection = over_elements(self, body.clone());
            return self.at(&sequence.place, on_collection);
        };
        self.work += 100;
        if self.is_exhausted() {
            return Cond::TRUE;
        }
        let [then, otherwise] =
            [true, false].map(|value| self.lift(sequence, &maps::assuming(body, outer, value), over_elements));
        Truth::exactly(outer.clone()).choose(Truth::exactly(then), Truth::exactly(otherwise)).yes
    }

    pub(super) fn is_in(&mut self, item: &Term, collection: &Term) -> Truth {
        let is_map = matches!(collection, Term::Value(place) if self.node(place).is_some_and(|node| !node.is_list()));
        match (literal_of(item), literal_of(collection)) {
            (_, Some(Value::Array(values))) => self.test(item, &Test::In(values)),
            (Some(Value::String(key)), _) if is_map => self.has(collection, Key::Text(&key)),
            _ => {
                let defined = self.defined(item);
                let found = self.iterate(Macro::Exists, collection, &mut |this, element, _| {
                    Term::Truth(this.compare(&element, Comparison::Equal, item))
                });
                self.as_truth(found).given(defined)
            }
        }
    }
}
