//! Relaxes shapes for files as they are written in a repository: patches, and manifests with variables or encrypted values.
//!
//! Of each check, the part that is about one value at a time stays. `has(self.a) && self.b > 0 && self.b < self.c` becomes
//! "`b`, if it is there and no placeholder, is above 0". That is implied by the check, so no valid object is refused.

use std::collections::HashSet;
use std::mem::take;

use rayon::prelude::*;
use serde_json::Value;

use super::checks::{Check, Checks, Wording};
use super::cond::assumptions::Assumptions;
use super::cond::{Cond, Limit, Selector};
use super::passes::reports::Subject;
use super::shape::{Allowed, Extra, Guard, Shape};
use crate::graph::node::{Graph, Node, NodeId, Position};
use crate::model::OBJECT_META;
use crate::model::constraint::Constraint;
use crate::model::types::Types;

/// Finds a variable of Flux or envsubst, one of kustomize, or a value that SOPS has encrypted.
pub(crate) const PLACEHOLDER: &str = r"\$\{[^}]+\}|\$\([^)]+\)|ENC\[[^\]]+\]";
/// The keys that a strategic merge patch may have in any object.
pub(crate) const PATCH_DIRECTIVES: &str = r"^\$(patch|retainKeys|setElementOrder/|deleteFromPrimitiveList/)";

/// Where a value stands, which decides what may be written in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// The whole manifest.
    Root,
    /// A field or a map's value. In a patch, null deletes it.
    Field,
    /// `metadata.name`, for which people write `_` or `*` where kustomize sets or ignores it.
    Name,
    ObjectItem,
    /// An item that is no object. A patch's `- $patch: replace` is one all the same.
    OtherItem,
}

impl Place {
    /// The types of the scalars that may stand in for a value.
    pub(crate) fn stand_in_types(self) -> Types {
        if matches!(self, Self::Field | Self::Name) { Types::STRING | Types::NULL } else { Types::STRING }
    }

    /// Holds for what may stand in for a value, and so need not pass its checks.
    pub(crate) fn is_stand_in(self) -> Cond {
        let pattern = if self == Self::Name { format!("{PLACEHOLDER}|^[*_]$") } else { PLACEHOLDER.to_owned() };
        let is_scalar = Cond::all([Cond::Type(self.stand_in_types()), Cond::pattern(pattern)]);
        if self == Self::OtherItem { Cond::any([is_scalar, has_patch_directive()]) } else { is_scalar }
    }
}

pub(crate) fn is_placeholder() -> Cond {
    Cond::all([Cond::Type(Types::STRING), Cond::pattern(PLACEHOLDER)])
}

fn has_patch_directive() -> Cond {
    Cond::all([Cond::Type(Types::OBJECT), Cond::Required("$patch".into())])
}

/// A shape has its node's id. Those after the last node pin a kind's `apiVersion` and `kind`.
pub(crate) fn relax(graph: &Graph, shapes: &mut [Shape]) {
    let metadata = graph.nodes.iter().filter(|node| node.type_name == Some(OBJECT_META));
    let relaxer = Relaxer { graph, names: metadata.filter_map(|node| node.field("name")).collect() };
    shapes.par_iter_mut().enumerate().for_each(|(id, shape)| match graph.nodes.get(id) {
        Some(_) => relaxer.relax_shape(id, shape),
        // As in an item, null deletes nothing there.
        None => shape.unrendered = Some(Place::ObjectItem),
    });
}

struct Relaxer<'g, 'a> {
    graph: &'g Graph<'a>,
    /// The nodes of `metadata.name`.
    names: HashSet<NodeId>,
}

impl Relaxer<'_, '_> {
    fn place(&self, id: NodeId) -> Place {
        let node = &self.graph[id];
        match node.position {
            _ if self.names.contains(&id) => Place::Name,
            Position::Root if node.kind.is_some() => Place::Root,
            Position::Item if node.types.contains(Types::OBJECT) => Place::ObjectItem,
            Position::Item => Place::OtherItem,
            Position::Root | Position::Field | Position::MapValue => Place::Field,
        }
    }

    fn relax_shape(&self, id: NodeId, shape: &mut Shape) {
        let (graph, node) = (self.graph, &self.graph[id]);
        shape.unrendered = Some(self.place(id));
        shape.required.clear();
        if let Allowed::Choices { choices, .. } | Allowed::ChoicesOrUnset { choices, .. } = &shape.allowed
            && choices.iter().any(has_parts)
        {
            shape.allowed = Allowed::Types(node.types | Types::NULL);
        }
        // A raw schema may require fields, or compare them.
        let is_scalar = !node.types.overlaps(Types::OBJECT | Types::ARRAY);
        shape.extras.retain(|extra| is_scalar || !matches!(extra, Extra::Patch(_)));
        shape.guard.iter_mut().for_each(widen_guard);
        shape.checks =
            self.relaxed_checks(Subject { graph, node, is_struct: shape.is_struct }, id, take(&mut shape.checks));
    }

    fn relaxed_checks(&self, subject: Subject, id: NodeId, checks: Checks) -> Checks {
        let (simple, about_parts): (Vec<Cond>, Vec<Cond>) = checks.simple.into_iter().partition(ignores_parts);
        let size_limits = about_parts.into_iter().filter_map(|cond| {
            let Cond::Limit(limit, bound) = &cond else { return None };
            let message = Constraint::Limit(*limit, bound.clone()).to_string();
            Some(Check::new(cond, &message, None, Wording::Noun))
        });
        let mut relaxed = Checks { simple, explained: Vec::new() };
        for mut check in size_limits.chain(checks.explained) {
            let valid = self.on_single_values(id, &check.valid, Cond::FALSE);
            if valid == Cond::TRUE {
                continue;
            }
            if valid != check.valid {
                let is_about_field = |field: &String| valid.holds_without(&[field]);
                check = Check { field: check.field.filter(is_about_field), valid, ..check };
                // A value's type can no longer be assumed, since a placeholder is a string.
                check.demands = subject.demands(&check, &Assumptions::of(self.graph, None));
            }
            relaxed.add(check);
        }
        relaxed
    }

    /// What `valid` demands of the value itself unless that `is_excused`, and of each of its parts on its own.
    fn on_single_values(&self, id: NodeId, valid: &Cond, is_excused: Cond) -> Cond {
        if ignores_parts(valid) {
            return Cond::any([is_excused, valid.clone()]);
        }
        let (node, assumed) = (&self.graph[id], Assumptions::of(self.graph, Some(id)));
        let (own, about_parts): (Vec<Cond>, Vec<Cond>) = valid.conjuncts().into_iter().partition(ignores_parts);
        let (on_fields, others) = assumed.by_field(assumed.decide(&Cond::all(about_parts)).conjuncts());
        let on_fields = on_fields.into_iter().filter_map(|fact| {
            let field = node.field(&fact.name).or(node.element.filter(|_| node.is_map()))?;
            Some(Cond::each(Selector::Field(fact.name), self.on_part(field, &fact.on_value)))
        });
        let on_elements = others.iter().filter_map(|cond| self.on_collection(node, cond));
        Cond::all([Cond::any([is_excused, Cond::all(own)])].into_iter().chain(on_fields).chain(on_elements))
    }

    fn on_part(&self, id: NodeId, valid: &Cond) -> Cond {
        // The part's own schema reports a wrong type, and says whether null passes.
        let valid = Assumptions::of(self.graph, Some(id)).decide(valid);
        let is_excused = Cond::any([self.place(id).is_stand_in(), Cond::Type(Types::NULL)]);
        self.on_single_values(id, &valid, is_excused)
    }

    /// What stays of a condition on a list or a map. A patch has only some of the elements, and not at their final positions.
    fn on_collection(&self, node: &Node, cond: &Cond) -> Option<Cond> {
        let unless_some =
            |selector, is_no_element: Cond| Cond::any([cond.clone(), !Cond::each(selector, !is_no_element)]);
        Some(match cond {
            Cond::Each(Selector::Keys, valid) => Cond::each(Selector::Keys, on_key(valid)),
            Cond::Each(Selector::ItemsFrom(0), valid) if node.is_list() => {
                Cond::each(Selector::ITEMS, self.on_part(node.element?, valid))
            }
            Cond::Each(Selector::ValuesExcept(patterns), valid) if patterns.is_empty() && node.is_map() => {
                Cond::each(Selector::ValuesExcept(vec![PATCH_DIRECTIVES.into()]), self.on_part(node.element?, valid))
            }
            // SOPS makes an item of each comment in a list.
            Cond::Limit(Limit::MaxItems, _) => {
                unless_some(Selector::ITEMS, Cond::any([is_placeholder(), has_patch_directive()]))
            }
            Cond::Limit(Limit::MaxProperties, _) if node.is_map() => {
                Cond::any([unless_some(Selector::Keys, Cond::pattern(PATCH_DIRECTIVES)), Cond::has_null_value()])
            }
            _ => return None,
        })
    }
}

/// A pattern stays one, so that a key which misses it is still reported at its own line.
fn on_key(valid: &Cond) -> Cond {
    let excused = format!("{PLACEHOLDER}|{PATCH_DIRECTIVES}");
    Cond::all(valid.conjuncts().into_iter().map(|part| match part {
        Cond::Pattern(pattern) => Cond::pattern(format!("{pattern}|{excused}")),
        other => Cond::any([other, Cond::pattern(excused.as_str())]),
    }))
}

/// Whether a condition asks nothing of the fields or the items of a value.
fn ignores_parts(cond: &Cond) -> bool {
    let looks_inside = cond.find(&mut |test| match test {
        Cond::Limit(limit, _) => limit.about().overlaps(Types::OBJECT | Types::ARRAY),
        Cond::In(values) => values.iter().any(has_parts),
        Cond::Required(_) | Cond::Each(..) | Cond::UniqueItems => true,
        _ => false,
    });
    looks_inside.is_none()
}

fn has_parts(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty()) || value.as_object().is_some_and(|map| !map.is_empty())
}

/// The checks that the server skips in some objects are also skipped where a placeholder may make the object one of those.
fn widen_guard(guard: &mut Guard) {
    guard.is_skipped = with_placeholders(&guard.is_skipped, true);
    guard.parts.iter_mut().for_each(widen_guard);
}

/// The condition, in which each test of a placeholder has this outcome.
fn with_placeholders(cond: &Cond, outcome: bool) -> Cond {
    cond.rewrite(&|part| match part {
        Cond::Not(inner) => Some(!with_placeholders(inner, !outcome)),
        Cond::ExactlyOne(_) => Some(Cond::Const(outcome)),
        Cond::Each(selector, inner) => {
            let inner = with_placeholders(inner, outcome);
            let inner =
                if outcome { Cond::any([is_placeholder(), inner]) } else { Cond::all([!is_placeholder(), inner]) };
            Some(Cond::each(selector.clone(), inner))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lower::pattern::portable;

    #[test]
    fn the_patterns_are_portable() {
        for pattern in [PLACEHOLDER, PATCH_DIRECTIVES] {
            assert_eq!(portable(pattern).as_deref(), Ok(pattern));
        }
    }
}
