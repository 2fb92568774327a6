//! Chooses the proxy for a URL from the environment, as curl does.
//!
//! ureq's own choice would use one proxy for every scheme, and connect directly past one that it cannot use.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;
use url::Url;

use crate::error::{Error, Result};
use crate::source::environment::variable;

const SCHEMES: [&str; 6] = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"];
/// A proxy's loopback is not ours.
const LOOPBACK: &str = "localhost,127.0.0.0/8,::1";

#[derive(Default)]
pub(super) struct Proxies {
    http: Option<Proxy>,
    https: Option<Proxy>,
    /// The hosts to reach directly, in the form of `NO_PROXY`.
    no_proxy: String,
}

impl Proxies {
    /// A scheme's own variable wins over `ALL_PROXY`, and lower case over upper.
    pub(super) fn from_env() -> Result<Self> {
        let listed = variable("no_proxy").or_else(|| variable("NO_PROXY")).unwrap_or_default();
        if listed.trim() == "*" {
            return Ok(Self::default());
        }
        Ok(Self {
            http: first_of(["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"])?,
            https: first_of(["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"])?,
            no_proxy: format!("{LOOPBACK},{}", listed.to_ascii_lowercase()),
        })
    }

    pub(super) fn for_url(&self, url: &Url) -> Option<&Proxy> {
        let host = url.host_str()?.trim_matches(['[', ']']);
        if self.no_proxy.split([',', ' ']).any(|entry| covers(entry, host)) {
            return None;
        }
        if url.scheme() == "https" { self.https.as_ref() } else { self.http.as_ref() }
    }
}

/// An entry of `NO_PROXY` is an address, a CIDR range, a domain with its subdomains, or `*`.
fn covers(entry: &str, host: &str) -> bool {
    if let Ok(address) = host.parse::<IpAddr>() {
        let is_in_range = entry.parse::<IpNet>().is_ok_and(|range| range.contains(&address));
        return is_in_range || entry.parse() == Ok(address);
    }
    let domain = entry.trim_start_matches(['*', '.']);
    let is_subdomain = !domain.is_empty() && host.ends_with(&format!(".{domain}"));
    entry == "*" || host == domain || is_subdomain
}

fn first_of(names: [&str; 4]) -> Result<Option<Proxy>> {
    let Some((name, value)) = names.into_iter().find_map(|name| Some((name, variable(name)?))) else { return Ok(None) };
    // The value may hold a password, so it is not shown.
    let unusable = || {
        let form = "SCHEME://[USER:PASSWORD@]HOST:PORT, with the password percent-encoded";
        Error::new(format!("{name} names no usable proxy; write {form} and one of {}", SCHEMES.join(", ")))
    };
    parse(value.trim()).map(Some).ok_or_else(unusable)
}

fn parse(value: &str) -> Option<Proxy> {
    let with_scheme = if value.contains("://") { value.to_owned() } else { format!("http://{value}") };
    let url: Url = with_scheme.parse().ok()?;
    let is_host = url.host_str()?.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._:[]".contains(letter));
    Proxy::new(url.as_str()).ok().filter(|_| is_host && SCHEMES.contains(&url.scheme()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_covered_by_itself_or_its_range_and_by_no_suffix() {
        for (entry, host, expected) in [
            ("10.0.0.0/8", "10.1.2.3", true),
            ("10.0.0.0/8", "11.1.2.3", false),
            ("fd00::/8", "fd00::1", true),
            ("10.1.2.3", "10.1.2.3", true),
            ("2.3", "10.1.2.3", false),
            ("", "a.example.", false),
        ] {
            assert_eq!(covers(entry, host), expected, "{entry} {host}");
        }
    }
}
