//! Statistics of rows and segments that are first copied to scratch and sorted there.

use super::Rule;
use super::planner::{Planner, batches, launch, sort};
use super::stacks::Stacks;
use crate::element::Format;
use crate::error::Result;
use crate::passes;
use crate::passes::order::{Lines, Payload};
use crate::plan::{Region, Work};
use crate::shader::TrimKernel;
use crate::trim::statistic::Recipe;

/// Wider bounds would clip nothing more, and could overflow.
const WIDEST_SIGMA: f64 = 1e20;

/// How sorted samples divide into the sets that each have a result.
#[derive(Clone, Copy)]
enum Sets {
    Rows { len: usize },
    Segments { offsets: Region, needs_all: bool },
}

/// A statistic of each segment, as plain data.
#[derive(Clone, Copy, Debug)]
pub(in crate::trim) struct SegmentTask {
    pub format: Format,
    pub recipe: Recipe,
    /// Without one, all of a segment's samples must be present.
    pub min_count: Option<usize>,
}

impl SegmentTask {
    pub(in crate::trim) fn plan(
        self,
        work: &mut Work,
        [samples, segments]: [usize; 2],
        counted: bool,
    ) -> Result<()> {
        let Self { format, recipe, min_count } = self;
        recipe.check_unclipped(0)?;
        let offsets = work.input("offsets", Format::U32, segments.saturating_add(1))?;
        work.profile.check_fits("samples", Format::F32, samples)?;
        let rule = Rule { recipe, min_count: min_count.unwrap_or(1), full: 0 };
        let planner = Planner::new(work, format, rule, [samples, segments], counted)?;
        if segments > 0 {
            let each_alone = Stacks { depth: 1, inner: 1, count: samples };
            let sorted = planner.gather(work, each_alone, 0, [Region::EMPTY; 2]);
            sort(work, sorted, Lines::Segments { offsets, longest: samples }, Payload::None);
            planner.finish_sets(
                work,
                sorted,
                Sets::Segments { offsets, needs_all: min_count.is_none() },
            );
        }
        Ok(())
    }
}

impl Planner {
    pub(super) fn sorted_stacks(&self, work: &mut Work, stacks: Stacks, calibration: [Region; 2]) {
        for (first, count) in batches(stacks.count, self.batch / stacks.depth) {
            let batch = self.for_results(first, count);
            work.scope(|work| {
                let sorted = self.gather(work, Stacks { count, ..stacks }, first, calibration);
                sort(work, sorted, Lines::Rows(stacks.depth), Payload::None);
                let Some(sigmas) = self.rule.recipe.sigmas else {
                    return batch.finish_sets(work, sorted, Sets::Rows { len: stacks.depth });
                };
                let [low, high] = sigmas.map(|sigma| (sigma.min(WIDEST_SIGMA) as f32).to_bits());
                batch
                    .write(launch(work, TrimKernel::SigmaClip, count))
                    .effort(6 * stacks.depth)
                    .bind("sorted", sorted)
                    .set("rows", count)
                    .set("low_sigma", low)
                    .set("high_sigma", high);
            });
        }
    }

    /// Copies the stacks from `first` to rows in scratch.
    fn gather(
        &self,
        work: &mut Work,
        stacks: Stacks,
        first: usize,
        [scale, offset]: [Region; 2],
    ) -> Region {
        let rows = work.scratch(stacks.count * stacks.depth);
        let bundle_shift = stacks.inner.min(stacks.count).clamp(1, 8).ilog2();
        let threads = stacks.count.next_multiple_of(1 << bundle_shift) * stacks.depth;
        self.read(stacks.set_on(launch(work, TrimKernel::GatherStacks, threads)))
            .bind("scale", scale)
            .bind("offset", offset)
            .bind("rows", rows)
            .set("scaled", scale.len() > 0)
            .set("shifted", offset.len() > 0)
            .set("first_stack", first)
            .set("bundle_shift", bundle_shift);
        rows
    }

    fn finish_sets(&self, work: &mut Work, sorted: Region, sets: Sets) {
        let (offsets, row_len, needs_all) = match sets {
            Sets::Rows { len } => (Region::EMPTY, len, false),
            Sets::Segments { offsets, needs_all } => (offsets, 0, needs_all),
        };
        let short = (1..TrimKernel::SEGMENT_BLOCK).contains(&row_len);
        let blocks = if short { 0 } else { sorted.len() / TrimKernel::SEGMENT_BLOCK };
        let totals = work.scratch(3 * blocks);
        passes::fill(work, totals, 0);
        let count = self.results.len();
        for (kernel, threads) in
            [(TrimKernel::SegmentBlocks, blocks), (TrimKernel::SegmentFinish, count)]
        {
            self.write(launch(work, kernel, threads))
                .effort((sorted.len() / threads.max(1)).min(2 * TrimKernel::SEGMENT_BLOCK))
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
