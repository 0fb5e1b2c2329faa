//! Sorts positions by their indices, which turns groups into segments.

use super::order::{self, Lines, Order, Payload, Sorting};
use crate::plan::{Region, Work};
use crate::shader::{SumKernel, THREADS};

/// The arrays that group some positions. Those whose indices are not below `targets` come last.
#[derive(Clone, Copy)]
pub(crate) struct Grouped {
    pub targets: usize,
    pub order: Region,
    /// Without the first, which is 0. `wgsl/sum/bounds.wgsl` says what `sparse` makes of them.
    pub offsets: Region,
    pub sparse: bool,
    /// The sorted indices.
    pub keys: Region,
    /// Two words: the number of bad indices, and the position of the first.
    pub report: Region,
}

impl Grouped {
    /// Indices that `are_few` are each ranked by counting.
    pub(crate) fn sort(self, work: &mut Work, indices: Region, are_few: bool) {
        let Self { targets, order, offsets, sparse, keys, report } = self;
        let (updates, groups) = (order.len(), order.len().div_ceil(THREADS));
        let first = work
            .dispatch(if are_few { SumKernel::SortFew } else { SumKernel::Keys }, groups)
            .bind("indices", indices)
            .bind("keys", keys)
            .set("updates", updates)
            .set("target_count", targets);
        if are_few {
            first.effort(THREADS + 8 * groups).bind("order", order);
        } else {
            let by_index = Order::unsigned(targets.max(1).ilog2() + 1);
            let positions = Payload::Numbered { positions: order, origin: 0 };
            let sorting = Sorting::in_place(by_index, Lines::Rows(updates), keys, positions);
            work.scope(|work| order::sort(work, sorting));
        }
        work.dispatch(SumKernel::Bounds, (offsets.len() + 1).div_ceil(THREADS))
            .bind("keys", keys)
            .bind("order", order)
            .bind("offsets", offsets)
            .bind("report", report)
            .set("updates", updates)
            .set("target_count", targets)
            .set("segments", offsets.len())
            .set("sparse", sparse);
    }
}
