//! The time and the peak memory of a command.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub(crate) struct Cost {
    pub seconds: f64,
    pub processor_seconds: f64,
    pub megabytes: f64,
}

/// `statuses` are the exit statuses that mean the command did its work.
pub(crate) fn once(command: &mut Command, statuses: &[i32]) -> Result<Cost> {
    let start = Instant::now();
    let usage = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(usage.status.code().is_some_and(|code| statuses.contains(&code)), "{command:?} failed");
    let processor_seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
    Ok(Cost { seconds, processor_seconds, megabytes: usage.rusage.maxrss as f64 / 1e6 })
}

/// The median cost of each of two jobs. They take turns, so that a busy moment slows both.
pub(super) fn side_by_side(
    runs: usize,
    mut first: impl FnMut() -> Result<Cost>,
    mut second: impl FnMut() -> Result<Cost>,
) -> Result<[Cost; 2]> {
    let (firsts, seconds): (Vec<_>, Vec<_>) =
        (0..runs).map(|_| Ok((first()?, second()?))).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    Ok([firsts, seconds].map(|mut costs| {
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        costs[costs.len() / 2]
    }))
}
