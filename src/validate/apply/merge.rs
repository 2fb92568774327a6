//! Works out how the object that an apply leaves differs from the new manifest.
//!
//! Both kinds of apply remove what the earlier manifest had and the new one lacks. They keep what neither has, which is
//! what the server has filled in. That matters where the server would now fill in something else: a Deployment keeps its
//! `rollingUpdate` when its strategy becomes `Recreate`, and is then refused for it.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value as Json;

use super::{Method, server};
use crate::cel::identity;
use crate::cel::value::Value;
use crate::field_path::{FieldPath, Step, remove, set};
use crate::go::bytes;
use crate::graph::node::Need;
use crate::model::history;
use crate::model::release::Minor;
use crate::overlay::file::syntax::Filled;
use crate::unknown;
use crate::validate::diagnostic::Diagnostic;
use crate::validate::host::RuleHost;
use crate::validate::remark::Remark;
use crate::validate::stored::Storer;
use crate::validate::update::Update;
use crate::validate::update::pair::Pair;

#[derive(Default)]
pub(super) struct Merge {
    /// The stored values that stay, each with its path.
    kept: Vec<(Vec<Step>, Json)>,
    /// The maps and lists that end as null, though the manifest has them empty.
    emptied: Vec<Vec<Step>>,
    /// The lists that go altogether, though the manifest has them empty.
    removed: Vec<Vec<Step>>,
    /// The lists that take the place of the stored ones, as a whole.
    pub replaced: Vec<Vec<Step>>,
    /// Where the result cannot be told.
    uncertain: Vec<Vec<Step>>,
    refusals: Vec<Diagnostic>,
}

/// What stays of a stored value once all that the earlier manifest had of it is gone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Remainder {
    Nothing,
    Unknown,
    Something,
}

struct Walk<'v> {
    method: Method,
    release: Minor,
    old: Storer<'v>,
    new: Storer<'v>,
    path: Vec<Step>,
    merge: Merge,
}

impl Merge {
    pub(super) fn of(update: &Update, method: Method, release: Minor) -> Self {
        if method == Method::Create {
            return Self::default();
        }
        let host = RuleHost::of_fillings(update.schema);
        let (old, new) = (Storer::for_update(&host, update.old), Storer::for_update(&host, update.new));
        let mut walk = Walk { method, release, old, new, path: Vec::new(), merge: Self::default() };
        walk.visit(update.root(), false);
        if update.root().node.kind.is_some_and(|kind| kind.name.is_secret()) {
            walk.merge.keep_string_data(update.old.written, update.new.written);
        }
        walk.merge
    }

    /// The server has moved these into `data`, where no manifest owns them.
    fn keep_string_data(&mut self, old: &Json, new: &Json) {
        for (key, value) in old["stringData"].as_object().into_iter().flatten() {
            let is_written = |object: &Json, field: &str| object[field].get(key).is_some();
            if !is_written(new, "stringData") && !is_written(new, "data") && !is_written(old, "data") {
                let text = value.as_str().unwrap_or_default();
                let stored = if unknown::is_in(text) { text.to_owned() } else { bytes::encode(text.as_bytes()) };
                self.kept.push((vec![Step::Field("data".into()), Step::Key(key.clone())], stored.into()));
            }
        }
    }

    pub(super) fn applied_to<'j>(&self, written: &'j Json) -> Cow<'j, Json> {
        let mut merged = Cow::Borrowed(written);
        let nulls = self.emptied.iter().map(|path| (path, &Json::Null));
        for (path, value) in self.kept.iter().map(|(path, value)| (path, value)).chain(nulls) {
            set(merged.to_mut(), path, value.clone());
        }
        self.removed.iter().for_each(|path| remove(merged.to_mut(), path));
        merged
    }

    /// Takes the diagnostics of the merged object, and says which of them the merge has caused.
    pub(super) fn explain<'d>(
        self,
        mut diagnostics: Vec<Diagnostic>,
        as_written: impl Fn() -> &'d [Diagnostic],
    ) -> Vec<Diagnostic> {
        diagnostics.retain(|found| {
            found.is_about_one_value() || !self.uncertain.iter().any(|path| found.path.0.starts_with(path))
        });
        diagnostics.retain_mut(|found| {
            let shared_steps = |path: &&Vec<Step>| path.iter().zip(&found.path.0).take_while(|(a, b)| a == b).count();
            let nearest = self.kept.iter().map(|(path, _)| path).max_by_key(shared_steps);
            let Some(path) = nearest.filter(|_| !as_written().iter().any(|other| other.is_same_as(found))) else {
                return true;
            };
            found.add_remark(Remark::Kept(FieldPath(path.clone())));
            // Nobody can act on a warning about what the manifest does not have.
            found.is_error()
        });
        diagnostics.extend(self.refusals);
        diagnostics
    }
}

impl<'v> Walk<'v> {
    /// `only_written` says that the list around this item has kubectl clear the fields which the manifest lacks.
    fn visit(&mut self, pair: Pair<'v>, only_written: bool) {
        let (node, is_client) = (pair.node, self.method == Method::Client);
        if pair.new.written == pair.old.written || node.is_dropped || matches!(pair.old.value, Value::Unknown) {
            return;
        }
        let only_written = only_written || is_client && node.has_patch_strategy("retainKeys");
        let is_replaced = match self.method {
            Method::Client => node.has_patch_strategy("replace"),
            _ => node.extension("x-kubernetes-map-type") == Some("atomic"),
        };
        match pair.new.written {
            Json::Array(_) => self.visit_items(pair, only_written),
            // kubectl compares a custom resource's numbers as doubles, and so patches no change in their last digits.
            Json::Number(new) if is_client && !node.is_go() && new.as_f64() == pair.old.written.as_f64() => {
                self.merge.kept.push((self.path.clone(), pair.old.written.clone()));
            }
            Json::Object(_) if !is_replaced => self.visit_fields(pair, only_written),
            // Server-side apply merges nothing into a stored map for a null, where kubectl deletes the map.
            Json::Null if !is_client && !is_replaced && pair.node.is_struct() => {
                // Which of a custom resource's defaults stay depends on how they are owned.
                self.merge.uncertain.extend((!node.is_go()).then(|| self.path.clone()));
                self.visit_fields(pair, only_written)
            }
            _ => {}
        }
    }

    fn descend(&mut self, step: Step, pair: Pair<'v>, only_written: bool) {
        self.path.push(step);
        self.visit(pair, only_written);
        self.path.pop();
    }

    fn visit_items(&mut self, list: Pair<'v>, only_written: bool) {
        let is_merged = match self.method {
            Method::Client => list.node.has_patch_strategy("merge"),
            _ => list.node.list_keys().is_some(),
        };
        if !is_merged {
            return self.merge.replaced.push(self.path.clone());
        } else if self.method == Method::Client && has_repeated_merge_key(list) {
            return self.merge.uncertain.push(self.path.clone());
        }
        self.note_if_emptied(list, Remainder::Nothing);
        for (index, item) in list.items().into_iter().enumerate().filter(|(_, item)| item.old.exists()) {
            self.descend(Step::Item(index), item, only_written);
        }
    }

    fn visit_fields(&mut self, pair: Pair<'v>, only_written: bool) {
        let mut remainder = Remainder::Nothing;
        for (name, field) in pair.node.fields.iter().filter_map(|(name, _)| Some((*name, pair.at(name)?))) {
            let new = pair.new.written.get(name);
            let is_filled = field.old.written.is_null() && self.is_filled(pair, field);
            if is_filled {
                let is_certain = !matches!(field.node.filled, Some(Filled::Somehow));
                remainder = remainder.max(if is_certain { Remainder::Something } else { Remainder::Unknown });
            }
            match new {
                None if is_filled && !only_written && self.is_left_to_server(pair, name) => {
                    self.keep(pair, name, field)
                }
                Some(Json::Null) if is_filled && self.method == Method::Server && field.node.is_struct() => {
                    self.keep(pair, name, field)
                }
                // The server has filled in the whole struct, so with all that it needs.
                None if pair.old.written.is_null()
                    && is_filled_with_expression(pair)
                    && field.node.need != Need::Optional =>
                {
                    self.merge.uncertain.push([&self.path[..], &[Step::Field(name.into())]].concat());
                }
                Some(_) if is_filled || !field.old.written.is_null() => {
                    self.descend(Step::Field(name.into()), field, false)
                }
                _ => {}
            }
        }
        for key in
            pair.new.written.as_object().into_iter().flat_map(|entries| entries.keys()).filter(|_| pair.node.is_map())
        {
            if let Some(value) = pair.at(key).filter(|value| !value.old.written.is_null()) {
                self.descend(Step::Key(key.clone()), value, false);
            }
        }
        self.note_if_emptied(pair, remainder);
    }

    /// A null that the earlier manifest had makes the field its own, so the field goes when the null does.
    fn is_left_to_server(&self, parent: Pair, name: &str) -> bool {
        parent.old.written.get(name).is_none()
    }

    /// Whether the stored object has this field, which the earlier manifest leaves out.
    fn is_filled(&self, parent: Pair<'v>, field: Pair<'v>) -> bool {
        match field.node.filled {
            _ if !field.node.is_go() => !field.old.json.is_null(),
            Some(Filled::With(_) | Filled::Somehow) => self.stored_filling(parent, field).is_some(),
            _ => field.node.is_value_struct(),
        }
    }

    fn stored_filling(&self, parent: Pair<'v>, field: Pair<'v>) -> Option<Value<'v>> {
        self.old.filling(field.node, parent.old.value, parent.old.written.as_object())
    }

    fn keep(&mut self, parent: Pair<'v>, name: &str, field: Pair<'v>) {
        let path = [&self.path[..], &[Step::Field(name.into())]].concat();
        if !field.node.is_go() {
            if field.old.json != field.new.json || parent.new.written.is_null() {
                self.merge.kept.push((path, field.old.json.clone()));
            }
            return;
        }
        // Where no expression says what the server fills in, it is taken to fill in the same again.
        let Some(Filled::With(_)) = field.node.filled else { return };
        let Some(stored) = self.stored_filling(parent, field) else { return };
        let filled_anew = self
            .new
            .filling(field.node, parent.new.value, parent.new.written.as_object())
            .filter(|_| !parent.new.written.is_null());
        match (identity(&stored), stored.to_json()) {
            (own @ Ok(_), _) if Some(&own) == filled_anew.as_ref().map(identity).as_ref() => {}
            (Ok(_), Ok(json)) => self.merge.kept.push((path, json)),
            _ => self.merge.uncertain.push(path),
        }
    }

    /// When server-side apply removes the last entry of a map or a list, it leaves a null and not an empty one.
    fn note_if_emptied(&mut self, pair: Pair, remainder: Remainder) {
        let old: Vec<&Json> = match (pair.old.written, pair.new.written) {
            (Json::Array(old), Json::Array(new)) if new.is_empty() => old.iter().collect(),
            (Json::Object(old), Json::Object(new)) if new.is_empty() => old.values().collect(),
            _ => return,
        };
        if self.method != Method::Server || remainder == Remainder::Something || old.is_empty() {
            return;
        }
        // The server may not have stored a null, and an empty list may not be the manifest's own.
        let may_remove_nothing = old.iter().all(|value| value.is_null() || value.as_array().is_some_and(Vec::is_empty));
        if remainder == Remainder::Unknown || may_remove_nothing {
            self.merge.uncertain.push(self.path.clone());
        } else if pair.node.is_list() && matches!(self.path.last(), Some(Step::Field(_))) {
            self.merge.removed.push(self.path.clone());
        } else if pair.node.is_go() || pair.node.defaults.default().is_some() || pair.node.is_nullable() {
            self.merge.emptied.push(self.path.clone());
        } else if server::refuses_null(pair.node) && self.release <= history::newest_release() {
            let message = "becomes null when server-side apply empties it; leave it out instead";
            self.merge.refusals.push(Diagnostic::error(self.path.clone(), "apply/null", message));
        }
    }
}

fn is_filled_with_expression(pair: Pair) -> bool {
    matches!(pair.node.filled, Some(Filled::With(_)))
}

/// kubectl's patch has one entry for each key, so it runs such items together in ways that depend on their order.
fn has_repeated_merge_key(list: Pair) -> bool {
    let key = list.node.extension("x-kubernetes-patch-merge-key");
    [list.new.written, list.old.written].into_iter().filter_map(Json::as_array).any(|items| {
        let keys: HashSet<&Json> = items.iter().map(|item| key.map_or(item, |key| &item[key])).collect();
        keys.len() < items.len()
    })
}
