//! Statistics of rows and segments that are first copied to scratch and sorted there.

use super::planner::{Planner, batches};
use super::stacks::Stacks;
use super::{Rule, Types};
use crate::element::Format;
use crate::error::Result;
use crate::passes;
use crate::passes::order::{Lines, Payload};
use crate::plan::{Region, Work};
use crate::shader::{Held, TrimKernel};
use crate::trim::statistic::Recipe;

/// Wider bounds would clip nothing more, and could overflow.
const WIDEST_SIGMA: f64 = 1e20;

/// How sorted samples divide into the sets that each have a result.
#[derive(Clone, Copy)]
enum Sets {
    /// With the cuts of each, if clipping has found them.
    Rows {
        len: usize,
        cuts: Region,
    },
    Segments {
        offsets: Region,
        needs_all: bool,
    },
}

/// A statistic of each segment, as plain data.
#[derive(Clone, Copy, Debug)]
pub(in crate::trim) struct SegmentTask {
    pub types: Types,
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
        let Self { types, recipe, min_count } = self;
        recipe.check_unclipped(0)?;
        let offsets = work.input("offsets", Format::U32, segments.saturating_add(1))?;
        work.profile.check_fits("samples", types.in_scratch(), samples)?;
        let rule = Rule { recipe, min_count: min_count.unwrap_or(1), full: 0 };
        let planner = Planner::new(work, types, rule, [samples, segments], counted)?;
        if segments > 0 {
            let each_alone = Stacks { depth: 1, inner: 1, count: samples };
            let sorted = planner.gather(work, each_alone, 0, [Region::EMPTY; 2]);
            planner.sort(
                work,
                sorted,
                Lines::Segments { offsets, longest: samples },
                Payload::None,
            );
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
        let is_scaled = calibration != [Region::EMPTY; 2] && self.held() == Held::AnyType;
        let sample = if is_scaled { self.types.scaled() } else { self.types.sample };
        for (first, count) in batches(stacks.count, self.batch / stacks.depth) {
            let batch =
                Self { types: Types { sample, ..self.types }, ..self.for_results(first, count) };
            work.scope(|work| {
                let sorted = self.gather(work, Stacks { count, ..stacks }, first, calibration);
                self.sort(work, sorted, Lines::Rows(stacks.depth), Payload::None);
                let sigmas = self.rule.recipe.sigmas;
                let cuts = sigmas.map_or(Region::EMPTY, |sigmas| batch.clip(work, sorted, sigmas));
                batch.finish_sets(work, sorted, Sets::Rows { len: stacks.depth, cuts });
            });
        }
    }

    /// Gives the cuts of each sorted row.
    fn clip(&self, work: &mut Work, sorted: Region, sigmas: [f64; 2]) -> Region {
        let (rows, depth) = (self.results.len(), self.rule.full);
        let [low, high] = sigmas.map(|sigma| (sigma.min(WIDEST_SIGMA) as f32).to_bits());
        let cuts = work.scratch(2 * rows);
        self.launch(work, TrimKernel::SigmaClip(self.held()), rows)
            .effort(5 * depth)
            .bind("sorted", sorted)
            .bind("cuts", cuts)
            .set("rows", rows)
            .set("row_len", depth)
            .set("min_count", self.rule.min_count.min(depth + 1))
            .set("low_sigma", low)
            .set("high_sigma", high);
        cuts
    }

    /// Copies the stacks from `first` to rows in scratch.
    fn gather(
        &self,
        work: &mut Work,
        stacks: Stacks,
        first: usize,
        [scale, offset]: [Region; 2],
    ) -> Region {
        let rows = self.scratch(work, stacks.count * stacks.depth);
        let bundle_shift = stacks.inner.min(stacks.count).clamp(1, 8).ilog2();
        let threads = stacks.count.next_multiple_of(1 << bundle_shift) * stacks.depth;
        let gather = self.launch(work, TrimKernel::GatherStacks(self.held()), threads);
        match self.held() {
            Held::AsF32 => gather.set("zero", 0),
            Held::AnyType => gather.result_format(self.types.scaled()),
        };
        self.read(stacks.set_on(gather))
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
        let (offsets, cuts, row_len, needs_all) = match sets {
            Sets::Rows { len, cuts } => (Region::EMPTY, cuts, len, false),
            Sets::Segments { offsets, needs_all } => (offsets, Region::EMPTY, 0, needs_all),
        };
        let short = (1..TrimKernel::SEGMENT_BLOCK).contains(&row_len);
        let blocks = if short { 0 } else { sorted.len() / TrimKernel::SEGMENT_BLOCK };
        let totals = work.scratch(self.held().frame().digits * blocks);
        passes::fill(work, totals, 0);
        let count = self.results.len();
        for (kernel, threads) in [
            (TrimKernel::SegmentBlocks(self.held()), blocks),
            (TrimKernel::SegmentFinish(self.held()), count),
        ] {
            self.write(self.launch(work, kernel, threads))
                .effort((sorted.len() / threads.max(1)).min(2 * TrimKernel::SEGMENT_BLOCK))
                .bind("sorted", sorted)
                .bind("offsets", offsets)
                .bind("cuts", cuts)
                .set("clipped", cuts.len() > 0)
                .bind("shared_words", totals)
                .set("segments", count)
                .set("samples", sorted.len())
                .set("row_len", row_len)
                .set("needs_all", needs_all);
        }
    }
}
