//! Reductions of host slices, within the memory budget. Values and results are handled as bytes.

pub(super) mod by_index;
pub(super) mod by_segment;
mod cutting;
pub(super) mod partial;
pub(super) mod planned;
pub(super) mod sourced;
mod stream;

use std::ops::Range;

use super::Skipped;
use super::plan::Task;
use crate::error::Result;
use crate::host::{IndexSlice, Job};

/// Streamed data goes in chunks of at most this many words, so that transfers overlap kernels.
const CHUNK_WORDS: usize = 1 << 23;

/// The indices of a call on slices, and what to do about those past the end.
#[derive(Clone, Copy)]
pub(super) struct Indices<'a> {
    pub indices: IndexSlice<'a>,
    pub skip_bad: bool,
}

impl Indices<'_> {
    /// Reads the job's report, and fails if it names a bad index that may not be skipped.
    async fn review(self, job: &mut Job<'_>, targets: usize) -> Result<Skipped> {
        self.permit(job.skipped().await?, targets)
    }

    /// [`review`](Self::review), without the GPU.
    fn review_on_host(self, targets: usize) -> Result<Skipped> {
        let (count, first) = self.indices.bad(targets)?;
        self.permit(Skipped { count, first }, targets)
    }

    fn permit(self, skipped: Skipped, targets: usize) -> Result<Skipped> {
        match skipped.first {
            Some(position) if !self.skip_bad => Err(self.indices.refusal(position, targets)),
            _ => Ok(skipped),
        }
    }
}

/// Uploads the results that are to be joined, and the values, as far as the task reads them.
async fn upload_operands(
    job: &mut Job<'_>,
    task: Task,
    results: &[u8],
    values: &[u8],
) -> Result<()> {
    if task.reducer.joins() {
        job.upload("results", results).await?;
    }
    if task.reducer.takes_values() {
        job.upload("values", values).await?;
    }
    Ok(())
}

/// `0..len` in steps of `step`.
fn ranges(len: usize, step: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    (0..len).step_by(step).map(move |start| start..start + step.min(len - start))
}
