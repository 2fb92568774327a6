//! Finds what a server adds to an object before it stores it, which is what an admission policy sees.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value, json};

use super::probe::{Prober, Setting};
use super::{path_of, print_file};
use crate::examples::Expect;
use crate::json::{child, children};
use crate::lab::{NEWEST, Server, Switches};
use crate::oracle::Verdict;
use crate::schema::{Place, Schema, Type};
use crate::setup::Setup;
use crate::tool::Tool;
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
        let setup = Setup::built_in(&tool, &server)?;
        let prober = Prober::new(&server.oracle, &setup)?;
        let mut objects = setup.examples()?.objects(Expect::Accept);
        let is_field = |place: &&Place| !place.is_in_status() && !place.is_item();
        for place in prober.places().values().filter_map(|places| places.iter().find(is_field)) {
            for Setting { object, site, .. } in prober.settings(place, 1)? {
                objects.extend([site.with(&object, Value::Null), object]);
            }
        }
        for object in &objects {
            let kind = prober.kinds.iter().find(|kind| kind.is_kind_of(object));
            let (Some(kind), (Verdict::Accept, stored)) = (kind, server.oracle.echo(object)?) else { continue };
            let mut comparison = Comparison { kind: kind.name, found: Vec::new() };
            comparison.compare(kind.schema, "", object, &stored);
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
    kind: &'c str,
    found: Vec<((String, String), Change)>,
}

impl Comparison<'_> {
    /// Gives what became of a value that was written, and notes the same of the fields in it.
    fn compare(&mut self, schema: Schema, path: &str, written: &Value, stored: &Value) -> Option<Change> {
        let size = |value: &Value| children(value).len();
        match schema.type_ {
            Type::Struct => self.compare_fields(schema, path, written, stored),
            Type::List | Type::Map if size(stored) < size(written) => return Some(Change::Rewritten),
            Type::List | Type::Map => {
                let changes = children(written).into_iter().filter_map(|(key, item)| {
                    let stored = stored.pointer(&child("", &key)).unwrap_or(&Value::Null);
                    self.compare(schema.item(), &format!("{path}[]"), item, stored)
                });
                return changes.max().or((size(stored) > size(written)).then_some(Change::Extended));
            }
            // Policies are not told these as they are written anyway.
            Type::Quantity | Type::Time | Type::Any => {}
            _ if written.is_null()
                || written == stored
                || written.as_f64().is_some() && written.as_f64() == stored.as_f64() => {}
            _ => return Some(Change::Rewritten),
        }
        None
    }

    fn compare_fields(&mut self, owner: Schema, path: &str, written: &Value, stored: &Value) {
        let type_name = owner.name;
        let is_metadata = type_name.ends_with(".ObjectMeta");
        for (name, schema) in owner.fields() {
            if is_metadata && !BY_PLACE.contains(&name)
                || path.is_empty() && ["apiVersion", "kind", "status"].contains(&name)
            {
                continue;
            }
            let (path, is_struct) = (format!("{path}.{name}"), schema.type_ == Type::Struct);
            let is_zero = written[name] == schema.zero() && !is_struct;
            let change = match (written[name].is_null(), stored.get(name)) {
                (true, None) => Some(Change::StaysUnset),
                (false, None) if is_zero => None,
                (false, None) => Some(Change::Rewritten),
                (true, Some(stored)) if is_struct && stored.is_object() => {
                    self.compare(schema, &path, &json!({}), stored);
                    Some(Change::Filled("{}".into()))
                }
                (is_absent, Some(stored))
                    if is_absent || is_zero && *stored != schema.zero() && schema.type_ != Type::Quantity =>
                {
                    // Such a value is made from the object, or is not the same twice.
                    let is_plain = stored == &schema.zero()
                        || matches!(schema.type_, Type::String | Type::Integer | Type::Boolean | Type::IntOrString);
                    Some(if is_plain { Change::Filled(stored.to_string()) } else { Change::Extended })
                }
                (_, stored) => self.compare(schema, &path, &written[name], stored.unwrap_or(&Value::Null)),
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
    use crate::schema::tests::TREES;

    #[test]
    fn a_constant_is_believed_only_if_every_object_gets_it() {
        let fact = |pairs: &[(Value, Value)]| {
            let mut comparison = Comparison { kind: "Tree", found: Vec::new() };
            pairs.iter().for_each(|(written, stored)| {
                drop(comparison.compare(Schema::defined_in(&TREES, "t.Branch"), ".a", written, stored))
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
