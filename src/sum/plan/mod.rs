//! Pure functions that describe a reduction as dispatches.

pub(super) mod by_index;
pub(super) mod by_segment;
mod cells;
pub(super) mod grouping;
mod ranges;
mod reducer;
pub(super) mod stream;
#[cfg(test)]
mod tests;

pub(super) use cells::rows_of;
pub(super) use reducer::Reducer;

use crate::element::Format;
use crate::error::{IN_A_BINDING, Result, check_at_most};
use crate::plan::{Region, Work};
use crate::shader::THREADS;
use crate::shape::check_width;

/// The count of bad indices, and the position of the first.
const REPORT_WORDS: usize = 2;

/// Kernels step past the end of the values with an `i32`.
const MOST_BOUND_VALUES: usize = 1 << 30;

/// Sources let terms outnumber values. Each thread then takes 2^10, and threads are numbered with a `u32`.
const MOST_TERMS: u64 = 1 << 40;

/// A reduction of `updates` rows of `width` values into `targets` rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub reducer: Reducer,
    pub updates: usize,
    pub targets: usize,
    pub width: usize,
}

/// The optional arguments of a reduction by index.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Given {
    pub report: bool,
    pub count: bool,
    /// The rows of values, if `sources` picks among them.
    pub source_rows: Option<usize>,
}

impl Given {
    pub(super) const REPORT: Self = Self { report: true, count: false, source_rows: None };
}

impl Task {
    pub(super) fn values(self) -> usize {
        self.updates.saturating_mul(self.width)
    }

    pub(super) fn results(self) -> usize {
        self.targets.saturating_mul(self.width)
    }

    /// Kernels number updates and results with a `u32`, also when they are streamed.
    pub(super) fn check_countable(self) -> Result<()> {
        check_at_most("the number of rows of values", self.updates, u32::MAX as usize)?;
        check_at_most("the number of results", self.results(), u32::MAX as usize)
    }

    fn declare_results(self, work: &mut Work) -> Result<Region> {
        check_width(self.width)?;
        work.output("results", self.reducer.result, self.results())
    }

    /// A count has none, and its kernels get `stand_in`.
    fn declare_values(self, work: &mut Work, len: usize, stand_in: Region) -> Result<Region> {
        let Some(format) = self.reducer.value else { return Ok(stand_in) };
        let values = work.input("values", format, len)?;
        let what = format_args!("{IN_A_BINDING}, the length of `values`");
        check_at_most(what, len, MOST_BOUND_VALUES).map(|()| values)
    }
}

/// An argument if the caller wants a report, and else scratch.
fn declare_report(work: &mut Work, wanted: bool) -> Result<Region> {
    if wanted {
        work.output("report", Format::U32, REPORT_WORDS)
    } else {
        Ok(work.scratch(REPORT_WORDS))
    }
}

fn groups(threads: usize) -> usize {
    threads.div_ceil(THREADS)
}
