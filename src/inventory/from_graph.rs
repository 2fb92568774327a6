//! Makes the inventory from a graph. Each node of the graph becomes the node at the same position.

use super::{Author, Inventory, Node, Restriction, Root, Rule, Slot, Syntax, Treatment, beyond_schemas, descriptions};
use crate::graph::node::{self as graph, Depth, Graph, Need};
use crate::model::constraint::Constraint;
use crate::model::release::Minor;
use crate::model::schema::Encoding;
use crate::model::types::Types;
use crate::model::{Kind, Origin, Scope, history, short_name};

/// A list can be of its own type, so its label has to end somewhere.
const DEEPEST_LABEL: usize = 4;

const UNKNOWN_FIELD: &str = "no known release tells what the server does with this field: only names and types are \
                             checked, and an object that sets it passes the one-of lists beside it";

impl Inventory {
    /// `rules` has each node's rules, since only the schema compiler knows how far each is enforced.
    /// The caller names each kind's file.
    pub(crate) fn of_graph(graph: &Graph, kinds: &[(&Kind, graph::NodeId)], rules: Vec<Vec<Rule>>) -> Self {
        let is_crd = kinds.iter().any(|(kind, _)| kind.origin == Origin::Custom);
        let mut inventory = Self::default();
        for (node, rules) in graph.nodes.iter().zip(rules) {
            let first_rule = inventory.rules.len();
            inventory.rules.extend(Syntax::of(node).map(Syntax::rule).into_iter().chain(rules));
            inventory.rules.extend(beyond_schemas::rules_of(graph, node));
            let rules = (first_rule..inventory.rules.len()).collect();
            // Only the kinds of a release share their types.
            let type_name = node.type_name.filter(|_| !is_crd && !node.fields.is_empty()).map(str::to_owned);
            inventory.nodes.push(Node { rules, type_name, ..describe(graph, node) });
        }
        for rule in inventory.rules.iter_mut().filter(|rule| is_crd && rule.author == Author::Spec) {
            rule.author = Author::Crd;
        }
        kinds.iter().for_each(|(kind, id)| inventory.add_kind(graph, kind, *id));
        inventory
    }

    fn add_kind(&mut self, graph: &Graph, kind: &Kind, id: graph::NodeId) {
        let since = first_release(&kind.type_name).and_then(release_in_words);
        let slot = Slot { since, ..slot(graph, &kind.name.kind, id) };
        // In a kind's schema these two fields have one value each, whether or not the source declares them.
        let type_meta = [("apiVersion", kind.name.api_version()), ("kind", kind.name.kind.clone())];
        for (position, (name, value)) in type_meta.into_iter().enumerate() {
            let node = self.nodes.len();
            let values = vec![(value, None)];
            self.nodes.push(Node { label: "string".into(), types: Types::STRING, values, ..Node::default() });
            let (fields, required) = (&mut self.nodes[slot.node].fields, graph[id].depth >= Depth::Decoding);
            match fields.iter_mut().find(|field| field.name == name) {
                Some(field) => (field.node, field.required) = (node, required),
                None => fields.insert(position, Slot { name: name.into(), node, required, ..Slot::default() }),
            }
        }
        self.kinds.push(Root {
            api_version: kind.name.api_version(),
            kind: kind.name.kind.clone(),
            file: String::new(),
            is_custom: false,
            is_namespaced: kind.scope.map(|scope| scope == Scope::Namespaced),
            off_by_default: graph[id].off_by_default.clone(),
            slot,
            definition: Some(kind.clone()),
        });
    }
}

fn describe(graph: &Graph, node: &graph::Node) -> Node {
    let type_since = node.type_name.and_then(first_release);
    let field = |(name, id): &(&str, graph::NodeId)| {
        let field_since = node.type_name.and_then(|owner| history::field_history(owner, name)).map(|own| own.first);
        Slot {
            name: (*name).to_owned(),
            required: graph[*id].need != Need::Optional,
            since: field_since.filter(|_| field_since > type_since).and_then(release_in_words),
            treatment: treatment(&graph[*id], node),
            ..slot(graph, name, *id)
        }
    };
    let constraints = node.constraints().filter(|constraint| !matches!(constraint, Constraint::Union(_)));
    let is_nullable = !node.is_go() && node.checked_schemas().any(|schema| schema.nullable);
    Node {
        label: label(graph, node, 0),
        types: if node.depth == Depth::FieldNames { Types::ANY } else { node.types },
        takes_unknown_fields: node.takes_unknown_fields,
        default: node.default.cloned(),
        deprecated: node.deprecated.map(str::to_owned),
        choices: node.choices.clone(),
        values: descriptions::known_values(node),
        limits: constraints.map(Restriction::of).chain(is_nullable.then_some(Restriction::Nullable)).collect(),
        fields: node.fields.iter().map(field).collect(),
        element: node.element.map(|id| slot(graph, "", id)),
        ..Node::default()
    }
}

/// `name` is what its description would call it.
fn slot(graph: &Graph, name: &str, id: graph::NodeId) -> Slot {
    let node = &graph[id];
    let left_out = node.lapsed.iter().map(|(route, reason)| format!("{} is left out: {reason}", route.id()));
    let why_unknown: Vec<String> =
        node.is_uncertain.then(|| UNKNOWN_FIELD.to_owned()).into_iter().chain(left_out).collect();
    Slot {
        // Where the server skips some rules in some objects, people are told of them all.
        node: graph.checked(id),
        description: node.description().cloned(),
        called_deprecated: descriptions::deprecation(name, node.description()),
        has_unknown_rules: !why_unknown.is_empty(),
        why_unknown,
        ..Slot::default()
    }
}

fn treatment(field: &graph::Node, parent: &graph::Node) -> Treatment {
    if field.is_dropped {
        Treatment::Dropped(field.dropped_without.iter().map(|gate| (*gate).to_owned()).collect())
    } else if field.is_uncertain {
        Treatment::Unknown
    } else if field.depth < parent.depth {
        Treatment::Unchecked
    } else {
        Treatment::Kept
    }
}

fn label(graph: &Graph, node: &graph::Node, nesting: usize) -> String {
    let element = node.element.filter(|_| nesting < DEEPEST_LABEL);
    let element = || element.map_or("any".into(), |id| label(graph, &graph[id], nesting + 1));
    match (node.schema.encoding, node.type_name) {
        (Some(Encoding::IntOrString), _) => "integer or string".into(),
        (Some(Encoding::Quantity), _) => "quantity".into(),
        (Some(Encoding::Time | Encoding::MicroTime), _) => "time".into(),
        (_, Some(name)) if node.is_struct() => short_name(name).into(),
        _ if node.is_list() => format!("list of {}", element()),
        _ if node.is_map() => format!("map of {}", element()),
        _ if node.types == Types::ANY => "any".into(),
        _ => node.types.names().join(" or "),
    }
}

/// The first known release that has this built-in type.
fn first_release(type_name: &str) -> Option<Minor> {
    history::types().get(type_name)?.values().map(|field| field.first).min()
}

/// When something came that was first seen in this release: `1.31`, or `1.26 to 1.29` after a gap in the known ones.
fn release_in_words(first_seen: Minor) -> Option<String> {
    let before = history::known_releases().rfind(|known| *known < first_seen)?;
    let earliest = Minor { minor: before.minor + 1, ..before };
    Some(if earliest == first_seen { first_seen.to_string() } else { format!("{earliest} to {first_seen}") })
}
