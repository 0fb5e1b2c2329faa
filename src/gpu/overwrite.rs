//! Downloads over a caller's only copy of its data. Half of one would lose some of that data, so a
//! future that is dropped leaves all of it done or none.

use super::{GpuArray, Job, RawArray};
use crate::element::Element;
use crate::error::Result;

/// An array on the GPU, and the slice that it replaces.
pub(crate) struct Replacement<'host> {
    array: GpuArray<u8>,
    slice: &'host mut [u8],
}

impl<'host> Replacement<'host> {
    pub(crate) fn new<T: Element>(array: &GpuArray<T>, slice: &'host mut [T]) -> Self {
        let RawArray { buffer, offset, bytes } = array.raw().clone();
        let array = GpuArray::within(buffer, offset, bytes as usize);
        Self { array, slice: bytemuck::cast_slice_mut(slice) }
    }
}

/// A browser cannot wait in `drop`, so everything arrives before any slice changes.
#[cfg(target_family = "wasm")]
pub(crate) async fn overwrite<'host, const N: usize>(
    mut job: Job<'host>,
    replacements: [Replacement<'host>; N],
) -> Result<()> {
    let mut arrived = Vec::new();
    for Replacement { array, .. } in &replacements {
        arrived.push(job.read(array).await?);
    }
    for (Replacement { slice, .. }, bytes) in replacements.into_iter().zip(arrived) {
        slice.copy_from_slice(&bytes);
    }
    Ok(())
}

/// Once a slice has begun to change, dropping this future waits for the remaining copies.
#[cfg(not(target_family = "wasm"))]
pub(crate) async fn overwrite<'host, const N: usize>(
    mut job: Job<'host>,
    replacements: [Replacement<'host>; N],
) -> Result<()> {
    use std::pin::{Pin, pin};
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    struct Guard<'a, F: Future> {
        downloads: Pin<&'a mut F>,
        halfway: Arc<AtomicBool>,
    }

    impl<F: Future> Drop for Guard<'_, F> {
        fn drop(&mut self) {
            if self.halfway.load(Relaxed) && !std::thread::panicking() {
                pollster::block_on(self.downloads.as_mut());
            }
        }
    }

    let halfway = job.has_written.clone();
    let downloads = pin!(async move {
        for Replacement { array, slice } in replacements {
            job.download(&array, slice).await?;
        }
        job.finish().await
    });
    let mut guard = Guard { downloads, halfway };
    let outcome = guard.downloads.as_mut().await;
    guard.halfway.store(false, Relaxed);
    outcome
}
