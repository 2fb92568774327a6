//! What rendering a target gives: objects, and what went wrong or was left out on the way.

use std::fmt;

use serde::Serialize;

use super::trace::{Place, Site};
use crate::credentials::without_credentials;

/// An object as it would be sent to the server.
#[derive(Clone)]
pub(crate) struct Object {
    pub site: Site,
    /// The name of the file or the template that it was made from.
    pub source: String,
    /// Where it goes, unless it names a namespace.
    pub namespace: Option<String>,
    /// Whether something that the repository does not show may complete it. Only what is surely wrong counts then.
    pub is_partial: bool,
    /// Whether its name may have the release's revision in it, which is always 1 offline and new on each upgrade.
    pub is_named_by_revision: bool,
}

/// A finding that is about no rendered object.
#[derive(Clone)]
pub(crate) struct Problem {
    pub rule: &'static str,
    pub is_error: bool,
    pub place: Box<Place>,
    pub message: String,
}

/// Why a target, or a part of one, was not rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Cause {
    Failed,
    NeedsFetch,
    NoKustomize,
    NoHelm,
    NeedsPlugin,
    NeedsValues,
    UnknownSource,
    UnknownValue,
    UnknownGenerator,
}

/// Why a target gives no objects.
#[derive(Clone)]
pub(super) enum Stop {
    /// The problems that say why have been noted.
    Failed,
    /// Because of what is written at this site.
    Skipped(Cause, Site),
    /// It needs an object that another target may still render. One that is written in some file will most likely come.
    Waits { is_written: bool },
    /// It only turns out to be no target, as a Component or a library chart is.
    NoTarget,
}

/// What a file is to the targets, and so what is left to be checked of it as it is written. The greatest counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// All of it.
    #[default]
    Manifest,
    /// Its names and types. It is a patch, or a resource that patches would complete, and it was not rendered.
    Fragment,
    /// Nothing. It is a template, a chart's values or a generator's input.
    Input,
    /// Nothing. It is checked through the objects that it has gone into.
    Rendered,
}

impl Object {
    pub(super) fn new(site: Site, source: &str) -> Self {
        Self { site, source: source.to_owned(), namespace: None, is_partial: false, is_named_by_revision: false }
    }

    pub(super) fn kind(&self) -> &str {
        self.site.value()["kind"].as_str().unwrap_or_default()
    }

    pub(super) fn group(&self) -> &str {
        let api_version = self.site.value()["apiVersion"].as_str().unwrap_or_default();
        api_version.split_once('/').map_or("", |(group, _)| group)
    }

    pub(super) fn name(&self) -> &str {
        self.site.value()["metadata"]["name"].as_str().unwrap_or_default()
    }

    pub(super) fn namespace(&self) -> Option<&str> {
        let own = self.site.value()["metadata"]["namespace"].as_str();
        own.filter(|name| !name.is_empty()).or(self.namespace.as_deref())
    }

    pub(super) fn annotation(&self, key: &str) -> Option<&str> {
        self.site.value()["metadata"]["annotations"][key].as_str()
    }

    pub(super) fn is_helm_hook(&self) -> bool {
        self.annotation("helm.sh/hook").is_some()
    }
}

impl Problem {
    pub(super) fn error(rule: &'static str, place: Place, message: impl fmt::Display) -> Self {
        let message = crate::unknown::unmarked(&without_credentials(&message.to_string()));
        Self { rule, is_error: true, place: Box::new(place), message }
    }

    pub(super) fn warning(rule: &'static str, place: Place, message: impl fmt::Display) -> Self {
        Self { is_error: false, ..Self::error(rule, place, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.place.file.name, self.place.line, self.message)
    }
}

impl Cause {
    /// For the summary, after a number of targets.
    pub(crate) fn in_brief(self) -> &'static str {
        match self {
            Self::Failed => "that failed",
            Self::NeedsFetch => "without --fetch",
            Self::NoKustomize => "without kustomize",
            Self::NoHelm => "without helm",
            Self::NeedsPlugin => "with a plugin",
            Self::NeedsValues => "without values",
            Self::UnknownSource => "with an unknown source",
            Self::UnknownValue => "with an unknown value",
            Self::UnknownGenerator => "with a generator that cannot be followed",
        }
    }

    pub(super) fn explanation(self) -> &'static str {
        match self {
            Self::Failed => "it has failed",
            Self::NeedsFetch => "it is on another host; pass --fetch to download it",
            Self::NoKustomize => "neither kustomize nor kubectl is on PATH",
            Self::NoHelm => "helm is not on PATH",
            Self::NeedsPlugin => "it needs a plugin, and none is run",
            Self::NeedsValues => "the chart needs more than its own values; put some in its ci/*-values.yaml",
            Self::UnknownSource => "the repository does not show where its files are",
            Self::UnknownValue => "it depends on a value that the repository does not show; --var gives a variable",
            Self::UnknownGenerator => "only list, git and matrix generators with plain templates can be followed",
        }
    }
}
