//! One call on host slices: uploads, work and downloads, overlapped.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use wgpu::{BufferUsages, MapMode, WriteOnly};

use super::host_copy::Piece;
use super::memory::{Pooled, Scratch};
use super::staging::{self, RING, Staging};
use super::{Context, GpuArray, RawArray, Work, faults, tuning};
use crate::element::Element;
use crate::error::{Error, Result, check_len};

/// Below this, wgpu's own staging is quicker than a submission of ours.
const DIRECT_UPLOAD_BYTES: usize = 64 << 10;

/// A chunk on its way to the host.
struct Download<'host> {
    staging: Staging,
    /// Bytes in the staging buffer before the first wanted one, as copies start on whole words.
    lead: usize,
    bytes: usize,
    destinations: Vec<&'host mut [u8]>,
}

/// The queue runs a job's steps in order, so one band after another may use the same arrays.
///
/// A job can be dropped at any point. The slices given to `download` are whole only after `finish`.
pub(crate) struct Job<'host> {
    gpu: Context,
    arrays: Vec<Pooled>,
    scratch: Scratch<Pooled>,
    uploads: VecDeque<Staging>,
    downloads: VecDeque<Download<'host>>,
    /// Whether a download has reached a slice.
    pub(super) has_written: Arc<AtomicBool>,
    /// A browser tells of errors only later.
    #[cfg(target_family = "wasm")]
    verdicts: Vec<std::pin::Pin<Box<dyn Future<Output = Result<()>>>>>,
}

impl<'host> Job<'host> {
    pub(crate) fn new(gpu: &Context) -> Self {
        Self {
            gpu: gpu.clone(),
            arrays: Vec::new(),
            scratch: Scratch::default(),
            uploads: VecDeque::new(),
            downloads: VecDeque::new(),
            has_written: Arc::default(),
            #[cfg(target_family = "wasm")]
            verdicts: Vec::new(),
        }
    }

    /// An array of unknown contents, aligned for vectors. It must not outlive the job.
    pub(crate) fn array<T: Element>(&mut self, len: usize) -> Result<GpuArray<T>> {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
        let pooled = self.checked(|job| job.gpu.shared.pool.lease(&job.gpu.shared, bytes))?;
        let array = GpuArray::owning(pooled.buffer.clone(), len);
        self.arrays.push(pooled);
        Ok(array)
    }

    /// An [`array`](Self::array) that holds `data`.
    pub(crate) async fn uploaded<T: Element>(&mut self, data: &[T]) -> Result<GpuArray<T>> {
        let array = self.array(data.len())?;
        self.upload(&array, data).await?;
        Ok(array)
    }

    /// Fills `array`, which must start on a whole word. The rest of its last word is overwritten.
    pub(crate) async fn upload<T: Element>(
        &mut self,
        array: &GpuArray<T>,
        data: &[T],
    ) -> Result<()> {
        self.upload_pieces(array, [data]).await
    }

    /// [`upload`](Self::upload), from pieces that are laid end to end.
    pub(crate) async fn upload_pieces<'piece, T: Element>(
        &mut self,
        array: &GpuArray<T>,
        pieces: impl IntoIterator<Item = &'piece [T]>,
    ) -> Result<()> {
        let pieces: Vec<&[u8]> = pieces.into_iter().map(bytemuck::cast_slice).collect();
        let bytes: usize = pieces.iter().map(|piece| piece.len()).sum();
        check_len("uploaded data", bytes / size_of::<T>(), array.len())?;
        let RawArray { buffer, offset, .. } = array.raw();
        if bytes <= DIRECT_UPLOAD_BYTES {
            return self.checked(|job| {
                staging::write_directly(job.gpu.queue(), buffer, *offset, &pieces.concat());
                Ok(())
            });
        }
        let mut offset = *offset;
        for (bytes, sources) in chunks(pieces, staging::chunk_bytes(&self.gpu), <[u8]>::split_at) {
            let mut staging = self.upload_staging(bytes).await?;
            let size = bytes.next_multiple_of(4) as u64;
            self.checked(|job| {
                let mut view =
                    staging.buffer().get_mapped_range_mut(..size).map_err(|_| Error::DeviceLost)?;
                let mut rest = view.slice(..);
                let pair = |source: &'piece [u8]| Some((rest.split_off(..source.len())?, source));
                job.copy(sources.into_iter().filter_map(pair).collect());
                drop(view);
                staging.buffer().unmap();
                let submission = job.submit_copy(staging.buffer(), 0, buffer, offset, size)?;
                staging.map(staging.buffer().size(), submission);
                Ok(())
            })?;
            self.uploads.push_back(staging);
            offset += size;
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
                self.checked(|job| job.gpu.shared.staging.take(&job.gpu, MapMode::Write, bytes))?
            }
        };
        let mapped = staging.mapped(&self.gpu).await;
        if mapped.is_err() {
            // A buffer that was never allocated fails to map too, on a sound device.
            self.await_verdicts().await?;
        }
        mapped.map(|()| staging)
    }

    /// Runs `work` on `arguments`, given in the order in which it declared them.
    pub(crate) fn submit(&mut self, work: &Work, arguments: &[&RawArray]) -> Result<()> {
        self.checked(|job| {
            let Job { gpu, scratch, .. } = job;
            let mut encoder = gpu.device().create_command_encoder(&Default::default());
            let lease = |bytes| gpu.shared.pool.lease(&gpu.shared, bytes);
            let mut record = || {
                gpu.record_with(&mut encoder, work, arguments, || {
                    scratch.assign(&work.scratch, lease)
                })
            };
            #[cfg(not(target_family = "wasm"))]
            {
                gpu.timed(|totals| &mut totals.preparing, &mut record)?;
                job.gpu
                    .timed(|totals| &mut totals.kernels, || job.submit_encoder(encoder).map(drop))
            }
            #[cfg(target_family = "wasm")]
            record().and_then(|()| job.submit_encoder(encoder).map(drop))
        })
    }

    /// Queues a copy of `array`, as it is after the steps so far, to `destination`.
    pub(crate) async fn download<T: Element>(
        &mut self,
        array: &GpuArray<T>,
        destination: &'host mut [T],
    ) -> Result<()> {
        self.download_pieces(array, [destination]).await
    }

    /// [`download`](Self::download), into pieces that are laid end to end.
    pub(crate) async fn download_pieces<T: Element>(
        &mut self,
        array: &GpuArray<T>,
        pieces: impl IntoIterator<Item = &'host mut [T]>,
    ) -> Result<()> {
        let pieces: Vec<&mut [u8]> = pieces.into_iter().map(bytemuck::cast_slice_mut).collect();
        let bytes: usize = pieces.iter().map(|piece| piece.len()).sum();
        check_len("the output", bytes / size_of::<T>(), array.len())?;
        let raw = array.raw();
        raw.require(BufferUsages::COPY_SRC)?;
        let lead = (raw.offset % 4) as usize;
        let mut offset = raw.offset - lead as u64;
        let chunk_bytes = staging::chunk_bytes(&self.gpu) - lead.next_multiple_of(4);
        for (bytes, destinations) in chunks(pieces, chunk_bytes, <[u8]>::split_at_mut) {
            if self.downloads.len() >= RING {
                self.complete_oldest_download().await?;
            }
            let size = (lead + bytes).next_multiple_of(4);
            let staging = self.checked(|job| {
                let mut staging = job.gpu.shared.staging.take(&job.gpu, MapMode::Read, size)?;
                let submission =
                    job.submit_copy(&raw.buffer, offset, staging.buffer(), 0, size as u64)?;
                staging.map(size as u64, submission);
                Ok(staging)
            })?;
            self.downloads.push_back(Download { staging, lead, bytes, destinations });
            offset += bytes as u64;
        }
        Ok(())
    }

    /// The elements of `array` after the steps so far. It waits for them.
    pub(crate) async fn read<T: Element>(&mut self, array: &GpuArray<T>) -> Result<Vec<T>> {
        // Frees this job's ring for the reading.
        self.finish().await?;
        let mut elements = bytemuck::zeroed_vec(array.len());
        let mut reading = Job::new(&self.gpu);
        reading.download(array, &mut elements).await?;
        reading.finish().await?;
        drop(reading);
        Ok(elements)
    }

    /// Waits until every queued download has reached its slice. The job may go on afterwards.
    pub(crate) async fn finish(&mut self) -> Result<()> {
        while !self.downloads.is_empty() {
            self.complete_oldest_download().await?;
        }
        self.await_verdicts().await
    }

    async fn complete_oldest_download(&mut self) -> Result<()> {
        self.await_verdicts().await?;
        let Some(Download { mut staging, lead, bytes, destinations }) = self.downloads.pop_front()
        else {
            return Ok(());
        };
        staging.mapped(&self.gpu).await?;
        self.checked(|job| {
            let size = (lead + bytes).next_multiple_of(4) as u64;
            let view = staging.buffer().get_mapped_range(..size).map_err(|_| Error::DeviceLost)?;
            let mut rest = &view[lead..];
            let mut pieces = Vec::with_capacity(destinations.len());
            for destination in destinations {
                let source;
                (source, rest) = rest.split_at(destination.len());
                pieces.push((WriteOnly::from_mut(destination), source));
            }
            job.has_written.store(true, Relaxed);
            job.copy(pieces);
            drop(view);
            staging.buffer().unmap();
            Ok(())
        })?;
        self.gpu.shared.staging.give_back(staging);
        Ok(())
    }

    fn copy(&self, pieces: Vec<Piece<'_>>) {
        self.gpu.shared.copier.copy(pieces, self.gpu.profile().get(tuning::COPY_THREADS) as usize);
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
        self.submit_encoder(encoder)
    }

    fn submit_encoder(
        &self,
        encoder: wgpu::CommandEncoder,
    ) -> Result<Option<wgpu::SubmissionIndex>> {
        match self.gpu.queue().submit([encoder.finish()]) {
            // Only a browser gives no index for a submission that succeeded.
            None if cfg!(not(target_family = "wasm")) => Err(Error::DeviceLost),
            submission => Ok(submission),
        }
    }

    fn checked<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let device = self.gpu.device().clone();
        #[cfg(target_family = "wasm")]
        {
            let watch = faults::Watch::open(&device);
            let result = step(self);
            self.verdicts.push(Box::pin(watch.close()));
            result
        }
        #[cfg(not(target_family = "wasm"))]
        faults::catch(&device, || step(self))
    }

    async fn await_verdicts(&mut self) -> Result<()> {
        #[cfg(target_family = "wasm")]
        for verdict in std::mem::take(&mut self.verdicts) {
            if let Err(error) = verdict.await {
                // Any buffer that is held or cached may be the one that was never allocated.
                self.arrays.clear();
                self.scratch.0.clear();
                self.uploads.clear();
                self.gpu.release_memory();
                return Err(error);
            }
        }
        Ok(())
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        let shared = &self.gpu.shared;
        self.uploads.drain(..).for_each(|staging| shared.staging.give_back(staging));
        if !(self.arrays.is_empty() && self.scratch.0.is_empty()) {
            shared.pool.give_back(self.arrays.drain(..).chain(self.scratch.0.drain(..)));
        }
    }
}

/// Regroups `pieces` into runs of `chunk_bytes` (the last may be shorter), each with its size.
fn chunks<P: AsRef<[u8]>>(
    pieces: Vec<P>,
    chunk_bytes: usize,
    split: impl Fn(P, usize) -> (P, P),
) -> Vec<(usize, Vec<P>)> {
    let mut chunks = Vec::new();
    let (mut bytes, mut chunk) = (0, Vec::new());
    for mut piece in pieces {
        while !piece.as_ref().is_empty() {
            let len = piece.as_ref().len().min(chunk_bytes - bytes);
            let head;
            (head, piece) = split(piece, len);
            chunk.push(head);
            bytes += len;
            if bytes == chunk_bytes {
                chunks.push((std::mem::take(&mut bytes), std::mem::take(&mut chunk)));
            }
        }
    }
    chunks.extend((bytes > 0).then_some((bytes, chunk)));
    chunks
}
