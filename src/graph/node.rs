//! A model with its overlays applied: one node for each field in each distinct context.

use std::collections::BTreeMap;
use std::ops::Index;

use serde_json::Value;

use super::defaults::Defaults;
use crate::cel::{Expression, Name};
use crate::model::constraint::{Constraint, Limit};
use crate::model::formats::crd_format;
use crate::model::schema::Schema;
use crate::model::text::Text;
use crate::model::types::Types;
use crate::model::{Kind, Semantics};
use crate::overlay::file::message::RuleMessage;
use crate::overlay::file::syntax::{Filled, UpdateCondition};
use crate::overlay::item::{Route, RouteId, Rule};

pub(crate) type NodeId = usize;

#[derive(Default)]
pub(crate) struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Position {
    Root,
    Field,
    Item,
    MapValue,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    Optional,
    /// Must be there and not null, as OpenAPI's `required` says.
    Present,
    /// Must not be a zero value either, unless it is a pointer.
    Set,
}

/// How much of what the source says is checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Depth {
    FieldNames,
    JsonTypes,
    /// What a decoder checks: also ranges, quantities, times and base64.
    Decoding,
    Everything,
}

pub(crate) struct Node<'a> {
    /// The schema of the field, which may be only a reference.
    pub declared: &'a Schema,
    /// The schema that holds the fields.
    pub schema: &'a Schema,
    /// What a CRD says of this field of ObjectMeta, such as a pattern for the name.
    pub refinement: Option<&'a Schema>,
    pub type_name: Option<&'a str>,
    pub kind: Option<&'a Kind>,
    pub semantics: Semantics,
    pub position: Position,
    pub depth: Depth,
    pub types: Types,
    pub fields: Vec<(&'a str, NodeId)>,
    pub element: Option<NodeId>,
    pub takes_unknown_fields: bool,
    pub is_pointer: bool,
    /// As it is stated. `defaults` has what follows from it.
    pub default: Option<&'a Value>,
    pub defaults: Defaults<'a>,
    pub need: Need,
    /// Thrown away before validation, so rules see it as unset.
    pub is_dropped: bool,
    /// The feature gates that would keep it from being dropped.
    pub dropped_without: Vec<&'static str>,
    /// No known release tells what the server does with it, so no rule may depend on it.
    pub is_uncertain: bool,
    /// What an admission policy sees where it is unset.
    pub filled: Option<&'a Filled>,
    /// A policy may see another value than the one written.
    pub is_rewritten: bool,
    pub choices: Option<Vec<Value>>,
    pub meanings: Vec<(&'a str, &'a str)>,
    pub deprecated: Option<&'a str>,
    /// How to have the kind served, if a default server does not.
    pub off_by_default: Option<String>,
    /// The overlays' constraints and rules that are in force here.
    pub in_force: Vec<&'a Route>,
    /// The rules that only warn.
    pub warnings: Vec<&'a Route>,
    /// The transition rules and the `immutable` keywords that are in force here.
    pub update_checks: Vec<&'a Route>,
    /// Each `immutable` and `uncheckedOnUpdate` that may let an update pass. Unlike a check, these cannot be skipped.
    pub update_exemptions: Vec<&'a Route>,
    /// The built-in ones that are left out because the release is not known, each with the reason.
    pub lapsed: Vec<(&'a Route, String)>,
    pub guard: Option<Guard<'a>>,
    /// Every route that ends here and is not silenced, whatever its releases.
    pub arrivals: Vec<RouteId>,
}

/// Parts of a node are unchecked only while one of these conditions holds.
pub(crate) struct Guard<'a> {
    pub conditions: Vec<(&'a Route, &'a Expression)>,
    /// The same node with those parts checked.
    pub checked: NodeId,
    /// Where the conditions are about different checks: a guard for each, which decide in this one's place.
    pub parts: Vec<Guard<'a>>,
}

impl Guard<'_> {
    /// Whether its conditions leave the whole value unchecked, and not only some of its fields.
    fn skips_all(&self) -> bool {
        self.conditions.iter().all(|(route, _)| route.application().is_some_and(|applied| applied.item.path.is_empty()))
    }
}

impl<'a> Graph<'a> {
    /// The variant of a node that has every check.
    pub(crate) fn checked(&self, id: NodeId) -> NodeId {
        self[id].guard.as_ref().map_or(id, |guard| guard.checked)
    }

    /// For a list of which the server may discard some items: their node, and the guard that tells which.
    pub(crate) fn discardable_items(&self, list: &Node) -> Option<(&Node<'a>, &Guard<'a>)> {
        let item = &self[list.element?];
        Some((item, item.guard.as_ref().filter(|guard| guard.skips_all())?))
    }

    /// The ids that have lapsed anywhere, each with its first reason.
    pub(crate) fn lapsed(&self) -> BTreeMap<String, String> {
        let all = self.nodes.iter().flat_map(|node| &node.lapsed);
        all.rev().map(|(route, reason)| (route.id(), reason.clone())).collect()
    }

    /// A rule's message at this node, with no field in its lists that the server drops there or that the release lacks.
    pub(crate) fn message_of(&self, node: &Node, rule: &Rule) -> RuleMessage {
        let has_go_fields = node.is_go() && !node.fields.is_empty();
        let read = rule.expression.tree_or_unknown().fields_of("self").into_iter().filter(|_| has_go_fields);
        let lacking = read.map(Name::unescaped).filter(|name| node.field(name).is_none_or(|id| self[id].is_dropped));
        lacking.fold(rule.message.clone(), |message, name| message.without_field(&name))
    }
}

impl<'a> Index<NodeId> for Graph<'a> {
    type Output = Node<'a>;

    fn index(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id]
    }
}

impl<'a> Node<'a> {
    pub(crate) fn new(schema: &'a Schema, semantics: Semantics, position: Position) -> Self {
        Self {
            declared: schema,
            schema,
            refinement: None,
            type_name: None,
            kind: None,
            semantics,
            position,
            depth: Depth::Everything,
            types: schema.types,
            fields: Vec::new(),
            element: None,
            takes_unknown_fields: false,
            is_pointer: false,
            default: None,
            defaults: Defaults::NONE,
            need: Need::Optional,
            is_dropped: false,
            dropped_without: Vec::new(),
            is_uncertain: false,
            filled: None,
            is_rewritten: false,
            choices: None,
            meanings: Vec::new(),
            deprecated: None,
            off_by_default: None,
            in_force: Vec::new(),
            warnings: Vec::new(),
            update_checks: Vec::new(),
            update_exemptions: Vec::new(),
            lapsed: Vec::new(),
            guard: None,
            arrivals: Vec::new(),
        }
    }

    pub(crate) fn description(&self) -> Option<&'a Text> {
        self.declared.description.as_ref().or(self.schema.description.as_ref())
    }

    /// What the source says beside the reference to a named type.
    pub(crate) fn beside_reference(&self) -> Option<&'a Schema> {
        (!std::ptr::eq(self.declared, self.schema)).then_some(self.declared)
    }

    /// The kind, unless this is only an item of a list kind.
    pub(crate) fn root_kind(&self) -> Option<&'a Kind> {
        self.kind.filter(|_| self.position == Position::Root)
    }

    pub(crate) fn field(&self, name: &str) -> Option<NodeId> {
        // The fields are in the order of the schema's.
        self.fields.get(self.schema.properties.get_index_of(name)?).map(|(_, id)| *id)
    }

    pub(crate) fn is_go(&self) -> bool {
        self.semantics == Semantics::Go
    }

    pub(crate) fn is_list(&self) -> bool {
        self.schema.types == Types::ARRAY
    }

    pub(crate) fn is_map(&self) -> bool {
        self.schema.values.is_some() && self.fields.is_empty()
    }

    pub(crate) fn is_struct(&self) -> bool {
        !self.schema.properties.is_empty() || (self.schema.types == Types::OBJECT && self.schema.values.is_none())
    }

    /// A CRD's rules see these strings as times, durations and bytes, which do not compare as their text does.
    pub(crate) fn is_parsed_by_cel(&self) -> bool {
        !self.is_go()
            && matches!(self.schema.format.as_deref(), Some("byte" | "duration" | "date" | "date-time" | "datetime"))
    }

    pub(crate) fn holds_duration(&self) -> bool {
        !self.is_go() && self.schema.format.as_deref() == Some("duration")
    }

    /// The schemas whose constraints and rules hold here.
    pub(crate) fn checked_schemas(&self) -> impl Iterator<Item = &'a Schema> + use<'a> {
        let all = [Some(self.schema), self.beside_reference(), self.refinement];
        if self.depth == Depth::Everything { all } else { [None; 3] }.into_iter().flatten()
    }

    /// Those of the source that the server enforces. On a Go type, its decoder stands in for formats, and only
    /// server-side apply reads list types. On a custom resource, nothing reads unions.
    pub(crate) fn constraints(&self) -> impl Iterator<Item = &'a Constraint> + use<'a> {
        let is_go = self.is_go();
        self.checked_schemas().flat_map(|schema| &schema.constraints).filter(move |constraint| match constraint {
            Constraint::Format(_) | Constraint::ListType(_) => !is_go,
            Constraint::Union(_) => is_go,
            other => !other.states_only_types(),
        })
    }

    /// For a list whose order means nothing to CEL: the fields that tell its items apart, if any.
    pub(crate) fn set_keys(&self) -> Option<&'a [String]> {
        self.schema.list_keys().filter(|_| !self.is_go())
    }

    /// Whether an `immutable` of this node's own decides here, in place of that of a route from above.
    pub(crate) fn has_own_immutability(&self, above: &Route) -> bool {
        let states_it = |own: &&Route| own.keywords().is_some_and(|keywords| keywords.immutable.is_some());
        self.update_exemptions.iter().any(|own| own.layer >= above.layer && states_it(own))
    }

    /// Whether an `immutable: false` here overrides this route's `immutable`.
    pub(crate) fn is_made_mutable(&self, route: &Route) -> bool {
        let lifts_it =
            |own: &&Route| own.keywords().is_some_and(|own| matches!(own.immutable, Some(UpdateCondition::Never)));
        route.keywords().is_some() && self.update_exemptions.iter().any(|own| own.layer >= route.layer && lifts_it(own))
    }

    /// The value of one of the source's `x-kubernetes-*` keywords, on the field or else on its type.
    pub(crate) fn extension(&self, keyword: &str) -> Option<&'a str> {
        self.declared.extensions.get(keyword).or(self.schema.extensions.get(keyword))?.as_str()
    }

    pub(crate) fn max_items(&self) -> Option<usize> {
        self.schema.limit(Limit::MaxItems)?.as_u64()?.try_into().ok()
    }

    /// Whether the source says that a written null counts as a value.
    pub(crate) fn is_nullable(&self) -> bool {
        self.schema.nullable || self.declared.nullable
    }

    /// Whether it is a Go struct that is there even when nothing is written.
    pub(crate) fn is_value_struct(&self) -> bool {
        self.is_go() && self.is_struct() && !self.is_pointer
    }

    /// Go reads base64 into such a field, or else a list of numbers.
    pub(crate) fn holds_bytes(&self) -> bool {
        self.is_go() && self.types == Types::STRING && self.schema.format.as_deref() == Some("byte")
    }

    /// Whether a list passes for its string. In a custom resource, the server lets one through wherever it knows the format.
    pub(crate) fn takes_list_for_text(&self) -> bool {
        let is_known = |format: &str| format == "password" || crd_format(format).is_some();
        self.holds_bytes()
            || !self.is_go() && self.types == Types::STRING && self.schema.format.as_deref().is_some_and(is_known)
    }
}
