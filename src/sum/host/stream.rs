//! Work too large to hold at once. The totals of a band of results stay on the GPU while the updates
//! pass through in chunks, so each result is still rounded only once.

use std::ops::Range;

use super::Indices;
use super::cutting::Cutting;
use crate::error::Result;
use crate::gpu::{Arguments, Context, GpuArray};
use crate::host::{Job, Part};
use crate::plan::Work;
use crate::sum::Skipped;
use crate::sum::plan::stream::Band;
use crate::sum::plan::{Task, rows_of};

/// Where the updates go.
#[derive(Clone, Copy)]
pub(super) enum Targets<'a> {
    Indices(Indices<'a>),
    /// Indices on the GPU, whose bad ones have been accepted. Every band would pass over them all.
    Resident(&'a GpuArray<u32>),
    /// All to target 0.
    First,
}

pub(super) async fn reduce(
    gpu: &Context,
    task: Task,
    mut results: &mut [u32],
    targets: Targets<'_>,
    values: &[u32],
    part: Part,
) -> Result<Skipped> {
    let cutting = Cutting::new(gpu, task);
    let (bands, all_chunks) = (cutting.bands(), cutting.chunks(task.updates));
    let reaches = Vec::from_iter(all_chunks.iter().map(|chunk| match targets {
        Targets::Indices(Indices { indices, .. }) if bands.len() > 1 => {
            cutting.reach(chunk, Some(indices))
        }
        Targets::First => cutting.reach(chunk, None),
        _ => 0..task.results(),
    }));
    // A bad index is refused before any result is written. With one band, the GPU has seen them all by then.
    let (mut skipped, mut by_band) = (Skipped::default(), None);
    if let (Targets::Indices(indices), 2..) = (targets, bands.len()) {
        skipped = indices.review_on_host(task.targets)?;
        by_band = cutting
            .is_scattered(&reaches)
            .then(|| cutting.sort_by_band(indices.indices))
            .transpose()?;
    }

    let mut job = Job::new(gpu, Arguments::default());
    for (at, cells) in bands.iter().enumerate() {
        let (band, part) =
            (Band { task, results: cells.clone() }, part.share(at..at + 1, bands.len()));
        let own = by_band
            .as_ref()
            .map(|(positions, ends)| &positions[ends[..at].last().map_or(0, |&end| end)..ends[at]]);
        let meets = |reach: &Range<usize>| {
            bands.len() == 1 || (reach.start < cells.end && cells.start < reach.end)
        };
        let chunks = match own {
            Some(positions) => cutting.chunks(positions.len()),
            None => all_chunks
                .iter()
                .zip(&reaches)
                .filter(|(_, reach)| meets(reach))
                .map(|(chunk, _)| chunk.clone())
                .collect(),
        };
        job.plan(|work: &mut Work| band.clear(work))?;
        job.submit(part.share(0..0, 1)).await?;
        for (at, chunk) in chunks.iter().enumerate() {
            load_chunk(&mut job, &band, chunk, targets, values, own).await?;
            job.submit(part.share(at..at + 1, chunks.len())).await?;
        }
        if let (Targets::Indices(indices), 1) = (targets, bands.len()) {
            skipped = indices.review(&mut job, task.targets).await?;
        }
        let destination = results.split_off_mut(..cells.len()).unwrap_or_default();
        job.plan(|work: &mut Work| band.finish(work))?;
        if !task.reducer.fresh {
            job.upload("results", destination).await?;
        }
        job.submit(part.share(1..1, 1)).await?;
        job.download("results", destination).await?;
    }
    job.finish().await.map(|()| skipped)
}

/// Plans the adding of one chunk of the values, or of those of the updates at `positions`, and uploads it.
async fn load_chunk(
    job: &mut Job<'_>,
    band: &Band,
    chunk: &Range<usize>,
    targets: Targets<'_>,
    values: &[u32],
    positions: Option<&[u32]>,
) -> Result<()> {
    let Task { reducer, width, .. } = band.task;
    let rows = rows_of(chunk, width);
    if let Targets::Resident(indices) = targets {
        job.give("indices", indices.slice(rows.clone())?.raw());
    }
    job.plan(|work: &mut Work| band.add(work, chunk, !matches!(targets, Targets::First)))?;
    match (targets, positions) {
        (Targets::Indices(Indices { indices, .. }), Some(positions)) => {
            let own = positions[rows.clone()].iter().map(|&position| indices[position as usize]);
            job.upload("indices", &Vec::from_iter(own)).await?;
        }
        (Targets::Indices(Indices { indices, .. }), None) => {
            job.upload("indices", &indices[rows.clone()]).await?
        }
        _ => {}
    }
    match positions {
        _ if !reducer.takes_values() => Ok(()),
        Some(positions) => {
            let (column, len) = (chunk.start % width, chunk.len().min(width));
            let mut own = Vec::with_capacity(chunk.len());
            for &position in &positions[rows] {
                own.extend(values[position as usize * width + column..][..len].iter().copied());
            }
            job.upload("values", &own).await
        }
        None => job.upload("values", &values[chunk.clone()]).await,
    }
}
