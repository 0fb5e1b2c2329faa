//! Spreads the reading of many files over threads.

use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Result;

/// More gain little, and each may hold a decoded frame.
const MOST_THREADS: usize = 8;

/// The results in the items' order, or the error of the first item that fails.
pub fn try_map<I: Send, O: Send>(
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<O> + Sync,
) -> Result<Vec<O>> {
    let queue = Mutex::new(Some(items.enumerate()));
    let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let take = || queue().as_mut()?.next();
    let worker = || {
        let mut results = Vec::new();
        while let Some((at, item)) = take() {
            results.push((at, work(item).inspect_err(|_| *queue() = None)));
        }
        results
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let mut results = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = worker();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}
