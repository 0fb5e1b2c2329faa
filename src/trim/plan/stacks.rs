//! Chooses the method for stacks, by their depth and by what their statistic needs.

use super::each_frame::Summary;
use super::planner::{Planner, batches, network_slots};
use super::sets::{Layout, Sorted};
use super::{Axes, EachFrame};
use crate::element::Format;
use crate::error::Result;
use crate::passes;
use crate::passes::order::{self, Lines, Order, Payload, Sorting};
use crate::plan::{Dispatch, Region, Work};
use crate::shader::{Held, Reading, THREADS, TrimKernel};
use crate::trim::tuning;

/// The selection counts in 16 bits.
const DEEPEST_SELECTION: usize = 60_000;

/// So many stacks in an `(outer, depth, inner)` array.
#[derive(Clone, Copy)]
pub(super) struct Stacks {
    pub depth: usize,
    pub inner: usize,
    pub count: usize,
}

impl Stacks {
    /// Gives what `wgsl/trim/parts/stacks.wgsl` declares.
    pub(super) fn set_on(self, dispatch: &mut Dispatch) -> &mut Dispatch {
        dispatch
            .set("stacks.depth", self.depth)
            .set("stacks.inner", self.inner)
            .set("stacks.count", self.count)
    }
}

impl Planner {
    pub(super) fn stacks(
        &self,
        work: &mut Work,
        axes: Axes,
        calibration: [Option<&Summary>; 2],
        vector_aligned: Option<bool>,
    ) -> Result<()> {
        let stacks = Stacks { depth: axes.window(), inner: axes.lines()[2].len, count: self.len };
        let (depth, request, is_f32) = (stacks.depth, self.request, self.held() == Held::AsF32);
        let slots = |sizes| network_slots(sizes, depth, work.knob(tuning::NETWORK_DEPTH));
        let (network, clip) = (slots(&TrimKernel::STACK_SLOTS), slots(&TrimKernel::CLIP_SLOTS));
        let is_alone = self.given(EachFrame::Weights).is_none() && !request.measures.has_extras();
        let is_simple = is_alone && request.recipe.is_mean_between_cuts() && !request.has_gaps();
        let is_plain = is_simple && !self.is_scaled();
        let scales_quickly =
            is_f32 && calibration.iter().flatten().all(|numbers| numbers.are_usual);
        let is_selected = depth <= work.knob(tuning::SELECT_DEPTH).min(DEEPEST_SELECTION)
            && depth > self.deepest_sorted(work, true);

        if depth == 0 {
            passes::fill_elements(work, self.planes, self.types.result, self.types.result.nan());
            self.counts.inspect(|&counts| passes::fill(work, counts, 0));
        } else if let Some(slots) = network.filter(|_| is_plain || is_simple && scales_quickly) {
            self.by_network(work, stacks, slots, calibration, vector_aligned);
        } else if let Some(slots) = clip.filter(|_| is_alone && is_f32 && self.is_quick_mean()) {
            self.by_clipping_network(work, stacks, slots);
        } else if is_plain && is_selected {
            self.by_selection(work, stacks);
        } else if is_alone && !request.needs_order() && depth > self.deepest_sorted(work, is_plain)
        {
            self.by_tallies(work, stacks);
        } else if is_alone && request.recipe.is_mean_between_cuts() && self.suits_teams(work, depth)
        {
            self.write(self.on_teams(work, stacks, 0, true));
        } else {
            work.profile.check_fits("one stack", self.types.in_scratch(), depth)?;
            self.by_sorting(work, stacks);
        }
        Ok(())
    }

    /// Of the stacks whose cuts could be found without sorting.
    fn deepest_sorted(&self, work: &Work, is_plain: bool) -> usize {
        work.knob(match (is_plain, self.held()) {
            (true, Held::AsF32) => tuning::UNSELECTED_DEPTH,
            (true, Held::AnyType) => tuning::UNSELECTED_WIDE_DEPTH,
            (false, _) => tuning::TEAM_DEPTH,
        })
    }

    fn by_network(
        &self,
        work: &mut Work,
        stacks: Stacks,
        slots: usize,
        calibration: [Option<&Summary>; 2],
        vector_aligned: Option<bool>,
    ) {
        let Stacks { depth, inner, count } = stacks;
        let readings: &[_] = match vector_aligned {
            _ if self.held() == Held::AnyType => &[Reading::AnyType],
            _ if self.is_scaled() => &[Reading::Scaled],
            _ if !self.types.sample.is_float() => &[Reading::Integers],
            Some(true) if inner == 1 => &[Reading::FloatQuads],
            None if inner == 1 => &[Reading::FloatQuads, Reading::Floats],
            _ => &[Reading::Floats],
        };
        let of_frame = |frame: usize| {
            [(calibration[0], 1.0), (calibration[1], 0.0)].map(|(numbers, otherwise)| {
                numbers.and_then(|it| it.leading.get(frame).copied()).unwrap_or(otherwise).to_bits()
            })
        };
        for &reading in readings {
            let network = self.launch(work, TrimKernel::StackNetwork { slots, reading }, count);
            self.sort_slots(stacks.set_on(network), slots, (0..depth).map(|frame| frame * inner));
            match reading {
                Reading::Integers | Reading::AnyType => self.read(network),
                Reading::Floats | Reading::FloatQuads => network.bind("samples", self.samples),
                Reading::Scaled => self
                    .read(network)
                    .set("zero", 0)
                    .set_list("calibration", (0..slots.next_multiple_of(4)).flat_map(of_frame)),
            };
        }
    }

    /// Whether it is an `f32` mean of what is kept.
    fn is_quick_mean(&self) -> bool {
        let recipe = self.request.recipe;
        self.types.result == Format::F32 && (recipe.is_mean() || recipe.is_mean_between_cuts())
    }

    fn by_clipping_network(&self, work: &mut Work, stacks: Stacks, slots: usize) {
        let network = TrimKernel::StackClip { slots };
        let clip = self.launch(work, network, stacks.count);
        self.rule.set_estimate_on(self.clip_stacks(clip, stacks)).effort(4 * slots);
        let [.., deepest] = TrimKernel::CLIP_SLOTS;
        let each = deepest / slots;
        work.unless_idle(network, |work| {
            let doubts = self.launch(work, TrimKernel::StackDoubts, stacks.count.div_ceil(each));
            self.clip_stacks(doubts, stacks).set("each", each).effort(16 * deepest);
        });
    }

    fn clip_stacks<'a>(&self, dispatch: &'a mut Dispatch, stacks: Stacks) -> &'a mut Dispatch {
        self.rule.set_clip_on(self.write(self.read_frames(stacks.set_on(dispatch))))
    }

    fn by_selection(&self, work: &mut Work, stacks: Stacks) {
        let [few, many] = TrimKernel::SELECT_SLOTS;
        let team = THREADS / TrimKernel::SELECT_STACKS;
        // Shallower stacks of `f32` are sorted.
        let is_shallow = self.held() == Held::AnyType && stacks.depth <= 2 * team * few;
        let slots = if is_shallow { few } else { many };
        let kernel = TrimKernel::StackSelect { slots, held: self.held() };
        self.write(self.read(stacks.set_on(self.launch(work, kernel, stacks.count * team))))
            .effort((self.types.in_scratch().bytes + 1) * stacks.depth / team);
    }

    fn by_sorting(&self, work: &mut Work, stacks: Stacks) {
        let by_teams = self.suits_teams(work, stacks.depth);
        let row_len = if by_teams { stacks.depth.next_multiple_of(4) } else { stacks.depth };
        // A cut takes as much room as four samples.
        for (first, count) in batches(stacks.count, self.batch / row_len.max(4)) {
            work.scope(|work| {
                let (batch, stacks) = (self.for_results(first, count), Stacks { count, ..stacks });
                let rows = self.scratch(work, count * row_len);
                let mut sorted =
                    Sorted::new(rows, Layout::Rows(row_len), self.greatest(work, count));
                if by_teams {
                    self.on_teams(work, stacks, first, false)
                        .bind("rows", rows)
                        .set("row_quads", row_len / 4);
                } else {
                    sorted.frames =
                        self.given(EachFrame::Weights).map(|_| work.scratch(rows.len()));
                    self.gather_and_sort(work, stacks, first, sorted);
                }
                batch.finish_sets(work, sorted);
            });
        }
    }

    fn suits_teams(&self, work: &Work, depth: usize) -> bool {
        let [_, slots] = TrimKernel::SORT_SLOTS;
        let deepest = TrimKernel::StackSort { slots, means: false }.threads() * slots;
        self.held() == Held::AsF32
            && self.given(EachFrame::Weights).is_none()
            && depth <= work.knob(tuning::TEAM_DEPTH).min(deepest)
    }

    /// Sorts the stacks from `first` in registers, for their `means` or their rows.
    fn on_teams<'a>(
        &self,
        work: &'a mut Work,
        stacks: Stacks,
        first: usize,
        means: bool,
    ) -> &'a mut Dispatch {
        let [few, many] = TrimKernel::SORT_SLOTS;
        let slots = if stacks.depth <= 2 * few && !means { few } else { many };
        let (kernel, team) = (TrimKernel::StackSort { slots, means }, stacks.depth.div_ceil(slots));
        let teams = kernel.threads() / team;
        let sort = self.launch(work, kernel, stacks.count.div_ceil(teams) * kernel.threads());
        self.read_frames(stacks.set_on(sort))
            .effort(4 * slots)
            .set("first_stack", first)
            .set("team", team)
            .set("teams", teams)
    }

    /// Copies the stacks from `first` to rows, and sorts those.
    pub(super) fn gather_and_sort(
        &self,
        work: &mut Work,
        stacks: Stacks,
        first: usize,
        sorted: Sorted,
    ) {
        let bundle_shift = stacks.inner.min(stacks.count).clamp(1, 8).ilog2();
        let threads = stacks.count.next_multiple_of(1 << bundle_shift) * stacks.depth;
        let gather = |work: &mut Work, sorted: Sorted, follows_frames: bool| {
            let gather = self.launch(work, TrimKernel::GatherStacks(self.held()), threads);
            sorted
                .fill_with(self.read_frames(stacks.set_on(gather)))
                .bind("frames", sorted.frames.unwrap_or(Region::EMPTY))
                .set("numbered", sorted.frames.is_some())
                .set("follows_frames", follows_frames)
                .set("first_stack", first)
                .set("bundle_shift", bundle_shift);
        };
        gather(work, sorted, false);
        // The greatest integers tie with the missing samples, so those are first put last.
        if let Some(frames) = sorted.frames.filter(|_| self.counts_greatest()) {
            let (order, lines) = (Order::unsigned(32), Lines::Rows(stacks.depth));
            work.scope(|work| {
                order::sort(work, Sorting::in_place(order, lines, frames, Payload::None))
            });
            gather(work, sorted.uncounted(), true);
        }
        let payload = sorted.frames.map_or(Payload::None, Payload::Carried);
        self.sort(work, sorted.samples, Lines::Rows(stacks.depth), payload);
    }
}
