//! The buffers of calls on slices, which the memory budget covers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::gpu::lock::lock;

const DEFAULT_BUDGET: u64 = 512 << 20;
const MOST_IDLE_BUFFERS: usize = 64;

/// A buffer that counts against the budget for as long as it lives.
pub(crate) struct Pooled {
    pub buffer: wgpu::Buffer,
    total: Arc<AtomicU64>,
}

impl Drop for Pooled {
    fn drop(&mut self) {
        self.total.fetch_sub(self.buffer.size(), Relaxed);
        // A browser would hold the memory until it collects garbage. Submitted work is unharmed.
        #[cfg(target_family = "wasm")]
        self.buffer.destroy();
    }
}

impl std::borrow::Borrow<wgpu::Buffer> for Pooled {
    fn borrow(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}

/// Idle buffers give way, oldest first, to stay under the budget.
pub(super) struct Pool {
    pub idle: Mutex<Vec<Pooled>>,
    pub total: Arc<AtomicU64>,
    pub peak: AtomicU64,
    pub budget: AtomicU64,
}

impl Pool {
    pub(super) fn new() -> Self {
        let (idle, total, peak) = Default::default();
        Self { idle, total, peak, budget: DEFAULT_BUDGET.into() }
    }

    /// An idle buffer of `size`, or at most an eighth more.
    pub(super) fn take(&self, size: u64) -> Option<Pooled> {
        let mut idle = lock(&self.idle);
        let fits = |held: &Pooled| (size..=size + size / 8).contains(&held.buffer.size());
        idle.iter().rposition(fits).map(|index| idle.remove(index))
    }

    pub(super) fn adopt(&self, buffer: wgpu::Buffer) -> Pooled {
        self.peak.fetch_max(self.total.fetch_add(buffer.size(), Relaxed) + buffer.size(), Relaxed);
        Pooled { buffer, total: self.total.clone() }
    }

    pub(super) fn make_room(&self, bytes: u64) {
        let allowed = self.budget.load(Relaxed).saturating_sub(bytes);
        let mut idle = lock(&self.idle);
        while !idle.is_empty()
            && (self.total.load(Relaxed) > allowed || idle.len() > MOST_IDLE_BUFFERS)
        {
            idle.remove(0);
        }
    }
}
