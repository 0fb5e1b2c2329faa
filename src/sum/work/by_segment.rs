//! Reducing segments: a thread takes a short one whole, and long ones are split by position.

use super::{Task, groups};
use crate::error::Result;
use crate::gpu::{Dispatch, Profile, Region, Work};
use crate::shader::SumKernel;
use crate::sum::rule::Rule;
use crate::sum::tuning;

/// A piece and the values before it must fit a window of 256.
const MOST_PIECE_BITS: u32 = 7;

#[derive(Clone, Copy)]
pub(super) struct Segments {
    pub offsets: Region,
    /// The offset of the first row of values.
    pub first_position: usize,
    /// The row of values at each position, if not the position itself.
    pub order: Option<Region>,
    /// The row of results for each segment, if not its own number. Empty segments then write nothing.
    pub targets: Option<Region>,
}

/// Arguments: offsets, values (unless counting), results.
pub(in crate::sum) fn plan(profile: &Profile, task: Task, first_position: usize) -> Result<Work> {
    task.check_fits(profile)?;
    profile.check_fits::<u32>("offsets", task.targets.saturating_add(1))?;
    let mut work = Work::new();
    let offsets = work.input::<u32>("offsets", task.targets + 1);
    let values = task.declare_values(&mut work, offsets);
    let results = work.output::<u32>("results", task.results());
    let segments = Segments { offsets, first_position, order: None, targets: None };
    reduce(&mut work, profile, task, segments, values, results);
    Ok(work)
}

pub(super) fn reduce(
    work: &mut Work,
    profile: &Profile,
    task: Task,
    segments: Segments,
    values: Region,
    results: Region,
) {
    let Task { rule, updates, width, .. } = task;
    let total = rule.total();
    let segment_count = segments.offsets.len() - 1;
    let piece_bits = profile.get(tuning::SUM_PIECE_BITS).min(MOST_PIECE_BITS);
    let team_bits = profile.get(tuning::SUM_TEAM_BITS).saturating_sub(width.ilog2());
    let any_long = updates > 1 << piece_bits && segment_count > 0 && !rule.has(Rule::COUNT);
    let pieces = if any_long { updates.div_ceil(1 << piece_bits) } else { 0 };
    let cell_count = pieces * width;
    let cells = work.scratch::<u32>(cell_count * total.words());
    let [hints, owners, counts] = [(); 3].map(|()| work.scratch::<u32>(pieces));

    let describe = |dispatch: &mut Dispatch| {
        dispatch
            .bind("offsets", segments.offsets)
            .bind("order", segments.order.unwrap_or(Region::EMPTY))
            .bind("targets", segments.targets.unwrap_or(Region::EMPTY))
            .bind("values", values)
            .bind("results", results)
            .bind("cells", cells)
            .bind("hints", hints)
            .bind("owners", owners)
            .bind("counts", counts)
            .set("rule", rule)
            .set("width", width)
            .set("segments", segment_count)
            .set("positions", updates)
            .set("first_position", segments.first_position)
            .set("piece_bits", piece_bits)
            .set("team_bits", team_bits)
            .set("cell_count", cell_count)
            .set("gathered", segments.order.is_some())
            .set("sparse", segments.targets.is_some());
    };
    describe(work.dispatch(SumKernel::Short(total), groups(segment_count * width)));
    describe(work.dispatch(SumKernel::Pieces(total), groups(cell_count << team_bits)));
    describe(
        work.dispatch(SumKernel::Finish(total), groups(cell_count))
            .set("first_column", 0)
            .set("owned", true),
    );
}
