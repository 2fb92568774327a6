//! Helm charts, rendered by the `helm` on PATH, so that its logins apply.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use super::address::Address;
use super::cache::Cache;
use super::document::{Document, Loaded};
use super::files::private_folder;
use super::program::{Program, ProgramError};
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
        if !url.scheme().starts_with("http") || url.path().ends_with(".tgz") {
            return Ok(Self::Remote(address));
        }
        match url.path().trim_end_matches('/').rsplit_once('/') {
            Some((folder, name)) => Ok(Self::Listed { repository: address.with_path(folder), name: name.to_owned() }),
            None => Err(Error::new(format!("name the chart after its repository, as in {address}NAME"))),
        }
    }

    /// For a repository's address that a stranger may have written. It must name a host, and so cannot read this one.
    /// An empty `name` says that an `oci://` address is the chart's own.
    pub(crate) fn on_a_host(repository: &str, name: &str) -> Result<Self> {
        let address: Address = repository.parse()?;
        match address.with_secrets().scheme() {
            "http" | "https" => Ok(Self::Listed { repository: address, name: name.to_owned() }),
            "oci" => {
                let path = format!("{}/{name}", address.with_secrets().path().trim_end_matches('/'));
                Ok(Self::Remote(address.with_path(path.trim_end_matches('/'))))
            }
            _ => Err(Error::new("a chart must be in an HTTP repository or an OCI registry").in_file(address)),
        }
    }

    /// The packaged chart. `version` may be a range, or empty for the newest. Each version is downloaded once, and
    /// cached.
    pub(crate) fn pull(&self, version: &str, is_plain_http: bool) -> Result<Vec<u8>> {
        let (cache, transport) = (Cache::from_env(), is_plain_http.then_some("--plain-http"));
        let is_exact =
            semver::Version::parse(version.trim_start_matches('v')).is_ok() || self.to_string().contains("@sha256:");
        let version = match is_exact {
            true => version.to_owned(),
            false => self.version_in(&self.helm(
                &Vec::from_iter(["show", "chart"].into_iter().chain(transport)),
                version,
                b"",
            )?)?,
        };
        let key = format!("{self}@{version}");
        if let Some(package) = cache.get_bytes("package", &key) {
            return Ok(package);
        }
        let folder = private_folder("kubeschema-chart-")?;
        let destination = format!("--destination={}", folder.path().display());
        self.helm(&Vec::from_iter(["pull", &destination].into_iter().chain(transport)), &version, b"")?;
        let pulled =
            fs::read_dir(folder.path()).into_iter().flatten().flatten().find_map(|file| fs::read(file.path()).ok());
        let package = pulled.ok_or_else(|| Error::new("helm has downloaded nothing").in_file(self))?;
        cache.put_bytes("package", &key, &package);
        Ok(package)
    }

    pub(crate) fn relative_to(self, folder: &Path) -> Self {
        match self {
            Self::Named(path) if folder.join(&path).exists() => Self::Named(Path::new(".").join(folder).join(path)),
            other => other,
        }
    }

    /// False for a folder or a packaged chart, which is one version whichever is asked for.
    pub(crate) fn has_versions(&self) -> bool {
        match self {
            Self::Listed { .. } => true,
            Self::Remote(_) => self.is_oci(),
            Self::Named(path) => !path.exists(),
        }
    }

    fn is_oci(&self) -> bool {
        matches!(self, Self::Remote(address) if address.with_secrets().scheme() == "oci")
    }

    /// Where a repository lists its charts' versions, with the chart's name there.
    pub(crate) fn index(&self) -> Option<(Address, &str)> {
        let Self::Listed { repository, name } = self else { return None };
        let folder = repository.with_secrets().path().trim_end_matches('/');
        Some((repository.with_path(&format!("{folder}/index.yaml")), name))
    }

    /// The newest version within a constraint such as `1.2.x`.
    pub(crate) fn newest_version(&self, constraint: &str) -> Result<String> {
        self.version_in(&self.helm(&["show", "chart"], constraint, b"")?)
    }

    /// The same, but `None` where helm fails, which is its only way to say that there is no such version.
    pub(crate) fn find_version(&self, constraint: &str) -> Result<Option<String>> {
        match self.helm(&["show", "chart"], constraint, b"") {
            Err(ProgramError::Failed(_)) => Ok(None),
            metadata => self.version_in(&metadata?).map(Some),
        }
    }

    /// Only its own line is read from the chart's metadata, since helm may print prose before that YAML.
    fn version_in(&self, metadata: &[u8]) -> Result<String> {
        let metadata = String::from_utf8_lossy(metadata);
        let version = metadata.lines().find_map(|line| line.strip_prefix("version:"));
        let version = version.ok_or_else(|| Error::new("helm shows no version for it").in_file(self))?;
        Ok(version.trim().trim_matches(['"', '\'']).to_owned())
    }

    /// `values` is JSON. A version of a remote chart never changes, so it is cached.
    pub(crate) fn render(&self, version: &str, values: &str) -> Result<Loaded> {
        let name = format!("{self}@{version}");
        let render = || match manifests_in(&self.template(version, values)?) {
            [] => Ok(Loaded::default()),
            manifests => Document::named(&name, manifests.to_vec()).map(Loaded::from),
        };
        match self {
            Self::Named(_) => render(),
            _ => Cache::from_env().get_or_load("chart", &format!("{name} {values}"), render),
        }
    }

    fn template(&self, version: &str, values: &str) -> Result<Vec<u8>> {
        // Some charts refuse the release that an older helm assumes.
        let release = format!("--kube-version={}.0", history::newest_release());
        let arguments = ["template", "--include-crds", "--values=-", &release];
        match self.helm(&arguments, version, values.as_bytes()) {
            // In a registry helm takes `1.2.3` for the tag itself, while the constraint `=1.2.3` also finds `1.2.3+build`.
            Err(ProgramError::Failed(error)) if self.is_oci() && !version.contains('+') => {
                self.helm(&arguments, &format!("={version}"), values.as_bytes()).map_err(|_| error)
            }
            output => Ok(output?),
        }
    }

    fn helm(&self, arguments: &[&str], version: &str, input: &[u8]) -> std::result::Result<Vec<u8>, ProgramError> {
        let mut command = Command::new("helm");
        command.args(arguments).arg(format!("--version={version}"));
        let secrets = match self {
            Self::Listed { repository, name } => {
                command.arg(format!("--repo={}", repository.with_secrets())).args(["--", name]);
                repository.secrets()
            }
            Self::Remote(address) => {
                command.args(["--", address.with_secrets().as_str()]);
                address.secrets()
            }
            Self::Named(path) => {
                command.arg("--").arg(path);
                Vec::new()
            }
        };
        let program = Program { input, secrets, ..Program::new(command, "reading a chart") };
        program.output().map_err(|error| error.in_file(self))
    }
}

/// Every manifest of `helm template` starts with a `---` line. Helm 4.2.1 to 4.2.4 print their registry client's prose
/// before the first (helm/helm#32056).
fn manifests_in(output: &[u8]) -> &[u8] {
    let lines = output.split_inclusive(|byte| *byte == b'\n');
    let prose_length: usize = lines.take_while(|line| !line.starts_with(b"---")).map(<[u8]>::len).sum();
    &output[prose_length..]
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
