//! The one owner of a context's buffers, and of their reuse between calls.

mod allocator;
mod parameters;
mod pool;
mod scratch;
mod staging;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use allocator::Allocator;
use parameters::ParameterPool;
pub(crate) use parameters::Parameters;
use pool::Pool;
pub(crate) use pool::Pooled;
pub(crate) use scratch::Scratch;
use staging::IdleStaging;
pub(crate) use staging::{RING, SMALLEST_STAGING, Staging, TRAILER_BYTES};
use wgpu::{BufferUsages, MapMode};

use super::lock::lock;
use super::queue::Queue;
use crate::error::{Error, Result};

pub(super) const ARRAY_USAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);
/// Room for 16 bindings that do not overlap.
const PLACEHOLDER_BYTES: u64 = 4096;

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

pub(crate) struct Memory {
    allocator: Allocator,
    pool: Pool,
    staging: IdleStaging,
    scratch: Mutex<Scratch<wgpu::Buffer>>,
    /// Outside the pool, where a new one would push out a large sort's scratch.
    idle_receipts: Mutex<Vec<wgpu::Buffer>>,
    placeholders: Mutex<Option<[wgpu::Buffer; 2]>>,
    parameters: ParameterPool,
}

impl Memory {
    pub(super) fn new(device: &wgpu::Device) -> Self {
        let (staging, scratch, idle_receipts, placeholders, parameters) = Default::default();
        let (allocator, pool) = (Allocator::new(device), Pool::new());
        Self { allocator, pool, staging, scratch, idle_receipts, placeholders, parameters }
    }

    /// A new buffer. If memory is short, the idle buffers of calls on slices give way.
    pub(crate) fn buffer(
        &self,
        label: &str,
        size: u64,
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        match self.allocator.buffer(label, size, usage) {
            Err(Error::OutOfMemory) => {
                self.release_idle();
                self.allocator.buffer(label, size, usage)
            }
            outcome => outcome,
        }
    }

    /// An array buffer for a call on slices.
    pub(crate) fn lease(&self, bytes: u64) -> Result<Pooled> {
        let size = self.allocator.rounded(bytes);
        self.pool.take(size).map_or_else(|| self.pooled(size, ARRAY_USAGE), Ok)
    }

    /// Frees the oldest idle buffers, as far as they pass the budget.
    pub(crate) fn trim(&self) {
        self.pool.make_room(0);
    }

    /// Keeps what one call used, even past the budget: a large sort tends to be repeated.
    pub(crate) fn give_back(&self, buffers: impl IntoIterator<Item = Pooled>) {
        lock(&self.pool.idle).extend(buffers);
    }

    pub(crate) fn lease_staging(
        &self,
        queue: &Queue,
        mode: MapMode,
        bytes: usize,
    ) -> Result<Staging> {
        self.staging.take(queue, mode, bytes, |size, usage| self.pooled(size, usage))
    }

    pub(crate) fn give_back_staging(&self, staging: Staging) {
        self.staging.give_back(staging);
    }

    fn pooled(&self, size: u64, usage: BufferUsages) -> Result<Pooled> {
        self.pool.make_room(size);
        Ok(self.pool.adopt(self.buffer("rankfold pooled", size, usage)?))
    }

    pub(crate) fn lease_receipts(&self) -> Result<wgpu::Buffer> {
        let new = || self.buffer("rankfold receipts", TRAILER_BYTES as u64, ARRAY_USAGE);
        lock(&self.idle_receipts).pop().map_or_else(new, Ok)
    }

    pub(crate) fn give_back_receipts(&self, buffer: Option<wgpu::Buffer>) {
        lock(&self.idle_receipts).extend(buffer);
    }

    /// The scratch that all recorded work shares.
    pub(super) fn shared_scratch(&self, sizes: &[usize]) -> Result<Vec<wgpu::Buffer>> {
        let allocate =
            |bytes| self.buffer("rankfold scratch", self.allocator.rounded(bytes), ARRAY_USAGE);
        lock(&self.scratch).assign(sizes, allocate)
    }

    /// Stand-ins for empty arrays, which cannot be bound: one read-only, one writable.
    pub(super) fn placeholders(&self) -> Result<[wgpu::Buffer; 2]> {
        let mut held = lock(&self.placeholders);
        let create = || self.buffer("rankfold empty", PLACEHOLDER_BYTES, BufferUsages::STORAGE);
        match &*held {
            Some(placeholders) => Ok(placeholders.clone()),
            None => Ok(held.insert([create()?, create()?]).clone()),
        }
    }

    pub(crate) fn parameters(&self, queue: &wgpu::Queue, words: Vec<u32>) -> Result<Parameters> {
        self.parameters.holding(queue, words, |size| self.parameter_buffer(size))
    }

    pub(crate) fn reserve_parameters(&self, bytes: usize) -> Result<()> {
        self.parameters.reserve(bytes, |size| self.parameter_buffer(size))
    }

    fn parameter_buffer(&self, size: u64) -> Result<wgpu::Buffer> {
        self.buffer("rankfold parameters", size, BufferUsages::UNIFORM | BufferUsages::COPY_DST)
    }

    pub(crate) fn budget(&self) -> u64 {
        self.pool.budget.load(Relaxed)
    }

    pub(super) fn set_budget(&self, bytes: u64) {
        self.pool.budget.store(bytes, Relaxed);
        self.staging.release();
        self.trim();
        self.pool.peak.store(self.pool.total.load(Relaxed), Relaxed);
    }

    pub(super) fn release(&self) {
        lock(&self.scratch).0.clear();
        lock(&self.placeholders).take();
        lock(&self.idle_receipts).clear();
        self.parameters.release();
        self.release_idle();
    }

    fn release_idle(&self) {
        self.staging.release();
        lock(&self.pool.idle).clear();
    }

    pub(crate) fn refuse_allocations_over(&self, bytes: u64) {
        self.allocator.largest_granted.store(bytes, Relaxed);
    }

    pub(crate) fn fail_allocations(&self, coming: Range<u64>) {
        let next = self.allocator.created.load(Relaxed);
        *lock(&self.allocator.failing) = next + coming.start..next.saturating_add(coming.end);
    }

    pub(crate) fn usage(&self) -> MemoryUse {
        MemoryUse {
            buffers_created: self.allocator.created.load(Relaxed),
            scratch_bytes: lock(&self.scratch).0.iter().map(wgpu::Buffer::size).sum(),
            parameter_bytes: self.parameters.bytes(),
            pooled_bytes: self.pool.total.load(Relaxed),
            peak_pooled_bytes: self.pool.peak.load(Relaxed),
        }
    }
}
