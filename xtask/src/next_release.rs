//! Adds releases that no server can be had for to `snapshot/read/`, from the swagger.json of each.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use kubeschema::internals::{bundled_spec, minor_of};
use serde_json::{Value, json};

use crate::json::members;
use crate::lab::NEWEST;
use crate::snapshot::{Document, Table, add_to_history, print_history, print_table};
use crate::workspace;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The first spec's release, such as 1.38. Any later release that the snapshot has is dropped
    #[arg(value_name = "MINOR")]
    first: String,
    /// The swagger.json of that release, and of each one after it
    #[arg(value_name = "SPEC", required = true)]
    specs: Vec<PathBuf>,
}

/// 34, for `1.34`.
pub(crate) fn minor_number(release: &str) -> Result<u32> {
    let number = minor_of(release).and_then(|minor| minor.strip_prefix("1.")?.parse().ok());
    number.with_context(|| format!("`{release}` is not a release, such as 1.38"))
}

fn read_json(path: &Path) -> Result<Value> {
    serde_json::from_str(&workspace::read(path)?).with_context(|| path.display().to_string())
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let (folder, first) = (workspace::root()?.join("snapshot/read"), minor_number(&args.first)?);
    let newest_proven = minor_number(&NEWEST.to_string())?;
    ensure!(first > newest_proven, "{} is not after the proven releases", args.first);
    let mut previous = Document::of(&bundled_spec(&format!("1.{}", first - 1))?);
    let specs = args.specs.iter().map(|path| read_json(path)).collect::<Result<Vec<_>>>()?;
    let mut history = history_before(&read_json(&folder.join("history.json"))?["types"], first);
    for (minor, spec) in (first..).zip(&specs) {
        let document = Document::of(spec);
        ensure!(!document.paths.is_empty(), "the spec for 1.{minor} is no Swagger 2 document with paths");
        let [paths, definitions] = [(&previous.paths, &document.paths), (&previous.definitions, &document.definitions)]
            .map(|(old, new)| print_table(&changes(old, new)));
        let text = format!("{{\"paths\":{paths},\n\"definitions\":{definitions}}}\n");
        fs::write(folder.join(format!("1.{minor}.json")), text)?;
        say!("1.{minor}:");
        new_fields(&previous.definitions, &document.definitions).iter().for_each(|line| say!("  {line}"));
        add_to_history(&mut history, &format!("1.{minor}"), spec);
        previous = document;
    }
    let releases = (newest_proven + 1..first + specs.len() as u32).map(|minor| format!("1.{minor}"));
    fs::write(folder.join("history.json"), print_history(releases, &history))?;
    say!("Record where each spec came from in snapshot/SOURCES.md, with its commit and its SHA-256.");
    Ok(true)
}

/// Null stands for an entry that is gone.
fn changes(old: &Table, new: &Table) -> Table {
    let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    let changed = names.into_iter().filter(|name| old.get(*name) != new.get(*name));
    changed.map(|name| (name.clone(), new.get(name).cloned().unwrap_or_default())).collect()
}

/// What to review: the new kinds, and the new fields of old types.
fn new_fields(old: &Table, new: &Table) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, schema) in new {
        let fields = members(&schema["properties"]).map(|(field, _)| field);
        match old.get(name) {
            Some(before) => lines.extend(
                fields.filter(|field| before["properties"][field].is_null()).map(|field| format!("{name}.{field}")),
            ),
            None if schema["properties"]["metadata"].is_object() && !name.ends_with("List") => lines.push(name.clone()),
            None => {}
        }
    }
    lines
}

/// The recorded history, as it stood before a release.
fn history_before(types: &Value, minor: u32) -> Table {
    let is_before = |release: &Value| release.as_str().and_then(|text| minor_number(text).ok()) < Some(minor);
    let cut = |(field, record): (&String, &Value)| {
        let mut record = record.clone();
        if !is_before(&record[1]) {
            record[1] = json!(format!("1.{}", minor - 1));
        }
        is_before(&record[0]).then(|| (field.clone(), record))
    };
    let cut_types = members(types).map(|(name, fields)| (name.clone(), members(fields).filter_map(cut).collect()));
    cut_types.filter(|(_, fields): &(String, Value)| members(fields).next().is_some()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_release_of_the_snapshot_has_its_source_recorded() {
        let folder = workspace::root().unwrap().join("snapshot");
        let sources = workspace::read(&folder.join("SOURCES.md")).unwrap();
        for history in ["history.json", "read/history.json"] {
            for release in read_json(&folder.join(history)).unwrap()["releases"].as_array().unwrap() {
                assert!(sources.contains(&format!("\n| {} |", release.as_str().unwrap())), "{release}");
            }
        }
    }

    #[test]
    fn changes_hold_what_is_new_changed_or_gone() {
        let table = |value: Value| serde_json::from_value::<Table>(value).unwrap();
        let (old, new) = (table(json!({"a": 1, "b": 1, "c": 1})), table(json!({"a": 1, "b": 2, "d": 1})));
        assert_eq!(json!(changes(&old, &new)), json!({"b": 2, "c": null, "d": 1}));
    }

    #[test]
    fn reading_a_release_again_forgets_what_it_had_added() {
        let types = json!({"Old": {"a": ["1.35", "1.37"], "b": ["1.36", "1.37"]}, "New": {"a": ["1.37", "1.37"]}});
        assert_eq!(json!(history_before(&types, 36)), json!({"Old": {"a": ["1.35", "1.35"]}}));
    }
}
