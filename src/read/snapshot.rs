//! The types and kinds of the proven releases, from the files that `cargo xtask snapshot` writes.

use std::sync::LazyLock;

use super::openapi::{self, Spec};
use crate::model::history::{field_history, knows_type, newest_release, proven_releases};
use crate::model::release::Minor;
use crate::model::{Model, OBJECT_META};
use crate::source::Document;

pub(crate) const NAME: &str = "the bundled snapshot";
pub(crate) const SWAGGER: &str = include_str!("../../snapshot/swagger.json");
pub(crate) const RETIRED: &str = include_str!("../../snapshot/retired.json");

pub(crate) fn document() -> Document {
    Document { name: NAME.to_owned(), text: SWAGGER.to_owned(), named: true }
}

fn read(text: &str) -> Model {
    let envelope = serde_json::from_str(text).expect("the bundled snapshot is JSON");
    openapi::merge(&[Spec { file: NAME, envelope }]).expect("the bundled snapshot is a valid spec")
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
    let [mut all, retired]: [serde_json::Value; 2] =
        [SWAGGER, RETIRED].map(|text| serde_json::from_str(text).expect("the bundled snapshot is JSON"));
    crate::merge::merge(&mut all, &retired);
    read(&all.to_string())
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
