//! The result of `diff`: a list of changes, each with the places where it happens, and the text that is printed for it.

use std::fmt;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::example::Example;
use super::places;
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
    Warning,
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
    /// The best known first, like the places.
    pub kinds: Vec<String>,
    pub places: Vec<Place>,
    #[serde(flatten)]
    pub example: Option<Example>,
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
    /// It looks breaking, and no example was found.
    MayBreak,
    Deprecated,
    New,
    Loosened,
    MayLoosen,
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
        places::sort(&mut places);
        let kinds = IndexSet::<String>::from_iter(places.iter().map(|place| place.kind.clone())).into_iter().collect();
        let subject = match (&type_name, &places[..]) {
            _ if difference.aspect == Aspect::ApiVersion => places[0].api_version.clone(),
            (Some(type_name), [_, _, ..]) => join_path(short_name(type_name), &field),
            _ => places[0].to_string(),
        };
        Self { subject, difference, type_name, field, kinds, places, example: None }
    }

    pub(crate) fn section(&self) -> Section {
        match self.difference.effect {
            _ if self.difference.breaking && self.example.is_none() => Section::MayBreak,
            _ if self.difference.breaking => Section::Breaking,
            Effect::Deprecated => Section::Deprecated,
            Effect::Added => Section::New,
            _ if self.example.is_none() => Section::MayLoosen,
            _ => Section::Loosened,
        }
    }

    /// On one line.
    pub(crate) fn sentence(&self) -> String {
        let message = self.difference.message.split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{} {message}", self.subject)
    }

    /// Such as `and 12 more places`, for a list that shows the first few.
    pub(crate) fn places_beyond(&self, shown: usize) -> Option<String> {
        let more = self.places.len().checked_sub(shown).filter(|more| *more > 0)?;
        Some(format!("and {}", count(more, "more place")))
    }

    /// Such as `in Pod, Job`, unless the subject names the only one.
    pub(crate) fn kinds_in_words(&self) -> Option<String> {
        let is_named = self.kinds.len() == 1 && self.places[0].to_string() == self.subject;
        (!is_named).then(|| format!("in {}", self.kinds.join(", ")))
    }

    /// The rule's id and its gates.
    pub(crate) fn basis(&self) -> Option<String> {
        let rule = self.difference.rule.iter().map(|id| format!("rule {id}"));
        let parts: Vec<String> = rule.chain(self.difference.gates.iter().map(|gate| format!("gate {gate}"))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

impl Section {
    pub(crate) const ALL: [Self; 6] =
        [Self::Breaking, Self::MayBreak, Self::Deprecated, Self::New, Self::Loosened, Self::MayLoosen];

    pub(crate) fn name(self) -> &'static str {
        ["breaking", "mayBreak", "deprecated", "new", "loosened", "mayLoosen"][self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Breaking => "Can break a valid manifest",
            Self::MayBreak => "May break: no example was found",
            Self::Deprecated => "Deprecated",
            Self::New => "New",
            Self::Loosened => "Loosened",
            Self::MayLoosen => "May be looser: no example was found",
        }
    }

    /// The section of the changes like its own that have no example.
    fn unconfirmed(self) -> Option<Self> {
        match self {
            Self::Breaking => Some(Self::MayBreak),
            Self::Loosened => Some(Self::MayLoosen),
            _ => None,
        }
    }
}

impl Diff {
    pub(crate) fn section(&self, section: Section) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.section() == section)
    }

    /// Those without an example count too, so that nobody who waits for a breaking change misses one.
    pub(crate) fn count(&self, section: Section) -> usize {
        [section].into_iter().chain(section.unconfirmed()).map(|section| self.section(section).count()).sum()
    }

    /// Such as `3 breaking (1 without an example), 5 new`.
    pub(crate) fn tally(&self) -> String {
        let part = |section: Section| {
            let (number, name) = (self.count(section), section.name());
            match section.unconfirmed().map_or(0, |apart| self.count(apart)) {
                0 => (number > 0).then(|| format!("{number} {name}")),
                apart => Some(format!("{number} {name} ({apart} without an example)")),
            }
        };
        let parts =
            [Section::Breaking, Section::Deprecated, Section::New, Section::Loosened].into_iter().filter_map(part);
        if self.changes.is_empty() { "no changes".to_owned() } else { parts.collect::<Vec<_>>().join(", ") }
    }

    /// The changes by section, for a terminal.
    pub(crate) fn lines(&self) -> Vec<String> {
        const PLACES_SHOWN: usize = 2;
        let mut lines = Vec::new();
        for changes in self.changes.chunk_by(|a, b| a.section() == b.section()) {
            lines.extend([String::new(), changes[0].section().title().to_owned()]);
            for change in changes {
                lines.push(format!("  {}", change.sentence()));
                let mut notes = Vec::from_iter(change.basis());
                notes.extend(change.kinds_in_words());
                let shown = change.places.iter().take(PLACES_SHOWN).map(Place::to_string);
                let mut others: Vec<String> = shown.filter(|place| *place != change.subject).collect();
                others.extend(change.places_beyond(PLACES_SHOWN));
                if change.difference.aspect != Aspect::ApiVersion && !others.is_empty() {
                    notes.push(format!("at {}", others.join(", ")));
                }
                notes.extend(change.example.iter().flat_map(Example::lines));
                lines.extend(notes.iter().map(|note| format!("      {note}")));
            }
        }
        lines
    }
}
