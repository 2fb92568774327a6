//! Unpacks a packaged Helm chart in memory.

use std::io::Read;

use flate2::read::GzDecoder;

use crate::error::{Error, Result};

/// Helm's own limit on an unpacked chart.
pub(crate) const MAX_CHART_BYTES: u64 = 100 << 20;

/// Each plain file, with its path from the chart's own folder.
pub(crate) fn unpack(package: &[u8]) -> Result<Vec<(String, Vec<u8>)>> {
    let read = || -> std::io::Result<_> {
        let (mut archive, mut files) = (tar::Archive::new(GzDecoder::new(package).take(MAX_CHART_BYTES)), Vec::new());
        for entry in archive.entries()? {
            let mut entry = entry?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
            if let Some((_, path)) = name.split_once('/').filter(|_| entry.header().entry_type().is_file()) {
                let mut bytes = Vec::new();
                entry.read_to_end(&mut bytes)?;
                files.push((path.to_owned(), bytes));
            }
        }
        Ok(files)
    };
    let limit = MAX_CHART_BYTES >> 20;
    read().map_err(|error| Error::new(format!("it is no packaged chart of at most {limit} MB: {error}")))
}
