//! The variables that an admission policy reads: `object`, `request`, `namespaceObject`, `params` and the rest.

use serde_json::Value as Json;

use crate::cel::value::{List, Map, MapKind, Value};
use crate::cel::{Dialect, Host};
use crate::model::{Kind, Scope};
use crate::overlay::policy::mutation::Mutation;
use crate::overlay::policy::{NAME_LABEL, Operation, Params, Policies, request_fields};
use crate::overlay::scope::target::Step;

/// Marks the maps of parameters whose CRD is not known.
const MAY_HAVE_DEFAULTS: usize = 0;

pub(super) struct PolicyHost {
    ignores_errors: bool,
}

/// One for each `failurePolicy`.
impl PolicyHost {
    pub(super) const FAILING: &Self = &Self { ignores_errors: false };
    pub(super) const IGNORING: &Self = &Self { ignores_errors: true };
}

impl Host for PolicyHost {
    fn dialect(&self) -> Dialect {
        Dialect::Policy
    }

    fn errors_admit(&self) -> bool {
        self.ignores_errors
    }

    /// A policy that reads a field without asking for it first most likely counts on a default.
    fn zero(&self, node: usize, _field: &str) -> Option<Value<'_>> {
        (node == MAY_HAVE_DEFAULTS).then_some(Value::Unknown)
    }
}

/// Those that are the same for every policy.
pub(super) fn of_request<'v>(
    policies: &'v Policies,
    kind: &Kind,
    operation: Operation,
    [object, old_object]: [&Value<'v>; 2],
) -> Vec<(&'v str, Value<'v>)> {
    let metadata = object.at("metadata");
    let namespace = Some(metadata.at("namespace").clone()).filter(|name| matches!(name, Value::Text(_)));
    let mut request = entries_of(&request_fields(kind, operation), None);
    request.push(("name".into(), metadata.at("name").clone()));
    request.extend(namespace.clone().map(|name| ("namespace".into(), name)));
    let namespace_object = match namespace {
        _ if kind.scope == Some(Scope::Cluster) => Value::Null,
        Some(name) => of_namespace(policies, name),
        None => Value::Unknown,
    };
    vec![
        ("object", object.clone()),
        ("oldObject", old_object.clone()),
        ("request", open(request)),
        ("namespaceObject", namespace_object),
    ]
}

/// Without the Namespace, only the label with its name is known.
fn of_namespace<'v>(policies: &Policies, name: Value<'v>) -> Value<'v> {
    let known = name.text().ok().and_then(|name| policies.namespaces.get(name)?.as_ref());
    let written = |field: &str| known.map(|known| entries_of(&known["metadata"][field], None)).unwrap_or_default();
    let mut labels = written("labels");
    labels.retain(|(key, _)| key.text() != Ok(NAME_LABEL));
    labels.push((NAME_LABEL.into(), name.clone()));
    let labels = Map { is_open: known.is_none(), ..Map::new(labels) };
    let annotations = Map { is_open: known.is_none(), ..Map::new(written("annotations")) };

    let mut metadata = vec![("name".into(), name), ("labels".into(), labels.into())];
    // Whether there are any annotations at all depends on the tool that made the Namespace.
    metadata.extend((!annotations.entries.is_empty()).then(|| ("annotations".into(), annotations.into())));
    open(vec![("metadata".into(), open(metadata))])
}

pub(super) fn of_params<'v>(params: &Params) -> Value<'v> {
    if params.object.is_null() {
        Value::Null
    } else {
        of_json(&params.object, (!params.is_stored).then_some(MAY_HAVE_DEFAULTS))
    }
}

fn open<'v>(entries: Vec<(Value<'v>, Value<'v>)>) -> Value<'v> {
    Map { is_open: true, ..Map::new(entries) }.into()
}

fn entries_of<'v>(json: &Json, node: Option<usize>) -> Vec<(Value<'v>, Value<'v>)> {
    json.as_object().into_iter().flatten().map(|(key, json)| (key.clone().into(), of_json(json, node))).collect()
}

/// A null stands for what is unknown.
fn of_json<'v>(json: &Json, node: Option<usize>) -> Value<'v> {
    match json {
        Json::Null => Value::Unknown,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => number.as_i64().map_or(Value::Double(number.as_f64().unwrap_or_default()), Value::Int),
        Json::String(text) => text.clone().into(),
        Json::Array(items) => items.iter().map(|item| of_json(item, node)).collect(),
        Json::Object(_) => Map { node, kind: MapKind::Map, ..Map::new(entries_of(json, node)) }.into(),
    }
}

/// The object, with all that the mutation may set unknown.
pub(super) fn with_mutation<'v>(object: Value<'v>, mutation: &'v Mutation) -> Value<'v> {
    mutation.paths.iter().fold(object, |object, path| made_unknown(&object, path, mutation.only_fills))
}

fn made_unknown<'v>(value: &Value<'v>, path: &'v [Step], only_if_unset: bool) -> Value<'v> {
    match (value, path) {
        (Value::List(list), [Step::Element, rest @ ..]) => {
            let items = list.items.iter().map(|item| made_unknown(item, rest, only_if_unset)).collect();
            List { items, ..List::clone(list) }.into()
        }
        (Value::Map(map), [Step::Field(name), rest @ ..]) => {
            let field = match map.get(&name.as_str().into()) {
                Some(field) => made_unknown(field, rest, only_if_unset),
                // A list that is not there has no items to change.
                None if rest.contains(&Step::Element) => return value.clone(),
                None => Value::Unknown,
            };
            let entries = map.without(name).entries.into_iter().chain([(name.as_str().into(), field)]).collect();
            Map { entries: Map::new(entries).entries, ..Map::clone(map) }.into()
        }
        (_, []) if only_if_unset => value.clone(),
        _ => Value::Unknown,
    }
}
