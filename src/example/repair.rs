//! Mends a manifest, one of the validator's errors at a time.

use std::collections::HashSet;

use serde_json::Value;

use super::Generator;
use super::edit::Edit;
use super::solve::Way;
use crate::field_path::follow;
use crate::validate::Diagnostic;

/// Each try validates the whole manifest, so a large one gets fewer.
const BYTES_TRIED: usize = 400_000;
const MOST_TRIES: usize = 250;
/// How far above an error a value may be removed for it.
const MOST_STEPS_UP: usize = 3;

impl Generator<'_> {
    /// Edits a manifest until it has no error but those that are excused. No edit is made after which `persists` fails.
    pub(crate) fn repair(
        &self,
        mut manifest: Value,
        is_excused: &dyn Fn(&Diagnostic) -> bool,
        persists: &dyn Fn(&Value) -> bool,
    ) -> Option<Value> {
        let errors_of =
            |manifest: &Value| self.errors(manifest).into_iter().filter(|error| !is_excused(error)).collect::<Vec<_>>();
        let (mut errors, text) = (errors_of(&manifest), manifest.to_string());
        let mut tries = 0..(BYTES_TRIED / text.len()).min(MOST_TRIES);
        let mut seen = HashSet::from([text]);
        while let Some(error) = errors.first() {
            // An edit that trades the error for others is made only if none does better.
            let mut best: Option<(Value, Vec<Diagnostic>)> = None;
            for way in self.remedies(&manifest, error) {
                let edited = self.edited_for_repair(&manifest, &way);
                if !seen.insert(edited.to_string()) {
                    continue;
                }
                if tries.next().is_none() {
                    break;
                }
                let left = errors_of(&edited);
                let is_mended = !left.iter().any(|other| other.rule == error.rule && other.path == error.path);
                if is_mended && best.as_ref().is_none_or(|(_, least)| left.len() < least.len()) && persists(&edited) {
                    let is_progress = left.len() < errors.len();
                    best = Some((edited, left));
                    if is_progress {
                        break;
                    }
                }
            }
            (manifest, errors) = best?;
        }
        persists(&manifest).then_some(manifest)
    }

    /// A required field that the manifest lacks may be its point, so only what the edits add is filled in.
    fn edited_for_repair(&self, manifest: &Value, way: &[Edit]) -> Value {
        let mut absent = Vec::new();
        added_fields(manifest, &self.edited(manifest, &[]), &mut Vec::new(), &mut absent);
        let removals =
            absent.into_iter().map(Edit::Remove).filter(|removal| !way.iter().any(|edit| edit.contradicts(removal)));
        self.edited(manifest, &way.iter().cloned().chain(removals).collect::<Vec<_>>())
    }

    /// Edits that may mend an error, the least destructive first.
    fn remedies(&self, manifest: &Value, error: &Diagnostic) -> impl Iterator<Item = Way> {
        let path = &error.path.0;
        let is_absent = follow(manifest, path).is_none_or(Value::is_null);
        let mut ways = Vec::from_iter(is_absent.then(|| vec![Edit::Ensure(path.clone())]));
        // A rule's error may point at a field beneath the value that has the rule.
        let broken = (0..=path.len()).rev().find_map(|length| {
            let demand = self.demands(&path[..length]).into_iter().find(|demand| demand.id == error.rule)?;
            Some((&path[..length], demand))
        });
        let typed = broken.as_ref().map(|(place, demand)| self.typed_edits(place, demand, true, manifest));
        let solved = broken.into_iter().flat_map(|(place, demand)| self.ways(place, &demand.test, true));
        let samples = self.id_at(path).into_iter().flat_map(|id| [self.sample(id, 0), self.sample(id, 1)]);
        let replaced = samples.map(|value| Edit::Put(path.clone(), value)).chain(typed.into_iter().flatten());
        ways.extend(solved.chain(replaced.map(|edit| vec![edit])));
        let removed =
            (1..=path.len()).rev().take(MOST_STEPS_UP).map(|length| vec![Edit::Remove(path[..length].to_vec())]);
        ways.into_iter().chain(removed)
    }
}

/// The paths of the fields that `filled` has and `written` lacks.
fn added_fields(written: &Value, filled: &Value, path: &mut super::Path, added: &mut Vec<super::Path>) {
    use crate::field_path::Step;
    let fields = filled.as_object().into_iter().flatten().map(|(name, inner)| (Step::Field(name.clone()), inner));
    let items = filled.as_array().into_iter().flatten().enumerate().map(|(index, inner)| (Step::Item(index), inner));
    for (step, inner) in fields.chain(items) {
        let before = step.of(written);
        path.push(step);
        match before {
            Some(before) => added_fields(before, inner, path, added),
            None => added.push(path.clone()),
        }
        path.pop();
    }
}
