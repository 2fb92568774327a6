//! What a diagnostic adds to its message about the change, or about the way in which the object is sent.

use std::fmt;

use serde_json::Value as Json;

use super::Method;
use crate::field_path::FieldPath;
use crate::model::GroupVersionKind;
use crate::model::constraint::plain_text;
use crate::words::count;

#[derive(Debug, Clone)]
pub(crate) enum Remark {
    /// Null stands for a field that is not set.
    Changed { old: Json, new: Json },
    /// How to get past a rule that holds only for updates.
    WayOut(WayOut),
    /// The null at this path is the cause.
    Null(FieldPath),
    /// What the server has filled in at this path is the cause.
    Kept(FieldPath),
    /// The server lets this fault pass, since it is not new.
    Ratcheted,
    /// Why the object may well be created, rather than updated.
    MayBeNew(&'static str),
    /// Only these methods refuse it.
    RefusedBy(Vec<Method>),
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum WayOut {
    Recreate,
    RecreateWithoutPods,
    /// Deleting the object would delete data.
    AtALoss,
}

impl WayOut {
    pub(super) fn of(kind: &GroupVersionKind) -> Self {
        match (kind.group.as_str(), kind.kind.as_str()) {
            ("apps", "StatefulSet") => Self::RecreateWithoutPods,
            ("", "PersistentVolumeClaim" | "PersistentVolume" | "Namespace")
            | ("apiextensions.k8s.io", "CustomResourceDefinition") => Self::AtALoss,
            _ => Self::Recreate,
        }
    }
}

impl Remark {
    /// Whether it shows a value or a key of the object.
    pub(super) fn quotes_input(&self) -> bool {
        matches!(self, Self::Changed { .. } | Self::Null(_) | Self::Kept(_))
    }
}

/// With the punctuation that joins it to the message.
impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed { old, new } => write!(formatter, " (from {} to {})", in_brief(old), in_brief(new)),
            Self::WayOut(WayOut::Recreate) => write!(formatter, "; delete the object first, or use a new name"),
            Self::WayOut(WayOut::RecreateWithoutPods) => {
                write!(formatter, "; delete the object first (--cascade=orphan keeps its pods), or use a new name")
            }
            Self::WayOut(WayOut::AtALoss) => {
                write!(formatter, "; deleting the object first may lose its data, so prefer a new name")
            }
            Self::Null(path) => write!(formatter, "; remove the null at {path}, which the server takes as a value"),
            Self::Kept(path) => write!(
                formatter,
                "; the server has filled in {path}, and applying keeps that. Write it out in one change and remove \
                 it in the next, or delete the object first"
            ),
            Self::Ratcheted => write!(formatter, "; this passes only if the stored object has the same fault"),
            Self::MayBeNew(reason) => write!(formatter, "; the object may be new instead, since {reason}"),
            Self::RefusedBy(methods) => {
                let names: Vec<&str> = methods.iter().map(|method| method.in_words()).collect();
                write!(formatter, " (refused by {})", names.join(" and "))
            }
        }
    }
}

fn in_brief(value: &Json) -> String {
    const LONGEST: usize = 100;
    match value {
        Json::Null => "nothing".to_owned(),
        Json::Array(items) if items.iter().any(|item| item.is_object()) => count(items.len(), "item"),
        Json::Object(fields) if fields.values().any(|field| field.is_object() || field.is_array()) => {
            format!("a map of {}", count(fields.len(), "key"))
        }
        _ => {
            let text = crate::unknown::unmarked(&plain_text(value)).replace('\n', "\\n");
            format!("`{text:.LONGEST$}{}`", if text.chars().count() > LONGEST { "…" } else { "" })
        }
    }
}
