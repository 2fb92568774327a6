//! An object as the server would store it, which is what an admission policy sees.
//!
//! That is plain JSON. It has the defaults and what admission plugins add, and it lacks the fields that Go leaves out
//! when they are zero. The overlays' `filled` and `rewritten` say how each field fares. What only the server knows is
//! unknown here, and a list or a map that may get more entries is open.

use std::collections::HashMap;

use serde_json::{Map as Fields, Value as Json};

use super::decode::{Decoded, Decoder};
use super::host::RuleHost;
use super::{KindSchema, defaulting};
use crate::cel::value::{List, Map, MapKind, Value};
use crate::cel::{Dialect, Host, Origin};
use crate::field_path::Step;
use crate::go::quantity::Quantity;
use crate::go::{bytes, regex};
use crate::graph::defaults::{Null, Unset};
use crate::graph::expansion::Expansion;
use crate::graph::expansion::Purpose;
use crate::graph::node::{Need, Node, NodeId};
use crate::graph::proof::Proof;
use crate::model::release::Minor;
use crate::model::schema::Encoding;
use crate::model::{Kind, Model};
use crate::overlay::file::syntax::Filled;
use crate::overlay::policy::{Account, Operation, Params};
use crate::overlay::{Layer, Overlays};

pub(super) struct Storer<'v> {
    host: &'v RuleHost<'v>,
    /// The whole object, as the overlays' rules see it.
    decoded: &'v Value<'v>,
    account: Account,
    /// A policy sees how Go writes each value. To compare two states, only its meaning counts.
    is_for_policy: bool,
}

impl<'v> RuleHost<'v> {
    /// For the expressions in `filled`.
    pub(super) fn of_fillings(schema: KindSchema<'v>) -> Self {
        Self { schema, layer: Layer::BuiltIn, dialect: Dialect::BuiltInOverlay }
    }
}

impl<'v> Storer<'v> {
    /// For comparing two states. Most clusters give a Pod a service account, and its token would be the same in both.
    pub(super) fn for_update(host: &'v RuleHost<'v>, object: &'v Decoded<'v>) -> Self {
        Self { is_for_policy: false, ..Self::new(host, &object.value, Account::Name) }
    }

    pub(super) fn new(host: &'v RuleHost<'v>, decoded: &'v Value<'v>, account: Account) -> Self {
        Self { host, decoded, account, is_for_policy: true }
    }

    pub(super) fn object(&self, json: &'v Json) -> Value<'v> {
        let root = self.host.schema.root;
        match self.value(root, json, self.decoded, &Origin::default()) {
            Value::Map(secret) if self.host.schema.node(root).kind.is_some_and(|kind| kind.name.is_secret()) => {
                let mut secret = secret.without("stringData").without("data");
                secret.entries.extend(secret_data(json).map(|data| ("data".into(), data)));
                Map { kind: secret.kind, origin: secret.origin, ..Map::new(secret.entries) }.into()
            }
            other => other,
        }
    }

    /// `decoded` is the same value as the overlays' rules see it.
    pub(super) fn value(&self, id: NodeId, json: &'v Json, decoded: &Value<'v>, origin: &Origin<'v>) -> Value<'v> {
        let id = self.host.schema.graph.checked(id);
        let node = self.host.schema.node(id);
        match (json, node.element) {
            (Json::Array(_), _) if node.holds_bytes() => decoded.clone(),
            (Json::Array(items), Some(element)) => {
                let decoded =
                    |index: usize| decoded.items().ok().and_then(|items| items.get(index)).unwrap_or(&Value::Unknown);
                let item = |(index, json)| {
                    self.element(element, json, decoded(index), &origin.then(Step::<&str>::Item(index)))
                };
                List { origin: Some(origin.clone()), ..List::new(items.iter().enumerate().map(item).collect()) }.into()
            }
            (Json::Object(written), _) => self.map(id, written, decoded, origin),
            _ if !self.is_for_policy && node.schema.encoding == Some(Encoding::Quantity) => Value::of(json),
            _ => scalar(node, json, origin),
        }
    }

    fn element(&self, id: NodeId, json: &'v Json, decoded: &Value<'v>, origin: &Origin<'v>) -> Value<'v> {
        let defaults = self.host.schema.node(id).defaults;
        match defaults.null {
            Null::Zero if json.is_null() => self.value(id, defaults.zero, decoded, origin),
            Null::Unknown if json.is_null() => Value::Unknown,
            _ => self.value(id, json, decoded, origin),
        }
    }

    fn map(
        &self,
        id: NodeId,
        written: &'v Fields<String, Json>,
        decoded: &Value<'v>,
        origin: &Origin<'v>,
    ) -> Value<'v> {
        let (node, mut entries) = (self.host.schema.node(id), Vec::new());
        for (name, _) in &node.fields {
            entries.extend(self.field(id, name, Some(written), decoded, origin).map(|value| ((*name).into(), value)));
        }
        for (key, json) in written.iter().filter(|(key, _)| node.field(key).is_none()) {
            let origin = origin.then(Step::Key(key.as_str()));
            let value = match node.element {
                Some(element) => self.element(element, json, decoded.at(key), &origin),
                None => Value::located(json, Some(origin)),
            };
            entries.push((key.as_str().into(), value));
        }
        let kind = if node.is_struct() { MapKind::Object } else { MapKind::Map };
        let is_open = written.keys().any(|key| crate::unknown::is_in(key));
        Map { kind, is_open, origin: Some(origin.clone()), ..Map::new(entries) }.into()
    }

    /// One field of a struct, without the work for the others. None if the stored object lacks it.
    pub(super) fn field_of(
        &self,
        owner: NodeId,
        name: &'v str,
        json: &'v Json,
        decoded: &Value<'v>,
    ) -> Option<Value<'v>> {
        match self.host.schema.node(owner).kind {
            Some(kind) if kind.name.is_secret() && name == "data" => secret_data(json),
            _ => self.field(owner, name, json.as_object(), decoded, &Origin::default()),
        }
    }

    /// `written` is what the manifest has of the field's parent.
    fn field(
        &self,
        owner: NodeId,
        name: &'v str,
        written: Option<&'v Fields<String, Json>>,
        parent: &Value<'v>,
        origin: &Origin<'v>,
    ) -> Option<Value<'v>> {
        let id = self.host.schema.node(owner).field(name)?;
        let node = self.host.schema.node(id);
        if node.is_uncertain || node.is_rewritten {
            return Some(Value::Unknown);
        }
        if node.is_dropped {
            // An update keeps the status, whatever it is.
            return matches!(parent.at(name), Value::Unknown).then_some(Value::Unknown);
        }
        let stored = |json: &'v Json| {
            let decoded = match parent.at(name) {
                Value::Absent => self.host.zero(owner, name).unwrap_or(Value::Unknown),
                found => found.clone(),
            };
            self.value(id, json, &decoded, &origin.then(Step::Field(name)))
        };
        let is_kept = |json: &&Json| match json {
            Json::Null => node.defaults.null == Null::Kept,
            _ => !node.defaults.means_unset(json) || node.need == Need::Present,
        };
        let is_collection = node.element.is_some() && !node.is_struct();
        match written.and_then(|fields| fields.get(name)).filter(is_kept) {
            Some(json) if is_collection => Some(extended(stored(json), self.filling(node, parent, written))),
            Some(json) => Some(stored(json)),
            None if node.need != Need::Optional || node.defaults.unset == Unset::Unknown => Some(Value::Unknown),
            None if node.is_value_struct() && matches!(node.filled, None | Some(Filled::Never)) => {
                Some(stored(node.defaults.zero))
            }
            None => match self.filling(node, parent, written)? {
                Value::Map(empty) if node.is_struct() && empty.entries.is_empty() => Some(stored(node.defaults.zero)),
                filling => Some(filling),
            },
        }
    }

    /// What the server puts into the field if it is unset, or adds to it if it is a list or a map.
    pub(super) fn filling(
        &self,
        node: &'v Node<'v>,
        parent: &Value<'v>,
        written: Option<&Fields<String, Json>>,
    ) -> Option<Value<'v>> {
        let expression = match node.filled {
            Some(Filled::With(expression)) => expression,
            Some(Filled::Somehow) => return Some(Value::Unknown),
            // A Go field's default is for validation, which does not say that it is stored.
            _ => return node.default.filter(|_| node.is_go()).map(|_| Value::Unknown),
        };
        let mut variables =
            vec![("self", parent.clone()), ("object", self.decoded.clone()), ("unknown", Value::Unknown)];
        variables.push(("selfIsWritten", written.is_some_and(|fields| !fields.is_empty()).into()));
        variables.push(("forPolicy", self.is_for_policy.into()));
        variables.extend(self.account.variables().map(|(name, value)| (name, value.into())));
        match expression.tree_or_unknown().evaluate(&variables, self.host).value.unwrap_or(Value::Unknown) {
            Value::Null | Value::Absent => None,
            // A copy of another map, such as a container's requests of its limits.
            Value::Map(copied) if let Some(element) = node.element.filter(|_| copied.node.is_some()) => {
                let respelt = |(key, value): &(Value<'v>, Value<'v>)| {
                    (key.clone(), respelt(self.host.schema.node(element), value.clone()))
                };
                (!copied.entries.is_empty()).then(|| Map::new(copied.entries.iter().map(respelt).collect()).into())
            }
            filling => Some(filling),
        }
    }
}

/// A list or a map with what the server adds to it. A key that is written keeps its value.
fn extended<'v>(written: Value<'v>, added: Option<Value<'v>>) -> Value<'v> {
    match (&written, added) {
        (Value::List(list), Some(added)) => {
            let items = [&list.items, added.items().unwrap_or_default()].concat();
            List { is_open: added.items().is_err(), origin: list.origin.clone(), ..List::new(items) }.into()
        }
        (Value::Map(map), Some(added)) => {
            let new = added.entries().unwrap_or_default().iter().filter(|(key, _)| map.get(key).is_none());
            let entries = map.entries.iter().chain(new).cloned().collect();
            Map { is_open: added.entries().is_err(), origin: map.origin.clone(), ..Map::new(entries) }.into()
        }
        _ => written,
    }
}

fn scalar<'v>(node: &Node, json: &'v Json, origin: &Origin<'v>) -> Value<'v> {
    const EXACT_IN_A_DOUBLE: f64 = (1_u64 << 53) as f64;
    match Value::located(json, Some(origin.clone())) {
        // kubectl sends 2.0 as 2.
        Value::Double(number) if number.fract() == 0.0 && number.abs() < EXACT_IN_A_DOUBLE => {
            respelt(node, Value::Int(number as i64))
        }
        value => respelt(node, value),
    }
}

/// Go prints quantities, times and bytes anew.
fn respelt<'v>(node: &Node, value: Value<'v>) -> Value<'v> {
    let text = || value.text().map(str::to_owned).ok().or_else(|| Some(value.number()?.to_string()));
    let if_matches = |pattern: &'static str| text().filter(|text| regex::is_match(pattern, text));
    let stored = match node.schema.encoding.filter(|_| node.is_go()) {
        Some(Encoding::Quantity) => text().and_then(|text| Quantity::canonical(&text)),
        Some(Encoding::Time) => if_matches(r"^.{19}Z$"),
        Some(Encoding::MicroTime) => if_matches(r"^.{19}\.\d{6}Z$"),
        _ if node.holds_bytes() => text().and_then(|text| bytes::decode(&text)).map(|decoded| bytes::encode(&decoded)),
        _ => return value,
    };
    stored.map_or(Value::Unknown, Value::from)
}

/// A Secret's `stringData` is moved into its `data`.
fn secret_data<'v>(secret: &'v Json) -> Option<Value<'v>> {
    let entries = |field: &str| secret[field].as_object().into_iter().flatten();
    let as_written = entries("data").filter(|(key, _)| secret["stringData"].get(key).is_none());
    let as_written = as_written.map(|(key, value)| (key, value.as_str().and_then(bytes::decode)));
    let moved = entries("stringData").map(|(key, value)| {
        (
            key,
            Some(value.as_str().unwrap_or_default())
                .filter(|text| !crate::unknown::is_in(text))
                .map(|text| text.as_bytes().to_vec()),
        )
    });
    let encoded = |(key, value): (&'v String, Option<Vec<u8>>)| {
        (key.as_str().into(), value.map_or(Value::Unknown, |value| bytes::encode(&value).into()))
    };
    let data: Vec<_> = as_written.chain(moved).map(encoded).collect();
    (!data.is_empty()).then(|| Map::new(data).into())
}

/// Puts the policies' parameters into their stored form, where one of these models has their kind.
pub(crate) fn store_params(overlays: &mut Overlays, models: &[&Model], release: Minor) {
    let mut graphs = HashMap::new();
    let stored = |params: &Params| {
        let is_its_kind = |kind: &&Kind| {
            params.object["kind"] == *kind.name.kind && params.object["apiVersion"] == kind.name.api_version()
        };
        let mut candidates = models.iter().filter(|_| !params.is_stored);
        let (model, kind) = candidates.find_map(|model| Some((model, model.kinds.iter().find(is_its_kind)?)))?;
        let (graph, root) = graphs
            .entry(&kind.name)
            .or_insert_with(|| {
                let mut expansion = Expansion::new(model, overlays, Proof::of(release));
                expansion.kind(kind, Purpose::Verdict).ok().map(|root| (expansion.graph, root))
            })
            .as_ref()?;
        let schema = KindSchema { graph, root: *root, overlays };
        let defaulted = defaulting::apply(graph, *root, &params.object);
        let (host, decoded) =
            (RuleHost::of_fillings(schema), Decoder::new(schema, Operation::Create).object(&params.object, &defaulted));
        Some(to_json(&Storer::new(&host, &decoded.value, Account::None).object(&defaulted)))
    };
    let stored = overlays.policies.params().map(stored).collect();
    overlays.policies.store_params(stored);
}

/// As JSON, with null for each part that is unknown.
pub(super) fn to_json(value: &Value) -> Json {
    match (value, value.items(), value.entries()) {
        (Value::List(_), Ok(items), _) => items.iter().map(to_json).collect(),
        (Value::Map(_), _, Ok(entries)) => {
            entries.iter().map(|(key, value)| (key.text().unwrap_or_default(), to_json(value))).collect()
        }
        (Value::List(_) | Value::Map(_), ..) => Json::Null,
        _ => value.to_json().unwrap_or_default(),
    }
}
