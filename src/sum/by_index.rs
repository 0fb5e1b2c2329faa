//! The work of a reduction by index, whatever its types.

use super::host::{self, Indices};
use super::options::Options;
use super::partial::planes::Planes;
use super::plan::{Given, Reducer, Task, by_index, grouping};
use super::{IndexPlan, Skipped};
use crate::call::Call;
use crate::error::{Result, check_len};
use crate::gpu::GpuArray;
use crate::host::{IndexSlice, IndexType};
use crate::plan::{Plan, Work};
use crate::shape;

/// Which indices count, and what is done about those past the end.
#[derive(Clone, Debug, Default)]
pub(super) struct Indexing {
    pub skips_bad: bool,
    pub report: Option<GpuArray<u32>>,
    pub count: Option<GpuArray<u32>>,
}

impl Indexing {
    pub(super) fn among<'a>(&self, indices: &'a [impl IndexType]) -> Indices<'a> {
        Indices { indices: IndexSlice::new(indices), skip_bad: self.skips_bad }
    }

    pub(super) fn given(&self) -> Given {
        Given { report: self.report.is_some(), count: self.count.is_some(), source_rows: None }
    }

    pub(super) fn give_to<'a, P: Plan>(&self, call: Call<'a, P>) -> Call<'a, P> {
        call.with("report", self.report.as_ref()).with("count", self.count.as_ref())
    }
}

#[derive(Clone, Copy)]
pub(super) struct ByIndex<'a> {
    pub options: &'a Options,
    pub indexing: &'a Indexing,
    pub reducer: Reducer,
}

impl<'a> ByIndex<'a> {
    /// The task for arrays of these lengths. A count may have no values.
    pub(super) fn task_for(self, results: usize, indices: usize, values: usize) -> Result<Task> {
        let targets = shape::rows("results", results, self.options.width)?;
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

    /// With `source_rows` of values, if sources pick among them.
    pub(super) fn call(
        self,
        updates: usize,
        targets: usize,
        source_rows: Option<usize>,
    ) -> Call<'a, impl Plan + use<>> {
        let task = self.options.task(self.reducer, updates, targets);
        let given = Given { source_rows, ..self.indexing.given() };
        let plan = move |work: &mut Work| by_index::plan(work, task, given);
        self.indexing.give_to(Call::new(&self.options.gpu, plan))
    }

    /// As much of a task on slices as any count takes.
    pub(super) async fn counted(self, task: Task) -> Result<Task> {
        let updates = self.options.gpu.counted(task.updates, self.indexing.count.as_ref()).await?;
        Ok(Task { updates, ..task })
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

    fn taken<'data>(
        self,
        task: Task,
        indices: &'data [impl IndexType],
        values: &'data [u8],
    ) -> (Indices<'data>, &'data [u8]) {
        let value_bytes = task.values() * self.reducer.value_bytes();
        (self.indexing.among(&indices[..task.updates]), &values[..value_bytes])
    }

    pub(super) async fn run(
        self,
        results: &mut [u8],
        indices: &[impl IndexType],
        values: &[u8],
    ) -> Result<Skipped> {
        let [result_count, value_count] = self.lens(results, values);
        let task = self.counted(self.task_for(result_count, indices.len(), value_count)?).await?;
        let (indices, values) = self.taken(task, indices, values);
        host::by_index::reduce(&self.options.gpu, task, results, indices, values).await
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
        let task = self.counted(Task { reducer: task.reducer.unrounded(), ..task }).await?;
        let (indices, values) = self.taken(task, indices, values);
        let (batch, skipped) =
            host::partial::totals(&self.options.gpu, task, indices, values).await?;
        planes.merge(&batch).map(|()| skipped)
    }
}
