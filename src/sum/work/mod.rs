//! Pure functions that describe a reduction as dispatches.

pub(super) mod by_index;
pub(super) mod by_segment;
pub(super) mod cells;
pub(super) mod grouping;

use super::rule::Rule;
use crate::error::{Error, Result, check_at_least, check_at_most};
use crate::gpu::{Profile, Region, Work};
use crate::shader::SumKernel;

/// The count of bad indices, and the position of the first.
pub(super) const REPORT_WORDS: usize = 2;

/// A reduction of `updates` rows of `width` values into `targets` rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub rule: Rule,
    pub updates: usize,
    pub targets: usize,
    pub width: usize,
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

    fn check_fits(self, profile: &Profile) -> Result<()> {
        check_width(self.width)?;
        profile.check_fits::<u32>("results", self.results())?;
        if self.rule.has(Rule::COUNT) {
            Ok(())
        } else {
            profile.check_fits::<u32>("values", self.values())
        }
    }

    /// The next argument. A count has none, and its kernels get `stand_in`.
    fn declare_values(self, work: &mut Work, stand_in: Region) -> Region {
        if self.rule.has(Rule::COUNT) {
            stand_in
        } else {
            work.input::<u32>("values", self.values())
        }
    }
}

fn check_width(width: usize) -> Result<()> {
    check_at_least("the width of a row", width, 1)?;
    check_at_most("the width of a row", width, i32::MAX as usize)
}

/// The rows in an array of `len` elements.
pub(super) fn rows(name: &'static str, len: usize, width: usize) -> Result<usize> {
    check_width(width)?;
    if len.is_multiple_of(width) {
        Ok(len / width)
    } else {
        Err(Error::PartialRow { name, len, row_len: width })
    }
}

/// The last argument if the caller wants a report, and else scratch.
fn declare_report(work: &mut Work, wanted: bool) -> Region {
    if wanted {
        work.output::<u32>("report", REPORT_WORDS)
    } else {
        work.scratch::<u32>(REPORT_WORDS)
    }
}

fn groups(threads: usize) -> usize {
    threads.div_ceil(SumKernel::GROUP_SIZE)
}
