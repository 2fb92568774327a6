//! The changes that are made to a manifest on the way to an example.

use serde_json::Value;

use super::Generator;
use crate::field_path::{Step, follow, set};
use crate::graph::node::NodeId;
use crate::merge::merge;

pub(crate) type Path = Vec<Step>;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Edit {
    Put(Path, Value),
    Merge(Path, Value),
    /// Puts any fitting value there, unless there is one.
    Ensure(Path),
    Remove(Path),
    /// Gives a list this many items, which are like its first and yet differ.
    Resize(Path, usize),
    /// Adds a copy of a list's first item, which with `true` differs from it wherever no other edit has had a say.
    Repeat(Path, bool),
}

impl Edit {
    pub(crate) fn path(&self) -> &[Step] {
        match self {
            Self::Put(path, _) | Self::Merge(path, _) | Self::Ensure(path) | Self::Remove(path) => path,
            Self::Resize(path, _) | Self::Repeat(path, _) => path,
        }
    }

    /// Whether making one of the two would undo the other.
    pub(super) fn contradicts(&self, other: &Self) -> bool {
        let undoes = |edit: &Self, other: &Self| match (edit, other) {
            (Self::Remove(_), Self::Remove(_)) => false,
            (Self::Remove(path), _) => other.path().starts_with(path),
            (Self::Put(path, _) | Self::Resize(path, _), Self::Put(..) | Self::Resize(..)) => {
                other.path() == path && edit != other
            }
            (Self::Resize(path, 0), _) => other.path().len() > path.len() && other.path().starts_with(path),
            _ => false,
        };
        undoes(self, other) || undoes(other, self)
    }
}

impl Generator<'_> {
    /// The manifest after these edits, with the required fields of whatever they have added.
    pub(crate) fn edited(&self, manifest: &Value, edits: &[Edit]) -> Value {
        let mut manifest = manifest.clone();
        // A value must not replace what another edit has put inside it.
        let mut outermost_first: Vec<&Edit> = edits.iter().collect();
        outermost_first.sort_by_key(|edit| edit.path().len());
        for edit in outermost_first {
            let present = follow(&manifest, edit.path()).filter(|value| !value.is_null());
            let value = match (edit, self.id_at(edit.path())) {
                (Edit::Put(_, value), _) => value.clone(),
                (Edit::Merge(_, change), _) => {
                    let mut value = present.cloned().unwrap_or_default();
                    merge(&mut value, change);
                    value
                }
                (Edit::Ensure(_), Some(id)) if present.is_none() => self.sample(id, 0),
                (Edit::Resize(_, length), Some(id)) => self.list(id, *length, present.and_then(|list| list.get(0))),
                _ => continue,
            };
            set(&mut manifest, edit.path(), value);
        }
        self.fill(self.schema.root, &mut manifest, 0);
        for edit in edits {
            match (edit, self.id_at(edit.path())) {
                (Edit::Remove(path), _) => drop(remove(&mut manifest, path)),
                (Edit::Repeat(path, differs), Some(id)) => {
                    let edited = edits.iter().filter(|other| *differs && matches!(other, Edit::Put(..)));
                    let kept: Vec<&[Step]> =
                        edited.filter_map(|other| other.path().strip_prefix(&path[..])?.get(1..)).collect();
                    self.repeat_first_item(&mut manifest, path, differs.then_some((id, &kept)));
                }
                _ => {}
            }
        }
        manifest
    }

    /// With `varied`, the list's node and the paths in the item that stay as they are.
    fn repeat_first_item(&self, manifest: &mut Value, path: &[Step], varied: Option<(NodeId, &Vec<&[Step]>)>) {
        let Some(Value::Array(items)) = follow_mut(manifest, path) else { return };
        let Some(first) = items.first() else { return };
        let mut copy = first.clone();
        if let Some((id, kept)) = varied {
            copy = self.list(id, 2, Some(first))[1].take();
            kept.iter().for_each(|path| set(&mut copy, path, follow(first, path).cloned().unwrap_or_default()));
        }
        items.push(copy);
    }
}

fn follow_mut<'v>(value: &'v mut Value, path: &[Step]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |value, step| match step {
        Step::Field(name) | Step::Key(name) => value.get_mut(name),
        Step::Item(index) => value.get_mut(index),
    })
}

pub(super) fn remove(value: &mut Value, path: &[Step]) -> Option<Value> {
    let (last, parent) = path.split_last()?;
    match (follow_mut(value, parent)?, last) {
        (Value::Array(items), Step::Item(index)) => (*index < items.len()).then(|| items.remove(*index)),
        (Value::Object(fields), _) => fields.shift_remove(last.name()?),
        _ => None,
    }
}

pub(super) fn joined(path: &[Step], step: Step) -> Path {
    path.iter().cloned().chain([step]).collect()
}
