//! Work too large to hold at once. The totals of a band of results stay on the GPU while the updates
//! pass through in chunks, so each result is still rounded only once.

use super::{CHUNK_WORDS, Indices, ranges};
use crate::element::Format;
use crate::error::Result;
use crate::gpu::{Arguments, Context};
use crate::host::{Budget, Job};
use crate::plan::Work;
use crate::sum::Skipped;
use crate::sum::plan::stream::Band;
use crate::sum::plan::{Task, rows_of};

/// An index and a value.
const BYTES_AN_UPDATE: usize = 8;

/// The most values in a chunk, and the most results in a band.
fn lengths(gpu: &Context, task: Task) -> [usize; 2] {
    let (budget, binding) = (Budget::of(gpu), gpu.profile().max_len(Format::U32));
    let chunk =
        budget.for_chunks().holds(BYTES_AN_UPDATE).min(CHUNK_WORDS).min(binding).min(task.values());
    // Beside its total, a result has its own word and at most one count.
    let total_words = task.reducer.total().words();
    let band = budget.less(chunk * BYTES_AN_UPDATE).holds(4 * (total_words + 2));
    [chunk.max(1), band.min(binding / total_words).max(1)]
}

/// Without `indices`, every update goes to target 0.
pub(super) async fn reduce(
    gpu: &Context,
    task: Task,
    results: &mut [u32],
    indices: Option<Indices<'_>>,
    values: &[u32],
) -> Result<Skipped> {
    let [chunk_len, band_len] = lengths(gpu, task);
    let chunks: Vec<_> = ranges(task.values(), chunk_len).collect();
    // The lowest and highest index of each chunk spare later bands the chunks that miss them.
    let mut reaches = Vec::new();
    if let Some(Indices { indices, .. }) = indices.filter(|_| band_len < results.len()) {
        reaches.extend(chunks.iter().map(|chunk| reach(&indices[rows_of(chunk, task.width)])));
    }

    let (mut job, mut skipped) = (Job::new(gpu, Arguments::default()), Skipped::default());
    let mut rest = results;
    for band in ranges(task.results().max(1), band_len) {
        let band = Band { task, results: band.start..band.end.min(task.results()) };
        let (is_first, rows) = (band.results.start == 0, rows_of(&band.results, task.width));
        job.plan(|work: &mut Work| band.clear(work))?;
        job.submit().await?;
        for (at, chunk) in chunks.iter().enumerate() {
            let misses = |&(low, high): &(usize, usize)| high < rows.start || low >= rows.end;
            if !is_first && reaches.get(at).is_some_and(misses) {
                continue;
            }
            job.plan(|work: &mut Work| band.add(work, chunk, indices.is_some()))?;
            if let Some(Indices { indices, .. }) = indices {
                job.upload("indices", &indices[rows_of(chunk, task.width)]).await?;
            }
            if task.reducer.takes_values() {
                job.upload("values", &values[chunk.clone()]).await?;
            }
            job.submit().await?;
        }
        // The first band has seen every index, and no result is written yet.
        if let Some(indices) = indices.filter(|_| is_first) {
            skipped = indices.review(&mut job, task.targets).await?;
        }
        let destination = rest.split_off_mut(..band.results.len()).unwrap_or_default();
        job.plan(|work: &mut Work| band.finish(work))?;
        if !task.reducer.fresh {
            job.upload("results", destination).await?;
        }
        job.submit().await?;
        job.download("results", destination).await?;
    }
    job.finish().await.map(|()| skipped)
}

fn reach(indices: &[u32]) -> (usize, usize) {
    let (low, high) =
        indices.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
    (low as usize, high as usize)
}
