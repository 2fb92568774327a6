//! Why a request failed, and whether another may succeed.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use indexmap::IndexSet;
use reqwest::StatusCode;
use reqwest::blocking::Response;
use reqwest::header::HeaderMap;
use url::Url;

use super::tls;

pub(super) enum Failure {
    Final(String),
    Passing(String),
    /// The server at `url`, which a redirect may have led to, said to wait.
    Wait {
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
    pub(super) fn of_answer(response: &Response) -> Self {
        let status = response.status();
        let reset = time_to_reset(response.headers());
        let pause = retry_after(response.headers()).or(reset);
        let wait = |cause| Self::Wait { cause, url: response.url().clone().into(), pause: pause.unwrap_or_default() };
        match status.as_u16() {
            403 | 429 if reset.is_some() => wait("the rate limit is used up (GITHUB_TOKEN raises GitHub's)".into()),
            429 => wait(answered(status)),
            403 | 408 | 500 | 502..=504 if pause.is_some() => wait(answered(status)),
            408 | 500 | 502..=504 => Self::Passing(answered(status)),
            _ => Self::Final(answered(status)),
        }
    }

    pub(super) fn of_error(error: &(dyn Error + 'static)) -> Self {
        let chain = || std::iter::successors(Some(error), |error| cause_of(*error));
        if let Some(error) = chain().find_map(|error| error.downcast_ref::<rustls::Error>()) {
            return Self::Final(tls::explain(error));
        }
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::FileTooLarge) {
            return Self::Final(error.to_string());
        }
        let request = chain().find_map(|error| error.downcast_ref::<reqwest::Error>());
        if request.is_some_and(reqwest::Error::is_timeout) {
            return Self::Passing("the server did not answer in time".into());
        }
        // reqwest's own words hold the URL with its query, and a wrapper only repeats what it wraps.
        let is_wrapper = |error: &(dyn Error + 'static)| {
            error.is::<reqwest::Error>() || error.downcast_ref::<io::Error>().is_some_and(|io| io.get_ref().is_some())
        };
        let causes = chain().filter(|error| !is_wrapper(*error)).map(ToString::to_string);
        let causes: IndexSet<String> = causes.filter(|cause| !cause.starts_with("client error (")).collect();
        let cause = Vec::from_iter(causes).join(": ");
        match request {
            Some(request) if request.is_builder() => Self::Final(format!("the request cannot be made: {cause}")),
            _ => Self::Passing(format!("the download failed: {cause}")),
        }
    }
}

/// The `source` of an I/O error skips the error that it wraps.
fn cause_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(error) => Some(error.get_ref()?),
        None => error.source(),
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
