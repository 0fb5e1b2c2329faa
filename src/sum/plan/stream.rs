//! The steps of a reduction whose cells stay on the GPU, as arguments, while its updates pass through.

use std::ops::Range;

use super::cells::{Cells, Chunk, rows_of};
use super::{Task, declare_report};
use crate::element::Format;
use crate::error::Result;
use crate::passes::{Updates, copy, fill};
use crate::plan::{Region, Work};

/// A band of a task's results, which may begin and end inside a row.
pub(in crate::sum) struct Band {
    pub task: Task,
    pub results: Range<usize>,
}

impl Band {
    fn cells(&self, work: &mut Work) -> Result<Cells> {
        Ok(Cells::new(self.task, self.results.clone(), self.totals(work)?))
    }

    fn totals(&self, work: &mut Work) -> Result<Region> {
        work.output("totals", Format::U32, Cells::words(self.task, self.results.len()))
    }

    pub(in crate::sum) fn clear(&self, work: &mut Work) -> Result<()> {
        let report = declare_report(work, true)?;
        self.cells(work).map(|cells| cells.clear(work, report))
    }

    /// Adds a `chunk` of the values. Unless they are `indexed`, all go to target 0.
    pub(in crate::sum) fn add(
        &self,
        work: &mut Work,
        chunk: &Range<usize>,
        round: usize,
        indexed: bool,
    ) -> Result<()> {
        let report = declare_report(work, true)?;
        let indices = work.output("indices", Format::U32, rows_of(chunk, self.task.width).len())?;
        if !indexed {
            fill(work, indices, 0);
        }
        let values = self.task.declare_values(work, chunk.len(), indices)?;
        let updates = Updates::plain(indices);
        let chunk = Chunk { first_value: chunk.start, updates, len: values.len(), values };
        self.cells(work).map(|cells| cells.add(work, &chunk, round, report))
    }

    pub(in crate::sum) fn finish(&self, work: &mut Work) -> Result<()> {
        let results = work.output("results", self.task.reducer.result, self.results.len())?;
        self.cells(work).map(|cells| cells.finish(work, results))
    }

    /// Copies some `words` of the totals to the argument `exported`.
    pub(in crate::sum) fn export(&self, work: &mut Work, words: Range<usize>) -> Result<()> {
        let exported = work.output("exported", Format::U32, words.len())?;
        self.totals(work).map(|totals| copy(work, totals.slice(words.start, words.len()), exported))
    }
}
