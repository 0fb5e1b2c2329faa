//! Declares the arguments of each block, and hands them to its pass.

use crate::element::Format;
use crate::error::{Error, Result, check_at_most};
use crate::passes::{self, Gathering, Scan};
use crate::plan::Work;
use crate::shader::{PassKernel, THREADS};
use crate::shape::rows;

/// Which way a block goes. Preparation cannot know, and plans each.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Known(bool),
    Either,
}

impl Way {
    fn choices(self) -> impl Iterator<Item = bool> {
        [false, true].into_iter().filter(move |&choice| match self {
            Self::Known(known) => choice == known,
            Self::Either => true,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Summing {
    pub is_inclusive: bool,
    pub row_len: Option<usize>,
}

impl Summing {
    pub(super) fn rows(self, len: usize, is_counted: bool) -> Result<usize> {
        match self.row_len {
            Some(row_len) if is_counted => {
                Err(Error::invalid("`rows`", row_len, "left out where `count_from` is given"))
            }
            Some(row_len) => rows("values", len, row_len),
            None => Ok(1),
        }
    }

    pub(super) fn plan(
        self,
        work: &mut Work,
        len: usize,
        in_place: Way,
        has_totals: bool,
        is_counted: bool,
    ) -> Result<()> {
        let rows = self.rows(len, is_counted)?;
        let totals = has_totals.then(|| work.output("totals", Format::U32, rows)).transpose()?;
        let (row_len, count) = (self.row_len.unwrap_or(len), work.count(is_counted));
        for in_place in in_place.choices() {
            let values = if in_place { Work::output } else { Work::input };
            let values = values(work, "values", Format::U32, len)?;
            let sums = if in_place { values } else { work.output("sums", Format::U32, len)? };
            let scan =
                Scan { values, sums, row_len, is_inclusive: self.is_inclusive, totals, count };
            work.scope(|work| scan.add_to(work));
        }
        Ok(())
    }
}

pub(super) fn compact(work: &mut Work, format: Format, len: usize, is_counted: bool) -> Result<()> {
    let flags = work.input("flags", format, len)?;
    let outputs =
        [work.output("positions", Format::U32, len)?, work.output("found", Format::U32, 1)?];
    let count = work.count(is_counted);
    passes::compact(work, flags, format, outputs, count);
    Ok(())
}

#[derive(Clone, Copy)]
pub(super) struct Picking {
    pub format: Format,
    pub width: usize,
    pub values: usize,
    pub indices: usize,
    /// Whether the values and the results start on whole words.
    pub is_aligned: Way,
    pub has_report: bool,
}

impl Picking {
    pub(super) fn plan(self, work: &mut Work, is_counted: bool) -> Result<()> {
        let Self { format, width, .. } = self;
        rows("values", self.values, width)?;
        let gathering = Gathering {
            values: work.input("values", format, self.values)?,
            indices: work.input("indices", Format::U32, self.indices)?,
            results: work.output("results", format, self.indices.saturating_mul(width))?,
            width,
            report: self.has_report.then(|| work.output("report", Format::U32, 2)).transpose()?,
            count: work.count(is_counted),
        };
        let is_aligned = if format.bytes < 4 { self.is_aligned } else { Way::Known(true) };
        for is_aligned in is_aligned.choices() {
            let has_words = is_aligned && (width % 4 * format.bytes).is_multiple_of(4);
            if has_words && self.indices > 0 { gathering.of_words() } else { gathering }
                .add_to(work);
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Segmenting {
    pub format: Format,
    pub shift: u32,
}

impl Segmenting {
    /// What takes a raw key to its segment.
    pub(super) fn shift_of_raw(self) -> u32 {
        64 - self.format.bits() + self.shift
    }

    pub(super) fn plan(
        self,
        work: &mut Work,
        len: usize,
        segments: usize,
        is_counted: bool,
    ) -> Result<()> {
        check_at_most("the shift", self.shift as usize, self.format.bits() as usize - 1)?;
        let keys = work.input("keys", self.format, len)?;
        let offsets = work.output("offsets", Format::U32, segments.saturating_add(1))?;
        let count = work.count(is_counted);
        work.dispatch(PassKernel::Offsets, offsets.len().div_ceil(THREADS))
            .effort(len.max(1).ilog2() as usize)
            .bind("values", keys)
            .bind("offsets", offsets)
            .value_format(self.format)
            .counted_by(count)
            .set("len", len)
            .set("segments", segments)
            .set("shift", self.shift_of_raw());
        Ok(())
    }
}

pub(super) fn fill(
    work: &mut Work,
    format: Format,
    len: usize,
    raw: u64,
    is_counted: bool,
) -> Result<()> {
    let (array, count) = (work.output("array", format, len)?, work.count(is_counted));
    passes::fill_counted(work, array, format, raw, count);
    Ok(())
}

#[test]
fn every_variant_is_given_what_it_declares() {
    let mut agreement = crate::plan::agreement::Agreement::default();
    for format in [Format::of::<u8>(), Format::U32] {
        let (summing, len) = (Summing { is_inclusive: true, row_len: None }, 1 << 24);
        let (is_aligned, has_report) = (Way::Either, true);
        let picking = Picking { format, width: 4, values: 8, indices: 9, is_aligned, has_report };
        agreement.check(|work: &mut Work| summing.plan(work, len, Way::Either, true, true));
        agreement.check(|work: &mut Work| compact(work, format, len, true));
        agreement.check(|work: &mut Work| picking.plan(work, true));
        agreement.check(|work: &mut Work| Segmenting { format, shift: 1 }.plan(work, 9, 9, true));
        agreement.check(|work: &mut Work| {
            fill(work, format, 9, 0, false).map(|()| passes::through_scratch(work, 0))
        });
    }
    agreement.check(passes::sign);
    agreement.check(|work: &mut Work| crate::custom::plan_grid(work, [1; 3], [1; 3]));
    agreement.assert_complete(|kernel| matches!(kernel, crate::shader::Kernel::Pass(_)));
}
