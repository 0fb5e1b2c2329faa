//! Sorts positions by their indices, which turns groups into segments.

use super::order::{self, Lines, Order, Payload, Sorting};
use crate::plan::{Dispatch, Region, Work};
use crate::shader::{PassKernel, SumKernel, THREADS};

/// What `wgsl/sum/parts/updates.wgsl` declares.
#[derive(Clone, Copy)]
pub(crate) struct Updates {
    pub indices: Region,
    /// The row of values that each takes, if not its own, and how many rows there are.
    pub sources: Option<(Region, usize)>,
    pub count: Option<Region>,
}

impl Updates {
    pub(crate) fn plain(indices: Region) -> Self {
        Self { indices, sources: None, count: None }
    }

    pub(crate) fn is_plain(self) -> bool {
        self.sources.is_none() && self.count.is_none()
    }

    pub(crate) fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        let (sources, rows) = self.sources.unwrap_or((Region::EMPTY, 0));
        dispatch
            .bind("indices", self.indices)
            .bind("sources", sources)
            .counted_by(self.count)
            .set("sourced", self.sources.is_some())
            .set("source_rows", rows)
    }
}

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
    pub(crate) fn sort(self, work: &mut Work, updates: Updates, are_few: bool) {
        let Self { targets, order, offsets, sparse, keys, report } = self;
        let (len, are_few) = (order.len(), are_few && updates.count.is_none());
        let (kernel, tile) = if are_few {
            (SumKernel::SortFew, THREADS)
        } else {
            (SumKernel::Keys, PassKernel::TILE)
        };
        let first = updates
            .set_on(work.dispatch(kernel, len.div_ceil(tile)))
            .bind("keys", keys)
            .set("updates", len)
            .set("target_count", targets);
        if are_few {
            first.effort(THREADS + 8 * len.div_ceil(tile)).bind("order", order);
        } else {
            let by_index = Order::unsigned(targets.max(1).ilog2() + 1);
            let positions = Payload::Numbered { positions: order, origin: 0 };
            let lines = updates.count.map_or(Lines::Rows(len), Lines::Counted);
            work.scope(|work| {
                order::sort(work, Sorting::in_place(by_index, lines, keys, positions))
            });
        }
        work.dispatch(SumKernel::Bounds, (offsets.len() + 1).div_ceil(THREADS))
            .bind("keys", keys)
            .bind("order", order)
            .bind("offsets", offsets)
            .bind("report", report)
            .counted_by(updates.count)
            .set("updates", len)
            .set("target_count", targets)
            .set("segments", offsets.len())
            .set("sparse", sparse);
    }
}
