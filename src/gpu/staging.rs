//! Mappable buffers through which data passes between the host and the GPU.

use std::sync::Arc;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_intrusive::channel::shared::{OneshotReceiver, oneshot_channel};
use wgpu::{BufferUsages, MapMode};

use super::context::lock;
use super::memory::Pooled;
use super::{Context, tuning};
use crate::error::{Error, Result};

/// The buffers in flight in each direction: enough for the host and the GPU never to wait in turn.
pub(super) const RING: usize = 4;
const SMALLEST_BYTES: u64 = 64 << 10;

/// The size of a full staging buffer. Both rings together take at most a quarter of the budget.
pub(super) fn chunk_bytes(gpu: &Context) -> usize {
    let share = gpu.shared.pool.budget.load(Ordering::Relaxed) / (8 * RING as u64);
    1 << share
        .min(u64::from(gpu.profile().get(tuning::STAGING_KIB)) << 10)
        .max(SMALLEST_BYTES)
        .ilog2()
}

pub(super) fn most_bytes(gpu: &Context) -> u64 {
    (2 * RING * chunk_bytes(gpu)) as u64
}

/// Writes through wgpu's own staging, padding the last word with zeros.
pub(super) fn write_directly(
    queue: &wgpu::Queue,
    buffer: &wgpu::Buffer,
    offset: u64,
    bytes: &[u8],
) {
    let (words, tail) = bytes.split_at(bytes.len() & !3);
    if !words.is_empty() {
        queue.write_buffer(buffer, offset, words);
    }
    if !tail.is_empty() {
        let mut last = [0; 4];
        last[..tail.len()].copy_from_slice(tail);
        queue.write_buffer(buffer, offset + words.len() as u64, &last);
    }
}

struct Mapping {
    after: Option<wgpu::SubmissionIndex>,
    settled: Arc<AtomicBool>,
    succeeded: OneshotReceiver<bool>,
}

pub(super) struct Staging {
    memory: Pooled,
    mode: MapMode,
    mapping: Option<Mapping>,
}

impl Staging {
    pub(super) fn buffer(&self) -> &wgpu::Buffer {
        &self.memory.buffer
    }

    /// Asks for the first `bytes` to be mapped once `after` is done.
    pub(super) fn map(&mut self, bytes: u64, after: Option<wgpu::SubmissionIndex>) {
        let (sender, succeeded) = oneshot_channel();
        let settled = Arc::new(AtomicBool::new(false));
        self.mapping = Some(Mapping { after, settled: settled.clone(), succeeded });
        self.buffer().map_async(self.mode, ..bytes, move |result| {
            let _ = sender.send(result.is_ok());
            settled.store(true, Ordering::Release);
        });
    }

    /// Whether [`Self::mapped`] would return at once.
    pub(super) fn is_ready(&self) -> bool {
        self.mapping.as_ref().is_none_or(|mapping| mapping.settled.load(Ordering::Acquire))
    }

    pub(super) async fn mapped(&mut self, gpu: &Context) -> Result<()> {
        let Some(mapping) = self.mapping.take() else { return Ok(()) };
        if !mapping.settled.load(Ordering::Acquire) {
            gpu.shared.poller.wait(gpu.device(), mapping.after).await?;
        }
        if mapping.succeeded.receive().await == Some(true) {
            Ok(())
        } else {
            Err(Error::DeviceLost)
        }
    }
}

/// Staging between calls. Upload buffers are mapped or about to be; download buffers are unmapped.
#[derive(Default)]
pub(super) struct IdleStaging(Mutex<Vec<Staging>>);

impl IdleStaging {
    /// The oldest idle buffer of at least `bytes`, or a new one in place of one that is too small.
    pub(super) fn take(&self, gpu: &Context, mode: MapMode, bytes: usize) -> Result<Staging> {
        let size = (bytes as u64).next_power_of_two().max(SMALLEST_BYTES);
        let mut idle = lock(&self.0);
        if let Some(index) =
            idle.iter().position(|held| held.mode == mode && held.buffer().size() >= size)
        {
            return Ok(idle.remove(index));
        }
        if let Some(index) = idle.iter().position(|held| held.mode == mode) {
            idle.remove(index);
        }
        drop(idle);
        let usage = match mode {
            MapMode::Write => BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
            MapMode::Read => BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        };
        let memory = gpu.shared.pool.allocate(&gpu.shared, size, usage)?;
        let mut staging = Staging { memory, mode, mapping: None };
        if mode == MapMode::Write {
            staging.map(size, None);
        }
        Ok(staging)
    }

    pub(super) fn give_back(&self, staging: Staging) {
        let mut idle = lock(&self.0);
        if idle.iter().filter(|held| held.mode == staging.mode).count() < RING {
            idle.push(staging);
        }
    }

    pub(super) fn release(&self) {
        lock(&self.0).clear();
    }
}
