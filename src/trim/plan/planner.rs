//! What every method of a statistic is given: the arrays, the rule, and the parts that kernels share.

use super::rule::words;
use super::{EachFrame, Rule, Types};
use crate::element::{Format, SIGN};
use crate::error::Result;
use crate::passes::order::{self, Lines, Order, Payload, Sorting};
use crate::plan::{Dispatch, Region, Work};
use crate::shader::codes::Measured;
use crate::shader::{Held, TrimKernel};
use crate::trim::request::Request;
use crate::trim::tuning;

#[derive(Clone, Copy)]
pub(super) struct Planner {
    pub request: Request,
    /// Those of the request, but for a sample that has been scaled.
    pub types: Types,
    pub rule: Rule,
    pub samples: Region,
    pub mask: Region,
    pub each_frame: [Option<Region>; 3],
    /// From the first result that is planned to the end of the last plane.
    pub planes: Region,
    pub plane_len: usize,
    /// The results that are planned, in each plane.
    pub len: usize,
    pub counts: Option<Region>,
    /// The samples to sort in scratch at a time, unless one stack or tile has more.
    pub batch: usize,
}

impl Planner {
    /// Declares so many samples and results, and as many counts if they are `counted`. A set has
    /// `full` samples, or 0 if that varies.
    pub(super) fn new(
        work: &mut Work,
        request: Request,
        full: usize,
        [samples, len]: [usize; 2],
        counted: bool,
    ) -> Result<Self> {
        let Request { types, recipe, measures, min_count, masked, .. } = request;
        let mask = |work: &mut Work| work.input("mask", Format::of::<u8>(), samples);
        Ok(Self {
            request,
            types,
            rule: Rule { recipe, min_count: min_count.unwrap_or(1), full },
            batch: work.knob(tuning::BATCH_SAMPLES).min(work.profile.max_len(types.in_scratch())),
            samples: work.input("samples", types.sample, samples)?,
            mask: if masked { mask(work)? } else { Region::EMPTY },
            each_frame: [None; 3],
            planes: work.output("results", types.result, len.saturating_mul(measures.len))?,
            plane_len: len,
            len,
            counts: counted.then(|| work.output("counts", Format::U32, len)).transpose()?,
        })
    }

    /// Declares each [`EachFrame`] that is given.
    pub(super) fn declare_each_frame(
        &mut self,
        work: &mut Work,
        are_given: [bool; 3],
        frames: usize,
    ) -> Result<()> {
        for which in EachFrame::ALL.into_iter().filter(|&which| are_given[which as usize]) {
            let format =
                if which == EachFrame::Weights { Format::F64 } else { self.types.scaled() };
            self.each_frame[which as usize] = Some(work.input(which.name(), format, frames)?);
        }
        if self.is_scaled() {
            self.types = self.types.after_scaling();
        }
        Ok(())
    }

    pub(super) fn is_scaled(&self) -> bool {
        self.given(EachFrame::Scale).or(self.given(EachFrame::Offset)).is_some()
    }

    pub(super) fn given(&self, which: EachFrame) -> Option<Region> {
        self.each_frame[which as usize]
    }

    /// The same, for only some of the results.
    pub(super) fn for_results(self, first: usize, len: usize) -> Self {
        let counts = self.counts.map(|counts| counts.slice(first, len));
        let planes = self.planes.slice(first, self.planes.len() - self.len + len);
        Self { planes, len, counts, ..self }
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
        let order = Order::rising(self.types.in_scratch());
        work.scope(|work| order::sort(work, Sorting::in_place(order, lines, samples, payload)));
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

    /// Gives what `wgsl/trim/parts/gaps.wgsl` declares and imports.
    pub(super) fn read_with_gaps<'a>(&self, dispatch: &'a mut Dispatch) -> &'a mut Dispatch {
        let stored = Types { sample: self.request.types.sample, ..self.types };
        let sentinel = self.request.sentinel.unwrap_or(0);
        let is_zero = stored.sample.is_float() && sentinel & !SIGN == 0;
        let both = [sentinel, if is_zero { sentinel ^ SIGN } else { sentinel }];
        self.read(dispatch)
            .bind("mask", self.mask)
            .set("masked", self.request.masked)
            .set("has_sentinel", self.request.sentinel.is_some())
            .set_list("sentinels", both.into_iter().flat_map(|raw| words(stored.hold(Some(raw)))))
    }

    /// Gives what `wgsl/trim/parts/reading.wgsl` declares and imports.
    pub(super) fn read_frames<'a>(&self, dispatch: &'a mut Dispatch) -> &'a mut Dispatch {
        let [scale, offset, _] = self.each_frame;
        match self.held() {
            Held::AsF32 => dispatch.set("zero", 0),
            Held::AnyType => dispatch.set_format(
                ["stored.bits", "stored.exponent_bits", "stored.sign"],
                self.request.types.sample,
            ),
        };
        self.read_with_gaps(dispatch)
            .bind("scale", scale.unwrap_or(Region::EMPTY))
            .bind("offset", offset.unwrap_or(Region::EMPTY))
            .set("scaled", scale.is_some())
            .set("shifted", offset.is_some())
    }

    /// Gives what `wgsl/trim/parts/outputs.wgsl` declares and imports, for the statistic's own plane.
    pub(super) fn write<'a>(&self, dispatch: &'a mut Dispatch) -> &'a mut Dispatch {
        let plane = self.request.measures.plane(Measured::Statistic).unwrap_or(0);
        self.write_to(dispatch, self.planes.slice(plane * self.plane_len, self.len))
    }

    pub(super) fn write_to<'a>(
        &self,
        dispatch: &'a mut Dispatch,
        results: Region,
    ) -> &'a mut Dispatch {
        self.rule
            .set_on(dispatch)
            .result_format(self.types.result)
            .set("gives_f32", self.types.result == Format::F32)
            .bind("results", results)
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
