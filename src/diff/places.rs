//! Which kinds a change touches, and which of them a reader knows best.

use std::collections::HashMap;

use super::change::{Aspect, Change, Effect, Place};
use crate::inventory::{Inventory, Node, NodeId, Root, Treatment, join_path};

/// The kinds that people write most, among those that share their types with others.
const BEST_KNOWN: &str = "Pod Deployment StatefulSet DaemonSet Job CronJob Service Ingress PersistentVolumeClaim PersistentVolume \
    HorizontalPodAutoscaler NetworkPolicy ResourceClaim ReplicaSet ValidatingWebhookConfiguration ValidatingAdmissionPolicy \
    HTTPRoute Gateway GRPCRoute Certificate ClusterIssuer Issuer ServiceMonitor PodMonitor Prometheus Alertmanager \
    HelmRelease Kustomization GitRepository Application ApplicationSet ExternalSecret ClusterSecretStore VirtualService \
    ScaledObject ClusterPolicy CiliumNetworkPolicy Cluster";
/// A type is followed to this many places beneath one field.
const MOST_VISITS: usize = 8;

/// Well-known kinds come first, then stable versions before betas and alphas, and in each kind the shortest path.
pub(super) fn sort(places: &mut [Place]) {
    let mut shortest: HashMap<String, usize> = HashMap::new();
    for place in places.iter() {
        let length = shortest.entry(place.kind.clone()).or_insert(usize::MAX);
        *length = place.path.len().min(*length);
    }
    places.sort_by_cached_key(|place| {
        let fame = BEST_KNOWN.split_whitespace().position(|kind| kind == place.kind).unwrap_or(usize::MAX);
        let version = place.api_version.rsplit('/').next().unwrap_or_default();
        let is_experimental = place.api_version.contains(".x-k8s.io/");
        let maturity = (version.contains("alpha"), version.contains("beta"), is_experimental);
        (fame, maturity, shortest[&place.kind], place.kind.clone(), place.path.len())
    });
}

/// Where the server starts to validate a field, one line stands for the rules beneath it. But a rule that is new to all
/// kinds is new there too, so it gets those places.
pub(super) fn add_newly_validated(changes: Vec<Change>, new: &Inventory) -> Vec<Change> {
    let mut beneath = Beneath { outline: new, places: HashMap::new(), visits: HashMap::new() };
    let starts =
        |change: &&Change| change.difference.aspect == Aspect::Treatment && change.difference.old == "unchecked";
    for place in changes.iter().filter(starts).flat_map(|change| &change.places) {
        let root = new.kinds.iter().find(|root| root.file == place.file && root.api_version == place.api_version);
        if let Some((root, id)) = root.and_then(|root| Some((root, node_at(new, root.slot.node, &place.path)?))) {
            beneath.visits.clear();
            beneath.visit(root, id, place.path.clone());
        }
    }
    let extend = |change: Change| {
        let is_demand = change.difference.breaking && change.difference.effect != Effect::Removed
            || change.difference.aspect == Aspect::Warning;
        let found = change.type_name.as_deref().and_then(|name| beneath.places.get(name)).filter(|_| is_demand);
        let holds_there = |(_, id): &&(Place, NodeId)| holds_in(&change, new, *id);
        let at_field =
            |(place, _): &(Place, NodeId)| Place { path: join_path(&place.path, &change.field), ..place.clone() };
        let mut more: Vec<Place> = found.into_iter().flatten().filter(holds_there).map(at_field).collect();
        more.retain(|place| !change.places.contains(place));
        if more.is_empty() {
            return change;
        }
        let Change { difference, type_name, field, places, example, .. } = change;
        Change { example, ..Change::new(difference, type_name, field, [places, more].concat()) }
    };
    changes.into_iter().map(extend).collect()
}

/// Whether an object of the change's type has, in this context too, what the change has brought.
fn holds_in(change: &Change, outline: &Inventory, object: NodeId) -> bool {
    let Some(value) = node_at(outline, object, &change.field).map(|id| &outline.nodes[id]) else { return false };
    let has_rule = |node: &Node| outline.rules_of(node).any(|rule| change.difference.rule.as_ref() == Some(&rule.id));
    let field = outline.nodes[object].field(change.field.trim_end_matches("[]"));
    match change.difference.aspect {
        Aspect::Rule | Aspect::Limit | Aspect::Warning => has_rule(value) || has_rule(&outline.nodes[object]),
        Aspect::Enum => value.choices.as_deref() == change.difference.new.as_array().map(Vec::as_slice),
        Aspect::Required => field.is_some_and(|field| field.required),
        Aspect::Treatment => field.is_some_and(|field| field.treatment == Treatment::Kept),
        _ => false,
    }
}

/// Only built-in types are looked up, whose fields have plain names.
fn node_at(outline: &Inventory, from: NodeId, path: &str) -> Option<NodeId> {
    path.replace("[]", ".[]").split('.').filter(|step| !step.is_empty()).try_fold(from, |id, step| {
        let node = &outline.nodes[id];
        Some(if step == "[]" { node.element.as_ref() } else { node.field(step) }?.node)
    })
}

struct Beneath<'o> {
    outline: &'o Inventory,
    /// By the name of a type.
    places: HashMap<&'o str, Vec<(Place, NodeId)>>,
    visits: HashMap<NodeId, usize>,
}

impl Beneath<'_> {
    fn visit(&mut self, root: &Root, id: NodeId, path: String) {
        let (node, visits) = (&self.outline.nodes[id], self.visits.entry(id).or_default());
        *visits += 1;
        if *visits > MOST_VISITS {
            return;
        }
        if let Some(name) = &node.type_name {
            self.places.entry(name).or_default().push((Place::in_kind(root, path.clone()), id));
        }
        for field in node.fields.iter().filter(|field| field.treatment == Treatment::Kept) {
            self.visit(root, field.node, join_path(&path, &field.name));
        }
        if let Some(element) = &node.element {
            self.visit(root, element.node, format!("{path}[]"));
        }
    }
}
