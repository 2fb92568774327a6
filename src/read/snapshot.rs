//! The types and kinds of the known releases, from the files that `cargo xtask snapshot` writes.

use std::collections::HashSet;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::budget::Budget;
use super::openapi::{self, Envelope, Spec};
use crate::error::{Error, Result};
use crate::merge::merge;
use crate::model::history::{
    field_history, is_read, knows_type, newest_known, newest_release, proven_releases, read_releases,
};
use crate::model::release::{Minor, Release};
use crate::model::{Model, OBJECT_META};
use crate::source::Document;

pub(crate) const NAME: &str = "the bundled snapshot";
pub(crate) const SWAGGER: &str = include_str!("../../snapshot/swagger.json");
pub(crate) const RETIRED: &str = include_str!("../../snapshot/retired.json");

/// For each read release, the paths and types that differ from the release before. Null is one that is gone.
static CHANGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/snapshot/read");

/// The spec of a release, or else of the newest proven one.
pub(crate) fn document(release: Option<Release>) -> Result<Document> {
    let text = text_of(release.map_or(newest_release(), |release| release.minor))?;
    Ok(Document { name: NAME.to_owned(), text, named: true })
}

pub(crate) fn has(release: Minor) -> bool {
    (oldest_whole_release()..=newest_known()).contains(&release)
}

pub(crate) fn model(release: Minor) -> Result<Model> {
    Ok(read(&text_of(release)?))
}

fn text_of(release: Minor) -> Result<String> {
    match release {
        _ if release == newest_release() => Ok(SWAGGER.to_owned()),
        _ if (oldest_whole_release()..newest_release()).contains(&release) => Ok(older_spec(release).to_string()),
        _ if is_read(release) => Ok(later_spec(release).to_string()),
        _ => {
            let (oldest, newest) = (oldest_whole_release(), newest_known());
            let cause = format!(
                "holds {oldest} to {newest}, not {release}; download that spec with --release {release}, or name a source"
            );
            Err(Error::new(cause).in_file(NAME))
        }
    }
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).expect("the bundled snapshot is JSON")
}

/// Each changed entry, after the name of its table and its own.
fn changes_until(release: Minor) -> impl Iterator<Item = (String, String, Value)> {
    let releases = read_releases().iter().filter(move |minor| **minor <= release);
    let texts = releases.filter_map(|minor| CHANGES.get_file(format!("{minor}.json"))?.contents_utf8());
    let tables = texts.flat_map(|text| {
        serde_json::from_str::<IndexMap<String, Map<String, Value>>>(text).expect("the bundled snapshot is JSON")
    });
    tables.flat_map(|(table, entries)| entries.into_iter().map(move |(name, entry)| (table.clone(), name, entry)))
}

fn later_spec(release: Minor) -> Value {
    let mut spec = parse(SWAGGER);
    for (table, name, entry) in changes_until(release) {
        spec[table][name] = entry;
    }
    for table in ["paths", "definitions"] {
        let Some(entries) = spec[table].as_object_mut() else { continue };
        entries.retain(|_, entry| !entry.is_null());
        entries.sort_keys();
    }
    spec
}

/// Past a gap in the proven releases, some fields had types that the history does not record.
fn oldest_whole_release() -> Minor {
    let mut pairs = proven_releases().windows(2);
    pairs.rfind(|pair| pair[0].minor + 1 != pair[1].minor).map_or(proven_releases()[0], |pair| pair[1])
}

fn spec_of_proven_releases() -> Value {
    let mut all = parse(SWAGGER);
    merge(&mut all, &parse(RETIRED));
    all
}

fn older_spec(release: Minor) -> Value {
    let mut spec = spec_of_proven_releases();
    let Value::Object(types) = &mut spec["definitions"] else { return spec };
    types.retain(|name, schema| {
        let Some(Value::Object(fields)) = schema.get_mut("properties") else { return true };
        fields.retain(|field, _| field_history(name, field).is_some_and(|history| history.spans(release)));
        !fields.is_empty()
    });
    drop_envelopes_of_absent_versions(types);
    spec
}

/// An envelope, such as DeleteOptions, names every API version as its own.
fn drop_envelopes_of_absent_versions(types: &mut Map<String, Value>) {
    const KINDS: &str = "x-kubernetes-group-version-kind";
    let api_version = |kind: &Value| (kind["group"].to_string(), kind["version"].to_string());
    let own_kinds = types.values().filter_map(|schema| schema[KINDS].as_array().filter(|kinds| kinds.len() == 1));
    let served: HashSet<_> = own_kinds.flatten().map(api_version).collect();
    for kinds in types.values_mut().filter_map(|schema| schema.get_mut(KINDS)?.as_array_mut()) {
        kinds.retain(|kind| served.contains(&api_version(kind)));
    }
}

fn read(text: &str) -> Model {
    let envelope = serde_json::from_str(text).expect("the bundled snapshot is JSON");
    openapi::merge(&[Spec::new(NAME, envelope)], &Budget::default())
        .expect("the bundled snapshot is a valid spec")
        .model
}

/// Runs on one thread: a rayon worker that waited inside a `LazyLock` could be handed a job that needs the same lock.
fn alone(job: impl FnOnce() -> Model + Send) -> Model {
    let run = || rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts").install(job);
    std::thread::scope(|scope| scope.spawn(run).join().expect("the bundled snapshot is read"))
}

/// The newest proven release.
pub(crate) fn newest() -> &'static Model {
    static MODEL: LazyLock<Model> = LazyLock::new(|| alone(|| read(SWAGGER)));
    &MODEL
}

/// ObjectMeta and what it refers to, for custom resources.
pub(crate) fn object_meta() -> &'static Model {
    static MODEL: LazyLock<Model> = LazyLock::new(|| {
        let mut model = Model::default();
        model.adopt(newest(), OBJECT_META);
        model
    });
    &MODEL
}

/// The kinds of Kubernetes' configuration files, with the fields of every known release.
pub(crate) fn configuration_files() -> &'static Model {
    const SPEC: &str = include_str!("../../catalog/kubernetes-config/openapi.json");
    static MODEL: LazyLock<Model> = LazyLock::new(|| alone(|| read(SPEC)));
    &MODEL
}

/// Every type and field that any known release has, in its API or in a configuration file.
pub(crate) fn all_releases() -> Model {
    let mut all = spec_of_proven_releases();
    for (table, name, entry) in changes_until(newest_known()).filter(|(.., entry)| !entry.is_null()) {
        merge(&mut all[table][name], &entry);
    }
    let mut model = read(&all.to_string());
    for kind in &configuration_files().kinds {
        model.adopt(configuration_files(), &kind.type_name);
        model.kinds.push(kind.clone());
    }
    model
}

/// The release that a spec's fields point to. Where they point outside the known ones, it is the next one outside.
pub(crate) fn closest_release(spec: &Model) -> Minor {
    let (oldest, newest) = (proven_releases()[0], newest_known());
    let (mut latest, mut has_unknown_fields) = (oldest, false);
    for (name, found) in spec.types.iter().filter(|(name, _)| knows_type(name)) {
        for field in found.schema.properties.keys() {
            match field_history(name, field) {
                Some(history) => latest = latest.max(history.first),
                None => has_unknown_fields = true,
            }
        }
    }
    match has_unknown_fields {
        true if latest == newest => Minor { minor: newest.minor + 1, ..newest },
        true if latest == oldest => Minor { minor: oldest.minor - 1, ..oldest },
        _ => latest,
    }
}

/// The patch release that the snapshot was taken from.
pub(crate) fn release() -> Release {
    let envelope: Envelope = serde_json::from_str(SWAGGER).expect("the bundled snapshot is JSON");
    envelope.version().and_then(Release::parse).expect("the bundled snapshot names its release")
}
