//! Making a plan from a slice, and reducing slices by one.

use super::cutting::Cutting;
use super::stream::{self, Targets};
use super::{Indices, by_index, upload_operands};
use crate::call::Call;
use crate::error::Result;
use crate::gpu::{Context, GpuArray};
use crate::host::{IndexSlice, Part};
use crate::plan::Work;
use crate::sum::plan::{Given, Task, grouping};
use crate::sum::{IndexPlan, Skipped};

pub(in crate::sum) async fn make(
    gpu: &Context,
    indices: Indices<'_>,
    targets: usize,
    count: Option<&GpuArray<u32>>,
) -> Result<(IndexPlan, Skipped)> {
    let sizes = grouping::Sizes { updates: indices.indices.len(), targets };
    let given = Given { count: count.is_some(), ..Given::REPORT };
    let sorting = |work: &mut Work| grouping::plan_sorting(work, sizes, given);
    let plan = IndexPlan::allocate(gpu, sizes)?;
    let call = Call::holding(gpu, plan.arrays.clone(), sorting).with("count", count);
    let mut job = call.start().await?;
    job.upload_indices("indices", indices.indices).await?;
    job.submit(Part::whole(sizes.updates)).await?;
    let skipped = indices.review(&mut job, targets).await?;
    job.finish().await.map(|()| (plan, skipped))
}

/// Whole if it fits, and else streamed by the plan's copy of the indices.
pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u8],
    plan: &IndexPlan,
    values: &[u8],
) -> Result<()> {
    task.check_countable()?;
    let part = Part::whole(task.updates);
    let call = Call::holding(gpu, plan.arrays.clone(), |work: &mut Work| {
        grouping::plan_reducing(work, task)
    });
    let fits = call.fits_budget();
    if by_index::is_sparse(task) || (!fits && Cutting::new(gpu, task).bands().len() > 1) {
        // Only the host can tell which results are in use, and which values a band needs.
        let indices = gpu.read_async(&plan.indices).await?;
        let indices = Indices { indices: IndexSlice::new(&indices), skip_bad: true };
        return by_index::reduce(gpu, task, results, indices, values).await.map(drop);
    }
    if !fits {
        let targets = Targets::Resident(&plan.indices);
        return stream::reduce(gpu, task, results, targets, values, part).await.map(drop);
    }
    let mut job = call.start().await?;
    upload_operands(&mut job, task, results, values).await?;
    job.submit(part).await?;
    job.download("results", results).await?;
    job.finish().await
}
