//! Turns a condition on the value that the server validates into one on the value as it is written. The two differ by
//! nulls, zeros and defaults, as each node's [`Defaults`](crate::graph::defaults::Defaults) say. If `type` defaults to
//! `ClusterIP`, then "`type` is `ClusterIP`" also holds where it is absent, null or empty.

pub(crate) mod equality;

use serde_json::Value;

use super::cond::truth::Truth;
use super::cond::{Cond, Limit, Selector};
use crate::graph::defaults::{Null, Unset};
use crate::graph::node::{Graph, Need, Node, NodeId, Position};
use crate::model::OBJECT_META;
use crate::model::types::Types;

/// Changes the verdict on one value, and on no other.
pub(crate) fn settle(node: &Node, cond: Cond, value: &Value, wanted: bool) -> Cond {
    match (cond.holds(value) == wanted, wanted) {
        (true, _) => cond,
        (false, true) => admit(node, cond, value),
        (false, false) => Cond::all([differs_from(node, value), cond]),
    }
}

fn admit(node: &Node, cond: Cond, value: &Value) -> Cond {
    match cond {
        _ if cond.holds(value) => cond,
        Cond::All(parts) => Cond::all(parts.iter().map(|part| admit(node, part.clone(), value))),
        Cond::Pattern(pattern) if value == "" => Cond::pattern(format!("^$|{pattern}")),
        Cond::Type(types) if value.is_null() => Cond::Type(types | Types::NULL),
        Cond::Limit(Limit::MinLength | Limit::MinItems | Limit::MinProperties, least) if least.as_u64() == Some(1) => {
            Cond::TRUE
        }
        Cond::Limit(Limit::Minimum, least)
            if least.as_u64() == Some(1) && value == 0 && !node.types.contains(Types::NUMBER) =>
        {
            Limit::Minimum.of(0)
        }
        _ if value.is_null() => Cond::any([Cond::Type(Types::NULL), cond]),
        _ => Cond::any([Cond::equal_to(value.clone()), cond]),
    }
}

pub(crate) fn differs_from(node: &Node, value: &Value) -> Cond {
    match value {
        Value::Null if node.types == Types::ANY => !Cond::Type(Types::NULL),
        Value::Null => Cond::Type(node.types),
        Value::String(text) if text.is_empty() => Limit::MinLength.of(1),
        Value::Array(items) if items.is_empty() => Limit::MinItems.of(1),
        Value::Object(fields) if fields.is_empty() => Limit::MinProperties.of(1),
        Value::Bool(value) if node.types == Types::BOOLEAN => Cond::equal_to(!value),
        other => !Cond::equal_to(other.clone()),
    }
}

/// Gives null, and the zero values that mean the same, one verdict.
pub(crate) fn when_unset(node: &Node, cond: Cond, verdict: bool) -> Cond {
    let unset = node.defaults.same_as_unset.iter().chain([&Value::Null]);
    unset.fold(cond, |cond, value| settle(node, cond, value, verdict))
}

/// What `cond` gives where nothing was written. Reading a custom resource's missing field is an error, so false.
fn verdict_if_missing(node: &Node, cond: &Cond) -> bool {
    node.defaults.unset_value().map_or(node.defaults.unset == Unset::Unknown, |value| cond.holds(value))
}

/// Whether a map still has the key under which this value is written as null.
fn keeps_null_entry(value: &Node) -> bool {
    matches!(value.defaults.null, Null::Zero | Null::Kept) || value.defaults.default().is_some()
}

fn field_holds(name: &str, cond: Cond, if_absent: bool) -> Cond {
    match (cond, if_absent) {
        (Cond::Const(false), true) => !Cond::Required(name.into()),
        (Cond::Const(false), false) => Cond::FALSE,
        (cond, _) => Cond::on_field(name, cond, if_absent),
    }
}

/// Reads a graph as one kind of rule sees it.
#[derive(Clone, Copy)]
pub(crate) struct View<'g, 'a> {
    pub graph: &'g Graph<'a>,
    /// Whether the rule is a custom resource's, even where it reaches into ObjectMeta.
    pub is_custom: bool,
}

impl<'g, 'a> View<'g, 'a> {
    /// The server fills in `name` from `generateName` before it runs a custom resource's rules.
    fn is_generated(&self, parent: NodeId, name: &str) -> bool {
        self.is_custom && name == "name" && self.graph[parent].type_name == Some(OBJECT_META)
    }

    /// Whether nothing is known of this field's value, in some objects at least. Both `cond` and its opposite then hold.
    pub(crate) fn is_vague(&self, parent: NodeId, name: &str, field: NodeId) -> bool {
        let node = &self.graph[field];
        node.is_uncertain || node.defaults.unset == Unset::Unknown || self.is_generated(parent, name)
    }

    /// The field, or the value under a map's key, can be read, and satisfies `cond`.
    pub(crate) fn read(&self, parent: NodeId, name: &str, field: NodeId, cond: Cond) -> Cond {
        let node = &self.graph[field];
        let if_missing = || verdict_if_missing(node, &cond);
        let (if_absent, cond) = match node.defaults.null {
            _ if self.is_generated(parent, name) => (true, when_unset(node, cond, true)),
            null if node.position == Position::MapValue => {
                (null == Null::Zero && cond.holds(node.defaults.zero), self.element(field, cond, Some(false)))
            }
            _ if node.is_uncertain => return Cond::any([Cond::Const(if_missing()), self.is_set(name, field)]),
            _ if node.is_dropped => return Cond::Const(if_missing()),
            Null::Kept => (if_missing(), settle(node, cond, &Value::Null, false)),
            // Without the field the object is refused anyway, and one error is enough.
            _ if node.need != Need::Optional && node.defaults.unset != Unset::Zero => (true, cond),
            _ => {
                let verdict = if_missing();
                (verdict, when_unset(node, cond, verdict))
            }
        };
        field_holds(name, cond, if_absent)
    }

    pub(crate) fn read_item(&self, index: usize, item: NodeId, cond: Cond) -> Cond {
        let node = &self.graph[item];
        let exists = if node.defaults.null == Null::Zero && cond.holds(node.defaults.zero) {
            Cond::TRUE
        } else {
            Limit::MinItems.of(index + 1)
        };
        Cond::all([exists, Cond::each(Selector::ItemAt(index), self.element(item, cond, Some(false)))])
    }

    /// A list's item or a map's value satisfies `cond`. `if_pruned` is for a null that the server takes out of a map.
    pub(crate) fn element(&self, element: NodeId, cond: Cond, if_pruned: Option<bool>) -> Cond {
        let node = &self.graph[element];
        let if_null = match (node.defaults.null, node.defaults.default(), if_pruned) {
            (Null::Zero, ..) => cond.holds(node.defaults.zero),
            (Null::Kept | Null::Unknown, ..) => true,
            (Null::Unset, Some(default), _) => cond.holds(default),
            (Null::Unset, None, Some(verdict)) => verdict,
            (Null::Unset | Null::Invalid, ..) => return cond,
        };
        settle(node, cond, &Value::Null, if_null)
    }

    /// Lets a condition on a custom resource's whole map pass if the server would first take nulls out of that map.
    pub(crate) fn unless_pruned(&self, map: &Node, cond: Cond) -> Cond {
        let keeps_nulls = map.element.is_some_and(|value| keeps_null_entry(&self.graph[value]));
        if keeps_nulls || cond == Cond::FALSE { cond } else { Cond::any([Cond::has_null_value(), cond]) }
    }

    /// CEL's `has`, as a truth about the object or the map that holds the field.
    pub(crate) fn has(&self, parent: NodeId, name: &str, field: NodeId) -> Truth {
        let (node, is_set) = (&self.graph[field], self.is_set(name, field));
        match node.defaults.null {
            _ if node.is_uncertain => Truth::bounded_by(is_set, Cond::TRUE),
            _ if self.is_vague(parent, name, field) => Truth::bounded_by(Cond::TRUE, !is_set),
            // A built-in kind's map keeps a null in a create, and loses it in `kubectl apply`, so both must pass.
            Null::Zero => Truth::bounded_by(is_set, field_holds(name, Cond::Type(Types::NULL), true)),
            _ => Truth::exactly(is_set),
        }
    }

    /// For the same reason, a condition on such a map's values that a null passes too, unless this one does.
    pub(crate) fn sparing_nulls(&self, value: NodeId, cond: &Cond) -> Option<Cond> {
        let node = &self.graph[value];
        (node.defaults.null == Null::Zero && !cond.holds(&Value::Null)).then(|| admit(node, cond.clone(), &Value::Null))
    }

    /// Whether the field is set, as a condition on the object that holds it.
    pub(crate) fn is_set(&self, name: &str, field: NodeId) -> Cond {
        self.is_set_within(name, field, 0)
    }

    fn is_set_within(&self, name: &str, field: NodeId, nesting: usize) -> Cond {
        const DEEPEST_STRUCT: usize = 4;
        let node = &self.graph[field];
        let is_in_map = node.position == Position::MapValue;
        let has_default = node.default.is_some() && !is_in_map;
        match () {
            () if node.is_dropped => Cond::FALSE,
            () if is_in_map && keeps_null_entry(node) => Cond::Required(name.into()),
            () if has_default && node.defaults.null == Null::Kept => {
                field_holds(name, differs_from(node, &Value::Null), true)
            }
            () if has_default && !node.defaults.same_as_unset.iter().any(|zero| Some(zero) == node.default) => {
                Cond::TRUE
            }
            () if node.is_value_struct() && nesting < DEEPEST_STRUCT && !node.fields.is_empty() => {
                let inner = node.fields.iter().filter(|(_, id)| self.graph[*id].default.is_none());
                let any_set = Cond::any(inner.map(|(name, id)| self.is_set_within(name, *id, nesting + 1)));
                field_holds(name, when_unset(node, any_set, false), false)
            }
            () => field_holds(name, when_unset(node, Cond::TRUE, false), false),
        }
    }
}
