//! Reducing segments: a thread takes a short one whole, and long ones are split by position.

use super::cells::Gate;
use super::{Task, groups};
use crate::element::Format;
use crate::error::Result;
use crate::plan::{Dispatch, Region, Work};
use crate::shader::SumKernel;
use crate::sum::tuning;

/// A piece and the values before it must fit a narrow total, which takes 256.
const MOST_PIECE_BITS: usize = 7;

#[derive(Clone, Copy)]
pub(super) struct Segments {
    pub offsets: Region,
    /// The row of values at each position, if not the position itself. The offsets then lack their
    /// first, which is 0.
    pub order: Option<Region>,
    /// The row of results for each segment, if not its own number. Empty segments then write nothing.
    pub targets: Option<Region>,
}

pub(in crate::sum) fn plan(work: &mut Work, task: Task) -> Result<()> {
    let results = task.declare_results(work)?;
    let offsets = work.input("offsets", Format::U32, task.targets + 1)?;
    let values = task.declare_values(work, task.values(), offsets)?;
    reduce(work, task, Segments { offsets, order: None, targets: None }, values, results);
    Ok(())
}

pub(super) fn reduce(
    work: &mut Work,
    task: Task,
    segments: Segments,
    values: Region,
    results: Region,
) {
    let Task { reducer, updates, width, .. } = task;
    let total = reducer.total();
    let segment_count = segments.offsets.len() - usize::from(segments.order.is_none());
    let piece_bits = work.knob(tuning::PIECE_BITS).min(MOST_PIECE_BITS);
    let team_bits = work.knob(tuning::TEAM_BITS).saturating_sub(width.ilog2() as usize);
    let any_long = updates > 1 << piece_bits && segment_count > 0 && reducer.takes_values();
    let pieces = if any_long { updates.div_ceil(1 << piece_bits) } else { 0 };
    let cell_count = pieces * width;
    let cells = work.scratch(cell_count * total.words());
    let [hints, owners, counts] = [(); 3].map(|()| work.scratch(pieces));

    let read_runs = |dispatch: &mut Dispatch| {
        dispatch
            .bind("offsets", segments.offsets)
            .bind("order", segments.order.unwrap_or(Region::EMPTY))
            .bind("targets", segments.targets.unwrap_or(Region::EMPTY))
            .bind("values", values)
            .bind("cells", cells)
            .bind("hints", hints)
            .set("width", width)
            .set("segments", segment_count)
            .set("positions", updates)
            .set("piece_bits", piece_bits)
            .set("cell_count", cell_count)
            .set("gathered", segments.order.is_some())
            .set("sparse", segments.targets.is_some());
    };
    let short = work.dispatch(SumKernel::Short(total), groups(segment_count * width));
    read_runs(
        reducer.write(short, results).effort((updates / segment_count.max(1)).min(1 << piece_bits)),
    );
    let long = work.dispatch(SumKernel::Pieces(total), groups(cell_count << team_bits));
    read_runs(
        reducer
            .set_on(long)
            .bind("owners", owners)
            .bind("counts", counts)
            .set("team_bits", team_bits),
    );
    reducer
        .write(work.dispatch(SumKernel::Finish(total), groups(cell_count)), results)
        .with(|dispatch| Gate::OPEN.set_on(dispatch))
        .bind("cells", cells)
        .bind("owners", owners)
        .bind("counts", counts)
        .set("width", width)
        .set("cell_count", cell_count)
        .set("first_column", 0)
        .set("turns", 1)
        .set("owned", true);
}
