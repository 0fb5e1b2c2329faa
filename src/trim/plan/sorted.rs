//! Statistics of rows and segments that are first copied to scratch and sorted there.

use super::stacks::set_stacks;
use super::{Planner, batches};
use crate::gpu::{Region, Work};
use crate::passes;
use crate::passes::order::{Lines, Payload};
use crate::shader::TrimKernel;
use crate::trim::layout::Layout;
use crate::trim::{Sample, Statistic};

/// Wider bounds would clip nothing more, and could overflow.
const WIDEST_SIGMA: f64 = 1e20;

/// How sorted samples divide into the sets that each have a result.
#[derive(Clone, Copy)]
enum Sets {
    Rows { len: usize },
    Segments { offsets: Region, needs_all: bool },
}

impl<T: Sample> Planner<'_, T> {
    pub(super) fn sorted_stacks(&self, work: &mut Work, layout: Layout, calibration: &[u32]) {
        let (depth, inner) = (layout.window(), layout.0[2].len);
        let calibration = work.table(calibration);
        for (first, count) in batches(layout.results(), self.batch / depth) {
            let batch = self.for_results(first, count);
            work.scope(|work| {
                let sorted = self.gather_stacks(work, [first, count], [depth, inner], calibration);
                self.sort(work, sorted, Lines::Rows(depth), Payload::None);
                match self.rule.statistic {
                    Statistic::SigmaClippedMean { low, high } => {
                        let bits = |sigma: f64| (sigma.min(WIDEST_SIGMA) as f32).to_bits();
                        batch
                            .launch(work, TrimKernel::SigmaClip, count)
                            .bind("sorted", sorted)
                            .set("rows", count)
                            .set("low_sigma", bits(low))
                            .set("high_sigma", bits(high));
                    }
                    _ => batch.finish_sets(work, sorted, Sets::Rows { len: depth }),
                }
            });
        }
    }

    pub(in crate::trim) fn segments(&self, work: &mut Work, offsets: Region, needs_all: bool) {
        let len = self.arrays.samples.len();
        let no_calibration = work.table(&[]);
        let sorted = self.gather_stacks(work, [0, len], [1, 1], no_calibration);
        self.sort(work, sorted, Lines::Segments { offsets, longest: len }, Payload::None);
        self.finish_sets(work, sorted, Sets::Segments { offsets, needs_all });
    }

    fn gather_stacks(
        &self,
        work: &mut Work,
        [first, count]: [usize; 2],
        [depth, inner]: [usize; 2],
        calibration: Region,
    ) -> Region {
        let rows = work.scratch::<f32>(count * depth);
        let abreast = inner.min(count).clamp(1, 8).ilog2();
        let threads = count.next_multiple_of(1 << abreast) * depth;
        set_stacks(self.launch(work, TrimKernel::GatherStacks, threads), depth, inner, count)
            .bind("calibration", calibration)
            .bind("rows", rows)
            .set("calibrated", calibration.len() > 0)
            .set("first_stack", first)
            .set("abreast", abreast);
        rows
    }

    fn finish_sets(&self, work: &mut Work, sorted: Region, sets: Sets) {
        let (offsets, row_len, needs_all) = match sets {
            Sets::Rows { len } => (sorted.slice(0, 0), len, false),
            Sets::Segments { offsets, needs_all } => (offsets, 0, needs_all),
        };
        let short = (1..TrimKernel::SEGMENT_BLOCK).contains(&row_len);
        let blocks = if short { 0 } else { sorted.len() / TrimKernel::SEGMENT_BLOCK };
        let totals = work.scratch::<u32>(3 * blocks);
        passes::fill(work, totals, 0);
        let count = self.arrays.results.len();
        for (kernel, threads) in
            [(TrimKernel::SegmentBlocks, blocks), (TrimKernel::SegmentFinish, count)]
        {
            self.launch(work, kernel, threads)
                .bind("sorted", sorted)
                .bind("offsets", offsets)
                .bind("shared_words", totals)
                .set("segments", count)
                .set("samples", sorted.len())
                .set("row_len", row_len)
                .set("needs_all", needs_all);
        }
    }
}
