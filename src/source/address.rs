//! A URL that may hold credentials, and that never prints them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::error::{Error, Result};
use crate::model::release::parse_version;

/// A URL that prints without its user, password and query, since names end up in logs and in the published index.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Address(Url);

impl Address {
    /// The whole URL, for a request.
    pub(super) fn with_secrets(&self) -> &Url {
        &self.0
    }

    /// The same, with another path. The query stays.
    pub(super) fn with_path(&self, path: &str) -> Self {
        let mut url = self.0.clone();
        url.set_path(path);
        Self(url)
    }

    /// The parts that no message may show, as they are written and decoded. A user without a password may be a token.
    pub(super) fn secrets(&self) -> Vec<String> {
        let login = self.0.password().unwrap_or(self.0.username());
        let decoded = percent_decode_str(login).decode_utf8_lossy();
        let query_values = self.0.query_pairs().map(|(_, value)| value);
        [login.into(), decoded].into_iter().chain(query_values).map(Cow::into_owned).collect()
    }

    /// What its document is called. A spec's release may be read from its name, so one in the query is kept.
    pub(super) fn name(&self) -> String {
        match self.0.query_pairs().filter_map(|(_, value)| release_in(&value)).last() {
            Some(release) => format!("{self} ({release})"),
            None => self.to_string(),
        }
    }
}

/// Reads `v1.34.0`, `refs/tags/v1.34.0` or `release-1.34`. Little else passes, so that no part of a secret is shown.
fn release_in(value: &str) -> Option<String> {
    let word = value.rsplit(['/', '-']).find(|word| word.contains("1."))?;
    let (minor, patch) =
        parse_version(word.trim_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '.'))?;
    let is_release = minor.major == 1 && (1..100).contains(&minor.minor) && patch.is_none_or(|patch| patch < 100);
    is_release.then(|| patch.map_or(format!("v{minor}"), |patch| format!("v{minor}.{patch}")))
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |cause: String| Error::new(format!("it is not a valid URL: {cause}")).in_file(safe_part(text));
        let url: Url = text.parse().map_err(|error: url::ParseError| invalid(error.to_string()))?;
        // In `git::https://me:pw@host` all after the first colon is a path, which would be shown.
        if url.cannot_be_a_base() {
            return Err(invalid("its scheme must be followed by //".to_owned()));
        }
        Ok(Self(url))
    }
}

/// Where the secrets are is not known in a malformed URL, so only what is after every `@` and before any `?` is shown.
fn safe_part(text: &str) -> String {
    let start = text.rfind('@').map_or(0, |at| at + 1);
    let end = text.find(['?', '#']).unwrap_or(text.len());
    text.get(start..end).unwrap_or("a URL").to_owned()
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}://{}", self.0.scheme(), &self.0[url::Position::BeforeHost..url::Position::AfterPath])
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_only_a_release_of_the_query() {
        for (query, kept) in [
            ("ref=v1.34.0&token=abc", " (v1.34.0)"),
            ("at=refs%2Ftags%2Fv1.34.2", " (v1.34.2)"),
            ("ref=release-1.30", " (v1.30)"),
            ("ref=v1.35.0-rc.1", " (v1.35.0)"),
            ("token=1.23456&signature=a9x1.22&api-version=7.1", ""),
        ] {
            let address: Address = format!("https://me:pw@a.example/raw?{query}").parse().unwrap();
            assert_eq!(address.name(), format!("https://a.example/raw{kept}"));
        }
    }

    #[test]
    fn a_malformed_url_shows_no_secret() {
        for text in [
            "https://me:secret?x@a/",
            "https://me:secret#x@a/",
            "https://a:x/?b@secret",
            "https://me:secret@a:x",
            "git::https://me:secret@a",
        ] {
            let error = text.parse::<Address>().unwrap_err().to_string();
            assert!(error.contains("not a valid URL") && !error.contains("secret"), "{error}");
        }
    }
}
