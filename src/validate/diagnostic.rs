//! One thing that is wrong with an object: how grave it is, where, by which rule, and what to do about it.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use super::message::{Fix, Message};
use super::remark::Remark;
use crate::field_path::{FieldPath, Step};
use crate::model::GroupVersionKind;
use crate::model::types::Types;
use crate::overlay::Layer;
use crate::overlay::file::syntax::OnUpdate;

/// Whether the API server would refuse the object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It would.
    Error,
    /// It would not, or that cannot be told.
    Warning,
}

/// One thing that is wrong with an object. It prints as `path: message`.
///
/// Of a Secret, neither the path nor the message shows a value, or a key that may be a misplaced value.
#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    /// Its end may be missing from the object.
    pub(crate) path: FieldPath,
    /// Whether it is the last key of the path that is wrong, and not its value.
    pub(crate) is_about_key: bool,
    pub(crate) rule: String,
    pub(crate) message: Box<Message>,
    pub(crate) fix: Option<Fix>,
    /// The id of the rule that this one approximates.
    pub(super) part_of: Option<Box<str>>,
    /// Of the overlay that has the rule.
    pub(crate) layer: Layer,
    pub(super) relaxation: Relaxation,
    remarks: Box<[Remark]>,
    is_in_secret: bool,
}

/// When an update gets past a check that a create does not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Relaxation {
    #[default]
    Never,
    Always,
    IfStoredBreaksRule,
    /// A custom resource's ratcheting. The value that was checked is this many steps along the path.
    IfUnchanged {
        depth: u16,
    },
    /// A custom resource's list types are not checked if the stored object breaks any of them.
    IfStoredRepeats,
}

impl From<OnUpdate> for Relaxation {
    fn from(stated: OnUpdate) -> Self {
        match stated {
            OnUpdate::Check => Self::Never,
            OnUpdate::Skip => Self::Always,
            OnUpdate::Ratchet => Self::IfStoredBreaksRule,
        }
    }
}

impl Diagnostic {
    pub(crate) fn error(path: Vec<Step>, rule: impl Into<String>, message: impl Into<Message>) -> Self {
        Self {
            severity: Severity::Error,
            path: FieldPath(path),
            is_about_key: false,
            rule: rule.into(),
            message: Box::new(message.into()),
            fix: None,
            part_of: None,
            layer: Layer::BuiltIn,
            relaxation: Relaxation::Never,
            remarks: Box::default(),
            is_in_secret: false,
        }
    }

    pub(crate) fn warning(path: Vec<Step>, rule: impl Into<String>, message: impl Into<Message>) -> Self {
        Self::error(path, rule, message).into_warning()
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(crate) fn about_key(self) -> Self {
        Self { is_about_key: true, ..self }
    }

    pub(super) fn add_remark(&mut self, remark: Remark) {
        self.remarks = self.remarks.iter().cloned().chain([remark]).collect();
    }

    /// Whether it takes an earlier state to find it.
    pub(crate) fn is_about_a_change(&self) -> bool {
        self.remarks.iter().any(|remark| matches!(remark, Remark::WayOut(_) | Remark::Kept(_)))
    }

    /// Leaves out the old and the new value, if either may be secret.
    pub(crate) fn withhold_values_if(&mut self, is_secret: impl Fn(&serde_json::Value) -> bool) {
        let shows_secret =
            |remark: &&Remark| matches!(remark, Remark::Changed { old, new } if is_secret(old) || is_secret(new));
        self.remarks = self.remarks.iter().filter(|remark| !shows_secret(remark)).cloned().collect();
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The id of the rule, such as `service/ports-required`.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// Whether the API server would refuse the object for it.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The path within the object, such as `spec.containers[0].image`. It is empty for the object as a whole.
    pub fn path(&self) -> String {
        let mut shown = self.path.clone();
        let unknown_field = matches!(*self.message, Message::UnknownField(None)).then(|| shown.0.len() - 1);
        for (position, step) in shown.0.iter_mut().enumerate().filter(|_| self.is_in_secret) {
            match step {
                Step::Field(name) if Some(position) == unknown_field => *name = "…".into(),
                Step::Key(key) => *key = "…".into(),
                _ => {}
            }
        }
        shown.to_string()
    }

    /// What is wrong, and how to fix it where that is plain.
    pub fn message(&self) -> String {
        let fix = self.fix.iter().map(|fix| format!("; {fix}"));
        [self.message.to_string()].into_iter().chain(fix).chain(self.remarks.iter().map(Remark::to_string)).collect()
    }

    /// Whether the other says the same of the same place.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.path == other.path && self.rule == other.rule
    }

    /// Diagnostics of different objects that have the same key have one cause, and need to be shown only once.
    pub(crate) fn shared_cause(&self) -> Option<String> {
        match &*self.message {
            Message::Undecided { policy, .. } => Some(policy.clone()),
            Message::Sentence(sentence) if self.rule == "kind/unknown" => Some(sentence.clone()),
            _ => None,
        }
    }

    /// Whether the value is wrong by itself, whatever else the object has.
    pub(crate) fn is_about_one_value(&self) -> bool {
        match *self.message {
            Message::WrongType { found, .. } => found != Types::NULL,
            Message::MustBe(_) | Message::UnknownField(_) | Message::KeyMustBe(_) => true,
            _ => false,
        }
    }

    /// A slip in YAML easily makes a key of a password, as in `{token:abc}`. So keys are as secret as values.
    pub(super) fn withhold_secrets(&mut self, kind: &GroupVersionKind) {
        let is_generator =
            |step: &Step| matches!(step, Step::Field(name) if name.eq_ignore_ascii_case("secretGenerator"));
        if kind.is_secret() || self.path.0.len() > 1 && is_generator(&self.path.0[0]) {
            self.withhold_input();
        }
    }

    /// For what is in a Secret, or has come from one.
    pub(crate) fn withhold_input(&mut self) {
        self.is_in_secret = true;
        self.remarks = self.remarks.iter().filter(|remark| !remark.quotes_input()).cloned().collect();
        // A slip of the keys in a field's name, as in `stringDta`, is nobody's password.
        let is_misspelt_field = match (&*self.message, &self.fix) {
            (Message::UnknownField(Some(written)), Some(Fix::Rename(meant))) => {
                strsim::osa_distance(written, meant) <= 2
            }
            _ => false,
        };
        if !is_misspelt_field {
            self.message.withhold_input();
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.path.0.is_empty() { "" } else { ": " };
        write!(formatter, "{}{separator}{}", self.path(), self.message())
    }
}

pub(super) fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// One slip gives one diagnostic: an approximation yields to its rule, and the same words at one place are said once.
pub(crate) fn without_echoes(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let broken_rules: HashSet<String> = errors.map(|error| error.rule.clone()).collect();
    let mut said = HashSet::new();
    diagnostics.retain(|diagnostic| {
        let is_approximation = diagnostic.part_of.as_ref().is_some_and(|whole| broken_rules.contains(&**whole));
        !is_approximation && said.insert((diagnostic.path.clone(), diagnostic.message.to_string()))
    });
    diagnostics
}
