//! What an overlay can aim at: types, kinds, and paths from them.

use super::layer::Layer;
use crate::error::{Error, Result};
use crate::model::{CONFIGURATION_TYPES, Kind, Origin, Role, Scope, is_builtin_type, short_name};
use crate::wildcard::Wildcard;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Field(String),
    /// Each item of a list, or each value of a map.
    Element,
}

pub(crate) fn parse_path(text: &str) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for (position, segment) in text.split('.').enumerate().filter(|_| text != ".") {
        let name = segment.trim_end_matches("[]");
        if name.contains(['[', ']']) || (name.is_empty() && (position > 0 || segment.is_empty())) {
            return Err(Error::new(format!("`{text}` is not a path; write one like `spec.ports[].name`")));
        }
        steps.extend((!name.is_empty()).then(|| Step::Field(name.to_owned())));
        steps.extend(std::iter::repeat_n(Step::Element, (segment.len() - name.len()) / 2));
    }
    Ok(steps)
}

pub(crate) fn path_text(steps: &[Step]) -> String {
    let mut text = String::new();
    for step in steps {
        match step {
            Step::Field(name) if text.is_empty() => text.push_str(name),
            Step::Field(name) => text.extend([".", name]),
            Step::Element => text.push_str("[]"),
        }
    }
    text
}

#[derive(Debug)]
pub(crate) struct Target {
    pub text: String,
    pub(crate) aim: Aim,
    /// Built-in overlays must not reach another project's `Service` or `apps.v1.DeploymentStrategy`.
    layer: Layer,
}

#[derive(Debug)]
pub(crate) enum Aim {
    Type(Glob),
    Kind { group: Option<Glob>, version: Option<Glob>, kind: Glob },
    Class(Class),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Origin(Origin),
    Scope(Scope),
    Embedded,
}

const CLASSES: [(&str, Class); 6] = [
    ("@builtin", Class::Origin(Origin::BuiltIn)),
    ("@custom", Class::Origin(Origin::Custom)),
    ("@aggregated", Class::Origin(Origin::Aggregated)),
    ("@namespaced", Class::Scope(Scope::Namespaced)),
    ("@cluster", Class::Scope(Scope::Cluster)),
    ("@embedded", Class::Embedded),
];

#[derive(Debug)]
pub(crate) enum Glob {
    Exact(String),
    Wild(Wildcard),
}

impl Glob {
    fn new(text: &str) -> Self {
        if text.contains('*') { Self::Wild(Wildcard::new(text)) } else { Self::Exact(text.to_owned()) }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Exact(exact) => exact == text,
            Self::Wild(pattern) => pattern.matches(text),
        }
    }
}

impl Target {
    pub(crate) fn of_type(text: &str, layer: Layer) -> Self {
        Self { text: text.to_owned(), aim: Aim::Type(Glob::new(text)), layer }
    }

    pub(crate) fn of_kind(text: &str, layer: Layer) -> Result<Self> {
        let aim = match text.split('/').collect::<Vec<_>>()[..] {
            [class] if class.starts_with('@') => {
                let hint = || crate::suggest::hint(class, CLASSES.map(|(name, _)| name));
                let found = CLASSES.iter().find(|(name, _)| *name == class);
                Aim::Class(found.ok_or_else(|| Error::new(format!("there is no class `{class}`{}", hint())))?.1)
            }
            [kind] => Aim::Kind { group: None, version: None, kind: Glob::new(kind) },
            [group, kind] => Aim::Kind { group: Some(Glob::new(group)), version: None, kind: Glob::new(kind) },
            [group, version, kind] => {
                Aim::Kind { group: Some(Glob::new(group)), version: Some(Glob::new(version)), kind: Glob::new(kind) }
            }
            _ => return Err(Error::new(format!("`{text}` is not a kind; write one like `apps/v1/Deployment`"))),
        };
        Ok(Self { text: text.to_owned(), aim, layer })
    }

    /// Reads `Pod:spec` or `core.v1.PodSpec:initContainers[]`.
    pub(crate) fn of_place(text: &str, layer: Layer) -> Result<(Self, Vec<Step>)> {
        let (name, path) = match text.split_once(':') {
            Some((name, path)) => (name, parse_path(path)?),
            None => (text, Vec::new()),
        };
        let is_type = name.contains('.') && !name.contains('/');
        Ok((if is_type { Self::of_type(name, layer) } else { Self::of_kind(name, layer)? }, path))
    }

    /// The type's or the kind's own name, which may be a glob.
    pub(crate) fn name(&self) -> &str {
        short_name(self.text.rsplit('/').next().unwrap_or_default()).trim_start_matches('@')
    }

    pub(crate) fn matches_type(&self, name: &str) -> bool {
        let Aim::Type(pattern) = &self.aim else { return false };
        let mut endings = std::iter::once(name).chain(name.match_indices('.').map(|(dot, _)| &name[dot + 1..]));
        // A built-in entry reaches the types of configuration files only by their full names.
        let is_in_reach =
            !self.layer.is_builtin() || is_builtin_type(name) || self.text.starts_with(CONFIGURATION_TYPES);
        is_in_reach && endings.any(|ending| pattern.matches(ending))
    }

    pub(crate) fn matches_kind(&self, found: &Kind) -> bool {
        match &self.aim {
            Aim::Kind { group, version, kind } => {
                let group_name = if found.name.group.is_empty() { "core" } else { &found.name.group };
                let is_of_named_group = found.role.is_written() && matches!(group, Some(Glob::Exact(_)));
                (!self.layer.is_builtin() || found.origin == Origin::BuiltIn)
                    && kind.matches(&found.name.kind)
                    && (found.role == Role::Object || is_of_named_group || matches!(kind, Glob::Exact(_)))
                    && group.as_ref().is_none_or(|group| group.matches(group_name))
                    && version.as_ref().is_none_or(|version| version.matches(&found.name.version))
            }
            _ if found.role != Role::Object => false,
            Aim::Class(Class::Origin(origin)) => *origin == found.origin,
            Aim::Class(Class::Scope(scope)) => Some(*scope) == found.scope,
            Aim::Class(Class::Embedded) | Aim::Type(_) => false,
        }
    }

    pub(crate) fn is_embedded(&self) -> bool {
        matches!(self.aim, Aim::Class(Class::Embedded))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_round_trip_and_malformed_ones_are_refused() {
        for text in ["a", "a.b[].c", "[]", "[].a", "a[][]"] {
            assert_eq!(path_text(&parse_path(text).unwrap()), text);
        }
        for text in ["", "a..b", "a[0]", "a.[]", "a."] {
            assert!(parse_path(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_type_is_named_by_whole_trailing_segments() {
        let target = Target::of_type("apps.v1*.DeploymentStrategy", Layer::BuiltIn);
        assert!(target.matches_type("io.k8s.api.apps.v1beta2.DeploymentStrategy"));
        assert!(!target.matches_type("io.k8s.api.webapps.v1.DeploymentStrategy"));
        assert!(!target.matches_type("com.github.openshift.api.apps.v1.DeploymentStrategy"));
    }
}
