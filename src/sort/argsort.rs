//! The positions that would sort an array.

use super::key::Key;
use super::options::Options;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray, Profile, Work};

/// The positions of the keys in stable sorted order, each within its own row or segment.
///
/// ```
/// use rankfold::{Argsort, Context};
///
/// let gpu = Context::new()?;
/// let depths = [0.5, f32::NAN, 2.0, 0.5];
/// assert_eq!(Argsort::<f32>::new(&gpu).descending().run(&depths)?, [2, 0, 3, 1]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Argsort<K> {
    pub(super) options: Options<K>,
}

impl<K: Key> Argsort<K> {
    /// Orders one whole array, smallest key first, counting positions from 0.
    pub fn new(gpu: &Context) -> Self {
        Self { options: Options::new(gpu) }
    }

    shared_methods!(descending, nan_first, from_one, rows, segments, count_from, key_bits, prepare);

    /// The positions that sort `keys`.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, keys: &[K]) -> Result<Vec<u32>> {
        pollster::block_on(self.run_async(keys))
    }

    /// [`run`](Self::run), without blocking.
    pub async fn run_async(&self, keys: &[K]) -> Result<Vec<u32>> {
        let mut positions = vec![0; keys.len()];
        self.run_into_async(keys, &mut positions).await?;
        Ok(positions)
    }

    /// [`run`](Self::run) into your slice, which is faster than filling new memory.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_into(&self, keys: &[K], positions: &mut [u32]) -> Result<()> {
        pollster::block_on(self.run_into_async(keys, positions))
    }

    /// [`run_into`](Self::run_into), without blocking.
    pub async fn run_into_async(&self, keys: &[K], positions: &mut [u32]) -> Result<()> {
        check_len("positions", positions.len(), keys.len())?;
        let work =
            self.options.plan_on_host(keys.len(), |profile| self.plan(profile, keys.len())).await?;
        self.options.run_to_words(&work, keys, positions).await
    }

    /// Records the work that fills `positions`, for you to submit.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        positions: &GpuArray<u32>,
    ) -> Result<()> {
        let work = self.plan(&self.options.gpu.profile(), keys.len())?;
        self.options.record(encoder, &work, &[keys.raw(), positions.raw()])
    }

    fn plan(&self, profile: &Profile, len: usize) -> Result<Work> {
        self.options.plan_argsort(profile, len)
    }
}
