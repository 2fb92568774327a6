//! Reads a spec's `paths` to learn which kinds can be created, and whether they are namespaced.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::model::{GroupVersionKind, Scope};

const KIND_EXTENSION: &str = "x-kubernetes-group-version-kind";

/// A collection that takes a POST.
pub(crate) struct Endpoint {
    pub kind: Option<GroupVersionKind>,
    /// The group and version in the path.
    pub api: (String, String),
    /// The type of the request's body.
    pub body: Option<String>,
    pub scope: Scope,
}

#[derive(Deserialize)]
struct PathItem<'a> {
    #[serde(borrow)]
    post: Option<&'a RawValue>,
}

pub(crate) fn read(paths: &IndexMap<String, &RawValue>, is_v3: bool) -> Vec<Endpoint> {
    paths.iter().filter_map(|(path, item)| endpoint(path, item, is_v3)).collect()
}

fn endpoint(path: &str, item: &RawValue, is_v3: bool) -> Option<Endpoint> {
    let segments: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    let (group, version, rest) = match segments[..] {
        ["api", version, ref rest @ ..] => ("", version, rest),
        ["apis", group, version, ref rest @ ..] => (group, version, rest),
        _ => return None,
    };
    let scope = match rest {
        [_] => Scope::Cluster,
        ["namespaces", _, plural] if !plural.starts_with('{') => Scope::Namespaced,
        _ => return None,
    };
    let post = serde_json::from_str::<PathItem>(item.get()).ok()?.post?;
    let (kind, reference) = if is_v3 { read_v3(post)? } else { read_v2(post)? };
    Some(Endpoint {
        kind: kind.and_then(|kind| serde_json::from_value(kind).ok()),
        api: (group.to_owned(), version.to_owned()),
        body: reference.and_then(|reference| reference.rsplit('/').next().map(str::to_owned)),
        scope,
    })
}

fn read_v2(post: &RawValue) -> Option<(Option<Value>, Option<String>)> {
    let operation: Value = serde_json::from_str(post.get()).ok()?;
    let mut parameters = operation["parameters"].as_array().into_iter().flatten();
    let reference = parameters.find_map(|parameter| parameter["schema"]["$ref"].as_str());
    Some((operation.get(KIND_EXTENSION).cloned(), reference.map(str::to_owned)))
}

fn read_v3(post: &RawValue) -> Option<(Option<Value>, Option<String>)> {
    let mut operation: openapiv3::Operation = serde_json::from_str(post.get()).ok()?;
    let body = operation.request_body.and_then(openapiv3::ReferenceOr::into_item);
    let reference = body.into_iter().flat_map(|body| body.content.into_values()).find_map(|media| match media.schema {
        Some(openapiv3::ReferenceOr::Reference { reference }) => Some(reference),
        _ => None,
    });
    Some((operation.extensions.shift_remove(KIND_EXTENSION), reference))
}
