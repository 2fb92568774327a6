//! Finds the values that a chart never reads, which are mostly misspelt or have been renamed by an upgrade.
//!
//! A chart need not declare every value that it reads. So a value is only suspect for not being declared, and is then
//! taken away to see whether the output changes.

use serde_json::Value;

use super::stand_ins::in_common;
use super::values::site_of;
use super::{Manifest, Release, Renderer};
use crate::field_path::{FieldPath, Step};
use crate::render::outcome::Problem;
use crate::render::trace::Query;
use crate::suggest::hint;
use crate::unknown;

/// Each may cost a run of helm.
const MOST_SUSPECTS: usize = 16;

struct Suspect {
    path: Vec<Step>,
    /// The end of the message, with the nearest name that is declared beside it.
    hint: String,
}

pub(super) fn warnings(renderer: &Renderer, release: &Release, values: &Value, output: &[Manifest]) -> Vec<Problem> {
    if release.values.layers.is_empty() {
        return Vec::new();
    }
    let mut suspects = Vec::new();
    find_undeclared(values, &release.chart.declared_values(""), &mut Vec::new(), &mut suspects);
    suspects.sort_by_key(|suspect| suspect.hint.is_empty());
    suspects.truncate(MOST_SUSPECTS);

    // Passwords and certificates are made anew by each run.
    let mut stable: Option<Vec<Manifest>> = None;
    let mut changes_nothing = |suspects: &[Suspect]| {
        let mut fewer = values.clone();
        suspects.iter().for_each(|suspect| remove(&mut fewer, &suspect.path));
        renderer.render(&fewer).is_ok_and(|without| {
            let again = || renderer.render(values).ok().and_then(|again| in_common(output, &again)).unwrap_or_default();
            is_same_output(output, &without) || is_same_output(stable.get_or_insert_with(again), &without)
        })
    };
    if !suspects.is_empty() && !changes_nothing(&suspects) {
        let is_alone = suspects.len() == 1;
        suspects.retain(|suspect| !is_alone && changes_nothing(std::slice::from_ref(suspect)));
    }
    let warning = |Suspect { path, hint }: Suspect| {
        let (site, _) = site_of(&release.values.layers, &path)?;
        let place = site.place_of(Query { is_about_key: true, ..Query::default() });
        let name = if place.may_be_secret() { "…".to_owned() } else { FieldPath(path).to_string() };
        Some(Problem::warning("render/unused-value", place, format!("the chart does not use the value `{name}`{hint}")))
    };
    suspects.into_iter().filter_map(warning).collect()
}

fn find_undeclared(given: &Value, declared: &Value, path: &mut Vec<Step>, found: &mut Vec<Suspect>) {
    // An empty map is there to be filled.
    let Some((given, known)) = given.as_object().zip(declared.as_object().filter(|known| !known.is_empty())) else {
        return;
    };
    for (key, part) in given.iter().filter(|(key, part)| !part.is_null() && !["global", "tags"].contains(&key.as_str()))
    {
        path.push(Step::Field(key.clone()));
        match known.get(key) {
            Some(inner) => find_undeclared(part, inner, path, found),
            // Chart.yaml reads this of a dependency.
            None if key == "enabled" && path.len() == 2 => {}
            None => found.push(Suspect { path: path.clone(), hint: hint(key, known.keys().map(String::as_str)) }),
        }
        path.pop();
    }
}

fn remove(values: &mut Value, path: &[Step]) {
    let mut names: Vec<&str> = path.iter().filter_map(Step::name).collect();
    let last = names.pop().unwrap_or_default();
    if let Some(Value::Object(entries)) = names.into_iter().try_fold(values, |values, name| values.get_mut(name)) {
        entries.shift_remove(last);
    }
}

fn is_same_output(known: &[Manifest], other: &[Manifest]) -> bool {
    known.len() == other.len() && known.iter().zip(other).all(|(known, other)| may_be(&known.value, &other.value))
}

fn may_be(known: &Value, other: &Value) -> bool {
    match (known, other) {
        (Value::Array(own), Value::Array(more)) => {
            own.len() == more.len() && own.iter().zip(more).all(|(a, b)| may_be(a, b))
        }
        (Value::Object(own), Value::Object(more)) => {
            own.len() == more.len() && own.iter().all(|(key, a)| more.get(key).is_some_and(|b| may_be(a, b)))
        }
        _ => known == other || known.as_str().is_some_and(unknown::is_in),
    }
}
