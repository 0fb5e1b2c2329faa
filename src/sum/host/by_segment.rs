//! Reducing slices by segment, in batches of whole segments. One too long for a batch is streamed.

use bytemuck::{cast_slice, cast_slice_mut};

use super::CHUNK_WORDS;
use super::stream::{self, Targets};
use crate::element::Format;
use crate::error::Result;
use crate::gpu::Context;
use crate::host::Budget;
use crate::host::segments::{Limits, Rows, run_in_batches};
use crate::sum::plan::{Task, by_segment};

/// A word each for a value, an offset, a result and their scratch.
const BYTES_A_VALUE: usize = 16;

/// `offsets` have been checked, and `results` has a row for each segment.
pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    offsets: &[u32],
    values: &[u32],
    results: &mut [u32],
) -> Result<()> {
    let Task { reducer, width, .. } = task;
    let most_values =
        Budget::of(gpu).holds(BYTES_A_VALUE).min(gpu.profile().max_len(Format::U32) - 1);
    let rows = most_values.min(CHUNK_WORDS) / width;
    let positions = if reducer.takes_values() { rows } else { usize::MAX };
    let (limits, row_bytes) = (Limits { segments: rows, positions, longest: positions }, 4 * width);
    let input = reducer.takes_values().then(|| Rows {
        name: "values",
        bytes: cast_slice(values),
        row_bytes,
    });
    let outputs = vec![Rows { name: "results", bytes: cast_slice_mut(results), row_bytes }];
    let plan =
        |work: &mut _, targets, updates| by_segment::plan(work, Task { updates, targets, ..task });
    for (segment, part) in run_in_batches(gpu, offsets, limits, input, outputs, plan).await? {
        let [start, end] = [segment, segment + 1].map(|at| offsets[at] as usize);
        let task = Task { updates: end - start, targets: 1, ..task };
        let row = &mut results[segment * width..][..width];
        stream::reduce(gpu, task, row, Targets::First, &values[start * width..end * width], part)
            .await?;
    }
    Ok(())
}
