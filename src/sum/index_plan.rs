//! Indices sorted once, for many reductions.

use super::Skipped;
use super::by_index::Indexing;
use super::host;
use super::plan::grouping::{self, Sizes};
use crate::call::Call;
use crate::error::Result;
use crate::gpu::{Arguments, Context, GpuArray};
use crate::plan::Work;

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

    pub(super) async fn make(
        gpu: &Context,
        indexing: &Indexing,
        indices: &[u32],
        targets: usize,
    ) -> Result<Self> {
        let (indices, count) = (indexing.among(indices), indexing.count.as_ref());
        let (plan, skipped) = host::planned::make(gpu, indices, targets, count).await?;
        Ok(Self { skipped: Some(skipped), ..plan })
    }

    pub(super) fn record(
        gpu: &Context,
        encoder: &mut wgpu::CommandEncoder,
        indices: &GpuArray<u32>,
        targets: usize,
        indexing: &Indexing,
    ) -> Result<Self> {
        let plan = Self::allocate(gpu, Sizes { updates: indices.len(), targets })?;
        let sorting = |work: &mut Work| grouping::plan_sorting(work, plan.sizes, indexing.given());
        let call = Call::holding(gpu, plan.arrays.clone(), sorting);
        indexing.give_to(call).with("indices", indices).record(encoder)?;
        Ok(plan)
    }
}
