//! How many of a list's items, or of a map's entries, pass a test.

use crate::lower::cel::compiler::Compiler;
use crate::lower::cel::term::Sequence;
use crate::lower::cond::truth::{COUNTED_POSITIONS, Truth, at_most_one_item};
use crate::lower::cond::{Cond, Limit};

const LARGEST_ERROR_TEST: usize = 150;

impl Compiler<'_, '_> {
    /// Whether the number of kept elements lies in a range. An error in any element is an error of the whole.
    pub(crate) fn count_within(&mut self, sequence: &Sequence, least: usize, most: usize) -> Truth {
        let mut is_defined = sequence.is_kept.defined();
        if is_defined.size() > LARGEST_ERROR_TEST {
            self.fall_short("is too large to also catch an error in an item");
            is_defined = Cond::TRUE;
        }
        let defined = self.lift(sequence, &is_defined, &mut |this, inner| this.every(sequence, inner, true));
        let within = Truth::all([self.at_least(sequence, least), !self.at_least(sequence, most.saturating_add(1))]);
        within.given(defined)
    }

    fn at_least(&mut self, sequence: &Sequence, count: usize) -> Truth {
        let kept = &sequence.is_kept;
        let any = |this: &mut Self| !this.for_all(sequence, !kept.clone());
        let collection = &self.view.graph[sequence.collection];
        let is_list = collection.is_list();
        let longest = collection.max_items();
        match count {
            0 => return Truth::constant(true),
            1 => return any(self),
            usize::MAX => return Truth::constant(false),
            _ if is_list && (&kept.yes, &kept.no) == (&Cond::TRUE, &Cond::FALSE) => {
                return self.truth_at(&sequence.place, Truth::exactly(Limit::MinItems.of(count)));
            }
            _ if !is_list => {
                self.fall_short("counts a map's entries");
                return Truth { yes: any(self).yes, no: Cond::TRUE, never_fails: false };
            }
            _ => {}
        }
        // The condition is repeated for each position, and a count inside a count multiplies that.
        let affordable = if self.open_counts > 0 { 2 } else { (800 / kept.size()).clamp(1, COUNTED_POSITIONS) };
        let positions = longest.unwrap_or(usize::MAX).saturating_sub(1).min(affordable);
        let covers_all = longest.is_some_and(|longest| longest <= positions + 1);
        if count > 2 {
            self.fall_short("counts past two items");
        } else if !covers_all && self.view.is_custom {
            self.fall_short(format!("a repeat is found only if its first item is among the first {positions}"));
        }
        let on_item =
            |this: &Self, cond: Cond| this.view.element(sequence.element_node, cond.without_variables(), None);
        let yes = self.lift(sequence, &kept.yes, &mut |this, inner| {
            let too_long_to_tell = if covers_all { Cond::FALSE } else { Limit::MinItems.of(positions + 2) };
            Cond::all([
                Limit::MinItems.of(count),
                Cond::any([too_long_to_tell, !at_most_one_item(&on_item(this, inner), positions)]),
            ])
        });
        let no = match count {
            2 => self.lift(sequence, &kept.no, &mut |this, inner| at_most_one_item(&!on_item(this, inner), positions)),
            _ => self.lift(sequence, &kept.no, &mut |this, inner| {
                Cond::any([Limit::MaxItems.of(count - 1), !this.every(sequence, !inner, false)])
            }),
        };
        Truth { yes, no, never_fails: false }
    }
}
