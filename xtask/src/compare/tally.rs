//! Counts a differ's answers, groups the disagreements, and prints a shrunk object for each group.

use std::collections::BTreeMap;
use std::{fmt, fs};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::shrink::shrink;
use super::{Answers, Disagreement, Mistake, Options, Side};
use crate::oracle::Verdict;
use crate::text::{abridged, brief};

/// How many objects the reference accepts and rejects, and how many of each a side rejects.
#[derive(Default)]
pub(crate) struct Counts {
    valid: usize,
    invalid: usize,
    without_verdict: usize,
    false_rejections: BTreeMap<Side, usize>,
    caught: BTreeMap<Side, usize>,
}

impl Counts {
    pub(crate) fn add(&mut self, answers: &Answers) {
        let (total, by_side) = match answers.reference {
            Verdict::Accept => (&mut self.valid, &mut self.false_rejections),
            Verdict::Reject(_) => (&mut self.invalid, &mut self.caught),
            Verdict::Unknown(_) => return self.without_verdict += 1,
        };
        *total += 1;
        for (side, rejections) in &answers.sides {
            *by_side.entry(*side).or_default() += usize::from(!rejections.is_empty());
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} valid", self.valid)?;
        self.false_rejections.iter().try_for_each(|(side, count)| write!(formatter, ", {side} refuses {count}"))?;
        write!(formatter, "; {} invalid", self.invalid)?;
        self.caught.iter().try_for_each(|(side, count)| write!(formatter, ", {side} catches {count}"))?;
        write!(formatter, "; {} without a verdict", self.without_verdict)
    }
}

/// The objects that share a disagreement, and the clearest of them.
#[derive(Default)]
struct Group {
    count: usize,
    object: Value,
    message: String,
    /// How many causes the reference gives for the object, and how long it is.
    clutter: (usize, usize),
    /// The CRD or the policies that the object was tried against.
    context: Vec<Value>,
    is_shrunk: bool,
}

pub(crate) struct Tally<'o> {
    options: &'o Options,
    pub counts: Counts,
    groups: BTreeMap<Disagreement, Group>,
}

impl<'o> Tally<'o> {
    pub(crate) fn new(options: &'o Options) -> Self {
        say!("--seed {}", options.seed);
        Self { options, counts: Counts::default(), groups: BTreeMap::new() }
    }

    pub(crate) fn add(&mut self, object: &Value, context: &[Value], answers: &Answers) {
        self.counts.add(answers);
        for (disagreement, message) in answers.disagreements() {
            self.add_to_group(disagreement, message, object, context, answers);
        }
    }

    pub(crate) fn add_to_group(
        &mut self,
        disagreement: Disagreement,
        message: String,
        object: &Value,
        context: &[Value],
        answers: &Answers,
    ) {
        let group = self.groups.entry(disagreement).or_default();
        let clutter = (answers.reference.signatures().len(), object.to_string().len());
        if group.count == 0 || clutter < group.clutter && !group.is_shrunk {
            *group = Group { object: object.clone(), message, clutter, context: context.to_vec(), ..*group };
        }
        group.count += 1;
    }

    /// Shrinks the objects of the new groups that will be printed. Call it while their context is still on the server.
    pub(crate) fn shrink(&mut self, compare: impl Fn(&Value) -> Result<Answers>) -> Result<()> {
        let shown = self.groups.iter_mut().filter(|(it, _)| self.options.verbose || it.excuse.is_none());
        for (disagreement, group) in shown.take(self.options.show).filter(|(_, group)| !group.is_shrunk) {
            let original_causes = compare(&group.object)?.reference.signatures();
            group.object = shrink(group.object.take(), |smaller| {
                let answers = compare(smaller)?;
                let has_no_new_cause = answers.reference.signatures().is_subset(&original_causes);
                let same = answers.disagreements().into_iter().find(|(found, _)| found == disagreement);
                Ok(same.filter(|_| has_no_new_cause).map(|(_, message)| group.message = message).is_some())
            })?;
        }
        self.groups.values_mut().for_each(|group| group.is_shrunk = true);
        Ok(())
    }

    /// Returns whether every disagreement is an allowed miss. A run without both verdicts proves nothing, and fails.
    pub(crate) fn report(&self) -> Result<bool> {
        self.report_missing_at_most(0)
    }

    /// The same, but it passes with other misses too, up to this percentage of the invalid objects.
    pub(crate) fn report_missing_at_most(&self, percent: usize) -> Result<bool> {
        let shown: Vec<_> = self.groups.iter().filter(|(it, _)| self.options.verbose || it.excuse.is_none()).collect();
        for (index, (disagreement, group)) in shown.iter().take(self.options.show).enumerate() {
            let heading = match disagreement {
                Disagreement { mistake: Mistake::FalseRejection, .. } => "FALSE REJECTION",
                Disagreement { excuse: None, .. } => "MISS",
                _ => "allowed miss",
            };
            say!("{heading} by {} x{}: {}", disagreement.side, group.count, brief(&disagreement.cause, 600));
            say!("  {}\n  {}", brief(&group.message, 400), brief(&abridged(&group.object), 1200));
            if let Some(folder) = &self.options.keep {
                let items: Vec<&Value> = group.context.iter().chain([&group.object]).collect();
                let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
                fs::create_dir_all(folder)?;
                fs::write(folder.join(format!("{index}.json")), format!("{list:#}\n"))?;
            }
        }
        if shown.len() > self.options.show {
            say!("and {} more groups (--show)", shown.len() - self.options.show);
        }
        let mut allowed: BTreeMap<_, usize> = BTreeMap::new();
        let mut failures = 0;
        for (Disagreement { excuse, side, .. }, group) in &self.groups {
            *excuse.as_ref().map_or(&mut failures, |reason| allowed.entry((side, reason)).or_default()) += group.count;
        }
        allowed.iter().for_each(|((side, reason), count)| say!("{count:7} allowed misses by {side}: {reason}"));
        say!("{}\n{failures} false rejections or misses that are not allowed", self.counts);
        ensure!(self.counts.valid > 0 && self.counts.invalid > 0, "every object got the same verdict");
        let refuses_none = self.groups.keys().all(|found| !matches!(found.mistake, Mistake::FalseRejection));
        Ok(refuses_none && failures * 100 <= self.counts.invalid * percent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::Rejection;
    use crate::oracle::Cause;

    const OPTIONS: Options = Options { seed: 1, show: 9, verbose: false, keep: None };

    fn answers(is_valid: bool, is_rejected: bool) -> Answers {
        let rejection = Verdict::Reject(vec![Cause { field: "a".into(), message: "bad".into() }]);
        let rejections = Vec::from_iter(is_rejected.then(Rejection::default));
        Answers::new(if is_valid { Verdict::Accept } else { rejection }, [(Side::Check, rejections)])
    }

    fn passes(mut last: Answers, excuse: Option<&str>) -> bool {
        let mut tally = Tally::new(&OPTIONS);
        last.allow_miss(Side::Check, excuse);
        [answers(true, false), answers(false, true), last].iter().for_each(|it| tally.add(&json!({}), &[], it));
        tally.report().unwrap()
    }

    #[test]
    fn only_a_miss_can_be_allowed_and_an_empty_run_fails() {
        assert!(passes(answers(true, false), None) && passes(answers(false, false), Some("a reason")));
        assert!(!passes(answers(false, false), None) && !passes(answers(true, true), Some("a reason")));
        assert!(Tally::new(&OPTIONS).report().is_err());
    }

    #[test]
    fn a_group_keeps_only_what_its_disagreement_needs() {
        let (mut tally, object) = (Tally::new(&OPTIONS), json!({"a": 1, "b": 2}));
        let compare = |object: &Value| answers(true, object.get("b").is_some());
        tally.add(&object, &[], &compare(&object));
        tally.shrink(|object| Ok(compare(object))).unwrap();
        assert_eq!(tally.groups.values().next().unwrap().object, json!({"b": 2}));
    }
}
