//! Makes manifests that show a rule at work: small, whole, and valid but for what they are meant to break.
//!
//! A [`Generator`] starts from an overlay's sample of the kind, or from its required fields. [`solve`] proposes edits that
//! make a [`Demand`] hold or fail, and [`repair`] mends whatever else the validator then finds. All of that is guesswork,
//! so a manifest counts only once the validator has confirmed it. There is no randomness, and every search has a limit.

mod demand;
pub(crate) mod derived;
mod edit;
mod operands;
mod repair;
mod samples;
mod shrink;
mod solve;
#[cfg(test)]
mod tests;
mod text;

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Value, json};

pub(crate) use self::demand::Demand;
pub(crate) use self::edit::{Edit, Path};
#[cfg(feature = "internals")]
pub(crate) use self::shrink::shrink;
use crate::field_path::{Step, follow};
use crate::graph::node::{Node, NodeId};
use crate::model::constraint::Constraint;
use crate::overlay::item::Effect;
use crate::validate::{Diagnostic, KindSchema};

/// How many of a kind's samples are tried as the start of a manifest.
const MOST_SEEDS: usize = 4;
/// How many attempts at one demand are worth a repair.
pub(crate) const MOST_REPAIRS: usize = 6;

/// Makes manifests of one kind.
pub(crate) struct Generator<'a> {
    pub schema: KindSchema<'a>,
    /// The overlays' samples of the kind, shortest first, and then a bare object.
    seeds: OnceCell<Vec<Value>>,
    scalars: RefCell<HashMap<NodeId, Rc<[Value]>>>,
    constraints: RefCell<HashMap<NodeId, Rc<[Constraint]>>>,
    reached: RefCell<HashMap<Path, Option<Value>>>,
    /// By the manifest's JSON.
    validated: RefCell<HashMap<String, Rc<[Diagnostic]>>>,
}

impl<'a> Generator<'a> {
    pub(crate) fn new(schema: KindSchema<'a>) -> Self {
        Self {
            schema,
            seeds: OnceCell::new(),
            scalars: RefCell::default(),
            constraints: RefCell::default(),
            reached: RefCell::default(),
            validated: RefCell::default(),
        }
    }

    /// Reads a path as the inventory writes it, such as `spec.ports[].name`. `[]` becomes a first item or a fitting key.
    pub(crate) fn path(&self, text: &str) -> Option<Path> {
        self.path_from(self.schema.root, text)
    }

    /// A field's name may itself hold a dot or brackets, so each name that fits is tried.
    fn path_from(&self, id: NodeId, text: &str) -> Option<Path> {
        let node = self.node(id);
        let then = |step: Step, id: NodeId, rest: &str| {
            let rest = if rest.is_empty() || rest.starts_with("[]") { rest } else { rest.strip_prefix('.')? };
            Some([step].into_iter().chain(self.path_from(id, rest)?).collect())
        };
        match (text.strip_prefix("[]"), node.element) {
            _ if text.is_empty() => Some(Path::new()),
            (Some(rest), Some(element)) => then(self.first_element(id), element, rest),
            _ => node
                .fields
                .iter()
                .find_map(|(name, id)| then(Step::Field((*name).into()), *id, text.strip_prefix(name)?)),
        }
    }

    /// The variant that has every check.
    fn node(&self, id: NodeId) -> &'a Node<'a> {
        let graph = self.schema.graph;
        &graph[graph.checked(id)]
    }

    fn child(&self, id: NodeId, step: &Step) -> Option<NodeId> {
        let node = self.node(id);
        step.name().and_then(|name| node.field(name)).or(node.element)
    }

    fn id_at(&self, path: &[Step]) -> Option<NodeId> {
        path.iter().try_fold(self.schema.root, |id, step| self.child(id, step))
    }

    pub(crate) fn node_at(&self, path: &[Step]) -> Option<&'a Node<'a>> {
        self.id_at(path).map(|id| self.node(id))
    }

    /// The paths of a value's fields, or of its first element.
    pub(crate) fn children(&self, path: &[Step]) -> Vec<Path> {
        let Some(id) = self.id_at(path) else { return Vec::new() };
        let fields = self.node(id).fields.iter().map(|(name, _)| Step::Field((*name).to_owned()));
        fields
            .chain(self.node(id).element.map(|_| self.first_element(id)))
            .map(|step| edit::joined(path, step))
            .collect()
    }

    pub(crate) fn errors(&self, manifest: &Value) -> Vec<Diagnostic> {
        self.diagnostics(manifest).iter().filter(|found| found.is_error()).cloned().collect()
    }

    /// The searches for different rules try many of the same manifests.
    fn diagnostics(&self, manifest: &Value) -> Rc<[Diagnostic]> {
        let mut validated = self.validated.borrow_mut();
        validated.entry(manifest.to_string()).or_insert_with(|| self.schema.validate(manifest).into()).clone()
    }

    /// A valid manifest that has a value at this path. It may have more than it needs.
    pub(crate) fn reaching(&self, path: &[Step]) -> Option<Value> {
        if let Some(known) = self.reached.borrow().get(path) {
            return known.clone();
        }
        let has_value = |manifest: &Value| follow(manifest, path).is_some_and(|value| !value.is_null());
        let found = self.seeds_for(path).into_iter().find_map(|seed| {
            let manifest = self.edited(seed, &[Edit::Ensure(path.to_vec())]);
            self.repair(manifest, &|_| false, &has_value)
        });
        self.reached.borrow_mut().insert(path.to_vec(), found.clone());
        found
    }

    /// A manifest that gets as far along the path as a valid one can. It is invalid only if no valid one is found at all.
    pub(crate) fn approaching(&self, path: &[Step]) -> Value {
        let reached = (0..=path.len()).rev().find_map(|length| self.reaching(&path[..length]));
        reached.unwrap_or_else(|| self.edited(self.seeds_for(path)[0], &[]))
    }

    /// A manifest that the demand at this path refuses, and nothing else does. With `is_met`, a valid one instead.
    /// It is made from `start`, which is valid. A page has hundreds, so the search is short.
    pub(crate) fn example(&self, start: &Value, path: &[Step], demand: &Demand, is_met: bool) -> Option<Value> {
        const MOST_ATTEMPTS: usize = 24;
        const MOST_REPAIRED: usize = 2;
        const MOST_BYTES_ADDED: usize = 1200;

        let is_excused = |found: &Diagnostic| !is_met && demand.goes_with(found);
        let longest = start.to_string().len() + MOST_BYTES_ADDED;
        let attempts = self.attempts_from(start, path, demand, is_met).take(MOST_ATTEMPTS);
        let mut faulty = Vec::new();
        for manifest in attempts.filter(|manifest| manifest.to_string().len() <= longest) {
            let found = self.diagnostics(&manifest);
            if !demand.is_shown(&manifest, &found, is_met) {
                continue;
            } else if found.iter().filter(|found| found.is_error()).all(is_excused) {
                return Some(manifest);
            }
            faulty.push(manifest);
            if faulty.len() == MOST_REPAIRED {
                break;
            }
        }
        let shows_it = |manifest: &Value| demand.is_shown(manifest, &self.diagnostics(manifest), is_met);
        faulty.into_iter().find_map(|manifest| self.repair(manifest, &is_excused, &shows_it))
    }

    /// Whether [`Self::example`] might have given this manifest.
    pub(crate) fn is_example(&self, manifest: &Value, demand: &Demand, is_met: bool) -> bool {
        let found = self.diagnostics(manifest);
        let mut errors = found.iter().filter(|found| found.is_error());
        demand.is_shown(manifest, &found, is_met) && errors.all(|error| !is_met && demand.goes_with(error))
    }

    /// The path of a list's first item, or of a fitting key of a map.
    pub(crate) fn element_of(&self, path: &[Step]) -> Option<Path> {
        let id = self.id_at(path).filter(|id| self.node(*id).element.is_some())?;
        Some(edit::joined(path, self.first_element(id)))
    }

    /// Those that have most of the path come first.
    fn seeds_for(&self, path: &[Step]) -> Vec<&Value> {
        let depth = |seed: &Value| (0..=path.len()).rfind(|length| follow(seed, &path[..*length]).is_some());
        let all = self.seeds.get_or_init(|| self.all_seeds());
        let (samples, bare) = all.split_at(all.len() - 1);
        let mut samples: Vec<&Value> = samples.iter().collect();
        samples.sort_by_key(|seed| Reverse(depth(seed)));
        samples.into_iter().take(MOST_SEEDS).chain(bare).collect()
    }

    fn all_seeds(&self) -> Vec<Value> {
        let mut seeds = Vec::new();
        for route in &self.schema.overlays.routes {
            let Effect::Anchor(setting) = &route.effect else { continue };
            let seed = setting.sample.as_ref().and_then(|sample| self.as_own_kind(sample));
            seeds.extend(seed.filter(|seed| !seeds.contains(seed)));
        }
        seeds.sort_by_cached_key(|seed| seed.to_string().len());
        let root = self.node(self.schema.root);
        let mut bare =
            root.kind.map_or(json!({}), |kind| json!({"apiVersion": kind.name.api_version(), "kind": kind.name.kind}));
        if root.field("metadata").is_some() {
            bare["metadata"] = json!({"name": "example"});
        }
        seeds.push(bare);
        seeds
    }

    /// The sample with this kind's API version, if it is of this kind in any version.
    fn as_own_kind(&self, sample: &Value) -> Option<Value> {
        let name = &self.node(self.schema.root).kind?.name;
        let group = sample["apiVersion"].as_str()?.rsplit_once('/').map_or("", |(group, _)| group);
        let mut sample = (sample["kind"] == name.kind && group == name.group).then(|| sample.clone())?;
        sample["apiVersion"] = name.api_version().into();
        Some(sample)
    }
}
