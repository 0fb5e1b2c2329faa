//! The work of a reduction by index, whatever its types.

use super::host::{self, Indices};
use super::options::Options;
use super::partial::planes::Planes;
use super::plan::{self, Reducer, Task, by_index, grouping};
use super::{IndexPlan, Skipped};
use crate::call::Call;
use crate::error::{Result, check_len};
use crate::gpu::GpuArray;
use crate::host::{IndexSlice, IndexType};
use crate::plan::{Plan, Work};

/// What is done about indices past the end.
#[derive(Clone, Debug, Default)]
pub(super) struct BadIndices {
    pub are_skipped: bool,
    pub report: Option<GpuArray<u32>>,
}

impl BadIndices {
    pub(super) fn among<'a>(&self, indices: &'a [impl IndexType]) -> Indices<'a> {
        Indices { indices: IndexSlice::new(indices), skip_bad: self.are_skipped }
    }
}

#[derive(Clone, Copy)]
pub(super) struct ByIndex<'a> {
    pub options: &'a Options,
    pub bad: &'a BadIndices,
    pub reducer: Reducer,
}

impl<'a> ByIndex<'a> {
    /// The task for arrays of these lengths. A count may have no values.
    pub(super) fn task_for(self, results: usize, indices: usize, values: usize) -> Result<Task> {
        let targets = plan::rows("results", results, self.options.width)?;
        let task = self.options.task(self.reducer, indices, targets);
        if self.reducer.takes_values() {
            check_len("values", values, task.values())?;
        }
        Ok(task)
    }

    pub(super) fn planned_task(
        self,
        results: usize,
        plan: &IndexPlan,
        values: usize,
    ) -> Result<Task> {
        let task = self.task_for(results, plan.updates(), values)?;
        check_len("results", results, plan.targets().saturating_mul(task.width)).map(|()| task)
    }

    pub(super) fn call(self, updates: usize, targets: usize) -> Call<'a, impl Plan + use<>> {
        let (task, report) =
            (self.options.task(self.reducer, updates, targets), self.bad.report.as_ref());
        let reporting = report.is_some();
        let plan = move |work: &mut Work| by_index::plan(work, task, reporting);
        Call::new(&self.options.gpu, plan).with("report", report)
    }

    pub(super) fn planned_call(self, plan: &IndexPlan) -> Call<'a, impl Plan + use<>> {
        let task = self.options.task(self.reducer, plan.updates(), plan.targets());
        let reducing = move |work: &mut Work| grouping::plan_reducing(work, task);
        Call::holding(&self.options.gpu, plan.arrays.clone(), reducing)
    }

    /// The elements in so many bytes of results and of values.
    fn lens(self, results: &[u8], values: &[u8]) -> [usize; 2] {
        [
            results.len() / self.reducer.result.bytes,
            values.len() / self.reducer.value_bytes().max(1),
        ]
    }

    pub(super) async fn run(
        self,
        results: &mut [u8],
        indices: &[impl IndexType],
        values: &[u8],
    ) -> Result<Skipped> {
        let [result_count, value_count] = self.lens(results, values);
        let task = self.task_for(result_count, indices.len(), value_count)?;
        host::by_index::reduce(&self.options.gpu, task, results, self.bad.among(indices), values)
            .await
    }

    pub(super) async fn run_planned(
        self,
        results: &mut [u8],
        plan: &IndexPlan,
        values: &[u8],
    ) -> Result<()> {
        let [result_count, value_count] = self.lens(results, values);
        let task = self.planned_task(result_count, plan, value_count)?;
        host::planned::reduce(&self.options.gpu, task, results, plan, values).await
    }

    pub(super) async fn accumulate(
        self,
        planes: &mut Planes,
        indices: &[impl IndexType],
        values: &[u8],
    ) -> Result<Skipped> {
        let task = self.task_for(planes.counts.len(), indices.len(), self.lens(&[], values)[1])?;
        let task = Task { reducer: task.reducer.unrounded(), ..task };
        let (batch, skipped) =
            host::partial::totals(&self.options.gpu, task, self.bad.among(indices), values).await?;
        planes.merge(&batch).map(|()| skipped)
    }
}
