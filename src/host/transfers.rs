//! Uploads and downloads through rings of staging buffers, so that the host's copies overlap the GPU's.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wgpu::{BufferUsages, MapMode, WriteOnly};

use super::budget::staging_bytes;
use super::pieces::Pieces;
use super::receipts::Receipts;
use super::tuning;
use crate::element::Element;
use crate::error::{Error, Result};
use crate::gpu::memory::{RING, Staging, TRAILER_BYTES};
use crate::gpu::{Context, RawArray, Recoding, faults};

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
    recoding: Recoding,
    /// What must follow the data.
    receipts: Vec<u32>,
}

/// It can be dropped at any point. The slices given to `download` are whole only after `finish`.
pub(super) struct Transfers<'host> {
    pub gpu: Context,
    uploads: VecDeque<Staging>,
    downloads: VecDeque<Download<'host>>,
    pub receipts: Receipts,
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
            receipts: Receipts::default(),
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
        recoding: Recoding,
    ) -> Result<()> {
        let (mut pieces, total) = (Pieces::new(pieces), array.bytes as usize);
        if total <= DIRECT_UPLOAD_BYTES {
            self.ready_next().await?;
            let mut bytes = vec![0; total];
            fill(&self.gpu, WriteOnly::from_mut(&mut bytes[..]), &mut pieces, recoding);
            return self.checked(|this| {
                // Queued writes go to the GPU together, ahead of the next submission.
                array.write(this.gpu.queue(), &bytes);
                this.receipts.write(&this.gpu)
            });
        }
        let chunk_bytes = staging_bytes(&self.gpu);
        for start in (0..total).step_by(chunk_bytes) {
            self.ready_next().await?;
            let bytes = chunk_bytes.min(total - start);
            let mut staging = self.upload_staging(bytes).await?;
            let size = bytes.next_multiple_of(4) as u64;
            self.checked(|this| {
                let ((slot, number), queue) =
                    (this.receipts.issue(&this.gpu)?, &this.gpu.shared.queue);
                let mut view =
                    queue.mapping(|| staging.buffer().get_mapped_range_mut(..size + 4))?;
                view.slice(size as usize..).copy_from_slice(&number.to_le_bytes());
                fill(&this.gpu, view.slice(..bytes), &mut pieces, recoding);
                drop(view);
                staging.buffer().unmap();
                let (mut encoder, offset) = (queue.encoder(), array.offset + start as u64);
                encoder.copy_buffer_to_buffer(staging.buffer(), 0, &array.buffer, offset, size);
                encoder.copy_buffer_to_buffer(staging.buffer(), size, &slot.buffer, slot.offset, 4);
                staging.map(queue, staging.buffer().size(), queue.submit(encoder)?)
            })?;
            self.uploads.push_back(staging);
        }
        Ok(())
    }

    async fn upload_staging(&mut self, bytes: usize) -> Result<Staging> {
        let reuse =
            self.uploads.len() >= RING || self.uploads.front().is_some_and(Staging::is_ready);
        let oldest = if reuse { self.uploads.pop_front() } else { None };
        let mut staging = match oldest
            .filter(|staging| staging.buffer().size() >= (bytes + TRAILER_BYTES) as u64)
        {
            Some(staging) => staging,
            None => self.checked(|this| {
                this.gpu.shared.memory.lease_staging(&this.gpu.shared.queue, MapMode::Write, bytes)
            })?,
        };
        let mapped = staging.mapped(&self.gpu.shared.queue).await;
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
        recoding: Recoding,
    ) -> Result<()> {
        array.require(BufferUsages::COPY_SRC)?;
        let (mut pieces, total) = (Pieces::new(pieces), array.bytes as usize);
        let lead = (array.offset % 4) as usize;
        let chunk_bytes = staging_bytes(&self.gpu) - lead.next_multiple_of(4);
        for start in (0..total).step_by(chunk_bytes) {
            let bytes = chunk_bytes.min(total - start);
            let chunk = RawArray {
                offset: array.offset + start as u64,
                bytes: bytes as u64,
                ..array.clone()
            };
            let destinations = pieces.take(recoding.bytes_after(bytes)).collect();
            self.queue_download(Some(&chunk), destinations, recoding).await?;
        }
        Ok(())
    }

    /// Sends for the receipts so far, behind any `chunk`.
    async fn queue_download(
        &mut self,
        chunk: Option<&RawArray>,
        destinations: Vec<&'host mut [u8]>,
        recoding: Recoding,
    ) -> Result<()> {
        if self.downloads.len() >= RING {
            self.complete_oldest_download().await?;
        }
        self.gpu.shared.queue.ready().await?;
        let (lead, bytes) = chunk.map_or((0, 0), |chunk| (chunk.offset % 4, chunk.bytes));
        let size = (lead + bytes).next_multiple_of(4);
        let staging = self.checked(|this| {
            let (slots, shared) = (this.receipts.due(&this.gpu)?, &this.gpu.shared);
            let mut staging =
                shared.memory.lease_staging(&shared.queue, MapMode::Read, size as usize)?;
            let mut encoder = shared.queue.encoder();
            if let Some(chunk) = chunk {
                encoder.copy_buffer_to_buffer(
                    &chunk.buffer,
                    chunk.offset - lead,
                    staging.buffer(),
                    0,
                    size,
                );
            }
            encoder.copy_buffer_to_buffer(&slots.buffer, 0, staging.buffer(), size, slots.bytes);
            staging.map(&shared.queue, size + slots.bytes, shared.queue.submit(encoder)?)?;
            Ok(staging)
        })?;
        let (lead, bytes, receipts) =
            (lead as usize, bytes as usize, std::mem::take(&mut self.receipts.expected));
        self.downloads.push_back(Download {
            staging,
            lead,
            bytes,
            destinations,
            recoding,
            receipts,
        });
        Ok(())
    }

    /// Comes before each submission that is not a download. A call can be cancelled only here, so
    /// that results which have begun to arrive are not left half written.
    pub(super) async fn ready_next(&mut self) -> Result<()> {
        self.gpu.check_cancelled()?;
        if self.receipts.is_full() {
            self.queue_download(None, Vec::new(), Recoding::NONE).await?;
        }
        self.gpu.shared.queue.ready().await
    }

    /// The elements of `array` after the submissions so far. It waits for them.
    pub(super) async fn read<T: Element>(&mut self, array: &RawArray) -> Result<Vec<T>> {
        // Frees this ring for the reading.
        self.complete_downloads().await?;
        let mut elements = zeroed(array.bytes as usize / size_of::<T>())?;
        let mut reading = Transfers::new(&self.gpu);
        reading.receipts = std::mem::take(&mut self.receipts);
        reading
            .download(array, [bytemuck::cast_slice_mut(&mut elements)].into_iter(), Recoding::NONE)
            .await?;
        reading.finish().await?;
        drop(reading);
        Ok(elements)
    }

    /// Waits until every submission is proved and every download has reached its slice.
    pub(super) async fn finish(&mut self) -> Result<()> {
        if !self.receipts.expected.is_empty() {
            self.queue_download(None, Vec::new(), Recoding::NONE).await?;
        }
        self.complete_downloads().await
    }

    async fn complete_downloads(&mut self) -> Result<()> {
        while !self.downloads.is_empty() {
            self.complete_oldest_download().await?;
        }
        self.await_late_errors().await
    }

    async fn complete_oldest_download(&mut self) -> Result<()> {
        self.await_late_errors().await?;
        let Some(Download { mut staging, lead, bytes, destinations, recoding, receipts }) =
            self.downloads.pop_front()
        else {
            return Ok(());
        };
        staging.mapped(&self.gpu.shared.queue).await?;
        self.checked(|this| {
            let (size, receipts) =
                ((lead + bytes).next_multiple_of(4), bytemuck::cast_slice(&receipts));
            let mapped = ..(size + receipts.len()) as u64;
            let view =
                this.gpu.shared.queue.mapping(|| staging.buffer().get_mapped_range(mapped))?;
            if view[size..] != *receipts {
                return Err(Error::Interrupted);
            }
            let mut rest = &view[lead..];
            this.has_written.fetch_or(bytes > 0, Relaxed);
            let pair = |destination: &'host mut [u8]| {
                let source = rest.split_off(..recoding.bytes_before(destination.len()))?;
                Some((WriteOnly::from_mut(destination), source))
            };
            copy(&this.gpu, destinations.into_iter().filter_map(pair), recoding);
            drop(view);
            staging.buffer().unmap();
            Ok(())
        })?;
        self.gpu.shared.memory.give_back_staging(staging);
        Ok(())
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
        self.gpu
            .shared
            .memory
            .give_back_receipts(self.receipts.slots.take().filter(|_| !self.is_tainted));
        self.uploads
            .drain(..)
            .for_each(|staging| self.gpu.shared.memory.give_back_staging(staging));
    }
}

/// Fills `destination` from the next pieces.
fn fill<'piece>(
    gpu: &Context,
    mut destination: WriteOnly<'_, [u8]>,
    pieces: &mut Pieces<&'piece [u8], impl Iterator<Item = &'piece [u8]>>,
    recoding: Recoding,
) {
    let sources = pieces.take(recoding.bytes_before(destination.len()));
    let pair = |source: &'piece [u8]| {
        Some((destination.split_off(..recoding.bytes_after(source.len()))?, source))
    };
    copy(gpu, sources.filter_map(pair), recoding);
}

/// Copies each source to its destination, on several threads where that pays.
pub(super) fn copy<'a>(
    gpu: &Context,
    pieces: impl Iterator<Item = (WriteOnly<'a, [u8]>, &'a [u8])>,
    recoding: Recoding,
) {
    let (mut pieces, threads) = (pieces.peekable(), gpu.profile().get(tuning::COPY_THREADS));
    while pieces.peek().is_some() {
        gpu.shared.copier.copy(pieces.by_ref().take(MOST_PIECES).collect(), recoding, threads);
    }
}

/// New memory for results. Their number need not depend on any slice, so it may be absurd.
pub(crate) fn zeroed<T: Element>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory)
}
