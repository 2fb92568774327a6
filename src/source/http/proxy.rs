//! The proxies that the environment names. Left to itself, reqwest would connect directly past one that it cannot use.

use reqwest::{NoProxy, Proxy};
use url::Url;

use crate::error::{Error, Result};
use crate::source::environment::variable;

const SCHEMES: [&str; 6] = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"];
/// A proxy's loopback is not ours.
const LOOPBACK: &str = "localhost,127.0.0.0/8,::1";

/// In curl's order: a scheme's own variable before `ALL_PROXY`, and lower case before upper.
pub(super) fn from_env() -> Result<Vec<Proxy>> {
    let listed = variable("no_proxy").or_else(|| variable("NO_PROXY")).unwrap_or_default();
    if listed.trim() == "*" {
        return Ok(Vec::new());
    }
    let exempt = NoProxy::from_string(&format!("{LOOPBACK},{}", listed.replace(' ', ",").replace("*.", ".")));
    let http = first_of(["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"])?.map(Proxy::http);
    let https = first_of(["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"])?.map(Proxy::https);
    let proxies = http.into_iter().chain(https);
    proxies.map(|proxy| Ok(proxy.map_err(|error| Error::new(error.without_url()))?.no_proxy(exempt.clone()))).collect()
}

fn first_of(names: [&str; 4]) -> Result<Option<Url>> {
    let Some((name, value)) = names.into_iter().find_map(|name| Some((name, variable(name)?))) else { return Ok(None) };
    // The value may hold a password, so it is not shown.
    let unusable = || {
        let form = "SCHEME://[USER:PASSWORD@]HOST:PORT, with the password percent-encoded";
        Error::new(format!("{name} names no usable proxy; write {form} and one of {}", SCHEMES.join(", ")))
    };
    parse(value.trim()).map(Some).ok_or_else(unusable)
}

fn parse(value: &str) -> Option<Url> {
    let url: Url = if value.contains("://") { value.parse() } else { format!("http://{value}").parse() }.ok()?;
    let is_host = url.host_str()?.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._:[]".contains(letter));
    (is_host && SCHEMES.contains(&url.scheme())).then_some(url)
}
