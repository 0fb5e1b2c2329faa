//! What every method of a statistic is given: the arrays, the rule, and the parts that kernels share.

use super::{Rule, Types};
use crate::element::Format;
use crate::error::Result;
use crate::passes::order::{self, Lines, Order, Payload, Sorting};
use crate::plan::{Dispatch, Region, Work};
use crate::shader::{Held, TrimKernel};
use crate::trim::tuning;

#[derive(Clone, Copy)]
pub(super) struct Planner {
    pub types: Types,
    pub rule: Rule,
    pub samples: Region,
    pub results: Region,
    pub counts: Option<Region>,
    /// The samples to sort in scratch at a time, unless one stack or tile has more.
    pub batch: usize,
}

impl Planner {
    /// Declares so many samples and results, and as many counts if they are `counted`.
    pub(super) fn new(
        work: &mut Work,
        types: Types,
        rule: Rule,
        [samples, results]: [usize; 2],
        counted: bool,
    ) -> Result<Self> {
        Ok(Self {
            types,
            rule,
            batch: work.knob(tuning::BATCH_SAMPLES).min(work.profile.max_len(types.in_scratch())),
            samples: work.input("samples", types.sample, samples)?,
            results: work.output("results", types.result, results)?,
            counts: counted.then(|| work.output("counts", Format::U32, results)).transpose()?,
        })
    }

    /// The same, for only some of the results.
    pub(super) fn for_results(self, first: usize, len: usize) -> Self {
        let counts = self.counts.map(|counts| counts.slice(first, len));
        Self { results: self.results.slice(first, len), counts, ..self }
    }

    pub(super) fn held(&self) -> Held {
        self.types.held
    }

    /// Room for so many samples, as they are held.
    pub(super) fn scratch(&self, work: &mut Work, len: usize) -> Region {
        work.scratch_of(self.types.in_scratch(), len)
    }

    /// Sorts such scratch in place, with the missing samples last.
    pub(super) fn sort(&self, work: &mut Work, samples: Region, lines: Lines, payload: Payload) {
        order::sort(
            work,
            Sorting::in_place(Order::rising(self.types.in_scratch()), lines, samples, payload),
        );
    }

    /// Gives what `wgsl/trim/parts/sample.wgsl` declares. A kernel needs it once.
    pub(super) fn launch<'a>(
        &self,
        work: &'a mut Work,
        kernel: TrimKernel,
        threads: usize,
    ) -> &'a mut Dispatch {
        let dispatch = launch(work, kernel, threads);
        if self.held() == Held::AnyType {
            dispatch.value_format(self.types.sample)
        } else {
            dispatch
        }
    }

    /// Gives what `wgsl/trim/parts/samples.wgsl` declares.
    pub(super) fn read<'a>(&self, dispatch: &'a mut Dispatch) -> &'a mut Dispatch {
        let format = self.types.sample;
        if self.held() == Held::AnyType {
            return dispatch.bind("samples", self.samples);
        }
        let (least, most) = format.integers().map_or((0, 0), |all| all.into_inner());
        dispatch
            .bind("samples", self.samples)
            .set("packing.shift", (4 / format.bytes).ilog2())
            .set("packing.mask", most - least)
            .set("packing.sign", -least)
    }

    /// Gives what `wgsl/trim/parts/mean.wgsl` declares and imports.
    pub(super) fn write<'a>(&self, dispatch: &'a mut Dispatch) -> &'a mut Dispatch {
        self.rule
            .set_on(dispatch)
            .result_format(self.types.result)
            .set("gives_f32", self.types.result == Format::F32)
            .bind("results", self.results)
            .bind("counts", self.counts.unwrap_or(Region::EMPTY))
            .set("counted", self.counts.is_some())
    }

    /// Gives what `wgsl/trim/parts/slots.wgsl` declares and imports. The slots that have no
    /// offset reread the first sample.
    pub(super) fn sort_slots<'a>(
        &self,
        dispatch: &'a mut Dispatch,
        slots: usize,
        offsets: impl Iterator<Item = usize>,
    ) -> &'a mut Dispatch {
        let offsets = offsets.chain(std::iter::repeat(0)).take(slots.next_multiple_of(4));
        self.write(dispatch).set_list("offsets", offsets)
    }
}

pub(super) fn launch(work: &mut Work, kernel: TrimKernel, threads: usize) -> &mut Dispatch {
    work.dispatch(kernel, threads.div_ceil(kernel.threads()))
}

/// The smallest of the networks with these `sizes` that can sort `len` samples, up to `limit`.
pub(super) fn network_slots(sizes: &[usize], len: usize, limit: usize) -> Option<usize> {
    sizes.iter().copied().find(|&slots| slots >= len && len <= limit)
}

/// The start and length of each batch of at most `size` items, all about as long.
pub(super) fn batches(items: usize, size: usize) -> impl Iterator<Item = (usize, usize)> {
    let size = items.div_ceil(items.div_ceil(size.max(1)).max(1)).max(1);
    (0..items).step_by(size).map(move |first| (first, size.min(items - first)))
}
