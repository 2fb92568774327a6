//! Comparisons. JSON Schema can compare a value with a literal, so everything here is reduced to that.

use std::cmp::Ordering;

use serde_json::Value;

use super::compiler::Compiler;
use super::predicate::{Comparison, Test};
use super::strings::{numerals, patterns};
use super::term::{Derivation, Place, Term, literal_of, type_named};
use crate::graph::defaults::Null;
use crate::graph::node::Node;
use crate::lower::cond::truth::Truth;
use crate::lower::cond::{Cond, Limit};
use crate::lower::defaulting::equality;
use crate::lower::pattern::quantity;
use crate::model::schema::Encoding;
use crate::model::types::Types;

pub(super) fn is_duration(node: &Node) -> bool {
    !node.is_go() && node.schema.format.as_deref() == Some("duration")
}

impl Compiler<'_, '_> {
    pub(super) fn test(&mut self, term: &Term, test: &Test) -> Truth {
        if self.is_exhausted() {
            return Truth::unknown(Cond::TRUE);
        }
        match term {
            Term::Literal(value) => test.on_literal(value),
            Term::Absent => test.on_literal(&test.zero()),
            Term::Value(place) => self.test_value(place, test),
            Term::Truth(truth) => truth.clone().choose(test.on_literal(&true.into()), test.on_literal(&false.into())),
            Term::Choice(choice) => {
                let truth = choice.0.clone().choose(self.test(&choice.1, test), self.test(&choice.2, test));
                self.bounded(truth)
            }
            Term::Sum(parts) => self.test_sum(parts, test),
            Term::Derived(Derivation::Size, operand) => self.test_size(operand, test),
            Term::Derived(Derivation::Read(reading), text) => self.test_reading(reading, text, test),
            Term::Derived(Derivation::Quantity, written) => self.test_quantity(written, test),
            Term::Derived(Derivation::Order, pair) => self.test_order(pair, test),
            Term::Derived(Derivation::Under(_), map) => self.give_up("looks one value up by another", &[map]),
            Term::AtLeast(least) => {
                let reaches = test.counts().is_none_or(|counts| counts.iter().any(|(_, most)| most >= least));
                Truth { yes: Cond::Const(reaches), no: Cond::TRUE, never_fails: true }
            }
            Term::Derived(derivation, operand) => match derived_test(derivation, test) {
                Some(test) => self.test(operand, &test),
                None => self.give_up("tests a value that it first transforms", &[operand]),
            },
            Term::Opaque(needs, reason) => {
                if *needs != Cond::FALSE {
                    self.fall_short(&**reason);
                }
                Truth::unknown(needs.clone())
            }
            Term::List(_) | Term::Table(_) | Term::Sequence(_) | Term::Optional(_) => match literal_of(term) {
                Some(value) => test.on_literal(&value),
                None => self.give_up("compares a computed list or an optional value", &[term]),
            },
        }
    }

    fn test_value(&mut self, place: &Place, test: &Test) -> Truth {
        let Some(node) = self.node(place) else { return self.truth_at(place, test.on_value(Types::NONE)) };
        let compares_whole = |value: &Value| !value.is_null() && self.keeps_order(node, value);
        let truth = match test {
            Test::In(values) if values[..] == [Value::Null] && !node.is_go() && node.defaults.null != Null::Kept => {
                Truth::constant(false)
            }
            _ if is_duration(node)
                && let Some(truth) = numerals::duration(test) =>
            {
                self.fall_short("a pattern cannot add up a duration of several parts, such as 1m30s");
                // The format takes more than Go's durations, and in those a minus sign means nothing.
                Truth::exactly(Cond::pattern(numerals::DURATION)).choose(truth, Truth::unknown(Cond::TRUE))
            }
            _ if node.is_parsed_by_cel() => {
                return self.give_up("compares times, durations or bytes", &[&Term::Value(place.clone())]);
            }
            Test::In(values) if !values.iter().all(compares_whole) => {
                return self.give_up("compares with null or a set", &[]);
            }
            Test::In(values)
                if let Some(id) =
                    place.node().filter(|id| equality::differs_from_written(self.view.graph, *id, values)) =>
            {
                match equality::is_one_of(self.view.graph, id, values) {
                    Some(cond) => Truth::exactly(cond),
                    None => return self.give_up("compares a whole value whose defaults are not known", &[]),
                }
            }
            Test::Order(comparison, bound) if node.schema.encoding == Some(Encoding::Quantity) => {
                let truth = quantity::quantity_within(comparison.limit(), bound);
                if !truth.is_two_valued() {
                    self.fall_short(quantity::RARE_SPELLINGS);
                }
                truth
            }
            // A built-in kind has no errors: a test about the other type of an int-or-string is false.
            _ if node.is_go() && !self.view.is_custom => {
                let truth = test.on_value(node.types);
                if truth.never_fails { truth } else { Truth::exactly(truth.yes) }
            }
            _ => test.on_value(node.types),
        };
        self.truth_at(place, truth)
    }

    /// CEL ignores the order of a set or a keyed list, at any depth.
    fn keeps_order(&self, node: &Node, value: &Value) -> bool {
        let Some(items) = value.as_array().filter(|items| !items.is_empty() && !node.is_go()) else { return true };
        node.set_keys().is_none()
            && node.element.is_none_or(|id| items.iter().all(|item| self.keeps_order(&self.view.graph[id], item)))
    }

    fn test_size(&mut self, operand: &Term, test: &Test) -> Truth {
        let Some(counts) = test.counts() else { return self.give_up("tests a size as if it were text", &[operand]) };
        let between = |least: Limit, most: Limit| {
            let range = |(from, to): &(usize, usize)| {
                Cond::all([least.of(*from), if *to == usize::MAX { Cond::TRUE } else { most.of(*to) }])
            };
            Truth::exactly(Cond::any(counts.iter().map(range)))
        };
        let of_text = Test::Satisfies(between(Limit::MinLength, Limit::MaxLength));
        match operand {
            Term::Absent => test.on_literal(&0.into()),
            Term::List(items) => test.on_literal(&items.len().into()).given(self.defined(operand)),
            Term::Table(entries) => test.on_literal(&entries.len().into()),
            Term::Derived(Derivation::Read(reading), text) => self.test_size_of_reading(reading, text, &counts),
            Term::Sequence(sequence) => {
                Truth::any(counts.iter().map(|(least, most)| self.count_within(sequence, *least, *most)))
            }
            Term::Choice(choice) if !self.is_exhausted() => {
                choice.0.clone().choose(self.test_size(&choice.1, test), self.test_size(&choice.2, test))
            }
            Term::Derived(Derivation::ListOfSize, size) => self.test(size, test),
            Term::Derived(Derivation::LowerCase | Derivation::UpperCase, text) => self.test_size(text, test),
            Term::Derived(derivation, text) => match patterns::size_test(derivation, &counts) {
                Some(test) => self.test(text, &test),
                None => self.give_up("measures a value that it first transforms", &[operand]),
            },
            Term::Value(place) => match (self.node(place), place.node()) {
                (Some(node), _) if node.is_list() => self.truth_at(place, between(Limit::MinItems, Limit::MaxItems)),
                (Some(node), Some(id)) if node.is_map() => {
                    let Truth { yes, no, never_fails } = between(Limit::MinProperties, Limit::MaxProperties);
                    self.truth_at(
                        place,
                        Truth {
                            yes: self.view.unless_pruned(id, yes),
                            no: self.view.unless_pruned(id, no),
                            never_fails,
                        },
                    )
                }
                (Some(node), _) if node.types != Types::STRING && (node.is_struct() || !node.is_go()) => {
                    self.give_up("measures a value that is not a string, a list or a map", &[operand])
                }
                _ => self.test(operand, &of_text),
            },
            _ => self.test(operand, &of_text),
        }
    }

    /// A sum of literals and of choices between two numbers that differ by one is a count.
    fn test_sum(&mut self, parts: &[Term], test: &Test) -> Truth {
        if let [number @ (Term::Value(_) | Term::Derived(..)), Term::Literal(added)] = parts
            && let Some(test) = added.as_i64().and_then(|added| test.before_adding(added))
        {
            return self.test(number, &test);
        }
        let whole = |term: &Term| {
            literal_of(term)?.as_u64().and_then(|number| u32::try_from(number).ok()).map(|number| number as usize)
        };
        let (mut base, mut counted) = (0, Vec::new());
        for part in parts {
            let step = match part {
                Term::Choice(choice) => {
                    whole(&choice.1).zip(whole(&choice.2)).and_then(|(then, otherwise)| match then.cmp(&otherwise) {
                        _ if then.abs_diff(otherwise) != 1 => None,
                        Ordering::Greater => Some((otherwise, Some(choice.0.clone()))),
                        _ => Some((then, Some(!choice.0.clone()))),
                    })
                }
                other => whole(other).map(|number| (number, None)),
            };
            let Some((fixed, varying)) = step else {
                return self.give_up("calculates with values", &parts.iter().collect::<Vec<_>>());
            };
            base += fixed;
            counted.extend(varying);
        }
        let within = |(least, most): (usize, usize)| match most.checked_sub(base) {
            Some(most) => Truth::count_within(&counted, least.saturating_sub(base), most),
            None => Some(Truth::constant(false)),
        };
        match test.counts().and_then(|counts| counts.into_iter().map(within).collect::<Option<Vec<_>>>()) {
            Some(ranges) => Truth::any(ranges).given(Cond::all(counted.iter().map(Truth::defined))),
            None => self.give_up("counts more cases than a schema can list", &[]),
        }
    }

    pub(super) fn compare(&mut self, left: &Term, comparison: Comparison, right: &Term) -> Truth {
        if comparison == Comparison::NotEqual {
            return !self.compare(left, Comparison::Equal, right);
        }
        if let Some(literal) = literal_of(right) {
            return match (comparison, literal) {
                (Comparison::Equal, literal) => self.test(left, &Test::is(literal)),
                (_, Value::Number(bound)) => self.test(left, &Test::Order(comparison, bound)),
                _ => self.give_up("orders strings", &[left]),
            };
        }
        if literal_of(left).is_some() {
            return self.compare(right, comparison.mirrored(), left);
        }
        if self.is_exhausted() {
            return Truth::unknown(Cond::TRUE);
        }
        let truth = self.compare_values(left, comparison, right);
        self.bounded(truth)
    }
}

/// A test of a derived value, as a test of the value that it comes from.
fn derived_test(derivation: &Derivation, test: &Test) -> Option<Test> {
    let cond = match (derivation, test) {
        (Derivation::Type, Test::In(names)) => {
            let types = names.iter().map(|name| type_named(name.as_str()?)).collect::<Option<Vec<_>>>()?;
            // JSON Schema cannot tell 1 from 1.0.
            Cond::Type(types.into_iter().reduce(|all, one| all | one).filter(|types| !types.contains(Types::NUMBER))?)
        }
        (Derivation::Remainder(divisor), Test::In(remainders)) if remainders[..] == [0] => {
            Limit::MultipleOf.of(*divisor)
        }
        (Derivation::Remainder(2), Test::In(remainders)) if remainders[..] == [1] => {
            Cond::all([Limit::Minimum.of(0), !Limit::MultipleOf.of(2)])
        }
        _ => patterns::derived_pattern(derivation, test)?,
    };
    Some(Test::Satisfies(Truth::exactly(cond)))
}
