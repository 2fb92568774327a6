//! Lists the rules of each kind, every rule once, at the first place where it applies.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use indexmap::map::Entry;
use serde::{Deserialize, Serialize};

use super::{Author, Enforced, Inventory, Message, NodeId, Phase, Root, Rule, Slot, join_path};
use crate::model::{Kind, Origin, Role};

pub(crate) struct KindReport {
    pub kind: Kind,
    pub root: Root,
    pub deprecated: Option<String>,
    /// Those of a create.
    pub rules: Vec<ListedRule>,
    pub update_rules: Vec<ListedRule>,
    pub warnings: Vec<ListedRule>,
    /// Where the server may check more than `rules` lists.
    pub unknown: Vec<Unknown>,
}

pub(crate) struct ListedRule {
    pub place: String,
    pub rule: Rule,
    /// The approximations by which it is enforced in part.
    pub parts: Vec<Rule>,
}

#[derive(Serialize)]
pub(crate) struct Unknown {
    pub place: String,
    pub reason: String,
}

/// `index.json` has these for each kind.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RuleCounts {
    pub enforced: usize,
    pub partial: usize,
    pub unchecked: usize,
    /// The places where the server's rules are not known.
    #[serde(default, skip_serializing_if = "super::is_default")]
    pub unknown: usize,
}

impl KindReport {
    pub(crate) fn rule_counts(&self) -> RuleCounts {
        let count = |level| self.rules.iter().filter(|listed| listed.rule.enforced == level).count();
        let [enforced, partial, unchecked] = [Enforced::Full, Enforced::Partial, Enforced::No].map(count);
        RuleCounts { enforced, partial, unchecked, unknown: self.unknown.len() }
    }

    pub(crate) fn rules_of_every_phase(&self) -> impl Iterator<Item = &ListedRule> {
        self.rules.iter().chain(&self.update_rules).chain(&self.warnings)
    }

    pub(crate) fn is_list(&self) -> bool {
        self.kind.role == Role::List
    }
}

impl Inventory {
    pub(crate) fn reports(&self) -> Vec<KindReport> {
        let report = |root: &Root| {
            let (kind, mut walk) = (root.definition.clone()?, Walk::default());
            walk.visit(self, &root.slot, "");
            let (mut rules, mut unknown) = (with_approximations_folded(walk.rules.into_values()), walk.unknown);
            let [update_rules, warnings] = [Phase::Update, Phase::Warning]
                .map(|phase| rules.extract_if(.., |listed| listed.rule.phase == phase).collect());
            if unknown.is_empty() {
                let reason = why_unknown(&kind, &rules);
                unknown.extend(reason.map(|reason| Unknown { place: String::new(), reason: reason.to_owned() }));
            }
            let deprecated = self.nodes[root.slot.node].deprecated.clone();
            Some(KindReport { kind, root: root.clone(), deprecated, rules, update_rules, warnings, unknown })
        };
        self.kinds.iter().filter_map(report).collect()
    }
}

#[derive(Default)]
struct Walk {
    visited: HashSet<NodeId>,
    /// By id and message.
    rules: IndexMap<(String, Message), ListedRule>,
    unknown: Vec<Unknown>,
}

impl Walk {
    fn visit(&mut self, inventory: &Inventory, slot: &Slot, path: &str) {
        self.unknown
            .extend(slot.why_unknown.iter().map(|reason| Unknown { place: path.into(), reason: reason.clone() }));
        if !self.visited.insert(slot.node) {
            return;
        }
        let node = &inventory.nodes[slot.node];
        for rule in inventory.distinct_rules_of(node).into_iter().filter(|rule| rule.author != Author::Decoder) {
            match self.rules.entry((rule.id.clone(), rule.message.clone())) {
                Entry::Occupied(mut listed) => listed.get_mut().rule.weaken_to(&rule),
                Entry::Vacant(room) => {
                    let place = join_path(path, rule.field.as_deref().unwrap_or_default());
                    room.insert(ListedRule { place, rule, parts: Vec::new() });
                }
            }
        }
        node.fields.iter().for_each(|field| self.visit(inventory, field, &join_path(path, &field.name)));
        node.element.iter().for_each(|element| self.visit(inventory, element, &format!("{path}[]")));
    }
}

/// A CRD states all of its rules. A kind that Go code checks has only those that the overlays know.
fn why_unknown(kind: &Kind, rules: &[ListedRule]) -> Option<&'static str> {
    let has_own_rules = rules.iter().any(|listed| !listed.place.starts_with("metadata"));
    match kind.origin {
        Origin::Aggregated => Some("another program checks this kind, and its spec may not state all its rules"),
        Origin::BuiltIn if !has_own_rules && kind.role == Role::Object => {
            Some("no rule is known for its fields, so only their names and types are checked")
        }
        Origin::BuiltIn | Origin::Custom => None,
    }
}

/// An approximation is not listed by itself. It makes the rule that it belongs to one that is enforced in part.
fn with_approximations_folded(rules: impl Iterator<Item = ListedRule>) -> Vec<ListedRule> {
    let (parts, mut listed): (Vec<_>, Vec<_>) = rules.partition(|own| own.rule.part_of.is_some());
    let mut positions: HashMap<String, Vec<usize>> = HashMap::new();
    listed.iter().zip(0..).for_each(|(own, position)| positions.entry(own.rule.id.clone()).or_default().push(position));
    for mut part in parts {
        let whole_id = part.rule.part_of.clone().unwrap_or_default();
        part.rule.enforced = part.rule.enforced.max(Enforced::Partial);
        let Some(wholes) = positions.get(&whole_id) else {
            part.rule.reason = Some(format!("only approximates {whole_id}"));
            listed.push(part);
            continue;
        };
        for position in wholes {
            let whole = &mut listed[*position];
            whole.rule.enforced = whole.rule.enforced.min(part.rule.enforced);
            whole.parts.push(part.rule.clone());
        }
    }
    listed
}
