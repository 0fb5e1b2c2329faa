//! Reductions of host slices, within the memory budget. Every element is handled as a `u32`.

pub(super) mod by_index;
pub(super) mod by_segment;
pub(super) mod planned;
mod stream;

use std::ops::Range;

use super::Skipped;
use crate::error::{Error, Result};
use crate::host::Job;

/// Streamed data goes in chunks of at most this many words, so that transfers overlap kernels.
const CHUNK_WORDS: usize = 1 << 23;

/// The indices of a call on slices, and what to do about those past the end.
#[derive(Clone, Copy)]
pub(super) struct Indices<'a> {
    pub indices: &'a [u32],
    pub skip_bad: bool,
}

impl Indices<'_> {
    /// Reads the job's report, and fails if it names a bad index that may not be skipped.
    async fn review(self, job: &mut Job<'_>, targets: usize) -> Result<Skipped> {
        let words = job.read("report").await?;
        self.permit(Skipped::from([words[0], words[1]]), targets)
    }

    fn permit(self, skipped: Skipped, targets: usize) -> Result<Skipped> {
        match skipped.first {
            Some(position) if !self.skip_bad => {
                Err(Error::IndexPastEnd { position, index: self.indices[position], targets })
            }
            _ => Ok(skipped),
        }
    }
}

/// `0..len` in steps of `step`.
fn ranges(len: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(step).map(move |start| start..start + step.min(len - start))
}
