//! Compares the CEL rules of one value. A CRD numbers its rules, so they are matched by what they say.

use super::change::{Aspect, Effect, Finding};
use super::implication::{implies, is_same};
use super::unset::Versions;
use crate::account::outline::{Author, Rule};
use crate::cel::{Expr, Expression};

struct Parsed<'o> {
    rule: &'o Rule,
    text: &'o str,
    tree: Option<Expr>,
}

/// Each finding after the field that its rule points at.
pub(super) fn compare<'o>(versions: Versions, old: &[&'o Rule], new: &[&'o Rule]) -> Vec<(Option<&'o str>, Finding)> {
    let (mut gone, mut added) = (only_in(old, new), only_in(new, old));
    added.retain(|rule| gone.extract_if(.., |other| rule.relates_to(other, is_same)).count() == 0);
    let mut findings = Vec::new();
    for rule in &added {
        let reduced = rule.tree.as_ref().map(|tree| versions.without_new_fields(tree));
        let follows_from = |known: &Expr| reduced.as_ref().is_some_and(|reduced| implies(known, reduced));
        let is_about_new_fields = follows_from(&Expr::Literal(true.into()));
        let follows = |old: &Parsed| is_about_new_fields || old.tree.as_ref().is_some_and(follows_from);
        let by_name = gone.iter().position(|old| old.rule.text == rule.rule.text || old.has_id_of(rule));
        let is_related = |old: &Parsed| !is_about_new_fields && (follows(old) || rule.relates_to(old, implies));
        let before = by_name.or_else(|| gone.iter().position(is_related)).map(|position| gone.remove(position));
        let (effect, lead) = match &before {
            Some(old) if follows(old) => (Effect::Loosened, "has a looser rule"),
            Some(old) if rule.relates_to(old, implies) => (Effect::Tightened, "has a tighter rule"),
            Some(_) => (Effect::Changed, "has a changed rule"),
            None if is_about_new_fields => (Effect::Added, "has a new rule for new fields"),
            None => (Effect::Tightened, "has a new rule"),
        };
        let finding = rule.told(effect, lead).between(before.map(|old| old.text), rule.text);
        findings.push((rule.rule.field.as_deref(), finding));
    }
    for rule in &gone {
        let finding = rule.told(Effect::Loosened, "no longer has the rule");
        findings.push((rule.rule.field.as_deref(), finding.between(rule.text, None::<&str>)));
    }
    findings
}

fn only_in<'o>(these: &[&'o Rule], others: &[&Rule]) -> Vec<Parsed<'o>> {
    let is_alike =
        |a: &Rule, b: &Rule| a.expression == b.expression && (a.expression != Some(String::new()) || a.id == b.id);
    let lone = these.iter().filter(|rule| !others.iter().any(|other| is_alike(rule, other)));
    let parse = |rule: &&'o Rule| {
        let text = rule.expression.as_deref()?;
        Some(Parsed { rule, text, tree: Expression::new(text).tree().ok().cloned() })
    };
    lone.filter_map(parse).collect()
}

impl Parsed<'_> {
    fn relates_to(&self, other: &Self, relation: fn(&Expr, &Expr) -> bool) -> bool {
        self.tree.as_ref().zip(other.tree.as_ref()).is_some_and(|(own, other)| relation(own, other))
    }

    fn id(&self) -> Option<&String> {
        matches!(self.rule.author, Author::BuiltIn | Author::User).then_some(&self.rule.id)
    }

    fn has_id_of(&self, other: &Self) -> bool {
        self.id().is_some() && self.id() == other.id()
    }

    fn told(&self, effect: Effect, lead: &str) -> Finding {
        let finding = Finding::new(Aspect::Rule, effect, format!("{lead}: {}", self.rule.statement()));
        Finding { rule: self.id().cloned(), gates: self.rule.gates.clone(), ..finding }
    }
}
