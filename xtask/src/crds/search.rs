//! Looks for custom resources of one kind on which the schema or `check` disagrees with the server.
//!
//! Each trial starts from a resource that the server accepts and changes it around one place. Where the server then
//! objects, the next changes repair what it names, so that the search gets to valid objects deep in a schema.

use std::collections::HashSet;

use anyhow::Result;
use fastrand::Rng;
use kubeschema::internals::merge;
use serde_json::{Value, json};

use super::is_cel_rule;
use crate::compare::{Answers, Side};
use crate::mutate::{Corpus, Hints, Mutator, Site};
use crate::oracle::Verdict;
use crate::schema::{Kind, Place};
use crate::setup::Rule;

const STEPS_IN_A_TRIAL: usize = 4;
const TRIES_FOR_A_START: usize = 600;

pub(super) struct Search<'a> {
    pub kind: Kind<'a>,
    pub rules: &'a [Rule],
    /// Asks every side about a resource, and records the answers.
    pub test: &'a mut dyn FnMut(&Value) -> Result<Answers>,
    pub corpus: Corpus,
    pub rng: Rng,
}

impl Search<'_> {
    /// Returns false if it found no valid resource to start from.
    pub(super) fn run(mut self, samples: &[Value], effort: usize) -> Result<bool> {
        for sample in samples.iter().filter(|sample| self.kind.is_kind_of(sample)).collect::<Vec<_>>() {
            self.try_object(sample)?;
        }
        if self.corpus.base(&self.kind.root(), &mut self.rng).is_none() && !self.find_start()? {
            return Ok(false);
        }
        let (places, mut seen) = ([vec![self.kind.root()], self.kind.places()].concat(), HashSet::new());
        for place in &places {
            // A type that a CRD repeats has its rules tried at one of its places.
            for rule in place.schema.rules().filter(|rule| seen.insert(*rule)) {
                for _ in 0..effort.div_ceil(STEPS_IN_A_TRIAL) {
                    self.trial(place, Some(rule))?;
                }
            }
        }
        for _ in 0..(10 * effort).div_ceil(STEPS_IN_A_TRIAL) {
            let place = &places[self.rng.usize(..places.len())];
            self.trial(place, None)?;
        }
        Ok(true)
    }

    /// Repairs a generated resource until it is valid.
    fn find_start(&mut self) -> Result<bool> {
        let (mut object, schema, no_hints) = (Value::Null, self.kind.schema, Hints::default());
        for attempt in 0..TRIES_FOR_A_START {
            if attempt % 60 == 0 {
                let mut mutator = Mutator::for_custom_resources(&self.corpus, &mut self.rng, &no_hints);
                object = mutator.generate(schema);
                if let Some((name, spec)) = schema.field("spec") {
                    object[name] = mutator.generate(spec);
                }
            }
            self.restore_identity(&mut object);
            let answers = self.try_object(&object)?;
            if answers.reference == Verdict::Accept {
                return Ok(true);
            }
            self.repair(&mut object, &answers);
        }
        Ok(false)
    }

    fn trial(&mut self, place: &Place, rule: Option<&str>) -> Result<()> {
        let Some(mut object) = self.corpus.base(place, &mut self.rng).cloned() else { return Ok(()) };
        let (hints, mut refusal) = (Hints::of(rule), None);
        for _ in 0..STEPS_IN_A_TRIAL {
            match refusal.filter(|_| self.rng.u8(..4) > 0) {
                Some(answers) => self.repair(&mut object, &answers),
                None => self.mutate(&mut object, place, &hints, rule.is_some()),
            }
            self.restore_identity(&mut object);
            let answers = self.try_object(&object)?;
            refusal = match &answers.reference {
                Verdict::Accept => None,
                Verdict::Reject(causes) if !causes[0].field.is_empty() => Some(answers),
                // The server names no place to repair.
                _ => break,
            };
        }
        Ok(())
    }

    fn mutate(&mut self, object: &mut Value, place: &Place, hints: &Hints, is_for_rule: bool) {
        let mut mutator = Mutator::for_custom_resources(&self.corpus, &mut self.rng, hints);
        let Some(trail) = mutator.reach(object, place) else { return };
        match is_for_rule {
            true => mutator.mutate_for_rule(object, &trail[trail.len() - 1]),
            false => mutator.mutate(object, &trail),
        }
        // A rule at the root may read the name, which the schema need not declare.
        if place.steps.is_empty() && mutator.rng.bool() {
            merge(object, &json!({"metadata": {"name": mutator.string(&Value::Null)}}));
        }
    }

    /// At each place that the server names: a change if only rules are broken, and otherwise a new value.
    fn repair(&mut self, object: &mut Value, answers: &Answers) {
        let Verdict::Reject(causes) = &answers.reference else { return };
        let broken = answers.rejections(Side::Check);
        let breaks_only_rules = broken.iter().all(|rejection| is_cel_rule(&rejection.rule));
        let rules = self.rules.iter().filter(|rule| broken.iter().any(|rejection| rejection.rule == rule.id));
        let hints = Hints::of(rules.filter_map(|rule| rule.expression.as_deref()));
        let mut mutator = Mutator::for_custom_resources(&self.corpus, &mut self.rng, &hints);
        for cause in causes.iter().filter(|cause| cause.field != "<nil>" || causes.len() == 1) {
            let site = Site::root(self.kind).follow(object, &cause.field);
            match breaks_only_rules {
                true => mutator.mutate_for_rule(object, &site),
                false => *object = site.with(object, mutator.generate(site.schema)),
            }
        }
    }

    /// Neither side can validate an object without its kind and a name.
    fn restore_identity(&self, object: &mut Value) {
        let name = object.pointer("/metadata/name").filter(|name| !name.is_null()).cloned();
        merge(object, &self.kind.bare());
        object["metadata"]["name"] = name.unwrap_or("a".into());
    }

    fn try_object(&mut self, object: &Value) -> Result<Answers> {
        let answers = (self.test)(object)?;
        if answers.reference == Verdict::Accept {
            self.corpus.learn(self.kind, object, &mut self.rng);
        }
        Ok(answers)
    }
}
