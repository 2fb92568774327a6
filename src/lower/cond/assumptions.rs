//! What is known of a value when a condition is put to it. A value of the wrong type is refused anyway, so a condition
//! need only be right for the others.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::{Cond, Limit, Selector};
use crate::graph::node::{Depth, Graph, Node, NodeId};
use crate::model::types::Types;

#[derive(Clone)]
pub(crate) struct Assumptions<'g, 'a> {
    graph: &'g Graph<'a>,
    node: Option<&'g Node<'a>>,
    /// Besides null.
    pub types: Types,
    pub may_be_null: bool,
    /// The fields that are there.
    present: HashMap<Arc<str>, Rc<Self>>,
}

/// A condition on an object that is all about one field.
pub(crate) struct OnField {
    pub name: Arc<str>,
    pub if_absent: bool,
    pub on_value: Cond,
}

impl<'g, 'a> Assumptions<'g, 'a> {
    pub(crate) fn of(graph: &'g Graph<'a>, id: Option<NodeId>) -> Self {
        let node = id.map(|id| &graph[id]).filter(|node| node.depth > Depth::FieldNames);
        let types = node.map_or(Types::ANY, |node| match node.takes_list_for_text() {
            true => node.types | Types::ARRAY,
            false => node.types,
        });
        Self { graph, node, types, may_be_null: true, present: HashMap::new() }
    }

    pub(crate) fn as_object(&self) -> Self {
        Self { types: Types::OBJECT, may_be_null: false, ..self.clone() }
    }

    pub(crate) fn with_field(mut self, name: &str) -> Self {
        let field = self.beneath(&Selector::Field(name.into()));
        self.present.insert(name.into(), field);
        self
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.present.contains_key(name)
    }

    pub(crate) fn has_choices(&self) -> bool {
        self.node.is_some_and(|node| node.choices.is_some())
    }

    pub(crate) fn beneath(&self, selector: &Selector) -> Rc<Self> {
        let element = |is_kind: fn(&Node<'a>) -> bool| self.node.filter(|node| is_kind(node))?.element;
        let id = match selector {
            Selector::Field(name) if let Some(known) = self.present.get(name) => return Rc::clone(known),
            Selector::Field(name) => self.node.and_then(|node| node.field(name)).or_else(|| element(Node::is_map)),
            Selector::ItemAt(_) | Selector::ItemsFrom(_) => element(Node::is_list),
            Selector::ValuesMatching(_) | Selector::ValuesExcept(_) => element(Node::is_map),
            Selector::Keys => {
                return Rc::new(Self { types: Types::STRING, may_be_null: false, ..Self::of(self.graph, None) });
            }
        };
        Rc::new(Self::of(self.graph, id))
    }

    /// What is known where these hold too.
    pub(crate) fn assuming(&self, facts: &[OnField]) -> Self {
        let mut known = self.clone();
        for fact in facts.iter().filter(|fact| !fact.if_absent || self.has(&fact.name)) {
            let field = self.beneath(&Selector::Field(Arc::clone(&fact.name)));
            let mut field = field.assuming(&field.by_field(field.decide(&fact.on_value).conjuncts()).0);
            field.may_be_null &= fact.on_value.holds(&Value::Null);
            known.present.insert(Arc::clone(&fact.name), Rc::new(field));
        }
        known
    }

    /// For a value that is not null: the condition without the tests that its type decides.
    pub(crate) fn decide(&self, cond: &Cond) -> Cond {
        let unless_about = |about: Types| (!about.overlaps(self.types)).then_some(Cond::TRUE);
        cond.rewrite(&|test| match test {
            Cond::Type(types) if types.contains(self.types) => Some(Cond::TRUE),
            Cond::Type(types) if !types.overlaps(self.types) => Some(Cond::FALSE),
            Cond::In(values) if self.types == Types::STRING && values[..] == [""] => Some(Limit::MaxLength.of(0)),
            Cond::Limit(limit, _) => unless_about(limit.about()),
            Cond::Pattern(_) => unless_about(Types::STRING),
            _ => None,
        })
    }

    /// Sorts the operands of an "all" into those that are about one field each, and the rest.
    pub(crate) fn by_field(&self, operands: Vec<Cond>) -> (Vec<OnField>, Vec<Cond>) {
        let (mut fields, mut rest) = (IndexMap::<Arc<str>, Vec<Cond>>::new(), Vec::new());
        for operand in operands {
            match self.sole_field(&operand) {
                Some(name) => fields.entry(name).or_default().push(operand),
                None => rest.push(operand),
            }
        }
        (fields.into_iter().map(|(name, parts)| OnField::new(name, &Cond::all(parts))).collect(), rest)
    }

    pub(crate) fn sole_field(&self, cond: &Cond) -> Option<Arc<str>> {
        let mut sole: Option<Arc<str>> = None;
        let other = cond.find(&mut |test| match test {
            Cond::Required(name) | Cond::Each(Selector::Field(name), _) => sole.get_or_insert(Arc::clone(name)) != name,
            _ => true,
        });
        sole.filter(|_| other.is_none() && self.types == Types::OBJECT)
    }
}

impl OnField {
    pub(crate) fn new(name: Arc<str>, cond: &Cond) -> Self {
        let on_value = cond.rewrite(&|test| match test {
            Cond::Required(_) => Some(Cond::TRUE),
            Cond::Each(_, inner) => Some(Cond::clone(inner)),
            _ => None,
        });
        Self { name, if_absent: cond.holds(&Value::Object(Default::default())), on_value }
    }
}
