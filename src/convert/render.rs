//! Prints the files of a conversion: one for each type, `all.json` and `_definitions.json`.

use serde_json::{Map, json};

use super::conversion::{Conversion, References};
use super::translate::Translator;
use crate::error::{Error, Result};

const DIALECT: &str = "http://json-schema.org/draft-07/schema#";

impl Conversion<'_> {
    /// Appends the file at this index of `paths`.
    pub(crate) fn render(&self, index: usize, into: &mut Vec<u8>) -> Result<()> {
        let between_files =
            if self.is_v2() { References::Definitions(&self.options.prefix) } else { References::Files };
        let body = match self.files.get_index(index) {
            Some((name, _)) if self.is_stand_alone => Translator::new(self, References::Inlined).stand_alone(name),
            Some((name, _)) => Translator::new(self, between_files).named(name),
            None if index == self.files.len() => {
                let each = self.files.keys().map(|name| json!({"$ref": self.address(name, between_files)}));
                Ok(json!({"oneOf": each.collect::<Vec<_>>()}))
            }
            None => {
                let mut translator = Translator::new(self, References::Definitions(""));
                let each = self.files.keys().map(|name| Ok((name.clone(), translator.named(name)?)));
                each.collect::<Result<Map<_, _>>>().map(|definitions| json!({"definitions": definitions}))
            }
        };
        let mut schema = json!({"$schema": DIALECT});
        crate::merge::merge(&mut schema, &body.map_err(|error| error.in_file(self.file))?);
        serde_json::to_writer_pretty(&mut *into, &schema).map_err(Error::new)?;
        into.push(b'\n');
        Ok(())
    }
}
