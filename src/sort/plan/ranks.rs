//! Ranks, from a sort with positions and the runs of ties in it.

use super::{Divided, Task, as_rows, from_rows};
use crate::element::Format;
use crate::error::Result;
use crate::passes::order::{self, Lines, Payload, Sorting};
use crate::passes::{fill, scan};
use crate::plan::{Region, Work};
use crate::shader::codes::{RankStep, TieRank};
use crate::shader::{SortKernel, THREADS};
use crate::sort::tuning;

/// Each reads all the positions.
const MOST_SWEEPS: usize = 8;

impl Task {
    pub(in crate::sort) fn ranks(&self, work: &mut Work, len: usize, ties: TieRank) -> Result<()> {
        let keys = self.read_keys(work, len)?;
        let ranks = work.output("ranks", Format::U32, len)?;
        let divided = self.layout.divide(work, len)?;
        if let Some(shape) = divided.strided {
            let (key_rows, rank_rows) = (as_rows(work, keys, shape), work.scratch_like(ranks));
            self.add_ranks(work, divided, ties, key_rows, rank_rows);
            from_rows(work, rank_rows, ranks, shape);
        } else {
            self.add_ranks(work, divided, ties, keys, ranks);
        }
        Ok(())
    }

    fn add_ranks(
        &self,
        work: &mut Work,
        divided: Divided,
        ties: TieRank,
        keys: Region,
        ranks: Region,
    ) {
        let Divided { lines, covered, .. } = divided;
        let (sorted, positions) = (work.scratch_like(keys), work.scratch_like(ranks));
        let (row_len, offsets) = match lines {
            Lines::Segments { offsets, .. } => (0, offsets),
            Lines::Rows(len) => (len, Region::EMPTY),
            Lines::Counted(_) => (keys.len(), Region::EMPTY),
        };
        let swept = work.knob(tuning::RANKS_A_SWEEP).max(keys.len().div_ceil(MOST_SWEEPS));
        let sweep = |work: &mut Work, step, runs_before: Region, first_swept: usize| {
            let kernel = SortKernel::Ranks { wide: self.order.is_wide(), step };
            work.dispatch(kernel, keys.len().div_ceil(THREADS))
                .bind("offsets", offsets)
                .bind("keys", (step == RankStep::Map).then_some(keys))
                .bind("positions", positions)
                .bind("sorted", sorted)
                .bind("runs_before", runs_before)
                .bind("ranks", (step == RankStep::Assign).then_some(ranks))
                .set("total", keys.len())
                .set("len", row_len)
                .set("segments", offsets.len().saturating_sub(1))
                .set("order", if step == RankStep::Map { self.widened_order() } else { self.order })
                .set("ties", ties)
                .set("first_swept", first_swept)
                .set("swept", if row_len > 0 { swept } else { keys.len() });
        };
        let step = |work: &mut Work, step, runs_before| sweep(work, step, runs_before, 0);
        step(work, RankStep::Map, Region::EMPTY);
        // A sort with bad offsets writes nothing, and such positions get no rank.
        if let Lines::Segments { .. } = lines {
            fill(work, positions, u32::MAX);
        }
        let payload = Payload::Numbered { positions, origin: 0 };
        let sorting = Sorting::in_place(self.widened_order().mapped(), lines, sorted, payload);
        work.scope(|work| order::sort(work, Sorting { spare_payloads: Some(ranks), ..sorting }));

        let mut runs_before = Region::EMPTY;
        if ties == TieRank::Dense {
            runs_before = work.scratch_like(ranks);
            step(work, RankStep::Heads, runs_before);
            scan(work, runs_before);
        }
        if !covered {
            fill(work, ranks, 0);
        }
        for first in (0..row_len.max(1)).step_by(swept) {
            sweep(work, RankStep::Assign, runs_before, first);
        }
    }
}
