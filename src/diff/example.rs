//! The example of a change: a manifest, and what each side makes of it.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::field_path::Step;
use crate::validate::Diagnostic;

/// In bytes. A longer one, as for a list of a hundred items, is only in the JSON.
const LONGEST_SHOWN: usize = 900;

#[derive(Serialize)]
pub(crate) struct Example {
    #[serde(rename = "example")]
    pub manifest: Value,
    /// For a transition rule: the stored object that the manifest updates.
    #[serde(rename = "exampleUpdates", skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Value>,
    pub verdicts: Verdicts,
}

#[derive(Serialize)]
pub(crate) struct Verdicts {
    pub old: Verdict,
    pub new: Verdict,
}

/// With all but `Refused` and `Unserved`, the server takes the manifest.
#[derive(Clone, Serialize)]
#[serde(tag = "outcome", rename_all = "camelCase")]
pub(crate) enum Verdict {
    Accepted,
    Refused {
        rule: String,
        message: String,
    },
    Warned {
        rule: String,
        message: String,
    },
    /// The release lacks the kind, or with `off_by_default` serves it only when it is told to.
    #[serde(rename_all = "camelCase")]
    Unserved {
        off_by_default: bool,
    },
    /// What the stored object has at a JSON pointer, whether the manifest or a default has put it there.
    Stored {
        pointer: String,
        value: Value,
    },
    /// The stored object has nothing there.
    NotStored {
        pointer: String,
    },
    Namespaced,
    ClusterWide,
    /// The spec, the CRD or an overlay says so.
    Deprecated,
}

impl Verdict {
    pub(super) fn of(found: &Diagnostic) -> Self {
        let (rule, message) = (found.rule.clone(), found.to_string());
        if found.is_error() { Self::Refused { rule, message } } else { Self::Warned { rule, message } }
    }

    pub(super) fn storing(path: &[Step], value: Option<&Value>) -> Self {
        let token = |step: &Step| match step {
            Step::Field(name) | Step::Key(name) => format!("/{}", name.replace('~', "~0").replace('/', "~1")),
            Step::Item(index) => format!("/{index}"),
        };
        let pointer = path.iter().map(token).collect();
        match value {
            Some(value) => Self::Stored { pointer, value: value.clone() },
            None => Self::NotStored { pointer },
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Accepted => "accepted",
            Self::Refused { .. } => "refused",
            Self::Warned { .. } => "warned of",
            Self::Unserved { off_by_default: false } => "not served",
            Self::Unserved { .. } => "not served by default",
            Self::Stored { value, .. } => return write!(formatter, "stored with {:.60}", in_flow_style(value)),
            Self::NotStored { .. } => "stored without it",
            Self::Namespaced => "namespaced",
            Self::ClusterWide => "cluster-wide",
            Self::Deprecated => "deprecated",
        })
    }
}

impl Example {
    pub(super) fn new(manifest: Value, old: Verdict, new: Verdict) -> Self {
        Self { manifest, earlier: None, verdicts: Verdicts { old, new } }
    }

    pub(super) fn reversed(self) -> Self {
        Self { verdicts: Verdicts { old: self.verdicts.new, new: self.verdicts.old }, ..self }
    }

    /// Such as `accepted, then refused`.
    pub(crate) fn caption(&self) -> String {
        format!("{}, then {}", self.verdicts.old, self.verdicts.new)
    }

    fn is_short(&self) -> bool {
        [&self.manifest].into_iter().chain(&self.earlier).all(|object| in_flow_style(object).len() <= LONGEST_SHOWN)
    }

    /// For a terminal.
    pub(super) fn lines(&self) -> Vec<String> {
        if !self.is_short() {
            return vec![format!("{}: a long example, which --json has", self.caption())];
        }
        let earlier = self.earlier.iter().map(|object| format!("as an update of {}", in_flow_style(object)));
        [format!("{}: {}", self.caption(), in_flow_style(&self.manifest))].into_iter().chain(earlier).collect()
    }

    /// A file that kubectl takes, with a line for each field at the top. An update follows the object that it is for.
    pub(crate) fn yaml(&self) -> Option<String> {
        let document = |object: &Value| {
            let lines = object.as_object().into_iter().flatten().map(entry_in_flow_style);
            lines.collect::<Vec<_>>().join("\n")
        };
        let documents: Vec<String> = self.earlier.iter().chain([&self.manifest]).map(document).collect();
        self.is_short().then(|| documents.join("\n---\n# An update of that\n"))
    }
}

/// YAML on one line.
fn in_flow_style(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(in_flow_style).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => {
            format!("{{{}}}", fields.iter().map(entry_in_flow_style).collect::<Vec<_>>().join(", "))
        }
        Value::String(text) if needs_no_quotes(text) => text.clone(),
        // JSON leaves these as they are, and YAML does not take them so.
        other => other.to_string().replace('\x7F', r"\u007F"),
    }
}

fn entry_in_flow_style((name, value): (&String, &Value)) -> String {
    format!("{}: {}", in_flow_style(&name.as_str().into()), in_flow_style(value))
}

fn needs_no_quotes(text: &str) -> bool {
    const NO_TEXT: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_./".contains(letter))
        && !NO_TEXT.iter().any(|word| text.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::read::yaml::{self, Dialect};

    #[test]
    fn what_is_shown_reads_back_as_it_was() {
        let manifest =
            json!({"kind": "K", "spec": {"on": ["No", "1", "a: b", "", "a\n\x7F", "x/y", 1.5, null, {}], "a#": true}});
        let shown = Example::new(manifest.clone(), Verdict::Accepted, Verdict::Accepted).yaml().unwrap();
        assert_eq!(yaml::from_str::<Value>(&shown, Dialect::Kubectl).unwrap(), manifest);
    }
}
