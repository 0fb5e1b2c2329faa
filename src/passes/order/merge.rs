//! The merge sort of what fits in one workgroup.

use super::{Lines, Payload, Sorting, tuning};
use crate::gpu::{Dispatch, Profile, Region, Work};
use crate::shader::sort::{Merged, SortKernel, THREADS};

fn items(profile: &Profile, wide: bool) -> u32 {
    let element_bytes = if wide { 12 } else { 8 };
    let fitting = ((profile.workgroup_bytes - 32) / (element_bytes * THREADS as u32))
        .min(profile.get(tuning::MERGE_ITEMS));
    let offered = SortKernel::merge_items(wide);
    offered.iter().copied().rfind(|&items| items <= fitting).unwrap_or(offered[0])
}

/// The most keys that one workgroup can sort.
pub(crate) fn longest_merged(profile: &Profile, wide: bool) -> usize {
    items(profile, wide) as usize * THREADS
}

pub(super) fn dispatch<'a>(
    work: &'a mut Work,
    profile: &Profile,
    sorting: Sorting,
    groups: usize,
) -> &'a mut Dispatch {
    let merged = match sorting.payload {
        _ if !sorting.in_place => Merged::Positions,
        Payload::None => Merged::Keys,
        _ => Merged::Pairs,
    };
    let wide = sorting.order.wide;
    let segments = matches!(sorting.lines, Lines::Segments { .. });
    work.dispatch(
        SortKernel::MergeSort { wide, items: items(profile, wide), merged, segments },
        groups,
    )
    .bind("keys", sorting.keys)
    .bind("payloads", sorting.payload.region())
    .set("order", sorting.order.word())
    .set("numbered", sorting.payload.is_numbered())
    .set("origin", sorting.payload.origin())
}

pub(super) fn rows(work: &mut Work, profile: &Profile, sorting: Sorting, len: usize) {
    let rows = sorting.keys.len() / len;
    let row_threads = len.div_ceil(items(profile, sorting.order.wide) as usize);
    let count = if let Lines::Counted(count) = sorting.lines { Some(count) } else { None };
    dispatch(work, profile, sorting, rows.div_ceil(THREADS / row_threads))
        .bind("count", count.unwrap_or(Region::EMPTY))
        .set("counted", count.is_some())
        .set("rows", rows)
        .set("len", len)
        .set("row_threads", row_threads);
}
