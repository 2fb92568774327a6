//! One rule, as `kubeschema rules`, `diff` and the site tell of it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Restriction, sparse_json};
use crate::overlay::Layer;
use crate::overlay::item::{Body, Item, Route};

sparse_json! {
    #[derive(Clone, Default, Serialize, Deserialize)]
    pub(crate) struct Rule {
        /// An outline has only the last part of a CRD's, such as `rule-0`. The kind and the path come before it.
        pub id: String,
        /// In a list or on a page: the ids of other rules that say the same there. A skip must name them too.
        pub same_as: Vec<String>,
        pub author: Author,
        pub phase: Phase,
        /// The field that its error points at.
        pub field: Option<String>,
        #[serde(rename = "text")]
        pub message: Message,
        /// None for a rule that is made of keywords, and empty for one that only the server can evaluate.
        pub expression: Option<String>,
        pub limits: Vec<Restriction>,
        pub enforced: Enforced,
        /// Why the schemas do not enforce it in full.
        pub reason: Option<String>,
        /// Whether `kubeschema check` evaluates all of it. None for an admission policy, where that depends on the object.
        pub is_run_by_check: Option<bool>,
        /// The feature gates that it depends on, such as `ImageVolume=true`.
        pub gates: Vec<String>,
        /// Whether it was read from upstream's source, and no server has proven it.
        #[serde(rename = "read")]
        pub is_unproven: bool,
        /// The id of the rule that this approximates.
        pub part_of: Option<String>,
        /// The overlay's item that states it.
        #[serde(skip)]
        pub item: Option<(Arc<Item>, Layer)>,
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Author {
    #[default]
    BuiltIn,
    /// Pod Security, an admission policy or an overlay of the user's.
    User,
    Spec,
    Crd,
    /// The decoder of a [`Syntax`](super::Syntax).
    #[serde(rename = "form")]
    Decoder,
}

/// When a rule has a say. A schema sees one object, so it can hold only those of a create.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Phase {
    #[default]
    Create,
    Update,
    /// It refuses nothing.
    Warning,
}

/// How much of a rule the schemas enforce.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Enforced {
    #[default]
    Full,
    Partial,
    No,
}

/// What a rule says. It is stored as the text that follows a field's name, such as " must be at most 3".
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Message {
    pub lead: Lead,
    pub words: String,
}

/// What stands between the name of a field and the words of a rule.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Lead {
    /// The words stand by themselves, so they may have any grammar.
    #[default]
    Colon,
    MustBe,
    MustBeSetAnd,
}

impl Lead {
    pub(crate) fn then(self, words: impl ToString) -> Message {
        Message { lead: self, words: words.to_string() }
    }

    fn text(self) -> &'static str {
        match self {
            Self::Colon => "",
            Self::MustBe => "must be ",
            Self::MustBeSetAnd => "must be set; ",
        }
    }
}

/// The message without a subject.
impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.lead.text(), self.words)
    }
}

impl From<Message> for String {
    fn from(message: Message) -> Self {
        if message.lead == Lead::Colon { format!(": {message}") } else { format!(" {message}") }
    }
}

impl From<String> for Message {
    fn from(stored: String) -> Self {
        let after = |lead: Lead| Some(lead.then(stored.strip_prefix(' ')?.strip_prefix(lead.text())?));
        let alone = || Lead::Colon.then(stored.trim_start_matches([':', ' ']));
        after(Lead::MustBeSetAnd).or_else(|| after(Lead::MustBe)).unwrap_or_else(alone)
    }
}

impl Rule {
    pub(crate) fn of_overlay(route: &Route, message: Message) -> Self {
        let (range, is_builtin) = (&route.reach.range, route.layer.is_builtin());
        Self {
            id: route.id(),
            author: if is_builtin { Author::BuiltIn } else { Author::User },
            message,
            gates: range.conditions.iter().map(ToString::to_string).collect(),
            is_unproven: is_builtin && range.is_beyond_proof(),
            part_of: route.part_of().map(str::to_owned),
            item: route.application().map(|application| (Arc::clone(&application.item), route.layer)),
            ..Self::default()
        }
    }

    /// A rule that a spec or a CRD states itself.
    pub(crate) fn of_source(id: String, message: Message) -> Self {
        Self { id, author: Author::Spec, message, ..Self::default() }
    }

    /// Whether a reader who is told of this rule learns nothing from the other. A generated overlay often repeats the
    /// values that a written one lists.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let is_also_required = self.message.lead == Lead::MustBeSetAnd;
        let has_same_words = self.message == other.message
            || is_also_required && other.message == Lead::MustBe.then(&self.message.words)
            || is_also_required && other.id == self.id && other.message == Lead::MustBe.then("set");
        has_same_words
            && (&self.field, self.phase, &self.part_of) == (&other.field, other.phase, &other.part_of)
            && (self.id == other.id
                || self.item.is_some() && other.item.is_some() && self.expression == other.expression)
    }

    /// Where two variants of a rule are told of as one, it is enforced only as far as the weaker is.
    pub(super) fn weaken_to(&mut self, variant: &Self) {
        if variant.enforced > self.enforced {
            (self.enforced, self.is_run_by_check) = (variant.enforced, variant.is_run_by_check);
            self.reason.clone_from(&variant.reason);
        }
    }

    /// Its own, and those of the rules that say the same.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id).chain(&self.same_as).map(String::as_str)
    }

    pub(crate) fn is_cel_of_source(&self) -> bool {
        self.item.is_none() && self.expression.is_some()
    }

    /// The name of the admission policy that it comes from.
    pub(crate) fn policy(&self) -> Option<&str> {
        let Body::Rule(rule) = &self.item.as_ref()?.0.body else { return None };
        Some(&rule.admission.as_ref()?.policy.name)
    }

    pub(crate) fn cel(&self) -> Option<&str> {
        self.expression.as_deref().filter(|text| !text.is_empty())
    }
}
