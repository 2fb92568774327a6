//! Downloads, with time-outs, retries, proxies and a progress bar.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use indicatif::{ProgressBar, ProgressStyle};
use ureq::http::{HeaderMap, Response, StatusCode};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};
use url::Host;

use super::address::Address;
use super::document::Document;
use super::environment::{note, variable};
use super::text;
use crate::error::{Error, Result};

/// A server that asks for a longer pause is reported, not waited for.
const MAX_PAUSE: Duration = Duration::from_secs(90);
/// Ends a download that trickles for ever.
const MAX_DOWNLOAD: Duration = Duration::from_secs(30 * 60);

pub(super) struct Client {
    agent: Agent,
    retries: u32,
    /// The first pause; each later one is twice as long.
    back_off: Duration,
}

pub(super) struct Download {
    pub document: Document,
    pub headers: HeaderMap,
}

/// Why an attempt failed, and whether another may succeed.
enum Failure {
    Final(String),
    Passing { cause: String, pause: Option<Duration> },
}

impl Client {
    pub(super) fn from_env() -> Result<Self> {
        let timeout = Duration::from_secs(number("KUBESCHEMA_HTTP_TIMEOUT", 30)?.max(1).into());
        let agent = agent(timeout, Proxy::try_from_env(), root_certificates()?);
        Ok(Self { agent, retries: number("KUBESCHEMA_HTTP_RETRIES", 3)?, back_off: Duration::from_millis(500) })
    }

    pub(super) fn get(&self, url: &Address, token: Option<&str>) -> Result<Download> {
        self.find(url, token)?.ok_or_else(|| Error::new(answered(StatusCode::NOT_FOUND)).in_file(url))
    }

    /// Like `get`, but a 404 is `None`.
    pub(super) fn find(&self, url: &Address, token: Option<&str>) -> Result<Option<Download>> {
        let name = url.to_string();
        let mut attempts = 0;
        loop {
            attempts += 1;
            let cause = match self.attempt(url, token) {
                Ok(None) => return Ok(None),
                Ok(Some((bytes, headers))) => {
                    return Ok(Some(Download { document: Document::named(name, bytes)?, headers }));
                }
                Err(Failure::Final(cause)) => cause,
                Err(Failure::Passing { cause, pause: Some(pause) }) if pause > MAX_PAUSE => {
                    format!("{cause}; try again in {} minutes", pause.as_secs().div_ceil(60))
                }
                Err(Failure::Passing { cause, pause }) if attempts <= self.retries => {
                    let back_off = (self.back_off * (1 << (attempts - 1).min(10))).min(MAX_PAUSE);
                    let pause = pause.unwrap_or_default().max(back_off);
                    note(format_args!("{name}: {cause}; trying again in {:.1} s", pause.as_secs_f32()));
                    std::thread::sleep(pause);
                    continue;
                }
                Err(Failure::Passing { cause, .. }) => format!("{cause} (attempt {attempts} of {attempts})"),
            };
            return Err(Error::new(cause).in_file(name));
        }
    }

    fn attempt(
        &self,
        url: &Address,
        token: Option<&str>,
    ) -> std::result::Result<Option<(Vec<u8>, HeaderMap)>, Failure> {
        let mut request = self.agent.get(url.with_secrets().as_str());
        if is_loopback(url) {
            request = request.config().proxy(None).build();
        }
        // ureq drops this header when it follows a redirect.
        if let Some(token) = token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = request.call()?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND => return Ok(None),
            _ => return Err(refusal(&response)),
        }
        let (head, body) = response.into_parts();
        if body.mime_type() == Some("text/html") {
            return Err(Failure::Final("it is a web page, not JSON or YAML; give the address of the raw file".into()));
        }
        let length = body.content_length();
        let bar = progress_bar(url, length);
        let bytes = text::read(bar.wrap_read(body.into_reader()), length);
        bar.finish_and_clear();
        Ok(Some((bytes.map_err(ureq::Error::from)?, head.headers)))
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::*;
        let passing = |cause: String| Self::Passing { cause, pause: None };
        match error {
            Io(error) if error.kind() == ErrorKind::FileTooLarge => Self::Final(error.to_string()),
            // This is how rustls reports a certificate that it does not trust.
            Io(error) if error.kind() == ErrorKind::InvalidData => Self::Final(format!("the download failed: {error}")),
            Io(error) => passing(format!("the download failed: {error}")),
            Timeout(_) => passing("the server did not answer in time".into()),
            HostNotFound | ConnectionFailed | ConnectProxyFailed(_) | Protocol(_) | Decompress(..) => {
                passing(format!("the download failed: {error}"))
            }
            Http(_) | BadUri(_) => Self::Final("it is not a valid URL".into()),
            _ => Self::Final(format!("the download failed: {error}")),
        }
    }
}

fn answered(status: StatusCode) -> String {
    format!("the server answered {status}")
}

/// GitHub reports a rate limit as 403 or 429, with `Retry-After` or with the time at which the quota is reset.
fn refusal(response: &Response<Body>) -> Failure {
    let status = response.status();
    let header = |name: &str| response.headers().get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let reset = header("x-ratelimit-reset").filter(|_| header("x-ratelimit-remaining") == Some(0));
    let pause = header("retry-after").or(reset.map(|reset| reset.saturating_sub(now))).map(Duration::from_secs);
    match status.as_u16() {
        403 | 429 if reset.is_some() => {
            Failure::Passing { cause: "the rate limit is used up (GITHUB_TOKEN raises GitHub's)".into(), pause }
        }
        403 if pause.is_some() => Failure::Passing { cause: answered(status), pause },
        408 | 429 | 500 | 502..=504 => Failure::Passing { cause: answered(status), pause },
        _ => Failure::Final(answered(status)),
    }
}

fn agent(timeout: Duration, proxy: Option<Proxy>, roots: RootCerts) -> Agent {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but the alternative compiles AWS-LC")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    Agent::config_builder()
        .http_status_as_error(false)
        .user_agent(concat!("kubeschema/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(roots).build())
        .proxy(proxy)
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout))
        .timeout_global(Some(MAX_DOWNLOAD))
        .build()
        .new_agent()
}

/// A mirror, or a proxy that inspects TLS, needs the certificates of its own authority.
fn root_certificates() -> Result<RootCerts> {
    let Some(path) = variable("SSL_CERT_FILE") else { return Ok(RootCerts::WebPki) };
    let failed = |cause: String| Error::new(format!("SSL_CERT_FILE names it, but {cause}")).in_file(&path);
    let pem = std::fs::read(&path).map_err(|error| failed(format!("it cannot be read: {error}")))?;
    let certificates: Vec<_> = ureq::tls::parse_pem(&pem)
        .filter_map(|item| if let Ok(PemItem::Certificate(certificate)) = item { Some(certificate) } else { None })
        .collect();
    if certificates.is_empty() {
        return Err(failed("it holds no PEM certificate".into()));
    }
    Ok(RootCerts::new_with_certs(&certificates))
}

fn number(name: &str, default: u32) -> Result<u32> {
    let Some(text) = variable(name) else { return Ok(default) };
    text.parse().map_err(|_| Error::new(format!("{name} must be a whole number, not {text:?}")))
}

fn is_loopback(url: &Address) -> bool {
    match url.with_secrets().host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// It draws only where standard error is a terminal.
fn progress_bar(url: &Address, length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:24} {bytes}/{total_bytes} {wide_msg}"),
        None => (ProgressBar::no_length(), "{spinner} {bytes} {wide_msg}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_message(url.to_string())
}

#[cfg(test)]
impl Client {
    /// Two retries without a noticeable pause, and nothing from the environment.
    pub(super) fn for_tests() -> Self {
        let agent = agent(Duration::from_secs(30), None, RootCerts::WebPki);
        Self { agent, retries: 2, back_off: Duration::from_millis(1) }
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::super::mock::{Mock, reply};
    use super::*;

    fn get(url: &str) -> std::result::Result<String, String> {
        Client::for_tests()
            .get(&url.parse().unwrap(), None)
            .map(|download| download.document.text)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn passing_failures_are_tried_again() {
        let cut_short = "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".to_string();
        let spent = reply(403, "X-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: 1\r\n", "");
        for failure in [reply(503, "", ""), reply(403, "Retry-After: 0\r\n", ""), spent, cut_short, String::new()] {
            let mock = Mock::in_turn(vec![failure.clone(), failure, reply(200, "", "a: 1\r\n")]);
            assert_eq!(get(&mock.url).unwrap(), "a: 1\n");
        }
    }

    #[test]
    fn retries_come_to_an_end() {
        let mock = Mock::start(|_| reply(502, "", ""));
        assert!(get(&mock.url).unwrap_err().ends_with("502 Bad Gateway (attempt 3 of 3)"));
        assert_eq!(mock.requests().len(), 3);
    }

    #[test]
    fn lasting_failures_are_reported_at_once() {
        for (answer, cause) in [
            (reply(404, "", ""), "404 Not Found"),
            (reply(403, "", ""), "403 Forbidden"),
            (reply(429, "Retry-After: 600\r\n", ""), "try again in 10 minutes"),
            (reply(403, "X-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: 99999999999\r\n", ""), "GITHUB_TOKEN"),
            (reply(200, "", ""), "it is empty"),
            (reply(200, "Content-Type: text/html; charset=utf-8\r\n", "<html>"), "web page"),
            ("HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\n".into(), "limit of 512 MB"),
        ] {
            let mock = Mock::start(move |_| answer.clone());
            let error = get(&mock.url).unwrap_err();
            assert!(error.starts_with(&mock.url) && error.contains(cause), "{error}");
            assert_eq!(mock.requests().len(), 1);
        }
    }

    #[test]
    fn a_silent_server_times_out() {
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let client = Client { agent: agent(Duration::from_millis(50), None, RootCerts::WebPki), ..Client::for_tests() };
        let error =
            client.get(&format!("http://{}", silent.local_addr().unwrap()).parse().unwrap(), None).err().unwrap();
        assert!(error.to_string().contains("did not answer in time"), "{error}");
    }

    #[test]
    fn a_redirect_is_followed_without_the_token() {
        let other = Mock::start(|_| reply(200, "", "moved"));
        let location = format!("Location: {}/b\r\n", other.url);
        let first = Mock::start(move |_| reply(302, &location, ""));
        assert_eq!(
            Client::for_tests().get(&first.url.parse().unwrap(), Some("secret")).unwrap().document.text,
            "moved"
        );
        assert!(first.requests()[0].contains("Bearer secret") && !other.requests()[0].contains("secret"));
    }

    #[test]
    fn a_proxy_is_used_except_for_loopback() {
        let (proxy, direct) = (Mock::start(|_| reply(407, "", "")), Mock::start(|_| reply(200, "", "direct")));
        let agent = agent(Duration::from_secs(30), Some(Proxy::new(&proxy.url).unwrap()), RootCerts::WebPki);
        let client = Client { agent, ..Client::for_tests() };
        assert_eq!(client.get(&direct.url.parse().unwrap(), None).unwrap().document.text, "direct");
        assert!(client.get(&"https://mirror.invalid/a".parse().unwrap(), None).is_err());
        assert!(proxy.requests()[0].starts_with("CONNECT mirror.invalid:443"));
    }

    #[test]
    fn a_password_is_sent_but_never_shown() {
        let mock = Mock::start(|_| reply(401, "", ""));
        let error = get(&format!("{}/a@b", mock.url.replace("://", "://me:secret@"))).unwrap_err();
        assert_eq!(error, format!("{}/a@b: the server answered 401 Unauthorized", mock.url));
        assert!(mock.requests()[0].contains("Basic bWU6c2VjcmV0"));
    }
}
