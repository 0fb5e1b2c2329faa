//! Reducing segments: a thread takes a short one whole, and long ones are split by position.

use super::cells::Cells;
use super::{Task, groups};
use crate::element::Format;
use crate::error::Result;
use crate::plan::{Dispatch, Profile, Region, Work};
use crate::shader::SumKernel;
use crate::sum::tuning;

/// A short segment and its old result must fit a narrow total, which takes 256 values.
const MOST_PIECE_BITS: usize = 7;

/// A thread's share of a stretch is at most 2 to this power values, to keep each workgroup brief.
const MOST_RUN_BITS: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Segments {
    pub offsets: Region,
    /// The row of values at each position, if not the position itself. The offsets then lack their
    /// first, which is 0.
    pub order: Option<Region>,
    /// The row of results for each segment, if not its own number. Empty segments then write nothing.
    pub targets: Option<Region>,
}

pub(in crate::sum) fn piece_bits(profile: &Profile) -> usize {
    profile.get(tuning::PIECE_BITS).min(MOST_PIECE_BITS)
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
    let piece_bits = piece_bits(&work.profile);
    let usual_len = updates / segment_count.max(1);
    // A whole team would find too little to do in a segment of a piece or two.
    let are_middling = (1 << piece_bits >> 1..4 << piece_bits).contains(&usual_len);
    let team_bits = work
        .knob(tuning::TEAM_BITS)
        .saturating_sub(width.ilog2() as usize + usize::from(are_middling));
    let run_bits = (task.values() / work.knob(tuning::PIECE_THREADS)).max(1).ilog2() as usize;
    let run_bits = run_bits.min(MOST_RUN_BITS);
    let stretch_bits = (run_bits + team_bits).saturating_sub(piece_bits);
    let any_long = updates > 1 << piece_bits && segment_count > 0 && reducer.takes_values();
    let pieces = if any_long { updates.div_ceil(1 << piece_bits) } else { 0 };
    let cell_rows = pieces.min(segment_count);
    let cell_count = cell_rows * width;
    let cells = work.scratch(cell_count * reducer.words());
    let notes = work.scratch(cell_rows + pieces);

    // The buffer of fewer values may be too small to bind as vectors.
    let quads = if values.len() < 4 || total.takes_any_type() { Region::EMPTY } else { values };
    let read_runs = |dispatch: &mut Dispatch| {
        dispatch
            .bind("offsets", segments.offsets)
            .bind("order", segments.order.unwrap_or(Region::EMPTY))
            .bind("targets", segments.targets.unwrap_or(Region::EMPTY))
            .bind("values", values)
            .bind("cells", cells)
            .bind("quads", quads)
            .bind("notes", notes)
            .set("cell_rows", cell_rows)
            .set("rows_by_segment", cell_rows == segment_count)
            .set("width", width)
            .set("segments", segment_count)
            .set("positions", updates)
            .set("piece_bits", piece_bits)
            .set("stretch_bits", stretch_bits)
            .set("cell_count", cell_count)
            .set("gathered", segments.order.is_some())
            .set("sparse", segments.targets.is_some());
    };
    let has_lone_rows = segments.targets.is_some()
        && reducer.is_f32_sum()
        && width >= work.knob(tuning::LONE_ROW_WIDTH);
    let (kernel, columns) = match has_lone_rows {
        true => (SumKernel::LoneRows, SumKernel::LONE_COLUMNS),
        false => (SumKernel::Short(total), 1),
    };
    let short = work.dispatch(kernel, groups(segment_count * width.div_ceil(columns)));
    read_runs(reducer.write(short, results).effort(usual_len.min(1 << piece_bits) * columns));
    let teams = pieces.div_ceil(1 << stretch_bits) * width;
    for round in reducer.rounds() {
        let long = work.dispatch(SumKernel::Pieces(total), groups(teams << team_bits));
        let effort = 1 << run_bits.max(piece_bits.saturating_sub(team_bits));
        read_runs(reducer.deposit(long, round).set("team_bits", team_bits).effort(effort));
    }
    Cells::new(task, 0..cell_count, cells)
        .owned_by(notes.slice(0, cell_rows))
        .finish(work, results);
}
