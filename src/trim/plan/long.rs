//! The steps for one set of samples that the GPU cannot hold, so that it comes a part at a time.

use std::ops::Range;

use super::planner::Planner;
pub(in crate::trim) use super::sets::{CUT_WORDS, MOST_ROUNDS, Turn};
use super::sets::{Judged, Layout, Sorted, Tree};
use super::stacks::Stacks;
pub(in crate::trim) use super::tallies::Pass;
use super::tallies::{MOST_BITS, Tallies};
use crate::element::Format;
use crate::error::Result;
use crate::passes;
use crate::passes::order::{Lines, Payload};
use crate::plan::{Profile, Region, Work};
use crate::trim::request::Request;

/// Only the levels of its tree of moments from this one up are stored.
const FIRST_LEVEL: u32 = 2;

#[derive(Clone, Copy)]
pub(in crate::trim) struct LongSet {
    pub request: Request,
    pub len: usize,
    /// Whether its samples have a scale, and an offset.
    pub calibrated: [bool; 2],
}

impl LongSet {
    /// For a step that is given so many samples.
    fn planner(self, work: &mut Work, samples: usize) -> Result<Planner> {
        let request =
            Request { min_count: self.request.min_count.or(Some(self.len)), ..self.request };
        let mut planner = Planner::new(work, request, 0, [samples, 1], true)?;
        let [scaled, shifted] = self.calibrated;
        planner.declare_each_frame(work, [scaled, shifted, false], samples)?;
        Ok(planner)
    }

    pub(in crate::trim) fn passes(self, profile: Profile) -> Result<Vec<Pass>> {
        Ok(self.planner(&mut Work::new(profile), 0)?.passes(MOST_BITS))
    }

    /// A pass over one chunk, or over no samples if it reads none.
    pub(in crate::trim) fn tally(
        self,
        work: &mut Work,
        pass: Pass,
        len: usize,
        is_first: bool,
    ) -> Result<()> {
        let planner = self.planner(work, len)?;
        let [tallies, digits] = planner.tally_words(MOST_BITS);
        let arrays = Tallies {
            tallies: work.output("tallies", Format::U32, tallies)?,
            digits: work.output("digits", Format::U32, digits)?,
        };
        if is_first {
            arrays.clear_for(work, pass, 1);
        }
        planner.tally(work, pass, Stacks { depth: len, inner: 1, count: 1 }, 0, arrays);
        Ok(())
    }

    /// Declares `sorted`, for so many samples as they are held, and the word `greatest`.
    fn sorted(self, work: &mut Work, planner: &Planner, len: usize) -> Result<(Sorted, Region)> {
        let samples = work.output("sorted", planner.types.in_scratch(), len)?;
        let greatest = work.output("greatest", Format::U32, 1)?;
        let counted = planner.counts_greatest().then_some(greatest);
        Ok((Sorted::new(samples, Layout::Rows(self.len), counted), greatest))
    }

    fn tree(self, work: &mut Work, planner: &Planner) -> Result<Tree> {
        let words = if planner.needs_moments() { Tree::words(FIRST_LEVEL, self.len) } else { 0 };
        let nodes = work.output("nodes", Format::U32, words)?;
        Ok(Tree { first_level: FIRST_LEVEL, samples: self.len, nodes })
    }

    /// Sorts one chunk of the samples into `sorted`.
    pub(in crate::trim) fn sort_chunk(
        self,
        work: &mut Work,
        len: usize,
        is_first: bool,
    ) -> Result<()> {
        let planner = self.planner(work, len)?;
        let (sorted, greatest) = self.sorted(work, &planner, len)?;
        if is_first {
            passes::fill(work, greatest, 0);
        }
        planner.gather_and_sort(work, Stacks { depth: len, inner: 1, count: 1 }, 0, sorted);
        Ok(())
    }

    /// The ranks of [`sort_ranks`](Self::sort_ranks) begin at multiples of this.
    pub(in crate::trim) fn rank_step() -> usize {
        Tree::node_len(FIRST_LEVEL)
    }

    /// Sorts `sorted`, which holds the samples with these ranks, and adds their `nodes` to the tree.
    pub(in crate::trim) fn sort_ranks(self, work: &mut Work, ranks: Range<usize>) -> Result<()> {
        let planner = self.planner(work, 0)?;
        let ((sorted, _), tree) =
            (self.sorted(work, &planner, ranks.len())?, self.tree(work, &planner)?);
        planner.sort(work, sorted.samples, Lines::Rows(ranks.len()), Payload::None);
        for level in tree.levels(self.len).filter(|_| tree.nodes.len() > 0) {
            if level == FIRST_LEVEL {
                planner.grow(work, sorted, tree, level, ranks.clone());
            } else if ranks.end == self.len {
                planner.grow(work, sorted, tree, level, 0..self.len);
            }
        }
        Ok(())
    }

    /// A turn of clipping, or else the other measures, on so many pages in `sorted`. The argument `cuts` has `words`.
    pub(in crate::trim) fn judge(
        self,
        work: &mut Work,
        turn: Option<Turn>,
        [pages, page_len]: [usize; 2],
        words: usize,
    ) -> Result<()> {
        let planner = self.planner(work, 0)?;
        let judged = Judged {
            sorted: self.sorted(work, &planner, pages * page_len)?.0,
            tree: self.tree(work, &planner)?,
            cuts: work.output("cuts", Format::U32, words)?,
            page_shift: page_len.ilog2(),
        };
        match turn {
            Some(turn) => planner.clip(work, judged, turn),
            None if planner.is_measured() => planner.measure(work, judged),
            None => {}
        }
        Ok(())
    }
}
