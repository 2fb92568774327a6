//! Reads an entry of `releases` in `kubeschema.yaml`, such as `>=1.28`, and selects upstream releases by it.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::model::release::{Minor, Release, parse_version};

/// Longer signs come first, so that `>=` is not read as `>`.
const OPERATORS: [(&str, &[Ordering]); 5] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
    ("=", &[Ordering::Equal]),
];

/// `latest`, or bounds that must all hold: `1.34`, `1.34.3`, `>=1.28 <1.31`.
#[derive(Debug, Clone)]
pub(crate) struct ReleaseRange {
    text: String,
    /// Empty for `latest`.
    bounds: Vec<Bound>,
}

/// Without a patch, a bound compares minors: `<=1.30` takes 1.30.9, and `>1.30` starts at 1.31.0.
#[derive(Debug, Clone, Copy)]
struct Bound {
    allowed: &'static [Ordering],
    minor: Minor,
    patch: Option<u32>,
}

impl Bound {
    fn holds(self, release: Release) -> bool {
        let by_patch = self.patch.map_or(Ordering::Equal, |patch| release.patch.cmp(&patch));
        self.allowed.contains(&release.minor.cmp(&self.minor).then(by_patch))
    }
}

impl ReleaseRange {
    /// The one release that this names, if upstream's list is not needed to know it.
    pub(crate) fn exact(&self) -> Option<Release> {
        match self.bounds[..] {
            [Bound { allowed: [Ordering::Equal], minor, patch: Some(patch) }] => Some(Release { minor, patch }),
            _ => None,
        }
    }

    pub(crate) fn select(&self, known: &[Release]) -> Vec<Release> {
        if let Some(release) = self.exact() {
            return vec![release];
        }
        let known = known.iter().copied();
        if self.bounds.is_empty() {
            return known.max().into_iter().collect();
        }
        known.filter(|release| self.bounds.iter().all(|bound| bound.holds(*release))).collect()
    }
}

impl FromStr for ReleaseRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let invalid =
            || format!("`{text}` is not a release: write 1.34.3, 1.34, \">=1.28\", \">=1.28 <1.31\" or latest");
        if text == "latest" {
            return Ok(Self { text: text.to_owned(), bounds: Vec::new() });
        }
        let mut bounds = Vec::new();
        let mut rest = text;
        while !rest.is_empty() || bounds.is_empty() {
            let (sign, allowed) =
                OPERATORS.into_iter().find(|(sign, _)| rest.starts_with(sign)).unwrap_or(("", &[Ordering::Equal]));
            rest = rest[sign.len()..].trim_start();
            let (version, after) = rest.split_at(rest.find([' ', ',', '<', '>']).unwrap_or(rest.len()));
            // `parse_version` would drop a suffix, and so turn a release candidate into the release.
            let (minor, patch) =
                parse_version(version).filter(|_| !version.contains(['-', '+'])).ok_or_else(invalid)?;
            bounds.push(Bound { allowed, minor, patch });
            rest = after.trim_start_matches([' ', ',']);
        }
        if bounds.iter().filter(|bound| bound.allowed == [Ordering::Equal]).count() > 1 {
            return Err(format!("`{text}` names several releases: make each one an item of the list"));
        }
        Ok(Self { text: text.to_owned(), bounds })
    }
}

impl fmt::Display for ReleaseRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn selected(selector: &str) -> String {
        let known =
            ["1.3.0", "1.28.0", "1.28.1", "1.30.0", "1.30.9", "1.31.0"].map(|text| Release::parse(text).unwrap());
        let releases = selector.parse::<ReleaseRange>().unwrap().select(&known);
        releases.iter().map(Release::to_string).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_minor_stands_for_all_its_patches() {
        assert_eq!(selected("1.30"), "v1.30.0 v1.30.9");
        assert_eq!(selected(">1.28"), "v1.30.0 v1.30.9 v1.31.0");
        assert_eq!(selected(">1.3 <=1.30"), "v1.28.0 v1.28.1 v1.30.0 v1.30.9");
    }

    #[test]
    fn bounds_combine_however_they_are_spaced() {
        for range in [">=1.28.1 <1.31", ">= v1.28.1, < v1.31", ">=1.28.1<1.31"] {
            assert_eq!(selected(range), "v1.28.1 v1.30.0 v1.30.9", "{range}");
        }
    }

    #[test]
    fn latest_is_one_release_and_a_patch_needs_no_list() {
        assert_eq!(selected("latest"), "v1.31.0");
        assert_eq!(selected("1.34.3"), "v1.34.3");
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "1", ">=", "1.x", "~1.28", "1.35.0-rc.1", "1.28 - 1.30", "1.28, 1.29", "newest", "=>1.28"] {
            assert!(text.parse::<ReleaseRange>().is_err(), "{text}");
        }
    }
}
