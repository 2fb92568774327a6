//! URLs as Go's `net/url` reads them, which is by RFC 3986 and not as browsers do.

use std::net::Ipv6Addr;

use super::regex;

/// Each part is as it was written.
#[derive(Debug, Default)]
pub(crate) struct Url {
    pub scheme: String,
    pub user: String,
    /// With its port.
    pub host: String,
    pub path: String,
    pub query: String,
    /// The whole, if it is so plain that Go prints it as it was written. Go compares URLs by what it prints.
    pub canonical_text: Option<String>,
}

impl Url {
    /// An absolute URL or path, as in the first line of a request. A `#` is not special there.
    pub(crate) fn is_request_target(text: &str) -> bool {
        Self::without_fragment(text, false).is_some()
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Self::without_fragment(rest, true)?;
        let is_plain = regex::is_match(r"^([a-z]+://[-\w.:]+|/\w)[-\w./~]*(\?[^#]*)?$", text);
        let url = Self { canonical_text: is_plain.then(|| text.to_owned()), ..url };
        (Self::is_request_target(text) && has_valid_escapes(fragment)).then_some(url)
    }

    /// Whether releases of Go differ on it: for a host with two colons, or with brackets around no plain IPv6 address.
    pub(crate) fn is_disputed(text: &str) -> bool {
        let authority = text.split_once("//").and_then(|(_, rest)| rest.split(['/', '?']).next()).unwrap_or_default();
        let host = authority.rsplit('@').next().unwrap_or_default();
        match host.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((address, port)) => address.parse::<Ipv6Addr>().is_err() || port.contains(['[', ']']),
            None => host.contains('[') || host.matches(':').count() > 1,
        }
    }

    fn without_fragment(text: &str, takes_host_without_scheme: bool) -> Option<Self> {
        if text.contains(|letter: char| letter.is_ascii_control()) {
            return None;
        }
        let has_scheme = |(scheme, _): &(&str, &str)| regex::is_match("^[A-Za-z][-+.A-Za-z0-9]*$", scheme);
        let (scheme, rest) = text.split_once(':').filter(has_scheme).unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self { scheme: scheme.to_ascii_lowercase(), query: query.into(), ..Self::default() };
        if !path.starts_with('/') && text != "*" {
            // As in `mailto:a`, what follows the scheme is opaque.
            return (!scheme.is_empty()).then_some(url);
        }
        let may_have_host = !scheme.is_empty() || takes_host_without_scheme && !path.starts_with("///");
        if let Some(rest) = path.strip_prefix("//").filter(|_| may_have_host) {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            (regex::is_match(r"^[-\w.:~!$&'()*+,;=%@]*$", user) && has_valid_escapes(user) && is_host(host))
                .then_some(())?;
            (url.user, url.host) = (user.into(), host.into());
        }
        has_valid_escapes(path).then(|| Self { path: path.into(), ..url })
    }

    /// Without brackets.
    pub(crate) fn hostname_and_port(&self) -> (&str, &str) {
        let is_port = |(_, port): &(&str, &str)| port.bytes().all(|digit| digit.is_ascii_digit());
        let (name, port) = self.host.rsplit_once(':').filter(is_port).unwrap_or((&self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }
}

pub(crate) fn has_valid_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
}

fn is_host(host: &str) -> bool {
    let has_valid_port = match host.strip_prefix('[') {
        Some(rest) => rest.rsplit_once(']').is_some_and(|(_, port)| regex::is_match(r"^(:\d*)?$", port)),
        None => host.rsplit_once(':').is_none_or(|(_, port)| regex::is_match(r"^\d*$", port)),
    };
    // Outside an address's zone, only the zone's mark and bytes beyond ASCII may be escaped.
    let before_zone = host.split_once("%25").filter(|_| host.starts_with('[')).map_or(host, |(address, _)| address);
    has_valid_port
        && regex::is_match(r#"^([-\w.~!$&'()*+,;=:\[\]<>"]|[^\x00-\x7F]|%25|%[89A-Fa-f][[:xdigit:]])*$"#, before_zone)
}
