//! A project's versions: how tags spell them, and how people choose among them.

use std::fmt;
use std::str::FromStr;

use super::resolve::ResolvedVersion;
use crate::error::{Error, Result};

/// Two or more numbers. A pre-release is no version.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version {
    numbers: Vec<u64>,
    /// As it is written, leading zeros and all, without a `v`.
    text: String,
}

fn numbers(text: &str) -> Option<Vec<u64>> {
    let number = |digits: &str| digits.parse().ok().filter(|_| !digits.starts_with('+'));
    text.strip_prefix('v').unwrap_or(text).split('.').map(number).collect()
}

impl Version {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let numbers = numbers(text).filter(|numbers| (2..=4).contains(&numbers.len()) && text.len() < 100)?;
        Some(Self { numbers, text: text.trim_start_matches('v').to_owned() })
    }

    pub(super) fn bare(&self) -> &str {
        &self.text
    }

    pub(crate) fn minor(&self) -> &[u64] {
        &self.numbers[..2]
    }

    /// For helm.
    pub(super) fn constraint_below_minor(&self) -> String {
        format!("<{}.{}.0", self.numbers[0], self.numbers[1])
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "v{}", self.text)
    }
}

/// The names of tags or branches, with one `*` for the version or for its end.
#[derive(Debug, Clone)]
pub(super) struct RefPattern {
    before: String,
    after: String,
}

impl FromStr for RefPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('*') {
            Some((before, after)) if !after.contains('*') => Ok(Self { before: before.into(), after: after.into() }),
            _ => Err(Error::new(format!("`{text}` needs one `*` where the version stands, as in \"v*\""))),
        }
    }
}

impl RefPattern {
    /// The `*` takes only the version, so `v*` does not match `vertical-pod-autoscaler-1.2.3`.
    pub(super) fn version_in(&self, name: &str) -> Option<Version> {
        let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
        let rest = name.strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        let start = &self.before[self.before.trim_end_matches(is_numeric).len()..];
        let end = &self.after[..self.after.len() - self.after.trim_start_matches(is_numeric).len()];
        Version::parse(&[start.trim_start_matches('.'), rest, end.trim_end_matches('.')].concat())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum VersionChoice {
    /// The newest patch of each of this many minors.
    Recent(usize),
    /// The newest version that starts with these numbers.
    Prefix(Vec<u64>),
    /// One build of a chart's version, as in `1.2.3+up4`.
    Build(Vec<u64>, String),
}

impl FromStr for VersionChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = || Error::new(format!("`{text}` is not a final version; write 1.18.2, 1.18 or latest"));
        // An OCI registry shows the `+` of a version as `_`.
        let Some((version, build)) = text.split_once(['+', '_']) else {
            return if text == "latest" {
                Ok(Self::NEWEST)
            } else {
                numbers(text).map(Self::Prefix).ok_or_else(invalid)
            };
        };
        let is_identifier = |letter: char| letter.is_ascii_alphanumeric() || ".-".contains(letter);
        match numbers(version) {
            Some(numbers) if numbers.len() == 3 && !build.is_empty() && build.chars().all(is_identifier) => {
                Ok(Self::Build(numbers, build.to_owned()))
            }
            _ => Err(invalid()),
        }
    }
}

impl VersionChoice {
    pub(crate) const NEWEST: Self = Self::Recent(1);

    /// Whether the choice asks for this version by its number.
    pub(crate) fn names(&self, resolved: &ResolvedVersion) -> bool {
        match self {
            Self::Recent(_) => false,
            Self::Prefix(prefix) => numbers_of(resolved).starts_with(prefix),
            Self::Build(numbers, build) => {
                numbers_of(resolved) == numbers && resolved.label.split_once('+').is_some_and(|(_, own)| own == build)
            }
        }
    }

    /// `known` is sorted with the newest first, and is not empty.
    pub(super) fn select<'e>(&self, known: &'e [ResolvedVersion]) -> Result<Vec<&'e ResolvedVersion>> {
        let (numbers, wanted) = match self {
            Self::Recent(minors) => {
                let by_minor = known.chunk_by(|a, b| numbers_of(a).get(..2) == numbers_of(b).get(..2));
                return Ok(by_minor.take(*minors).map(|patches| &patches[0]).collect());
            }
            Self::Prefix(numbers) => (numbers, dotted(numbers)),
            Self::Build(numbers, build) => (numbers, format!("{}+{build}", dotted(numbers))),
        };
        match known.iter().find(|resolved| self.names(resolved)) {
            Some(resolved) => Ok(vec![resolved]),
            None => Err(Error::new(format!("has no release {wanted}; did you mean `{}`?", nearest(numbers, known)))),
        }
    }
}

fn numbers_of(resolved: &ResolvedVersion) -> &[u64] {
    resolved.version.as_ref().map_or(&[], |version| &version.numbers)
}

pub(super) fn dotted(numbers: &[u64]) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
}

/// The version that shares the most leading numbers, and then differs least in the next.
fn nearest<'e>(wanted: &[u64], known: &'e [ResolvedVersion]) -> &'e str {
    let distance = |version: &&Version| {
        let shared = wanted.iter().zip(&version.numbers).take_while(|(a, b)| a == b).count();
        let gap = wanted.get(shared).zip(version.numbers.get(shared)).map(|(a, b)| a.abs_diff(*b));
        (std::cmp::Reverse(shared), gap)
    };
    let versions = known.iter().filter_map(|resolved| resolved.version.as_ref());
    versions.min_by_key(distance).map_or("", Version::bare)
}

/// `cert-manager`, or `cert-manager@1.18`.
#[derive(Debug, Clone)]
pub(crate) struct ProjectChoice {
    pub name: String,
    pub version: Option<VersionChoice>,
}

impl FromStr for ProjectChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains(':') {
            // Split at its `@`, a URL would no longer be known for one, and a message would show its password.
            return Err(Error::new(format!("`{text}` is not the name of a project; name a URL as a source instead")));
        }
        let (name, version) =
            text.trim().split_once('@').map_or((text.trim(), None), |(name, rest)| (name, Some(rest)));
        Ok(Self { name: name.to_owned(), version: version.map(str::parse).transpose()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_of_many_shapes_give_their_version_and_pre_releases_none() {
        for (pattern, tag, version) in [
            ("v*", "v1.2.3", "v1.2.3"),
            ("*", "1.2.3", "v1.2.3"),
            ("*", "v25.08.1", "v25.08.1"),
            ("v1.*", "v1.2.3", "v1.2.3"),
            ("operator/v*", "operator/v1.2.3", "v1.2.3"),
            ("scaler-*", "scaler-1.2", "v1.2"),
            ("v*-crds", "v1.2.3-crds", "v1.2.3"),
            ("v*", "vertical-pod-autoscaler-1.2.3", ""),
            ("*", "v1.2.3-rc.1", ""),
            ("*", "1.2.3+build", ""),
            ("*", "1.+2", ""),
            ("v*", "v1", ""),
            ("v*", "v1.2/../../x", ""),
        ] {
            let found = pattern.parse::<RefPattern>().unwrap().version_in(tag);
            assert_eq!(found.map(|found| found.to_string()).unwrap_or_default(), version, "{tag}");
        }
    }

    #[test]
    fn choices_take_the_newest_patch_and_suggest_the_nearest() {
        let known = ["2.0.0", "1.10.1", "1.10.0", "1.9.12", "1.9.2", "1.1.0"].map(|text| Version::parse(text).unwrap());
        assert!(known.iter().rev().is_sorted());
        let known = known.map(|version| ResolvedVersion {
            label: version.bare().into(),
            version: Some(version),
            ..ResolvedVersion::default()
        });
        let chosen = |choice: VersionChoice| match choice.select(&known) {
            Ok(versions) => versions.iter().map(|resolved| &*resolved.label).collect::<Vec<_>>().join(" "),
            Err(error) => error.to_string(),
        };
        assert_eq!(chosen(VersionChoice::Recent(3)), "2.0.0 1.10.1 1.9.12");
        for (written, expected) in [("1.1", "1.1.0"), ("v1.9", "1.9.12"), ("1.9.2", "1.9.2"), ("latest", "2.0.0")] {
            assert_eq!(chosen(written.parse().unwrap()), expected);
        }
        for (written, nearest) in [("1.9.3", "`1.9.2`"), ("1.11", "`1.10.1`"), ("7", "`2.0.0`")] {
            assert!(chosen(written.parse().unwrap()).contains(nearest), "{written}");
        }
    }
}
