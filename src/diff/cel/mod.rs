//! Compares the CEL rules of one value. A CRD only numbers its rules, so they are paired by what they say.

mod implication;
mod new_fields;

use std::collections::{BTreeSet, HashMap, HashSet};

use self::implication::implies;
use self::new_fields::without_new_fields;
use super::MOST_CANDIDATES;
use super::change::{Aspect, Difference, Effect};
use super::versions::Versions;
use crate::cel::{Expr, Expression};
use crate::inventory::{Author, Rule};

/// Each difference comes with the field that its rule points at.
pub(super) fn compare<'o>(
    versions: Versions,
    old: &[&'o Rule],
    new: &[&'o Rule],
) -> Vec<(Option<&'o str>, Difference)> {
    let (removed, added) = (parse_changed(old, new), parse_changed(new, old));
    // A rule that is only spaced or bracketed differently has not changed.
    let (removed, added) = (with_other_trees(&removed, &added), with_other_trees(&added, &removed));
    let mut unpaired = Unpaired::new(&removed);
    let mut differences = Vec::new();
    for rule in added {
        let on_old_manifests = without_new_fields(&rule.tree, versions);
        let is_about_new_fields = implies(&Expr::TRUE, &on_old_manifests);
        let is_looser = |old: &Parsed| is_about_new_fields || implies(&old.tree.folded(), &on_old_manifests);
        let is_tighter = |old: &Parsed| implies(&rule.tree, &old.tree);
        let before = unpaired.take_first(rule.names(), |_| true).or_else(|| {
            unpaired.take_first(rule.reads(), |old| !is_about_new_fields && (is_looser(old) || is_tighter(old)))
        });
        let (effect, verb) = match before {
            Some(old) if implies(&old.tree, &rule.tree) && is_tighter(old) => continue,
            Some(old) if is_looser(old) && is_tighter(old) => (Effect::Added, "has a new rule for new fields"),
            Some(old) if is_looser(old) => (Effect::Loosened, "has a looser rule"),
            Some(old) if is_tighter(old) => (Effect::Tightened, "has a tighter rule"),
            Some(_) => (Effect::Changed, "has a changed rule"),
            None if is_about_new_fields => (Effect::Added, "has a new rule for new fields"),
            None => (Effect::Tightened, "has a new rule"),
        };
        let difference = rule.difference(effect, verb).between(before.map(|old| old.text), rule.text);
        differences.push((rule.rule.field.as_deref(), difference));
    }
    // A rule that goes with the fields that it is about lets nothing more pass.
    let is_about_kept_fields = |rule: &&Parsed| without_new_fields(&rule.tree, versions.reversed()) != Expr::TRUE;
    for rule in unpaired.rules.into_iter().flatten().filter(is_about_kept_fields) {
        let difference = rule.difference(Effect::Loosened, "no longer has the rule").between(rule.text, ());
        differences.push((rule.rule.field.as_deref(), difference));
    }
    differences
}

struct Parsed<'o> {
    rule: &'o Rule,
    text: &'o str,
    /// Unknown if the text does not parse.
    tree: Expr,
}

/// The CEL rules among `these` whose text none of the `others` has. One without a text is known by its id.
fn parse_changed<'o>(these: &[&'o Rule], others: &[&'o Rule]) -> Vec<Parsed<'o>> {
    let identity = |rule: &'o Rule| rule.cel().ok_or(&rule.id);
    let unchanged: HashSet<_> = others.iter().filter(|rule| rule.expression.is_some()).copied().map(identity).collect();
    let parse = |rule: &'o Rule| {
        let text = rule.expression.as_deref().filter(|_| !unchanged.contains(&identity(rule)))?;
        Some(Parsed { rule, text, tree: Expression::new(text).tree_or_unknown().clone() })
    };
    these.iter().copied().filter_map(parse).collect()
}

fn with_other_trees<'p, 'o>(these: &'p [Parsed<'o>], others: &[Parsed]) -> Vec<&'p Parsed<'o>> {
    let trees: HashSet<&Expr> = others.iter().map(|rule| &rule.tree).collect();
    these.iter().filter(|rule| rule.tree.has_unknown_part() || !trees.contains(&rule.tree)).collect()
}

/// Something that the old and the new version of a rule may have in common.
#[derive(PartialEq, Eq, Hash)]
enum Key<'o> {
    Id(&'o str),
    Message(String),
    /// Such as `self.size`. One rule cannot follow from another unless both read the same thing.
    Reads(String),
}

impl<'o> Parsed<'o> {
    /// Only an overlay gives its rules ids that last.
    fn id(&self) -> Option<&'o str> {
        matches!(self.rule.author, Author::BuiltIn | Author::User).then_some(&self.rule.id)
    }

    fn names(&self) -> Vec<Key<'o>> {
        self.id().map(Key::Id).into_iter().chain([Key::Message(self.rule.message.to_string())]).collect()
    }

    fn reads(&self) -> Vec<Key<'o>> {
        let (mut pending, mut names) = (vec![&self.tree], BTreeSet::new());
        while let Some(expr) = pending.pop() {
            match expr.dotted_name() {
                Some(name) => _ = names.insert(name),
                None => pending.extend(expr.parts()),
            }
        }
        names.into_iter().map(Key::Reads).collect()
    }

    fn difference(&self, effect: Effect, verb: &str) -> Difference {
        let difference = Difference::new(Aspect::Rule, effect, format!("{verb}: {}", self.rule.message));
        Difference { rule: self.id().map(str::to_owned), gates: self.rule.gates.clone(), ..difference }
    }
}

/// The removed rules that no added rule has been paired with yet.
struct Unpaired<'p, 'o> {
    rules: Vec<Option<&'p Parsed<'o>>>,
    positions: HashMap<Key<'o>, BTreeSet<usize>>,
}

impl<'p, 'o> Unpaired<'p, 'o> {
    fn new(removed: &[&'p Parsed<'o>]) -> Self {
        let mut positions: HashMap<Key, BTreeSet<usize>> = HashMap::new();
        for (position, rule) in removed.iter().enumerate() {
            for key in rule.names().into_iter().chain(rule.reads()) {
                positions.entry(key).or_default().insert(position);
            }
        }
        Self { rules: removed.iter().copied().map(Some).collect(), positions }
    }

    /// Takes out the first rule that has one of these keys and fits. The rarest keys choose the candidates.
    fn take_first(&mut self, keys: Vec<Key<'o>>, fits: impl Fn(&Parsed) -> bool) -> Option<&'p Parsed<'o>> {
        let mut groups: Vec<&BTreeSet<usize>> = keys.iter().filter_map(|key| self.positions.get(key)).collect();
        groups.sort_by_key(|group| group.len());
        let candidates: BTreeSet<usize> = groups.into_iter().flatten().copied().take(MOST_CANDIDATES).collect();
        let position = candidates.into_iter().find(|position| self.rules[*position].is_some_and(&fits))?;
        let rule = self.rules[position].take()?;
        for key in rule.names().into_iter().chain(rule.reads()) {
            self.positions.entry(key).or_default().remove(&position);
        }
        Some(rule)
    }
}
