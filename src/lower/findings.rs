//! The errors and warnings that come up while a graph is compiled to schemas.

use std::collections::BTreeSet;

use crate::error::Error;
use crate::overlay::Layer;

#[derive(Default)]
pub(crate) struct Findings {
    /// Whether `--skip-rule` left out a CEL rule of the source.
    pub has_skipped: bool,
    pub warnings: Vec<String>,
    /// Overlay entries that cannot be used.
    pub errors: Vec<Error>,
    /// Overlay rules that say more than can be expressed, without saying so.
    pub unmarked: Vec<(Layer, Error)>,
    /// Types whose one-of lists let objects pass that use a field which no known release explains.
    pub waived: BTreeSet<String>,
}

impl Findings {
    pub(super) fn append(&mut self, mut other: Self) {
        self.has_skipped |= other.has_skipped;
        self.warnings.append(&mut other.warnings);
        self.errors.append(&mut other.errors);
        self.unmarked.append(&mut other.unmarked);
        self.waived.append(&mut other.waived);
    }
}
