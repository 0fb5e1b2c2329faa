//! The merge sort of what fits in one workgroup.

use super::{Lines, Order, Payload, Sorting, tuning};
use crate::plan::{Dispatch, Profile, Work};
use crate::shader::sort::{Merged, SortKernel};

/// A size of workgroup, and the keys that it holds.
#[derive(Clone, Copy)]
pub(super) struct Capacity {
    threads: usize,
    pub keys: usize,
}

/// The smallest workgroup that holds `len` keys, or the largest that the device allows.
pub(super) fn capacity(profile: &Profile, order: Order, segments: bool, len: usize) -> Capacity {
    let wide = order.is_wide();
    let of = |threads| Capacity { threads, keys: threads * SortKernel::merge_items(wide) };
    let most_threads = profile.max_threads.min(profile.get(tuning::MERGE_THREADS));
    let offered = SortKernel::merge_threads(wide, segments);
    let mut chosen = of(offered[0]);
    for larger in offered.iter().copied().map(of) {
        let fits = (larger.keys + 4) * order.format.bytes <= profile.workgroup_bytes;
        if chosen.keys < len && fits && larger.threads <= most_threads {
            chosen = larger;
        }
    }
    chosen
}

/// The longest row that one workgroup can sort.
pub(crate) fn longest_merged(profile: &Profile, order: Order) -> usize {
    capacity(profile, order, false, usize::MAX).keys
}

pub(super) fn dispatch(
    work: &mut Work,
    Capacity { threads, .. }: Capacity,
    sorting: Sorting,
    groups: usize,
) -> &mut Dispatch {
    let merged = match sorting.payload {
        _ if !sorting.in_place => Merged::Positions,
        Payload::None => Merged::Keys,
        _ => Merged::Pairs,
    };
    let wide = sorting.order.is_wide();
    let segments = matches!(sorting.lines, Lines::Segments { .. });
    work.dispatch(SortKernel::MergeSort { wide, threads, merged, segments }, groups)
        .bind("keys", sorting.keys)
        .bind("payloads", sorting.payload.region())
        .set("order", sorting.order)
        .with(|dispatch| sorting.payload.set_on(dispatch))
}

pub(super) fn rows(work: &mut Work, sorting: Sorting, len: usize) {
    let rows = sorting.keys.len() / len;
    let capacity = capacity(&work.profile, sorting.order, false, len);
    let row_threads = len.div_ceil(SortKernel::merge_items(sorting.order.is_wide()));
    dispatch(work, capacity, sorting, rows.div_ceil(capacity.threads / row_threads))
        .counted_by(sorting.lines.count())
        .set("rows", rows)
        .set("len", len)
        .set("row_threads", row_threads);
}
