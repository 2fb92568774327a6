//! Compares two versions of one object: its fields, and their values down to the next objects.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::change::{Aspect, Effect, Finding};
use super::unset::Versions;
use super::{limits, rules};
use crate::account::outline::{Author, Node, NodeId, Outline, Root, Rule, Slot};
use crate::lower::restrictions::Fate;
use crate::model::types::Types;

/// A named type can be a list of itself.
const DEEPEST_LIST: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Sides<'o> {
    pub old: &'o Outline,
    pub new: &'o Outline,
}

/// One value, before and after.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    pub old: NodeId,
    pub new: NodeId,
    /// The built-in rules of a custom kind follow kubeschema's version, and not the project's.
    is_custom: bool,
    /// Whether only names and types can be compared here and beneath, because one side checks no more, or may not.
    is_unjudged: bool,
    /// The same, for this value alone.
    is_doubtful: bool,
}

pub(super) struct Comparison<'o> {
    sides: Sides<'o>,
    /// Each after its path from the object.
    pub findings: Vec<(String, Finding)>,
    pub children: Vec<(String, Pair)>,
}

impl Pair {
    pub(super) fn of_kinds(old: &Root, new: &Root) -> Self {
        Self { old: 0, new: 0, is_custom: new.is_custom, is_unjudged: false, is_doubtful: false }
            .then(&old.slot, &new.slot)
    }

    fn then(self, old: &Slot, new: &Slot) -> Self {
        let is_unjudged = self.is_unjudged || old.fate != new.fate || !matches!(old.fate, Fate::Kept | Fate::Unchecked);
        let is_doubtful = is_unjudged || old.is_doubtful || new.is_doubtful;
        Self { old: old.node, new: new.node, is_unjudged, is_doubtful, ..self }
    }
}

impl Sides<'_> {
    pub(super) fn deprecation(self, aspect: Aspect, old: &Slot, new: &Slot) -> Option<Finding> {
        let are_described = self.old.has_descriptions && self.new.has_descriptions;
        let advice = |outline: &Outline, slot: &Slot| {
            let called = slot.called_deprecated.clone().filter(|_| are_described);
            outline.nodes[slot.node].deprecated.clone().or(called)
        };
        match (advice(self.old, old), advice(self.new, new)) {
            (None, Some(advice)) => {
                let is_label = |(label, _): &(&str, &str)| label.eq_ignore_ascii_case("deprecated");
                let advice = advice.split_once(": ").filter(is_label).map_or(&*advice, |(_, rest)| rest);
                Some(Finding::new(aspect, Effect::Deprecated, format!("is deprecated: {advice}")))
            }
            (Some(_), None) => Some(Finding::new(aspect, Effect::Undeprecated, "is no longer deprecated")),
            _ => None,
        }
    }
}

impl<'o> Comparison<'o> {
    pub(super) fn of(sides: Sides<'o>, pair: Pair) -> Self {
        let mut comparison = Self { sides, findings: Vec::new(), children: Vec::new() };
        comparison.constraints("", pair);
        comparison.fields(pair);
        comparison
    }

    fn nodes(&self, pair: Pair) -> (&'o Node, &'o Node) {
        (&self.sides.old.nodes[pair.old], &self.sides.new.nodes[pair.new])
    }

    fn add(&mut self, path: &str, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings.into_iter().map(|finding| (path.to_owned(), finding)));
    }

    fn fields(&mut self, pair: Pair) {
        let (old, new) = self.nodes(pair);
        let mut earlier: HashMap<&str, &Slot> = old.fields.iter().map(|field| (&*field.name, field)).collect();
        for field in &new.fields {
            let Some(before) = earlier.remove(&*field.name) else {
                self.add(&field.name, [new_field(old, field, &self.sides.new.nodes[field.node])]);
                continue;
            };
            let inner = pair.then(before, field);
            let need = need(before, field).filter(|_| !inner.is_doubtful);
            let deprecation = self.sides.deprecation(Aspect::Field, before, field);
            let fate = fate(&before.fate, &field.fate).filter(|_| !pair.is_unjudged);
            self.add(&field.name, [need, fate, deprecation].into_iter().flatten());
            self.value(&field.name, inner, 0);
        }
        for gone in old.fields.iter().filter(|field| earlier.contains_key(&*field.name)) {
            let is_taken = new.takes_unknown_fields || new.element.is_some();
            let message = if is_taken { "is no longer declared, but still passes" } else { "is gone" };
            self.add(
                &gone.name,
                [Finding { breaking: !is_taken, ..Finding::new(Aspect::Field, Effect::Removed, message) }],
            );
        }
    }

    fn value(&mut self, path: &str, pair: Pair, nesting: usize) {
        let (old, new) = self.nodes(pair);
        self.add(path, types(old, new));
        if !old.types.overlaps(new.types) {
            return;
        }
        self.add(path, default(old.default.as_ref(), new.default.as_ref()).filter(|_| !pair.is_doubtful));
        if !old.fields.is_empty() || !new.fields.is_empty() {
            return self.children.push((path.to_owned(), pair));
        }
        self.constraints(path, pair);
        if let Some((old, new)) = old.element.as_ref().zip(new.element.as_ref()).filter(|_| nesting < DEEPEST_LIST) {
            self.value(&format!("{path}[]"), pair.then(old, new), nesting + 1);
        }
    }

    fn constraints(&mut self, path: &str, pair: Pair) {
        let (old, new) = self.nodes(pair);
        self.add(path, unknown_fields(old, new));
        if pair.is_doubtful {
            return;
        }
        let counts = |rule: &&Rule| rule.part_of.is_none() && !(pair.is_custom && rule.author == Author::BuiltIn);
        let old_rules: Vec<&Rule> = self.sides.old.rules_of(old).filter(counts).collect();
        let new_rules: Vec<&Rule> = self.sides.new.rules_of(new).filter(counts).collect();
        let versions = Versions { old: (self.sides.old, old), new: (self.sides.new, new), is_custom: pair.is_custom };
        self.add(path, choices(old.choices.as_deref(), new.choices.as_deref()));
        self.add(path, limits::compare(versions, &old_rules, &new_rules));
        for (field, finding) in rules::compare(versions, &old_rules, &new_rules) {
            self.add(field.filter(|field| path.is_empty() && new.field(field).is_some()).unwrap_or(path), [finding]);
        }
    }
}

fn new_field(old_object: &Node, field: &Slot, node: &Node) -> Finding {
    let (breaking, remark) = match &field.fate {
        _ if field.required => (true, ", and required".to_owned()),
        _ if old_object.takes_unknown_fields => (true, ", where any value passed".to_owned()),
        Fate::Dropped(gates) if !gates.is_empty() => (false, format!(", and discarded without {}", the_gates(gates))),
        _ => (false, String::new()),
    };
    let finding = Finding::new(Aspect::Field, Effect::Added, format!("is new ({}){remark}", node.label));
    Finding { breaking, new: node.label.clone().into(), ..finding }
}

fn the_gates(gates: &[String]) -> String {
    format!("the feature gate {}", gates.join(" or "))
}

fn need(old: &Slot, new: &Slot) -> Option<Finding> {
    match (old.required, new.required) {
        (false, true) => Some(Finding::new(Aspect::Required, Effect::Tightened, "is now required")),
        (true, false) => Some(Finding::new(Aspect::Required, Effect::Loosened, "is no longer required")),
        _ => None,
    }
}

/// This stands for all the rules beneath the field, which come or go with it.
fn fate(old: &Fate, new: &Fate) -> Option<Finding> {
    let (effect, message, gates) = match (old, new) {
        (Fate::Dropped(gates), Fate::Kept | Fate::Unchecked) => {
            (Effect::Tightened, "was discarded, and now counts", &gates[..])
        }
        (Fate::Kept | Fate::Unchecked, Fate::Dropped(gates)) => (Effect::Changed, "is now discarded", &gates[..]),
        (Fate::Unchecked, Fate::Kept) => {
            (Effect::Tightened, "is now validated, where only its types were checked", &[][..])
        }
        (Fate::Kept, Fate::Unchecked) => (Effect::Loosened, "is no longer validated", &[][..]),
        _ => return None,
    };
    Some(Finding { gates: gates.to_vec(), ..Finding::new(Aspect::Treatment, effect, message) })
}

fn types(old: &Node, new: &Node) -> Option<Finding> {
    let effect = match (new.types.contains(old.types), old.types.contains(new.types)) {
        // Where the server discards a value, it takes any type, and only the label tells.
        (true, true) if old.types == Types::ANY && old.label != new.label && old.element.is_none() => Effect::Loosened,
        (true, true) => return None,
        (true, false) => Effect::Loosened,
        (false, true) => Effect::Tightened,
        (false, false) => Effect::Changed,
    };
    let finding = Finding::new(Aspect::Type, effect, format!("is now {}, and was {}", new.label, old.label));
    (old.label != new.label).then(|| finding.between(&*old.label, &*new.label))
}

fn unknown_fields(old: &Node, new: &Node) -> Option<Finding> {
    let takes_any_key = |node: &Node| node.takes_unknown_fields || node.element.is_some();
    let is_object = |node: &Node| node.types == Types::OBJECT;
    let (effect, message) = match (takes_any_key(old), takes_any_key(new)) {
        _ if !is_object(old) || !is_object(new) => return None,
        (true, false) => (Effect::Tightened, "no longer takes unknown fields"),
        (false, true) => (Effect::Loosened, "now takes unknown fields"),
        _ if old.element.is_none() && new.element.is_some() => (Effect::Tightened, "now limits its values' type"),
        _ if old.element.is_some() && new.element.is_none() => (Effect::Loosened, "now takes values of any type"),
        _ => return None,
    };
    Some(Finding::new(Aspect::UnknownFields, effect, message))
}

/// A manifest that leaves the field out stays valid, but gives another object.
fn default(old: Option<&Value>, new: Option<&Value>) -> Option<Finding> {
    let (effect, message) = match (old, new) {
        _ if old == new => return None,
        (Some(old), Some(new)) => (Effect::Changed, format!("now defaults to {new}, and did to {old}")),
        (Some(old), None) => (Effect::Removed, format!("no longer defaults to {old}")),
        (None, new) => (Effect::Added, format!("now defaults to {}", new?)),
    };
    Some(Finding::new(Aspect::Default, effect, message).between(old.cloned(), new.cloned()))
}

fn choices(old: Option<&[Value]>, new: Option<&[Value]>) -> Vec<Finding> {
    let beyond = |these: &[Value], others: &[Value]| {
        let others: HashSet<&Value> = others.iter().collect();
        these.iter().filter(|value| !others.contains(value)).map(Value::to_string).collect::<Vec<_>>().join(", ")
    };
    let told = match (old, new) {
        (Some(old), Some(new)) => vec![
            (Effect::Tightened, "no longer takes", beyond(old, new)),
            (Effect::Loosened, "now also takes", beyond(new, old)),
        ],
        (None, Some(new)) => vec![(Effect::Tightened, "now takes only", beyond(new, &[]))],
        (Some(old), None) => vec![(Effect::Loosened, "is no longer limited to", beyond(old, &[]))],
        (None, None) => Vec::new(),
    };
    let finding = |(effect, verb, values): (Effect, &str, String)| {
        Finding::new(Aspect::Enum, effect, format!("{verb} {values}")).between(old.map(Vec::from), new.map(Vec::from))
    };
    told.into_iter().filter(|(.., values)| !values.is_empty()).map(finding).collect()
}
