//! A statistic of each segment.

use std::marker::PhantomData;

use super::host::{Outputs, Samples, segments};
use super::plan::{SetTask, Sets};
use super::request::Request;
use super::{Masked, Sample, Statistic};
use crate::call::Call;
use crate::element::{Rounded, Value};
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::host::zeroed;
use crate::plan::{Plan, Work};
use crate::shape::{check_offsets, segment_count};

/// A statistic of each segment of an array. For unsorted groups, see [`GroupStatisticOf`](crate::GroupStatisticOf).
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
    request: Request,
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
    request: Request,
    types: PhantomData<T>,
}

fn call(
    gpu: &Context,
    request: Request,
    [samples, count]: [usize; 2],
    counted: bool,
) -> Call<'_, impl Plan> {
    let task = SetTask { request, sets: Sets::Segments, samples, count, counted };
    Call::new(gpu, move |work: &mut Work| task.plan(work))
}

/// The routes of the operation at this path, for results of this type, and with any mask.
macro_rules! routes {
    ($output:ty, [$(.$operation:ident)?] $(, $mask:ident)?) => {
        preparation!("these sizes", samples: usize, segments: usize);

        with_blocking!(
            /// A result for each segment.
            #[blocking(run)]
            pub async fn run_async(&self, offsets: &[u32], samples: &[T] $(, $mask: &[bool])?) -> Result<Vec<$output>> {
                let planes = self$(.$operation)?.request.measures.len;
                let mut results = zeroed(offsets.len().saturating_sub(1).saturating_mul(planes))?;
                self.run_into_async(offsets, samples, $($mask,)? &mut results, None).await.map(|()| results)
            }

            /// [`run`](Self::run), into your slices. A count is the number of samples present, less those
            /// trimmed or clipped, or 0 where too few were present.
            #[blocking(run_into)]
            pub async fn run_into_async(
                &self,
                offsets: &[u32],
                samples: &[T],
                $($mask: &[bool],)?
                results: &mut [$output],
                counts: Option<&mut [u32]>,
            ) -> Result<()> {
                let this = &self$(.$operation)?;
                this.request.check(0)?;
                check_offsets(offsets, samples.len())?;
                let samples = Samples::new(samples, optional!($($mask)?))?;
                let outputs = Outputs::new(&this.request, offsets.len() - 1, results, counts)?;
                segments::run(&this.gpu, this.request, offsets, samples, outputs).await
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
            $($mask: &GpuArray<u8>,)?
            results: &GpuArray<$output>,
            counts: Option<&GpuArray<u32>>,
        ) -> Result<()> {
            let (this, lens) = (&self$(.$operation)?, [samples.len(), segment_count(offsets.len())?]);
            let call = call(&this.gpu, this.request, lens, counts.is_some());
            let call = call.with("offsets", offsets).with("samples", samples)$(.with("mask", $mask))?;
            call.with("results", results).with("counts", counts).record(encoder)
        }

        fn call(&self, samples: usize, segments: usize) -> Call<'_, impl Plan> {
            call(&self$(.$operation)?.gpu, self$(.$operation)?.request, [samples, segments], false)
        }
    };
}

macro_rules! methods {
    ($output:ty) => {
        /// Takes a [`Statistic`], or a [`Trim`](crate::Trim) or a [`Clip`](crate::Clip) for the mean of what it keeps.
        pub fn new(gpu: &Context, statistic: impl Into<Statistic>) -> Self {
            let request = Request::new::<T, $output>(statistic.into());
            Self { gpu: gpu.clone(), request, types: PhantomData }
        }

        requesting!(counts, request);
        watching!("samples", gpu);
        routes!($output, []);
    };
}

impl<T: Value, O: Rounded<T>> SegmentStatisticOf<T, O> {
    methods!(O);
    requesting!(gaps, request);
    requesting!(measures, request);
}

impl<T: Value, O: Rounded<T>> Masked<SegmentStatisticOf<T, O>> {
    routes!(O, [.operation], mask);
}

impl<T: Sample> SegmentStatistic<T> {
    methods!(f32);
}
