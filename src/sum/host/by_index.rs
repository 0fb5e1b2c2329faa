//! Reducing slices by index: whole if they fit, and else streamed.

use super::{Indices, budget_words, stream};
use crate::error::Result;
use crate::gpu::{Context, Job, Profile, Work};
use crate::passes::order::plan_checked;
use crate::sum::Skipped;
use crate::sum::rule::{NAN_BITS, Rule};
use crate::sum::work::{REPORT_WORDS, Task, by_index};

/// Finding the targets in use costs about as much for each update as moving this many results.
const RESULTS_PER_LOOKUP: usize = 128;
/// Moving this many results costs less than a submission.
const FREE_RESULTS: usize = 1 << 16;

pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u32],
    indices: Indices<'_>,
    values: &[u32],
) -> Result<Skipped> {
    task.check_countable()?;
    let unused = task.targets.saturating_sub(task.updates) * task.width;
    if unused > FREE_RESULTS && unused / RESULTS_PER_LOOKUP > task.updates {
        reduce_targets_in_use(gpu, task, results, indices, values).await
    } else {
        reduce_all_targets(gpu, task, results, indices, values).await
    }
}

async fn reduce_all_targets(
    gpu: &Context,
    task: Task,
    results: &mut [u32],
    indices: Indices<'_>,
    values: &[u32],
) -> Result<Skipped> {
    let words = (results.len() + task.updates + values.len()) as u64;
    let plan = |profile: &Profile| by_index::plan(profile, task, true);
    let fits = |work: Work| words + work.scratch_bytes() / 4 <= budget_words(gpu) as u64;
    if !plan(&gpu.profile()).is_ok_and(fits) {
        return stream::reduce(gpu, task, results, Some(indices), values).await;
    }
    let work = plan_checked(gpu, plan).await?;

    let mut job = Job::new(gpu);
    let totals = job.array(results.len())?;
    if !task.rule.has(Rule::FRESH) {
        job.upload(&totals, results).await?;
    }
    let mut inputs = vec![job.uploaded(indices.indices).await?];
    if !task.rule.has(Rule::COUNT) {
        inputs.push(job.uploaded(values).await?);
    }
    let report = job.array(REPORT_WORDS)?;
    let arguments = [&totals].into_iter().chain(&inputs).chain([&report]);
    job.submit(&work, &arguments.map(|array| array.raw()).collect::<Vec<_>>())?;
    let skipped = indices.review(&mut job, &report, task.targets).await?;
    job.download(&totals, results).await?;
    job.finish().await?;
    Ok(skipped)
}

/// Sends the GPU only the rows that some index names.
async fn reduce_targets_in_use(
    gpu: &Context,
    task: Task,
    results: &mut [u32],
    indices: Indices<'_>,
    values: &[u32],
) -> Result<Skipped> {
    let is_good = |index: &u32| (*index as usize) < task.targets;
    let mut used: Vec<u32> = indices.indices.iter().copied().filter(is_good).collect();
    let first = indices.indices.iter().position(|index| !is_good(index));
    let skipped =
        indices.permit(Skipped { count: task.updates - used.len(), first }, task.targets)?;
    used.sort_unstable();
    used.dedup();

    // A bad index is past all that are used, and so stays bad.
    let renumber = |index: &u32| used.partition_point(|known| known < index) as u32;
    let renumbered: Vec<u32> = indices.indices.iter().map(renumber).collect();
    let row = |&index: &u32| index as usize * task.width..(index as usize + 1) * task.width;
    let mut rows: Vec<u32> = used.iter().flat_map(|index| &results[row(index)]).copied().collect();
    let indices = Indices { indices: &renumbered, skip_bad: true };
    reduce_all_targets(gpu, Task { targets: used.len(), ..task }, &mut rows, indices, values)
        .await?;

    if task.rule.has(Rule::MEAN) {
        results.fill(NAN_BITS);
    }
    for (index, reduced) in used.iter().zip(rows.chunks(task.width)) {
        results[row(index)].copy_from_slice(reduced);
    }
    Ok(skipped)
}
