//! Looks for resources of one kind on which the schema or `check` disagrees with the server.
//!
//! Each trial starts from a resource that the server accepts and changes it around one place. Where the server then
//! objects, the next changes mend what it names, so that the search gets to valid objects deep in a schema.

use anyhow::Result;
use fastrand::Rng;
use serde_json::{Value, json};

use super::install::Kind;
use super::pick;
use super::sides::Sides;
use super::tally::{Claims, Finding, Tally};
use super::values::{Hints, Values, rules_of};
use crate::differ::shrink::shrink;
use crate::oracle::{Cause, Verdict};

const STEPS_IN_A_TRIAL: usize = 4;
const TRIES_FOR_A_START: usize = 600;

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Member,
}

/// A node of the schema, with the way to it.
type Place<'a> = (Vec<Step<'a>>, &'a Value);

pub(super) struct Search<'a> {
    sides: Sides<'a>,
    kind: &'a Kind<'a>,
    claims: &'a Claims,
    samples: Vec<Value>,
    places: Vec<Place<'a>>,
    values: Values,
}

impl<'a> Search<'a> {
    pub(super) fn new(sides: Sides<'a>, kind: &'a Kind<'a>, claims: &'a Claims, samples: &[Value], rng: Rng) -> Self {
        let bare = kind.bare();
        let is_of_kind = |sample: &&Value| ["apiVersion", "kind"].iter().all(|key| sample[key] == bare[key]);
        let samples: Vec<Value> = samples.iter().filter(is_of_kind).cloned().collect();
        let mut places = Vec::new();
        gather(Vec::new(), kind.schema, &mut places);
        Self { sides, kind, claims, values: Values::new(rng, &samples), samples, places }
    }

    pub(super) fn run(mut self, effort: usize, tally: &mut Tally) -> Result<()> {
        tally.kinds += 1;
        let starts = self.starts(tally)?;
        if starts.is_empty() {
            eprintln!("no valid {} was found; give a sample of one", self.kind.file());
            tally.kinds_without_start += 1;
            return Ok(());
        }
        let (places, mut seen) = (self.places.clone(), Vec::new());
        for (steps, schema) in &places {
            // A type that a CRD repeats has its rules tried at its first place.
            for rule in rules_of(schema).filter(|rule| !seen.contains(rule)).collect::<Vec<_>>() {
                seen.push(rule);
                self.values.hints = Hints::of(rule["rule"].as_str().unwrap_or_default());
                let mut pool = starts.clone();
                for _ in 0..effort.div_ceil(STEPS_IN_A_TRIAL) {
                    self.trial(steps, &mut pool, tally)?;
                }
            }
        }
        self.values.hints = Hints::default();
        for _ in 0..(10 * effort).div_ceil(STEPS_IN_A_TRIAL) {
            let (steps, _) = pick(&mut self.values.rng, &places);
            self.trial(steps, &mut starts.clone(), tally)?;
        }
        Ok(())
    }

    /// The samples that are valid, or else one resource that was mended until it was.
    fn starts(&mut self, tally: &mut Tally) -> Result<Vec<Value>> {
        let mut starts = Vec::new();
        for sample in self.samples.clone() {
            if self.compare(&sample, tally)? == Verdict::Accept {
                starts.push(sample);
            }
        }
        let mut object = Value::Null;
        for attempt in 0..if starts.is_empty() { TRIES_FOR_A_START } else { 0 } {
            if attempt % 60 == 0 {
                object = self.values.fresh(self.kind.schema);
                if let (Some(fields), Some(spec)) = (object.as_object_mut(), self.kind.schema["properties"].get("spec"))
                {
                    fields.insert("spec".into(), self.values.fresh(spec));
                }
                self.identify(&mut object);
            }
            match self.compare(&object, tally)? {
                Verdict::Accept => return Ok(vec![object]),
                Verdict::Reject(causes) => self.mend(&mut object, &causes),
                Verdict::Unknown(_) => break,
            }
        }
        Ok(starts)
    }

    /// Restores what says which kind an object is, since neither side can judge it without.
    fn identify(&self, object: &mut Value) {
        let bare = self.kind.bare();
        if !object.is_object() {
            *object = json!({});
        }
        for key in ["apiVersion", "kind"] {
            object[key] = bare[key].clone();
        }
        if !object["metadata"].is_object() || object["metadata"]["name"].is_null() {
            object["metadata"] = bare["metadata"].clone();
        }
    }

    fn trial(&mut self, steps: &[Step], pool: &mut Vec<Value>, tally: &mut Tally) -> Result<()> {
        let mut object = pick(&mut self.values.rng, pool).clone();
        let mut causes: Vec<Cause> = Vec::new();
        for _ in 0..STEPS_IN_A_TRIAL {
            if causes.is_empty() || self.values.one_in(4) {
                let (value, schema) = reach(&mut self.values, &mut object, self.kind.schema, steps);
                self.values.change(value, schema);
                if steps.is_empty() && self.values.one_in(2) && object["metadata"].is_object() {
                    object["metadata"]["name"] = self.values.fresh(&json!({"type": "string"}));
                }
                self.identify(&mut object);
            } else {
                self.mend(&mut object, &causes);
            }
            causes = match self.compare(&object, tally)? {
                Verdict::Accept => {
                    pool.push(object.clone());
                    Vec::new()
                }
                // Such a complaint names no place to mend.
                Verdict::Reject(causes) if causes[0].field.is_empty() => break,
                Verdict::Reject(causes) => causes,
                Verdict::Unknown(_) => break,
            };
        }
        Ok(())
    }

    /// Makes a new value, or a change, at each place that the server names.
    fn mend(&mut self, object: &mut Value, causes: &[Cause]) {
        for cause in causes.iter().filter(|cause| cause.field != "<nil>" || causes.len() == 1) {
            let rule = self.broken_rule(cause).map(Hints::of);
            let (mut value, mut schema) = (&mut *object, self.kind.schema);
            for name in cause.field.split(['.', '[', ']']).filter(|name| !name.is_empty()) {
                let index = name.parse::<usize>().ok().filter(|index| value.get(index).is_some());
                (value, schema) = match (index, schema["properties"].get(name)) {
                    (Some(index), _) => (&mut value[index], &schema["items"]),
                    (None, Some(field)) if value.is_object() => (&mut value[name], field),
                    _ => break,
                };
            }
            match rule {
                Some(hints) => {
                    let outer = std::mem::replace(&mut self.values.hints, hints);
                    self.values.change(value, schema);
                    self.values.hints = outer;
                }
                None => *value = self.values.fresh(schema),
            }
        }
        self.identify(object);
    }

    /// The CEL rule that a complaint is about. The server gives its message, or else its text.
    fn broken_rule(&self, cause: &Cause) -> Option<&'a str> {
        // A list passes for a string that has a format, until a rule reads it.
        if cause.message.contains("[]interface {}") {
            return None;
        }
        let is_named = |rule: &Value| {
            let text = rule.get("message").unwrap_or(&rule["rule"]).as_str().unwrap_or_default();
            cause.message.ends_with(&format!(": {}", text.trim()))
        };
        // Two rules may share a message, so the one nearest to the place wins.
        let nearness = |steps: &[Step]| {
            let fields = steps.iter().filter_map(|step| if let Step::Field(name) = step { Some(*name) } else { None });
            fields.map(|name| if cause.field.contains(name) { 1 } else { -100 }).sum::<i32>()
        };
        let rules = self.places.iter().flat_map(|(steps, schema)| rules_of(schema).map(move |rule| (steps, rule)));
        rules.filter(|(_, rule)| is_named(rule)).max_by_key(|(steps, _)| nearness(steps))?.1["rule"].as_str()
    }

    fn compare(&self, object: &Value, tally: &mut Tally) -> Result<Verdict> {
        let verdict = self.sides.oracle.ask(object)?;
        let finding = self.finding(object, &verdict)?;
        if tally.count(&verdict, finding.as_ref()) {
            let is_same = |smaller: &Value| -> Result<bool> {
                let is_of_kind = ["apiVersion", "kind"].iter().all(|key| smaller[key] == object[key]);
                Ok(is_of_kind && self.finding(smaller, &self.sides.oracle.ask(smaller)?)? == finding)
            };
            // Shrinking takes hundreds of requests, which a known miss is not worth.
            let is_fault = finding.as_ref().is_some_and(Finding::is_fault);
            let small = if is_fault { shrink(object.clone(), is_same)? } else { object.clone() };
            let said = self.sides.objection(&small)?;
            tally.illustrate(finding, small, said);
        }
        Ok(verdict)
    }

    fn finding(&self, object: &Value, verdict: &Verdict) -> Result<Option<Finding>> {
        Ok(self.sides.fault_of_check(object, verdict)?.or_else(|| self.finding_of_schema(object, verdict)))
    }

    fn finding_of_schema(&self, object: &Value, verdict: &Verdict) -> Option<Finding> {
        let objection = self.sides.validator.validate(object).err();
        let causes = match verdict {
            Verdict::Reject(causes) => causes,
            Verdict::Unknown(_) => return None,
            Verdict::Accept => {
                return Some(Finding::FalseRejection(format!("{}#{}", self.kind.file(), objection?.schema_path())));
            }
        };
        let is_caught = objection.is_some();
        // Only an object that breaks one rule and nothing else shows whether the schema enforces that rule.
        let rules: Option<Vec<&str>> = causes.iter().map(|cause| self.broken_rule(cause)).collect();
        Some(match rules {
            Some(_) if !is_caught && has_null_member(object, self.kind.schema) => {
                Finding::Other { missed: Some("a rule on a list or a map that holds a null".into()) }
            }
            Some(rules) if rules.iter().all(|rule| *rule == rules[0]) => {
                Finding::Rule { text: rules[0].into(), claim: self.claims.about(rules[0]), is_caught }
            }
            Some(_) => return None,
            None => Finding::Other { missed: (!is_caught).then(|| causes[0].signature()) },
        })
    }
}

/// Rules let a null item or map value pass on purpose. A null field is not excused.
fn has_null_member(value: &Value, schema: &Value) -> bool {
    let in_member =
        |member: &Value, schema: &Value| schema.is_object() && (member.is_null() || has_null_member(member, schema));
    match value {
        Value::Array(items) => items.iter().any(|item| in_member(item, &schema["items"])),
        Value::Object(fields) => fields.iter().any(|(name, field)| match schema["properties"].get(name) {
            Some(declared) => has_null_member(field, declared),
            None => in_member(field, &schema["additionalProperties"]),
        }),
        _ => false,
    }
}

fn gather<'a>(steps: Vec<Step<'a>>, schema: &'a Value, places: &mut Vec<Place<'a>>) {
    let fields = schema["properties"].as_object().into_iter().flatten().map(|(name, field)| (Step::Field(name), field));
    let members = ["items", "additionalProperties"].iter().map(|keyword| (Step::Member, &schema[keyword]));
    places.push((steps.clone(), schema));
    for (step, child) in fields.chain(members).filter(|(_, child)| child.is_object()) {
        gather([&steps[..], &[step]].concat(), child, places);
    }
}

/// The value at a place. What is missing on the way is made.
fn reach<'v, 's>(
    values: &mut Values,
    value: &'v mut Value,
    schema: &'s Value,
    steps: &[Step],
) -> (&'v mut Value, &'s Value) {
    let Some((step, rest)) = steps.split_first() else { return (value, schema) };
    let is_list = schema["type"] == "array";
    if !(if is_list { value.is_array() } else { value.is_object() }) {
        *value = if is_list { json!([]) } else { json!({}) };
    }
    let (child, child_schema) = match (step, &mut *value) {
        (Step::Field(name), _) => (&mut value[name], &schema["properties"][name]),
        (Step::Member, Value::Array(items)) => {
            items.resize(items.len().max(1), Value::Null);
            let index = values.rng.usize(..items.len());
            (&mut value[index], &schema["items"])
        }
        (Step::Member, _) => (&mut value["a"], &schema["additionalProperties"]),
    };
    if child.is_null() {
        *child = values.fresh(child_schema);
    }
    reach(values, child, child_schema, rest)
}
