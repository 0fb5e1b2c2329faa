//! Indices sorted once, for many reductions.

use bytemuck::{cast_slice, cast_slice_mut};

use super::plan::Task;
use super::plan::grouping::{self, Sizes};
use super::reduction::sealed::Operator;
use super::reduction::{Number, Reduction};
use super::{IndexReduce, Skipped, host};
use crate::call::Call;
use crate::error::{Result, check_len};
use crate::gpu::{Arguments, Context, GpuArray};
use crate::plan::{Plan, Work};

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
    sizes: Sizes,
    pub(super) arrays: Arguments,
    /// As they were given, for calls on slices that must be streamed.
    pub(super) indices: GpuArray<u32>,
    skipped: Option<Skipped>,
}

impl IndexPlan {
    /// The number of indices, bad ones included.
    pub fn updates(&self) -> usize {
        self.sizes.updates
    }

    /// The number of rows of results.
    pub fn targets(&self) -> usize {
        self.sizes.targets
    }

    /// The bad indices that the plan leaves out. `None` for a recorded plan, whose report is on the GPU.
    pub fn skipped(&self) -> Option<Skipped> {
        self.skipped
    }

    pub(super) fn allocate(gpu: &Context, sizes: Sizes) -> Result<Self> {
        sizes.check_fits(&gpu.profile())?;
        let mut arrays = Arguments::default();
        for (name, words) in grouping::ARRAYS.into_iter().zip(sizes.words()) {
            arrays.insert(name, gpu.zeros::<u32>(words)?.raw());
        }
        let indices = gpu.zeros(sizes.updates)?;
        arrays.insert(grouping::INDICES, indices.raw());
        Ok(Self { sizes, arrays, indices, skipped: None })
    }
}

impl<T: Number, R> IndexReduce<T, R> {
    with_blocking!(
        /// Groups `indices` into `targets` rows. A bad index is an error unless it may be skipped.
        #[blocking(plan)]
        pub async fn plan_async(&self, indices: &[u32], targets: usize) -> Result<IndexPlan> {
            let (plan, skipped) =
                host::planned::make(&self.gpu, self.host_indices(indices), targets).await?;
            Ok(IndexPlan { skipped: Some(skipped), ..plan })
        }
    );

    /// Allocates a plan and records the work that fills it, which must run before any use of it.
    ///
    /// Bad indices are skipped; see [`report_into`](Self::report_into).
    pub fn record_plan(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        indices: &GpuArray<u32>,
        targets: usize,
    ) -> Result<IndexPlan> {
        let plan = IndexPlan::allocate(&self.gpu, Sizes { updates: indices.len(), targets })?;
        let sorting =
            |work: &mut Work| grouping::plan_sorting(work, plan.sizes, self.report.is_some());
        let call = Call::holding(&self.gpu, plan.arrays.clone(), sorting);
        call.with("indices", indices).with("report", self.report.as_ref()).record(encoder)?;
        Ok(plan)
    }
}

impl<T: Number, R: Operator> IndexReduce<T, R> {
    pub(super) fn planned_task(
        &self,
        results: usize,
        plan: &IndexPlan,
        values: usize,
    ) -> Result<Task> {
        let task = self.task_for(results, plan.updates(), values)?;
        check_len("results", results, plan.targets().saturating_mul(self.width)).map(|()| task)
    }

    pub(super) fn planned_call(&self, plan: &IndexPlan) -> Call<'_, impl Plan + use<T, R>> {
        let task = self.task(plan.updates(), plan.targets());
        Call::holding(&self.gpu, plan.arrays.clone(), move |work: &mut Work| {
            grouping::plan_reducing(work, task)
        })
    }
}

impl<T: Number, R: Reduction<T>> IndexReduce<T, R> {
    with_blocking!(
        /// [`run`](Self::run), with a plan in place of the indices.
        ///
        /// Slices too large for a binding or for the memory budget are streamed.
        #[blocking(run_planned)]
        pub async fn run_planned_async(
            &self,
            results: &mut [R::Output],
            plan: &IndexPlan,
            values: &[T],
        ) -> Result<()> {
            let task = self.planned_task(results.len(), plan, values.len())?;
            host::planned::reduce(
                &self.gpu,
                task,
                cast_slice_mut(results),
                plan,
                cast_slice(values),
            )
            .await
        }

        /// Compiles and allocates what [`record_planned`](Self::record_planned) needs for `plan`.
        #[blocking(prepare_planned)]
        pub async fn prepare_planned_async(&self, plan: &IndexPlan) -> Result<()> {
            self.planned_call(plan).prepare().await
        }
    );

    /// [`record`](Self::record), with a plan in place of the indices.
    pub fn record_planned(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        results: &GpuArray<R::Output>,
        plan: &IndexPlan,
        values: &GpuArray<T>,
    ) -> Result<()> {
        self.planned_task(results.len(), plan, values.len())?;
        self.planned_call(plan).with("results", results).with("values", values).record(encoder)
    }
}
