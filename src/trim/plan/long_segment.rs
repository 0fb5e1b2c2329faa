//! One pass over a chunk of a segment that the GPU cannot hold: see `wgsl/trim/long_segment.wgsl`.

use super::planner::Planner;
use super::{Rule, Types};
use crate::element::Format;
use crate::error::{Error, Result};
use crate::passes;
use crate::plan::Work;
use crate::shader::codes::LongStep;
use crate::shader::{Held, THREADS, TrimKernel};

/// The bits of a key that a pass tallies.
pub(in crate::trim) const TALLIED_BITS: u32 = 16;
pub(in crate::trim) const BINS: usize = 1 << TALLIED_BITS;

/// The search for one sample: it is number `rank` of the `ties` whose keys begin with `prefix`.
#[derive(Clone, Copy, Default)]
pub(in crate::trim) struct Search {
    pub prefix: u64,
    rank: usize,
    ties: usize,
}

impl Search {
    pub(in crate::trim) fn new(rank: usize) -> Self {
        Self { rank, ..Self::default() }
    }

    /// By the tallies of the bits that follow the `known`.
    pub(in crate::trim) fn narrowed(self, known: u32, tallies: &[u32]) -> Result<Self> {
        let mut rank = self.rank;
        for (bin, ties) in (0..).zip(tallies.iter().map(|&ties| ties as usize)) {
            if rank < ties {
                return Ok(Self {
                    prefix: self.prefix | bin << (64 - known - TALLIED_BITS),
                    rank,
                    ties,
                });
            }
            rank -= ties;
        }
        Err(Error::internal("the tallies of a long segment do not add up"))
    }
}

#[derive(Clone, Copy)]
pub(in crate::trim) struct Pass {
    pub types: Types,
    pub rule: Rule,
    pub step: LongStep,
    /// How many leading bits of the cuts have been found.
    pub known: u32,
    pub cuts: [Search; 2],
}

impl Pass {
    /// The first chunk of a pass empties the argument `tallies`, which the others add to.
    pub(in crate::trim) fn plan(self, work: &mut Work, len: usize, is_first: bool) -> Result<()> {
        let types = Types { held: Held::AnyType, ..self.types };
        let planner = Planner::new(work, types, self.rule, [len, 1], true)?;
        let tallies = work.output("tallies", Format::U32, 2 * BINS)?;
        if is_first && self.step != LongStep::Finish {
            passes::fill(work, tallies, 0);
        }
        let ([low, high], groups) = (self.cuts, len.div_ceil(TrimKernel::LONG_SHARE * THREADS));
        planner
            .write(planner.read(planner.launch(work, TrimKernel::LongSegment, groups * THREADS)))
            .effort(TrimKernel::LONG_SHARE)
            .bind("shared_words", tallies)
            .set("len", len)
            .set("step", self.step)
            .set("known", self.known)
            .set_pair(["lowest_low", "lowest"], low.prefix)
            .set_pair(["highest_low", "highest"], high.prefix)
            .set("low_copies", low.ties - low.rank)
            .set("high_copies", high.rank + 1);
        Ok(())
    }
}
