//! Leaves out the types that hold a dangling reference, and those that refer to such a type.

use std::collections::HashSet;

use super::conversion::{Conversion, References};
use super::translate::Translator;
use crate::error::{Error, Result};
use crate::read::broken_types::TypeErrors;

impl Conversion<'_> {
    /// Takes their files away, and gives an error for each type that holds such a reference.
    pub(crate) fn leave_out_broken_types(&mut self) -> Result<Vec<Error>> {
        let mut breakage = TypeErrors::default();
        for name in self.files.keys() {
            let references = Translator::new(self, References::Files).references_of(name);
            let (used, dangling) = references.map_err(|error| error.in_file(self.file))?;
            used.into_iter().for_each(|used| breakage.add_reference(name, used));
            dangling.into_iter().for_each(|cause| breakage.add_error(name, cause));
        }
        let broken = breakage.spread();
        let lost: HashSet<&String> = broken.iter().flat_map(|found| &found.lost).collect();
        self.files.retain(|name, _| !lost.contains(name));
        let failures = broken.iter().map(|found| {
            Error::new(found.explain(&found.lost)).in_file(self.file).at(format!("{}/{}", self.container, found.name))
        });
        Ok(failures.collect())
    }
}
