//! The k largest or smallest keys.

use super::key::Key;
use super::options::Options;
use super::plan::as_rows;
use crate::error::{Result, check_at_most, check_len};
use crate::gpu::{Context, GpuArray, Job, Profile, Work};
use crate::passes::order::{Selection, select, transpose};
use crate::shape::Shape;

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
        options.order.descending = true;
        Self { options, k }
    }

    /// Takes the smallest keys, in rising order.
    #[must_use]
    pub fn smallest(mut self) -> Self {
        self.options.order.descending = false;
        self
    }

    shared_methods!(nan_first, rows, prepare);

    /// The values and the positions taken from `keys`.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, keys: &[K]) -> Result<(Vec<K>, Vec<u32>)> {
        pollster::block_on(self.run_async(keys))
    }

    /// [`run`](Self::run), without blocking.
    pub async fn run_async(&self, keys: &[K]) -> Result<(Vec<K>, Vec<u32>)> {
        let (_, taken) = self.sizes(keys.len())?;
        let (mut values, mut positions) = (bytemuck::zeroed_vec(taken), vec![0; taken]);
        self.run_into_async(keys, &mut values, &mut positions).await?;
        Ok((values, positions))
    }

    /// [`run`](Self::run) into your slices.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_into(&self, keys: &[K], values: &mut [K], positions: &mut [u32]) -> Result<()> {
        pollster::block_on(self.run_into_async(keys, values, positions))
    }

    /// [`run_into`](Self::run_into), without blocking.
    pub async fn run_into_async(
        &self,
        keys: &[K],
        values: &mut [K],
        positions: &mut [u32],
    ) -> Result<()> {
        let (_, taken) = self.sizes(keys.len())?;
        check_len("values", values.len(), taken)?;
        check_len("positions", positions.len(), taken)?;
        let work =
            self.options.plan_on_host(keys.len(), |profile| self.plan(profile, keys.len())).await?;
        let mut job = Job::new(&self.options.gpu);
        let (input, outputs) = (job.uploaded(keys).await?, (job.array(taken)?, job.array(taken)?));
        job.submit(&work, &[input.raw(), outputs.0.raw(), outputs.1.raw()])?;
        job.download(&outputs.0, values).await?;
        job.download(&outputs.1, positions).await?;
        job.finish().await
    }

    /// Records the work that fills `values` and `positions`, for you to submit.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        keys: &GpuArray<K>,
        values: &GpuArray<K>,
        positions: &GpuArray<u32>,
    ) -> Result<()> {
        let work = self.plan(&self.options.gpu.profile(), keys.len())?;
        self.options.record(encoder, &work, &[keys.raw(), values.raw(), positions.raw()])
    }

    /// The shape of `len` keys, and how many are taken in all.
    fn sizes(&self, len: usize) -> Result<(Shape, usize)> {
        let shape = self.options.layout.shape(len)?;
        check_at_most("k", self.k, shape.axis_len())?;
        Ok((shape, shape.lines() * self.k))
    }

    fn plan(&self, profile: &Profile, len: usize) -> Result<Work> {
        profile.check_fits::<K>("keys", len)?;
        let (shape, taken) = self.sizes(len)?;
        let mut work = Work::new();
        let keys = work.input::<K>("keys", len);
        let outputs = [work.output::<K>("values", taken), work.output::<u32>("positions", taken)];
        if taken == 0 {
            return Ok(work);
        }
        let selection =
            Selection { order: self.options.order, keys, len: shape.axis_len(), k: self.k };
        if shape.inner() == 1 {
            select(&mut work, profile, selection, outputs[0], outputs[1]);
        } else {
            let keys = as_rows(&mut work, keys, shape.axis_len(), shape.inner());
            let rows = outputs.map(|output| work.scratch_like(output));
            select(&mut work, profile, Selection { keys, ..selection }, rows[0], rows[1]);
            for (rows, output) in rows.into_iter().zip(outputs) {
                transpose(&mut work, rows, output, shape.inner(), self.k);
            }
        }
        Ok(work)
    }
}
