//! Very deep stacks, whose cuts come from tallies: see `wgsl/trim/parts/searches.wgsl`.

use super::planner::{Planner, batches};
use super::stacks::Stacks;
use crate::passes;
use crate::plan::{Region, Work};
use crate::shader::codes::TallyStep;
use crate::shader::{Held, THREADS, TrimKernel};

/// The stacks of a workgroup, where they lie side by side, and the bits that leave it room for their bins.
const BUNDLE: usize = 8;
const BUNDLED_BITS: u32 = (TrimKernel::TALLY_BINS / BUNDLE / 2).ilog2();
/// The most bits to a pass.
pub(super) const MOST_BITS: u32 = (TrimKernel::TALLY_BINS / 2).ilog2();

/// The words of the records that come before the tallies, for each stack.
const RECORD_WORDS: usize = 12;

/// The words that last from one pass to the next.
#[derive(Clone, Copy)]
pub(super) struct Tallies {
    pub tallies: Region,
    pub digits: Region,
}

/// One dispatch, for which so many leading bits of the cuts are known.
#[derive(Clone, Copy)]
pub(in crate::trim) struct Pass {
    pub step: TallyStep,
    known: u32,
    digit_bits: u32,
}

impl Pass {
    /// Whether it reads the samples.
    pub(in crate::trim) fn reads(self) -> bool {
        matches!(self.step, TallyStep::Tally | TallyStep::Add)
    }
}

impl Planner {
    /// The words of the tallies and of the digits of one stack.
    pub(super) fn tally_words(&self, digit_bits: u32) -> [usize; 2] {
        [RECORD_WORDS + (2 << digit_bits), self.held().frame().digits]
    }

    pub(super) fn passes(&self, digit_bits: u32) -> Vec<Pass> {
        let bits = if self.held() == Held::AsF32 { 32 } else { self.types.sample.bits() };
        let pass = |step, known| Pass { step, known, digit_bits: digit_bits.min(64 - known) };
        let searching = (0..bits)
            .step_by(digit_bits as usize)
            .flat_map(|known| [TallyStep::Tally, TallyStep::Choose].map(|step| pass(step, known)));
        let adding = self.request.recipe.is_mean().then_some(pass(TallyStep::Add, bits));
        searching.chain(adding).chain([pass(TallyStep::Finish, bits)]).collect()
    }

    pub(super) fn by_tallies(&self, work: &mut Work, stacks: Stacks) {
        let words = self.tally_words(BUNDLED_BITS);
        for (first, count) in batches(stacks.count, self.batch / words[0]) {
            work.scope(|work| {
                let [tallies, digits] = words.map(|words| work.scratch(count * words));
                let (batch, stacks) = (self.for_results(first, count), Stacks { count, ..stacks });
                for pass in self.passes(BUNDLED_BITS) {
                    let tallies = Tallies { tallies, digits };
                    tallies.clear_for(work, pass, count);
                    batch.tally(work, pass, stacks, first, tallies);
                }
            });
        }
    }

    pub(super) fn tally(
        &self,
        work: &mut Work,
        pass: Pass,
        stacks: Stacks,
        first: usize,
        arrays: Tallies,
    ) {
        let dispatch = if pass.reads() {
            let bundle = if stacks.inner.min(stacks.count) >= BUNDLE / 2 { BUNDLE } else { 1 };
            let bundles = stacks.count.div_ceil(bundle);
            let chunks = stacks.depth.div_ceil(TrimKernel::TALLY_SHARE * THREADS / bundle);
            let tally =
                self.launch(work, TrimKernel::StackTally(self.held()), bundles * chunks * THREADS);
            self.read_frames(stacks.set_on(tally))
                .effort(TrimKernel::TALLY_SHARE)
                .set("first_stack", first)
                .set("bundle_shift", bundle.ilog2())
                .set("bundles", bundles)
        } else {
            let search = self.launch(work, TrimKernel::StackSearch(self.held()), stacks.count);
            self.rule.set_quantile_on(self.write(search)).effort(1 << pass.digit_bits)
        };
        dispatch
            .bind("tallies", arrays.tallies)
            .bind("shared_words", arrays.digits)
            .set("step", pass.step)
            .set("count", stacks.count)
            .set("known", pass.known)
            .set("digit_bits", pass.digit_bits);
    }
}

impl Tallies {
    /// Empties what this pass, or a later one, adds to.
    pub(super) fn clear_for(self, work: &mut Work, pass: Pass, stacks: usize) {
        if pass.step == TallyStep::Tally {
            passes::fill(
                work,
                self.tallies.slice(RECORD_WORDS * stacks, stacks << (pass.digit_bits + 1)),
                0,
            );
            if pass.known == 0 {
                passes::fill(work, self.digits, 0);
            }
        }
    }
}
