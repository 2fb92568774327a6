//! Flux's own steps around kustomize and helm: finding a source's files, and putting together what the programs are given.

mod kustomization;
mod release;
mod sources;

use serde_json::Value;

pub(super) use self::kustomization::render as render_kustomization;
pub(super) use self::release::render as render_release;
use super::kustomize::Field;
use super::outcome::Object;
use super::trace::Site;
use crate::field_path::Step;

pub(super) fn forbids_substitution(object: &Value) -> bool {
    let mut marks = ["labels", "annotations"]
        .into_iter()
        .map(|field| &object["metadata"][field]["kustomize.toolkit.fluxcd.io/substitute"]);
    marks.any(|mark| *mark == "disabled")
}

/// The fields for kustomize that a Kustomization's `spec` and a post-renderer share.
fn patches_and_images(settings: &Site) -> Vec<Field> {
    let mut fields = Vec::from(["patches", "images"].map(|name| (name.to_owned(), settings.get(name))));
    // The older API versions have patches as objects, where kustomize wants their text.
    let as_entry = |patch: Site| patch.changed_to(serde_json::json!([{"patch": patch.value().to_string()}]));
    let as_text = |entry: Site| {
        entry.changed_to(
            serde_json::json!([{"target": entry.value()["target"], "patch": entry.value()["patch"].to_string()}]),
        )
    };
    fields.extend(
        settings.get("patchesStrategicMerge").items().into_iter().map(|patch| ("patches".to_owned(), as_entry(patch))),
    );
    fields.extend(
        settings.get("patchesJson6902").items().into_iter().map(|entry| ("patches".to_owned(), as_text(entry))),
    );
    fields
}

/// The controllers add the labels and annotations of `commonMetadata` last.
fn with_common_metadata(object: Object, common: &Site) -> Object {
    match common.value() {
        Value::Object(_) => {
            Object { site: object.site.merged_with(&common.under(&[Step::Field("metadata".into())])), ..object }
        }
        _ => object,
    }
}
