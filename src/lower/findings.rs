//! The errors, warnings and counts of rules that come up while a graph is compiled to schemas.

use std::collections::BTreeSet;

use crate::error::Error;
use crate::inventory::Enforced;
use crate::overlay::Layer;

#[derive(Default)]
pub(crate) struct Findings {
    /// The source's CEL rules, by `Enforced`.
    pub source_rules: [usize; 3],
    /// Whether `--skip-rule` left out any of them.
    pub has_skipped: bool,
    /// Those of admission policies, each with its policy's name.
    pub policy_rules: BTreeSet<(String, Enforced)>,
    pub warnings: Vec<String>,
    /// Overlay entries that cannot be used.
    pub errors: Vec<Error>,
    /// Overlay rules that say more than can be expressed, without saying so.
    pub unmarked: Vec<(Layer, Error)>,
    /// Types whose one-of lists let objects pass that use a field which no known release explains.
    pub waived: BTreeSet<String>,
}
