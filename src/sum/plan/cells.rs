//! Totals in GPU memory that every update is added to with integer atomics.

use std::ops::Range;

use super::{REPORT_WORDS, Task, groups};
use crate::passes::Updates;
use crate::plan::{Dispatch, Region, Work};
use crate::shader::SumKernel;
use crate::sum::tuning;

/// So many small or large workgroups of a scatter fill a large GPU.
const BUSY_GROUPS: [usize; 2] = [1024, 128];

/// The totals of a band of a task's results, which may begin and end inside a row.
pub(super) struct Cells {
    task: Task,
    band: Range<usize>,
    totals: Region,
    gate: Gate,
    /// The row of results that each row of totals goes to, if not its own.
    owners: Option<Region>,
}

/// Lets kernels run only if the method of ranges has declined: see `wgsl/sum/parts/gate.wgsl`.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub tally: Region,
    pub declines_from: usize,
}

impl Gate {
    pub(super) const OPEN: Self = Self { tally: Region::EMPTY, declines_from: 0 };

    pub(super) fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        dispatch.bind("tally", self.tally).set("declines_from", self.declines_from)
    }
}

/// Some of a task's values, which may begin and end inside a row, and the updates of those rows.
pub(super) struct Chunk {
    pub first_value: usize,
    pub updates: Updates,
    pub len: usize,
    pub values: Region,
}

/// The rows that a range of elements touches.
pub(in crate::sum) fn rows_of(elements: &Range<usize>, width: usize) -> Range<usize> {
    elements.start / width..elements.end.div_ceil(width)
}

/// How many of so many items each thread takes.
fn turns(work: &Work, items: usize) -> usize {
    (items / work.knob(tuning::CELL_THREADS)).clamp(1, 16)
}

impl Cells {
    /// The words that `len` totals need, in whole vectors.
    pub(super) fn words(task: Task, len: usize) -> usize {
        // Saturates below the top, so that a 32-bit host can still round up and add.
        let totals = len.saturating_mul(task.reducer.words()).min(usize::MAX / 2);
        // One more word says which digits are in use.
        (totals + usize::from(task.reducer.total().has_digits())).next_multiple_of(4)
    }

    /// To be cleared or added to, `totals` has the length of [`Self::words`].
    pub(super) fn new(task: Task, band: Range<usize>, totals: Region) -> Self {
        Self { task, band, totals, gate: Gate::OPEN, owners: None }
    }

    pub(super) fn behind(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    pub(super) fn owned_by(self, owners: Region) -> Self {
        Self { owners: Some(owners), ..self }
    }

    /// Empties the cells and the report.
    pub(super) fn clear(&self, work: &mut Work, report: Region) {
        let quads = self.totals.len() / 4;
        let turns = turns(work, quads);
        work.dispatch(SumKernel::Clear, groups(quads.div_ceil(turns)).max(1))
            .set("turns", turns)
            .with(|dispatch| self.gate.set_on(dispatch))
            .bind("cells", self.totals)
            .bind("report", report)
            .set("quads", quads);
    }

    /// One of the reducer's rounds, of which the first reports.
    pub(super) fn add(&self, work: &mut Work, chunk: &Chunk, round: usize, report: Region) {
        let report = if round == 0 { report } else { work.scratch(REPORT_WORDS) };
        let Task { reducer, targets, width, .. } = self.task;
        let large = work.profile.max_threads >= SumKernel::scatter_threads(true)
            && work.profile.workgroup_bytes >> 10 >= work.knob(tuning::LARGE_TABLE_KIB);
        let threads = SumKernel::scatter_threads(large);
        let all_steps = chunk.len.div_ceil(SumKernel::STEP * threads);
        // In whole waves of workgroups: a few more would leave most of the GPU waiting for them.
        let busy = BUSY_GROUPS[usize::from(large)];
        let turns = all_steps.div_ceil(busy).max(1);
        let steps = turns.div_ceil(turns.div_ceil(work.knob(tuning::STEPS).max(1)));
        let groups = all_steps.div_ceil(steps);
        let plain = chunk.updates.is_plain();
        let kernel = SumKernel::Scatter { total: reducer.total(), large, plain };
        reducer
            .deposit(work.dispatch(kernel, groups), round)
            .effort(8 * SumKernel::STEP * steps)
            .with(|dispatch| self.gate.set_on(dispatch))
            .with(|dispatch| match plain {
                true => dispatch.bind("indices", chunk.updates.indices),
                false => chunk.updates.set_on(dispatch).set("groups", groups),
            })
            .bind("values", chunk.values)
            .bind("cells", self.totals)
            .bind("report", report)
            .set("width", width)
            .set("target_count", targets)
            .set("first_cell", self.band.start)
            .set("cell_count", self.band.len())
            .set("value_count", chunk.len)
            .set("first_update", chunk.first_value / width)
            .set("first_column", chunk.first_value % width)
            .set("steps", steps);
    }

    /// Joins the totals to the band's `results`.
    pub(super) fn finish(&self, work: &mut Work, results: Region) {
        let Task { reducer, width, .. } = self.task;
        let turns = turns(work, self.band.len());
        let finish = work
            .dispatch(SumKernel::Finish(reducer.total()), groups(self.band.len().div_ceil(turns)));
        finish.effort(4 * turns).set("turns", turns);
        reducer
            .write(finish, results)
            .bind("cells", self.totals)
            .with(|dispatch| self.gate.set_on(dispatch))
            .bind("owners", self.owners.unwrap_or(Region::EMPTY))
            .set("width", width)
            .set("cell_count", self.band.len())
            .set("owned", self.owners.is_some());
    }
}
