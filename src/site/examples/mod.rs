//! Finds a failing and a passing example of each rule on a kind's page.
//!
//! An example is a whole manifest, and the validator has confirmed it just as the page's script puts it together.
//! A type's examples are made at the first of its places that a valid manifest can reach.

mod changes;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use self::changes::Changes;
use crate::example::{Demand, Edit, Generator, Path};
use crate::field_path::{Step, follow};
use crate::inventory::{Author, Inventory, Node, NodeId, Phase, Rule, Syntax};
use crate::model::constraint::Constraint;

/// How many places of one type are tried, and how many of its variants get their own example of a rule.
const MOST_PLACES: usize = 3;
/// A list can be of its own type.
const DEEPEST_LIST: usize = 8;

/// A valid manifest that has an object of one type, and the examples that are made from it.
#[derive(Serialize)]
pub(super) struct Stage {
    node: NodeId,
    /// The position of the stage that it is made from. The first is made from nothing.
    from: usize,
    /// The path from that stage's object to its own.
    at: Vec<Value>,
    changes: Changes,
    /// A failing and a passing example. The key is the field, a space, and the rule's position or the limit's keyword.
    cases: BTreeMap<String, [Option<Changes>; 2]>,
    #[serde(skip)]
    path: Path,
    #[serde(skip)]
    manifest: Value,
}

/// `outline` is the page's, and has the generator's kind alone.
pub(super) fn of_kind(outline: &Inventory, generator: &Generator) -> Vec<Stage> {
    let (mut stages, mut unreachable) = (Vec::<Stage>::new(), Vec::<Path>::new());
    for (id, places) in places_of_objects(outline, generator) {
        let subjects = |place: &Path| subjects_of(outline, generator, id, place);
        // Every other stage is made from the root's.
        if !stages.is_empty() && subjects(&places[0]).is_empty() {
            continue;
        }
        // A search that fails takes longest, so none is made beneath one.
        let reach = |path: Path| {
            let is_hopeless = unreachable.iter().any(|above| path.starts_with(above));
            let reached = (!is_hopeless).then(|| generator.reaching(&path)).flatten();
            unreachable.extend((reached.is_none() && !is_hopeless).then(|| path.clone()));
            Some((path, reached?))
        };
        let Some((path, reached)) = places.into_iter().find_map(reach) else {
            if stages.is_empty() { break } else { continue }
        };
        let mut stage = Stage::new(id, path, &reached, &stages, generator);
        let label = &outline.nodes[id].label;
        // A CRD's objects all have one label, and nothing in common.
        let is_named_type = label.starts_with(char::is_uppercase);
        let of_same_type = || stages.iter().filter(|other| outline.nodes[other.node].label == *label);
        let has_enough =
            |key: &str| of_same_type().filter(|other| other.cases.contains_key(key)).count() >= MOST_PLACES;
        for subject in subjects(&stage.path).into_iter().filter(|subject| !is_named_type || !has_enough(&subject.key)) {
            let case = [false, true].map(|is_met| stage.example(generator, &subject, is_met));
            if case.iter().any(Option::is_some) {
                stage.cases.entry(subject.key).or_insert(case);
            }
        }
        if stages.is_empty() || !stage.cases.is_empty() {
            stages.push(stage);
        }
    }
    stages
}

/// The first places of each node that has fields, the nearest to the root first.
fn places_of_objects(outline: &Inventory, generator: &Generator) -> IndexMap<NodeId, Vec<Path>> {
    let mut places: IndexMap<NodeId, Vec<Path>> = IndexMap::new();
    let mut pending = std::collections::VecDeque::from([(outline.kinds[0].slot.node, Path::new())]);
    while let Some((id, path)) = pending.pop_front() {
        let own = places.entry(id).or_default();
        if own.len() == MOST_PLACES {
            continue;
        }
        for field in &outline.nodes[id].fields {
            let values =
                values_of(outline, generator, field.node, [&path[..], &[Step::Field(field.name.clone())]].concat());
            pending.extend(values.into_iter().filter(|(id, _)| !outline.nodes[*id].fields.is_empty()));
        }
        own.push(path);
    }
    places
}

/// A field's value, and then its element for as long as it is a list or a map.
fn values_of(outline: &Inventory, generator: &Generator, id: NodeId, path: Path) -> Vec<(NodeId, Path)> {
    let element = |(id, path): &(NodeId, Path)| {
        let node = &outline.nodes[*id];
        Some((node.element.as_ref().filter(|_| node.fields.is_empty())?.node, generator.element_of(path)?))
    };
    std::iter::successors(Some((id, path)), element).take(DEEPEST_LIST).collect()
}

type Test<'t> = Box<dyn Fn(&Value) -> bool + 't>;

/// What an example is of.
struct Subject<'a> {
    key: String,
    path: Path,
    statement: Statement<'a>,
}

enum Statement<'a> {
    Demand(Box<Demand<'a>>),
    Syntax(Syntax),
}

/// The rules of an object, and those of its fields that are no objects themselves.
fn subjects_of<'a>(outline: &Inventory, generator: &Generator<'a>, id: NodeId, path: &Path) -> Vec<Subject<'a>> {
    let mut subjects = subjects_at(outline, generator, &outline.nodes[id], "", path);
    for field in &outline.nodes[id].fields {
        let values = values_of(outline, generator, field.node, [path, &[Step::Field(field.name.clone())][..]].concat());
        for (id, path) in values.iter().filter(|(id, _)| outline.nodes[*id].fields.is_empty()) {
            subjects.extend(subjects_at(outline, generator, &outline.nodes[*id], &field.name, path));
        }
    }
    subjects
}

fn subjects_at<'a>(
    outline: &Inventory,
    generator: &Generator<'a>,
    node: &Node,
    field: &str,
    path: &Path,
) -> Vec<Subject<'a>> {
    if node.rules.is_empty() && node.keywords.is_empty() {
        return Vec::new();
    }
    let demands = generator.demands(path);
    let find = |is_it: &dyn Fn(&Demand) -> bool| {
        demands.iter().find(|own| is_it(own)).map(|own| Statement::Demand(Box::new(own.clone())))
    };
    let of_rule = |position: &usize| {
        let statement = match &outline.rules[*position] {
            Rule { author: Author::Decoder, .. } => Statement::Syntax(Syntax::of(generator.node_at(path)?)?),
            // A page has no way to show two states of an object, and it shows no approximation.
            Rule { phase: Phase::Update, .. } | Rule { part_of: Some(_), .. } => return None,
            rule => find(&|demand| is_of_rule(demand, rule))?,
        };
        Some((position.to_string(), statement))
    };
    // A value that is too long or too short explains nothing, and takes much room.
    let is_size = |demand: &Demand| matches!(demand.constraints[..], [Constraint::Limit(limit, _)] if limit.is_size());
    let of_limit =
        |keyword: &String| Some((keyword.clone(), find(&|demand| is_of_source(demand, keyword) && !is_size(demand))?));
    let statements = node.rules.iter().filter_map(of_rule).chain(node.keywords.iter().filter_map(of_limit));
    statements
        .map(|(name, statement)| Subject { key: format!("{field} {name}"), path: path.clone(), statement })
        .collect()
}

fn is_of_rule(demand: &Demand, rule: &Rule) -> bool {
    match (&rule.item, demand.route.and_then(|route| route.application())) {
        (Some((item, _)), Some(application)) => Arc::ptr_eq(item, &application.item),
        _ => demand.id == rule.id || is_of_source(demand, &rule.id),
    }
}

/// An outline has only the end of such an id.
fn is_of_source(demand: &Demand, end: &str) -> bool {
    demand.route.is_none() && demand.id.rsplit('/').next() == Some(end)
}

impl Stage {
    fn new(node: NodeId, path: Path, reached: &Value, earlier: &[Self], generator: &Generator) -> Self {
        let above = earlier.iter().enumerate().filter(|(_, stage)| path.starts_with(&stage.path));
        let (from, start, depth) = match above.max_by_key(|(_, stage)| stage.path.len()) {
            Some((position, stage)) => (position, &stage.manifest, stage.path.len()),
            None => (0, &Value::Null, 0),
        };
        let is_reached = |manifest: &Value| follow(manifest, &path).is_some() && generator.errors(manifest).is_empty();
        let all = Changes::between(start, reached, &path);
        let changes = if earlier.is_empty() { all } else { all.fewest(start, &path, is_reached) };
        let (at, manifest) = (changes::in_json(&path[depth..]), changes.applied_to(start, &path));
        Self { node, from, at, changes, cases: BTreeMap::new(), path, manifest }
    }

    fn example(&self, generator: &Generator, subject: &Subject, is_met: bool) -> Option<Changes> {
        let path = &subject.path;
        let (found, shows_it): (Value, Test) = match &subject.statement {
            Statement::Demand(demand) if is_met && demand.constraints.contains(&Constraint::Forbidden) => {
                let shows_it =
                    move |manifest: &Value| follow(manifest, path).is_none() && generator.errors(manifest).is_empty();
                (self.manifest.clone(), Box::new(shows_it))
            }
            Statement::Demand(demand) => {
                let shows_it = move |manifest: &Value| generator.is_example(manifest, demand, is_met);
                (generator.example(&self.manifest, path, demand, is_met)?, Box::new(shows_it))
            }
            Statement::Syntax(syntax) => {
                let shows_it = move |manifest: &Value| match &generator.errors(manifest)[..] {
                    [] => is_met,
                    [only] => !is_met && only.rule.starts_with("decode/") && only.path.0 == *path,
                    _ => false,
                };
                let with = |start: &Value, value: Value| generator.edited(start, &[Edit::Put(path.clone(), value)]);
                // The field may need others beside it.
                let starts = std::iter::once(self.manifest.clone())
                    .chain(std::iter::once_with(|| generator.reaching(path)).flatten());
                let mut candidates =
                    starts.flat_map(|start| syntax.examples(is_met).into_iter().map(move |value| with(&start, value)));
                (candidates.find(shows_it)?, Box::new(shows_it))
            }
        };
        // What meets a rule is the point of the example, although less would meet it too.
        let keeps_its_point = |manifest: &Value| !is_met || follow(manifest, path) == follow(&found, path);
        let holds = |manifest: &Value| keeps_its_point(manifest) && shows_it(manifest);
        let mut changes = Changes::between(&self.manifest, &found, &self.path);
        if changes.len() > 1 {
            changes = changes.fewest(&self.manifest, &self.path, holds);
        }
        let shown = changes.applied_to(&self.manifest, &self.path);
        (changes.can_be_shown() && (shown == found || shows_it(&shown))).then_some(changes)
    }
}
