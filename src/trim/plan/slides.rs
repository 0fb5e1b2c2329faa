//! Windows that slide through tiles, each of which is sorted once.

use super::planner::{Planner, batches, launch};
use super::rule::words;
use super::tiling::{Sliding, Tiling};
use super::windows::Outside;
use super::{Axes, FOOTPRINT, Types};
use crate::element::Format;
use crate::error::Result;
use crate::passes::order::{Lines, Payload};
use crate::plan::{Dispatch, Region, Work};
use crate::shader::TrimKernel;
use crate::shader::codes::{EdgeKind, Slide};
use crate::trim::tuning;
use crate::trim::window::Footprint;

/// The instructions of one unit of a dispatch's effort.
const INSTRUCTIONS_A_STEP: f64 = 32.0;

impl Planner {
    pub(super) fn slide(
        &self,
        work: &mut Work,
        whole: Axes,
        outside: Outside,
        footprint: Option<&Footprint>,
    ) -> Result<()> {
        let (recipe, full) = (self.rule.recipe, self.rule.full);
        let sliding = Sliding {
            whole,
            slide: recipe.slide(),
            held: self.held(),
            edge: outside.kind,
            footprint,
            full,
            kept: recipe.low_and_kept(full).1,
            batch: self.batch,
        };
        let can_fold = footprint.is_none() && !outside.is_missing();
        let tiling = Tiling::cheapest(sliding, can_fold, &work.profile);
        let table = footprint.map(|it| work.input(FOOTPRINT, Format::U32, it.words)).transpose()?;
        let mut planner = *self;
        planner.types = Types { held: tiling.sliding.held, ..self.types };
        let batch = self.batch * self.types.in_scratch().bytes / planner.types.in_scratch().bytes;
        for blocks in batches(tiling.blocks(), batch / tiling.row_len()) {
            work.scope(|work| planner.slide_blocks(work, tiling, blocks, outside, table));
        }
        Ok(())
    }

    fn slide_blocks(
        &self,
        work: &mut Work,
        tiling: Tiling<'_>,
        blocks: (usize, usize),
        outside: Outside,
        table: Option<Region>,
    ) {
        let (count, row_len, is_mean) = (blocks.1, tiling.row_len(), self.rule.recipe.is_mean());
        let (rows, places) = (self.scratch(work, count * row_len), work.scratch(count * row_len));
        let unsorted = if is_mean { self.scratch(work, rows.len()) } else { Region::EMPTY };
        let threads = count * row_len.div_ceil(TrimKernel::GATHER_PIECE) * 32;
        let gather = self.launch(work, TrimKernel::GatherTiles(self.held()), threads);
        self.read_with_gaps(tiling.set_on(gather, blocks))
            .bind("rows", rows)
            .bind("places", places)
            .bind("unsorted", unsorted)
            .set("keeps_tiles", is_mean)
            .set_list("fill", words(self.types.hold(outside.constant)))
            .set("fills_gaps", outside.constant.is_none());
        self.sort(work, rows, Lines::Rows(row_len), Payload::Carried(places));
        let ranks = work.scratch(rows.len());
        tiling
            .set_on(launch(work, TrimKernel::RankTiles, rows.len()), blocks)
            .bind("places", places)
            .bind("ranks", ranks);

        let slide = if tiling.is_folded() { Slide::Folded } else { tiling.sliding.slide };
        let (kernel, run_len) = (TrimKernel::WindowSlide(slide, self.held()), tiling.run_len());
        let progress = work.scratch(count * tiling.block_threads());
        let most_visits = work.knob(tuning::MOST_VISITS);
        let may_stop = run_len > 1 && run_len * most_turns(tiling) > most_visits;
        let [first, step] = tiling.result_costs().map(|cost| cost / INSTRUCTIONS_A_STEP);
        let run = |work: &mut Work, finishes: bool| {
            let (threads, len) = if finishes { (run_len, 1) } else { (1, run_len) };
            let dispatch = self.launch(work, kernel, progress.len() * threads);
            set_window(tiling.set_on(dispatch, blocks), tiling, table);
            self.rule
                .set_quantile_on(self.write(dispatch))
                .effort((first + step * len as f64) as usize)
                .bind("sorted", rows)
                .bind("places", places)
                .bind("ranks", ranks)
                .bind("unsorted", (is_mean || tiling.is_folded()).then_some(unsorted))
                .bind("progress", progress)
                .set("run_len", run_len)
                .set("runs", tiling.runs)
                .set(
                    "most_visits",
                    if may_stop && !finishes { most_visits } else { u32::MAX as usize },
                )
                .set("finishes", finishes);
        };
        run(work, false);
        if may_stop {
            work.unless_idle(kernel, |work| run(work, true));
        }
    }
}

/// The turns of loops that one result can take, if its cursors cross the whole tile.
fn most_turns(tiling: Tiling<'_>) -> usize {
    let looks = tiling.row_len() / if tiling.is_folded() { 1 } else { TrimKernel::SLIDE_CHUNK };
    let crossings = if tiling.sliding.slide == Slide::Picks { 2 } else { 36 };
    tiling.spans() + 200 + looks * crossings
}

/// Gives the spans of `wgsl/trim/window_slide.wgsl`, and what `members.wgsl` or `copies.wgsl` declares.
fn set_window(dispatch: &mut Dispatch, tiling: Tiling<'_>, table: Option<Region>) {
    let (Tiling { sliding, order, .. }, axes, tile) = (tiling, tiling.axes(), tiling.tile());
    let mut span_steps = [0; 3];
    for (at, axis) in order.into_iter().enumerate() {
        span_steps[axis] = tile[at + 1..].iter().product();
    }
    dispatch
        .set("spans", tiling.spans())
        .set("first_span", sliding.footprint.map_or(0, |it| it.spans[order[0]].start))
        .set_list("span_steps", span_steps);
    if tiling.is_folded() {
        let periods = axes.map(|axis| match sliding.edge {
            EdgeKind::Symmetric => 2 * axis.len,
            EdgeKind::Mirror => (2 * axis.len - 2).max(1),
            EdgeKind::Wrap | EdgeKind::Fill | EdgeKind::Nearest => axis.len,
        });
        dispatch
            .set_list("periods", periods)
            .set_list("laps", [0, 1, 2].map(|at| axes[at].window / periods[at]))
            .set_list("rests", [0, 1, 2].map(|at| axes[at].window % periods[at]));
    } else {
        let steps = sliding.whole.steps(|axis| axis.window);
        dispatch
            .bind("footprint", table.unwrap_or(Region::EMPTY))
            .set("has_footprint", table.is_some())
            .set("guards", tiling.guards())
            .set_list("footprint_steps", order.map(|axis| steps[2 * axis + 1]));
    }
}
