//! Rules that compare a list's items with each other, as `self.all(a, self.exists_one(b, a.key == b.key))` does.

use serde_json::Value;

use super::Body;
use crate::cel::Macro;
use crate::lower::cel::compiler::{Assumption, Compiler, OpenLoop};
use crate::lower::cel::pairs::few_values;
use crate::lower::cel::predicate::Test;
use crate::lower::cel::term::{Derivation, Sequence, Term};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;

impl<'c, 'a> Compiler<'c, 'a> {
    pub(crate) fn for_all_items(&mut self, sequence: &Sequence, body: &mut Body<'_, 'c, 'a>) -> Truth {
        let mut compile = |this: &mut Self, assumption: Assumption| {
            let (list, item) = (sequence.place.clone(), sequence.element.clone());
            this.open_loops.push(OpenLoop {
                list,
                item: item.clone(),
                assumption,
                is_searched_again: false,
                key: None,
            });
            let result = body(this, item, None);
            let passes = this.as_truth(result);
            (passes, this.open_loops.pop().map_or((false, None), |open| (open.is_searched_again, open.key)))
        };
        let (mut passes, (is_searched_again, key)) = compile(self, Assumption::Nothing);
        if let Some((key, values)) = key {
            for value in values {
                let Truth { yes, no, .. } = self.test(&Term::Value(key.clone()), &Test::is(value.clone()));
                // A key that cannot be read is no error here: the body may test for it first.
                let is_case = Truth { no: Cond::any([!yes.clone(), no]), yes, never_fails: true };
                let by_case = is_case.choose(compile(self, Assumption::KeyIs(key.clone(), value)).0, passes);
                passes = self.bounded(by_case);
            }
            return self.for_all(sequence, passes);
        }
        let mut truth = self.for_all(sequence, passes);
        if is_searched_again {
            // Two identical items break the rule if its body could hold for no item as one of the two.
            let shortfall = self.shortfall.clone();
            let may_repeat = compile(self, Assumption::Repeated).0.yes;
            let some_may = self.lift(sequence, &may_repeat, &mut |this, inner| !this.every(sequence, !inner, false));
            truth.yes = Cond::all([truth.yes, Cond::any([self.at(&sequence.place, Cond::UniqueItems), some_may])]);
            self.shortfall = shortfall;
        }
        truth
    }

    /// While an item is taken to be repeated, a count over its list is at least two if the item itself counts.
    pub(crate) fn count_repeated_item(
        &mut self,
        kind: Macro,
        range: &Term,
        body: &mut Body<'_, 'c, 'a>,
    ) -> Option<Term> {
        let (Macro::ExistsOne | Macro::Filter, Term::Value(list)) = (kind, range) else { return None };
        let open = self.open_loops.iter_mut().rfind(|open| open.list == *list)?;
        open.is_searched_again = true;
        let item = matches!(open.assumption, Assumption::Repeated).then(|| open.item.clone())?;
        let counts = body(self, item, None);
        let count = Term::choice(self.as_truth(counts), Term::AtLeast(2), Term::AtLeast(0));
        Some(match kind {
            Macro::Filter => count.derived(Derivation::ListOfSize),
            _ => Term::Truth(self.test(&count, &Test::is(1.into()))),
        })
    }

    /// What to compare in place of an outer item's key: its assumed value, or else anything, until there is one.
    pub(crate) fn assumed_key(&mut self, key: &Term, other: &Term) -> Option<Option<Value>> {
        let (Term::Value(key), Term::Value(other)) = (key, other) else { return None };
        let values = few_values(self.node(key)?).filter(|_| other.variable > key.variable)?;
        let has_key = |open: &&mut OpenLoop| matches!(&open.item, Term::Value(item) if item.variable == key.variable);
        let open = self.open_loops.iter_mut().find(has_key)?;
        match &open.assumption {
            Assumption::KeyIs(place, value) if place == key => Some(Some(value.clone())),
            Assumption::Nothing => (open.key.get_or_insert((key.clone(), values)).0 == *key).then_some(None),
            _ => None,
        }
    }
}
