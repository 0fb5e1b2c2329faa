//! The positions that would sort an array.

use super::key::Key;
use super::options::Options;
use crate::call::Call;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray};
use crate::host::{IndexType, Part, widening, zeroed};
use crate::plan::Plan;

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

    builders!(descending, nan_first, from_one, rows, segments, count_from, key_bits);
    watching!("keys", options.gpu);
    preparation!("`len` keys", len: usize);

    with_blocking!(
        /// The positions that sort `keys`.
        #[blocking(run)]
        pub async fn run_async(&self, keys: &[K]) -> Result<Vec<u32>> {
            let mut positions = zeroed(keys.len())?;
            self.run_into_async(keys, &mut positions).await.map(|()| positions)
        }

        /// [`run`](Self::run) into your slice, which is faster than filling new memory.
        #[blocking(run_into)]
        pub async fn run_into_async(&self, keys: &[K], positions: &mut [u32]) -> Result<()> {
            self.run_into_as_async(keys, positions).await
        }

        /// [`run_into`](Self::run_into), for positions of another type, such as `usize`. It must be able
        /// to hold the number of keys.
        #[blocking(run_into_as)]
        pub async fn run_into_as_async<I: IndexType>(
            &self,
            keys: &[K],
            positions: &mut [I],
        ) -> Result<()> {
            check_len("positions", positions.len(), keys.len())?;
            let widening = widening::<I>(keys.len())?;
            let mut job = self.options.start(self.call(keys.len()), keys).await?;
            job.submit(Part::whole(keys.len())).await?;
            job.download_recoded("positions", vec![positions], widening).await?;
            job.finish().await
        }
    );

    /// Records the work that fills `positions`, for you to submit.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        positions: &GpuArray<u32>,
    ) -> Result<()> {
        self.call(keys.len()).with("keys", keys).with("positions", positions).record(encoder)
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.options.call(move |task, work| task.argsort(work, len))
    }
}
