//! Helm charts, rendered by the `helm` on PATH, so that its logins apply.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::address::Address;
use super::cache::Cache;
use super::document::{Document, Loaded};
use super::program::Program;
use crate::error::{Error, Result};
use crate::model::history;

#[derive(Debug, Clone)]
pub(crate) enum Chart {
    /// A chart's name in an HTTP repository.
    Listed { repository: Address, name: String },
    /// An `oci://` reference, or the URL of a packaged chart.
    Remote(Address),
    /// A folder or a packaged chart on this machine, or else `repository/name` as `helm repo add` has set it up.
    Named(PathBuf),
}

impl Chart {
    /// `https://host/path/NAME` is the chart NAME of the repository at `https://host/path`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if !text.contains("://") {
            return Ok(Self::Named(text.into()));
        }
        let address: Address = text.parse()?;
        let url = address.with_secrets();
        match text.trim_end_matches('/').rsplit_once('/') {
            _ if !url.scheme().starts_with("http") || url.path().ends_with(".tgz") => Ok(Self::Remote(address)),
            Some((repository, name)) if url.path().len() > 1 => {
                Ok(Self::Listed { repository: repository.parse()?, name: name.to_owned() })
            }
            _ => Err(Error::new(format!("name the chart after its repository, as in {address}NAME"))),
        }
    }

    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        match self {
            Self::Named(path) if folder.join(&path).exists() => Self::Named(Path::new(".").join(folder).join(path)),
            other => other,
        }
    }

    /// Where a repository lists its charts' versions, with the chart's name there.
    pub(crate) fn index(&self) -> Option<(Address, &str)> {
        let Self::Listed { repository, name } = self else { return None };
        Some((format!("{}/index.yaml", repository.with_secrets().as_str().trim_end_matches('/')).parse().ok()?, name))
    }

    /// The `Chart.yaml` of the newest version within a constraint such as `<1.2.0`.
    pub(crate) fn describe(&self, constraint: &str) -> Result<Document> {
        Document::named(self, self.helm(&["show", "chart"], constraint, b"")?)
    }

    /// `values` is JSON. A version of a remote chart never changes, so it is cached.
    pub(super) fn render(&self, version: &str, values: &str) -> Result<Loaded> {
        let name = format!("{self}@{version}");
        // Some charts refuse the release that an older helm assumes.
        let release = format!("--kube-version={}.0", history::newest_release());
        let render = || {
            let arguments = ["template", "--include-crds", "--values=-", &release];
            let bytes = self.helm(&arguments, version, values.as_bytes())?;
            if bytes.trim_ascii().is_empty() {
                Ok(Loaded::default())
            } else {
                Document::named(&name, bytes).map(Loaded::from)
            }
        };
        match self {
            Self::Named(_) => render(),
            _ => Cache::from_env().get_or_load("chart", &format!("{name} {values}"), render),
        }
    }

    fn helm(&self, arguments: &[&str], version: &str, input: &[u8]) -> Result<Vec<u8>> {
        let mut command = Command::new("helm");
        command.args(arguments).arg(format!("--version={version}"));
        match self {
            Self::Listed { repository, name } => {
                command.arg(format!("--repo={}", repository.with_secrets())).args(["--", name])
            }
            Self::Remote(address) => command.args(["--", address.with_secrets().as_str()]),
            Self::Named(path) => command.arg("--").arg(path),
        };
        let program = Program { input: Some(input), ..Program::new(command, "reading a chart") };
        program.output().map_err(|error| error.in_file(self))
    }
}

impl fmt::Display for Chart {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed { repository, name } => {
                write!(formatter, "{}/{name}", repository.to_string().trim_end_matches('/'))
            }
            Self::Remote(address) => address.fmt(formatter),
            Self::Named(path) => path.display().fmt(formatter),
        }
    }
}
