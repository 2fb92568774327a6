//! The result of parsing one document: its value, and what is wrong with the text although it has a value.

use serde_json::Value;

use super::error::{Problem, SyntaxError};
use crate::error::Position;

const MAX_WARNINGS: usize = 20;

#[derive(Default)]
pub(crate) struct Parsed {
    pub value: Value,
    pub warnings: Vec<SyntaxError>,
    /// Says where a whole part of the text is lost, as it is to kubectl.
    pub loss: Option<SyntaxError>,
    /// The first place that is valid YAML, but not to kubectl.
    pub refusal: Option<SyntaxError>,
    /// The text that was parsed in the end, if the original had spellings that only kubectl knows. It has the same lines.
    pub respelled: Option<String>,
    /// The first place at which `apiVersion` or `kind` comes again.
    second_start: Option<Position>,
    replaces_a_top_key: bool,
}

impl Parsed {
    pub(crate) fn whole(self) -> Result<Value, SyntaxError> {
        self.refusal.or(self.loss).map_or(Ok(self.value), Err)
    }

    pub(super) fn warn(&mut self, problem: Problem, position: Position) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(problem.at(position)),
            MAX_WARNINGS => self.warnings.push(Problem::MoreKeys.at(position)),
            _ => {}
        }
    }

    pub(super) fn note_repeated_key(&mut self, key: &str, depth: usize, is_change: bool, position: Position) {
        let type_key = ["apiVersion", "kind"].into_iter().find(|name| depth == 0 && *name == key);
        if type_key.is_some() {
            self.second_start.get_or_insert(position);
        }
        self.replaces_a_top_key |= depth == 0 && is_change;
        if let Some(start) = self.second_start.filter(|_| self.replaces_a_top_key) {
            self.loss.get_or_insert(Problem::MissingSeparator.at(start));
            self.warnings.retain(|warning| warning.position != start);
        } else {
            self.warn(type_key.map_or(Problem::RepeatedKey(Some(key.to_owned())), Problem::RepeatedTypeKey), position);
        }
    }
}
