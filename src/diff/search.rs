//! Looks, at one place of a change, for a manifest that one side accepts and the other refuses because of that change.

use std::cell::Cell;
use std::collections::{HashSet, VecDeque};

use serde_json::{Value, json};

use super::change::{Aspect, Difference};
use super::example::{Example, Verdict};
use super::side::Judge;
use crate::cel::Expression;
use crate::example::{Demand, Edit, Generator, MOST_REPAIRS, Path};
use crate::field_path::{Step, follow};
use crate::inventory::Restriction;
use crate::model::constraint::Constraint;
use crate::model::history;
use crate::validate::{Diagnostic, Earlier, Method, Request, Standing};

/// Of one source of attempts.
const MOST_ATTEMPTS: usize = 80;
/// Beneath a field that is newly validated.
const MOST_PLACES_BENEATH: usize = 30;
/// Of an object, among which an earlier and a later one are looked for.
const MOST_STATES: usize = 14;
const VALUES_OF_A_FIELD: usize = 4;
const UNKNOWN_FIELD: &str = "unknownField";

type Blame<'b> = &'b dyn Fn(&Diagnostic) -> bool;

/// An example that it finds has the verdict of `lenient` as the old one.
pub(super) struct Search<'s, 'g> {
    pub lenient: &'s Judge<'g>,
    pub strict: &'s Judge<'g>,
    pub difference: &'s Difference,
    /// The difference's `old` or `new`, whichever is the strict side's.
    pub stated: &'s Value,
    pub path: Path,
    /// Whether some manifest has broken what the strict side demands, whatever the other made of it.
    pub has_broken_it: Cell<bool>,
}

impl<'g> Search<'_, 'g> {
    pub(super) fn example(&self) -> Option<Example> {
        let is_here = |found: &Diagnostic| is_same_place(&found.path.0, &self.path);
        match self.difference.aspect {
            Aspect::Treatment => self.of_anything_beneath(),
            Aspect::UnknownFields => self.of_unknown_field(),
            Aspect::Type => self.among(self.probes(), &|found| is_here(found) && found.rule.starts_with("decode/")),
            Aspect::Field => self.among(self.probes(), &is_here),
            Aspect::Rule | Aspect::Warning => self.of_demands().or_else(|| self.of_update()),
            // A null and a decoder's syntax are no demands.
            _ if self.demands().1.is_empty() => self.among(self.probes(), &is_here),
            _ => self.of_demands(),
        }
    }

    /// What the strict side demands that the difference is about, and where. A rule is listed at the field it points at.
    fn demands(&self) -> (&[Step], Vec<Demand<'g>>) {
        let difference = self.difference;
        let is_stated =
            |constraint: &Constraint| Value::from_iter([Restriction::of(constraint).to_keyword()]) == *self.stated;
        let is_meant = |demand: &Demand| match difference.aspect {
            Aspect::Rule | Aspect::Warning => demand.rule.is_some_and(|text| self.stated == text),
            Aspect::Required => demand.is_requirement,
            Aspect::Enum => demand.constraints.iter().any(|constraint| matches!(constraint, Constraint::Enum(_))),
            _ => {
                demand.constraints.iter().any(is_stated)
                    || demand.rule.is_none()
                        && demand.constraints.is_empty()
                        && difference.rule.as_ref() == Some(&demand.id)
            }
        };
        let at = |length: usize| {
            let demands: Vec<Demand> =
                self.strict.generator.demands(&self.path[..length]).into_iter().filter(is_meant).collect();
            (!demands.is_empty()).then(|| (&self.path[..length], demands))
        };
        let may_be_above = matches!(difference.aspect, Aspect::Rule | Aspect::Warning);
        let above = || at(self.path.len().checked_sub(1).filter(|_| may_be_above)?);
        at(self.path.len()).or_else(above).unwrap_or_default()
    }

    /// Whether it is certain that there is no example here.
    pub(super) fn is_ruled_out(&self) -> bool {
        if self.difference.aspect == Aspect::Treatment {
            return self.lenient.is_known() && self.lenient.generator.forbids(&self.path);
        }
        let (path, demands) = self.demands();
        let is_safe = |demand: &Demand| self.lenient.generator.rules_out_breaking(path, demand);
        self.lenient.is_known() && !demands.is_empty() && demands.iter().all(is_safe)
    }

    fn of_demands(&self) -> Option<Example> {
        let (path, demands) = self.demands();
        let is_blamed = |found: &Diagnostic| demands.iter().any(|demand| demand.is_broken_in(found));
        // The lenient side's values pass its own checks, and only the strict side's reach what the other lacks.
        let generators = [&self.lenient.generator, &self.strict.generator];
        let of = |generator: &Generator, demand| self.among(generator.attempts(path, demand, false), &is_blamed);
        let attempted = generators.iter().find_map(|generator| demands.iter().find_map(|demand| of(generator, demand)));
        attempted.or_else(|| self.among(self.lenient_examples(path), &is_blamed))
    }

    /// What the lenient side's own rules give as valid, which is often just what they have come to allow.
    fn lenient_examples(&self, path: &[Step]) -> Vec<Value> {
        let generator = &self.lenient.generator;
        let demands = generator
            .demands(path)
            .into_iter()
            .filter(|demand| demand.route.is_some_and(|route| !route.reach.range.is_unlimited()));
        demands
            .flat_map(|demand| generator.attempts(path, &demand, true).take(MOST_REPAIRS).collect::<Vec<_>>())
            .collect()
    }

    /// The field as the lenient side would have it, left out, null, and with a value of each type.
    fn probes(&self) -> impl Iterator<Item = Value> {
        let (generator, path) = (&self.lenient.generator, &self.path);
        let values = [json!("example"), json!(1), json!(1.5), json!(true), json!({}), json!([]), Value::Null];
        let edits = [Edit::Ensure(path.clone()), Edit::Remove(path.clone())]
            .into_iter()
            .chain(values.map(|value| Edit::Put(path.clone(), value)));
        let known = (0..=path.len()).rfind(|length| generator.node_at(&path[..*length]).is_some()).unwrap_or_default();
        let start = generator.edited(&generator.approaching(&path[..known]), &[Edit::Ensure(path[..known].to_vec())]);
        edits.map(move |edit| generator.edited(&start, &[edit]))
    }

    fn of_unknown_field(&self) -> Option<Example> {
        let generator = &self.lenient.generator;
        let (start, path) =
            (generator.approaching(&self.path), [&self.path[..], &[Step::Field(UNKNOWN_FIELD.into())]].concat());
        let edits =
            [Edit::Ensure(path.clone()), Edit::Put(path.clone(), "example".into()), Edit::Put(path.clone(), 1.into())];
        self.among(edits.map(|edit| generator.edited(&start, &[edit])), &|found| is_same_place(&found.path.0, &path))
    }

    /// For a field that only one side validates: the first of its demands, at any depth, that can be broken.
    fn of_anything_beneath(&self) -> Option<Example> {
        let generator = &self.strict.generator;
        let mut pending = VecDeque::from([self.path.clone()]);
        let mut places = 0..MOST_PLACES_BENEATH;
        while let Some(path) = pending.pop_front().filter(|_| places.next().is_some()) {
            let of = |demand: &Demand| {
                self.among(generator.attempts(&path, demand, false), &|found| {
                    found.is_error() && demand.is_broken_in(found)
                })
            };
            let mut refusing = generator.demands(&path).into_iter().filter(|demand| !demand.is_warning());
            if let Some(example) = refusing.find_map(|demand| of(&demand)) {
                return Some(example);
            }
            pending.extend(generator.children(&path));
        }
        let is_here = |found: &Diagnostic| found.is_error() && is_same_place(&found.path.0, &self.path);
        self.among(self.probes(), &is_here)
    }

    /// The first attempt that the strict side blames as wanted, and that can be repaired for the lenient side.
    fn among(&self, attempts: impl IntoIterator<Item = Value>, is_blamed: Blame) -> Option<Example> {
        let (lenient, strict) = (&self.lenient.generator, &self.strict.generator);
        let is_warning = self.difference.aspect == Aspect::Warning;
        let is_blamed = |found: &Diagnostic| found.is_error() != is_warning && is_blamed(found);
        let blamed = |manifest: &Value| strict.schema.validate(manifest).into_iter().find(is_blamed);
        let is_still_blamed = |manifest: &Value| blamed(manifest).is_some();
        let passes = |manifest: &Value| match is_warning {
            true => !lenient.schema.validate(manifest).iter().any(|found| found.is_error() || is_blamed(found)),
            false => self.lenient.surely_accepts(manifest),
        };
        let differs = |manifest: &Value| passes(manifest) && is_still_blamed(manifest);
        let mut seen = HashSet::new();
        let attempts = attempts.into_iter().take(MOST_ATTEMPTS).filter(|manifest| seen.insert(manifest.to_string()));
        let mut to_repair = Vec::new();
        let as_it_is =
            attempts.filter(is_still_blamed).inspect(|manifest| to_repair.push(manifest.clone())).find(passes);
        self.has_broken_it.set(self.has_broken_it.get() || !to_repair.is_empty());
        let repaired = |manifest: Value| lenient.repair(manifest, &|_| false, &is_still_blamed).filter(passes);
        let found = as_it_is.or_else(|| to_repair.into_iter().take(MOST_REPAIRS).find_map(repaired))?;

        // It is plainer if the change is the only reason, which it cannot always be.
        let found = strict.repair(found.clone(), &is_blamed, &differs).or((!is_warning).then_some(found))?;
        let most = strict.errors(&found).iter().filter(|found| !is_blamed(found)).count();
        // The example of a warning must not come to draw another one.
        let warnings = |manifest: &Value| if is_warning { lenient.schema.validate(manifest).len() } else { 0 };
        let most_warnings = warnings(&found);
        let manifest = lenient.shrink(found, |smaller| {
            let (blamed, others): (Vec<_>, Vec<_>) = strict.schema.validate(smaller).into_iter().partition(is_blamed);
            !blamed.is_empty()
                && others.iter().filter(|found| found.is_error()).count() <= most
                && passes(smaller)
                && warnings(smaller) <= most_warnings
        });
        let verdict = Verdict::of(&blamed(&manifest)?);
        Some(Example::new(manifest, Verdict::Accepted, verdict))
    }

    /// For a transition rule: two states that both sides would create, of which only one lets the first become the second.
    fn of_update(&self) -> Option<Example> {
        let ((path, demands), rule) = (self.demands(), Expression::new(self.stated.as_str()?));
        if !rule.reads_old_self() {
            return None;
        }
        let generator = &self.lenient.generator;
        let is_state = |manifest: &Value| self.strict.surely_accepts(manifest) && self.lenient.surely_accepts(manifest);
        // The sides may differ in more than this rule, so each has its say.
        let state = |manifest: Value, kept: &[Step]| {
            let value = follow(&manifest, kept).cloned();
            let persists = |repaired: &Value| follow(repaired, kept) == value.as_ref();
            let manifest = generator.repair(manifest, &|_| false, &persists)?;
            self.strict.generator.repair(manifest, &|_| false, &persists).filter(is_state)
        };
        let start = state(generator.reaching(path)?, &[Step::Field("kind".into())])?;
        let edits = generator.variations(path, rule.tree_or_unknown(), VALUES_OF_A_FIELD);
        let varied =
            edits.iter().filter_map(|edit| state(generator.edited(&start, std::slice::from_ref(edit)), edit.path()));
        let states: Vec<Value> = [start.clone()].into_iter().chain(varied).take(MOST_STATES).collect();
        let blamed = |earlier: &Value, later: &Value| {
            let errors = errors_of_update(self.strict, earlier, later);
            let found = errors.into_iter().find(|found| demands.iter().any(|demand| demand.is_broken_in(found)))?;
            errors_of_update(self.lenient, earlier, later).is_empty().then_some(found)
        };
        let pairs = states.iter().flat_map(|earlier| states.iter().map(move |later| (earlier, later)));
        let (earlier, later) = pairs
            .filter(|(earlier, later)| earlier["metadata"] == later["metadata"])
            .find(|(earlier, later)| blamed(earlier, later).is_some())?;
        let later = generator.shrink(later.clone(), |smaller| is_state(smaller) && blamed(earlier, smaller).is_some());
        let earlier =
            generator.shrink(earlier.clone(), |smaller| is_state(smaller) && blamed(smaller, &later).is_some());
        let verdict = Verdict::of(&blamed(&earlier, &later)?);
        Some(Example { earlier: Some(earlier), ..Example::new(later, Verdict::Accepted, verdict) })
    }
}

fn errors_of_update(judge: &Judge, earlier: &Value, later: &Value) -> Vec<Diagnostic> {
    let earlier = Some(Earlier { object: earlier, standing: Standing::Stored });
    let request = Request { method: Some(Method::Server), earlier, ..Request::default() };
    let found = judge.generator.schema.validate_request(later, request, history::newest_release());
    found.into_iter().filter(Diagnostic::is_error).collect()
}

/// One side may have a field where the other has a map's key.
fn is_same_place(path: &[Step], other: &[Step]) -> bool {
    path.len() == other.len() && path.iter().zip(other).all(|(step, other)| step.name() == other.name())
}
