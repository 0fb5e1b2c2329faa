//! The results of sets of samples that have been sorted in scratch.

use std::ops::Range;

use super::EachFrame;
use super::planner::Planner;
use crate::passes;
use crate::plan::{Dispatch, Region, Work};
use crate::shader::codes::Measured;
use crate::shader::{Held, TrimKernel};
use crate::trim::{Center, Spread, tuning};

/// A set that needs more rounds of clipping has no result. Recorded work takes a dispatch for every few.
pub(in crate::trim) const MOST_ROUNDS: usize = 4096;
/// The words of a set's record in `cuts`, and of a node in a tree of moments.
pub(in crate::trim) const CUT_WORDS: usize = 4;
const NODE_WORDS: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Rows(usize),
    /// With these offsets.
    Segments(Region),
}

#[derive(Clone, Copy)]
pub(super) struct Sorted {
    pub samples: Region,
    layout: Layout,
    /// See `wgsl/trim/parts/rows.wgsl`.
    greatest: Option<Region>,
    /// The frame of each sample, if they have weights.
    pub frames: Option<Region>,
}

/// The stored levels of a tree of moments over so many samples.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    pub first_level: u32,
    pub samples: usize,
    pub nodes: Region,
}

/// What the kernels that search sorted sets are given.
#[derive(Clone, Copy)]
pub(super) struct Judged {
    pub sorted: Sorted,
    pub tree: Tree,
    pub cuts: Region,
    pub page_shift: u32,
}

/// One dispatch of `wgsl/trim/set_clip.wgsl`.
#[derive(Clone, Copy)]
pub(in crate::trim) struct Turn {
    pub is_first: bool,
    pub is_last: bool,
    pub most_rounds: usize,
}

impl Tree {
    pub(super) fn node_len(level: u32) -> usize {
        TrimKernel::MOMENT_PIECE << (4 * (level - 1))
    }

    pub(super) fn words(first_level: u32, samples: usize) -> usize {
        2 * NODE_WORDS * (samples / Self::node_len(first_level))
    }

    /// Those of which a set of this length has a node.
    pub(super) fn levels(self, longest: usize) -> impl Iterator<Item = u32> {
        (self.first_level..=6).take_while(move |&level| Self::node_len(level) <= longest)
    }

    /// Gives what `wgsl/trim/parts/tree.wgsl` declares.
    fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        dispatch
            .bind("nodes", self.nodes)
            .set("first_level", self.first_level)
            .set("first_nodes", self.samples / Self::node_len(self.first_level))
    }
}

impl Sorted {
    pub(super) fn new(samples: Region, layout: Layout, greatest: Option<Region>) -> Self {
        Self { samples, layout, greatest, frames: None }
    }

    pub(super) fn uncounted(self) -> Self {
        Self { greatest: None, ..self }
    }

    fn longest(self) -> usize {
        match self.layout {
            Layout::Rows(len) => len,
            Layout::Segments(_) => self.samples.len(),
        }
    }

    fn count_greatest(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        dispatch
            .bind("greatest", self.greatest.unwrap_or(Region::EMPTY))
            .set("counts_greatest", self.greatest.is_some())
    }

    /// Gives what `wgsl/trim/parts/rows.wgsl` declares.
    pub(super) fn fill_with(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        self.count_greatest(dispatch).bind("rows", self.samples)
    }

    /// The blocks that a long set's sum is divided into.
    fn blocks(self) -> usize {
        let is_short = self.longest() < TrimKernel::SET_BLOCK;
        if is_short { 0 } else { self.samples.len() / TrimKernel::SET_BLOCK }
    }
}

impl Planner {
    /// Whether a sample that is present can tie with a missing one.
    pub(super) fn counts_greatest(&self) -> bool {
        self.request.has_gaps()
            && self.types.sample.integers().is_some()
            && self.types.sample.bytes == 8
    }

    pub(super) fn greatest(&self, work: &mut Work, sets: usize) -> Option<Region> {
        let greatest = self.counts_greatest().then(|| work.scratch(sets));
        greatest.inspect(|&greatest| passes::fill(work, greatest, 0))
    }

    pub(super) fn needs_moments(&self) -> bool {
        let clip = self.request.recipe.clip;
        clip.is_some_and(|clip| clip.spread == Spread::Std || clip.center == Center::Mean)
            || self.request.measures.plane(Measured::Deviation).is_some()
    }

    pub(super) fn finish_sets(&self, work: &mut Work, sorted: Sorted) {
        let (request, weights) = (self.request, self.given(EachFrame::Weights));
        if request.recipe.is_mean_between_cuts() && !request.needs_order() && weights.is_none() {
            return self.average(work, sorted, None);
        }
        let cuts = self.judge_all(work, sorted);
        match weights.zip(sorted.frames) {
            _ if !request.recipe.is_mean() => {}
            _ if request.measures.plane(Measured::Statistic).is_none() => {}
            Some((weights, frames)) => self.weigh(work, sorted, cuts, [weights, frames]),
            None => self.average(work, sorted, Some(cuts)),
        }
    }

    /// A dispatch that is given what `wgsl/trim/parts/sets.wgsl` declares.
    fn on_sets<'a>(
        &self,
        work: &'a mut Work,
        kernel: fn(Held) -> TrimKernel,
        threads: usize,
        sorted: Sorted,
    ) -> &'a mut Dispatch {
        let (offsets, row_len) = match sorted.layout {
            Layout::Rows(len) => (Region::EMPTY, len),
            Layout::Segments(offsets) => (offsets, 0),
        };
        self.launch(work, kernel(self.held()), threads)
            .effort((sorted.samples.len() / threads.max(1)).min(2 * TrimKernel::SET_BLOCK))
            .bind("sorted", sorted.samples)
            .bind("offsets", offsets)
            .set("sets", self.len)
            .set("sorted_len", sorted.samples.len())
            .set("row_len", row_len)
    }

    /// Gives what `wgsl/trim/parts/set_cuts.wgsl` declares.
    fn cutting<'a>(&self, dispatch: &'a mut Dispatch, sorted: Sorted) -> &'a mut Dispatch {
        let has_nan = self.held() == Held::AsF32 || self.types.sample.is_float();
        sorted
            .count_greatest(dispatch)
            .set("needs_all", self.request.min_count.is_none())
            .set("has_gaps", has_nan || self.request.has_gaps())
    }

    /// Makes the nodes of one level that begin at these positions.
    pub(super) fn grow(
        &self,
        work: &mut Work,
        sorted: Sorted,
        tree: Tree,
        level: u32,
        positions: Range<usize>,
    ) {
        let count = positions.len() / Tree::node_len(level);
        tree.set_on(self.on_sets(work, TrimKernel::MomentTree, count, sorted))
            .effort(if level == tree.first_level { 4 * Tree::node_len(level) } else { 512 })
            .set("level", level)
            .set("first_position", positions.start)
            .set("count", count);
    }

    /// Gives the cut of each set.
    fn judge_all(&self, work: &mut Work, sorted: Sorted) -> Region {
        let (samples, longest) = (sorted.samples.len(), sorted.longest());
        let first_level = if longest > work.knob(tuning::ESTIMATED_RUN) { 1 } else { 2 };
        let words = if self.needs_moments() { Tree::words(first_level, samples) } else { 0 };
        let cuts = work.scratch(CUT_WORDS * self.len);
        work.scope(|work| {
            let tree = Tree { first_level, samples, nodes: work.scratch(words) };
            for level in tree.levels(longest).filter(|_| words > 0) {
                self.grow(work, sorted, tree, level, 0..samples);
            }
            let judged = Judged { sorted, tree, cuts, page_shift: 0 };
            // Every round but the last drops a sample.
            let rounds = self.request.recipe.clip.map_or(0, |clip| clip.rounds);
            let rounds = rounds.min(longest.clamp(1, MOST_ROUNDS));
            let step = work.knob(tuning::ROUNDS_A_DISPATCH);
            for done in (0..rounds).step_by(step) {
                let (is_first, is_last) = (done == 0, done + step >= rounds);
                let turn = Turn { is_first, is_last, most_rounds: step.min(rounds - done) };
                let clip = |work: &mut Work| self.clip(work, judged, turn);
                if is_first {
                    clip(work);
                } else {
                    work.unless_idle(TrimKernel::SetClip(self.held()), clip);
                }
            }
            if self.is_measured() {
                self.measure(work, judged);
            }
        });
        cuts
    }

    /// Whether `wgsl/trim/set_measures.wgsl` has a cut or a measure to give.
    pub(super) fn is_measured(&self) -> bool {
        self.request.recipe.clip.is_none() || self.searched_planes().iter().any(Option::is_some)
    }

    /// The planes that `wgsl/trim/set_measures.wgsl` writes.
    fn searched_planes(&self) -> [Option<usize>; 5] {
        let (recipe, [own, median, deviation, lower, upper]) =
            (self.request.recipe, self.request.measures.planes);
        let [lower, upper] = [lower, upper].map(|plane| plane.filter(|_| recipe.clip.is_none()));
        [own.filter(|_| !recipe.is_mean()), median, deviation, lower, upper]
    }

    /// A dispatch that is given what `wgsl/trim/parts/judging.wgsl` declares and imports.
    fn judging<'a>(
        &self,
        work: &'a mut Work,
        kernel: fn(Held) -> TrimKernel,
        Judged { sorted, tree, cuts, page_shift }: Judged,
        planes: [Option<usize>; 5],
    ) -> &'a mut Dispatch {
        let start = |at: usize| Some(planes.get(at).copied()?? * self.plane_len);
        let dispatch = tree.set_on(self.on_sets(work, kernel, self.len, sorted));
        self.write_to(self.cutting(dispatch, sorted), self.planes)
            .bind("cuts", cuts)
            .set_list("planes", (0..8).map(|at| start(at).unwrap_or(u32::MAX as usize)))
            .set("page_shift", page_shift)
    }

    pub(super) fn clip(&self, work: &mut Work, judged: Judged, turn: Turn) {
        let planes @ [.., lower, upper] = self.request.measures.planes;
        let (estimated, usual) =
            (work.knob(tuning::ESTIMATED_RUN), judged.sorted.samples.len() / self.len);
        let clip = self.judging(work, TrimKernel::SetClip, judged, planes);
        if self.held() == Held::AsF32 {
            // An estimate makes no bounds.
            let longest = if lower.or(upper).is_some() { 0 } else { estimated };
            self.rule.set_estimate_on(clip).set("longest_estimated", longest).set("zero", 0);
        }
        self.rule
            .set_clip_on(clip)
            .effort(turn.most_rounds * (64 + usual.min(estimated)))
            .set("is_first", turn.is_first)
            .set("is_last", turn.is_last)
            .set("most_rounds", turn.most_rounds);
    }

    pub(super) fn measure(&self, work: &mut Work, judged: Judged) {
        let measure = self.judging(work, TrimKernel::SetMeasures, judged, self.searched_planes());
        self.rule.set_quantile_on(measure).set("clipped", self.request.recipe.clip.is_some());
    }

    fn average(&self, work: &mut Work, sorted: Sorted, cuts: Option<Region>) {
        let blocks = if self.request.recipe.is_mean() { sorted.blocks() } else { 0 };
        let totals = work.scratch(self.held().frame().digits * blocks);
        passes::fill(work, totals, 0);
        let steps: [(fn(_) -> _, _); 2] =
            [(TrimKernel::SetBlocks, blocks), (TrimKernel::SetMeans, self.len)];
        for (kernel, threads) in steps {
            self.write(self.cutting(self.on_sets(work, kernel, threads, sorted), sorted))
                .bind("sorted_quads", sorted.samples)
                .bind("cuts", cuts.unwrap_or(Region::EMPTY))
                .set("judged", cuts.is_some())
                .bind("shared_words", totals);
        }
    }

    fn weigh(&self, work: &mut Work, sorted: Sorted, cuts: Region, [weights, frames]: [Region; 2]) {
        let totals = work.scratch(2 * self.held().weighted_frame().digits * sorted.blocks());
        passes::fill(work, totals, 0);
        for (adds_blocks, threads) in [(true, sorted.blocks()), (false, self.len)] {
            self.write(self.on_sets(work, TrimKernel::Weigh, threads, sorted))
                .effort(256 + 8 * sorted.longest().min(2 * TrimKernel::SET_BLOCK))
                .bind("cuts", cuts)
                .bind("frames", frames)
                .bind("weights", weights)
                .bind("shared_words", totals)
                .set("adds_blocks", adds_blocks);
        }
    }
}
