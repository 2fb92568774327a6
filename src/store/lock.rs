//! A file lock that gives a tree one writer at a time. It ends with its process, so a killed run leaves none behind.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use crate::error::{Error, Result};
use crate::terminal::warn;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// Held until it is dropped.
pub(crate) struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Waits for its turn. A writer creates the folder; a reader creates nothing.
    pub(crate) fn acquire(root: &Path, access: Access) -> Result<Self> {
        let failed = |cause: io::Error| Error::new(cause).in_file(root.display());
        if access == Access::Write {
            std::fs::create_dir_all(root).map_err(failed)?;
        }
        let file = match open(root, access) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Self { _file: None }),
            opened => opened.map_err(failed)?,
        };
        match if access == Access::Write { file.try_lock() } else { file.try_lock_shared() } {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                warn(format_args!("waiting for another run that uses {}", root.display()));
                if access == Access::Write { file.lock() } else { file.lock_shared() }.map_err(failed)?;
            }
            Err(TryLockError::Error(cause)) => {
                warn(format_args!("{} cannot be locked ({cause}), so start only one run at a time", root.display()));
            }
        }
        Ok(Self { _file: Some(file) })
    }
}

/// Locking the folder itself adds no file to the tree.
#[cfg(unix)]
fn open(root: &Path, _: Access) -> io::Result<File> {
    File::open(root)
}

#[cfg(not(unix))]
fn open(root: &Path, access: Access) -> io::Result<File> {
    let write = access == Access::Write;
    File::options().read(true).write(write).create(write).truncate(false).open(root.join(".kubeschema-lock"))
}
