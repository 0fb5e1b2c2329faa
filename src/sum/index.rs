//! Reductions by index.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::by_index::{ByIndex, Indexing};
use super::options::Options;
use super::reduction::{Gives, Number, Reduction, Sum};
use super::{IndexPlan, PartialTotals, Skipped, WithSources};
use crate::call::Call;
use crate::element::Value;
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::host::IndexType;
use crate::plan::Plan;

/// Joins each value of type `T` to the result of type `O` that its index names:
/// `results[indices[k]] += values[k]` for a sum.
///
/// The bits of a result depend on no device, run or order of the updates. Any skew is as fast as none,
/// and a few updates cost little however many results there are, unless all are overwritten.
///
/// ```
/// use rankfold::{Context, IndexMeanOf, IndexSumOf};
///
/// let (gpu, mut results) = (Context::new()?, [0.5, 0.0]);
/// IndexSumOf::<f64>::new(&gpu).run(&mut results, &[0, 1, 0, 0], &[1e300, 7.0, 2.0, -1e300])?;
/// assert_eq!(results, [2.5, 7.0]);
/// IndexMeanOf::<u8, f64>::new(&gpu).overwrite(-1.0).run(&mut results, &[1, 1], &[255, 254])?;
/// assert_eq!(results, [-1.0, 254.5]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct IndexReduceOf<T, R, O> {
    options: Options,
    indexing: Indexing,
    types: PhantomData<fn(T, R, O)>,
}

/// The 32-bit form of [`IndexReduceOf`]: on `f32`, `i32` or `u32`, with sums in the same type and means in `f32`.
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
    pub(super) options: Options,
    pub(super) indexing: Indexing,
    types: PhantomData<fn(T, R)>,
}

/// The methods that depend on no type.
macro_rules! methods_on_indices {
    () => {
        /// A reduction of single values that, on slices, fails at a bad index.
        pub fn new(gpu: &Context) -> Self {
            Self { options: Options::new(gpu), indexing: Indexing::default(), types: PhantomData }
        }

        /// On slices, leaves out updates whose indices are past the end. Recorded work always does.
        #[must_use]
        pub fn skip_bad(mut self) -> Self {
            self.indexing.skips_bad = true;
            self
        }

        /// Recorded work overwrites the two words of `report` with the number of bad indices and the
        /// lowest position of one, or `u32::MAX` if there is none.
        #[must_use]
        pub fn report_into(mut self, report: &GpuArray<u32>) -> Self {
            self.indexing.report = Some(report.clone());
            self
        }

        /// Takes only the first `count[0]` updates, or all if there are fewer. `count` must have one
        /// element, which the GPU reads when the work runs. A plan keeps the count that it was made with.
        #[must_use]
        pub fn count_from(mut self, count: &GpuArray<u32>) -> Self {
            self.indexing.count = Some(count.clone());
            self
        }

        watching!("updates", options.gpu);

        with_blocking!(
            /// Groups `indices` into `targets` rows. A bad index is an error unless it may be skipped.
            #[blocking(plan)]
            pub async fn plan_async(&self, indices: &[u32], targets: usize) -> Result<IndexPlan> {
                IndexPlan::make(&self.options.gpu, &self.indexing, indices, targets).await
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
            IndexPlan::record(&self.options.gpu, encoder, indices, targets, &self.indexing)
        }
    };
}

/// The routes from values of type `T` to results of this type.
macro_rules! routes {
    ($output:ty) => {
        methods_on_values!($output);

        /// The same reduction, in which each update also names its row of values: `a[i[k]] += b[j[k]]`.
        pub fn with_sources(self) -> WithSources<T, $output> {
            WithSources::new(self.reducer(), self.options, self.indexing)
        }

        preparation!("these numbers of rows", updates: usize, targets: usize);

        with_blocking!(
            /// Joins `values` to `results`, which are unchanged if the input is refused.
            ///
            /// Slices too large for a binding or for the memory budget are streamed.
            #[blocking(run)]
            pub async fn run_async(
                &self,
                results: &mut [$output],
                indices: &[u32],
                values: &[T],
            ) -> Result<Skipped> {
                self.by_index().run(cast_slice_mut(results), indices, cast_slice(values)).await
            }

            /// [`run`](Self::run), with indices of any integer type, which are checked and converted on
            /// their way to the GPU. A negative one is bad.
            #[blocking(run_by)]
            pub async fn run_by_async<I: IndexType>(
                &self,
                results: &mut [$output],
                indices: &[I],
                values: &[T],
            ) -> Result<Skipped> {
                self.by_index().run(cast_slice_mut(results), indices, cast_slice(values)).await
            }

            /// [`run`](Self::run), with a plan in place of the indices.
            #[blocking(run_planned)]
            pub async fn run_planned_async(
                &self,
                results: &mut [$output],
                plan: &IndexPlan,
                values: &[T],
            ) -> Result<()> {
                self.by_index().run_planned(cast_slice_mut(results), plan, cast_slice(values)).await
            }

            /// Compiles and allocates what [`record_planned`](Self::record_planned) needs for `plan`.
            #[blocking(prepare_planned)]
            pub async fn prepare_planned_async(&self, plan: &IndexPlan) -> Result<()> {
                self.by_index().planned_call(plan).prepare().await
            }
        );

        /// Records the reduction into `encoder`. Bad indices are skipped; see [`report_into`](Self::report_into).
        pub fn record(
            &self,
            encoder: &mut wgpu::CommandEncoder,
            results: &GpuArray<$output>,
            indices: &GpuArray<u32>,
            values: &GpuArray<T>,
        ) -> Result<()> {
            let task = self.by_index().task_for(results.len(), indices.len(), values.len())?;
            let call = self.call(task.updates, task.targets).with("results", results);
            call.with("indices", indices).with("values", values).record(encoder)
        }

        /// [`record`](Self::record), with a plan in place of the indices.
        pub fn record_planned(
            &self,
            encoder: &mut wgpu::CommandEncoder,
            results: &GpuArray<$output>,
            plan: &IndexPlan,
            values: &GpuArray<T>,
        ) -> Result<()> {
            self.by_index().planned_task(results.len(), plan, values.len())?;
            let call = self.by_index().planned_call(plan);
            call.with("results", results).with("values", values).record(encoder)
        }

        fn by_index(&self) -> ByIndex<'_> {
            ByIndex { options: &self.options, indexing: &self.indexing, reducer: self.reducer() }
        }

        fn call(&self, updates: usize, targets: usize) -> Call<'_, impl Plan> {
            self.by_index().call(updates, targets, None)
        }
    };
}

impl<T: Value, R: Gives<T, O>, O: Value> IndexReduceOf<T, R, O> {
    methods_on_indices!();
    routes!(O);
}

impl<T: Value, O: Value> IndexReduceOf<T, Sum, O>
where
    Sum: Gives<T, O>,
{
    with_blocking!(
        /// Adds a batch of `values` to `totals`, with no rounding. After an error they are unchanged.
        ///
        /// Its time grows with the number of totals too, so make batches large. `overwrite` has no effect on it.
        #[blocking(accumulate)]
        pub async fn accumulate_async<I: IndexType>(
            &self,
            totals: &mut PartialTotals<T>,
            indices: &[I],
            values: &[T],
        ) -> Result<Skipped> {
            totals.check_size(totals.targets(), self.options.width)?;
            self.by_index().accumulate(&mut totals.planes, indices, cast_slice(values)).await
        }
    );
}

impl<T: Number, R> IndexReduce<T, R> {
    methods_on_indices!();
}

impl<T: Number, R: Reduction<T>> IndexReduce<T, R> {
    routes!(R::Output);
}
