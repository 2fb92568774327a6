//! Treats what is encrypted, and the variables in an object that no Flux Kustomization has rendered.

use serde_json::Value;

use super::secrets::mark_encrypted;
use super::variables::{Unset, Variables};
use super::{Options, flux};
use crate::unknown;

#[derive(Clone, Default)]
pub(crate) struct Placeholders {
    knows_sops: bool,
    /// None if every `${VAR}` is text.
    variables: Option<Variables>,
}

impl Placeholders {
    /// `is_substituted` says that some Flux Kustomization among the files substitutes variables.
    pub(super) fn new(options: &Options, is_substituted: bool) -> Self {
        let mut variables = Variables::given(options);
        variables.unset = if is_substituted { Unset::Unknown } else { Unset::Text };
        let has_any = options.renders && (is_substituted || !variables.is_empty());
        Self { knows_sops: options.renders, variables: has_any.then_some(variables) }
    }

    /// For the objects of a target that has a say in its variables.
    pub(super) fn without_variables(&self) -> Self {
        Self { knows_sops: self.knows_sops, variables: None }
    }

    /// The object as it would be sent, unless that is how it is written.
    pub(crate) fn applied_to(&self, written: &Value) -> Option<Value> {
        let variables =
            self.variables.as_ref().filter(|_| has_variable(written) && !flux::forbids_substitution(written));
        let may_be_encrypted = self.knows_sops && (written.get("sops").is_some() || written["kind"] == "Secret");
        (variables.is_some() || may_be_encrypted).then(|| {
            let mut object = written.clone();
            mark_encrypted(&mut object);
            variables.into_iter().for_each(|variables| substitute(&mut object, variables));
            object
        })
    }
}

impl Variables {
    /// Those of `--var`.
    pub(super) fn given(options: &Options) -> Self {
        let mut variables = Self::default();
        options.variables.iter().for_each(|(name, value)| variables.set(name, value, None));
        variables
    }
}

pub(crate) fn has_variable(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains("${"),
        Value::Array(items) => items.iter().any(has_variable),
        Value::Object(entries) => entries.iter().any(|(key, value)| key.contains("${") || has_variable(value)),
        _ => false,
    }
}

/// Flux substitutes in the text of the whole object. This keeps to each value, so that every field keeps its line.
fn substitute(value: &mut Value, variables: &Variables) {
    let expanded = |text: &str| match variables.expand(text) {
        Ok(expanded) => expanded,
        Err(_) if variables.unset == Unset::Unknown => unknown::instead_of(text),
        Err(_) => text.to_owned(),
    };
    match value {
        Value::String(text) if text.contains("${") => {
            // In that text, `${REPLICAS}` has no quotes around it.
            let text = expanded(text);
            *value = serde_json::from_str(&text)
                .ok()
                .filter(|bare: &Value| bare.is_number() || bare.is_boolean())
                .unwrap_or(text.into());
        }
        Value::Array(items) => items.iter_mut().for_each(|item| substitute(item, variables)),
        Value::Object(entries) => {
            entries.values_mut().for_each(|part| substitute(part, variables));
            if entries.keys().any(|key| key.contains("${")) {
                *entries = std::mem::take(entries).into_iter().map(|(key, part)| (expanded(&key), part)).collect();
            }
        }
        _ => {}
    }
}
