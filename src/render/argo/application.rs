//! Renders an Argo CD Application, as its repo server does: each source is a chart, a kustomization or a folder of manifests.

use std::sync::Arc;

use globset::Glob;
use serde_json::{Value, json};

use super::files_at;
use crate::read::manifests::is_manifest;
use crate::render::downloads::RemoteChart;
use crate::render::files::{self, Tree};
use crate::render::helm::{self, Chart, Release};
use crate::render::kustomize::{self, Field, Settings};
use crate::render::outcome::{Cause, Object, Role, Stop};
use crate::render::survey::CHART_FILE;
use crate::render::target::{Rendered, Run};
use crate::render::trace::Site;

pub(in crate::render) fn render(run: &mut Run) -> Rendered {
    let spec = run.target.declaration.site.get("spec");
    let sources =
        if spec.get("sources").items().is_empty() { vec![spec.get("source")] } else { spec.get("sources").items() };
    let (mut objects, mut stops) = (Vec::new(), Vec::new());
    // A source with only a `ref` is there for its files of values.
    let deployed: Vec<&Site> = sources
        .iter()
        .filter(|source| {
            source.exists()
                && (!source.get("ref").exists() || source.get("path").exists() || source.get("chart").exists())
        })
        .collect();
    for source in &deployed {
        match render_source(run, source, &sources) {
            Ok(own) => objects.push(own),
            Err(stop) => stops.push(stop),
        }
    }
    if objects.is_empty() || stops.iter().any(|stop| !matches!(stop, Stop::Skipped(..))) {
        stops.sort_by_key(|stop| !matches!(stop, Stop::Failed));
        return Err(stops.into_iter().next().unwrap_or(Stop::NoTarget));
    }
    run.notes.skipped.extend(
        stops
            .into_iter()
            .filter_map(|stop| if let Stop::Skipped(cause, site) = stop { Some((cause, site)) } else { None }),
    );

    // Of an object that several sources have, the last counts.
    let namespace = spec.get("destination.namespace").text().map(str::to_owned);
    let identity = |object: &Object| {
        [object.group(), object.kind(), object.namespace().unwrap_or_default(), object.name()].map(str::to_owned)
    };
    let (mut later, mut kept) = (std::collections::HashSet::new(), Vec::new());
    for own in objects.into_iter().rev() {
        let mut own: Vec<Object> =
            own.into_iter().map(|object| Object { namespace: namespace.clone(), ..object }).collect();
        own.retain(|object| object.name().is_empty() || !later.contains(&identity(object)));
        later.extend(own.iter().map(identity));
        kept.splice(..0, own);
    }
    Ok(kept)
}

fn render_source(run: &mut Run, source: &Site, all: &[Site]) -> Rendered {
    let (address, revision, path) = (source.get("repoURL"), source.get("targetRevision"), source.get("path"));
    if source.get("plugin").exists() {
        return Err(Stop::Skipped(Cause::NeedsPlugin, source.get("plugin")));
    } else if source.get("chart").text().is_some() || address.to_text().starts_with("oci://") {
        // A registry of charts is written without a scheme.
        let repository =
            if address.to_text().contains("://") { address.to_text() } else { format!("oci://{}", address.to_text()) };
        let name = if address.to_text().starts_with("oci://") && !source.get("chart").exists() {
            String::new()
        } else {
            source.get("chart").to_text()
        };
        let tree = run.download_chart(
            &RemoteChart { repository, name, version: revision.to_text(), is_plain_http: false },
            &address,
        );
        return render_chart(run, tree.map(|tree| (tree, String::new())), source, all);
    }
    let tree = files_at(run, &address, &revision, &path.to_text())?;
    // The work tree need not have what an older revision of it had.
    let is_pinned = revision.text().is_some_and(|name| !["HEAD", "main", "master"].contains(&name));
    if is_pinned
        && matches!(*tree, Tree::Local { .. })
        && files::join("", &path.to_text()).is_ok_and(|path| tree.folder(&path).is_none())
    {
        return Err(Stop::Skipped(Cause::UnknownSource, revision));
    }
    let folder = run.folder_at(&tree, &path)?;
    let is_explicit = ["helm", "kustomize", "directory"].map(|field| source.get(field).exists());
    match is_explicit {
        [true, ..] | [_, false, false] if tree.file(&files::child(&folder, CHART_FILE)).is_ok() => {
            render_chart(run, Ok((tree, folder)), source, all)
        }
        [_, true, _] | [.., false] if tree.kustomization_in(&folder).is_some() => {
            let fields = kustomize_fields(&source.get("kustomize"));
            kustomize::build(run, tree, &folder, &path, Settings { fields, variables: None })
        }
        _ => render_directory(run, &tree, &folder, &source.get("directory")),
    }
}

/// The values are read even if the chart cannot be had, since they may have mistakes of their own.
fn render_chart(run: &mut Run, chart: Rendered<(Arc<Tree>, String)>, source: &Site, all: &[Site]) -> Rendered {
    let (settings, application) = (source.get("helm"), &run.target.declaration);
    let site = if source.get("chart").exists() { source.get("chart") } else { source.get("path") };
    let loaded = chart.clone().and_then(|(tree, folder)| Chart::load(run, &tree, &folder, &site));
    let mut layers = Vec::new();
    for path in settings.get("valueFiles").items() {
        let written = path.to_text();
        let referred = written
            .strip_prefix('$')
            .and_then(|rest| rest.split_once('/'))
            .and_then(|(name, rest)| Some((all.iter().find(|one| one.value()["ref"] == name)?, rest)));
        let (tree, folder, relative) = match (referred, &chart) {
            (Some((other, rest)), _) => {
                (files_at(run, &other.get("repoURL"), &other.get("targetRevision"), files::split(rest).0)?, "", rest)
            }
            // Such as `$ARGOCD_APP_NAME.yaml`, or `secrets://values.yaml` for a plugin of Helm's.
            _ if written.contains(['$', '*']) || written.contains("://") && !written.starts_with("http") => {
                return Err(Stop::Skipped(Cause::UnknownValue, path));
            }
            (None, Ok((tree, _))) if written.starts_with('/') => {
                (Arc::clone(tree), "", written.trim_start_matches('/'))
            }
            (None, Ok((tree, folder))) => (Arc::clone(tree), &**folder, &*written),
            (None, Err(_)) => continue,
        };
        let is_missing = || files::join(folder, relative).and_then(|path| tree.file(&path)).is_err();
        if !settings.get("ignoreMissingValueFiles").is_true() || !is_missing() {
            layers.extend(helm::values_file(run, &tree, folder, &path.giving(relative))?);
        }
    }
    match settings.get("valuesObject") {
        object if object.exists() => layers.push(object),
        _ => layers.extend(settings.get("values").documents().map_err(|problem| run.fail(problem))?),
    }

    let mut release =
        Release::new(Arc::new(loaded?), settings.get("releaseName").text().unwrap_or(application.name()), &site);
    layers.iter().for_each(|layer| release.values.add(layer));
    for parameter in settings.get("parameters").items() {
        let (value, text) = (parameter.get("value"), parameter.get("value").to_text());
        let typed = match () {
            () if text.contains("$ARGOCD_") || text.contains("${ARGOCD_") => crate::unknown::instead_of(&text).into(),
            () if parameter.get("forceString").is_true() => text.into(),
            () => helm::typed(&text),
        };
        release.values.set(&parameter.get("name").to_text(), &value.giving(typed));
    }
    for parameter in settings.get("fileParameters").items() {
        let (tree, folder) = chart.clone()?;
        let file = run.file_at(&tree, &folder, &parameter.get("path"))?;
        run.uses(&file, Role::Input, Role::Input);
        release.values.set(&parameter.get("name").to_text(), &parameter.giving(&*file.text().text));
    }
    release.namespace = [settings.get("namespace"), application.site.get("spec.destination.namespace")]
        .iter()
        .find_map(Site::text)
        .map(str::to_owned);
    release.api_versions = settings.get("apiVersions").items().iter().map(Site::to_text).collect();
    (release.has_crds, release.checks_schema) =
        (!settings.get("skipCrds").is_true(), !settings.get("skipSchemaValidation").is_true());
    release.render(run)
}

/// What Argo CD does with `kustomize edit`.
fn kustomize_fields(settings: &Site) -> Vec<Field> {
    let same = ["namePrefix", "nameSuffix", "namespace", "commonAnnotations", "patches", "components"];
    let mut fields = Vec::from(same.map(|name| (name.to_owned(), settings.get(name))));
    let labels = settings.get("commonLabels");
    if settings.get("labelWithoutSelector").is_true() && labels.exists() {
        let entry =
            json!([{"pairs": labels.value(), "includeTemplates": settings.get("labelIncludeTemplates").is_true()}]);
        fields.push(("labels".to_owned(), labels.giving(entry)));
    } else {
        fields.push(("commonLabels".to_owned(), labels));
    }
    for replicas in settings.get("replicas").items() {
        let count = helm::typed(&replicas.get("count").to_text());
        fields.push((
            "replicas".to_owned(),
            replicas.giving(json!([{"name": replicas.value()["name"], "count": count}])),
        ));
    }
    fields.extend(
        settings
            .get("images")
            .items()
            .into_iter()
            .map(|image| ("images".to_owned(), image.giving(json!([image_entry(&image.to_text())])))),
    );
    fields
}

/// For `old=new:tag`, `name:tag` or `name@digest`.
fn image_entry(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let (named, digest) = new.split_once('@').map_or((new, None), |(named, digest)| (named, Some(digest)));
    let (name, tag) = named
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .map_or((named, None), |(name, tag)| (name, Some(tag)));
    let fields = [("name", old.or(Some(name))), ("newName", old.and(Some(name))), ("newTag", tag), ("digest", digest)];
    fields.into_iter().filter_map(|(key, text)| Some((key, text?))).collect()
}

fn render_directory(run: &mut Run, tree: &Tree, folder: &str, settings: &Site) -> Rendered {
    let matches = |field: &str, path: &str| {
        settings
            .get(field)
            .text()
            .map(|pattern| Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(path)))
    };
    let (mut objects, mut has_failed) = (Vec::new(), false);
    for path in tree.paths_under(folder) {
        let own_path = files::beneath(folder, &path);
        let is_wanted = (settings.get("recurse").is_true() || !own_path.contains('/'))
            && matches("include", own_path) != Some(false)
            && matches("exclude", own_path) != Some(true);
        if is_wanted && path.ends_with(".jsonnet") {
            run.notes.skipped.push((Cause::NeedsPlugin, run.target.declaration.site.get("spec")));
        }
        let Some(file) =
            (is_wanted && (files::is_yaml(&path) || path.ends_with(".json"))).then(|| tree.file(&path).ok()).flatten()
        else {
            continue;
        };
        // Argo CD passes over a file that it is told to, and one that shows no sign of a manifest.
        if file.mentions("+argocd:skip-file-rendering")
            || !["apiVersion", "kind", "metadata"].iter().all(|key| file.mentions(key))
        {
            continue;
        }
        run.uses(&file, Role::Rendered, Role::Manifest);
        match run.documents_of(&file) {
            Ok(documents) => objects.extend(
                documents.into_iter().filter(|one| is_manifest(one.value())).map(|site| Object::new(site, &file.name)),
            ),
            Err(_) => has_failed = true,
        }
    }
    run.refuse_duplicates(&objects);
    if has_failed { Err(Stop::Failed) } else { Ok(objects) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_is_parted_as_kustomize_edit_parts_it() {
        assert_eq!(image_entry("a=host:5000/b:2"), json!({"name": "a", "newName": "host:5000/b", "newTag": "2"}));
        assert_eq!(image_entry("host:5000/b@sha256:c"), json!({"name": "host:5000/b", "digest": "sha256:c"}));
    }
}
