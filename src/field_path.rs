//! The path to a value within an object, such as `spec.containers[0].resources.limits[cpu]`.

use std::fmt;

use serde_json::Value;

/// One step down into an object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step<S = String> {
    /// To a field of a struct.
    Field(S),
    /// To the value under a map's key.
    Key(S),
    /// To an item of a list.
    Item(usize),
}

/// It prints as the API server writes it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct FieldPath(pub Vec<Step>);

impl<S> Step<S> {
    pub(crate) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Step<T> {
        match self {
            Self::Field(name) => Step::Field(convert(name)),
            Self::Key(key) => Step::Key(convert(key)),
            Self::Item(index) => Step::Item(index),
        }
    }
}

impl Step {
    /// Of a field or a key.
    pub(crate) fn name(&self) -> Option<&str> {
        if let Self::Field(name) | Self::Key(name) = self { Some(name) } else { None }
    }

    /// The part of a value that it leads to.
    pub(crate) fn of<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        match self {
            Self::Field(name) | Self::Key(name) => value.get(name),
            Self::Item(index) => value.get(index),
        }
    }
}

/// The part of a value that a path leads to.
pub(crate) fn follow<'v>(value: &'v Value, path: &[Step]) -> Option<&'v Value> {
    path.iter().try_fold(value, |value, step| step.of(value))
}

/// Puts a part into a value, and makes the maps on the way. A list's item may be one past its last. Nothing happens
/// where the way leads into a scalar.
pub(crate) fn set(value: &mut Value, path: &[Step], part: Value) {
    let place = path.iter().try_fold(value, |value, step| match step {
        Step::Field(name) | Step::Key(name) => (value.is_object() || value.is_null()).then(|| &mut value[name]),
        Step::Item(index) => {
            if value.is_null() {
                *value = Value::Array(Vec::new());
            }
            let items = value.as_array_mut()?;
            items.resize(items.len().max(index + 1), Value::Null);
            items.get_mut(*index)
        }
    });
    if let Some(place) = place {
        *place = part;
    }
}

/// Removes a field or a map's entry, if it is there.
pub(crate) fn remove(value: &mut Value, path: &[Step]) {
    match (path, value) {
        ([Step::Field(name) | Step::Key(name)], Value::Object(entries)) => drop(entries.shift_remove(name)),
        ([Step::Field(name) | Step::Key(name), rest @ ..], value) => {
            value.get_mut(name).into_iter().for_each(|inner| remove(inner, rest))
        }
        ([Step::Item(index), rest @ ..], value) => {
            value.get_mut(index).into_iter().for_each(|inner| remove(inner, rest))
        }
        ([], _) => {}
    }
}

impl FieldPath {
    /// The fields of a CRD rule's `fieldPath`, such as `.a['b.c']`.
    pub(crate) fn fields_of_rule(mut path: &str) -> Option<Vec<String>> {
        let mut fields = Vec::new();
        while !path.is_empty() {
            let field;
            (field, path) = match path.strip_prefix('.') {
                Some(rest) => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
                None => path.strip_prefix("['")?.split_once("']")?,
            };
            fields.push(field.replace("\\'", "'").replace("\\\\", "\\"));
        }
        Some(fields)
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Field(name) if position == 0 => formatter.write_str(name),
            Step::Field(name) => write!(formatter, ".{name}"),
            Step::Key(key) => write!(formatter, "[{key}]"),
            Step::Item(index) => write!(formatter, "[{index}]"),
        })
    }
}
