//! What a server stores beyond what was written, which is what an admission policy sees.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value, json};

use super::probe::{Prober, Setting};
use super::{path_of, print_file};
use crate::lab::{NEWEST, Server, Switches};
use crate::oracle::Verdict;
use crate::spec::{Place, Shape, Spec, Step, members};
use crate::tool::{Expect, Tool};
use crate::workspace::Mode;

const TASK: &str = "stored";
/// Of ObjectMeta, these differ by place. `overlays/stored/` has its other fields.
const BY_PLACE: [&str; 3] = ["labels", "annotations", "finalizers"];

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    mode: Mode,
}

/// What became of one field in one object.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    StaysUnset,
    /// With this JSON.
    Filled(String),
    Extended,
    Rewritten,
}

/// By the head of an overlay's entry, the field, and the kind.
type Changes = BTreeMap<(String, String), BTreeMap<String, BTreeSet<Change>>>;

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (tool, mut changes) = (Tool::find()?, Changes::new());
    for switches in [Switches::ALL, Switches { feature_gates: None, ..Switches::ALL }] {
        let server = Server::start(NEWEST, &switches)?;
        let subject = tool.on(&server)?;
        let prober = Prober::new(&server.oracle, &subject)?;
        let examples = subject
            .examples()?
            .placed
            .into_iter()
            .filter(|example| example.applies && example.expect == Expect::Accept);
        let mut objects: Vec<Value> = examples.map(|example| example.object).collect();
        let is_field =
            |place: &Place| place.steps[0] != Step::Field("status") && place.steps.last() != Some(&Step::Each);
        for (kind, place) in
            prober.places().values().filter_map(|places| places.iter().find(|(_, place)| is_field(place)))
        {
            for Setting { object, site, .. } in prober.settings(*kind, place, 1)? {
                objects.extend([site.with(&object, Value::Null), object]);
            }
        }
        for object in &objects {
            let (Some(kind), (Verdict::Accept, stored)) = (subject.spec.kind_of(object), server.oracle.echo(object)?)
            else {
                continue;
            };
            let mut comparison =
                Comparison { spec: &subject.spec, kind: &subject.spec.kinds[kind].name, found: Vec::new() };
            comparison.compare(&subject.spec.kinds[kind].shape, "", object, &stored);
            // A server with its default gates drops fields, which the overlays say already.
            if switches.feature_gates.is_some()
                || comparison.found.iter().all(|(_, change)| *change != Change::Rewritten)
            {
                for (field, change) in comparison.found {
                    changes.entry(field).or_default().entry(comparison.kind.to_owned()).or_default().insert(change);
                }
            }
        }
    }
    args.mode.update(&path_of(TASK)?, &print_file(TASK, entries(&changes)))
}

fn keywords(changes: &BTreeSet<Change>) -> Option<Value> {
    match Vec::from_iter(changes)[..] {
        [Change::StaysUnset] => None,
        [Change::Filled(value)] if value != "null" => Some(json!({"filled": value})),
        [.., Change::Rewritten] => Some(json!({"rewritten": true})),
        _ => Some(json!({"filled": true})),
    }
}

/// What most kinds do holds for all that are not known to do otherwise.
fn entries(changes: &Changes) -> BTreeMap<String, Vec<String>> {
    let mut entries: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for ((head, field), by_kind) in changes {
        let mut by_fact: BTreeMap<Option<String>, Vec<&String>> = BTreeMap::new();
        by_kind.iter().for_each(|(kind, changes)| {
            by_fact.entry(keywords(changes).map(|fact| fact.to_string())).or_default().push(kind)
        });
        let usual = by_fact.iter().max_by_key(|(_, kinds)| kinds.len()).and_then(|(fact, _)| fact.as_ref());
        let unusual: Vec<_> =
            by_fact.iter().filter(|(fact, _)| fact.as_ref() != usual).flat_map(|(_, kinds)| kinds).collect();
        for (fact, kinds) in by_fact.iter().filter_map(|(fact, kinds)| Some((fact.as_ref()?, kinds))) {
            let limit = match Some(fact) == usual {
                true if unusual.is_empty() => String::new(),
                true => format!("\nexcept: {}", json!(unusual)),
                false => format!("\nwithin: {}", json!(kinds)),
            };
            entries.entry(format!("{head}{limit}")).or_default().push(format!("  {field}: {fact}"));
        }
    }
    entries
}

struct Comparison<'c> {
    spec: &'c Spec,
    kind: &'c str,
    found: Vec<((String, String), Change)>,
}

impl Comparison<'_> {
    /// Gives what became of a value that was written, and notes the same of the fields in it.
    fn compare(&mut self, shape: &Shape, path: &str, written: &Value, stored: &Value) -> Option<Change> {
        let size = |value: &Value| value.as_array().map_or(members(value).count(), Vec::len);
        match shape {
            Shape::Struct(name) => self.compare_fields(name, path, written, stored),
            Shape::List(_) | Shape::Map(_) if size(stored) < size(written) => return Some(Change::Rewritten),
            Shape::List(item) => {
                let pairs = written.as_array().into_iter().flatten().zip(stored.as_array().into_iter().flatten());
                let changed: Vec<Change> = pairs
                    .filter_map(|(written, stored)| self.compare(item, &format!("{path}[]"), written, stored))
                    .collect();
                return changed.into_iter().max().or((size(stored) > size(written)).then_some(Change::Extended));
            }
            Shape::Map(value) => {
                let changed: Vec<Change> = members(written)
                    .filter_map(|(key, one)| self.compare(value, &format!("{path}[]"), one, &stored[key]))
                    .collect();
                return changed.into_iter().max().or((size(stored) > size(written)).then_some(Change::Extended));
            }
            // Policies are not told these as they are written anyway.
            Shape::Quantity | Shape::Time | Shape::Any => {}
            _ if written.is_null()
                || written == stored
                || written.as_f64().is_some() && written.as_f64() == stored.as_f64() => {}
            _ => return Some(Change::Rewritten),
        }
        None
    }

    fn compare_fields(&mut self, type_name: &str, path: &str, written: &Value, stored: &Value) {
        let is_metadata = type_name.ends_with(".ObjectMeta");
        for (name, shape) in self.spec.fields(type_name) {
            if is_metadata && !BY_PLACE.contains(&name)
                || path.is_empty() && ["apiVersion", "kind", "status"].contains(&name)
            {
                continue;
            }
            let (path, is_struct) = (format!("{path}.{name}"), matches!(shape, Shape::Struct(_)));
            let is_zero = written[name] == shape.zero() && !is_struct;
            let change = match (written[name].is_null(), stored.get(name)) {
                (true, None) => Some(Change::StaysUnset),
                (false, None) if is_zero => None,
                (false, None) => Some(Change::Rewritten),
                (true, Some(stored)) if is_struct && stored.is_object() => {
                    self.compare(shape, &path, &json!({}), stored);
                    Some(Change::Filled("{}".into()))
                }
                (is_absent, Some(stored))
                    if is_absent || is_zero && *stored != shape.zero() && *shape != Shape::Quantity =>
                {
                    // Such a value is made from the object, or is not the same twice.
                    let is_plain = stored == &shape.zero()
                        || matches!(shape, Shape::Text(_) | Shape::Integer | Shape::Boolean | Shape::IntOrString);
                    Some(if is_plain { Change::Filled(stored.to_string()) } else { Change::Extended })
                }
                (_, stored) => self.compare(shape, &path, &written[name], stored.unwrap_or(&Value::Null)),
            };
            let field = match is_metadata {
                true => (format!("kind: {}", self.kind), path[1..].to_owned()),
                false => (format!("type: {type_name}"), name.to_owned()),
            };
            self.found.extend(change.map(|change| (field, change)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::tests::tree_spec;

    #[test]
    fn a_constant_is_believed_only_if_every_object_gets_it() {
        let spec = tree_spec();
        let fact = |pairs: &[(Value, Value)]| {
            let mut comparison = Comparison { spec: &spec, kind: "Tree", found: Vec::new() };
            pairs.iter().for_each(|(written, stored)| {
                drop(comparison.compare(&Shape::Struct("t.Branch".into()), ".a", written, stored))
            });
            keywords(
                &comparison
                    .found
                    .into_iter()
                    .filter(|((_, field), _)| field == "age")
                    .map(|(_, change)| change)
                    .collect(),
            )
        };
        let (none, one, two) = (json!({}), json!({"age": 1}), json!({"age": 2}));
        assert_eq!(fact(&[(none.clone(), none.clone()), (two.clone(), two.clone())]), None);
        assert_eq!(fact(&[(none.clone(), one.clone())]), Some(json!({"filled": "1"})));
        assert_eq!(fact(&[(none.clone(), one.clone()), (none.clone(), none)]), Some(json!({"filled": true})));
        assert_eq!(fact(&[(two, one)]), Some(json!({"rewritten": true})));
    }
}
