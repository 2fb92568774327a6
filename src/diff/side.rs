//! One side of a comparison: its outline, and the models that let the validator judge examples for it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ptr;

use serde_json::Value;

use super::change::Place;
use super::rebuilt;
use crate::example::Generator;
use crate::graph::expansion::{Expansion, Purpose};
use crate::graph::node::{Graph, NodeId};
use crate::graph::proof::Proof;
use crate::inventory::{Inventory, Root};
use crate::model::release::Minor;
use crate::model::{Kind, Model, Role, history};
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

/// The graph of one model, with the root of each of its kinds.
struct Expanded<'m> {
    graph: Graph<'m>,
    roots: Vec<(&'m Kind, NodeId)>,
}

type ModelOf<'m> = Box<dyn Fn(usize) -> Option<(&'m Model, &'m Kind)> + 'm>;

pub(super) struct Graphs<'m> {
    side: &'m Side,
    model_of: ModelOf<'m>,
    overlays: &'m Overlays,
    /// By the position of a model's first kind. On a release that is not known, graphs with the rules of its
    /// neighbours follow its own.
    graphs: Vec<OnceCell<Option<Vec<Expanded<'m>>>>>,
}

impl<'m> Graphs<'m> {
    pub(super) fn new(models: &'m Models, overlays: &'m Overlays) -> Self {
        let model_of = Box::new(|position| models.of(position));
        Self { side: models.side, model_of, overlays, graphs: cells(models.side) }
    }

    fn schemas(&self, position: usize) -> Option<Vec<KindSchema<'_>>> {
        let ((model, kind), roots) = ((self.model_of)(position)?, &self.side.outline.kinds);
        // A release's kinds share most of their nodes, so they are expanded together.
        let is_of_model = |other: &usize| {
            !roots[*other].is_custom && (self.model_of)(*other).is_some_and(|(own, _)| ptr::eq(own, model))
        };
        let first =
            if roots[position].is_custom { position } else { (0..position).find(is_of_model).unwrap_or(position) };
        let release = self.side.release.filter(|_| !roots[position].is_custom);
        let all = self.graphs[first].get_or_init(|| self.expand(model, release)).as_ref()?;
        let mut schemas = Vec::new();
        for Expanded { graph, roots } in all {
            let (_, root) = roots.iter().find(|(own, _)| ptr::eq(*own, kind))?;
            schemas.push(KindSchema { graph, root: *root, overlays: self.overlays });
        }
        Some(schemas)
    }

    fn expand(&self, model: &'m Model, release: Option<Minor>) -> Option<Vec<Expanded<'m>>> {
        let own = Proof::of(release.unwrap_or(history::newest_release()));
        let neighbours = own.neighbours().filter(|_| !own.is_known()).map(Proof::of);
        let expand = |proof| {
            let mut expansion = Expansion::new(model, self.overlays, proof);
            let objects = model.kinds.iter().filter(|kind| kind.role == Role::Object);
            let roots = objects
                .map(|kind| Some((kind, expansion.kind(kind, Purpose::Verdict).ok()?)))
                .collect::<Option<_>>()?;
            Some(Expanded { graph: expansion.graph, roots })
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

type SchemasOf<'g> = Box<dyn Fn(usize) -> Option<Vec<KindSchema<'g>>> + 'g>;

pub(super) struct Judges<'g> {
    pub side: &'g Side,
    positions: HashMap<(&'g str, &'g str), usize>,
    schemas_of: SchemasOf<'g>,
    judges: Vec<OnceCell<Option<Judge<'g>>>>,
}

impl<'g> Judges<'g> {
    pub(super) fn new<'m: 'g>(graphs: &'g Graphs<'m>) -> Self {
        let (side, schemas_of) = (graphs.side, move |position| graphs.schemas(position));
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
