//! Keys of 8 or 16 bits are ordered as words in scratch, so that the kernels know two widths only.

use super::Task;
use crate::passes::order::Order;
use crate::plan::{Region, Work};
use crate::shader::{PassKernel, SortKernel};

impl Task {
    fn has_short_keys(&self) -> bool {
        self.order.format.bytes < 4
    }

    /// The order of what [`widened`](Self::widened) gives.
    pub(super) fn widened_order(&self) -> Order {
        if self.has_short_keys() { Order::unsigned(self.order.bits) } else { self.order }
    }

    /// Room for `keys` as they are ordered: the array itself, unless they are short.
    pub(super) fn room_for(&self, work: &mut Work, keys: Region) -> Region {
        if self.has_short_keys() { work.scratch(keys.len()) } else { keys }
    }

    pub(super) fn widened(&self, work: &mut Work, keys: Region) -> Region {
        let words = self.room_for(work, keys);
        if self.has_short_keys() {
            let count = self.layout.count(work);
            work.dispatch(SortKernel::Widen, keys.len().div_ceil(PassKernel::TILE))
                .counted_by(count)
                .bind("keys", keys)
                .bind("words", words)
                .value_format(self.order.format)
                .set("order", Order { bits: 32, ..self.order })
                .set("len", keys.len());
        }
        words
    }

    /// Undoes [`widened`](Self::widened).
    pub(super) fn pack(&self, work: &mut Work, words: Region, keys: Region) {
        if self.has_short_keys() {
            let count = self.layout.count(work);
            work.dispatch(SortKernel::Pack, keys.len().div_ceil(PassKernel::TILE))
                .counted_by(count)
                .bind("words", words)
                .bind("results", keys)
                .result_format(self.order.format)
                .set("len", keys.len());
        }
    }
}
