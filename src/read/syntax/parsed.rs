//! The result of parsing one document: its value, and warnings about what its author may not have meant.

use serde_json::Value;

use crate::error::{Error, Position, Result};
use crate::model::text::quoted;

const MAX_WARNINGS: usize = 20;

#[derive(Default)]
pub(crate) struct Parsed {
    pub value: Value,
    pub warnings: Vec<Error>,
    /// Says where a whole part of the text is lost, as it is to kubectl.
    pub loss: Option<Error>,
    /// The first place at which `apiVersion` or `kind` comes again.
    second_start: Option<Position>,
    replaces_a_top_key: bool,
}

impl Parsed {
    pub(crate) fn whole(self) -> Result<Value> {
        self.loss.map_or(Ok(self.value), Err)
    }

    pub(crate) fn warn(&mut self, place: Position, cause: &str) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(Error::new(cause).at_position(place)),
            MAX_WARNINGS => {
                self.warnings.push(Error::new("more keys from here on are repeated or misread").at_position(place))
            }
            _ => {}
        }
    }

    pub(crate) fn note_repeated_key(&mut self, key: &str, depth: usize, is_change: bool, place: Position) {
        let starts_object = depth == 0 && ["apiVersion", "kind"].contains(&key);
        if starts_object {
            self.second_start.get_or_insert(place);
        }
        self.replaces_a_top_key |= depth == 0 && is_change;
        if let Some(start) = self.second_start.filter(|_| self.replaces_a_top_key) {
            let cause = "a second object starts here, so a `---` line is missing; kubectl reads only the last object";
            self.loss.get_or_insert_with(|| Error::new(cause).at_position(start));
            self.warnings.retain(|warning| warning.position() != Some(start));
        } else {
            let hint = if starts_object { "; a `---` line may be missing" } else { "" };
            self.warn(
                place,
                &format!("the key {} is repeated, and the last one wins, as in kubectl{hint}", quoted(key)),
            );
        }
    }
}
