//! Remembers the hosts that have asked us to wait, so that every download of the process respects that.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use url::Url;

/// By host.
#[derive(Default)]
pub(super) struct RateLimits(Mutex<BTreeMap<String, Limit>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Limit {
    Until(Instant),
    /// With the cause. It sorts last, so no pause replaces it.
    RestOfRun(String),
}

impl RateLimits {
    pub(super) fn pause(&self, url: &Url, pause: Duration) {
        let until = Limit::Until(Instant::now() + pause);
        let mut limits = self.lock();
        let limit = limits.entry(host_of(url)).or_insert(until.clone());
        *limit = until.max(limit.clone());
    }

    /// Stops all requests to the host, and gives the cause that each of them fails with.
    pub(super) fn give_up_on(&self, url: &Url, cause: &str) -> String {
        let host = host_of(url);
        let cause = format!("{cause}; nothing more is asked of {host} in this run");
        self.lock().insert(host, Limit::RestOfRun(cause.clone()));
        cause
    }

    /// Returns when the host may be asked, or at once with the cause if we have given up on it.
    pub(super) fn wait_for(&self, url: &Url) -> Result<(), String> {
        loop {
            let limit = self.lock().get(&host_of(url)).cloned();
            match limit {
                Some(Limit::RestOfRun(cause)) => return Err(cause),
                Some(Limit::Until(end)) if end > Instant::now() => std::thread::sleep(end - Instant::now()),
                _ => return Ok(()),
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, Limit>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// With its port, unless that is the usual one.
fn host_of(url: &Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
}
