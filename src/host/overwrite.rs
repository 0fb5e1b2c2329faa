//! Downloads over a caller's only copy of its data. Half of one would lose some of that data, so a
//! future that is dropped leaves all of it done or none.

use super::job::Job;
use crate::error::Result;
use crate::gpu::RawArray;

/// One of a job's arrays, and the slice that it replaces.
type Replacement<'host> = (RawArray, &'host mut [u8]);

/// A browser cannot wait in `drop`, so everything arrives before any slice changes.
#[cfg(target_family = "wasm")]
pub(crate) async fn overwrite(
    mut job: Job<'static>,
    replacements: Vec<Replacement<'_>>,
) -> Result<()> {
    let mut arrived = Vec::new();
    for (array, _) in &replacements {
        arrived.push(job.transfers.read(array).await?);
    }
    for ((_, slice), bytes) in replacements.into_iter().zip(arrived) {
        slice.copy_from_slice(&bytes);
    }
    job.finish().await
}

/// Once a slice has begun to change, dropping this future waits for the remaining copies.
#[cfg(not(target_family = "wasm"))]
pub(crate) async fn overwrite(
    mut job: Job<'static>,
    replacements: Vec<Replacement<'_>>,
) -> Result<()> {
    use std::pin::{Pin, pin};
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use super::transfers::Transfers;
    use crate::error::Error;
    use crate::gpu::Recoding;

    const MOST_ATTEMPTS: usize = 4;

    async fn download<'a>(
        mut transfers: Transfers<'a>,
        replacements: &'a mut [Replacement<'_>],
    ) -> Result<()> {
        for (array, slice) in replacements {
            transfers.download(array, [&mut **slice].into_iter(), Recoding::NONE).await?;
        }
        transfers.finish().await
    }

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

    let halfway = job.transfers.has_written.clone();
    let downloads = pin!(async move {
        let (gpu, mut replacements) = (job.transfers.gpu.clone(), replacements);
        let has_written = job.transfers.has_written.clone();
        let mut attempts = 0;
        loop {
            let mut transfers = std::mem::replace(&mut job.transfers, Transfers::new(&gpu));
            transfers.has_written = has_written.clone();
            attempts += 1;
            match download(transfers, &mut replacements).await {
                // All that came before the first copy is proved, so the GPU still has the whole result.
                Err(Error::Interrupted)
                    if has_written.load(Relaxed) && attempts < MOST_ATTEMPTS => {}
                Err(error) => return Err(error),
                Ok(()) => return job.finish().await,
            }
        }
    });
    let mut guard = Guard { downloads, halfway };
    let outcome = guard.downloads.as_mut().await;
    guard.halfway.store(false, Relaxed);
    outcome
}
