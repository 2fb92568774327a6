//! Traces an object of piped input by what its renderer has left in it: Helm's `# Source:` comment, or kustomize's
//! origin annotation.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::files::File;
use super::trace::{Certainty, Place, Query, layers};
use super::{helm, kustomize};
use crate::source::work_tree::WorkTree;

/// The path that the renderer has named, and the field's place if that file is near and has it.
pub(crate) fn trace(document: &str, object: &Value, query: Query) -> Option<(String, Option<Place>)> {
    let (source, is_template) = match helm::source_comment(document) {
        Some(source) => (source.to_owned(), source.contains("templates/")),
        None => (kustomize::named_origin(object)?, false),
    };
    let place = find(&source, is_template).and_then(|file| match is_template {
        true => Some(helm::line_in_template(file.text(), object, query)),
        false => {
            let documents = file.documents().ok()?.iter().map(|document| (document, document));
            let reach = layers::reach(kustomize::best_match(documents, object)?, object, query.path);
            let place = reach.site.place_of(Query { path: &query.path[reach.depth..], ..query });
            // Otherwise a patch has set it, and only the piped text shows that.
            (reach.agrees && place.certainty == Certainty::Written).then_some(place)
        }
    });
    Some((source, place))
}

/// The renderer may have run in another folder, and a chart's folder need not have the chart's name.
fn find(source: &str, is_template: bool) -> Option<Arc<File>> {
    const MOST_FILES: usize = 50_000;
    static NEARBY: LazyLock<(WorkTree, Vec<String>)> = LazyLock::new(|| {
        let disk = WorkTree::around(Path::new(""));
        let paths = disk.files_under("").take(MOST_FILES).collect();
        (disk, paths)
    });
    let (disk, paths) = &*NEARBY;
    let only_one_with = |end: &str| {
        let matching: Vec<&String> = paths.iter().filter(|path| Path::new(path).ends_with(end)).collect();
        if let [only] = matching[..] { Some(only) } else { None }
    };
    let end = source.trim_start_matches("../").trim_start_matches("./");
    let in_any_chart = || only_one_with(end.split_once('/').filter(|_| is_template)?.1);
    let path = only_one_with(end).or_else(in_any_chart)?;
    Some(File::new(disk.name_of(path), Some(path.clone()), disk.read(&disk.resolve(path).ok()?).ok()?))
}
