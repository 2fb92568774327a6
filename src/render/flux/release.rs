//! Renders a Flux HelmRelease, as helm-controller does.

use std::sync::Arc;

use super::sources;
use crate::digest::Digest;
use crate::render::helm::{self, Chart, Release};
use crate::render::outcome::{Cause, Object, Stop};
use crate::render::target::{Rendered, Run};
use crate::render::trace::Site;
use crate::render::{kustomize, secrets};
use crate::unknown;

pub(in crate::render) fn render(run: &mut Run) -> Rendered {
    let declaration = &run.target.declaration;
    let spec = declaration.site.get("spec");
    let (chart, site, own_values) = chart(run, &spec)?;
    let mut release = Release::new(Arc::new(chart), &name(declaration), &site);
    release.namespace = spec.get("targetNamespace").text().or(declaration.namespace()).map(str::to_owned);
    release.has_tests = spec.get("test.enable").is_true();
    release.checks_schema = !spec.get("install.disableSchemaValidation").is_true();
    own_values.iter().for_each(|values| release.values.add(values));
    add_values(run, &mut release, &spec)?;
    let namespace = release.namespace.clone();

    // Hooks do not go through a post-renderer.
    let (hooks, mut objects): (Vec<_>, Vec<_>) = release.render(run)?.into_iter().partition(Object::is_helm_hook);
    for post_renderer in spec.get("postRenderers").items().iter().map(|one| one.get("kustomize")).filter(Site::exists) {
        objects = kustomize::post_render(run, objects, &post_renderer, super::patches_and_images(&post_renderer))?;
    }
    let complete = |object: Object| {
        super::with_common_metadata(Object { namespace: namespace.clone(), ..object }, &spec.get("commonMetadata"))
    };
    Ok(objects.into_iter().chain(hooks).map(complete).collect())
}

/// Also gives where it is named, and the values of its `valuesFiles`.
fn chart(run: &mut Run, spec: &Site) -> Rendered<(Chart, Site, Vec<Site>)> {
    let (mut owner, mut wanted) = (run.target.declaration.clone(), spec.get("chart.spec"));
    let (reference, site) =
        (spec.get("chartRef"), if spec.get("chartRef").exists() { spec.get("chartRef") } else { wanted.get("chart") });
    let unknown_source = |run: &Run| {
        // Wherever a repository of charts is, it is not here.
        Stop::Skipped(
            if run.repository.options.may_fetch { Cause::UnknownSource } else { Cause::NeedsFetch },
            site.clone(),
        )
    };
    match reference.get("kind").text() {
        Some("OCIRepository") => {
            let source = run.look_up(&reference, &owner)?.ok_or_else(|| unknown_source(run))?;
            return Ok((Chart::download(run, &sources::chart_of_artifact(&source), &site)?, site, Vec::new()));
        }
        Some("HelmChart") => {
            owner = run.look_up(&reference, &owner)?.ok_or_else(|| unknown_source(run))?;
            wanted = owner.site.get("spec");
        }
        Some(_) => {
            let tree = sources::files_of(run, &reference, &owner, "")?.tree;
            return Ok((Chart::load(run, &tree, "", &site)?, site, Vec::new()));
        }
        None if wanted.get("chart").exists() => {}
        None => return Err(Stop::NoTarget),
    }
    let (reference, path) = (wanted.get("sourceRef"), wanted.get("chart"));
    let (tree, folder) = if reference.value()["kind"] == "HelmRepository" {
        let source = run.look_up(&reference, &owner)?.ok_or_else(|| unknown_source(run))?;
        (run.download_chart(&sources::listed_chart(&source, &wanted), &site)?, String::new())
    } else {
        let tree = sources::files_of(run, &reference, &owner, &path.to_text())?.tree;
        let folder = run.folder_at(&tree, &path)?;
        (tree, folder)
    };
    let mut values = Vec::new();
    for path in wanted.get("valuesFiles").items() {
        let is_missing = || crate::render::files::join("", &path.to_text()).and_then(|path| tree.file(&path)).is_err();
        if !wanted.get("ignoreMissingValuesFiles").is_true() || !is_missing() {
            values.extend(helm::values_file(run, &tree, "", &path)?);
        }
    }
    Ok((Chart::load(run, &tree, &folder, &site)?, site, values))
}

fn name(declaration: &Object) -> String {
    const LONGEST: usize = 53;
    let spec = declaration.site.get("spec");
    let composed = spec
        .get("targetNamespace")
        .text()
        .map_or(declaration.name().to_owned(), |namespace| format!("{namespace}-{}", declaration.name()));
    match spec.get("releaseName").text() {
        Some(name) => name.to_owned(),
        None if composed.len() > LONGEST && !unknown::is_in(&composed) => {
            format!("{composed:.40}-{}", Digest::of(&composed).short(6))
        }
        None => composed,
    }
}

/// `values` wins over `valuesFrom`, but for an entry with a `targetPath`.
fn add_values(run: &mut Run, release: &mut Release, spec: &Site) -> Rendered<()> {
    let mut at_paths = Vec::new();
    for reference in spec.get("valuesFrom").items() {
        let key = reference.get("valuesKey").text().unwrap_or("values.yaml").to_owned();
        let found = run.look_up(&reference, &run.target.declaration)?;
        let is_secret = reference.value()["kind"] == "Secret";
        let written = found.and_then(|found| {
            let text = secrets::entry(found.site.value(), &key)?;
            let field = if found.site.get("stringData").key(&key).exists() { "stringData" } else { "data" };
            Some(found.site.get(field).key(&key).giving(text))
        });
        let is_known = |site: &Site| !unknown::is_all_of(&site.to_text());
        match (reference.get("targetPath").text(), written.filter(is_known)) {
            (Some(path), Some(site)) => {
                let text = site.to_text();
                run.notes.secrets.add_text(if is_secret { &text } else { "" });
                let is_quoted = text.starts_with(['"', '\'']) || reference.get("literal").is_true();
                at_paths.push((
                    path.to_owned(),
                    site.giving(if is_quoted { text.trim_matches(['"', '\'']).into() } else { helm::typed(&text) }),
                ));
            }
            (Some(path), None) => at_paths.push((path.to_owned(), reference.giving(unknown::instead_of("")))),
            (None, Some(site)) => {
                let parsed = site.documents().map_err(|mut problem| {
                    problem.message =
                        if is_secret { "the values in this Secret are no YAML".into() } else { problem.message };
                    run.fail(problem)
                });
                for values in parsed? {
                    run.notes.secrets.add_values(if is_secret { values.value() } else { &serde_json::Value::Null });
                    release.values.add(&values);
                }
            }
            (None, None) => release.is_partial = true,
        }
    }
    release.is_partial |= spec.get("values").text().is_some();
    release.values.add(&spec.get("values"));
    at_paths.iter().for_each(|(path, value)| release.values.set(path, value));
    Ok(())
}
