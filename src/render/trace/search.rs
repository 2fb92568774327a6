//! Finds the setting that gave a rendered field its value, where the way from one to the other is not known.
//!
//! A chart may copy `pullPolicy` to `containers[0].imagePullPolicy`, and kustomize a `namePrefix` into `metadata.name`.
//! The setting is told by its value, and among equal values by its name and by what the template reads.

use serde_json::Value;

use super::{Place, Query, Site, longest_prefix, scalar_text, visit};
use crate::field_path::Step;

/// A later field counts only where the earlier ones are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    /// If not, the setting is only a part of the value.
    is_whole: bool,
    /// From the names on the two paths, and from the template.
    of_names: usize,
}

/// `settings` are in rising precedence. `template` is the text that has made `rendered`, if there is one.
pub(in crate::render) fn by_value(settings: &[Site], rendered: &Value, query: Query, template: &str) -> Option<Place> {
    let (path, wanted) = longest_prefix(rendered, query.path);
    let is_about_key = query.is_about_key && path.len() == query.path.len();
    let mut best: Option<(Evidence, Site)> = None;
    for setting in settings {
        visit(setting.value(), &mut Vec::new(), &mut |own_path, own| {
            let evidence = match is_about_key {
                true => evidence_of_key(own_path, own, path, wanted, template),
                false => evidence_of_value(own_path, own, path, wanted, template),
            };
            if let Some(evidence) = evidence.filter(|evidence| best.as_ref().is_none_or(|(best, _)| evidence >= best)) {
                best = Some((evidence, setting.at(own_path)));
            }
        });
    }
    let (_, site) = best?;
    Some(site.place_of(Query { path: &query.path[path.len()..], is_about_key, ..Query::default() }))
}

fn evidence_of_key(own_path: &[Step], own: &Value, path: &[Step], wanted: &Value, template: &str) -> Option<Evidence> {
    let key = path.last()?.name()?;
    let of_names = common_end(own_path, path) + steps_read(own_path, template);
    if own_path.last()?.name() == Some(key) && is_part_of(own, wanted) {
        return Some(Evidence { is_whole: true, of_names });
    }
    // As in a generator's `key=value`.
    let text = own.as_str()?;
    (text.split('=').next()? == key || text.ends_with(&format!("/{key}")))
        .then_some(Evidence { is_whole: false, of_names })
}

fn evidence_of_value(
    own_path: &[Step],
    own: &Value,
    path: &[Step],
    wanted: &Value,
    template: &str,
) -> Option<Evidence> {
    let is_copy = is_part_of(own, wanted) && !own_path.is_empty();
    let is_in_text = || matches!((scalar_text(own), wanted.as_str()), (Some(own), Some(text)) if own.len() > 1 && text.contains(&own));
    if !is_copy && !is_in_text() {
        return None;
    }
    let (same_names, read) = (common_end(own_path, path), steps_read(own_path, template));
    let is_named_alike = same_names > 0 || are_alike(last_name(own_path), last_name(path));
    let is_read = read > 0 && read == own_path.iter().take_while(|step| step.name().is_some()).count();
    let is_whole = is_copy && (scalar_text(own).is_some() || is_part_of(wanted, own));
    // Many settings are empty, false or 1, so such a value proves nothing by itself.
    let is_rare =
        scalar_text(own).map_or(own.to_string().len() > 2, |text| !["", "0", "1", "true", "false"].contains(&&*text));
    let is_likely = is_named_alike && (is_whole || is_rare) || is_rare && (is_whole || is_read || template.is_empty());
    is_likely.then(|| Evidence { is_whole, of_names: same_names + read + usize::from(is_named_alike) })
}

/// Whether the rendered value has all of the setting. Templates put numbers in quotes, and take text out of them.
fn is_part_of(setting: &Value, rendered: &Value) -> bool {
    match (setting, rendered) {
        (Value::Object(own), Value::Object(other)) => {
            own.is_empty() == other.is_empty()
                && own.iter().all(|(key, own)| is_part_of(own, other.get(key).unwrap_or(&Value::Null)))
        }
        (Value::Array(own), Value::Array(other)) => {
            own.is_empty() == other.is_empty() && own.iter().all(|own| other.iter().any(|other| is_part_of(own, other)))
        }
        _ => scalar_text(setting).is_some_and(|text| Some(text) == scalar_text(rendered)),
    }
}

/// How many names the two paths share at their ends.
fn common_end(first: &[Step], second: &[Step]) -> usize {
    let same = first.iter().rev().zip(second.iter().rev()).take_while(|(a, b)| a.name() == b.name());
    same.filter(|(step, _)| step.name().is_some()).count()
}

/// How many of the path's first names the template reads, as in `.Values.image.tag`.
fn steps_read(path: &[Step], template: &str) -> usize {
    let mut read = "Values".to_owned();
    let is_read = |name: &&str| {
        read = format!("{read}.{name}");
        template.contains(&read)
    };
    path.iter().map_while(Step::name).take_while(is_read).count()
}

fn last_name(path: &[Step]) -> String {
    path.iter().rev().find_map(Step::name).unwrap_or_default().to_lowercase()
}

/// As `pullPolicy` and `imagePullPolicy` are, or `replicaCount` and `replicas`.
fn are_alike(first: String, second: String) -> bool {
    let holds = |long: &str, short: &str| short.len() > 2 && long.contains(short.trim_end_matches('s'));
    holds(&first, &second) || holds(&second, &first)
}
