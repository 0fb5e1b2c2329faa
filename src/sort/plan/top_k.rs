//! The first k keys of each row in sorted order, by selection where that beats sorting.
//!
//! `wgsl/sort/select.wgsl` says why the k chunks with the best keys hold the answer. Choosing those
//! chunks, and choosing among their keys, are both smaller selections.

use super::{Task, as_rows, from_rows};
use crate::element::Format;
use crate::error::{Result, check_at_most};
use crate::passes::order::{Lines, Order, Payload, Sorting, longest_merged, sort};
use crate::plan::{Dispatch, Region, Work};
use crate::shader::codes::SelectStep;
use crate::shader::{SortKernel, THREADS};
use crate::shape::Shape;
use crate::sort::tuning;

/// Bounds one thread's loop. A chunk is at least four keys, which a thread loads at once.
const CHUNK_SHIFTS: (u32, u32) = (2, 10);

impl Task {
    /// The shape of what is taken from `len` keys.
    pub(in crate::sort) fn taken(&self, len: usize, k: usize) -> Result<Shape> {
        let shape = self.layout.shape(len)?;
        check_at_most("k", k, shape.axis_len())?;
        Ok(Shape::new(shape.outer(), k, shape.inner()))
    }

    pub(in crate::sort) fn top_k(&self, work: &mut Work, len: usize, k: usize) -> Result<()> {
        let keys = self.read_keys(work, len)?;
        let (shape, taken) = (self.layout.shape(len)?, self.taken(len, k)?);
        let packed = work.output("values", self.order.format, taken.elements())?;
        let values = self.room_for(work, packed);
        let positions = work.output("positions", Format::U32, taken.elements())?;
        let selection = Selection { order: self.widened_order(), keys, len: shape.axis_len(), k };
        if taken.elements() > 0 && shape.inner() == 1 {
            select(work, selection, values, positions);
        } else if taken.elements() > 0 {
            let keys = as_rows(work, keys, shape);
            let (value_rows, position_rows) =
                (work.scratch_like(values), work.scratch_like(positions));
            select(work, Selection { keys, ..selection }, value_rows, position_rows);
            from_rows(work, value_rows, values, taken);
            from_rows(work, position_rows, positions, taken);
        }
        self.pack(work, values, packed);
        Ok(())
    }
}

/// A thread to every eight keys of a chunk, up to 32.
fn team_shift(chunk_shift: u32) -> u32 {
    chunk_shift.saturating_sub(3).min(5)
}

/// Rows of `len` keys, of which the first `k` are wanted; `1 <= k <= len`.
#[derive(Clone, Copy)]
struct Selection {
    order: Order,
    keys: Region,
    len: usize,
    k: usize,
}

impl Selection {
    fn rows(self) -> usize {
        self.keys.len() / self.len
    }

    fn dispatch(
        self,
        work: &mut Work,
        step: SelectStep,
        threads: usize,
        chunk_shift: u32,
    ) -> &mut Dispatch {
        work.dispatch(
            SortKernel::Select { wide: self.order.is_wide(), step },
            threads.div_ceil(THREADS),
        )
        .bind("keys", self.keys)
        .set("threads", threads)
        .set("len", self.len)
        .set("k", self.k)
        .set("order", self.order)
        .set("chunk_shift", chunk_shift)
        .set("chunks", self.len.div_ceil(1 << chunk_shift))
        .set("team_shift", team_shift(chunk_shift))
    }

    /// A selection among `len` mapped keys to a row, in new scratch.
    fn narrowed(self, work: &mut Work, len: usize) -> Self {
        let keys = work.scratch_like(self.keys.slice(0, self.rows() * len));
        Self { order: self.order.mapped(), keys, len, k: self.k }
    }
}

/// Fills `positions`, and `values` unless that is empty, with k elements to a row.
fn select(work: &mut Work, selection: Selection, values: Region, positions: Region) {
    let Selection { order, keys, len, k } = selection;
    let ratio = work.knob(tuning::SELECT_RATIO).max(8);
    let is_small = len <= work.knob(tuning::LONGEST_UNSELECTED)
        || keys.len() < work.knob(tuning::FEWEST_SELECTED);
    let sorts_all = (is_small && len <= longest_merged(&work.profile, order)) || len / k < ratio;
    work.scope(|work| {
        // Chunks of sqrt(len / k) keys make the two smaller selections equal.
        let chunk_shift = (len / k).ilog2().div_ceil(2).clamp(CHUNK_SHIFTS.0, CHUNK_SHIFTS.1);
        let (sorted, taken) = if sorts_all {
            let sorted = work.scratch(keys.len());
            sort(work, Sorting::argsort(order, Lines::Rows(len), keys, sorted, 0));
            (sorted, Region::EMPTY)
        } else {
            let (taken, sorted) = (work.scratch_like(positions), work.scratch_like(positions));
            work.scope(|work| take_chunks(work, selection, chunk_shift, taken));
            let candidates = selection.narrowed(work, k << chunk_shift);
            let gather =
                selection.dispatch(work, SelectStep::Gather, candidates.keys.len(), chunk_shift);
            gather.bind("taken", taken).bind("values", candidates.keys);
            select(work, candidates, Region::EMPTY, sorted);
            (sorted, taken)
        };
        selection
            .dispatch(work, SelectStep::Take, positions.len(), chunk_shift)
            .bind("taken", taken)
            .bind("sorted", sorted)
            .bind("values", values)
            .bind("positions", positions)
            .set("sorted_len", sorted.len() / selection.rows())
            .set("through_chunks", !sorts_all)
            .set("write_values", values.len() > 0);
    });
}

/// Fills `taken` with each row's k best chunks, in rising order so that ties stay stable.
fn take_chunks(work: &mut Work, selection: Selection, chunk_shift: u32, taken: Region) {
    let bests = selection.narrowed(work, selection.len.div_ceil(1 << chunk_shift));
    let threads = bests.keys.len() << team_shift(chunk_shift);
    selection
        .dispatch(work, SelectStep::Best, threads, chunk_shift)
        .effort(1 << (chunk_shift - team_shift(chunk_shift)))
        .bind("values", bests.keys);
    select(work, bests, Region::EMPTY, taken);
    let order = Order::unsigned(bests.len.next_power_of_two().ilog2());
    sort(work, Sorting::in_place(order, Lines::Rows(selection.k), taken, Payload::None));
}
