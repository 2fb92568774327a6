//! Why a request failed, and whether it is worth another try.

use std::io::{self, ErrorKind};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ureq::http::{HeaderMap, StatusCode};
use url::Url;

use super::connection::Response;
use super::tls;

pub(super) enum Failure {
    Permanent(String),
    Transient(String),
    /// The server at `url`, which a redirect may have led to, said to wait.
    RateLimited {
        cause: String,
        url: Box<Url>,
        pause: Duration,
    },
}

pub(super) fn answered(status: StatusCode) -> String {
    let reason = status.canonical_reason().unwrap_or_default();
    format!("the server answered {} {reason}", status.as_u16()).trim_end().to_owned()
}

impl Failure {
    /// GitHub reports a rate limit as 403 or 429, with `Retry-After` or with the time at which the quota is reset.
    pub(super) fn of_response(response: &Response, url: Url) -> Self {
        let status = response.status();
        let reset = time_to_reset(response.headers());
        let pause = retry_after(response.headers()).or(reset);
        let limited = |cause| Self::RateLimited { cause, url: url.into(), pause: pause.unwrap_or_default() };
        match status.as_u16() {
            403 | 429 if reset.is_some() => limited("the rate limit is used up (GITHUB_TOKEN raises GitHub's)".into()),
            429 => limited(answered(status)),
            403 | 408 | 500 | 502..=504 if pause.is_some() => limited(answered(status)),
            408 | 500 | 502..=504 => Self::Transient(answered(status)),
            _ => Self::Permanent(answered(status)),
        }
    }

    fn of_io(error: &io::Error) -> Self {
        match error.get_ref().and_then(|inner| inner.downcast_ref::<rustls::Error>()) {
            Some(error) => Self::Permanent(tls::explain(error)),
            None if error.kind() == ErrorKind::FileTooLarge => Self::Permanent(error.to_string()),
            None => Self::Transient(format!("the download failed: {error}")),
        }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Io(error) => Self::of_io(&error),
            ureq::Error::Rustls(error) => Self::Permanent(tls::explain(&error)),
            ureq::Error::Timeout(_) => Self::Transient("the server did not answer in time".into()),
            ureq::Error::ConnectProxyFailed(reason) => Self::Transient(format!(
                "the proxy opened no tunnel: {reason} (407 would ask for proxy authentication)"
            )),
            // Their own words may hold the URL with its query.
            ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
                Self::Permanent("the URL or the token holds a character that HTTP does not allow".into())
            }
            other => Self::Transient(format!("the download failed: {other}")),
        }
    }
}

/// It is a number of seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = header(headers, "retry-after")?;
    let date = || Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    value.parse().ok().map(Duration::from_secs).or_else(date)
}

fn time_to_reset(headers: &HeaderMap) -> Option<Duration> {
    let is_used_up = header(headers, "x-ratelimit-remaining")? == "0";
    let reset = Duration::from_secs(header(headers, "x-ratelimit-reset")?.parse().ok()?);
    is_used_up.then(|| reset.saturating_sub(UNIX_EPOCH.elapsed().unwrap_or_default()))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}
