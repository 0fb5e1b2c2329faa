//! Making a plan from a slice, and reducing slices by one.

use bytemuck::cast_slice;

use super::{Indices, ranges};
use crate::call::Call;
use crate::element::Format;
use crate::error::Result;
use crate::gpu::Context;
use crate::host::{Budget, Job};
use crate::plan::Work;
use crate::sum::plan::{Task, grouping};
use crate::sum::{IndexPlan, Skipped};

pub(in crate::sum) async fn make(
    gpu: &Context,
    indices: Indices<'_>,
    targets: usize,
) -> Result<(IndexPlan, Skipped)> {
    let sizes = grouping::Sizes { updates: indices.indices.len(), targets };
    let sorting = |work: &mut Work| grouping::plan_sorting(work, sizes, true);
    let plan = IndexPlan::allocate(gpu, sizes)?;
    let mut job = Call::holding(gpu, plan.arrays.clone(), sorting).start().await?;
    job.upload("indices", indices.indices).await?;
    job.submit().await?;
    Ok((plan, indices.review(&mut job, targets).await?))
}

/// Takes as many columns at a time as fit, and at least one.
pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u32],
    plan: &IndexPlan,
    values: &[u32],
) -> Result<()> {
    // Scratch takes less than a quarter as much as the values.
    let affordable = Budget::of(gpu).holds(5 * task.updates + 4 * task.targets);
    let bindable = gpu.profile().max_len(Format::U32) / task.updates.max(task.targets).max(1);
    let most_columns = affordable.min(bindable).clamp(1, task.width);

    let mut job = Job::new(gpu, plan.arrays.clone());
    let bands =
        ranges(task.width, most_columns).zip(split_columns(results, task.width, most_columns));
    for (columns, destinations) in bands {
        job.plan(|work: &mut Work| {
            grouping::plan_reducing(work, Task { width: columns.len(), ..task })
        })?;
        if !task.reducer.fresh {
            let pieces: Vec<_> = destinations.iter().map(|piece| cast_slice(piece)).collect();
            job.upload_pieces("results", pieces.into_iter()).await?;
        }
        if columns.len() == task.width && task.reducer.takes_values() {
            job.upload("values", values).await?;
        } else if task.reducer.takes_values() {
            let piece = |row: usize| cast_slice(&values[row * task.width..][columns.clone()]);
            job.upload_pieces("values", (0..task.updates).map(piece)).await?;
        }
        job.submit().await?;
        job.download_pieces("results", destinations).await?;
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
