//! Mends a manifest, one of the validator's errors at a time.

use std::collections::HashSet;

use serde_json::Value;

use super::Generator;
use super::edit::{Edit, Path};
use super::solve::Way;
use crate::field_path::{Step, follow};
use crate::validate::Diagnostic;

/// Each try validates the whole manifest, so a large one gets fewer.
const BYTES_TRIED: usize = 400_000;
const MOST_TRIES: usize = 120;
/// With more, the tries would run out anyway.
const MOST_ERRORS: usize = 30;
/// For each field that a broken rule reads.
const MOST_VALUES: usize = 10;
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
        if errors.len() > MOST_ERRORS {
            return None;
        }
        let mut tries = 0..(BYTES_TRIED / text.len()).min(MOST_TRIES);
        let mut seen = HashSet::from([text]);
        while let Some(error) = errors.first() {
            // An edit that trades the error for others is made only if none does better.
            let mut best: Option<(Value, Vec<Diagnostic>)> = None;
            // A required field that the manifest lacks may be its point, so only what the edits add is filled in.
            let mut lacking = Vec::new();
            added_fields(&manifest, &self.edited(&manifest, &[]), &mut Path::new(), &mut lacking);
            for mut way in self.remedies(&manifest, error) {
                let removals = lacking.iter().cloned().map(Edit::Remove);
                let removals: Way =
                    removals.filter(|removal| !way.iter().any(|edit| edit.contradicts(removal))).collect();
                way.extend(removals);
                let edited = self.edited(&manifest, &way);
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

    /// Edits that may mend an error, the least destructive first.
    fn remedies<'s>(&'s self, manifest: &'s Value, error: &'s Diagnostic) -> impl Iterator<Item = Way> + 's {
        let path = &error.path.0;
        let is_absent = follow(manifest, path).is_none_or(Value::is_null);
        let added = is_absent.then(|| vec![Edit::Ensure(path.clone())]);
        let changed = std::iter::once_with(move || self.changes_for(manifest, error)).flatten();
        let removed =
            (1..=path.len()).rev().take(MOST_STEPS_UP).map(|length| vec![Edit::Remove(path[..length].to_vec())]);
        added.into_iter().chain(changed).chain(removed)
    }

    fn changes_for<'s>(&'s self, manifest: &'s Value, error: &'s Diagnostic) -> Box<dyn Iterator<Item = Way> + 's> {
        let path = &error.path.0;
        let samples = self.id_at(path).into_iter().flat_map(|id| [self.sample(id, 0), self.sample(id, 1)]);
        let replaced = samples.map(|value| vec![Edit::Put(path.clone(), value)]);
        // A rule's error may point at a field beneath the value that has the rule.
        let broken = (0..=path.len()).rev().filter(|_| !error.rule.starts_with("decode/")).find_map(|length| {
            let demand = self.demands(&path[..length]).into_iter().find(|demand| demand.id == error.rule)?;
            Some((&path[..length], demand))
        });
        let Some((place, demand)) = broken else { return Box::new(replaced) };
        let (solved, typed) = (self.ways(place, &demand.test, true), self.typed_edits(place, &demand, true, manifest));
        // The solver sets all that a comparison reads, where one of those may have to stay.
        let varied = std::iter::once_with(move || self.variations(place, &demand.test, MOST_VALUES)).flatten();
        Box::new(solved.into_iter().chain(replaced).chain(typed.into_iter().chain(varied).map(|edit| vec![edit])))
    }
}

/// The paths of the fields that `filled` has and `written` lacks.
fn added_fields(written: &Value, filled: &Value, path: &mut Path, added: &mut Vec<Path>) {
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
