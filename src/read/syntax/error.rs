//! What can be wrong with the text of a JSON or YAML document.
//!
//! A document that does not parse may be a Secret, so no error holds any of its text. The two warnings about keys
//! are the exception: their document has parsed, and `withhold_keys` empties them if it holds a Secret.

use serde_saphyr::granit_parser::ErrorKind;

use super::limits::{MAX_ALIASED_VALUES, MAX_DEPTH, MAX_TEXT, MAX_VALUES};
use crate::error::{Error, Position};
use crate::model::text::quoted;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    pub problem: Problem,
    pub position: Position,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{}{}", yaml_cause(.0), .1.map(|hint| format!("; {hint}")).unwrap_or_default())]
    Yaml(ErrorKind, Option<&'static str>),
    /// In serde_json's words, which quote nothing.
    #[error("{0}")]
    Json(String),
    #[error("the JSON ends too early, so the file may be truncated")]
    TruncatedJson,
    #[error(
        "this is a Helm template; render it first, as in `helm template CHART --include-crds | kubeschema build -`"
    )]
    Template,
    #[error("kubectl cannot parse this: {0}")]
    Refused(Refusal),

    #[error("nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("the document holds more than the limit of {MAX_VALUES} values; split it")]
    TooManyValues,
    #[error("the document holds more than the limit of {} MB of text; split it", MAX_TEXT >> 20)]
    TooMuchText,
    #[error("its aliases copy more than the limit of {MAX_ALIASED_VALUES} values")]
    TooManyCopies,
    #[error("the document has too many spellings like this one, which kubectl takes but YAML 1.2 does not")]
    TooManyRespellings,

    #[error("this alias is inside its own anchor")]
    RecursiveAlias,
    #[error("`<<` takes a map or a list of maps")]
    BadMerge,
    #[error("a key cannot be a list or a map")]
    CollectionAsKey,
    #[error("kubectl takes no null as a key; put it in quotes")]
    NullAsKey,
    #[error("JSON has no such number; put it in quotes if it is text")]
    NotFinite,
    #[error("the value does not fit its tag !!{0}")]
    WrongTag(&'static str),

    #[error("the document ends here, and kubectl ignores what follows; mend the indentation, or add `---`")]
    IgnoredRest,
    #[error("a second object starts here, so a `---` line is missing; kubectl reads only the last object")]
    MissingSeparator,

    #[error("{} is repeated, and the last one wins, as in kubectl", the_key(.0))]
    RepeatedKey(Option<String>),
    #[error("the key {} is repeated, and the last one wins, as in kubectl; a `---` line may be missing", quoted(.0))]
    RepeatedTypeKey(&'static str),
    /// How it is written, and how it is read.
    #[error("kubectl reads {}; put it in quotes to keep it", misread_key(.0))]
    MisreadKey(Option<(String, String)>),
    #[error("more keys from here on are repeated or misread")]
    MoreKeys,
}

/// YAML that other parsers take, and kubectl's does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("a control character must be written as an escape, in double quotes")]
    ControlCharacter,
    #[error("it takes this Unicode character for the end of the line; remove it")]
    UnicodeLineBreak,
    #[error("only a comment may follow `---` on its line")]
    TextAfterSeparator,
    #[error("it takes no directive such as `%YAML`")]
    Directive,
    #[error("`...` ends a document, but none has begun")]
    EndWithoutDocument,
    #[error("a tab stands where it expects spaces")]
    Tab,
    #[error(r"it has no escape `\/`; write the slash alone")]
    EscapedSlash,
    #[error(r"it takes no surrogate pair; write the character itself, or as `\U0001F600`")]
    Surrogate,
    #[error("inside [] or {{}}, text that starts with `:` or holds a `?` needs quotes")]
    UnquotedInFlow,
    #[error("a key and its colon must be on one line")]
    MultilineKey,
    #[error("an anchor's name takes only letters, digits, `-` and `_`")]
    AnchorName,
    #[error("a space must follow a tag; if this is text, put it in quotes")]
    Tag,
}

/// The parser's own words, less the one character that it would quote.
fn yaml_cause(kind: &ErrorKind) -> String {
    match kind {
        ErrorKind::UnexpectedCharacter { .. } => "unexpected character".to_owned(),
        _ => kind.to_string(),
    }
}

fn the_key(key: &Option<String>) -> String {
    key.as_ref().map_or("a key".to_owned(), |key| format!("the key {}", quoted(key)))
}

fn misread_key(key: &Option<(String, String)>) -> String {
    match key {
        Some((written, read)) => format!("the key {written} as {}", quoted(read)),
        None => "this key as a number or a boolean".to_owned(),
    }
}

impl Problem {
    pub(crate) fn at(self, position: Position) -> SyntaxError {
        SyntaxError { problem: self, position }
    }

    /// Whether kubectl still sends the objects.
    pub(crate) fn is_warning(&self) -> bool {
        matches!(self, Self::RepeatedKey(_) | Self::RepeatedTypeKey(_) | Self::MisreadKey(_) | Self::MoreKeys)
    }

    pub(crate) fn withhold_keys(&mut self) {
        match self {
            Self::RepeatedKey(key) => *key = None,
            Self::MisreadKey(key) => *key = None,
            _ => {}
        }
    }
}

impl From<SyntaxError> for Error {
    fn from(SyntaxError { problem, position }: SyntaxError) -> Self {
        Self::new(problem).at_position(position)
    }
}
