//! Finds every path of a kind at which a rule applies. A report has only the first.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{Inventory, Message, Node, NodeId, Root, Rule, join_path};
use crate::overlay::item::Body;

/// Shared types multiply the paths to a node, so each is entered only this often.
const MOST_VISITS: usize = 32;

/// By a rule's id and message.
type Paths<'i> = HashMap<(&'i str, &'i Message), IndexSet<String>>;

impl Inventory {
    pub(crate) fn paths_of_rules(&self, root: &Root, is_wanted: fn(&Rule) -> bool) -> Paths<'_> {
        let mut walk = Walk { is_wanted, paths: Paths::new(), visits: HashMap::new(), entered: Vec::new() };
        walk.visit(self, root.slot.node, "");
        walk.paths
    }
}

struct Walk<'i> {
    is_wanted: fn(&Rule) -> bool,
    paths: Paths<'i>,
    visits: HashMap<NodeId, usize>,
    /// From the root down, since a type may hold itself.
    entered: Vec<NodeId>,
}

impl<'i> Walk<'i> {
    fn visit(&mut self, inventory: &'i Inventory, id: NodeId, path: &str) {
        let visits = self.visits.entry(id).or_default();
        *visits += 1;
        if *visits > MOST_VISITS || self.entered.contains(&id) {
            return;
        }
        let node = &inventory.nodes[id];
        for rule in inventory.rules_of(node).filter(|rule| (self.is_wanted)(rule)) {
            let field = rule.field.clone().or_else(|| only_list_read(inventory, node, rule)).unwrap_or_default();
            self.paths.entry((&rule.id, &rule.message)).or_default().insert(join_path(path, &field));
        }
        self.entered.push(id);
        node.fields.iter().for_each(|field| self.visit(inventory, field.node, &join_path(path, &field.name)));
        node.element.iter().for_each(|element| self.visit(inventory, element.node, &format!("{path}[]")));
        self.entered.pop();
    }
}

/// A rule on a pod's spec that reads `containers` and no other list is about `containers[]`.
fn only_list_read(inventory: &Inventory, node: &Node, rule: &Rule) -> Option<String> {
    let Body::Rule(written) = &rule.item.as_ref()?.0.body else { return None };
    let names = written.expression.tree_or_unknown().fields_of("self");
    let fields = names.iter().filter_map(|name| node.field(&name.unescaped()));
    let lists = fields.filter(|field| inventory.nodes[field.node].label.starts_with("list"));
    let lists: IndexSet<&str> = lists.map(|field| field.name.as_str()).collect();
    (lists.len() == 1).then(|| format!("{}[]", lists[0]))
}
