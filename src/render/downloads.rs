//! Fetches remote charts, repositories and files, each once in a run, and only with `--fetch`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use semver::{Version, VersionReq};

use super::files::{File, Tree};
use super::outcome::{Cause, Problem, Stop};
use super::target::{Rendered, Run};
use super::trace::Site;
use crate::credentials::without_credentials;
use crate::error::{Error, Result};
use crate::source::chart::Chart;
use crate::source::git::{RefKind, Repository};
use crate::source::{Source, package, renderers};
use crate::unknown;

type Download = Arc<OnceLock<Result<Arc<Tree>>>>;

#[derive(Default)]
pub(super) struct Downloads(Mutex<HashMap<String, Download>>);

/// A chart in an HTTP repository or an OCI registry.
pub(super) struct RemoteChart {
    pub repository: String,
    /// Empty where `repository` is the chart's own address.
    pub name: String,
    /// A version or a range. Empty for the newest.
    pub version: String,
    pub is_plain_http: bool,
}

pub(super) enum Revision {
    /// A branch, a tag or a commit.
    Named(String),
    /// The newest tag in a range of versions.
    Range(String),
}

impl Run<'_> {
    /// The chart's files. `site` is where it is named.
    pub(super) fn download_chart(&mut self, chart: &RemoteChart, site: &Site) -> Rendered<Arc<Tree>> {
        let RemoteChart { repository, name, version, is_plain_http } = chart;
        if self.repository.options.may_fetch && !renderers::has_helm() {
            return Err(Stop::Skipped(Cause::NoHelm, site.clone()));
        }
        self.download(format!("chart {repository} {name} {version}"), site, &|| {
            let chart = Chart::on_a_host(repository, name)?;
            let files =
                package::unpack(&chart.pull(version, *is_plain_http)?).map_err(|error| error.in_file(&chart))?;
            Ok(Tree::downloaded(&chart.to_string(), files))
        })
    }

    pub(super) fn download_repository(
        &mut self,
        address: &str,
        revision: &Revision,
        site: &Site,
    ) -> Rendered<Arc<Tree>> {
        let (Revision::Named(written) | Revision::Range(written)) = revision;
        self.download(format!("git {address} {written}"), site, &|| {
            let repository = Repository::on_a_host(address)?;
            let name = match revision {
                Revision::Named(name) if name.is_empty() => "HEAD".to_owned(),
                Revision::Named(name) => name.clone(),
                Revision::Range(range) => newest_tag(&repository, range)?,
            };
            Ok(Tree::downloaded(&format!("{repository}@{name}"), repository.files_at(&name)?))
        })
    }

    /// The file whose URL is written at a site.
    pub(super) fn download_file(&mut self, site: &Site) -> Rendered<Arc<File>> {
        const PATH: &str = "file";
        let url = site.to_text();
        let tree = self.download(format!("file {url}"), site, &|| {
            let text =
                Source::Url(url.parse()?).load()?.whole()?.pop().map(|document| document.text).unwrap_or_default();
            Ok(Tree::InMemory(
                [(PATH.to_owned(), File::new(without_credentials(&url).into(), None, text.into()))].into(),
            ))
        })?;
        tree.file(PATH).map_err(|cause| self.fail_to_read(site, &cause))
    }

    fn download(&mut self, key: String, site: &Site, fetch: &dyn Fn() -> Result<Tree>) -> Rendered<Arc<Tree>> {
        if !self.repository.options.may_fetch || self.stop_if_dry().is_err() {
            return Err(Stop::Skipped(Cause::NeedsFetch, site.clone()));
        } else if unknown::is_in(&key) || self.notes.secrets.are_in(&key) {
            return Err(Stop::Skipped(Cause::UnknownValue, site.clone()));
        }
        let download =
            self.repository.downloads.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let tree = download.get_or_init(|| fetch().map(Arc::new)).clone();
        tree.map_err(|error| self.fail(Problem::error("render/download", site.place(), error)))
    }
}

fn newest_tag(repository: &Repository, range: &str) -> Result<String> {
    let versions = repository
        .list_refs(RefKind::Tag)?
        .into_keys()
        .filter_map(|tag| Some((Version::parse(tag.trim_start_matches('v')).ok()?, tag)));
    let newest = versions.filter(|(version, _)| is_in_range(version, range)).max();
    newest
        .map(|(_, tag)| tag)
        .ok_or_else(|| Error::new(format!("no tag is in the range `{range}`")).in_file(repository))
}

/// Flux and Argo CD part the bounds of a range with spaces too, take a bare version as exact, and have `||`.
fn is_in_range(version: &Version, range: &str) -> bool {
    let matches = |bounds: &str| {
        let mut joined = String::new();
        for word in bounds.split([' ', ',']).filter(|word| !word.is_empty()) {
            let follows_operator = joined.ends_with(['<', '>', '=', '~', '^']);
            let is_bare = !follows_operator && word.starts_with(char::is_alphanumeric);
            joined += if follows_operator || joined.is_empty() { "" } else { "," };
            joined += if is_bare { "=" } else { "" };
            joined += &word.replacen(
                'v',
                "",
                usize::from(word.trim_start_matches(['<', '>', '=', '~', '^']).starts_with('v')),
            );
        }
        VersionReq::parse(&joined).is_ok_and(|range| range.matches(version))
    };
    range.split("||").any(matches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_read_as_flux_writes_it() {
        let version = Version::new(1, 4, 2);
        for range in ["*", "1.x", ">=1.0.0 <2.0.0", ">= v1.4, < 1.5", "0.9.0 || ~1.4", "v1.4.2"] {
            assert!(is_in_range(&version, range), "{range}");
        }
        for range in ["1.4.1", "1.3.x", ">=1.0.0 <1.4.0", "newest"] {
            assert!(!is_in_range(&version, range), "{range}");
        }
    }
}
