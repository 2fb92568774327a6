//! Tells the objects that define custom kinds. Each is a CRD, or has a controller that makes CRDs from it.

use serde_json::Value;

use super::{composite, constraint_template};

pub(crate) const DEFINITION_KINDS: [&str; 3] = ["CustomResourceDefinition", composite::KIND, constraint_template::KIND];

#[derive(Clone, Copy)]
pub(super) enum Definer {
    Crd,
    Composite,
    ConstraintTemplate,
}

impl Definer {
    pub(super) fn of(object: &Value) -> Option<Self> {
        match object["kind"].as_str()? {
            "CustomResourceDefinition" => Some(Self::Crd),
            composite::KIND => Some(Self::Composite),
            constraint_template::KIND if constraint_template::is_gatekeepers(object) => Some(Self::ConstraintTemplate),
            _ => None,
        }
    }

    /// What the spec lacks, if it says too little to be more than a patch.
    pub(super) fn lack_in(self, object: &Value) -> Option<&'static str> {
        match self {
            Self::Crd | Self::Composite => is_fragment(&object["spec"]).then_some("a group, names or versions"),
            Self::ConstraintTemplate => {
                (!constraint_template::is_whole(object)).then_some("crd.spec.names.kind or targets")
            }
        }
    }

    pub(super) fn crds(self, object: Value) -> Vec<Value> {
        match self {
            Self::Crd => vec![object],
            Self::Composite => composite::definitions(&object),
            Self::ConstraintTemplate => vec![constraint_template::definition(&object)],
        }
    }

    /// For messages.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Crd | Self::Composite => "CRD",
            Self::ConstraintTemplate => constraint_template::KIND,
        }
    }

    /// The place of a fault in a version's schema, as the author wrote it. `pointer` starts at that schema's root.
    pub(super) fn place_of(self, owner: &str, pointer: &str) -> String {
        match (self, pointer.strip_prefix("/properties/spec/properties/parameters")) {
            (Self::ConstraintTemplate, Some(inner)) => format!("/spec/crd/spec/validation/openAPIV3Schema{inner}"),
            _ => format!("{owner}/openAPIV3Schema{pointer}"),
        }
    }
}

/// A CRD that lacks only one of these is more likely broken than a patch.
fn is_fragment(spec: &Value) -> bool {
    let versions = spec.get("versions").unwrap_or(&spec["version"]);
    [&spec["group"], &spec["names"]["kind"], versions].iter().filter(|part| !part.is_null()).count() < 2
}
