//! The tiled rank sort, whose cost grows with the square of a row's length.

use super::{Payload, Sorting};
use crate::passes::copy;
use crate::plan::{Region, Work};
use crate::shader::{SortKernel, THREADS};

/// Keeps one dispatch far below the two seconds after which desktop systems reset a GPU.
const COMPARISONS_PER_DISPATCH: u64 = 1 << 32;

/// Sorts rows of `len` keys, which must not be 0.
pub(crate) fn rank_sort(work: &mut Work, sorting: Sorting, len: usize) {
    // Other workgroups are still reading a row while one writes it, so they read a copy.
    let mut copied = |region: Region, spare: Option<Region>| {
        let spare = spare.unwrap_or_else(|| work.scratch_like(region));
        copy(work, region, spare);
        spare
    };
    let (keys, sorted_keys) = match sorting.in_place {
        true => (copied(sorting.keys, sorting.spare_keys), sorting.keys),
        false => (sorting.keys, Region::EMPTY),
    };
    let payloads = match sorting.payload {
        Payload::Carried(payloads) => copied(payloads, sorting.spare_payloads),
        Payload::None | Payload::Numbered { .. } => Region::EMPTY,
    };

    let rows = keys.len() / len;
    let quads = len.div_ceil(4);
    let (group_rows, row_groups) = ((THREADS / quads).max(1), quads.div_ceil(THREADS));
    let dispatch_rows =
        (COMPARISONS_PER_DISPATCH / (len as u64).pow(2)).clamp(1, rows as u64) as usize;
    let dispatch_rows = dispatch_rows.next_multiple_of(group_rows);
    for first_row in (0..rows).step_by(dispatch_rows) {
        let groups = dispatch_rows.min(rows - first_row).div_ceil(group_rows) * row_groups;
        work.dispatch(SortKernel::RankSort { wide: sorting.order.is_wide() }, groups)
            .effort(quads)
            .bind("keys", keys)
            .bind("payloads", payloads)
            .bind("sorted_keys", sorted_keys)
            .bind("sorted_payloads", sorting.payload.region().unwrap_or(Region::EMPTY))
            .set("first_row", first_row)
            .set("rows", rows)
            .set("len", len)
            .set("group_rows", group_rows)
            .set("row_groups", row_groups)
            .set("order", sorting.order)
            .set("write_keys", sorting.in_place)
            .with(|dispatch| sorting.payload.set_on(dispatch));
    }
}
