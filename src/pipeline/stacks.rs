//! Threads with room for deep recursion.

use std::sync::LazyLock;

/// Schemas and CEL rules nest more deeply than the default stack of a thread allows.
pub(crate) fn on_large_stacks<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<rayon::ThreadPool>> =
        LazyLock::new(|| rayon::ThreadPoolBuilder::new().stack_size(256 << 20).build().ok());
    match &*POOL {
        Some(pool) => pool.install(job),
        None => job(),
    }
}
