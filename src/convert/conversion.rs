//! Turns an OpenAPI document into files: one for each named type, `all.json` and `_definitions.json`.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::translate::Translator;
use crate::emit::{fragment, names};
use crate::error::{Error, Result};
use crate::model::short_name;
use crate::pipeline::Flat;
use crate::read::broken_types::TypeErrors;
use crate::source::Document;

const DIALECT: &str = "http://json-schema.org/draft-07/schema#";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum References<'a> {
    /// Into the `_definitions.json` at this address.
    Definitions(&'a str),
    /// To each type's own file.
    Files,
    /// Only recursive types are referred to, within the file.
    Inlined,
}

pub(crate) struct Conversion<'a> {
    file: &'a str,
    pub(super) document: Value,
    /// The JSON pointer to the document's named schemas.
    pub(super) container: &'static str,
    pub(super) options: &'a Flat,
    pub(super) is_stand_alone: bool,
    /// Each type's file, by the type's name.
    pub(super) files: IndexMap<String, String>,
    pub warnings: Vec<String>,
}

impl<'a> Conversion<'a> {
    pub(crate) fn new(source: &'a Document, options: &'a Flat, is_stand_alone: bool) -> Result<Self> {
        let document = crate::read::manifests::whole_value(source)?;
        let fail = |cause: String| Error::new(cause).in_file(&source.name);
        let container = match (document.get("swagger"), document.get("openapi")) {
            (Some(_), _) => "/definitions",
            (_, Some(_)) => "/components/schemas",
            _ => return Err(fail("expected an OpenAPI document, with a `swagger` or `openapi` key".into())),
        };
        let schemas = document.pointer(container).and_then(Value::as_object).filter(|schemas| !schemas.is_empty());
        let schemas = schemas.ok_or_else(|| fail(format!("it has no schemas under {container}")))?;
        let (mut files, mut warnings) = (IndexMap::new(), Vec::new());
        let mut taken = HashSet::from([names::ALL, names::DEFINITIONS].map(str::to_owned));
        // The last type of a name gets it, as in openapi2jsonschema.
        for name in schemas.keys().rev() {
            if name.contains(|letter: char| letter.is_control() || "/\\:".contains(letter))
                || short_name(name).is_empty()
            {
                return Err(fail(format!("the name \"{}\" cannot be part of a file name", name)).at(container));
            }
            let wanted = format!("{}.json", short_name(name).to_lowercase());
            let whole = name.trim_start_matches('.').to_lowercase();
            let numbered = (2..).map(|number| format!("{whole}-{number}.json"));
            let mut candidates = [wanted.clone(), format!("{whole}.json")].into_iter().chain(numbered);
            let file = candidates.find(|file| taken.insert(file.clone())).unwrap_or_default();
            if file != wanted {
                warnings.push(format!("{wanted} is taken, so {name} is in {file}"));
            }
            files.insert(name.clone(), file);
        }
        files.reverse();
        Ok(Self { file: &source.name, document, container, options, is_stand_alone, files, warnings })
    }

    /// Leaves out each type that has a dangling reference, with an error, and the types that refer to such a one.
    pub(crate) fn leave_out_broken_types(&mut self) -> Result<Vec<Error>> {
        let mut errors = TypeErrors::default();
        for name in self.files.keys() {
            let references = Translator::new(self, References::Files).references_of(name);
            let (used, dangling) = references.map_err(|error| error.in_file(self.file))?;
            used.into_iter().for_each(|used| errors.add_reference(name, used));
            dangling.into_iter().for_each(|cause| errors.add_error(name, cause));
        }
        let broken = errors.spread();
        let lost: HashSet<&String> = broken.iter().flat_map(|found| &found.lost).collect();
        self.files.retain(|name, _| !lost.contains(name));
        let failures = broken.iter().map(|found| {
            Error::new(found.explain(&found.lost)).in_file(self.file).at(format!("{}/{}", self.container, found.name))
        });
        Ok(failures.collect())
    }

    fn is_v2(&self) -> bool {
        self.container == "/definitions"
    }

    pub(crate) fn paths(&self) -> Vec<&str> {
        if self.files.is_empty() {
            return Vec::new();
        }
        let definitions = self.is_v2().then_some(names::DEFINITIONS);
        self.files.values().map(String::as_str).chain([names::ALL]).chain(definitions).collect()
    }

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

    pub(super) fn address(&self, name: &str, references: References) -> String {
        match references {
            References::Definitions(prefix) => format!("{prefix}{}", fragment(name)),
            References::Inlined => fragment(name),
            // A name is escaped in a path as it is in a fragment.
            References::Files => fragment(&self.files[name]).rsplit('/').next().unwrap_or_default().replace("~0", "~"),
        }
    }
}
