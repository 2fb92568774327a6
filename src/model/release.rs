//! Kubernetes release numbers.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::{Error, Result};

/// A minor release, such as 1.34.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Minor {
    pub major: u32,
    pub minor: u32,
}

/// A patch release. It prints as `v1.34.3`, the form that folder names use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Release {
    pub minor: Minor,
    pub patch: u32,
}

/// Reads `1.34`, `v1.34.3` or `v1.34.1-gke.100` as a minor and, if there is one, a patch.
pub(crate) fn parse_version(text: &str) -> Option<(Minor, Option<u32>)> {
    let numbers = text.strip_prefix('v').unwrap_or(text).split(['-', '+']).next()?;
    let numbers: Vec<u32> = numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    match numbers[..] {
        [major, minor] => Some((Minor { major, minor }, None)),
        [major, minor, patch] => Some((Minor { major, minor }, Some(patch))),
        _ => None,
    }
}

impl Minor {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        parse_version(text).and_then(|(minor, patch)| patch.is_none().then_some(minor))
    }
}

impl Release {
    pub(crate) fn from_user(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| Error::new(format!("`{text}` is not a release, such as v1.34.0")))
    }

    /// A missing patch number reads as 0.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        parse_version(text).map(|(minor, patch)| Self { minor, patch: patch.unwrap_or(0) })
    }
}

impl fmt::Display for Minor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "v{}.{}", self.minor, self.patch)
    }
}

impl Serialize for Release {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Release {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| de::Error::custom(format!("`{}` is not a release", text)))
    }
}

impl<'de> Deserialize<'de> for Minor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        // Asking for text keeps the digits as written, so an unquoted 1.30 does not become 1.3.
        let text = String::deserialize(deserializer)?;
        Self::parse(&text)
            .ok_or_else(|| de::Error::custom(format!("`{}` is not a minor release, such as \"1.30\"", text)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vendor_suffixes_and_missing_patches_are_read() {
        assert_eq!(Release::parse("v1.34.1-gke.100").unwrap().to_string(), "v1.34.1");
        assert_eq!(Release::parse("1.34").unwrap().to_string(), "v1.34.0");
        assert_eq!(Release::parse("v1.30.2+k3s1").unwrap().to_string(), "v1.30.2");
    }

    #[test]
    fn other_text_is_no_version() {
        for text in ["unversioned", "1", "v1.2.3.4", "", "1.x", "../1.2"] {
            assert_eq!(Release::parse(text), None, "{text}");
        }
        assert_eq!(Minor::parse("1.34.1"), None);
    }

    #[test]
    fn minors_order_by_number() {
        assert!(Minor::parse("1.9") < Minor::parse("1.30"));
    }
}
