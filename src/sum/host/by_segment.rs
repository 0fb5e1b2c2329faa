//! Reducing slices by segment, in batches of whole segments. One too long for a batch is streamed.

use super::CHUNK_WORDS;
use super::stream::{self, Targets};
use crate::error::Result;
use crate::gpu::Context;
use crate::host::Budget;
use crate::host::segments::{Limits, Rows, run_in_batches};
use crate::sum::plan::{Task, by_segment};

/// `offsets` have been checked, and `results` has a row for each segment.
pub(in crate::sum) async fn reduce(
    gpu: &Context,
    task: Task,
    offsets: &[u32],
    values: &[u8],
    results: &mut [u8],
) -> Result<()> {
    let Task { reducer, width, .. } = task;
    let widest = reducer.result.bytes.max(reducer.value_bytes()).max(4);
    // That for each of a value, an offset, a result and their scratch, which is a cell to each piece at most.
    let piece = 1 << by_segment::piece_bits(&gpu.profile());
    let scratch = widest.max(8 * reducer.words().div_ceil(piece) - 4);
    let most_values = Budget::of(gpu).holds(3 * widest + scratch);
    let most_bound = gpu.profile().max_binding_bytes / scratch - 1;
    let rows = most_values.min(most_bound).min(CHUNK_WORDS) / width;
    let positions = if reducer.takes_values() { rows } else { usize::MAX };
    let limits = Limits { segments: rows, positions, longest: positions };
    let [value_row, result_row] =
        [reducer.value_bytes(), reducer.result.bytes].map(|bytes| bytes * width);
    let input = reducer.takes_values().then_some(Rows {
        name: "values",
        bytes: values,
        row_bytes: value_row,
    });
    let outputs = vec![Rows { name: "results", bytes: &mut *results, row_bytes: result_row }];
    let plan =
        |work: &mut _, targets, updates| by_segment::plan(work, Task { updates, targets, ..task });
    for (segment, part) in
        run_in_batches(gpu, offsets, limits, Vec::from_iter(input), outputs, plan).await?
    {
        let [start, end] = [segment, segment + 1].map(|at| offsets[at] as usize);
        let task = Task { updates: end - start, targets: 1, ..task };
        let row = &mut results[segment * result_row..][..result_row];
        stream::reduce(
            gpu,
            task,
            row,
            Targets::First,
            &values[start * value_row..end * value_row],
            part,
        )
        .await?;
    }
    Ok(())
}
