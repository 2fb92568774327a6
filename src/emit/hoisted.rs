//! The conditions that a file keeps under `definitions`. A validator's time to compile grows with the number of schemas
//! in a file and with their depth, so those are the ones that it repeats, and the long ones.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::printed::{PrintedKeywords, Subschema};

/// In bytes.
const LONG: usize = 500;

/// A file is written twice: once to count the uses of each condition, and once to keep.
#[derive(Default)]
pub(super) struct Hoisted<'a> {
    uses: HashMap<usize, usize>,
    is_counted: bool,
    /// By id, each with the keywords that it is a part of.
    kept: IndexMap<usize, (&'a PrintedKeywords, &'a Subschema)>,
}

impl<'a> Hoisted<'a> {
    pub(super) fn counted(self) -> Self {
        Self { is_counted: true, ..self }
    }

    /// The name to refer to, unless the condition is to be written in place.
    pub(super) fn name(
        &mut self,
        owner: &'a PrintedKeywords,
        condition: &'a Subschema,
        is_whole: bool,
    ) -> Option<String> {
        let uses = self.uses.entry(condition.id).or_default();
        if !self.is_counted {
            *uses += 1;
            return (*uses > 1).then(String::new);
        }
        let is_kept = *uses > 1 || (is_whole && condition.range.len() > LONG);
        is_kept.then(|| name_at(self.kept.insert_full(condition.id, (owner, condition)).0))
    }

    /// Writing one may add others.
    pub(super) fn get(&self, index: usize) -> Option<(String, &'a PrintedKeywords, &'a Subschema)> {
        self.kept.get_index(index).map(|(_, (owner, condition))| (name_at(index), *owner, *condition))
    }
}

fn name_at(index: usize) -> String {
    format!("if{index}")
}
