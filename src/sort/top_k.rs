//! The k largest or smallest keys.

use super::key::Key;
use super::options::Options;
use crate::call::Call;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray};
use crate::host::{Part, zeroed};
use crate::plan::Plan;

/// The first k keys of each row in stable descending order, with their positions in the row.
///
/// Among equal keys the earlier ones win, and NaN is taken only when numbers run out. The outputs
/// have the input's shape, with k along the axis.
///
/// ```
/// use rankfold::{Context, TopK};
///
/// let gpu = Context::new()?;
/// let (values, positions) = TopK::<f32>::new(&gpu, 2).run(&[0.1, 0.7, 0.2, 0.7])?;
/// assert_eq!((values, positions), (vec![0.7, 0.7], vec![1, 3]));
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TopK<K> {
    options: Options<K>,
    k: usize,
}

impl<K: Key> TopK<K> {
    /// Takes the `k` largest keys of one whole array. A `k` past a row's length is an error.
    pub fn new(gpu: &Context, k: usize) -> Self {
        let mut options = Options::new(gpu);
        options.task.order.descending = true;
        Self { options, k }
    }

    /// Takes the smallest keys, in rising order.
    #[must_use]
    pub fn smallest(mut self) -> Self {
        self.options.task.order.descending = false;
        self
    }

    builders!(nan_first, rows);
    watching!("keys", options.gpu);
    preparation!("`len` keys", len: usize);

    with_blocking!(
        /// The values and the positions taken from `keys`.
        #[blocking(run)]
        pub async fn run_async(&self, keys: &[K]) -> Result<(Vec<K>, Vec<u32>)> {
            let taken = self.options.task.taken(keys.len(), self.k)?.elements();
            let (mut values, mut positions) = (zeroed(taken)?, zeroed(taken)?);
            self.run_into_async(keys, &mut values, &mut positions).await?;
            Ok((values, positions))
        }

        /// [`run`](Self::run) into your slices.
        #[blocking(run_into)]
        pub async fn run_into_async(
            &self,
            keys: &[K],
            values: &mut [K],
            positions: &mut [u32],
        ) -> Result<()> {
            let taken = self.options.task.taken(keys.len(), self.k)?.elements();
            check_len("values", values.len(), taken)?;
            check_len("positions", positions.len(), taken)?;
            let mut job = self.options.start(self.call(keys.len()), keys).await?;
            job.submit(Part::whole(keys.len())).await?;
            job.download("values", values).await?;
            job.download("positions", positions).await?;
            job.finish().await
        }
    );

    /// Records the work that fills `values` and `positions`, for you to submit.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        values: &GpuArray<K>,
        positions: &GpuArray<u32>,
    ) -> Result<()> {
        let call = self.call(keys.len()).with("keys", keys);
        call.with("values", values).with("positions", positions).record(encoder)
    }

    fn call(&self, len: usize) -> Call<'_, impl Plan> {
        self.options.call(move |task, work| task.top_k(work, len, self.k))
    }
}
