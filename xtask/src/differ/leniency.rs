//! Decides which misses on built-in kinds are allowed: those in `xtask/leniencies/*.yaml`, and a schema's misses of the
//! rules that `kubeschema rules` does not call enforced in full.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::compare::{Answers, Side};
use crate::oracle::{Cause, Verdict};
use crate::setup::KindRules;
use crate::text::Filter;
use crate::workspace;

/// docs/proving.md explains the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    pattern: String,
    #[serde(default)]
    kinds: Vec<String>,
    reason: String,
}

pub(crate) struct Leniency {
    pattern: Regex,
    kinds: Filter,
    reason: String,
}

pub(super) struct Leniencies {
    for_both: Vec<Leniency>,
    for_schemas: Vec<Leniency>,
    /// The kinds and ids of the rules that the schemas enforce in part or not at all.
    inexpressible: HashSet<(String, String)>,
}

impl Leniencies {
    pub(super) fn load(folder: &Path, inventory: Vec<KindRules>) -> Result<Self> {
        let mut inexpressible = HashSet::new();
        for KindRules { kind, rules, .. } in inventory {
            let short = rules.into_iter().filter(|rule| rule.enforced != "full");
            inexpressible.extend(short.map(|rule| (kind.clone(), rule.id)));
        }
        Ok(Self { for_both: read(folder, "check.yaml")?, for_schemas: read(folder, "schemas.yaml")?, inexpressible })
    }

    /// Marks the misses that are allowed. `ask` gives the server's verdict on another object.
    pub(super) fn apply(
        &self,
        object: &Value,
        answers: &mut Answers,
        ask: impl Fn(&Value) -> Result<Verdict>,
    ) -> Result<()> {
        // Nothing excuses `check` from what even a schema sees.
        let Some(causes) = answers.missed_by(Side::Schema) else { return Ok(()) };
        let (kind, by_check) = (object["kind"].as_str().unwrap_or_default(), answers.rejections(Side::Check));
        let for_check = reason_for_all(self.for_both.iter(), kind, causes);
        let applied = without_nulls(object);
        let for_schema = if by_check.is_empty() {
            Some("check misses it too")
        } else if by_check.iter().all(|found| self.inexpressible.contains(&(kind.to_owned(), found.rule.clone()))) {
            Some("the rule is not said to be enforced in full")
        } else if applied != *object && ask(&applied)? == Verdict::Accept {
            Some("a null in a map is a zero value to a create, but `kubectl apply` removes it")
        } else {
            reason_for_all(self.for_both.iter().chain(&self.for_schemas), kind, causes)
        };
        answers.allow_miss(Side::Check, for_check);
        answers.allow_miss(Side::Schema, for_schema);
        Ok(())
    }
}

pub(crate) fn read(folder: &Path, name: &str) -> Result<Vec<Leniency>> {
    parse(&workspace::read(&folder.join(name))?).with_context(|| name.to_owned())
}

/// The reason for the first cause, if each cause has a leniency.
pub(crate) fn reason_for_all<'l>(
    listed: impl Iterator<Item = &'l Leniency> + Clone,
    kind: &str,
    causes: &[Cause],
) -> Option<&'l str> {
    let reason_for = |cause: &Cause| {
        let forms = [cause.general(), cause.to_string()];
        let covers = |it: &&Leniency| it.kinds.selects(kind) && forms.iter().any(|form| it.pattern.is_match(form));
        listed.clone().find(covers).map(|leniency| leniency.reason.trim())
    };
    causes.iter().map(reason_for).collect::<Option<Vec<_>>>()?.first().copied()
}

fn parse(text: &str) -> Result<Vec<Leniency>> {
    let compile = |Entry { pattern, kinds, reason }| {
        ensure!(!reason.trim().is_empty(), "the pattern {pattern} has no reason");
        let pattern = Regex::new(&pattern).with_context(|| format!("the pattern {pattern}"))?;
        ensure!(!pattern.is_match(""), "the pattern {pattern:?} would excuse every miss");
        Ok(Leniency { pattern, kinds: Filter::new(&kinds)?, reason })
    };
    kubeschema::internals::strict_document::<Vec<Entry>>(text)?.into_iter().map(compile).collect()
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::compare::Rejection;

    /// The sides that wrongly miss an object, given the fields that the server names and the rules of `check`'s.
    fn failing(kind: &str, fields: &[&str], rules: &[&str]) -> Vec<Side> {
        let leniencies = Leniencies {
            for_both: parse(r"[{pattern: '^known\[\]', kinds: ['*Set'], reason: a signature}]").unwrap(),
            for_schemas: parse("[{pattern: '^date', reason: a calendar}]").unwrap(),
            inexpressible: [("Pod".into(), "a/partial".into())].into(),
        };
        let causes = fields.iter().map(|&field| Cause { field: field.into(), message: "bad".into() });
        let by_check = rules.iter().map(|&rule| Rejection { rule: rule.into(), ..Rejection::default() });
        let sides = [(Side::Schema, Vec::new()), (Side::Check, by_check.collect())];
        let mut answers = Answers::new(Verdict::Reject(causes.collect()), sides);
        leniencies.apply(&json!({"kind": kind}), &mut answers, |_| unreachable!()).unwrap();
        answers.disagreements().iter().filter(|(it, _)| it.excuse.is_none()).map(|(it, _)| it.side).collect()
    }

    #[test]
    fn check_may_miss_an_object_only_if_every_cause_is_listed_for_its_kind() {
        assert_eq!(failing("DaemonSet", &["known[2]"], &[]), []);
        for (kind, fields) in [("DaemonSet", &["known[2]", "new"][..]), ("Pod", &["known[2]"]), ("Pod", &["date"])] {
            assert_eq!(failing(kind, fields, &[]), [Side::Check]);
        }
    }

    #[test]
    fn a_schema_may_miss_what_it_does_not_promise() {
        assert_eq!(failing("Pod", &["new"], &["a/partial"]), []);
        assert_eq!(failing("Pod", &["new"], &["a/partial", "a/full"]), [Side::Schema]);
        assert_eq!(failing("Pod", &["date"], &["a/full"]), []);
    }

    #[test]
    fn the_committed_files_load_and_careless_entries_do_not() {
        assert!(Leniencies::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("leniencies"), Vec::new()).is_ok());
        for entry in ["pattern: a", "pattern: a, reason: ' '", "pattern: '(', reason: b", "pattern: 'a|', reason: b"] {
            assert!(parse(&format!("[{{{entry}}}]")).is_err(), "{entry}");
        }
    }
}
