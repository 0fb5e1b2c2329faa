//! Sums of floats in workgroup memory: each tile of updates is split by the range of its targets, and a
//! workgroup then adds up one range. Where many updates meet, the GPU declines, and cells take them.

use super::Task;
use super::cells::{Chunk, Gate};
use crate::plan::{Profile, Region, Work};
use crate::shader::SumKernel;
use crate::shader::sum::{
    F32_WORDS, MOST_RANGES, RANGE_BLOCK, RANGE_SLOTS, RANGE_THREADS, RANGE_TILE,
};
use crate::sum::tuning;

/// So many workgroups fill a large GPU.
const FEWEST_RANGES: usize = 256;
/// The words of a total that most values need: two digits, and one for their carries.
const USUAL_WORDS: usize = 3;
const TILES_A_GROUP: usize = 4;
/// The GPU declines if so many updates lie in long runs. A few threads would be left with them all.
const IN_LONG_RUNS: usize = 1024;

/// How the targets of a task are divided.
#[derive(Clone, Copy)]
pub(super) struct Ranges {
    task: Task,
    count: usize,
    /// The words in which a workgroup adds.
    slots: usize,
}

impl Ranges {
    /// `None` where cells are better, or the only way that fits.
    pub(super) fn of(profile: &Profile, task: Task) -> Option<Self> {
        let Task { reducer, updates, targets, width } = task;
        let knob = |knob| profile.get(knob);
        let suits = reducer.is_f32_sum()
            && width == 1
            && updates >= knob(tuning::RANGES_FROM_UPDATES)
            && (knob(tuning::RANGES_FROM_TARGETS)..=knob(tuning::RANGES_TO_TARGETS))
                .contains(&targets);
        let fits = !profile.is_frugal
            && profile.max_threads >= RANGE_THREADS
            && updates.div_ceil(RANGE_TILE) <= profile.max_binding_bytes / (8 * RANGE_TILE);
        let room = profile.workgroup_bytes.min(knob(tuning::RANGES_KIB) << 10);
        let slots = RANGE_SLOTS.into_iter().rfind(|slots| suits && fits && 4 * slots <= room)?;
        let count = (targets * USUAL_WORDS).div_ceil(slots).next_power_of_two();
        Some(Self { task, count: count.clamp(FEWEST_RANGES, MOST_RANGES), slots })
    }

    /// Adds the updates to the results, or else opens the gate for `cells`, which it plans.
    pub(super) fn add_or(
        self,
        work: &mut Work,
        chunk: &Chunk,
        [results, report]: [Region; 2],
        cells: impl FnOnce(&mut Work, Gate),
    ) {
        let gate = Gate { tally: work.scratch(2), declines_from: IN_LONG_RUNS };
        work.scope(|work| {
            let split = self.split(work, chunk, report, gate.tally);
            work.unless_idle(SumKernel::RangeSplit, |work| self.add(work, split, results, gate));
        });
        work.unless_idle(SumKernel::RangeSplit, |work| cells(work, gate));
    }

    fn tiles(self) -> usize {
        self.task.updates.div_ceil(RANGE_TILE)
    }

    /// Gives the updates and their runs.
    fn split(self, work: &mut Work, chunk: &Chunk, report: Region, tally: Region) -> [Region; 2] {
        let Task { reducer, updates, targets, .. } = self.task;
        let (tiles, groups) = (self.tiles(), self.tiles().div_ceil(TILES_A_GROUP));
        let split = [2 * RANGE_TILE, self.count].map(|words| work.scratch(tiles * words));
        let verdict = work.scratch(1);
        // Chance alone does not bring a range so many of a tile's updates.
        let long_from = 3 * RANGE_TILE / self.count + work.knob(tuning::LONG_RUN_MARGIN);
        let steps = [(SumKernel::RangeSurvey, 1), (SumKernel::RangeSplit, groups)];
        for (kernel, groups) in steps {
            let dispatch = work
                .dispatch(kernel, groups)
                .bind("indices", chunk.updates.indices)
                .bind("verdict", verdict)
                .bind("tally", tally)
                .bind("report", report)
                .set("range_bits", self.count.ilog2())
                .set("updates", updates)
                .set("target_count", targets)
                .set("long_from", long_from);
            if kernel == SumKernel::RangeSplit {
                reducer
                    .set_on(dispatch.effort(16 * TILES_A_GROUP).with_shortcuts())
                    .bind("values", chunk.values)
                    .bind("split_updates", split[0])
                    .bind("runs", split[1])
                    .set("tiles", tiles)
                    .set("groups", groups)
                    // For the count of terms, the sign, and the result that they are joined to.
                    .set("headroom", updates.ilog2() + 3);
            }
        }
        split
    }

    fn add(self, work: &mut Work, [updates, runs]: [Region; 2], results: Region, gate: Gate) {
        let Self { task, count, slots } = self;
        let range_len = task.targets.div_ceil(RANGE_BLOCK * count) * RANGE_BLOCK;
        let most_slices = range_len.div_ceil(slots / F32_WORDS);
        task.reducer
            .write(work.dispatch(SumKernel::RangeAdd { slots }, count * most_slices), results)
            .effort(3 * task.updates / (count * RANGE_THREADS))
            .with(|dispatch| gate.set_on(dispatch))
            .bind("split_updates", updates)
            .bind("runs", runs)
            .set("range_bits", count.ilog2())
            .set("range_len", range_len)
            .set("target_count", task.targets)
            .set("tiles", self.tiles())
            // Half as many threads as the average run is long.
            .set("team_bits", (RANGE_TILE / count / 2).ilog2());
    }
}
