//! Limits the size of one document, so that parsing it stays within 2 GB of memory.

use rayon::prelude::*;

use super::error::Problem;

/// In one document, with its aliases expanded. A list of 100 MB of CRDs still fits.
pub(crate) const MAX_VALUES: usize = 2_000_000;
pub(crate) const MAX_TEXT: usize = 128 << 20;
pub(crate) const MAX_ALIASED_VALUES: usize = 500_000;
pub(crate) const MAX_DEPTH: usize = 127;

/// No API server takes a request of this size, so larger documents are rare.
const LARGE_TEXT: usize = 3 << 20;

/// How much one document holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub values: usize,
    /// The bytes of its keys and scalars.
    pub text: usize,
}

impl Size {
    pub(crate) const ONE_VALUE: Self = Self { values: 1, text: 0 };

    pub(crate) fn since(self, earlier: Self) -> Self {
        Self { values: self.values - earlier.values, text: self.text - earlier.text }
    }

    pub(crate) fn grow(&mut self, by: Self) -> Result<(), Problem> {
        *self = Self { values: self.values + by.values, text: self.text + by.text };
        if self.values > MAX_VALUES {
            Err(Problem::TooManyValues)
        } else if self.text > MAX_TEXT {
            Err(Problem::TooMuchText)
        } else {
            Ok(())
        }
    }
}

/// Maps in order: the small items in parallel, and the large ones, which need much memory, one at a time.
pub(crate) fn map_by_size<'a, I: Sync, T: Send>(
    items: &'a [I],
    text_length: impl Fn(&I) -> usize + Sync,
    job: impl Fn(&'a I) -> T + Sync,
) -> Vec<T> {
    let small: Vec<_> = items.par_iter().map(|item| (text_length(item) < LARGE_TEXT).then(|| job(item))).collect();
    small.into_iter().zip(items).map(|(done, item)| done.unwrap_or_else(|| job(item))).collect()
}
