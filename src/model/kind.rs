//! A kind: a type that the server serves under a group, a version and a name.

use super::type_names::is_safe_file_name;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn,
    Custom,
    Aggregated,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Namespaced,
    Cluster,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Object,
    List,
    /// A wrapper that every API version serves under its own name, such as `DeleteOptions`.
    Envelope,
    /// A file that a program reads, such as the kubelet or kustomize. No server is ever sent it.
    Configuration,
}

impl Role {
    /// Whether people write files of such a kind.
    pub(crate) fn is_written(self) -> bool {
        matches!(self, Self::Object | Self::Configuration)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Deserialize)]
pub(crate) struct GroupVersionKind {
    #[serde(default)]
    pub group: String,
    pub version: String,
    pub kind: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Kind {
    pub name: GroupVersionKind,
    pub type_name: String,
    pub origin: Origin,
    pub role: Role,
    /// Known only for kinds that can be created.
    pub scope: Option<Scope>,
    /// A CRD's. Those of other kinds are regular.
    pub plural: Option<String>,
    /// A CRD's.
    pub short_names: Vec<String>,
}

impl Kind {
    /// Its name in a URL, and in a policy's rules.
    pub(crate) fn resource(&self) -> String {
        let name = self.name.kind.to_lowercase();
        let stem = name.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']));
        self.plural.clone().unwrap_or_else(|| match stem {
            Some(stem) => format!("{stem}ies"),
            None if name.ends_with("ss") || name.ends_with("us") => format!("{name}es"),
            None => format!("{}s", name.trim_end_matches('s')),
        })
    }
}

impl GroupVersionKind {
    pub(crate) fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { format!("{}/{}", self.group, self.version) }
    }

    pub(crate) fn is_secret(&self) -> bool {
        self.group.is_empty() && self.kind == "Secret"
    }

    /// The name that a cluster's spec gives a CRD's type: `com.example.v1.Kite`.
    pub(crate) fn custom_type_name(&self) -> String {
        let mut parts: Vec<&str> = self.group.rsplit('.').collect();
        parts.extend([self.version.as_str(), self.kind.as_str()]);
        parts.join(".")
    }

    /// Each part becomes part of a path, so none may climb out of the output folder.
    pub(crate) fn check(&self) -> Result<()> {
        for (what, text) in [("group", &self.group), ("version", &self.version), ("kind", &self.kind)] {
            let is_core_group = what == "group" && text.is_empty();
            if !is_core_group && !is_safe_file_name(text) {
                return Err(Error::new(format!(
                    "the {what} \"{}\" cannot be part of a file name: use letters, digits, and inner dashes and dots",
                    text
                )));
            }
        }
        Ok(())
    }
}
