//! Mappable buffers through which data passes between the host and the GPU.

use std::sync::Arc;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_intrusive::channel::shared::{OneshotReceiver, oneshot_channel};
use wgpu::{BufferUsages, MapMode};

use super::pool::Pooled;
use crate::error::{Error, Result};
use crate::gpu::lock::lock;
use crate::gpu::queue::{Queue, Submission};

/// The buffers in flight in each direction: enough for the host and the GPU never to wait in turn.
pub(crate) const RING: usize = 4;
pub(crate) const SMALLEST_STAGING: usize = 64 << 10;
/// Every buffer has this much room beyond its data, for receipts.
pub(crate) const TRAILER_BYTES: usize = 1024;

struct Mapping {
    after: Submission,
    settled: Arc<AtomicBool>,
    succeeded: OneshotReceiver<bool>,
}

pub(crate) struct Staging {
    memory: Pooled,
    mode: MapMode,
    mapping: Option<Mapping>,
}

impl Staging {
    pub(crate) fn buffer(&self) -> &wgpu::Buffer {
        &self.memory.buffer
    }

    /// Asks for the first `bytes` to be mapped once `after` is done.
    pub(crate) fn map(&mut self, queue: &Queue, bytes: u64, after: Submission) -> Result<()> {
        let (sender, succeeded) = oneshot_channel();
        let settled = Arc::new(AtomicBool::new(false));
        self.mapping = Some(Mapping { after, settled: settled.clone(), succeeded });
        let report = move |result: Result<(), _>| {
            let _ = sender.send(result.is_ok());
            settled.store(true, Ordering::Release);
        };
        queue.mapping(|| {
            self.buffer().map_async(self.mode, ..bytes, report);
            Ok::<_, Error>(())
        })
    }

    /// Whether [`Self::mapped`] would return at once.
    pub(crate) fn is_ready(&self) -> bool {
        self.mapping.as_ref().is_none_or(|mapping| mapping.settled.load(Ordering::Acquire))
    }

    pub(crate) async fn mapped(&mut self, queue: &Queue) -> Result<()> {
        let Some(mapping) = self.mapping.take() else { return Ok(()) };
        if !mapping.settled.load(Ordering::Acquire) {
            queue.wait(mapping.after).await?;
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
    pub(super) fn take(
        &self,
        queue: &Queue,
        mode: MapMode,
        bytes: usize,
        allocate: impl FnOnce(u64, BufferUsages) -> Result<Pooled>,
    ) -> Result<Staging> {
        let size = (bytes.next_power_of_two().max(SMALLEST_STAGING) + TRAILER_BYTES) as u64;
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
        let mut staging = Staging { memory: allocate(size, usage)?, mode, mapping: None };
        // Natively it is created mapped.
        if mode == MapMode::Write && cfg!(target_family = "wasm") {
            staging.map(queue, size, None)?;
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
