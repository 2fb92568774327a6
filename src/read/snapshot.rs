//! The types and kinds of the proven releases, from the files that `cargo xtask snapshot` writes.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::limits::Budget;
use super::openapi::{self, Envelope, Spec};
use crate::error::{Error, Result};
use crate::model::history::{field_history, knows_type, newest_release, proven_releases};
use crate::model::release::{Minor, Release};
use crate::model::{Model, OBJECT_META};
use crate::source::Document;

pub(crate) const NAME: &str = "the bundled snapshot";
pub(crate) const SWAGGER: &str = include_str!("../../snapshot/swagger.json");
pub(crate) const RETIRED: &str = include_str!("../../snapshot/retired.json");

/// The spec of a release, or else of the newest.
pub(crate) fn document(release: Option<Release>) -> Result<Document> {
    let text = match release.map(|release| release.minor) {
        None => SWAGGER.to_owned(),
        Some(minor) if minor == newest_release() => SWAGGER.to_owned(),
        Some(minor) if (oldest_whole_release()..newest_release()).contains(&minor) => spec_of(minor).to_string(),
        Some(minor) => {
            return Err(Error::new(format!(
                "holds {} to {}, not {minor}; download that spec with --release {minor}, or name a source",
                oldest_whole_release(),
                newest_release()
            ))
            .in_file(NAME));
        }
    };
    Ok(Document { name: NAME.to_owned(), text, named: true })
}

/// Past a gap in the proven releases, some fields had types that the history does not record.
fn oldest_whole_release() -> Minor {
    let mut pairs = proven_releases().windows(2);
    pairs.rfind(|pair| pair[0].minor + 1 != pair[1].minor).map_or(proven_releases()[0], |pair| pair[1])
}

fn spec_of_all_releases() -> Value {
    let [mut all, retired]: [Value; 2] =
        [SWAGGER, RETIRED].map(|text| serde_json::from_str(text).expect("the bundled snapshot is JSON"));
    crate::merge::merge(&mut all, &retired);
    all
}

fn spec_of(release: Minor) -> Value {
    let mut spec = spec_of_all_releases();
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

/// Every type and field that any proven release has.
pub(crate) fn all_releases() -> Model {
    read(&spec_of_all_releases().to_string())
}

/// The release that a spec's fields point to. Where they point outside the proven ones, it is the next one outside.
pub(crate) fn closest_release(spec: &Model) -> Minor {
    let (oldest, newest) = (proven_releases()[0], newest_release());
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
