//! Gathers the verdicts on each object, and reports the disagreements by group.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value;

use super::outcome::{Excuses, Fault, Key, Ours, Outcome};
use super::shrink::shrink;
use crate::checker::Checker;
use crate::oracle::{Oracle, Verdict};
use crate::text::{abridged, brief};
use crate::tool::{Schemas, Subject};

struct Finding {
    count: usize,
    kinds: BTreeSet<String>,
    /// The object with the fewest complaints from the server, and the shortest of those.
    clearest: Value,
    clutter: (usize, usize),
}

pub(super) struct Findings<'a> {
    oracle: &'a Oracle,
    schemas: Schemas,
    checker: Checker,
    excuses: Excuses,
    groups: BTreeMap<Key, Finding>,
    excused: BTreeMap<usize, usize>,
    accepted: usize,
    rejected: usize,
    only_checked: usize,
    unknown: usize,
}

impl<'a> Findings<'a> {
    pub(super) fn new(oracle: &'a Oracle, subject: &Subject, excuses: Excuses) -> Result<Self> {
        let (schemas, checker) = (subject.schemas()?, subject.checker()?);
        let (groups, excused, accepted, rejected, only_checked, unknown) = Default::default();
        Ok(Self { oracle, schemas, checker, excuses, groups, excused, accepted, rejected, only_checked, unknown })
    }

    /// Asks every side and records the outcome. Returns whether all accept.
    pub(super) fn test(&mut self, object: &Value) -> Result<bool> {
        let server = self.oracle.ask(object)?;
        let outcome = self.judge(object, &server, &self.ours(object)?)?;
        match &outcome {
            Outcome::AllAccept => self.accepted += 1,
            Outcome::AllReject => self.rejected += 1,
            Outcome::OnlyCheckCatches => self.only_checked += 1,
            Outcome::Unknown => self.unknown += 1,
            Outcome::Excused(leniency) => *self.excused.entry(*leniency).or_default() += 1,
            Outcome::Disagreement(key, _) => {
                let clutter = (server.complaints().len(), object.to_string().len());
                let first = || Finding { count: 0, kinds: BTreeSet::new(), clearest: object.clone(), clutter };
                let finding = self.groups.entry(key.clone()).or_insert_with(first);
                finding.count += 1;
                finding.kinds.insert(kind_of(object).to_owned());
                if clutter < finding.clutter {
                    (finding.clearest, finding.clutter) = (object.clone(), clutter);
                }
            }
        }
        Ok(outcome == Outcome::AllAccept)
    }

    fn ours(&self, object: &Value) -> Result<Ours> {
        Ok(Ours { schema: self.schemas.objection(object)?, check: self.checker.complaints(object)? })
    }

    fn judge(&self, object: &Value, server: &Verdict, ours: &Ours) -> Result<Outcome> {
        let outcome = self.excuses.outcome(kind_of(object), server, ours);
        if let Outcome::Disagreement((Fault::SchemaMisses, _), _) = &outcome
            && let Some(leniency) = self.excuses.leniencies.covering_nulls()
            && self.is_only_about_nulls(object)?
        {
            return Ok(Outcome::Excused(leniency));
        }
        Ok(outcome)
    }

    /// Whether the server takes the object without its null entries.
    fn is_only_about_nulls(&self, object: &Value) -> Result<bool> {
        let applied = without_nulls(object);
        Ok(applied != *object && self.oracle.ask(&applied)? == Verdict::Accept)
    }

    /// The shrunk object, and what the side that rejects it says.
    fn shrunk(&self, key: &Key, object: &Value) -> Result<(Value, String)> {
        let complaints = self.oracle.ask(object)?.complaints();
        let message = |object: &Value| {
            // Our side is the cheaper one to ask, and rules out most candidates.
            let ours = self.ours(object)?;
            if !ours.may_have(key.0) {
                return Ok(None);
            }
            let server = self.oracle.ask(object)?;
            let no_new_fault = server.complaints().is_subset(&complaints);
            anyhow::Ok(match self.judge(object, &server, &ours)? {
                Outcome::Disagreement(found, message) if found == *key && no_new_fault => Some(message),
                _ => None,
            })
        };
        let object = shrink(object.clone(), |object| Ok(message(object)?.is_some()))?;
        let message = message(&object)?.unwrap_or_else(|| key.1.clone());
        Ok((object, message))
    }

    /// Prints up to `show` groups and the totals. Returns whether there was no disagreement.
    pub(super) fn report(&self, show: usize) -> Result<bool> {
        let mut groups: Vec<_> = self.groups.iter().collect();
        groups.sort_by_key(|(key, finding)| (key.0, std::cmp::Reverse(finding.count)));
        for (key, finding) in groups.iter().take(show) {
            let (object, message) = self.shrunk(key, &finding.clearest)?;
            let kinds = finding.kinds.iter().map(String::as_str).collect::<Vec<_>>().join(" ");
            say!("{} x{} [{}]", key.0.label(), finding.count, brief(&kinds, 100));
            say!("  {}\n  {}", brief(&message, 300), brief(&abridged(&object), 1200));
        }
        if groups.len() > show {
            say!("and {} more groups (--show)", groups.len() - show);
        }
        let (misses, false_rejections): (Vec<_>, Vec<_>) = groups.iter().partition(|(key, _)| key.0.is_miss());
        let [(missed, miss_groups), (refused, refused_groups)] =
            [misses, false_rejections].map(|groups: Vec<&(&Key, &Finding)>| {
                (groups.iter().map(|(_, finding)| finding.count).sum::<usize>(), groups.len())
            });
        let Self { accepted, rejected, only_checked, unknown, .. } = *self;
        let excused: usize = self.excused.values().sum();
        say!(
            "{} objects: all accept {accepted}, all reject {rejected}, beyond the schema but caught by check \
             {only_checked}, no verdict {unknown}, listed leniencies {excused}, false rejections {refused} in \
             {refused_groups} groups, misses {missed} in {miss_groups} groups",
            accepted + rejected + only_checked + unknown + excused + refused + missed
        );
        Ok(groups.is_empty())
    }

    pub(super) fn report_leniencies(&self) {
        for (position, leniency) in self.excuses.leniencies.0.iter().enumerate() {
            let count = self.excused.get(&position).unwrap_or(&0);
            say!("excused x{count}: {}  ({})", leniency.pattern, leniency.reason.trim());
        }
    }
}

/// What `kubectl apply` sends.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(entries) => {
            let kept = entries.iter().filter(|(_, value)| !value.is_null());
            kept.map(|(key, value)| (key.clone(), without_nulls(value))).collect()
        }
        scalar => scalar.clone(),
    }
}

fn kind_of(object: &Value) -> &str {
    object["kind"].as_str().unwrap_or_default()
}
