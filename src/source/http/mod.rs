//! Downloads a document over HTTP, with redirects, retries and a progress bar.

mod connection;
mod failure;
#[cfg(test)]
pub(super) mod mock;
mod proxy;
mod rate_limits;
mod tls;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ureq::http::header::LOCATION;
use ureq::http::{HeaderMap, StatusCode};
use url::Url;

use self::connection::{Connections, Response};
use self::failure::{Failure, answered};
use self::proxy::Proxies;
use self::rate_limits::RateLimits;
use super::address::Address;
use super::document::Document;
use super::{environment, text};
use crate::error::{Error, Result};
use crate::terminal::warn;

/// A server that asks for a longer pause is reported, not waited for.
const MAX_PAUSE: Duration = Duration::from_secs(90);
const MAX_REDIRECTS: usize = 10;

pub(super) struct Client {
    connections: Connections,
    rate_limits: RateLimits,
    retries: u32,
    /// The first pause; each later one is twice as long.
    back_off: Duration,
}

pub(super) struct Download {
    pub document: Document,
    pub headers: HeaderMap,
}

type Attempt<T> = std::result::Result<T, Failure>;

impl Client {
    /// The process has one, so every source shares its connections and its rate limits.
    pub(super) fn from_env() -> Result<Arc<Self>> {
        static SHARED: LazyLock<Result<Arc<Client>>> = LazyLock::new(|| {
            Ok(Arc::new(Client {
                connections: Connections::new(environment::timeout()?, Proxies::from_env()?, tls::config_from_env()?),
                rate_limits: RateLimits::default(),
                retries: environment::retries()?,
                back_off: Duration::from_millis(500),
            }))
        });
        SHARED.clone()
    }

    pub(super) fn get(&self, url: &Address, token: Option<&str>) -> Result<Download> {
        self.find(url, token)?.ok_or_else(|| Error::new(answered(StatusCode::NOT_FOUND)).in_file(url))
    }

    /// Like `get`, but a 404 is `None`.
    pub(super) fn find(&self, url: &Address, token: Option<&str>) -> Result<Option<Download>> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let failure = match self.attempt(url, token) {
                Ok(None) => return Ok(None),
                Ok(Some((bytes, headers))) => {
                    return Ok(Some(Download { document: Document::named(url.name(), bytes)?, headers }));
                }
                Err(failure) => failure,
            };
            let (cause, pause) = self.plan_retry(failure, attempts).map_err(|error| error.in_file(url))?;
            warn(format_args!("{url}: {cause}; trying again in {:.1} s", pause.as_secs_f32()));
            std::thread::sleep(pause);
        }
    }

    /// The cause and the pause before the next attempt, or the error if there is to be none.
    fn plan_retry(&self, failure: Failure, attempts: u32) -> Result<(String, Duration)> {
        let back_off = (self.back_off * (1 << (attempts - 1).min(10))).min(MAX_PAUSE);
        let is_last = attempts > self.retries;
        let last = |cause| format!("{cause} (attempt {attempts} of {attempts})");
        let cause = match failure {
            Failure::Permanent(cause) => cause,
            Failure::Transient(cause) if is_last => last(cause),
            Failure::Transient(cause) => return Ok((cause, back_off)),
            Failure::RateLimited { cause, url, pause } if pause > MAX_PAUSE => self
                .rate_limits
                .give_up_on(&url, &format!("{cause}; try again in {} minutes", pause.as_secs().div_ceil(60))),
            Failure::RateLimited { cause, url, .. } if is_last => self.rate_limits.give_up_on(&url, &last(cause)),
            Failure::RateLimited { cause, url, pause } => {
                self.rate_limits.pause(&url, pause.max(back_off));
                return Ok((cause, pause.max(back_off)));
            }
        };
        Err(Error::new(cause))
    }

    /// The body and the headers, or `None` for a 404.
    fn attempt(&self, address: &Address, token: Option<&str>) -> Attempt<Option<(Vec<u8>, HeaderMap)>> {
        let (final_url, response) = self.follow_redirects(address.with_secrets(), token)?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND => return Ok(None),
            _ => return Err(Failure::of_response(&response, final_url)),
        }
        let (head, body) = response.into_parts();
        if body.mime_type() == Some("text/html") {
            return Err(Failure::Permanent(
                "it is a web page, not JSON or YAML; give the address of the raw file".into(),
            ));
        }
        let length = body.content_length();
        let bar = progress_bar(address, length);
        let bytes = text::read(bar.wrap_read(body.into_reader()), length);
        bar.finish_and_clear();
        Ok(Some((bytes.map_err(ureq::Error::from)?, head.headers)))
    }

    /// Each host on the way has its own proxy and its own rate limit, and only the first gets the token.
    fn follow_redirects(&self, first: &Url, token: Option<&str>) -> Attempt<(Url, Response)> {
        let mut url = first.clone();
        for _ in 0..=MAX_REDIRECTS {
            if !matches!(url.scheme(), "http" | "https") {
                return Err(Failure::Permanent(format!("a URL with the scheme {} cannot be downloaded", url.scheme())));
            }
            self.rate_limits.wait_for(&url).map_err(Failure::Permanent)?;
            let response = self.connections.get(&url, token.filter(|_| url.origin() == first.origin()))?;
            match redirect_target(&response, &url) {
                Some(next) => url = next,
                None => return Ok((url, response)),
            }
        }
        Err(Failure::Permanent("there are too many redirects".into()))
    }
}

fn redirect_target(response: &Response, from: &Url) -> Option<Url> {
    let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection())?;
    from.join(str::from_utf8(location.as_bytes()).ok()?).ok()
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
        Self::with_timeout(Duration::from_secs(30))
    }

    fn with_timeout(timeout: Duration) -> Self {
        let connections = Connections::new(timeout, Proxies::default(), ureq::tls::TlsConfig::default());
        Self { connections, rate_limits: RateLimits::default(), retries: 2, back_off: Duration::from_millis(1) }
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::mock::{Mock, reply};
    use super::*;

    fn get(url: &str) -> std::result::Result<String, String> {
        Client::for_tests()
            .get(&url.parse().unwrap(), None)
            .map(|download| download.document.text)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn transient_failures_are_tried_again() {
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
    fn permanent_failures_are_reported_at_once() {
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
        let client = Client::with_timeout(Duration::from_millis(50));
        let error =
            client.get(&format!("http://{}", silent.local_addr().unwrap()).parse().unwrap(), None).err().unwrap();
        assert!(error.to_string().contains("did not answer in time"), "{error}");
    }

    #[test]
    fn a_redirect_is_followed_without_the_token() {
        let other = Mock::in_turn(vec![reply(302, "Location: /c\r\n", ""), reply(200, "", "moved")]);
        let location = format!("Location: {}/b\r\n", other.url);
        let first = Mock::start(move |_| reply(302, &location, ""));
        let url = format!("{}/a?token=secret", first.url).parse().unwrap();
        assert_eq!(Client::for_tests().get(&url, Some("secret")).unwrap().document.text, "moved");
        assert!(first.requests()[0].contains("Bearer secret") && !other.requests().concat().contains("secret"));
    }

    #[test]
    fn a_host_that_said_to_wait_is_not_asked_again_even_through_a_redirect() {
        for (answer, requests) in [
            (reply(429, "Retry-After: 1800\r\n", ""), 1),
            (reply(503, "Retry-After: Fri, 01 Jan 2500 00:00:00 GMT\r\n", ""), 1),
            (reply(403, "X-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: 99999999999\r\n", ""), 1),
            (reply(403, "Retry-After: 0\r\n", ""), 3),
            (reply(429, "", ""), 3),
        ] {
            let busy = Mock::start(move |_| answer.clone());
            let location = format!("Location: {}/b\r\n", busy.url);
            let (front, client) = (Mock::start(move |_| reply(302, &location, "")), Client::for_tests());
            let cause = |url: &str| {
                let error = client.get(&url.parse().unwrap(), None).err().unwrap().to_string();
                error.split_once(": ").unwrap().1.to_owned()
            };
            let first = cause(&front.url);
            assert!(first.contains("nothing more is asked of 127.0.0.1"), "{first}");
            assert_eq!([cause(&busy.url), cause(&front.url)], [first.clone(), first]);
            assert_eq!(busy.requests().len(), requests);
        }
    }

    #[test]
    fn a_failed_redirect_shows_no_query() {
        for (location, cause) in [("/?token=secret", "too many redirects"), ("ftp://127.0.0.1/?token=secret", "scheme")]
        {
            let mock = Mock::start(move |_| reply(302, &format!("Location: {location}\r\n"), ""));
            let error = get(&format!("{}/?token=secret", mock.url)).unwrap_err();
            assert!(error.contains(cause) && !error.contains("secret"), "{error}");
        }
    }

    #[test]
    fn a_password_is_sent_but_never_shown() {
        let mock = Mock::start(|_| reply(401, "", ""));
        let error = get(&format!("{}/a@b", mock.url.replace("://", "://me:secret@"))).unwrap_err();
        assert_eq!(error, format!("{}/a@b: the server answered 401 Unauthorized", mock.url));
        assert!(mock.requests()[0].contains("Basic bWU6c2VjcmV0"));
    }
}
