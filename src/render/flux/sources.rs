//! Finds the files that a Flux `sourceRef` stands for.

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::GlobBuilder;

use crate::render::downloads::{RemoteChart, Revision};
use crate::render::files::{self, Tree};
use crate::render::lookup::ARTIFACT;
use crate::render::outcome::{Cause, Object, Stop};
use crate::render::target::{Rendered, Run};
use crate::render::trace::Site;

/// The name that `flux bootstrap` gives the repository that a cluster follows.
const OWN_SOURCE: &str = "flux-system";

pub(super) struct Source {
    pub tree: Arc<Tree>,
    /// Its `ignore`, which replaces Flux's own list of files to leave out.
    pub ignore: Option<String>,
}

/// For a reference in `owner`. `path` is what is wanted from it.
pub(super) fn files_of(run: &mut Run, reference: &Site, owner: &Object, path: &str) -> Rendered<Source> {
    let local = |run: &Run, source: Option<&Object>| {
        let ignore = source.and_then(|source| source.site.get("spec.ignore").text().map(str::to_owned));
        Ok(Source { tree: Arc::clone(&run.repository.tree), ignore })
    };
    if reference.value()["name"] == OWN_SOURCE && reference.value()["kind"] != ARTIFACT {
        return local(run, run.look_up_now(reference, owner).as_ref());
    }
    let exists = files::join("", path.trim_start_matches('/'))
        .is_ok_and(|path| !path.is_empty() && run.repository.tree.folder(&path).is_some());
    let Some(source) = run.look_up(reference, owner)? else {
        return if exists { local(run, None) } else { Err(Stop::Skipped(Cause::UnknownSource, reference.clone())) };
    };
    let address = source.site.get("spec.url").to_text();
    let tree = match source.kind() {
        "GitRepository" if run.repository.is_at(&address, path) => return local(run, Some(&source)),
        "GitRepository" => run.download_repository(&address, &revision(&source.site.get("spec.ref")), reference)?,
        "ArtifactGenerator" => Arc::new(artifact(run, &source, &reference.get("name").to_text())?),
        _ => return Err(Stop::Skipped(Cause::UnknownSource, reference.clone())),
    };
    Ok(Source { tree, ignore: source.site.get("spec.ignore").text().map(str::to_owned) })
}

fn revision(reference: &Site) -> Revision {
    let given = |field: &str| Some(reference.get(field).to_text()).filter(|text| !text.is_empty());
    let by_range = || given("semver").map(Revision::Range);
    given("commit")
        .or_else(|| given("name"))
        .map(Revision::Named)
        .or_else(by_range)
        .unwrap_or_else(|| Revision::Named(given("tag").or_else(|| given("branch")).unwrap_or_default()))
}

/// The files that an ArtifactGenerator copies into one of its artifacts. Each keeps its own name for findings.
fn artifact(run: &mut Run, generator: &Object, name: &str) -> Rendered<Tree> {
    let (spec, mut copies) = (generator.site.get("spec"), BTreeMap::new());
    let artifacts = spec.get("artifacts").items().into_iter().filter(|artifact| artifact.value()["name"] == name);
    for copy in artifacts.flat_map(|artifact| artifact.get("copy").items()) {
        let unknown = || Stop::Skipped(Cause::UnknownSource, copy.clone());
        let [from, to] = ["from", "to"].map(|field| copy.get(field).to_text());
        let (alias, pattern) = from.trim_start_matches('@').split_once('/').ok_or_else(unknown)?;
        let reference = spec
            .get("sources")
            .items()
            .into_iter()
            .find(|source| source.value()["alias"] == alias && source.value()["kind"] != ARTIFACT)
            .ok_or_else(unknown)?;
        let glob = |pattern: &str| {
            GlobBuilder::new(pattern)
                .literal_separator(true)
                .build()
                .map(|glob| glob.compile_matcher())
                .map_err(|_| unknown())
        };
        let excluded =
            copy.get("exclude").items().iter().map(|pattern| glob(&pattern.to_text())).collect::<Rendered<Vec<_>>>()?;
        if copy.get("strategy").text().is_some_and(|strategy| strategy != "Overwrite") {
            return Err(unknown());
        }

        // As with `cp -r`: the part of the pattern before its first wildcard is not copied, and a folder is copied whole.
        let start = pattern.find(['*', '?', '[', '{']).map(|wildcard| files::split(&pattern[..wildcard]).0);
        let (wanted, plain) = (glob(pattern)?, pattern.trim_end_matches('/'));
        let tree = files_of(run, &reference, generator, start.unwrap_or(plain))?.tree;
        let destination = to.trim_start_matches("@artifact").trim_start_matches('/');
        let mut paths = tree
            .folder(start.unwrap_or(plain))
            .map_or_else(|| vec![plain.to_owned()], |folder| tree.paths_under(&folder));
        paths.retain(|path| {
            (start.is_none() || wanted.is_match(path))
                && !excluded.iter().any(|glob| glob.is_match(path) || glob.is_match(files::split(path).1))
        });
        for path in paths {
            let is_renamed = path == plain && !destination.is_empty() && !destination.ends_with('/');
            let within = if is_renamed { "" } else { files::beneath(start.unwrap_or(files::split(plain).0), &path) };
            copies.extend(files::join("", &format!("./{destination}/{within}")).ok().zip(tree.file(&path).ok()));
        }
    }
    Ok(Tree::InMemory(copies))
}

/// The chart of a HelmRepository, by the `chart` and `version` of `wanted`.
pub(super) fn listed_chart(repository: &Object, wanted: &Site) -> RemoteChart {
    let ([name, version], spec) =
        (["chart", "version"].map(|field| wanted.get(field).to_text()), repository.site.get("spec"));
    RemoteChart { repository: spec.get("url").to_text(), name, version, is_plain_http: spec.get("insecure").is_true() }
}

/// The chart that an OCIRepository is.
pub(super) fn chart_of_artifact(repository: &Object) -> RemoteChart {
    let spec = repository.site.get("spec");
    let [url, digest, range, tag] =
        ["url", "ref.digest", "ref.semver", "ref.tag"].map(|field| spec.get(field).to_text());
    let (repository, version) = match () {
        () if !digest.is_empty() => (format!("{url}@{digest}"), String::new()),
        () if !range.is_empty() => (url, range),
        // A registry has no `+` in a tag, and helm asks for versions and not for `latest`.
        () => (url, tag.replace('_', "+").replace("latest", "")),
    };
    RemoteChart { repository, name: String::new(), version, is_plain_http: spec.get("insecure").is_true() }
}
