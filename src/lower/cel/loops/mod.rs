//! Compiles `all`, `exists`, `filter` and `map` over lists and maps, and `in`. `self.all(x, x > 0)` becomes a condition
//! on each item.

mod counting;
mod maps;
mod uniqueness;

use std::rc::Rc;

use serde_json::Value;

pub(super) use self::counting::COUNTED_POSITIONS;
use self::uniqueness::OpenAll;
use super::compiler::Compiler;
use super::predicate::{Comparison, Predicate};
use super::strings::TextFunction;
use super::term::{Derivation, Path, Sequence, Term};
use crate::cel::Macro;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Selector, Variable};

/// Compiles a loop's body for an item, or for a map's key.
pub(super) type Body<'b, 'c, 'a> = dyn FnMut(&mut Compiler<'c, 'a>, &Term) -> Term + 'b;

#[derive(Default)]
pub(super) struct Loops {
    /// The list or map of each loop so far. Each has two variables: one for its items or keys, and one for its values.
    ranges: Vec<Path>,
    /// The loops around what is being compiled.
    open: Vec<(Variable, Macro)>,
    open_alls: Vec<OpenAll>,
}

impl Loops {
    /// The list whose items, or the map whose keys, a variable stands for.
    pub(super) fn range_of(&self, variable: Variable) -> Option<&Path> {
        self.ranges.get(variable / 2).filter(|_| variable % 2 == 1)
    }

    /// For a loop over something that is no part of the object. Of its two variables it takes the one that has no range.
    pub(super) fn variable_without_range(&mut self, subject: &Path) -> Variable {
        self.ranges.push(subject.clone());
        2 * self.ranges.len()
    }
}

impl<'c, 'a> Compiler<'c, 'a> {
    pub(super) fn is_list(&self, term: &Term) -> bool {
        match term {
            Term::List(_) | Term::Sequence(_) | Term::Derived(Derivation::ListOfSize, _) | Term::Absent => true,
            Term::Joined(_) | Term::Choice(_) => term.parts().into_iter().any(|part| self.is_list(part)),
            _ => self.node_of(term).is_some_and(|node| node.is_list()),
        }
    }

    /// `first + second`. Lists with keys are left out, since one's items replace the other's.
    pub(super) fn join(&self, first: &Term, second: &Term) -> Option<Term> {
        let mut parts = Vec::new();
        for list in [first, second] {
            match list {
                Term::Joined(inner) => parts.extend_from_slice(inner),
                _ if self.has_keys(list) => return None,
                _ => parts.push(list.clone()),
            }
        }
        Some(Term::Joined(parts))
    }

    fn has_keys(&self, list: &Term) -> bool {
        let keys = self.node_of(list).and_then(|node| node.set_keys()).filter(|_| self.request.is_none());
        keys.is_some_and(|keys| !keys.is_empty())
            || matches!(list, Term::Choice(_)) && list.parts().into_iter().any(|arm| self.has_keys(arm))
    }

    /// A loop without its spot checks. [`Self::iterate`] adds those.
    pub(super) fn iterate_once(&mut self, kind: Macro, range: &Term, body: &mut Body<'_, 'c, 'a>) -> Term {
        if let Some(count) = self.count_repeated_item(kind, range, body) {
            return count;
        }
        match range {
            Term::Absent => self.iterate_written(kind, &[], body),
            Term::List(items) => self.iterate_written(kind, items, body),
            Term::Map(entries) => self.iterate_written(
                kind,
                &Vec::from_iter(entries.iter().map(|(key, _)| Term::Literal(key.clone()))),
                body,
            ),
            Term::Choice(_) => self.by_cases(range, &mut |this, range| this.iterate(kind, range, body)),
            Term::Joined(parts) if matches!(kind, Macro::All | Macro::Exists) => {
                Term::Truth(self.iterate_joined(kind, parts, body))
            }
            // A key may be in several of the maps.
            Term::Joined(lists) if kind != Macro::ExistsOne && self.is_list(range) => {
                Term::Joined(lists.iter().map(|list| self.iterate(kind, list, body)).collect())
            }
            Term::Value(path) if let Some(sequence) = self.sequence(path) => self.iterate_value(kind, sequence, body),
            Term::Derived(Derivation::Text(TextFunction::Split(separator, limit)), text)
                if matches!(kind, Macro::All | Macro::Exists | Macro::Filter) =>
            {
                self.iterate_parts(kind, (text, *separator, *limit), body)
            }
            // A loop inside a loop needs a variable of its own.
            Term::Sequence(sequence) if self.loops.open.iter().all(|(open, _)| *open != sequence.variable) => {
                self.iterate_sequence(kind, Sequence::clone(sequence), body)
            }
            _ => self.opaque("loops over a computed value", &[range]),
        }
    }

    /// All the items or keys of a list or a map of the object.
    fn sequence(&mut self, path: &Path) -> Option<Sequence> {
        let node = self.node(path).filter(|node| node.is_list() || node.is_map())?;
        let (collection, element_node, variable) = (path.node?, node.element?, 2 * self.loops.ranges.len() + 1);
        self.loops.ranges.push(path.clone());
        let element = Term::Value(Path::of_variable(variable, node.is_list().then_some(element_node)));
        Some(Sequence {
            path: path.clone(),
            collection,
            element_node,
            variable,
            is_kept: Truth::constant(true),
            element,
        })
    }

    fn iterate_value(&mut self, kind: Macro, sequence: Sequence, body: &mut Body<'_, 'c, 'a>) -> Term {
        match (kind, self.view.graph[sequence.collection].is_map()) {
            (Macro::All, true) => {
                let map = Term::Value(sequence.path.clone());
                let all = self.iterate_sequence(kind, sequence, body);
                let of_customary_keys = Truth::bounded_by(self.for_customary_keys(&map, body), Cond::TRUE);
                Term::Truth(self.as_truth(all).narrowed(of_customary_keys))
            }
            (Macro::All, false) if self.view.is_custom => Term::Truth(self.for_all_items(&sequence, body)),
            _ => self.iterate_sequence(kind, sequence, body),
        }
    }

    fn iterate_sequence(&mut self, kind: Macro, mut sequence: Sequence, body: &mut Body<'_, 'c, 'a>) -> Term {
        let search = self.spot_checks.start_search();
        self.loops.open.push((sequence.variable, kind));
        let result = body(self, &sequence.element);
        self.loops.open.pop();
        if kind == Macro::Map {
            return Term::Sequence(Rc::new(Sequence { element: result, ..sequence }));
        }
        // An element that was filtered out passes `all`, and nothing else.
        let passes = sequence.is_kept.choose(self.as_truth(result), Truth::constant(kind == Macro::All));
        if kind == Macro::All {
            return Term::Truth(self.for_all(&sequence, passes));
        }
        sequence.is_kept = passes;
        Term::Truth(match kind {
            Macro::Exists => self.search_in_copy(&sequence, search).unwrap_or_else(|| self.any_is_kept(&sequence)),
            Macro::ExistsOne => self.count_within(&sequence, 1, 1),
            _ => return Term::Sequence(Rc::new(sequence)),
        })
    }

    fn iterate_joined(&mut self, kind: Macro, parts: &[Term], body: &mut Body<'_, 'c, 'a>) -> Truth {
        let mut truths = Vec::new();
        for part in parts {
            let term = self.iterate(kind, part, body);
            truths.push(self.as_truth(term));
        }
        let truth = if kind == Macro::All { Truth::all(truths) } else { Truth::any(truths) };
        Truth { yes: truth.yes.factored(), ..truth }.given(Cond::all(parts.iter().map(|part| self.defined(part))))
    }

    /// A loop over a list that the rule itself writes out.
    fn iterate_written(&mut self, kind: Macro, items: &[Term], body: &mut Body<'_, 'c, 'a>) -> Term {
        let results: Vec<Term> = items.iter().map(|item| body(self, item)).collect();
        if kind == Macro::Map {
            return Term::List(results.into());
        }
        let truths: Vec<Truth> = results.into_iter().map(|result| self.as_truth(result)).collect();
        let defined = Cond::all(items.iter().map(|item| self.defined(item)));
        match (kind, truths.iter().map(Truth::as_constant).collect::<Option<Vec<bool>>>()) {
            (Macro::All, _) => Term::Truth(Truth::all(truths).given(defined)),
            (Macro::Exists, _) => Term::Truth(Truth::any(truths).given(defined)),
            (Macro::ExistsOne, _) => Term::Truth(self.test(&Term::count_of(truths), &Predicate::is(1)).given(defined)),
            (_, Some(are_kept)) => Term::List(
                items.iter().zip(are_kept).filter(|(_, is_kept)| *is_kept).map(|(item, _)| item.clone()).collect(),
            ),
            (_, None) => Term::count_of(truths).derived(Derivation::ListOfSize),
        }
    }

    fn for_all(&mut self, sequence: &Sequence, body: Truth) -> Truth {
        let never_fails = body.never_fails && self.at(&sequence.path, Cond::TRUE) == Cond::TRUE;
        Truth { yes: self.all_may(sequence, &body.yes), no: self.some_may(sequence, &body.no), never_fails }
    }

    fn any_is_kept(&mut self, sequence: &Sequence) -> Truth {
        !self.for_all(sequence, !sequence.is_kept.clone())
    }

    /// Holds at least where every element satisfies `cond`.
    fn all_may(&mut self, sequence: &Sequence, cond: &Cond) -> Cond {
        self.lift(sequence, cond, &mut |this, cond| this.every(sequence, cond, true))
    }

    /// Holds at least where some element does.
    pub(super) fn some_may(&mut self, sequence: &Sequence, cond: &Cond) -> Cond {
        self.lift(sequence, cond, &mut |this, cond| !this.every(sequence, !cond, false))
    }

    /// Every element satisfies `cond`. Where that cannot be said exactly, it errs towards holding if `is_lenient`.
    fn every(&mut self, sequence: &Sequence, cond: Cond, is_lenient: bool) -> Cond {
        if self.view.graph[sequence.collection].is_map() {
            return self.every_entry(sequence, &cond, is_lenient);
        }
        Cond::each(Selector::ITEMS, self.on_element(sequence, cond.without_variables(), is_lenient))
    }

    fn on_element(&self, sequence: &Sequence, cond: Cond, is_lenient: bool) -> Cond {
        match is_lenient {
            true => self.view.element(sequence.element_node, cond, Some(true)),
            false => !self.view.element(sequence.element_node, !cond, Some(false)),
        }
    }

    /// Turns a condition on the elements into one on the variable that the sequence hangs from. A schema inside a list
    /// cannot look out of it, so each test of an outer variable is decided first, both ways.
    fn lift(
        &mut self,
        sequence: &Sequence,
        cond: &Cond,
        over_elements: &mut dyn FnMut(&mut Self, Cond) -> Cond,
    ) -> Cond {
        let own = sequence.variable..=sequence.variable + 1;
        let Some(outer) = cond.find(&mut |part| matches!(part, Cond::On(variable, _) if !own.contains(variable)))
        else {
            let on_collection = over_elements(self, cond.clone());
            return self.at(&sequence.path, on_collection);
        };
        self.work += 100;
        if self.is_exhausted() {
            return Cond::TRUE;
        }
        let [then, otherwise] =
            [true, false].map(|outcome| self.lift(sequence, &cond.assuming(outer, outcome), over_elements));
        Truth::exactly(outer.clone()).select(then, otherwise)
    }

    pub(super) fn is_in(&mut self, item: &Term, collection: &Term) -> Truth {
        match (item, collection) {
            (_, Term::List(_)) if let Some(Value::Array(values)) = collection.as_json() => {
                self.test(item, &Predicate::In(values))
            }
            (_, Term::Map(entries)) => {
                self.test(item, &Predicate::In(entries.iter().map(|(key, _)| key.clone()).collect()))
            }
            (Term::Literal(Value::String(key)), _) if !self.is_list(collection) => self.has(collection, key),
            _ => {
                let found = self.iterate(Macro::Exists, collection, &mut |this, element| {
                    Term::Truth(this.compare(element, Comparison::Equal, item))
                });
                self.as_truth(found).given(self.defined(item))
            }
        }
    }

    /// Whether all of the items, or some, are among the others.
    pub(super) fn are_in(&mut self, kind: Macro, items: &Term, others: &Term) -> Truth {
        let found = self.iterate(kind, items, &mut |this, item| Term::Truth(this.is_in(item, others)));
        self.as_truth(found).given(self.defined(others))
    }
}
