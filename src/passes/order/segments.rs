//! Segments of mixed lengths: batches of short ones for the merge sort, tiles for the long ones.

use super::{Sorting, merge, radix};
use crate::passes::{fill, scan};
use crate::plan::{Region, Work};
use crate::shader::codes::SegmentStep;
use crate::shader::{SortKernel, THREADS};

pub(super) fn sort(work: &mut Work, sorting: Sorting, offsets: Region, longest: usize) {
    let total = sorting.keys.len();
    let capacity = merge::capacity(&work.profile, sorting.order, true, longest.min(total));
    let batch_len = capacity.keys;
    let window = batch_len - batch_len / 8;
    let windows = total.div_ceil(window) + 1;
    let radix_tile = radix::ranking(&work.profile, sorting).tile();

    let invalid = work.scratch(1);
    let batches = work.scratch(4 * windows);
    let window_tiles = work.scratch(windows);
    let step = |work: &mut Work, step, threads: usize, tile_lines: Option<Region>| {
        work.dispatch(SortKernel::Segments(step), threads.div_ceil(THREADS))
            .bind("offsets", offsets)
            .bind("invalid", invalid)
            .bind("batches", batches)
            .bind("window_tiles", window_tiles)
            .bind("tile_lines", tile_lines)
            .set("threads", threads)
            .set("segments", offsets.len() - 1)
            .set("len", total)
            .set("window", window)
            .set("windows", windows)
            .set("batch_len", batch_len)
            .set("radix_tile", radix_tile);
    };
    fill(work, invalid, 0);
    step(work, SegmentStep::Check, offsets.len(), None);
    step(work, SegmentStep::Windows, windows, None);
    merge::dispatch(work, capacity, sorting, 2 * (windows - 1))
        .bind("offsets", offsets)
        .bind("batches", batches);

    if longest.min(total) > batch_len {
        // A long segment has one tile to more than a batch, or at most two to more than a tile.
        let tiles = (total / batch_len.min(radix_tile / 2)).min(total / radix_tile + offsets.len());
        let tile_lines = work.scratch(4 * tiles);
        scan(work, window_tiles);
        step(work, SegmentStep::Tiles, tiles, Some(tile_lines));
        radix::segments(work, sorting, tile_lines, tiles);
    }
}
