//! Builds the outline of one side of `diff`, which may be a release, a version of a project, or a file, folder or URL.

use std::path::Path;

use super::side::Side;
use crate::catalog::builtin;
use crate::catalog::project::{Listing, Project};
use crate::catalog::version::{ProjectChoice, VersionChoice};
use crate::cluster::Cluster;
use crate::error::{Error, Result};
use crate::model::history;
use crate::model::release::{Release, parse_version};
use crate::overlay::Layers;
use crate::pipeline::{Builder, Output, on_large_stacks};
use crate::read::{self, snapshot};
use crate::source::{Document, Source};

pub(crate) struct Input {
    /// With the version that was chosen.
    pub name: String,
    pub side: Side,
    pub warnings: Vec<String>,
    /// What could not be read would look as if it were gone, so with any of these there is nothing to compare.
    pub failures: Vec<Error>,
}

/// What a side's name stands for. A file or a folder wins over a release or a project of its name.
enum Named {
    Release,
    Project,
    Source,
}

impl Named {
    fn of(written: &str) -> Self {
        let is_word = !Path::new(written).exists() && written != "-" && !written.contains(['/', '\\']);
        match written {
            _ if is_word && (written == "latest" || parse_version(written).is_some()) => Self::Release,
            _ if is_word && (written.contains('@') || !written.contains('.')) => Self::Project,
            _ => Self::Source,
        }
    }
}

/// A cluster that serves one side, for checking manifests against it. `download` is as for [`Input::load`].
pub(crate) fn cluster_of(written: &str, layers: &Layers, download: bool) -> Result<Cluster> {
    let mut cluster = Cluster::with_layers(layers.clone());
    match Named::of(written) {
        Named::Release => match Release::parse(written).filter(|release| !download && snapshot::has(release.minor)) {
            Some(release) => cluster.release = Some(release),
            None => cluster.sources.push(Source::Upstream(written.parse()?)),
        },
        Named::Project => cluster.projects.push(find_project(written)?),
        Named::Source => {
            let documents = written.parse::<Source>()?.load()?.whole()?;
            cluster.release = guess_release(&documents);
            cluster.sources.extend(documents.into_iter().map(Source::Given));
        }
    }
    Ok(cluster)
}

impl Input {
    /// The builder has to keep its models. With `download`, a release comes from upstream even if it is bundled.
    pub(crate) fn load(builder: &Builder, written: &str, download: bool) -> Result<Self> {
        let (name, mut output) = match Named::of(written) {
            Named::Release => build_release(builder, written, download)?,
            Named::Project => build_project(builder, written)?,
            Named::Source => build_source(builder, &written.parse()?, written)?,
        };
        let (mut warnings, failures) = (std::mem::take(&mut output.warnings), std::mem::take(&mut output.failures));
        if let Some(release) = output.release.filter(|release| history::is_read(release.minor)) {
            warnings
                .push(format!("the rules of {} were read from upstream's source, and may not be all", release.minor));
        }
        let outline = on_large_stacks(|| output.inventory.outline(|_| true));
        let side =
            Side { models: output.models, ..Side::of_outline(outline, output.release.map(|release| release.minor)) };
        Ok(Self { name, side, warnings, failures })
    }
}

fn build_release(builder: &Builder, written: &str, download: bool) -> Result<(String, Output)> {
    let bundled = Release::parse(written).filter(|_| !download);
    if let Some((release, Ok(document))) = bundled.map(|release| (release, snapshot::document(Some(release)))) {
        return Ok((format!("Kubernetes {}", release.minor), builder.run(&[document], Some(release))?));
    }
    let output = builder.load_and_run(&[Source::Upstream(written.parse()?)], None)?;
    Ok((output.release.map_or(written.to_owned(), |release| format!("Kubernetes {release}")), output))
}

fn find_project(written: &str) -> Result<(Project, VersionChoice)> {
    let ProjectChoice { name, version } = written.parse()?;
    let unknown = |cause: Error| match version {
        Some(_) => cause,
        None => Error::new(format!("is no file, folder or release, and {cause}")).in_file(written),
    };
    let [project] = &builtin::find(&name).map_err(unknown)?[..] else {
        return Err(Error::new("is more than one project; name one").in_file(written));
    };
    Ok((project.clone(), version.unwrap_or(VersionChoice::NEWEST)))
}

fn build_project(builder: &Builder, written: &str) -> Result<(String, Output)> {
    let (project, version) = find_project(written)?;
    let resolved = &project.resolve(&version, Listing::FreshOrCached)?;
    let output = project.build(&project.load(resolved)?.whole()?, builder)?;
    if output.defining_files.is_empty() && output.failures.is_empty() {
        return Err(Error::new("has no CRD where the catalog looks for them").in_file(project.title(resolved)));
    }
    Ok((project.title(resolved), output))
}

fn build_source(builder: &Builder, source: &Source, written: &str) -> Result<(String, Output)> {
    let name = match source {
        Source::Url(address) => address.to_string(),
        Source::StandardInput => "standard input".to_owned(),
        _ => written.to_owned(),
    };
    let documents = source.load()?.whole()?;
    let error = match builder.run(&documents, None) {
        Ok(output) => return Ok((name, output)),
        Err(error) => error,
    };
    let release = guess_release(&documents).ok_or(error)?;
    let mut output = builder.run(&documents, Some(release))?;
    output.warnings.push(format!(
        "the spec names no release; its fields look like {}, whose rules apply; a folder such as v1.34.0/ in its path \
         says otherwise",
        release.minor
    ));
    Ok((name, output))
}

/// Upstream's own specs say `unversioned`, and one option could not name the releases of two.
fn guess_release(documents: &[Document]) -> Option<Release> {
    let input = on_large_stacks(|| read::read(documents)).ok().filter(|input| input.release.is_err())?;
    Some(Release { minor: snapshot::closest_release(&input.spec?), patch: 0 })
}
