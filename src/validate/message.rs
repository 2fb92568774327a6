//! What a diagnostic says, as data. It is put into words here, and only when it is printed.

use std::fmt;

use serde_json::Value as Json;

use crate::cel::MAX_COST;
use crate::field_path::FieldPath;
use crate::model::GroupVersionKind;
use crate::model::constraint::{Constraint, one_of};
use crate::model::types::Types;

#[derive(Debug, Clone)]
pub(crate) enum Message {
    /// With the field's name, unless that is withheld.
    UnknownField(Option<String>),
    WrongType {
        expected: Types,
        found: Types,
    },
    Missing {
        is_written_empty: bool,
        choices: Vec<Json>,
    },
    MustBe(Requirement),
    KeyMustBe(Requirement),
    /// An item is the same as the one at `first`, or has the same `keys`.
    Repeats {
        keys: Vec<String>,
        first: usize,
    },
    /// With the immutable field, if the change is beneath it, and the words that say when it is immutable.
    Immutable {
        within: Option<FieldPath>,
        when: Option<String>,
    },
    /// Unless one of these feature gates is on.
    Dropped(Vec<&'static str>),
    /// A CEL rule is false, or ends in an error.
    Rule {
        statement: String,
        detail: Option<String>,
    },
    /// Of a kind, or else of the field.
    Deprecated {
        kind: Option<GroupVersionKind>,
        advice: String,
    },
    /// A rule, or else all that are left, would take more than this many steps.
    TooCostly {
        rule: Option<String>,
        limit: u64,
    },
    /// By an admission policy, in its own words.
    Denied {
        policy: String,
        statement: String,
    },
    Undecided {
        policy: String,
        doubt: Doubt,
    },
    /// In the words of whoever has found it.
    Sentence(String),
}

/// Why an admission policy could not be decided.
#[derive(Debug, Clone)]
pub(crate) enum Doubt {
    NoNamespace,
    /// The Namespace of this name is not known.
    Namespace(String),
    /// The policy is written for another version of the kind.
    OtherVersion,
    /// The title of something that may change the object.
    Mutation(String),
    ServiceAccount,
    /// A part of an expression, such as `request.userInfo`.
    Value(String),
    Function(String),
    TooCostly,
    Unreadable,
}

/// What a value must be.
#[derive(Debug, Clone)]
pub(crate) enum Requirement {
    Constraint(Constraint),
    /// Go measures text in bytes.
    MaxBytes(u64),
    Range(i64, i64),
    /// In an overlay's words, or in those for a format.
    Described(String),
}

/// A change that would most likely mend the value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Fix {
    Quote,
    Unquote,
    /// A map is written where a list belongs.
    AddDashes,
    Rename(String),
    /// A `${VAR}` is taken as text.
    Substitute,
}

impl Message {
    /// Drops whatever it has taken from the object.
    pub(super) fn withhold_input(&mut self) {
        if let Self::UnknownField(taken) | Self::Rule { detail: taken, .. } = self {
            *taken = None;
        }
    }
}

impl From<String> for Message {
    fn from(sentence: String) -> Self {
        Self::Sentence(sentence)
    }
}

impl From<&str> for Message {
    fn from(sentence: &str) -> Self {
        Self::Sentence(sentence.to_owned())
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownField(Some(name)) => write!(formatter, "unknown field `{name:.100}`"),
            Self::UnknownField(None) => write!(formatter, "unknown field"),
            Self::WrongType { expected, found } => {
                let found = match *found {
                    Types::BOOLEAN => "a boolean".to_owned(),
                    Types::NUMBER if expected.contains(Types::INTEGER) => "a fraction".to_owned(),
                    Types::INTEGER => types_in_words(Types::NUMBER),
                    other => types_in_words(other),
                };
                write!(formatter, "must be {}, not {found}", types_in_words(*expected))
            }
            Self::Missing { is_written_empty, choices } => {
                formatter.write_str(if *is_written_empty { "may not be empty" } else { "is missing" })?;
                if choices.is_empty() { Ok(()) } else { write!(formatter, "; it must be {}", one_of(choices)) }
            }
            Self::MustBe(requirement) => write!(formatter, "must be {requirement}"),
            Self::KeyMustBe(requirement) => write!(formatter, "the key must be {requirement}"),
            Self::Repeats { keys, first } => {
                let what = if keys.is_empty() { String::new() } else { format!("the {} of ", keys.join(" and ")) };
                write!(formatter, "repeats {what}item {first} of the list")
            }
            Self::Immutable { within, when } => {
                within.iter().try_for_each(|field| write!(formatter, "this part of {field} "))?;
                formatter.write_str("cannot be changed")?;
                when.iter().try_for_each(|when| write!(formatter, " {when}"))
            }
            Self::Dropped(gates) => {
                write!(
                    formatter,
                    "the server discards this field, since the feature gate {} is off",
                    gates.join(" or ")
                )
            }
            Self::Rule { statement, detail } => {
                formatter.write_str(&statement.split_whitespace().collect::<Vec<_>>().join(" "))?;
                detail.iter().try_for_each(|detail| write!(formatter, " ({detail})"))
            }
            Self::Deprecated { kind: None, advice } => write!(formatter, "is deprecated: {advice}"),
            Self::Deprecated { kind: Some(name), advice } => {
                write!(formatter, "{} {} is deprecated: {advice}", name.api_version(), name.kind)
            }
            Self::TooCostly { rule: Some(rule), limit } => {
                write!(formatter, "{rule} is not checked: it takes more than the limit of {limit} steps")
            }
            Self::TooCostly { rule: None, limit } => {
                write!(formatter, "its rules take more than the limit of {limit} steps, so the rest are not run")
            }
            Self::Denied { policy, statement } => write!(formatter, "{statement:.2000} (admission policy {policy})"),
            Self::Undecided { policy, doubt } => {
                write!(formatter, "the admission policy {policy} is undecided: {doubt}")
            }
            Self::Sentence(sentence) => formatter.write_str(sentence),
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoNamespace => write!(formatter, "the object names no namespace; give one with --namespace"),
            Self::Namespace(name) => write!(
                formatter,
                "it depends on the Namespace `{name}`; put one of that name among the manifests or the policies"
            ),
            Self::OtherVersion => {
                write!(formatter, "it reads another apiVersion, to which the server would convert the object")
            }
            Self::Mutation(title) => write!(formatter, "{title} may set what it asks for"),
            Self::ServiceAccount => {
                write!(formatter, "it depends on the service account and the token that the server may add")
            }
            Self::Value(name) => write!(formatter, "it reads `{name}`, which only the server knows in full"),
            Self::Function(name) => write!(formatter, "it calls `{name}`, which kubeschema does not have"),
            Self::TooCostly => write!(formatter, "it takes more than the limit of {MAX_COST} steps"),
            Self::Unreadable => write!(formatter, "a part of it cannot be evaluated offline"),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constraint(constraint) => constraint.fmt(formatter),
            Self::MaxBytes(most) => write!(formatter, "text of at most {most} bytes"),
            Self::Range(least, most) => write!(formatter, "a whole number from {least} to {most}"),
            Self::Described(words) => formatter.write_str(words),
        }
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Quote => formatter.write_str("put it in quotes"),
            Self::Unquote => formatter.write_str("remove the quotes"),
            Self::AddDashes => formatter.write_str("start each item with a dash"),
            Self::Substitute => {
                formatter.write_str("if this is a variable, it needs a Flux postBuild that substitutes, or --var")
            }
            Self::Rename(name) => write!(formatter, "did you mean `{name}`?"),
        }
    }
}

impl Fix {
    /// The nearest of the right names, if one is near.
    pub(super) fn rename<'n>(wrong: &str, right: impl IntoIterator<Item = &'n str>) -> Option<Self> {
        const LONGEST_NAME: usize = 100;
        let nearest = (wrong.len() < LONGEST_NAME).then(|| crate::suggest::nearest(wrong, right)).flatten();
        nearest.map(|name| Self::Rename(name.to_owned()))
    }
}

fn types_in_words(types: Types) -> String {
    const WORDS: [(Types, &str); 7] = [
        (Types::OBJECT, "a map"),
        (Types::ARRAY, "a list"),
        (Types::STRING, "a string"),
        (Types::NUMBER, "a number"),
        (Types::INTEGER, "a whole number"),
        (Types::BOOLEAN, "true or false"),
        (Types::NULL, "null"),
    ];
    let is_said = |own: Types| types.contains(own) && !(own == Types::INTEGER && types.contains(Types::NUMBER));
    WORDS.into_iter().filter(|(own, _)| is_said(*own)).map(|(_, words)| words).collect::<Vec<_>>().join(" or ")
}
