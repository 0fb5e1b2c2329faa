//! Lends out the parts of a slice, each once and in any order.

use std::collections::BTreeMap;
use std::ops::Range;

pub(super) struct Lender<'host, T>(BTreeMap<usize, &'host mut [T]>);

impl<'host, T> Lender<'host, T> {
    pub(super) fn new(whole: &'host mut [T]) -> Self {
        Self(BTreeMap::from([(0, whole)]))
    }

    pub(super) fn take(&mut self, runs: impl Iterator<Item = Range<usize>>) -> Vec<&'host mut [T]> {
        let mut take = |run: Range<usize>| {
            let (&start, free) = self.0.range_mut(..=run.start).next_back()?;
            let (before, rest) = std::mem::take(free).split_at_mut(run.start - start);
            let (part, after) = rest.split_at_mut(run.len());
            *free = before;
            if !after.is_empty() {
                self.0.insert(run.end, after);
            }
            Some(part)
        };
        runs.filter_map(&mut take).collect()
    }
}
