//! Moves data between slices and the caller's own GPU arrays.

use wgpu::BufferUsages;

use super::transfers::{Transfers, copy};
use crate::element::Element;
use crate::error::{Error, Result, check_len};
use crate::gpu::{Context, GpuArray, RawArray, Recoding, faults};

/// wgpu stages a write in memory of its own, and gives up the device if it finds none. So natively,
/// more than this goes through a buffer of ours.
const MOST_QUEUED_BYTES: usize = 1 << 20;

impl Context {
    /// A new array that holds `data`, by [`write`](Self::write).
    pub fn upload<T: Element>(&self, data: &[T]) -> Result<GpuArray<T>> {
        let array = self.zeros(data.len())?;
        self.write(&array, data).map(|()| array)
    }

    /// Overwrites `array` with `data`, ahead of the next submission.
    ///
    /// It does not wait for the GPU, so it cannot prove that the copy ran, as calls on slices do. A
    /// software driver may hold up more than 1 MiB until earlier work is done.
    ///
    /// The buffer needs the usage `COPY_DST`, and the array must cover whole 32-bit words, unless
    /// it is all of an array from [`zeros`](Self::zeros) or [`upload`](Self::upload).
    pub fn write<T: Element>(&self, array: &GpuArray<T>, data: &[T]) -> Result<()> {
        check_len("data", data.len(), array.len())?;
        let (raw, bytes) = (array.raw(), bytemuck::cast_slice(data));
        raw.require(BufferUsages::COPY_DST)?;
        if !raw.offset.is_multiple_of(4) {
            return Err(Error::Misaligned { offset: raw.offset, alignment: 4 });
        }
        if !raw.bytes.is_multiple_of(4) && !array.is_padded() {
            return Err(Error::Misaligned { offset: raw.offset + raw.bytes, alignment: 4 });
        }
        let write = || {
            if bytes.len() > MOST_QUEUED_BYTES && cfg!(not(target_family = "wasm")) {
                return self.write_staged(raw, bytes);
            }
            raw.write(self.queue(), bytes);
            Ok(())
        };
        faults::catch(self.device(), write).map_err(|error| error.blaming("the array"))
    }

    fn write_staged(&self, array: &RawArray, bytes: &[u8]) -> Result<()> {
        let (queue, size) = (&self.shared.queue, array.bytes.next_multiple_of(4));
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        let staging = self.shared.memory.buffer("rankfold upload", size, usage)?;
        let mut view = queue.mapping(|| staging.get_mapped_range_mut(..))?;
        copy(self, [(view.slice(..bytes.len()), bytes)].into_iter(), Recoding::NONE);
        drop(view);
        staging.unmap();
        let mut encoder = queue.encoder();
        encoder.copy_buffer_to_buffer(&staging, 0, &array.buffer, array.offset, size);
        queue.submit(encoder).map(drop)
    }

    /// How many of `len` a call on slices takes. The host has them all, so it may as well ask.
    pub(crate) async fn counted(&self, len: usize, count: Option<&GpuArray<u32>>) -> Result<usize> {
        let Some(count) = count else { return Ok(len) };
        check_len("count", count.len(), 1)?;
        let words = Transfers::new(self).read::<u32>(count.raw()).await;
        words.map(|words| len.min(words[0] as usize)).map_err(|error| error.blaming("`count`"))
    }

    with_blocking!(
        /// The elements of `array`, once all submitted work is done. The buffer needs the usage `COPY_SRC`.
        #[blocking(read)]
        pub async fn read_async<T: Element>(&self, array: &GpuArray<T>) -> Result<Vec<T>> {
            let elements = Transfers::new(self).read(array.raw()).await;
            elements.map_err(|error| error.blaming("the array"))
        }
    );
}
