//! Sorts that rearrange the caller's arrays.

use bytemuck::cast_slice_mut;

use super::key::{Key, Payload};
use super::options::Options;
use crate::call::Call;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray};
use crate::host::{Job, Part, overwrite};
use crate::plan::Plan;

/// A stable sort of keys, in place.
///
/// `-0` ties with `+0`, and all NaNs tie and go last. Keys keep their bits.
///
/// ```
/// use rankfold::{Context, Sort};
///
/// let gpu = Context::new()?;
/// let mut keys = [2.5, -1.0, 7.0, 0.0, 9.0, 4.0];
/// Sort::<f32>::new(&gpu).descending().rows(3).run(&mut keys)?;
/// assert_eq!(keys, [7.0, 2.5, -1.0, 9.0, 4.0, 0.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sort<K> {
    pub(super) options: Options<K>,
}

impl<K: Key> Sort<K> {
    /// Sorts one whole array, smallest key first.
    pub fn new(gpu: &Context) -> Self {
        Self { options: Options::new(gpu) }
    }

    builders!(descending, nan_first, rows, segments, count_from, key_bits);
    watching!("keys", options.gpu);
    preparation!("`len` keys", len: usize);

    with_blocking!(
        /// Sorts `keys`. Dropping the future of the async form leaves them sorted or as they were.
        #[blocking(run)]
        pub async fn run_async(&self, keys: &mut [K]) -> Result<()> {
            let mut job = self.options.start(self.call(keys.len()), keys).await?;
            job.submit(Part::whole(keys.len())).await?;
            let keys = (job.array("keys")?, cast_slice_mut(keys));
            overwrite(job, vec![keys]).await
        }

        /// Fills `sorted` with `keys` in order, and leaves those as they are.
        #[blocking(run_into)]
        pub async fn run_into_async(&self, keys: &[K], sorted: &mut [K]) -> Result<()> {
            check_len("sorted", sorted.len(), keys.len())?;
            let mut job = self.options.start(self.call(keys.len()), keys).await?;
            job.submit(Part::whole(keys.len())).await?;
            job.download("keys", sorted).await?;
            job.finish().await
        }
    );

    /// Records the sort of `keys`, for you to submit.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, keys: &GpuArray<K>) -> Result<()> {
        self.call(keys.len()).with("keys", keys).record(encoder)
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.options.call(move |task, work| task.sort(work, len, false))
    }
}

/// A stable sort of keys, in place, in which a 32-bit payload moves with each key.
///
/// ```
/// use rankfold::{Context, SortPairs};
///
/// let gpu = Context::new()?;
/// let (mut cells, mut particles) = ([7, 2, 7, 0], [10u32, 11, 12, 13]);
/// SortPairs::<u32>::new(&gpu).key_bits(3).run(&mut cells, &mut particles)?;
/// assert_eq!((cells, particles), ([0, 2, 7, 7], [13, 11, 10, 12]));
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SortPairs<K> {
    options: Options<K>,
}

impl<K: Key> SortPairs<K> {
    /// Sorts one whole array, smallest key first.
    pub fn new(gpu: &Context) -> Self {
        Self { options: Options::new(gpu) }
    }

    builders!(descending, nan_first, rows, segments, count_from, key_bits);
    watching!("keys", options.gpu);
    preparation!("`len` keys", len: usize);

    with_blocking!(
        /// Sorts `keys`, and moves `payloads` with them. Dropping the future of the async form leaves
        /// both sorted or both as they were.
        #[blocking(run)]
        pub async fn run_async<P: Payload>(
            &self,
            keys: &mut [K],
            payloads: &mut [P],
        ) -> Result<()> {
            check_len("payloads", payloads.len(), keys.len())?;
            let job = loop {
                match self.sort_on_gpu(keys, payloads).await {
                    Ok(job) => break job,
                    Err(error) => self.call(keys.len()).retreat_from(error)?,
                }
            };
            let keys = (job.array("keys")?, cast_slice_mut(keys));
            let payloads = (job.array("payloads")?, cast_slice_mut(payloads));
            overwrite(job, vec![keys, payloads]).await
        }
    );

    async fn sort_on_gpu<P: Payload>(&self, keys: &[K], payloads: &[P]) -> Result<Job<'static>> {
        let mut job = self.options.start(self.call(keys.len()), keys).await?;
        job.upload("payloads", payloads).await?;
        job.submit(Part::whole(keys.len())).await?;
        // A browser says only later that memory ran out.
        if cfg!(target_family = "wasm") {
            job.settle().await?;
        }
        Ok(job)
    }

    /// Records the sort of `keys` and `payloads`, for you to submit.
    pub fn record<P: Payload>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        payloads: &GpuArray<P>,
    ) -> Result<()> {
        self.call(keys.len()).with("keys", keys).with("payloads", payloads).record(encoder)
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.options.call(move |task, work| task.sort(work, len, true))
    }
}
