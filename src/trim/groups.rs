//! A statistic of each group that unsorted indices name.

use std::marker::PhantomData;

use super::host::{Outputs, Samples, groups};
use super::plan::{SetTask, Sets};
use super::request::Request;
use super::{Masked, Statistic};
use crate::call::Call;
use crate::element::{Rounded, Value};
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::host::{IndexSlice, IndexType, zeroed};
use crate::plan::{Plan, Work};

/// A statistic of the samples that share each index: a robust group-by.
///
/// Sample `k` belongs to group `indices[k]`, in any order. A group that is empty, or so small that the trim
/// leaves nothing, gives NaN. On host slices, neither the samples nor a group need fit the GPU's memory.
///
/// Samples of type `T` give results of type `O`, exact and rounded once.
///
/// ```
/// use rankfold::{Context, GroupStatisticOf, Statistic};
///
/// let medians = GroupStatisticOf::<f64>::new(&Context::new()?, Statistic::Median);
/// assert_eq!(medians.run(2, &[0, 1, 0, 1, 0], &[1.0, 10.0, 2.0, 30.0, 90.0])?, [2.0, 20.0]);
/// # Ok::<(), rankfold::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GroupStatisticOf<T, O = <T as Value>::Mean> {
    gpu: Context,
    request: Request,
    skips_bad: bool,
    types: PhantomData<(T, O)>,
}

/// The routes of the operation at this path, with any mask.
macro_rules! routes {
    ([$(.$operation:ident)?] $(, $mask:ident)?) => {
        preparation!("these sizes", samples: usize, groups: usize);

        with_blocking!(
            /// A result for each of so many groups.
            #[blocking(run)]
            pub async fn run_async<I: IndexType>(
                &self,
                groups: usize,
                indices: &[I],
                samples: &[T],
                $($mask: &[bool],)?
            ) -> Result<Vec<O>> {
                let mut results = zeroed(groups.saturating_mul(self$(.$operation)?.request.measures.len))?;
                self.run_into_async(groups, indices, samples, $($mask,)? &mut results, None).await?;
                Ok(results)
            }

            /// [`run`](Self::run), into your slices. A count is the number of samples present, less those
            /// trimmed or clipped, or 0 where too few were present.
            #[blocking(run_into)]
            pub async fn run_into_async<I: IndexType>(
                &self,
                groups: usize,
                indices: &[I],
                samples: &[T],
                $($mask: &[bool],)?
                results: &mut [O],
                counts: Option<&mut [u32]>,
            ) -> Result<()> {
                let GroupStatisticOf { gpu, request, skips_bad, .. } = &self$(.$operation)?;
                request.check(0)?;
                let samples = Samples::new(samples, optional!($($mask)?))?;
                let outputs = Outputs::new(request, groups, results, counts)?;
                let indices = IndexSlice::new(indices);
                groups::check_indices(indices, samples.len(), (!skips_bad).then_some(groups))?;
                groups::run(gpu, *request, indices, samples, outputs).await
            }
        );

        /// Records the work on GPU arrays into `encoder`, and submits nothing.
        ///
        /// Samples whose indices are not below `groups` are left out.
        #[allow(clippy::too_many_arguments, reason = "each is an array of the call")]
        pub fn record(
            &self,
            encoder: &mut wgpu::CommandEncoder,
            groups: usize,
            indices: &GpuArray<u32>,
            samples: &GpuArray<T>,
            $($mask: &GpuArray<u8>,)?
            results: &GpuArray<O>,
            counts: Option<&GpuArray<u32>>,
        ) -> Result<()> {
            let call = self$(.$operation)?.counted_call(samples.len(), groups, counts.is_some());
            let call = call.with("indices", indices).with("samples", samples)$(.with("mask", $mask))?;
            call.with("results", results).with("counts", counts).record(encoder)
        }

        fn call(&self, samples: usize, groups: usize) -> Call<'_, impl Plan> {
            self$(.$operation)?.counted_call(samples, groups, false)
        }
    };
}

impl<T: Value, O: Rounded<T>> GroupStatisticOf<T, O> {
    /// Takes a [`Statistic`], a [`Trim`](crate::Trim) or a [`Clip`](crate::Clip). On slices, it fails at a bad
    /// index.
    pub fn new(gpu: &Context, statistic: impl Into<Statistic>) -> Self {
        let request = Request::new::<T, O>(statistic.into());
        Self { gpu: gpu.clone(), request, skips_bad: false, types: PhantomData }
    }

    /// On slices, leaves out samples whose indices name no group. Recorded work always does.
    #[must_use]
    pub fn skip_bad(self) -> Self {
        Self { skips_bad: true, ..self }
    }

    requesting!(counts, request);
    requesting!(gaps, request);
    requesting!(measures, request);
    watching!("samples", gpu);
    routes!([]);

    fn counted_call(&self, samples: usize, count: usize, counted: bool) -> Call<'_, impl Plan> {
        let task = SetTask { request: self.request, sets: Sets::Groups, samples, count, counted };
        Call::new(&self.gpu, move |work: &mut Work| task.plan(work))
    }
}

impl<T: Value, O: Rounded<T>> Masked<GroupStatisticOf<T, O>> {
    routes!([.operation], mask);
}
