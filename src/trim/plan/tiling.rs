//! Chooses the tiles in which windows slide, by estimates of their cost in instructions.

use super::{Axes, Axis};
use crate::passes::order::{Order, longest_merged};
use crate::plan::{Dispatch, Profile};
use crate::shader::codes::{EdgeKind, Slide};
use crate::shader::{Held, TrimKernel};
use crate::trim::tuning;
use crate::trim::window::Footprint;

/// One result's walk through a tile must stay within a driver's limit on loops.
const LARGEST_MAD_TILE: usize = 3 << 15;
const LARGEST_TILE: usize = 1 << 18;
const LARGEST_FOLDED_TILE: usize = 1 << 12;
const MOST_RESULT_TURNS: usize = 60_000;
/// So must a usual run, which makes about this many turns at most.
const MOST_RUN_TURNS: usize = 1 << 14;
const SHORTEST_RUN: usize = 4;
/// Threads whose runs are this long share nothing in the cache.
const LONELY_RUN: usize = 64;

/// What tiles are chosen for.
#[derive(Clone, Copy)]
pub(super) struct Sliding<'a> {
    pub whole: Axes,
    pub slide: Slide,
    pub held: Held,
    pub edge: EdgeKind,
    pub footprint: Option<&'a Footprint>,
    /// The samples of a window, and how many of them are kept.
    pub full: usize,
    pub kept: usize,
    pub batch: usize,
}

/// See `wgsl/trim/parts/tiles.wgsl`.
#[derive(Clone, Copy)]
pub(super) struct Tiling<'a> {
    pub sliding: Sliding<'a>,
    /// Which of the window's axes each of its own is.
    pub order: [usize; 3],
    pub are_short: [bool; 3],
    pub block: [usize; 3],
    /// The runs into which a block is cut along the first axis.
    pub runs: usize,
}

impl<'a> Tiling<'a> {
    /// `can_fold` says that an edge repeats samples.
    pub(super) fn cheapest(sliding: Sliding<'a>, can_fold: bool, profile: &Profile) -> Self {
        let plain =
            Self { sliding, order: [2, 0, 1], are_short: [false; 3], block: [1; 3], runs: 1 };
        let turned = [[0, 1, 2], [1, 0, 2], [2, 0, 1]].map(|order| Self { order, ..plain });
        let turned =
            turned.into_iter().filter(|it| it.order[0] == 2 || it.axes()[0] != Axis::kept(1));
        let folded = turned.clone().filter_map(|it| {
            let are_short = it.axes().map(|axis| can_fold && axis.window >= 2 * axis.len);
            let sliding = Sliding { held: Held::AnyType, ..sliding };
            are_short.contains(&true).then_some(Self { sliding, are_short, ..it })
        });
        let sized = turned.chain(folded).flat_map(|it| {
            let (merged, most) = (it.longest_merged(profile), it.largest_tile());
            let lens = (0..6).map(move |log| merged >> log).chain((13..=18).map(|log| 1 << log));
            // However little room there is, a tile that holds just one window would be sorted for each result.
            let room = most.min(sliding.batch.max(2 * it.tile_len()));
            lens.map(move |len| it.grown(len.min(room))).filter(move |it| it.tile_len() <= most)
        });
        let cut = sized.flat_map(|it| {
            let fewest = it.block[0].div_ceil((MOST_RUN_TURNS / (it.spans() + 16)).max(1));
            let runs = std::iter::successors(Some(fewest), |runs| Some(runs + runs.div_ceil(2)));
            runs.take_while(move |&runs| runs == fewest || it.block[0] / runs >= SHORTEST_RUN)
                .map(move |runs| Self { runs, ..it })
        });
        let costs = cut.map(|it| (it.cost(profile), it));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(plain, |(_, it)| it)
    }

    pub(super) fn is_folded(self) -> bool {
        self.are_short.contains(&true)
    }

    /// See `wgsl/trim/parts/first_window.wgsl`.
    fn adds_first_window(self) -> bool {
        self.sliding.slide == Slide::Sums && !self.is_folded()
    }

    pub(super) fn axes(self) -> [Axis; 3] {
        self.order.map(|axis| self.sliding.whole.0[2 * axis + 1])
    }

    fn largest_tile(self) -> usize {
        match self.sliding.slide {
            _ if self.is_folded() => LARGEST_FOLDED_TILE,
            Slide::Picks => LARGEST_TILE,
            // It may add its window two samples to a turn, and look at each chunk for both cuts. Missing
            // integers, which tie with the greatest, take a third look.
            Slide::Sums => {
                let adding = (self.sliding.full + self.spans()) / 2;
                let looks = MOST_RESULT_TURNS.saturating_sub(adding)
                    / if self.sliding.held == Held::AsF32 { 2 } else { 3 };
                (looks * TrimKernel::SLIDE_CHUNK).min(LARGEST_TILE)
            }
            Slide::Mad | Slide::Folded => LARGEST_MAD_TILE,
        }
    }

    fn longest_merged(self, profile: &Profile) -> usize {
        let keys = if self.sliding.held == Held::AsF32 { Order::unsigned(32) } else { Order::WIDE };
        longest_merged(profile, keys)
    }

    pub(super) fn tile(self) -> [usize; 3] {
        let axes = self.axes();
        [0, 1, 2].map(|at| match self.are_short[at] {
            true => axes[at].len + usize::from(self.sliding.edge == EdgeKind::Fill),
            false => self.block[at] + axes[at].window - 1,
        })
    }

    fn tile_len(self) -> usize {
        self.tile().iter().product()
    }

    pub(super) fn row_len(self) -> usize {
        self.tile_len().next_multiple_of(if self.is_folded() { 4 } else { TrimKernel::SLIDE_CHUNK })
    }

    /// With the largest block whose tile has about the window's proportions and at most `len` samples.
    fn grown(mut self, len: usize) -> Self {
        let axes = self.axes();
        for at in [2, 1, 0] {
            let growing =
                (0..=at).filter(|&at| !self.are_short[at] && axes[at].results > 1).count();
            let room = (len & !(TrimKernel::SLIDE_CHUNK - 1)) as f64 / self.tile_len() as f64;
            let side = (axes[at].window as f64 * room.powf(1.0 / growing.max(1) as f64)) as usize;
            let most = (side + 1).saturating_sub(axes[at].window).max(1);
            let blocks = if self.are_short[at] { 1 } else { axes[at].results.div_ceil(most) };
            self.block[at] = axes[at].results.div_ceil(blocks);
        }
        self
    }

    fn grid(self) -> [usize; 3] {
        let axes = self.axes();
        [0, 1, 2].map(|at| axes[at].results.div_ceil(self.block[at]))
    }

    /// The axes that are kept apart, the innermost first.
    fn kept<T>(of_all: [T; super::AXES]) -> [T; 4] {
        let [a, _, b, _, c, _, d] = of_all;
        [d, c, b, a]
    }

    pub(super) fn blocks(self) -> usize {
        let kept = Self::kept(self.sliding.whole.0).map(|axis| axis.len);
        kept.into_iter().chain(self.grid()).product()
    }

    pub(super) fn run_len(self) -> usize {
        self.block[0].div_ceil(self.runs)
    }

    pub(super) fn block_threads(self) -> usize {
        self.runs * self.block[1] * self.block[2]
    }

    /// The samples that leave a window at each step.
    pub(super) fn spans(self) -> usize {
        let (axes, tile) = (self.axes(), self.tile());
        let side = |at: usize| if self.are_short[at] { tile[at] } else { axes[at].window };
        self.sliding.footprint.map_or(side(1) * side(2), |it| it.spans[self.order[0]].len())
    }

    /// What a thread's first result costs, and each later one.
    pub(super) fn result_costs(self) -> [f64; 2] {
        let Sliding { slide, full, kept, held, .. } = self.sliding;
        let (row_len, spans) = (self.row_len() as f64, self.spans() as f64);
        let (look, addition) = match held {
            _ if self.is_folded() => (60.0, 250.0),
            Held::AsF32 => (8.0, 20.0),
            Held::AnyType => (8.0, 100.0),
        };
        let members = (full as f64).min(row_len);
        let (cursors, sums, finish) = match slide {
            Slide::Sums | Slide::Folded => (2.0, addition * kept as f64 / full as f64, 300.0),
            Slide::Picks => (1.0, 0.0, 100.0),
            Slide::Mad => (6.0, 0.0, 600.0),
        };
        let moves = 16.0 + 2.0 * spans.sqrt() * row_len / members;
        let step = finish + spans * (24.0 + 2.0 * sums) + cursors * look * moves;
        let first = if self.adds_first_window() {
            look * row_len * (1.0 - kept as f64 / full as f64) + (12.0 + addition) * members
        } else {
            look * row_len * cursors.min(3.0) / 2.0 + sums * members
        };
        [300.0 + first, step]
    }

    /// With one row to a tile, neighbouring threads are a whole run apart.
    fn stride_cost(self) -> f64 {
        let lonely = match self.sliding.slide {
            _ if self.is_folded() || self.block_threads() > self.runs => 0.0,
            Slide::Picks => 600.0,
            Slide::Sums | Slide::Mad | Slide::Folded => 3000.0,
        };
        lonely * self.run_len().min(LONELY_RUN) as f64 / LONELY_RUN as f64
    }

    fn cost(self, profile: &Profile) -> f64 {
        let (row_len, blocks) = (self.row_len(), self.blocks());
        let is_merged = row_len <= self.longest_merged(profile);
        let sort = if is_merged { 27.0 * (row_len as f64).log2() } else { 650.0 };
        let width = if self.sliding.held == Held::AsF32 { 1.0 } else { 2.0 };
        // Sliding along the innermost of several axes scatters the reads and the writes.
        let scatter =
            if self.order[0] == 2 && self.block_threads() > self.runs { 100.0 } else { 0.0 };
        let percent = |knob| profile.get(knob) as f64 / 100.0;
        let sorting = (200.0 + scatter + width * sort) * percent(tuning::TILE_SORT_COST);

        let [first, step] = self.result_costs();
        let at_once = blocks.min((self.sliding.batch / row_len).max(1)) * self.block_threads();
        let idling = |knob| (profile.get(knob) as f64 / at_once as f64).max(1.0);
        let busy =
            if self.adds_first_window() { tuning::ADDING_THREADS } else { tuning::BUSY_THREADS };
        let striding = self.stride_cost() * percent(tuning::STRIDE_COST);
        let run = first * idling(busy)
            + self.run_len() as f64 * (step + scatter + striding) * idling(tuning::BUSY_THREADS);
        let cost = blocks as f64 * (sorting * row_len as f64 + run * self.block_threads() as f64);
        if self.is_folded() { cost * percent(tuning::FOLDING_COST) } else { cost }
    }

    /// How far up a place each axis's field is, and its mask.
    fn fields(self) -> [[usize; 3]; 2] {
        let masks = self.tile().map(|side| side.next_power_of_two() - 1);
        let width = |at: usize| masks[at].count_ones() as usize + 1;
        [[width(1) + width(2), width(2), 0], masks]
    }

    /// The bits of a place that lie in no field.
    pub(super) fn guards(self) -> u32 {
        let [shifts, masks] = self.fields();
        !(0..3).map(|at| (masks[at] << shifts[at]) as u32).sum::<u32>()
    }

    /// Gives what `wgsl/trim/parts/tiles.wgsl` declares, for so many blocks from the first.
    pub(super) fn set_on(
        self,
        dispatch: &mut Dispatch,
        (first, count): (usize, usize),
    ) -> &mut Dispatch {
        let (whole, axes, [shifts, masks]) = (self.sliding.whole, self.axes(), self.fields());
        let [samples, results] = [whole.steps(|axis| axis.len), whole.steps(|axis| axis.results)];
        let own = |steps: [usize; super::AXES]| self.order.map(|axis| steps[2 * axis + 1]);
        dispatch
            .set("first_block", first)
            .set("blocks", count)
            .set("row_len", self.row_len())
            .set("tiles.edge", self.sliding.edge)
            .set_list("tiles.lens", axes.map(|axis| axis.len))
            .set_list("tiles.result_lens", axes.map(|axis| axis.results))
            .set_list("tiles.sides", axes.map(|axis| axis.window))
            .set_list("tiles.firsts", axes.map(|axis| (axis.before as u32).wrapping_neg()))
            .set_list("tiles.are_short", self.are_short)
            .set_list("tiles.block", self.block)
            .set_list("tiles.tile", self.tile())
            .set_list("tiles.grid", self.grid())
            .set_list("tiles.sample_steps", own(samples))
            .set_list("tiles.result_steps", own(results))
            .set_list("tiles.shifts", shifts)
            .set_list("tiles.masks", masks)
            .set_list("tiles.kept_lens", Self::kept(whole.0).map(|axis| axis.len))
            .set_list("tiles.kept_sample_steps", Self::kept(samples))
            .set_list("tiles.kept_result_steps", Self::kept(results))
    }
}
