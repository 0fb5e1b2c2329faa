//! Reducing slices by segment, in batches of whole segments. One too long for a batch is streamed.

use super::{CHUNK_WORDS, budget_words, stream};
use crate::error::Result;
use crate::gpu::{Context, GpuArray, Job};
use crate::sum::rule::Rule;
use crate::sum::work::{Task, by_segment};

/// `offsets` have been checked, and `results` has a row for each segment.
pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    offsets: &[u32],
    values: &[u32],
    results: &mut [u32],
) -> Result<()> {
    let too_long = reduce_batches(gpu, task, offsets, values, results).await?;
    let width = task.width;
    for segment in too_long {
        let [start, end] = [segment, segment + 1].map(|at| offsets[at] as usize);
        let task = Task { updates: end - start, targets: 1, ..task };
        let row = &mut results[segment * width..][..width];
        stream::reduce(gpu, task, row, None, &values[start * width..end * width]).await?;
    }
    Ok(())
}

/// Returns the segments that it left out.
async fn reduce_batches(
    gpu: &Context,
    task: Task,
    offsets: &[u32],
    values: &[u32],
    results: &mut [u32],
) -> Result<Vec<usize>> {
    let profile = gpu.profile();
    let width = task.width;
    let counting = task.rule.has(Rule::COUNT);
    // A quarter each for the values, the offsets, the results and the scratch.
    let batch_rows =
        CHUNK_WORDS.min(budget_words(gpu) / 4).min(profile.max_len::<u32>() - 1) / width;
    let most_segments = batch_rows.min(task.targets);
    let most_positions = if counting { usize::MAX } else { batch_rows };

    let mut job = Job::new(gpu);
    let all_offsets = job.array(most_segments + 1)?;
    let all_values = job.array((batch_rows * width).min(values.len()))?;
    let all_results = job.array(most_segments * width)?;
    let mut too_long = Vec::new();
    let (mut first, mut rest) = (0, results);
    while first < task.targets {
        let start = offsets[first] as usize;
        let ends = &offsets[first + 1..offsets.len().min(first + 1 + most_segments)];
        let segments = ends.partition_point(|&end| end as usize - start <= most_positions);
        let destination;
        (destination, rest) = rest.split_at_mut(segments.max(1) * width);
        if segments == 0 {
            too_long.push(first);
            first += 1;
            continue;
        }
        let end = ends[segments - 1] as usize;
        let mut arrays = vec![all_offsets.slice(..=segments)?];
        job.upload(&arrays[0], &offsets[first..=first + segments]).await?;
        if !counting {
            arrays.push(all_values.slice(..(end - start) * width)?);
            job.upload(&arrays[1], &values[start * width..end * width]).await?;
        }
        let batch_results = all_results.slice(..destination.len())?;
        let work = by_segment::plan(
            &profile,
            Task { updates: end - start, targets: segments, ..task },
            start,
        )?;
        job.submit(
            &work,
            &arrays.iter().chain([&batch_results]).map(GpuArray::raw).collect::<Vec<_>>(),
        )?;
        job.download(&batch_results, destination).await?;
        first += segments;
    }
    job.finish().await?;
    Ok(too_long)
}
