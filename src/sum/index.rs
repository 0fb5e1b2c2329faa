//! Reductions by index.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::host::{self, Indices};
use super::reduction::{Number, Reduction, rule};
use super::rule::Rule;
use super::work::{self, Task, by_index};
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray, Profile, RawArray, Work};
use crate::passes::order::plan_checked;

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

    /// The task for `updates` indices and arrays of these lengths.
    pub(super) fn task(
        &self,
        rule: Rule,
        results: usize,
        updates: usize,
        values: Option<usize>,
    ) -> Result<Task> {
        let targets = work::rows("results", results, self.width)?;
        let task = Task { rule, updates, targets, width: self.width };
        values.map_or(Ok(()), |len| check_len("values", len, task.values()))?;
        Ok(task)
    }

    pub(super) fn host_indices<'a>(&self, indices: &'a [u32]) -> Indices<'a> {
        Indices { indices, skip_bad: self.skip_bad }
    }

    fn work(&self, profile: &Profile, rule: Rule, updates: usize, targets: usize) -> Result<Work> {
        let task = Task { rule, updates, targets, width: self.width };
        by_index::plan(profile, task, self.report.is_some())
    }

    pub(super) async fn prepare_rule(
        &self,
        rule: Rule,
        updates: usize,
        targets: usize,
    ) -> Result<()> {
        let plan = |profile: &Profile| self.work(profile, rule, updates, targets);
        self.gpu.prepare(&plan_checked(&self.gpu, plan).await?)
    }

    pub(super) fn scratch_for(&self, rule: Rule, updates: usize, targets: usize) -> Result<u64> {
        Ok(self.work(&self.gpu.profile(), rule, updates, targets)?.scratch_bytes())
    }

    pub(super) fn record_task(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        task: Task,
        arrays: &[&RawArray],
    ) -> Result<()> {
        let work = self.work(&self.gpu.profile(), task.rule, task.updates, task.targets)?;
        let arguments: Vec<_> =
            arrays.iter().copied().chain(self.report.iter().map(GpuArray::raw)).collect();
        self.gpu.record(encoder, &work, &arguments)
    }
}

impl<T: Number, R: Reduction<T>> IndexReduce<T, R> {
    /// Values and results are rows of `width`, and an index names a row. Columns are independent.
    #[must_use]
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// Joins `values` to `results`, which are unchanged if the input is refused.
    ///
    /// Slices too large for a binding or for the memory budget are streamed.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, results: &mut [R::Output], indices: &[u32], values: &[T]) -> Result<Skipped> {
        pollster::block_on(self.run_async(results, indices, values))
    }

    /// [`run`](Self::run), without blocking.
    pub async fn run_async(
        &self,
        results: &mut [R::Output],
        indices: &[u32],
        values: &[T],
    ) -> Result<Skipped> {
        let task = self.task(rule::<T, R>(), results.len(), indices.len(), Some(values.len()))?;
        let indices = self.host_indices(indices);
        host::by_index::reduce(
            &self.gpu,
            task,
            cast_slice_mut(results),
            indices,
            cast_slice(values),
        )
        .await
    }

    /// Records the reduction into `encoder`. Bad indices are skipped; see [`report_into`](Self::report_into).
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        results: &GpuArray<R::Output>,
        indices: &GpuArray<u32>,
        values: &GpuArray<T>,
    ) -> Result<()> {
        let task = self.task(rule::<T, R>(), results.len(), indices.len(), Some(values.len()))?;
        self.record_task(encoder, task, &[results.raw(), indices.raw(), values.raw()])
    }

    /// Compiles and allocates what [`record`](Self::record) needs for these numbers of rows.
    #[cfg(not(target_family = "wasm"))]
    pub fn prepare(&self, updates: usize, targets: usize) -> Result<()> {
        pollster::block_on(self.prepare_async(updates, targets))
    }

    /// [`prepare`](Self::prepare), without blocking.
    pub async fn prepare_async(&self, updates: usize, targets: usize) -> Result<()> {
        self.prepare_rule(rule::<T, R>(), updates, targets).await
    }

    /// The scratch memory that [`record`](Self::record) needs for these numbers of rows.
    pub fn scratch_bytes(&self, updates: usize, targets: usize) -> Result<u64> {
        self.scratch_for(rule::<T, R>(), updates, targets)
    }
}
