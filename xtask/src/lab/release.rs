//! The releases that a server can be started for.

use std::fmt;
use std::str::FromStr;

/// A Kubernetes 1.x minor, pinned to one patch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Release {
    minor: u32,
    patch: u32,
}

/// The proven releases, oldest first, each at the version of conda-forge's `kubernetes-server` that proves it.
pub(crate) const PROVEN: [Release; 7] = [
    Release { minor: 25, patch: 3 },
    Release { minor: 29, patch: 4 },
    Release { minor: 30, patch: 3 },
    Release { minor: 31, patch: 4 },
    Release { minor: 32, patch: 3 },
    Release { minor: 33, patch: 4 },
    Release { minor: 34, patch: 3 },
];

pub(crate) const NEWEST: Release = PROVEN[PROVEN.len() - 1];

impl Release {
    pub(crate) fn minor(self) -> u32 {
        self.minor
    }

    /// Such as `1.34.3`.
    pub(crate) fn version(self) -> String {
        format!("{self}.{}", self.patch)
    }
}

/// Prints the minor alone, as overlays write it.
impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}", self.minor)
    }
}

/// Reads `1.34` or `v1.34.1` as the proven release of that minor.
impl FromStr for Release {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let minor = kubeschema::internals::minor_of(text);
        PROVEN.into_iter().find(|release| Some(release.to_string()) == minor).ok_or_else(|| {
            let known = PROVEN.map(|release| release.to_string()).join(", ");
            anyhow::anyhow!("{text} is not a proven release ({known}); add it in xtask/src/lab/release.rs")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_patch_names_its_minor() {
        assert_eq!("v1.30.9".parse::<Release>().unwrap().version(), "1.30.3");
        assert_eq!("1.30".parse::<Release>().unwrap().to_string(), "1.30");
        for text in ["1.3", "1.27", "", "latest"] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_table_is_in_order() {
        assert!(PROVEN.is_sorted());
    }
}
