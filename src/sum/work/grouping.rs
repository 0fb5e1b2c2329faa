//! Updates sorted by target, which turns a reduction by index into one by segment.

use super::by_segment::{self, Segments};
use super::{Task, declare_report, groups};
use crate::error::{Result, check_at_most};
use crate::gpu::{Profile, Region, Work};
use crate::passes;
use crate::passes::order::{self, Lines, Order, Payload, Sorting};
use crate::shader::SumKernel;
use crate::sum::rule::{NAN_BITS, Rule};

/// How many updates and targets there are, which decides how their segments are laid out.
#[derive(Clone, Copy, Debug)]
pub(in crate::sum) struct Layout {
    pub updates: usize,
    pub targets: usize,
}

/// The arrays of a [`Layout`].
pub(super) struct Grouping {
    layout: Layout,
    order: Region,
    offsets: Region,
    /// The sorted indices. Once the offsets are known, only a sparse layout needs them.
    keys: Region,
}

impl Layout {
    /// Whether segments go by position rather than by target, so that unused targets cost nothing.
    fn is_sparse(self) -> bool {
        self.targets >= self.updates
    }

    /// The words of the order, the offsets and the keys that outlast the sort.
    pub(in crate::sum) fn words(self) -> [usize; 3] {
        let keys = if self.is_sparse() { self.updates } else { 0 };
        [self.updates, self.updates.min(self.targets) + 1, keys]
    }

    pub(in crate::sum) fn check_fits(self, profile: &Profile) -> Result<()> {
        profile.check_fits::<u32>("indices", self.updates)?;
        profile.check_fits::<u32>("the plan's offsets", self.words()[1])?;
        check_at_most(
            "on this device, the number of targets",
            self.targets,
            profile.max_len::<u32>(),
        )
    }

    /// Arguments: the three arrays of [`Self::words`], indices, and the report if it is wanted.
    pub(in crate::sum) fn plan_sorting(self, profile: &Profile, reporting: bool) -> Result<Work> {
        self.check_fits(profile)?;
        let mut work = Work::new();
        let grouping = Grouping::new(self, |words| work.output::<u32>("plan", words));
        let indices = work.input::<u32>("indices", self.updates);
        let report = declare_report(&mut work, reporting);
        grouping.sort(&mut work, profile, indices, report);
        Ok(work)
    }
}

/// Arguments: the three arrays of [`Layout::words`], results, values (unless counting).
pub(in crate::sum) fn plan_reducing(profile: &Profile, task: Task) -> Result<Work> {
    task.check_fits(profile)?;
    let mut work = Work::new();
    let layout = Layout { updates: task.updates, targets: task.targets };
    let grouping = Grouping::new(layout, |words| work.input::<u32>("plan", words));
    let results = work.output::<u32>("results", task.results());
    let values = task.declare_values(&mut work, grouping.order);
    grouping.reduce(&mut work, profile, task, values, results);
    Ok(work)
}

impl Grouping {
    /// `storage` supplies an array of each length in [`Layout::words`].
    pub(super) fn new(layout: Layout, storage: impl FnMut(usize) -> Region) -> Self {
        let [order, offsets, keys] = layout.words().map(storage);
        Self { layout, order, offsets, keys }
    }

    pub(super) fn sort(&self, work: &mut Work, profile: &Profile, indices: Region, report: Region) {
        let Layout { updates, targets } = self.layout;
        let sparse = self.layout.is_sparse();
        let keys = if sparse { self.keys } else { work.scratch::<u32>(updates) };
        work.dispatch(SumKernel::Keys, groups(updates))
            .bind("indices", indices)
            .bind("keys", keys)
            .set("updates", updates)
            .set("target_count", targets);
        let by_index = Order::unsigned(targets.max(1).ilog2() + 1);
        let positions = Payload::Numbered { positions: self.order, origin: 0 };
        let sorting = Sorting::in_place(by_index, Lines::Rows(updates), keys, positions);
        work.scope(|work| order::sort(work, profile, sorting));
        work.dispatch(SumKernel::Bounds, groups(self.offsets.len()))
            .bind("keys", keys)
            .bind("order", self.order)
            .bind("offsets", self.offsets)
            .bind("report", report)
            .set("updates", updates)
            .set("target_count", targets)
            .set("segments", self.offsets.len() - 1)
            .set("sparse", sparse);
    }

    pub(super) fn reduce(
        &self,
        work: &mut Work,
        profile: &Profile,
        task: Task,
        values: Region,
        results: Region,
    ) {
        let targets = self.layout.is_sparse().then_some(self.keys);
        if targets.is_some() && task.rule.has(Rule::MEAN) {
            passes::fill(work, results, NAN_BITS);
        }
        let segments =
            Segments { offsets: self.offsets, first_position: 0, order: Some(self.order), targets };
        by_segment::reduce(work, profile, task, segments, values, results);
    }
}
