//! The levels of Kubernetes' Pod Security Standards.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Privileged,
    Baseline,
    Restricted,
}

impl Level {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Privileged => "privileged",
            Self::Baseline => "baseline",
            Self::Restricted => "restricted",
        }
    }

    /// The level whose own checks a built-in file holds.
    pub(crate) fn of_file(name: &str) -> Option<Self> {
        let level = name.strip_prefix("overlays/pod-security/")?.strip_suffix(".yaml")?;
        [Self::Baseline, Self::Restricted].into_iter().find(|known| known.name() == level)
    }
}
