//! Stacks: a network if shallow, a selection if deep, and otherwise a sort in scratch.

use super::{Planner, network_slots, slot_offsets};
use crate::gpu::{Dispatch, Work};
use crate::passes;
use crate::shader::{Reading, TrimKernel};
use crate::trim::layout::Layout;
use crate::trim::{Sample, Statistic, tuning};

/// The selection counts in 16 bits.
const DEEPEST_SELECTION: u32 = 60_000;

impl<T: Sample> Planner<'_, T> {
    pub(in crate::trim) fn stacks(
        &self,
        work: &mut Work,
        layout: Layout,
        calibration: &[u32],
        vector_aligned: bool,
    ) {
        let (depth, inner, count) = (layout.window(), layout.0[2].len, layout.results());
        if depth == 0 {
            passes::fill(work, self.arrays.results, f32::NAN.to_bits());
            self.arrays.counts.into_iter().for_each(|counts| passes::fill(work, counts, 0));
            return;
        }
        let clipped = matches!(self.rule.statistic, Statistic::SigmaClippedMean { .. });
        let network_depth = self.profile.get(tuning::NETWORK_DEPTH);
        let select_depth = self.profile.get(tuning::SELECT_DEPTH).min(DEEPEST_SELECTION);
        let plain = !clipped && calibration.is_empty();
        let network = network_slots(&TrimKernel::STACK_SLOTS, depth, network_depth);
        let dispatch = if let Some(slots) = network.filter(|_| plain) {
            let reading = match T::INTEGERS {
                Some(_) => Reading::Integers,
                None if inner == 1 && vector_aligned => Reading::FloatQuads,
                None => Reading::Floats,
            };
            self.launch(work, TrimKernel::StackNetwork { slots, reading }, count)
                .set_list("offsets", slot_offsets(slots, (0..depth).map(|frame| frame * inner)))
        } else if plain && depth <= select_depth as usize {
            let [few, many] = TrimKernel::SELECT_SLOTS;
            let team = TrimKernel::THREADS / TrimKernel::SELECT_STACKS;
            let slots = if depth <= 2 * team * few as usize { few } else { many };
            self.launch(work, TrimKernel::StackSelect { slots }, count * team)
        } else {
            return self.sorted_stacks(work, layout, calibration);
        };
        set_stacks(dispatch, depth, inner, count);
    }
}

pub(super) fn set_stacks(
    dispatch: &mut Dispatch,
    depth: usize,
    inner: usize,
    count: usize,
) -> &mut Dispatch {
    dispatch.set("stacks.depth", depth).set("stacks.inner", inner).set("stacks.count", count)
}
