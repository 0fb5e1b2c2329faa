//! Cuts a streamed reduction into bands of results and chunks of values, and pairs them up so that
//! its cost stays in proportion to its size.

use std::ops::Range;

use super::{CHUNK_WORDS, ranges};
use crate::error::Result;
use crate::gpu::Context;
use crate::host::{Budget, zeroed};
use crate::sum::plan::Task;

/// Sorting the updates by band on the host costs about as much as this many passes over them.
const MOST_PASSES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Cutting {
    task: Task,
    chunk_len: usize,
    band_len: usize,
}

impl Cutting {
    pub(super) fn new(gpu: &Context, task: Task) -> Self {
        let (budget, profile, reducer) = (Budget::of(gpu), gpu.profile(), task.reducer);
        let binding = |bytes: usize| profile.max_binding_bytes / bytes.max(4);
        // An index and a value.
        let update_bytes = 4 + reducer.value_bytes().max(4);
        let chunk = budget.for_chunks().holds(update_bytes).min(CHUNK_WORDS);
        let chunk = chunk.min(binding(reducer.value_bytes()));
        let (cell_bytes, result_bytes) = (4 * reducer.words(), reducer.result.bytes.max(4));
        let room = budget.less(chunk.min(task.values()) * update_bytes);
        let band =
            room.holds(cell_bytes + result_bytes).min(binding(cell_bytes.max(result_bytes)) - 1);
        // Whole rows where one fits. A chunk is no longer than a band that holds only part of one.
        let in_rows =
            |len: usize| if len < task.width { len.max(1) } else { len - len % task.width };
        let chunk_len = in_rows(if band < task.width { chunk.min(band) } else { chunk });
        Self { task, chunk_len, band_len: in_rows(band) }
    }

    /// There is always one, which sees every index.
    pub(super) fn bands(self) -> Vec<Range<usize>> {
        let mut bands = Vec::from_iter(ranges(self.task.results(), self.band_len));
        bands.resize(bands.len().max(1), 0..0);
        bands
    }

    /// The chunks of the values of so many updates. None holds part of a row and more besides.
    pub(super) fn chunks(self, updates: usize) -> Vec<Range<usize>> {
        let run = self.chunk_len.max(self.task.width);
        let within = |run: Range<usize>| {
            ranges(run.len(), self.chunk_len)
                .map(move |chunk| run.start + chunk.start..run.start + chunk.end)
        };
        ranges(updates * self.task.width, run).flat_map(within).collect()
    }

    /// The results that the values of a chunk, which has its `own` indices, may reach.
    pub(super) fn reach(self, chunk: &Range<usize>, own: &[u32]) -> Range<usize> {
        let width = self.task.width;
        let (low, high) =
            own.iter().fold((u32::MAX, 0), |(low, high), &index| (low.min(index), high.max(index)));
        let at = |row: u32, column| (row as usize).saturating_mul(width).saturating_add(column);
        let (first, last) = (chunk.start % width, (chunk.end - 1) % width);
        at(low, first)..at(high, last + 1)
    }

    /// Whether the bands would pass over the chunks so often that the updates are better sorted first.
    pub(super) fn is_scattered(self, reaches: &[Range<usize>]) -> bool {
        let bands = |reach: &Range<usize>| {
            (reach.end.min(self.task.results()).saturating_sub(reach.start)).div_ceil(self.band_len)
        };
        self.band_len >= self.task.width
            && reaches.iter().map(bands).sum::<usize>() > MOST_PASSES * reaches.len()
    }

    /// The positions of the updates, band after band, and where each band's end. Bad ones are left out.
    pub(super) fn sort_by_band(self, indices: &[u32]) -> Result<(Vec<u32>, Vec<usize>)> {
        let band_rows = self.band_len / self.task.width;
        let good = (0..).zip(indices).filter(|&(_, &index)| (index as usize) < self.task.targets);
        let mut ends = vec![0; self.task.targets.div_ceil(band_rows)];
        good.clone().for_each(|(_, &index)| ends[index as usize / band_rows] += 1);
        let mut positions = zeroed(
            ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start)),
        )?;
        for (position, &index) in good {
            let end = &mut ends[index as usize / band_rows];
            positions[*end] = position;
            *end += 1;
        }
        Ok((positions, ends))
    }
}
