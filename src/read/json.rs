//! JSON's faults, in the words of our messages.

use crate::error::Error;

pub(super) fn json_failure(error: &serde_json::Error) -> Error {
    Error::new(json_cause(error)).at(format!("line {}, column {}", error.line(), error.column()))
}

pub(super) fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause) {
        "recursion limit exceeded" => "nested deeper than the limit of 127 levels".to_owned(),
        cause if error.is_eof() => format!("the JSON ends too early, so the file may be truncated ({cause})"),
        cause => cause.to_owned(),
    }
}
