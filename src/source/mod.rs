//! Loads input from files, URLs, Kubernetes releases, clusters, git repositories and Helm charts.
//!
//! No other stage reads files, runs programs or uses the network for its input.

mod address;
mod cache;
pub(crate) mod chart;
pub(crate) mod cluster;
mod document;
mod environment;
mod exclude;
mod files;
pub(crate) mod git;
mod http;
pub(crate) mod package;
mod program;
pub(crate) mod renderers;
pub(crate) mod stream;
mod text;
pub(crate) mod upstream;
pub(crate) mod work_tree;

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use self::cache::Cache;
use self::upstream::{ReleaseChoice, Upstream};
use crate::error::{Error, Result};

pub(crate) use self::address::Address;
pub(crate) use self::document::{Document, Loaded};
pub(crate) use self::exclude::Exclusions;
pub(crate) use self::files::{KUSTOMIZATION_FILES, has_known_extension, load_path, public_path};
pub(crate) use self::git::PathFilter;
pub(crate) use self::text::decode;

/// Where documents come from.
#[derive(Debug, Clone)]
pub(crate) enum Source {
    StandardInput,
    /// A file or a folder.
    Path(PathBuf),
    Url(Address),
    /// A release's spec, from Kubernetes' repository.
    Upstream(ReleaseChoice),
    /// A cluster's spec and CRDs. Without a context, kubectl's current one.
    Cluster {
        context: Option<String>,
    },
    /// A document that is at hand.
    Given(Document),
}

impl Source {
    pub(crate) fn load(&self) -> Result<Loaded> {
        match self {
            Self::StandardInput => read_standard_input(),
            Self::Path(path) => load_path(path),
            Self::Given(document) => Ok(document.clone().into()),
            Self::Url(address) => Ok(http::Client::from_env()?.get(address, None)?.document.into()),
            Self::Upstream(choice) => {
                let upstream = Upstream::from_env();
                let release = upstream.resolve(*choice)?;
                Ok(Loaded { documents: upstream.spec(release)?, release: Some(release), ..Loaded::default() })
            }
            Self::Cluster { context } => {
                let (release, documents) = cluster::load(context.as_deref())?;
                Ok(Loaded { documents, release: Some(release), ..Loaded::default() })
            }
        }
    }

    /// The same source, where a relative path starts at `folder`.
    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        match self {
            Self::Path(path) => Self::Path(folder.join(path)),
            other => other,
        }
    }
}

/// A source as people write one: `-`, an HTTP or HTTPS URL, or a path.
impl FromStr for Source {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let scheme = text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        match (text, scheme.as_deref()) {
            ("-", _) => Ok(Self::StandardInput),
            (_, Some("http" | "https")) => text.parse().map(Self::Url),
            // As a path, it would be shown with its password.
            (_, Some(scheme)) if scheme.len() > 1 && !scheme.contains(['/', '.']) => {
                let cause = "only URLs that start with http:// or https:// can be read";
                Err(Error::new(cause).in_file(text.parse::<Address>()?))
            }
            _ => Ok(Self::Path(text.into())),
        }
    }
}

/// Downloads a file of a project's release. It is cached once `holds_crd` has taken it, since a host may answer with a
/// notice instead.
pub(crate) fn load_asset(address: &Address, holds_crd: fn(&Document) -> bool) -> Result<Loaded> {
    Cache::from_env().get_or_load("asset", address.with_secrets().as_str(), || {
        let loaded = Source::Url(address.clone()).load()?;
        if loaded.documents.iter().any(holds_crd) {
            Ok(loaded)
        } else {
            Err(Error::new("holds no CRD").in_file(address))
        }
    })
}

pub(crate) fn parse_all(texts: &[String]) -> Result<Vec<Source>> {
    texts.iter().map(|text| text.parse()).collect()
}

/// A file or a URL that cannot be had is a failure, and the others still load. A release or a cluster is an error.
pub(crate) fn load_all(sources: &[Source]) -> Result<Loaded> {
    let mut all = Loaded::default();
    for source in sources {
        match (source.load(), source) {
            (Ok(loaded), _) => {
                all.documents.extend(loaded.documents);
                all.failures.extend(loaded.failures);
                all.release = all.release.or(loaded.release);
            }
            (Err(error), Source::Upstream(_) | Source::Cluster { .. }) => return Err(error),
            (Err(failure), _) => all.failures.push(failure),
        }
    }
    Ok(all)
}

/// The same, for where going on without one of them would do harm, as with overlays.
pub(crate) fn load_whole(sources: &[Source]) -> Result<Vec<Document>> {
    load_all(sources)?.whole()
}

fn read_standard_input() -> Result<Loaded> {
    const NAME: &str = "standard input";
    let bytes = text::read(io::stdin().lock(), None).map_err(|error| Error::new(error).in_file(NAME))?;
    Document::named(NAME, bytes).map(Loaded::from)
}
