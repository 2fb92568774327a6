//! The result of `diff`: a list of changes, each with the places where it happens, and the text that is printed for it.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::inventory::{Root, join_path};
use crate::model::short_name;
use crate::words::count;

/// What has changed. Changes are listed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Aspect {
    ApiVersion,
    Kind,
    Scope,
    Serving,
    Field,
    Type,
    Required,
    Enum,
    Limit,
    Default,
    UnknownFields,
    Rule,
    Treatment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Effect {
    Added,
    Removed,
    Deprecated,
    Undeprecated,
    Tightened,
    Loosened,
    /// It is not known to be either of those two.
    Changed,
}

/// What has changed, apart from where.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Difference {
    pub aspect: Aspect,
    pub effect: Effect,
    /// Whether it can break a manifest that was valid.
    pub breaking: bool,
    /// Follows the subject.
    pub message: String,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub old: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub new: Value,
    /// The id of an overlay's rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Change {
    pub subject: String,
    #[serde(flatten)]
    pub difference: Difference,
    /// The named type that has changed, if there is one.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// From the object that holds it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
    pub places: Vec<Place>,
}

#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Place {
    pub api_version: String,
    pub kind: String,
    pub path: String,
    #[serde(skip)]
    pub file: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    Breaking,
    Deprecated,
    New,
    Loosened,
}

/// In order of their sections.
pub(crate) struct Diff {
    pub changes: Vec<Change>,
}

impl Difference {
    /// What is gone, tighter or changed can break a manifest, unless the caller knows better.
    pub(super) fn new(aspect: Aspect, effect: Effect, message: impl Into<String>) -> Self {
        let breaking = matches!(effect, Effect::Removed | Effect::Tightened | Effect::Changed);
        let (old, new, message) = (Value::Null, Value::Null, message.into());
        Self { aspect, effect, breaking, message, old, new, rule: None, gates: Vec::new() }
    }

    pub(super) fn between(self, old: impl Into<Value>, new: impl Into<Value>) -> Self {
        Self { old: old.into(), new: new.into(), ..self }
    }
}

impl Place {
    pub(super) fn in_kind(root: &Root, path: String) -> Self {
        Self { api_version: root.api_version.clone(), kind: root.kind.clone(), path, file: root.file.clone() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = if self.path.is_empty() { "" } else { " " };
        write!(formatter, "{} {}{space}{}", self.api_version, self.kind, self.path)
    }
}

impl Change {
    /// A change to these kinds as a whole.
    pub(super) fn of_kinds(difference: Difference, roots: &[&Root]) -> Self {
        let places = roots.iter().map(|root| Place::in_kind(root, String::new())).collect();
        Self::new(difference, None, String::new(), places)
    }

    /// There is at least one place.
    pub(super) fn new(
        difference: Difference,
        type_name: Option<String>,
        field: String,
        mut places: Vec<Place>,
    ) -> Self {
        places.sort_by_key(|place| place.path.len());
        let subject = match (&type_name, &places[..]) {
            _ if difference.aspect == Aspect::ApiVersion => places[0].api_version.clone(),
            (Some(type_name), [_, _, ..]) => join_path(short_name(type_name), &field),
            _ => places[0].to_string(),
        };
        Self { subject, difference, type_name, field, places }
    }

    pub(crate) fn section(&self) -> Section {
        match self.difference.effect {
            _ if self.difference.breaking => Section::Breaking,
            Effect::Deprecated => Section::Deprecated,
            Effect::Added => Section::New,
            _ => Section::Loosened,
        }
    }

    /// On one line.
    pub(crate) fn sentence(&self) -> String {
        let message = self.difference.message.split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{} {message}", self.subject)
    }

    /// Such as `and 12 more places, in 3 kinds in all`, for a list that shows the first few.
    pub(crate) fn places_beyond(&self, shown: usize) -> Option<String> {
        let kinds: HashSet<&str> = self.places.iter().map(|place| place.file.as_str()).collect();
        let more = self.places.len().checked_sub(shown).filter(|more| *more > 0)?;
        Some(format!("and {}, in {} in all", count(more, "more place"), count(kinds.len(), "kind")))
    }

    /// The rule's id and its gates.
    pub(crate) fn basis(&self) -> Option<String> {
        let rule = self.difference.rule.iter().map(|id| format!("rule {id}"));
        let parts: Vec<String> = rule.chain(self.difference.gates.iter().map(|gate| format!("gate {gate}"))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

impl Section {
    pub(crate) const ALL: [Self; 4] = [Self::Breaking, Self::Deprecated, Self::New, Self::Loosened];

    pub(crate) fn name(self) -> &'static str {
        ["breaking", "deprecated", "new", "loosened"][self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        ["Can break a valid manifest", "Deprecated", "New", "Loosened"][self as usize]
    }
}

impl Diff {
    pub(crate) fn section(&self, section: Section) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.section() == section)
    }

    /// Such as `2 breaking, 5 new`.
    pub(crate) fn tally(&self) -> String {
        let counted = Section::ALL.map(|section| (self.section(section).count(), section.name()));
        let parts = counted.iter().filter(|(number, _)| *number > 0).map(|(number, name)| format!("{number} {name}"));
        if self.changes.is_empty() { "no changes".to_owned() } else { parts.collect::<Vec<_>>().join(", ") }
    }

    /// The changes by section, for a terminal.
    pub(crate) fn lines(&self) -> Vec<String> {
        const PLACES_SHOWN: usize = 3;
        let mut lines = Vec::new();
        for changes in self.changes.chunk_by(|a, b| a.section() == b.section()) {
            lines.extend([String::new(), changes[0].section().title().to_owned()]);
            for change in changes {
                lines.push(format!("  {}", change.sentence()));
                let mut notes = Vec::from_iter(change.basis());
                if change.difference.aspect != Aspect::ApiVersion {
                    let others = change.places.iter().take(PLACES_SHOWN).map(Place::to_string);
                    notes.extend(others.filter(|place| *place != change.subject).map(|place| format!("at {place}")));
                    notes.extend(change.places_beyond(PLACES_SHOWN));
                }
                lines.extend(notes.iter().map(|note| format!("      {note}")));
            }
        }
        lines
    }
}
