//! Reducing slices by index: whole if they fit, and else streamed.

use super::stream::{self, Targets};
use super::{Indices, upload_operands};
use crate::call::Call;
use crate::error::Result;
use crate::gpu::Context;
use crate::host::{IndexSlice, Part};
use crate::plan::Work;
use crate::sum::plan::{Given, Task, by_index};
use crate::sum::{Skipped, tuning};

/// Finding the targets in use costs about as much for each update as moving this many results.
const RESULTS_PER_LOOKUP: usize = 128;
/// Moving this many results costs less than a submission.
const FREE_RESULTS: usize = 1 << 16;

pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u8],
    indices: Indices<'_>,
    values: &[u8],
) -> Result<Skipped> {
    task.check_countable()?;
    if is_sparse(task) {
        reduce_targets_in_use(gpu, task, results, indices, values).await
    } else {
        reduce_all_targets(gpu, task, results, indices, values).await
    }
}

pub(super) fn is_sparse(task: Task) -> bool {
    let unused = task.targets.saturating_sub(task.updates) * task.width;
    unused > FREE_RESULTS && unused / RESULTS_PER_LOOKUP > task.updates
}

async fn reduce_all_targets(
    gpu: &Context,
    task: Task,
    results: &mut [u8],
    indices: Indices<'_>,
    values: &[u8],
) -> Result<Skipped> {
    let call = |is_frugal: bool| {
        Call::new(gpu, move |work: &mut Work| {
            work.profile.is_frugal |= is_frugal;
            by_index::plan(work, task, Given::REPORT)
        })
    };
    // Streaming costs more than a method with less scratch does.
    let Some(is_frugal) = [false, true].into_iter().find(|&frugal| call(frugal).fits_budget())
    else {
        return stream::reduce(
            gpu,
            task,
            results,
            Targets::Indices(indices),
            values,
            Part::whole(task.updates),
        )
        .await;
    };
    let (mut job, skipped) = loop {
        let reduced = async {
            let mut job = call(is_frugal).start().await?;
            upload_operands(&mut job, task, results, values).await?;
            job.upload_indices("indices", indices.indices).await?;
            job.submit(Part::whole(task.updates)).await?;
            // Only the wait for the report would tell in time that a browser's memory ran out.
            let is_few = task.updates <= gpu.profile().get(tuning::HOST_REVIEWED_UPDATES);
            let skipped = if is_few && cfg!(not(target_family = "wasm")) {
                indices.review_on_host(task.targets)
            } else {
                indices.review(&mut job, task.targets).await
            };
            skipped.map(|skipped| (job, skipped))
        };
        match reduced.await {
            Ok(reduced) => break reduced,
            Err(error) => call(is_frugal).retreat_from(error)?,
        }
    };
    job.download("results", results).await?;
    job.finish().await.map(|()| skipped)
}

/// Sends the GPU only the rows that some index names.
async fn reduce_targets_in_use(
    gpu: &Context,
    task: Task,
    results: &mut [u8],
    indices: Indices<'_>,
    values: &[u8],
) -> Result<Skipped> {
    let skipped = indices.review_on_host(task.targets)?;
    let indices = indices.indices.narrow()?;
    let mut used =
        Vec::from_iter(indices.iter().copied().filter(|&index| (index as usize) < task.targets));
    used.sort_unstable();
    used.dedup();

    // A bad index is past all that are used, and so stays bad.
    let renumber = |index: &u32| used.partition_point(|known| known < index) as u32;
    let renumbered: Vec<u32> = indices.iter().map(renumber).collect();
    let row_bytes = task.width * task.reducer.result.bytes;
    let row = |&index: &u32| index as usize * row_bytes..(index as usize + 1) * row_bytes;
    let mut rows = Vec::from_iter(used.iter().map(|index| &results[row(index)])).concat();
    let indices = Indices { indices: IndexSlice::new(&renumbered), skip_bad: true };
    reduce_all_targets(gpu, Task { targets: used.len(), ..task }, &mut rows, indices, values)
        .await?;

    if let Some(empty) = task.reducer.empty {
        let block = task.reducer.result.bytes_of(empty).repeat(1024);
        results.chunks_mut(block.len()).for_each(|part| part.copy_from_slice(&block[..part.len()]));
    }
    for (index, reduced) in used.iter().zip(rows.chunks(row_bytes)) {
        results[row(index)].copy_from_slice(reduced);
    }
    Ok(skipped)
}
