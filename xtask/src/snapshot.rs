//! Makes the files in `snapshot/` from the specs of the proven releases, leaving out upstream's prose.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use kubeschema::internals::description_digest;
use serde_json::{Map, Value, json};

use crate::json::members;
use crate::lab::{NEWEST, Release, Server, Switches};
use crate::schema::KIND_KEY;
use crate::workspace::{self, Mode};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    mode: Mode,
}

pub(crate) type Table = BTreeMap<String, Value>;

#[derive(Default)]
pub(crate) struct Document {
    pub paths: Table,
    pub definitions: Table,
}

pub(crate) fn run(args: &Args) -> Result<bool> {
    let folder = workspace::root()?.join("snapshot");
    let mut specs = Vec::new();
    for &release in args.mode.releases() {
        specs.push((release, Server::start(release, &Switches::ALL)?.swagger()?));
    }
    let mut documents: Vec<Document> = specs.iter().map(|(_, swagger)| Document::of(swagger)).collect();
    let newest = documents.pop().unwrap_or_default();
    let mut current = args.mode.update(&folder.join("swagger.json"), &newest.print())?;
    let history_path = folder.join("history.json");
    if args.mode.newest {
        let recorded: Value = serde_json::from_str(&workspace::read(&history_path)?)
            .with_context(|| history_path.display().to_string())?;
        let (recorded, found) = (newest_fields(&recorded["types"]), newest_fields(&json!(history(&specs))));
        return Ok(workspace::agrees_on_newest(&history_path, &recorded, &found) && current);
    }
    current &= args.mode.update(&folder.join("retired.json"), &retired(documents, &newest).print())?;
    current &= args.mode.update(
        &history_path,
        &print_history(specs.iter().map(|(release, _)| release.to_string()), &history(&specs)),
    )?;
    Ok(current)
}

impl Document {
    pub(crate) fn of(swagger: &Value) -> Self {
        let collection = |(path, item): (&String, &Value)| {
            let kind = item["post"].get(KIND_KEY).filter(|_| !path.contains("{name}"))?;
            Some((path.clone(), json!({"post": {"responses": {"201": {"description": ""}}, KIND_KEY: kind}})))
        };
        Self {
            paths: members(&swagger["paths"]).filter_map(collection).collect(),
            definitions: members(&swagger["definitions"]).map(|(name, schema)| (name.clone(), bare(schema))).collect(),
        }
    }

    fn print(&self) -> String {
        let info = json!({"title": "Kubernetes", "version": format!("v{}", NEWEST.version())});
        let (paths, definitions) = (print_table(&self.paths), print_table(&self.definitions));
        format!("{{\"swagger\":\"2.0\",\"info\":{info},\n\"paths\":{paths},\n\"definitions\":{definitions}}}\n")
    }
}

/// A schema without descriptions and enums. A field may itself be named `description` or `enum`.
fn bare(schema: &Value) -> Value {
    let keyword = |(key, value): (&String, &Value)| {
        let value = match key.as_str() {
            "description" | "enum" => return None,
            "properties" => members(value).map(|(name, field)| (name.clone(), bare(field))).collect(),
            "items" | "additionalProperties" if value.is_object() => bare(value),
            _ => value.clone(),
        };
        Some((key.clone(), value))
    };
    members(schema).filter_map(keyword).collect()
}

/// What the older releases, given oldest first, serve and the newest does not.
fn retired(older: Vec<Document>, newest: &Document) -> Document {
    let mut retired = Document::default();
    for document in older {
        retired.paths.extend(document.paths.into_iter().filter(|(path, _)| !newest.paths.contains_key(path)));
        for (name, schema) in document.definitions {
            let survivor = newest.definitions.get(&name);
            let is_gone = |field: &str| survivor.is_none_or(|survivor| survivor["properties"].get(field).is_none());
            let earlier = retired.definitions.remove(&name).unwrap_or_default();
            let fields: Map<String, Value> = members(&earlier["properties"])
                .chain(members(&schema["properties"]))
                .filter(|(field, _)| is_gone(field))
                .map(|(field, schema)| (field.clone(), schema.clone()))
                .collect();
            let mut kept = match survivor {
                Some(_) if fields.is_empty() => continue,
                Some(_) => json!({"type": "object"}),
                None => schema,
            };
            if !fields.is_empty() {
                kept["properties"] = fields.into();
            }
            retired.definitions.insert(name, kept);
        }
    }
    retired
}

pub(crate) fn print_history(releases: impl Iterator<Item = String>, types: &Table) -> String {
    format!("{{\"releases\":{},\n\"types\":{}}}\n", releases.collect::<Value>(), print_table(types))
}

fn history(specs: &[(Release, Value)]) -> Table {
    let mut types = Table::new();
    specs.iter().for_each(|(release, swagger)| add_to_history(&mut types, &release.to_string(), swagger));
    types
}

/// For each field: its first release, its last, and for strings a digest of the last description.
pub(crate) fn add_to_history(types: &mut Table, release: &str, swagger: &Value) {
    let release = Value::from(release);
    for (name, schema) in members(&swagger["definitions"]) {
        let fields = types.entry(name.clone()).or_insert_with(|| json!({}));
        for (field, schema) in members(&schema["properties"]) {
            let mut record = vec![fields[field].get(0).unwrap_or(&release).clone(), release.clone()];
            if schema["type"] == "string" || schema["items"]["type"] == "string" {
                record.push(description_digest(schema["description"].as_str().unwrap_or_default()).into());
            }
            fields[field] = record.into();
        }
    }
}

/// The fields that a history gives to the newest release, each with its digest.
fn newest_fields(types: &Value) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for (name, fields) in members(types) {
        let surviving = members(fields).filter(|(_, record)| record[1] == NEWEST.to_string());
        lines.extend(surviving.map(|(field, record)| format!("{name}.{field} {}", record[2].as_str().unwrap_or(""))));
    }
    lines
}

/// One entry a line, with sorted keys, so that a new release gives a readable diff.
pub(crate) fn print_table(table: &Table) -> String {
    let line = |(key, value): (&String, &Value)| {
        let mut value = value.clone();
        value.sort_all_objects();
        format!("{}:{value}", json!(key))
    };
    format!("{{\n{}\n}}", table.iter().map(line).collect::<Vec<_>>().join(",\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::members;
    use crate::lab::PROVEN;

    fn swagger(definitions: Value) -> Value {
        json!({"definitions": definitions})
    }

    #[test]
    fn prose_goes_but_a_field_named_description_stays() {
        let text = json!({"type": "string", "description": "words", "enum": ["a"]});
        let schema = json!({"description": "words", "properties": {"description": text, "list": {"items": text}}});
        let string = json!({"type": "string"});
        assert_eq!(bare(&schema), json!({"properties": {"description": string, "list": {"items": string}}}));
    }

    #[test]
    fn only_top_level_collections_are_kept_as_paths() {
        let post = json!({"post": {KIND_KEY: {"kind": "Pod"}}});
        let document = Document::of(&json!({"paths": {"/pods": post, "/pods/{name}/binding": post, "/": {"get": {}}}}));
        let printed: Value = serde_json::from_str(&document.print()).unwrap();
        assert_eq!(members(&printed["paths"]).map(|(path, _)| path).collect::<Vec<_>>(), ["/pods"]);
    }

    #[test]
    fn retired_holds_lost_types_and_lost_fields() {
        let [first, second, newest] = [
            json!({"Gone": {"properties": {"a": {}}}, "Kept": {"properties": {"old": {}, "x": {}}}, "Same": {}}),
            json!({"Gone": {"properties": {"b": {}}}, "Kept": {"properties": {"x": {}}}}),
            json!({"Kept": {"properties": {"x": {}}}, "Same": {}}),
        ]
        .map(|definitions| Document::of(&swagger(definitions)));
        let expected =
            json!({"Gone": {"properties": {"a": {}, "b": {}}}, "Kept": {"type": "object", "properties": {"old": {}}}});
        assert_eq!(json!(retired(vec![first, second], &newest).definitions), expected);
    }

    #[test]
    fn the_newest_fields_ignore_older_releases_but_not_digests() {
        let newest = NEWEST.to_string();
        let types = json!({"T": {"kept": ["1.25", newest, "ab"], "gone": ["1.25", "1.29"]}});
        assert_eq!(Vec::from_iter(newest_fields(&types)), ["T.kept ab"]);
    }

    #[test]
    fn history_spans_each_fields_releases() {
        let mode = json!({"type": "string", "description": "abc \n\nPossible enum values:\n - a"});
        let specs = [
            (PROVEN[0], swagger(json!({"T": {"properties": {"mode": {"type": "string"}, "old": {}}}}))),
            (PROVEN[1], swagger(json!({"T": {"properties": {"mode": mode}}}))),
        ];
        assert_eq!(history(&specs)["T"], json!({"mode": ["1.25", "1.29", "ba7816bf"], "old": ["1.25", "1.25"]}));
    }
}
