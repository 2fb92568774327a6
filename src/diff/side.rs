//! One side of a comparison: its outline, and the models that let the validator judge examples for it.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::Value;

use super::change::Place;
use super::rebuilt;
use crate::example::Generator;
use crate::graph::expansion::{Expansion, Purpose};
use crate::graph::node::{Graph, NodeId};
use crate::graph::proof::Proof;
use crate::inventory::{Inventory, Root};
use crate::model::release::Minor;
use crate::model::{Kind, Model, history};
use crate::overlay::Overlays;
use crate::read::snapshot;
use crate::validate::KindSchema;

pub(crate) struct Side {
    pub outline: Inventory,
    /// That of its built-in kinds.
    pub release: Option<Minor>,
    /// What the outline was made from, as far as that is at hand. The snapshot stands in for a release, and a custom
    /// kind is rebuilt from the outline.
    pub models: Vec<Model>,
    /// Whether the outline may have been made with other overlays than those that examples are judged by.
    pub is_from_earlier_run: bool,
}

impl Side {
    pub(crate) fn of_outline(outline: Inventory, release: Option<Minor>) -> Self {
        Self { outline, release, models: Vec::new(), is_from_earlier_run: false }
    }
}

fn kind_in<'m>(model: &'m Model, root: &Root) -> Option<(&'m Model, &'m Kind)> {
    let is_it = |kind: &&Kind| kind.name.kind == root.kind && kind.name.api_version() == root.api_version;
    Some((model, model.kinds.iter().find(is_it)?))
}

/// The models that a side lacks. Like the graphs and the judges, each is made when an example first needs it.
pub(super) struct Models<'s> {
    side: &'s Side,
    bundled: OnceCell<Option<Model>>,
    /// By the kind's position in the outline.
    rebuilt: Vec<OnceCell<Option<Model>>>,
}

fn cells<T>(side: &Side) -> Vec<OnceCell<T>> {
    side.outline.kinds.iter().map(|_| OnceCell::new()).collect()
}

impl<'s> Models<'s> {
    pub(super) fn new(side: &'s Side) -> Self {
        Self { side, bundled: OnceCell::new(), rebuilt: cells(side) }
    }

    fn of(&self, position: usize) -> Option<(&Model, &Kind)> {
        let (side, root) = (self.side, &self.side.outline.kinds[position]);
        let stand_in = || match root.is_custom {
            true => self.rebuilt[position].get_or_init(|| rebuilt::model(&side.outline, root)),
            false => self.bundled.get_or_init(|| snapshot::model(side.release?).ok()),
        };
        side.models.iter().find_map(|model| kind_in(model, root)).or_else(|| kind_in(stand_in().as_ref()?, root))
    }
}

/// A kind's graph with its root. On a release that is not known, those with the rules of its neighbours follow.
type KindGraphs<'m> = Vec<(Graph<'m>, NodeId)>;

pub(super) struct Graphs<'m> {
    side: &'m Side,
    model_of: Box<dyn Fn(usize) -> Option<(&'m Model, &'m Kind)> + 'm>,
    overlays: &'m Overlays,
    graphs: Vec<OnceCell<Option<KindGraphs<'m>>>>,
}

impl<'m> Graphs<'m> {
    pub(super) fn new(models: &'m Models, overlays: &'m Overlays) -> Self {
        Self {
            side: models.side,
            model_of: Box::new(|position| models.of(position)),
            overlays,
            graphs: cells(models.side),
        }
    }

    fn expand(&self, position: usize) -> Option<KindGraphs<'m>> {
        let (model, kind) = (self.model_of)(position)?;
        let release = self.side.release.filter(|_| !self.side.outline.kinds[position].is_custom);
        let own = Proof::of(release.unwrap_or(history::newest_release()));
        let neighbours = own.neighbours().filter(|_| !own.is_known()).map(Proof::of);
        let expand = |proof| {
            let mut expansion = Expansion::new(model, self.overlays, proof);
            let root = expansion.kind(kind, Purpose::Verdict).ok()?;
            Some((expansion.graph, root))
        };
        [own].into_iter().chain(neighbours).map(expand).collect()
    }
}

/// Makes and validates the manifests of one kind on one side.
pub(super) struct Judge<'g> {
    pub generator: Generator<'g>,
    neighbours: Vec<KindSchema<'g>>,
}

impl Judge<'_> {
    /// A release that is not known has only the rules that are safe to assume. What it accepts is known to pass only if
    /// its known neighbours accept it too.
    pub(super) fn surely_accepts(&self, manifest: &Value) -> bool {
        let mut schemas = [&self.generator.schema].into_iter().chain(&self.neighbours);
        schemas.all(|schema| !schema.validate(manifest).iter().any(|found| found.is_error()))
    }

    pub(super) fn is_known(&self) -> bool {
        self.neighbours.is_empty()
    }
}

pub(super) struct Judges<'g> {
    pub side: &'g Side,
    positions: HashMap<(&'g str, &'g str), usize>,
    schemas_of: Box<dyn Fn(usize) -> Option<Vec<KindSchema<'g>>> + 'g>,
    judges: Vec<OnceCell<Option<Judge<'g>>>>,
}

impl<'g> Judges<'g> {
    pub(super) fn new<'m: 'g>(graphs: &'g Graphs<'m>) -> Self {
        let (side, overlays) = (graphs.side, graphs.overlays);
        let schemas_of = move |position: usize| {
            let all = graphs.graphs[position].get_or_init(|| graphs.expand(position)).as_ref()?;
            Some(all.iter().map(|(graph, root)| KindSchema { graph, root: *root, overlays }).collect())
        };
        let positions = side.outline.kinds.iter().map(|root| (&*root.api_version, &*root.kind)).zip(0..).collect();
        Self { side, positions, schemas_of: Box::new(schemas_of), judges: cells(side) }
    }

    /// None if the side lacks the place's kind, or a model of it.
    pub(super) fn of(&self, place: &Place) -> Option<&Judge<'g>> {
        let position = *self.positions.get(&(&*place.api_version, &*place.kind))?;
        let make = || {
            let mut schemas = (self.schemas_of)(position)?;
            Some(Judge { generator: Generator::new(schemas.remove(0)), neighbours: schemas })
        };
        self.judges[position].get_or_init(make).as_ref()
    }
}
