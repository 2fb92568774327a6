//! Asks a predicate, such as "is at most 3", of a term. The question is passed down until it is about a part of the
//! object: `size(self.a) + 1 <= 3` becomes `size(self.a) <= 2`, and then `maxItems: 2` on `a`.

use serde_json::Value;

use super::access::LOOKS_UP_A_VALUE;
use super::compiler::Compiler;
use super::predicate::{Predicate, type_named};
use super::strings::numerals;
use super::term::{Derivation, Path, Term};
use crate::graph::defaults::Null;
use crate::graph::node::Node;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit};
use crate::lower::defaulting::equality;
use crate::lower::pattern::quantity;
use crate::model::schema::Encoding;
use crate::model::types::Types;

pub(super) const TRANSFORMS_A_VALUE: &str = "tests a value that it first transforms";

impl Compiler<'_, '_> {
    pub(super) fn test(&mut self, term: &Term, predicate: &Predicate) -> Truth {
        if self.is_exhausted() {
            return Truth::unknown(Cond::TRUE);
        }
        if let Some(value) = term.as_constant() {
            return predicate.on_constant(&value);
        }
        match term {
            Term::Absent => predicate.on_constant(&predicate.zero()),
            Term::Value(path) => self.test_value(path, predicate),
            Term::Truth(truth) => {
                truth.choose(predicate.on_constant(&true.into()), predicate.on_constant(&false.into()))
            }
            Term::Choice(choice) => self.ask_arms(choice, &mut |this, arm| this.test(arm, predicate)),
            Term::Sum(parts) => self.test_sum(parts, predicate),
            Term::Derived(Derivation::Size, operand) => self.test_size(operand, predicate),
            Term::Derived(Derivation::Text(function), text) => self.test_text(function, text, function.test(predicate)),
            Term::Derived(Derivation::Quantity, written) => self.test_quantity(written, predicate),
            Term::Derived(Derivation::Order, pair) => self.test_order(pair, predicate),
            Term::Derived(Derivation::Under(_), map) => self.give_up(LOOKS_UP_A_VALUE, &[map]),
            Term::Derived(derivation, operand) => match condition_on_operand(derivation, predicate) {
                Some(cond) => self.test(operand, &Predicate::Satisfies(Truth::exactly(cond))),
                None => self.give_up(TRANSFORMS_A_VALUE, &[operand]),
            },
            Term::AtLeast(least) => {
                let may_pass = predicate.counts().is_none_or(|counts| counts.iter().any(|(_, most)| most >= least));
                Truth::bounded_by(Cond::Const(may_pass), Cond::TRUE)
            }
            Term::Opaque(needs, reason) => {
                if *needs != Cond::FALSE {
                    self.fall_short(&**reason);
                }
                Truth::unknown(needs.clone())
            }
            _ if predicate.is_null_test() => Truth::constant(false).given(self.defined(term)),
            _ => self.give_up("compares a computed list or an optional value", &[term]),
        }
    }

    fn test_value(&mut self, path: &Path, predicate: &Predicate) -> Truth {
        let (Some(id), graph) = (path.node, self.view.graph) else {
            return self.truth_at(path, predicate.on_value(Types::NONE));
        };
        let node = &graph[id];
        let truth = match predicate {
            _ if predicate.is_null_test() && self.drops_null(node) => Truth::constant(false),
            _ if !self.is_seen_as_written(id) => return self.undecided(),
            _ if node.holds_duration()
                && let Some(truth) = numerals::duration(predicate) =>
            {
                self.fall_short(numerals::SEVERAL_PARTS);
                // The format takes more than Go's durations, and in those a minus sign means nothing.
                Truth::exactly(Cond::pattern(numerals::DURATION)).choose(truth, Truth::unknown(Cond::TRUE))
            }
            _ if node.is_parsed_by_cel() => {
                return self.give_up("compares times, durations or bytes", &[&Term::Value(path.clone())]);
            }
            Predicate::In(values) if values.iter().any(|value| value.is_null() || self.ignores_order(node, value)) => {
                return self.give_up("compares with null or a set", &[]);
            }
            Predicate::In(values) if equality::differs_from_written(graph, id, values) => {
                let Some(cond) = equality::is_one_of(graph, id, values) else {
                    return self.give_up(equality::UNKNOWN_DEFAULTS, &[]);
                };
                Truth::exactly(cond)
            }
            Predicate::Order(comparison, bound) if node.schema.encoding == Some(Encoding::Quantity) => {
                let truth = quantity::within(comparison.limit(), bound);
                if !truth.is_two_valued() {
                    self.fall_short(quantity::RARE_SPELLINGS);
                }
                truth
            }
            // A built-in kind has no errors: a test about the other type of an int-or-string is false.
            _ if node.is_go() && !self.view.is_custom => predicate.on_value(node.types).false_on_error(),
            _ => predicate.on_value(node.types),
        };
        self.truth_at(path, truth)
    }

    /// Whether the rule never sees a null here. An overlay reads one as Go's zero value.
    fn drops_null(&self, node: &Node) -> bool {
        node.defaults.null != Null::Kept && (!node.is_go() || self.request.is_some())
    }

    /// CEL ignores the order of a set or a keyed list, at any depth.
    fn ignores_order(&self, node: &Node, value: &Value) -> bool {
        let is_ignored_in = |item| node.element.is_some_and(|id| self.ignores_order(&self.view.graph[id], item));
        value.as_array().into_iter().flatten().any(|item| node.set_keys().is_some() || is_ignored_in(item))
    }

    fn test_size(&mut self, operand: &Term, predicate: &Predicate) -> Truth {
        let Some(counts) = predicate.counts() else {
            return self.give_up("tests a size as if it were text", &[operand]);
        };
        let between = |least: Limit| {
            let at_most = |most: usize| if most == usize::MAX { Cond::TRUE } else { least.opposite().of(most) };
            Truth::exactly(Cond::any(counts.iter().map(|(from, to)| Cond::all([least.of(*from), at_most(*to)]))))
        };
        match (operand, self.node_of(operand)) {
            (Term::Absent, _) => predicate.on_constant(&0.into()),
            (Term::List(_) | Term::Map(_), _) => {
                predicate.on_constant(&operand.parts().len().into()).given(self.defined(operand))
            }
            (Term::Choice(choice), _) => self.ask_arms(choice, &mut |this, arm| this.test_size(arm, predicate)),
            (Term::Joined(parts), _) => self.test_joined_size(parts, &counts),
            (Term::Sequence(sequence), _) => {
                Truth::any(counts.iter().map(|(least, most)| self.count_within(sequence, *least, *most)))
            }
            (Term::Derived(Derivation::ListOfSize, size), _) => self.test(size, predicate),
            (Term::Derived(Derivation::Text(function), text), _) if function.keeps_size() => {
                self.test_size(text, predicate)
            }
            (Term::Derived(Derivation::Text(function), _), _) if function.gives_part() => {
                self.test(operand, &Predicate::Satisfies(between(Limit::MinLength)))
            }
            (Term::Derived(Derivation::Text(function), text), _) => {
                self.test_text(function, text, function.test_size(&counts))
            }
            (Term::Derived(_, operand), _) => self.give_up("measures a value that it first transforms", &[operand]),
            (Term::Value(path), Some(node)) if node.is_list() => self.truth_at(path, between(Limit::MinItems)),
            (Term::Value(path), Some(node)) if node.is_map() => {
                let Truth { yes, no, .. } = between(Limit::MinProperties);
                let [yes, no] = [yes, no].map(|side| self.view.unless_pruned(node, side));
                self.truth_at(path, Truth::bounded_by(yes, no))
            }
            (_, Some(node)) if node.types != Types::STRING && (node.is_struct() || !node.is_go()) => {
                self.give_up("measures a value that is not a string, a list or a map", &[operand])
            }
            _ => self.test(operand, &Predicate::Satisfies(between(Limit::MinLength))),
        }
    }

    /// Of joined lists or maps, a schema can tell only whether they are all empty.
    fn test_joined_size(&mut self, parts: &[Term], counts: &[(usize, usize)]) -> Truth {
        let ([(0, 0)] | [(1, usize::MAX)]) = counts else {
            return self.give_up("adds up the sizes of lists", &Vec::from_iter(parts));
        };
        let are_empty: Vec<Truth> = parts.iter().map(|part| self.test_size(part, &Predicate::is(0))).collect();
        let is_empty = Truth::strict_all(are_empty);
        if counts == [(0, 0)] { is_empty } else { !is_empty }
    }

    /// A sum of constants and of choices between two numbers that differ by one is a count.
    fn test_sum(&mut self, parts: &[Term], predicate: &Predicate) -> Truth {
        if let Some((function, text)) = self.as_prefixed(parts) {
            return self.test_text(&function, text, function.test(predicate));
        }
        if let [number, added] = parts
            && let Some(predicate) = added.as_constant().and_then(|added| predicate.before_adding(added.as_i64()?))
        {
            return self.test(number, &predicate);
        }
        let Some(summands) = parts.iter().map(as_count).collect::<Option<Vec<_>>>() else {
            return self.give_up("calculates with values", &Vec::from_iter(parts));
        };
        let base: usize = summands.iter().map(|(least, _)| least).sum();
        let counted: Vec<Truth> = summands.into_iter().filter_map(|(_, is_one_more)| is_one_more).collect();
        let within = |(least, most): (usize, usize)| match most.checked_sub(base) {
            Some(most) => Truth::count_within(&counted, least.saturating_sub(base), most),
            None => Some(Truth::constant(false)),
        };
        match predicate.counts().and_then(|counts| counts.into_iter().map(within).collect::<Option<Vec<_>>>()) {
            Some(ranges) => Truth::any(ranges).given(Cond::all(counted.iter().map(Truth::defined))),
            None => self.give_up("counts more cases than a schema can list", &[]),
        }
    }
}

/// The least value of a summand, and when it is one more than that.
fn as_count(summand: &Term) -> Option<(usize, Option<Truth>)> {
    let number = |term: &Term| Some(u32::try_from(term.as_json()?.as_u64()?).ok()? as usize);
    let Term::Choice(choice) = summand else { return Some((number(summand)?, None)) };
    let (then, otherwise) = (number(&choice.then)?, number(&choice.otherwise)?);
    let is_one_more = if then > otherwise { choice.test.clone() } else { !choice.test.clone() };
    (then.abs_diff(otherwise) == 1).then_some((then.min(otherwise), Some(is_one_more)))
}

/// A test of a value's type or remainder, as a condition on that value.
fn condition_on_operand(derivation: &Derivation, predicate: &Predicate) -> Option<Cond> {
    let Predicate::In(values) = predicate else { return None };
    match derivation {
        Derivation::Type => {
            let types = values.iter().try_fold(Types::NONE, |all, name| Some(all | type_named(name.as_str()?)?))?;
            // JSON Schema cannot tell 1 from 1.0.
            (types != Types::NONE && !types.contains(Types::NUMBER)).then_some(Cond::Type(types))
        }
        Derivation::Remainder(divisor) if values[..] == [0] => Some(Limit::MultipleOf.of(*divisor)),
        Derivation::Remainder(2) if values[..] == [1] => {
            Some(Cond::all([Limit::Minimum.of(0), !Limit::MultipleOf.of(2)]))
        }
        _ => None,
    }
}
