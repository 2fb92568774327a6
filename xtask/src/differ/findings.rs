//! Sorts the two verdicts on each object, and reports the disagreements by group.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value;

use super::leniency::Leniencies;
use super::shrink::shrink;
use crate::oracle::{Cause, Oracle, Verdict};
use crate::text::{abridged, brief};
use crate::tool::{Objection, Schemas};

/// What the objects of one finding share. False rejections sort first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    FalseRejection(String),
    Miss(String),
}

#[derive(Debug, PartialEq)]
enum Outcome {
    BothAccept,
    BothReject,
    Unknown,
    /// By the position of a leniency.
    Excused(usize),
    /// With the message of the side that rejects.
    Disagreement(Key, String),
}

fn outcome(kind: &str, server: &Verdict, schema: Option<&Objection>, leniencies: &Leniencies) -> Outcome {
    match (server, schema) {
        (Verdict::Unknown(_), _) => Outcome::Unknown,
        (Verdict::Accept, None) => Outcome::BothAccept,
        (Verdict::Reject(_), Some(_)) => Outcome::BothReject,
        (Verdict::Accept, Some(objection)) => {
            Outcome::Disagreement(Key::FalseRejection(signature(objection)), objection.to_string())
        }
        (Verdict::Reject(causes), None) => {
            let covered: Vec<_> = causes.iter().map(|cause| leniencies.covering(kind, cause)).collect();
            match causes.iter().zip(&covered).find(|(_, leniency)| leniency.is_none()) {
                Some((cause, _)) => Outcome::Disagreement(Key::Miss(cause.signature()), cause.general()),
                None => covered.into_iter().flatten().next().map_or(Outcome::Unknown, Outcome::Excused),
            }
        }
    }
}

/// The same for one constraint in every kind. The schema's own path has no indexes or map keys in it.
fn signature(objection: &Objection) -> String {
    let fields = objection.keyword.split("/properties/").skip(1).filter_map(|rest| rest.split('/').next());
    Cause { field: fields.collect::<Vec<_>>().join("."), message: objection.message.clone() }.signature()
}

struct Finding {
    count: usize,
    kinds: BTreeSet<String>,
    /// The object with the fewest complaints from the server, and the shortest of those.
    clearest: Value,
    clutter: (usize, usize),
}

pub(super) struct Findings<'a> {
    oracle: &'a Oracle,
    schemas: &'a Schemas,
    leniencies: &'a Leniencies,
    groups: BTreeMap<Key, Finding>,
    excused: BTreeMap<usize, usize>,
    accepted: usize,
    rejected: usize,
    unknown: usize,
}

impl<'a> Findings<'a> {
    pub(super) fn new(oracle: &'a Oracle, schemas: &'a Schemas, leniencies: &'a Leniencies) -> Self {
        let (groups, excused) = Default::default();
        Self { oracle, schemas, leniencies, groups, excused, accepted: 0, rejected: 0, unknown: 0 }
    }

    /// Asks both sides and records the outcome. Returns whether both accept.
    pub(super) fn test(&mut self, object: &Value) -> Result<bool> {
        let server = self.oracle.ask(object)?;
        let outcome = self.judge(object, &server)?;
        match &outcome {
            Outcome::BothAccept => self.accepted += 1,
            Outcome::BothReject => self.rejected += 1,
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
        Ok(outcome == Outcome::BothAccept)
    }

    fn judge(&self, object: &Value, server: &Verdict) -> Result<Outcome> {
        let outcome = outcome(kind_of(object), server, self.schemas.objection(object)?.as_ref(), self.leniencies);
        if let (Outcome::Disagreement(Key::Miss(_), _), Some(leniency)) = (&outcome, self.leniencies.covering_nulls())
            && self.oracle.ask(&without_nulls(object))? == Verdict::Accept
        {
            return Ok(Outcome::Excused(leniency));
        }
        Ok(outcome)
    }

    /// The shrunk object, and what the side that rejects it says.
    fn shrunk(&self, key: &Key, object: &Value) -> Result<(Value, String)> {
        let complaints = self.oracle.ask(object)?.complaints();
        let message = |object: &Value| {
            // The schema is the cheaper one to ask, and rules out most candidates.
            if self.schemas.objection(object)?.is_some() != matches!(key, Key::FalseRejection(_)) {
                return Ok(None);
            }
            let server = self.oracle.ask(object)?;
            let no_new_fault = server.complaints().is_subset(&complaints);
            anyhow::Ok(match self.judge(object, &server)? {
                Outcome::Disagreement(found, message) if found == *key && no_new_fault => Some(message),
                _ => None,
            })
        };
        let object = shrink(object.clone(), |object| Ok(message(object)?.is_some()))?;
        let (Key::FalseRejection(signature) | Key::Miss(signature)) = key;
        let message = message(&object)?.unwrap_or_else(|| signature.clone());
        Ok((object, message))
    }

    /// Prints up to `show` groups and the totals. Returns whether there was no disagreement.
    pub(super) fn report(&self, show: usize) -> Result<bool> {
        let mut groups: Vec<_> = self.groups.iter().collect();
        groups.sort_by_key(|(key, finding)| (matches!(key, Key::Miss(_)), std::cmp::Reverse(finding.count)));
        for (key, finding) in groups.iter().take(show) {
            let (object, message) = self.shrunk(key, &finding.clearest)?;
            let label = if matches!(key, Key::Miss(_)) { "miss" } else { "FALSE REJECTION" };
            let kinds = finding.kinds.iter().map(String::as_str).collect::<Vec<_>>().join(" ");
            say!("{label} x{} [{}]", finding.count, brief(&kinds, 100));
            say!("  {}\n  {}", brief(&message, 300), brief(&abridged(&object), 1200));
        }
        if groups.len() > show {
            say!("and {} more groups (--show)", groups.len() - show);
        }
        let (misses, false_rejections): (Vec<_>, Vec<_>) =
            groups.iter().partition(|(key, _)| matches!(key, Key::Miss(_)));
        let [(missed, miss_groups), (refused, refused_groups)] =
            [misses, false_rejections].map(|groups: Vec<&(&Key, &Finding)>| {
                (groups.iter().map(|(_, finding)| finding.count).sum::<usize>(), groups.len())
            });
        let Self { accepted, rejected, unknown, .. } = *self;
        let excused: usize = self.excused.values().sum();
        say!(
            "{} objects: both accept {accepted}, both reject {rejected}, no verdict {unknown}, listed leniencies {excused}, \
             false rejections {refused} in {refused_groups} groups, misses {missed} in {miss_groups} groups",
            accepted + rejected + unknown + excused + refused + missed
        );
        Ok(groups.is_empty())
    }

    pub(super) fn report_leniencies(&self) {
        for (position, leniency) in self.leniencies.0.iter().enumerate() {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_miss_is_excused_only_if_every_cause_is() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.yaml"), "[{pattern: '^known', reason: a sum}]").unwrap();
        let leniencies = Leniencies::load(folder.path()).unwrap();
        let miss = |fields: &[&str]| {
            let causes = fields.iter().map(|&field| Cause { field: field.into(), message: "bad".into() });
            outcome("Pod", &Verdict::Reject(causes.collect()), None, &leniencies)
        };
        assert_eq!(miss(&["known"]), Outcome::Excused(0));
        assert_eq!(miss(&["known", "new"]), Outcome::Disagreement(Key::Miss("new: bad".into()), "new: bad".into()));
    }

    #[test]
    fn one_constraint_is_one_false_rejection_in_every_kind() {
        let key = |prefix: &str| {
            let keyword = format!("{prefix}/properties/ports/items/properties/name/else/pattern");
            let objection = Objection { at: prefix.into(), keyword, message: "no match".into() };
            match outcome("Pod", &Verdict::Accept, Some(&objection), &Leniencies(Vec::new())) {
                Outcome::Disagreement(key, _) => key,
                other => panic!("{other:?}"),
            }
        };
        assert_eq!(key(""), Key::FalseRejection("ports.name: no match".into()));
        assert_eq!(key("/properties/template"), key(""));
    }
}
