//! The hosts that have said to wait. They are remembered for the whole process, whichever source met them.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use url::Url;

#[derive(Default)]
pub(super) struct Holds(Mutex<BTreeMap<String, Hold>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    Until(Instant),
    /// With the cause. It sorts last, so no pause replaces it.
    ForGood(String),
}

impl Holds {
    pub(super) fn pause(&self, url: &Url, pause: Duration) {
        let until = Hold::Until(Instant::now() + pause);
        let mut holds = self.lock();
        let hold = holds.entry(host_of(url)).or_insert(until.clone());
        *hold = until.max(hold.clone());
    }

    /// Gives the cause that every later attempt fails with.
    pub(super) fn close(&self, url: &Url, cause: &str) -> String {
        let host = host_of(url);
        let cause = format!("{cause}; nothing more is asked of {host} in this run");
        self.lock().insert(host, Hold::ForGood(cause.clone()));
        cause
    }

    /// Returns when the host may be asked, or at once with the cause if it was closed.
    pub(super) fn wait_for(&self, url: &Url) -> Result<(), String> {
        loop {
            let hold = self.lock().get(&host_of(url)).cloned();
            match hold {
                Some(Hold::ForGood(cause)) => return Err(cause),
                Some(Hold::Until(end)) if end > Instant::now() => std::thread::sleep(end - Instant::now()),
                _ => return Ok(()),
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, Hold>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// With its port, unless that is the usual one.
fn host_of(url: &Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
}
