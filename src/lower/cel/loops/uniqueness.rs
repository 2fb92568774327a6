//! Compiles rules that compare a list's items with each other, as `self.all(a, self.exists_one(b, a.key == b.key))`
//! does. If the key is a short enum, the body is compiled once for each of its values. Otherwise a schema can catch
//! only an item that stands twice.

use serde_json::Value;

use super::Body;
use crate::cel::Macro;
use crate::lower::cel::compare::few_values;
use crate::lower::cel::compiler::Compiler;
use crate::lower::cel::predicate::{Comparison, Predicate};
use crate::lower::cel::term::{Derivation, Path, Sequence, Term};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;

/// A loop of `all` over a list, while its body is compiled.
pub(super) struct OpenAll {
    list: Sequence,
    case: Case,
    found: Found,
}

/// What the body is being compiled for.
enum Case {
    AnyItem,
    /// The list holds the item twice.
    Repeated,
    KeyIs(Path, Value),
}

/// What the body turns out to do.
#[derive(Default)]
struct Found {
    counts_in_same_list: bool,
    /// A part of the item that has few values, and that an inner loop compares with its own items.
    key: Option<(Path, Vec<Value>)>,
}

impl<'c, 'a> Compiler<'c, 'a> {
    pub(super) fn for_all_items(&mut self, list: &Sequence, body: &mut Body<'_, 'c, 'a>) -> Truth {
        let (mut passes, found) = self.body_in_case(list, Case::AnyItem, body);
        if let Some((key, values)) = found.key {
            for value in values {
                let Truth { yes, no, .. } = self.test(&Term::Value(key.clone()), &Predicate::is(value.clone()));
                // A key that cannot be read is no error here: the body may test for it first.
                let is_case = Truth::bounded_by(yes.clone(), Cond::any([!yes, no]));
                let (in_case, _) = self.body_in_case(list, Case::KeyIs(key.clone(), value), body);
                passes = self.bounded(is_case.choose(in_case, passes));
            }
            return self.for_all(list, passes);
        }
        let mut truth = self.for_all(list, passes);
        if found.counts_in_same_list {
            // Two identical items break the rule if its body could hold for no item as one of the two.
            let shortfall = self.shortfall.clone();
            let (if_repeated, _) = self.body_in_case(list, Case::Repeated, body);
            let may_repeat = self.some_may(list, &if_repeated.yes);
            truth.yes = Cond::all([truth.yes, Cond::any([self.at(&list.path, Cond::UniqueItems), may_repeat])]);
            self.shortfall = shortfall;
        }
        truth
    }

    fn body_in_case(&mut self, list: &Sequence, case: Case, body: &mut Body<'_, 'c, 'a>) -> (Truth, Found) {
        self.loops.open_alls.push(OpenAll { list: list.clone(), case, found: Found::default() });
        let result = body(self, &list.element);
        (self.as_truth(result), self.loops.open_alls.pop().map(|open| open.found).unwrap_or_default())
    }

    /// While an item is taken to be repeated, a count over its list is at least two if the item itself counts.
    pub(super) fn count_repeated_item(
        &mut self,
        kind: Macro,
        range: &Term,
        body: &mut Body<'_, 'c, 'a>,
    ) -> Option<Term> {
        let (Macro::ExistsOne | Macro::Filter, Term::Value(path)) = (kind, range) else { return None };
        let open = self.loops.open_alls.iter_mut().rfind(|open| open.list.path == *path)?;
        open.found.counts_in_same_list = true;
        let item = matches!(open.case, Case::Repeated).then(|| open.list.element.clone())?;
        let counts = body(self, &item);
        let count = Term::choice(self.as_truth(counts), Term::AtLeast(2), Term::AtLeast(0));
        Some(match kind {
            Macro::Filter => count.derived(Derivation::ListOfSize),
            _ => Term::Truth(self.test(&count, &Predicate::is(1))),
        })
    }

    /// Where the first side is the key of an outer loop's item, and the second is read in an inner loop.
    pub(in crate::lower::cel) fn compare_keys(
        &mut self,
        outer: &Term,
        comparison: Comparison,
        inner: &Term,
    ) -> Option<Truth> {
        let (Term::Value(key), Term::Value(other)) = (outer, inner) else { return None };
        let values = few_values(self.node(key)?).filter(|_| other.variable > key.variable)?;
        let open = self.loops.open_alls.iter_mut().find(|open| open.list.variable == key.variable)?;
        match &open.case {
            Case::KeyIs(path, value) if path == key => {
                let value = Term::Literal(value.clone());
                Some(self.compare(&value, comparison, inner))
            }
            // This stands only for items whose key has none of its values, and so cannot be read.
            Case::AnyItem if open.found.key.get_or_insert((key.clone(), values)).0 == *key => {
                Some(Truth::unknown(Cond::all([self.defined(outer), self.defined(inner)])))
            }
            _ => None,
        }
    }
}
