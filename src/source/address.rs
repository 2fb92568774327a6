//! URLs, which may hold secrets.

use std::fmt;
use std::str::FromStr;

use url::Url;

use crate::error::{Error, Result};

/// A URL that prints without its user, password and query, since names end up in logs and in the published index.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Address(Url);

impl Address {
    /// The whole URL, for a request.
    pub(super) fn with_secrets(&self) -> &Url {
        &self.0
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Where the secrets are is not known in a malformed URL, so only what follows the last `@` is shown.
        let shown = text.split('?').next().and_then(|start| start.rsplit('@').next()).unwrap_or_default();
        text.parse().map(Self).map_err(|cause| Error::new(format!("it is not a valid URL: {cause}")).in_file(shown))
    }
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
