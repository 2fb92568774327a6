//! A project's versions: how tags spell them, and how people choose among them.

use std::fmt;
use std::str::FromStr;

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
}

impl FromStr for VersionChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match numbers(text) {
            Some(numbers) => Ok(Self::Prefix(numbers)),
            None if text == "latest" => Ok(Self::NEWEST),
            None => Err(Error::new(format!("`{text}` is not a final version; write 1.18.2, 1.18 or latest"))),
        }
    }
}

impl VersionChoice {
    pub(crate) const NEWEST: Self = Self::Recent(1);

    pub(crate) fn names(&self, version: &Version) -> bool {
        matches!(self, Self::Prefix(prefix) if version.numbers.starts_with(prefix))
    }

    /// `known` is sorted with the newest first, and is not empty.
    pub(super) fn select<'v>(&self, known: &[&'v Version]) -> Result<Vec<&'v Version>> {
        match self {
            Self::Recent(minors) => {
                Ok(known.chunk_by(|a, b| a.minor() == b.minor()).take(*minors).map(|minor| minor[0]).collect())
            }
            Self::Prefix(prefix) => match known.iter().find(|version| version.numbers.starts_with(prefix)) {
                Some(version) => Ok(vec![version]),
                None => Err(not_found(prefix, known)),
            },
        }
    }
}

pub(super) fn dotted(numbers: &[u64]) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
}

/// The nearest version is the one that differs least in the first number where it does.
fn not_found(wanted: &[u64], known: &[&Version]) -> Error {
    let distance = |version: &&&Version| {
        let shared = wanted.iter().zip(&version.numbers).take_while(|(a, b)| a == b).count();
        let gap = wanted.get(shared).zip(version.numbers.get(shared)).map(|(a, b)| a.abs_diff(*b));
        (std::cmp::Reverse(shared), gap)
    };
    let nearest = known.iter().min_by_key(distance).map_or("", |version| version.bare());
    Error::new(format!("has no release {}; did you mean `{nearest}`?", dotted(wanted)))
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
        let chosen = |choice: VersionChoice| match choice.select(&known.iter().collect::<Vec<_>>()) {
            Ok(versions) => versions.iter().map(|version| version.bare()).collect::<Vec<_>>().join(" "),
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
