//! Reductions by segment.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::host;
use super::reduction::{Number, Reduction, rule};
use super::rule::Rule;
use super::work::{self, Task, by_segment};
use crate::error::{Error, Result, check_len};
use crate::gpu::{Context, GpuArray, Work};
use crate::shape::{check_offsets, segment_count};

/// Reduces each segment `values[offsets[s]..offsets[s + 1]]` to one result.
///
/// The bits of a result depend on no device or run, and any mix of lengths is fast.
///
/// ```
/// use rankfold::{Context, SegmentSum};
///
/// let sum = SegmentSum::<f32>::new(&Context::new()?);
/// assert_eq!(sum.run(&[0, 2, 2, 4], &[1.0, 2.0, 3.0, 4.0])?, [3.0, 0.0, 7.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SegmentReduce<T, R> {
    pub(super) gpu: Context,
    width: usize,
    types: PhantomData<fn(T, R)>,
}

impl<T: Number, R> SegmentReduce<T, R> {
    /// A reduction of single values.
    pub fn new(gpu: &Context) -> Self {
        Self { gpu: gpu.clone(), width: 1, types: PhantomData }
    }
}

impl<T: Number, R: Reduction<T>> SegmentReduce<T, R> {
    /// Values and results are rows of `width`, and offsets count rows. Columns are independent.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// One row for each segment. Offsets must not fall or pass the end of the values.
    ///
    /// Slices too large for a binding or for the memory budget are streamed.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, offsets: &[u32], values: &[T]) -> Result<Vec<R::Output>> {
        pollster::block_on(self.run_async(offsets, values))
    }

    /// [`run`](Self::run), without blocking.
    pub async fn run_async(&self, offsets: &[u32], values: &[T]) -> Result<Vec<R::Output>> {
        // Empty segments take no values, however many and wide their results are.
        let len = self.task_for(offsets.len(), values.len())?.results();
        let mut results = bytemuck::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory)?;
        self.run_into_async(offsets, values, &mut results).await?;
        Ok(results)
    }

    /// [`run`](Self::run), into your slice.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_into(&self, offsets: &[u32], values: &[T], results: &mut [R::Output]) -> Result<()> {
        pollster::block_on(self.run_into_async(offsets, values, results))
    }

    /// [`run_into`](Self::run_into), without blocking.
    pub async fn run_into_async(
        &self,
        offsets: &[u32],
        values: &[T],
        results: &mut [R::Output],
    ) -> Result<()> {
        let task = self.task_for(offsets.len(), values.len())?;
        check_offsets(offsets, task.updates)?;
        check_len("results", results.len(), task.results())?;
        host::by_segment::reduce(
            &self.gpu,
            task,
            offsets,
            cast_slice(values),
            cast_slice_mut(results),
        )
        .await
    }

    /// Records the reduction into `encoder`.
    ///
    /// The offsets are not checked. Bad ones give unspecified results, but do no other harm.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        offsets: &GpuArray<u32>,
        values: &GpuArray<T>,
        results: &GpuArray<R::Output>,
    ) -> Result<()> {
        let task = self.task_for(offsets.len(), values.len())?;
        let work = self.work(task.updates, task.targets)?;
        self.gpu.record(encoder, &work, &[offsets.raw(), values.raw(), results.raw()])
    }

    /// Compiles and allocates what [`record`](Self::record) needs for `rows` rows of values.
    #[cfg(not(target_family = "wasm"))]
    pub fn prepare(&self, rows: usize, segments: usize) -> Result<()> {
        pollster::block_on(self.prepare_async(rows, segments))
    }

    /// [`prepare`](Self::prepare), without blocking.
    pub async fn prepare_async(&self, rows: usize, segments: usize) -> Result<()> {
        self.gpu.prepare(&self.work(rows, segments)?)
    }

    /// The scratch memory that [`record`](Self::record) needs for `rows` rows of values.
    pub fn scratch_bytes(&self, rows: usize, segments: usize) -> Result<u64> {
        Ok(self.work(rows, segments)?.scratch_bytes())
    }

    fn task(&self, updates: usize, targets: usize) -> Task {
        Task { rule: rule::<T, R>().with(Rule::FRESH), updates, targets, width: self.width }
    }

    fn task_for(&self, offsets: usize, values: usize) -> Result<Task> {
        let task = self.task(work::rows("values", values, self.width)?, segment_count(offsets)?);
        task.check_countable()?;
        Ok(task)
    }

    fn work(&self, rows: usize, segments: usize) -> Result<Work> {
        by_segment::plan(&self.gpu.profile(), self.task(rows, segments), 0)
    }
}
