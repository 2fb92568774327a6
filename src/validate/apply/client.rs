//! What `kubectl apply` does to a manifest before the server sees it: it removes nulls, and adds an annotation.

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::field_path::{FieldPath, Step, follow, set};
use crate::validate::diagnostic::{Diagnostic, has_error};
use crate::validate::remark::Remark;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// For the keys and values of all of an object's annotations together.
const MOST_ANNOTATION_BYTES: usize = 256 << 10;

fn has_null(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(has_null),
        Json::Object(entries) => entries.values().any(|value| value.is_null() || has_null(value)),
        _ => false,
    }
}

/// A null that is a list's item stays.
pub(super) fn without_nulls(written: &Json) -> Cow<'_, Json> {
    fn remove(json: &mut Json) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(remove),
            Json::Object(entries) => {
                entries.retain(|_, value| !value.is_null());
                entries.values_mut().for_each(remove);
            }
            _ => {}
        }
    }

    let mut sent = Cow::Borrowed(written);
    if has_null(written) {
        remove(sent.to_mut());
    }
    sent
}

/// A patch has a list that it replaces as it is written, so that a null there may reach the server, as a zero value.
/// Where the object is valid with those nulls, this gives that verdict in place of the errors.
pub(super) fn forgiving_sent_nulls(
    merged: &Json,
    replaced_lists: &[Vec<Step>],
    diagnostics: Vec<Diagnostic>,
    validate: impl FnOnce(&Json) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    if !has_error(&diagnostics) {
        return diagnostics;
    }
    let lists = replaced_lists.iter().filter_map(|path| Some((path, follow(merged, path)?)));
    let with_nulls: Vec<_> = lists.filter(|(_, list)| has_null(list)).collect();
    if with_nulls.is_empty() {
        return diagnostics;
    }
    let mut sent = without_nulls(merged).into_owned();
    with_nulls.into_iter().for_each(|(path, list)| set(&mut sent, path, list.clone()));
    Some(validate(&sent)).filter(|of_sent| !has_error(of_sent)).unwrap_or(diagnostics)
}

/// Some releases of kubectl send none of a manifest's annotations if one of them is null.
pub(super) fn forgiving_lost_annotations(written: &Json, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let path = ["metadata", "annotations"].map(|name| Step::Field(name.into()));
    let may_be_lost = follow(written, &path).is_some_and(has_null);
    let forgiven = |found: Diagnostic| {
        if may_be_lost && found.path.0.starts_with(&path) && !found.rule.starts_with("decode/") {
            found.into_warning()
        } else {
            found
        }
    };
    diagnostics.into_iter().map(forgiven).collect()
}

/// Names the null in each error that the object would not have without its nulls.
pub(super) fn blaming_nulls(
    mut diagnostics: Vec<Diagnostic>,
    without_nulls: &[Diagnostic],
    written: &Json,
) -> Vec<Diagnostic> {
    if !has_null(written) {
        return diagnostics;
    }
    for error in diagnostics.iter_mut().filter(|found| found.is_error()) {
        if !without_nulls.iter().any(|other| other.is_same_as(error))
            && let Some(path) = nearest_null(written, &error.path.0)
        {
            error.add_remark(Remark::Null(FieldPath(path)));
        }
    }
    diagnostics
}

/// The one that shares the most of this path.
fn nearest_null(json: &Json, path: &[Step]) -> Option<Vec<Step>> {
    let beneath = |step: Step, rest: &[Step]| {
        let part = step.of(json)?;
        let is_it = part.is_null() && json.is_object();
        Some([vec![step], if is_it { Vec::new() } else { nearest_null(part, rest)? }].concat())
    };
    let on_the_path = path.split_first().and_then(|(step, rest)| beneath(step.clone(), rest));
    on_the_path.or_else(|| match json {
        Json::Array(items) => (0..items.len()).find_map(|index| beneath(Step::Item(index), &[])),
        Json::Object(entries) => entries.keys().find_map(|key| beneath(Step::Field(key.clone()), &[])),
        _ => None,
    })
}

/// kubectl keeps the whole manifest in an annotation.
pub(super) fn too_large(written: &Json) -> Option<Diagnostic> {
    let annotations = written["metadata"]["annotations"].as_object().into_iter().flatten();
    let size = |(key, value): (&String, &Json)| key.len() + value.as_str().map_or(0, str::len);
    let others: usize = annotations.filter(|(key, _)| *key != LAST_APPLIED).map(size).sum();
    // An exported object has such an annotation already, which is left out of the new one.
    let replaced =
        written["metadata"]["annotations"].get(LAST_APPLIED).map_or(0, |old| LAST_APPLIED.len() + 4 + size_in_go(old));
    let total = others + LAST_APPLIED.len() + size_in_go(written) - replaced;
    (total > MOST_ANNOTATION_BYTES).then(|| {
        let message = format!(
            "kubectl apply would copy the object into an annotation, and its {} KiB pass the limit of {} KiB; use \
             server-side apply",
            total.div_ceil(1 << 10),
            MOST_ANNOTATION_BYTES >> 10
        );
        Diagnostic::error(vec![Step::Field("metadata".into())], "apply/too-large", message).about_key()
    })
}

/// The length of the value as Go writes it in JSON.
fn size_in_go(json: &Json) -> usize {
    let of_byte = |byte: u8| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        b'<' | b'>' | b'&' => 6,
        _ => 1,
    };
    let of_text = |text: &str| 2 + text.bytes().map(of_byte).sum::<usize>();
    match json {
        Json::String(text) => of_text(text),
        Json::Array(items) => 1 + items.len().max(1) + items.iter().map(size_in_go).sum::<usize>(),
        Json::Object(entries) => {
            1 + entries.len().max(1)
                + entries.iter().map(|(key, value)| of_text(key) + 1 + size_in_go(value)).sum::<usize>()
        }
        scalar => scalar.to_string().len(),
    }
}
