//! Updates sorted by target, which turns a reduction by index into one by segment.

use super::by_segment::{self, Segments};
use super::{Given, Task, declare_report};
use crate::element::Format;
use crate::error::{IN_A_BINDING, Result, check_at_most};
use crate::passes;
use crate::passes::{Gathering, Grouped, Updates};
use crate::plan::{Profile, Region, Work};
use crate::sum::tuning;

/// The arguments that hold a plan.
pub(in crate::sum) const ARRAYS: [&str; 3] = ["plan.order", "plan.offsets", "plan.keys"];
pub(in crate::sum) const INDICES: &str = "plan.indices";

/// How many updates and targets there are, which decides how their segments are laid out.
#[derive(Clone, Copy, Debug)]
pub(in crate::sum) struct Sizes {
    pub updates: usize,
    pub targets: usize,
}

/// The arrays that group so many updates.
pub(super) struct Grouping {
    sizes: Sizes,
    order: Region,
    offsets: Region,
    /// The sorted indices. Once the offsets are known, only sparse segments need them.
    keys: Region,
}

impl Sizes {
    /// Whether segments go by position rather than by target, so that unused targets cost nothing.
    fn is_sparse(self) -> bool {
        self.targets >= self.updates
    }

    /// The words of the order, the offsets and the keys that outlast the sort. The first offset, 0,
    /// is left out, so that the offsets fit wherever the indices do.
    pub(in crate::sum) fn words(self) -> [usize; 3] {
        let keys = if self.is_sparse() { self.updates } else { 0 };
        [self.updates, self.updates.min(self.targets), keys]
    }

    pub(in crate::sum) fn check_fits(self, profile: &Profile) -> Result<()> {
        profile.check_fits("indices", Format::U32, self.updates)?;
        let what = format_args!("{IN_A_BINDING}, the number of targets");
        check_at_most(what, self.targets, profile.max_len(Format::U32))
    }

    fn declare(self, work: &mut Work, written: bool) -> Result<Grouping> {
        self.check_fits(&work.profile)?;
        let declare = if written { Work::output } else { Work::input };
        let [order, offsets, keys] =
            [0, 1, 2].map(|at| declare(work, ARRAYS[at], Format::U32, self.words()[at]));
        Ok(Grouping::new(self, [order?, offsets?, keys?]))
    }
}

/// Fills a plan's arrays.
pub(in crate::sum) fn plan_sorting(work: &mut Work, sizes: Sizes, given: Given) -> Result<()> {
    let indices = work.input("indices", Format::U32, sizes.updates)?;
    let report = declare_report(work, given.report)?;
    let kept = work.output(INDICES, Format::U32, sizes.updates)?;
    let count = work.count(given.count);
    if count.is_some() {
        passes::fill(work, kept, u32::MAX);
        passes::copy_elements(work, indices, kept, count);
    } else {
        passes::copy(work, indices, kept);
    }
    let updates = Updates { count, ..Updates::plain(indices) };
    sizes.declare(work, true).map(|grouping| grouping.sort(work, updates, report))
}

pub(in crate::sum) fn plan_reducing(work: &mut Work, task: Task) -> Result<()> {
    let results = task.declare_results(work)?;
    let grouping = Sizes { updates: task.updates, targets: task.targets }.declare(work, false)?;
    let values = task.declare_values(work, task.values(), grouping.order)?;
    grouping.reduce(work, task, values, results);
    Ok(())
}

impl Grouping {
    /// The arrays have the lengths of [`Sizes::words`].
    pub(super) fn new(sizes: Sizes, [order, offsets, keys]: [Region; 3]) -> Self {
        Self { sizes, order, offsets, keys }
    }

    pub(super) fn sort(&self, work: &mut Work, updates: Updates, report: Region) {
        let Sizes { updates: len, targets } = self.sizes;
        let sparse = self.sizes.is_sparse();
        let keys = if sparse { self.keys } else { work.scratch(len) };
        let Self { order, offsets, .. } = *self;
        let are_few = len <= work.knob(tuning::FEW_UPDATES);
        Grouped { targets, order, offsets, keys, sparse, report }.sort(work, updates, are_few);
    }

    /// Once sorted: the same segments, of the rows that the updates name.
    pub(super) fn of_sources(self, work: &mut Work, updates: Updates) -> Self {
        let Some((values, _)) = updates.sources else { return self };
        let (indices, order) = (self.order, work.scratch_like(self.order));
        Gathering { values, indices, results: order, width: 1, report: None, count: updates.count }
            .add_to(work);
        Self { order, ..self }
    }

    pub(super) fn reduce(&self, work: &mut Work, task: Task, values: Region, results: Region) {
        let targets = self.sizes.is_sparse().then_some(self.keys);
        if let (Some(_), Some(empty)) = (targets, task.reducer.empty) {
            passes::fill_elements(work, results, task.reducer.result, empty);
        }
        let segments = Segments { offsets: self.offsets, order: Some(self.order), targets };
        by_segment::reduce(work, task, segments, values, results);
    }
}
