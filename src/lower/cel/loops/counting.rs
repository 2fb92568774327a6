//! Compiles `exists_one` and `filter(…).size()`. Draft-07 cannot count, so "at most one" names each position in turn:
//! if the first item matches, no later one does; if the second matches, no later one does; and so on.

use crate::cel::Macro;
use crate::lower::cel::compiler::Compiler;
use crate::lower::cel::term::Sequence;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit, Selector};

/// The most positions that are named.
pub(crate) const COUNTED_POSITIONS: usize = 16;
/// The most parts that all the copies of the condition on an item may have.
const LARGEST_COUNT: usize = 800;
const LARGEST_ERROR_TEST: usize = 150;

impl Compiler<'_, '_> {
    /// Whether the number of kept elements lies in a range. An error in any element is an error of the whole loop.
    pub(in crate::lower::cel) fn count_within(&mut self, sequence: &Sequence, least: usize, most: usize) -> Truth {
        let mut is_defined = sequence.is_kept.defined();
        if is_defined.size() > LARGEST_ERROR_TEST {
            self.fall_short("is too large to also catch an error in an item");
            is_defined = Cond::TRUE;
        }
        let defined = self.all_may(sequence, &is_defined);
        Truth::all([self.at_least(sequence, least), !self.at_least(sequence, most.saturating_add(1))]).given(defined)
    }

    fn at_least(&mut self, sequence: &Sequence, count: usize) -> Truth {
        match count {
            0 => Truth::constant(true),
            1 => self.any_is_kept(sequence),
            usize::MAX => Truth::constant(false),
            _ if !self.view.graph[sequence.collection].is_list() => {
                self.fall_short("counts a map's entries");
                Truth { yes: self.any_is_kept(sequence).yes, no: Cond::TRUE, never_fails: false }
            }
            _ if sequence.is_kept.as_constant() == Some(true) => {
                self.truth_at(&sequence.path, Truth::exactly(Limit::MinItems.of(count)))
            }
            _ => self.at_least_several_items(sequence, count),
        }
    }

    fn at_least_several_items(&mut self, list: &Sequence, count: usize) -> Truth {
        let (kept, longest) = (&list.is_kept, self.view.graph[list.collection].max_items().unwrap_or(usize::MAX));
        // The condition is repeated for each position, and a count inside a count multiplies that.
        let is_nested = self.view.is_custom && self.loops.open.iter().any(|(_, kind)| *kind == Macro::ExistsOne);
        let affordable = if is_nested { 2 } else { (LARGEST_COUNT / kept.size()).clamp(1, COUNTED_POSITIONS) };
        let positions = affordable.min(longest.saturating_sub(1));
        let covers_all = longest <= positions + 1;
        if count > 2 {
            self.fall_short("counts past two items");
        } else if !covers_all && self.view.is_custom {
            self.fall_short(format!("a repeat is found only if its first item is among the first {positions}"));
        }
        let on_item = |this: &Self, cond: Cond| this.view.element(list.element_node, cond.without_variables(), None);
        let too_long_to_tell = if covers_all { Cond::FALSE } else { Limit::MinItems.of(positions + 2) };
        let yes = self.lift(list, &kept.yes, &mut |this, is_kept| {
            let has_two = !at_most_one_item(&on_item(this, is_kept), positions);
            Cond::all([Limit::MinItems.of(count), Cond::any([too_long_to_tell.clone(), has_two])])
        });
        let no = self.lift(list, &kept.no, &mut |this, is_dropped| match count {
            2 => at_most_one_item(&!on_item(this, is_dropped), positions),
            _ => Cond::any([Limit::MaxItems.of(count - 1), !this.every(list, !is_dropped, false)]),
        });
        Truth { yes, no, never_fails: false }
    }
}

/// No item that satisfies `cond`, among the first `positions`, is followed by another that does.
fn at_most_one_item(cond: &Cond, positions: usize) -> Cond {
    let none = |selector| Cond::each(selector, !cond.clone());
    let is_last_match = |index: usize| Cond::any([none(Selector::ItemAt(index)), none(Selector::ItemsFrom(index + 1))]);
    Cond::any([Limit::MaxItems.of(1), none(Selector::ITEMS), Cond::all((0..positions).map(is_last_match))])
}
