//! One thing that is wrong with an object.

use std::collections::HashSet;

use serde::Serialize;

pub(crate) use crate::field_path::Step;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    /// The server refuses the object.
    Error,
    Warning,
}

#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub severity: Severity,
    /// Its end may be missing from the object.
    pub path: Vec<Step>,
    /// Whether it is the last key of the path that is wrong, and not its value.
    pub is_about_key: bool,
    pub rule: String,
    /// The id of the rule that this one approximates.
    pub part_of: Option<String>,
    pub message: String,
}

impl Fault {
    pub(crate) fn error(path: Vec<Step>, rule: impl Into<String>, message: impl Into<String>) -> Self {
        let (rule, message) = (rule.into(), message.into());
        Self { severity: Severity::Error, path, is_about_key: false, rule, part_of: None, message }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// As the server writes it: `spec.containers[0].resources.limits[cpu]`.
pub(crate) fn path_text(path: &[Step]) -> String {
    let text = |(position, step): (usize, &Step)| match step {
        Step::Field(name) if position == 0 => name.clone(),
        Step::Field(name) => format!(".{name}"),
        Step::Key(key) => format!("[{key}]"),
        Step::Item(index) => format!("[{index}]"),
    };
    path.iter().enumerate().map(text).collect()
}

/// One slip gives one fault: an approximation yields to its rule, and the same words at one place are said once.
pub(crate) fn without_echoes(mut faults: Vec<Fault>) -> Vec<Fault> {
    let broken: HashSet<String> =
        faults.iter().filter(|fault| fault.is_error()).map(|fault| fault.rule.clone()).collect();
    let mut said = HashSet::new();
    faults.retain(|fault| {
        fault.part_of.as_ref().is_none_or(|whole| !broken.contains(whole))
            && said.insert((fault.path.clone(), fault.message.clone()))
    });
    faults
}
