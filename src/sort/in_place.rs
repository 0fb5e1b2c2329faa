//! Sorts that rearrange the caller's arrays.

use super::key::{Key, Payload};
use super::options::Options;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray, Job, Profile, Replacement, Work, overwrite};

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

    shared_methods!(descending, nan_first, rows, segments, count_from, key_bits, prepare);

    /// Sorts `keys`.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, keys: &mut [K]) -> Result<()> {
        pollster::block_on(self.run_async(keys))
    }

    /// [`run`](Self::run), without blocking. A dropped future leaves the data sorted or as it was.
    pub async fn run_async(&self, keys: &mut [K]) -> Result<()> {
        let len = keys.len();
        let work = self.options.plan_on_host(len, |profile| self.plan(profile, len)).await?;
        let mut job = Job::new(&self.options.gpu);
        let array = job.uploaded(keys).await?;
        self.options.submit(&mut job, &work, &[array.raw()])?;
        overwrite(job, [Replacement::new(&array, keys)]).await
    }

    /// Records the sort of `keys`, for you to submit.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, keys: &GpuArray<K>) -> Result<()> {
        self.options.record(
            encoder,
            &self.plan(&self.options.gpu.profile(), keys.len())?,
            &[keys.raw()],
        )
    }

    fn plan(&self, profile: &Profile, len: usize) -> Result<Work> {
        self.options.plan_sort(profile, len, false)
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

    shared_methods!(descending, nan_first, rows, segments, count_from, key_bits, prepare);

    /// Sorts `keys`, and moves `payloads` with them.
    #[cfg(not(target_family = "wasm"))]
    pub fn run<P: Payload>(&self, keys: &mut [K], payloads: &mut [P]) -> Result<()> {
        pollster::block_on(self.run_async(keys, payloads))
    }

    /// [`run`](Self::run), without blocking. A dropped future leaves the data sorted or as it was.
    pub async fn run_async<P: Payload>(&self, keys: &mut [K], payloads: &mut [P]) -> Result<()> {
        let len = keys.len();
        check_len("payloads", payloads.len(), len)?;
        let work = self.options.plan_on_host(len, |profile| self.plan(profile, len)).await?;
        let mut job = Job::new(&self.options.gpu);
        let arrays = (job.uploaded(keys).await?, job.uploaded(payloads).await?);
        self.options.submit(&mut job, &work, &[arrays.0.raw(), arrays.1.raw()])?;
        overwrite(job, [Replacement::new(&arrays.0, keys), Replacement::new(&arrays.1, payloads)])
            .await
    }

    /// Records the sort of `keys` and `payloads`, for you to submit.
    pub fn record<P: Payload>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        payloads: &GpuArray<P>,
    ) -> Result<()> {
        let work = self.plan(&self.options.gpu.profile(), keys.len())?;
        self.options.record(encoder, &work, &[keys.raw(), payloads.raw()])
    }

    fn plan(&self, profile: &Profile, len: usize) -> Result<Work> {
        self.options.plan_sort(profile, len, true)
    }
}
