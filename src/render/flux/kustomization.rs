//! Renders a Flux Kustomization, as kustomize-controller does.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde_json::json;

use super::sources::{self, Source};
use crate::render::files::{self, Tree};
use crate::render::kustomize::{self, Settings};
use crate::render::secrets;
use crate::render::target::{Rendered, Run};
use crate::render::trace::Site;
use crate::render::variables::{Unset, Variables};

/// The YAML that Flux leaves out of a source by default.
const IGNORED: &str = ".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml \
                       codeship-services.yml codeship-steps.yml .goreleaser.yml .goreleaser.yaml .sops.yaml .flux.yaml";

pub(in crate::render) fn render(run: &mut Run) -> Rendered {
    let declaration = &run.target.declaration;
    let (spec, path) = (declaration.site.get("spec"), declaration.site.get("spec.path"));
    let source = sources::files_of(run, &spec.get("sourceRef"), declaration, &path.to_text())?;
    let variables = variables(run, &spec.get("postBuild"))?;
    let folder = run.folder_at(&source.tree, &path)?;

    let mut fields = super::patches_and_images(&spec);
    fields.extend(
        [("namespace", "targetNamespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")]
            .map(|(name, own)| (name.to_owned(), spec.get(own))),
    );
    for component in spec.get("components").items() {
        let exists = files::join(&folder, &component.to_text()).is_ok_and(|path| source.tree.folder(&path).is_some());
        if exists || !spec.get("ignoreMissingComponents").is_true() {
            fields.push(("components".to_owned(), component.giving(json!([component.value()]))));
        }
    }
    if source.tree.kustomization_in(&folder).is_none() {
        fields.push(("resources".to_owned(), path.giving(manifests_in(&source, &folder))));
    }
    let objects = kustomize::build(run, source.tree, &folder, &path, Settings { fields, variables })?;
    Ok(objects.into_iter().map(|object| super::with_common_metadata(object, &spec.get("commonMetadata"))).collect())
}

/// None where Flux substitutes nothing.
fn variables(run: &mut Run, post_build: &Site) -> Rendered<Option<Arc<Variables>>> {
    let declaration = &run.target.declaration;
    let mut variables = Variables::given(run.repository.options);
    // A parent that was not rendered may have added variables.
    let (mut substitutes, mut has_hidden_source) = (declaration.is_partial, declaration.is_partial);
    for reference in post_build.get("substituteFrom").items() {
        let Some(found) = run.look_up(&reference, declaration)? else {
            (substitutes, has_hidden_source) = (true, true);
            continue;
        };
        has_hidden_source |= found.is_partial;
        run.notes.secrets.add_object(found.site.value());
        for (name, site) in ["data", "stringData"].iter().flat_map(|field| found.site.get(field).entries()) {
            variables.set(&name, &secrets::entry(found.site.value(), &name).unwrap_or_default(), Some(site));
            substitutes = true;
        }
    }
    for (name, site) in post_build.get("substitute").entries() {
        variables.set(&name, &site.to_text(), Some(site));
        substitutes = true;
    }
    variables.unset = if has_hidden_source { Unset::Unknown } else { Unset::Empty };
    Ok(substitutes.then(|| Arc::new(variables)))
}

/// What Flux lists in the kustomization that it writes for a folder without one: each YAML file beneath it, and each
/// folder that has a kustomization as a whole.
fn manifests_in(source: &Source, folder: &str) -> Vec<String> {
    let paths = source.tree.paths_under(folder);
    let ignored = ignored_files(source, folder, &paths);
    let is_kustomization = |path: &&String| crate::source::KUSTOMIZATION_FILES.contains(&files::split(path).1);
    let bases: std::collections::HashSet<&str> =
        paths.iter().filter(is_kustomization).map(|path| files::split(path).0).collect();
    let mut entries: Vec<String> = Vec::new();
    for path in paths.iter().filter(|path| !ignored.matched_path_or_any_parents(path, false).is_ignore()) {
        let outermost_base = path.match_indices('/').map(|(end, _)| &path[..end]).find(|above| bases.contains(above));
        entries.extend(
            outermost_base
                .or(files::is_yaml(path).then_some(path))
                .map(|entry| format!("./{}", files::beneath(folder, entry))),
        );
    }
    entries.dedup();
    entries
}

fn ignored_files(source: &Source, folder: &str, paths: &[String]) -> Gitignore {
    const FILE: &str = ".sourceignore";
    let mut builder = GitignoreBuilder::new("");
    let above =
        folder.match_indices('/').map(|(end, _)| &folder[..end]).chain([""]).map(|above| files::child(above, FILE));
    let mut lists: Vec<String> =
        above.chain(paths.iter().filter(|path| files::split(path).1 == FILE).cloned()).collect();
    lists.sort_by_key(String::len);
    let of_lists = lists.iter().flat_map(|list| patterns_in(&source.tree, list));
    let of_source = source.ignore.iter().flat_map(|ignore| ignore.lines().map(str::to_owned));
    // A pattern that is malformed matches nothing.
    IGNORED
        .split(' ')
        .map(str::to_owned)
        .chain(of_lists)
        .chain(of_source)
        .for_each(|line| _ = builder.add_line(None, &line));
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// Those of a `.sourceignore`, as they would be written at the root.
fn patterns_in(tree: &Tree, list: &str) -> Vec<String> {
    let (Ok(file), (folder, _)) = (tree.file(list), files::split(list)) else { return Vec::new() };
    let from_root = |line: &str| {
        let (sign, pattern) = line.strip_prefix('!').map_or(("", line), |rest| ("!", rest));
        let anywhere = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
        format!("{sign}/{}", files::child(folder, &format!("{anywhere}{}", pattern.trim_start_matches('/'))))
    };
    file.text().text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')).map(from_root).collect()
}
