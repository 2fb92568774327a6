//! The values that a chart is given, merged in order, and where each of them was written.

use serde_json::{Value, json};

use crate::field_path::Step;
use crate::merge::merge;
use crate::render::files::Tree;
use crate::render::outcome::Role;
use crate::render::target::{Rendered, Run};
use crate::render::trace::{Site, longest_prefix, set};

/// Helm's own limit on a list's index in `--set`.
const LARGEST_INDEX: usize = 65_536;

pub(in crate::render) struct Values {
    pub(super) merged: Value,
    /// A later one wins.
    pub(super) layers: Vec<Site>,
}

impl Default for Values {
    fn default() -> Self {
        Self { merged: json!({}), layers: Vec::new() }
    }
}

impl Values {
    /// Anything but a map adds nothing.
    pub(in crate::render) fn add(&mut self, layer: &Site) {
        if layer.value().is_object() {
            merge(&mut self.merged, layer.value());
            self.layers.push(layer.clone());
        }
    }

    /// `name` is written as for `--set`, such as `a.b[0].c\.d`.
    pub(in crate::render) fn set(&mut self, name: &str, value: &Site) {
        let path = parse_name(name);
        set(&mut self.merged, &path, value.value().clone());
        self.layers.push(value.under(&path));
    }
}

/// Of some layers, where the last one that has the most of a path has it, and how many steps that is.
pub(super) fn site_of(layers: &[Site], path: &[Step]) -> Option<(Site, usize)> {
    let depths = layers.iter().map(|layer| (layer, longest_prefix(layer.value(), path).0.len()));
    depths
        .max_by_key(|(_, depth)| *depth)
        .filter(|(_, depth)| *depth > 0)
        .map(|(layer, depth)| (layer.at(&path[..depth]), depth))
}

/// The documents of the values file whose path is written at a site, from a folder.
pub(in crate::render) fn values_file(run: &mut Run, tree: &Tree, folder: &str, path: &Site) -> Rendered<Vec<Site>> {
    let file = if path.to_text().starts_with("http") && path.to_text().contains("://") {
        run.download_file(path)?
    } else {
        run.file_at(tree, folder, path)?
    };
    run.uses(&file, Role::Input, Role::Input);
    let decrypted = |document: Site| {
        let mut values = document.value().clone();
        crate::render::secrets::mark_encrypted(&mut values);
        if values == *document.value() { document } else { document.changed_to(values) }
    };
    Ok(run.documents_of(&file)?.into_iter().map(decrypted).collect())
}

/// The value that `--set` makes of a text.
pub(in crate::render) fn typed(text: &str) -> Value {
    // Values go to helm as a file, where a larger number would be printed with an exponent.
    let number = text.parse::<i64>().ok().filter(|number| number.abs_diff(0) < 1_000_000 && number.to_string() == text);
    match text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        Some(items) => {
            items.split(',').filter(|item| !item.is_empty()).map(|item| typed(item.trim_start_matches('{'))).collect()
        }
        None if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => {
            text.eq_ignore_ascii_case("true").into()
        }
        None if text.eq_ignore_ascii_case("null") => Value::Null,
        None => number.map_or(text.into(), Value::from),
    }
}

fn parse_name(name: &str) -> Vec<Step> {
    const DEEPEST: usize = 30;
    let mut path = Vec::new();
    for part in name.replace(r"\.", "\0").splitn(DEEPEST, '.') {
        let mut pieces = part.splitn(DEEPEST, '[');
        path.push(Step::Key(pieces.next().unwrap_or_default().replace('\0', ".")));
        path.extend(
            pieces
                .filter_map(|index| index.strip_suffix(']')?.parse().ok())
                .filter(|index| *index <= LARGEST_INDEX)
                .map(Step::Item),
        );
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_values_mean_what_they_do_to_set() {
        let mut values = json!({"a": {"b": [{"kept": 1}]}});
        for (name, text) in [(r"a.b[0].c\.d", "3"), ("a.b[2]", "TRUE"), ("e", "{x,007}"), ("e2.f", "null")] {
            set(&mut values, &parse_name(name), typed(text));
        }
        assert_eq!(
            values,
            json!({"a": {"b": [{"kept": 1, "c.d": 3}, null, true]}, "e": ["x", "007"], "e2": {"f": null}})
        );
    }
}
