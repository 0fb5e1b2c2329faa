//! Locking without poison.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Every lock here guards a cache that is valid at any moment, so poisoning means nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
