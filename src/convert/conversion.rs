//! Finds an OpenAPI document's named types, and chooses the file of each.

use indexmap::IndexMap;
use serde_json::Value;

use crate::emit::{fragment, names};
use crate::error::{Error, Result};
use crate::model::short_name;
use crate::pipeline::Flat;
use crate::source::Document;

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
    pub(super) file: &'a str,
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
        let mut taken = std::collections::HashSet::from([names::ALL, names::DEFINITIONS].map(str::to_owned));
        // The last type of a name gets it, as in openapi2jsonschema.
        for name in schemas.keys().rev() {
            if name.contains(|letter: char| letter.is_control() || "/\\:".contains(letter))
                || short_name(name).is_empty()
            {
                return Err(fail(format!("the name \"{}\" cannot be part of a file name", name)).at(container));
            }
            let wanted = format!("{}.json", short_name(name).to_lowercase());
            let whole = name.trim_start_matches('.').to_lowercase();
            let others =
                std::iter::once(format!("{whole}.json")).chain((2..).map(|number| format!("{whole}-{number}.json")));
            let file = std::iter::once(wanted.clone())
                .chain(others)
                .find(|file| taken.insert(file.clone()))
                .unwrap_or_default();
            if file != wanted {
                warnings.push(format!("{wanted} is taken, so {name} is in {file}"));
            }
            files.insert(name.clone(), file);
        }
        files.reverse();
        Ok(Self { file: &source.name, document, container, options, is_stand_alone, files, warnings })
    }

    pub(super) fn is_v2(&self) -> bool {
        self.container == "/definitions"
    }

    pub(crate) fn paths(&self) -> Vec<&str> {
        if self.files.is_empty() {
            return Vec::new();
        }
        let definitions = self.is_v2().then_some(names::DEFINITIONS);
        self.files.values().map(String::as_str).chain([names::ALL]).chain(definitions).collect()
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
