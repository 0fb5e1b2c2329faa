//! Indices sorted once, for many reductions.

use bytemuck::{cast_slice, cast_slice_mut};

use super::reduction::{Number, Reduction, rule};
use super::rule::Rule;
use super::work::Task;
use super::work::grouping::{self, Layout};
use super::{IndexReduce, Skipped, host};
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray, RawArray};

/// Indices grouped by target on the GPU, for a mesh or a graph whose values change at every step.
///
/// One plan serves every reduction, type and width on the context that made it, and gives the bits
/// that its indices would. It is a handle: a clone refers to the same memory.
///
/// ```
/// use rankfold::{Context, IndexSum};
///
/// let sum = IndexSum::<i32>::new(&Context::new()?).width(2);
/// let plan = sum.plan(&[1, 0, 1], 2)?;
/// let mut sums = [0; 4];
/// sum.run_planned(&mut sums, &plan, &[1, 2, 3, 4, 5, 6])?;
/// assert_eq!(sums, [3, 4, 6, 8]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct IndexPlan {
    layout: Layout,
    arrays: [GpuArray<u32>; 3],
    skipped: Option<Skipped>,
}

impl IndexPlan {
    /// The number of indices, bad ones included.
    pub fn updates(&self) -> usize {
        self.layout.updates
    }

    /// The number of rows of results.
    pub fn targets(&self) -> usize {
        self.layout.targets
    }

    /// The bad indices that the plan leaves out. `None` for a recorded plan, whose report is on the GPU.
    pub fn skipped(&self) -> Option<Skipped> {
        self.skipped
    }

    pub(super) fn allocate(gpu: &Context, layout: Layout) -> Result<Self> {
        let [order, offsets, keys] = layout.words().map(|words| gpu.zeros(words));
        Ok(Self { layout, arrays: [order?, offsets?, keys?], skipped: None })
    }

    /// The plan's own arrays, and then `others`.
    pub(super) fn arguments<'a>(
        &'a self,
        others: impl IntoIterator<Item = &'a RawArray>,
    ) -> Vec<&'a RawArray> {
        self.arrays.iter().map(GpuArray::raw).chain(others).collect()
    }
}

impl<T: Number, R> IndexReduce<T, R> {
    /// Groups `indices` into `targets` rows. A bad index is an error unless it may be skipped.
    #[cfg(not(target_family = "wasm"))]
    pub fn plan(&self, indices: &[u32], targets: usize) -> Result<IndexPlan> {
        pollster::block_on(self.plan_async(indices, targets))
    }

    /// [`plan`](Self::plan), without blocking.
    pub async fn plan_async(&self, indices: &[u32], targets: usize) -> Result<IndexPlan> {
        let (plan, skipped) =
            host::planned::make(&self.gpu, self.host_indices(indices), targets).await?;
        Ok(IndexPlan { skipped: Some(skipped), ..plan })
    }

    /// Allocates a plan and records the work that fills it, which must run before any use of it.
    ///
    /// Bad indices are skipped; see [`report_into`](Self::report_into).
    pub fn record_plan(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        indices: &GpuArray<u32>,
        targets: usize,
    ) -> Result<IndexPlan> {
        let layout = Layout { updates: indices.len(), targets };
        let work = layout.plan_sorting(&self.gpu.profile(), self.report.is_some())?;
        let plan = IndexPlan::allocate(&self.gpu, layout)?;
        let others = [indices].into_iter().chain(&self.report).map(GpuArray::raw);
        self.gpu.record(encoder, &work, &plan.arguments(others))?;
        Ok(plan)
    }

    pub(super) fn planned_task(
        &self,
        rule: Rule,
        results: usize,
        plan: &IndexPlan,
        values: Option<usize>,
    ) -> Result<Task> {
        let task = self.task(rule, results, plan.updates(), values)?;
        check_len("results", results, plan.targets().saturating_mul(self.width))?;
        Ok(task)
    }
}

impl<T: Number, R: Reduction<T>> IndexReduce<T, R> {
    /// [`run`](Self::run), with a plan in place of the indices.
    ///
    /// Rows too large for a binding or for the memory budget go a few columns at a time.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_planned(
        &self,
        results: &mut [R::Output],
        plan: &IndexPlan,
        values: &[T],
    ) -> Result<()> {
        pollster::block_on(self.run_planned_async(results, plan, values))
    }

    /// [`run_planned`](Self::run_planned), without blocking.
    pub async fn run_planned_async(
        &self,
        results: &mut [R::Output],
        plan: &IndexPlan,
        values: &[T],
    ) -> Result<()> {
        let task = self.planned_task(rule::<T, R>(), results.len(), plan, Some(values.len()))?;
        host::planned::reduce(&self.gpu, task, cast_slice_mut(results), plan, cast_slice(values))
            .await
    }

    /// [`record`](Self::record), with a plan in place of the indices.
    pub fn record_planned(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        results: &GpuArray<R::Output>,
        plan: &IndexPlan,
        values: &GpuArray<T>,
    ) -> Result<()> {
        let task = self.planned_task(rule::<T, R>(), results.len(), plan, Some(values.len()))?;
        let work = grouping::plan_reducing(&self.gpu.profile(), task)?;
        self.gpu.record(encoder, &work, &plan.arguments([results.raw(), values.raw()]))
    }

    /// Compiles and allocates what [`record_planned`](Self::record_planned) needs for `plan`.
    #[cfg(not(target_family = "wasm"))]
    pub fn prepare_planned(&self, plan: &IndexPlan) -> Result<()> {
        pollster::block_on(self.prepare_planned_async(plan))
    }

    /// [`prepare_planned`](Self::prepare_planned), without blocking.
    pub async fn prepare_planned_async(&self, plan: &IndexPlan) -> Result<()> {
        let Layout { updates, targets } = plan.layout;
        let task = Task { rule: rule::<T, R>(), updates, targets, width: self.width };
        self.gpu.prepare(&grouping::plan_reducing(&self.gpu.profile(), task)?)
    }
}
