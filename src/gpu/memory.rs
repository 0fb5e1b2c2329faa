//! Allocation of device memory, and its reuse between calls.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use wgpu::BufferUsages;

use super::context::{Shared, lock};
use super::faults;
use crate::error::{Error, Result};

pub(super) const DEFAULT_BUDGET: u64 = 512 << 20;
pub(super) const SMALLEST_BUDGET: u64 = 4 << 20;
const MOST_IDLE_BUFFERS: usize = 64;

pub(super) const ARRAY_USAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

/// Rounds up by at most 1/32, so that a size that creeps upward does not allocate at every call.
pub(super) fn allocation_size(bytes: u64) -> u64 {
    let step = ((1 << bytes.max(1).ilog2()) / 32).max(256);
    bytes.max(1).next_multiple_of(step)
}

/// What a context has allocated, for tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct MemoryUse {
    pub buffers_created: u64,
    /// Scratch of recorded work.
    pub scratch_bytes: u64,
    pub parameter_bytes: u64,
    /// The arrays, scratch and staging of calls on slices, which the budget covers.
    pub pooled_bytes: u64,
    pub peak_pooled_bytes: u64,
}

pub(super) struct Allocator {
    device: wgpu::Device,
    max_buffer_size: u64,
    pub created: AtomicU64,
    /// The values of `created` at which tests make an allocation fail.
    pub doomed: Mutex<Range<u64>>,
}

impl Allocator {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            max_buffer_size: device.limits().max_buffer_size & !15,
            created: AtomicU64::new(0),
            doomed: Mutex::default(),
        }
    }

    fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        if size > self.max_buffer_size {
            let what = "on this device, the size of a buffer in bytes".into();
            return Err(Error::TooLarge { what, actual: size, limit: self.max_buffer_size });
        }
        let usage = match lock(&self.doomed).contains(&self.created.fetch_add(1, Relaxed)) {
            false => usage,
            // When a browser fails, it hands out an invalid buffer and says so later.
            true if cfg!(target_family = "wasm") => BufferUsages::empty(),
            true => return Err(Error::OutOfMemory),
        };
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        faults::catch(&self.device, || Ok(self.device.create_buffer(&descriptor)))
    }

    /// [`allocation_size`], unless only the rounding would pass the device's limit.
    pub(super) fn rounded(&self, bytes: u64) -> u64 {
        if bytes > self.max_buffer_size {
            bytes
        } else {
            allocation_size(bytes).min(self.max_buffer_size)
        }
    }
}

impl Shared {
    /// A new buffer. If memory is short, the idle buffers of calls on slices give way.
    pub(super) fn buffer(
        &self,
        label: &str,
        size: u64,
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        match self.allocator.buffer(label, size, usage) {
            Err(Error::OutOfMemory) => {
                self.staging.release();
                self.pool.release();
                self.allocator.buffer(label, size, usage)
            }
            outcome => outcome,
        }
    }
}

/// Scratch buffers that only grow. The largest request takes the first, and so on down.
///
/// All work may share them: one queue runs it in order, and no operation expects anything of them.
pub(super) struct Scratch<B>(pub Vec<B>);

impl<B> Default for Scratch<B> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<B: std::borrow::Borrow<wgpu::Buffer>> Scratch<B> {
    /// A buffer for each of `sizes`.
    pub(super) fn assign(
        &mut self,
        sizes: &[usize],
        mut allocate: impl FnMut(u64) -> Result<B>,
    ) -> Result<Vec<wgpu::Buffer>> {
        let mut largest_first: Vec<usize> = (0..sizes.len()).collect();
        largest_first.sort_by_key(|&request| std::cmp::Reverse(sizes[request]));
        let mut assigned = vec![None; sizes.len()];
        for (slot, request) in largest_first.into_iter().enumerate() {
            let bytes = sizes[request] as u64;
            if self.0.get(slot).is_none_or(|held| held.borrow().size() < bytes) {
                if slot < self.0.len() {
                    self.0.remove(slot);
                }
                self.0.insert(slot, allocate(bytes)?);
            }
            assigned[request] = Some(self.0[slot].borrow().clone());
        }
        Ok(assigned.into_iter().flatten().collect())
    }
}

/// Bytes that count against the budget for as long as this lives.
pub(super) struct Charge {
    total: Arc<AtomicU64>,
    bytes: u64,
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Relaxed);
    }
}

pub(super) struct Pooled {
    pub buffer: wgpu::Buffer,
    _charge: Charge,
}

/// A browser would hold the memory until it collects garbage. Submitted work is unharmed.
#[cfg(target_family = "wasm")]
impl Drop for Pooled {
    fn drop(&mut self) {
        self.buffer.destroy();
    }
}

impl std::borrow::Borrow<wgpu::Buffer> for Pooled {
    fn borrow(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}

/// The memory of calls on slices. Idle buffers give way, oldest first, to stay under the budget.
pub(super) struct Pool {
    idle: Mutex<Vec<Pooled>>,
    pub total: Arc<AtomicU64>,
    pub peak: AtomicU64,
    pub budget: AtomicU64,
}

impl Pool {
    pub(super) fn new() -> Self {
        Self {
            idle: Mutex::default(),
            total: Arc::default(),
            peak: AtomicU64::new(0),
            budget: AtomicU64::new(DEFAULT_BUDGET),
        }
    }

    /// An array buffer at most an eighth larger than a new one would be.
    pub(super) fn lease(&self, shared: &Shared, bytes: u64) -> Result<Pooled> {
        let size = shared.allocator.rounded(bytes);
        let mut idle = lock(&self.idle);
        match idle.iter().rposition(|held| (size..=size + size / 8).contains(&held.buffer.size())) {
            Some(index) => Ok(idle.remove(index)),
            None => {
                drop(idle);
                self.allocate(shared, size, ARRAY_USAGE)
            }
        }
    }

    pub(super) fn allocate(
        &self,
        shared: &Shared,
        size: u64,
        usage: BufferUsages,
    ) -> Result<Pooled> {
        self.make_room(size);
        let buffer = shared.buffer("rankfold pooled", size, usage)?;
        self.peak.fetch_max(self.total.fetch_add(size, Relaxed) + size, Relaxed);
        Ok(Pooled { buffer, _charge: Charge { total: self.total.clone(), bytes: size } })
    }

    /// Keeps what one call used, even past the budget: a large sort tends to be repeated.
    pub(super) fn give_back(&self, buffers: impl IntoIterator<Item = Pooled>) {
        self.make_room(0);
        lock(&self.idle).extend(buffers);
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

    pub(super) fn release(&self) {
        lock(&self.idle).clear();
    }
}
