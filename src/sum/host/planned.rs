//! Making a plan from a slice, and reducing slices by one.

use super::{Indices, budget_words, ranges};
use crate::error::Result;
use crate::gpu::{Context, GpuArray, Job};
use crate::passes::order::plan_checked;
use crate::sum::rule::Rule;
use crate::sum::work::{REPORT_WORDS, Task, grouping};
use crate::sum::{IndexPlan, Skipped};

pub(in crate::sum) async fn make(
    gpu: &Context,
    indices: Indices<'_>,
    targets: usize,
) -> Result<(IndexPlan, Skipped)> {
    let layout = grouping::Layout { updates: indices.indices.len(), targets };
    let work = plan_checked(gpu, |profile| layout.plan_sorting(profile, true)).await?;
    let plan = IndexPlan::allocate(gpu, layout)?;
    let mut job = Job::new(gpu);
    let uploaded = job.uploaded(indices.indices).await?;
    let report = job.array(REPORT_WORDS)?;
    job.submit(&work, &plan.arguments([uploaded.raw(), report.raw()]))?;
    let skipped = indices.review(&mut job, &report, targets).await?;
    Ok((plan, skipped))
}

/// Takes as many columns at a time as fit, and at least one.
pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u32],
    plan: &IndexPlan,
    values: &[u32],
) -> Result<()> {
    let profile = gpu.profile();
    let counting = task.rule.has(Rule::COUNT);
    // Scratch takes less than a quarter as much as the values.
    let affordable = budget_words(gpu) / (task.updates + task.updates / 4 + task.targets).max(1);
    let bindable = profile.max_len::<u32>() / task.updates.max(task.targets).max(1);
    let most_columns = affordable.min(bindable).clamp(1, task.width);

    let mut job = Job::new(gpu);
    let all_results = job.array(task.targets * most_columns)?;
    let all_values = job.array(if counting { 0 } else { task.updates * most_columns })?;
    let bands =
        ranges(task.width, most_columns).zip(split_columns(results, task.width, most_columns));
    for (columns, destinations) in bands {
        let band = Task { width: columns.len(), ..task };
        let work = grouping::plan_reducing(&profile, band)?;
        let mut arrays = vec![all_results.slice(..band.results())?];
        if !task.rule.has(Rule::FRESH) {
            job.upload_pieces(&arrays[0], destinations.iter().map(|piece| &**piece)).await?;
        }
        if !counting {
            arrays.push(all_values.slice(..band.values())?);
            if band.width == task.width {
                job.upload(&arrays[1], values).await?;
            } else {
                let pieces: Vec<_> =
                    values.chunks(task.width).map(|row| &row[columns.clone()]).collect();
                job.upload_pieces(&arrays[1], pieces).await?;
            }
        }
        job.submit(&work, &plan.arguments(arrays.iter().map(GpuArray::raw)))?;
        job.download_pieces(&arrays[0], destinations).await?;
    }
    job.finish().await
}

/// For each band of columns, its pieces of the rows.
fn split_columns(rows: &mut [u32], width: usize, columns: usize) -> Vec<Vec<&mut [u32]>> {
    if columns == width {
        return vec![vec![rows]];
    }
    let mut bands: Vec<_> = ranges(width, columns).map(|_| Vec::new()).collect();
    for row in rows.chunks_mut(width) {
        bands.iter_mut().zip(row.chunks_mut(columns)).for_each(|(band, piece)| band.push(piece));
    }
    bands
}
