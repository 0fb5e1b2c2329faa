//! Stacks: a network if shallow, a selection if deep, and otherwise a sort in scratch.

use super::Axes;
use super::planner::{Planner, network_slots};
use crate::passes;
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
        calibration: [Region; 2],
        vector_aligned: Option<bool>,
    ) {
        let stacks = Stacks { depth: axes.window(), inner: axes.0[2].len, count: axes.results() };
        let Stacks { depth, inner, count } = stacks;
        let plain = self.rule.recipe.sigmas.is_none() && calibration == [Region::EMPTY; 2];
        let network =
            network_slots(&TrimKernel::STACK_SLOTS, depth, work.knob(tuning::NETWORK_DEPTH));
        if depth == 0 {
            passes::fill_elements(work, self.results, self.types.result, self.types.result.nan());
            self.counts.inspect(|&counts| passes::fill(work, counts, 0));
        } else if let Some(slots) = network.filter(|_| plain) {
            let readings: &[_] = match vector_aligned {
                _ if self.held() == Held::AnyType => &[Reading::AnyType],
                _ if !self.types.sample.is_float() => &[Reading::Integers],
                Some(true) if inner == 1 => &[Reading::FloatQuads],
                None if inner == 1 => &[Reading::FloatQuads, Reading::Floats],
                _ => &[Reading::Floats],
            };
            for &reading in readings {
                let network = self.launch(work, TrimKernel::StackNetwork { slots, reading }, count);
                self.sort_slots(
                    stacks.set_on(network),
                    slots,
                    (0..depth).map(|frame| frame * inner),
                );
                match reading {
                    Reading::Integers | Reading::AnyType => self.read(network),
                    Reading::Floats | Reading::FloatQuads => network.bind("samples", self.samples),
                };
            }
        } else if plain && depth <= work.knob(tuning::SELECT_DEPTH).min(DEEPEST_SELECTION) {
            let [few, many] = TrimKernel::SELECT_SLOTS;
            let team = THREADS / TrimKernel::SELECT_STACKS;
            let slots = if depth <= 2 * team * few { few } else { many };
            let select = self.launch(
                work,
                TrimKernel::StackSelect { slots, held: self.held() },
                count * team,
            );
            self.write(self.read(stacks.set_on(select)))
                .effort((self.types.in_scratch().bytes + 1) * depth / team);
        } else {
            self.sorted_stacks(work, stacks, calibration);
        }
    }
}
