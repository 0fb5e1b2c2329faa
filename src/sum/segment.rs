//! Reductions by segment.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::host;
use super::plan::{self, Reducer, Task, by_segment};
use super::reduction::sealed::Operator;
use super::reduction::{Number, Reduction};
use crate::call::Call;
use crate::element::Format;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray};
use crate::host::zeroed;
use crate::plan::{Plan, Work};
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

    watching!("rows of values", gpu);
}

impl<T: Number, R: Operator> SegmentReduce<T, R> {
    pub(super) fn task(&self, updates: usize, targets: usize) -> Task {
        let reducer = Reducer { op: R::REDUCTION_OP, format: Format::of::<T>(), fresh: true };
        Task { reducer, updates, targets, width: self.width }
    }

    pub(super) fn call_for(&self, task: Task) -> Call<'_, impl Plan + use<T, R>> {
        Call::new(&self.gpu, move |work: &mut Work| by_segment::plan(work, task))
    }
}

impl<T: Number, R: Reduction<T>> SegmentReduce<T, R> {
    /// Values and results are rows of `width`, and offsets count rows. Columns are independent.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    preparation!("`rows` rows of values", rows: usize, segments: usize);

    with_blocking!(
        /// One row for each segment. Offsets must not fall or pass the end of the values.
        ///
        /// Slices too large for a binding or for the memory budget are streamed.
        #[blocking(run)]
        pub async fn run_async(&self, offsets: &[u32], values: &[T]) -> Result<Vec<R::Output>> {
            let mut results = zeroed(self.task_for(offsets.len(), values.len())?.results())?;
            self.run_into_async(offsets, values, &mut results).await.map(|()| results)
        }

        /// [`run`](Self::run), into your slice.
        #[blocking(run_into)]
        pub async fn run_into_async(
            &self,
            offsets: &[u32],
            values: &[T],
            results: &mut [R::Output],
        ) -> Result<()> {
            let task = self.task_for(offsets.len(), values.len())?;
            check_offsets(offsets, task.updates)?;
            check_len("results", results.len(), task.results())?;
            let (values, results) = (cast_slice(values), cast_slice_mut(results));
            host::by_segment::reduce(&self.gpu, task, offsets, values, results).await
        }
    );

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
        let call = self.call_for(self.task_for(offsets.len(), values.len())?);
        call.with("offsets", offsets)
            .with("values", values)
            .with("results", results)
            .record(encoder)
    }

    fn task_for(&self, offsets: usize, values: usize) -> Result<Task> {
        let task = self.task(plan::rows("values", values, self.width)?, segment_count(offsets)?);
        task.check_countable().map(|()| task)
    }

    fn call(&self, rows: usize, segments: usize) -> Call<'_, impl Plan + use<T, R>> {
        self.call_for(self.task(rows, segments))
    }
}
