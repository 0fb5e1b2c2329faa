//! A statistic of each segment.

use std::marker::PhantomData;

use super::host::{self, check_outputs};
use super::plan::{SegmentTask, Types};
use super::{Sample, Statistic};
use crate::call::Call;
use crate::element::{Rounded, Value};
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::host::zeroed;
use crate::plan::{Plan, Work};
use crate::shape::{check_offsets, segment_count};

/// A statistic of each segment of an array: a robust group-by.
///
/// Segment `i` is `offsets[i]..offsets[i + 1]`. One that is empty, or so short that the trim leaves
/// nothing, gives NaN. On host slices, neither the array nor a segment need fit the GPU's memory.
///
/// Samples of type `T` give results of type `O`, exact and rounded once.
///
/// ```
/// use rankfold::{Context, SegmentStatisticOf, Trim};
///
/// let means = SegmentStatisticOf::<f64>::new(&Context::new()?, Trim::counts(0, 0));
/// assert_eq!(means.run(&[0, 3], &[1e300, 0.75, -1e300])?, [0.25]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SegmentStatisticOf<T, O = <T as Value>::Mean> {
    gpu: Context,
    task: SegmentTask,
    types: PhantomData<(T, O)>,
}

/// The 32-bit form of [`SegmentStatisticOf`]: `u8`, `u16`, `i16` or `f32` samples, and results in `f32`.
///
/// ```
/// use rankfold::{Context, SegmentStatistic, Statistic};
///
/// let gpu = Context::new()?;
/// let medians = SegmentStatistic::new(&gpu, Statistic::Median);
/// assert_eq!(medians.run(&[0, 3, 5], &[9.0, 1.0, 2.0, 4.0, 5.0])?, [2.0, 4.5]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SegmentStatistic<T> {
    gpu: Context,
    task: SegmentTask,
    types: PhantomData<T>,
}

macro_rules! methods {
    ($output:ty) => {
        /// Takes a [`Statistic`], or a [`Trim`](crate::Trim) for a trimmed mean.
        pub fn new(gpu: &Context, statistic: impl Into<Statistic>) -> Self {
            let (types, recipe) = (Types::of::<T, $output>(), statistic.into().recipe());
            Self {
                gpu: gpu.clone(),
                task: SegmentTask { types, recipe, min_count: None },
                types: PhantomData,
            }
        }

        /// Gives NaN where fewer than `min_count` samples are present. By default all of a segment's
        /// must be.
        #[must_use]
        pub fn min_count(self, min_count: usize) -> Self {
            Self { task: SegmentTask { min_count: Some(min_count), ..self.task }, ..self }
        }

        watching!("samples", gpu);
        preparation!("these sizes", samples: usize, segments: usize);

        with_blocking!(
            /// A result for each segment.
            #[blocking(run)]
            pub async fn run_async(&self, offsets: &[u32], samples: &[T]) -> Result<Vec<$output>> {
                let mut results = zeroed(offsets.len().saturating_sub(1))?;
                self.run_into_async(offsets, samples, &mut results, None).await.map(|()| results)
            }

            /// [`run`](Self::run), into your slices. A count is the number of samples present, less those
            /// trimmed, or 0 where too few were present.
            #[blocking(run_into)]
            pub async fn run_into_async(
                &self,
                offsets: &[u32],
                samples: &[T],
                results: &mut [$output],
                counts: Option<&mut [u32]>,
            ) -> Result<()> {
                self.task.recipe.check_unclipped(0)?;
                check_offsets(offsets, samples.len())?;
                check_outputs(results, counts.as_deref(), offsets.len() - 1)?;
                host::segments::run(&self.gpu, self.task, offsets, samples, results, counts).await
            }
        );

        /// Records the work on GPU arrays into `encoder`, and submits nothing.
        ///
        /// The offsets are not checked. Bad ones give meaningless results, and do no other harm.
        pub fn record(
            &self,
            encoder: &mut wgpu::CommandEncoder,
            offsets: &GpuArray<u32>,
            samples: &GpuArray<T>,
            results: &GpuArray<$output>,
            counts: Option<&GpuArray<u32>>,
        ) -> Result<()> {
            let lens = [samples.len(), segment_count(offsets.len())?];
            let call =
                Call::new(&self.gpu, |work: &mut Work| self.task.plan(work, lens, counts.is_some()));
            let call = call.with("offsets", offsets).with("samples", samples);
            call.with("results", results).with("counts", counts).record(encoder)
        }

        fn call(&self, samples: usize, segments: usize) -> Call<'_, impl Plan> {
            Call::new(&self.gpu, move |work: &mut Work| {
                self.task.plan(work, [samples, segments], false)
            })
        }
    };
}

impl<T: Value, O: Rounded<T>> SegmentStatisticOf<T, O> {
    methods!(O);
}

impl<T: Sample> SegmentStatistic<T> {
    methods!(f32);
}
