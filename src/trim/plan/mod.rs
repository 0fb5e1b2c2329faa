//! Chooses and describes the kernels for a statistic. Planning is a pure function of a device's profile.

mod blocks;
mod sorted;
mod stacks;
mod windows;

use std::marker::PhantomData;

use super::Sample;
use super::rule::Rule;
use crate::gpu::{Dispatch, Profile, Region, Work};
use crate::passes::order::{self, Lines, Order, Payload, Sorting};
use crate::shader::TrimKernel;

#[derive(Clone, Copy)]
pub(super) struct Arrays {
    samples: Region,
    results: Region,
    counts: Option<Region>,
}

impl Arrays {
    /// Declares the outputs, after the inputs.
    pub(super) fn declare(work: &mut Work, samples: Region, results: usize, counted: bool) -> Self {
        Self {
            samples,
            results: work.output::<f32>("results", results),
            counts: counted.then(|| work.output::<u32>("counts", results)),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Planner<'a, T> {
    profile: &'a Profile,
    arrays: Arrays,
    rule: Rule,
    /// The samples to sort in scratch at a time, unless one stack or tile has more.
    batch: usize,
    sample: PhantomData<T>,
}

impl<'a, T: Sample> Planner<'a, T> {
    pub(super) fn new(profile: &'a Profile, arrays: Arrays, rule: Rule, batch: usize) -> Self {
        Self { profile, arrays, rule, batch, sample: PhantomData }
    }

    /// The same, for only some of the results.
    fn for_results(self, first: usize, len: usize) -> Self {
        let Arrays { samples, results, counts } = self.arrays;
        let counts = counts.map(|counts| counts.slice(first, len));
        Self { arrays: Arrays { samples, results: results.slice(first, len), counts }, ..self }
    }

    /// Sorts `f32` in place, with the missing ones last.
    fn sort(&self, work: &mut Work, samples: Region, lines: Lines, payload: Payload) {
        let rising = Order { float: true, signed: true, ..Order::unsigned(32) };
        order::sort(work, self.profile, Sorting::in_place(rising, lines, samples, payload));
    }

    /// Launches `threads` with the samples, the outputs and the rule, for whichever it declares.
    pub(super) fn launch<'work>(
        &self,
        work: &'work mut Work,
        kernel: TrimKernel,
        threads: usize,
    ) -> &'work mut Dispatch {
        let Arrays { samples, results, counts } = self.arrays;
        let (least, most) = T::INTEGERS.unwrap_or_default();
        let dispatch = work.dispatch(kernel, threads.div_ceil(kernel.threads()));
        self.rule.set_on(dispatch);
        dispatch
            .bind("samples", samples)
            .bind("results", results)
            .bind("counts", counts.unwrap_or(results.slice(0, 0)))
            .set("rule.counted", counts.is_some())
            .set("format.packing", (4 / size_of::<T>()).ilog2())
            .set("format.mask", most - least)
            .set("format.sign", -least)
            .set("zero", 0)
    }
}

/// The smallest of the networks with these `sizes` that can sort `len` samples, up to `limit`.
fn network_slots(sizes: &[u32], len: usize, limit: u32) -> Option<u32> {
    sizes.iter().copied().find(|&slots| slots as usize >= len && len <= limit as usize)
}

/// Where a network's slots find their samples. Those left over reread the first.
fn slot_offsets(slots: u32, offsets: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut words: Vec<u32> = offsets.map(|offset| offset as u32).collect();
    words.resize(slots.next_multiple_of(4) as usize, 0);
    words
}

/// The start and length of each batch of at most `size` items, all about as long.
fn batches(items: usize, size: usize) -> impl Iterator<Item = (usize, usize)> {
    let size = items.div_ceil(items.div_ceil(size.max(1)).max(1)).max(1);
    (0..items).step_by(size).map(move |first| (first, size.min(items - first)))
}
