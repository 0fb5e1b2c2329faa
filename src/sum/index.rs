//! Reductions by index.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::host::{self, Indices};
use super::plan::{self, Reducer, Task, by_index};
use super::reduction::sealed::Operator;
use super::reduction::{Number, Reduction};
use crate::call::Call;
use crate::element::Format;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray};
use crate::plan::{Plan, Work};

/// Joins each value to the result that its index names: `results[indices[k]] += values[k]` for a sum.
///
/// The bits of a result depend on no device, run or order of the updates. Any skew is as fast as none,
/// and a few updates cost little however many results there are, except that a mean writes them all.
///
/// ```
/// use rankfold::{Context, IndexSum};
///
/// let gpu = Context::new()?;
/// let mut sums = [0.5, 0.0];
/// IndexSum::<f32>::new(&gpu).run(&mut sums, &[0, 1, 0, 0], &[1e30, 7.0, 2.0, -1e30])?;
/// assert_eq!(sums, [2.5, 7.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct IndexReduce<T, R> {
    pub(super) gpu: Context,
    pub(super) width: usize,
    pub(super) skip_bad: bool,
    pub(super) report: Option<GpuArray<u32>>,
    types: PhantomData<fn(T, R)>,
}

/// The updates that were left out because their indices are past the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there were.
    pub count: usize,
    /// The lowest position of one.
    pub first: Option<usize>,
}

/// From the two words of [`IndexReduce::report_into`].
impl From<[u32; 2]> for Skipped {
    fn from([count, first]: [u32; 2]) -> Self {
        Self { count: count as usize, first: (count > 0).then_some(first as usize) }
    }
}

impl<T: Number, R> IndexReduce<T, R> {
    /// A reduction of single values that, on slices, fails at a bad index.
    pub fn new(gpu: &Context) -> Self {
        Self { gpu: gpu.clone(), width: 1, skip_bad: false, report: None, types: PhantomData }
    }

    /// On slices, leaves out updates whose indices are past the end. Recorded work always does.
    #[must_use]
    pub fn skip_bad(self) -> Self {
        Self { skip_bad: true, ..self }
    }

    /// Recorded work overwrites the two words of `report` with the number of bad indices and the
    /// lowest position of one, or `u32::MAX` if there is none.
    #[must_use]
    pub fn report_into(self, report: &GpuArray<u32>) -> Self {
        Self { report: Some(report.clone()), ..self }
    }

    watching!("updates", gpu);

    pub(super) fn host_indices<'a>(&self, indices: &'a [u32]) -> Indices<'a> {
        Indices { indices, skip_bad: self.skip_bad }
    }
}

impl<T: Number, R: Operator> IndexReduce<T, R> {
    pub(super) fn task(&self, updates: usize, targets: usize) -> Task {
        let reducer = Reducer::new(R::REDUCTION_OP, Format::of::<T>());
        Task { reducer, updates, targets, width: self.width }
    }

    /// The task for arrays of these lengths. A count has no values.
    pub(super) fn task_for(&self, results: usize, indices: usize, values: usize) -> Result<Task> {
        let task = self.task(indices, plan::rows("results", results, self.width)?);
        if task.reducer.takes_values() {
            check_len("values", values, task.values())?;
        }
        Ok(task)
    }

    pub(super) fn call(&self, updates: usize, targets: usize) -> Call<'_, impl Plan + use<T, R>> {
        let (task, reporting) = (self.task(updates, targets), self.report.is_some());
        let call =
            Call::new(&self.gpu, move |work: &mut Work| by_index::plan(work, task, reporting));
        call.with("report", self.report.as_ref())
    }

    pub(super) async fn run_on_words(
        &self,
        results: &mut [u32],
        indices: &[u32],
        values: &[u32],
    ) -> Result<Skipped> {
        let task = self.task_for(results.len(), indices.len(), values.len())?;
        host::by_index::reduce(&self.gpu, task, results, self.host_indices(indices), values).await
    }
}

impl<T: Number, R: Reduction<T>> IndexReduce<T, R> {
    /// Values and results are rows of `width`, and an index names a row. Columns are independent.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    preparation!("these numbers of rows", updates: usize, targets: usize);

    with_blocking!(
        /// Joins `values` to `results`, which are unchanged if the input is refused.
        ///
        /// Slices too large for a binding or for the memory budget are streamed.
        #[blocking(run)]
        pub async fn run_async(
            &self,
            results: &mut [R::Output],
            indices: &[u32],
            values: &[T],
        ) -> Result<Skipped> {
            self.run_on_words(cast_slice_mut(results), indices, cast_slice(values)).await
        }
    );

    /// Records the reduction into `encoder`. Bad indices are skipped; see [`report_into`](Self::report_into).
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        results: &GpuArray<R::Output>,
        indices: &GpuArray<u32>,
        values: &GpuArray<T>,
    ) -> Result<()> {
        let task = self.task_for(results.len(), indices.len(), values.len())?;
        let call = self.call(task.updates, task.targets).with("results", results);
        call.with("indices", indices).with("values", values).record(encoder)
    }
}
