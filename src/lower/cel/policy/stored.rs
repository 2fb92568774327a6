//! How an admission policy sees an object: as the server would store it. A field that is left out may have been filled
//! in, as `replicas` is with 1, and reading one that has not is an error. A quantity has been spelt anew.

use std::collections::HashSet;
use std::iter::successors;
use std::mem::replace;

use serde_json::{Value, json};

use super::unknown;
use crate::cel::Function;
use crate::go::quantity::Quantity;
use crate::graph::defaults::Null;
use crate::graph::node::{Need, Node, NodeId};
use crate::lower::cel::compiler::Compiler;
use crate::lower::cel::predicate::{Comparison, Predicate};
use crate::lower::cel::term::{Derivation, Path, Step, Term};
use crate::lower::cond::truth::Truth;
use crate::model::schema::Encoding;
use crate::model::types::Types;
use crate::overlay::file::syntax::Filled;

impl Compiler<'_, '_> {
    /// `owner.?name` in a policy, unless it is just what the manifest has there.
    pub(in crate::lower::cel) fn stored_field(&mut self, owner: &Path, name: &str) -> Option<Term> {
        let (request, id) = (self.request.clone()?, owner.node?);
        let parent = self.node(owner).filter(|parent| !parent.is_map())?;
        let path = parent.field(name).map(|id| owner.then(Step::Field(name.into()), id));
        Some(match path.and_then(|path| Some((self.node(&path)?, path))) {
            _ if *owner == self.subject && name == "kind" => Term::literal(&*request.kind.name.kind).some(),
            _ if *owner == self.subject && name == "apiVersion" => {
                Term::literal(request.kind.name.api_version()).some()
            }
            _ if request.mutated.contains(&(id, name)) => unknown(),
            Some((field, _)) if field.is_uncertain || field.is_rewritten => unknown(),
            Some((field, _)) if field.is_dropped => Term::NONE,
            Some((field, path)) if field.is_go() => {
                // An overlay's `filled` reads the manifest as its rules do.
                let mut names = vec![
                    ("self", Term::Value(owner.clone())),
                    ("object", Term::Value(self.subject.clone())),
                    ("unknown", unknown()),
                    ("selfIsWritten", unknown()),
                    ("forPolicy", Term::literal(true)),
                ];
                names.extend(request.service_account.variables().map(|(name, value)| (name, Term::literal(value))));
                let outer =
                    replace(&mut self.names, names.into_iter().map(|(name, term)| (name.to_owned(), term)).collect());
                self.request = None;
                let stored = self.stored_go_field(field, &path);
                (self.request, self.names) = (Some(request), outer);
                stored
            }
            // A policy sees a null that is kept, which a condition cannot tell from a missing field.
            Some((field, path)) if field.defaults.null == Null::Kept => {
                Term::choice(self.is_set(&path), Term::Value(path).some(), unknown())
            }
            Some(_) => return None,
            None if parent.fields.is_empty() && parent.is_go() || parent.takes_unknown_fields && !parent.is_go() => {
                unknown()
            }
            None => Term::NONE,
        })
    }

    fn stored_go_field(&mut self, field: &Node, path: &Path) -> Term {
        let (value, is_collection) = (Term::Value(path.clone()), field.element.is_some() && !field.is_struct());
        let filling = match field.filled {
            Some(Filled::With(expression)) => self.term(expression.tree_or_unknown()),
            Some(Filled::Somehow) => unknown(),
            _ if field.is_value_struct() => return value.some(),
            // The default is for validation, which does not say that it is stored.
            _ if field.default.is_some() => unknown(),
            _ => Term::Literal(Value::Null),
        };
        let is_written = match (field.need, field.default) {
            (Need::Present | Need::Set, _) => Truth::constant(true),
            // A field with a default counts as set, so only another value shows that it was written.
            (_, Some(default)) => !self.test(&value, &Predicate::is(default.clone())),
            (_, None) => self.is_set(path),
        };
        let read_if_unset = field.defaults.unset_value();
        let if_written = |this: &mut Self| match is_collection {
            true => this.extended(&value, &filling).some(),
            false => value.clone().some(),
        };
        let if_unset = |this: &mut Self, filling: &Term| match (filling.as_json(), filling) {
            (Some(Value::Null), _) => Term::NONE,
            (Some(filled), _) if Some(&filled) == read_if_unset => value.clone().some(),
            // A copy of another map, as a container's requests are of its limits.
            (_, Term::Value(copied)) if is_collection => {
                Term::choice(this.is_set(copied), filling.clone().some(), Term::NONE)
            }
            _ => filling.clone().some(),
        };
        if filling.as_json().is_some_and(|filled| Some(&filled) == read_if_unset) {
            return value.some();
        }
        self.branch(&is_written, &mut |this, is_written| match is_written {
            true => if_written(this),
            false => this.by_cases(&filling, &mut |this, filling| if_unset(this, filling)),
        })
    }

    /// A list or a map with what the server adds to it.
    fn extended(&self, written: &Term, added: &Term) -> Term {
        match added {
            Term::Literal(Value::Null) => written.clone(),
            Term::Choice(choice) => Term::choice(
                choice.test.clone(),
                self.extended(written, &choice.then),
                self.extended(written, &choice.otherwise),
            ),
            _ => Term::Joined(vec![written.clone(), added.clone()]),
        }
    }

    /// The server rewrites a built-in kind's quantities and times, and which fields a struct has depends on its defaults.
    /// In a custom resource, a policy sees the text that the CRD's own rules see parsed.
    pub(in crate::lower::cel) fn is_seen_as_written(&self, id: NodeId) -> bool {
        let differs = |node: &Node| match node.is_go() {
            true => node.is_struct() || !matches!(node.schema.encoding, None | Some(Encoding::IntOrString)),
            false => node.is_parsed_by_cel(),
        };
        // A list or a map may hold its own type.
        let (graph, mut visited) = (self.view.graph, HashSet::new());
        let mut nested = successors(Some(id), |id| graph[*id].element).take_while(|id| visited.insert(*id));
        self.request.is_none() || !nested.any(|id| differs(&graph[id]))
    }

    fn is_stored_quantity(&self, term: &Term) -> bool {
        self.request.is_some()
            && self.node_of(term).is_some_and(|node| node.schema.encoding == Some(Encoding::Quantity))
    }

    /// The number of fields that the server stores of a Go struct.
    fn stored_size(&mut self, object: &Term) -> Option<Term> {
        let node =
            self.node_of(object).filter(|node| self.request.is_some() && node.is_go() && !node.fields.is_empty())?;
        Some(Term::count_of(node.fields.iter().map(|(name, _)| self.has(object, name))))
    }

    /// The calls that mean something else in a policy than in a rule.
    pub(in crate::lower::cel) fn call_in_policy(&mut self, function: Function, args: &[Term]) -> Option<Term> {
        use Function::{IsQuantity, Minus, Plus, Remainder, Size, String, Type};
        // In a custom resource a policy sees plain JSON, where 2 is an integer in any field.
        let is_json_number =
            |arg: &Term| self.node_of(arg).is_some_and(|node| !node.is_go() && node.types == Types::NUMBER);
        match (function, args) {
            (Type | Plus | Minus | Remainder, _) if self.request.is_some() && args.iter().any(is_json_number) => {
                Some(unknown())
            }
            (String, [amount]) if self.is_stored_quantity(amount) => Some(amount.clone()),
            (IsQuantity, [amount]) if self.is_stored_quantity(amount) => Some(Term::literal(true)),
            (Size, [object]) => self.stored_size(object),
            _ => None,
        }
    }

    /// The same for a comparison, where the first side is a struct or a quantity.
    pub(in crate::lower::cel) fn compare_in_policy(
        &mut self,
        left: &Term,
        comparison: Comparison,
        right: &Term,
    ) -> Option<Truth> {
        let constant = self.request.as_ref().filter(|_| comparison == Comparison::Equal).map(|_| right.as_json())?;
        if constant == Some(json!({})) {
            return self.stored_size(left).map(|size| self.test(&size, &Predicate::is(0)));
        }
        match constant {
            _ if !self.is_stored_quantity(left) => None,
            Some(text) if text.as_str().and_then(Quantity::parse).is_none() => Some(Truth::constant(false)),
            None if !self.is_stored_quantity(right) => None,
            // Two amounts never share a spelling, but one amount has several.
            _ => {
                let (is_spelt_alike, [left, right]) =
                    (self.undecided(), [left, right].map(|side| side.derived(Derivation::Quantity)));
                Some(Truth::all([self.compare(&left, comparison, &right), is_spelt_alike]))
            }
        }
    }
}
