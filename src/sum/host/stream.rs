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

/// The updates of a task, ready to pass through each of its bands.
pub(super) struct Stream<'a> {
    cutting: Cutting,
    targets: Targets<'a>,
    values: &'a [u8],
    pub bands: Vec<Band>,
    /// Each with the results that it may reach.
    chunks: Vec<(Range<usize>, Range<usize>)>,
    /// See [`Cutting::sort_by_band`].
    by_band: Option<(Vec<u32>, Vec<usize>)>,
    /// Known once the first band is filled.
    pub skipped: Skipped,
}

pub(super) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u8],
    targets: Targets<'_>,
    values: &[u8],
    part: Part,
) -> Result<Skipped> {
    let (mut stream, bytes) = (Stream::new(gpu, task, targets, values)?, task.reducer.result.bytes);
    let (mut job, mut rest) = (Job::new(gpu, Arguments::default()), &mut *results);
    for at in 0..stream.bands.len() {
        let part = part.share(at..at + 1, stream.bands.len());
        stream.fill(&mut job, at, part).await?;
        let band = &stream.bands[at];
        let destination = rest.split_off_mut(..band.results.len() * bytes).unwrap_or_default();
        job.plan(|work: &mut Work| band.finish(work))?;
        if task.reducer.joins() {
            job.upload("results", destination).await?;
        }
        job.submit(part.share(1..1, 1)).await?;
        job.download("results", destination).await?;
    }
    job.finish().await?;
    if task.reducer.gives_positions() {
        stream.restore_positions(bytemuck::cast_slice_mut(results));
    }
    Ok(stream.skipped)
}

impl<'a> Stream<'a> {
    pub(super) fn new(
        gpu: &Context,
        task: Task,
        targets: Targets<'a>,
        values: &'a [u8],
    ) -> Result<Self> {
        let cutting = Cutting::new(gpu, task);
        let bands =
            Vec::from_iter(cutting.bands().into_iter().map(|results| Band { task, results }));
        let chunks = cutting.chunks(task.updates);
        let reach = |chunk| match targets {
            Targets::Indices(Indices { indices, .. }) if bands.len() > 1 => {
                Ok(cutting.reach(chunk, &indices.slice(rows_of(chunk, task.width)).narrow()?))
            }
            Targets::First => Ok(cutting.reach(chunk, &[0])),
            _ => Ok(0..task.results()),
        };
        let reaches = chunks.iter().map(reach).collect::<Result<Vec<_>>>()?;
        // A bad index is refused before any result is written. With one band, the GPU has seen them all by then.
        let (mut skipped, mut by_band) = (Skipped::default(), None);
        if let (Targets::Indices(indices), 2..) = (targets, bands.len()) {
            skipped = indices.review_on_host(task.targets)?;
            by_band = cutting
                .is_scattered(&reaches)
                .then(|| cutting.sort_by_band(&indices.indices.narrow()?))
                .transpose()?;
        }
        let chunks = chunks.into_iter().zip(reaches).collect();
        Ok(Self { cutting, targets, values, bands, chunks, by_band, skipped })
    }

    /// The positions of a band's own updates, if they have been sorted by band.
    fn positions(&self, at: usize) -> Option<&[u32]> {
        let (positions, ends) = self.by_band.as_ref()?;
        Some(&positions[ends[..at].last().map_or(0, |&end| end)..ends[at]])
    }

    /// Makes the totals of band `at`.
    pub(super) async fn fill(&mut self, job: &mut Job<'_>, at: usize, part: Part) -> Result<()> {
        let (band, is_alone) = (&self.bands[at], self.bands.len() == 1);
        let meets = |reach: &Range<usize>| {
            is_alone || (reach.start < band.results.end && band.results.start < reach.end)
        };
        let chunks = match self.positions(at) {
            Some(positions) => self.cutting.chunks(positions.len()),
            None => self
                .chunks
                .iter()
                .filter(|(_, reach)| meets(reach))
                .map(|(chunk, _)| chunk.clone())
                .collect(),
        };
        job.plan(|work: &mut Work| band.clear(work))?;
        job.submit(part.share(0..0, 1)).await?;
        let rounds = Vec::from_iter(band.task.reducer.rounds());
        for step in 0..rounds.len() * chunks.len() {
            self.load(job, at, &chunks[step % chunks.len()], rounds[step / chunks.len()]).await?;
            job.submit(part.share(step..step + 1, rounds.len() * chunks.len())).await?;
        }
        if let (Targets::Indices(indices), true) = (self.targets, is_alone) {
            self.skipped = indices.review(job, band.task.targets).await?;
        }
        Ok(())
    }

    /// Plans the adding of one chunk of the values, or of the band's own, and uploads it.
    async fn load(
        &self,
        job: &mut Job<'_>,
        at: usize,
        chunk: &Range<usize>,
        round: usize,
    ) -> Result<()> {
        let (band, targets, positions) = (&self.bands[at], self.targets, self.positions(at));
        let Task { reducer, width, .. } = band.task;
        let (rows, bytes) = (rows_of(chunk, width), reducer.value_bytes());
        if let Targets::Resident(indices) = targets {
            job.give("indices", indices.slice(rows.clone())?.raw());
        }
        job.plan(|work: &mut Work| {
            band.add(work, chunk, round, !matches!(targets, Targets::First))
        })?;
        match (targets, positions) {
            (Targets::Indices(Indices { indices, .. }), Some(positions)) => {
                job.upload("indices", &indices.gather(&positions[rows.clone()])).await?;
            }
            (Targets::Indices(Indices { indices, .. }), None) => {
                job.upload_indices("indices", indices.slice(rows.clone())).await?
            }
            _ => {}
        }
        match positions {
            _ if !reducer.takes_values() => Ok(()),
            Some(positions) => {
                let (column, len) = (chunk.start % width, chunk.len().min(width));
                let mut own = Vec::with_capacity(chunk.len() * bytes);
                for &position in &positions[rows] {
                    let first = position as usize * width + column;
                    own.extend_from_slice(&self.values[first * bytes..][..len * bytes]);
                }
                job.upload("values", &own).await
            }
            None => {
                job.upload("values", &self.values[chunk.start * bytes..chunk.end * bytes]).await
            }
        }
    }

    /// Where the GPU has seen only a band's own updates, it has counted positions among those.
    fn restore_positions(&self, results: &mut [u32]) {
        for (at, band) in self.bands.iter().enumerate() {
            let Some(positions) = self.positions(at) else { return };
            for result in &mut results[band.results.clone()] {
                *result = positions.get(*result as usize).map_or(*result, |&position| position);
            }
        }
    }
}
