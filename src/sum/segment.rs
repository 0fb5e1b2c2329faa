//! Reductions by segment.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::host;
use super::options::Options;
use super::plan::{Task, by_segment};
use super::reduction::{Gives, Number, Reduction};
use crate::call::Call;
use crate::element::Value;
use crate::error::{Result, check_len};
use crate::gpu::{Context, GpuArray};
use crate::host::zeroed;
use crate::plan::{Plan, Work};
use crate::shape::{check_offsets, segment_count};

/// Reduces each segment `values[offsets[s]..offsets[s + 1]]` of type `T` to one result of type `O`.
///
/// The bits of a result depend on no device or run, and any mix of lengths is fast. Results are always
/// overwritten, and a position counts from the start of its segment.
///
/// ```
/// use rankfold::{Context, SegmentArgMaxOf, SegmentSumOf};
///
/// let (gpu, offsets, counts) = (Context::new()?, [0, 2, 2, 4], [u32::MAX, 2, 3, 4]);
/// assert_eq!(SegmentSumOf::<u32>::new(&gpu).run(&offsets, &counts)?, [4_294_967_297, 0, 7]);
/// assert_eq!(SegmentArgMaxOf::new(&gpu).run(&offsets, &counts)?, [0, u32::MAX, 1]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SegmentReduceOf<T, R, O> {
    options: Options,
    types: PhantomData<fn(T, R, O)>,
}

/// The 32-bit form of [`SegmentReduceOf`]: on `f32`, `i32` or `u32`, with sums in the same type and means in `f32`.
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
    pub(super) options: Options,
    types: PhantomData<fn(T, R)>,
}

pub(super) fn call(gpu: &Context, task: Task) -> Call<'_, impl Plan + use<>> {
    Call::new(gpu, move |work: &mut Work| by_segment::plan(work, task))
}

/// The methods that depend on no type.
macro_rules! methods_on_segments {
    () => {
        /// A reduction of single values.
        pub fn new(gpu: &Context) -> Self {
            Self { options: Options::new(gpu), types: PhantomData }
        }

        watching!("rows of values", options.gpu);
    };
}

/// The routes from values of type `T` to results of this type.
macro_rules! routes {
    ($output:ty) => {
        methods_on_values!($output);
        preparation!("`rows` rows of values", rows: usize, segments: usize);

        with_blocking!(
            /// One row for each segment. Offsets must not fall or pass the end of the values.
            ///
            /// Slices too large for a binding or for the memory budget are streamed.
            #[blocking(run)]
            pub async fn run_async(&self, offsets: &[u32], values: &[T]) -> Result<Vec<$output>> {
                let mut results = zeroed(self.task_for(offsets.len(), values.len())?.results())?;
                self.run_into_async(offsets, values, &mut results).await.map(|()| results)
            }

            /// [`run`](Self::run), into your slice.
            #[blocking(run_into)]
            pub async fn run_into_async(
                &self,
                offsets: &[u32],
                values: &[T],
                results: &mut [$output],
            ) -> Result<()> {
                let task = self.task_for(offsets.len(), values.len())?;
                check_offsets(offsets, task.updates)?;
                check_len("results", results.len(), task.results())?;
                let (values, results) = (cast_slice(values), cast_slice_mut(results));
                host::by_segment::reduce(&self.options.gpu, task, offsets, values, results).await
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
            results: &GpuArray<$output>,
        ) -> Result<()> {
            let call = call(&self.options.gpu, self.task_for(offsets.len(), values.len())?);
            call.with("offsets", offsets)
                .with("values", values)
                .with("results", results)
                .record(encoder)
        }

        fn task(&self, rows: usize, segments: usize) -> Task {
            self.options.task(self.reducer().overwriting(), rows, segments)
        }

        fn task_for(&self, offsets: usize, values: usize) -> Result<Task> {
            let rows = crate::shape::rows("values", values, self.options.width)?;
            let task = self.task(rows, segment_count(offsets)?);
            task.check_countable().map(|()| task)
        }

        fn call(&self, rows: usize, segments: usize) -> Call<'_, impl Plan> {
            call(&self.options.gpu, self.task(rows, segments))
        }
    };
}

impl<T: Value, R: Gives<T, O>, O: Value> SegmentReduceOf<T, R, O> {
    methods_on_segments!();
    routes!(O);
}

impl<T: Number, R> SegmentReduce<T, R> {
    methods_on_segments!();
}

impl<T: Number, R: Reduction<T>> SegmentReduce<T, R> {
    routes!(R::Output);
}
