//! Uploads and downloads through rings of staging buffers, so that the host's copies overlap the GPU's.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wgpu::{BufferUsages, MapMode, WriteOnly};

use super::budget::staging_bytes;
use super::pieces::Pieces;
use super::tuning;
use crate::element::Element;
use crate::error::{Error, Result};
use crate::gpu::memory::{RING, Staging};
use crate::gpu::{Context, GpuArray, RawArray, faults};

/// Below this, wgpu's own staging is quicker than a submission of ours.
const DIRECT_UPLOAD_BYTES: usize = 64 << 10;
/// The pieces that are listed and copied at a time. A list of tiny ones would outweigh them.
const MOST_PIECES: usize = 1 << 14;

/// A chunk on its way to the host.
struct Download<'host> {
    staging: Staging,
    /// Bytes in the staging buffer before the first wanted one, as copies start on whole words.
    lead: usize,
    bytes: usize,
    destinations: Vec<&'host mut [u8]>,
}

/// It can be dropped at any point. The slices given to `download` are whole only after `finish`.
pub(super) struct Transfers<'host> {
    pub gpu: Context,
    uploads: VecDeque<Staging>,
    downloads: VecDeque<Download<'host>>,
    /// Whether a download has reached a slice.
    pub has_written: Arc<AtomicBool>,
    /// Whether a buffer that is held may be one that a browser failed to allocate.
    pub is_tainted: bool,
    /// A browser tells of errors only later.
    #[cfg(target_family = "wasm")]
    late_errors: Vec<std::pin::Pin<Box<dyn Future<Output = Result<()>>>>>,
}

impl<'host> Transfers<'host> {
    pub(super) fn new(gpu: &Context) -> Self {
        Self {
            gpu: gpu.clone(),
            uploads: VecDeque::new(),
            downloads: VecDeque::new(),
            has_written: Arc::default(),
            is_tainted: false,
            #[cfg(target_family = "wasm")]
            late_errors: Vec::new(),
        }
    }

    /// Fills `array`, which must start on a whole word. The rest of its last word is overwritten.
    pub(super) async fn upload<'piece>(
        &mut self,
        array: &RawArray,
        pieces: impl Iterator<Item = &'piece [u8]>,
    ) -> Result<()> {
        let (mut pieces, total) = (Pieces::new(pieces), array.bytes as usize);
        if total <= DIRECT_UPLOAD_BYTES {
            let bytes = pieces.take(total).collect::<Vec<_>>().concat();
            return self.checked(|this| {
                array.write(this.gpu.queue(), &bytes);
                Ok(())
            });
        }
        let chunk_bytes = staging_bytes(&self.gpu);
        for start in (0..total).step_by(chunk_bytes) {
            let bytes = chunk_bytes.min(total - start);
            let mut staging = self.upload_staging(bytes).await?;
            let size = bytes.next_multiple_of(4) as u64;
            self.checked(|this| {
                let mut view =
                    staging.buffer().get_mapped_range_mut(..size).map_err(|_| Error::DeviceLost)?;
                let mut rest = view.slice(..);
                let pair = |source: &'piece [u8]| Some((rest.split_off(..source.len())?, source));
                this.copy(pieces.take(bytes).filter_map(pair));
                drop(view);
                staging.buffer().unmap();
                let offset = array.offset + start as u64;
                let submission =
                    this.submit_copy(staging.buffer(), 0, &array.buffer, offset, size)?;
                staging.map(staging.buffer().size(), submission);
                Ok(())
            })?;
            self.uploads.push_back(staging);
        }
        Ok(())
    }

    async fn upload_staging(&mut self, bytes: usize) -> Result<Staging> {
        let reuse =
            self.uploads.len() >= RING || self.uploads.front().is_some_and(Staging::is_ready);
        let oldest = if reuse { self.uploads.pop_front() } else { None };
        let mut staging = match oldest.filter(|staging| staging.buffer().size() >= bytes as u64) {
            Some(staging) => staging,
            None => {
                self.checked(|this| this.gpu.shared.memory.lease_staging(MapMode::Write, bytes))?
            }
        };
        let mapped = staging.mapped(&self.gpu.shared.poller).await;
        if mapped.is_err() {
            // A buffer that was never allocated fails to map too, on a sound device.
            self.await_late_errors().await?;
        }
        mapped.map(|()| staging)
    }

    /// Queues a copy of `array`, as it is after the submissions so far.
    pub(super) async fn download(
        &mut self,
        array: &RawArray,
        pieces: impl Iterator<Item = &'host mut [u8]>,
    ) -> Result<()> {
        array.require(BufferUsages::COPY_SRC)?;
        let (mut pieces, total) = (Pieces::new(pieces), array.bytes as usize);
        let lead = (array.offset % 4) as usize;
        let chunk_bytes = staging_bytes(&self.gpu) - lead.next_multiple_of(4);
        for start in (0..total).step_by(chunk_bytes) {
            if self.downloads.len() >= RING {
                self.complete_oldest_download().await?;
            }
            let bytes = chunk_bytes.min(total - start);
            let (offset, size) =
                (array.offset + start as u64 - lead as u64, (lead + bytes).next_multiple_of(4));
            let staging = self.checked(|this| {
                let mut staging = this.gpu.shared.memory.lease_staging(MapMode::Read, size)?;
                let submission =
                    this.submit_copy(&array.buffer, offset, staging.buffer(), 0, size as u64)?;
                staging.map(size as u64, submission);
                Ok(staging)
            })?;
            let destinations = pieces.take(bytes).collect();
            self.downloads.push_back(Download { staging, lead, bytes, destinations });
        }
        Ok(())
    }

    /// The elements of `array` after the submissions so far. It waits for them.
    pub(super) async fn read<T: Element>(&mut self, array: &RawArray) -> Result<Vec<T>> {
        // Frees this ring for the reading.
        self.finish().await?;
        let mut elements = zeroed(array.bytes as usize / size_of::<T>())?;
        let mut reading = Transfers::new(&self.gpu);
        reading.download(array, [bytemuck::cast_slice_mut(&mut elements)].into_iter()).await?;
        reading.finish().await?;
        drop(reading);
        Ok(elements)
    }

    /// Waits until every queued download has reached its slice. More may follow.
    pub(super) async fn finish(&mut self) -> Result<()> {
        while !self.downloads.is_empty() {
            self.complete_oldest_download().await?;
        }
        self.await_late_errors().await
    }

    async fn complete_oldest_download(&mut self) -> Result<()> {
        self.await_late_errors().await?;
        let Some(Download { mut staging, lead, bytes, destinations }) = self.downloads.pop_front()
        else {
            return Ok(());
        };
        staging.mapped(&self.gpu.shared.poller).await?;
        self.checked(|this| {
            let size = (lead + bytes).next_multiple_of(4) as u64;
            let view = staging.buffer().get_mapped_range(..size).map_err(|_| Error::DeviceLost)?;
            let mut rest = &view[lead..];
            this.has_written.store(true, Relaxed);
            this.copy(destinations.into_iter().filter_map(|destination| {
                let source = rest.split_off(..destination.len())?;
                Some((WriteOnly::from_mut(destination), source))
            }));
            drop(view);
            staging.buffer().unmap();
            Ok(())
        })?;
        self.gpu.shared.memory.give_back_staging(staging);
        Ok(())
    }

    fn copy<'a>(&self, pieces: impl Iterator<Item = (WriteOnly<'a, [u8]>, &'a [u8])>) {
        let (mut pieces, threads) =
            (pieces.peekable(), self.gpu.profile().get(tuning::COPY_THREADS));
        while pieces.peek().is_some() {
            self.gpu.shared.copier.copy(pieces.by_ref().take(MOST_PIECES).collect(), threads);
        }
    }

    fn submit_copy(
        &self,
        from: &wgpu::Buffer,
        from_offset: u64,
        to: &wgpu::Buffer,
        to_offset: u64,
        size: u64,
    ) -> Result<Option<wgpu::SubmissionIndex>> {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(from, from_offset, to, to_offset, size);
        self.submit(encoder)
    }

    pub(super) fn submit(
        &self,
        encoder: wgpu::CommandEncoder,
    ) -> Result<Option<wgpu::SubmissionIndex>> {
        match self.gpu.queue().submit([encoder.finish()]) {
            // Only a browser gives no index for a submission that succeeded.
            None if cfg!(not(target_family = "wasm")) => Err(Error::DeviceLost),
            submission => Ok(submission),
        }
    }

    pub(super) fn checked<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let device = self.gpu.device().clone();
        #[cfg(target_family = "wasm")]
        {
            let watch = faults::Watch::open(&device);
            let result = step(self);
            self.late_errors.push(Box::pin(watch.close()));
            result
        }
        #[cfg(not(target_family = "wasm"))]
        faults::catch(&device, || step(self))
    }

    async fn await_late_errors(&mut self) -> Result<()> {
        #[cfg(target_family = "wasm")]
        for outcome in std::mem::take(&mut self.late_errors) {
            if let Err(error) = outcome.await {
                self.is_tainted = true;
                self.uploads.clear();
                self.gpu.release_memory();
                return Err(error);
            }
        }
        Ok(())
    }
}

impl Drop for Transfers<'_> {
    fn drop(&mut self) {
        self.uploads
            .drain(..)
            .for_each(|staging| self.gpu.shared.memory.give_back_staging(staging));
    }
}

/// New memory for results. Their number need not depend on any slice, so it may be absurd.
pub(crate) fn zeroed<T: Element>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory)
}

impl Context {
    with_blocking!(
        /// The elements of `array`, once all submitted work is done. The buffer needs the usage `COPY_SRC`.
        #[blocking(read)]
        pub async fn read_async<T: Element>(&self, array: &GpuArray<T>) -> Result<Vec<T>> {
            Transfers::new(self).read(array.raw()).await
        }
    );
}
