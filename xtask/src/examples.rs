//! The overlays' examples, as `kubeschema overlay examples` prints them, and the files of objects that a user gives.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use crate::workspace;

/// The overlay item that an example belongs to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) struct Item {
    pub file: String,
    pub line: u64,
    pub id: String,
}

impl Item {
    /// Generated items have no examples: the task that makes them asks the servers.
    pub(crate) fn is_generated(&self) -> bool {
        self.file.contains("overlays/generated/")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Expect {
    Accept,
    Reject,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Example {
    #[serde(flatten)]
    pub item: Item,
    pub expect: Expect,
    /// False where the release is outside the item's `since` and `until`.
    pub applies: bool,
    pub expressible: bool,
    /// False for a rule that is left to the server.
    pub checkable: bool,
    pub object: Value,
    /// The state that it is applied over, for an example of an update.
    pub earlier: Option<Value>,
    /// Whether to reject it means only to warn of it.
    pub is_for_warning: bool,
}

impl Example {
    /// The name of its kind's schema.
    pub(crate) fn file_name(&self) -> String {
        let [kind, api_version] = ["kind", "apiVersion"].map(|key| self.object[key].as_str().unwrap_or_default());
        kubeschema::internals::kind_file_name(api_version, kind)
    }
}

#[derive(Default)]
pub(crate) struct Examples {
    /// Those of a create that is refused or not.
    pub placed: Vec<Example>,
    /// Those of updates and warnings, of which a schema knows nothing.
    pub for_check_alone: Vec<Example>,
    /// Each with the reason.
    pub unplaced: Vec<(Item, String)>,
}

impl Examples {
    /// Reads the output of `overlay examples`.
    pub(crate) fn parse(printed: &[u8]) -> Result<Self> {
        let mut examples = Self::default();
        for line in serde_json::Deserializer::from_slice(printed).into_iter::<Value>() {
            let line = line.context("`overlay examples` printed something other than JSON lines")?;
            match line["unplaced"].as_str() {
                Some(reason) => examples.unplaced.push((Item::deserialize(&line)?, reason.to_owned())),
                None => examples.placed.push(serde_json::from_value(line)?),
            }
        }
        examples.for_check_alone =
            examples.placed.extract_if(.., |own| own.earlier.is_some() || own.is_for_warning).collect();
        Ok(examples)
    }

    /// The objects that are declared valid, or invalid, on the release that they were printed for.
    pub(crate) fn objects(&self, expect: Expect) -> Vec<Value> {
        let wanted = self.placed.iter().filter(|example| example.applies && example.expect == expect);
        wanted.map(|example| example.object.clone()).collect()
    }
}

/// Reads JSON lines with an `object`, and skips those with a `verdict` other than accept.
pub(crate) fn read_seeds(files: &[PathBuf]) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    for path in files {
        let text = workspace::read(path)?;
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let place = || format!("{}:{number}", path.display());
            let mut case: Value = serde_json::from_str(line).with_context(place)?;
            ensure!(case["object"].is_object(), "{}: the line has no `object`", place());
            if case.get("verdict").is_none_or(|verdict| verdict == "accept") {
                objects.push(case["object"].take());
            }
        }
    }
    Ok(objects)
}

/// The objects in some files or folders of manifests, read as kubectl does.
pub(crate) fn read_manifests(sources: &[PathBuf]) -> Result<Vec<Value>> {
    let is_manifest = |path: &Path| path.extension().is_some_and(|it| it == "json" || it == "yaml" || it == "yml");
    let mut objects = Vec::new();
    for entry in sources.iter().flat_map(|source| WalkDir::new(source).sort_by_file_name()) {
        let path = entry?.into_path();
        if is_manifest(&path) {
            let documents = kubeschema::internals::kubectl_documents(&workspace::read(&path)?);
            for document in documents.with_context(|| path.display().to_string())? {
                objects.extend(Vec::deserialize(&document["items"]).unwrap_or_else(|_| vec![document]));
            }
        }
    }
    objects.retain(Value::is_object);
    Ok(objects)
}
