//! Traces a field of a rendered object back to the line that someone can edit.
//!
//! Each rendered value has an [`Origin`], which knows one step of the way: a patch, a chart's value, a variable. That
//! step leads to a [`Site`] in another value, and so on down to a file. Nothing is worked out until a finding asks.

pub(super) mod layers;
pub(super) mod search;
pub(super) mod written;

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use crate::error::Position;
use crate::field_path::{Step, follow};
use crate::merge::merge;
use crate::source::Document;

/// A stretch of one line of a file.
#[derive(Clone)]
pub(crate) struct Place {
    pub file: Arc<Document>,
    /// If not, the file was downloaded.
    pub is_local: bool,
    pub line: u64,
    pub column: u64,
    /// In characters.
    pub width: usize,
    /// The bytes of the file that a snippet may show.
    pub quotable: Range<usize>,
    pub certainty: Certainty,
    /// The string that is written there, if it is one.
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    /// The value is written there.
    Written,
    /// The field is there, in a template that computes its value or in an object that lacks a part of it.
    Near,
    /// It is only where the object comes from.
    Untraced,
}

/// A field that a finding is about.
#[derive(Clone, Copy, Default)]
pub(crate) struct Query<'q> {
    /// Its end may be missing from the value.
    pub path: &'q [Step],
    pub is_about_key: bool,
    /// Whether the object lacked the fault before it was patched.
    pub is_due_to_patch: bool,
}

pub(super) trait Origin: Send + Sync {
    /// Where a field of `value` was written.
    fn place(&self, value: &Value, query: Query) -> Place;

    /// The object as it was before kustomize patched it.
    fn unpatched(&self, _value: &Value) -> Option<Site> {
        None
    }
}

/// A value that knows where its parts were written, or one of those parts. One that is missing reads as null.
#[derive(Clone)]
pub(crate) struct Site {
    whole: Arc<(Value, Box<dyn Origin>)>,
    path: Vec<Step>,
}

/// All of a computed value comes from one place.
struct Computed(Site);

impl Origin for Computed {
    fn place(&self, _: &Value, _: Query) -> Place {
        self.0.place()
    }
}

/// A value that holds another, at a path of this length.
struct Nested(Site, usize);

impl Origin for Nested {
    fn place(&self, _: &Value, query: Query) -> Place {
        self.0.place_of(Query { path: query.path.get(self.1..).unwrap_or_default(), ..query })
    }
}

/// A value with some fields of another merged into it.
struct Merged {
    base: Site,
    added: Site,
}

impl Origin for Merged {
    fn place(&self, _: &Value, query: Query) -> Place {
        let is_added = follow(self.added.value(), query.path).is_some_and(|part| !part.is_object());
        if is_added { self.added.place_of(query) } else { self.base.place_of(query) }
    }

    fn unpatched(&self, _: &Value) -> Option<Site> {
        self.base.unpatched()
    }
}

impl Origin for Place {
    fn place(&self, _: &Value, _: Query) -> Place {
        self.clone()
    }
}

/// A copy with some of its values changed, and its fields where they were.
impl Origin for Site {
    fn place(&self, _: &Value, query: Query) -> Place {
        self.place_of(query)
    }

    fn unpatched(&self, _: &Value) -> Option<Site> {
        Site::unpatched(self)
    }
}

impl Site {
    pub(super) fn new(value: Value, origin: impl Origin + 'static) -> Self {
        Self { whole: Arc::new((value, Box::new(origin))), path: Vec::new() }
    }

    /// A value that follows from this one as a whole.
    pub(super) fn giving(&self, value: impl Into<Value>) -> Self {
        Self::new(value.into(), Computed(self.clone()))
    }

    /// This one with some of its values changed.
    pub(super) fn changed_to(&self, value: Value) -> Self {
        Self::new(value, self.clone())
    }

    pub(super) fn merged_with(&self, added: &Self) -> Self {
        let mut value = self.value().clone();
        merge(&mut value, added.value());
        Self::new(value, Merged { base: self.clone(), added: added.clone() })
    }

    /// A value that has nothing but this one, at a path.
    pub(super) fn under(&self, path: &[Step]) -> Self {
        let mut outer = Value::Null;
        set(&mut outer, path, self.value().clone());
        Self::new(outer, Nested(self.clone(), path.len()))
    }

    pub(crate) fn value(&self) -> &Value {
        follow(&self.whole.0, &self.path).unwrap_or(&Value::Null)
    }

    pub(super) fn at(&self, steps: &[Step]) -> Self {
        Self { whole: Arc::clone(&self.whole), path: [&self.path, steps].concat() }
    }

    /// `fields` has dots between them.
    pub(super) fn get(&self, fields: &str) -> Self {
        self.at(&fields.split('.').map(|name| Step::Field(name.to_owned())).collect::<Vec<_>>())
    }

    pub(super) fn key(&self, key: &str) -> Self {
        self.at(&[Step::Key(key.to_owned())])
    }

    pub(super) fn exists(&self) -> bool {
        !self.value().is_null()
    }

    pub(super) fn is_true(&self) -> bool {
        *self.value() == true
    }

    /// None unless it is a string that is not empty.
    pub(super) fn text(&self) -> Option<&str> {
        self.value().as_str().filter(|text| !text.is_empty())
    }

    /// The text of any scalar, and otherwise an empty one.
    pub(super) fn to_text(&self) -> String {
        scalar_text(self.value()).unwrap_or_default()
    }

    pub(super) fn items(&self) -> Vec<Self> {
        (0..self.value().as_array().map_or(0, Vec::len)).map(|index| self.at(&[Step::Item(index)])).collect()
    }

    pub(super) fn entries(&self) -> Vec<(String, Self)> {
        let keys = self.value().as_object().into_iter().flat_map(|entries| entries.keys());
        keys.map(|key| (key.clone(), self.key(key))).collect()
    }

    pub(crate) fn place(&self) -> Place {
        self.place_of(Query::default())
    }

    pub(crate) fn place_of(&self, query: Query) -> Place {
        let (value, origin) = &*self.whole;
        origin.place(value, Query { path: &[&self.path, query.path].concat(), ..query })
    }

    pub(crate) fn unpatched(&self) -> Option<Self> {
        self.whole.1.unpatched(&self.whole.0)
    }
}

impl Place {
    /// With no snippet, since nothing is known of the text around it.
    pub(crate) fn in_file(file: &Arc<Document>, is_local: bool, Position { line, column }: Position) -> Self {
        let (file, column) = (Arc::clone(file), column.unwrap_or(1));
        Self { file, is_local, line, column, width: 1, quotable: 0..0, certainty: Certainty::Near, text: None }
    }

    /// Whether the field's value is written there, and is not an empty one that waits for another.
    pub(crate) fn has_value(&self) -> bool {
        self.certainty == Certainty::Written && self.text.as_deref() != Some("")
    }

    pub(crate) fn may_be_secret(&self) -> bool {
        self.quotable.is_empty()
    }

    pub(super) fn at_most(self, certainty: Certainty) -> Self {
        if self.certainty == Certainty::Untraced { self } else { Self { certainty, ..self } }
    }
}

pub(super) fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Null => Some(String::new()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Array(_) | Value::Object(_) => None,
    }
}

/// The longest start of a path that leads somewhere in the value, and what is there.
pub(super) fn longest_prefix<'p, 'v>(mut value: &'v Value, path: &'p [Step]) -> (&'p [Step], &'v Value) {
    for (depth, step) in path.iter().enumerate() {
        let Some(part) = step.of(value) else { return (&path[..depth], value) };
        value = part;
    }
    (path, value)
}

/// Puts a value at a path, and makes the maps and lists on the way.
pub(super) fn set(target: &mut Value, path: &[Step], value: Value) {
    let Some((step, rest)) = path.split_first() else { return *target = value };
    let part = match step {
        Step::Item(index) => {
            let mut items = if let Value::Array(items) = target.take() { items } else { Vec::new() };
            items.resize(items.len().max(index + 1), Value::Null);
            *target = items.into();
            &mut target[index]
        }
        Step::Field(name) | Step::Key(name) => {
            *target = Some(target.take()).filter(Value::is_object).unwrap_or_default();
            &mut target[name]
        }
    };
    set(part, rest, value);
}

/// Visits a value and each of its parts, with the path to it.
pub(super) fn visit<'v>(value: &'v Value, path: &mut Vec<Step>, see: &mut dyn FnMut(&[Step], &'v Value)) {
    see(path, value);
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (Step::Item(index), item));
    let entries = value.as_object().into_iter().flatten().map(|(key, part)| (Step::Key(key.clone()), part));
    for (step, part) in items.chain(entries) {
        path.push(step);
        visit(part, path, see);
        path.pop();
    }
}

/// Changes each string of a value, but for the keys.
pub(super) fn change_strings(value: &mut Value, change: &mut dyn FnMut(&str) -> Option<Value>) {
    match value {
        Value::String(text) => change(text).into_iter().for_each(|changed| *value = changed),
        Value::Array(items) => items.iter_mut().for_each(|item| change_strings(item, change)),
        Value::Object(entries) => entries.values_mut().for_each(|part| change_strings(part, change)),
        _ => {}
    }
}
