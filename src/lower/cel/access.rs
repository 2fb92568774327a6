//! Compiles `a.b`, `a[b]`, `a.?b` and `has(a.b)`, and turns a condition on a field into one on the variable that leads
//! to it.

use serde_json::Value;

use super::compiler::Compiler;
use super::loops::COUNTED_POSITIONS;
use super::predicate::{Comparison, Predicate};
use super::strings::TextFunction;
use super::term::{Derivation, Path, Step, Term};
use crate::cel::{Access, Name};
use crate::graph::node::{Need, Node, NodeId, Position};
use crate::lower::cond::Cond;
use crate::lower::cond::truth::Truth;

const LAST_POSITION: u64 = 64;
/// A map that the rule writes out is searched for a value of the object if it has no more entries than this.
const MOST_ENTRIES: usize = 16;
pub(super) const LOOKS_UP_A_VALUE: &str = "looks one value up by another";

impl Compiler<'_, '_> {
    /// The path can be read, and its value satisfies `cond`.
    pub(super) fn at(&self, path: &Path, cond: Cond) -> Cond {
        let on_variable = path.steps_back().fold(cond, |cond, (parent, step, node)| match step {
            Step::Field(name) => self.view.read(parent, name, node, cond),
            Step::Item(index) => self.view.read_item(*index, node, cond),
        });
        Cond::on(path.variable, on_variable)
    }

    /// Turns a truth about the value at a path into one about its variable.
    pub(super) fn truth_at(&self, path: &Path, truth: Truth) -> Truth {
        let graph = self.view.graph;
        let reads_one_value = |(parent, step, id): (NodeId, &Step, NodeId)| {
            graph[id].is_go() && !matches!(step, Step::Field(name) if self.view.is_vague(parent, name, id))
        };
        if path.steps_back().all(reads_one_value) && truth.is_two_valued() {
            return Truth::exactly(self.at(path, truth.yes));
        }
        let never_fails = truth.never_fails && path.steps_back().all(|(.., id)| can_always_be_read(&graph[id]));
        Truth { yes: self.at(path, truth.yes), no: self.at(path, truth.no), never_fails }
    }

    pub(super) fn access(&mut self, owner: &Term, key: &Term, access: Access) -> Term {
        self.by_cases(owner, &mut |this, owner| match (access, owner) {
            // The view knows what reading a missing field gives, unless it is a policy that reads it.
            (Access::Read, Term::Value(path)) if this.request.is_none() || key.as_json().is_none() => {
                this.child(path, key)
            }
            (Access::Read, Term::Absent) => Term::Absent,
            (Access::Read, Term::Derived(Derivation::Text(TextFunction::Split(separator, limit)), text)) => {
                this.part_of_text(text, *separator, *limit, key)
            }
            (Access::Optional, _) | (Access::Read, Term::Optional(_)) => this.look_up(owner, key),
            _ => {
                let found = this.look_up(owner, key);
                this.by_cases(&found, &mut |this, found| match (access, found) {
                    (Access::Has, _) => Term::Truth(Truth::constant(!matches!(found, Term::Optional(None)))),
                    (_, Term::Optional(Some(value))) => Term::clone(value),
                    _ => this.missing_key_in(owner),
                })
            }
        })
    }

    pub(super) fn has(&mut self, owner: &Term, key: &str) -> Truth {
        let found = self.access(owner, &Term::literal(key), Access::Has);
        self.as_truth(found)
    }

    /// `owner[?key]`.
    fn look_up(&mut self, owner: &Term, key: &Term) -> Term {
        match (owner, key) {
            // Null has no fields, as in `oldObject.?spec`. Only reading from it is an error.
            (Term::Optional(None) | Term::Absent | Term::Literal(Value::Null), _) => Term::NONE,
            (Term::Optional(Some(inner)), _) => self.access(inner, key, Access::Optional),
            (Term::Value(path), Term::Literal(Value::String(name)))
                if let Some(found) = self.stored_field(path, name) =>
            {
                found
            }
            (Term::Value(path), _) => self.written_child(path, key),
            (Term::List(items), Term::Literal(index)) if let Some(index) = index.as_u64() => {
                items.get(index as usize).cloned().map_or(Term::NONE, Term::some)
            }
            // A key such as null is an error there, and no mere miss.
            (Term::Map(_), _) if self.errors_admit() && !self.is_text(key) => self.opaque(LOOKS_UP_A_VALUE, &[key]),
            (Term::Map(entries), Term::Literal(key)) => match entries.iter().rfind(|(own, _)| own == key) {
                Some((_, value)) => self.by_cases(value, &mut |_, value| value.clone().some()),
                None => Term::NONE,
            },
            (Term::Map(entries), _) if entries.len() <= MOST_ENTRIES => {
                entries.iter().rfold(Term::NONE, |rest, (own, value)| {
                    Term::choice(self.test(key, &Predicate::is(own.clone())), value.clone().some(), rest)
                })
            }
            (Term::Joined(parts), _) => self.look_up_in_turn(parts, key, self.is_list(owner)),
            (_, Term::Literal(Value::String(_))) => self.opaque("reads a field of a computed value", &[owner]),
            _ => self.opaque(LOOKS_UP_A_VALUE, &[owner, key]),
        }
    }

    fn look_up_in_turn(&mut self, parts: &[Term], key: &Term, are_lists: bool) -> Term {
        let Some((first, later)) = parts.split_first() else { return Term::NONE };
        let found = self.access(first, key, Access::Optional);
        self.by_cases(&found, &mut |this, found| match found {
            Term::Optional(None) if are_lists => this.opaque("reads an item of joined lists", &[]),
            Term::Optional(None) => this.look_up_in_turn(later, key, are_lists),
            _ => found.clone(),
        })
    }

    /// A field, a map's value or a list's item as an optional, which has a value where the manifest sets it.
    pub(super) fn written_child(&mut self, owner: &Path, key: &Term) -> Term {
        match self.child(owner, key) {
            Term::Value(child) => {
                let is_set = self.is_set(&child);
                self.branch(&is_set, &mut |_, is_set| {
                    if is_set { Term::Value(child.clone()).some() } else { Term::NONE }
                })
            }
            Term::Absent => Term::NONE,
            other @ Term::Opaque(..) => other,
            _ => self.opaque(LOOKS_UP_A_VALUE, &[&Term::Value(owner.clone()), key]),
        }
    }

    /// CEL's `has`, for the last step of a path.
    pub(super) fn is_set(&mut self, path: &Path) -> Truth {
        let (Some((owner, step)), Some(id)) = (path.last_step.as_deref(), path.node) else {
            return Truth::constant(true);
        };
        match step {
            Step::Field(name) => self.truth_at(owner, self.view.has(owner.node.unwrap_or_default(), name, id)),
            Step::Item(index) => {
                let is_long_enough = Predicate::Order(Comparison::Greater, (*index).into());
                self.test(&Term::Value(owner.clone()).derived(Derivation::Size), &is_long_enough)
            }
        }
    }

    /// `owner[key]`, whether or not it is set.
    fn child(&mut self, owner: &Path, key: &Term) -> Term {
        let (node, value) = (self.node(owner), Term::Value(owner.clone()));
        let element = |is_collection: fn(&Node) -> bool| node.filter(|node| is_collection(node))?.element;
        let (item, map_value) = (element(|node| node.is_list()), element(|node| node.is_map()));
        match (key, item, map_value) {
            (Term::Literal(Value::String(key)), _, Some(id)) => {
                Term::Value(owner.then(Step::Field(key.as_str().into()), id))
            }
            (Term::Literal(Value::String(name)), ..) => self.field(owner, name),
            (Term::Literal(index), Some(id), _) if let Some(index @ ..LAST_POSITION) = index.as_u64() => {
                Term::Value(owner.then(Step::Item(index as usize), id))
            }
            (Term::Sum(parts), Some(id), _) if let Some(item) = self.item_from_end(owner, id, parts) => item,
            (Term::Value(key), _, Some(id)) if key.is_key() && self.loops.range_of(key.variable) == Some(owner) => {
                Term::Value(Path::of_variable(key.variable + 1, Some(id)))
            }
            (Term::Value(key), _, Some(_)) if key.is_key() => value.derived(Derivation::Under(key.variable)),
            _ => self.opaque(LOOKS_UP_A_VALUE, &[&value, key]),
        }
    }

    fn field(&mut self, owner: &Path, written: &str) -> Term {
        // A CRD's rules escape some names, as in `__namespace__`. A policy does not.
        let escaped = Name::from(written);
        let name = if self.request.is_some() { written.into() } else { escaped.unescaped() };
        let is_go_struct = |node: &Node| node.is_go() && !node.fields.is_empty() || node.schema.stands_for.is_some();
        match self.node(owner) {
            Some(node) if let Some(id) = node.field(&name) => Term::Value(owner.then(Step::Field(name.into()), id)),
            Some(node) if is_go_struct(node) => Term::Absent,
            _ => self.opaque(
                format!("reads `{written}`, which the schema does not declare"),
                &[&Term::Value(owner.clone())],
            ),
        }
    }

    /// `list[size(list) - 1]`, by the cases of a short list's size.
    fn item_from_end(&mut self, list: &Path, item: NodeId, index: &[Term]) -> Option<Term> {
        let [size @ Term::Derived(Derivation::Size, measured), Term::Literal(offset)] = index else { return None };
        let back = usize::try_from(offset.as_i64()?.checked_neg()?).ok().filter(|back| *back > 0)?;
        let longest = self.node(list)?.max_items().filter(|longest| *longest <= COUNTED_POSITIONS)?;
        let with_length = |rest, length: usize| {
            let found = Term::Value(list.then(Step::Item(length - back), item));
            Term::choice(self.test(size, &Predicate::is(length)), found, rest)
        };
        matches!(&**measured, Term::Value(path) if path == list)
            .then(|| (back..=longest).fold(Term::error(), with_length))
    }
}

fn can_always_be_read(node: &Node) -> bool {
    let is_there = node.position == Position::Field && (node.need != Need::Optional || node.default.is_some());
    node.is_go() || (is_there && !node.schema.nullable && !node.is_dropped)
}
