//! Compares two versions of one object: its fields, and their values down to the next objects.

use std::collections::HashSet;

use serde_json::Value;

use super::change::{Aspect, Difference, Effect};
use super::versions::{Outlines, Versions};
use super::{cel, limits, warnings};
use crate::inventory::descriptions::without_label;
use crate::inventory::{Author, Inventory, Node, NodeId, Phase, Root, Rule, Slot, Treatment};
use crate::model::types::Types;

/// A named type can be a list of itself.
const DEEPEST_LIST: usize = 16;

/// The old and the new node of one value, with what the way to them says about comparing them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    old: NodeId,
    new: NodeId,
    /// The built-in rules of a custom kind follow kubeschema's version, and not the project's.
    is_custom: bool,
    /// Whether only names and types are compared here and beneath, because one side checks no more, or may not.
    only_types_beneath: bool,
    /// The same, for this value itself.
    only_types: bool,
}

pub(super) struct Comparison<'o> {
    outlines: Outlines<'o>,
    pub type_name: Option<&'o str>,
    /// Each after its path from the object.
    pub differences: Vec<(String, Difference)>,
    /// The next objects down, each after its path.
    pub children: Vec<(String, Pair)>,
}

impl Pair {
    pub(super) fn of_kinds(old: &Root, new: &Root) -> Self {
        Self { is_custom: new.is_custom, ..Self::default() }.child(&old.slot, &new.slot)
    }

    fn child(self, old: &Slot, new: &Slot) -> Self {
        let is_read_alike =
            old.treatment == new.treatment && matches!(old.treatment, Treatment::Kept | Treatment::Unchecked);
        let only_types_beneath = self.only_types_beneath || !is_read_alike;
        let only_types = only_types_beneath || old.has_unknown_rules || new.has_unknown_rules;
        Self { old: old.node, new: new.node, only_types_beneath, only_types, ..self }
    }
}

impl<'o> Comparison<'o> {
    pub(super) fn of(outlines: Outlines<'o>, pair: Pair) -> Self {
        let type_name = outlines.new.nodes[pair.new].type_name.as_deref();
        let mut comparison = Self { outlines, type_name, differences: Vec::new(), children: Vec::new() };
        comparison.constraints("", pair);
        comparison.fields(pair);
        comparison
    }

    fn versions(&self, pair: Pair) -> Versions<'o> {
        let (old, new) = (&self.outlines.old.nodes[pair.old], &self.outlines.new.nodes[pair.new]);
        Versions { outlines: self.outlines, old, new, is_custom: pair.is_custom }
    }

    fn add(&mut self, path: &str, differences: impl IntoIterator<Item = Difference>) {
        self.differences.extend(differences.into_iter().map(|difference| (path.to_owned(), difference)));
    }

    fn fields(&mut self, pair: Pair) {
        let Versions { old, new, outlines, .. } = self.versions(pair);
        for field in &new.fields {
            let Some(before) = old.field(&field.name) else {
                self.add(&field.name, [new_field(old, field, &outlines.new.nodes[field.node])]);
                continue;
            };
            let child = pair.child(before, field);
            self.add(&field.name, required(outlines, before, field).filter(|_| !child.only_types));
            self.add(&field.name, treatment(&before.treatment, &field.treatment).filter(|_| !pair.only_types_beneath));
            self.add(&field.name, deprecation(outlines, Aspect::Field, before, field, pair.is_custom));
            self.value(&field.name, child, 0);
        }
        let breaking = !takes_any_key(new);
        let message = if breaking { "is gone" } else { "is no longer declared, but still passes" };
        for gone in old.fields.iter().filter(|field| new.field(&field.name).is_none()) {
            self.add(&gone.name, [Difference { breaking, ..Difference::new(Aspect::Field, Effect::Removed, message) }]);
        }
    }

    fn value(&mut self, path: &str, pair: Pair, nesting: usize) {
        let Versions { old, new, .. } = self.versions(pair);
        self.add(path, types(old, new));
        if !old.types.overlaps(new.types) {
            return;
        }
        self.add(path, default(old.default.as_ref(), new.default.as_ref()).filter(|_| !pair.only_types));
        if !old.fields.is_empty() || !new.fields.is_empty() {
            return self.children.push((path.to_owned(), pair));
        }
        self.constraints(path, pair);
        if let Some((old, new)) = old.element.as_ref().zip(new.element.as_ref()).filter(|_| nesting < DEEPEST_LIST) {
            self.value(&format!("{path}[]"), pair.child(old, new), nesting + 1);
        }
    }

    fn constraints(&mut self, path: &str, pair: Pair) {
        let versions @ Versions { old, new, outlines, .. } = self.versions(pair);
        self.add(path, unknown_fields(old, new));
        if pair.only_types {
            return;
        }
        let counts = |rule: &&Rule| {
            // An outline that an earlier release has stored lacks the overlays' rules for updates.
            let is_in_every_outline = rule.phase == Phase::Create || rule.author == Author::Crd;
            is_in_every_outline && rule.part_of.is_none() && !(pair.is_custom && rule.author == Author::BuiltIn)
        };
        let old_rules: Vec<&Rule> = outlines.old.rules_of(old).filter(counts).collect();
        let new_rules: Vec<&Rule> = outlines.new.rules_of(new).filter(counts).collect();
        self.add(path, choices(old.choices.as_deref(), new.choices.as_deref()));
        self.add(path, limits::compare(versions, &old_rules, &new_rules));
        let warns = |rule: &&Rule| rule.phase == Phase::Warning && !(pair.is_custom && rule.author == Author::BuiltIn);
        let old_warnings: Vec<&Rule> = outlines.old.rules_of(old).filter(warns).collect();
        let new_warnings: Vec<&Rule> = outlines.new.rules_of(new).filter(warns).collect();
        let of_warnings = warnings::compare(&old_warnings, &new_warnings);
        for (field, difference) in cel::compare(versions, &old_rules, &new_rules).into_iter().chain(of_warnings) {
            self.add(field.filter(|field| path.is_empty() && new.field(field).is_some()).unwrap_or(path), [difference]);
        }
    }
}

pub(super) fn deprecation(
    outlines: Outlines,
    aspect: Aspect,
    old: &Slot,
    new: &Slot,
    is_custom: bool,
) -> Option<Difference> {
    let are_described = outlines.old.has_descriptions && outlines.new.has_descriptions;
    let advice = |outline: &Inventory, slot: &Slot| {
        outline.nodes[slot.node].deprecated.clone().or(slot.called_deprecated.clone().filter(|_| are_described))
    };
    let (effect, message) = match (advice(outlines.old, old), advice(outlines.new, new)) {
        (None, Some(advice)) => (Effect::Deprecated, format!("is deprecated: {}", without_label(&advice))),
        // Kubernetes takes no deprecation back, but corrects its descriptions.
        (Some(_), None) if !is_custom && outlines.old.nodes[old.node].deprecated.is_none() => return None,
        (Some(_), None) => (Effect::Undeprecated, "is no longer deprecated".to_owned()),
        _ => return None,
    };
    Some(Difference::new(aspect, effect, message))
}

fn new_field(old_object: &Node, field: &Slot, node: &Node) -> Difference {
    let (breaking, remark) = match &field.treatment {
        _ if field.required && node.default.is_none() => (true, ", and required".to_owned()),
        _ if old_object.takes_unknown_fields => (true, ", where any value passed".to_owned()),
        Treatment::Dropped(gates) if !gates.is_empty() => {
            (false, format!(", and discarded without the feature gate {}", gates.join(" or ")))
        }
        _ => (false, String::new()),
    };
    let difference = Difference::new(Aspect::Field, Effect::Added, format!("is new ({}){remark}", node.label));
    Difference { breaking, new: node.label.clone().into(), ..difference }
}

fn takes_any_key(node: &Node) -> bool {
    node.takes_unknown_fields || node.element.is_some()
}

/// A default is filled in first, so it meets the requirement.
fn required(outlines: Outlines, old: &Slot, new: &Slot) -> Option<Difference> {
    let must_be_written =
        |outline: &Inventory, slot: &Slot| slot.required && outline.nodes[slot.node].default.is_none();
    match (must_be_written(outlines.old, old), must_be_written(outlines.new, new)) {
        (false, true) => Some(Difference::new(Aspect::Required, Effect::Tightened, "is now required")),
        (true, false) => Some(Difference::new(Aspect::Required, Effect::Loosened, "is no longer required")),
        _ => None,
    }
}

/// This stands for all the rules beneath the field, which come or go with it.
fn treatment(old: &Treatment, new: &Treatment) -> Option<Difference> {
    use Treatment::{Dropped, Kept, Unchecked};
    let (effect, message, gates) = match (old, new) {
        (Dropped(gates), Kept | Unchecked) => (Effect::Tightened, "was discarded, and now counts", gates.clone()),
        (Kept | Unchecked, Dropped(gates)) => (Effect::Changed, "is now discarded", gates.clone()),
        (Unchecked, Kept) => (Effect::Tightened, "is now validated, where only its types were checked", Vec::new()),
        (Kept, Unchecked) => (Effect::Loosened, "is no longer validated", Vec::new()),
        _ => return None,
    };
    let name = |treatment: &Treatment| match treatment {
        Dropped(_) => "discarded",
        Unchecked => "unchecked",
        _ => "validated",
    };
    Some(Difference { gates, ..Difference::new(Aspect::Treatment, effect, message).between(name(old), name(new)) })
}

fn types(old: &Node, new: &Node) -> Option<Difference> {
    let effect = match (new.types.contains(old.types), old.types.contains(new.types)) {
        // Where the server discards a value, it takes any type, and only the label tells.
        (true, true) if old.types == Types::ANY && old.label != new.label && old.element.is_none() => Effect::Loosened,
        (true, true) => return None,
        (true, false) => Effect::Loosened,
        (false, true) => Effect::Tightened,
        (false, false) => Effect::Changed,
    };
    let difference = Difference::new(Aspect::Type, effect, format!("is now {}, and was {}", new.label, old.label));
    (old.label != new.label).then(|| difference.between(&*old.label, &*new.label))
}

fn unknown_fields(old: &Node, new: &Node) -> Option<Difference> {
    let (effect, message) = match (takes_any_key(old), takes_any_key(new)) {
        _ if old.types != Types::OBJECT || new.types != Types::OBJECT => return None,
        (true, false) => (Effect::Tightened, "no longer takes unknown fields"),
        (false, true) => (Effect::Loosened, "now takes unknown fields"),
        _ if old.element.is_none() && new.element.is_some() => (Effect::Tightened, "now limits its values' type"),
        _ if old.element.is_some() && new.element.is_none() => (Effect::Loosened, "now takes values of any type"),
        _ => return None,
    };
    Some(Difference::new(Aspect::UnknownFields, effect, message))
}

/// A manifest that leaves the field out stays valid, but gives another object.
fn default(old: Option<&Value>, new: Option<&Value>) -> Option<Difference> {
    let (effect, message) = match (old, new) {
        _ if old == new => return None,
        (Some(old), Some(new)) => (Effect::Changed, format!("now defaults to {new}, and did to {old}")),
        (Some(old), None) => (Effect::Removed, format!("no longer defaults to {old}")),
        (None, new) => (Effect::Added, format!("now defaults to {}", new?)),
    };
    Some(Difference::new(Aspect::Default, effect, message).between(old.cloned(), new.cloned()))
}

fn choices(old: Option<&[Value]>, new: Option<&[Value]>) -> Vec<Difference> {
    let beyond = |these: &[Value], others: &[Value]| {
        let others: HashSet<&Value> = others.iter().collect();
        these.iter().filter(|value| !others.contains(value)).map(Value::to_string).collect::<Vec<_>>().join(", ")
    };
    let candidates = match (old, new) {
        (Some(old), Some(new)) => vec![
            (Effect::Tightened, "no longer takes", beyond(old, new)),
            (Effect::Loosened, "now also takes", beyond(new, old)),
        ],
        (None, Some(new)) => vec![(Effect::Tightened, "now takes only", beyond(new, &[]))],
        (Some(old), None) => vec![(Effect::Loosened, "is no longer limited to", beyond(old, &[]))],
        (None, None) => Vec::new(),
    };
    let difference = |(effect, verb, values): (Effect, &str, String)| {
        Difference::new(Aspect::Enum, effect, format!("{verb} {values}"))
            .between(old.map(Vec::from), new.map(Vec::from))
    };
    candidates.into_iter().filter(|(.., values)| !values.is_empty()).map(difference).collect()
}
